// The scene's params, tour and presets.
#include "scenes/slot_map/world.hpp"

namespace cachewalk::slot_scene {
namespace {

// Compare runs one tour in every variant, so its words have to suit both kinds.
std::string tour(const Params& /*params*/) {
  return "insert hero orc bat wolf key; get orc; mark alive; erase orc; insert chest; mark reused; "
         "get orc; say \"The chest now lives in the orc's slot. Only the version can tell the two "
         "apart. Compare a handle with a bare index.\"";
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "slot-map",
      .title = "Slot map",
      .lesson = "A version in each handle catches the use of an object that is gone.",
      .group = "Containers",
      .order = 70,
      .source = "native/structures/pools/slot_map.hpp",
      .cache = "192,3,64",
      .variants = "kind=handle,index",
      .input = "keys",
      .input_help =
          "Up to 10,000 names of resources to acquire: one a line, or a column of a CSV file.",
      .tour = tour,
      .params =
          {
              Param::choice("kind", "handle|index",
                            "What the game keeps: an index with a version, or the bare index."),
              Param::integer("page", 4, 1, 4096, "Slots in a page."),
              Param::integer("versionBits", 32, 1, 32, "Bits in a version."),
              Param::flag("retire", true,
                          "Whether a slot with no version left is retired, or starts again at 0."),
              Param::integer("buckets", 4, 1, 65'536, "The registry's buckets at the start."),
              Param::text("column", "", "The data's column of names, by name or by number from 1.")
                  .of_data(),
          },
      .ops = std::move(ops),
      .fields =
          {
              {"version", version_role},
              {"next_free", free_role, "next free slot"},
              {"name", object_role, "object"},
              {"users", object_role, "object"},
              {"index", index_role},
              {"key", key_role},
              {"probe_length", Role::field6, "probe length"},
              {"name text", Role::field7, "a name"},
              {"pages", Role::field5, "pointer to a page"},
          },
      .presets =
          {
              {"stale", "A stale handle against a bare index", "",
               "insert hero orc bat; erase orc; insert chest; mark reused; get orc; say \"The "
               "handle was caught. The index found the chest, and nothing said so.\"; erase orc; "
               "say \"Erasing the orc a second time was harmless by handle. By index it destroyed "
               "the "
               "chest.\"",
               "kind=handle,index"},
              {"free-list", "Pages and the free list", "",
               "insert a b c d e f; mark full; erase b e a; mark holes; insert g h i j; say "
               "\"Holes are filled before anything else, the latest first. No object ever "
               "moved.\""},
              {"wrap", "When versions run out", "versionBits=1",
               "insert orc; erase orc; insert bat; erase bat; insert imp; mark reused; get orc; "
               "say \"One bit gives two versions. If they wrap, the oldest handle matches again. "
               "Retiring the slot prevents that.\"",
               "retire=true,false"},
              {"registry", "A level streams in and out", "",
               "say \"The forest level streams in.\"; acquire hero oak wolf; get oak; mark forest; "
               "say \"The cave streams in. It shares the hero.\"; acquire hero bat lava; mark "
               "cave; get oak; say \"The forest streams out.\"; release hero oak wolf; acquire gem "
               "imp; get oak; say \"The table's entries moved about, but no resource did, and the "
               "old "
               "handle to the oak was caught.\""},
              {"rehash", "Resources stay put through a rehash", "",
               "acquire hero oak wolf; get oak; mark full; acquire bat; get oak; say \"Every entry "
               "moved to a new table. The handle from before still finds the oak, at the same "
               "address.\""},
              {"churn", "2,000 objects in churn", "page=64",
               "insert random 2000; erase random 1500; insert random 800; reset-counters; mark "
               "reused; get random 200",
               "kind=handle,index", "32K,8,64"},
          },
      .leeway =
          {
              {"The forest|The cave", "anything"},
              {"The chest|Holes are",
               "cache seed kind page versionBits=2..32 retire buckets column"},
              {"The handle was|Erasing the orc|One bit", "cache seed page retire buckets column"},
              {"The table's|Every entry", "cache seed page versionBits=2..32 retire column"},
          },
  };
}

}  // namespace cachewalk::slot_scene
