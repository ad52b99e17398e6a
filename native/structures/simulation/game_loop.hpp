// The game loop, after Glenn Fiedler's "Fix Your Timestep!" (2004).
//
// Frames take however long they take. A fixed step saves that time up in an
// accumulator and spends it in ticks of one length, so the world does the
// same sums on every machine. Times are whole microseconds: they add up
// exactly.
//
// Invariant: real time = ticks * step + accumulator + time dropped.
#pragma once

#include <cstdint>

namespace cachewalk {

struct LoopClock {
  std::uint32_t step;
  std::uint32_t accumulator;
};

template <class Probe>
class FixedStep {
 public:
  explicit FixedStep(std::uint32_t step)
      : clock_(Probe::template allocate<LoopClock>(1, "clock")) {
    *clock_ = {step, 0};
  }
  FixedStep(const FixedStep&) = delete;
  FixedStep& operator=(const FixedStep&) = delete;
  ~FixedStep() { probe.release(clock_); }

  // `elapsed` is the time since the frame before.
  template <class World>
  void frame(std::uint32_t elapsed, World& world) {
    const std::uint32_t step = probe.load(clock_->step);
    std::uint32_t& accumulator = clock_->accumulator;
    probe.store(accumulator, probe.load(accumulator) + elapsed);
    probe.step("frame", elapsed, accumulator);

    std::uint32_t ticks = 0;
    while (probe.load(accumulator) >= step) {
      // Ticks take time too. If they take longer than they simulate, each
      // frame owes more of them than the last, unless the debt is dropped.
      if (ticks == most_ticks && most_ticks != 0) {
        const std::uint32_t dropped = accumulator - accumulator % step;
        probe.store(accumulator, accumulator - dropped);
        probe.step("drop", dropped, ticks);
        break;
      }
      world.tick(step);
      probe.store(accumulator, accumulator - step);
      ++ticks;
      probe.step("tick", step, accumulator);  // mark: world.tick(step) ...
    }

    // What is left over says how far we are on the way to the next tick.
    const float alpha = static_cast<float>(accumulator) / step;
    world.draw(interpolate ? alpha : 1);
    probe.step("draw", ticks, accumulator);
  }

  [[nodiscard]] const LoopClock& clock() const { return *clock_; }

  std::uint32_t most_ticks = 0;  // in one frame; 0 for no cap
  bool interpolate = true;

 private:
  static constexpr Probe probe{};
  LoopClock* clock_;
};

// Simpler, but what happens in the world now depends on the frame rate.
template <class Probe>
struct VariableStep {
  template <class World>
  void frame(std::uint32_t elapsed, World& world) const {
    probe.step("frame", elapsed, 0);
    world.tick(elapsed);
    probe.step("tick", elapsed, 0);
    world.draw(1);
    probe.step("draw", 1, 0);
  }

  static constexpr Probe probe{};
};

}  // namespace cachewalk
