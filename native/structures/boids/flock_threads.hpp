// A tick on several threads, four boids at a time. Steering a boid writes only
// its own slot, so chunks of the flock need no locks. The grid's counting sort
// stays on one thread.
#pragma once

#include <atomic>
#include <cstdint>

#include "memory/probe.hpp"
#include "structures/boids/flock_simd.hpp"

namespace cachewalk::boids {

// threads(count, work) calls work(begin, end) for chunks that cover the flock,
// and returns when all are done. Chunks begin at multiples of four.
void tick_on_threads(auto& flock, auto& threads) {
  std::atomic<std::uint64_t> candidates = 0, neighbours = 0;
  threads(flock.size(), [&](std::uint32_t begin, std::uint32_t end) {
    const Effort effort = steer_in_fours(flock, begin, end, NullProbe{});
    candidates += effort.candidates;
    neighbours += effort.neighbours;
  });
  flock.last_tick = {candidates, neighbours};
  if (!flock.method().sorted) return flock.regroup(NullProbe{});
  flock.grid.sort(NullProbe{});
  threads(flock.size(), [&](std::uint32_t begin, std::uint32_t end) {
    flock.copy_in_cell_order(begin, end, NullProbe{});
  });
  flock.refill_tree(NullProbe{});
}

}  // namespace cachewalk::boids
