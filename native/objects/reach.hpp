// Follows pointers from the variables, to find out whose each block is and what it holds.
#pragma once

#include <cstdint>
#include <functional>

#include "objects/world.hpp"

namespace cachewalk {

struct Reached {
  const Block& block;
  // The block's own type; or else that of the first pointer to its start, if the block is a whole
  // number of those, or one with a flexible array at its end; or else null.
  const Type* type;
  const Variable& owner;
  std::uint32_t depth;  // of the owner's frame; 0 for a global
  bool by_pointer;      // the owner is a pointer, a reference, an iterator or a view
};

// The type of a block of `size` bytes, given that another from the same calls has `type`. It is
// null if that cannot fill the block, and differs only for an array with its count in front.
const Type* type_for_size(const Type& type, std::uint32_t size);

// Calls `visit` once for each live block that it reaches. The owner is the first variable that
// leads there: globals before frames, outer frames before inner ones, in each of those first the
// variables that are not `by_pointer`, and then in the order of their declarations. It passes over
// variables that are not set, and over the middle of a very deep stack. Each variable gets a share
// of `budget`, so that a large one does not hide the rest. Returns how much of it was spent: about
// 1 for each variable and pointer that it looked at.
std::uint32_t reach_blocks(const World& world, std::uint32_t budget,
                           const std::function<void(const Reached&)>& visit);

}  // namespace cachewalk
