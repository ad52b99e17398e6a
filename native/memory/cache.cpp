#include "memory/cache.hpp"

namespace cachewalk {
namespace {

constexpr std::uint64_t page_size = 4096;

void count_miss(LevelCounts& counts, MissClass why) {
  ++counts.misses;
  ++counts.classes[static_cast<std::size_t>(why)];
}

}  // namespace

Cache::Cache(const CacheSpec& spec)
    : line_size_(spec.levels.front().line),
      memory_latency_(spec.memory_latency),
      classify_(spec.classify),
      prefetch_(spec.prefetch),
      write_through_(spec.write_through),
      write_allocate_(spec.write_allocate),
      plain_stores_(write_allocate_ && !write_through_) {
  levels_.reserve(spec.levels.size());
  for (const LevelSpec& level : spec.levels) levels_.emplace_back(level, spec.policy);
  if (levels_.size() == 1 && spec.policy == Policy::lru && !classify_ && !prefetch_ &&
      plain_stores_) {
    quick_bytes_ = std::min(line_size_, 64U);
    quick_mask_ = quick_bytes_ - 1;
  }
}

Outcome Cache::store(std::uint64_t address, std::uint32_t size) {
  if (!write_allocate_ && first().find(first().line_of(address)) == nullptr) {
    return store_past_first(address);
  }
  other_memory_writes_ += write_through_ ? 1 : 0;
  return bring_and_use(address, size, !write_through_);
}

// The store goes down to the nearest level that holds its line, and leaves the others as they are.
Outcome Cache::store_past_first(std::uint64_t address) {
  Outcome outcome{.bypassed = true};
  Way* way = nullptr;
  for (CacheLevel& level : levels_) {
    const std::uint64_t line = level.line_of(address);
    ++level.counts.accesses;
    way = level.use(line);
    const MissClass why =
        classify_ ? level.classifier.touch(line, way != nullptr) : MissClass::unclassed;
    if (way != nullptr) break;
    count_miss(level.counts, why);
    if (outcome.level++ == 0) outcome.miss_class = why;
  }
  if (way != nullptr && !write_through_) {
    way->dirty = true;
  } else {
    ++other_memory_writes_;
  }
  return outcome;
}

Way& Cache::miss(std::uint64_t line, MissClass why, Outcome& outcome) {
  count_miss(levels_.front().counts, why);
  outcome.miss_class = why;
  return fetch(line, true, outcome);
}

// Brings a line into the first level and every level on its way. A prefetch is not `demanded`,
// and counts as an access nowhere.
Way& Cache::fetch(std::uint64_t line, bool demanded, Outcome& outcome) {
  const std::uint64_t address = line * line_size_;
  Victim victim;
  std::size_t depth = 1;
  for (; depth < levels_.size(); ++depth) {
    CacheLevel& level = levels_[depth];
    const std::uint64_t own_line = level.line_of(address);
    const MissClass why = classify_ ? level.classifier.touch(own_line) : MissClass::unclassed;
    if (demanded) ++level.counts.accesses;
    if (level.use(own_line) != nullptr) break;
    if (demanded) count_miss(level.counts, why);
    install(depth, address, victim);
  }
  ++lines_fetched_;
  Way& way = install(0, address, victim);
  outcome.level = static_cast<std::uint8_t>(depth);
  outcome.evicted = victim.line;
  outcome.wrote_back = victim.dirty;
  return way;
}

Way& Cache::install(std::size_t depth, std::uint64_t address, Victim& victim) {
  CacheLevel& level = levels_[depth];
  Way& way = level.fill(level.line_of(address), victim);

  if (!victim.dirty) return way;
  // The changed line lands in the nearest level below that still holds it, or else in memory.
  for (std::size_t below = depth + 1; below < levels_.size(); ++below) {
    Way* const copy = levels_[below].find(levels_[below].line_of(victim.line * level.spec().line));
    if (copy == nullptr) continue;
    copy->dirty = true;
    return way;
  }
  if (&level != &levels_.back()) ++other_memory_writes_;
  return way;
}

// Watches one stream in each of the pages used last. When two strides in a row agree, it fetches
// the next line along, unless that lies in another page.
void Cache::follow_stride(std::uint64_t line) {
  const auto page_of = [this](std::uint64_t each) { return each / (page_size / line_size_); };
  auto stream = std::ranges::find_if(
      streams_, [&](const Stream& each) { return page_of(each.line) == page_of(line); });
  if (stream == streams_.end()) {
    stream = std::ranges::min_element(streams_, {}, &Stream::last_use);
    *stream = {line};
  }
  stream->last_use = ++stream_clock_;
  if (stream->line == line) return;
  const auto stride = static_cast<std::int64_t>(line - stream->line);
  const std::uint64_t ahead = line + (line - stream->line);
  const bool steady = stride == stream->stride;
  stream->line = line;
  stream->stride = stride;
  if (!steady || page_of(ahead) != page_of(line) || first().find(ahead) != nullptr) return;
  if (classify_) levels_.front().classifier.touch(ahead);
  Outcome unused;
  fetch(ahead, false, unused).prefetched = true;
  ++prefetches_;
}

void Cache::invalidate(std::uint64_t address) {
  for (CacheLevel& level : levels_) {
    if (Way* const way = level.find(level.line_of(address))) *way = {.tree_bit = way->tree_bit};
  }
}

void Cache::copy_back(std::uint64_t address) {
  bool changed = false;
  for (CacheLevel& level : levels_) {
    Way* const way = level.find(level.line_of(address));
    if (way == nullptr) continue;
    changed |= way->dirty;
    way->dirty = false;
    if (changed) ++level.counts.write_backs;
  }
  const CacheLevel& last = levels_.back();
  if (changed && last.find(last.line_of(address)) == nullptr) ++other_memory_writes_;
}

void Cache::flush() {
  flushed_ = true;
  for (CacheLevel& level : levels_) level.flush();
  streams_ = {};
}

void Cache::reset_counts() {
  for (CacheLevel& level : levels_) level.reset_counts();
  lines_fetched_ = bytes_used_ = prefetches_ = other_memory_writes_ = 0;
}

std::uint64_t Cache::cycles() const {
  std::uint64_t total = levels_.back().counts.misses * memory_latency_;
  for (const CacheLevel& level : levels_) total += level.counts.hits() * level.spec().latency;
  return total;
}

std::size_t Cache::footprint() const {
  std::size_t total = sizeof(Cache);
  for (const CacheLevel& level : levels_) total += level.footprint();
  return total;
}

}  // namespace cachewalk
