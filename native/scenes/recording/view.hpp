// What the recording scene's drawing, captions and state see.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "draw/canvas.hpp"
#include "engine/json.hpp"
#include "memory/step.hpp"
#include "panes/memory_map.hpp"
#include "scenes/recording/recording.hpp"

namespace cachewalk::recording_scene {

struct Score {
  std::uint32_t accesses = 0;
  std::uint32_t misses = 0;
};

struct RecordingView {
  const Recording& recording;
  std::span<std::uint8_t* const> contents;  // by region; null unless it is alive
  std::span<const Score> scores;            // by label
  std::uint32_t steps_done = 0;
  std::uint64_t focus = 0;  // the address touched or named last
  std::string_view shown;   // the name of the regions to draw; empty for all
  // Empty if there are too many fields for each to have its own.
  std::span<const FieldRole> colours;
};

// "enemies[3].health", or the address.
std::string place_name(const MemoryMap& map, const Access& access);
std::string caption_of(const RecordingView& view, const MemoryMap& map, const Step& step);
void draw_regions(Canvas& canvas, const RecordingView& view, const MemoryMap& map,
                  const Step& step);
void write_regions(Json& json, const RecordingView& view);

}  // namespace cachewalk::recording_scene
