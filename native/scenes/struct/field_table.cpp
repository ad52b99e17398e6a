#include "scenes/struct/field_table.hpp"

#include <algorithm>
#include <cmath>

#include "draw/legend.hpp"
#include "draw/looks.hpp"
#include "draw/split.hpp"
#include "engine/ops.hpp"
#include "engine/rounding.hpp"

namespace cachewalk::struct_scene {
namespace {

constexpr std::size_t page_rows = 200;
constexpr float least_row_height = 17;
constexpr float head_and_legend = 22 + 26;

class TableDrawing {
 public:
  TableDrawing(Canvas& canvas, const StructView& view, std::uint32_t current)
      : canvas_(canvas),
        view_(view),
        slots_(view.anatomy->slots),
        goal_(*view.goal),
        current_(current),
        figures_(std::max(35.0F, text_width(cat(goal_.extent.size, ".7"), 12, true) + 4)) {}

  FieldTable draw(Rect rect) {
    std::vector<LegendItem> legend{{"padding", Role::muted, LegendItem::Mark::hatched}};
    if (!is_low(rect) && canvas_.shows_details())
      legend.push_back({"cache line's edge", Role::ink, LegendItem::Mark::dashed});
    std::vector<Row> rows = rows_of(view_.nested || canvas_.shows_details());
    const bool fits =
        static_cast<float>(rows.size() + 1) * least_row_height <= rect.h - head_and_legend;
    if (!fits && !view_.nested && !view_.is_binary()) rows = rows_of(false);
    const std::size_t pages = std::max<std::size_t>(1, divided_up(rows.size(), page_rows));
    const std::size_t page = page_of(rows, pages);
    const std::span shown = std::span(rows).subspan(
        page * page_rows, std::min(page_rows, rows.size() - page * page_rows));
    const auto count = static_cast<float>(shown.size() + (pages > 1 ? 2 : 0));
    const float pitch =
        std::clamp(std::floor((rect.h - head_and_legend) / (count + 1)), least_row_height, 30.0F);
    rect.h = std::max(rect.h, head_and_legend + pitch * count + 18);
    canvas_.need_height(rect.bottom() + 10);
    draw_legend(canvas_, rect, legend);
    draw_head(rect.cut_top(heading_height - 1));
    rect.cut_top(4);

    table_.origins.resize(slots_.size());
    if (page > 0) table_.start = goal_.ranges[shown.front().slot].first;
    if (pages > 1) draw_turn(rect.cut_top(pitch), page, pages);
    for (const Row& row : shown) {
      const Rect room = rect.cut_top(pitch);
      if (row.leaf != nullptr) draw_member(room, row.slot, *row.leaf);
      if (row.leaf == nullptr) row.is_edge ? draw_edge(room, row.slot) : draw_field(room, row.slot);
    }
    if (pages > 1) draw_turn(rect.cut_top(pitch), page, pages);
    return std::move(table_);
  }

 private:
  struct Row {
    std::uint32_t slot = 0;
    const Leaf* leaf = nullptr;
    bool is_edge = false;  // it names the cache line in which the slot begins
  };

  [[nodiscard]] Bytes line_of(std::uint32_t slot) const {
    return goal_.ranges[slot].offset() / view_.line;
  }
  [[nodiscard]] bool placed(const Slot& slot) const {
    return view_.places[slot.member] != abi::unplaced;
  }

  [[nodiscard]] std::vector<Row> rows_of(bool nested) const {
    std::vector<Row> rows;
    Bytes line = 0;
    for (const std::uint32_t index : goal_.by_offset) {
      if (std::exchange(line, line_of(index)) != line_of(index) && canvas_.shows_details()) {
        rows.push_back({.slot = index, .is_edge = true});
      }
      rows.push_back({index});
      for (const Leaf& leaf : slots_[index].leaves) {
        if (nested && leaf.path != slots_[index].part->name) rows.push_back({index, &leaf});
      }
    }
    return rows;
  }

  [[nodiscard]] std::size_t page_of(const std::vector<Row>& rows, std::size_t pages) const {
    const auto is_current = [this](const Row& row) { return slots_[row.slot].member == current_; };
    const auto found = std::ranges::find_if(rows, is_current);
    if (found != rows.end()) return static_cast<std::size_t>(found - rows.begin()) / page_rows;
    return std::min<std::size_t>(view_.page, pages) - 1;
  }

  // Takes their room off the row.
  void draw_figures(Rect& row, const std::string& offset, const std::string& size,
                    TextStyle style) {
    style.align = Align::right;
    canvas_.text({row.right() - figures_ - 4, row.centre().y}, offset, style);
    canvas_.text({row.right() - 4, row.centre().y}, size, style);
    row.cut_right(2 * figures_ + 4);
  }

  void draw_place(Rect& row, const Slot& slot, BitRange within, bool in_bits, Role ink) {
    const BitRange range = placed(slot) ? within.moved(view_.places[slot.member]) : within;
    const std::string offset =
        in_bits ? cat(range.offset(), ".", range.first % 8) : cat(range.offset());
    draw_figures(row, placed(slot) ? offset : "",
                 in_bits ? cat(":", range.count) : cat(range.bytes()), {.ink = ink, .mono = true});
  }

  void draw_head(Rect head) {
    canvas_.line({head.x, head.bottom()}, {head.right(), head.bottom()}, Role::line);
    Rect names = head.moved(0, -1);
    draw_figures(names, "offset", "size", {.size = 11});
    head.w = names.w;
    draw_heading(canvas_, head, view_.declaration().name);
  }

  void draw_turn(Rect row, std::size_t page, std::size_t pages) {
    const std::size_t next = (page + 1) % pages + 1;
    canvas_.box(row.inset(0, 1))
        .radius(4)
        .fill(Role::accent, 0.1F)
        .click(cat("set page=", next))
        .label(cat("page ", page + 1, " of ", pages, ": go to ", next), 11, Role::ink);
  }

  void draw_edge(Rect row, std::uint32_t slot) {
    const std::string text = cat("cache line ", line_of(slot));
    const float y = row.centre().y;
    canvas_.text({row.x + 4, y}, text, {.size = 11});
    canvas_.line({row.x + text_width(text, 11) + 12, y}, {row.right() - 4, y}, Role::muted)
        .dashed();
  }

  void draw_member(Rect row, std::uint32_t index, const Leaf& leaf) {
    const Slot& slot = slots_[index];
    const BitRange range = leaf.range.moved(goal_.ranges[index].first);
    canvas_.box(row)
        .click("loop " + op_word(leaf.path))
        .tip(cat(leaf.part->spelling, " ", leaf.path, ": ", amount(range.count), " at offset ",
                 range.offset(), ", in cache line ", range.offset() / view_.line));
    draw_place(row, slot, leaf.range.moved(slot.range.first), leaf.part->member.width > 0,
               Role::muted);
    canvas_.line({row.x + 9, row.y}, {row.x + 9, row.bottom()}, slot.role);
    row.cut_left(20);
    canvas_.text({row.x, row.centre().y},
                 std::string_view(leaf.path).substr(slot.part->name.size()),
                 {.mono = true, .most_width = row.w});
  }

  void draw_field(Rect row, std::uint32_t index) {
    const Slot& slot = slots_[index];
    Shape back = canvas_.box(row)
                     .radius(4)
                     .id(row_id, index * 4)
                     .tip(slot_tip(slot, goal_.ranges[index], view_.line));
    back.fill(Role::accent, slot.member == current_ ? 0.16F : 0);
    if (slot.range.count > 0) back.click(view_.toggling(index));
    draw_place(row, slot, slot.range, slot.is_bit_field(), Role::ink);
    const Rect swatch = row.cut_left(20);
    table_.origins[index] = swatch.centre();
    canvas_.box({swatch.x + 4, swatch.centre().y - 5, 10, 10})
        .radius(2)
        .fill(slot.role, 0.85F)
        .id(row_id, index * 4 + 1);
    const float name = std::min(row.w, text_width(slot.name, 12, true) + 1);
    canvas_
        .text({row.x, row.centre().y}, slot.name,
              {.ink = Role::ink, .mono = true, .most_width = name})
        .id(row_id, index * 4 + 2);
    if (row.w - name < 36) return;
    std::string note = cat(slot.part->spelling, slot.is_vptr() ? "in " : " in ", slot.owner);
    if (slot.owner.empty() || text_width(note, 11) > row.w - name - 7) note = slot.part->spelling;
    canvas_
        .text({row.x + name + 7, row.centre().y}, note,
              {.size = 11, .most_width = row.w - name - 7})
        .id(row_id, index * 4 + 3);
  }

  Canvas& canvas_;
  const StructView& view_;
  const std::vector<Slot>& slots_;
  const Arrangement& goal_;
  std::uint32_t current_;
  float figures_;  // the width of a column
  FieldTable table_;
};

}  // namespace

FieldTable draw_field_table(Canvas& canvas, Rect rect, const StructView& view,
                            std::uint32_t current) {
  return TableDrawing(canvas, view, current).draw(rect);
}

}  // namespace cachewalk::struct_scene
