#include "engine/real_text.hpp"

#include <cmath>

#include "engine/text.hpp"

namespace cachewalk {
namespace {

// A large number becomes 1.23e6, as 1234569 would pass for its exact value.
std::string rounded(double value, int digits) {
  int power = 0;
  if (std::fabs(value) >= 1e5 && std::isfinite(value)) {
    for (; std::fabs(value) >= 10; ++power) value /= 10;
  }
  return power == 0 ? significant(value, digits) : cat(significant(value, digits), "e", power);
}

}  // namespace

std::string float_text(float value) {
  for (int digits = 6; digits < 9; ++digits) {
    std::string text = significant(value, digits);
    if (static_cast<float>(parse_number(text).value_or(0)) == value) return text;
  }
  return significant(value, 9);
}

// A short value such as 1234568.75 is given whole wherever it fits, and any other where all would.
std::string real_text(double value, bool is_float, std::size_t room) {
  std::string text = significant(value, 12);
  if (text.size() <= room && parse_number(text) == value) return text;
  if (room >= 24) return is_float ? float_text(static_cast<float>(value)) : exact(value);
  for (int digits = room > 8 ? 6 : 3; digits > 0; --digits) {
    text = rounded(value, digits);
    if (text.size() > room && text.starts_with("0.")) text.erase(0, 1);
    if (text.size() > room && text.starts_with("-0.")) text.erase(1, 1);
    if (text.size() <= room) break;
  }
  return text.size() > room && std::fabs(value) < 0.1 ? "~0" : text;
}

}  // namespace cachewalk
