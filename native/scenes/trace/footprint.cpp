#include "scenes/trace/footprint.hpp"

#include <algorithm>
#include <functional>

namespace cachewalk::trace_scene {

void Footprint::add_instruction(std::uint64_t address, std::uint64_t size, std::size_t references) {
  // An instruction with a `rep` prefix follows itself.
  const bool jumped = address != next_ && address != latest_;
  if (address != 0) seen_.add(address << 8 | (size & 127) << 1 | (jumped ? 1 : 0));
  if (follows_calls_ && jumped && touched_ != 0) follow_jump(references);
  latest_ = address;
  next_ = address + size;
  touched_ = 0;
}

void Footprint::add_instruction(std::uint64_t address) {
  if (address != 0) seen_.add(address << 8);
}

// On x86, only a call both stores and jumps, and a return jumps with a load from that same place.
// Calls that an exception or a longjmp has left lie below it on the stack, and end with it.
void Footprint::follow_jump(std::size_t references) {
  const auto slot = std::ranges::lower_bound(slots_, touched_, std::greater());
  if (!stored_ && (slot == slots_.end() || *slot != touched_)) return;
  slots_.erase(slot, slots_.end());
  if (stored_) slots_.push_back(touched_);
  calls_.push_back({stored_ ? latest_ : 0, static_cast<std::uint32_t>(references),
                    static_cast<std::uint32_t>(slots_.size())});
}

std::vector<Instruction> Footprint::instructions() const {
  std::vector<Instruction> found;
  for (const std::uint64_t key : seen_.keys()) {
    if (found.empty() || found.back().address != key >> 8) found.push_back({key >> 8});
    found.back().size = static_cast<std::uint32_t>(key >> 1) & 127;
    found.back().jumped_to |= (key & 1) != 0;
  }
  return found;
}

}  // namespace cachewalk::trace_scene
