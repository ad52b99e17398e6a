// Three ways for a boid to find those within its sight. Each offers candidates
// to a lookout, which keeps the ones that are near enough. This is nearly all
// of a tick's work, and its cost depends on where in memory the candidates lie.
#pragma once

#include <cstdint>

#include "structures/boids/fixed_sum.hpp"
#include "structures/boids/flock.hpp"

namespace cachewalk::boids {

// What a boid knows of those within its sight, itself included.
template <class Real>
struct Neighbourhood {
  Vec2<Real> crowding;  // points towards them, and most towards the nearest
  Vec2<Real> mean_velocity;
  Vec2<Real> mean_offset;  // from the boid to their middle
  Effort effort;
};

// The sums that a search gathers on the way to a Neighbourhood.
template <class Real>
struct Tally {
  FixedSum<Real> crowding, velocities, offsets;
  Whole<Real> count{};
  std::uint32_t candidates = 0;

  [[nodiscard]] Neighbourhood<Real> neighbourhood() const {
    const std::uint32_t others = sum_of_lanes(count) - lanes_of<Real>;
    const Real share = 1.0F / to_float(count);
    return {crowding.total(),
            velocities.total() * share,
            offsets.total() * share,
            {candidates, others}};
  }
};

struct Lookout {
  Vec2<float> at;
  Tally<float> tally{};

  [[gnu::always_inline]] void consider(const auto& boids, std::uint32_t other,
                                       auto probe) {
    ++tally.candidates;
    const Vec2<float> offset = boids.position(other, probe) - at;
    const float distance_squared = offset.length_squared();
    if (distance_squared >= sight * sight) {
      probe.step("reject", other, tally.candidates);
      return;
    }
    tally.crowding += offset * (1 / (distance_squared + 1));
    tally.velocities += boids.velocity(other, probe);
    tally.offsets += offset;
    ++tally.count;
    // mark: tally.crowding += ...
    probe.step("accept", other, tally.candidates);
  }

  // The box round all that it can see.
  [[nodiscard]] Box reach() const {
    return {{at.x - sight, at.y - sight}, {at.x + sight, at.y + sight}};
  }
};

// Cells side by side are one run of the grid's list. If the flock is sorted,
// they are one run of the boids themselves.
template <class AnyLookout>
auto search_grid(const auto& flock, auto at, auto probe) {
  AnyLookout lookout{at};
  const auto [low, high] = lookout.reach();
  const auto [left, top, right, bottom] =
      flock.grid.cells_over(low[0], low[1], high[0], high[1]);
  probe.step("cells", left, top, right, bottom);
  for (std::uint32_t row = top; row <= bottom; ++row) {
    const auto [begin, end] = flock.grid.run(row, left, right, probe);
    if (flock.method().sorted) {
      for (auto i = begin; i < end; ++i) lookout.consider(flock.now, i, probe);
    } else {
      for (auto i = begin; i < end; ++i) {
        lookout.consider(flock.now, probe.load(flock.grid.items[i]), probe);
      }
    }
    // mark: grid.run(
    probe.step("scan", end - begin, lookout.tally.candidates, row);
  }
  return lookout.tally;
}

template <class AnyLookout>
auto search_tree(const auto& flock, auto at, auto probe) {
  AnyLookout lookout{at};
  const Box box = lookout.reach();
  probe.step("query", &box);  // mark: next
  flock.tree->query(box, [&](std::uint32_t other) {
    lookout.consider(flock.now, other, probe);
  });
  probe.step("scan", lookout.tally.candidates, lookout.tally.candidates);
  return lookout.tally;
}

template <class AnyLookout>
auto search_all(const auto& flock, auto at, auto probe) {
  AnyLookout lookout{at};
  for (std::uint32_t other = 0; other < flock.size(); ++other) {
    lookout.consider(flock.now, other, probe);
  }
  probe.step("scan", lookout.tally.candidates, lookout.tally.candidates);
  return lookout.tally;
}

template <class AnyLookout>
auto search(const auto& flock, auto at, auto probe) {
  const Search way = flock.method().search;
  if (way == Search::grid) return search_grid<AnyLookout>(flock, at, probe);
  if (way == Search::quadtree) return search_tree<AnyLookout>(flock, at, probe);
  return search_all<AnyLookout>(flock, at, probe);
}

Neighbourhood<float> look_around(const auto& flock, Vec2<float> at,
                                 auto probe) {
  return search<Lookout>(flock, at, probe).neighbourhood();
}

}  // namespace cachewalk::boids
