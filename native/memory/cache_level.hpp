// One set-associative level of the cache model. It holds no data, only which lines are present.
//
// No access searches a set: a hash table finds a line's way, and a ring keeps each set in order.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "memory/line_hash.hpp"
#include "memory/miss_classifier.hpp"

namespace cachewalk {

enum class Policy : std::uint8_t { lru, fifo, plru, random };

inline constexpr std::uint32_t largest_line = 256;
inline constexpr std::uint32_t most_ways = 1024;
inline constexpr std::uint64_t no_line = ~std::uint64_t{0};

struct LevelSpec {
  std::uint32_t size = 0;
  std::uint32_t ways = 0;
  std::uint32_t line = 0;     // a power of two
  std::uint32_t latency = 0;  // cycles for an access that this level answers

  [[nodiscard]] std::uint32_t sets() const { return size / ways / line; }
};

struct LevelCounts {
  std::uint64_t accesses = 0;
  std::uint64_t misses = 0;
  std::uint64_t evictions = 0;
  std::uint64_t write_backs = 0;
  std::array<std::uint64_t, 4> classes{};  // by MissClass

  [[nodiscard]] std::uint64_t hits() const { return accesses - misses; }
  [[nodiscard]] std::uint64_t of(MissClass kind) const {
    return classes[static_cast<std::size_t>(kind)];
  }
};

// Where a way lies, in bytes from its level's first. Unlike a pointer, it holds in a copy too.
using WayLink = std::uint32_t;

struct Way {
  std::uint64_t line = no_line;  // the address divided by the line size
  std::uint64_t last_use = 0;
  std::uint64_t arrival = 0;
  std::array<std::uint64_t, largest_line / 64> used{};  // a bit for each byte touched since then
  bool dirty = false;
  bool counted = false;  // fetched since the counters were last reset
  bool prefetched = false;
  bool tree_bit = false;      // way i holds node i of its set's pseudo-LRU tree
  std::uint32_t node = 0;     // where the miss classifier last had its line
  std::uint32_t fetcher = 0;  // for a scene that counts by object: whose access brought the line
  std::uint32_t set = 0;
  WayLink chained = 0;  // the next whose line has the same hash
  // Its set's ring, in which the oldest follows the newest. Empty ways are the oldest of all.
  WayLink newer = 0;
  WayLink older = 0;

  [[nodiscard]] bool valid() const { return line != no_line; }
  [[nodiscard]] bool is_used(std::uint32_t byte) const {
    return ((used[byte / 64] >> (byte % 64)) & 1) != 0;
  }
  [[nodiscard]] std::uint32_t bytes_used() const {
    int total = 0;
    for (const std::uint64_t word : used) total += std::popcount(word);
    return static_cast<std::uint32_t>(total);
  }
};

// What a way held before it was filled.
struct Victim {
  std::uint64_t line = no_line;
  std::uint64_t last_use = 0;
  bool dirty = false;
};

class CacheLevel {
 public:
  CacheLevel(const LevelSpec& spec, Policy policy);

  // The way that holds `line`, or null.
  [[nodiscard, gnu::always_inline]] Way* find(std::uint64_t line) {
    Way* way = &at(chain_of(line));
    if (way->line == line) return way;
    while (way->chained != 0) {
      way = &at(way->chained);
      if (way->line == line) return way;
    }
    return nullptr;
  }
  [[nodiscard]] const Way* find(std::uint64_t line) const;
  // The same, now noted as used.
  Way* use(std::uint64_t line);
  // Brings `line` in, in place of the policy's choice.
  Way& fill(std::uint64_t line, Victim& victim);
  // Empties the way that holds `line`, if one does.
  void drop(std::uint64_t line);
  void flush();
  void reset_counts();

  // These two are `use` and `fill` for LRU.
  [[gnu::always_inline]] void refresh(Way& way) {
    make_newest(way);
    way.last_use = ++clock_;
  }
  [[gnu::always_inline]] Way& fill_oldest(std::uint64_t line, Victim& victim) {
    Set& set = filled_set(line);
    Way& way = at(set.oldest);
    set.turn(way);
    victim = replace(way, line);
    return way;
  }

  [[nodiscard]] Way& at(WayLink link) { return at(ways_.data(), link); }
  [[nodiscard]] WayLink link_to(const Way& way) const {
    return static_cast<WayLink>(reinterpret_cast<const std::byte*>(&way) -
                                reinterpret_cast<const std::byte*>(ways_.data()));
  }
  [[nodiscard]] std::uint64_t line_of(std::uint64_t address) const { return address >> shift_; }
  [[nodiscard]] std::uint32_t set_of(std::uint64_t line) const {
    return static_cast<std::uint32_t>(masked_ ? line & (set_count_ - 1) : line % set_count_);
  }
  [[nodiscard]] std::span<const Way> set(std::uint32_t index) const {
    return {ways_.data() + sets_[index].first, spec_.ways};
  }
  // Every way of every set that was ever filled, in no useful order.
  [[nodiscard]] std::span<const Way> ways() const { return ways_; }
  // No way was used later than this, and each use raises it.
  [[nodiscard]] std::uint64_t clock() const { return clock_; }
  [[nodiscard]] const LevelSpec& spec() const { return spec_; }
  [[nodiscard]] std::size_t footprint() const;

  LevelCounts counts;
  MissClassifier classifier;

 private:
  // A set gets its ways when it is first filled, which keeps the keyframes of a large, mostly idle
  // level small. Until then it shares the empty ways at index 0.
  struct Set {
    std::uint32_t first = 0;
    WayLink oldest = 0;
    WayLink newest = 0;

    // Makes the oldest the newest.
    void turn(const Way& way) { newest = std::exchange(oldest, way.newer); }
  };

  static Way& at(Way* ways, WayLink link) {
    return *reinterpret_cast<Way*>(reinterpret_cast<std::byte*>(ways) + link);
  }
  WayLink& chain_of(std::uint64_t line) { return chains_[line_hash(line) & chain_mask_]; }
  [[gnu::always_inline]] void unchain(const Way& way) {
    WayLink* link = &chain_of(way.line);
    while (&at(*link) != &way) link = &at(*link).chained;
    *link = way.chained;
  }
  // It has no branch to mispredict, and its loads all come before its stores.
  [[gnu::always_inline]] void make_newest(Way& way) {
    Way* const ways = ways_.data();
    Set& set = sets_[way.set];
    const WayLink link = link_to(way);
    const WayLink newer = way.newer;
    const WayLink older = way.older;
    // Of the others.
    const WayLink oldest = link == set.oldest ? newer : set.oldest;
    const WayLink newest = link == set.newest ? older : set.newest;
    at(ways, older).newer = newer;
    at(ways, newer).older = older;
    at(ways, oldest).older = link;
    at(ways, newest).newer = link;
    way.older = newest;
    way.newer = oldest;
    set.oldest = oldest;
    set.newest = link;
  }
  [[gnu::always_inline]] Victim replace(Way& way, std::uint64_t line) {
    const Victim victim{way.line, way.last_use, way.dirty};
    WayLink& head = chain_of(line);
    const WayLink link = link_to(way);
    if (way.valid()) {
      unchain(way);
      ++counts.evictions;
      counts.write_backs += victim.dirty ? 1 : 0;
    }
    way.chained = std::exchange(head, link);
    way.line = line;
    way.arrival = way.last_use = ++clock_;
    way.used = {};
    way.dirty = way.prefetched = false;
    way.counted = true;
    return victim;
  }
  [[gnu::always_inline]] Set& filled_set(std::uint64_t line) {
    const std::uint32_t index = set_of(line);
    Set& set = sets_[index];
    if (set.oldest == 0) [[unlikely]]
      add_set(index);
    return set;
  }
  void add_set(std::uint32_t index);
  void point_tree_away(const Way& way);
  Way& choose_victim(const Set& set);

  LevelSpec spec_;
  Policy policy_;
  std::uint32_t set_count_;
  int shift_;
  bool masked_;
  std::uint64_t clock_ = 0;
  std::uint64_t dice_ = 1;
  std::vector<Set> sets_;
  std::vector<Way> ways_;
  // The first way for each hash of a line. It grows with `ways_`.
  std::vector<WayLink> chains_ = std::vector<WayLink>(2);
  std::uint32_t chain_mask_ = 1;
};

}  // namespace cachewalk
