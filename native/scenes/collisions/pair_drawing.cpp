// The close-up's pane: a stage with the two shapes and the test's construction, and its working.
#include <algorithm>
#include <cmath>

#include "draw/labels.hpp"
#include "draw/looks.hpp"
#include "draw/paragraph.hpp"
#include "draw/viewport.hpp"
#include "scenes/collisions/pair.hpp"
#include "scenes/collisions/rooms.hpp"

namespace cachewalk::collision_scene {
namespace {

constexpr std::array<Role, 2> shape_roles{Role::field0, Role::field2};
constexpr float line_height = 19;

enum PairShape : std::uint8_t { outline = 1, knob, construction };
// A handle is one of these, plus 0 for a or 1 for b.
enum Handle : std::uint8_t { carry = 2, resize = 4 };

float length_of(float dx, float dy) { return std::sqrt(dx * dx + dy * dy); }

struct Layout {
  Bounds<float, 2> stage;
  Rooms rooms;
  Viewport viewport;

  Layout(const Pair& pair, const View& view)
      : stage(pair.window.bounds()),
        rooms(view, 5 * line_height),
        viewport(View{}, rooms.stage, stage.min[0], stage.min[1], stage.max[0], stage.max[1],
                 true) {}

  [[nodiscard]] Rect rect_of(const Bounds<float, 2>& box) const {
    return viewport.to_pane(box.min[0], box.min[1], box.max[0], box.max[1]);
  }
};

// The ops that give a shape another form, in the same place.
std::string change_to(Form form, const Pair& pair, std::uint32_t which) {
  Collider shape = pair.shapes[which];
  if (form != shape.form) {
    const auto usual = static_cast<float>(12 * pair.window.unit);
    const float half = shape.form == Form::point ? usual : shape.half_height;
    shape.half_width = shape.half_height = form == Form::point ? 0 : half;
    shape.form = form;
  }
  return cat(shape_op(which, shape), "; test");
}

class Stage {
 public:
  Stage(Canvas& canvas, const Pair& pair, const Layout& layout)
      : canvas_(canvas),
        pair_(pair),
        layout_(layout),
        frame_(layout.rect_of(layout.stage)),
        labels_(canvas, frame_) {}

  void draw() {
    canvas_.box(frame_).fill(Role::surface, 0.5F).stroke(Role::line).radius(0);
    canvas_.clip(frame_);
    draw_rules();
    // The smaller lies on top, where it can be taken hold of.
    const std::uint32_t top = pair_.shapes[0].half_width < pair_.shapes[1].half_width ? 0 : 1;
    draw_shape(1 - top);
    draw_shape(top);
    const Working& working = pair_.working;
    for (std::uint32_t i = 0; i < working.count; ++i) {
      const bool now = i + 1 == working.count && !working.touching;
      draw_line(working.lines[i], now ? Role::accent : Role::ink);
    }
    for (const std::uint32_t which : {1 - top, top}) draw_handles(which);
    canvas_.unclip();
  }

 private:
  [[nodiscard]] Point at(float x, float y) const { return layout_.viewport.to_pane(x, y); }

  void draw_rules() {
    const float pitch = frame_.w / Window::width * 10;
    for (int tens = 1; tens < Window::width / 10; ++tens) {
      const float x = frame_.x + static_cast<float>(tens) * pitch;
      canvas_.line({x, frame_.y}, {x, frame_.bottom()}).stroke(Role::line, 1, 0.45F);
    }
    for (int tens = 1; tens < Window::height / 10; ++tens) {
      const float y = frame_.y + static_cast<float>(tens) * pitch;
      canvas_.line({frame_.x, y}, {frame_.right(), y}).stroke(Role::line, 1, 0.45F);
    }
  }

  void draw_shape(std::uint32_t which) {
    const Collider& shape = pair_.shapes[which];
    const Role role = shape_roles[which];
    const bool point = shape.form == Form::point;
    Rect rect = layout_.rect_of(shape.bounds());
    // A shape that is tiny beside the other is still drawn large enough to be found.
    rect = rect.inset(point ? -6 : std::min(0.0F, std::max(rect.w, rect.h) / 2 - 3));
    if (point)
      canvas_.circle(rect.centre(), 15).fill(role, 0.12F).id(knob, which).grabs(carry + which);
    const float tint = pair_.working.touching == true ? 0.32F : 0.14F;
    canvas_.box(rect)
        .radius(shape.form == Form::box ? 0 : rect.w / 2)
        .fill(role, point ? 1 : tint)
        .stroke(role, 2)
        .id(outline, which)
        .at(&shape)
        .grabs(carry + which)
        .click(change_to(static_cast<Form>((static_cast<int>(shape.form) + 1) % 3), pair_, which))
        .tip(cat(shape_op(which, shape), ". Drag it, or click for another form."));
    const bool inside = rect.w > 44 && rect.h > 44;
    const Point corner{rect.x + 14, rect.y + 14};
    const Point middle{rect.centre().x, rect.y + (inside ? 14.0F : -11.0F)};
    write(inside && shape.form == Form::box ? corner : middle, shape_names[which], role, 15);
  }

  void draw_handles(std::uint32_t which) {
    const Collider& shape = pair_.shapes[which];
    const Point centre = at(shape.x, shape.y);
    const Role role = shape_roles[which];
    if (shape.form == Form::point) return;
    if (shape.form == Form::circle)
      canvas_.circle(centre, 3).fill(role).id(knob, 2 + which).grabs(carry + which);
    const Point edge = at(shape.form == Form::box ? shape.x + shape.half_width : shape.x,
                          shape.y - shape.half_height);
    canvas_.circle(edge, 11).fill(role, 0.1F).id(knob, which).grabs(resize + which).control();
    canvas_.circle(edge, 4.5F)
        .radius(1)
        .fill(Role::paper)
        .stroke(role, 2)
        .id(knob, 4 + which)
        .grabs(resize + which)
        .control()
        .tip("Drag to resize");
  }

  void draw_line(const Working::Line& line, Role role) {
    const auto& values = line.values;
    if (line.is("nearest")) {
      canvas_.circle(at(values[0], values[1]), 4.5F).fill(role).id(construction, 0);
    } else if (line.is("offset")) {
      from_ = at(values[2], values[3]);
      to_ = at(values[2] + values[0], values[3] + values[1]);
      const Point corner{to_.x, from_.y};
      canvas_.line(from_, corner, role, 1.3F).dashed().id(construction, 1);
      canvas_.line(corner, to_, role, 1.3F).dashed().id(construction, 2);
      const std::string dx = cat(std::fabs(values[0]));
      const std::string dy = cat(std::fabs(values[1]));
      const float aside = (to_.x < from_.x ? -1.0F : 1.0F) * (7 + text_width(dy, 12) / 2);
      if (values[0] != 0)
        write({(from_.x + to_.x) / 2, from_.y + (to_.y > from_.y ? -11.0F : 12.0F)}, dx, role, 12);
      if (values[1] != 0) write({to_.x + aside, (from_.y + to_.y) / 2}, dy, role, 12);
    } else if (line.is("distance")) {
      canvas_.line(from_, to_, role, role == Role::accent ? 2.5F : 1.3F).id(construction, 3);
    } else if (line.is("reach")) {
      // The test starts from the circle, if only one of them is.
      const std::uint32_t first = pair_.shapes[0].form == Form::box ? 1 : 0;
      draw_radius(from_, to_, values[1], first);
      draw_radius(to_, from_, values[2], 1 - first);
    } else {
      draw_spans(line.is("span-x") ? 0 : 1, values[0], values[1], role);
    }
  }

  // Laid along the distance, and a little to one side of it.
  void draw_radius(Point from, Point towards, float radius, std::uint32_t which) {
    constexpr float aside = -2.5F;
    const float length = length_of(towards.x - from.x, towards.y - from.y);
    if (radius == 0) return;
    const Point way = length > 0
                          ? Point{(towards.x - from.x) / length, (towards.y - from.y) / length}
                          : Point{1, 0};
    const auto pixels = static_cast<float>(radius * layout_.viewport.scale);
    const Point start{from.x - way.y * aside, from.y + way.x * aside};
    canvas_
        .line(start, {start.x + way.x * pixels, start.y + way.y * pixels}, shape_roles[which], 3.5F)
        .id(construction, 4 + which);
    const float above = way.x >= 0 ? -13 : 13;
    write(
        {from.x + way.x * pixels / 2 - way.y * above, from.y + way.y * pixels / 2 + way.x * above},
        cat(radius), shape_roles[which], 12);
  }

  // Each shape's shadow on the axis, and a band over what they share or what lies between them.
  void draw_spans(int axis, float from, float to, Role role) {
    Bounds<float, 2> band = layout_.stage;
    band.min[axis] = std::min(from, to);
    band.max[axis] = std::max(from, to);
    Rect rect = layout_.rect_of(band);
    rect = rect.inset(std::min({0.0F, rect.w / 2 - 1, rect.h / 2 - 1}));
    Shape mark = canvas_.box(rect).radius(0).id(construction, 6 + axis);
    from > to ? mark.fill(role, 0.45F).hatched()
              : mark.fill(role, role == Role::accent ? 0.2F : 0.08F);
    for (std::uint32_t which = 0; which < 2; ++which) {
      const Rect shape = layout_.rect_of(pair_.shapes[which].bounds());
      const float lane = 3 + 7 * static_cast<float>(which);
      const Rect shadow = axis == 0 ? Rect{shape.x, frame_.bottom() - lane - 5, shape.w, 5}
                                    : Rect{frame_.x + lane, shape.y, 5, shape.h};
      const std::uint64_t id = 10 + 4 * (2 * axis + which);
      canvas_.box(shadow.inset(shape.w == 0 ? -1.5F : 0))
          .fill(shape_roles[which])
          .id(construction, id);
      for (const std::uint32_t end : {0U, 1U}) {
        const float x = end == 0 ? shape.x : shape.right();
        const float y = end == 0 ? shape.y : shape.bottom();
        const Point start = axis == 0 ? Point{x, shape.bottom()} : Point{shape.x, y};
        canvas_.line(start, axis == 0 ? Point{x, shadow.y} : Point{shadow.right(), y})
            .stroke(shape_roles[which], 1, 0.6F)
            .dashed()
            .id(construction, id + 1 + end);
      }
    }
    const std::string word = from > to ? "gap" : "shared";
    write(axis == 0 ? Point{rect.centre().x, frame_.y + 11}
                    : Point{frame_.right() - 28, rect.centre().y},
          word, role, 12);
  }

  void write(Point centre, const std::string& words, Role ink, float size) {
    labels_.write(centre, words,
                  {.size = size, .ink = ink, .align = Align::centre, .strong = true});
  }

  Canvas& canvas_;
  const Pair& pair_;
  const Layout& layout_;
  Rect frame_;
  Labels labels_;
  Point from_;  // the ends of the distance
  Point to_;
};

const char* verdict_of(const Working& working) {
  if (!working.touching) return working.count > 0 ? "testing" : "not tested yet";
  return *working.touching ? "touching" : "apart";
}

void draw_working(Canvas& canvas, Rect panel, const Working& working, bool roomy) {
  if (roomy) draw_heading(canvas, panel, "Do a and b touch?");
  const float pitch = std::min(32.0F, panel.h / 5);
  const float size = roomy ? 13 : 12;
  if (working.count == 0)
    return draw_paragraph(canvas, panel, "Drag a shape, or its square handle, to test them.",
                          {.control = true});
  for (std::uint32_t i = 0; i < working.count; ++i) {
    const float y = panel.cut_top(pitch).centre().y;
    const bool now = i + 1 == working.count && !working.touching;
    const auto [what, sum] = sum_of(working, i);
    canvas.text({panel.x, y}, what, {.size = 12, .ink = now ? Role::accent : Role::muted});
    canvas.text({panel.x + 88, y}, sum,
                {.size = size,
                 .ink = now ? Role::accent : Role::ink,
                 .mono = true,
                 .most_width = panel.w - 88});
  }
  if (!working.touching) return;
  const float y = panel.cut_top(pitch).centre().y;
  const Role role = *working.touching ? Role::bad : Role::good;
  canvas.box({panel.x + 88, y - 9 - (roomy ? 2.0F : 0), 92, roomy ? 22.0F : 18.0F})
      .tile(role)
      .label(verdict_of(working), 13, role)
      .strong();
  canvas.text({panel.x, y}, "so they are");
}

void draw_choices(Canvas& canvas, Rect rect, const Pair& pair) {
  for (std::uint32_t which = 0; which < 2; ++which) {
    Rect row = rect.cut_top(button_height);
    const Collider& shape = pair.shapes[which];
    canvas.text({row.x, row.centre().y}, cat(shape_names[which], " is a"),
                {.ink = shape_roles[which], .control = true});
    row.cut_left(42);
    for (const Form form : {Form::circle, Form::box, Form::point}) {
      Shape button = draw_button(canvas, row, form_names[static_cast<std::size_t>(form)],
                                 change_to(form, pair, which));
      if (form == shape.form)
        button.fill(shape_roles[which], 0.2F).stroke(shape_roles[which], 2).strong();
    }
  }
  draw_button(canvas, rect, "to the crowd", "tick 1");
}

}  // namespace

void draw_pair(Canvas& canvas, const Pair& pair) {
  const Layout layout(pair, canvas.view());
  Stage(canvas, pair, layout).draw();
  Rect panel = layout.rooms.panel;
  if (layout.rooms.beside && canvas.shows(Extra::ops))
    draw_choices(canvas, panel.cut_bottom(3 * button_height), pair);
  if (!panel.empty()) draw_working(canvas, panel, pair.working, layout.rooms.beside);
  canvas.note(cat("one pair · ", verdict_of(pair.working), " · grid of ", 10 * pair.window.unit));
}

// Whole units keep the sums easy to follow.
Reaction pair_reaction(const Pair& pair, const Gesture& gesture, const View& view) {
  if (gesture.kind != Gesture::Kind::drag && gesture.kind != Gesture::Kind::drop) return {};
  const Layout layout(pair, view);
  const double unit = pair.window.unit;
  const auto whole = [unit](double value, double low, double high) {
    return static_cast<float>(std::round(std::clamp(value, low, high) / unit) * unit);
  };
  const auto within = [&](double value, int axis) {
    return whole(value, layout.stage.min[axis] + unit, layout.stage.max[axis] - unit);
  };
  const auto half = [&](double size) {
    return whole(size, Window::least_half * unit, Window::most_half * unit);
  };
  const float x = within(layout.viewport.x_at(gesture.now), 0);
  const float y = within(layout.viewport.y_at(gesture.now), 1);
  const std::uint32_t which = gesture.handle % 2;
  Collider shape = pair.shapes[which];
  if (gesture.handle < resize) {
    shape.x = x;
    shape.y = y;
  } else if (shape.form == Form::box) {
    shape.half_width = half(std::fabs(x - shape.x));
    shape.half_height = half(std::fabs(y - shape.y));
  } else {
    shape.half_width = shape.half_height = half(length_of(x - shape.x, y - shape.y));
  }
  return {cat(shape_op(which, shape), "; test")};
}

}  // namespace cachewalk::collision_scene
