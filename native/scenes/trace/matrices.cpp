// The pictures of `sum` and `transpose`: each cell as it fared, and the lines that are cached now.
#include <algorithm>
#include <cmath>

#include "draw/grid.hpp"
#include "draw/legend.hpp"
#include "draw/looks.hpp"
#include "draw/split.hpp"
#include "memory/tracer.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

enum class Fate : std::uint8_t { untouched, hit, miss };

constexpr std::uint32_t line_id = 10;
constexpr float matrix_gap = 16;
// Of a cell: its largest side, and the least for a shape of its own and for a miss's triangle.
constexpr float largest = 52;
constexpr float least_shaped = 8;
constexpr float least_marked = 12;

std::vector<Fate> fates_of(const AnyMatrix& matrix, std::span<const Reference> references) {
  std::vector<Fate> fates(std::size_t{matrix.size} * matrix.pitch);
  for (const Reference& reference : references) {
    const std::uint64_t index = (reference.address - matrix.address(0, 0)) / matrix.element;
    if (index >= fates.size()) continue;
    fates[static_cast<std::size_t>(index)] = reference.missed ? Fate::miss : Fate::hit;
  }
  return fates;
}

void draw_cell(Canvas& canvas, Rect rect, ByteRange place, double number, Fate fate, bool marked) {
  Shape cell = canvas.box(rect).at(place.address, place.size).mono();
  if (fate == Fate::untouched) cell.fill(Role::surface);
  if (fate == Fate::hit) cell.fill(Role::field0, 0.4F);
  if (fate == Fate::miss) cell.fill(Role::bad, marked ? 0.2F : 0.9F);
  if (fate == Fate::miss && marked) {
    draw_miss_mark(canvas, rect.centre());
  } else if (rect.w >= 15 && text_width(cat(number), 11, true) + 4 <= rect.w) {
    cell.label(number, 12, fate == Fate::hit ? Role::ink : Role::muted);
  }
}

void draw_cached_lines(Canvas& canvas, const Grid& grid, const AnyMatrix& matrix,
                       std::uint32_t row) {
  const CacheLevel& level = tracer->state.cache.first();
  const auto line_at = [&](std::uint32_t column) {
    return level.line_of(matrix.address(row, column));
  };
  const float gap = grid.pitch().x - grid.at(0, 0).w;
  for (std::uint32_t column = 0; column < matrix.pitch;) {
    const std::uint32_t first = column;
    while (column < matrix.pitch && line_at(column) == line_at(first)) ++column;
    if (level.find(line_at(first)) == nullptr) continue;
    canvas.box(grid.at(row, first, column - first).inset(0.5F - gap / 2))
        .stroke(Role::ink, 1, 0.85F)
        .id(line_id, matrix.address(row, first));
  }
}

void draw_matrix(Canvas& canvas, const Grid& grid, const AnyMatrix& matrix, const TraceView& view) {
  const std::vector<Fate> fates = fates_of(matrix, view.references);
  if (grid.pitch().x < least_shaped) {
    constexpr std::array looks{Texel{Role::surface, 255}, Texel{Role::field0, 100},
                               Texel{Role::bad, 240}};
    const std::span<Texel> texels = canvas.raster(grid.bounds(), matrix.pitch, matrix.size,
                                                  matrix.address(0, 0), matrix.element);
    std::ranges::transform(fates, texels.begin(),
                           [&](Fate fate) { return looks[static_cast<std::size_t>(fate)]; });
    return;
  }
  for (const auto [row, column, rect] : grid) {
    const ByteRange place{matrix.address(row, column), matrix.element};
    if (column >= matrix.size) {
      draw_spent(canvas, rect).at(place.address, place.size).tip("padding");
    } else {
      const bool marked = grid.pitch().x >= least_marked;
      draw_cell(canvas, rect, place, matrix.number(row, column), fates[row * matrix.pitch + column],
                marked);
    }
  }
  for (std::uint32_t row = 0; row < matrix.size; ++row) {
    draw_cached_lines(canvas, grid, matrix, row);
  }
}

// Around the cell of matrix `which` that the step touched, and around its block.
void draw_cursors(Canvas& canvas, const Grid& grid, const Step& step, std::uint32_t which,
                  std::uint32_t block) {
  const auto row = step.value<std::uint32_t>(which);
  const auto column = step.value<std::uint32_t>(1 - which);
  if (const std::uint32_t size = grid.rows().size(); block > 1 && block < size) {
    const std::uint32_t top = row - row % block;
    const std::uint32_t left = column - column % block;
    const Rect tile = grid.at(top, left, std::min(block, size - left), std::min(block, size - top));
    draw_cursor(canvas, tile.inset(-2), Role::accent, 2 + which).dashed();
  }
  draw_cursor(canvas, grid.at(row, column), Role::accent, which);
}

std::vector<LegendItem> legend_for(const AnyMatrix& matrix, float cell) {
  using Mark = LegendItem::Mark;
  std::vector<LegendItem> items{
      {"hit", Role::field0}, {"miss", Role::bad, cell >= least_marked ? Mark::miss : Mark::solid}};
  if (cell < least_shaped) return items;
  items.push_back({"line in the cache", Role::ink, Mark::outline});
  if (matrix.pitch > matrix.size) items.push_back({"padding", Role::muted, Mark::hatched});
  return items;
}

}  // namespace

void draw_matrices(Canvas& canvas, const TraceView& view, const Step& step) {
  const std::uint32_t size = view.matrix.size;
  const std::uint32_t pitch = view.matrix.pitch;
  const bool two = view.is(Activity::transpose);
  const float count = two ? 2 : 1;
  const float gap = two ? matrix_gap : 0;
  const auto grid_in = [&](Rect room) {
    const GridAxis rows{.count = size, .least = 0, .most = largest};
    const GridAxis columns{.count = pitch, .least = 0, .most = largest, .names = heading_height};
    return Grid({room.x, room.y, (room.w - gap) / count, room.h}, {rows, columns, 5, true});
  };
  canvas.note(
      cat(size, " × ", size, " numbers of ", view.matrix.element, " bytes, stored row after row"));
  Rect area = canvas.area();
  Rect legend = area.cut_bottom(is_low(area) ? 0 : legend_room(canvas));
  const Rect most = grid_in(area).bounds();
  const bool beside = area.w >= area.h * (two ? 2.2F : 1.3F) && canvas.shows_counts();
  auto [picture, scores] =
      split_for_scores(area, view, {most.w * count + gap, most.h + heading_height}, beside);
  if (!canvas.shows_counts()) picture = area;
  const float width = grid_in(picture).bounds().w;
  if (!legend.empty()) {
    draw_legend(canvas, legend, legend_for(view.matrix, grid_in(picture).pitch().x), 1);
  }

  const bool stepping = step.is("add") || step.is("copy");
  if (!beside) picture.x += std::floor((picture.w - width * count - gap) / 2);
  std::vector<AddressAxis::Stretch> stretches;
  for (std::uint32_t which = 0; which < (two ? 2U : 1U); ++which, picture.x += width + gap) {
    const AnyMatrix& matrix = which == 0 ? view.matrix : view.transposed;
    const Grid grid = grid_in(picture);
    Rect heading{picture.x, picture.y, std::max(width + 10, 44.0F), heading_height};
    draw_heading(canvas, heading, which == 0 ? "matrix" : "transposed");
    draw_matrix(canvas, grid, matrix, view);
    if (stepping) draw_cursors(canvas, grid, step, which, view.walk.block);
    const std::uint64_t first = matrix.address(0, 0);
    stretches.push_back({first, first + std::uint64_t{size} * pitch * matrix.element});
  }
  if (two && stretches[1].begin < stretches[0].begin) std::swap(stretches[0], stretches[1]);
  if (canvas.shows_counts()) draw_scores(canvas, scores, view, stretches, stepping);
}

}  // namespace cachewalk::trace_scene
