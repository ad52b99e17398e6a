// Why each step happens, in the words of the storage that takes it.
#include "engine/text.hpp"
#include "scenes/ecs/storage.hpp"

namespace cachewalk::ecs {
namespace {

template <class... Texts>
std::string by_kind(const World& world, const Texts&... texts) {
  return std::array<std::string, 3>{texts...}[world.storage.index()];
}

std::string why_not(Query query, Mask mask) {
  const Mask missing = query.with & ~mask;
  return missing != 0 ? "lacks " + names_of(missing) : "has " + names_of(mask & query.without);
}

std::string work_done(const World& world, Entity entity) {
  if (world.errand == Errand::move) {
    const Value at = *world.peek(entity, position);
    return cat("It moves to (", at.first, ", ", at.second, ").");
  }
  if (world.errand != Errand::burn) return {};
  return cat("It burns down to ", counted(world.peek(entity, health)->first, "point"), ".");
}

std::string visit_caption(const World& world, const Step& step) {
  const auto entity = step.value<Entity>(0);
  const std::string who = bold(cat("entity ", entity));
  const bool sparse = std::holds_alternative<Sets>(world.storage);
  if (step.is("reject")) {
    const std::string why = why_not(world.query, world.mask_of(entity));
    if (sparse) return cat("Next in the set is ", who, ", but it ", why, ": a wasted look-up.");
    if (!world.exists(entity))
      return cat("There is no ", who, " now, but its mask is still tested.");
    return cat("The mask of ", who, " says that it ", why, ", so its slots are passed over.");
  }
  const Mask others = sparse ? world.query.with & ~bit(step.value<Component>(1)) : 0;
  return cat(
      by_kind(
          world, cat("The mask of ", who, " fits, so slot ", entity, " of each array is read."),
          cat("Next in the set is ", who,
              others == 0 ? "." : cat(", and a sparse look-up finds its ", names_of(others), ".")),
          cat("Next in the table is ", who, ". It needs no test, as its whole table fits.")),
      world.errand == Errand::query ? "" : " ", work_done(world, entity));
}

std::string table_caption(const World& world, const Step& step) {
  const Tables& tables = *std::get_if<Tables>(&world.storage);
  const auto index = step.value<std::uint32_t>(0);
  const Mask mask = tables.signatures[index];
  const std::string name = bold(cat("table ", index));
  if (step.is("new-table"))
    return cat("No table has just ", names_of(mask), " yet, so ", name, " is made.");
  const std::string rows = counted(tables.tables[index].owners.size(), "entity", "entities");
  if (step.value<bool>(1)) return cat("One test accepts ", name, ", and with it ", rows, ".");
  return cat("One test rules out ", rows, ": ", name, " ", why_not(world.query, mask), ".");
}

std::string change_caption(const World& world, const Step& step) {
  const auto entity = step.value<Entity>(0);
  const auto c = step.value<Component>(1);
  const bool adding = step.is("add");
  const std::string what =
      cat(bold(cat("Entity ", entity)), adding ? " gains " : " loses ", bold(component_names[c]));
  if (const auto* tables = std::get_if<Tables>(&world.storage)) {
    const int kept = std::popcount(world.mask_of(entity) & ~bit(c));
    return cat(what, ", so it no longer belongs in table ", step.value(2), ". It moves to table ",
               tables->records[entity].table, ", which copies ",
               bold(counted(kept, "other component")), ".");
  }
  if (std::holds_alternative<Masks>(world.storage)) {
    return what + (adding ? ". Its slot was there all along, so only that and one bit are written."
                          : ". One bit is cleared, and the slot stays behind, unused.");
  }
  return what + (adding ? ". It joins the end of that one set; its other components stay put."
                        : ". Its sparse entry is cleared, which leaves a hole among the values.");
}

std::string result_caption(const World& world) {
  const std::uint64_t tested = Probe::counted(Counter::tested) - world.tested_before;
  const bool tables = std::holds_alternative<Tables>(world.storage);
  return cat(bold(grouped(world.matched.size())), " of ", grouped(world.count),
             world.matched.size() == 1 ? " has " : " have ", names_of(world.query.with),
             world.query.without == 0 ? "" : cat(" without ", names_of(world.query.without)),
             ". The walk tested ",
             bold(tables ? counted(tested, "table") : counted(tested, "entity", "entities")),
             " and took ",
             bold(counted(tracer->state.misses - world.misses_before, "miss", "misses")), ".");
}

}  // namespace

std::string names_of(Mask mask) {
  std::string text;
  for (const Component c : components) {
    if (!has(mask, c)) continue;
    text += cat(text.empty() ? "" : (mask >> c == 1 ? " and " : ", "), component_names[c]);
  }
  return text.empty() ? "no components" : text;
}

std::string caption_of(const World& world, const Step& step) {
  if (step.is("match") || step.is("reject")) return visit_caption(world, step);
  if (step.is("table") || step.is("new-table")) return table_caption(world, step);
  if (step.is("add") || step.is("remove")) return change_caption(world, step);
  if (step.is("result")) return result_caption(world);
  if (step.is("choose")) {
    return cat("Every match must be in the ", bold(component_names[step.value<Component>(0)]),
               " set. With ", counted(step.value(1), "entity", "entities"),
               " it is the smallest set in the query, so the loop walks that one.");
  }
  const auto entity = step.value<Entity>(0);
  const std::string who = bold(cat("Entity ", entity));
  if (step.is("fill")) {
    if (!step.value<bool>(1)) return "The hole was at the end, so nothing has to move to close it.";
    return cat(who, " was last, and moves into the hole, so that the values stay packed.");
  }
  if (step.is("create")) {
    return cat(who, " is made with ", names_of(world.mask_of(entity)), ". ",
               by_kind(world, "It has a slot in every array, whether it needs one or not.",
                       "It is in the set of each component that it has, and in no other.",
                       "It joins the end of the table for exactly that."));
  }
  if (step.is("destroy")) {
    return cat(who, " is destroyed. ",
               by_kind(world, "Only its mask is cleared; its slots wait for the id to be reused.",
                       "All four sets had to be asked, as nothing records which it was in.",
                       "Its record is cleared, which leaves a hole in its table."));
  }
  if (step.is("get")) {
    return cat(who, " has ", names_of(world.mask_of(entity)), ". ",
               by_kind(world, "Its id is the index into every array.",
                       "Finding that out takes a look-up in each of the four sets.",
                       "Its record gives its table, and its place there."));
  }
  if (!step.is("start")) return {};
  return cat(
      "An entity is only a number; each tile is one of its components. ",
      by_kind(world, "Every entity has a slot in every array, and a mask says which it uses.",
              "Each kind is packed in a set of its own, and a sparse array says where.",
              "Entities with the same components share a table."));
}

}  // namespace cachewalk::ecs
