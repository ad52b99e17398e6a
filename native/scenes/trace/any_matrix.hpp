// A matrix whose numbers have the size that the param `element` chose.
#pragma once

#include <cstdint>

#include "memory/arena.hpp"
#include "structures/caches/access_patterns.hpp"

namespace cachewalk::trace_scene {

struct AnyMatrix {
  void* cells = nullptr;
  std::uint32_t size = 0;
  std::uint32_t pitch = 0;
  std::uint32_t element = 8;  // bytes: an int or a double

  template <class Number>
  [[nodiscard]] Matrix<Number> of() const {
    return {static_cast<Number*>(cells), size, pitch};
  }
  [[nodiscard]] std::uint64_t address(std::uint32_t row, std::uint32_t column) const {
    return address_of(cells) + std::uint64_t{row * pitch + column} * element;
  }
  [[nodiscard]] double number(std::uint32_t row, std::uint32_t column) const {
    return element == 4 ? of<std::int32_t>().at(row, column) : of<double>().at(row, column);
  }
};

}  // namespace cachewalk::trace_scene
