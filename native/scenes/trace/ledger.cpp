#include "scenes/trace/ledger.hpp"

#include "memory/tracer.hpp"

namespace cachewalk::trace_scene {

void Ledger::open(const Binary& binary) {
  counts_.resize(binary.accounts.size());
  fetchers_.resize(tracer->state.cache.first().ways().size());
}

void Ledger::count(const Binary& binary, std::size_t reference, std::uint64_t address, bool missed,
                   std::uint64_t used) {
  const Site& site = binary.site_of_reference(reference);
  const std::uint32_t variable = binary.origins[reference].variable;
  for (const std::uint32_t account : {site.line, site.function, variable}) {
    ++counts_[account].accesses;
    counts_[account].misses += missed ? 1 : 0;
  }
  if (used == 0) return;
  const CacheLevel& level = tracer->state.cache.first();
  const Way* const way = level.find(level.line_of(address));
  if (way == nullptr) return;
  std::uint32_t& fetcher = fetchers_[static_cast<std::size_t>(way - level.ways().data())];
  if (missed) {
    fetcher = variable;
    ++counts_[variable].fetches;
  }
  if (missed || !way->prefetched) counts_[fetcher].bytes_used += used;
}

}  // namespace cachewalk::trace_scene
