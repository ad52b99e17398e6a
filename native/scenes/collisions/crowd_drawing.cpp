// The crowd's pane: the bodies over the broad phase's cells, a body's search, and a tick's counts.
#include <algorithm>

#include "draw/legend.hpp"
#include "draw/looks.hpp"
#include "draw/ranking.hpp"
#include "draw/split.hpp"
#include "draw/sprites.hpp"
#include "draw/viewport.hpp"
#include "scenes/collisions/crowd_view.hpp"
#include "scenes/collisions/rooms.hpp"

namespace cachewalk::collision_scene {
namespace {

using Mark = LegendItem::Mark;

constexpr std::size_t most_shapes = 500;  // beyond it, bodies are sprites
constexpr std::size_t most_rays = 1000;
constexpr float least_cell = 6;      // pixels
constexpr float funnel_height = 90;  // of its five rows, at their lowest

enum CrowdShape : std::uint8_t { body_mark = 11, ring };

class Field {
 public:
  Field(Canvas& canvas, Rect frame, const CrowdView& crowd)
      : canvas_(canvas),
        crowd_(crowd),
        tally_(*crowd.tally),
        frame_(frame),
        viewport_(canvas.view(), frame, 0, 0, crowd.world.max[0], crowd.world.max[1]) {}

  void draw() {
    canvas_.set_home({viewport_.home});
    canvas_.clip(frame_);
    canvas_.box(rect_of(crowd_.world))
        .radius(0)
        .fill(Role::surface, 0.5F)
        .stroke(Role::muted, 1, 0.6F);
    if (crowd_.kind == Kind::grid) draw_grid();
    if (crowd_.kind == Kind::quadtree) draw_node(0, crowd_.world);
    if (tally_.keeping) draw_rays();
    draw_bodies();
    if (tally_.keeping) {
      const Rect own = rect_of(crowd_.bodies[tally_.searcher].shape.bounds());
      canvas_.circle(own.centre(), own.w / 2 * 1.3F + 4).current().id(ring, tally_.searcher);
    }
    canvas_.unclip();
  }

 private:
  [[nodiscard]] Rect rect_of(const Box2& box) const {
    return viewport_.to_pane(box.min[0], box.min[1], box.max[0], box.max[1]);
  }

  void rule(Point from, Point to) {
    if (meet(frame_, {from.x, from.y, to.x - from.x, to.y - from.y}))
      canvas_.line(from, to).stroke(Role::field3, 1, 0.3F);
  }

  void shade(const Box2& cells) { canvas_.box(rect_of(cells)).radius(0).fill(Role::field3, 0.22F); }

  void draw_grid() {
    const auto edge = [this](std::uint32_t cell, int axis) {
      return std::min(static_cast<float>(cell) * crowd_.cell_size, crowd_.world.max[axis]);
    };
    const CellBlock& block = crowd_.searched;
    if (tally_.keeping)
      shade({{edge(block.left, 0), edge(block.top, 1)},
             {edge(block.right + 1, 0), edge(block.bottom + 1, 1)}});
    if (crowd_.cell_size * viewport_.scale < least_cell) return;
    const Rect all = rect_of(crowd_.world);
    for (std::uint32_t column = 1; column < crowd_.columns; ++column) {
      const float x = viewport_.to_pane(edge(column, 0), 0).x;
      rule({x, all.y}, {x, all.bottom()});
    }
    for (std::uint32_t row = 1; row < crowd_.rows; ++row) {
      const float y = viewport_.to_pane(0, edge(row, 1)).y;
      rule({all.x, y}, {all.right(), y});
    }
  }

  void draw_node(std::uint32_t index, const Box2& cell) {
    const Rect rect = rect_of(cell);
    const std::uint32_t children = crowd_.nodes[index].children;
    if (!meet(frame_, rect)) return;
    if (children == 0 || rect.h < 2 * least_cell) {
      const auto holds = [&cell](const Box2& opened) {
        return opened.contains(cell) && cell.contains(opened);
      };
      if (tally_.keeping && std::ranges::any_of(tally_.opened, holds)) shade(cell);
      return;
    }
    for (int part = 0; part < 4; ++part) draw_node(children + part, cell.part(part));
    rule(rect.top_centre(), rect.bottom_centre());
    rule({rect.x, rect.centre().y}, {rect.right(), rect.centre().y});
  }

  void draw_rays() {
    const Point from = rect_of(crowd_.bodies[tally_.searcher].shape.bounds()).centre();
    const float alpha = tally_.tested.size() > 60 ? 0.28F : 0.75F;
    for (std::size_t i = 0; i < std::min(tally_.tested.size(), most_rays); ++i) {
      canvas_.line(from, rect_of(tally_.tested[i]).centre()).stroke(Role::accent, 1, alpha);
    }
  }

  // In a walk, those that have not had their turn are faint.
  [[nodiscard]] bool waiting(std::uint32_t index) const {
    return crowd_.walking && tally_.keeping && index > tally_.searcher;
  }

  void draw_bodies() {
    std::vector<std::uint32_t> seen;
    for (std::uint32_t i = 0; i < crowd_.bodies.size(); ++i) {
      if (meet(frame_, rect_of(crowd_.bodies[i].shape.bounds()))) seen.push_back(i);
    }
    if (seen.size() > most_shapes) {
      draw_sprites(seen, Form::circle);
      return draw_sprites(seen, Form::box);
    }
    for (const std::uint32_t i : seen) {
      const Body& body = crowd_.bodies[i];
      const Rect rect = rect_of(body.shape.bounds());
      const bool solid = body.touching > 0 && rect.w < frame_.h / 5;
      const Role role = body.touching > 0 ? Role::bad : waiting(i) ? Role::muted : Role::field0;
      const float tint = waiting(i) || body.touching > 0 ? 0.1F : 0.25F;
      canvas_.box(rect)
          .radius(body.shape.form == Form::box ? 0 : rect.w / 2)
          .fill(role, solid ? 0.9F : tint)
          .stroke(role, 1, waiting(i) ? 0.4F : 1)
          .id(body_mark, i)
          .at(&body)
          .tip(cat("Body ", i, ": ", counted(body.touching, "contact")));
    }
  }

  void draw_sprites(const std::vector<std::uint32_t>& seen, Form form) {
    std::vector<SpriteValues> values;
    for (const std::uint32_t i : seen) {
      const auto& [shape, vx, vy, touching] = crowd_.bodies[i];
      if (shape.form != form) continue;
      const bool giant = shape.half_width > 20;
      const float opacity = waiting(i) || giant ? 0.25F : touching > 0 ? 1 : 0.55F;
      values.push_back({{shape.x, shape.y},
                        2 * shape.half_width,
                        opacity,
                        touching > 0 ? 0.0F : 1.0F,
                        {vx, vy}});
    }
    if (values.empty()) return;
    Population sprites = gather_sprites(canvas_, values);
    sprites.sprite = form == Form::box ? Population::Sprite::square : Population::Sprite::dot;
    sprites.size_scale = static_cast<float>(viewport_.scale);
    sprites.motion_scale = crowd_.walking ? 0.0F : 1.0F;
    viewport_.place(sprites);
    static_assert(static_cast<int>(Role::bad) + 1 == static_cast<int>(Role::field0));
    canvas_.population(sprites, Role::bad);
    const std::span<ByteRange> owners = canvas_.owners();
    auto owner = owners.begin();
    for (auto i = seen.begin(); owner != owners.end(); ++i) {
      const Body& body = crowd_.bodies[*i];
      if (body.shape.form == form) *owner++ = {address_of(&body), sizeof(Body)};
    }
  }

  Canvas& canvas_;
  const CrowdView& crowd_;
  const Tally& tally_;
  Rect frame_;
  Viewport viewport_;
};

// From all the pairs there are, down to those that touch, on one scale.
void draw_funnel(Canvas& canvas, Rect rect, const CrowdView& crowd) {
  std::vector<Rank> rows;
  const auto add = [&rows](const char* name, std::uint64_t count, Role role) {
    rows.push_back({.name = name, .figure = grouped(count), .count = count, .role = role});
  };
  const Tally& tally = *crowd.tally;
  add("pairs of bodies", crowd.all_pairs(), Role::field7);
  if (crowd.kind == Kind::quadtree)
    add("broad phase: cells tested", tally.cell_tests, Role::field3);
  add("broad phase: bounds tested", tally.bounds_tests, Role::accent);
  add("narrow phase: exact tests", tally.exact_tests, Role::field0);
  add("contacts", crowd.contacts.size(), Role::bad);
  draw_ranking(canvas, rect, "", rows, 44);
}

std::vector<LegendItem> legend_of(const CrowdView& crowd, bool wide) {
  std::vector<LegendItem> legend{
      {"touching", Role::bad, Mark::solid},
      {wide ? "one body's tests" : "a body's tests", Role::accent, Mark::line}};
  if (crowd.kind != Kind::all_pairs)
    legend.push_back({wide ? "the cells it searches" : "its cells", Role::field3});
  if (wide) legend.insert(legend.begin(), {"body", Role::field0});
  return legend;
}

}  // namespace

void draw_crowd(Canvas& canvas, const CrowdView& crowd) {
  auto [stage, panel, beside] = Rooms(canvas.view(), funnel_height + legend_room(canvas));
  if (!canvas.shows_counts()) {
    stage = canvas.area();
    if (!is_low(stage)) draw_legend(canvas, stage, legend_of(crowd, !is_narrow(stage)), 1);
  } else if (panel.empty()) {
    canvas.note(counted(crowd.tally->bounds_tests + crowd.tally->cell_tests, "test"));
  } else {
    canvas.note(
        cat(counted(crowd.bodies.size(), "body", "bodies"), " · tick ", grouped(crowd.tick)));
    draw_legend(canvas, beside ? stage : panel, legend_of(crowd, beside), beside ? 2 : 1);
    if (beside) {
      draw_heading(canvas, panel, crowd.walking ? "In this tick, so far" : "In one tick");
      Rect row = panel.cut_bottom(button_room(canvas));
      draw_button(canvas, row, "body by body", "walk");
      draw_button(canvas, row, "to one pair", "test");
    }
    draw_funnel(canvas, panel, crowd);
  }
  canvas.allow(Canvas::Navigation::pan);
  Field(canvas, stage, crowd).draw();
}

}  // namespace cachewalk::collision_scene
