#include "objects/level_layout.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace cachewalk::picture {
namespace {

constexpr float least_gap = 6;
constexpr float most_air = 40;

enum class Packing : std::uint8_t { row, staggered, tight };

// As close together as they can be. If tight, an arrow may meet a lower node near its corner.
std::vector<float> packed(std::span<const float> widths, Packing packing) {
  const std::size_t back = packing == Packing::row ? 1 : 2;
  std::vector<float> centres;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    const float half = widths[i] / 2;
    const float gap = back == 1 ? least_gap : LevelLayout::passage;
    float centre = half + (i >= back ? centres[i - back] + widths[i - back] / 2 + gap : 0);
    if (back == 2 && i % 2 == 1) {
      const float passage = centres[i - 1] + (widths[i - 1] + gap) / 2;
      centre = std::max(centre, passage - (packing == Packing::tight ? half * 0.6F : 0));
    } else if (back == 2 && i > 0) {
      centre = std::max(centre, centres[i - 1] + half + gap / 2);
    }
    centres.push_back(centre);
  }
  return centres;
}

}  // namespace

LevelLayout::LevelLayout(std::span<const float> widths, float room) {
  for (const Packing packing : {Packing::row, Packing::staggered, Packing::tight}) {
    centres = packed(widths, packing);
    is_staggered = packing != Packing::row;
    float spare = room;
    for (std::size_t i = 0; i < centres.size(); ++i) {
      spare = std::min(spare, room - centres[i] - widths[i] / 2);
    }
    if (spare < 0) continue;
    const auto count = static_cast<float>(centres.size());
    const float air = std::min(most_air, spare / count);
    float shift = (spare - air * (count - 1)) / 2;
    for (float& centre : centres) centre += std::exchange(shift, shift + air);
    return;
  }
  centres.clear();
}

}  // namespace cachewalk::picture
