// What a scene implements: a Subject to replay, and how it shows in the panes.
// docs/contributing/adding-a-scene.md walks through it.
#pragma once

#include <cstdint>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "draw/canvas.hpp"
#include "engine/subject.hpp"
#include "panes/memory_map.hpp"
#include "panes/pointing.hpp"

namespace cachewalk {

class Run;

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

enum class MemoryScale : std::uint8_t { bytes = 0, lines = 1, close = 2, whole = 6 };

// `scope` says what the figures cover, if not the whole run: "Only tick 3 was traced."
void draw_cache_pane(Canvas& canvas, const Run& run, std::string_view scope = {});

class Scene : public Subject, public MemoryGuide {
 public:
  // Besides its own events, a scene meets "start", "say", "set", "flush", "reset-counters",
  // "focus", "note", "unfocus" and "done" here.
  virtual void draw(Canvas& canvas, const Step& step) const = 0;
  virtual void draw_cache(Canvas& canvas, const Run& run) const { draw_cache_pane(canvas, run); }
  [[nodiscard]] virtual MemoryScale memory_scale(const Step& /*step*/) const {
    return MemoryScale::lines;
  }
  // The access that the memory pane and the inspector show first.
  [[nodiscard]] virtual std::optional<Access> chief_access(const Step& step) const {
    return step.accesses.empty() ? std::nullopt : std::optional(step.accesses.back());
  }
  // For a scene whose paths go beyond those of the memory map, as `head->next` does. Empty leaves
  // the path to the map.
  [[nodiscard]] virtual std::vector<Target> targets_of(std::string_view /*path*/) const {
    return {};
  }
  // Whether such a path names something at any step, though perhaps not at this one.
  [[nodiscard]] virtual bool may_have(std::string_view /*path*/) const { return false; }
  // What the scene's own data points at in this step, besides what the ops do.
  virtual void add_pointing(Pointing& /*pointing*/, const Step& /*step*/) const {}
  void check_target(std::string_view path, const Description& description) const final;
  [[nodiscard]] virtual Reaction react(const Gesture& /*gesture*/, const View& /*view*/) const {
    return {};
  }
};

// `Class` has a constructor from Setup, and a static `description()`.
#define CACHEWALK_SCENE(Class)                                              \
  const SceneEntry& linked_scene() {                                        \
    static const SceneEntry entry{Class::description(), make_scene<Class>}; \
    return entry;                                                           \
  }

template <std::derived_from<Scene> Class>
Subject* make_scene(const Setup& setup) {
  return new (NoteAllocator<Class>().allocate(1)) Class(setup);
}

}  // namespace cachewalk
