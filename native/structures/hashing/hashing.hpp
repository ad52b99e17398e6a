// What the hash tables share: keys, the way from a hash to a bucket, and the
// bucket of a table that keeps its entries in one array.
//
// A table takes a `Keys` object with `hash(key)` and `equal(a, b)`.
#pragma once

#include <bit>
#include <cstdint>

#include "structures/basics/random.hpp"

namespace cachewalk {

// FNV-1a (Fowler, Noll and Vo): fold in each byte, then multiply.
template <class Probe>
std::uint64_t hash_word(const char* word) {
  Probe probe;
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char* c = word; probe.load(*c) != '\0'; ++c) {
    hash = (hash ^ static_cast<std::uint8_t>(*c)) * 0x100000001b3;
  }
  probe.step("hash-word", word, hash);  // mark: hash ^
  return hash;
}

template <class Probe>
bool same_word(const char* a, const char* b) {
  Probe probe;
  for (; probe.load(*a) == probe.load(*b); ++a, ++b) {
    if (*a == '\0') return true;
  }
  return false;
}

struct IntegerKeys {
  static std::uint64_t hash(std::uint64_t key) { return mix(key); }
  static bool equal(std::uint64_t a, std::uint64_t b) { return a == b; }
};

struct TableLimits {
  double max_load = 0.9;
  bool grow = true;
};

// A number of buckets, and what follows from it.
class BucketCount {
 public:
  BucketCount(std::uint32_t count, TableLimits limits)
      : count_(count),
        masked_(std::has_single_bit(count)),
        room_(static_cast<std::uint32_t>(count * limits.max_load + 1e-9)),
        limits_(limits) {
    if (!limits.grow) room_ = ~0U;
  }

  // hash mod count; for a power of two, a mask does it without dividing.
  [[nodiscard]] std::uint32_t home(std::uint64_t hash) const {
    const std::uint64_t home = masked_ ? hash & (count_ - 1) : hash % count_;
    return static_cast<std::uint32_t>(home);
  }
  [[nodiscard]] std::uint32_t after(std::uint32_t slot) const {
    return slot + 1 == count_ ? 0 : slot + 1;
  }
  [[nodiscard]] BucketCount doubled() const { return {count_ * 2, limits_}; }
  [[nodiscard]] std::uint32_t count() const { return count_; }
  // The most keys that keep the load within its limit.
  [[nodiscard]] std::uint32_t room() const { return room_; }

 private:
  std::uint32_t count_;
  bool masked_;
  std::uint32_t room_;
  TableLimits limits_;
};

template <class Key, class Value>
struct Bucket {
  static constexpr std::int16_t empty = -1;
  static constexpr std::int16_t tombstone = -2;

  Key key;
  Value value;
  // Probes from the key's home to here. Callers keep it under 32,767, which
  // any fair hash does by a wide margin.
  std::int16_t probe_length;

  [[nodiscard]] bool occupied() const { return probe_length >= 0; }
};

template <class Probe, class Entry>
Entry* allocate_buckets(std::uint32_t count) {
  Entry* buckets = Probe::template allocate<Entry>(count, "buckets", 64);
  for (std::uint32_t slot = 0; slot < count; ++slot) {
    Probe::store(buckets[slot].probe_length, Entry::empty);
  }
  return buckets;
}

enum class Insertion : std::uint8_t { added, present, full };
enum class HashCounter : std::uint8_t { probes };

}  // namespace cachewalk
