#include <bit>

#include "scenes/false_sharing/machine_view.hpp"

namespace cachewalk::sharing {
namespace {

std::string opening(const MachineView& machine) {
  const std::string cores = bold(counted(machine.shape.threads, "core"));
  const std::string lines = bold(counted(machine.lines.size(), "cache line"));
  switch (machine.shape.kind) {
    case Sharing::adjacent:
      return cat(cores, " each add to a counter of their own. The counters lie side by side, in ",
                 lines, ".");
    case Sharing::padded:
      return cat(cores, " each add to a counter of their own. With alignas(",
                 machine.shape.alignment, ") the counters take ", lines, ".");
    case Sharing::interleaved:
      return cat(cores, " share out an array of ", lines, ", one index each in rotation.");
    case Sharing::chunks:
      return cat(cores, " share out an array of ", lines, ", one unbroken chunk each.");
    case Sharing::shared:
      break;
  }
  return cat(cores, " all add to one and the same counter.");
}

std::string of_miss(const MachineView& machine, const Turn& turn) {
  const std::string wish =
      cat("Core ", bold(turn.core), " wants to ", turn.write ? "add to " : "read ",
          bold(machine.name_of(turn.index)), ", but ");
  if (turn.holders == 0) return cat(wish, "no core has its line: a miss, to memory.");
  if (!std::has_single_bit(turn.holders))
    return cat(wish, "only other cores have its line: a miss.");
  return cat(wish, "its line is in core ", std::countr_zero(turn.holders),
             "'s cache: a miss, so it asks on the bus.");
}

std::string of_invalidation(const MachineView& machine, const Turn& turn, const Step& step) {
  const std::string loss = cat("Core ", bold(step.value(0)), " must give up the whole line");
  const std::string name = machine.name_of(turn.index);
  if (step.value<bool>(2)) {
    return cat(loss, ", though it has not used ", name, ". This is ", bold("false sharing"), ".");
  }
  return cat(loss, ". It has used ", name, " too, so this sharing is ", bold("true"), ".");
}

std::string of_fill(const Turn& turn, const Step& step) {
  const auto state = step.value<Mesi>(0);
  const std::string arrival =
      cat("The line reaches core ", turn.core, " from ",
          step.value<bool>(1) ? "another core" : "memory", ", as ", bold(name_of(state)), ": ");
  if (state == Mesi::modified) return arrival + "the only copy, so it may be written.";
  if (state == Mesi::shared) return arrival + "free to read, but not to write.";
  return arrival + "no other core has it, so a write will need no bus.";
}

std::string of_access(const MachineView& machine, const Turn& turn) {
  const std::string deed = cat("Core ", bold(turn.core),
                               turn.write ? " adds one: " : " reads: ", machine.name_of(turn.index),
                               " is ", bold(machine.value(turn.index).load()));
  if (turn.before == Mesi::invalid) return deed + ". For those 4 bytes, a whole line had to move.";
  if (turn.write && turn.before == Mesi::shared) {
    return deed + ". Its copy is the only one now, and Modified.";
  }
  if (turn.write && turn.before == Mesi::exclusive) {
    return deed + ". Its Exclusive copy turns Modified, and no other core need hear of it.";
  }
  return cat(deed, ". It still holds the line (", name_of(turn.before),
             "), so this is a hit, and no other core is involved.");
}

}  // namespace

std::string caption_of(const MachineView& machine, const Step& step) {
  if (step.is("start")) return opening(machine);
  const Turn* const turn = machine.turn_at(step);
  if (turn == nullptr) return {};
  if (step.is("miss")) return of_miss(machine, *turn);
  if (step.is("invalidate")) return of_invalidation(machine, *turn, step);
  if (step.is("fill")) return of_fill(*turn, step);
  if (step.is("upgrade")) {
    return cat("Core ", bold(turn->core), " wants to add to ", bold(machine.name_of(turn->index)),
               ". It has the line, but only Shared, so first the other copies must go.");
  }
  if (step.is("share")) {
    return cat("Core ", bold(step.value(0)), " sends the line",
               step.value<Mesi>(1) == Mesi::modified ? ", writes it back to memory," : "",
               " and keeps a ", bold("Shared"), " copy. Any number of cores may read.");
  }
  return of_access(machine, *turn);
}

}  // namespace cachewalk::sharing
