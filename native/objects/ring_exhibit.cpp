// An array whose end leads round to its start, clockwise from the top.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "objects/array_exhibit.hpp"

namespace cachewalk::picture {
namespace {

constexpr float tallest_ring = 380;
constexpr float lowest_ring = 130;
constexpr float tallest_least_ring = 230;
constexpr float least_radius = 0.8F;  // as a share of the comfortable one
constexpr std::uint32_t most_places = 160;

class RingExhibit final : public ArrayExhibit {
 public:
  using ArrayExhibit::ArrayExhibit;

  [[nodiscard]] Extent measure(float width, float scale) const override {
    const Point cell = cell_size(scale);
    const float side = std::min(2 * (radius_for(cell) + margin()) + cell.y, tallest_ring);
    // Unless that is tall, it insists on the height at which all its values show.
    const float roomy = 2 * (radius_for(cell) * least_radius + margin()) + cell.y + 1;
    const float least = roomy <= tallest_least_ring ? roomy : lowest_ring;
    return {std::min(width, side + cell.x), side, std::min(side, least),
            scale > 1 && side + cell.x > width};
  }

  void draw(Easel& easel, Rect area, float scale) override {
    const Point cell = cell_size(scale);
    const Point centre = area.centre();
    const float most = std::min(area.w - cell.x, area.h - cell.y) / 2 - margin();
    const float radius = std::max(20.0F, std::min(most, radius_for(cell) * 1.3F));
    const bool is_roomy = radius >= radius_for(cell) * least_radius;
    easel.canvas.circle(centre, radius).stroke(Role::line, 1.5F).id(node_id, identity);
    const auto at = [&](std::uint32_t index, float distance, Point size) {
      const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(index) /
                          static_cast<float>(series_.count);
      return Rect{centre.x + distance * std::sin(angle) - size.x / 2,
                  centre.y - distance * std::cos(angle) - size.y / 2, size.x, size.y};
    };
    door = Rect{centre.x - cell.x / 2, centre.y - radius - cell.y / 2, cell.x, cell.y};
    const std::uint32_t stride = series_.count / most_places + 1;
    const float speck = std::clamp(
        5 * radius * static_cast<float>(stride) / static_cast<float>(std::max(series_.count, 1U)),
        3.0F, 12.0F);
    std::vector<std::uint32_t> large = foci_;
    large.resize(is_roomy ? 0 : fresh_);
    for (std::uint32_t index = 0; index < series_.count; index += stride) {
      is_roomy ? large.push_back(index)
               : draw_speck(easel, at(index, radius, {speck, speck}), index);
    }
    std::vector<Rect> taken;
    for (const std::uint32_t index : large) {
      const Rect rect = at(index, radius, cell);
      if (!is_roomy && std::ranges::any_of(taken, [&](Rect each) { return meet(each, rect); }))
        continue;
      taken.push_back(rect);
      easel.canvas.box(rect).fill(Role::paper).id(dot_id, blend(identity, index));
      draw_element(easel, rect, index, scale);
      const float inner = radius - std::max(cell.x, cell.y) / 2 - 12;
      if (inner * 6 < 17 * static_cast<float>(large.size())) continue;
      easel.write(at(index, inner, {}).centre(), cat(index), {11, Role::muted, Align::centre, true})
          .id(words_id, blend(identity, index));
    }
  }

 private:
  [[nodiscard]] float margin() const { return has_tags_ ? tag_room + 1 : 2; }

  // At which no two cells meet.
  [[nodiscard]] float radius_for(Point cell) const {
    const float pitch = std::hypot(cell.x, cell.y) * 1.25F;
    return std::max(52.0F,
                    pitch * static_cast<float>(series_.count) / 2 / std::numbers::pi_v<float>);
  }
};

}  // namespace

std::unique_ptr<Exhibit> make_ring(Viewing& viewing, const DirectedArray& array,
                                   std::string_view colour_name, bool is_echo) {
  return std::make_unique<RingExhibit>(viewing, array, colour_name, is_echo);
}

}  // namespace cachewalk::picture
