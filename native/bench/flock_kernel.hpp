// One tick of a flock in which each boid sees about 20 others.
#pragma once

#include <utility>

#include "bench/kernel.hpp"
#include "structures/boids/flock_simd.hpp"

namespace cachewalk {

struct OneThread {
  static void tick(auto& flock) { boids::tick_by_method(flock, NullProbe{}); }
};

template <template <class> class Store, class Threads = OneThread>
class FlockKernel final : public Kernel {
 public:
  static constexpr double density = 20;

  template <class... Arguments>
  FlockKernel(const KernelSetup& setup, boids::Method method, Arguments... for_threads)
      : flock_(setup.size, density, setup.seed, method), threads_(for_threads...) {
    // Boids with little cohesion stay spread out, so each tick is as much work as the last.
    flock_.rules.cohesion = 0.5F;
    start_ = gathered();
  }

  void run() override {
    if (ticks_ == ticks_a_flight) restart();
    ++ticks_;
    threads_.tick(flock_);
  }

  [[nodiscard]] std::uint64_t result() const override { return flock_.checksum(); }

  // 0 is the boids as they are now. 1 is the world's width and height, the weights of separation,
  // alignment and cohesion, and the last tick's pairs.
  [[nodiscard]] std::span<const std::byte> bytes(std::uint32_t which) const override {
    if (which == 0) return std::as_bytes(std::span(copy_ = gathered()));
    const boids::Rules& rules = flock_.rules;
    facts_ = {rules.world.x,   rules.world.y,  rules.separation,
              rules.alignment, rules.cohesion, static_cast<double>(flock_.pairs())};
    return std::as_bytes(std::span(facts_));
  }

 private:
  // Left alone, boids gather. A small flock is timed over many more ticks than a large one, and
  // would be charged for its crowding.
  static constexpr std::uint32_t ticks_a_flight = 48;

  void restart() {
    for (std::uint32_t i = 0; i < flock_.size(); ++i) flock_.now.put(i, start_[i], NullProbe{});
    flock_.use(flock_.method(), NullProbe{});
    ticks_ = 0;
  }

  [[nodiscard]] std::vector<boids::Boid> gathered() const {
    std::vector<boids::Boid> all(flock_.size());
    for (std::uint32_t i = 0; i < flock_.size(); ++i) all[i] = flock_.now.get(i, NullProbe{});
    return all;
  }

  boids::Flock<Store<NullProbe>, NullProbe> flock_;
  Threads threads_;
  std::vector<boids::Boid> start_;
  std::uint32_t ticks_ = 0;
  mutable std::vector<boids::Boid> copy_;
  mutable std::vector<double> facts_;
};

}  // namespace cachewalk
