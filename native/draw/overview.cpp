#include "draw/overview.hpp"

#include <algorithm>

#include "draw/looks.hpp"
#include "draw/split.hpp"

namespace cachewalk {
namespace {

constexpr float smallest_dot = 2;
constexpr float least_titled_height = 34;

std::uint32_t divided_up(std::uint32_t count, std::uint32_t by) { return (count + by - 1) / by; }

}  // namespace

Overview::Overview(Canvas& canvas, Rect area, std::uint32_t count, const OverviewOptions& options)
    : canvas_(&canvas) {
  const bool titled = *options.noun != '\0' && area.h >= least_titled_height;
  const Rect title = area.cut_top(titled ? heading_height : 0);
  const auto dots = [&] { return fitting(area.w, dot_size_) * fitting(area.h, dot_size_); };
  while ((dots() < count || dot_size_ > area.h) && dot_size_ > smallest_dot) --dot_size_;
  each_ = std::max(1U, divided_up(count, dots()));
  columns_ = std::clamp(count, 1U, fitting(area.w, dot_size_));
  const std::uint32_t rows = std::max(1U, divided_up(count, columns_ * each_));
  bounds_ = {area.x, area.y, static_cast<float>(columns_) * dot_size_,
             static_cast<float>(rows) * dot_size_};
  const std::span<Texel> texels =
      canvas.raster(bounds_, columns_, rows, options.address, options.bytes_each * each_);
  for (std::uint32_t first = 0; first < count; first += each_) {
    texels[first / each_] = options.dot(first, std::min(first + each_, count));
  }
  if (!titled) return;
  const std::string all =
      cat("all ", counted(count, options.noun), each_ > 1 ? cat(", ", each_, " to a dot") : "");
  const std::string whole = options.key.empty() ? all : cat(all, ": ", options.key);
  canvas.text({title.x, title.y + 7}, text_width(whole, 11) <= title.w ? whole : all,
              {.size = 11, .most_width = title.w});
}

Rect Overview::at(std::uint32_t index) const {
  const std::uint32_t row = index / each_ / columns_;
  return {bounds_.x + static_cast<float>(index / each_ % columns_) * dot_size_,
          bounds_.y + static_cast<float>(row) * dot_size_, dot_size_, dot_size_};
}

void Overview::ring(std::uint32_t index, std::uint32_t which) const {
  const float radius = std::max(6.0F, dot_size_ * 0.7F);
  canvas_->circle(at(index).centre(), radius).current().id(ring_kind, which);
}

void Overview::tick(std::uint32_t index) const {
  const Rect dot = at(index);
  canvas_->box({dot.x - 1, dot.y - 1, 2, dot.h + 2}).fill(Role::ink);
}

}  // namespace cachewalk
