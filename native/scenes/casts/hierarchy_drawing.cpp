// The classes as a tree that grows to the right, or as an indented list if it is too deep for that.

#include "draw/tree.hpp"
#include "scenes/casts/casts_view.hpp"

namespace cachewalk::casts_scene {
namespace {

constexpr float narrowest_column = 58;

const Class* class_of(TreeHandle handle) {
  return reinterpret_cast<const Class*>(static_cast<std::uintptr_t>(handle));
}

}  // namespace

void draw_hierarchy(Canvas& canvas, Rect area, const CastsView& view, const Step& step) {
  const Question asked = view.question() != nullptr ? *view.question() : Question{};
  const Class* const in_hand = class_in_hand(view, step);
  const Class* const next = step.is("climb") ? in_hand->parent : nullptr;
  const auto children_of = [&view](TreeHandle parent) {
    std::vector<TreeHandle> children;
    for (const Class* type : view.classes) {
      if (handle_of(type->parent) == parent) children.push_back(handle_of(type));
    }
    return children;
  };
  const auto edge_of = [&](const TreePlace& place) {
    const Class* const type = class_of(place.node);
    if (step.is("climb") && type == in_hand) return LinkStyle{.role = Role::accent, .width = 2};
    return derives_from(asked.subject, type) ? LinkStyle{.role = class_role, .width = 2}
                                             : LinkStyle{.width = 1};
  };
  const auto levels = static_cast<float>(depth_of(view.deepest()) + 1);
  const bool listed = area.w < levels * narrowest_column;
  const Tree tree(
      canvas, area, children_of(nil_handle), children_of,
      {.form = listed ? TreeForm::list : TreeForm::columns,
       .focus = handle_of(asked.subject != nullptr ? asked.subject : in_hand),
       .also = {handle_of(in_hand), handle_of(asked.wanted), handle_of(next)},
       .parent_of = [](TreeHandle node) { return handle_of(class_of(node)->parent); },
       .width_of = [&](TreeHandle node) { return text_width(view.name(class_of(node)), 13) + 20; },
       .edge_of = edge_of,
       .narrowest = 46,
       .widest = 130,
       .lowest = 15,
       .highest = 30,
       .longest_step = listed ? 36.0F : 190.0F});

  for (const TreePlace& place : tree) {
    const Class* const type = class_of(place.node);
    Shape shape = canvas.box(place.rect).fill(data_role, 0.08F).stroke(data_role, 1, 0.55F);
    if (derives_from(asked.subject, type)) shape.tile(class_role);
    shape.label(view.name(type), 13)
        .id(node_id, type->id)
        .at(type)
        .picks(type->id + 1)
        .grabs(type->id + 1)
        .tip(cat(view.name(type), ", at depth ", place.depth,
                 ". Click to cast to it, or drag it onto a new parent."));
    if (type == asked.wanted) draw_wanted(canvas, place.rect).id(wanted_id);
  }
  if (const auto rect = tree.at(handle_of(in_hand))) canvas.box(*rect).current().id(cursor_id);
  if (const auto home = tree.at(handle_of(asked.subject))) {
    canvas.circle({home->right() - 2, home->y + 1}, 6)
        .fill(Role::ink)
        .stroke(Role::paper, 1.5F)
        .id(marker_id)
        .at(asked.subject->instance)
        .grabs(object_handle)
        .tip("The object. Drag it onto another class.");
  }
}

}  // namespace cachewalk::casts_scene
