// Draws arrays as strips of cells, all at one scale: labelled tiles for a few elements, texels for
// many. Cells light up as the unit touches them.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

#include "draw/canvas.hpp"
#include "memory/tracer.hpp"

namespace cachewalk::ecs {

struct Look {
  const void* place = nullptr;  // null for a cell that takes no memory
  std::uint32_t bytes = 0;
  Role role = Role::none;  // none for a slot that holds nothing
  std::uint64_t identity = 0;
  bool rejected = false;  // by the query, if it has been touched
};

class Strips {
 public:
  // Gives a tile its label, tip and click.
  using Dress = std::function<void(std::uint32_t index, Shape tile)>;

  // Finds the scale at which `cells` fit in `width`, in `runs` that each start a new column.
  Strips(Canvas& canvas, const Step& step, float width, float height, std::uint32_t cells,
         std::uint32_t runs = 1)
      : canvas_(canvas), step_(step) {
    const auto all = static_cast<float>(std::max(cells, 1U));
    pitch_ = std::min(72.0F, width / all);
    while (pitch_ < 3 || (pitch_ < 8 && height / static_cast<float>(depth_ + 1) >= pitch_)) {
      if (height / static_cast<float>(depth_ + 1) >= 2) {
        ++depth_;
      } else {
        stride_ += stride_ / 4 + 1;
      }
      const float columns = all / static_cast<float>(depth_ * stride_) + static_cast<float>(runs);
      pitch_ = width / columns;
      if (columns < static_cast<float>(runs + 1)) break;
    }
  }

  [[nodiscard]] bool tiled() const { return depth_ * stride_ == 1; }
  [[nodiscard]] float pitch() const { return pitch_; }
  [[nodiscard]] float width_of(std::uint32_t count) const {
    return static_cast<float>(columns_of(count)) * pitch_;
  }
  [[nodiscard]] Rect cell(Rect strip, std::uint32_t index) const {
    const std::uint32_t column = index / stride_ / depth_;
    const float gap = pitch_ >= 24 ? 3 : 1;
    return {strip.x + static_cast<float>(column) * pitch_, strip.y, pitch_ - gap, strip.h};
  }

  void draw(Rect strip, std::uint32_t count, const std::function<Look(std::uint32_t)>& look_of,
            const Dress& dress) const {
    if (count == 0) return;
    if (!tiled()) return draw_texels(strip, count, look_of);
    for (std::uint32_t i = 0; i < count; ++i) {
      const Look look = look_of(i);
      Shape tile = canvas_.box(cell(strip, i)).at_bytes(look.place, look.bytes).mono();
      if (look.identity != 0) tile.id(1, look.identity);
      const bool lit = touched(look);
      if (look.role != Role::none) {
        tile.fill(look.role, lit ? 0.5F : 0.16F).stroke(look.role, 1, lit ? 1 : 0.6F);
      } else if (look.place != nullptr) {
        tile.fill(Role::muted, lit ? 0.3F : 0).stroke(Role::line).dashed();
      }
      if (lit && look.rejected) tile.fill(Role::bad, 0.16F).stroke(Role::bad).dashed();
      if (accessed(look)) tile.current();
      dress(i, tile);
    }
  }

  [[nodiscard]] static bool touched(const Look& look) {
    if (look.place == nullptr) return false;
    const std::uint64_t address = address_of(look.place);
    return tracer->touched(address) || tracer->touched(address + look.bytes - 1);
  }
  // By this step, unless it made too many accesses for outlines to say anything.
  [[nodiscard]] bool accessed(const Look& look) const {
    if (look.place == nullptr || step_.accesses.size() > 96) return false;
    const std::uint64_t address = address_of(look.place);
    return std::ranges::any_of(step_.accesses, [&](const Access& access) {
      return access.address - address < look.bytes && access.size <= look.bytes;
    });
  }

 private:
  [[nodiscard]] std::uint32_t columns_of(std::uint32_t count) const {
    return (count + depth_ * stride_ - 1) / (depth_ * stride_);
  }

  void draw_texels(Rect strip, std::uint32_t count,
                   const std::function<Look(std::uint32_t)>& look_of) const {
    const std::uint32_t columns = columns_of(count);
    strip.w = width_of(count);
    const std::span<Texel> texels = canvas_.raster(strip, columns, depth_);
    for (std::uint32_t shown = 0; shown * stride_ < count; ++shown) {
      const Look look = look_of(shown * stride_);
      if (look.place == nullptr) continue;
      Texel texel{look.role, static_cast<std::uint8_t>(touched(look) ? 255 : 80)};
      if (look.role == Role::none) texel = {Role::line, 70};
      if (look.rejected && touched(look)) texel = {Role::bad, 170};
      texels[shown % depth_ * columns + shown / depth_] = texel;
    }
  }

  Canvas& canvas_;
  const Step& step_;
  float pitch_ = 0;
  std::uint32_t depth_ = 1;   // cells in a column
  std::uint32_t stride_ = 1;  // elements to a cell
};

}  // namespace cachewalk::ecs
