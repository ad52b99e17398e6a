// The colour of a field that no scene has chosen one for, such as a user's. It follows from the
// field's name, so it stays when fields are reordered, and is the same in every pane.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "engine/role.hpp"
#include "memory/type.hpp"

namespace cachewalk {

// How many fields can be told apart.
inline constexpr std::uint32_t field_colours = 7;

// Names that would share a colour with one of their `siblings` give way while colours are left.
Role role_of_field(std::string_view name, std::span<const std::string_view> siblings);
// `record` may be null.
Role role_of_field(std::string_view name, const Type* record);

}  // namespace cachewalk
