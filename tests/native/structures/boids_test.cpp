#include <gtest/gtest.h>

#include <complex>
#include <vector>

#include "bench/thread_pool.hpp"
#include "structures/boids/flock_threads.hpp"

namespace cachewalk::boids {
namespace {

using Rows = Flock<BoidRows<NullProbe>, NullProbe>;
using Columns = Flock<BoidColumns<NullProbe>, NullProbe>;

std::vector<Method> all_methods() {
  std::vector<Method> methods{{Search::grid, true, true, 3}};
  for (const Search search : {Search::brute, Search::grid, Search::quadtree}) {
    for (const int bits : {0, 1, 2, 3}) methods.push_back({search, bits % 2 == 1, bits >= 2});
  }
  return methods;
}

// The checksum and the pairs of every tick, folded together.
template <class AnyFlock>
std::uint64_t flight(Method method) {
  AnyFlock flock(27, 6, 5, method);
  flock.rules.predator = {60, 30};
  std::uint64_t history = 0;
  for (int tick = 0; tick < 300; ++tick) {
    flock.rules.hunted = tick / 50 == 2;
    tick_by_method(flock, NullProbe{});
    history = mix(history + flock.checksum()) + flock.pairs();
  }
  return history;
}

TEST(Boids, EveryVariantFliesTheSame300Ticks) {
  const std::uint64_t expected = flight<Rows>({Search::brute});
  for (const Method method : all_methods()) {
    SCOPED_TRACE(testing::Message() << int(method.search) << method.sorted << method.simd);
    EXPECT_EQ(flight<Rows>(method), expected);
    EXPECT_EQ(flight<Columns>(method), expected);
  }
}

TEST(Boids, PairsAndForcesAreThoseOfThePlainDefinitionInDoubles) {
  using Point = std::complex<double>;
  const auto point = [](Vec2<float> each) { return Point(each.x, each.y); };
  Columns flock(300, 20, 1, {Search::grid, true, true, 4});
  for (int tick = 0; tick < 5; ++tick) tick_by_method(flock, NullProbe{});
  std::uint64_t sightings = 0;
  for (std::uint32_t slot = 0; slot < flock.size(); ++slot) {
    const Boid boid = flock.now.get(slot, NullProbe{});
    Point offsets;
    Point velocities;
    Point pushes;
    double count = 0;
    for (std::uint32_t i = 0; i < flock.size(); ++i) {
      const Boid other = flock.now.get(i, NullProbe{});
      const Point offset = point(other.position) - point(boid.position);
      if (std::abs(offset) >= sight) continue;
      ++count;
      sightings += i == slot ? 0 : 1;
      offsets += offset;
      velocities += point(other.velocity);
      pushes -= offset / (std::norm(offset) + 1);
    }
    const auto [separation, alignment, cohesion] = decide(flock, slot, NullProbe{}).forces;
    EXPECT_LT(std::abs(point(separation) - 0.15 * pushes), 1e-3);
    EXPECT_LT(std::abs(point(alignment) - 0.1 * (velocities / count - point(boid.velocity))), 1e-4);
    EXPECT_LT(std::abs(point(cohesion) - 0.014 * offsets / count), 1e-4);
  }
  tick_by_method(flock, NullProbe{});
  EXPECT_GT(sightings, 3000U);
  EXPECT_EQ(flock.pairs() * 2, sightings);
}

TEST(Boids, BoidsOnOneSpotOrExactlyASightApartAreCountedAlikeByEverySearch) {
  for (const Method method : all_methods()) {
    Rows flock(24, 6, 1, method);
    // Twelve in a corner of the world, and twelve on a cell's edge just out of their sight.
    for (std::uint32_t i = 0; i < 24; ++i) {
      flock.now.put(i, {{i % 2 == 0 ? 0 : sight, 0}, {0, 0}, i}, NullProbe{});
    }
    flock.use(method, NullProbe{});
    tick_by_method(flock, NullProbe{});
    EXPECT_EQ(flock.pairs(), 2U * 66);
  }
}

TEST(Boids, TheMethodCanChangeInFlight) {
  Rows steady(60, 6, 2, {});
  Rows changing(60, 6, 2, {});
  for (Method method : all_methods()) {
    method.slices = 1;
    changing.use(method, NullProbe{});
    tick_by_method(steady, NullProbe{});
    tick_by_method(changing, NullProbe{});
    EXPECT_EQ(changing.checksum(), steady.checksum());
  }
}

TEST(Boids, ThreadsChangeNothing) {
  ThreadPool pool(3);
  for (const Method method :
       {Method{Search::grid, true, true}, Method{Search::grid}, Method{Search::quadtree, true}}) {
    Columns alone(1003, 6, 3, method);
    Columns pooled(1003, 6, 3, method);
    for (int tick = 0; tick < 5; ++tick) {
      tick_by_method(alone, NullProbe{});
      tick_on_threads(pooled, pool);
    }
    EXPECT_EQ(pooled.checksum(), alone.checksum());
    EXPECT_EQ(pooled.pairs(), alone.pairs());
  }
}

}  // namespace
}  // namespace cachewalk::boids
