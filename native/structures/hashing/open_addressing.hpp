// Open addressing without Robin Hood's swaps (Knuth, TAOCP volume 3, 6.4):
// a key stays in the first free slot of its probe sequence.
//
// Invariant: no slot before a key in its sequence is empty. So an erased key
// leaves a tombstone, which searches step over and inserts reuse.
#pragma once

#include <bit>
#include <cstdint>
#include <numeric>
#include <span>

#include "structures/hashing/hashing.hpp"

namespace cachewalk {

enum class Sequence : std::uint8_t { linear, quadratic, double_hashing };

// Visits every slot once in its first `count` probes, whatever `count` is.
struct ProbeCursor {
  std::uint32_t slot;
  std::uint32_t stride = 1;
  std::uint32_t distance = 0;  // probes made so far

  ProbeCursor(Sequence sequence, BucketCount slots, std::uint64_t hash)
      : slot(slots.home(hash)) {
    if (sequence != Sequence::double_hashing) return;
    // A stride with a factor in common with the count would skip slots.
    stride += static_cast<std::uint32_t>(mix(hash) % slots.count());
    while (std::gcd(stride, slots.count()) != 1) ++stride;
  }

  void advance(Sequence sequence, std::uint32_t count) {
    ++distance;
    if (sequence != Sequence::quadratic) {
      slot = (slot + stride) % count;
      return;
    }
    // Hops of 1, 2, 3… cover a power of two; slots past the end are skipped.
    do {
      slot = (slot + stride++) & (std::bit_ceil(count) - 1);
    } while (slot >= count);
  }
};

template <class Key, class Value, class Keys, class Probe>
class OpenAddressing {
 public:
  using Entry = Bucket<Key, Value>;

  OpenAddressing(Sequence sequence, BucketCount slots, Keys keys = {})
      : buckets_(allocate_buckets<Probe, Entry>(slots.count())),
        slots_(slots),
        sequence_(sequence),
        keys_(keys) {}
  OpenAddressing(const OpenAddressing&) = delete;
  OpenAddressing& operator=(const OpenAddressing&) = delete;
  ~OpenAddressing() { probe.release(buckets_); }

  Insertion insert(Key key, Value value) {
    const std::uint64_t hash = keys_.hash(key);
    auto [found, at, free] = search(key, hash);
    if (found) {
      probe.step("present", key, at.slot, at.distance);
      return Insertion::present;
    }
    if (size_ + tombstones_ >= slots_.room()) {
      // Tombstones slow searches as keys do, so they call for a rebuild too.
      if (size_ < slots_.room()) rebuild(key, slots_);
      while (size_ >= slots_.room()) rebuild(key, slots_.doubled());
      free = search(key, hash).free;
    }
    if (size_ == slots_.count()) return Insertion::full;
    ++size_;
    place(key, value, free);
    return Insertion::added;
  }

  const Entry* find(Key key) const {
    const auto [found, at, free] = search(key, keys_.hash(key));
    if (!found) {
      report_absent(key, at);
      return nullptr;
    }
    probe.read(&buckets_[at.slot].value, sizeof(Value));
    probe.step("found", key, at.slot, at.distance);
    return &buckets_[at.slot];
  }

  bool erase(Key key) {
    const auto [found, at, free] = search(key, keys_.hash(key));
    if (!found) {
      report_absent(key, at);
      return false;
    }
    --size_;
    ++tombstones_;
    probe.store(buckets_[at.slot].probe_length, Entry::tombstone);
    probe.step("tombstone", key, at.slot, at.distance);
    return true;
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::span<const Entry> buckets() const {
    return {buckets_, slots_.count()};
  }

 private:
  struct Search {
    bool found;
    ProbeCursor at;    // the key's slot, or where the search gave up
    ProbeCursor free;  // the first empty slot or tombstone on the way
  };

  Search search(Key key, std::uint64_t hash) const {
    ProbeCursor at(sequence_, slots_, hash);
    ProbeCursor free = at;
    probe.step("home", key, at.slot, 0, hash);  // mark: at(sequence_
    for (;; at.advance(sequence_, slots_.count())) {
      probe.count(HashCounter::probes);
      const Entry& entry = buckets_[at.slot];
      if (buckets_[free.slot].occupied()) free = at;
      if (probe.load(entry.probe_length) == Entry::empty) break;
      if (entry.occupied() && keys_.equal(probe.load(entry.key), key)) {
        return {true, at, free};
      }
      if (at.distance + 1 == slots_.count()) break;
      probe.step("probe", key, at.slot, at.distance);  // mark: keys_.equal
    }
    return {false, at, free};
  }

  void report_absent(Key key, ProbeCursor at) const {
    probe.step("absent", key, at.slot, at.distance);  // mark: return {false
  }

  void place(Key key, Value value, ProbeCursor at) {
    const bool reused = buckets_[at.slot].probe_length == Entry::tombstone;
    if (reused) --tombstones_;
    const auto probe_length = static_cast<std::int16_t>(at.distance);
    probe.store(buckets_[at.slot], {key, value, probe_length});
    // mark: {key, value
    probe.step("place", key, at.slot, at.distance, reused);
  }

  void rebuild(Key waiting, BucketCount slots) {
    const std::span<const Entry> old = buckets();
    slots_ = slots;
    buckets_ = allocate_buckets<Probe, Entry>(slots_.count());
    tombstones_ = 0;
    retiring = old;
    rehashed = 0;
    probe.step("grow", waiting, old.size());  // mark: allocate_buckets
    for (const Entry& entry : old) {
      ++rehashed;
      if (probe.load(entry.probe_length) < 0) continue;
      const Key key = probe.load(entry.key);
      place(key, probe.load(entry.value), search(key, keys_.hash(key)).free);
    }
    retiring = {};
    probe.release(old.data());
    probe.step("grown", waiting);
  }

  static constexpr Probe probe{};
  Entry* buckets_;
  BucketCount slots_;
  Sequence sequence_;
  std::uint32_t size_ = 0;
  std::uint32_t tombstones_ = 0;
  Keys keys_;

 public:
  // While rebuilding: the old array, and how many of its slots are dealt with.
  std::span<const Entry> retiring;  // probe only
  std::uint32_t rehashed = 0;       // probe only
};

}  // namespace cachewalk
