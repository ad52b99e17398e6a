// One block: the free list above its slots, the skip field and its jumps below them.
#include "draw/links.hpp"
#include "engine/ops.hpp"
#include "scenes/colony/drawing.hpp"

namespace cachewalk::colony_scene {
namespace {

constexpr float title_height = 16;
constexpr float least_numbered_height = 39;  // of a slot with its number in the corner
constexpr std::uint32_t most_searched = 512;

struct BlockDrawing {
  Canvas& canvas;
  const Block& block;
  const BlockLook& look;
  const ColonyView& view;
  const Step& step;
  const Cells cells;
  Action action{step};
  float skip_height = std::min(cells.below() * 0.55F, 20.0F);

  // Empty for one that is not shown. One more skip value follows the last slot.
  [[nodiscard]] std::optional<Rect> skip_rect(std::uint32_t i) const {
    const bool last = i == block.capacity;
    const std::optional<Rect> slot = cells.find(last ? i - 1 : i);
    if (!slot) return std::nullopt;
    const Rect under{slot->x, slot->bottom() + 3, slot->w, skip_height};
    return last ? Rect{under.right() + 3, under.y, end_width - 2, under.h} : under;
  }

  void draw_title(Rect row, std::uint32_t first) const {
    const std::uint32_t last = std::min(first + cells.columns(), cells.shown().end) - 1;
    std::string title = look.reserved ? "in reserve" : cat("block ", block.number);
    if (last - first + 1 < block.capacity) title += cat(", slots ", first, " to ", last);
    Rect room{row.x, row.y - cells.above(), row.w + end_width, title_height};
    const float width = std::min(text_width(title, 12.5F) + 8, room.w);
    canvas.box({room.x, room.y, width, room.h}).at(&block);
    std::string list;
    const auto say = [&](const std::string& text) {
      if (width + text_width(text, 11) <= room.w) list = text;
    };
    if (block.free_run != no_slot && first == cells.shown().first && canvas.shows_details()) {
      say(cat("free list → ", block.free_run));
      if (&block == view.colony.first_holed() && !list.empty()) say(list + ", filled next");
    }
    draw_heading(canvas, room, title, list, link_role, address_of(&block.slots[first]));
    if (!look.captioned) return;
    const std::uint64_t id = address_of(&block.skip[first]);
    const float x = canvas.area().x;
    canvas.text({x, row.centre().y}, "slots", {.size = 11}).id(note_id, id);
    canvas.text({x, skip_rect(first)->centre().y}, "skip", {11, skip_role}).id(note_id, ~id);
  }

  // `erase V` reads best, but takes the first with that value.
  [[nodiscard]] std::string erase_op(std::uint32_t slot) const {
    const Value value = block.slots[slot].value;
    bool first = view.colony.size() <= most_searched && view.name(value) != "random";
    for (const Block* at = &block; at != nullptr && first; at = at->previous) {
      for (std::uint32_t i = 0; i < (at == &block ? slot : at->used); ++i) {
        first &= at->skip[i] != 0 || at->slots[i].value != value;
      }
    }
    return first ? "erase " + op_word(view.name(value)) : cat("erase-at ", block.number, " ", slot);
  }

  void draw_slot(std::uint32_t i, Rect rect) const {
    const Slot& slot = block.slots[i];
    const SlotUse use = view.use(block, i);
    const bool erased = use == SlotUse::erased || use == SlotUse::links;
    Shape frame = erased ? draw_spent(canvas, rect) : draw_vacant(canvas, rect);
    frame.at(&slot).id(slot_id, address_of(&slot));
    frame.tip(cat("slot ", i, erased ? ": erased" : ": never used"));
    if (look.reserved) frame.dashed();
    if (use == SlotUse::links && canvas.shows_details()) {
      frame.fill(Role::muted, 0.16F);
      draw_links(i, rect);
    }
    if (use == SlotUse::live) {
      const std::string name = view.name(slot.value);
      // It keeps clear of the slot's number.
      const float tallest = rect.h < least_numbered_height ? rect.h * 0.42F : rect.h - 26;
      const float size = std::min(tallest, 11 * (rect.w - 8) / (look.legible - 8));
      draw_tile(canvas, rect, value_role)
          .at(&slot)
          .id(value_id, address_of(&slot))
          .via({rect.centre().x, rect.centre().y - cells.above() / 2})
          .label(name, std::clamp(size, 12.0F, 19.0F))
          .tip(cat(name, " in slot ", i, ". Click to erase it."))
          .click(erase_op(i));
    }
    // Long numbers would pass for values, so of those only the current one is written.
    const bool current = action.block == &block && action.slot == i && !step.is("block-end");
    if (rect.h < least_numbered_height || (i >= 100 && !current)) return;
    if (text_width(cat(i), 11, true) + 6 > rect.w) return;
    canvas
        .text({rect.x + 4, rect.y + 8}, i,
              {.size = 11, .ink = current ? Role::accent : Role::muted, .mono = true})
        .id(note_id, address_of(&slot));
  }

  // An arc that leaves its row is broken into two stubs.
  void draw_arc(std::optional<Rect> from, std::optional<Rect> to, LinkStyle style) const {
    if (from && to && from->y != to->y) {
      draw_link_or_stub(canvas, std::exchange(from, std::nullopt), std::nullopt, style);
      style.identity = ~style.identity;
    }
    if (!from) style.backwards = !style.backwards;
    draw_link_or_stub(canvas, from, to, style);
  }

  void draw_links(std::uint32_t i, Rect rect) const {
    const RunLinks& links = block.slots[i].links;
    const auto name = [](SlotIndex run) { return run == no_slot ? "none" : cat("slot ", run); };
    const auto fits = [&](std::string_view text) { return text_width(text, 11) + 4 < rect.w; };
    const std::string next = links.next != no_slot ? cat(links.next) : fits("end") ? "end" : "–";
    canvas.box(rect)
        .tile(link_role)
        .at(&links)
        .id(links_id, address_of(&links))
        .label(fits("→" + next) ? "→" + next : next, 12)
        .tip(cat("Slot ", i, " holds its run's free-list links. Previous: ", name(links.previous),
                 ". Next: ", name(links.next), "."));
    if (links.next == no_slot) return;
    draw_arc(rect, cells.find(links.next),
             {link_role, LinkStyle::Route::over, cells.above() - title_height, 1.25F,
              address_of(&links), links.next < i});
  }

  void draw_skip(std::uint32_t i) const {
    const SlotIndex* const skip = &block.skip[i];
    const std::uint64_t address = address_of(skip);
    Shape cell = canvas.box(*skip_rect(i)).at(skip).id(skip_id, address).mono();
    if (*skip == 0) {
      cell.fill(Role::surface).label(0, 11, Role::muted);
      if (i == block.capacity) cell.tip("One more 0 ends the block, and stops a jump.");
    } else if (view.use(block, i) == SlotUse::erased && skip[1] != 0) {
      cell.stroke(skip_role, 1, 0.5F).dashed().label(*skip, 11, Role::muted);
      cell.tip("Stale: the middle of a run is never read.");
    } else {
      cell.fill(skip_role, 0.3F).stroke(skip_role).strong().label(*skip, 12);
      cell.tip(view.jumps ? cat("an end of a run of ", counted(*skip, "hole")) : "erased");
    }
    const auto touches = [address](const Access& access) {
      return access.address == address && access.size == sizeof(SlotIndex);
    };
    if (std::ranges::any_of(step.accesses, touches)) cell.stroke(Role::accent, 1.5F);
  }

  // Every hop of this iteration so far, from the skip value that it read.
  void draw_jumps() const {
    const bool current = &block == action.block;
    if (!current && (block.number > action.block->number) != view.backwards) return;
    const int here = static_cast<int>(*action.slot);
    const int way = view.backwards ? -1 : 1;
    for (int i = 0; i < block.used; ++i) {
      if (view.use(block, i) != SlotUse::links) continue;
      const int from = view.backwards ? i + block.skip[i] - 1 : i;
      if (current && (from - here) * way > 0) continue;
      const bool now = current && from == here;
      draw_arc(
          skip_rect(from), skip_rect(from + block.skip[i] * way),
          {now ? Role::accent : skip_role, LinkStyle::Route::under, cells.below() - skip_height,
           now ? 2 : 1.25F, address_of(&block.skip[from]), view.backwards});
    }
  }

  [[nodiscard]] Rect draw() const {
    for (const auto [i, rect] : cells) {
      draw_slot(i, rect);
      draw_skip(i);
    }
    if (skip_rect(block.capacity)) draw_skip(block.capacity);
    const bool current = &block == action.block;
    const std::vector<Rect> rows = cells.stretch(0, block.capacity);
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      draw_title(rows[row], cells.shown().first + row * cells.columns());
      if (current && !action.slot) draw_cursor(canvas, rows[row], Role::accent, row);
    }
    if (view.pin && view.pin->place.block == &block && cells.shows(view.pin->place.index)) {
      draw_pin(canvas, cells.at(view.pin->place.index), cells.above() - title_height, Role::good,
               0);
    }
    if (action.iterating) draw_jumps();
    if (current && action.slot && !step.is("block-end")) cells.cursor(*action.slot);
    return rows.back();
  }
};

}  // namespace

CellsOptions BlockLook::cells(const Block& block) const {
  return {.count = block.capacity,
          .focus = focus,
          .narrowest = pitch,
          .widest = pitch,
          .gap = 3,
          .lowest = 20,
          .highest = 20 + (row_height - least_row_height) * 0.55F,
          .above = title_height + 12,
          .below = 22,
          .most_below = 28,
          .numbered = false,
          .align = Align::left};
}

Rect draw_block(Canvas& canvas, Rect area, const Block& block, const BlockLook& look,
                const ColonyView& view, const Step& step) {
  CellsOptions options = look.cells(block);
  options.most_rows = fitting(area.h + 1, look.row_height);
  return BlockDrawing{canvas, block, look, view, step, Cells(canvas, area, options)}.draw();
}

}  // namespace cachewalk::colony_scene
