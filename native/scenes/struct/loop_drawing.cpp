// A loop over the arrays, drawn as the cache lines that they lie in, with each loop's misses below.
#include <algorithm>

#include "draw/grid.hpp"
#include "draw/legend.hpp"
#include "draw/looks.hpp"
#include "draw/ranking.hpp"
#include "draw/split.hpp"
#include "engine/rounding.hpp"
#include "memory/arena.hpp"
#include "scenes/struct/struct_view.hpp"

namespace cachewalk::struct_scene {
namespace {

constexpr float label_height = 15;
constexpr float least_pitch = 34;
constexpr float least_height_with_choices = 230;

struct Line {
  std::uint32_t array;
  Bytes offset;  // within the array
};

class LoopDrawing {
 public:
  LoopDrawing(Canvas& canvas, const StructView& view, const Step& step)
      : canvas_(canvas), view_(view), storage_(*view.storage), step_(step), area_(canvas.area()) {}

  void draw() {
    canvas_.note(cat(layout_names[static_cast<std::size_t>(view_.layout)], " · ",
                     counted(view_.count, "element"), " · a box is a ", view_.line, "-byte line"));
    const bool roomy = area_.h >= least_height_with_choices && canvas_.shows_details();
    if (roomy && canvas_.shows(Extra::ops)) draw_choices();
    if (!is_low(area_)) draw_key();
    if (canvas_.shows_counts()) draw_passes(roomy ? 3 : 1);
    const std::vector<Line> lines = choose_lines();
    const auto rows = static_cast<std::uint32_t>(divided_up(lines.size(), columns_));
    const float spare = std::max(0.0F, area_.h - 62 * static_cast<float>(rows));
    const Grid grid(area_.inset(-4, spare / 2),
                    {.rows = {rows, 0, 0, 62}, .columns = {columns_, 0, 0, unlimited}, .gap = 0});
    for (std::uint32_t i = 0; i < lines.size(); ++i) {
      draw_line(lines[i],
                grid.at(i / columns_, i % columns_).inset(4, grid.pitch().y > 44 ? 3 : 1.5F));
    }
  }

 private:
  [[nodiscard]] Bytes lines_of(const StoredArray& array) const {
    return divided_up(array.stride * view_.count, view_.line);
  }
  [[nodiscard]] bool reads(std::uint32_t slot) const {
    return std::ranges::count(storage_.readings, slot, &Reading::slot) > 0;
  }
  // Without the row of fields above it, the picture has to tell the fields apart by itself.
  [[nodiscard]] bool names_by_colour() const {
    return !canvas_.shows_details() || !canvas_.shows(Extra::ops);
  }
  [[nodiscard]] std::uint32_t element_now() const { return std::max(view_.done, 1U) - 1; }

  // Where elements fall in a line repeats within a line's worth of them.
  [[nodiscard]] bool any_straddles() const {
    for (std::uint32_t i = 0; i < std::min(view_.count, view_.line); ++i) {
      const auto straddles = [&](const Column& column) { return view_.straddles(column, i); };
      if (std::ranges::any_of(view_.columns, straddles)) return true;
    }
    return false;
  }

  // Buttons for the way of storing, and for the fields to read, which also name the colours.
  void draw_choices() {
    Rect row = area_.cut_top(22);
    area_.cut_top(6);
    if (!is_narrow(row)) {
      const std::array titles{"AoS", "hot/cold", "SoA"};
      for (std::size_t i = titles.size(); i-- > 0;) {
        Rect room = row.cut_right(button_width(titles[i])).moved(6, 0);
        Shape button = draw_button(canvas_, room, titles[i],
                                   cat("set layout=", layout_names[i], "; ", view_.loop_op()));
        if (i == static_cast<std::size_t>(view_.layout)) button.stroke(Role::ink, 1.5F);
      }
      canvas_.text({row.cut_left(88).x, row.centre().y}, "the loop reads");
    }
    const std::vector<Slot>& slots = view_.anatomy->slots;
    const auto width_of = [](const Slot& slot) {
      return std::min(120.0F, text_width(slot.name, 12) + 12);
    };
    // Those that are read get their room first.
    float spare = row.w;
    for (std::uint32_t i = 0; i < slots.size(); ++i) spare -= reads(i) ? width_of(slots[i]) + 4 : 0;
    for (std::uint32_t i = 0; i < slots.size(); ++i) {
      const float width = width_of(slots[i]);
      if (slots[i].range.count == 0 || width > (reads(i) ? row.w : spare)) continue;
      if (!reads(i)) spare -= width + 4;
      canvas_.box(row.cut_left(width))
          .radius(4)
          .fill(slots[i].role, reads(i) ? 0.35F : 0.06F)
          .stroke(slots[i].role, 1, reads(i) ? 1 : 0.35F)
          .label(slots[i].name, 12, reads(i) ? Role::ink : Role::muted)
          .id(field_id, i * 1024)
          .tip(cat(reads(i) ? "Stop reading " : "Read ", slots[i].name))
          .click(view_.toggling(i));
      row.cut_left(4);
    }
  }

  void draw_key() {
    using Mark = LegendItem::Mark;
    const Role role = view_.anatomy->slots[storage_.readings.front().slot].role;
    std::vector<LegendItem> items{
        {"read", role, Mark::solid},
        {names_by_colour() ? "pale: not wanted" : "not wanted", Role::line, Mark::solid}};
    const auto padded = [](const StoredArray& array) { return !array.gaps.empty(); };
    if (std::ranges::any_of(storage_.arrays, padded))
      items.push_back({"padding", Role::muted, Mark::hatched});
    if (canvas_.shows_details()) items.push_back({"miss", Role::bad, Mark::miss});
    if (any_straddles()) items.push_back({"spans two lines", Role::bad, Mark::outline});
    if (!is_narrow(area_))
      items.push_back({"a cache line that the loop has needed", Role::ink, Mark::outline});
    draw_legend(canvas_, area_, items);
  }

  void draw_passes(std::size_t most) {
    const auto shown = view_.passes.last(std::min(most, view_.passes.size()));
    // One scale for every way of storing the struct, so that Compare's bars can be compared.
    const Bytes size = std::min<Bytes>(view_.anatomy->declared.extent.size, view_.line);
    Bytes longest = divided_up(size * view_.count, view_.line);
    for (const Pass& pass : shown) longest = std::max<Bytes>(longest, pass.misses);
    std::vector<Rank> ranks;
    for (const Pass& pass : shown) {
      const char* const name = std::array{pass.reordered ? "reordered" : "as declared", "hot/cold",
                                          "SoA"}[static_cast<std::size_t>(pass.layout)];
      ranks.push_back(
          {cat(name, ", ", grouped(pass.stride), is_narrow(area_) ? " B" : " B an element"),
           counted(pass.misses, "miss", "misses"), pass.misses, longest});
    }
    Rect rect = area_.cut_bottom(ranking_height(area_.w, ranks.size()));
    draw_ranking(canvas_, rect, "each loop's simulated misses", ranks);
  }

  // All the lines if they fit, or else a few of each array, around the element in hand.
  std::vector<Line> choose_lines() {
    Bytes total = 0;
    Bytes hot = 0;
    for (const StoredArray& array : storage_.arrays) {
      total += lines_of(array);
      hot += array.hot ? 1 : 0;
    }
    const std::uint32_t rows = fitting(area_.h, least_pitch);
    const std::uint32_t most_columns = fitting(area_.w + 8, 68);

    while (columns_ < most_columns &&
           total > Bytes{columns_} * fitting(area_.h, columns_ * 130 < area_.w ? 42 : least_pitch))
      ++columns_;
    if (total > Bytes{columns_} * rows) columns_ = fitting(area_.w + 8, 96);
    const Bytes room = Bytes{columns_} * rows;
    const Bytes cold = std::min<Bytes>(storage_.arrays.size() - hot, room / 4);
    std::vector<Line> lines;
    for (std::uint32_t i = 0; i < storage_.arrays.size(); ++i) {
      const StoredArray& array = storage_.arrays[i];
      const Bytes share = array.hot ? std::max<Bytes>(1, (room - cold) / hot) : 1;
      const Bytes count = total <= room ? lines_of(array) : std::min(share, lines_of(array));
      Bytes focus = element_now() * array.stride;
      for (const Reading& reading : storage_.readings) {
        const Storage::Home home = storage_.home_of(reading);
        if (home.array == i) focus = element_now() * array.stride + home.range.offset();
      }
      if (count == 0) continue;
      const Bytes first = std::min(focus / view_.line / count * count, lines_of(array) - count);
      for (Bytes k = 0; k < count && lines.size() < room; ++k)
        lines.push_back({i, (first + k) * view_.line});
    }
    return lines;
  }

  // The part of `whole`, a field of an element, that lies in the line being drawn.
  [[nodiscard]] Rect place(BitRange whole) const {
    const BitRange part = whole.within(span_);
    const float scale = inner_.w / static_cast<float>(span_.count);
    const float width = static_cast<float>(part.count) * scale;
    return {inner_.x + static_cast<float>(part.first - span_.first) * scale, inner_.y,
            std::max(1.0F, width > 3 ? width - 1 : width), inner_.h};
  }
  [[nodiscard]] bool shows(BitRange whole) const { return whole.within(span_).count > 0; }

  // It keeps its id, and so travels, when the arrays are built in another way.
  Shape draw_piece(std::uint32_t array, BitRange whole, Id kind, std::uint64_t which) {
    const Bits before = abi::round_up(whole.within(span_).first - whole.first, span_.count);
    return canvas_.box(place(whole))
        .radius(1.5F)
        .id(kind, mix(which) + before / span_.count)
        .at_bytes(view_.arrays[array] + whole.offset(), whole.bytes());
  }

  // Returns whether the loop has read anything of it in this line.
  bool draw_element(std::uint32_t index, std::uint32_t element) {
    const StoredArray& array = storage_.arrays[index];
    const Bits start = element * array.stride * 8;
    const std::uint64_t stem = std::uint64_t{element} << 32;
    for (const BitRange gap : array.gaps) {
      if (!shows(gap.moved(start))) continue;
      canvas_.box(place(gap.moved(start))).radius(0).fill(Role::muted, 0.45F).hatched();
    }
    for (const std::uint32_t slot : array.slots) {
      const BitRange whole = storage_.homes[slot].range.moved(start);
      if (!shows(whole)) continue;
      const Slot& field = view_.anatomy->slots[slot];
      Shape shape = draw_piece(index, whole, piece_id, stem + slot);
      names_by_colour() ? shape.fill(field.role, 0.17F) : shape.fill(Role::line, 0.6F);
      const bool alone = std::ranges::count(view_.anatomy->slots, field.unit, &Slot::unit) == 1;
      if (!reads(slot) && text_width(field.name, 11) + 6 < place(whole).w && alone &&
          !field.part->member.may_overlap)
        shape.label(field.name, 11, Role::muted);
    }
    bool needed = false;
    for (std::size_t i = 0; i < storage_.readings.size(); ++i) {
      const Storage::Home home = storage_.home_of(storage_.readings[i]);
      const BitRange whole = home.range.moved(start);
      if (home.array != index || !shows(whole)) continue;
      needed |= element < view_.done;
      const Role role = view_.anatomy->slots[storage_.readings[i].slot].role;
      Shape shape = draw_piece(index, whole, read_id, stem + i)
                        .fill(role, element < view_.done ? 0.9F : 0.35F);
      const std::string& name = view_.anatomy->slots[storage_.readings[i].slot].name;
      if (names_by_colour() && text_width(name, 11) + 6 < place(whole).w) {
        shape.label(name, 11, element < view_.done ? Role::paper : Role::ink);
      }
      if (view_.straddles(view_.columns[i], element)) shape.stroke(Role::bad, 2.5F);
      if (step_.is("read") && element == element_now()) marks_.push_back(place(whole));
    }
    return needed;
  }

  void draw_line(Line line, Rect rect) {
    const StoredArray& array = storage_.arrays[line.array];
    const auto first = static_cast<std::uint32_t>(line.offset / array.stride);
    const auto last = static_cast<std::uint32_t>(
        std::min<Bytes>(view_.count - 1, (line.offset + view_.line - 1) / array.stride));
    Rect label = rect.cut_top(label_height);
    span_ = {line.offset * 8, Bits{view_.line} * 8};
    inner_ = rect.inset(2.5F);
    bool needed = false;
    for (std::uint32_t i = first; i <= last; ++i) needed |= draw_element(line.array, i);
    const std::uint64_t address = address_of(view_.arrays[line.array] + line.offset);
    Shape frame = canvas_.box(rect).radius(4).id(line_id, address);
    needed ? frame.stroke(Role::ink, 1.5F, 0.8F) : frame.stroke(Role::line);
    for (const Rect mark : marks_) draw_cursor(canvas_, mark, Role::accent, cursors_++);
    marks_.clear();

    const Rect corner = label.cut_right(14);
    const std::string elements =
        first == last ? cat("[", first, "]") : cat("[", first, "–", last, "]");
    std::string text = array.name + elements;
    if (text_width(text, 11) > label.w) text = storage_.arrays.size() > 1 ? array.name : elements;
    const TextStyle style{
        .size = 11, .ink = needed ? Role::ink : Role::muted, .most_width = label.w};
    canvas_.text({label.x + 1, label.y + 7}, text, style).at(address, view_.line);
    const auto missed = [&](const Access& access) {
      return !access.outcome.hit() && access.address / view_.line == address / view_.line;
    };
    if (canvas_.shows_details() && std::ranges::any_of(step_.accesses, missed))
      draw_miss_mark(canvas_, corner.centre());
  }

  Canvas& canvas_;
  const StructView& view_;
  const Storage& storage_;
  const Step& step_;
  Rect area_;
  std::uint32_t columns_ = 1;
  BitRange span_;  // of the line being drawn, within its array
  Rect inner_;
  std::vector<Rect> marks_;
  std::uint32_t cursors_ = 0;
};

}  // namespace

void draw_loop(Canvas& canvas, const StructView& view, const Step& step) {
  LoopDrawing(canvas, view, step).draw();
}

}  // namespace cachewalk::struct_scene
