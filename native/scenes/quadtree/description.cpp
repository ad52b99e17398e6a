// The quadtree scene's params, tour and presets.
#include "scenes/quadtree/tree_view.hpp"

namespace cachewalk::tree_scene {
namespace {

std::string tour(const Params& params) {
  const bool flat = params.text("dimensions") == "2";
  const std::string ops =
      flat ? "insert 22 72; insert 70 82; insert 82 30; insert 18 20; mark full; insert 62 62; "
             "scatter 135; mark built; cull 66 33 180 55 57"
           : "insert 22 72 20; insert 70 82 75; insert 82 30 30; insert 18 20 80; mark full; "
             "insert 62 62 62; scatter 395; mark built; cull 40 56 66 20 15 50 52";
  return cat(ops,
             "; say \"One test can settle a whole cell, and all that is in it. Drag the camera, "
             "turn it by its far handle, or click to add a point.\"");
}

std::vector<Preset> presets() {
  return {
      {"split", "Splitting, step by step", "capacity=2",
       "insert 20 70; insert 80 85; mark full; insert 64 58; insert 30 25; insert 90 62; "
       "insert 57 70; insert 70 68; say \"The cells are small only where the points are close.\""},
      {"boxes", "Boxes on and across a line", "capacity=2",
       "insert 10 62 22 20; insert 38 36 26 24; insert 66 14 22 16; mark split; insert 50 76; "
       "insert 50 10 10 12; insert 14 12 14 22; mark built; query 30 22 72 76; "
       "say \"Box 1 reaches into all four cells and point 3 lies on a line. Each is kept in one "
       "node only, so each is reported once.\""},
      {"merge", "Remove and merge", "capacity=2",
       "insert 20 30; insert 60 60; insert 68 70; insert 58 70; insert 88 86; mark built; "
       "remove 3; remove 4; remove 0; say \"With two items left, one node is enough again.\""},
      {"range", "A range query", "",
       "scatter 120; mark built; query 46 44 92 95; say \"Only the cells along the range's edge "
       "had their items tested. Drag the range by its middle or a corner.\""},
      {"camera", "Frustum culling", "",
       "scatter 300; mark built; cull 24 20 45 42 68; say \"Drag the eye to move the camera, the "
       "far handle to turn it, and the corner to widen its view.\""},
      {"scan", "Against a linear scan", "",
       "scatter 150; flush; reset-counters; mark built; cull 66 33 180 55 57; say \"A tree that "
       "may not split is a list, and has to test every item.\"",
       "maxDepth=12,0"},
      {"capacity", "How full a leaf should be", "",
       "scatter 300; flush; reset-counters; mark built; query 46 44 80 80; say \"Small leaves cost "
       "tests of cells, and large leaves tests of items.\"",
       "capacity=1,6,64"},
      {"storage", "Heap nodes against a flat pool", "capacity=1",
       "scatter 60; remove random 30; scatter 30; flush; reset-counters; mark built; "
       "query 30 30 90 90; say \"The same walk. In the pool four siblings share one cache line; on "
       "the heap each node is larger, and lies where there was room.\"",
       "storage=pool,heap"},
      {"bulk", "A bulk build", "capacity=8",
       "scatter 200; flush; reset-counters; mark built; query 46 44 92 95; say \"The same tree and "
       "the same tests. Inserts leave a leaf's items far apart; a bulk build puts them side by "
       "side, so they share cache lines.\"",
       "build=inserts,bulk"},
      {"one-spot", "Why depth needs a limit", "capacity=2 maxDepth=4",
       "insert 66 41; insert 66 41; mark full; insert 66 41; query 66 41 66 41; say \"No line can "
       "part items on one spot. Only the depth limit ended the splitting.\""},
      {"growth", "An item outside the world", "capacity=2",
       "insert 20 70; insert 80 85; insert 64 58; insert 30 25; mark full; insert 160 130"},
      {"octree", "An octree, in 3D", "dimensions=3",
       "scatter 400; mark built; cull 37 57 68 15 15 50 55; say \"Eight children for four, and a "
       "pyramid for a triangle. Drag the space to look from another side.\""},
      {"large", "100,000 points", "capacity=8",
       "scatter 100000; reset-counters; mark built; cull 12 14 40 44 88", "", "32K,8,64"},
  };
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "quadtree",
      .title = "Quadtree",
      .lesson = "Split space where it is crowded, and one test can rule out a whole region.",
      .group = "Space and order",
      .order = 90,
      .source = "native/structures/spatial/quadtree.hpp",
      .cache = "1K,2,64",
      .variants = "storage=pool,heap",
      .input = "points",
      .input_help =
          "Up to 500,000 points or boxes as CSV or TSV: x and y or lon and lat, with w "
          "and h for boxes. Also JSON, GeoJSON, and the vertices of OBJ and ASCII PLY.",
      .tour = tour,
      .params =
          {
              Param::integer("capacity", 4, 1, 100'000, "A leaf with more items than this splits."),
              Param::choice("dimensions", "2|3", "A bucket PR quadtree, or an octree."),
              Param::choice("storage", "pool|heap",
                            "Nodes and items in two flat arrays, or each allocated by itself."),
              Param::integer("maxDepth", 12, 0, 64, "Leaves this deep never split."),
              Param::choice("spread", "clustered|even", "Where random items fall.").live(),
              Param::choice("shapes", "points|boxes|mixed", "What random items and clicks add.")
                  .live(),
              Param::choice(
                  "build", "inserts|bulk",
                  "Whether your data and scatter add items one by one, or build the tree in bulk."),
              Param::text("columns", "",
                          "The data's columns, by name or by number from 1: lon,lat or x,y,w,h.")
                  .of_data(),
          },
      .ops = std::move(ops),
      .fields =
          {
              {"children", Role::field3},
              {"first", Role::field4, "link to an item"},
              {"next", Role::field4, "link to an item"},
              {"count", Role::field7},
              {"min", Role::field0, "corners"},
              {"max", Role::field0, "corners"},
              {"id", Role::field6},
          },
      .presets = presets(),
      .leeway =
          {
              {"One test", "anything maxDepth=1..64"},
              {"Drag the eye|Eight children",
               "cache seed capacity=1..64 storage maxDepth=1..64 spread shapes columns build"},
              {"The cells are|Box 1|With two items",
               "cache seed storage maxDepth=4..64 spread shapes columns build"},
              {"No line can|Small leaves", "cache seed storage spread shapes columns build"},
              {"Only the cells|A tree that",
               "cache seed capacity=1..8 storage maxDepth=4..64 spread columns build"},
              {"The same walk", "line=64..256 seed spread columns"},
              {"The same tree", "line=64..256 seed capacity=4..64 spread shapes columns"},
          },
  };
}

}  // namespace cachewalk::tree_scene
