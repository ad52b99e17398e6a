// What the trace scene's drawing and captions see.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "draw/canvas.hpp"
#include "engine/description.hpp"
#include "memory/step.hpp"
#include "scenes/trace/any_matrix.hpp"
#include "scenes/trace/log_run.hpp"

namespace cachewalk::trace_scene {

// `log` is the user's file, and `typed` the accesses of the ops `read` and `write`. `array` is
// that of `get` and `sweep`.
enum class Activity : std::uint8_t { log, typed, rows, columns, transpose, stride, race, array };

// One run of one of the scene's own loops.
struct Walk {
  Activity activity = Activity::rows;
  std::uint32_t accesses = 0;  // when it is complete
  std::uint32_t block = 1;
  std::uint32_t stride = 0;  // in bytes
  std::uint32_t count = 0;
  std::uint32_t misses = 0;               // so far
  std::array<std::uint64_t, 2> cycles{};  // of the latest hit, and of the latest miss
};

struct TraceView {
  Walk walk;                              // the latest
  std::span<const Walk> earlier;          // those before it, oldest first
  std::span<const Reference> references;  // the log's, or else those made so far
  std::size_t done = 0;
  const LogRun* run = nullptr;
  const Profile* profile = nullptr;  // for `log` and `typed`
  AnyMatrix matrix;
  AnyMatrix transposed;
  const double* items = nullptr;  // of a stride, a race or the array

  [[nodiscard]] bool is(Activity activity) const { return walk.activity == activity; }
};

Description describe_scene(std::vector<OpForm> ops);
std::string caption_of(const TraceView& view, const Step& step);
std::string log_opening(const LogRun& run);
std::string log_summary(const TraceView& view);
// Of a trace, or of the ops `read` and `write`.
std::string access_caption(const TraceView& view, const Step& step);
// `what` was done, and why it hit or missed. `noun` is the word for a cache line.
std::string explained(const std::string& what, std::span<const Access> parts,
                      const char* noun = "line");

void draw_log(Canvas& canvas, const TraceView& view, const Step& step);
void draw_matrices(Canvas& canvas, const TraceView& view, const Step& step);
void draw_stride(Canvas& canvas, const TraceView& view, const Step& step);
void draw_array(Canvas& canvas, const TraceView& view, const Step& step);
void draw_race(Canvas& canvas, const TraceView& view, const Step& step);

// Beside a trace's plot. Source lines and a list of accesses want more room than addresses do.
void draw_side(Canvas& canvas, Rect side, const TraceView& view, bool stepping);
bool has_wide_side(const TraceView& view);
// A line without its folders, or a function or a variable without template arguments.
std::string short_name(const Binary& binary, std::uint32_t account);
// "4 hits, 5 misses, 3 evictions"
std::string lab_totals();

// Address against time, for accesses `first` to `first + count` of `references`.
struct Plot {
  std::span<const Reference> references;
  std::size_t first = 0;
  std::size_t count = 0;
  std::size_t done = 0;
  bool marks_last = false;  // this step made the last of those done
  const AddressAxis* axis = nullptr;
  const Density* density = nullptr;  // if it is known already
  std::string title = "address ↓ over time →";
  float label_width = 0;          // at least
  const LogRun* names = nullptr;  // of the globals, if they are to be shown

  [[nodiscard]] static bool has_dots(std::size_t count) { return count <= 600; }
};

void draw_plot(Canvas& canvas, Rect rect, const Plot& plot);
// The room of a picture that can use up to `most`, and that of the scores beside or under it.
std::array<Rect, 2> split_for_scores(Rect area, const TraceView& view, Point most, bool beside);
// The misses of the latest walks and, if there is room, a plot of this one through `stretches`.
void draw_scores(Canvas& canvas, Rect area, const TraceView& view,
                 std::vector<AddressAxis::Stretch> stretches, bool stepping);

}  // namespace cachewalk::trace_scene
