// The quadtree scene's pane: space and tree side by side, and what the last query cost.
#include <algorithm>

#include "draw/legend.hpp"
#include "draw/looks.hpp"
#include "draw/paragraph.hpp"
#include "draw/split.hpp"
#include "scenes/quadtree/projection.hpp"
#include "scenes/quadtree/tree_view.hpp"

namespace cachewalk::tree_scene {
namespace {

using Mark = LegendItem::Mark;

constexpr float cost_row = 22;
constexpr float least_roomy_width = 290;
constexpr float least_roomy_height = 174;  // of the pictures with their headings
constexpr float least_wide = 620;          // for the notes to fit under the diagram alone

void draw_title(Canvas& canvas, Rect frame, const char* name, const std::string& detail) {
  Rect row = frame.moved(4, -heading_height);
  const bool fits = text_width(name, 12.5F) + text_width(detail, 11) + 8 < row.w;
  draw_heading(canvas, row, name, fits ? detail : "");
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
  draw_legend(canvas, area, legend_of(tree, !is_narrow(area)));
  if (!canvas.shows_counts()) return;
  Rect costs = area.cut_bottom(2 * cost_row);
  area.cut_bottom(4);
  Rect range_row = costs.cut_right(button_width("camera")).moved(6, 0);
  Rect camera_row = range_row.cut_top(cost_row).moved(0, -0.5F);
  draw_button(canvas, camera_row, "camera", sample_cull(tree));
  draw_button(canvas, range_row, "range", sample_query(tree));
  if (tree.search->fresh) return draw_costs(canvas, costs, *tree.search);
  costs.cut_top(3);
  draw_paragraph(canvas, costs, "Click the space to add an item, or an item to remove it.",
                 {.size = 11, .control = true});
}

// The node that the reader has clicked on, or else the one that the author points at.
std::uint32_t pinned_node(const TreeView& tree, const Canvas& canvas) {
  const View& view = canvas.view();
  for (std::uint32_t i = 0; view.pin_size > 0 && i < tree.nodes.size(); ++i) {
    if (view.pins(address_of(tree.nodes[i].place), tree.node_bytes)) return i;
  }
  for (std::uint32_t i = 0; !canvas.sought().empty() && i < tree.nodes.size(); ++i) {
    if (canvas.sought_in(tree.nodes[i].place, 1, tree.node_bytes)) return i;
  }
  return no_index;
}

}  // namespace

Role role_of(Fate fate) {
  if (fate == Fate::untested) return Role::muted;
  return fate == Fate::found ? Role::good : Role::field0;
}

void link_item(Shape shape, const TreeView& tree, const SeenItem& item) {
  shape.at_bytes(item.place, tree.item_bytes).tip(item_tip(tree, item));
  shape.click(cat("remove ", item.id));
}

Shape paint_item(Shape shape, Fate fate) {
  if (fate == Fate::tested) return shape.fill(Role::paper).stroke(Role::field0, 1.5F);
  return shape.fill(role_of(fate), fate == Fate::untested ? 0.6F : 1);
}

constexpr std::uint32_t most_items_for_newcomers = 40;

// It depends on no query, so that the space keeps still under a drag.
Frames frames_of(const TreeView& tree, const View& view) {
  Rect area = Canvas(view).area();
  area.h = std::max(area.h + 4, 90.0F);
  area.w = std::max(area.w, 150.0F);
  Frames frames;
  const bool wide = area.w >= least_wide;
  const float costs = view.shows(Extra::counts) ? 2 * cost_row + 2 : 0;
  const float key = view.shows(Extra::legend) ? 2 * legend_height : 0;
  const float notes = view.without_details ? 0 : (costs + key) / (wide ? 2 : 1);
  frames.roomy = area.h >= least_roomy_height + notes && area.w >= least_roomy_width;
  if (frames.roomy && view.shows(Extra::headings)) area.cut_top(heading_height);
  if (frames.roomy && !wide) frames.notes = area.cut_bottom(notes);
  const Box& world = tree.world();
  const float aspect =
      tree.dimensions == 3 ? 1.15F : static_cast<float>(world.size(0) / world.size(1));
  // A newcomer cannot read a large tree, and is better served by a larger world.
  if (view.without_details && tree.nodes.front().count > most_items_for_newcomers) {
    const float width = std::min(area.w, area.h * aspect);
    frames.space = area.inset((area.w - width) / 2, 0);
    return frames;
  }
  frames.space = area.cut_left(std::min(area.h * std::max(aspect, 0.8F), area.w * 0.56F));
  frames.space = frames.space.moved(-4, 0);
  area.cut_left(wide ? 16 : 2);
  frames.diagram = area;
  return frames;
}

void draw_tree(Canvas& canvas, const TreeView& tree) {
  Frames frames = frames_of(tree, canvas.view());
  const std::uint32_t pinned = pinned_node(tree, canvas);
  canvas.allow(tree.dimensions == 3 ? Canvas::Navigation::orbit : Canvas::Navigation::pan);
  canvas.set_home({Projection(tree, {}, frames.space).to_pane(tree.world())});
  if (frames.roomy) {
    draw_title(canvas, frames.space, "space", extent_of(tree, tree.world()));
    if (!frames.diagram.empty())
      draw_title(canvas, frames.diagram, "tree", "each node counts the items in and below it");
  }
  if (frames.roomy && canvas.shows_details()) {
    draw_notes(canvas, frames.notes.h > 0 ? frames.notes : frames.diagram, tree);
  }
  draw_space(canvas, frames.space, tree, pinned);
  if (!frames.diagram.empty()) draw_diagram(canvas, frames.diagram, tree, pinned);
  const std::string items = counted(tree.nodes.front().count, "item");
  if (!frames.roomy && tree.search->fresh) {
    canvas.note(cat(items, " · ", counted(tree.search->tests(), "test")));
  } else {
    canvas.note(cat(items, " · ", counted(tree.nodes.size(), "node"), " · depth ", tree.depth));
  }
}

}  // namespace cachewalk::tree_scene
