// What a scene implements. docs/adding-a-scene.md walks through it.
//
// The scene object lives among the arena's notes, and seeking overwrites it with an earlier copy of
// its bytes. So whatever changes after the constructor must be a plain value, a NoteVector or
// NoteString, or come from a probe. What the constructor sets for good, such as the parsed data,
// may be any container. A unit can be abandoned at any step without unwinding, so no local that
// owns ordinary heap memory (a std::string, a std::vector) may be alive across a step.
#pragma once

#include <cstdint>
#include <new>
#include <string>
#include <string_view>
#include <vector>

#include "draw/canvas.hpp"
#include "engine/description.hpp"
#include "engine/json.hpp"
#include "engine/ops.hpp"
#include "engine/params.hpp"
#include "engine/text.hpp"
#include "memory/failure.hpp"
#include "memory/tracer.hpp"
#include "panes/memory_map.hpp"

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

struct Gesture {
  enum class Kind : std::uint32_t { click, drag, drop, move, leave };

  Kind kind = Kind::click;
  std::uint32_t handle = 0;  // of the shape that it began on
  std::uint32_t over = 0;    // of the shape under the pointer now, or 0
  Point start;
  Point now;
};

// During a drag, each reaction's ops replace those of the one before.
struct Reaction {
  std::string ops;
  std::uint64_t pin = 0;  // bytes to show in the other panes
  std::uint32_t pin_size = 0;
};

// Text for the reader to copy, such as generated code.
struct Listing {
  std::string title;
  std::string text;
};

enum class MemoryScale : std::uint8_t { bytes = 0, lines = 1, close = 2, whole = 6 };

class Scene {
 public:
  virtual ~Scene() = default;

  // Carries on the constructor's work, for data too long to read at once, and returns the share
  // that is done. It is called until that is 1, before all else.
  virtual double read_on() { return 1; }
  // Checks an op's arguments and returns how many units it takes. It may depend on the params and
  // the data, but not on what has run. A scenario with data begins with an op named "load".
  [[nodiscard]] virtual std::uint32_t plan(const Op& op) const = 0;
  // Runs one unit. Its last step shows the state at its end.
  virtual void run(const Op& op, std::uint32_t unit) = 0;
  // For work whose length `plan` cannot know, such as a search: it plans units to spare, and those
  // without a step then take none. An op's last unit still takes one.
  [[nodiscard]] virtual bool plans_spare_units() const { return false; }
  // A live param has changed.
  virtual void set(const Params& /*params*/) {}
  // The op `flush`, for a scene that keeps caches of its own.
  virtual void flush() {}

  // These see the bytes of `step`, in the middle of a unit if need be. Besides its own events, a
  // scene meets "start", "say", "set", "flush", "reset-counters", and "done" for a unit without a
  // step. It needs to caption only its own and "start".
  [[nodiscard]] virtual std::string caption(const Step& step) const = 0;
  virtual void draw(Canvas& canvas, const Step& step) const = 0;
  // Adds the members of the snapshot's `state`. Nothing in it may depend on the size of a pointer.
  virtual void state(Json& json) const = 0;
  [[nodiscard]] virtual std::vector<Metric> metrics() const { return {}; }
  // An op whose argument stands in for a param sets that here, for the controls to show meanwhile.
  virtual void show_params(const Op& /*op*/, Params& /*params*/) const {}

  // The memory pane asks about each element it shows, and each field's text (empty for the usual).
  virtual void refine(Element& /*element*/) const {}
  [[nodiscard]] virtual std::string field_text(const Cell& /*cell*/) const { return {}; }
  // Regions to show beside the heap, or in place of parts of it.
  virtual void add_regions(std::vector<Region>& /*regions*/) const {}
  [[nodiscard]] virtual MemoryScale memory_scale(const Step& /*step*/) const {
    return MemoryScale::lines;
  }
  // What the cache's figures cover, if not the whole run: "ticks 3 and 7 only".
  [[nodiscard]] virtual std::string cache_scope() const { return {}; }
  // A scene that draws one of these panes itself returns true.
  virtual bool draw_memory(Canvas& /*canvas*/, const Step& /*step*/) const { return false; }
  virtual bool draw_cache(Canvas& /*canvas*/, const Step& /*step*/) const { return false; }

  [[nodiscard]] virtual Reaction react(const Gesture& /*gesture*/, const View& /*view*/) const {
    return {};
  }
  // The file to show between steps of its own, if it depends on the params.
  [[nodiscard]] virtual const char* source() const { return nullptr; }
  // The text of a source file that is not one of ours.
  [[nodiscard]] virtual std::string source_text(std::string_view /*file*/) const { return {}; }
  [[nodiscard]] virtual Listing listing() const { return {}; }
  // Asked at the end of the run. If not empty, it goes to `layOut` in the scene's reader, whose
  // answer `laid_out()` then gives.
  [[nodiscard]] virtual std::string layout_request() const { return {}; }
};

// The last answer to a layout request: a table, or empty. It is for drawing only, and may be for an
// older request or from a stored scenario, so read it with care.
std::string_view laid_out();

struct SceneEntry {
  Description description;
  Scene* (*make)(const Setup& setup);
};

// Each scene's file defines this, through CACHEWALK_SCENE, and is linked into a module of its own.
// The registry is the set of those modules, so the engine names no scene.
const SceneEntry& linked_scene();

// `Class` has a constructor from Setup, and a static `description()`.
#define CACHEWALK_SCENE(Class)                                              \
  const SceneEntry& linked_scene() {                                        \
    static const SceneEntry entry{Class::description(), make_scene<Class>}; \
    return entry;                                                           \
  }

template <class Class>
Scene* make_scene(const Setup& setup) {
  return new (NoteAllocator<Class>().allocate(1)) Class(setup);
}

}  // namespace cachewalk
