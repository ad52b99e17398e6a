// The classes as a tree that grows to the right, or as an indented list if it is too deep for that.
// If not all fit, it keeps those that the step is about and their nearest relatives.
#include <algorithm>
#include <cmath>

#include "draw/widgets.hpp"
#include "scenes/casts/casts_view.hpp"

namespace cachewalk::casts_scene {
namespace {

constexpr float least_pitch = 20;
constexpr float narrowest_column = 58;

class HierarchyDrawing {
 public:
  HierarchyDrawing(Canvas& canvas, Rect area, const CastsView& view, const Step& step)
      : canvas_(canvas),
        area_(area),
        view_(view),
        asked_(view.question()),
        in_hand_(class_in_hand(view, step)),
        step_(step),
        nodes_(view.names.size()) {}

  void draw() {
    choose();
    pitch_ = std::min(listed_ ? 28.0F : 54.0F, area_.h / static_cast<float>(rows_needed()));
    top_ = area_.y + std::floor((area_.h - pitch_ * static_cast<float>(rows_needed())) / 2);
    for (const Class* type : shown_) {
      if (parent_of(type) == nullptr) place(type);
    }
    for (const bool lit : {false, true}) {
      for (const Class* type : shown_) {
        if (lit == is_a(type)) draw_edge(type);
      }
    }
    for (const Class* type : shown_) draw_node(type);
    draw_marks();
  }

 private:
  struct Node {
    bool shown = false;
    Rect rect;
  };

  [[nodiscard]] bool is_a(const Class* type) const {
    return asked_ != nullptr && derives_from(asked_->subject, type);
  }
  [[nodiscard]] bool shows(const Class* type) const {
    return type != nullptr && nodes_[type->id].shown;
  }
  // The nearest ancestor that is shown.
  [[nodiscard]] const Class* parent_of(const Class* type) const {
    const Class* above = type->parent;
    while (above != nullptr && !shows(above)) above = above->parent;
    return above;
  }
  [[nodiscard]] bool has_child(const Class* type) const {
    return std::ranges::any_of(shown_, [&](const Class* each) { return parent_of(each) == type; });
  }
  [[nodiscard]] std::size_t rows_needed() const {
    if (listed_) return shown_.size();
    return static_cast<std::size_t>(
        std::ranges::count_if(shown_, [this](const Class* type) { return !has_child(type); }));
  }

  void show(const Class* type, std::size_t most_rows) {
    if (type == nullptr || shows(type)) return;
    shown_.push_back(type);
    nodes_[type->id].shown = true;
    nodes_[type->id].shown = rows_needed() <= most_rows;
    if (!shows(type)) shown_.pop_back();
  }

  void choose() {
    for (const Class* type : view_.classes) columns_ = std::max(columns_, depth_of(type) + 1);
    listed_ = area_.w / static_cast<float>(columns_) < narrowest_column;
    shown_.assign(view_.classes.begin(), view_.classes.end());
    for (const Class* type : shown_) nodes_[type->id].shown = true;
    if (rows_needed() > fitting(area_.h, least_pitch)) {
      const Rect note = area_.cut_bottom(15);
      choose_some(fitting(area_.h, least_pitch));
      canvas_.text(
          {note.x, note.y + 9},
          cat("and ", counted(view_.classes.size() - shown_.size(), "more class", "more classes")),
          {.size = 11});
    }
  }

  void choose_some(std::size_t rows) {
    shown_.clear();
    std::ranges::fill(nodes_, Node{});
    const Class* const subject = asked_ != nullptr ? asked_->subject : nullptr;
    const std::array chief{in_hand_, subject, asked_ != nullptr ? asked_->wanted : nullptr};
    for (const Class* type : chief) show(type, rows);
    for (const Class* type : chief) {
      for (; type != nullptr; type = type->parent) show(type, rows);
    }
    for (std::uint32_t depth = 0; depth < columns_; ++depth) {
      for (const Class* type : view_.classes) {
        if (depth_of(type) == depth && (depth == 0 || shows(type->parent))) show(type, rows);
      }
    }
    shown_.clear();
    for (const Class* type : view_.classes) {
      if (shows(type)) shown_.push_back(type);
    }
  }

  // Returns the middle of the class's box.
  float place(const Class* type) {
    const auto next_row = [this] { return top_ + (static_cast<float>(rows_++) + 0.5F) * pitch_; };
    float first = listed_ || !has_child(type) ? next_row() : -1;
    float last = first;
    for (const Class* child : shown_) {
      if (parent_of(child) != type) continue;
      const float middle = place(child);
      if (!listed_) last = middle;
      if (first < 0) first = middle;
    }
    const float middle = std::round((first + last) / 2);
    const float height = std::floor(std::clamp(pitch_ - 12, 16.0F, 30.0F));
    const auto count = static_cast<float>(columns_);
    const float gap = std::clamp(area_.w / count * 0.14F, 5.0F, 34.0F);
    const float step = listed_ ? std::min(36.0F, (area_.w - 130) / count)
                               : std::min(190.0F, (area_.w + gap) / count);
    const float width =
        listed_ ? std::clamp(text_width(view_.name(type), 13) + 20, 60.0F, 130.0F) : step - gap;
    nodes_[type->id].rect = {area_.x + step * static_cast<float>(depth_of(type)),
                             middle - height / 2, width, height};
    return middle;
  }

  void draw_edge(const Class* type) {
    if (parent_of(type) == nullptr) return;
    const Rect child = nodes_[type->id].rect;
    const Rect parent = nodes_[parent_of(type)->id].rect;
    const bool climbing = step_.is("climb") && type == in_hand_;
    const Role role = climbing ? Role::accent : is_a(type) ? class_role : Role::muted;
    const float elbow = listed_ ? parent.x + std::min(8.0F, (child.x - parent.x) / 2)
                                : (parent.right() + child.x) / 2;
    const float y = listed_ ? parent.bottom() : parent.centre().y;
    const std::array<Point, 4> corners{{{child.x, child.centre().y},
                                        {elbow, child.centre().y},
                                        {elbow, y},
                                        {listed_ ? elbow : parent.right(), y}}};
    for (std::uint32_t i = 0; i < 3; ++i) {
      if (corners[i].x == corners[i + 1].x && corners[i].y == corners[i + 1].y) continue;
      Shape line = canvas_.line(corners[i], corners[i + 1], role, role == Role::muted ? 1 : 2);
      line.id(edge_id, type->id * 4 + i);
      if (parent_of(type) != type->parent) line.dashed();
    }
  }

  void draw_node(const Class* type) {
    const std::string name = view_.name(type);
    Shape shape = canvas_.box(nodes_[type->id].rect).radius(5);
    is_a(type) ? shape.tile(class_role) : shape.fill(data_role, 0.08F).stroke(data_role, 1, 0.55F);
    shape.label(name, 13)
        .id(node_id, type->id)
        .at(type)
        .picks(type->id + 1)
        .grabs(type->id + 1)
        .tip(cat(name, ", at depth ", depth_of(type),
                 ". Click to cast to it, or drag it onto a new parent."));
  }

  void draw_marks() {
    if (asked_ != nullptr && shows(asked_->wanted)) {
      canvas_.box(nodes_[asked_->wanted->id].rect.inset(pitch_ < 26 ? -2 : -4))
          .radius(8)
          .stroke(wanted_role, 1.5F)
          .dashed()
          .id(wanted_id);
    }
    if (shows(in_hand_)) canvas_.box(nodes_[in_hand_->id].rect).radius(5).current().id(cursor_id);
    if (asked_ == nullptr || !shows(asked_->subject)) return;
    const Rect home = nodes_[asked_->subject->id].rect;
    canvas_.circle({home.right() - 2, home.y + 1}, 6)
        .fill(Role::ink)
        .stroke(Role::paper, 1.5F)
        .id(marker_id)
        .at(asked_->subject->instance)
        .grabs(object_handle)
        .tip("The object. Drag it onto another class.");
  }

  Canvas& canvas_;
  Rect area_;
  const CastsView& view_;
  const Question* asked_;
  const Class* in_hand_;
  const Step& step_;
  std::vector<Node> nodes_;  // by id
  std::vector<const Class*> shown_;
  std::uint32_t columns_ = 1;
  bool listed_ = false;
  float pitch_ = 0;
  float top_ = 0;
  std::uint32_t rows_ = 0;
};

}  // namespace

void draw_hierarchy(Canvas& canvas, Rect area, const CastsView& view, const Step& step) {
  HierarchyDrawing(canvas, area, view, step).draw();
}

}  // namespace cachewalk::casts_scene
