// The frames at the left and the exhibits at the right; in a narrow pane, the frames on top.
#include "objects/picture.hpp"

#include <algorithm>

#include "draw/legend.hpp"
#include "draw/looks.hpp"
#include "objects/arrows.hpp"
#include "objects/frame_column.hpp"
#include "objects/frame_strip.hpp"
#include "objects/hanging.hpp"
#include "objects/survey.hpp"

namespace cachewalk {
namespace picture {
namespace {

constexpr float least_width_for_column = 540;
constexpr float least_height_for_legend = 330;
constexpr float freed_by_heading = exhibit_heading_height - 8;
constexpr float gutter_width = 44;
constexpr float widest_lone_column = 380;

// The fields that the exhibit tells apart by colour, at the end of its heading if they fit.
void draw_key(Easel& easel, Rect row, const Exhibit& exhibit) {
  std::vector<Leaf> key = exhibit.key();
  // An array's elements share its colour.
  std::erase_if(key, [](const Leaf& leaf) { return leaf.lane > 0; });
  for (Leaf& leaf : key) {
    if (leaf.lanes > 0) leaf.name.erase(leaf.name.rfind('['));
  }
  float width = 0;
  for (const Leaf& leaf : key) width += text_width(leaf.name, 11, true) + 20;
  if (width > row.w || key.size() < 2 || !easel.canvas.shows(Extra::legend)) return;
  for (const Leaf& leaf : key) {
    const Rect swatch{row.x, row.y + 4, 9, 9};
    const std::uint64_t identity =
        blend(exhibit.identity, leaf.field.offset * 8 + leaf.field.bit_offset);
    easel.canvas.box(swatch).tile(leaf.role).id(dot_id, identity);
    easel.obstacles.push_back(swatch);
    easel
        .write({swatch.right() + 3, swatch.centre().y}, leaf.name,
               {11, Role::muted, Align::left, true})
        .id(tag_id, identity);
    row.cut_left(text_width(leaf.name, 11, true) + 20);
  }
}

void draw_exhibit_heading(Easel& easel, Rect room, const Exhibit& exhibit) {
  Rect row = room.cut_top(exhibit_heading_height);
  const float y = row.y + 8.5F;
  const float name = std::min(text_width(exhibit.name, 12.5F) + 2, row.w);
  easel.write({row.x, y}, exhibit.name, {.ink = Role::ink, .strong = true, .most_width = name})
      .id(words_id, blend(exhibit.identity, 1));
  row.cut_left(name + 7);
  // The clauses after the type say more than it does.
  std::string detail = exhibit.detail;
  const std::size_t clause = detail.find(" · ");
  if (text_width(detail, 11) > row.w && clause != std::string::npos)
    detail.erase(0, detail.find(' ', clause + 1) + 1);
  if (text_width(detail, 11) > row.w) detail = detail.substr(0, detail.find(" · "));
  if (row.w > 30)
    easel.write({row.x, y}, detail, {.size = 11, .most_width = row.w})
        .id(words_id, blend(exhibit.identity, 2));
  row.cut_left(text_width(detail, 11) + 16);
  draw_key(easel, row, exhibit);
  if (exhibit.alert.empty()) return;
  easel
      .write({room.x, room.y + 4}, exhibit.alert,
             {.size = 11, .ink = Role::bad, .most_width = room.w})
      .id(words_id, blend(exhibit.identity, 3));
}

// Returns how far down they reach.
float draw_exhibits(Easel& easel, Rect area, const std::vector<Exhibit*>& exhibits) {
  const bool has_headings =
      easel.canvas.shows(Extra::headings) || exhibits.size() > 1 || !exhibits[0]->alert.empty();
  if (!has_headings) area = {area.x, area.y - freed_by_heading, area.w, area.h + freed_by_heading};
  const Hanging hanging = hang(exhibits, area, easel.viewing.options.is_selective());
  float bottom = area.bottom();
  for (const auto& [exhibit, heading, body] : hanging.hung) {
    if (has_headings) draw_exhibit_heading(easel, heading, *exhibit);
    exhibit->draw(easel, body, hanging.scale);
    bottom = std::max(bottom, body.bottom());
  }
  if (!hanging.footnote.empty() && bottom <= area.bottom()) {
    std::string names;
    for (const Exhibit* const exhibit : hanging.left_out)
      names += cat(names.empty() ? "" : ", ", exhibit->name);
    easel.write({area.x, hanging.footnote.y + 10}, "No room for " + names,
                {.size = 11, .most_width = area.w});
  }
  return bottom;
}

// A container that has no cell of its own gets its arrow from the node that it lies in.
void add_arrows_from_holders(Easel& easel) {
  for (const auto& [container, exhibit] : easel.nested) {
    const std::uint64_t address = container.first;
    Exhibit* const holder = easel.viewing.claims.at(address);
    const bool has_arrow = std::ranges::count(easel.pointers, exhibit, &Pointer::exhibit) > 0;
    if (holder == nullptr || &holder->outermost() == exhibit || has_arrow) continue;
    if (const std::optional<Rect> from = easel.place_of({.address = address})) {
      easel.pointers.push_back(
          {.from = from, .exhibit = exhibit, .identity = exhibit->identity, .source = holder});
    }
  }
}

void add_cursors(Easel& easel) {
  for (const DirectedArray& array : easel.viewing.directed) {
    for (const auto& [name, index, is_written] : array.cursors()) {
      easel.pointers.push_back({.kind = Pointer::Kind::variable,
                                .target = array.series.at(easel.viewing.world, index),
                                .identity = blend(array.series.address, hash_text(name)),
                                .mark = {.written = is_written},
                                .name = name,
                                .is_current = true});
    }
  }
}

// Of the strip. It does not depend on the variables, so that the exhibits keep still.
float strip_lines(Rect area, const PictureOptions& options) {
  const float usual = std::clamp(std::floor(area.h / 125), 1.0F, 5.0F);
  if (!options.is_selective()) return usual;
  // One that has a shape is an exhibit.
  const auto values = static_cast<float>(std::ranges::count_if(
      options.drawings->listed_values, [](const Drawing* each) { return each->forms.empty(); }));
  return values == 0 ? 0 : std::min(usual, std::ceil((values * 70) / area.w));
}

void draw_marks_legend(Easel& easel, Rect strip, const Exhibit& first) {
  using Sign = LegendItem::Mark;
  const std::vector<Leaf> key = first.key();
  const Role role = key.empty() ? first.role : key[0].role;
  std::vector<LegendItem> items{{"written", Role::accent, Sign::outline},
                                {"read", Role::ink, Sign::outline},
                                {"miss", Role::bad, Sign::miss},
                                {"vivid: in the cache", role, Sign::solid}};
  if (easel.viewing.options.shows_footprints && !easel.has_wear) {
    items = {{"used", role, Sign::solid},
             {"in the cache", role, Sign::tile},
             items[2],
             items[0],
             items[1]};
  }
  if (easel.has_wear) items.push_back({"has missed", Role::bad, Sign::tile});
  draw_legend(easel.canvas, strip, items, 1);
}

}  // namespace
}  // namespace picture

bool PictureOptions::is_selective() const { return drawings != nullptr && drawings->is_selective; }

void draw_world(Canvas& canvas, Rect area, const World& world, const PictureOptions& options) {
  using namespace picture;
  Viewing viewing(world, options);
  const Survey survey(viewing);
  Easel easel(canvas, viewing);
  easel.nested = survey.opened();
  if (survey.exhibits.empty() && survey.frames.empty()) {
    draw_placeholder(canvas, area,
                     options.has_only_blocks ? "no region is named now" : "no call is running");
    return;
  }
  const bool has_legend =
      area.h >= least_height_for_legend && !survey.exhibits.empty() && canvas.shows(Extra::legend);
  Rect legend = has_legend ? area.cut_bottom(legend_height) : Rect{};
  const Rect all = area;
  const bool has_frames = !survey.frames.empty();
  const bool has_column =
      (area.w >= least_width_for_column && !options.is_selective()) || survey.exhibits.empty();
  Rect frames;
  if (has_frames && survey.exhibits.empty()) {
    frames = area.inset(std::max(0.0F, area.w - widest_lone_column) / 2, 0);
  } else if (has_frames && has_column) {
    frames = area.cut_left(std::clamp(area.w * 0.26F, 165.0F, 270.0F));
    area.cut_left(gutter_width);
    legend.cut_left(frames.w + gutter_width);
    frames.h += legend.h;
  } else if (has_frames) {
    frames = area.cut_top(strip_lines(area, options) * strip_line_height);
    area.cut_top(2);
  }
  const float bottom =
      survey.exhibits.empty() ? area.bottom() : draw_exhibits(easel, area, survey.exhibits);
  const float overflow = bottom - area.bottom();
  if (overflow > 8) canvas.need_height(canvas.view().height + overflow);
  if (has_frames) (has_column ? draw_frame_column : draw_frame_strip)(easel, frames, survey.frames);
  add_arrows_from_holders(easel);
  add_cursors(easel);
  easel.let_values_travel();
  draw_arrows(easel, {all.x - 10, all.y - 2, all.w + 20, all.h + overflow + 8});
  if (has_legend) draw_marks_legend(easel, legend.moved(0, overflow), *survey.exhibits[0]);
}

}  // namespace cachewalk
