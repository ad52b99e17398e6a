// Particles as an array of structs. No pointers and no allocations: a faded
// particle's slot goes to a new one at once, and the loop moves in a line.
// Smoke and fire are mixed, so it has to branch on each particle's tag.
#pragma once

#include "structures/particles/fleet.hpp"
#include "structures/particles/spot.hpp"

namespace cachewalk::particles {

struct TaggedParticle : Particle {
  Kind kind;
};

template <class Memory>
class TaggedWorld {
 public:
  template <class Probe>
  void tick() {
    fleet.clock.advance();
    std::uint32_t births[2]{};
    for (TaggedParticle& p : particles_) {
      Probe::count(Counter::type_branches);
      if (Probe::load(p.kind) == smoke) {
        p.vx *= drag_on(smoke);
        p.vy *= drag_on(smoke);
      }
      p.vx += p.ax;
      p.vy += p.ay;
      p.x += p.vx;
      p.y += p.vy;
      p.scale += p.growth;
      p.opacity += p.fade;
      p.rotation += p.spin;
      report_advance<Probe>(p);
      const bool faded = p.opacity <= 0;
      if (faded) respawn<Probe>(p, p.kind, births[p.kind]++);
      // mark: p.x += p.vx
      Probe::step("update", &p - particles_.data(), 1, faded);
    }
    fleet.template fly<Probe>();
    Probe::step("tick");  // mark: p.x += p.vx
  }

  // A pass that needs only positions, as culling does.
  template <class Probe>
  [[nodiscard]] std::uint32_t count_in_sky() const {
    std::uint32_t inside = 0;
    for (const TaggedParticle& p : particles_) {
      Probe::read(&p.x, 2 * sizeof(float));
      inside += in_sky(p.x, p.y);
      Probe::step("position", &p - particles_.data(), 1);
    }
    Probe::step("tick");  // mark: inside +=
    return inside;
  }

  // A pass that jumps about, as code that follows references does.
  template <class Probe>
  [[nodiscard]] std::uint32_t read_at_random(Random random) const {
    std::uint32_t sum = 0;
    for (std::uint32_t n = 0; n < size(); ++n) {
      const std::uint32_t i = random.below(size());
      Probe::read(&particles_[i], sizeof(Particle));
      sum += digest(particles_[i]);
      Probe::step("fetch", n, 1, i);
    }
    Probe::step("tick");  // mark: sum +=
    return sum;
  }

  explicit TaggedWorld(const Opening& opening) : fleet(opening) {
    particles_.reserve(opening.count);
    for (std::uint32_t i = 0; i < opening.count; ++i) {
      particles_.push_back({opening.particle(i), opening.kind(i)});
    }
  }

  [[nodiscard]] std::uint32_t size() const { return particles_.size(); }
  [[nodiscard]] Spot spot(std::uint32_t i) const {
    const TaggedParticle& p = particles_[i];
    return {.kind = p.kind, .first = &p.x, .tag = &p.kind};
  }

  Fleet<Memory> fleet;

 private:
  template <class Probe>
  void respawn(Particle& p, Kind kind, std::uint32_t birth) const {
    Probe::store(p, fleet.template spawn<Probe>(kind, birth));
  }

  Array<TaggedParticle, Memory> particles_{"particles", 64};
};

}  // namespace cachewalk::particles
