// Two ways to store a flock, with one interface. A search reads the position
// of every candidate, and the velocity of only those that are near enough.
// Columns keep the unwanted velocities out of the cache, but spread one boid
// over four lines.
#pragma once

#include <cstdint>

#include "structures/basics/array.hpp"
#include "structures/boids/vec2.hpp"

namespace cachewalk::boids {

struct Boid {
  Vec2<float> position;
  Vec2<float> velocity;
  std::uint32_t id;  // stays with the boid when the flock is sorted
};

// An array of structures.
template <class Probe>
struct BoidRows {
  explicit BoidRows(std::uint32_t count) { boids.resize(count); }

  [[nodiscard]] Vec2<float> position(std::uint32_t i, auto probe) const {
    return probe.load(boids[i].position);
  }
  [[nodiscard]] Vec2<float> velocity(std::uint32_t i, auto probe) const {
    return probe.load(boids[i].velocity);
  }
  [[nodiscard]] std::uint32_t id(std::uint32_t i, auto probe) const {
    return probe.load(boids[i].id);
  }
  [[nodiscard]] Boid get(std::uint32_t i, auto probe) const {
    return probe.load(boids[i]);
  }
  void put(std::uint32_t i, const Boid& boid, auto probe) {
    probe.store(boids[i], boid);
  }
  void report_put(std::uint32_t i, auto probe) const {
    probe.write(&boids[i], sizeof(Boid));
  }

  Array<Boid, Probe> boids{"boids", 64};
};

// A structure of arrays.
template <class Probe>
struct BoidColumns {
  explicit BoidColumns(std::uint32_t count) {
    for (auto* column : {&x, &y, &vx, &vy}) column->resize(count);
    ids.resize(count);
  }

  [[nodiscard]] Vec2<float> position(std::uint32_t i, auto probe) const {
    return {probe.load(x[i]), probe.load(y[i])};
  }
  [[nodiscard]] Vec2<float> velocity(std::uint32_t i, auto probe) const {
    return {probe.load(vx[i]), probe.load(vy[i])};
  }
  [[nodiscard]] std::uint32_t id(std::uint32_t i, auto probe) const {
    return probe.load(ids[i]);
  }
  [[nodiscard]] Boid get(std::uint32_t i, auto probe) const {
    return {position(i, probe), velocity(i, probe), id(i, probe)};
  }
  void put(std::uint32_t i, const Boid& boid, auto probe) {
    probe.store(x[i], boid.position.x);
    probe.store(y[i], boid.position.y);
    probe.store(vx[i], boid.velocity.x);
    probe.store(vy[i], boid.velocity.y);
    probe.store(ids[i], boid.id);
  }
  void report_put(std::uint32_t i, auto probe) const {
    probe.write(&x[i], sizeof(float));
    probe.write(&y[i], sizeof(float));
    probe.write(&vx[i], sizeof(float));
    probe.write(&vy[i], sizeof(float));
    probe.write(&ids[i], sizeof(std::uint32_t));
  }

  Array<float, Probe> x{"x", 64};
  Array<float, Probe> y{"y", 64};
  Array<float, Probe> vx{"vx", 64};
  Array<float, Probe> vy{"vy", 64};
  Array<std::uint32_t, Probe> ids{"id", 64};
};

}  // namespace cachewalk::boids
