// A particle, and what a tick does to it. The demo is that of Vittorio Romeo's
// CppCon 2025 keynote, written afresh.
//
// How `advance` has to be written is what sets the layouts apart, so those
// that are arrays spell it out in their own loops. All give the same bits.
#pragma once

#include <cstdint>

namespace cachewalk::particles {

struct Particle {
  float x, y, vx, vy, scale, opacity, rotation;  // these change
  float ax, ay, growth, fade, spin;              // these are their rates
};
inline constexpr std::uint32_t field_count = 12;
inline constexpr std::uint32_t changing_fields = 7;

enum Kind : std::uint8_t { smoke, fire };
enum class Counter : std::uint8_t { virtual_calls, type_branches };

inline constexpr float sky_width = 1000;
inline constexpr float sky_height = 480;
inline constexpr std::uint32_t longest_life = 180;  // in ticks

// The share of its speed that a particle keeps. The air slows only smoke.
constexpr float drag_on(Kind kind) { return kind == smoke ? 0.96F : 1; }

inline void advance(Particle& p, float drag) {
  p.vx = p.vx * drag + p.ax;
  p.vy = p.vy * drag + p.ay;
  p.x += p.vx;
  p.y += p.vy;
  p.scale += p.growth;
  p.opacity += p.fade;
  p.rotation += p.spin;
}

// What a tick touches of a particle whose fields lie together. As in
// Cachegrind, to read and then write a place is one access.
template <class Probe>
[[gnu::always_inline]] inline void report_advance(const Particle& p) {
  Probe::write(&p.x, changing_fields * sizeof(float));
  Probe::read(&p.ax, (field_count - changing_fields) * sizeof(float));
}

template <class Real>
auto in_sky(Real x, Real y) {
  return (x >= 0.0F) & (x <= sky_width) & (y >= 0.0F) & (y <= sky_height);
}

}  // namespace cachewalk::particles
