// Particles as objects: a vector of owning pointers, a virtual update, and an
// allocation for each, from the heap or from a pool.
//
// The vector keeps the order of birth. A new object takes whatever place was
// freed last, so that order drifts away from the order in memory by itself.
#pragma once

#include "structures/particles/object_fleet.hpp"

namespace cachewalk::particles {

// Where a particle reports its death, so that it is replaced.
struct Census {
  std::uint32_t faded[2];  // by kind
};

struct ParticleObject {
  static constexpr std::size_t update_slot = 2;  // after the two destructors

  ParticleObject(Census* census, const Particle& body)
      : census(census), body(body) {}
  virtual ~ParticleObject() = default;
  virtual void update() = 0;
  [[nodiscard]] virtual Kind kind() const = 0;

  Census* census;
  bool alive = true;
  Particle body;
};

template <Kind own_kind>
struct ParticleOfKind final : ParticleObject {
  using ParticleObject::ParticleObject;
  void update() override {
    advance<own_kind>(body);
    if (body.opacity > 0) return;
    alive = false;
    ++census->faded[own_kind];
  }
  [[nodiscard]] Kind kind() const override { return own_kind; }
};

// A pool's slot holds one object, and has a cache line to itself.
union alignas(64) PoolSlot {
  PoolSlot* next_free;
  unsigned char object[sizeof(ParticleObject)];
};

template <class Memory>
class ObjectWorld {
 public:
  ObjectWorld(const Opening& opening, bool pooled)
      : fleet(opening),
        census_(new (Memory::template allocate<Census>(1, "census")) Census{}) {
    particles_.reserve(opening.count);
    if (pooled) {
      pool_ = Memory::template allocate<PoolSlot>(opening.count, "pool");
      for (auto i = opening.count; i-- > 0;) give_back<Memory>(&pool_[i]);
    }
    for (std::uint32_t i = 0; i < opening.count; ++i) {
      add<Memory>(opening.kind(i), opening.particle(i));
    }
  }
  ObjectWorld(const ObjectWorld&) = delete;
  ~ObjectWorld() {
    for (ParticleObject* particle : particles_) destroy<Memory>(particle);
    Memory::release(pool_);
    census_->~Census();
    Memory::release(census_);
  }

  template <class Probe>
  void tick() {
    fleet.clock.advance();
    Probe::store(*census_, {});
    for (std::uint32_t i = 0; i < particles_.size(); ++i) {
      ParticleObject* const particle = Probe::load(particles_[i]);
      particle->update();
      report_update<Probe>(*particle);
      Probe::step("update", i, 1, !particle->alive);
    }
    erase_the_dead<Probe>();
    for (const Kind kind : {smoke, fire}) {
      const std::uint32_t births = Probe::load(census_->faded[kind]);
      for (std::uint32_t birth = 0; birth < births; ++birth) {
        add<Probe>(kind, fleet.template spawn<Probe>(kind, birth));
      }
    }
    fleet.template fly<Probe>();
    Probe::step("tick");
  }

  template <class Probe>
  [[nodiscard]] std::uint32_t count_in_sky() const {
    std::uint32_t inside = 0;
    for (std::uint32_t i = 0; i < particles_.size(); ++i) {
      const Particle& body = Probe::load(particles_[i])->body;
      Probe::read(&body.x, 2 * sizeof(float));
      inside += in_sky(body.x, body.y);
      Probe::step("position", i, 1);
    }
    Probe::step("tick");
    return inside;
  }

  template <class Probe>
  [[nodiscard]] Particle fetch(std::uint32_t index) const {
    return Probe::load(Probe::load(particles_[index])->body);
  }

  [[nodiscard]] std::uint32_t size() const { return particles_.size(); }
  [[nodiscard]] Spot spot(std::uint32_t index) const {
    ParticleObject* const& owner = particles_[index];
    return {.kind = owner->kind(), .first = &owner->body.x, .pointer = &owner};
  }

  ObjectFleet<Memory> fleet;

 private:
  // std::erase_if, written out.
  template <class Probe>
  void erase_the_dead() {
    const std::uint32_t before = particles_.size();
    std::uint32_t kept = 0;
    for (ParticleObject* const& owner : particles_) {
      ParticleObject* const particle = Probe::load(owner);
      if (Probe::load(particle->alive)) {
        Probe::store(particles_[kept++], particle);
      } else {
        destroy<Probe>(particle);
      }
    }
    particles_.resize(kept);
    Probe::step("clean-up", before - kept);
  }

  template <class Probe>
  void add(Kind kind, const Particle& body) {
    void* place = free_;
    if (pool_ != nullptr) {
      free_ = Probe::load(free_->next_free);
    } else {
      place = Memory::template allocate<ParticleObject>(1, "particle");
    }
    if (kind == smoke) {
      particles_.push_back(new (place) ParticleOfKind<smoke>(census_, body));
    } else {
      particles_.push_back(new (place) ParticleOfKind<fire>(census_, body));
    }
    Probe::write(place, sizeof(ParticleObject));
    Probe::write(&particles_.back(), sizeof(void*));
  }

  template <class Probe>
  void destroy(ParticleObject* particle) {
    report_virtual_call<Probe>(particle, 0);
    particle->~ParticleObject();
    if (pool_ == nullptr) return Memory::release(particle);
    give_back<Probe>(reinterpret_cast<PoolSlot*>(particle));
  }

  template <class Probe>
  void give_back(PoolSlot* slot) {
    Probe::store(slot->next_free, free_);
    free_ = slot;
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
  Array<ParticleObject*, Memory> particles_{"pointers"};
  PoolSlot* pool_ = nullptr;
  PoolSlot* free_ = nullptr;
};

}  // namespace cachewalk::particles
