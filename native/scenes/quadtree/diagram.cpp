// The tree as a diagram: a tile for each node, with its count, and a chip for each of its items.
#include <algorithm>

#include "draw/split.hpp"
#include "draw/tree.hpp"
#include "scenes/quadtree/tree_view.hpp"

namespace cachewalk::tree_scene {
namespace {

constexpr std::size_t small_tree = 45;  // in a larger one, what a query never entered stays folded
constexpr float named_chip = 18;

float least_width(std::uint32_t count) {
  return text_width(compact(count), 11, true) + (count > 99 ? 7.0F : 4.0F);
}

// The last query has not entered it.
bool is_idle(const TreeView& tree, const SeenNode& node) {
  return tree.search->fresh && node.verdict != Verdict::opened;
}

Tree lay_out(Canvas& canvas, Rect frame, const TreeView& tree, std::uint32_t pinned) {
  const auto handle = [](std::uint32_t index) { return index == no_index ? nil_handle : index; };
  const auto children_of = [&tree](TreeHandle index) {
    std::vector<TreeHandle> children;
    const std::uint32_t first = tree.nodes[index].children;
    for (std::uint32_t i = 0; first != 0 && i < tree.parts(); ++i) children.push_back(first + i);
    return children;
  };
  const auto interest_of = [&](TreeHandle index) {
    const SeenNode& node = tree.nodes[index];
    if (is_idle(tree, node) && index != pinned) return tree.nodes.size() > small_tree ? 0 : 0.5F;
    return static_cast<float>(node.count + 1);
  };
  // A strip keeps all its siblings, even if their counts then have to be rounded.
  const auto width_of = [&](TreeHandle index) {
    return std::min(least_width(tree.nodes[index].count),
                    (frame.w - 9) / static_cast<float>(tree.parts()));
  };
  const auto edge_of = [&tree](const TreePlace& place) {
    const SeenNode& parent = tree.nodes[place.parent];
    const Role usual = is_idle(tree, parent) ? Role::line : Role::field3;
    return LinkStyle{.role = place.on_path ? Role::accent : usual,
                     .width = place.on_path ? 1.8F : 1.1F,
                     .identity = parent.path + 1};
  };
  return {canvas,
          frame,
          0,
          children_of,
          {.focus = handle(pinned != no_index ? pinned : tree.current),
           .parent_of = [&](TreeHandle index) { return handle(tree.nodes[index].parent); },
           .interest_of = interest_of,
           .width_of = width_of,
           .edge_of = edge_of,
           .narrowest = 13,
           .widest = std::min(72.0F, frame.w / 3),  // items lie beside the top node
           .lowest = 14,
           .highest = 28,
           .longest_step = 104,
           .least_levels = std::clamp(tree.depth + 1, 2U, 4U)}};
}

Shape draw_node(Canvas& canvas, Rect rect, const TreeView& tree, const SeenNode& node) {
  Shape shape = canvas.box(rect).id(node_tile, node.path);
  Role ink = node.count == 0 ? Role::muted : Role::ink;
  if (node.verdict == Verdict::rejected) {
    shape.fill(Role::muted, 0.35F).hatched().stroke(Role::muted);
  } else if (node.verdict == Verdict::accepted) {
    shape.fill(Role::good, 0.28F).stroke(Role::good, 1.5F);
  } else if (is_idle(tree, node)) {
    shape.fill(Role::paper).stroke(Role::line);
    ink = Role::muted;
  } else if (node.children != 0 || node.verdict == Verdict::opened) {
    shape.tile(Role::field3);
  } else {
    shape.fill(Role::paper).stroke(Role::field7, 1, node.count == 0 ? 0.45F : 1);
  }
  const bool rounds = node.count >= 1000 && rect.w < least_width(node.count) + 4;
  const std::string count = rounds ? cat((node.count + 500) / 1000, "k") : compact(node.count);
  const bool tight = node.depth > 0 && rect.w < least_width(tree.nodes[node.parent].count) + 4;
  if (text_width(count, 11, true) < rect.w - (rect.w > 24 ? 4.0F : 1.0F)) {
    shape.mono().label(count, tight ? 11 : 13, ink);  // whole, or not at all
  }
  if (node.depth > 0 && tree.dimensions == 2 && rect.w >= text_width(count, 13, true) + 48) {
    const std::string corner =
        cat((node.part & 2) != 0 ? "N" : "S", (node.part & 1) != 0 ? "E" : "W");
    canvas.text({rect.x + 4, rect.centre().y}, corner, {.size = 11}).id(node_tile, ~node.path);
  }
  return shape.at_bytes(node.place, tree.node_bytes).tip(node_tip(tree, node));
}

void draw_chip(Canvas& canvas, Point at, float size, const TreeView& tree, const SeenItem& item) {
  Shape chip = canvas.circle(at, size / 2 - 0.6F).id(item_chip, item.id);
  if (!is_point(item.shape)) chip.radius(size == named_chip ? 3 : 0.5F);
  if (size == named_chip) {
    const Role role = role_of(item.fate);
    chip.fill(Role::paper).stroke(role, item.fate == Fate::found ? 2 : 1);
    chip.mono().label(item.id, 11, role);
  } else {
    paint_item(chip, item.fate);
  }
  if (item.id == tree.subject.id) chip.current();
  link_item(chip, tree, item);
}

// A node's own list: centred in the room under it, or from the left of the room `beside` it.
void draw_items(Canvas& canvas, Rect room, bool beside, const TreeView& tree,
                const SeenNode& node) {
  const auto slots = [&room](float size) { return fitting(room.w, size) * fitting(room.h, size); };
  const std::uint32_t crowd = std::max(node.own, std::min(tree.limits.capacity, 4U));
  const bool named = std::min(room.w, room.h) >= named_chip && slots(named_chip) >= crowd &&
                     tree.items.size() < 100;
  const float size = named ? named_chip : room.w >= 26 && room.h >= 8 ? 6.5F : 4.5F;
  const std::uint32_t shown = node.own > slots(size) ? slots(size) - 1 : node.own;
  const std::uint32_t columns = std::min(fitting(room.w, size), std::max(node.own, 1U));
  const float left = beside ? room.x : room.centre().x - static_cast<float>(columns) * size / 2;
  const float top = beside && columns == node.own ? room.centre().y - size / 2 : room.y;
  for (std::uint32_t i = 0; i < std::min(node.own, shown + 1); ++i) {
    const std::uint32_t line = i / columns;
    const Point at{left + (static_cast<float>(i % columns) + 0.5F) * size,
                   top + (static_cast<float>(line) + 0.5F) * size};
    if (i == shown) {
      canvas.line({at.x - 2, at.y}, {at.x + 2, at.y}).tip(cat(grouped(node.own - shown), " more"));
      canvas.line({at.x, at.y - 2}, {at.x, at.y + 2});
    } else {
      // The list has its newest item first.
      const std::uint32_t nth = shown == node.own ? shown - 1 - i : i;
      draw_chip(canvas, at, size, tree, tree.items[node.first_item + nth]);
    }
  }
}

}  // namespace

void draw_diagram(Canvas& canvas, Rect frame, const TreeView& tree, std::uint32_t pinned) {
  frame.cut_top(4);
  const auto [depths, area] = split_across(frame, {optional(18), grow(242)});
  const Tree diagram = lay_out(canvas, area, tree, pinned);
  std::uint32_t named_depth = 0;
  for (const auto& [index, parent, rect, depth, hidden, on_path] : diagram) {
    const SeenNode& node = tree.nodes[index];
    const bool top = parent == nil_handle;
    if (!depths.empty() && (top || depth > named_depth)) {
      canvas.text({depths.x + 4, rect.centre().y}, cat(top ? "depth " : "", depth), {.size = 11});
      named_depth = depth;
    }
    Shape shape = draw_node(canvas, rect, tree, node).picks(first_node + index);
    if (index == tree.current) shape.current();
    if (index == pinned) shape.stroke(Role::ink, 2);
    const Rect beside{rect.right() + 6, rect.y, area.right() - rect.right() - 6, rect.h};
    const Rect under{rect.x, rect.bottom() + 2, rect.w + 1, diagram.under()};
    if (top || hidden == 0) draw_items(canvas, top ? beside : under, top, tree, node);
  }
}

}  // namespace cachewalk::tree_scene
