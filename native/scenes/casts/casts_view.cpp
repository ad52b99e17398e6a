#include "scenes/casts/casts_view.hpp"

#include <algorithm>
#include <cmath>

#include "draw/widgets.hpp"

namespace cachewalk::casts_scene {
namespace {

constexpr float cost_row = 19;

// A square for each load.
void draw_costs(Canvas& canvas, Rect rect, const CastsView& view) {
  const Rect title = rect.cut_top(cost_row);
  canvas.text({title.x, title.centre().y}, "loads for the latest questions", {.size = 11});
  std::uint32_t most = 6;
  for (const Question& each : view.questions) most = std::max(most, view.loads(each));
  for (const Question& each : view.questions) {
    Rect row = rect.cut_top(cost_row);
    const Role ink = &each == view.question() ? Role::ink : Role::muted;
    const Rect label = row.cut_left(std::round(row.w * 0.5F));
    canvas.text({label.x, row.centre().y}, view.code(each),
                {.size = 11, .ink = ink, .mono = true, .most_width = label.w - 6});
    canvas.text({row.cut_left(48).x, row.centre().y},
                technique_names[static_cast<std::size_t>(each.technique)], {.size = 11});
    const float pitch = std::min(13.0F, (row.w - 20) / static_cast<float>(most));
    for (std::uint32_t i = 0; i < view.loads(each); ++i) {
      const Rect square = row.cut_left(pitch);
      canvas.box({square.x, square.y + 4, pitch * 0.82F, 11}).radius(2).fill(ink, 0.7F);
    }
    canvas.text({row.x + 3, row.centre().y}, view.loads(each),
                {.size = 11, .ink = ink, .mono = true});
  }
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
  if (step.is("link") || step.is("climb") || step.is("found")) return step.value<const Class*>(0);
  const Question* const asked = view.question();
  if (step.is("chain")) return asked->subject->chain[asked->wanted->depth];
  if (step.is("run")) {
    return *std::ranges::find(view.classes, step.value<std::uint32_t>(0), &Class::id);
  }
  const bool own = step.is("class") || step.is("exact") || step.is("flag") || step.is("depth");
  return own ? asked->subject : nullptr;
}

void draw_scene(Canvas& canvas, const CastsView& view, const Step& step) {
  const Question* const asked = view.question();
  canvas.note(
      cat(counted(view.classes.size(), "class", "classes"), asked != nullptr ? " · " : "",
          asked != nullptr ? technique_names[static_cast<std::size_t>(asked->technique)] : ""));
  Rect area = canvas.area();
  if (view.classes.empty())
    return draw_paragraph(canvas, area, "There are no classes. Add one: class Actor");
  if (area.w >= 620) {
    Rect side = area.cut_right(std::round(std::clamp(area.w * 0.44F, 290.0F, 500.0F)));
    area.cut_right(28);
    canvas.line({side.x - 14, side.y + 2}, {side.x - 14, side.bottom()}, Role::line);
    if (side.h >= 270 && asked != nullptr) draw_costs(canvas, side.cut_bottom(4 * cost_row), view);
    draw_tables(canvas, side, view, step);
    if (area.h >= 180) draw_key(canvas, area, view);
    return draw_hierarchy(canvas, area, view, step);
  }
  // Where there is room for only one, a question needs its tables and an edit the tree.
  const bool both = area.h >= 240;
  if (both || asked != nullptr) {
    draw_tables(canvas, both ? area.cut_bottom(std::max(146.0F, area.h * 0.5F)) : area, view, step);
  }
  if (both) area.cut_bottom(6);
  if (both || asked == nullptr) draw_hierarchy(canvas, area, view, step);
}

}  // namespace cachewalk::casts_scene
