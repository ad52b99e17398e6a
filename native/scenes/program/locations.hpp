// Where a variable is, by the DWARF expressions that clang writes for WebAssembly.
#pragma once

#include <cstdint>
#include <optional>

#include "objects/world.hpp"
#include "scenes/program/program.hpp"

namespace cachewalk::program_scene {

// These recognise the forms that need no running program.
std::optional<std::uint32_t> fixed_address(const Expression& location);
std::optional<std::uint32_t> frame_offset(const Expression& location);
std::optional<std::uint32_t> local_number(const Expression& location);

// `call` is null for a global. A value that had to be put together from registers lasts until some
// thousands more have been.
Value locate(const Expression& location, const Type& type, const machine::Machine& machine,
             const machine::ShownCall* call);

}  // namespace cachewalk::program_scene
