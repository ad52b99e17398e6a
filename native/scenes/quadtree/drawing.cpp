// The quadtree scene's pane: space and tree side by side, and what the last query cost.
#include <algorithm>

#include "draw/widgets.hpp"
#include "scenes/quadtree/tree_view.hpp"

namespace cachewalk::tree_scene {
namespace {

using Mark = LegendItem::Mark;

constexpr float title_height = 18;
constexpr float cost_row = 19;
constexpr float button_width = 54;

void draw_titles(Canvas& canvas, const Frames& frames, const TreeView& tree) {
  const TextStyle title{.size = 12, .ink = Role::ink, .strong = true};
  const float y = frames.space.y - title_height / 2;
  const auto titled = [&](Rect frame, const char* name, const std::string& more) {
    canvas.text({frame.x + 4, y}, name, title);
    const float used = text_width(name, 12) + 12;
    if (used + text_width(more, 11) < frame.w) canvas.text({frame.x + used, y}, more, {.size = 11});
  };
  titled(frames.space, "space", extent_of(tree, tree.world()));
  titled(frames.diagram, "tree", "each node counts the items in and below it");
}

// Two bars on one scale: the tree's tests by their outcome, and a linear scan's.
void draw_costs(Canvas& canvas, Rect rect, const Search& search) {
  const Rect names = rect.cut_left(68);
  const std::string widest = counted(std::max(search.tests(), search.scan_tests), "test");
  rect.cut_right(text_width(widest, 11.5F) + 8);
  const float unit = rect.w / static_cast<float>(std::max({search.tests(), search.scan_tests, 1U}));
  float x = rect.x;
  float y = rect.y + cost_row / 2;
  std::uint32_t bars = 0;
  const auto bar = [&](std::uint32_t tests, const char* what) {
    const float width = static_cast<float>(tests) * unit;
    x += width;
    return canvas.box({x - width, y - 5.5F, width > 3 ? width - 1 : width, 11})
        .radius(2)
        .id(cost_bar, bars++)
        .tip(cat(grouped(tests), what));
  };
  const auto finish = [&](const char* name, std::uint32_t tests, Role ink) {
    canvas.text({names.x, y}, name, {.size = 11, .ink = ink});
    canvas.text({x + 6, y}, counted(tests, "test"), {.size = 11, .ink = ink, .strong = true});
    x = rect.x;
    y += cost_row;
  };
  bar(search.opened, " cells opened").fill(Role::field3);
  bar(search.rejected, " cells rejected").fill(Role::muted).hatched();
  bar(search.accepted, " cells accepted whole").fill(Role::good);
  bar(search.items_tested, " items tested").fill(Role::field0);
  finish("this tree", search.tests(), Role::ink);
  bar(search.scan_tests, " items tested").fill(Role::field0, 0.45F);
  finish("linear scan", search.scan_tests, Role::muted);
}

void draw_buttons(Canvas& canvas, Rect column, const TreeView& tree) {
  const auto button = [&](const char* name, const std::string& op) {
    const Rect row = column.cut_top(cost_row + 2);
    canvas.box({row.x, row.y - 1, row.w, cost_row - 1})
        .fill(Role::field2, 0.1F)
        .stroke(Role::field2, 1, 0.6F)
        .radius(9)
        .label(name, 11, Role::field2)
        .click(op)
        .control()
        .tip(cat("Runs ", op));
  };
  button("camera", sample_cull(tree));
  button("range", sample_query(tree));
}

std::vector<LegendItem> legend_of(const TreeView& tree, bool wide) {
  const Search& search = *tree.search;
  if (!search.fresh) {
    return {{"item", Role::field0, Mark::dot},
            {"leaf", Role::field7, Mark::outline},
            {"node with children", Role::field3, Mark::tile},
            {"this step", Role::accent, Mark::outline}};
  }
  return {{cat(compact(search.opened), " opened"), Role::field3, Mark::tile},
          {cat(compact(search.rejected), " rejected"), Role::muted, Mark::hatched},
          {cat(compact(search.accepted), wide ? " accepted whole" : " accepted"), Role::good,
           Mark::tile},
          {cat(compact(search.items_tested), " tested"), Role::field0, Mark::dot},
          {cat(compact(search.found.size()), " found"), Role::good, Mark::dot}};
}

// Takes the room that it needs off the bottom of `area`.
void draw_notes(Canvas& canvas, Rect& area, const TreeView& tree) {
  draw_legend(canvas, area, legend_of(tree, area.w >= 480));
  Rect costs = area.cut_bottom(2 * cost_row + 3);
  area.cut_bottom(6);
  draw_buttons(canvas, costs.cut_right(button_width), tree);
  costs.cut_right(10);
  if (tree.search->fresh) return draw_costs(canvas, costs, *tree.search);
  costs.cut_top(3);
  draw_paragraph(canvas, costs, "Click the space to add an item, or an item to remove it.",
                 {.size = 11, .control = true});
}

std::uint32_t pinned_node(const TreeView& tree, const View& view) {
  for (std::uint32_t i = 0; view.pin_size > 0 && i < tree.nodes.size(); ++i) {
    if (view.pins(address_of(tree.nodes[i].place), tree.node_bytes)) return i;
  }
  return no_index;
}

}  // namespace

Shape paint_item(Shape shape, Fate fate) {
  if (fate == Fate::tested) return shape.fill(Role::paper).stroke(Role::field0, 1.5F);
  if (fate == Fate::untested) return shape.fill(Role::muted, 0.6F);
  return shape.fill(fate == Fate::found ? Role::good : Role::field0);
}

// It depends on no query, so that the space keeps still under a drag.
Frames frames_of(const TreeView& tree, const View& view) {
  Rect area = Canvas(view).area();
  area.h = std::max(area.h + 4, 90.0F);
  area.w = std::max(area.w, 150.0F);
  Frames frames;
  const bool wide = area.w >= 620;
  frames.roomy = area.h >= (wide ? 220.0F : 270.0F) && area.w >= 290;
  if (frames.roomy) area.cut_top(title_height);
  if (frames.roomy && !wide) frames.notes = area.cut_bottom(2 * cost_row + 50);
  const Box& world = tree.world();
  const float aspect =
      tree.dimensions == 3 ? 1.15F : static_cast<float>(world.size(0) / world.size(1));
  frames.space = area.cut_left(std::min(area.h * std::max(aspect, 0.8F), area.w * 0.56F));
  frames.space = frames.space.moved(-4, 0);
  area.cut_left(wide ? 16 : 2);

  frames.diagram = area;
  return frames;
}

void draw_tree(Canvas& canvas, const TreeView& tree) {
  Frames frames = frames_of(tree, canvas.view());
  const std::uint32_t pinned = pinned_node(tree, canvas.view());
  canvas.allow(tree.dimensions == 3 ? Canvas::Navigation::orbit : Canvas::Navigation::pan);
  if (frames.roomy) {
    draw_titles(canvas, frames, tree);
    draw_notes(canvas, frames.notes.h > 0 ? frames.notes : frames.diagram, tree);
  }
  draw_space(canvas, frames.space, tree, pinned);
  draw_diagram(canvas, frames.diagram, tree, pinned);
  const std::string items = counted(tree.nodes.front().count, "item");
  if (!frames.roomy && tree.search->fresh) {
    canvas.note(cat(items, " · ", counted(tree.search->tests(), "test")));
  } else {
    canvas.note(cat(items, " · ", counted(tree.nodes.size(), "node"), " · depth ", tree.depth));
  }
}

}  // namespace cachewalk::tree_scene
