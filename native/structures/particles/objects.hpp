// Particles as objects: a vector of owning pointers, a virtual update, and an
// allocation for each, from the heap or from a pool.
//
// The vector keeps the order of birth. A new object takes whatever place was
// freed last, so that order drifts away from the order in memory by itself.
#pragma once

#include "structures/particles/object_fleet.hpp"
#include "structures/particles/object_pool.hpp"
#include "structures/particles/spot.hpp"

namespace cachewalk::particles {

// Where a particle reports its death, so that it is replaced.
struct Census {
  std::uint32_t faded[2];  // by kind
};

struct ParticleObject {
  // probe only: in the vtable, `update` comes after the two destructors
  static constexpr std::size_t update_slot = 2;

  ParticleObject(Census* census, const Particle& body)
      : census(census), body(body) {}
  virtual ~ParticleObject() = default;
  virtual void update() = 0;
  [[nodiscard]] virtual Kind kind() const = 0;

  void die(Kind kind) {
    alive = false;
    ++census->faded[kind];
  }

  Census* census;
  bool alive = true;
  Particle body;
};

struct Smoke final : ParticleObject {
  using ParticleObject::ParticleObject;
  void update() override {
    advance(body, drag_on(smoke));
    if (body.opacity <= 0) die(smoke);
  }
  [[nodiscard]] Kind kind() const override { return smoke; }
};

struct Fire final : ParticleObject {
  using ParticleObject::ParticleObject;
  void update() override {
    advance(body, drag_on(fire));
    if (body.opacity <= 0) die(fire);
  }
  [[nodiscard]] Kind kind() const override { return fire; }
};

template <class Memory>
class ObjectWorld {
 public:
  template <class Probe>
  void tick() {
    fleet.clock.advance();
    Probe::store(*census_, {});
    for (std::uint32_t i = 0; i < particles_.size(); ++i) {
      ParticleObject* p = Probe::load(particles_[i]);
      p->update();
      report_update<Probe>(*p);
      Probe::step("update", i, 1, !p->alive);
    }
    erase_the_dead<Probe>();
    for (const Kind kind : {smoke, fire}) {
      const std::uint32_t births = Probe::load(census_->faded[kind]);
      for (std::uint32_t birth = 0; birth < births; ++birth) {
        add<Probe>(kind, fleet.template spawn<Probe>(kind, birth));
      }
    }
    fleet.template fly<Probe>();
    Probe::step("tick");  // mark: p->update()
  }

  // A pass that needs only positions, as culling does.
  template <class Probe>
  [[nodiscard]] std::uint32_t count_in_sky() const {
    std::uint32_t inside = 0;
    for (std::uint32_t i = 0; i < particles_.size(); ++i) {
      const ParticleObject* p = Probe::load(particles_[i]);
      Probe::read(&p->body.x, 2 * sizeof(float));
      inside += in_sky(p->body.x, p->body.y);
      Probe::step("position", i, 1);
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
      sum += digest(Probe::load(Probe::load(particles_[i])->body));
      Probe::step("fetch", n, 1, i);
    }
    Probe::step("tick");  // mark: sum +=
    return sum;
  }

  ObjectWorld(const Opening& opening, bool pooled)
      : fleet(opening),
        census_(new (Memory::template allocate<Census>(1, "census")) Census{}),
        pooled_(pooled) {
    particles_.reserve(opening.count);
    if (pooled) pool_.reserve(opening.count);
    for (std::uint32_t i = 0; i < opening.count; ++i) {
      add<Memory>(opening.kind(i), opening.particle(i));
    }
  }
  ObjectWorld(const ObjectWorld&) = delete;
  ~ObjectWorld() {
    for (ParticleObject* p : particles_) destroy<Memory>(p);
    census_->~Census();
    Memory::release(census_);
  }

  [[nodiscard]] std::uint32_t size() const { return particles_.size(); }
  [[nodiscard]] Spot spot(std::uint32_t i) const {
    ParticleObject* const& p = particles_[i];
    return {.kind = p->kind(), .first = &p->body.x, .pointer = &p};
  }

  ObjectFleet<Memory> fleet;

 private:
  // std::erase_if, written out.
  template <class Probe>
  void erase_the_dead() {
    const std::uint32_t before = particles_.size();
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < before; ++i) {
      ParticleObject* p = Probe::load(particles_[i]);
      if (Probe::load(p->alive)) {
        Probe::store(particles_[kept++], p);
      } else {
        destroy<Probe>(p);
      }
    }
    particles_.resize(kept);
    Probe::step("clean-up", before - kept);  // mark: p->alive
  }

  template <class Probe>
  void add(Kind kind, const Particle& body) {
    void* const place = find_place<Probe>();
    if (kind == smoke) {
      particles_.push_back(new (place) Smoke(census_, body));
    } else {
      particles_.push_back(new (place) Fire(census_, body));
    }
    Probe::write(place, sizeof(ParticleObject));
    Probe::write(&particles_.back(), sizeof(void*));
  }

  template <class Probe>
  void* find_place() {
    if (pooled_) return pool_.template take<Probe>();
    return Memory::template allocate<ParticleObject>(1, "particle");
  }

  template <class Probe>
  void destroy(ParticleObject* p) {
    report_virtual_call<Probe>(p, 0);
    p->~ParticleObject();
    if (pooled_) {
      pool_.template give_back<Probe>(p);
    } else {
      Memory::release(p);
    }
  }

  // A virtual function cannot be a template, so its caller tells the probe.
  template <class Probe>
  void report_update(const ParticleObject& particle) const {
    if constexpr (!Probe::traced) return;
    report_virtual_call<Probe>(&particle, ParticleObject::update_slot);
    report_advance<Probe>(particle.body);
    if (particle.alive) return;
    Probe::write(&particle.alive, sizeof(bool));
    const Census* const census = Probe::load(particle.census);
    Probe::write(&census->faded[particle.kind()], sizeof(std::uint32_t));
  }

  Census* census_;
  bool pooled_;
  Array<ParticleObject*, Memory> particles_{"pointers"};
  ObjectPool<ParticleObject, Memory> pool_;
};

}  // namespace cachewalk::particles
