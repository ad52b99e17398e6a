// The scene's params, tour and presets.
#include "scenes/colony/colony_view.hpp"

namespace cachewalk::colony_scene {
namespace {

std::vector<FieldRole> field_roles() {
  std::vector<FieldRole> roles{{"value", value_role, "element"}, {"skip", skip_role}};
  for (const char* name : {"links.previous", "links.next", "free_run"}) {
    roles.push_back({name, link_role, "free list"});
  }
  roles.push_back({"vector", vector_role});
  for (const Field& field : type_of<Block>().fields) {
    if (field.offset != offsetof(Block, free_run))
      roles.push_back({field.name, Role::field6, "block's record"});
  }
  return roles;
}

std::string tour(const Params& /*params*/) {
  return "insert 10 11 12 13 14 15 16 17; pin 16; mark full; insert 18 19 20; mark grown; "
         "erase 12 13 14; mark holes; iterate; insert 21; "
         "say \"No element of the colony ever moved, so p still reads 16. The vector's pointer "
         "went bad long ago. Click an element to erase it.\"";
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "colony",
      .title = "Colony",
      .lesson = "Elements never move: erasing leaves holes, and iteration jumps them.",
      .group = "Containers",
      .order = 60,
      .source = "native/structures/pools/colony.hpp",
      .cache = "256,2,64",
      .variants = "skipField=jump-counting,boolean",
      .input = "keys",
      .input_help =
          "Up to 1,000,000 whole numbers or words: one a line, or a column of a CSV file.",
      .tour = tour,
      .params =
          {
              Param::integer("minBlock", 8, 2, no_slot, "Slots in the first block."),
              Param::integer("maxBlock", 8192, 2, no_slot,
                             "A new block has as many slots as there are elements, up to this."),
              Param::choice("skipField", "jump-counting|boolean",
                            "Whether it holds the length of each run of holes, or only a flag."),
              Param::text("column", "", "The data's column of values, by name or by number from 1.")
                  .of_data(),
          },
      .ops = std::move(ops),
      .fields = field_roles(),
      .presets =
          {
              {"erase-cases", "The four ways to erase", "",
               "insert 10 11 12 13 14 15 16 17; mark full; erase 12 13 11 15 14; mark erased; "
               "say \"Each erase wrote three skip values at most, however long its run. Only the "
               "ends of a run are ever read.\"; insert 18"},
              {"free-list", "The free list, inside the holes", "minBlock=12",
               "insert 10 11 12 13 14 15 16 17 18 19 20 21; mark full; erase 11 12 19 15 16; "
               "mark erased; say \"Three runs, one list. Its links lie in the holes' own bytes: "
               "look for them in memory.\"; insert 30 31 32 33"},
              {"growth", "Blocks grow, up to a limit", "minBlock=2 maxBlock=8",
               "insert random 25; say \"Each new block doubled the room until maxBlock: 2, 2, 4, "
               "8, 8, 8. Nothing was ever copied.\""},
              {"release", "Empty blocks go", "minBlock=3 maxBlock=3",
               "insert 10 11 12 13 14 15 16 17 18 19 20 21; mark full; erase 13 14 15; "
               "erase 19 20 21; mark reserved; insert 22"},
              {"pointers", "A pointer that stays good", "",
               "insert 10 11 12 13 14 15 16; pin 13; mark pinned; erase 11; mark shifted; "
               "insert 17 18 19; say \"The vector's pointer first read the wrong value, then freed "
               "memory. The colony's still reads 13.\""},
              {"both-ways", "Iterating both ways", "",
               "insert 10 11 12 13 14 15 16 17 18 19 20 21 22 23; erase 11 12 13 16 17 18 20 21; "
               "mark holes; iterate; say \"A run's length stands at both its ends, so the way back "
               "is just as quick.\"; iterate back"},
              {"boolean", "Jumps against flags", "minBlock=16",
               "insert 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25; "
               "erase 11 12 13 14 15 16 18 19 20 21 22 23 24; mark holes; iterate",
               "skipField=jump-counting,boolean"},
              {"large", "100,000 elements", "",
               "insert random 100000; erase random 50000; mark holes; iterate", "", "32K,8,64"},
          },
      .leeway =
          {
              {"No element|The vector's", "cache seed minBlock maxBlock skipField column"},
              {"Each erase|A run's", "cache seed minBlock maxBlock column"},
              {"Three runs", "cache seed minBlock=12..65535 maxBlock=12..65535 column"},
              {"Each new block", "cache seed skipField column"},
          },
  };
}

}  // namespace cachewalk::colony_scene
