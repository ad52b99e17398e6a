// What a step of a program did, in words.
#include "scenes/program/view.hpp"

namespace cachewalk::program_scene {

std::string caption_of(const Process& process, const Step& step, std::uint32_t /*limit*/) {
  if (step.is("start")) return {};
  const std::uint32_t misses = tracer->state.misses - process.deeds().misses;
  return cat("Line ", step.event.line, ": ", step.event.name, ", with ",
             bold(counted(misses, "miss", "misses")), ".");
}

}  // namespace cachewalk::program_scene
