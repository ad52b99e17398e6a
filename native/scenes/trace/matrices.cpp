// The pictures of `sum` and `transpose`: each cell as it fared, and the lines that are cached now.
#include <algorithm>
#include <cmath>

#include "draw/widgets.hpp"
#include "memory/tracer.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

enum Id : std::uint8_t { cursor_id = 10, line_id, block_id };
enum class Fate : std::uint8_t { untouched, hit, miss };

constexpr float heading_height = 18;
constexpr float matrix_gap = 16;

std::uint64_t bytes_of(const Matrix& matrix) {
  return std::uint64_t{matrix.size} * matrix.pitch * 8;
}

class MatrixPicture {
 public:
  MatrixPicture(Canvas& canvas, const TraceView& view, const Matrix& matrix, Point corner,
                float cell)
      : canvas_(canvas), matrix_(matrix), corner_(corner), cell_(cell) {
    fates_.resize(std::size_t{matrix.size} * matrix.pitch);
    for (const Reference& reference : view.references) {
      const std::uint64_t index = (reference.address - address_of(matrix.cells)) / 8;
      if (index >= fates_.size()) continue;
      fates_[static_cast<std::size_t>(index)] = reference.missed ? Fate::miss : Fate::hit;
    }
  }

  void draw() {
    if (cell_ < 8) return draw_texels();
    for (std::uint32_t row = 0; row < matrix_.size; ++row) {
      for (std::uint32_t column = 0; column < matrix_.pitch; ++column) draw_cell(row, column);
    }
    for (std::uint32_t row = 0; row < matrix_.size; ++row) draw_cached_lines(row);
  }

  void draw_cursor(std::uint32_t row, std::uint32_t column, std::uint32_t block) {
    const std::uint64_t which = address_of(matrix_.cells);
    if (block > 1 && block < matrix_.size) {
      const std::uint32_t top = row - row % block;
      const std::uint32_t left = column - column % block;
      const Rect tile = place(top, left, std::min(block, matrix_.size - top),
                              std::min(block, matrix_.size - left));
      canvas_.box(tile.inset(-2)).radius(3).stroke(Role::accent, 1.5F).dashed().id(block_id, which);
    }
    canvas_.box(place(row, column).inset(cell_ < 8 ? -2 : 0)).current().id(cursor_id, which);
  }

 private:
  [[nodiscard]] Rect place(std::uint32_t row, std::uint32_t column, std::uint32_t rows = 1,
                           std::uint32_t columns = 1) const {
    return {corner_.x + static_cast<float>(column) * cell_,
            corner_.y + static_cast<float>(row) * cell_, static_cast<float>(columns) * cell_,
            static_cast<float>(rows) * cell_};
  }

  void draw_cell(std::uint32_t row, std::uint32_t column) {
    const Rect rect = place(row, column).inset(cell_ >= 20 ? 2.5F : 1.2F);
    Shape cell = canvas_.box(rect).at(&matrix_.at(row, column)).mono();
    if (column >= matrix_.size) {
      cell.fill(Role::muted, 0.33F).hatched().tip("padding");
      return;
    }
    const Fate fate = fates_[row * matrix_.pitch + column];
    if (fate == Fate::untouched) cell.fill(Role::surface);
    if (fate == Fate::hit) cell.fill(Role::field0, 0.4F);
    if (fate == Fate::miss) cell.fill(Role::bad, cell_ >= 12 ? 0.2F : 0.9F);
    if (fate == Fate::miss && cell_ >= 12) {
      draw_miss_mark(canvas_, rect.centre());
    } else if (const std::string value = cat(matrix_.at(row, column));
               cell_ >= 20 && text_width(value, 11, true) + 4 <= rect.w) {
      cell.label(value, 12, fate == Fate::hit ? Role::ink : Role::muted);
    }
  }

  void draw_cached_lines(std::uint32_t row) {
    const CacheLevel& level = tracer->state.cache.first();
    const auto line_at = [&](std::uint32_t column) {
      return level.line_of(address_of(&matrix_.at(row, column)));
    };
    for (std::uint32_t column = 0; column < matrix_.pitch;) {
      const std::uint32_t first = column;
      while (column < matrix_.pitch && line_at(column) == line_at(first)) ++column;
      if (level.find(line_at(first)) == nullptr) continue;
      canvas_.box(place(row, first, 1, column - first).inset(0.5F))
          .stroke(Role::ink, 1, 0.85F)
          .id(line_id, address_of(&matrix_.at(row, first)));
    }
  }

  void draw_texels() {
    const std::span<Texel> texels =
        canvas_.raster(place(0, 0, matrix_.size, matrix_.pitch), matrix_.pitch, matrix_.size,
                       address_of(matrix_.cells), 8);
    constexpr std::array looks{Texel{Role::surface, 255}, Texel{Role::field0, 100},
                               Texel{Role::bad, 240}};
    for (std::size_t i = 0; i < texels.size(); ++i) {
      texels[i] = looks[static_cast<std::size_t>(fates_[i])];
    }
  }

  Canvas& canvas_;
  const Matrix& matrix_;
  Point corner_;
  float cell_;
  std::vector<Fate> fates_;
};

}  // namespace

void draw_matrices(Canvas& canvas, const TraceView& view, const Step& step) {
  using Mark = LegendItem::Mark;
  const Matrix& matrix = view.matrix;
  const bool two = view.is(Activity::transpose);
  const auto down = static_cast<float>(matrix.size);
  const auto across = static_cast<float>(matrix.pitch * (two ? 2 : 1));
  const float gap = two ? matrix_gap : 0;
  Rect area = canvas.area();
  canvas.note(cat(matrix.size, " × ", matrix.size, " numbers of 8 bytes, stored row after row"));
  Rect legend = area.h >= 170 ? area.cut_bottom(22) : Rect{};
  const float largest = std::min(52.0F, (area.h - heading_height - 3) / down);
  const bool beside = area.w >= area.h * (two ? 2.2F : 1.3F);
  Rect side =
      beside ? area.cut_right(std::max({area.w - largest * across - gap, area.w * 0.3F, 112.0F}))
             : area.cut_bottom(area.h < 170 ? 38 : scores_height(view, area.w));
  if (beside) side.cut_left(area.w > 240 ? 28 : 12);
  float cell = std::min({52.0F, (area.h - heading_height - 3) / down, (area.w - gap) / across});
  if (cell > 4) cell = std::floor(cell);
  if (const float top = area.y + heading_height + cell * down + 6; !beside && top < side.y) {
    side = {side.x, top, side.w, side.bottom() - top};
  }
  if (legend.w > 0) {
    std::vector<LegendItem> items{{"hit", Role::field0},
                                  {"miss", Role::bad, cell >= 12 ? Mark::miss : Mark::solid}};
    if (cell >= 8) items.push_back({"line in the cache", Role::ink, Mark::outline});
    if (cell >= 8 && matrix.pitch > matrix.size && legend.w > 330) {
      items.push_back({"padding", Role::muted, Mark::hatched});
    }
    draw_legend(canvas, legend, items);
  }

  const bool stepping = step.is("add") || step.is("copy");
  const float width = cell * static_cast<float>(matrix.pitch);
  const float left = area.x + (beside ? 0 : std::floor((area.w - cell * across - gap) / 2));
  std::vector<AddressAxis::Stretch> stretches;
  for (std::size_t which = 0; which < (two ? 2U : 1U); ++which) {
    const Matrix& own = which == 0 ? matrix : view.transposed;
    const Point corner{left + static_cast<float>(which) * (width + gap), area.y + heading_height};
    canvas.text({corner.x, area.y + 8}, which == 0 ? "matrix" : "transposed",
                {.size = 11, .ink = Role::ink, .most_width = std::max(width + 10, 40.0F)});
    MatrixPicture picture(canvas, view, own, corner, cell);
    picture.draw();
    if (stepping) {
      picture.draw_cursor(step.value<std::uint32_t>(which), step.value<std::uint32_t>(1 - which),
                          view.walk.block);
    }
    stretches.push_back({address_of(own.cells), address_of(own.cells) + bytes_of(own)});
  }

  if (two && stretches[1].begin < stretches[0].begin) std::swap(stretches[0], stretches[1]);
  draw_scores(canvas, side, view, stretches, stepping);
}

}  // namespace cachewalk::trace_scene
