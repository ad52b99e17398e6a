// One struct being laid out: a table of its fields, its bytes, an array of it across cache lines,
// and the other targets. What there is no room for is left out, from the end of that list.
#include <algorithm>
#include <numeric>

#include "draw/grid.hpp"
#include "draw/legend.hpp"
#include "draw/looks.hpp"
#include "draw/split.hpp"
#include "engine/rounding.hpp"
#include "scenes/struct/byte_grid.hpp"
#include "scenes/struct/field_table.hpp"

namespace cachewalk::struct_scene {
namespace {

constexpr std::size_t most_in_key = 8;
constexpr float least_height_with_key = 250;
constexpr float least_width_of_two = 290;
constexpr float least_width_with_alignments = 420;
constexpr float array_height = 60;
constexpr float targets_height = 6 + heading_height + target_count * 18;

class LayoutDrawing {
 public:
  LayoutDrawing(Canvas& canvas, const StructView& view, const Step& step)
      : canvas_(canvas),
        view_(view),
        slots_(view.anatomy->slots),
        goal_(*view.goal),
        current_(member_placed(step)),
        area_(canvas.area()) {}

  void draw() {
    canvas_.note(cat(view_.target_name(), " · ", grouped(goal_.extent.size), " B · aligned to ",
                     goal_.extent.align));
    draw_assumptions();
    // No legend can stand in for the table of these, so it goes beside the bytes or below them.
    const bool needs_table = view_.nested || (canvas_.shows_details() &&
                                              (slots_.size() > most_in_key || view_.is_binary()));
    const auto [table, rest] =
        split_across(area_, {optional(215, 320).weighted(0.2F), grow(needs_table ? 290 : 360)}, 22);
    area_ = rest;
    if (!table.empty()) table_ = draw_field_table(canvas_, table, view_, current_);
    // Where there is no table to name the colours, a legend does.
    const bool has_key = table.empty() && !needs_table && slots_.size() <= most_in_key &&
                         area_.h >= least_height_with_key;
    Canvas unseen(canvas_.view());
    const float key_height = has_key ? draw_key(unseen, area_) : 0;
    area_.h -= key_height;
    // The bytes get what the rest leaves them. If that is too little, the pane scrolls.
    const auto [room, targets, array] =
        split(area_, {grow(120),
                      optional(targets_height).when(canvas_.shows_counts() && !view_.is_binary()),
                      optional(array_height).when(view_.count > 0 && canvas_.shows_details())});
    const float taken = draw_bytes(room);
    area_.cut_top(std::clamp(room.h, taken, taken + 24));
    if (!array.empty()) draw_array(area_.cut_top(array.h));
    if (!targets.empty())
      draw_targets(area_.cut_top(std::clamp(area_.h, targets.h, targets.h + 40)));
    area_.h = std::max(area_.h, 0.0F) + key_height;
    if (has_key) draw_key(canvas_, area_);
    canvas_.need_height(area_.bottom() + 10);
    if (table.empty() && needs_table) {
      draw_field_table(canvas_, {area_.x, area_.y + 12, area_.w, 0}, view_, ~0U);
    }
  }

 private:
  [[nodiscard]] bool placed(const Slot& slot) const {
    return view_.places[slot.member] != abi::unplaced;
  }
  [[nodiscard]] BitRange range_of(const Slot& slot) const {
    return slot.range.moved(view_.places[slot.member]);
  }

  // What the sizes rest on, besides the text and the target.
  void draw_assumptions() {
    std::string text;
    if (view_.declaration().uses_library)
      text = cat("std:: types are as in ", library_of(view_.anatomy->target), ". ");
    for (const std::string& each : view_.assumptions) text += each + " ";
    if (text.empty()) return;
    const Rect row = area_.cut_top(18);
    canvas_.text({row.x, row.y + 7}, text, {.size = 11, .most_width = row.w});
    canvas_.box(row).tip(text);
  }

  // Returns its height.
  float draw_key(Canvas& canvas, Rect rect) const {
    std::vector<LegendItem> items;
    for (const Slot& slot : slots_) items.push_back({slot.name, slot.role});
    items.push_back({"padding", Role::muted, LegendItem::Mark::hatched});
    const float before = rect.h;
    draw_legend(canvas, rect, items);
    return before - rect.h;
  }

  // Over the bytes: what they are, and once that is known, how many.
  void head_bytes(Rect& room, const std::string& name, const Arrangement* whole) {
    if (whole == nullptr) return draw_heading(canvas_, room, name);
    const Bytes size = whole->extent.size;
    const std::string sized = cat(name, ": ", amount(size * 8));
    const std::string padding =
        cat(whole->padding == 0 ? "no" : cat(grouped(whole->padding), " of them"), " padding");
    if (text_width(sized, 12.5F) + 8 + text_width(padding, 11) <= room.w)
      return draw_heading(canvas_, room, sized, padding);
    draw_heading(canvas_, room, cat(name, ": ", grouped(size), " B"));
  }

  // While fields are reordered, the declared order stands beside them. Returns the height taken.
  float draw_bytes(Rect area) {
    const Arrangement& declared = view_.anatomy->declared;
    const bool two = view_.phase == Phase::reordering && goal_.order != declared.order &&
                     area.w >= least_width_of_two;
    auto [beside, room] = split_across(area, {grow().when(two), grow()}, 14);
    head_bytes(room, two ? "reordered" : cat(view_.declaration().name, " on ", view_.target_name()),
               view_.settled ? &goal_ : nullptr);
    const Bytes row_bytes = ByteGrid::row_bytes_for(view_, two ? declared : goal_, room);
    ByteGrid grid(view_, goal_, row_bytes, table_.start);
    std::size_t rows = grid.row_count();
    float height = 0;
    if (two) {
      ByteGrid before(view_, declared, row_bytes, table_.start);
      rows = std::max(rows, before.row_count());
      head_bytes(beside, "as declared", &declared);
      height = before.place(canvas_, beside, rows);
      before.linked = !view_.settled && view_.count > 0;
      before.draw_padding(declared.ranges, declared.extent.size * 8, false);
      for (std::uint32_t i = 0; i < slots_.size(); ++i) {
        before.draw_field(i, declared.ranges[i], placed(slots_[i]), false);
      }
    } else {
      grid.origins = table_.origins;
    }
    height = std::max(height, grid.place(canvas_, room, rows));
    grid.linked = view_.count > 0 && (view_.settled || view_.phase == Phase::laying_out);

    std::vector<BitRange> taken;
    const Bits whole = goal_.extent.size * 8;
    Bits end = view_.settled ? whole : 0;
    for (const Slot& slot : slots_) {
      if (placed(slot)) end = std::max(end, taken.emplace_back(range_of(slot)).end());
    }
    grid.draw_empty({end, whole - std::min(end, whole)});
    grid.draw_padding(taken, end, true);
    for (std::uint32_t i = 0; i < slots_.size(); ++i) {
      if (placed(slots_[i]))
        grid.draw_field(i, range_of(slots_[i]), false, slots_[i].member == current_);
    }
    return heading_height + height;
  }

  // One struct to scale, without labels. `limit` cuts it off.
  void draw_bar(std::size_t target, Rect rect, float limit, std::uint32_t which) {
    const Anatomy& anatomy = view_.anatomies[target];
    const Arrangement& arrangement = view_.arrangements[target];
    const float scale = rect.w / static_cast<float>(std::max<Bits>(8, arrangement.extent.size * 8));
    const auto piece = [&](BitRange range) {
      const float x = rect.x + static_cast<float>(range.first) * scale;
      const float width = std::min(static_cast<float>(range.count) * scale, limit - x);
      return Rect{x, rect.y, width > 3 ? width - 1 : width, rect.h};
    };
    for (const BitRange gap : gaps_between(arrangement.ranges, {0, arrangement.extent.size * 8})) {
      if (piece(gap).w >= 1) canvas_.box(piece(gap)).radius(0).fill(Role::muted, 0.6F).hatched();
    }
    for (std::uint32_t i = 0; i < anatomy.slots.size(); ++i) {
      const Rect place = piece(arrangement.ranges[i]);
      if (place.w < 0.3F) continue;
      Shape shape = canvas_.box(place)
                        .radius(1.5F)
                        .fill(anatomy.slots[i].role, 0.62F)
                        .id(bar_id, which * 4096 + i);
      if (which < target_count) {
        shape.tip(cat(anatomy.target_name, ": ",
                      slot_tip(anatomy.slots[i], arrangement.ranges[i], view_.line)));
      } else {
        const Bytes start = (which - target_count) * arrangement.extent.size;
        shape.at_bytes(view_.arrays[0] + start + arrangement.ranges[i].offset(),
                       arrangement.ranges[i].bytes());
      }
    }
  }

  void draw_array(Rect rect) {
    const std::size_t target = view_.target();
    const Bytes size = view_.arrangements[target].extent.size;
    const Bytes line = view_.line;
    // The pattern repeats once an element starts at a line's start again.
    const Bytes period = line / std::gcd(size, line);
    Bytes crossing = 0;
    for (Bytes i = 0; i < period; ++i)
      crossing += i * size % line + size > abi::round_up(size, line) ? 1 : 0;
    const std::string verdict =
        size <= line ? crossing == 0
                           ? "none is split"
                           : cat(percent(crossing, period),
                                 is_narrow(rect) ? " are split" : " of them span two lines")
                     : cat("each spans ", divided_up(size, line),
                           crossing > 0 ? cat(" or ", divided_up(size, line) + 1) : "");
    rect.cut_top(6);
    draw_heading(canvas_, rect, is_narrow(rect) ? "array" : "an array of them",
                 cat("in ", line, is_narrow(rect) ? " B lines: " : "-byte cache lines: ", verdict));
    rect.cut_top(1);
    const Bytes wanted =
        std::max<Bytes>(fitting(rect.w, 128) * line, abi::round_up(2 * size, line));
    const Bytes span = std::min(wanted, abi::round_up(size * view_.count, line));
    const float scale = rect.w / static_cast<float>(span);
    const float width = static_cast<float>(size) * scale;
    const Rect bar = rect.cut_top(16);
    for (std::uint32_t i = 0; i < std::min(view_.count, 256U) && i * size < span; ++i) {
      const float x = bar.x + static_cast<float>(i) * width;
      const float right = std::min(x + width - 2, bar.right());
      draw_bar(target, {x, bar.y, width, bar.h}, bar.right(), target_count + i);
      canvas_.line({x + 1, bar.bottom() + 3}, {right, bar.bottom() + 3}).id(line_id, i);
      if (right - x < 26) continue;
      canvas_.text({(x + right) / 2, bar.bottom() + 11}, cat("[", i, "]"),
                   {.size = 11, .align = Align::centre, .mono = true});
    }
    if (static_cast<float>(line) * scale < 14) return;
    for (Bytes at = 0; at <= span; at += line) {
      const float x = bar.x + static_cast<float>(at) * scale - 0.5F;
      canvas_.line({x, bar.y - 4}, {x, bar.bottom() + 6}, Role::ink, 1.5F).dashed();
    }
  }

  void draw_targets(Rect rect) {
    rect.cut_top(6);
    draw_heading(canvas_, rect, "the same code on each target");
    Bytes largest = 1;
    for (const Arrangement& each : view_.arrangements)
      largest = std::max(largest, each.extent.size);
    const bool wide = rect.w >= least_width_with_alignments;
    const float figures =
        text_width(cat(grouped(largest), wide ? " B, align 16" : " B"), 11, true) + 12;
    const Grid grid(rect,
                    {.rows = {target_count, 0, 0}, .columns = {1, 0, 0, unlimited}, .gap = 0});
    for (auto [target, column, row] : grid) {
      const Anatomy& anatomy = view_.anatomies[target];
      const abi::Extent& extent = view_.arrangements[target].extent;
      const Role ink = &anatomy == view_.anatomy ? Role::ink : Role::muted;
      Shape back = canvas_.box(row.inset(-4, 0)).radius(4);
      if (&anatomy == view_.anatomy) back.fill(Role::surface).id(target_id);
      anatomy.works() ? back.click(cat("set target=", target_names[target]))
                      : back.tip(anatomy.fault);
      canvas_.text({row.cut_left(84).x, row.centre().y}, target_names[target],
                   {.size = 11, .ink = ink, .mono = true});
      if (!anatomy.works()) {
        canvas_.text({row.x, row.centre().y}, cause_of(anatomy.fault),
                     {.size = 11, .ink = Role::bad, .most_width = row.w});
        continue;
      }
      canvas_.text({row.cut_right(figures).x + 10, row.centre().y},
                   cat(grouped(extent.size), " B", wide ? cat(", align ", extent.align) : ""),
                   {.size = 11, .ink = ink, .mono = true});
      const float width = row.w * static_cast<float>(extent.size) / static_cast<float>(largest);
      draw_bar(target, {row.x, row.y + 3, width, row.h - 6}, row.right(), target);
    }
  }

  Canvas& canvas_;
  const StructView& view_;
  const std::vector<Slot>& slots_;
  const Arrangement& goal_;
  std::uint32_t current_;
  Rect area_;
  FieldTable table_;
};

}  // namespace

void draw_layout(Canvas& canvas, const StructView& view, const Step& step) {
  LayoutDrawing(canvas, view, step).draw();
}

}  // namespace cachewalk::struct_scene
