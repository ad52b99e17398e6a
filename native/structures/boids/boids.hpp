// A flock. In each tick every boid finds those within sight, and steers by
// the rules in boid_rules.hpp. Finding them is nearly all of the work, and
// its cost depends on where in memory they lie.
//
// Invariants: a tick reads `now` and writes only `next`, so boids can move
// in any order, on any thread. Between ticks the grid or the tree matches
// `now`. If `sorted`, `now` is in the order of the grid's cells, so boids
// that are close in space are close in memory (Green, "Particle Simulation
// using CUDA", 2010).
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>

#include "memory/probe.hpp"
#include "structures/basics/random.hpp"
#include "structures/basics/trigonometry.hpp"
#include "structures/boids/boid_rules.hpp"
#include "structures/boids/boid_storage.hpp"
#include "structures/spatial/quadtree.hpp"
#include "structures/spatial/uniform_grid.hpp"

namespace cachewalk::boids {

enum class Search : std::uint8_t { brute, grid, quadtree };

struct Method {
  Search search = Search::grid;
  bool sorted = false;
  bool simd = false;
  std::uint32_t slices = 1;  // of the grid's squares; fixed for a flock

  bool operator==(const Method&) const = default;
};

using Box = Bounds<float, 2>;

// Calls work(begin, end) to cover `count` boids. A pool of threads does the
// same in chunks, which must begin at multiples of 4.
struct OneThread {
  void operator()(std::uint32_t count, auto work) const { work(0U, count); }
};

// Twice as wide as high, and of the size at which `count` boids, spread
// evenly, would each see `density` others.
inline Vec2<float> world_for(std::uint32_t count, double density) {
  const double cells = count * pi / density;
  const double rows = std::max(4.0, std::sqrt(cells / 2));
  const auto height = static_cast<float>(std::floor(rows * sight));
  return {2 * height, height};
}

// Anywhere in the world, and heading along a slow swirl.
inline Boid hatch(std::uint32_t id, Vec2<float> world, std::uint64_t seed) {
  Random random(seed, id, 0);
  const float x = random.between(0, world.x);
  const float y = random.between(0, world.y);
  const double heading =
      2 * (sine(x / 90) + cosine(y / 70)) + random.between(-0.6F, 0.6F);
  const auto across = static_cast<float>(cosine(heading));
  return {{x, y}, {across, static_cast<float>(sine(heading))}, id};
}

// What one boid, or each of four, makes of its surroundings.
template <class Real>
struct Decision {
  Motion<Real> boid;
  Forces<Real> forces;
  std::uint32_t candidates, neighbours;
};

// Store is BoidRows or BoidColumns.
// probe note: Probe owns the memory, and each call says which probe watches it.
template <template <class StoreProbe> class Store, class Probe>
class Flock {
 public:
  Flock(std::uint32_t count, double density, std::uint64_t seed, Method method)
      : rules{world_for(count, density)},
        now(count),
        next(count),
        grid(rules.world.x, rules.world.y, sight, method.slices),
        count_(count) {
    for (std::uint32_t id = 0; id < count; ++id) {
      now.put(id, hatch(id, rules.world, seed), Probe{});
    }
    use(method, Probe{});
  }

  template <class Threads = OneThread>
  void tick(auto probe, Threads&& threads = {}) {
    std::atomic<std::uint64_t> candidates = 0, neighbours = 0;
    threads(count_, [&](std::uint32_t slot, std::uint32_t end) {
      Effort sum;
      for (; method_.simd && slot + 4 <= end; slot += 4) {
        move<Float4>(slot, sum, probe);
      }
      for (; slot < end; ++slot) move<float>(slot, sum, probe);
      candidates += sum.candidates;
      neighbours += sum.neighbours;
    });
    last_tick_ = {candidates, neighbours};
    regroup(probe, threads);
    probe.step("tick");
  }

  // The boid in `slot`, or the four from there on. It changes nothing.
  template <class Real>
  Decision<Real> decide(std::uint32_t slot, auto probe) const {
    Motion<Real> boid{};
    for (std::uint32_t i = 0; i < lanes_of<Real>; ++i) {
      set_lane(boid.position, i, now.position(slot + i, probe));
      set_lane(boid.velocity, i, now.velocity(slot + i, probe));
    }
    const Neighbourhood<Real> seen = look_around(boid.position, probe);
    const Forces<Real> forces = forces_on(boid, seen, rules);
    probe.step("forces");
    return {boid, forces, seen.candidates, total(seen.count) - lanes_of<Real>};
  }

  // Four lanes hold four boids, and every candidate is tried on all four.
  // That pays only if one search round them all is smaller than four.
  [[nodiscard]] bool share_a_search(Vec2<Float4> at) const {
    const Box box = reach(at);
    return method_.search == Search::brute ||
           box.size(0) * box.size(1) < 4 * (2 * sight) * (2 * sight);
  }

  // Changes the method between ticks. The flock flies on just the same.
  void use(Method method, auto probe) {
    method_ = method;
    if (method.search == Search::quadtree && !tree) {
      tree.emplace(Box{{0, 0}, {rules.world.x, rules.world.y}}, TreeLimits{});
    }
    if (has_grid()) grid.resize(count_);
    for (std::uint32_t slot = 0; has_grid() && slot < count_; ++slot) {
      const auto [x, y] = now.position(slot, probe);
      grid.place(slot, x, y, probe);
    }
    std::swap(now, next);
    regroup(probe, OneThread{});
  }

  // A sum, so that it does not depend on the boids' order.
  [[nodiscard]] std::uint64_t checksum() const {
    std::uint64_t sum = 0;
    for (std::uint32_t slot = 0; slot < count_; ++slot) {
      const Boid boid = now.get(slot, NullProbe{});
      const auto place = std::bit_cast<std::uint64_t>(boid.position);
      const auto velocity = std::bit_cast<std::uint64_t>(boid.velocity);
      sum += mix(mix(mix(boid.id) + place) + velocity);
    }
    return sum;
  }

  [[nodiscard]] std::uint32_t size() const { return count_; }
  [[nodiscard]] const Method& method() const { return method_; }
  // In the last tick: the candidates read, and the pairs within sight.
  [[nodiscard]] std::uint64_t tested() const { return last_tick_.candidates; }
  [[nodiscard]] std::uint64_t pairs() const {
    return last_tick_.neighbours / 2;
  }

  Rules rules;
  Store<Probe> now, next;
  UniformGrid<Probe> grid;
  std::optional<Quadtree<Location<float, 2>, Probe>> tree;

 private:
  struct Effort {
    std::uint64_t candidates = 0, neighbours = 0;
  };

  template <class Real>
  [[gnu::always_inline]] void consider(std::uint32_t other, Vec2<Real> at,
                                       Tally<Real>& tally, auto probe) const {
    const Vec2<float> there = now.position(other, probe);
    const Vec2<Real> offset{there.x - at.x, there.y - at.y};
    const Real distance_squared = offset.length_squared();
    const Whole<Real> near = mask(distance_squared < sight * sight);
    ++tally.candidates;
    if (lanes_of<Real> > 1 || any(near)) {
      tally.add(near, offset, distance_squared, now.velocity(other, probe));
    }
    // probe only
    if (any(near)) {
      probe.step("accept", other, tally.candidates);
    } else {
      probe.step("reject", other, tally.candidates);
    }
  }

  template <class Real>
  Neighbourhood<Real> search_grid(Vec2<Real> at, auto probe) const {
    Tally<Real> tally;
    const auto [low, high] = reach(at);
    const auto [left, top, right, bottom] =
        grid.cells_over(low[0], low[1], high[0], high[1]);
    probe.step("cells", left, top, right, bottom);
    for (std::uint32_t row = top; row <= bottom; ++row) {
      const auto [begin, end] = grid.run(row, left, right, probe);
      if (method_.sorted) {
        for (auto i = begin; i < end; ++i) consider(i, at, tally, probe);
      } else {
        for (auto i = begin; i < end; ++i) {
          consider(probe.load(grid.items[i]), at, tally, probe);
        }
      }
      probe.step("scan", end - begin, tally.candidates, row);
    }
    return tally.totals();
  }

  template <class Real>
  Neighbourhood<Real> search_tree(Vec2<Real> at, auto probe) const {
    Tally<Real> tally;
    const Box box = reach(at);
    probe.step("query", &box);
    tree->query(
        box, [&](std::uint32_t other) { consider(other, at, tally, probe); });
    probe.step("scan", tally.candidates, tally.candidates);
    return tally.totals();
  }

  template <class Real>
  Neighbourhood<Real> search_all(Vec2<Real> at, auto probe) const {
    Tally<Real> tally;
    for (std::uint32_t i = 0; i < count_; ++i) consider(i, at, tally, probe);
    probe.step("scan", tally.candidates, tally.candidates);
    return tally.totals();
  }

  template <class Real>
  Neighbourhood<Real> search(Vec2<Real> at, auto probe) const {
    if (method_.search == Search::grid) return search_grid(at, probe);
    if (method_.search == Search::quadtree) return search_tree(at, probe);
    return search_all(at, probe);
  }

  Neighbourhood<float> look_around(Vec2<float> at, auto probe) const {
    return search(at, probe);
  }
  Neighbourhood<Float4> look_around(Vec2<Float4> at, auto probe) const {
    if (share_a_search(at)) return search(at, probe);
    Neighbourhood<Float4> seen{};
    for (std::uint32_t i = 0; i < 4; ++i) {
      set_lane(seen, i, search(lane(at, i), probe));
    }
    return seen;
  }

  template <class Real>
  [[gnu::flatten]] void move(std::uint32_t slot, Effort& sum, auto probe) {
    const auto [boid, forces, candidates, neighbours] =
        decide<Real>(slot, probe);
    const Motion<Real> to = moved(boid, forces, rules);
    for (std::uint32_t i = 0; i < lanes_of<Real>; ++i) {
      const Vec2<float> at = lane(to.position, i);
      const std::uint32_t id = now.id(slot + i, probe);
      next.put(slot + i, {at, lane(to.velocity, i), id}, probe);
      if (has_grid()) grid.place(slot + i, at.x, at.y, probe);
    }
    sum.candidates += candidates;
    sum.neighbours += neighbours;
    probe.step("steer", slot, lanes_of<Real>);
  }

  // Makes `next` the present, and readies it for searching.
  void regroup(auto probe, auto&& threads) {
    if (has_grid()) grid.sort(probe);
    if (method_.sorted) {
      threads(count_, [&](std::uint32_t slot, std::uint32_t end) {
        for (; slot < end; ++slot) {
          now.put(slot, next.get(probe.load(grid.items[slot]), probe), probe);
        }
      });
    } else {
      std::swap(now, next);
    }
    if (method_.search != Search::quadtree) return;
    tree->clear();
    for (std::uint32_t slot = 0; slot < count_; ++slot) {
      const auto [x, y] = now.position(slot, probe);
      tree->insert({x, y}, slot);
    }
  }

  // The box round all that any lane can see.
  template <class Real>
  static Box reach(Vec2<Real> at) {
    return {{least(at.x) - sight, least(at.y) - sight},
            {most(at.x) + sight, most(at.y) + sight}};
  }

  [[nodiscard]] bool has_grid() const {
    return method_.sorted || method_.search == Search::grid;
  }

  std::uint32_t count_;
  Method method_;
  Effort last_tick_;
};

}  // namespace cachewalk::boids
