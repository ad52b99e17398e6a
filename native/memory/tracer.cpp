#include "memory/tracer.hpp"

#include <algorithm>

#include "memory/failure.hpp"

namespace cachewalk {
namespace {

constexpr std::uint32_t most_steps = 1'000'000'000;

bool meets(const Watch& watch, const Event& event, std::uint32_t depth) {
  switch (watch.kind) {
    case Watch::Kind::event:
      return watch.name == event.name;
    case Watch::Kind::line:
      return watch.number == event.line && watch.name == event.file;
    case Watch::Kind::depth:
      return depth <= watch.number;
    default:
      return false;
  }
}

bool meets(const Watch& watch, const Access& access, const CacheLevel& level) {
  const std::uint64_t line = level.line_of(watch.address);
  switch (watch.kind) {
    case Watch::Kind::write:
      return access.write && access.address < watch.address + watch.size &&
             watch.address < access.address + access.size;
    case Watch::Kind::fetch:
      return access.outcome.fetched() && level.line_of(access.address) == line;
    case Watch::Kind::evict:
      return access.outcome.evicted == line;
    default:
      return false;
  }
}

}  // namespace

void Tracer::access(std::uint64_t address, std::uint64_t size, bool write) {
  if (muted) return;
  if (!is_unobserved() || !state.cache.is_quick(address, size)) {
    return access_lines(address, size, write);
  }
  ++state.work;
  const auto bytes = static_cast<std::uint32_t>(size);
  Way* way = state.cache.quick_hit(address);
  if (way == nullptr) {
    way = &state.cache.quick_miss(address);
    count_misses(1);
  }
  state.cache.quick_use(*way, address, bytes, write);
}

void Tracer::write_unmodelled(std::uint64_t address, std::uint64_t size) {
  if (watch == nullptr || watch->kind != Watch::Kind::write) return;
  sighted |= meets(*watch, {address, static_cast<std::uint32_t>(size), true}, state.cache.first());
}

void TracingProbe::touch(const void* place, std::size_t size, bool write) {
  if (!arena.shown.holds(place)) return;
  tracer->access(arena_address + arena.shown.offset_of(place), size, write);
}

void TracingProbe::across(const void* place, std::size_t size, std::size_t stride,
                          std::size_t count, std::size_t written) {
  if (!arena.shown.holds(place) || tracer->muted) return;
  std::uint64_t address = arena_address + arena.shown.offset_of(place);
  Cache& cache = tracer->state.cache;
  // Only at a stride of whole lines do all have the short way if the first has.
  if ((stride & (cache.line_size() - 1)) != 0 || count > Cache::most_columns ||
      !tracer->is_unobserved() || !cache.is_quick(address, size)) {
    for (std::size_t i = 0; i < count; ++i, address += stride) {
      tracer->access(address, size, i < written);
    }
    return;
  }
  tracer->state.work += count;
  const auto narrow = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
  const std::uint32_t misses =
      cache.sweep(address, narrow(size), narrow(stride), narrow(count), narrow(written));
  if (misses > 0) tracer->count_misses(misses);
}

[[gnu::noinline]] void Tracer::access_lines(std::uint64_t address, std::uint64_t size, bool write) {
  const std::uint32_t line = state.cache.line_size();
  while (size > 0) {
    const std::uint32_t room = line - (static_cast<std::uint32_t>(address) & (line - 1));
    const std::uint32_t part = size < room ? static_cast<std::uint32_t>(size) : room;
    const Outcome outcome = state.cache.access(address, part, write);
    if (!outcome.hit()) count_misses(1);
    ++state.work;
    breathe();
    if (!is_unobserved()) observe({address, part, write, outcome});
    address += part;
    size -= part;
  }
}

void Tracer::observe(const Access& access) {
  if (watch != nullptr) sighted |= meets(*watch, access, state.cache.first());
  if (!recording) return;
  if (pending_.size() == Step::most_accesses) {
    pending_.erase(pending_.begin(), pending_.begin() + Step::most_accesses / 2);
  }
  pending_.push_back(access);
  if (access.address - arena_address >= arena.shown.high_water()) return;
  auto byte = static_cast<std::uint32_t>(access.address - arena_address);
  const std::uint32_t end = byte + access.size;
  if (touched_.size() <= end / 8)
    touched_.resize((arena.shown.high_water() + largest_line) / 8 + 1);
  while (byte < end) {
    const std::uint32_t count = std::min(end - byte, 8 - byte % 8);
    touched_[byte / 8] |= static_cast<std::uint8_t>(((1U << count) - 1) << (byte % 8));
    byte += count;
  }
}

bool Tracer::touched(std::uint64_t address) const {
  const std::uint64_t byte = address - arena_address;
  if (byte / 8 >= touched_.size()) return false;
  return ((touched_[static_cast<std::size_t>(byte / 8)] >> (byte % 8)) & 1) != 0;
}

void Tracer::count_steps(std::uint32_t count, Event last) {
  state.steps += count;
  if (state.steps > most_steps) fail("a run is limited to 1,000,000,000 steps");
  state.work += count;
  if (*last.file != '\0') state.mark = last;
}

void Tracer::step(Event event, const std::array<std::uint64_t, Step::most_values>& values) {
  breathe(4);
  count_steps(1, event);
  if (miss_log != nullptr && miss_log->size() == state.steps && state.steps < logged_steps) {
    miss_log->push_back(state.misses);
  }
  if (watch != nullptr) {
    if (sighted || meets(*watch, event, state.depth)) sightings.push_back(state.steps);
    sighted = false;
  }
  if (!recording) return;
  current.event = event;
  current.values = values;
  current.accesses.swap(pending_);
  pending_.clear();
  if (state.steps == stop_at) std::longjmp(stop, 1);
}

void Tracer::start_recording() {
  recording = true;
  current = {};
  pending_.clear();
  touched_.clear();
}

void Tracer::end_unit(bool step_goes_on) {
  if (step_goes_on) {
    recording = false;
    return;
  }
  if (miss_log != nullptr && miss_log->size() == state.steps + 1) miss_log->back() = state.misses;
  if (sighted) sightings.push_back(state.steps);
  sighted = false;
  current.accesses.insert(current.accesses.end(), pending_.begin(), pending_.end());
  pending_.clear();
  recording = false;
}

}  // namespace cachewalk
