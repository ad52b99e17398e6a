// A population whose values do not lie in arrays of the structure's own, and have to be gathered.
#pragma once

#include <cstring>
#include <initializer_list>
#include <span>

#include "draw/canvas.hpp"

namespace cachewalk {

// One entity's value in each channel of a Population.
struct SpriteValues {
  Point place;
  float size = 1;
  float opacity = 1;
  float tint = 0;
  Point motion;
};

// Its channels read a copy that lives as long as the display list. `sprites` is not empty.
inline Population gather_sprites(Canvas& canvas, std::span<const SpriteValues> sprites) {
  float* const values = canvas.floats(sprites.size_bytes() / sizeof(float)).data();
  std::memcpy(values, sprites.data(), sprites.size_bytes());
  const auto channel = [values](int index) {
    return Channel{values + index, sizeof(SpriteValues)};
  };
  return {.count = static_cast<std::uint32_t>(sprites.size()),
          .x = channel(0),
          .y = channel(1),
          .dx = channel(5),
          .dy = channel(6),
          .size = channel(2),
          .opacity = channel(3),
          .tint = channel(4)};
}

// Points `channels` at new room, for the caller to fill: a float for each channel, for each of
// `count` entities in turn.
inline float* interleave(Canvas& canvas, std::size_t count,
                         std::initializer_list<Channel*> channels) {
  float* const room = canvas.floats(count * channels.size()).data();
  const auto stride = static_cast<std::uint32_t>(channels.size() * sizeof(float));
  const float* next = room;
  for (Channel* const channel : channels) *channel = {next++, stride};
  return room;
}

}  // namespace cachewalk
