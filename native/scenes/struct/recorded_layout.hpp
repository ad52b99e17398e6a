// Debug information says where a class's members are, but not why. Packing, no_unique_address and
// the use of a base's padding leave no mark of their own, and a virtual base has no offset at all.
//
// So the layout rules are run under one explanation after another. The first that leads to every
// recorded offset and to the recorded size also tells what another order of the fields would give.
// If none does, the class is fixed: it has the recorded layout, and is not reordered.
#pragma once

#include <deque>
#include <string>

#include "scenes/struct/declarations.hpp"

namespace cachewalk::struct_scene {

struct Machine {
  Target rules = Target::linux_x64;
  Bytes pointer = 8;
  bool has_newer_pod = false;  // it takes "plain old data" from C++11, which allows bases
  bool omits_much = false;     // a compiled program has no alignments and no virtual bases
};

// `made` has its recorded size, its direct bases and its fields, and is `dynamic` if a vptr of its
// own was recorded. Completes it, or returns why it has no layout. Stand-ins for the classes that
// are only declared go into `declarations`.
std::string explain_layout(Declaration& made, const Machine& machine,
                           std::deque<Declaration>& declarations);

}  // namespace cachewalk::struct_scene
