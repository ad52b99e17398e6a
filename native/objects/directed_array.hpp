// An array with its author's drawing, worked out for this step.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "objects/drawing.hpp"
#include "objects/leaves.hpp"
#include "objects/series.hpp"

namespace cachewalk::picture {

class DirectedArray {
 public:
  struct Cursor {
    std::string name;
    std::uint32_t index;
    bool is_written;
  };

  // `address` is that of the variable or the field that has the drawing.
  DirectedArray(const World& world, const Drawing& drawing, std::uint64_t address, Series series);

  // The formula's value, if it has one now and that is not negative.
  [[nodiscard]] std::optional<std::uint32_t> number(const Formula& formula) const;
  [[nodiscard]] bool is_used(std::uint32_t index) const;
  [[nodiscard]] std::vector<Cursor> cursors() const;

  const Drawing& drawing;
  Series series;
  std::uint32_t first = 0;
  std::uint32_t count = 0;  // from `first` on, and in a ring round to the start

 private:
  // Names are those of the record, of the innermost `calls`, and of the globals.
  [[nodiscard]] Operand evaluate(const Formula& formula, std::uint32_t calls,
                                 std::uint32_t index = 0) const;

  const World& world_;
  Value holder_;
  bool is_ring_;
};

// Whether the leaf is an element of an array in `object` that its author says is not in use.
bool is_vacant(const World& world, const Value& object, const Leaf& leaf);

}  // namespace cachewalk::picture
