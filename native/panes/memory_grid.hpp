// Where each byte goes in the memory overview: the scale, and the rows that are in view.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "draw/geometry.hpp"
#include "panes/memory_map.hpp"

namespace cachewalk {

class MemoryGrid {
 public:
  static constexpr std::uint32_t word = 4;

  // Part of one span, in whole rows.
  struct Band {
    std::uint64_t address;
    std::uint32_t rows;
    float top;
  };

  MemoryGrid() = default;
  // `level` runs from MemoryScale::close to MemoryScale::whole.
  MemoryGrid(const MemoryMap& map, Rect area, std::uint32_t line, int level, std::uint64_t focus,
             int scroll);

  [[nodiscard]] std::uint64_t row_bytes() const { return std::uint64_t{columns} * bytes; }
  // The bytes, as far as they lie in one row, if they are shown.
  [[nodiscard]] std::optional<Rect> place_of(std::uint64_t address, std::uint64_t size) const;

  std::uint32_t bytes = word;  // these three are a texel's
  float width = 1;
  float height = 1;
  std::uint32_t columns = 1;
  std::uint32_t pitch = 0;  // of the objects that rows hold whole, if they do
  std::vector<Band> bands;

 private:
  [[nodiscard]] std::uint64_t start_of(const MemoryMap::Span& span) const;
  [[nodiscard]] std::uint64_t rows_of(const MemoryMap::Span& span) const;
  [[nodiscard]] std::uint64_t total_rows() const;
  [[nodiscard]] std::uint32_t object_pitch() const;
  void set_scale(std::uint32_t each, float wide, float high);
  bool try_scale(std::uint32_t each, float wide);
  void choose_scale(int level);
  void choose_bands(std::uint64_t focus, int scroll);

  const MemoryMap* map_ = nullptr;
  Rect area_;
  std::uint32_t line_ = 0;
  std::uint32_t rows_ = 1;  // that fit the area
};

}  // namespace cachewalk
