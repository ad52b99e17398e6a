// Particles as an array of structs for each kind. Where a particle lies says
// what it is, so it needs no tag, and the loop no branch on one.
#pragma once

#include "structures/particles/fleet.hpp"
#include "structures/particles/spot.hpp"

namespace cachewalk::particles {

template <class Memory>
class GroupedWorld {
 public:
  template <class Probe>
  void tick() {
    fleet.clock.advance();
    for (const Kind kind : {smoke, fire}) {
      const float drag = drag_on(kind);
      std::uint32_t births = 0;
      for (Particle& p : groups_[kind]) {
        p.vx = p.vx * drag + p.ax;
        p.vy = p.vy * drag + p.ay;
        p.x += p.vx;
        p.y += p.vy;
        p.scale += p.growth;
        p.opacity += p.fade;
        p.rotation += p.spin;
        report_advance<Probe>(p);
        const bool faded = p.opacity <= 0;
        if (faded) Probe::store(p, fleet.template spawn<Probe>(kind, births++));
        // mark: p.x += p.vx
        Probe::step("update", number_of(kind, p), 1, faded);
      }
    }
    fleet.template fly<Probe>();
    Probe::step("tick");  // mark: p.x += p.vx
  }

  // A pass that needs only positions, as culling does.
  template <class Probe>
  [[nodiscard]] std::uint32_t count_in_sky() const {
    std::uint32_t inside = 0;
    for (const Kind kind : {smoke, fire}) {
      for (const Particle& p : groups_[kind]) {
        Probe::read(&p.x, 2 * sizeof(float));
        inside += in_sky(p.x, p.y);
        Probe::step("position", number_of(kind, p), 1);
      }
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
      sum += digest(Probe::load(at(i)));
      Probe::step("fetch", n, 1, i);
    }
    Probe::step("tick");  // mark: sum +=
    return sum;
  }

  explicit GroupedWorld(const Opening& opening) : fleet(opening) {
    for (const Kind kind : {smoke, fire}) {
      groups_[kind].reserve(opening.count_of(kind));
    }
    for (std::uint32_t i = 0; i < opening.count; ++i) {
      groups_[opening.kind(i)].push_back(opening.particle(i));
    }
  }

  [[nodiscard]] std::uint32_t size() const {
    return groups_[smoke].size() + groups_[fire].size();
  }
  [[nodiscard]] Spot spot(std::uint32_t i) const {
    return {i < groups_[smoke].size() ? smoke : fire, &at(i).x};
  }

  Fleet<Memory> fleet;

 private:
  using Group = Array<Particle, Memory>;

  // Particles are numbered with the smoke first.
  [[nodiscard]] const Particle& at(std::uint32_t i) const {
    const std::uint32_t kind = i >= groups_[smoke].size();
    return groups_[kind][i - kind * groups_[smoke].size()];
  }

  // probe only
  [[nodiscard]] std::uint32_t number_of(Kind kind, const Particle& p) const {
    return kind * groups_[smoke].size() + (&p - groups_[kind].data());
  }

  Group groups_[2]{Group("smoke", 64), Group("fire", 64)};
};

}  // namespace cachewalk::particles
