// What the scene says and reports of a process.
#pragma once

#include <string>
#include <vector>

#include "engine/description.hpp"
#include "engine/json.hpp"
#include "scenes/program/process.hpp"

namespace cachewalk::program_scene {

inline constexpr std::uint32_t most_limit = 20'000;

Description describe_scene(std::vector<OpForm> ops);
// `limit` is the param of that name.
std::string caption_of(const Process& process, const Step& step, std::uint32_t limit);
std::string ending_of(const Process& process, std::uint32_t limit);
void write_state(Json& json, const Process& process);
std::string profile_json(const Process& process);

}  // namespace cachewalk::program_scene
