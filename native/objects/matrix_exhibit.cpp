#include "objects/matrix_exhibit.hpp"

#include <algorithm>

#include "draw/split.hpp"
#include "objects/easel.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"

namespace cachewalk::picture {
namespace {

constexpr std::uint32_t most_rows_read = 1024;
constexpr std::uint32_t longest_listed_row = 64;
constexpr std::uint32_t most_listed_claims = 4000;
constexpr std::uint32_t most_grid_cells = 900;
constexpr std::uint32_t most_texels_across = 128;
constexpr std::size_t most_leaves_in_cell = 3;
constexpr float column_numbers_height = 15;
constexpr float tallest_whole_grid = 430;
constexpr float grid_gap = 2;
constexpr float least_window_width = 130;

class MatrixExhibit final : public Exhibit {
 public:
  MatrixExhibit(Viewing& viewing, MatrixSpec spec) : viewing_(viewing), spec_(std::move(spec)) {
    const Type& type = *spec_.rows.type;
    const LibraryKind kind = library_kind(type);
    is_pointed_ = leaf_kind(type) == LeafKind::pointer;
    const bool is_inline =
        type.kind == TypeKind::array || kind == LibraryKind::array || kind == LibraryKind::bitset;
    const bool internals = viewing.options.internals;
    has_heads_ = is_pointed_ || (!is_inline && internals && kind != LibraryKind::string);
    is_chained_ = spec_.next ||
                  (internals && (kind == LibraryKind::list || kind == LibraryKind::forward_list));
    viewing.claims.add(spec_.rows.address, spec_.rows.bytes(), *this);
    for (std::uint32_t index = 0; index < std::min(count(), most_rows_read); ++index) {
      keep_row(viewing.claims, index, is_inline);
    }
    for (const std::uint64_t address : viewing.marks.trail()) {
      const std::optional<std::uint32_t> index = spec_.rows.index_of(address);
      if (index && *index < count() && known_.size() < most_rows_read + 32) {
        keep_row(viewing.claims, *index, is_inline);
      }
    }
    const Type* element = is_pointed_ ? target_type_of(type) : known_.begin()->second.type;
    if (element == nullptr) element = &scalar_type(TypeKind::raw, 1);
    leaves_ = leaves_of(*element, spec_.colour_name, viewing.options);
    if (spec_.next && leaves_.size() > 1) {
      std::erase_if(leaves_, [this](const Leaf& leaf) { return leaf.name == spec_.next->name; });
    }
    if (leaves_.size() > most_leaves_in_cell) leaves_.resize(most_leaves_in_cell);
  }

  void settle() override {
    find_focus();
    std::vector<Value> sample;
    for (std::uint32_t each = 0; each < std::min(count(), 24U); ++each) {
      const Series cells =
          row(each < 12 ? each : std::min(count() - 1, focus_row_ / 12 * 12 + each - 12));
      for (std::uint32_t column = 0; column < std::min(cells.count, 24U); ++column) {
        const std::uint32_t far = focus_column_ / 12 * 12 + column - 12;
        sample.push_back(
            cells.at(viewing_.world, column < 12 ? column : std::min(far, cells.count - 1)));
      }
    }
    characters_ = characters_for(viewing_, sample, leaves_, leaves_.size() > 1 ? 8 : 11);
    is_even_ = !is_chained_ && shortest_ == longest_ && longest_ > 0;
  }

  [[nodiscard]] Extent measure(float width, float scale) const override {
    const Metrics metrics = metrics_for(scale);
    const float top = is_even_ ? column_numbers_height : 2;
    Extent extent{metrics.left + metrics.pitch.x * static_cast<float>(columns()),
                  top + metrics.pitch.y * static_cast<float>(count()),
                  top + metrics.pitch.y * static_cast<float>(std::min(count(), 2U))};
    if (extent.width <= width && extent.height <= tallest_whole_grid &&
        std::uint64_t{count()} * columns() <= most_grid_cells && !(is_crowded && has_overview())) {
      return extent;
    }
    extent.is_folded = true;
    extent.is_square = has_overview();
    const float side = std::clamp(width / 3 - 24, 80.0F, 170.0F);
    extent.width = extent.is_square ? side : std::min(extent.width, width);
    extent.height = std::min(extent.height, extent.is_square ? side : top + 6 * metrics.pitch.y);
    return extent;
  }

  void draw(Easel& easel, Rect area, float scale) override {
    const Metrics metrics = metrics_for(scale);
    const float top = is_even_ ? column_numbers_height : 2;
    const bool fits =
        metrics.left + metrics.pitch.x * static_cast<float>(columns()) <= area.w + 1 &&
        top + metrics.pitch.y * static_cast<float>(count()) <= area.h + 1 &&
        std::uint64_t{count()} * columns() <= most_grid_cells;
    if (!fits && has_overview()) {
      const float window = std::max(least_window_width, metrics.left + 3 * metrics.pitch.x);
      const float strip = top + 2 * metrics.pitch.y + 6;
      const bool is_beside = area.w >= std::min(area.h, 110.0F) + window + 60;
      Rect room = area;
      if (is_beside) room.w = std::min(area.w - window - 12, area.w * 0.55F);
      if (!is_beside && area.h >= 70 + strip) room.h -= strip;
      const Rect raster = draw_raster(easel, room);
      is_beside ? area.cut_left(raster.w + 12) : area.cut_top(raster.h + 6);
      if (area.h < top + metrics.pitch.y || area.w < metrics.left + metrics.pitch.x) return;
    }
    draw_window(easel, area, metrics);
  }

  [[nodiscard]] std::string brief(std::uint64_t address) const override {
    const auto [index, column] = find(address);
    if (index && column && is_chained_) {
      return leaf_text(viewing_.world, leaf_in(row(*index).at(viewing_.world, *column), leaves_[0]),
                       12);
    }
    return !index ? name : cat(name, "[", *index, "]", column ? cat("[", *column, "]") : "");
  }

  [[nodiscard]] std::vector<Leaf> key() const override {
    return leaves_.size() > 1 ? leaves_ : std::vector<Leaf>{};
  }

 private:
  struct Metrics {
    float scale;
    float numbers;  // the room at the left for the rows' numbers,
    float left;     // and for their heads too
    Point pitch;
    float width;  // of a cell
  };
  struct Found {
    std::optional<std::uint32_t> row;
    std::optional<std::uint32_t> column;
  };

  [[nodiscard]] std::uint32_t count() const { return spec_.rows.count; }
  [[nodiscard]] std::uint32_t columns() const {
    return std::max(is_even_ ? longest_ : roomiest_, 1U);
  }

  [[nodiscard]] bool has_overview() const { return is_even_ && count() > 8 && columns() > 8; }

  void keep_row(Claims& claims, std::uint32_t index, bool is_inline) {
    if (known_.contains(index)) return;
    const Series& cells = known_[index] = read_row(index);
    longest_ = std::max(longest_, cells.count);
    shortest_ = std::min(shortest_, cells.count);
    roomiest_ = std::max(roomiest_, cells.count + spare_of(cells));
    if (is_inline || cells.type == nullptr) return;
    claims.add(cells.address, cells.bytes(), *this);
    for (const std::uint64_t each : cells.listed) {
      if (++listed_claims_ < most_listed_claims || index >= most_rows_read)
        claims.add(each, cells.type->size, *this);
    }
  }

  [[nodiscard]] std::uint32_t spare_of(const Series& cells) const {
    return has_heads_ && !cells.is_bits ? std::min(cells.spare, 4U) : 0;
  }

  [[nodiscard]] Series read_row(std::uint32_t index) const {
    const World& world = viewing_.world;
    const Value head = spec_.rows.at(world, index);
    if (!is_pointed_) {
      const Container container(world, head);
      const std::optional<Block> block = world.block_at(container.buffer());
      return block && block->is_freed ? Series{container.element_type()}
                                      : Series::of(container, longest_listed_row);
    }
    Value first = target_of(world, head);
    Series cells{first.type};
    if (spec_.next) {
      while (first.bytes != nullptr && cells.count < longest_listed_row &&
             !cells.index_of(first.address)) {
        cells.listed.push_back(first.address);
        ++cells.count;
        if (is_freed_at(first.address)) break;
        first = target_of(world, leaf_in(first, *spec_.next));
      }
      return cells;
    }
    const std::optional<Block> block = world.block_at(first.address);
    if (!block || first.bytes == nullptr || first.type->size == 0) return cells;
    // Rows may share one block.
    std::uint64_t end = block->address + block->size;
    const std::uint64_t next =
        index + 1 < count() ? target_of(world, spec_.rows.at(world, index + 1)).address : 0;
    if (next > first.address && next < end) end = next;
    cells.address = first.address;
    cells.count = static_cast<std::uint32_t>((end - first.address) / first.type->size);
    return cells;
  }

  [[nodiscard]] bool is_freed_at(std::uint64_t address) const {
    const std::optional<Block> block = viewing_.world.block_at(address);
    return block && block->is_freed;
  }

  [[nodiscard]] Series row(std::uint32_t index) const {
    const auto known = known_.find(index);
    Series cells = known != known_.end() ? known->second : read_row(index);
    cells.notation = spec_.notation;
    return cells;
  }

  [[nodiscard]] Found find(std::uint64_t address) const {
    if (const auto index = spec_.rows.index_of(address); index && *index < count()) {
      return {index, row(*index).index_of(address)};
    }
    for (const auto& [index, cells] : known_) {
      if (const auto column = cells.index_of(address)) return {index, column};
    }
    return {};
  }

  // A cell says more than the head of a row.
  void find_focus() {
    for (std::size_t i = 0; i < trail.size(); ++i) {
      const auto [index, column] = find(trail[i]);
      if (!index || (i > 0 && !column)) continue;
      focus_row_ = *index;
      focus_column_ = column.value_or(0);
      if (column) return;
    }
  }

  [[nodiscard]] Metrics metrics_for(float scale) const {
    Metrics metrics{scale, text_width(cat(count() - 1), 11, true) + 7};
    metrics.left = metrics.numbers + (has_heads_ ? std::round(14 * scale) + 15 : 0);
    const bool is_board = is_even_ && characters_.size() == 1 && characters_[0] == 1;
    const float height = std::round((is_board ? 19 : 22) * scale);
    metrics.width = std::max(width_of_leaves(characters_, scale), height);
    const float gap = is_chained_ ? 20 * scale + 6 : leaves_.size() > 1 ? 8 : grid_gap;
    metrics.pitch = {metrics.width + gap, height + (is_even_ ? grid_gap : 5)};
    return metrics;
  }

  Rect draw_raster(Easel& easel, Rect room) {
    const auto across = static_cast<float>(columns());
    const auto down = static_cast<float>(count());
    const float side = std::min(room.w / across, room.h / down);
    const Rect bounds{room.x, room.y, std::max(side * across, std::min(room.w, 30.0F)),
                      std::max(side * down, std::min(room.h, 30.0F))};
    const std::uint32_t wide = std::min({columns(), most_texels_across, fitting(bounds.w, 1)});
    const std::uint32_t high = std::min({count(), most_texels_across, fitting(bounds.h, 1)});
    const Series first = row(0);
    const bool is_linked = first.address == spec_.rows.address && wide == columns() &&
                           high == count() && !first.is_bits;
    const std::span<Texel> texels = easel.canvas.raster(
        bounds, wide, high, is_linked ? first.address : 0, is_linked ? first.type->size : 0);
    const std::uint32_t each = columns() / wide;
    for (std::uint32_t y = 0; y < high; ++y) {
      const Series cells = row(static_cast<std::uint32_t>(std::uint64_t{y} * count() / high));
      for (std::uint32_t x = 0; x < wide; ++x) {
        // Samples are staggered, so that lines' first bytes are not all that shows.
        const auto column =
            static_cast<std::uint32_t>(std::uint64_t{x} * columns() / wide) + (x + 3 * y) % each;
        if (column >= cells.count) continue;
        texels[y * wide + x] =
            wear_texel(viewing_, cells.address_of(column), cells.type->size, leaves_[0].role);
      }
    }
    if (!trail.empty()) {
      const Point at{bounds.x + (static_cast<float>(focus_column_) + 0.5F) / across * bounds.w,
                     bounds.y + (static_cast<float>(focus_row_) + 0.5F) / down * bounds.h};
      const Mark mark = viewing_.marks.at(trail[0], 1);
      easel.canvas.circle(at, 6)
          .stroke(mark.written ? Role::accent : Role::ink, 1.75F)
          .id(dot_id, identity);
    }
    easel.obstacles.push_back(bounds);
    easel.place(spec_.rows.address, spec_.rows.bytes(), bounds);
    easel.has_wear = true;
    return *(door = bounds);
  }

  void draw_window(Easel& easel, Rect area, const Metrics& metrics) {
    const Rect numbers = area.cut_top(is_even_ ? column_numbers_height : 2);
    const std::uint32_t wide = fitting(area.w - metrics.left + 1, metrics.pitch.x);
    const std::uint32_t high = std::min(fitting(area.h + 1, metrics.pitch.y),
                                        std::max(1U, most_grid_cells / std::min(wide, columns())));
    const Range rows = Range::page(count(), high, focus_row_);
    const Range shown = Range::page(columns(), wide, focus_column_);
    std::uint32_t every = 1;
    while (static_cast<float>(every) * metrics.pitch.x < text_width(cat(shown.end), 11, true) + 5)
      every *= 2;
    for (std::uint32_t column = shown.first; column < shown.end && is_even_; column += every) {
      const float x =
          area.x + metrics.left + static_cast<float>(column - shown.first) * metrics.pitch.x;
      easel
          .write({x + metrics.width / 2, numbers.y + 7}, cat(column),
                 {11, Role::muted, Align::centre, true})
          .id(words_id, blend(~identity, column));
    }
    for (std::uint32_t index = rows.first; index < rows.end; ++index) {
      Rect line = area.cut_top(metrics.pitch.y);
      line.h -= is_even_ ? grid_gap : 5;
      easel
          .write({line.x + metrics.numbers - 6, line.centre().y}, cat(index),
                 {11, Role::muted, Align::right, true})
          .id(words_id, blend(identity, index));
      if (!door) door = Rect{line.x, line.y, metrics.left, line.h};
      // Rows of their own lengths each begin at the start, but for the one in use.
      const bool follows = is_even_ || index == focus_row_;
      draw_row(easel, line, index, follows ? shown : Range{0, shown.size()}, metrics);
    }
    easel.place(spec_.rows.address, spec_.rows.bytes(), *door);
  }

  void draw_row(Easel& easel, Rect line, std::uint32_t index, Range shown, const Metrics& metrics) {
    const Series cells = row(index);
    const Value head = spec_.rows.at(viewing_.world, index);
    const std::uint64_t own = blend(identity, index);
    const std::uint32_t end = std::min(shown.end, cells.count + (is_even_ ? 0 : spare_of(cells)));
    Rect rect{line.x + metrics.left, line.y, metrics.width, line.h};
    if (has_heads_) {
      const Rect box{line.x + metrics.numbers, line.y, std::round(14 * metrics.scale), line.h};
      const bool is_null = cells.count + cells.spare == 0;
      const Mark mark = viewing_.marks.at(head.address, head.type->size);
      Shape shape = easel.canvas.box(box)
                        .fill(pointer_role, 0.16F)
                        .id(cell_id, own)
                        .at(head.address, head.type->size);
      easel.outline(shape.tip(is_pointed_ ? value_text(viewing_.world, head)
                                          : container_summary(viewing_.world, head)),
                    box, mark);
      easel.obstacles.push_back(box);
      easel.pointer_sign(box, is_null, own, Role::muted);
      if (!is_null)
        easel.arrow(box.centre(), {rect.x - 1, line.centre().y}, stroke_for(mark, Role::muted),
                    own);
    }
    if (!is_pointed_ || has_heads_) {
      easel.place(head.address, head.type->size,
                  {line.x, line.y, metrics.left + (has_heads_ ? -15 : 0), line.h});
    }
    const bool is_gone = is_freed || (is_pointed_ && is_freed_at(cells.address));
    for (std::uint32_t column = shown.first; column < end; ++column, rect.x += metrics.pitch.x) {
      const Value value = cells.at(viewing_.world, column);
      const std::uint64_t which = is_chained_ ? value.address : blend(own, column);
      if (column >= cells.count) {
        easel.cell(rect, {}, {.identity = which}, "").dashed().tip("Spare room");
      } else if (column + 1 == shown.end && column + 1 < cells.count && !is_even_ &&
                 (index != focus_row_ || column != focus_column_)) {
        easel.cell(rect, {}, {.identity = ~which}, cat("+", compact(cells.count - column)));
      } else {
        const CellLook look{.identity = which,
                            .scale = metrics.scale,
                            .shows_wear = is_even_,
                            .is_freed = is_gone || (spec_.next && is_freed_at(value.address))};
        easel.leaves(rect, value, leaves_, characters_, look, *this);
        if (leaves_.size() > 1 || is_chained_) easel.place(value.address, cells.type->size, rect);
        if (is_chained_) draw_next(easel, rect, value, column + 1 == cells.count, metrics);
      }
    }
  }

  void draw_next(Easel& easel, Rect node, const Value& value, bool is_last,
                 const Metrics& metrics) const {
    const Value link = spec_.next ? leaf_in(value, *spec_.next) : member(value, "next");
    const Rect box{node.right() + 1, node.y, 9 * metrics.scale + 1, node.h};
    const Role role = spec_.next ? spec_.next->role : pointer_role;
    easel.cell(box, link, {role, ~value.address, metrics.scale}, "");
    const bool is_null = is_last && (!spec_.next || target_of(viewing_.world, link).address == 0);
    easel.pointer_sign(box, is_null, value.address, Role::muted);
    if (is_last) return;
    easel.arrow(box.centre(), {node.x + metrics.pitch.x - 1, box.centre().y},
                stroke_for(viewing_.marks.of(link), Role::muted), value.address);
  }

  const Viewing& viewing_;
  MatrixSpec spec_;
  std::map<std::uint32_t, Series> known_;  // the first rows, and those used lately
  std::vector<Leaf> leaves_;
  std::vector<std::size_t> characters_;
  bool is_pointed_ = false;
  bool has_heads_ = false;  // each row begins with the pointer or the container that leads to it
  bool is_chained_ = false;
  bool is_even_ = false;
  std::uint32_t longest_ = 0;
  std::uint32_t shortest_ = ~0U;
  std::uint32_t roomiest_ = 0;
  std::uint32_t listed_claims_ = 0;
  std::uint32_t focus_row_ = 0;
  std::uint32_t focus_column_ = 0;
};

}  // namespace

std::unique_ptr<Exhibit> make_matrix(Viewing& viewing, MatrixSpec spec) {
  return std::make_unique<MatrixExhibit>(viewing, std::move(spec));
}

}  // namespace cachewalk::picture
