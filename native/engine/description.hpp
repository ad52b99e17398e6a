// What a scene says of itself. The lab's controls and help, the command line's messages, the
// reference page and the tests that cover every scene are all made from it.
#pragma once

#include <string>
#include <vector>

#include "engine/op_table.hpp"
#include "engine/params.hpp"
#include "engine/role.hpp"

namespace cachewalk {

// A short scenario with one point to make: a demo, a golden test and a picture in the docs.
struct Preset {
  const char* id = "";
  const char* title = "";
  const char* params = "";  // "buckets=8 hash=identity"
  const char* ops = "";
  const char* compare = "";
  const char* cache = "";
  const char* data = "";
};

// What may differ from an example's own run with a `say` of that example still true. A sentence
// without leeway is shown in that very run only. docs/contributing/adding-a-scene.md lists the
// words.
struct Leeway {
  const char* openings = "";  // the first words of each sentence: "Each erase|Three runs"
  const char* settings = "";  // "cache seed probing=linear|double maxLoad=0.5..1"
};

struct FieldRole {
  const char* name = "";  // of a field, or of an allocation of plain values
  Role role = Role::field7;
  const char* legend = nullptr;  // if it should differ from the name
};

struct Description {
  const char* id = "";
  const char* title = "";
  const char* lesson = "";  // one sentence
  const char* group =
      "";         // "Layout", "Containers", "Space and order", "The machine" or "The engine"
  int order = 0;  // its place on a newcomer's path through all scenes
  const char* source = "";  // the file that the source pane opens on
  const char* cache = "512,2,64";
  const char* variants = "";  // the `compare` that the lab offers first
  bool simulation = false;    // takes `tick N`, and plays on by extending it

  // Users' data: the reader in web/input/readers that prepares it ("text" for none, "" if the
  // scene takes no data), and a sentence on what it accepts.
  const char* input = "";
  const char* input_help = "";
  // The tour's data, as a user would write it. With `needs_data`, ops without data run on it too.
  std::string (*sample)(const Params&) = nullptr;
  bool needs_data = false;
  // The tour's ops. They must work under any params.
  std::string (*tour)(const Params&) = nullptr;

  std::vector<Param> params;
  std::vector<OpForm> ops;
  std::vector<FieldRole> fields;
  std::vector<Preset> presets;
  std::vector<Leeway> leeway;
};

// The ops that the engine runs for every scene.
const std::vector<OpForm>& common_ops();
std::string description_json(const Description& description);

}  // namespace cachewalk
