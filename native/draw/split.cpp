#include "draw/split.hpp"

#include <algorithm>
#include <vector>

namespace cachewalk {
namespace {

struct SizedShare : Share {
  float size = 0;
  bool shown = false;
};

// Returns the room that is left, which is negative if the parts that must show have too little.
float give_least(std::vector<SizedShare>& parts, float room, float gap) {
  room += gap;
  for (const bool optional : {false, true}) {
    for (SizedShare& part : parts) {
      if (part.is_optional != optional || part.most <= 0) continue;
      if (optional && part.least + gap > room) continue;
      part.shown = true;
      part.size = part.least;
      room -= part.least + gap;
    }
  }
  return room;
}

void shrink(std::vector<SizedShare>& parts, float lacking) {
  float yielding = 0;
  for (const SizedShare& part : parts) yielding += part.most > part.least ? part.size : 0;
  for (SizedShare& part : parts) {
    if (part.most > part.least && yielding > 0) part.size *= std::max(0.0F, 1 - lacking / yielding);
  }
}

// Each round fills at least one part, or uses the room up.
void share_spare(std::vector<SizedShare>& parts, float spare) {
  const auto wants = [](const SizedShare& part) { return part.shown && part.size < part.most; };
  for (std::size_t round = 0; round < parts.size(); ++round) {
    float weights = 0;
    for (const SizedShare& part : parts) weights += wants(part) ? part.weight : 0;
    if (weights <= 0) return;
    const float each = spare / weights;
    for (SizedShare& part : parts) {
      if (!wants(part)) continue;
      const float size = std::min(part.most, part.size + each * part.weight);
      spare -= size - part.size;
      part.size = size;
    }
  }
}

}  // namespace

void split_into(std::span<Rect> parts, Rect area, const Share* shares, Direction direction,
                float gap) {
  const bool down = direction == Direction::down;
  std::vector<SizedShare> sized(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) sized[i] = {shares[i]};
  const float spare = give_least(sized, down ? area.h : area.w, gap);
  spare < 0 ? shrink(sized, -spare) : share_spare(sized, spare);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i] = down ? area.cut_top(sized[i].size) : area.cut_left(sized[i].size);
    if (sized[i].shown) down ? area.cut_top(gap) : area.cut_left(gap);
  }
}

std::uint32_t fitting(float room, float size) {
  return static_cast<std::uint32_t>(std::max(1.0F, room / size));
}

Range Range::page(std::uint32_t count, std::uint32_t most, std::uint32_t focus) {
  if (count <= most) return {0, count};
  const std::uint32_t first = std::min(focus - focus % most, count - most);
  return {first, first + most};
}

}  // namespace cachewalk
