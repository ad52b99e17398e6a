// What a Run replays: the half of a scene that knows nothing of panes. Its ops are in its
// Description, and panes/scene.hpp has the other half.
//
// The object lives among the arena's notes, and seeking overwrites it with an earlier copy of its
// bytes. So whatever changes after the constructor must be a plain value, a NoteVector or
// NoteString, or come from a probe. What the constructor sets for good, such as the parsed data,
// may be any container. A unit can be abandoned at any step without unwinding, so no local that
// owns ordinary heap memory (a std::string, a std::vector) may be alive across a step.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/description.hpp"
#include "engine/json.hpp"
#include "engine/params.hpp"
#include "engine/text.hpp"
#include "memory/failure.hpp"
#include "memory/tracer.hpp"

namespace cachewalk {

struct Setup {
  const Params& params;
  std::uint64_t seed;
  bool has_data;
  std::string_view data;  // as the scene's reader prepared it; gone once it is read
};

// A figure for the inspector and for Compare's table.
struct Metric {
  const char* name;
  double value;
};

// Text for the reader to copy, such as generated code.
struct Listing {
  std::string title;
  std::string text;
};

// A stretch of an op's steps that the timeline shows as a block of its own.
struct Chapter {
  std::string name;
  std::uint32_t start;  // its steps are those after this one
  std::uint32_t end;
};

class Subject {
 public:
  virtual ~Subject() = default;

  // Carries on the constructor's work, for data too long to read at once, and returns the share
  // that is done. It is called until that is 1, before all else.
  virtual double read_on() { return 1; }
  // A live param has changed.
  virtual void set(const Params& /*params*/) {}

  // These see the bytes of the current step, in the middle of a unit if need be. Each event of the
  // scene's own needs a caption; "start", and "done" for a unit without a step, may have one.
  [[nodiscard]] virtual std::string caption(const Step& step) const = 0;
  // Adds the members of the snapshot's `state`. Nothing in it may depend on the size of a pointer.
  virtual void state(Json& json) const = 0;
  [[nodiscard]] virtual std::vector<Metric> metrics() const { return {}; }
  [[nodiscard]] virtual Listing listing() const { return {}; }
  // The snapshot's `profile` as JSON, or empty if the scene has none.
  [[nodiscard]] virtual std::string profile() const { return {}; }
  // Asked for at the end of the run.
  [[nodiscard]] virtual std::vector<Chapter> chapters() const { return {}; }
  // Fails unless `path` is a target for the ops `focus` and `note` at this step.
  virtual void check_target(std::string_view /*path*/, const Description& /*description*/) const {}
  // Makes an open-ended op end soon. Returns the setting under which a fresh run would end there
  // too, as NAME=VALUE; or nothing, if there is no such op.
  virtual std::string cut_short() { return {}; }

  // The file to show until a step has marked a line, if it depends on the params.
  [[nodiscard]] virtual const char* source() const { return nullptr; }
  // The file whose lines are positions, as in "@12"; empty if there is none.
  [[nodiscard]] virtual const char* main_file() const { return ""; }
  // A text that the page asks for by name: a source file that is not one of ours, or the
  // `layout_request`. Empty for any other name.
  [[nodiscard]] virtual std::string document(std::string_view /*name*/) const { return {}; }

  // Asked for at the end of the run. It goes to `layOut` in the scene's reader, whose answer
  // arrives as Canvas::layout().
  static constexpr std::string_view layout_request = "#layout request";
};

struct SceneEntry {
  Description description;
  Subject* (*make)(const Setup& setup);
};

// Each scene defines this, through CACHEWALK_SCENE, and is linked into a module of its own. The
// registry is the set of those modules, so the engine names no scene.
const SceneEntry& linked_scene();

}  // namespace cachewalk
