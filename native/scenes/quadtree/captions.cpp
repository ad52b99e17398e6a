// What the quadtree scene says of each step, and of each node and item.
#include <array>

#include "scenes/quadtree/tree_view.hpp"

namespace cachewalk::tree_scene {
namespace {

constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};

std::string number(double value) { return significant(value, 5); }

std::string part_name(const TreeView& tree, std::uint32_t part) {
  const char* const level = (part & 4) != 0 ? "upper " : "lower ";
  return cat(tree.dimensions == 3 ? level : "", (part & 2) != 0 ? "north-" : "south-",
             (part & 1) != 0 ? "east" : "west");
}

std::string cell_name(const TreeView& tree, const SeenNode& node) {
  if (node.depth == 0) return "the root";
  const std::string cell = cat(part_name(tree, node.part), " cell");
  return node.depth == 1 ? cat("the ", cell) : cat("this ", cell);
}

std::string position_of(const TreeView& tree, const Box& shape) {
  if (!is_point(shape)) return cat("spans ", extent_of(tree, shape));
  return cat("is at (", number(shape.min[0]), ", ", number(shape.min[1]),
             tree.dimensions == 3 ? cat(", ", number(shape.min[2])) : "", ")");
}

// "x ≥ 50 and y < 25"
std::string sides_of(const TreeView& tree, const Box& cell, std::uint32_t part) {
  std::string sides;
  for (int axis = 0; axis < tree.dimensions; ++axis) {
    const char* const lower = is_point(tree.subject.shape) ? " < " : " ≤ ";
    sides += cat(list_joint(axis, tree.dimensions), axis_names[axis],
                 (part >> axis & 1) != 0 ? " ≥ " : lower, number(cell.middle(axis)));
  }
  return sides;
}

std::string crossed_line(const Box& cell, const Box& shape) {
  int axis = 0;
  while (axis < 2 &&
         (shape.min[axis] >= cell.middle(axis) || shape.max[axis] <= cell.middle(axis))) {
    ++axis;
  }
  return cat(axis_names[axis], " = ", number(cell.middle(axis)));
}

std::string subject_of(const TreeView& tree) {
  const std::uint32_t id = tree.subject.id;
  if (id < tree.labels->size() && !(*tree.labels)[id].empty()) return bold((*tree.labels)[id]);
  return cat(is_point(tree.subject.shape) ? "Point " : "Box ", bold(id));
}

std::string change_caption(const TreeView& tree, const Step& step, const SeenNode& node) {
  const std::string item = subject_of(tree);
  const std::string cell = cell_name(tree, node);
  const std::string capacity = grouped(tree.limits.capacity);
  const std::string items = bold(counted(node.count, "item"));
  const auto part = step.value<std::uint32_t>(2);
  if (step.is("descend")) {
    return cat(item, " has ", sides_of(tree, node.cell, part), ", so ",
               tree.subject.leaving ? "it can only be in the " : "it goes on to the ",
               bold(part_name(tree, part)), " child.");
  }
  if (step.is("move")) {
    return cat(item, " has ", sides_of(tree, tree.nodes[node.parent].cell, part),
               ", so it moves down to the new ", bold(part_name(tree, part)), " cell.");
  }
  if (step.is("straddle") || step.is("stay")) {
    return cat(item, " crosses the line ", bold(crossed_line(node.cell, tree.subject.shape)),
               ". No child holds all of it, so it stays in ", cell, ", and is stored only once.");
  }
  if (step.is("place")) {
    const bool crowded = node.count > tree.limits.capacity;
    return cat(item, " ", position_of(tree, tree.subject.shape), " and joins ", cell,
               ", which now holds ", bold(grouped(node.count)),
               crowded ? ": more than its capacity of " : " and has room for ", capacity, ".");
  }
  if (step.is("split")) {
    return cat(with_capital(cell), " holds ", items, " and has room for ", capacity,
               ", so it splits into ", tree.dimensions == 3 ? "eight" : "four", " equal cells.");
  }
  if (step.is("gather")) {
    return cat("The tree starts again from a batch of ", items,
               ". Each is grey until it is stored.");
  }
  if (step.is("divide")) {
    const std::uint32_t own = step.value(1);
    return cat(with_capital(cell), " holds ", items, " and has room for ", capacity,
               ", so it splits, and they are sorted by child.",
               own == 0 ? "" : cat(" It keeps ", counted(own, "item"), " that no child can hold."));
  }
  if (step.is("pack")) {
    return cat(with_capital(cell),
               node.count > tree.limits.capacity ? " is at the depth limit" : " needs no split",
               ", so its ", items,
               node.count == 1 ? " is stored next." : " are stored next, one after another.");
  }
  if (step.is("depth-limit")) {
    return cat(with_capital(cell), " is at the depth limit of ", bold(node.depth),
               ", so it keeps all ", grouped(node.count),
               ". Without a limit, items on one spot would split it for ever.");
  }
  if (step.is("remove")) return cat(item, " is unlinked from the list of ", cell, ".");
  if (step.is("merge")) {
    return cat(with_capital(cell), " is down to ", items,
               ", which one leaf can hold. It takes them back and frees its children.");
  }
  if (!step.is("grow")) return {};
  return cat(item, " lies outside the world, which doubles until it spans ",
             extent_of(tree, node.cell), ". Every cell changes, so all items are inserted again.");
}

std::string search_caption(const TreeView& tree, const Step& step, const SeenNode& node) {
  const std::string cell = with_capital(cell_name(tree, node));
  const char* const region = tree.search->culls ? "the view" : "the range";
  const std::string items = bold(counted(node.count, "item"));
  if (step.is("reject")) {
    if (node.count == 0) return cat(cell, " lies outside ", region, ", and is rejected.");
    return cat(cell, " lies outside ", region, ". That one test rules out its ", items, ".");
  }
  if (step.is("accept")) {
    if (node.count == 0) return cat(cell, " lies wholly inside ", region, ", but it is empty.");
    return cat(cell, " lies wholly inside ", region, ", so its ", items,
               node.count == 1 ? " needs" : " need", " no test at all.");
  }
  if (step.is("open")) {
    const std::string edge = cat(cell, " is only partly in ", region);
    if (node.children != 0) return cat(edge, ", so it is opened and each child is tested.");
    if (node.count == 0) return cat(edge, ", but it has no items to test.");
    return cat(edge, " and has no children, so its ", items, " must be tested.");
  }
  return cat(subject_of(tree), " ", position_of(tree, tree.subject.shape),
             step.is("item-in") ? ": in " : ": outside ", region,
             step.is("item-in") ? ", so it is reported." : ", though its cell is partly in.");
}

std::string answer_caption(const Search& search) {
  return cat(bold(counted(search.found.size(), "item")), search.culls ? " in view" : " in range",
             ", found with ", bold(counted(search.tests(), "test")), ": ",
             grouped(search.tests() - search.items_tested), " of cells and ",
             grouped(search.items_tested), " of items. A linear scan needs ",
             bold(grouped(search.scan_tests)),
             search.tests() < search.scan_tests ? "." : ": here the tree does not pay.");
}

}  // namespace

std::string extent_of(const TreeView& tree, const Box& box) {
  std::string text;
  for (int axis = 0; axis < tree.dimensions; ++axis) {
    text += cat(axis == 0 ? "" : ", ", axis_names[axis], " ", number(box.min[axis]), " to ",
                number(box.max[axis]));
  }
  return text;
}

std::string name_of(const TreeView& tree, std::uint32_t id) {
  const bool labelled = id < tree.labels->size() && !(*tree.labels)[id].empty();
  return labelled ? (*tree.labels)[id] : cat(id);
}

std::string item_tip(const TreeView& tree, const SeenItem& item) {
  const std::string name = name_of(tree, item.id);
  return cat("Item ", item.id, name == cat(item.id) ? " " : cat(", ", name, ", "),
             position_of(tree, item.shape), ". Click to remove it.");
}

std::string node_tip(const TreeView& tree, const SeenNode& node) {
  constexpr std::array<const char*, 5> verdicts{" Rejected.", " Opened.", " Accepted whole.", "",
                                                " Never tested."};
  return cat(with_capital(node.depth == 0 ? "root" : part_name(tree, node.part)), ", depth ",
             node.depth, ": ", extent_of(tree, node.cell), ". ", counted(node.count, "item"), ".",
             verdicts[static_cast<std::size_t>(node.verdict)]);
}

std::string caption_of(const TreeView& tree, const Step& step) {
  if (step.is("start")) {
    return cat("One cell covers the whole world. A cell splits when it holds more than ",
               bold(counted(tree.limits.capacity, "item")), ".");
  }
  if (step.is("answer")) return answer_caption(*tree.search);
  if (step.is("absent")) {
    if (tree.nodes.front().count == 0) return "The tree is empty, so there is nothing to remove.";
    return cat("There is no item ", bold(step.value(0)), " in the tree, so nothing changes.");
  }
  if (step.is("scatter")) {
    return cat(bold(counted(step.value(0), "more item")), " went in, one by one. The tree has ",
               counted(tree.nodes.size(), "node"), ", and is deepest where items are closest.");
  }
  if (step.is("built")) {
    return "This is the tree that inserts would give, but its items were stored cell by cell.";
  }
  if (tree.current == no_index) return {};
  const SeenNode& node = tree.nodes[tree.current];
  return tree.search->fresh ? search_caption(tree, step, node) : change_caption(tree, step, node);
}

}  // namespace cachewalk::tree_scene
