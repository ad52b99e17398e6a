// The scene's params, tour and presets.
#include "scenes/collisions/crowd_view.hpp"

namespace cachewalk::collision_scene {
namespace {

std::string tour(const Params& /*params*/) {
  return "test; box b 46 34 32 18; test; say \"That is the narrow phase: cheap, but for one pair. "
         "A broad phase picks the few pairs that deserve it.\"; mark crowd; tick 40";
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  constexpr const char* kinds = "kind=all-pairs,grid,quadtree";
  return {
      .id = "collisions",
      .title = "Collisions",
      .lesson = "Testing one pair is cheap; the art is to skip nearly all the pairs.",
      .group = "Space and order",
      .order = 100,
      .source = "native/structures/spatial/narrow_phase.hpp",
      .cache = "2K,4,64",
      .variants = kinds,
      .simulation = true,
      .tour = tour,
      .params =
          {
              Param::choice("kind", "all-pairs|grid|quadtree", "The broad phase.", "grid"),
              Param::integer("count", 150, 2, 100'000,
                             "Bodies in the crowd; at most 5,000 with all-pairs."),
              Param::integer("giants", 0, 0, 8, "How many of them are far larger than the rest."),
              Param::number("cellSize", 32, 8, 512,
                            "A grid cell's side. Bodies are 8 to 16 across."),
              Param::integer("capacity", 4, 1, 1000,
                             "A quadtree leaf with more bodies than this splits."),
          },
      .ops = std::move(ops),
      .fields =
          {
              {"x", Role::field0, "centre"},
              {"y", Role::field0, "centre"},
              {"half_width", Role::field4, "half size"},
              {"half_height", Role::field4, "half size"},
              {"form", Role::field7},
              {"vx", Role::field1, "velocity"},
              {"vy", Role::field1, "velocity"},
              {"push", Role::field2},
              {"touching", Role::field5, "contacts"},
              {"earlier", Role::field5, "contacts"},
              {"later", Role::field5, "contacts"},
              {"cell starts", Role::field3, "cells"},
              {"cell of", Role::field3, "cells"},
              {"by cell", Role::field6, "body ids"},
              {"children", Role::field3, "cells"},
              {"count", Role::field3, "cells"},
              {"first", Role::field7, "link"},
              {"next", Role::field7, "link"},
              {"id", Role::field6, "body ids"},
              {"min", Role::field4, "bounds"},
              {"max", Role::field4, "bounds"},
          },
      .presets =
          {
              {"circles", "Two circles", "", "test; mark closer; circle b 60 38 14; test"},
              {"boxes", "Two boxes", "",
               "box a 14 14 34 20; box b 58 28 28 24; test; mark above; box b 36 40 28 14; test; "
               "mark closer; box b 36 26 28 24; test"},
              {"corner", "A circle and a box", "",
               "circle a 36 24 17; box b 50 37 32 16; test; say \"Their bounds overlap, yet the "
               "corner is out of reach.\"; mark closer; box b 49 18 32 16; test"},
              {"points", "A point in a shape", "",
               "point b 50 40; test; mark box; box a 15 10 38 34; test"},
              {"three", "Three broad phases", "", "tick 6", kinds},
              {"walk", "Body by body", "count=60", "tick 4; mark walk; walk", kinds},
              {"giant", "One giant spoils a grid", "count=500 giants=1",
               "say \"A grid must search as far as its largest body reaches. In a tree, a giant is "
               "just one more box.\"; tick 6",
               "kind=grid,quadtree"},
              {"cells", "How large a cell should be", "count=200",
               "say \"Large cells bring up more pairs. Small ones take more memory to clear and to "
               "read.\"; tick 6",
               "cellSize=8,32,128"},
              {"large", "20,000 bodies", "count=20000", "trace; tick 1", "", "32K,8,64"},
          },
      .leeway =
          {
              {"That is the narrow", "anything"},
              {"Their bounds", "cache seed kind count giants cellSize capacity"},
              {"A grid must", "cache seed count giants=1..8 cellSize capacity"},
              {"Large cells", "cache seed count=100..100000 capacity"},
          },
  };
}

}  // namespace cachewalk::collision_scene
