// One array for each component, all indexed by the entity, and a mask that
// says which of an entity's slots are in use.
//
// Any component is one index away and nothing ever moves. But every entity has
// a slot for everything, and every query has to test every entity.
#pragma once

#include "structures/basics/array.hpp"
#include "structures/ecs/components.hpp"

namespace cachewalk::ecs {

template <class Probe>
class MaskedArrays {
 public:
  // probe only
  MaskedArrays()
      : columns{Column("position"), Column("velocity"), Column("health"),
                Column("burning")} {}

  template <class Visit>
  void each(Query query, Visit visit) const {
    for (Entity entity = 0; entity < masks.size(); ++entity) {
      probe.count(Counter::tested);
      if (query.accepts(probe.load(masks[entity]))) {
        visit(entity, places_of(entity, query.with));
        probe.step("match", entity);
      } else {
        probe.step("reject", entity);
      }
    }
  }

  void create(Entity entity, Mask mask, const Values& values) {
    if (entity >= masks.size()) {
      masks.resize(entity + 1);
      for (auto& column : columns) column.resize(entity + 1);
    }
    for (const Component c : components) {
      if (has(mask, c)) probe.store(columns[c][entity], values[c]);
    }
    probe.store(masks[entity], mask);
    probe.step("create", entity);  // mark: for (const Component ...
  }

  void destroy(Entity entity) {
    probe.store(masks[entity], 0);
    probe.step("destroy", entity);
  }

  void add(Entity entity, Component c, Value value) {
    const Mask mask = probe.load(masks[entity]);
    if (has(mask, c)) return;
    probe.store(columns[c][entity], value);
    probe.store(masks[entity], mask | bit(c));
    probe.step("add", entity, c);  // mark: columns[c][entity], value ...
  }

  void remove(Entity entity, Component c) {
    const Mask mask = probe.load(masks[entity]);
    if (!has(mask, c)) return;
    probe.store(masks[entity], mask & ~bit(c));
    probe.step("remove", entity, c);
  }

  Places get(Entity entity) const {
    const Places places = places_of(entity, probe.load(masks[entity]));
    read_all<Probe>(places);  // probe only
    probe.step("get", entity);
    return places;
  }

  // For inspection. Null if the entity lacks the component.
  [[nodiscard]] const Value* peek(Entity entity, Component c) const {
    const bool found = entity < masks.size() && has(masks[entity], c);
    return found ? &columns[c][entity] : nullptr;
  }

  using Column = Array<Value, Probe>;
  Array<Mask, Probe> masks{"masks"};
  std::array<Column, components.size()> columns;

 private:
  static constexpr Probe probe{};

  [[nodiscard]] Places places_of(Entity entity, Mask mask) const {
    Places places{};
    for (const Component c : components) {
      if (has(mask, c)) places[c] = &columns[c][entity];
    }
    return places;
  }
};

}  // namespace cachewalk::ecs
