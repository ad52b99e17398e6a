// Moving bodies that bounce off each other. A tick moves them, lets a broad
// phase pick the pairs that might touch, and tests those exactly.
//
// Invariant: nothing depends on the order in which contacts are found, so
// the bodies move alike under every broad phase.
#pragma once

#include <cmath>
#include <cstdint>

#include "structures/basics/random.hpp"
#include "structures/basics/trigonometry.hpp"
#include "structures/spatial/broad_phase.hpp"

namespace cachewalk {

struct Contact {
  std::uint32_t earlier, later;
};

struct Push {
  std::int32_t x, y;  // whole numbers add up alike in any order
};

// Hears of every test. This one does nothing about it.
struct NoTally {
  void search(std::uint32_t /*body*/) {}
  void cell_test(const Box2& /*cell*/, Overlap /*verdict*/) {}
  void bounds_test(const Box2& /*other*/) {}
  void exact_test() {}
};

template <class Probe>
class Crowd {
 public:
  // The world grows with the count, so the crowd is always as dense.
  Crowd(std::uint32_t count, std::uint32_t giants, std::uint64_t seed) {
    const auto room = 1000 * static_cast<float>(std::max(count, 40U));
    const float height = std::sqrt(room / 1.6F);
    world = {{0, 0}, {1.6F * height, height}};
    bodies.reserve(count);
    pushes.resize(count);
    Random random(seed);
    for (std::uint32_t i = 0; i < count; ++i) {
      const float usual = random.between(4, 8);
      const float size = i < giants ? std::min(height * 0.3F, 170.0F) : usual;
      Collider shape{0, 0, size, size, i % 3 == 2 ? Form::box : Form::circle};
      const auto in_the_way = [&shape](const Body& giant) {
        return Narrow::touch(shape, giant.shape);
      };
      for (int tries = 0; tries < 8; ++tries) {
        shape.x = random.between(size, world.max[0] - size);
        shape.y = random.between(size, world.max[1] - size);
        const Body* const first = bodies.data();
        if (std::none_of(first, first + std::min(i, giants), in_the_way)) break;
      }
      const double heading = random.between(0, 2) * pi;
      const double speed = random.between(0.4F, 1.1F);
      bodies.push_back({shape, static_cast<float>(speed * cosine(heading)),
                        static_cast<float>(speed * sine(heading))});
    }
  }

  template <class BroadPhase, class Tally>
  void tick(BroadPhase& broad_phase, Tally& tally) {
    move();
    probe.step("move");
    find_contacts(broad_phase, tally);
    bounce();
    probe.step("tick");  // mark: find_contacts
  }

  // Once for each move.
  template <class BroadPhase, class Tally>
  void find_contacts(BroadPhase& broad_phase, Tally& tally) {
    broad_phase.start(bodies);
    for (std::uint32_t self = 0; self < bodies.size(); ++self) {
      const Collider& shape = probe.load(bodies[self].shape);
      tally.search(self);
      const Region<Tally> region{shape.bounds(), &tally};
      broad_phase.search(bodies, self, region, [&](std::uint32_t other) {
        tally.exact_test();
        if (!Narrow::touch(shape, bodies[other].shape)) return;
        contacts.push_back({other, self});
        for (Body* body : {&bodies[other], &bodies[self]}) {
          probe.store(body->touching, body->touching + 1);
        }
      });
    }
  }

  Box2 world{};
  Array<Body, Probe> bodies{"bodies", 64};
  Array<Push, Probe> pushes{"pushes", 64};
  Array<Contact, Probe> contacts{"contacts", 64};

 private:
  using Narrow = NarrowPhase<Stepless<Probe>, Rounding::strict>;

  // One body's bounds, as the broad phase asks about them.
  template <class Tally>
  struct Region {
    Box2 box;
    Tally* tally;

    [[nodiscard]] bool touches(const Box2& other) const {
      tally->bounds_test(other);
      return box.touches(other);
    }
    [[nodiscard]] Overlap overlap(const Box2& cell) const {
      const Overlap verdict = box.overlap(cell);
      tally->cell_test(cell, verdict);
      return verdict;
    }
  };

  void move() {
    contacts.clear();
    for (Body& stored : bodies) {
      Body body = probe.load(stored);
      glide(body.shape.x, body.vx, body.shape.half_width, world.max[0]);
      glide(body.shape.y, body.vy, body.shape.half_height, world.max[1]);
      // Ease the speed back towards the usual, so that the crowd never rests.
      const float ease =
          1 + (0.5F - body.vx * body.vx - body.vy * body.vy) / 50;
      body.vx *= ease;
      body.vy *= ease;
      body.touching = 0;
      probe.store(stored, body);
    }
  }

  // The margin keeps rounding from carrying a body's edge over the wall.
  static void glide(float& at, float& speed, float half, float wall) {
    const float wanted = at + speed;
    at = std::clamp(wanted, half + 0.5F, wall - half - 0.5F);
    if (at != wanted) speed = wanted < at ? std::abs(speed) : -std::abs(speed);
  }

  // Not physics: a body gets a steady push away from whatever it touches,
  // unless that is far smaller.
  void bounce() {
    for (const Contact& stored : contacts) {
      const Contact contact = probe.load(stored);
      push_away(contact.earlier, contact.later);
      push_away(contact.later, contact.earlier);
    }
    for (const Contact& stored : contacts) {
      const Contact contact = probe.load(stored);
      apply_push(contact.earlier);
      apply_push(contact.later);
    }
  }

  void push_away(std::uint32_t body, std::uint32_t from) {
    const Collider& a = probe.load(bodies[body].shape);
    const Collider& b = probe.load(bodies[from].shape);
    if (a.half_width > 4 * b.half_width) return;
    Push push = probe.load(pushes[body]);
    push.x += static_cast<std::int32_t>((a.x - b.x) * 256);
    push.y += static_cast<std::int32_t>((a.y - b.y) * 256);
    probe.store(pushes[body], push);
  }

  // The push is used up, so a second call does nothing.
  void apply_push(std::uint32_t index) {
    const Push push = probe.load(pushes[index]);
    if (push.x == 0 && push.y == 0) return;
    probe.store(pushes[index], {});
    const auto x = static_cast<float>(push.x);
    const auto y = static_cast<float>(push.y);
    const float scale = 0.15F / std::sqrt(x * x + y * y);
    Body& body = bodies[index];
    probe.store(body.vx, probe.load(body.vx) + x * scale);
    probe.store(body.vy, probe.load(body.vy) + y * scale);
  }

  static constexpr Probe probe{};
};

}  // namespace cachewalk
