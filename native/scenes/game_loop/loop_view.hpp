// What captions and drawing see of the loop: its world, and a journal of its recent past.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "panes/scene.hpp"
#include "structures/simulation/game_loop.hpp"
#include "structures/simulation/guards.hpp"
#include "structures/simulation/jumper.hpp"

namespace cachewalk::loop_scene {

enum class Kind : std::uint8_t { fixed, variable, polling, timers, distance };

// Times are in microseconds.
struct FrameRecord {
  std::uint32_t number = 0;  // from 1
  std::uint64_t end = 0;
  std::uint32_t elapsed = 0;
  std::uint32_t ticking = 0;  // the part of `elapsed` that the frame before spent on its ticks
  std::uint32_t saved = 0;    // the accumulator, with `elapsed` added
  std::uint32_t ticks = 0;
  std::uint32_t dropped = 0;
  bool is_drawn = false;
  ScreenPlace drawn;
};

struct TickRecord {
  std::uint32_t number = 0;  // from 1
  std::uint32_t frame = 0;
  std::uint64_t end = 0;  // of the stretch of real time that it accounts for
  std::uint32_t length = 0;
  ScreenPlace place;
  std::uint32_t useful = 0;  // visits to guards
  std::uint32_t idle = 0;
};

// The last thing that a tick did with a guard.
struct GuardVisit {
  enum class What : std::uint8_t { idle, look, alarm };

  std::uint32_t tick = 0;
  What what = What::idle;
};

// Written from the steps that the structures report, and from nothing else.
struct Journal {
  NoteVector<FrameRecord> frames;
  NoteVector<TickRecord> ticks;
  NoteVector<GuardVisit> visits;
  TickRecord pending;  // the counts of the tick in progress
  std::uint32_t frame_count = 0;
  std::uint32_t tick_count = 0;
  std::uint64_t real_time = 0;
  std::uint64_t game_time = 0;
  std::uint64_t dropped = 0;
  std::uint32_t longest_frame = 0;
  float highest = 0;
  float judder = 0;  // the most that a frame's movement differed from its length, in ms
  std::uint64_t useful = 0;
  std::uint64_t idle = 0;
  std::uint64_t ticks_late = 0;
};

// The guards stand on a grid, one unit apart.
struct Yard {
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;
  Point player;
  float near = 1;
};

struct LoopView {
  Kind kind;
  const Journal& journal;
  const LoopClock& clock;
  std::uint32_t most_ticks;
  bool interpolates;
  bool hung;

  const Runner* previous = nullptr;
  const Runner* current = nullptr;
  const ScreenPlace* drawn = nullptr;
  std::span<const ScreenPlace> reference;  // a fixed step's path, beside a variable step's
  float drift = 0;                         // the height above that path

  Yard yard;
  std::span<const Guard> guards;
  std::span<const GuardTimer> timers;
  std::size_t events = 0;
  std::uint32_t now = 0;

  [[nodiscard]] bool has_guards() const { return kind >= Kind::polling; }
};

inline std::string milliseconds(std::uint64_t microseconds) {
  const bool whole = microseconds % 1000 == 0 || microseconds >= 100'000;
  return whole ? grouped((microseconds + 500) / 1000)
               : cat(static_cast<double>(microseconds) / 1000);
}

inline constexpr std::uint32_t player_handle = 1;

Description describe_scene(std::vector<OpForm> ops);
std::string caption_of(const LoopView& loop, const Step& step);
void draw_time_axis(Canvas& canvas, const LoopView& loop, const Step& step);
void draw_yard(Canvas& canvas, const LoopView& loop, const Step& step);
// The place in the yard that lies under a point of the pane.
Point yard_place(const View& view, const LoopView& loop, Point point);

}  // namespace cachewalk::loop_scene
