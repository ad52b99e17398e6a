// The casts scene's params, tour and presets.
#include "scenes/casts/casts_view.hpp"

namespace cachewalk::casts_scene {
namespace {

std::string sample(const Params& /*params*/) {
  return "#cachewalk hierarchy "
         "1\nObject\nActor\tObject\nPawn\tActor\nFighter\tPawn\nHero\tFighter\n"
         "Enemy\tFighter\nVehicle\tPawn\nLight\tActor\nAsset\tObject\nMesh\tAsset\nSound\tAsset\n";
}

std::string tour(const Params& /*params*/) {
  return "call Hero; mark called; cast Hero Pawn; mark passed; cast Hero Asset; say \"Each answer "
         "was paid for in loads. Compare the four ways to cast, or change the classes.\"";
}

constexpr const char* four_kinds = "kind=exact,flags,walk,chain";

std::vector<Preset> presets() {
  return {
      {.id = "dispatch",
       .title = "Virtual against static calls",
       .ops = "call Hero; call Vehicle; call Sound draw; mark three; say \"Every virtual call "
              "reads a vtable, "
              "so the vtables take up room in the cache too.\"",
       .compare = "dispatch=virtual,static"},
      {.id = "override",
       .title = "Overriding a method",
       .ops = "call Hero draw; mark inherited; override Fighter draw; call Hero draw; say \"The "
              "call is the same code as before. Only a slot of the vtable has changed.\""},
      {.id = "four-ways",
       .title = "Four ways to cast",
       .ops = "cast Hero Hero; mark own-class; cast Hero Actor; mark ancestor; cast Hero Mesh",
       .compare = four_kinds},
      {.id = "exact",
       .title = "The exact class",
       .params = "kind=exact",
       .ops = "cast Hero Hero; mark passed; cast Hero Pawn; say \"The cheapest cast, but it is the "
              "same as dynamic_cast only for a class from which nothing derives.\""},
      {.id = "flags",
       .title = "Cast flags, and a class without one",
       .params = "kind=flags",
       .ops = "cast Hero Actor; cast Hero Mesh; mark flagged; flag Sound off; cast Hero Sound"},
      {.id = "depth",
       .title = "The price of depth",
       .ops = "cast Dragon Widget; mark failed; cast Dragon Actor",
       .compare = "kind=walk,chain",
       .data = "Object\nWidget : Object\nActor : Object\nPawn : Actor\nCreature : Pawn\nMonster : "
               "Creature\n"
               "Flyer : Monster\nReptile : Flyer\nWyrm : Reptile\nDragon : Wyrm\n"},
      {.id = "chain",
       .title = "The base chain, and editing the tree",
       .params = "kind=chain",
       .ops =
           "cast Hero Pawn; cast Light Fighter; mark before; class Fighter Light; cast Hero Pawn"},
      {.id = "many",
       .title = "A thousand random casts",
       .ops = "cast random 1000",
       .compare = four_kinds},
  };
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "casts",
      .title = "Casts and vtables",
      .lesson = "Asking an object what it is costs loads; a well-chosen table keeps them few.",
      .group = "The machine",
      .order = 140,
      .source = "native/structures/classes/casts.hpp",
      .cache = "256,2,64",
      .variants = four_kinds,
      .input = "hierarchy",
      .input_help =
          "Up to 500 classes: a line \"Child : Parent\" for each, a table of the two, or C++.",
      .sample = sample,
      .needs_data = true,
      .tour = tour,
      .params =
          {
              Param::choice("kind", "exact|flags|walk|chain", "How a cast is checked.", "walk")
                  .live(),
              Param::choice(
                  "dispatch", "virtual|static",
                  "Whether a call goes through the vtable, or the compiler knows the class.")
                  .live(),
          },
      .ops = std::move(ops),
      .fields =
          {
              {"vptr", vptr_role},
              {"slots", vptr_role, "vtable"},
              {"type", class_role, "class, parent"},
              {"parent", class_role, "class, parent"},
              {"chain", chain_role},
              {"depth", depth_role},
              {"flags", flags_role},
              {"updates", data_role, "other"},
              {"id", data_role, "other"},
              {"flag", data_role, "other"},
              {"vtable", data_role, "other"},
              {"instance", data_role, "other"},
              {"own", data_role, "other"},
          },
      .presets = presets(),
      .leeway =
          {
              {"Each answer", "anything"},
              {"Every virtual|The call is", "cache seed kind"},
              {"The cheapest", "cache seed dispatch"},
          },
  };
}

}  // namespace cachewalk::casts_scene
