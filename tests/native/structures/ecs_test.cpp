#include <gtest/gtest.h>

#include <map>
#include <utility>

#include "memory/probe.hpp"
#include "structures/basics/random.hpp"
#include "structures/ecs/archetypes.hpp"
#include "structures/ecs/masks.hpp"
#include "structures/ecs/sparse_sets.hpp"

namespace cachewalk::ecs {
namespace {

// The truth that all three storages are held to.
using Model = std::map<Entity, std::map<Component, std::pair<int, int>>>;

Model answer_of(const Model& model, Query query) {
  Model answer;
  for (const auto& [entity, own] : model) {
    bool fits = true;
    for (const Component c : components) {
      if (has(own.contains(c) ? query.without : query.with, c)) fits = false;
    }
    for (const auto& [c, value] : own) {
      if (fits && has(query.with, c)) answer[entity][c] = value;
    }
  }
  return answer;
}

template <class Storage>
Model answer_of(const Storage& storage, Query query) {
  Model answer;
  storage.each(query, [&](Entity entity, const Places& places) {
    EXPECT_FALSE(answer.contains(entity)) << "visited twice: " << entity;
    for (const Component c : components) {
      if (has(query.with, c)) answer[entity][c] = {places[c]->first, places[c]->second};
    }
  });
  return answer;
}

template <class Storage>
void change_at_random(Storage& storage, Model& model, Random& random, int stamp) {
  const Entity entity = random.below(40);
  const Component c = components[random.below(components.size())];
  const std::uint32_t choice = random.below(5);
  if (!model.contains(entity)) {
    const Mask mask = random.below(16);
    Values values{};
    model[entity];
    for (const Component each : components) {
      values[each] = {stamp, each};
      if (has(mask, each)) model[entity][each] = {stamp, each};
    }
    storage.create(entity, mask, values);
  } else if (choice == 0) {
    storage.destroy(entity);
    model.erase(entity);
  } else if (choice <= 2) {
    storage.add(entity, c, {stamp, -1});
    model[entity].try_emplace(c, stamp, -1);
  } else {
    storage.remove(entity, c);
    model[entity].erase(c);
  }
}

template <class Storage>
class Ecs : public testing::Test {};
using Storages =
    testing::Types<MaskedArrays<NullProbe>, SparseSets<NullProbe>, Archetypes<NullProbe>>;
TYPED_TEST_SUITE(Ecs, Storages);

TYPED_TEST(Ecs, AnswersRandomQueriesAsAMapOfMapsDoes) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    TypeParam storage;
    Model model;
    Random random(seed);
    std::size_t matches = 0;
    for (int round = 0; round < 800; ++round) {
      change_at_random(storage, model, random, round);
      const Mask with = 1 + random.below(15);
      const Query query{with, random.below(16) & ~with};
      const Model expected = answer_of(model, query);
      ASSERT_EQ(answer_of(storage, query), expected) << "seed " << seed << ", round " << round;
      matches += expected.size();
    }
    EXPECT_GT(matches, 1000U);
  }
}

}  // namespace
}  // namespace cachewalk::ecs
