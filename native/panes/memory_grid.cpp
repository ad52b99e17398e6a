#include "panes/memory_grid.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "draw/split.hpp"
#include "panes/scene.hpp"

namespace cachewalk {
namespace {

// A simulation draws the map sixty times a second.
constexpr float most_words = 65'536;
constexpr float most_samples = 24'000;

// Rounds a texel's size down to whole pixels or, where that would lose too much, to halves.
float crisp(float size) { return size < 6 ? std::floor(size * 2) / 2 : std::floor(size); }

}  // namespace

MemoryGrid::MemoryGrid(const MemoryMap& map, Rect area, std::uint32_t line, int level,
                       std::uint64_t focus, int scroll)
    : map_(&map), area_(area), line_(line) {
  choose_scale(level);
  choose_bands(focus, scroll);
}

std::uint64_t MemoryGrid::start_of(const MemoryMap::Span& span) const {
  return span.begin - span.begin % line_;
}
// With the blank row that follows it.
std::uint64_t MemoryGrid::rows_of(const MemoryMap::Span& span) const {
  return (span.end - start_of(span) - 1) / row_bytes() + 2;
}
std::uint64_t MemoryGrid::total_rows() const {
  std::uint64_t total = 0;
  for (const MemoryMap::Span& span : map_->spans()) total += rows_of(span);
  return total - 1;
}

void MemoryGrid::set_scale(std::uint32_t each, float wide, float high) {
  bytes = each;
  width = wide;
  height = high;
  // Rows hold whole lines, so that a line never wraps, or else whole objects.
  const std::uint32_t unit =
      pitch > 0 ? pitch / std::gcd(pitch, bytes) : std::max(1U, line_ / bytes);
  columns = fitting(area_.w, width) / unit * unit;
  if (columns == 0) columns = std::bit_floor(fitting(area_.w, width));
  rows_ = fitting(area_.h - 2, height);
}

// The spacing of the objects that fill the middle of the largest span, if it would set their
// fields aslant in rows of whole lines; otherwise 0.
std::uint32_t MemoryGrid::object_pitch() const {
  const auto length = [](const MemoryMap::Span& span) { return span.end - span.begin; };
  const MemoryMap::Span span = std::ranges::max(map_->spans(), {}, length);
  std::uint64_t address = span.begin + length(span) / 2;
  std::array<std::uint64_t, 4> starts{};
  std::size_t found = 0;
  for (int hops = 0; hops < 64 && found < starts.size(); ++hops) {
    const Cell cell = map_->locate(address);
    address = cell.end();
    if (cell.kind != Cell::Kind::field) continue;
    starts[found++] = cell.element.address;
    address = cell.element.address + cell.element.type->size;
  }
  const std::uint64_t gap = starts[1] - starts[0];
  const bool even = found == starts.size() && starts[3] - starts[0] == 3 * gap;
  const bool suits = even && gap > 0 && gap <= 128 && gap % word == 0 && line_ % gap != 0;
  return suits ? static_cast<std::uint32_t>(gap) : 0;
}

// Whether everything fits with texels at least this wide. If so, they grow to fill the pane.
bool MemoryGrid::try_scale(std::uint32_t each, float wide) {
  set_scale(each, wide, 1);
  const auto down = static_cast<float>(total_rows());
  const auto across = static_cast<float>(columns);
  const float high = std::min(16.0F, crisp((area_.h - 2) / down));
  if (high < std::max(1.5F, wide) || down * across > most_words) return false;
  set_scale(each, wide, high);
  width = crisp(area_.w / across);
  return true;
}

void MemoryGrid::choose_scale(int level) {
  if (level < static_cast<int>(MemoryScale::whole)) {
    const auto index = static_cast<std::size_t>(level - static_cast<int>(MemoryScale::close));
    const float pixels = std::array{8.0F, 4.0F, 4.0F, 1.0F}[index];
    set_scale(index < 2 ? word : line_, pixels, pixels);
    return;
  }
  // A word to a texel keeps the fields apart, even where a texel is only a sliver.
  pitch = object_pitch();
  for (const float wide : {16.0F, 12.0F, 8.0F, 6.0F, 5.0F, 4.0F, 3.0F, 2.0F, 1.0F}) {
    if (try_scale(word, wide)) return;
  }
  if (try_scale(2 * word, 1) || try_scale(4 * word, 1)) return;
  pitch = 0;
  const float pixels = std::max(2.0F, std::ceil(std::sqrt(area_.w * area_.h / most_samples)));
  set_scale(word, pixels, pixels);
  // Beyond two rows a span, larger texels save nothing.
  const std::uint64_t least = std::max<std::uint64_t>(rows_, map_->spans().size() * 2);
  while (total_rows() > least && bytes < (1U << 30)) {
    const std::uint32_t growth = std::max(std::min(bytes, line_), std::bit_floor(bytes) / 8);
    set_scale(bytes + growth, pixels, pixels);
  }
  const float room = (area_.h - 2) / static_cast<float>(total_rows());
  set_scale(bytes, pixels, std::clamp(crisp(room), pixels, 2 * pixels));
}

// The page of rows that holds the action.
void MemoryGrid::choose_bands(std::uint64_t focus, int scroll) {
  std::uint64_t row = 0;
  for (const MemoryMap::Span& span : map_->spans()) {
    if (focus < span.begin) break;
    row += focus < span.end ? (focus - start_of(span)) / row_bytes() : rows_of(span);
  }
  const auto last = static_cast<std::int64_t>(std::max<std::uint64_t>(total_rows(), rows_) - rows_);
  const std::int64_t scrolled = std::int64_t{scroll} * std::max(1U, rows_ / 8);
  auto skip = static_cast<std::uint64_t>(
      std::clamp<std::int64_t>(static_cast<std::int64_t>(row - row % rows_) + scrolled, 0, last));
  std::uint64_t room = rows_;
  float top = area_.y + 2;
  for (const MemoryMap::Span& span : map_->spans()) {
    if (room > 0 && skip + 1 < rows_of(span)) {
      const std::uint64_t rows = std::min(room, rows_of(span) - 1 - skip);
      bands.push_back({start_of(span) + skip * row_bytes(), static_cast<std::uint32_t>(rows), top});
      top += static_cast<float>(rows + 1) * height;
      room -= std::min(room, rows + 1);
    }
    skip -= std::min(skip, rows_of(span));
  }
}

std::optional<Rect> MemoryGrid::place_of(std::uint64_t address, std::uint64_t size) const {
  for (const Band& band : bands) {
    const std::uint64_t index = (address - band.address) / bytes;
    if (index >= std::uint64_t{band.rows} * columns) continue;
    const std::uint64_t row = index / columns;
    const std::uint64_t count =
        std::min<std::uint64_t>((size - 1) / bytes + 1, columns - index % columns);
    return Rect{area_.x + static_cast<float>(index % columns) * width,
                band.top + static_cast<float>(row) * height, static_cast<float>(count) * width,
                height};
  }
  return std::nullopt;
}

}  // namespace cachewalk
