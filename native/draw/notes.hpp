// A note on a finished pane: a ring round its place, and an arrow from a label that covers nothing.
// The label goes into free room nearby. If there is none, the picture is parted to make some.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "draw/canvas.hpp"

namespace cachewalk {

// `ranges` are in order and apart. Nothing is drawn if the pane does not show them. The pane keeps
// within `height` unless it is parted. Returns the height that parting has added.
float draw_note(Canvas& canvas, std::span<const ByteRange> ranges, std::string_view text,
                float height);

}  // namespace cachewalk
