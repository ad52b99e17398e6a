#include "structures/hashing/robin_hood.hpp"

#include <gtest/gtest.h>

#include <optional>
#include <set>
#include <vector>

#include "memory/probe.hpp"
#include "missing_peer.hpp"
#include "structures/hashing/chained_table.hpp"
#include "structures/hashing/open_addressing.hpp"

#if __has_include(<tsl/robin_map.h>)
#include <tsl/robin_map.h>
#endif

namespace cachewalk {
namespace {

using Key = std::uint64_t;

struct TestKeys {
  bool mixed = false;

  [[nodiscard]] std::uint64_t hash(Key key) const { return mixed ? mix(key) : key; }
  static bool equal(Key a, Key b) { return a == b; }
  std::size_t operator()(Key key) const { return hash(key); }
};

using Table = RobinHood<Key, Key, TestKeys, NullProbe>;
using Slots = std::vector<std::optional<Key>>;

Key value_for(Key key) { return key * 3 + 1; }

Slots slots_of(const Table& table) {
  Slots slots;
  for (const auto& entry : table.buckets()) {
    slots.push_back(entry.occupied() ? std::optional(entry.key) : std::nullopt);
  }
  return slots;
}

void check_invariants(const Table& table, TestKeys keys) {
  const auto buckets = table.buckets();
  std::uint32_t size = 0;
  for (std::size_t slot = 0; slot < buckets.size(); ++slot) {
    const auto& entry = buckets[slot];
    ASSERT_LE(buckets[(slot + 1) % buckets.size()].probe_length, entry.probe_length + 1);
    if (!entry.occupied()) continue;
    ++size;
    const std::size_t home = keys.hash(entry.key) % buckets.size();
    ASSERT_EQ((home + entry.probe_length) % buckets.size(), slot);
    ASSERT_EQ(entry.value, value_for(entry.key));
  }
  ASSERT_EQ(size, table.size());
}

// Random inserts, finds and erases, whose answers must be a std::set's. `after(key, erased)`
// follows each one that may have changed the table. Beyond `room` keys, it must say it is full.
template <class AnyTable, class After>
void churn(AnyTable& table, std::uint64_t seed, std::size_t room, After after) {
  Random random(seed);
  std::set<Key> expected;
  for (int op = 0; op < 500 && !testing::Test::HasFatalFailure(); ++op) {
    // Multiples of four crowd together under the identity hash.
    const Key key = random.below(40) * (op % 3 == 0 ? 1 : 4);
    const auto* const found = table.find(key);
    ASSERT_EQ(found != nullptr, expected.contains(key));
    ASSERT_TRUE(found == nullptr || found->value == value_for(key));
    const bool erases = random.below(10) < (op / 125 % 2 == 0 ? 2U : 7U);
    if (erases) {
      ASSERT_EQ(table.erase(key), expected.erase(key) == 1);
    } else {
      Insertion due = expected.size() == room ? Insertion::full : Insertion::added;
      if (found != nullptr) due = Insertion::present;
      ASSERT_EQ(table.insert(key, value_for(key)), due);
      if (due == Insertion::added) expected.insert(key);
    }
    ASSERT_EQ(table.size(), expected.size());
    after(key, erases);
  }
}

constexpr std::size_t any_number = ~std::size_t{0};

// Calls `check(slots, keys, room)` for tables that grow and that do not, of odd sizes too.
template <class Check>
void for_many_shapes(Check check) {
  for (const std::uint32_t count : {1, 7, 12, 16}) {
    for (const bool mixed : {false, true}) {
      check(BucketCount(count, {0.75, true}), TestKeys{mixed}, any_number);
      check(BucketCount(count, {1, true}), TestKeys{mixed}, any_number);
      check(BucketCount(count, {1, false}), TestKeys{mixed}, count);
    }
  }
}

#if __has_include(<tsl/robin_map.h>)
// The peer does not say which slot an entry is in, but its allocator sees the array.
struct PeerArray {
  const char* start = nullptr;
  std::size_t slot_size = 0;
} peer_array;

template <class T>
struct Watched : std::allocator<T> {
  template <class U>
  struct rebind {
    using other = Watched<U>;
  };
  Watched() = default;
  template <class U>
  Watched(const Watched<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    T* const array = std::allocator<T>::allocate(count);
    peer_array = {reinterpret_cast<const char*>(array), sizeof(T)};
    return array;
  }
};

using Peer = tsl::robin_map<Key, Key, TestKeys, std::equal_to<>, Watched<std::pair<Key, Key>>>;

Slots slots_of(const Peer& peer) {
  Slots slots(peer.bucket_count());
  for (const auto& entry : peer) {
    const auto offset = reinterpret_cast<const char*>(&entry) - peer_array.start;
    slots.at(offset / peer_array.slot_size) = entry.first;
  }
  return slots;
}
#endif

TEST(RobinHood, EqualsTslRobinMapSlotForSlot) {
#if __has_include(<tsl/robin_map.h>)
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const TestKeys keys{seed % 2 == 0};
    const double max_load = std::array{0.5, 0.75, 0.9}[seed % 3];
    Table ours(BucketCount(8, {max_load}), keys);
    Peer peer(8, keys);
    peer.max_load_factor(static_cast<float>(max_load));
    churn(ours, seed, any_number, [&](Key key, bool erased) {
      erased ? void(peer.erase(key)) : void(peer.insert({key, value_for(key)}));
      ASSERT_EQ(slots_of(ours), slots_of(peer)) << "seed " << seed;
      check_invariants(ours, keys);
    });
    EXPECT_GT(peer.bucket_count(), 8U);
  }
#else
  MISSING_PEER("robin-map-dev");
#endif
}

TEST(RobinHood, KeepsItsInvariantAtAnySizeAndWhenFull) {
  for_many_shapes([](BucketCount slots, TestKeys keys, std::size_t room) {
    Table table(slots, keys);
    churn(table, slots.count(), room, [&](Key, bool) { check_invariants(table, keys); });
  });
}

TEST(OpenAddressing, AnswersAsASetDoesUnderEachSequence) {
  for (const auto sequence : {Sequence::linear, Sequence::quadratic, Sequence::double_hashing}) {
    for_many_shapes([sequence](BucketCount slots, TestKeys keys, std::size_t room) {
      OpenAddressing<Key, Key, TestKeys, NullProbe> table(sequence, slots, keys);
      churn(table, slots.count(), room, [&](Key, bool) {
        const auto occupied = [](const auto& entry) { return entry.occupied(); };
        ASSERT_EQ(std::ranges::count_if(table.buckets(), occupied), table.size());
      });
    });
  }
}

TEST(ChainedTable, AnswersAsASetDoesAndKeepsEachNodeInItsBucket) {
  for_many_shapes([](BucketCount slots, TestKeys keys, std::size_t /*room*/) {
    ChainedTable<Key, Key, TestKeys, NullProbe> table(slots, keys);
    churn(table, slots.count(), any_number, [&](Key, bool) {
      const auto heads = table.buckets();
      for (std::size_t bucket = 0; bucket < heads.size(); ++bucket) {
        for (const auto* node = heads[bucket]; node != nullptr; node = node->next) {
          ASSERT_EQ(keys.hash(node->key) % heads.size(), bucket);
        }
      }
    });
  });
}

}  // namespace
}  // namespace cachewalk
