// The scene's params, tour and presets.
#include "engine/description.hpp"

#include "scenes/ecs/storage.hpp"

namespace cachewalk::ecs {
namespace {

std::string tour(const Params& params) {
  const std::uint32_t entities = params.integer("entities");
  std::string ops;
  for (std::uint32_t i = entities; i < 4; ++i) ops += "create position velocity health; ";
  return ops +
         "say \"The move system wants every entity that has both a position and a velocity.\"; run "
         "move; mark ignite; add 2 burning; run burn; say \"Each storage makes something cheap at "
         "the cost of something else. Click a tile to remove that component, or a gap to add "
         "one.\"";
}

std::vector<FieldRole> field_roles() {
  std::vector<FieldRole> roles{
      {"masks", index_role, "mask"},    {"signatures", Role::field4, "a table's mask"},
      {"sparse", index_role, "sparse"}, {"table", index_role, "record"},
      {"row", index_role, "record"},    {"owners", owner_role, "owner"},
      {spare_name, Role::line}};
  for (const Component c : components) {
    for (const char* name : field_names[c]) roles.push_back({name, role_of(c), component_names[c]});
  }
  return roles;
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  const char* const all = "kind=masks,sparse,archetypes";
  return {
      .id = "ecs",
      .title = "Entities and components",
      .lesson = "Where components are kept decides whether queries or changes are cheap.",
      .group = "Layout",
      .order = 120,
      .source = "native/structures/ecs/archetypes.hpp",
      .cache = "512,4,64",
      .variants = all,
      .tour = tour,
      .params =
          {
              Param::choice("kind", "masks|sparse|archetypes",
                            "How components are stored: in arrays with masks, in sparse sets, or "
                            "in a table for each archetype.",
                            "archetypes"),
              Param::integer("entities", 10, 0, most_entities, "Entities at the start."),
              Param::integer("every", 1, 1, most_entities,
                             "How many entities a query visits in one step.")
                  .live(),
          },
      .ops = std::move(ops),
      .fields = field_roles(),
      .presets =
          {
              {"move", "Moving between archetypes", "",
               "add 2 burning; add 0 health; remove 3 velocity; say \"Each change copied the whole "
               "entity to another table, and usually a second entity into the hole.\""},
              {"lifetime", "Create and destroy", "entities=8",
               "destroy 2 0; mark holes; create position velocity; create health; create position",
               all},
              {"common", "A broad query: archetypes win", "entities=240 every=20",
               "say \"Many entities move. Archetypes read packed columns; masks step over holes, "
               "and sparse sets look each entity up.\"; mark walk; run move",
               all, "1K,8,64"},
              {"rare", "A rare component: masks lose", "entities=480 every=30",
               "say \"Few entities burn. Masks must test all of them; the other two go straight to "
               "those few.\"; mark walk; run burn",
               all, "1K,8,64"},
              {"churn", "Constant change: masks and sparse sets win", "entities=240",
               "say \"A status comes and goes. For masks that is one bit, and for sparse sets one "
               "set; archetypes move whole entities.\"; mark churn; toggle random 12 burning",
               all, "1K,8,64"},
              {"lookup", "One entity at a time: sparse sets lose", "entities=240",
               "say \"Given an id, one mask or one record says what the entity has. Sparse sets "
               "have to be asked one by one.\"; mark picks; get random 12",
               all, "1K,8,64"},
              {"large", "5,000 entities", "entities=5000 every=250",
               "mark walk; run move; run burn", "", "32K,8,64"},
          },
      .leeway =
          {
              {"The move system|Each storage", "anything"},
              {"Each change", "cache every"},
              {"Many entities|Few entities|A status|Given an id",
               "cache seed entities=100..1000000 every"},
          },
  };
}

}  // namespace cachewalk::ecs
