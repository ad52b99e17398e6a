// The scene's storage, and what its drawing and captions know of a moment.
#pragma once

#include <string>
#include <variant>

#include "draw/canvas.hpp"
#include "engine/description.hpp"
#include "memory/step_filter.hpp"
#include "structures/ecs/archetypes.hpp"
#include "structures/ecs/masks.hpp"
#include "structures/ecs/sparse_sets.hpp"

namespace cachewalk::ecs {

// Of a walk's visits, only every so many are steps. Each walk sets this before it runs, so it is no
// part of a keyframe.
struct Pace {
  std::uint32_t every = 1;
  std::uint32_t visits = 0;
};
inline Pace pace;

[[gnu::always_inline]] inline bool keeps_pace(const StepCall& step) {
  return !(step.is("match") || step.is("reject")) || ++pace.visits % pace.every == 0;
}
using Probe = Filtered<TracingProbe, keeps_pace>;

inline constexpr std::uint32_t most_entities = 100'000;
inline constexpr std::array<std::array<const char*, 2>, 4> field_names{
    {{"x", "y"}, {"dx", "dy"}, {"points", "most"}, {"damage", "source"}}};

using Masks = MaskedArrays<Probe>;
using Sets = SparseSets<Probe>;
using Tables = Archetypes<Probe>;

constexpr Role role_of(Component c) {
  return std::array{Role::field0, Role::field1, Role::field2, Role::field5}[c];
}
inline constexpr char spare_name[] = "spare capacity";
inline constexpr Role index_role = Role::field3;
inline constexpr Role owner_role = Role::field7;

enum class Errand : std::uint8_t { other, query, move, burn };

struct World {
  std::variant<Masks, Sets, Tables> storage;
  // The bookkeeping of ids is the same for every storage, so it is not shown.
  NoteVector<std::uint8_t> alive;
  std::uint32_t count = 0;

  Errand errand = Errand::other;  // of the unit that is running
  Query query;
  NoteVector<Entity> matched;
  std::uint64_t tested_before = 0;
  std::uint32_t misses_before = 0;

  [[nodiscard]] std::uint32_t ids() const { return static_cast<std::uint32_t>(alive.size()); }
  [[nodiscard]] bool exists(Entity entity) const { return entity < ids() && alive[entity] != 0; }
  [[nodiscard]] const Value* peek(Entity entity, Component c) const {
    return std::visit([=](const auto& real) { return real.peek(entity, c); }, storage);
  }
  [[nodiscard]] Mask mask_of(Entity entity) const {
    Mask mask = 0;
    for (const Component c : components) mask |= peek(entity, c) != nullptr ? bit(c) : 0;
    return mask;
  }
  // Of the elements in use, without spare capacity.
  [[nodiscard]] std::uint64_t bytes_held() const;

  // Calls visit(array) with each of the storage's arrays.
  template <class Visit>
  void each_array(Visit visit) const {
    if (const auto* masks = std::get_if<Masks>(&storage)) {
      visit(masks->masks);
      for (const auto& column : masks->columns) visit(column);
    } else if (const auto* sets = std::get_if<Sets>(&storage)) {
      for (const auto& [sparse, owners, values] : sets->sets) {
        visit(sparse);
        visit(owners);
        visit(values);
      }
    } else if (const auto* tables = std::get_if<Tables>(&storage)) {
      visit(tables->records);
      visit(tables->signatures);
      for (const auto& table : tables->tables) {
        visit(table.owners);
        for (const auto& column : table.columns) visit(column);
      }
    }
  }
};

inline std::uint64_t World::bytes_held() const {
  std::uint64_t total = 0;
  each_array([&total](const auto& array) { total += array.size() * sizeof(array[0]); });
  return total;
}

Description describe_scene(std::vector<OpForm> ops);
// "position, velocity and health"
std::string names_of(Mask mask);
std::string caption_of(const World& world, const Step& step);
void draw_storage(Canvas& canvas, const World& world, const Step& step);

}  // namespace cachewalk::ecs
