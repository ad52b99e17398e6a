// Values as a programmer would write them. The text is valid UTF-8, without control characters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "objects/world.hpp"

namespace cachewalk {

// In at most `room` characters: 3, 2.5, true, 'a', "text", red, nullptr, 0x1a40, {x: 1, y: 2},
// [1, 2, 3, …], {3: "a", 8: "b"}. A reference, an optional and a unique_ptr or shared_ptr give what
// they hold. What cannot be read is "?".
std::string value_text(const World& world, const Value& value, std::size_t room = 40);

// "size 6 · room for 8", "size 4 · 5 buckets", "2 owners". Empty for what is not a container.
std::string container_summary(const World& world, const Value& value);

// The first `most` characters of a string, a string_view, a char array or a char pointer. Wide ones
// become UTF-8; the others' bytes are as they are.
std::optional<std::string> text_in(const World& world, const Value& value, std::uint32_t most);

// All the digits of an integer of any width.
std::string integer_text(const Value& value);

}  // namespace cachewalk
