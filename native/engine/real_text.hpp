// Real numbers from memory, as text.
#pragma once

#include <cstddef>
#include <string>

namespace cachewalk {

// The shortest text that reads back as the same float.
std::string float_text(float value);

// In at most `room` characters, if it can be rounded to so few.
std::string real_text(double value, bool is_float, std::size_t room);

}  // namespace cachewalk
