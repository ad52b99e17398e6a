// Draws arrays as strips, all at one scale: labelled tiles for a few elements, dots for many. They
// light up as the unit touches them.
#pragma once

#include <algorithm>
#include <functional>

#include "draw/grid.hpp"
#include "draw/looks.hpp"
#include "draw/overview.hpp"
#include "engine/rounding.hpp"
#include "memory/tracer.hpp"

namespace cachewalk::ecs {

struct Look {
  const void* place = nullptr;  // null for a cell that takes no memory
  std::uint32_t bytes = 0;
  Role role = Role::none;  // none for a slot that holds nothing
  std::uint64_t identity = 0;
  bool rejected = false;  // by the query, if it has been touched

  [[nodiscard]] bool touched() const {
    if (place == nullptr) return false;
    return tracer->touched(address_of(place)) || tracer->touched(address_of(place) + bytes - 1);
  }
  // Unless the step made too many accesses for outlines to say anything.
  [[nodiscard]] bool accessed_by(const Step& step) const {
    if (place == nullptr || step.accesses.size() > 96) return false;
    return std::ranges::any_of(step.accesses, [this](const Access& access) {
      return access.address - address_of(place) < bytes && access.size <= bytes;
    });
  }
  [[nodiscard]] Texel dot() const {
    if (place == nullptr) return {};
    if (rejected && touched()) return {Role::bad, 170};
    if (role == Role::none) return {Role::line, 70};
    return {role, static_cast<std::uint8_t>(touched() ? 255 : 80)};
  }
};

struct Strips {
  static constexpr float narrowest_tile = 8;
  static constexpr float widest_tile = 72;

  Canvas& canvas;
  const Step& step;
  float pitch;  // of the columns of tiles or dots
  std::optional<DotScale> dots;

  // Finds the scale at which `cells` fit in `room`, in `runs` that each start a new column.
  Strips(Canvas& canvas, const Step& step, Rect room, std::uint32_t cells, std::uint32_t runs = 0)
      : canvas(canvas),
        step(step),
        pitch(std::min(widest_tile, room.w / static_cast<float>(std::max(cells, 1U)))) {
    if (pitch >= narrowest_tile) return;
    room.h -= 3;
    room.w -= static_cast<float>(runs) * DotScale::fit(room, cells, true).size;
    dots = DotScale::fit(room, cells, true);
    pitch = dots->size;
  }

  [[nodiscard]] std::uint32_t in_column() const { return dots ? dots->across * dots->each : 1; }
  // The columns of `count` elements.
  [[nodiscard]] Grid grid(Rect strip, std::uint32_t count) const {
    return {strip,
            {.rows = {.count = 1, .least = 0, .most = strip.h},
             .columns = {.count = divided_up(count, in_column()), .least = 0, .most = pitch},
             .gap = pitch >= 24 ? 3.0F : 1.0F}};
  }

  // `dress` gives a tile its label, tip and click.
  void draw(Rect strip, std::uint32_t count, const std::function<Look(std::uint32_t)>& look_of,
            const std::function<void(std::uint32_t, Shape)>& dress) const {
    if (dots && count > 0) {
      const auto dot = [&](std::uint32_t first, std::uint32_t) { return look_of(first).dot(); };
      const Overview map(canvas, strip.moved(0, (strip.h - dots->bounds(strip, count).h) / 2),
                         count, {.dot = dot, .scale = dots});
      return;
    }
    for (const auto [row, i, rect] : grid(strip, count)) dress(i, draw_look(rect, look_of(i)));
  }

  [[nodiscard]] Shape draw_look(Rect rect, const Look& look) const {
    if (look.place == nullptr) return canvas.box(rect);
    const bool vacant = look.role == Role::none;
    Shape tile = vacant ? draw_vacant(canvas, rect) : draw_tile(canvas, rect, look.role);
    if (look.identity != 0) tile.id(1, look.identity);
    if (look.touched()) vacant ? tile.fill(Role::muted, 0.3F) : tile.fill(look.role, 0.5F);
    if (look.touched() && look.rejected) tile.fill(Role::bad, 0.16F).stroke(Role::bad).dashed();
    if (look.accessed_by(step)) tile.current();
    return tile.at_bytes(look.place, look.bytes);
  }
};

}  // namespace cachewalk::ecs
