// What the source pane shows: the user's declarations, their class reordered, or the loop over it.
#pragma once

#include <string>
#include <vector>

#include "memory/step.hpp"
#include "scenes/struct/storage.hpp"

namespace cachewalk::struct_scene {

// A text, and the lines in it that steps mark. Lines count from 1.
struct Code {
  const char* name = "";
  std::string text;
  std::uint32_t opening = 0;         // of the class; or the array that the loop reads
  std::uint32_t closing = 0;         // of the class; or the loop's body
  std::vector<std::uint32_t> lines;  // one for each member

  // The step's event, on its line of this text.
  [[nodiscard]] Event placed(const StepCall& step) const;
};

inline constexpr const char* declarations_name = "declarations";

// The user's text; or, where the data does not have it, the class alone.
Code declared_code(const Declaration& declaration);
// The declaration with its fields in `order`, below its cautions.
Code reordered_code(const Declaration& declaration, const Order& order);
// The arrays of `storage` as declarations, and the reads of them as a loop.
Code loop_code(const Anatomy& anatomy, const Order& order, const Storage& storage, Layout layout,
               std::uint32_t count);

// "float tint[4]"
std::string declarator_of(const Slot& slot, std::string_view name);
// The member that a step of the layout has just placed, or ~0U.
std::uint32_t member_placed(const StepCall& step);

}  // namespace cachewalk::struct_scene
