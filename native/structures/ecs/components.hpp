// An entity is only a number. What it is follows from the components that it
// has, and a system is a loop over every entity that has certain ones. The
// three storages beside this file answer the same calls in different ways.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace cachewalk::ecs {

using Entity = std::uint32_t;
using Mask = std::uint32_t;  // bit c is set for component c

enum Component : std::uint8_t { position, velocity, health, burning };
inline constexpr std::array components{position, velocity, health, burning};
inline constexpr std::array component_names{"position", "velocity", "health",
                                            "burning"};
inline constexpr std::uint32_t none = ~0U;

enum class Counter : std::uint8_t { tested, copied };

constexpr Mask bit(Component c) { return 1U << c; }
constexpr bool has(Mask mask, Component c) { return (mask & bit(c)) != 0; }

// A storage needs only a component's size, and here all have the same.
struct Value {
  std::int32_t first;
  std::int32_t second;
};

// An entity's components: a value for each that it is given, or the place of
// each that was asked for.
using Values = std::array<Value, components.size()>;
using Places = std::array<Value*, components.size()>;

struct Query {
  Mask with = 0;  // never empty
  Mask without = 0;

  [[nodiscard]] bool accepts(Mask mask) const {
    return (mask & with) == with && (mask & without) == 0;
  }
};

// probe only: the reads that a caller makes of what it was given.
template <class Probe>
void read_all(const Places& places) {
  for (const Value* place : places) {
    if (place != nullptr) Probe::read(place, sizeof(Value));
  }
}

// Adds the velocity to the position.
struct MoveSystem {
  static constexpr Query query{bit(position) | bit(velocity)};

  template <class Probe>
  static void apply(const Places& of) {
    const auto [x, y] = Probe::load(*of[position]);
    const auto [dx, dy] = Probe::load(*of[velocity]);
    Probe::store(*of[position], {x + dx, y + dy});
  }
};

// Takes the fire's damage off the health.
struct BurnSystem {
  static constexpr Query query{bit(health) | bit(burning)};

  template <class Probe>
  static void apply(const Places& of) {
    const std::int32_t damage = Probe::load(*of[burning]).first;
    const auto [points, most] = Probe::load(*of[health]);
    Probe::store(*of[health], {points > damage ? points - damage : 0, most});
  }
};

// Applies `system` to each entity that the query accepts, and lists them.
template <class Probe, class Storage, class List>
void run_system(const Storage& storage, Query query,
                void (*system)(const Places&), List& matched) {
  matched.clear();
  storage.each(query, [&](Entity entity, const Places& places) {
    system(places);
    matched.push_back(entity);
  });
  Probe::step("result");
}

}  // namespace cachewalk::ecs
