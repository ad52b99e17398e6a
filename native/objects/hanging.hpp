// Shares the room out among the exhibits: at what scale, which side by side, and which left out.
#pragma once

#include <vector>

#include "objects/exhibit.hpp"

namespace cachewalk::picture {

struct Hung {
  Exhibit* exhibit = nullptr;
  Rect heading;
  Rect body;
};

struct Hanging {
  float scale = 1;
  std::vector<Hung> hung;
  std::vector<const Exhibit*> left_out;
  Rect footnote;  // for their names; it is empty if there is no room
};

// They keep their order. The one that the step used most recently is never left out.
// From the top, they keep still as others come and go; else they are spread over the room.
Hanging hang(const std::vector<Exhibit*>& exhibits, Rect area, bool is_from_top);

inline constexpr float exhibit_heading_height = 20;
inline constexpr float alert_height = 15;

}  // namespace cachewalk::picture
