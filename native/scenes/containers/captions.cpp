// Why each step happens, in the step's own values.
#include <algorithm>

#include "scenes/containers/contents.hpp"

namespace cachewalk::container_scene {
namespace {

std::string opening(const Contents& contents) {
  return std::array{
      "A vector keeps its elements side by side, in one buffer.",
      "A list keeps each element in a node of its own, linked to its two neighbours.",
      "A deque keeps its elements in small blocks, and a map of where the blocks are.",
      "A red-black tree keeps its values in order, and keeps itself about evenly deep.",
      "A swap-and-pop array is a vector that does not care about order.",
      "A vector of pointers keeps only addresses. Each element is allocated by itself.",
  }[static_cast<std::size_t>(contents.kind)];
}

std::string array_caption(const Contents& contents, const Step& step) {
  const bool pointers = contents.kind == Kind::pointers;
  const std::string value = bold(step.value(0));
  const std::string moved = pointers ? "The pointer to " + value : value;
  const char* const thing = pointers ? "pointer" : "element";
  const std::int64_t a = step.value(2);
  const std::int64_t b = step.value(3);
  if (step.is("grow")) {
    if (contents.reserving) {
      return cat("One allocation makes room for ", bold(b), ". Until that is full, appending ",
                 "moves nothing.");
    }
    if (a == 0) return cat("There is no buffer yet, so one is allocated, with room for ", b, ".");
    return cat("The buffer is full and cannot be stretched, so a new one is allocated elsewhere, ",
               "with room for ", bold(b), ".");
  }
  if (step.is("relocate")) {
    if (contents.element == ElementKind::plain || pointers) {
      return cat(moved, " moves to slot ", a, " of the new buffer",
                 pointers ? ". The element stays where it is." : ", and so to a new address.");
    }
    return contents.element == ElementKind::movable
               ? cat("The old ", value, " is destroyed. It has no name now, so nothing is freed.")
               : cat("The old ", value, " is destroyed, which frees the name just copied.");
  }
  if (step.is("free-buffer")) {
    return cat("The old buffer is freed, after ", counted(a, "move"),
               ". Whatever still points into it now dangles.");
  }
  if (step.is("move-name")) {
    return cat(value, " is moved: the new element takes the pointer to its name. The name itself ",
               "stays where it is.");
  }
  if (step.is("copy-name")) {
    return cat(value, " has no noexcept move constructor, so it is copied: one more allocation, ",
               "for a second name.");
  }
  if (step.is("place")) {
    if (static_cast<std::size_t>(a) + 1 == contents.items.size()) {
      return cat(moved, " goes into the free slot at the end, index ", a, ".");
    }
    if (a == 0 && contents.kind == Kind::deque) {
      return cat(value, " goes into the free slot before the first. Nothing has to move.");
    }
    return cat(moved, " goes into the gap at index ", a, ".");
  }
  if (step.is("remove")) {
    const std::string gone = cat(moved, pointers ? " is removed" : " is destroyed");
    if (b == 0 || (a == 0 && contents.kind == Kind::deque)) {
      return cat(gone, ". It was at an end, so nothing has to move.");
    }
    if (contents.kind == Kind::swap_pop)
      return cat(gone, ", which leaves a hole at index ", a, ".");
    const bool front = contents.kind == Kind::deque && a < b;
    return cat(gone, ". The hole must be closed, so ", bold(counted(front ? a : b, thing)),
               front ? " before it" : " behind it", " will have to move.");
  }
  if (step.is("shift")) {
    return cat(moved, " moves one slot ", a < b ? "left" : "right",
               contents.inserting ? ", to open a gap." : ", to close the hole and keep the order.");
  }
  if (step.is("swap-last")) {
    return cat("The last element, ", value, ", jumps from index ", b, " into the hole. One move, ",
               "whatever the size, but the order has changed.");
  }
  if (step.is("delete")) return cat(value, " itself is freed. No other element has moved.");
  if (step.is("add-block")) {
    return cat("There is no free slot at the ", a != 0 ? "front" : "back", ", so a block of ",
               block_size, " is added there. No element moves.");
  }
  if (step.is("free-block")) return "That block is now empty, so it is freed.";
  if (!step.is("grow-map")) return {};
  if (a == 0) return cat("A deque begins with a map: room for ", b, " pointers to blocks.");
  return cat("The map has no entry left on that side, so its ", counted(a, "pointer"),
             " go to a new map of ", b, ". The blocks stay where they are.");
}

std::string list_caption(const Step& step) {
  const auto* const previous = step.value<const ListNode<Item>*>(2);
  const auto* const next = step.value<const ListNode<Item>*>(3);
  const auto name = [](const ListNode<Item>* node) { return bold(node->element.value); };
  const std::string value = bold(step.value(0));
  const bool between = previous != nullptr && next != nullptr;
  if (step.is("unlink")) {
    if (!between) return cat("The end node, ", value, ", is unlinked and freed. Nothing moves.");
    return cat(name(previous), " and ", name(next), " now point at each other, and the node of ",
               value, " is freed. Nothing moves.");
  }
  std::string place = "as the whole list";
  if (between) {
    place = cat("between ", name(previous), " and ", name(next));
  } else if (previous != next) {
    place = previous != nullptr ? "after " + name(previous) : "before " + name(next);
  }
  return cat(value, " gets a node of its own, wherever the allocator has room, and is linked in ",
             place, ".");
}

std::string rotation_caption(const Item& riser, const Step& step) {
  const std::string up = bold(riser.value);
  const std::string down = bold(step.value(0));
  const std::string turn = cat(step.value(2) == 0 ? "right" : "left", " rotation lifts ", up);
  switch (step.value<Rotation>(3)) {
    case Rotation::straighten:
      return cat("The two reds form a zigzag. A ", turn, " over ", down, " to line them up.");
    case Rotation::split_reds:
      return cat("Two reds in a row, and no red uncle: a ", turn, " over ", down,
                 ", and the two trade colours.");
    case Rotation::red_sibling:
      return cat("The short side's sibling is red. A ", turn, " over ", down,
                 ", which brings a black sibling near.");
    case Rotation::near_nephew:
      return cat("The sibling's only red child is on the inner side. A ", turn, " over ", down,
                 " to turn that outwards.");
    default:
      return cat("The sibling has a red child to spare. A ", turn, ", and ", down,
                 " sinks into the short side as its missing black.");
  }
}

std::string tree_caption(const Item* subject, const Step& step) {
  const std::string value = bold(step.value(0));
  if (step.is("detach")) {
    const std::string how =
        subject != nullptr ? cat(" The next value, ", bold(subject->value), ", takes its place.")
                           : "";
    return cat(
        "The node of ", value, " is freed.", how,
        step.value(2) != 0 ? " One way down has lost a black node." : " No repair is needed.");
  }
  if (subject == nullptr) return {};
  const std::string here = bold(subject->value);
  const auto* const node = step.value<const TreeNode<Item>*>(2);
  if (step.is("descend")) {
    return step.value(2) == 0
               ? cat(value, " is less than ", here, ", so the search goes left.")
               : cat(value, " is not less than ", here, ", so the search goes right.");
  }
  if (step.is("attach")) {
    if (node == nullptr) return cat(value, " becomes the root, which is always black.");
    return cat(value, " becomes a red leaf under ", bold(node->element.value),
               node->red ? ", which is red too. That breaks the rule against two reds in a row."
                         : ", which is black, so no rule is broken.");
  }
  if (step.is("recolour")) {
    return cat("The parent and the uncle of ", value, " are both red, so both turn black",
               node->red ? cat(" and ", here, " turns red.") : ". The root stays black.",
               " Nothing rotates.");
  }
  if (step.is("redden")) {
    return cat("The sibling, ", here,
               ", has no red child to spare. It turns red, so both sides of ", value,
               " are even again, each one black short.");
  }
  if (step.is("blacken")) return cat(value, " turns black, which makes up for the lost one.");
  return step.is("rotate") ? rotation_caption(*subject, step) : "";
}

std::string visit_caption(const Item& item, const Step& step) {
  const auto missed = [](const Access& access) { return !access.outcome.hit(); };
  const auto misses = static_cast<std::uint64_t>(std::ranges::count_if(step.accesses, missed));
  const std::string cost =
      misses == 0 ? "It is already in the cache."
                  : cat("Reaching it costs ", bold(counted(misses, "miss", "misses")), ".");
  const auto* const last = step.value<const Item*>(2);
  if (last == nullptr) return cat("The loop begins at ", bold(item.value), ". ", cost);
  const auto jump = static_cast<std::int64_t>(address_of(&item) - address_of(last));
  if (jump == sizeof(Item))
    return cat(bold(item.value), " is right next to the previous element. ", cost);
  return cat(bold(item.value), " lies ", grouped(std::abs(jump)), " bytes ",
             jump < 0 ? "back" : "further on", ". ", cost);
}

std::string loop_caption(const Contents& contents, const Item* subject, const Step& step) {
  const std::string value = bold(step.value(0));
  const bool nodes = contents.kind == Kind::list || contents.kind == Kind::tree;
  if (step.is("absent")) return cat("There is nowhere left to look: ", value, " is not here.");
  if (step.is("sort")) {
    if (contents.kind == Kind::tree) return "A tree is always in order, so there is nothing to do.";
    return nodes || contents.kind == Kind::pointers
               ? "Sorting rewrote only pointers. The elements stayed put, so their order now has "
                 "nothing to do with their addresses."
               : "Sorting moved the elements themselves, so their order is still that of memory.";
  }
  if (step.is("stale-iterator")) {
    return nodes ? "Fault: ++it would read its way onwards from the node that was just freed. The "
                   "loop is stopped here."
                 : "Fault: the iterator is now outside the elements, and ++it would go on from "
                   "there. The loop is stopped here.";
  }
  if (step.is("resume")) {
    if (subject == nullptr) return "erase returns the end, so the loop stops.";
    return cat("erase returns an iterator to ", bold(subject->value),
               ". The loop takes it and does not step, so nothing is missed.");
  }
  if (subject == nullptr) return {};
  if (step.is("visit")) return visit_caption(*subject, step);
  if (step.is("compare")) return cat(bold(subject->value), " is not ", value, ": on to the next.");
  if (step.is("found")) return cat("This element's value is ", value, ", so the search ends.");
  if (step.is("hop")) {
    return cat("Nodes have no index, so they are counted: ", value, " is number ", step.value(2),
               " on the way to ", step.value(3), ".");
  }
  if (step.is("read")) {
    return cat("Index ", step.value(2), " holds ", value,
               nodes ? ", and the walk there took as many hops."
                     : ". Its address was worked out, with no search.");
  }
  if (step.is("test")) {
    return cat(value, " is ", step.value(0) % 2 != 0 ? "odd" : "even",
               step.value(2) != 0 ? ", so it gets erased." : ", so it stays.");
  }
  if (!step.is("skip")) return {};
  return step.value(2) != 0
             ? cat("The bug: ", value, " has slid into the iterator's slot, and ++it now steps ",
                   "over it untested.")
             : cat("The stale iterator finds ", value, ", which was tested already, so ++it ",
                   "happens to be right. This is luck.");
}

std::string held_caption(const Held& held, const Item* found, const Step& step) {
  const std::string value = bold(held.value);
  if (step.is("hold")) {
    return cat(value, " is now remembered in three ways: by pointer, by iterator and by index.");
  }
  std::string handle = step.is("use-pointer") ? "The pointer" : "The iterator";
  if (step.is("use-index")) handle = cat("Index ", held.index);
  switch (step.value<Verdict>(2)) {
    case Verdict::valid:
      return cat(handle, " still leads to ", value, ".");
    case Verdict::lucky:
      return cat(handle, " was invalidated. It happens to find ", value, ", but nothing promises ",
                 "that.");
    case Verdict::another:
      return cat(handle, " was meant for ", value, ", but silently finds ",
                 found->value == held.value ? "another " : "", bold(found->value), ".");
    default:
      return cat(handle, step.is("use-index") ? " is past the end" : " dangles",
                 ": no element lives there now. The read is caught here; C++ would not catch it.");
  }
}

}  // namespace

std::string caption_of(const Contents& contents, const Step& step) {
  if (step.is("start")) return opening(contents);
  if (step.is("link") || step.is("unlink")) return list_caption(step);
  const Item* const subject = contents.subject(step);
  if (step.is("hold") || std::string_view(step.event.name).starts_with("use-")) {
    return held_caption(*contents.held, subject, step);
  }
  std::string text = loop_caption(contents, subject, step);
  if (!text.empty()) return text;
  return contents.kind == Kind::tree ? tree_caption(subject, step) : array_caption(contents, step);
}

}  // namespace cachewalk::container_scene
