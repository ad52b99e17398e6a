// Robin Hood hashing (Celis, 1986), with backward-shift deletion.
//
// All keys live in one array. A key belongs at its home slot, or as soon
// after it as it can; the distance is its probe length. On the way, a key
// that is further from home takes the slot of one that is nearer.
//
// Invariant: from one slot to the next, probe length rises by at most one.
// So a search can stop at the first key that is nearer home than it is.
#pragma once

#include <cstdint>
#include <span>

#include "structures/hashing/hashing.hpp"

namespace cachewalk {

template <class Key, class Value, class Keys, class Probe>
class RobinHood {
 public:
  using Entry = Bucket<Key, Value>;

  explicit RobinHood(BucketCount slots, Keys keys = {})
      : buckets_(allocate_buckets<Probe, Entry>(slots.count())),
        slots_(slots),
        keys_(keys) {}
  RobinHood(const RobinHood&) = delete;
  RobinHood& operator=(const RobinHood&) = delete;
  ~RobinHood() { probe.release(buckets_); }

  Insertion insert(Key key, Value value) {
    const std::uint64_t hash = keys_.hash(key);
    Cursor at = start(key, hash);
    if (search(key, at)) {
      probe.step("present", key, at.slot, at.distance);
      return Insertion::present;
    }
    if (size_ >= slots_.room()) {
      while (size_ >= slots_.room()) grow(key);
      at = start(key, hash);
    }
    if (size_ == slots_.count()) return Insertion::full;
    ++size_;
    place(key, value, at);
    return Insertion::added;
  }

  const Entry* find(Key key) const {
    Cursor at = start(key, keys_.hash(key));
    if (!search(key, at)) {
      report_absent(key, at);
      return nullptr;
    }
    probe.read(&buckets_[at.slot].value, sizeof(Value));
    probe.step("found", key, at.slot, at.distance);
    return &buckets_[at.slot];
  }

  bool erase(Key key) {
    Cursor at = start(key, keys_.hash(key));
    if (!search(key, at)) {
      report_absent(key, at);
      return false;
    }
    --size_;
    probe.store(buckets_[at.slot].probe_length, Entry::empty);
    probe.step("remove", key, at.slot, at.distance);

    // Pull the keys behind it one slot nearer home. No tombstone is left.
    std::uint32_t hole = at.slot;
    advance(at);
    while (probe.load(buckets_[at.slot].probe_length) > 0) {
      Entry moved = probe.load(buckets_[at.slot]);
      --moved.probe_length;
      probe.store(buckets_[hole], moved);
      probe.store(buckets_[at.slot].probe_length, Entry::empty);
      // mark: Entry moved ...
      probe.step("shift", moved.key, hole, moved.probe_length, at.slot);
      hole = at.slot;
      advance(at);
    }
    probe.step("shift-end", key, at.slot);
    return true;
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::span<const Entry> buckets() const {
    return {buckets_, slots_.count()};
  }

 private:
  struct Cursor {
    std::uint32_t slot;
    std::int16_t distance;  // from home
  };

  Cursor start(Key key, std::uint64_t hash) const {
    const std::uint32_t home = slots_.home(hash);
    probe.count(HashCounter::probes);
    probe.step("home", key, home, 0, hash);
    return {home, 0};
  }

  void advance(Cursor& at) const {
    probe.count(HashCounter::probes);
    at.slot = slots_.after(at.slot);
    ++at.distance;
  }

  // Leaves `at` on the key, or else on the slot where it would belong.
  bool search(Key key, Cursor& at) const {
    // An empty slot has probe length -1, so one test stops at it too.
    while (at.distance <= probe.load(buckets_[at.slot].probe_length)) {
      if (keys_.equal(probe.load(buckets_[at.slot].key), key)) return true;
      probe.step("probe", key, at.slot, at.distance);
      advance(at);
    }
    return false;
  }

  void report_absent(Key key, Cursor at) const {
    if (buckets_[at.slot].occupied()) {
      // mark: while (at.distance <=
      probe.step("early-exit", key, at.slot, at.distance);
    } else {
      // mark: while (at.distance <=
      probe.step("absent", key, at.slot, at.distance);
    }
  }

  void place(Key key, Value value, Cursor at) {
    while (probe.load(buckets_[at.slot].probe_length) != Entry::empty) {
      Entry& resident = buckets_[at.slot];
      if (at.distance > resident.probe_length) {
        probe.step("compare", key, at.slot, at.distance);
        const Entry displaced = probe.load(resident);
        probe.store(resident, {key, value, at.distance});
        key = displaced.key;
        value = displaced.value;
        at.distance = displaced.probe_length;
        probe.step("swap", key, at.slot, at.distance);  // mark: displaced = ...
      } else {
        probe.step("probe", key, at.slot, at.distance);
      }
      advance(at);
    }
    probe.store(buckets_[at.slot], {key, value, at.distance});
    probe.step("place", key, at.slot, at.distance);
  }

  // Homes depend on the number of slots, so every key is placed anew.
  void grow(Key waiting) {
    const std::span<const Entry> old = buckets();
    slots_ = slots_.doubled();
    buckets_ = allocate_buckets<Probe, Entry>(slots_.count());
    retiring = old;
    rehashed = 0;
    probe.step("grow", waiting, old.size());
    for (const Entry& entry : old) {
      ++rehashed;
      if (probe.load(entry.probe_length) == Entry::empty) continue;
      const Key key = probe.load(entry.key);
      place(key, probe.load(entry.value), start(key, keys_.hash(key)));
    }
    retiring = {};
    probe.release(old.data());
    probe.step("grown", waiting);
  }

  static constexpr Probe probe{};
  Entry* buckets_;
  BucketCount slots_;
  std::uint32_t size_ = 0;
  Keys keys_;

 public:
  // While growing: the old array, and how many of its slots are dealt with.
  std::span<const Entry> retiring;  // probe only
  std::uint32_t rehashed = 0;       // probe only
};

}  // namespace cachewalk
