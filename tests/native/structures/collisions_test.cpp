#include <gtest/gtest.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "memory/probe.hpp"
#include "structures/simulation/crowd.hpp"

namespace cachewalk {
namespace {

using Narrow = NarrowPhase<NullProbe, Rounding::strict>;
using Pairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

Collider random_shape(Random& random) {
  const auto whole = [&random](std::uint32_t limit) {
    return static_cast<float>(random.below(limit));
  };
  Collider shape{};
  shape.form = static_cast<Form>(random.below(3));
  shape.x = whole(9);
  shape.y = whole(9);
  shape.half_width = shape.form == Form::point ? 0 : whole(6);
  shape.half_height = shape.form == Form::box ? whole(6) : shape.half_width;
  return shape;
}

bool covers(const Collider& shape, double x, double y) {
  if (shape.form == Form::circle)
    return std::hypot(x - shape.x, y - shape.y) <= shape.half_width + 1e-9;
  return std::fabs(x - shape.x) <= shape.half_width && std::fabs(y - shape.y) <= shape.half_height;
}

// Looks for a place in both. With whole coordinates there is one on the lattice, or, for two
// circles, where their radii divide the line between the centres.
bool share_a_place(const Collider& a, const Collider& b) {
  for (int x = 0; x < 9; ++x) {
    for (int y = 0; y < 9; ++y) {
      if (covers(a, x, y) && covers(b, x, y)) return true;
    }
  }
  const double share = a.half_width / std::max<double>(1, a.half_width + b.half_width);
  const double x = a.x + (b.x - a.x) * share;
  const double y = a.y + (b.y - a.y) * share;
  return covers(a, x, y) && covers(b, x, y);
}

TEST(NarrowPhase, TwoShapesTouchExactlyIfTheyShareAPlace) {
  Random random(1);
  int touching = 0;
  for (int round = 0; round < 5000; ++round) {
    const Collider a = random_shape(random);
    const Collider b = random_shape(random);
    ASSERT_EQ(Narrow::touch(a, b), share_a_place(a, b)) << round;
    ASSERT_EQ(Narrow::touch(b, a), Narrow::touch(a, b)) << round;
    touching += Narrow::touch(a, b) ? 1 : 0;
  }
  EXPECT_GT(touching, 1000);
  EXPECT_LT(touching, 4000);
}

template <class BroadPhase>
Pairs after_a_tick(Crowd<NullProbe>& crowd, BroadPhase& broad_phase) {
  NoTally tally;
  crowd.tick(broad_phase, tally);
  Pairs pairs;
  for (const Contact& contact : crowd.contacts) pairs.emplace_back(contact.earlier, contact.later);
  std::ranges::sort(pairs);
  return pairs;
}

Pairs without_a_broad_phase(const Crowd<NullProbe>& crowd) {
  Pairs pairs;
  for (std::uint32_t a = 0; a < crowd.bodies.size(); ++a) {
    for (std::uint32_t b = a + 1; b < crowd.bodies.size(); ++b) {
      if (Narrow::touch(crowd.bodies[a].shape, crowd.bodies[b].shape)) pairs.emplace_back(a, b);
    }
  }
  return pairs;
}

TEST(BroadPhase, EachFindsEveryContactOnceTickAfterTick) {
  std::size_t contacts = 0;
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    const std::uint32_t count = 2 + 22 * seed;
    Crowd<NullProbe> first(count, seed % 3, seed);
    Crowd<NullProbe> second(count, seed % 3, seed);
    Crowd<NullProbe> third(count, seed % 3, seed);
    AllPairs<NullProbe> all;
    GridPairs<NullProbe> grid(second.world, static_cast<float>(512 >> (seed + 1)));
    TreePairs<NullProbe> tree(third.world, 1 + seed);
    for (int tick = 0; tick < 40; ++tick) {
      const Pairs pairs = after_a_tick(first, all);
      ASSERT_EQ(pairs, without_a_broad_phase(first));
      ASSERT_EQ(after_a_tick(second, grid), pairs);
      ASSERT_EQ(after_a_tick(third, tree), pairs);
      contacts += pairs.size();
    }
  }
  EXPECT_GT(contacts, 1000U);
}

TEST(Crowd, BodiesStayInTheWorldAndKeepMoving) {
  Crowd<NullProbe> crowd(40, 1, 7);
  GridPairs<NullProbe> grid(crowd.world, 32);
  for (int tick = 0; tick < 600; ++tick) after_a_tick(crowd, grid);
  float speeds = 0;
  for (const Body& body : crowd.bodies) {
    EXPECT_TRUE(crowd.world.contains(body.shape.bounds()));
    speeds += std::hypot(body.vx, body.vy);
  }
  EXPECT_NEAR(speeds / 40, 0.7, 0.3);
}

}  // namespace
}  // namespace cachewalk
