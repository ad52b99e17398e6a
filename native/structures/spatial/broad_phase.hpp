// The broad phase of collision detection: which pairs are worth an exact
// test? Three ways to find the bodies whose bounds touch a given body's.
//
// Invariant: the bodies are searched for in order, and each search visits
// exactly the earlier bodies whose bounds touch. So every pair comes up
// once, and all three ways give the same pairs.
//
// After Ericson, "Real-Time Collision Detection", chapter 7.
#pragma once

#include <algorithm>
#include <cstdint>

#include "structures/basics/array.hpp"
#include "structures/spatial/narrow_phase.hpp"
#include "structures/spatial/quadtree.hpp"
#include "structures/spatial/uniform_grid.hpp"

namespace cachewalk {

using Box2 = Bounds<float, 2>;

struct Body {
  Collider shape;
  float vx, vy;
  std::uint32_t touching;  // how many others, in this tick
};

// For parts whose own steps would be too many to watch.
template <class Probe>
struct Stepless : Probe {
  template <class... Values>
  static void step(Event /*event*/, Values... /*values*/) {}
};

// No structure to keep, and n(n - 1)/2 tests.
template <class Probe>
struct AllPairs {
  void start(const Array<Body, Probe>& /*bodies*/) { Probe::step("build"); }

  template <class Region, class Visit>
  void search(const Array<Body, Probe>& bodies, std::uint32_t self,
              const Region& region, Visit visit) {
    for (std::uint32_t other = 0; other < self; ++other) {
      const Collider& shape = Probe::load(bodies[other].shape);
      if (region.touches(shape.bounds())) visit(other);
    }
    Probe::step("search", self);  // mark: region.touches
  }
};

// A body is listed in the cell of its centre only. So a search must look as
// far as the largest body reaches, and one giant slows every search.
template <class Probe>
struct GridPairs {
  GridPairs(const Box2& world, float cell_size)
      : grid(world.max[0], world.max[1], cell_size) {}

  void start(const Array<Body, Probe>& bodies) {
    grid.resize(bodies.size());
    reach = 0;
    for (std::uint32_t i = 0; i < bodies.size(); ++i) {
      const Collider& shape = Probe::load(bodies[i].shape);
      grid.place(i, shape.x, shape.y);
      reach = std::max({reach, shape.half_width, shape.half_height});
    }
    reach += 0.01F;  // for rounding
    grid.sort();
    Probe::step("build");
  }

  [[nodiscard]] CellBlock cells_round(const Box2& box) const {
    return grid.cells_over(box.min[0] - reach, box.min[1] - reach,
                           box.max[0] + reach, box.max[1] + reach);
  }

  template <class Region, class Visit>
  void search(const Array<Body, Probe>& bodies, std::uint32_t self,
              const Region& region, Visit visit) {
    const CellBlock cells = cells_round(region.box);
    for (std::uint32_t row = cells.top; row <= cells.bottom; ++row) {
      const Stretch run = grid.run(row, cells.left, cells.right);
      for (std::uint32_t at = run.begin; at < run.end; ++at) {
        const std::uint32_t other = Probe::load(grid.items[at]);
        if (other >= self) continue;
        const Collider& shape = Probe::load(bodies[other].shape);
        if (region.touches(shape.bounds())) visit(other);
      }
    }
    Probe::step("search", self);  // mark: for (std::uint32_t row ...
  }

  UniformGrid<Probe> grid;
  float reach = 0;
};

// Each body joins the tree after its own search, so the tree holds just the
// earlier ones. Size does not matter here, but a body across a dividing
// line stays high in the tree, where many searches meet it.
template <class Probe>
struct TreePairs {
  TreePairs(const Box2& world, std::uint32_t capacity)
      : tree(world, {.capacity = capacity}) {}

  void start(const Array<Body, Probe>& /*bodies*/) {
    tree.clear();
    Probe::step("build");
  }

  template <class Region, class Visit>
  void search(const Array<Body, Probe>& /*bodies*/, std::uint32_t self,
              const Region& region, Visit visit) {
    tree.query(region, visit);
    Probe::step("search", self);
    tree.insert(region.box, self);
  }

  Quadtree<Box2, Stepless<Probe>> tree;
};

}  // namespace cachewalk
