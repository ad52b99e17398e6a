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
      plain_stores_(write_allocate_ && !write_through_),
      is_bare_(spec.levels.size() == 1 && !classify_) {
  levels_.reserve(spec.levels.size());
  for (const LevelSpec& level : spec.levels) levels_.emplace_back(level, spec.policy);
  if (spec.policy == Policy::lru && !prefetch_ && plain_stores_) {
    quick_bytes_ = std::min(line_size_, 64U);
    quick_mask_ = quick_bytes_ - 1;
  }
}

Way& Cache::quick_miss(std::uint64_t address) {
  CacheLevel& first = levels_.front();
  Victim victim;
  Way& way = first.fill_oldest(first.line_of(address), victim);
  ++first.counts.misses;
  ++lines_fetched_;
  follow_miss(way, victim.line, victim.dirty);
  return way;
}

// Classes a quick miss that has filled `way`, and takes it to the levels below.
void Cache::follow_miss(Way& way, std::uint64_t evicted, bool was_dirty) {
  CacheLevel& first = levels_.front();
  const MissClass why = classify_ ? first.classifier.touch(way.line) : MissClass::unclassed;
  ++first.counts.classes[static_cast<std::size_t>(why)];
  way.node = first.classifier.newest();
  if (&first == &levels_.back()) return;
  fetch_below(way.line, true);
  if (was_dirty) write_back(0, evicted);
}

// A sweep mostly goes on in the lines of the one before. With no access in between, all of it then
// hits and the order of use stays as it is, so only its bytes are new.
std::uint32_t Cache::sweep(std::uint64_t address, std::uint32_t size, std::uint32_t stride,
                           std::uint32_t count, std::uint32_t written) {
  CacheLevel& first = levels_.front();
  const std::uint32_t offset = static_cast<std::uint32_t>(address) & (line_size_ - 1);
  const std::uint64_t bits = bits_of(offset, size);
  first.counts.accesses += count;
  bytes_used_ += std::uint64_t{size} * count;
  if ((address ^ swept_.address) > quick_mask_ || first.clock() != swept_.clock ||
      (bits & swept_.taken) != 0 || stride != swept_.stride || count != swept_.count ||
      written != swept_.written) {
    swept_.address = address;
    swept_.stride = stride;
    swept_.count = count;
    swept_.written = written;
    return sweep_anew(offset / 64, bits);
  }
  swept_.taken |= bits;
  auto* const words = reinterpret_cast<std::byte*>(&first.at(0).used[offset / 64]);
#pragma GCC unroll 4
  for (std::uint32_t i = 0; i < count; ++i) {
    *reinterpret_cast<std::uint64_t*>(words + swept_.ways[i]) |= bits;
  }
  return 0;
}

// `sweep` has counted all its bytes as newly used.
std::uint32_t Cache::sweep_anew(std::uint32_t word, std::uint64_t bits) {
  CacheLevel& first = levels_.front();
  const std::uint32_t count = swept_.count;
  const std::uint64_t apart = first.line_of(swept_.stride);
  const std::uint64_t start = first.clock();
  swept_.taken = apart == 0 ? ~std::uint64_t{0} : bits;
  std::uint32_t misses = count;
  std::uint64_t line = first.line_of(swept_.address);
  for (std::uint32_t i = 0; i < count; ++i, line += apart) {
    Way* way = first.find(line);
    if (way == nullptr) {
      Victim victim;
      way = &first.fill_oldest(line, victim);
      // An earlier column's line may be the one that goes.
      if (victim.last_use > start) swept_.taken = ~std::uint64_t{0};
      way->used[word] = bits;
      way->dirty = i < swept_.written;
      if (!is_bare_) follow_miss(*way, victim.line, victim.dirty);
    } else {
      --misses;
      refresh(first, *way, line);
      const std::uint64_t taken = way->counted ? way->used[word] : ~std::uint64_t{0};
      bytes_used_ -= static_cast<std::uint64_t>(std::popcount(bits & taken));
      swept_.taken |= taken;
      way->used[word] |= bits;
      way->dirty |= i < swept_.written;
    }
    swept_.ways[i] = first.link_to(*way);
  }
  first.counts.misses += misses;
  first.counts.classes[static_cast<std::size_t>(MissClass::unclassed)] += is_bare_ ? misses : 0;
  lines_fetched_ += misses;
  swept_.clock = first.clock();
  return misses;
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
  outcome.level = static_cast<std::uint8_t>(fetch_below(line, demanded));
  ++lines_fetched_;
  Victim victim;
  Way& way = levels_.front().fill(line, victim);
  if (victim.dirty) write_back(0, victim.line);
  outcome.evicted = victim.line;
  outcome.wrote_back = victim.dirty;
  return way;
}

// The part of a fetch that lies below the first level. Returns the level that answered.
std::size_t Cache::fetch_below(std::uint64_t line, bool demanded) {
  const std::uint64_t address = line * line_size_;
  std::size_t depth = 1;
  for (; depth < levels_.size(); ++depth) {
    CacheLevel& level = levels_[depth];
    const std::uint64_t own_line = level.line_of(address);
    const MissClass why = classify_ ? level.classifier.touch(own_line) : MissClass::unclassed;
    if (demanded) ++level.counts.accesses;
    if (level.use(own_line) != nullptr) break;
    if (demanded) count_miss(level.counts, why);
    Victim victim;
    level.fill(own_line, victim);
    if (victim.dirty) write_back(depth, victim.line);
  }
  return depth;
}

// A changed line lands in the nearest level below that still holds it, or else in memory.
void Cache::write_back(std::size_t depth, std::uint64_t line) {
  const std::uint64_t address = line * levels_[depth].spec().line;
  for (std::size_t below = depth + 1; below < levels_.size(); ++below) {
    Way* const copy = levels_[below].find(levels_[below].line_of(address));
    if (copy == nullptr) continue;
    copy->dirty = true;
    return;
  }
  if (depth + 1 < levels_.size()) ++other_memory_writes_;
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
  swept_.clock = no_line;
  for (CacheLevel& level : levels_) level.drop(level.line_of(address));
}

void Cache::copy_back(std::uint64_t address) {
  swept_.clock = no_line;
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
  swept_.clock = no_line;
  flushed_ = true;
  for (CacheLevel& level : levels_) level.flush();
  streams_ = {};
}

void Cache::reset_counts() {
  swept_.clock = no_line;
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
