// Adding to the text of a run's ops, while leaving what its author wrote as it is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/plan.hpp"

namespace cachewalk {

// `after` goes on a line of its own if `before` has several lines, or may end in a comment.
std::string join_ops(std::string_view before, std::string_view after);

// Lengthens the `tick` that `text` ends in, or else adds one. `plan` was made from `text`.
std::string with_more_ticks(std::string_view text, const Plan& plan, std::uint32_t more);

}  // namespace cachewalk
