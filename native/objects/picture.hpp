// The picture of typed memory: frames and their variables, blocks, and pointers as arrows.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "draw/canvas.hpp"
#include "memory/cache.hpp"
#include "memory/step.hpp"
#include "objects/world.hpp"

namespace cachewalk {

struct Drawings;

struct PictureOptions {
  std::span<const Access> accesses;  // this step's, with their hits and misses
  const Cache* cache = nullptr;
  bool internals = true;  // else the standard containers show only their values
  // The bytes that a fault is about. They may lie outside the block, or in none.
  std::uint64_t fault_address = 0;
  std::uint32_t fault_size = 0;   // 0 without a fault
  std::uint64_t fault_block = 0;  // the address of the block that it is about, if any
  // The addresses of blocks that were never freed, at the exit.
  std::span<const std::uint64_t> leaked;
  // A call is returning, and its result may be all that leads to a block.
  bool is_returning = false;
  // There are no variables, and each block stands under its own name.
  bool has_only_blocks = false;
  std::uint64_t focus = 0;             // an address to keep in view if the step touches nothing
  std::span<const ByteRange> pointed;  // by an author. These come before `focus`
  std::function<Role(std::string_view field)> colour_of;  // Role::none leaves the usual colour
  const Drawings* drawings = nullptr;
  bool shows_footprints = false;  // what has any wear stands out
  bool shows_marks = true;        // of what the step did

  // Whether an author has listed the variables to show.
  [[nodiscard]] bool is_selective() const;
};

void draw_world(Canvas& canvas, Rect area, const World& world, const PictureOptions& options);

}  // namespace cachewalk
