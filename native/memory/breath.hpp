// Lets a page answer in the middle of a long unit. Work counts down to its next breath, at which
// the module's host may pause it, or give the unit up by `longjmp`. Nothing that a run computes
// depends on either.
#pragma once

#include <cstdint>

namespace cachewalk {

// In accesses, steps or the like: a millisecond or two.
inline constexpr std::int32_t work_in_a_breath = 1 << 14;

inline std::int32_t breath_left = work_in_a_breath;
// Set by the host for the length of a call that can be paused.
inline void (*on_breath)(bool may_give_up) = nullptr;

void take_breath(bool may_give_up);

// For work that changes only the arena, the tracer and what each unit sets afresh.
inline void breathe(std::int32_t work = 1) {
  breath_left -= work;
  if (breath_left < 0) take_breath(true);
}

// For any other work, which may be paused but must not be left half done.
void breathe_and_go_on(std::int32_t work = 1);

}  // namespace cachewalk
