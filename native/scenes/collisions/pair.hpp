// The close-up: two shapes, a and b, and the working of their test.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "panes/scene.hpp"
#include "scenes/collisions/window.hpp"
#include "structures/spatial/narrow_phase.hpp"

namespace cachewalk::collision_scene {

inline constexpr std::array<const char*, 3> form_names{"point", "circle", "box"};
inline constexpr std::array<const char*, 2> shape_names{"a", "b"};

// The steps of a test so far, with the values that they gave.
struct Working {
  struct Line {
    const char* event;
    std::array<float, 4> values;

    [[nodiscard]] bool is(std::string_view name) const { return name == event; }
  };

  std::array<Line, 4> lines{};
  std::uint32_t count = 0;
  std::optional<bool> touching;
};

struct Pair {
  Collider* shapes = nullptr;  // two, in the arena
  Working working;
  Window window;
};

// pair_words.cpp
std::string pair_caption(const Pair& pair, const Step& step);
// A line of the working: what it finds, and the arithmetic.
std::array<std::string, 2> sum_of(const Working& working, std::uint32_t line);
std::string shape_op(std::uint32_t which, const Collider& shape);

// pair_drawing.cpp
void draw_pair(Canvas& canvas, const Pair& pair);
Reaction pair_reaction(const Pair& pair, const Gesture& gesture, const View& view);

}  // namespace cachewalk::collision_scene
