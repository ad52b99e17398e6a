// Passes over a finished display list that bring out some bytes. They go by the shapes' addresses,
// so they work for every scene. Their `ranges` are in order and apart.
#pragma once

#include <span>
#include <vector>

#include "draw/canvas.hpp"

namespace cachewalk {

// Where the pane shows these bytes, with neighbours joined: the shapes that are parts of them, or
// else their texels and sprites, or else the smallest shapes that hold them. At most a few dozen.
std::vector<Rect> places_of(Canvas& canvas, std::span<const ByteRange> ranges);

// Dims all that does not stand for these bytes, label them, or lead to or from them.
void dim_all_but(Canvas& canvas, std::span<const ByteRange> ranges);

}  // namespace cachewalk
