// An array in rows of a given length, or in a row for each cache line. Where the rows are too many,
// those in use keep their height and the others close up.
#include <algorithm>

#include "draw/split.hpp"
#include "engine/rounding.hpp"
#include "objects/array_exhibit.hpp"

namespace cachewalk::picture {
namespace {

constexpr float row_numbers_width = 30;
constexpr float row_numbers_height = 15;
constexpr float lowest_row = 15;
constexpr float tallest_whole_rows = 330;
constexpr float closed_height = 7;  // the least, of a run of closed rows
constexpr float lowest_bar = 4;
constexpr std::uint32_t most_cells = 1100;

class RowsExhibit final : public ArrayExhibit {
 public:
  RowsExhibit(Viewing& viewing, const DirectedArray& array, std::string_view colour_name,
              bool is_echo, std::uint32_t columns)
      : ArrayExhibit(viewing, array, colour_name, is_echo), columns_(columns) {
    if (columns == 0) {
      line_ = viewing.options.cache->line_size();
      columns_ = (line_ + series_.type->size - 1) / series_.type->size;
    }
    rows_ = series_.count == 0 ? 0 : row_of(series_.count - 1) + 1;
  }

  [[nodiscard]] Extent measure(float width, float scale) const override {
    const Point cell = cell_size(scale);
    const float across = row_numbers_width + (cell.x + 2) * static_cast<float>(columns_);
    const float pitch = cell.y + gap();
    const float whole = pitch * static_cast<float>(std::max(rows_, 1U));
    const float widest =
        row_numbers_width + 12 + widest_pitch(scale) * static_cast<float>(columns_);
    return {std::min(width, widest), top() + std::min(whole, tallest_whole_rows),
            top() + std::min(whole, lowest_row + 2 + 3 * closed_height),
            across > width && scale > 1};
  }

  void draw(Easel& easel, Rect area, float scale) override {
    const float left =
        area.w < 20 * static_cast<float>(columns_) + row_numbers_width
            ? text_width(cat(std::max(first_of(std::max(rows_, 1U) - 1), 10U)), 11, true) + 5
            : std::max(row_numbers_width, text_width(cat(series_.count), 11, true) + 9);
    pitch_ = std::min(widest_pitch(scale), (area.w - left - 2) / static_cast<float>(columns_));
    if (line_ > 0) area.cut_left((area.w - left - pitch_ * static_cast<float>(columns_)) / 2 - 1);
    area.cut_left(left);
    area.w = pitch_ * static_cast<float>(columns_);
    draw_column_numbers(easel, area.cut_top(top()));
    const std::vector<std::uint32_t> open = open_rows(area.h);
    const auto closed = static_cast<float>(rows_ - open.size());
    if (open.empty()) {
      door = area;
      return draw_closed(easel, area, 0, rows_);
    }
    const auto opened = static_cast<float>(open.size());
    const float kept = std::min(closed * 4, closed_height * static_cast<float>(runs_between(open)));
    const float pitch = std::min(cell_size(scale).y + gap(), (area.h - kept) / opened);
    const float spare = std::max(0.0F, area.h - kept - pitch * opened);
    door = Rect{area.x, area.y, pitch_, pitch};
    std::uint32_t next = 0;
    for (std::size_t i = 0; i <= open.size(); ++i) {
      const std::uint32_t row = i < open.size() ? open[i] : rows_;
      if (row > next) {
        const auto count = static_cast<float>(row - next);
        const float height = kept / static_cast<float>(runs_between(open)) + spare * count / closed;
        draw_closed(easel, area.cut_top(height), next, row);
      }
      if (i < open.size()) draw_row(easel, area.cut_top(pitch), row, scale);
      next = row + 1;
    }
  }

 private:
  [[nodiscard]] float widest_pitch(float scale) const {
    return std::max(cell_size(scale).x + 2, 46 * scale);
  }
  [[nodiscard]] float top() const { return line_ > 0 ? 3 : row_numbers_height; }
  [[nodiscard]] float gap() const { return has_tags_ ? tag_room + 1 : line_ > 0 ? 5 : 2; }

  [[nodiscard]] std::uint32_t row_of(std::uint32_t index) const {
    if (line_ == 0) return index / columns_;
    return static_cast<std::uint32_t>(series_.address_of(index) / line_ - series_.address / line_);
  }
  // An element belongs to the line in which it begins.
  [[nodiscard]] std::uint32_t first_of(std::uint32_t row) const {
    if (line_ == 0 || row == 0) return std::min(row * columns_, series_.count);
    const std::uint64_t bytes = std::uint64_t{row} * line_ - series_.address % line_;
    const std::uint32_t size = series_.type->size;
    return std::min(static_cast<std::uint32_t>(divided_up(bytes, size)), series_.count);
  }
  [[nodiscard]] std::uint32_t column_of(std::uint32_t index) const {
    if (line_ == 0) return index % columns_;
    return static_cast<std::uint32_t>(series_.address_of(index) % line_ / series_.type->size);
  }

  // Ascending.
  [[nodiscard]] std::vector<std::uint32_t> open_rows(float height) const {
    std::vector<std::uint32_t> open;
    const float pitch = lowest_row + 2;
    if (rows_ <= fitting(height + 1, pitch) && rows_ * columns_ <= most_cells) {
      for (std::uint32_t row = 0; row < rows_; ++row) open.push_back(row);
      return open;
    }
    for (const std::uint32_t index : foci_) {
      const auto place = std::ranges::lower_bound(open, row_of(index));
      if (place != open.end() && *place == row_of(index)) continue;
      const auto added = open.insert(place, row_of(index));
      const float needed = pitch * static_cast<float>(open.size()) +
                           closed_height / 2 * static_cast<float>(runs_between(open));
      if (open.size() > 1 && (needed > height || open.size() * columns_ > most_cells)) {
        // Bars show all of a trail, of which open rows would show only a part.
        const bool has_bars = height >= lowest_bar * static_cast<float>(rows_);
        if (has_bars && viewing_.options.shows_footprints && viewing_.options.pointed.empty())
          return {};
        open.erase(added);
        break;
      }
    }
    if (open.empty() && rows_ > 0) open.push_back(0);
    return open;
  }

  [[nodiscard]] std::size_t runs_between(const std::vector<std::uint32_t>& open) const {
    std::size_t runs = 0;
    std::uint32_t next = 0;
    for (const std::uint32_t row : open) runs += std::exchange(next, row + 1) < row ? 1 : 0;
    return runs + (next < rows_ ? 1 : 0);
  }

  void draw_column_numbers(Easel& easel, Rect row) const {
    std::uint32_t every = 1;
    while (static_cast<float>(every) * pitch_ < text_width(cat(columns_), 11, true) + 4) every *= 2;
    for (std::uint32_t column = 0; column < columns_ && line_ == 0; column += every) {
      easel
          .write({row.x + (static_cast<float>(column) + 0.5F) * pitch_, row.y + 7}, cat(column),
                 {11, Role::muted, Align::centre, true})
          .id(words_id, blend(~identity, column));
    }
  }

  void draw_row(Easel& easel, Rect band, std::uint32_t row, float scale) const {
    const bool has_air = band.h >= lowest_row + 5;
    band.h = std::min(cell_size(scale).y, band.h - (has_air && line_ > 0 ? 5 : 2));
    const std::uint32_t first = first_of(row);
    const std::uint64_t line = line_ > 0 ? (series_.address / line_ + row) * line_ : 0;
    if (line_ > 0 && viewing_.marks.is_cached(line)) {
      easel.canvas.box(band.inset(-1, has_air ? -1.75F : -0.5F))
          .radius(5)
          .stroke(Role::muted, 1.25F)
          .id(node_id, blend(identity, row))
          .at(line, line_);
    }
    if (rows_ > 1) {
      easel.write({band.x - 4, band.centre().y}, cat(first), {11, Role::muted, Align::right, true})
          .id(words_id, blend(identity, row));
    }
    const float margin = pitch_ < 22 ? 0.5F : 1;
    const auto cell = [&](std::uint32_t index) {
      const float x = band.x + static_cast<float>(column_of(index)) * pitch_;
      return Rect{x + margin, band.y, pitch_ - 2 * margin, band.h};
    };
    const auto [from, end] = widest_load(first, first_of(row + 1));
    for (std::uint32_t index = first; index < first_of(row + 1); ++index) {
      draw_element(easel, cell(index), index, scale, index >= from && index < end);
    }
    if (from == end) return;
    easel.canvas
        .box({cell(from).x - 1, band.y - 1, cell(end - 1).right() - cell(from).x + 2, band.h + 2})
        .radius(5)
        .stroke(Role::ink, 1.5F)
        .id(node_id, ~identity)
        .at(series_.address_of(from), std::uint64_t{end - from} * series_.type->size);
  }

  // Those of these elements that the step read with one instruction, as SIMD does.
  [[nodiscard]] Range widest_load(std::uint32_t first, std::uint32_t end) const {
    Range widest{};
    if (series_.is_bits || !viewing_.options.shows_marks) return widest;
    for (const Access& access : viewing_.options.accesses) {
      const std::optional<std::uint32_t> index = series_.index_of(access.address);
      if (access.write || !index || *index < first || *index >= end) continue;
      const std::uint32_t count = std::min(access.size / series_.type->size, end - *index);
      if (count > std::max(widest.end - widest.first, 1U)) widest = {*index, *index + count};
    }
    return widest;
  }

  void draw_closed(Easel& easel, Rect room, std::uint32_t from, std::uint32_t end) const {
    if (from == end) return;
    const float pitch = room.h / static_cast<float>(end - from);
    if (pitch < 3) {
      easel.canvas.box({room.x, room.y, room.w, room.h - 2})
          .fill(Role::muted, 0.12F)
          .label(counted(end - from, line_ > 0 ? "line" : "row"), 11, Role::muted)
          .id(words_id, blend(~identity, ~from));
      return;
    }
    for (std::uint32_t row = from; row < end; ++row) {
      Rect bar = room.cut_top(pitch).inset(1, 0);
      bar.h -= std::min(2.0F, pitch / 3);
      draw_speck(easel, bar, first_of(row), first_of(row + 1) - first_of(row));
      for (std::uint32_t index = first_of(row); index < first_of(row + 1); ++index) {
        const float x = bar.x + static_cast<float>(column_of(index)) * pitch_;
        draw_footprint(easel, {x, bar.y, pitch_ - 2, bar.h}, index);
      }
    }
  }

  std::uint32_t columns_;
  std::uint32_t line_ = 0;  // its size, if the rows are cache lines
  std::uint32_t rows_ = 0;
  float pitch_ = 0;  // of the columns
};

}  // namespace

std::unique_ptr<Exhibit> make_rows(Viewing& viewing, const DirectedArray& array,
                                   std::string_view colour_name, bool is_echo,
                                   std::uint32_t columns) {
  return std::make_unique<RowsExhibit>(viewing, array, colour_name, is_echo, columns);
}

}  // namespace cachewalk::picture
