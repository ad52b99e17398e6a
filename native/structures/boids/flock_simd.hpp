// Boids four at a time. Each lane of a Float4 holds one boid, and gets the bits
// that it would get alone: the searches and the rules are the same code.
#pragma once

#include <cstdint>
#include <cstring>

#include "structures/boids/boids.hpp"

namespace cachewalk::boids {

inline Vec2<float> lane(Vec2<Float4> four, std::uint32_t i) {
  return {four.x[i], four.y[i]};
}

inline void set_lane(Vec2<Float4>& four, std::uint32_t i, Vec2<float> to) {
  four.x[i] = to.x;
  four.y[i] = to.y;
}

inline float least(Float4 x) {
  const Float4 far = __builtin_shufflevector(x, x, 2, 3, 0, 1);
  const Float4 pair = select(far < x, far, x);
  const Float4 next = __builtin_shufflevector(pair, pair, 1, 0, 3, 2);
  return select(next < pair, next, pair)[0];
}
inline float most(Float4 x) { return -least(-x); }

// Tries each candidate on four boids at once.
struct LookoutOfFour {
  Vec2<Float4> at;
  Tally<Float4> tally{};

  // A lane that is not `near` adds zeros, which costs less than a branch.
  [[gnu::always_inline]] void consider(const auto& boids, std::uint32_t other,
                                       auto probe) {
    ++tally.candidates;
    const Vec2<float> there = boids.position(other, probe);
    const Vec2<Float4> offset{there.x - at.x, there.y - at.y};
    const Float4 distance_squared = offset.length_squared();
    const Int4 near = distance_squared < sight * sight;
    const Vec2<float> velocity = boids.velocity(other, probe);
    const Float4 weight = select(near, splat(1.0F), Float4{});
    const Vec2<Float4> seen{select(near, offset.x, Float4{}),
                            select(near, offset.y, Float4{})};
    tally.offsets += seen;
    tally.crowding += seen * (1.0F / (distance_squared + 1.0F));
    tally.velocities += {velocity.x * weight, velocity.y * weight};
    tally.count += one_if(near);
    // probe only
    if (any(near)) {
      probe.step("accept", other, tally.candidates);  // mark: count +=
    } else {
      probe.step("reject", other, tally.candidates);  // mark: Int4 near
    }
  }

  // The box round all that any of them can see.
  [[nodiscard]] Box reach() const {
    return {{least(at.x) - sight, least(at.y) - sight},
            {most(at.x) + sight, most(at.y) + sight}};
  }
};

// One search round all four pays only if it is smaller than four searches.
bool share_a_search(const auto& flock, Vec2<Float4> at) {
  const Box box = LookoutOfFour{at}.reach();
  return flock.method().search == Search::brute ||
         box.size(0) * box.size(1) < 4 * (2 * sight) * (2 * sight);
}

[[gnu::noinline]] Neighbourhood<Float4> look_around_each(const auto& flock,
                                                         Vec2<Float4> at,
                                                         auto probe) {
  Neighbourhood<Float4> seen{};
  for (std::uint32_t i = 0; i < 4; ++i) {
    const auto own = look_around(flock, lane(at, i), probe);
    set_lane(seen.crowding, i, own.crowding);
    set_lane(seen.mean_velocity, i, own.mean_velocity);
    set_lane(seen.mean_offset, i, own.mean_offset);
    seen.effort += own.effort;
  }
  return seen;
}

Neighbourhood<Float4> look_around_four(const auto& flock, Vec2<Float4> at,
                                       auto probe) {
  if (!share_a_search(flock, at)) return look_around_each(flock, at, probe);
  return search<LookoutOfFour>(flock, at, probe).neighbourhood();
}

// For the four boids from `slot` on. It changes nothing.
Decision<Float4> decide_four(const auto& flock, std::uint32_t slot,
                             auto probe) {
  Motion<Float4> four{};
  for (std::uint32_t i = 0; i < 4; ++i) {
    set_lane(four.position, i, flock.now.position(slot + i, probe));
    set_lane(four.velocity, i, flock.now.velocity(slot + i, probe));
  }
  const auto seen = look_around_four(flock, four.position, probe);
  return {four, three_rules(four, seen, flock.rules, probe), seen.effort};
}

// A column takes all four boids in one store.
template <class Probe>
void put_four(BoidColumns<Probe>& next, const BoidColumns<Probe>& now,
              std::uint32_t slot, const Motion<Float4>& four) {
  store4(&next.x[slot], four.position.x);
  store4(&next.y[slot], four.position.y);
  store4(&next.vx[slot], four.velocity.x);
  store4(&next.vy[slot], four.velocity.y);
  std::memcpy(&next.ids[slot], &now.ids[slot], 4 * sizeof(std::uint32_t));
}

template <class Probe>
void put_four(BoidRows<Probe>& next, const BoidRows<Probe>& now,
              std::uint32_t slot, const Motion<Float4>& four) {
  for (std::uint32_t i = 0; i < 4; ++i) {
    next.boids[slot + i] = {lane(four.position, i), lane(four.velocity, i),
                            now.boids[slot + i].id};
  }
}

// This is not inlined, which keeps the download small.
[[gnu::noinline, gnu::flatten]] void move_four(auto& flock, std::uint32_t slot,
                                               const Motion<Float4>& four,
                                               const Forces<Float4>& forces) {
  const Motion<Float4> to = moved(four, forces, flock.rules);
  put_four(flock.next, flock.now, slot, to);
  const auto [x, y] = to.position;
  if (flock.has_grid()) flock.grid.place_four(slot, x, y);
}

// The bytes that move_four touches, in the order of four single moves.
[[gnu::noinline]] void report_moves(const auto& flock, std::uint32_t slot,
                                    auto probe) {
  for (std::uint32_t i = slot; i < slot + 4; ++i) {
    static_cast<void>(flock.now.id(i, probe));
    flock.next.report_put(i, probe);
    if (flock.has_grid()) probe.write(&flock.grid.cells[i], 4);
  }
}

[[gnu::flatten]] Effort steer_four(auto& flock, std::uint32_t slot,
                                   auto probe) {
  const auto [four, forces, effort] = decide_four(flock, slot, probe);
  move_four(flock, slot, four, forces);
  report_moves(flock, slot, probe);
  probe.step("steer", slot, 4);  // mark: = decide_four(
  return effort;
}

// `slot` is a multiple of four. The boids that are left over steer alone.
Effort steer_in_fours(auto& flock, std::uint32_t slot, std::uint32_t end,
                      auto probe) {
  Effort effort;
  for (; slot + 4 <= end; slot += 4) effort += steer_four(flock, slot, probe);
  for (; slot < end; ++slot) effort += steer(flock, slot, probe);
  return effort;
}

// A tick, four boids at a time if the flock's method says so.
void tick_by_method(auto& flock, auto probe) {
  if (!flock.method().simd) return tick(flock, probe);
  flock.last_tick = steer_in_fours(flock, 0, flock.size(), probe);
  flock.regroup(probe);
  probe.step("tick");  // mark: = decide_four(
}

}  // namespace cachewalk::boids
