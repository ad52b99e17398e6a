#include "scenes/colony/colony_view.hpp"

namespace cachewalk::colony_scene {
namespace {

struct Narrator {
  const ColonyView& view;
  const Step& step;
  Action action{step};
  std::string subject = bold(view.name(view.subject));
  std::uint32_t slot = action.slot.value_or(0);
  std::uint32_t left = step.value<std::uint32_t>(2);
  std::uint32_t right = step.value<std::uint32_t>(3);

  [[nodiscard]] const Block& block() const { return *action.block; }
  [[nodiscard]] std::string block_name() const { return cat("block ", block().number); }
  [[nodiscard]] std::string pinned() const { return bold(view.name(value_at(view.pin->place))); }

  [[nodiscard]] std::string new_block() const {
    const std::string slots = bold(counted(block().capacity, "slot"));
    if (block().previous == nullptr) {
      return cat(subject, " needs a place, so the first block is allocated: ", slots,
                 ", each with a skip value of 0.");
    }
    return cat("Every slot is taken, so a block of ", slots, " is added",
               block().capacity == view.colony.size() ? ", as many as there are elements"
                                                      : ", the most that maxBlock allows",
               ". No element is copied or moved.");
  }

  [[nodiscard]] std::string inserting() const {
    if (step.is("new-block")) return new_block();
    if (step.is("take-reserved")) {
      return cat("Every slot is taken, but a block of ", block().capacity,
                 " was kept in reserve. It joins the end, and nothing is allocated.");
    }
    if (step.is("append")) {
      return cat("There is no hole to fill, so ", subject, " goes at the end: slot ", slot, " of ",
                 block_name(), ".");
    }
    if (!step.is("reuse")) return {};
    const std::string fills = cat("The free list of ", block_name(), " begins at slot ", slot,
                                  ", so ", subject, " fills that hole. ");
    if (left > 0) {
      return cat(fills, "The run shrinks to ", bold(left), ", and its list entry moves to slot ",
                 slot + 1, ".");
    }
    if (block().free_run == no_slot) return fills + "It was the block's last.";
    return cat(fills, "The list now begins at slot ", block().free_run, ".");
  }

  [[nodiscard]] std::string neighbours() const {
    const std::string start = cat(subject, " will be erased from slot ", slot, ". ");
    if (!view.jumps) return start + "A boolean skip field ignores the neighbours.";
    if (left + right == 0) return start + "Neither neighbour is erased.";
    if (left > 0 && right > 0) {
      return cat(start, "The skip values beside it show a run of ", bold(left),
                 " on its left and one of ", bold(right), " on its right.");
    }
    return cat(start, "The skip value on its ", left > 0 ? "left" : "right", " shows a run of ",
               bold(counted(left + right, "hole")), " there.");
  }

  [[nodiscard]] std::string erasing() const {
    const std::string length = bold(left + 1 + right);
    if (step.is("erase")) return neighbours();
    if (step.is("new-run")) {
      return cat("Slot ", slot, view.jumps ? " becomes a run of " : " gets the flag ", length,
                 " and heads the free list, whose links are written over ", subject,
                 ". No element moves.");
    }
    if (step.is("extend-left")) {
      return cat("The run on the left grows to ", length,
                 ", written at both its ends. It still begins at slot ", slot - left,
                 ", so the free list stays as it is.");
    }
    if (step.is("extend-right")) {
      return cat("The run on the right grows to ", length, " and now begins at slot ", slot,
                 ", so its free-list entry moves here.");
    }
    if (step.is("join")) {
      return cat("The two runs join: ", left, " + 1 + ", right, " = ", length,
                 ", written at the two ends; the values in between are never read. The right run "
                 "leaves the free list.");
    }
    return {};
  }

  [[nodiscard]] std::string retiring() const {
    if (step.is("erase-last")) {
      return cat(subject, " is the last element of ", block_name(),
                 ", so erasing it leaves no hole: the whole block is now empty.");
    }
    if (step.is("reset-block")) return "It is the only block, so it is wiped and stays in place.";
    if (step.is("reserve-block")) {
      return cat("It was the ", left != 0 ? "last" : "second last",
                 " block. A colony that shrinks at its end may grow there again, so it is kept in ",
                 bold("reserve"), ".");
    }
    if (!step.is("free-block")) return {};
    return cat("Block ", left, " is unlinked and its ", counted(right, "slot"), " are ",
               bold("freed"), ", so iteration never has to cross an empty block.");
  }

  [[nodiscard]] std::string iterating() const {
    if (step.is("jump")) {
      return cat("The skip value of slot ", slot, " is ", bold(left), ", so one read jumps ",
                 view.backwards ? "back " : "", "over ",
                 left == 1 ? "the hole." : cat(left, " holes. Flags would take ", left, " reads."));
    }
    if (step.is("pass")) {
      return cat("The flag of slot ", slot,
                 " says erased, but not how far the holes go, so the next flag is read too.");
    }
    if (step.is("visit")) {
      const std::string value = bold(view.name(block().slots[slot].value));
      const std::uint32_t behind = view.backwards ? slot + 1 : slot - 1;
      if (view.jumps && behind < block().used && block().skip[behind] != 0) {
        return cat("A jump always lands on an element, so ", value, " is visited without a test.");
      }
      return cat("The ", view.jumps ? "skip value" : "flag", " of slot ", slot, " is 0, so ", value,
                 " is live, and the loop visits it.");
    }
    if (const Block* onward = view.backwards ? block().previous : block().next) {
      return cat("That was the end of ", block_name(), ", so a pointer leads ",
                 view.backwards ? "back" : "on", " to block ", onward->number, ".");
    }
    return cat("Done: ", bold(counted(view.visited, "element")), " visited, with ",
               bold(counted(view.reads, "read")), " of the skip field.");
  }

  [[nodiscard]] std::string pinning() const {
    if (step.is("pin")) {
      return cat("A pointer ", bold("p"), " is taken to ", pinned(),
                 ", and another to the same value in a vector. From here on, both containers get "
                 "the same inserts and erases.");
    }
    if (step.is("vector-grow")) {
      return cat("The vector is full at ", step.value(0),
                 ", so it moves everything to a new buffer and frees the old one. Its pointer to ",
                 pinned(), " ", bold("dangles"), ".");
    }
    if (!step.is("vector-shift")) return {};
    const auto& vector = view.pin->vector;
    return cat("To erase ", subject, ", the vector shifts all that follows. Its pointer to ",
               pinned(), " now ",
               vector.pointer_index < vector.items.size()
                   ? cat("reads ", bold(view.name(*vector.pointer)))
                   : "points past the end",
               ".");
  }

  [[nodiscard]] std::string tell() const {
    if (action.iterating) return iterating();
    return inserting() + erasing() + retiring() + pinning();
  }
};

}  // namespace

Action::Action(const Step& step) {
  iterating = step.is_any({"visit", "jump", "pass", "block-end"});
  const bool on_slot = iterating || step.is_any({"append", "reuse", "erase", "erase-last",
                                                 "new-run", "extend-left", "extend-right", "join"});
  if (on_slot) slot = step.value<std::uint32_t>(1);
  if (on_slot || step.is_any({"new-block", "take-reserved", "reset-block", "reserve-block"})) {
    block = step.value<const Block*>(0);
  }
}

std::string caption_of(const ColonyView& view, const Step& step) {
  if (!step.is("start")) return Narrator{view, step}.tell();
  return cat("An empty colony. It keeps its elements in blocks and ", bold("never moves"),
             " one, so a pointer to an element stays good, whatever else comes and goes.");
}

}  // namespace cachewalk::colony_scene
