#include "draw/labels.hpp"

#include <algorithm>

namespace cachewalk {

bool Labels::write(Point place, std::string_view text, const TextStyle& style) {
  float width = text_width(text, style.size, style.mono) + 1;
  if (style.most_width > 0) width = std::min(width, style.most_width);
  const Rect room{place.x - width * static_cast<float>(style.align) / 2, place.y - style.size / 2,
                  width, style.size};
  if (!frame_.contains({room.x, room.y}) || !frame_.contains({room.right(), room.bottom()}) ||
      std::ranges::any_of(written_, [room](Rect other) { return meet(other, room); })) {
    return false;
  }
  written_.push_back(room);
  canvas_->text(place, text, style);
  return true;
}

}  // namespace cachewalk
