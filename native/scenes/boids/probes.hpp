// The flock's probes. One flock is run traced, untraced and for the picture's sake, so the probe
// that owns its memory asks at run time who is watching.
#pragma once

#include <vector>

#include "engine/simulation.hpp"
#include "memory/breath.hpp"
#include "scenes/boids/flock_view.hpp"

namespace cachewalk::boids {

// Whoever runs the flock sets this first, so it is no part of a keyframe.
struct Audience {
  bool cache = false;
  bool looks = false;  // at one boid's search
  bool each_candidate = false;
  Survey* survey = nullptr;  // takes the place of the cache and the timeline
};
inline Audience audience;

// The quadtree's accesses go through it too. Its steps belong to its own scene.
struct OwnerProbe : Reporting<OwnerProbe, ArenaProbe> {
  static void read(const void* place, std::size_t size) {
    if (audience.cache) TracingProbe::read(place, size);
    if (audience.survey != nullptr) note_lines(place, size);
  }
  static void write(const void* place, std::size_t size) {
    if (audience.cache) TracingProbe::write(place, size);
  }

 private:
  [[gnu::noinline]] static void note_lines(const void* place, std::size_t size) {
    const std::uint64_t line = tracer->state.cache.line_size();
    const std::uint64_t address = address_of(place);
    for (std::uint64_t at = address / line; at * line < address + size; ++at) {
      audience.survey->lines.push_back(at);
    }
  }
};

template <class Entry>
[[gnu::noinline]] void note(std::vector<Entry>& list, Entry entry) {
  list.push_back(entry);
}

// A tick of a large flock is long even if nothing misses, so each boid counts towards a breath.
constexpr std::int32_t work_of_a_boid = 64;

// In a walk a boid is one step, however many candidates it tries. The steps of its search go to a
// look or a survey.
[[gnu::always_inline]] inline bool is_shown(const StepCall& step) {
  if (step.is("steer")) breathe(work_of_a_boid);
  if (step.is("tick") || step.is("steer")) return is_step_of_tick<true>(step);
  Survey* const survey = audience.survey;
  if (survey == nullptr) return is_candidate_step(step) ? audience.each_candidate : audience.looks;
  const auto value = [&step](std::size_t i) { return step.value<std::uint32_t>(i); };
  if (is_candidate_step(step)) note(survey->candidates, {value(0), step.is("accept")});
  if (step.is("cells")) note(survey->blocks, {value(0), value(1), value(2), value(3)});
  if (step.is("query")) note(survey->queries, *step.value<const Box*>(0));
  return false;
}

// Ticks and searches share it, since each probe costs the module a copy of every search.
using WatchedProbe = Filtered<OwnerProbe, is_shown>;

[[gnu::always_inline]] inline bool is_untraced_step(const StepCall& step) {
  if (step.is("steer")) breathe(work_of_a_boid);
  return is_step_of_tick<false>(step);
}

using UnwatchedProbe = Filtered<ArenaProbe, is_untraced_step>;

// A box to search the quadtree with, which notes the cells that the search enters.
struct NotingBox {
  Box box;
  std::vector<Box>* entered;

  [[nodiscard]] Overlap overlap(const Box& cell) const {
    const Overlap overlap = box.overlap(cell);
    if (overlap != Overlap::none) entered->push_back(cell);
    return overlap;
  }
  [[nodiscard]] bool touches(const Location<float, 2>& point) const { return box.touches(point); }
};

}  // namespace cachewalk::boids
