#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "memory/probe.hpp"
#include "structures/particles/arrays.hpp"
#include "structures/particles/blocks.hpp"
#include "structures/particles/groups.hpp"
#include "structures/particles/objects.hpp"
#include "structures/particles/structs.hpp"

namespace cachewalk::particles {
namespace {

using Soa = ArrayWorld<NullProbe>;
using Aosoa = BlockWorld<NullProbe>;
constexpr std::uint32_t ticks = longest_life + 20;

// After each tick: the checksum, and how many particles are in the sky.
template <class World, class... Options>
std::vector<std::uint64_t> history(const Opening& opening, Options... options) {
  World world(opening, options...);
  std::vector<std::uint64_t> seen;
  for (std::uint32_t tick = 0; tick < ticks; ++tick) {
    world.template tick<NullProbe>();
    if (tick % 20 != 19) continue;
    EXPECT_EQ(world.size(), opening.count);
    seen.push_back(checksum(world));
    seen.push_back(world.template count_in_sky<NullProbe>());
  }
  return seen;
}

TEST(Particles, EveryLayoutHasTheSameHistoryWithAndWithoutSimd) {
  for (const std::uint32_t count : {1, 4, 7, 37, 203}) {
    const Opening opening(count, count);
    const auto expected = history<ObjectWorld<NullProbe>>(opening, false);
    EXPECT_EQ(history<ObjectWorld<NullProbe>>(opening, true), expected) << count;
    EXPECT_EQ(history<TaggedWorld<NullProbe>>(opening), expected) << count;
    EXPECT_EQ(history<GroupedWorld<NullProbe>>(opening), expected) << count;
    for (const bool simd : {false, true}) {
      EXPECT_EQ(history<Soa>(opening, simd), expected) << count;
      EXPECT_EQ(history<Aosoa>(opening, simd), expected) << count;
    }
  }
}

template <class World, class... Options>
void expect_random_reads_of_own_particles(Options... options) {
  const World world(Opening(2, 37), options...);
  Random random(5);
  std::uint32_t expected = 0;
  for (std::uint32_t n = 0; n < world.size(); ++n) {
    expected += digest(gather<NullProbe>(world.spot(random.below(world.size()))));
  }
  EXPECT_EQ(world.template read_at_random<NullProbe>(Random(5)), expected);
}

TEST(Particles, ARandomPassReadsEveryFieldOfTheParticlesThatItPicks) {
  expect_random_reads_of_own_particles<ObjectWorld<NullProbe>>(false);
  expect_random_reads_of_own_particles<TaggedWorld<NullProbe>>();
  expect_random_reads_of_own_particles<GroupedWorld<NullProbe>>();
  expect_random_reads_of_own_particles<Soa>(true);
  expect_random_reads_of_own_particles<Aosoa>(true);
}

TEST(Particles, TheChecksumNoticesEveryFieldAndTheKind) {
  const Particle particle = Opening(1, 4).particle(0);
  EXPECT_NE(hash_of(smoke, particle), hash_of(fire, particle));
  for (std::uint32_t f = 0; f < field_count; ++f) {
    auto words = std::bit_cast<std::array<std::uint32_t, field_count>>(particle);
    words[f] ^= 1;
    EXPECT_NE(hash_of(smoke, std::bit_cast<Particle>(words)), hash_of(smoke, particle)) << f;
  }
}

TEST(Particles, EveryParticleFadesAndIsReplacedWithinTheLongestLife) {
  Soa world(Opening(3, 64), true);
  std::vector<bool> replaced(world.size());
  for (std::uint32_t tick = 0; tick < longest_life; ++tick) {
    world.tick<NullProbe>();
    for (std::uint32_t i = 0; i < world.size(); ++i) {
      const float opacity = gather<NullProbe>(world.spot(i)).opacity;
      ASSERT_GT(opacity, 0);
      if (opacity == 1) replaced[i] = true;
    }
  }
  EXPECT_EQ(std::ranges::count(replaced, true), world.size());
}

TEST(Particles, ObjectsBeginInOrderAndScatterByChurnAlone) {
  ObjectWorld<NullProbe> world(Opening(1, 400), true);
  const auto in_order = [&world] {
    constexpr std::size_t slot = sizeof(PoolSlot<ParticleObject>) / sizeof(float);
    std::uint32_t count = 0;
    for (std::uint32_t i = 1; i < world.size(); ++i) {
      count += world.spot(i).first == world.spot(i - 1).first + slot;
    }
    return count;
  };
  EXPECT_EQ(in_order(), 399);
  for (std::uint32_t tick = 0; tick < ticks; ++tick) world.tick<NullProbe>();
  EXPECT_LT(in_order(), 40);
}

}  // namespace
}  // namespace cachewalk::particles
