// What a program's directions come to at the current step.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "panes/pointing.hpp"
#include "scenes/program/process.hpp"

namespace cachewalk::program_scene {

// Whether the cue's condition holds in the call at that depth, or it has none.
bool applies(const Cue& cue, const Process& process, std::uint32_t depth);
// Empty if the author has nothing to say of this step.
std::string authors_caption(const Process& process, const Step& step);
void add_authors_pointing(Pointing& pointing, const Process& process);
// The bytes that a path names in the innermost call that knows it, with those that they own.
std::vector<Target> targets_named(const Process& process, const Formula& path);

}  // namespace cachewalk::program_scene
