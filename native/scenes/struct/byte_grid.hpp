// A struct's bytes in rows, as in a hex dump, with a tile for each field.
#pragma once

#include <vector>

#include "scenes/struct/struct_view.hpp"

namespace cachewalk::struct_scene {

class ByteGrid {
 public:
  // Takes rows of `row_bytes`, and folds those in which no field begins or ends, and those before
  // `start`.
  ByteGrid(const StructView& view, const Arrangement& arrangement, Bytes row_bytes, Bits start = 0);

  // The fewest bytes to a row at which the struct fits `room`, or else the most that are legible.
  static Bytes row_bytes_for(const StructView& view, const Arrangement& arrangement, Rect room);

  [[nodiscard]] float least_height() const;
  [[nodiscard]] std::size_t row_count() const { return rows_.size(); }
  // Rows are as high as they would be if there were `rows` of them. Returns the height taken.
  float place(Canvas& canvas, Rect room, std::size_t rows);

  void draw_empty(BitRange from) const;
  void draw_padding(const std::vector<BitRange>& taken, Bits end, bool travels) const;
  // A ghost marks where a field was.
  void draw_field(std::uint32_t slot, BitRange range, bool ghost, bool current) const;

  // Where a field's tile comes from, and whether the tiles stand for the bytes now in memory.
  std::vector<Point> origins;
  bool linked = false;

 private:
  template <class Visit>
  void each_rect(BitRange range, Visit visit) const;
  void assign_lanes();
  [[nodiscard]] Rect in_lane(Rect rect, std::uint32_t slot) const;
  void draw_insides(std::uint32_t slot, BitRange range) const;
  void draw_rulers() const;

  const StructView& view_;
  const Arrangement& arrangement_;
  Bytes row_bytes_;
  std::vector<BitRange> rows_;
  std::vector<std::uint32_t> lane_;   // for each slot, since those of a union overlap
  std::vector<std::uint32_t> lanes_;  // and how many share its bytes
  std::uint32_t most_lanes_ = 1;
  Canvas* canvas_ = nullptr;
  Rect frame_;
  float pitch_ = 0;
};

}  // namespace cachewalk::struct_scene
