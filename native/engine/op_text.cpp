#include "engine/op_text.hpp"

#include "engine/simulation.hpp"
#include "engine/text.hpp"

namespace cachewalk {
namespace {

std::string_view without_last_separators(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t\r\n;") + 1);
}

bool may_end_in_comment(std::string_view text) {
  const std::size_t last = text.find_last_of("#\n");
  return last != std::string_view::npos && text[last] == '#';
}

}  // namespace

std::string join_ops(std::string_view before, std::string_view after) {
  const std::string_view kept = without_last_separators(before);
  if (kept.empty() || after.empty()) return cat(kept, after);
  const bool in_lines = kept.find_first_of("#\n") != std::string_view::npos;
  return cat(kept, in_lines ? "\n" : "; ", after);
}

std::string with_more_ticks(std::string_view text, const Plan& plan, std::uint32_t more) {
  std::string_view kept = without_last_separators(text);
  if (!plan.ops().empty() && !may_end_in_comment(kept)) {
    const PlannedOp& last = plan.ops().back();
    const bool has_room = std::uint64_t{last.units} + more <= Ticks::most_ticks;
    if (last.op.is("tick") && kept.ends_with(last.op.text) && has_room) {
      kept.remove_suffix(last.op.text.size());
      return cat(kept, "tick ", last.units + more);
    }
  }
  return join_ops(kept, cat("tick ", more));
}

}  // namespace cachewalk
