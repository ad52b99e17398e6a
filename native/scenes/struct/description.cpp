// The scene's params and presets.
#include <utility>

#include "scenes/struct/plain_struct.hpp"
#include "scenes/struct/struct_view.hpp"

namespace cachewalk::struct_scene {
namespace {

std::string sample(const Params& /*params*/) {
  return plain_struct("Enemy", {{"bool", "alive"},
                                {"float", "health"},
                                {"char", "team"},
                                {"long", "score"},
                                {"short", "ammo"},
                                {"char*", "name"}});
}

std::string tour(const Params& params) {
  if (params.text("layout") != "aos") return "mark declared; loop health";
  return "mark declared; loop health; reorder; mark reordered; loop health; say \"Nothing changed "
         "but the order of the fields. Now paste a struct of your own.\"";
}

constexpr const char* all_targets = "target=linux-x64,windows-x64,wasm32";

std::vector<Preset> presets() {
  return {
      {.id = "reorder", .title = "The smallest order", .ops = "mark declared; reorder"},
      {.id = "three-ways",
       .title = "AoS, hot/cold and SoA",
       .ops = "mark laid-out; loop alive health",
       .compare = "layout=aos,split,soa"},
      {.id = "packed",
       .title = "A packed field across two lines",
       .params = "count=24",
       .ops = "mark laid-out; loop time; say \"Packing took each Sample from 24 bytes to 10. The "
              "price is that some reads of time now lie across two lines.\"",
       .data = "#pragma pack(push, 1)\nstruct Sample {\n  uint8_t channel;\n  double time;\n  "
               "int8_t level;\n};\n#pragma pack(pop)\n"},
      {.id = "bit-fields",
       .title = "Bit-fields, by two sets of rules",
       .ops = "",
       .compare = "target=linux-x64,windows-x64",
       .data = "struct Tile {\n  char kind : 4;\n  char height : 6;\n  short owner : 2;\n};\n"},
      {.id = "tail-padding",
       .title = "A field in its base's padding",
       .compare = all_targets,
       .data = "class Body {\n  int mass;\n  bool asleep;\n};\n\n"
               "class Crate : public Body {\n  bool open;\n};\n"},
      {.id = "inheritance",
       .title = "Two vptrs and an empty base",
       .data = "struct NonCopyable {};\n\n"
               "struct Drawable {\n  virtual void draw() const;\n  int layer;\n};\n\n"
               "struct Updatable {\n  virtual void update(float dt);\n  bool paused;\n};\n\n"
               "struct Player : NonCopyable, Drawable, Updatable {\n  short lives;\n"
               "  float speed;\n};\n"},
      {.id = "header",
       .title = "A real header",
       .ops = "mark declared; reorder",
       .data =
           "#pragma once\n#include <cstdint>\n#include <memory>\n#include <string>\n"
           "#include <vector>\n\n#define MAX_LODS 3\n\nnamespace gfx {\n\n"
           "struct Vec3 { float x, y, z; };\nenum class Blend : uint8_t { opaque, alpha, add };\n"
           "class Material;\n\nclass Mesh {\n public:\n  explicit Mesh(std::string name);\n"
           "  bool visible() const { return !hidden; }\n\n private:\n"
           "  bool hidden = false;\n  std::string name;\n  Blend blend;\n"
           "  std::vector<Vec3> vertices;\n  Vec3 centre;  // of its bounds\n"
           "  std::shared_ptr<Material> material;\n  uint16_t lods[MAX_LODS];\n"
           "  alignas(16) float tint[4];\n  uint32_t flags;\n};\n\n}  // namespace gfx\n"},
  };
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "struct",
      .title = "Struct padding",
      .lesson = "The order of a struct's fields decides how many of its bytes are padding.",
      .group = "Layout",
      .order = 20,
      .source = declarations_name,
      .cache = "512,8,64",
      .variants = "layout=aos,split,soa",
      .input = "declarations",
      .input_help = "C or C++ declarations, such as a header, or a binary that was built with -g.",
      .sample = sample,
      .needs_data = true,
      .tour = tour,
      .params =
          {
              Param::text("type", "",
                          "The struct, class or union to show; by default a header's last, or a "
                          "binary's most wasteful.")
                  .of_data(),
              Param::choice("target", "linux-x64|windows-x64|linux-arm64|wasm32",
                            "Whose rules to lay it out by. Windows means MSVC.")
                  .live(),
              Param::choice("layout", "aos|split|soa",
                            "How a loop's elements are stored: whole, as a hot and a cold "
                            "struct, or in an array for each field.")
                  .live(),
              Param::integer("count", 16, 1, 1'000'000, "How many elements the op loop reads."),
              Param::choice("language", "c++|c", "Whether the declarations are C++20 or C17.")
                  .of_data(),
              Param::text("sizes", "",
                          "Size and alignment of types that are not declared: Name=12:4,Other=8:8.")
                  .of_data(),
              Param::text("defines", "", "Macros from elsewhere: WITH_EDITOR=1,MAX_BONES=64,API=.")
                  .of_data(),
              Param::flag(
                  "nested", false,
                  "Lists the members inside a header's fields even if the table must scroll.")
                  .live(),
              Param::integer("page", 1, 1, 10'000, "Which 200 rows of a long table to show.")
                  .live()
                  .of_data(),
          },
      .ops = std::move(ops),
      .presets = presets(),
      .leeway =
          {
              {"Nothing changed",
               "cache seed type target count language sizes defines nested page"},
              {"Packing took",
               "line=64 seed type target count=24..1000000 language sizes defines nested page"},
          },
  };
}

}  // namespace cachewalk::struct_scene
