// The scene's params, tour and presets.
#include "engine/text.hpp"
#include "scenes/boids/flock_view.hpp"

namespace cachewalk::boids {
namespace {

std::string tour(const Params& params) {
  const Vec2<float> world = world_for(params.integer("count"), params.number("density"));
  const std::string flight =
      cat("tick 32; select at ", world.x / 2, " ", std::floor(world.y * 0.62F),
          "; mark chosen; flush; reset-counters; look");
  const bool usual = params.text("search") == "grid" && !params.flag("sorted") &&
                     !params.flag("simd") && params.integer("count") >= 500 &&
                     params.number("density") >= 4;
  if (!usual) return flight + "; tick 6";
  return flight +
         "; say \"Neighbours in space lie all over the array, as their colours show. So sort the "
         "array by grid cell, in every tick.\"; set sorted=true; mark sorted; flush; "
         "reset-counters; look; "
         "say \"The same boids and the same forces, from far fewer cache lines. Play on, chase "
         "the flock with the pointer, and click any boid.\"; tick 6";
}

}  // namespace

Description scene_description() {
  return {
      .id = "boids",
      .title = "Boids",
      .lesson = "Neighbours in space are quick to find only if they are neighbours in memory.",
      .group = "Layout",
      .order = 80,
      .source = "native/structures/boids/boids.hpp",
      .cache = "4K,4,64",
      .variants = "layout=aos,soa",
      .simulation = true,
      .tour = tour,
      .params =
          {
              Param::integer("count", 1000, 1, 100'000,
                             "How many boids there are. Brute force allows up to 10,000."),
              Param::choice("search", "brute|grid|quadtree", "How a boid finds its neighbours.",
                            "grid")
                  .live(),
              Param::flag("sorted", false, "Whether each tick sorts the boids by grid cell.")
                  .live(),
              Param::choice("layout", "aos|soa",
                            "Whether there is a struct for each boid, or an array for each field."),
              Param::flag("simd", false, "Whether boids steer four at a time.").live(),
              Param::integer("slices", 1, 1, 8,
                             "Cuts each square of the grid into narrower cells."),
              Param::number("separation", 1, 0, 4, "The urge to keep clear of neighbours.").live(),
              Param::number("alignment", 1, 0, 4, "The urge to fly the same way as the neighbours.")
                  .live(),
              Param::number("cohesion", 1, 0, 4, "The urge to fly to the middle of the neighbours.")
                  .live(),
              Param::number(
                  "density", 6, 1, 50,
                  "How many neighbours a boid has in an even spread. This sets the world's size."),
          },
      .fields =
          {
              {"x", Role::field0, "position"},
              {"y", Role::field0, "position"},
              {"next x", Role::field0, "position"},
              {"next y", Role::field0, "position"},
              {"vx", Role::field1, "velocity"},
              {"vy", Role::field1, "velocity"},
              {"next vx", Role::field1, "velocity"},
              {"next vy", Role::field1, "velocity"},
              {"id", Role::field7},
              {"next id", Role::field7, "id"},
              {"cell starts", Role::field6, "grid"},
              {"by cell", Role::field6, "grid"},
              {"cell of", Role::field6, "grid"},
              {"children", Role::field3, "tree node"},
              {"first", Role::field3, "tree node"},
              {"count", Role::field3, "tree node"},
              {"position", Role::field2, "tree item"},
              {"next", Role::field2, "tree item"},
          },
      .presets =
          {
              {"one-boid", "One boid, candidate by candidate", "count=120",
               "tick 20; select at 88 44; mark chosen; look each; tick 10", "", "1K,2,64"},
              {"searches", "Three searches, the same pairs", "count=200",
               "tick 8; select at 115 57; mark chosen; look; say \"All three found the same "
               "neighbours. They differ in how many strangers they read on the way.\"; tick 4",
               "search=brute,grid,quadtree", "2K,4,64"},
              {"sorting", "Sorting by cell", "count=600",
               "tick 6; select at 200 100; look; reset-counters; mark walking; walk; say \"Sorted, "
               "each boid needs the lines that the last one just fetched. That more than pays for "
               "the sort.\"; tick 4",
               "sorted=false,true"},
              {"layouts", "Records against columns", "count=600",
               "tick 6; select at 200 100; look; reset-counters; mark walking; walk; say \"Columns "
               "are no cure for scattered reads: one neighbour is four lines, where a record is "
               "one or two.\"; tick 4",
               "layout=aos,soa"},
              {"simd", "Four boids at a time", "count=120 layout=soa sorted=true density=12",
               "tick 6; reset-counters; mark walking; walk; say \"Four boids that lie together "
               "share one search, so each candidate is read once for all of them.\"; tick 4",
               "simd=false,true", "2K,16,64"},
              {"slices", "Narrower cells", "count=200 sorted=true density=12",
               "tick 6; select at 80 40; mark chosen; look; say \"A row of cells is one run of the "
               "array however finely it is cut, so narrow cells save candidates and add no "
               "loops.\"; tick 4",
               "slices=1,4", "2K,4,64"},
              {"rules", "The three rules, one by one",
               "count=160 density=4 alignment=0 cohesion=0 sorted=true",
               "say \"Separation alone: each boid keeps clear of the others.\"; tick 30; "
               "set alignment=1; say \"With alignment, each turns the way its neighbours fly.\"; "
               "tick 40; set cohesion=2; say \"With cohesion, each also makes for their middle, "
               "and flocks close up.\"; tick 50"},
              {"predator", "A predator", "count=400 sorted=true",
               "tick 10; predator 160 80; mark hunted; tick 30"},
              {"large", "100,000 boids", "count=100000 layout=soa sorted=true simd=true slices=4",
               "select at 2588 1294; tick 2", "", "32K,8,64"},
          },
      .leeway =
          {
              {"Neighbours in space",
               "cache seed count layout slices separation alignment cohesion density"},
              {"The same boids", "line=32..128 layout"},
              {"All three",
               "cache seed count=100..10000 sorted layout slices separation alignment cohesion"},
              {"Columns are", "line=32..256 seed separation alignment cohesion"},
              {"Four boids|A row of cells", "cache seed layout separation alignment cohesion"},
              {"Separation alone|With alignment|With cohesion",
               "cache seed count=50..100000 search sorted layout simd slices density"},
          },
  };
}

}  // namespace cachewalk::boids
