// A flock's memory: two buffers of boids, and a grid or a tree to search them.
//
// Invariants: a tick reads `now` and writes only `next`, so boids can move in
// any order. Between ticks the grid or the tree matches `now`. If `sorted`,
// `now` is in the order of the grid's cells, so boids that are close in space
// are close in memory (Green, "Particle Simulation using CUDA", 2010).
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <utility>

#include "memory/probe.hpp"
#include "structures/boids/world.hpp"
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

// How many boids some searches read, and how many of those were within sight.
struct Effort {
  std::uint64_t candidates = 0, neighbours = 0;

  void operator+=(const Effort& more) {
    candidates += more.candidates;
    neighbours += more.neighbours;
  }
};

using Box = Bounds<float, 2>;

// Store is BoidRows or BoidColumns.
template <class Store, class Probe>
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

  // Where the boid in `slot` will be after this tick, and how fast it will fly.
  void move(std::uint32_t slot, Vec2<float> to, Vec2<float> velocity,
            auto probe) {
    next.put(slot, {to, velocity, now.id(slot, probe)}, probe);
    if (has_grid()) grid.place(slot, to.x, to.y, probe);
  }

  // Makes `next` the present, and readies it for searching.
  void regroup(auto probe) {
    if (has_grid()) grid.sort(probe);
    if (method_.sorted) {
      copy_in_cell_order(0, count_, probe);
    } else {
      std::swap(now, next);
    }
    refill_tree(probe);
  }

  void copy_in_cell_order(std::uint32_t begin, std::uint32_t end, auto probe) {
    for (std::uint32_t slot = begin; slot < end; ++slot) {
      now.put(slot, next.get(probe.load(grid.items[slot]), probe), probe);
    }
  }

  void refill_tree(auto probe) {
    if (method_.search != Search::quadtree) return;
    tree->clear();
    for (std::uint32_t slot = 0; slot < count_; ++slot) {
      const auto [x, y] = now.position(slot, probe);
      tree->insert({x, y}, slot);
    }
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
    regroup(probe);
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
  [[nodiscard]] bool has_grid() const {
    return method_.sorted || method_.search == Search::grid;
  }
  // In the last tick, the pairs of boids that were within sight.
  [[nodiscard]] std::uint64_t pairs() const { return last_tick.neighbours / 2; }

  Rules rules;
  Store now, next;
  UniformGrid<Probe> grid;
  std::optional<Quadtree<Location<float, 2>, Probe>> tree;
  Effort last_tick;

 private:
  std::uint32_t count_;
  Method method_;
};

}  // namespace cachewalk::boids
