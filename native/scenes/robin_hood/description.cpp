// The scene's params, tour and presets.
#include "scenes/robin_hood/table_view.hpp"

namespace cachewalk::hash_scene {
namespace {

std::string tour(const Params& params) {
  std::string ops =
      "insert 17 2 7 23; insert 33; mark crowded; insert 49; find 33; find 65; erase 17";
  const bool usual = params.text("probing") == "robin-hood" && params.text("hash") == "identity" &&
                     params.integer("buckets") == 16 && params.number("maxLoad") >= 0.5;
  if (!params.flag("grow") && params.integer("buckets") < 6) return "insert 17; find 17; erase 17";
  if (!usual) return ops;
  return ops +
         "; say \"No key was left far from home, so each search read neighbouring slots: one or "
         "two cache lines. Now insert keys of your own.\"";
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "robin-hood",
      .title = "Robin Hood hashing",
      .lesson = "Keys far from home take slots from keys close to home.",
      .group = "Containers",
      .order = 50,
      .source = "native/structures/hashing/robin_hood.hpp",
      .cache = "128,1,64",
      .variants = "probing=robin-hood,linear,quadratic,double,chained",
      .input = "keys",
      .input_help =
          "Up to 1,000,000 whole numbers or words: one a line, or a column of a CSV file.",
      .tour = tour,
      .params =
          {
              Param::choice("probing", "robin-hood|linear|quadratic|double|chained",
                            "What happens when a key's home is taken."),
              Param::integer("buckets", 16, 1, 1 << 22, "How many buckets there are at the start."),
              Param::choice("hash", "identity|mixed",
                            "Whether a number is its own hash, or has its bits mixed."),
              Param::number("maxLoad", 0.9, 0.05, 1,
                            "The table doubles before its keys per bucket pass this."),
              Param::flag("grow", true, "Whether the table may double."),
              Param::text("column", "", "The data's column of keys, by name or by number from 1.")
                  .of_data(),
          },
      .ops = std::move(ops),
      .fields =
          {
              {"key", key_role},
              {"value", Role::field1},
              {"probe_length", length_role, "probe length"},
              {"next", link_role, "pointer"},
              {"heads", link_role, "pointer"},
              {"word", Role::field4, "a word's characters"},
          },
      .presets =
          {
              {"wrap", "Wrapping round the end", "buckets=8",
               "insert 6 7 14 15; mark full; erase 6; say \"The array is a ring: keys spilled past "
               "its end into slot 0, and the shift brought them back across it.\""},
              {"early-exit", "Giving up early", "",
               "insert 1 17 2 18 3 4 5 6 7; mark full; find 33; say \"33 is absent. Robin Hood "
               "knew at the first key that was nearer home; linear probing had to reach an empty "
               "slot.\"",
               "probing=robin-hood,linear"},
              {"growth", "Growth and rehash", "buckets=8 maxLoad=0.75",
               "insert 3 11 19 6 14 8; mark full; insert 27; say \"One insert moved every key. "
               "That is why a pointer into a flat table does not outlive an insert.\"",
               "", "256,2,64"},
              {"words", "Words as keys", "buckets=8 hash=mixed",
               "insert oak elm ash fir yew; find fir; find birch; erase elm; say \"A slot holds "
               "only a pointer to its word, so each comparison reads a second place in memory.\""},
              {"tombstones", "Tombstones against shifting", "",
               "insert 1 17 33 49 2; erase 17 33; mark erased; find 49 65; say \"Shifting back "
               "closed the gaps. Tombstones stay, and every later search has to step over them.\"",
               "probing=robin-hood,linear"},
              {"five", "Five ways to probe", "buckets=16 hash=mixed",
               "insert random 14; mark full; find random 14; find 1 2 3 4",
               "probing=robin-hood,linear,quadratic,double,chained"},
              {"variance", "Same mean, shorter tail", "buckets=4096 hash=mixed",
               "insert random 3686; mark full; say \"At a load of 0.9 both have the same mean "
               "probe length. Robin Hood shares it out evenly, so no key is left far from home.\"",
               "probing=robin-hood,linear", "4K,4,64"},
              {"large", "100,000 keys", "buckets=131072 hash=mixed",
               "insert random 100000; mark full; find random 20", "", "32K,8,64"},
          },
      .leeway =
          {
              {"No key was", "line=64..256 seed maxLoad grow column"},
              {"The array is|33 is|Shifting back", "cache seed maxLoad=0.6..1 grow column"},
              {"One insert", "cache seed probing=linear|quadratic|double hash column"},
              {"A slot holds",
               "cache seed probing=linear|quadratic|double buckets hash maxLoad grow column"},
              {"At a load", "cache seed maxLoad=0.9..1 grow column"},
          },
  };
}

}  // namespace cachewalk::hash_scene
