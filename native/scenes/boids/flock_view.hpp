// What the captions and the drawing see of a flock, whichever way it is stored.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "draw/canvas.hpp"
#include "draw/split.hpp"
#include "draw/viewport.hpp"
#include "engine/description.hpp"
#include "memory/step.hpp"
#include "structures/boids/flock_simd.hpp"

namespace cachewalk::boids {

// One of the two buffers, read in place.
struct Buffer {
  const float* x;
  const float* y;
  const float* vx;
  const float* vy;
  const std::uint32_t* ids;
  std::uint32_t words;  // from one boid's value to the next one's

  [[nodiscard]] Boid operator[](std::uint32_t slot) const {
    const std::uint32_t i = slot * words;
    return {{x[i], y[i]}, {vx[i], vy[i]}, ids[i]};
  }
  // The bytes that stand for a boid: all of its record, or its x.
  [[nodiscard]] const void* place(std::uint32_t slot) const { return x + slot * words; }
  [[nodiscard]] std::uint32_t bytes() const { return words * sizeof(float); }
};

// One search, written down as it ran.
struct Survey {
  struct Candidate {
    std::uint32_t slot;
    bool near;
  };

  std::uint32_t slot = 0;   // the boid that it is about
  std::uint32_t first = 0;  // and the SIMD group that searched with it
  std::uint32_t lanes = 1;
  bool shared = false;  // one search served all four lanes
  std::vector<CellBlock> blocks;
  std::vector<Box> queries;
  std::vector<Box> nodes;  // of the quadtree, that the queries entered
  std::vector<Candidate> candidates;
  std::vector<std::uint64_t> lines;  // that it read, each once
  std::uint32_t neighbours = 0;      // of all lanes together
  Forces<float> forces{};
};

struct FlockView {
  std::uint32_t count;
  Buffer now;
  Buffer next;
  Rules rules;
  Method method;
  std::uint32_t tick;
  std::uint64_t tested;
  std::uint64_t pairs;
  std::optional<Survey> survey;
  bool searched = true;  // false from a boid's selection until a search of its own begins

  [[nodiscard]] std::uint32_t slot_of(std::uint32_t id) const;
  // The id of the boid nearest to a point; the lowest, of several as near.
  [[nodiscard]] std::uint32_t nearest(Vec2<float> point) const;
  // The slot in `now` of the boid that owns these bytes of either buffer.
  [[nodiscard]] std::optional<std::uint32_t> owner_of(std::uint64_t address) const;
};

// A step of the op `look`.
inline bool is_search_step(const Step& step) {
  return step.is_any({"cells", "query", "accept", "reject", "scan", "forces"});
}
[[gnu::always_inline]] inline bool is_candidate_step(const StepCall& step) {
  return step.is("accept") || step.is("reject");
}

// All but the ops.
Description scene_description();
std::string caption_of(const FlockView& flock, const Step& step);

// Where things go in the structure pane. What has no room is empty.
struct Stage {
  Rect world;
  Rect lens;
  Rect stats;
  Rect strip;
  Viewport map;
};

// It also draws the legend, whose size decides the rest.
Stage stage_for(Canvas& canvas, const FlockView& flock, bool close_up);
void draw_flock(Canvas& canvas, const FlockView& flock, const Step& step);

}  // namespace cachewalk::boids
