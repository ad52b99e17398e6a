#include "draw/overview.hpp"

#include <algorithm>

#include "draw/looks.hpp"
#include "draw/split.hpp"
#include "engine/rounding.hpp"

namespace cachewalk {
namespace {

constexpr float smallest_dot = 2;
constexpr float least_titled_height = 34;
constexpr float title_size = 11;

}  // namespace

DotScale DotScale::fit(Rect area, std::uint32_t count, bool by_columns) {
  float size = DotScale{}.size;
  const auto dots = [&] { return fitting(area.w, size) * fitting(area.h, size); };
  while ((dots() < count || size > area.h) && size > smallest_dot) --size;
  const std::uint32_t each = std::max(1U, divided_up(count, dots()));
  // Either way, the width is filled before the height.
  const std::uint32_t columns = std::clamp(count, 1U, fitting(area.w, size));
  const std::uint32_t rows = std::max(1U, divided_up(count, columns * each));
  return {size, each, by_columns ? rows : columns, by_columns};
}

Rect DotScale::at(Rect area, std::uint32_t index) const {
  const std::uint32_t line = index / each / across;
  const float minor = static_cast<float>(index / each % across) * size;
  const float major = static_cast<float>(line) * size;
  return {area.x + (by_columns ? major : minor), area.y + (by_columns ? minor : major), size, size};
}

Rect DotScale::bounds(Rect area, std::uint32_t count) const {
  const float minor = static_cast<float>(across) * size;
  const float major = static_cast<float>(std::max(1U, divided_up(count, across * each))) * size;
  return {area.x, area.y, by_columns ? major : minor, by_columns ? minor : major};
}

Overview::Overview(Canvas& canvas, Rect area, std::uint32_t count, const OverviewOptions& options)
    : canvas_(&canvas) {
  const bool titled = *options.noun != '\0' && area.h >= least_titled_height;
  const Rect title = area.cut_top(titled ? heading_height : 0);
  scale_ = options.scale ? *options.scale : DotScale::fit(area, count);
  bounds_ = scale_.bounds(area, count);
  const auto [size, each, across, by_columns] = scale_;
  const std::uint32_t lines = std::max(1U, divided_up(count, across * each));
  const std::span<Texel> texels =
      by_columns
          ? canvas.raster(bounds_, lines, across)
          : canvas.raster(bounds_, across, lines, options.address, options.bytes_each * each);
  for (std::uint32_t dot = 0; dot * each < count; ++dot) {
    texels[by_columns ? dot % across * lines + dot / across : dot] =
        options.dot(dot * each, std::min((dot + 1) * each, count));
  }
  if (!titled) return;
  std::string text =
      cat("all ", counted(count, options.noun), each > 1 ? cat(", ", each, " to a dot") : "");
  // Of a key that is too long, the clauses after a comma go first.
  for (std::string_view key = options.key; !key.empty();) {
    if (const std::string whole = cat(text, ": ", key); text_width(whole, title_size) <= title.w) {
      text = whole;
      break;
    }
    key = key.substr(0, key.find(',') == std::string_view::npos ? 0 : key.rfind(','));
  }
  canvas.text({title.x, title.y + 7}, text, {.size = title_size, .most_width = title.w});
}

void Overview::ring(std::uint32_t index, std::uint32_t which) const {
  const float radius = std::max(6.0F, scale_.size * 0.7F);
  canvas_->circle(at(index).centre(), radius).current().id(ring_kind, which);
}

void Overview::tick(std::uint32_t index) const {
  const Rect dot = at(index);
  canvas_->box({dot.x - 1, dot.y - 1, 2, dot.h + 2}).fill(Role::ink);
}

}  // namespace cachewalk
