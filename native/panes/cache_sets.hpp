// One level of the cache as a picture: a row for each set, and in it a box for each way.
#pragma once

#include <cstddef>
#include <cstdint>

#include "draw/canvas.hpp"
#include "engine/run.hpp"
#include "panes/memory_map.hpp"

namespace cachewalk {

// The access that the cache pane explains: the step's last miss, or else its last. Null if none.
const Access* explained_access(const Step& step);

class CacheSets {
 public:
  static constexpr float label_width = 44;
  static constexpr float lowest_set = 17;
  static constexpr float tallest_set = 46;

  // Lines that arrive in this step travel here from `origin`.
  CacheSets(Canvas& canvas, const Run& run, const MemoryMap& map, std::size_t depth, Point origin);

  // Every set if they fit, in up to four columns; else all of them small and those in use large.
  // Returns the box of the explained access's line, which is empty if that is not here.
  Rect draw(Rect area);

  // Under which the first level's lines travel, also on their way out.
  static constexpr std::uint32_t line_id = 1;

 private:
  [[nodiscard]] std::uint32_t set_at(std::uint64_t address) const;
  [[nodiscard]] Role role_of(const Way& way) const;
  [[nodiscard]] bool is_arriving(const Way& way) const;
  void draw_all_sets(Rect rect);
  void draw_set(std::uint32_t set, Rect row);
  void draw_used_bytes(const Way& way, Rect rect);
  void draw_line(const Way& way, Rect rect);

  Canvas& canvas_;
  const Step& step_;
  const MemoryMap& map_;
  const CacheLevel& level_;
  const LevelSpec& spec_;
  std::size_t depth_;
  Point origin_;
  const Access* shown_;  // null unless it reached this level
  std::uint32_t focus_;  // the set that is kept in view
  Rect current_;
};

}  // namespace cachewalk
