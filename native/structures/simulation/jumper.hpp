// A world for the game loop: one runner, who jumps whenever it lands.
//
// It moves by semi-implicit Euler integration, as most games do. That takes
// the speed to be constant during a tick, so a longer tick cuts more of the
// curve off, and the jump comes out lower.
#pragma once

#include <cstdint>

namespace cachewalk {

struct Runner {
  static constexpr float pace = 1000;  // so x reads as milliseconds of play
  static constexpr float jump = 2000;
  static constexpr float gravity = 20000;

  float x = 0;
  float y = 0;
  float vx = pace;
  float vy = jump;

  [[nodiscard]] Runner after(std::uint32_t microseconds) const {
    const float dt = static_cast<float>(microseconds) / 1e6F;
    Runner next = *this;
    next.vy -= gravity * dt;
    next.x += next.vx * dt;
    next.y += next.vy * dt;
    if (next.y <= 0) next = {next.x, 0, pace, jump};
    return next;
  }
};

struct ScreenPlace {
  float x = 0;
  float y = 0;
};

template <class Probe>
class Jumper {
 public:
  Jumper() = default;
  Jumper(const Jumper&) = delete;
  Jumper& operator=(const Jumper&) = delete;
  ~Jumper() {
    probe.release(drawn);
    probe.release(current);
    probe.release(previous);
  }

  void tick(std::uint32_t microseconds) {
    probe.store(*previous, probe.load(*current));
    probe.store(*current, current->after(microseconds));
  }

  // Blending never feeds back into the world. It costs one tick of delay.
  void draw(float alpha) {
    const Runner& from = probe.load(*previous);
    const Runner& to = probe.load(*current);
    probe.store(*drawn, {from.x * (1 - alpha) + to.x * alpha,
                         from.y * (1 - alpha) + to.y * alpha});
  }

  Runner* const previous = make<Runner>("previous");
  Runner* const current = make<Runner>("current");
  ScreenPlace* const drawn = make<ScreenPlace>("drawn");

 private:
  template <class T>
  static T* make(const char* name) {
    T* const made = Probe::template allocate<T>(1, name);
    *made = {};
    return made;
  }

  static constexpr Probe probe{};
};

}  // namespace cachewalk
