// Where the bytes of one memory go in the picture.
#pragma once

#include "draw/cells.hpp"
#include "scenes/allocators/segments.hpp"

namespace cachewalk::allocator_scene {

// A memory's bytes as cells. Above each row is a band for scopes and requests, and below it one for
// the free list and the top.
struct Strip {
  Home home;
  Address begin;
  std::uint32_t bytes;  // that are shown
  std::vector<Segment> segments;
  std::uint32_t rows = 1;
  std::optional<Cells> cells;

  [[nodiscard]] bool shows(Address address) const { return address - begin < bytes; }

  // A rectangle for each row that the stretch lies in.
  [[nodiscard]] std::vector<Rect> pieces(Address address, std::uint32_t size) const {
    std::vector<Rect> all = cells->stretch(address - begin, address - begin + size);
    for (Rect& piece : all) piece.w = std::max(0.6F, piece.w - 1);
    return all;
  }
  // As much of the stretch as lies in the row where it begins. It may be empty, and at the end.
  [[nodiscard]] Rect first_piece(Address address, std::uint32_t size) const {
    if (shows(address) && size > 0) return pieces(address, size).front();
    const Rect byte = cells->at(std::min(address - begin, bytes - 1));
    return {shows(address) ? byte.x : byte.right(), byte.y, 0, byte.h};
  }
  [[nodiscard]] Rect widest_piece(Address address, std::uint32_t size) const {
    const std::vector<Rect> all = pieces(address, size);
    return all.empty() ? Rect{} : std::ranges::max(all, {}, &Rect::w);
  }
};

// Takes what the strips can spare off the bottom of `area`.
void draw_footer(Canvas& canvas, Rect& area, const Machine& machine,
                 const std::vector<Strip>& strips);

}  // namespace cachewalk::allocator_scene
