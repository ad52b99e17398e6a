#include "objects/frame_folding.hpp"

#include <algorithm>

namespace cachewalk::picture {
namespace {

bool has_written(const ShownFrame& shown) {
  return std::ranges::any_of(shown.rows, [](const Row* row) { return row->mark.written; });
}

// The least goes first.
int worth_of(const Row& row) {
  const bool is_shown_elsewhere = row.exhibit != nullptr && row.exhibit->door;
  if (row.mark.written && !is_shown_elsewhere) return 9;
  if (row.kind == Row::Kind::title) return 4;
  if (row.kind == Row::Kind::unset || row.kind == Row::Kind::absent) return 0;
  if (row.is_field) return row.kind == Row::Kind::value ? 1 : 3;
  return is_shown_elsewhere ? 2 : 5;
}

void count_calls_between(ShownFrames& frames) {
  std::uint32_t depth = 0;
  for (ShownFrame& shown : frames) {
    shown.calls_before = std::max(shown.frame->depth, depth + 1) - depth - 1;
    depth = shown.frame->depth;
  }
}

}  // namespace

ShownFrames unfolded(std::span<const FrameRows> frames,
                     const std::function<bool(const Row&)>& shows) {
  ShownFrames all;
  for (const FrameRows& frame : frames) {
    ShownFrame shown{&frame};
    for (const Row& row : frame.rows) {
      if (shows(row)) shown.rows.push_back(&row);
    }
    if (frame.depth > 0 || !shown.rows.empty()) all.push_back(std::move(shown));
  }
  count_calls_between(all);
  return all;
}

void fold_frames(ShownFrames& frames, const std::function<bool(const ShownFrames&)>& fits) {
  if (frames.empty()) return;
  const std::uint32_t current = frames.back().frame->depth;
  // Each of these works from the outermost call inwards, on those deeper than `spared`.
  const auto shut = [&](std::uint32_t spared) {
    for (ShownFrame& shown : frames) {
      const std::uint32_t depth = shown.frame->depth;
      if (depth <= spared || depth == current || has_written(shown) || shown.is_shut) continue;
      if (fits(frames)) return;
      shown.is_shut = true;
    }
  };
  const auto drop = [&](std::uint32_t spared, std::ptrdiff_t kept) {
    const auto can_go = [&](const ShownFrame& shown) {
      return shown.is_shut && shown.frame->depth > spared;
    };
    while (std::ranges::count_if(frames, can_go) > kept && !fits(frames)) {
      frames.erase(std::ranges::find_if(frames, can_go));
      count_calls_between(frames);
    }
  };
  const auto trim = [&](bool trims_current, std::size_t kept, int most_worth) {
    for (ShownFrame& shown : frames) {
      if (shown.is_shut || (shown.frame->depth == current) != trims_current) continue;
      while (shown.rows.size() > kept && !fits(frames)) {
        const auto least =
            std::ranges::min_element(shown.rows, {}, [](const Row* row) { return worth_of(*row); });
        if (worth_of(**least) > most_worth) break;
        shown.rows.erase(least);
        ++shown.rows_left_out;
      }
    }
  };
  shut(1);
  drop(2, 3);
  trim(false, 4, 8);
  trim(true, 8, 1);
  drop(1, 1);
  shut(0);
  trim(false, 0, 8);
  drop(1, 0);
  trim(true, 3, 8);
  drop(0, 0);
  if (!fits(frames) && frames.size() > 1 && frames[0].frame->depth == 0 && frames[0].rows.empty()) {
    frames.erase(frames.begin());
  }
  trim(true, 0, 8);
  trim(false, 1, 9);
  trim(true, 1, 9);
  while (frames.size() > 1 && !fits(frames)) {
    frames.erase(has_written(frames[0]) && !has_written(frames[1]) ? frames.begin() + 1
                                                                   : frames.begin());
  }
}

}  // namespace cachewalk::picture
