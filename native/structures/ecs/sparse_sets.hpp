// A sparse set for each component (Briggs and Torczon, 1993), as EnTT has it.
// The values are packed, beside the list of their owners; a sparse array,
// indexed by the entity, says where. So owners[sparse[entity]] == entity.
//
// Adding or removing a component touches only that set. A query walks its
// smallest set, but must look each entity up in the others, wherever it lies.
#pragma once

#include "structures/basics/array.hpp"
#include "structures/ecs/components.hpp"

namespace cachewalk::ecs {

template <class Probe>
class SparseSets {
 public:
  struct Set {
    // probe only
    explicit Set(Component c) : values(component_names[c]) {}

    Array<std::uint32_t, Probe> sparse{"sparse"};
    Array<Entity, Probe> owners{"owners"};
    Array<Value, Probe> values;
  };

  // probe only
  SparseSets()
      : sets{Set(position), Set(velocity), Set(health), Set(burning)} {}

  template <class Visit>
  void each(Query query, Visit visit) const {
    const Component leader = smallest(query.with);
    probe.step("choose", leader, sets[leader].owners.size());
    for (std::uint32_t i = 0; i < sets[leader].owners.size(); ++i) {
      const Entity entity = probe.load(sets[leader].owners[i]);
      probe.count(Counter::tested);
      Places places{};
      places[leader] = &sets[leader].values[i];
      if (look_up_others(entity, query, places)) {
        visit(entity, places);
        probe.step("match", entity, leader);
      } else {
        probe.step("reject", entity, leader);
      }
    }
  }

  void create(Entity entity, Mask mask, const Values& values) {
    for (const Component c : components) {
      if (has(mask, c)) append(entity, c, values[c]);
    }
    probe.step("create", entity);
  }

  // Nothing records what an entity has, so every set is asked.
  void destroy(Entity entity) {
    for (const Component c : components) remove(entity, c);
    probe.step("destroy", entity);
  }

  void add(Entity entity, Component c, Value value) {
    if (find(entity, c) != nullptr) return;
    append(entity, c, value);
    probe.step("add", entity, c);
  }

  void remove(Entity entity, Component c) {
    if (find(entity, c) == nullptr) return;
    auto& [sparse, owners, values] = sets[c];
    const std::uint32_t hole = sparse[entity];
    probe.store(sparse[entity], none);
    probe.step("remove", entity, c);
    const Entity last = probe.load(owners.back());
    if (last != entity) {
      probe.store(owners[hole], last);
      probe.store(values[hole], probe.load(values.back()));
      probe.store(sparse[last], hole);
      probe.count(Counter::copied);
    }
    owners.pop_back();
    values.pop_back();
    probe.step("fill", last, last != entity);  // mark: Entity last ...
  }

  Places get(Entity entity) const {
    Places places{};
    for (const Component c : components) places[c] = find(entity, c);
    read_all<Probe>(places);  // probe only
    probe.step("get", entity);
    return places;
  }

  // For inspection. Null if the entity lacks the component.
  [[nodiscard]] const Value* peek(Entity entity, Component c) const {
    const Set& set = sets[c];
    const bool found = entity < set.sparse.size() && set.sparse[entity] != none;
    return found ? &set.values[set.sparse[entity]] : nullptr;
  }

  std::array<Set, components.size()> sets;

 private:
  static constexpr Probe probe{};

  [[nodiscard]] Value* find(Entity entity, Component c) const {
    if (entity >= sets[c].sparse.size()) return nullptr;
    const std::uint32_t index = probe.load(sets[c].sparse[entity]);
    return index == none ? nullptr : &sets[c].values[index];
  }

  void append(Entity entity, Component c, Value value) {
    auto& [sparse, owners, values] = sets[c];
    if (entity >= sparse.size()) sparse.resize(entity + 1, none);
    probe.store(sparse[entity], owners.size());
    owners.push_back(entity);
    values.push_back(value);
  }

  [[nodiscard]] Component smallest(Mask mask) const {
    auto best = static_cast<Component>(std::countr_zero(mask));
    for (const Component c : components) {
      const bool smaller = sets[c].owners.size() < sets[best].owners.size();
      if (has(mask, c) && smaller) best = c;
    }
    return best;
  }

  bool look_up_others(Entity entity, Query query, Places& places) const {
    for (const Component c : components) {
      if (has(query.without, c) && find(entity, c) != nullptr) return false;
      if (!has(query.with, c) || places[c] != nullptr) continue;
      places[c] = find(entity, c);
      if (places[c] == nullptr) return false;
    }
    return true;
  }
};

}  // namespace cachewalk::ecs
