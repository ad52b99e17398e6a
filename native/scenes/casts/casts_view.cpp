#include "scenes/casts/casts_view.hpp"

#include <algorithm>

#include "draw/legend.hpp"
#include "draw/looks.hpp"
#include "draw/ranking.hpp"
#include "draw/split.hpp"

namespace cachewalk::casts_scene {
namespace {

constexpr float least_wide = 620;  // for the tree and the tables side by side
constexpr float lowest_tree = 88;
constexpr float lowest_tables = 146;

const char* name_of(Technique technique) {
  return technique_names[static_cast<std::size_t>(technique)];
}

void draw_costs(Canvas& canvas, Rect rect, const CastsView& view) {
  std::uint32_t most = 6;
  for (const Question& each : view.questions) most = std::max(most, view.loads(each));
  std::vector<Rank> rows;
  for (const Question& each : view.questions) {
    rows.push_back({.name = cat(view.code(each), ", ", name_of(each.technique)),
                    .figure = cat(view.loads(each)),
                    .count = view.loads(each),
                    .out_of = most,
                    .role = &each == view.question() ? Role::ink : Role::muted});
  }
  draw_ranking(canvas, rect, "loads for recent calls and casts", rows);
}

void draw_key(Canvas& canvas, Rect& area, const CastsView& view) {
  using Mark = LegendItem::Mark;
  const Question* const asked = view.question();
  std::vector<LegendItem> items{{"class; its parent is to its left", data_role}};
  if (asked != nullptr) {
    items = {{"the object", Role::ink, Mark::dot}, {"its class and ancestors", class_role}};
    if (!asked->is_call()) items.push_back({"wanted", wanted_role, Mark::dashed});
  }
  draw_legend(canvas, area, items);
}

}  // namespace

const Class* CastsView::deepest() const { return std::ranges::max(classes, {}, depth_of); }

std::string CastsView::method(const Class* type, std::uint32_t slot) const {
  while (type->own[slot] == nullptr && type->parent != nullptr) type = type->parent;
  return cat(name(type), "::", method_names[slot]);
}

std::string CastsView::code(const Question& asked) const {
  if (asked.is_call()) return cat(object(asked.subject), "->", method_names[asked.slot], "()");
  return cat(asked.technique == Technique::exact ? "ExactCast<" : "Cast<", name(asked.wanted), ">(",
             object(asked.subject), ")");
}

bool derives_from(const Class* type, const Class* ancestor) {
  while (type != nullptr && type != ancestor) type = type->parent;
  return type != nullptr;
}

std::uint32_t depth_of(const Class* type) {
  std::uint32_t depth = 0;
  for (; type->parent != nullptr; type = type->parent) ++depth;
  return depth;
}

const Class* class_in_hand(const CastsView& view, const Step& step) {
  if (step.is_any({"link", "climb", "found"})) return step.value<const Class*>(0);
  const Question* const asked = view.question();
  if (step.is("chain")) return asked->subject->chain[asked->wanted->depth];
  if (step.is("run")) {
    return *std::ranges::find(view.classes, step.value<std::uint32_t>(0), &Class::id);
  }
  return step.is_any({"class", "exact", "flag", "depth"}) ? asked->subject : nullptr;
}

Shape draw_wanted(Canvas& canvas, Rect rect) {
  return canvas.box(rect.inset(-2.5F)).stroke(wanted_role, 1.5F).dashed();
}

void draw_scene(Canvas& canvas, const CastsView& view, const Step& step) {
  const Question* const asked = view.question();
  canvas.note(cat(counted(view.classes.size(), "class", "classes"),
                  asked != nullptr ? cat(" · ", name_of(asked->technique)) : ""));
  const Rect area = canvas.area();
  if (view.classes.empty()) {
    return (void)draw_placeholder(canvas, area, "There are no classes. Add one: class Actor");
  }
  if (area.w >= least_wide) {
    auto [tree, side] = split_across(area, {grow(290).weighted(2.2F), grow(290, 500)}, 28);
    canvas.line({side.x - 14, side.y + 2}, {side.x - 14, side.bottom()}, Role::line);
    const Share costs_share = optional(ranking_height(side.w, remembered))
                                  .when(asked != nullptr && canvas.shows(Extra::counts));
    const auto [tables, costs] = split(side, {grow(lowest_tables + 48), costs_share}, 4);
    draw_costs(canvas, costs, view);
    draw_tables(canvas, tables, view, step);
    if (!is_low(tree)) draw_key(canvas, tree, view);
    return draw_hierarchy(canvas, tree, view, step);
  }
  // Where there is room for only one, a question needs its tables and an edit the tree.
  const Share tree_share = asked != nullptr ? optional(lowest_tree, unlimited) : grow(lowest_tree);
  const Share tables_share =
      asked != nullptr ? grow(lowest_tables) : optional(lowest_tables, unlimited);
  const auto [tree, tables] = split(area, {tree_share.weighted(4), tables_share}, 6);
  if (!tables.empty()) draw_tables(canvas, tables, view, step);
  draw_hierarchy(canvas, tree, view, step);
}

}  // namespace cachewalk::casts_scene
