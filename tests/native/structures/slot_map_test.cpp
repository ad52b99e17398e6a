// The slot map and the registry against plain models, under seeded random ops.
#include "structures/pools/slot_map.hpp"

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "memory/probe.hpp"
#include "structures/pools/resource_registry.hpp"

namespace cachewalk {
namespace {

struct Issued {
  Handle handle;
  const std::size_t* address;
  bool alive;
};

// Follows every handle ever issued after each op, and returns how often a stale one resolved.
int stale_resolutions(SlotMapLimits limits) {
  Random random(4);
  SlotMap<std::size_t, NullProbe> map(limits);
  std::vector<Issued> issued;
  std::vector<std::size_t> alive;
  int resolved = 0;
  for (int round = 0; round < 700; ++round) {
    if (random.below(24) >= alive.size()) {
      const Handle handle = map.insert(issued.size());
      alive.push_back(issued.size());
      issued.push_back({handle, map.find(handle), true});
    } else {
      std::swap(alive[random.below(static_cast<std::uint32_t>(alive.size()))], alive.back());
      map.erase(issued[alive.back()].handle.index);
      issued[alive.back()].alive = false;
      alive.pop_back();
    }
    EXPECT_EQ(map.size(), alive.size());
    for (std::size_t i = 0; i < issued.size(); ++i) {
      const std::size_t* const found = map.find(issued[i].handle);
      if (!issued[i].alive) {
        resolved += found != nullptr ? 1 : 0;
      } else if (found == nullptr || found != issued[i].address || *found != i) {
        ADD_FAILURE() << "object " << i << " moved or changed in round " << round;
        return -1;
      }
    }
  }
  return resolved;
}

TEST(SlotMap, NoStaleHandleEverResolvesAndNoObjectMoves) {
  EXPECT_EQ(stale_resolutions({.page_size = 4}), 0);
  EXPECT_EQ(stale_resolutions({.page_size = 1, .last_version = 1}), 0);
  EXPECT_EQ(stale_resolutions({.page_size = 7, .last_version = 3}), 0);
}

TEST(SlotMap, VersionsThatWrapLetStaleHandlesThrough) {
  EXPECT_GT(stale_resolutions({.page_size = 4, .last_version = 3, .retire = false}), 0);
}

TEST(SlotMap, ReusesTheSlotFreedLastAndRefusesAMadeUpHandle) {
  SlotMap<int, NullProbe> map({.page_size = 4});
  for (int i = 0; i < 3; ++i) map.insert(i);
  EXPECT_EQ(map.find({3, 0}), nullptr);
  EXPECT_EQ(map.find({4, 0}), nullptr);
  map.erase(0);
  map.erase(2);
  for (const std::uint32_t index : {2U, 0U, 3U, 4U}) EXPECT_EQ(map.insert(9).index, index);
}

TEST(ResourceRegistry, MatchesStdMapAndKeepsResourcesInPlaceThroughRehashes) {
  struct Known {
    const Resource* address;
    std::uint32_t users;
  };
  Random random(6);
  SlotMap<Resource, NullProbe> pool({.page_size = 8});
  ResourceRegistry<NullProbe> registry(pool, BucketCount(1, {0.75}));
  std::map<std::string, Known> model;
  for (int round = 0; round < 1000 || !model.empty(); ++round) {
    const std::string name =
        round < 1000 ? "mesh/" + std::to_string(random.below(80)) : model.begin()->first;
    if (round < 1000 && random.below(2) == 0) {
      const Resource* const resource = pool.find(registry.acquire(name.c_str()));
      ++model.try_emplace(name, Known{resource, 0}).first->second.users;
    } else {
      registry.release(name.c_str());
      if (model.contains(name) && --model[name].users == 0) model.erase(name);
    }
    ASSERT_EQ(registry.find(name.c_str()) != nullptr, model.contains(name));
    ASSERT_EQ(pool.size(), model.size());
    for (const auto& [key, known] : model) {
      ASSERT_EQ(registry.find(key.c_str()), known.address);
      ASSERT_EQ(known.address->users, known.users);
    }
  }
  EXPECT_GE(registry.table().buckets().size(), 64U);
}

}  // namespace
}  // namespace cachewalk
