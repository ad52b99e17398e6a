// Arranges the blocks in rows. A colony too large for that gets a map of all its slots, over the
// rows around the action.
#include "scenes/colony/drawing.hpp"

#include <cmath>

#include "draw/legend.hpp"
#include "draw/split.hpp"
#include "draw/stats.hpp"

namespace cachewalk::colony_scene {
namespace {

constexpr float least_row = BlockLook::least_row_height;
constexpr float easy_row = 92;  // with room for arcs
constexpr float block_gap = 14;
constexpr float gutter_width = 38;
constexpr std::uint32_t most_measured = 256;
constexpr std::uint32_t most_ticks = 200;

struct PlacedBlock {
  const Block* block;
  bool reserved;
  Rect room;  // across in pixels, and down in rows
};

class ColonyDrawing {
 public:
  ColonyDrawing(Canvas& canvas, const ColonyView& view, const Step& step)
      : canvas_(canvas), view_(view), step_(step), action_(step), area_(canvas.area()) {}

  void draw() {
    count();
    canvas_.note(cat(counted(view_.colony.size(), "element"), " · ", counted(holes_, "hole"), " · ",
                     counted(blocks_, "block")));
    const bool wide = !is_narrow(area_);
    if (!is_low(area_)) draw_key(wide);
    area_.cut_left(wide ? gutter_width : 0);
    const auto [colony, vector] =
        split(area_, {grow(least_row).weighted(6), optional(50, 96).when(view_.pin.has_value())});
    area_ = colony;
    const bool whole = fit_whole();
    if (!whole) fit_window();

    const float rows = placed_.empty() ? 1 : placed_.back().room.bottom();
    const float roomiest = std::clamp(look_.pitch * 2 + 44, 112.0F, 170.0F);
    look_.row_height = std::min(area_.h / rows, roomiest);
    const auto [figures, over, blocks, under] =
        split(area_, {optional(42, 54).when(whole && canvas_.shows_counts()).weighted(4), grow(),
                      exactly(rows * look_.row_height), grow()});
    if (!figures.empty()) draw_figures(figures);
    Rect last{blocks.x - end_width - block_gap, blocks.centre().y - 24, 0, 48};
    for (const auto [block, reserved, room] : placed_) {
      look_.reserved = reserved;
      look_.captioned = wide && room.x == 0;
      const Rect rect{blocks.x + room.x, blocks.y + room.y * look_.row_height, room.w,
                      room.h * look_.row_height};
      last = draw_block(canvas_, rect, *block, look_, view_, step_);
    }
    if (whole) draw_next_block(last);
    if (vector.empty()) return;
    draw_vector(canvas_, vector.moved(0, -under.h * 0.4F), look_.pitch, view_, step_);
  }

 private:
  void count() {
    std::uint32_t measured = 0;
    for (const Block* block = view_.colony.first_block(); block != nullptr; block = block->next) {
      ++blocks_;
      slots_ += block->capacity;
      longest_ = std::max(longest_, block->capacity);
      holes_ += block->used - block->size;
      for (std::uint32_t i = 0; i < block->used && measured < most_measured; ++i, ++measured) {
        const std::string text =
            block->skip[i] == 0 ? view_.name(block->slots[i].value) : cat(block->capacity);
        look_.legible = std::clamp(text_width(text, 11, true) + 8, look_.legible, 76.0F);
      }
    }
  }

  void draw_key(bool wide) {
    using Mark = LegendItem::Mark;
    const char* const meaning = view_.jumps ? "length of a run of holes" : "flag: 1 is a hole";
    std::vector<LegendItem> legend{{"element", value_role},
                                   {"hole", Role::muted, Mark::hatched},
                                   {wide ? meaning : "skip", skip_role}};
    if (canvas_.shows_details()) {
      legend.insert(legend.begin() + 2,
                    {wide ? "hole that holds a free-list link" : "free list", link_role});
    }
    if (wide && view_.pin) legend.push_back({"pinned pointer", Role::good, Mark::solid});
    draw_legend(canvas_, area_, legend);
  }

  // Fills at most `rows` rows, from `block` on. Returns whether all had room.
  bool flow(const Block* block, std::uint32_t rows, bool reserved = false) {
    placed_.clear();
    const auto most = static_cast<float>(rows);
    for (Rect room;; block = block->next) {
      if (block == nullptr && !std::exchange(reserved, true)) block = view_.colony.first_reserved();
      if (block == nullptr) return true;
      const float line = area_.w - end_width + 0.5F;
      const float width = std::min(static_cast<float>(block->capacity) * look_.pitch + 0.5F, line);
      if (room.w > 0) room.x += room.w + end_width + block_gap;
      if (room.x + width > line + 1) room = {0, room.bottom()};
      room.w = width;
      room.h = std::round(Cells::height_of_all(width, look_.cells(*block)) / least_row);
      const bool fits = room.bottom() <= most;
      room.h = std::min(room.h, most - room.y);
      if (fits || placed_.empty()) placed_.push_back({block, reserved, room});
      if (!fits) return false;
    }
  }

  // Takes the widest slots at which everything fits, in the tightest rows only if it must. They
  // are no wider than leaves room for a second block of 8, so that growth moves nothing.
  bool fit_whole() {
    const float one_block = (area_.w - end_width) / 8;
    const float two_blocks = (area_.w - 2 * end_width - block_gap) / 16;
    float widest = std::min(one_block, is_tall(area_) ? 76 : std::clamp(two_blocks, 40.F, 72.F));
    // A block that is not wrapped keeps its arcs whole.
    const float unwrapped = (area_.w - end_width) / static_cast<float>(longest_);
    if (unwrapped >= look_.legible) widest = std::min(widest, unwrapped);
    for (const float row : {easy_row, least_row}) {
      for (look_.pitch = std::max(widest, look_.legible); look_.pitch >= look_.legible;
           --look_.pitch) {
        if (flow(view_.colony.first_block(), fitting(area_.h, row))) return true;
      }
    }
    return false;
  }

  void fit_window() {
    const float row = is_low(area_) ? least_row : easy_row + 20;
    const auto [map, window] = split(area_, {optional(Overview::least_height + 6, unlimited),
                                             exactly(is_tall(area_) ? 2 * row : row)});
    if (!map.empty()) area_.cut_top(draw_map(map.inset(0, 3)) + 8 - area_.y);
    const bool pinned = action_.block == nullptr && view_.pin;
    const Block* block = pinned ? view_.pin->place.block : action_.block;
    look_.focus = pinned ? view_.pin->place.index : action_.slot.value_or(0);
    if (block == nullptr) block = view_.colony.first_block();
    if (look_.focus > 0 && look_.focus == block->used) --look_.focus;
    for (const Block* each = view_.colony.first_block(); each != nullptr; each = each->next) {
      const auto sought = canvas_.sought_in(std::span(each->slots, each->capacity));
      if (!sought) continue;
      block = each;
      look_.focus = *sought;
      break;
    }
    // Whole fours of slots fill the width, between the marks at a window's ends.
    const float line = area_.w - end_width - 15;
    const std::uint32_t most = fitting(line, std::max(look_.legible, 26.0F));
    look_.pitch = line / static_cast<float>(most < 8 ? most : most - most % 4);
    flow(block, fitting(area_.h, easy_row), step_.is("reserve-block"));
  }

  // Returns where it ends.
  float draw_map(Rect rect) {
    const Block* block = view_.colony.first_block();
    std::uint32_t slot = 0;
    const auto dot = [&](std::uint32_t first, std::uint32_t end) -> Texel {
      std::uint32_t live = 0;
      std::uint32_t used = 0;
      for (; first < end; ++first, ++slot) {
        if (slot == block->capacity) {
          block = block->next;
          slot = 0;
        }
        used += slot < block->used ? 1 : 0;
        live += slot < block->used && block->skip[slot] == 0 ? 1 : 0;
      }
      if (live == 0) return used == 0 ? Texel{Role::surface, 255} : Texel{Role::muted, 50};
      return {value_role, static_cast<std::uint8_t>(50 + 170 * live / used)};
    };
    const bool ticks = blocks_ <= most_ticks;
    const Overview map(canvas_, rect, slots_,
                       {dot, "slot", cat("blue is live", ticks ? ", a tick begins a block" : "")});
    std::uint32_t start = 0;
    for (block = view_.colony.first_block(); block != nullptr; block = block->next) {
      if (ticks) map.tick(start);
      if (block == action_.block) {
        map.ring(start + std::min(action_.slot.value_or(0), block->capacity - 1U));
      }
      start += block->capacity;
    }
    return map.bounds().bottom();
  }

  void draw_figures(Rect strip) {
    std::vector<Stat> stats{{grouped(view_.colony.size()), "elements"},
                            {grouped(holes_), "holes"},
                            {grouped(slots_), "slots"}};
    if (view_.pin) stats.push_back({view_.name(value_at(view_.pin->place)), "p reads", Role::good});
    canvas_.note(cat(counted(blocks_, "block"), " · ", view_.jumps ? "jump-counting" : "boolean",
                     " skip field"));
    if (action_.iterating) {
      stats.push_back({grouped(view_.visited), "visited"});
      stats.push_back({grouped(view_.reads), "skip reads", skip_role});
    }
    draw_stats(canvas_, strip, stats);
  }

  // Says what growth would bring, if there is room for it after the `last` row of slots.
  void draw_next_block(Rect last) {
    const std::uint32_t capacity = view_.colony.capacity_after(slots_);
    const std::string text =
        cat("the ", slots_ == 0 ? "first" : "next", " block will have ", counted(capacity, "slot"));
    const float x = last.right() + end_width + block_gap;
    const float least = text_width(text, 11) + 8;
    if (area_.right() - x < least || view_.colony.first_reserved() != nullptr) return;
    const float width = static_cast<float>(capacity) * look_.pitch - 3;
    draw_vacant(canvas_, {x, last.y, std::clamp(width, least, area_.right() - x), last.h})
        .dashed()
        .id(note_id)
        .label(text, 11, Role::muted);
  }

  Canvas& canvas_;
  const ColonyView& view_;
  const Step& step_;
  Action action_;
  Rect area_;
  std::uint32_t blocks_ = 0;
  std::uint32_t slots_ = 0;
  std::uint32_t holes_ = 0;
  SlotIndex longest_ = 1;  // of the blocks
  BlockLook look_{.legible = 22};
  std::vector<PlacedBlock> placed_;
};

}  // namespace

void draw_colony(Canvas& canvas, const ColonyView& view, const Step& step) {
  ColonyDrawing(canvas, view, step).draw();
}

}  // namespace cachewalk::colony_scene
