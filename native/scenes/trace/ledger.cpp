#include "scenes/trace/ledger.hpp"

#include <algorithm>
#include <tuple>

#include "engine/json.hpp"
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

std::string Ledger::json(const Binary& binary) const {
  Json json;
  const auto end_with_counts = [&](std::uint32_t account) {
    json.field("accesses", counts_[account].accesses).field("misses", counts_[account].misses).end();
  };
  json.object().key("lines").array();
  for (const std::uint32_t account : ranked(binary, counts_, Account::Kind::line)) {
    json.object().field("file", binary.file_of(account).name);
    json.field("line", binary.accounts[account].line);
    end_with_counts(account);
  }
  json.end().key("functions").array();
  for (const std::uint32_t account : ranked(binary, counts_, Account::Kind::function)) {
    json.object().field("name", binary.name_of(account));
    end_with_counts(account);
  }
  json.end().key("objects").array();
  for (const std::uint32_t account : ranked(binary, counts_, Account::Kind::variable)) {
    const Counts& counts = counts_[account];
    json.object().field("name", binary.name_of(account));
    json.field("type", binary.global_of(account).type);
    json.field("bytesFetched", std::uint64_t{counts.fetches} * tracer->state.cache.line_size());
    json.field("bytesUsed", counts.bytes_used).key("parts").raw("[]").key("fields").raw("[]");
    end_with_counts(account);
  }
  return json.end().end().text();
}

std::vector<std::uint32_t> ranked(const Binary& binary, std::span<const Counts> counts,
                                  Account::Kind kind) {
  std::vector<std::uint32_t> order;
  for (std::uint32_t account = 1; account < counts.size(); ++account) {
    if (binary.accounts[account].kind == kind && counts[account].accesses > 0) {
      order.push_back(account);
    }
  }
  const auto ahead = [&](std::uint32_t a, std::uint32_t b) {
    return std::tuple(counts[a].misses, counts[a].accesses, b) >
           std::tuple(counts[b].misses, counts[b].accesses, a);
  };
  std::ranges::sort(order, ahead);
  return order;
}

Standings::Standings(const Binary& binary, std::span<const Counts> counts)
    : totals(counts.begin(), counts.end()),
      lines(ranked(binary, counts, Account::Kind::line)),
      functions(ranked(binary, counts, Account::Kind::function)),
      variables(ranked(binary, counts, Account::Kind::variable)) {
  for (const std::uint32_t line : lines) misses_in_lines += totals[line].misses;
}

}  // namespace cachewalk::trace_scene
