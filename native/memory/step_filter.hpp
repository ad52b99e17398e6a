// The one way to choose which of a structure's steps the timeline stops at:
//
//   inline bool keeps(const StepCall& step) { return !step.is("compare"); }
//   using Probe = Filtered<TracingProbe, keeps>;
//
// A filter sees every step, so it may also take notes. The accesses of a step that it drops go to
// the next one that it keeps. Where a filter is inlined, a test of the event's name is a constant,
// and the steps that it never keeps cost nothing.
#pragma once

#include "memory/tracer.hpp"

namespace cachewalk {

using StepFilter = bool (*)(const StepCall& step);

inline bool every_step(const StepCall& /*step*/) { return true; }

// `Base` decides what becomes of accesses, and `keeps` alone what becomes of steps.
template <class Base, StepFilter keeps>
struct Filtered : Base {
  template <class... Values>
  [[gnu::always_inline]] static void step(Event event, Values... values) {
    if (keeps({event, {StepCall::pack(values)...}})) TracingProbe::step(event, values...);
  }
};

}  // namespace cachewalk
