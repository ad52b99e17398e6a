// The cache model: up to three levels, of which none forces another to hold or drop a line.
// docs/cache.md says what it leaves out.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "memory/cache_level.hpp"

namespace cachewalk {

struct CacheSpec {
  std::vector<LevelSpec> levels;
  Policy policy = Policy::lru;
  bool prefetch = false;
  bool classify = true;
  bool write_through = false;
  bool write_allocate = true;
  std::uint32_t memory_latency = 200;
};

// What became of an access to one line.
struct Outcome {
  std::uint64_t evicted = no_line;  // from the first level
  std::uint8_t level = 0;           // the one that answered; one past the last is memory
  MissClass miss_class = MissClass::unclassed;
  bool wrote_back = false;
  bool bypassed = false;  // a store that missed, and brought no line in

  [[nodiscard]] bool hit() const { return level == 0; }
  [[nodiscard]] bool fetched() const { return !hit() && !bypassed; }
};

class Cache {
 public:
  explicit Cache(const CacheSpec& spec);

  // The `size` bytes must lie in one line.
  Outcome access(std::uint64_t address, std::uint32_t size, bool write) {
    return write && !plain_stores_ ? store(address, size) : bring_and_use(address, size, write);
  }

  // LRU with plain stores and no prefetcher has a short way for an access within 64 aligned bytes.
  // It gives no Outcome, and is what lets a tick of 100,000 entities be traced.
  [[nodiscard]] bool is_quick(std::uint64_t address, std::uint64_t size) const {
    return size - 1 < quick_bytes_ - (static_cast<std::uint32_t>(address) & quick_mask_);
  }
  // The way that holds the line, now noted as used; or null, and then `quick_miss` has to follow.
  [[gnu::always_inline]] Way* quick_hit(std::uint64_t address) {
    return quick_hit(levels_.front(), address);
  }
  Way& quick_miss(std::uint64_t address);
  // Completes the access, given the way from either of those.
  [[gnu::always_inline]] void quick_use(Way& way, std::uint64_t address, std::uint32_t size,
                                        bool write) {
    ++levels_.front().counts.accesses;
    way.dirty |= write;
    mark_word(way, static_cast<std::uint32_t>(address) & (line_size_ - 1), size);
  }

  // Whether every access that lies within a line is quick.
  [[nodiscard]] bool takes_series() const { return quick_bytes_ == line_size_; }
  // Does a series of those, which is not empty and stands for so many `accesses`. Each has an
  // `address`, and a `kind` with `size` and `write`. `missed(access)` gives a new line's `fetcher`,
  // and `used(fetcher, count)` hears of the bytes that `bytes_used` gains.
  template <class Access>
  [[gnu::always_inline]] void quick_series(std::span<const Access> series, std::uint32_t accesses,
                                           auto missed, auto used) {
    CacheLevel& first = levels_.front();
    first.counts.accesses += accesses;
    const std::uint32_t mask = quick_mask_;
    const Access* const last = &series.back();
    // Each way is looked up one access early, so that the wait for it overlaps the work before.
    Way* next_way = first.find(first.line_of(series.front().address));
    for (const Access& access : series) {
      const std::uint64_t next_line = first.line_of(std::min(&access + 1, last)->address);
      Way* way = next_way;
      std::uint32_t fetcher = 0;
      if (way != nullptr) {
        next_way = first.find(next_line);
        fetcher = way->fetcher;
        refresh(first, *way, way->line);
      } else {
        way = &quick_miss(access.address);
        next_way = first.find(next_line);
        way->fetcher = fetcher = missed(access);
      }
      way->dirty |= access.kind.write;
      const std::uint64_t fresh =
          bits_of(access.address & mask, access.kind.size()) & ~way->used[0];
      way->used[0] |= fresh;
      if (!way->counted) continue;
      const auto count = static_cast<std::uint32_t>(std::popcount(fresh));
      bytes_used_ += count;
      used(fetcher, count);
    }
  }

  // Quick accesses to one place in each of `count` columns, of which the first `written` write.
  // `stride` is a multiple of the line's size. Returns how many missed.
  std::uint32_t sweep(std::uint64_t address, std::uint32_t size, std::uint32_t stride,
                      std::uint32_t count, std::uint32_t written);
  static constexpr std::uint32_t most_columns = 16;

  // Drops the line that holds `address` from every level, as another core's write would.
  void invalidate(std::uint64_t address);
  // Writes the line that holds `address` back to memory, if it is changed. It stays in the cache.
  void copy_back(std::uint64_t address);
  void flush();
  void reset_counts();

  [[nodiscard]] const std::vector<CacheLevel>& levels() const { return levels_; }
  [[nodiscard]] const CacheLevel& first() const { return levels_.front(); }
  // The first level's way that holds the address, or null.
  Way* way_of(std::uint64_t address) { return levels_.front().find(first().line_of(address)); }
  // A flush forgets which lines were used, so a compulsory miss is then the first use since.
  [[nodiscard]] bool was_flushed() const { return flushed_; }
  [[nodiscard]] std::uint32_t line_size() const { return line_size_; }
  [[nodiscard]] std::uint64_t bytes_fetched() const { return lines_fetched_ * line_size_; }
  [[nodiscard]] std::uint64_t bytes_used() const { return bytes_used_; }
  [[nodiscard]] std::uint64_t prefetches() const { return prefetches_; }
  // Whole lines that were written back to memory, and single stores that went through to it.
  [[nodiscard]] std::uint64_t memory_writes() const {
    return levels_.back().counts.write_backs + other_memory_writes_;
  }
  [[nodiscard]] bool allocates_on_write() const { return write_allocate_; }
  // Of the level that answered, as Outcome numbers them.
  [[nodiscard]] std::uint32_t latency(std::size_t level) const {
    return level < levels_.size() ? levels_[level].spec().latency : memory_latency_;
  }
  // Each access costs the latency of the level that answered it, with no overlap.
  [[nodiscard]] std::uint64_t cycles() const;
  [[nodiscard]] std::size_t footprint() const;

 private:
  struct Stream {
    std::uint64_t line = no_line;
    std::int64_t stride = 0;
    std::uint64_t last_use = 0;
  };

  // What the latest sweep left.
  struct Swept {
    std::uint64_t address = 0;
    std::uint64_t clock = no_line;  // the first level's; this is no time, so no sweep goes on
    std::uint64_t taken = 0;        // the bytes that some column has used, or would not count
    std::uint32_t stride = 0;
    std::uint32_t count = 0;
    std::uint32_t written = 0;
    std::array<WayLink, most_columns> ways{};
  };

  [[gnu::always_inline]] Way* quick_hit(CacheLevel& first, std::uint64_t address) const {
    const std::uint64_t line = first.line_of(address);
    Way* const way = first.find(line);
    if (way == nullptr) return nullptr;
    refresh(first, *way, line);
    return way;
  }
  [[gnu::always_inline]] void refresh(CacheLevel& first, Way& way, std::uint64_t line) const {
    const std::uint32_t node = way.node;
    first.refresh(way);
    if (classify_ && !first.classifier.touch_again(line, node)) [[unlikely]] {
      first.classifier.touch(line);
      way.node = first.classifier.newest();
    }
  }
  // For these two, the bytes must lie in one word of a way's map.
  static std::uint64_t bits_of(std::uint32_t offset, std::uint32_t count) {
    return (~std::uint64_t{0} >> (64 - count)) << (offset % 64);
  }
  void mark_word(Way& way, std::uint32_t offset, std::uint32_t count) {
    const std::uint64_t bits = bits_of(offset, count);
    std::uint64_t& word = way.used[offset / 64];
    if (way.counted) bytes_used_ += static_cast<std::uint64_t>(std::popcount(bits & ~word));
    word |= bits;
  }
  void mark_used(Way& way, std::uint32_t offset, std::uint32_t size) {
    for (const std::uint32_t end = offset + size; offset < end;) {
      const std::uint32_t count = std::min(end - offset, 64 - offset % 64);
      mark_word(way, offset, count);
      offset += count;
    }
  }
  Outcome bring_and_use(std::uint64_t address, std::uint32_t size, bool dirties) {
    CacheLevel& first = levels_.front();
    const std::uint64_t line = first.line_of(address);
    Outcome outcome;
    ++first.counts.accesses;
    const MissClass why = classify_ ? first.classifier.touch(line) : MissClass::unclassed;
    Way* way = first.use(line);
    if (way == nullptr) way = &miss(line, why, outcome);
    way->dirty |= dirties;
    mark_used(*way, static_cast<std::uint32_t>(address) & (line_size() - 1), size);
    if (prefetch_) follow_stride(line);
    return outcome;
  }
  Outcome store(std::uint64_t address, std::uint32_t size);
  Outcome store_past_first(std::uint64_t address);
  Way& miss(std::uint64_t line, MissClass why, Outcome& outcome);
  Way& fetch(std::uint64_t line, bool demanded, Outcome& outcome);
  void follow_miss(Way& way, std::uint64_t evicted, bool was_dirty);
  std::uint32_t sweep_anew(std::uint32_t word, std::uint64_t bits);
  std::size_t fetch_below(std::uint64_t line, bool demanded);
  void write_back(std::size_t depth, std::uint64_t line);
  void follow_stride(std::uint64_t line);

  std::vector<CacheLevel> levels_;
  std::uint32_t line_size_;
  std::uint32_t memory_latency_;
  bool classify_;
  bool prefetch_;
  bool write_through_;
  bool write_allocate_;
  bool plain_stores_;  // write-back and write-allocate
  bool is_bare_;       // one level, whose misses are not classed
  bool flushed_ = false;
  std::uint32_t quick_bytes_ = 0;  // the lesser of a line and 64, if there is a short way
  std::uint32_t quick_mask_ = 0;
  Swept swept_;
  std::array<Stream, 16> streams_{};
  std::uint64_t stream_clock_ = 0;
  std::uint64_t lines_fetched_ = 0;
  std::uint64_t bytes_used_ = 0;
  std::uint64_t prefetches_ = 0;
  std::uint64_t other_memory_writes_ = 0;  // than the last level's write-backs
};

}  // namespace cachewalk
