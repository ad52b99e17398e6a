// Blocks in rows: the free list above the slots, the skip field and its jumps below them. A colony
// too large for that gets a map of all its slots and a row around the action.
#include <cmath>

#include "draw/widgets.hpp"
#include "engine/ops.hpp"
#include "scenes/colony/colony_view.hpp"

namespace cachewalk::colony_scene {
namespace {

constexpr float title_height = 14;
constexpr float block_gap = 14;
constexpr float end_width = 16;  // of the skip value after a block's last slot

// The slots of one block that share a row.
struct Segment {
  const Block* block;
  bool reserved;
  std::uint32_t begin;
  std::uint32_t end;
  float x;
  std::uint32_t row;
};

// The heights of a row's parts, from the top down, after its title.
struct RowShape {
  float above = 12;
  float cell = 20;
  float skip = 15;
  float below = 9;

  // From the tightest at 0 to the roomiest at 1.
  static RowShape eased(float ease, float pitch) {
    const float cell = std::clamp(pitch + 8, 30.0F, 60.0F);
    return {12 + 14 * ease, 20 + (cell - 20) * ease, 15 + 7 * ease, 9 + 13 * ease};
  }
  [[nodiscard]] float height() const { return title_height + above + cell + skip + below; }
};

class ColonyDrawing {
 public:
  ColonyDrawing(Canvas& canvas, const ColonyView& view, const Step& step)
      : canvas_(canvas), view_(view), step_(step), action_(step), area_(canvas.area()) {}

  void draw() {
    count();
    canvas_.note(cat(counted(view_.colony.size(), "element"), " · ", counted(holes_, "hole"), " · ",
                     counted(blocks_, "block")));
    if (area_.h >= (area_.w < 520 ? 270.0F : 200.0F)) draw_key();
    if (area_.w >= 520) gutter_ = area_.cut_left(38);
    const bool beside = view_.pin && area_.h >= 130;
    const float vector_height = std::clamp(area_.h * 0.27F, 50.0F, 90.0F);
    const Rect vector = area_.cut_bottom(beside ? vector_height : 0);
    arrange();
    for (const Segment& segment : segments_) draw_segment(segment);
    draw_next_block();
    if (action_.iterating) draw_jumps();
    draw_cursor();
    if (beside) draw_vector(canvas_, vector.moved(0, -lift_), pitch_, view_, step_);
  }

 private:
  void count() {
    float widest = 22;
    std::uint32_t measured = 0;
    for (const Block* block = view_.colony.first_block(); block != nullptr; block = block->next) {
      ++blocks_;
      slots_ += block->capacity;
      holes_ += block->used - block->size;
      for (std::uint32_t i = 0; i < block->used && measured < 256; ++i, ++measured) {
        const std::string text =
            block->skip[i] == 0 ? view_.name(block->slots[i].value) : cat(block->capacity);
        widest = std::max(widest, text_width(text, 11, true) + 8);
      }
    }
    narrowest_ = std::min(widest, 76.0F);
  }

  void draw_key() {
    using Mark = LegendItem::Mark;
    std::vector<LegendItem> legend{{"element", value_role}, {"hole", Role::muted, Mark::hatched}};
    const bool wide = area_.w >= 520;
    legend.push_back({wide ? "hole that holds a free-list link" : "free list", link_role});
    const char* const meaning = view_.jumps ? "length of a run of holes" : "flag: 1 is a hole";
    legend.push_back({wide ? meaning : "skip", skip_role});
    if (wide && view_.pin) legend.push_back({"pinned pointer", Role::good, Mark::solid});
    draw_legend(canvas_, area_, legend);
  }

  // Fills at most `rows` rows, from slot `from` of `block` on. Returns whether all had room.
  bool flow(const Block* block, std::uint32_t from, std::uint32_t rows, bool reserved = false) {
    segments_.clear();
    std::uint32_t row = 0;
    float x = 0;
    for (;; block = block->next, from = 0) {
      if (block == nullptr && !std::exchange(reserved, true)) block = view_.colony.first_reserved();
      if (block == nullptr) return true;
      while (from < block->capacity) {
        const std::uint32_t taken = std::min(block->capacity - from, columns());
        const float width = static_cast<float>(taken) * pitch_ + end_width;
        if (x > 0 && (from > 0 || x + width > area_.w + 0.5F)) {
          x = 0;
          if (++row == rows) return false;
        }
        segments_.push_back({block, reserved, from, from + taken, area_.x + x, row});
        x += width + block_gap;
        from += taken;
      }
    }
  }

  [[nodiscard]] std::uint32_t columns() const {
    const std::uint32_t most = fitting(area_.w - end_width + 0.5F, pitch_);
    return most < 8 ? most : most / 4 * 4;
  }
  [[nodiscard]] std::uint32_t rows() const {
    return segments_.empty() ? 1 : segments_.back().row + 1;
  }

  // Takes the widest slots at which everything fits, in the tightest rows only if it must.
  bool fit_whole(float widest) {
    for (const float ease : {0.3F, 0.0F}) {
      for (pitch_ = widest; pitch_ >= narrowest_; --pitch_) {
        const std::uint32_t room = fitting(area_.h, RowShape::eased(ease, pitch_).height());
        if (flow(view_.colony.first_block(), 0, room)) return true;
      }
    }
    return false;
  }

  void arrange() {
    const float two_blocks = (area_.w - 2 * end_width - block_gap) / 16;
    const float one_block = std::min((area_.w - end_width) / 8, 40.0F);
    const float widest = std::max(narrowest_, std::clamp(two_blocks, one_block, 72.0F));
    const bool whole = fit_whole(widest);
    if (!whole) fit_window(std::max(narrowest_, std::min(widest, 30.0F)));
    const float share = area_.h / static_cast<float>(rows());
    float ease = 1;
    while (ease > 0.01F && RowShape::eased(ease, pitch_).height() > share) ease -= 0.05F;
    row_ = RowShape::eased(ease, pitch_);
    float spare = std::max(0.0F, area_.h - static_cast<float>(rows()) * row_.height());
    if (whole && spare >= 42) {
      const Rect strip = area_.cut_top(std::min(spare, 58.0F));
      draw_figures(strip);
      spare -= strip.h;
    }
    area_.cut_top(spare * 0.4F);
    lift_ = view_.pin ? spare * 0.3F : 0;
  }

  void fit_window(float pitch) {
    pitch_ = pitch;
    const float row = RowShape::eased(area_.h >= 190 ? 0.5F : 0, pitch_).height();
    if (area_.h - row >= 18) {
      const Rect map = area_.cut_top(area_.h - row);
      draw_map(canvas_, {map.x, map.y, map.w, map.h - 8}, view_, action_);
    }
    const Block* block = action_.block;
    std::uint32_t slot = action_.slot.value_or(0);
    if (block == nullptr && view_.pin) {
      block = view_.pin->place.block;
      slot = view_.pin->place.index;
    }
    if (block == nullptr) block = view_.colony.first_block();
    if (slot > 0 && slot == block->used) --slot;
    flow(block, slot - slot % columns(), 1, step_.is("reserve-block"));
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

  [[nodiscard]] float top_of(std::uint32_t row) const {
    return area_.y + static_cast<float>(row) * row_.height();
  }
  [[nodiscard]] Rect slot_rect(const Segment& segment, std::uint32_t i) const {
    return {segment.x + (static_cast<float>(i) - static_cast<float>(segment.begin)) * pitch_,
            top_of(segment.row) + title_height + row_.above,
            i == segment.block->capacity ? end_width - 1 : pitch_ - 3, row_.cell};
  }
  [[nodiscard]] Rect skip_rect(const Segment& segment, std::uint32_t i) const {
    const Rect slot = slot_rect(segment, i);
    return {slot.x, slot.bottom() + 3, slot.w, row_.skip - 3};
  }
  [[nodiscard]] static bool holds(const Segment& segment, const Block* block, std::uint32_t i) {
    return segment.block == block && i >= segment.begin &&
           (i < segment.end || (i == segment.end && i == block->capacity));
  }

  void draw_title(const Segment& segment) {
    const Block& block = *segment.block;
    const float room = static_cast<float>(segment.end - segment.begin) * pitch_ + end_width;
    const float y = top_of(segment.row) + 7;
    std::string title = segment.reserved ? "in reserve" : cat("block ", block.number);
    if (segment.end - segment.begin < block.capacity) {
      title += cat(", slots ", segment.begin, " to ", segment.end - 1);
    }
    const TextStyle style{.size = 11, .ink = Role::ink, .most_width = room};
    canvas_.text({segment.x, y}, title, style)
        .id(title_id, address_of(&block.slots[segment.begin]));
    const float width = text_width(title, 11) + 10;
    canvas_.box({segment.x, y - 7, std::min(width, room), 14}).at(&block);
    if (block.free_run == no_slot || (segment.begin > 0 && &segment != segments_.data())) return;
    std::string list = cat("free list → ", block.free_run);
    const std::string next = list + ", the next to be filled";
    if (&block == view_.colony.first_holed() && width + text_width(next, 11) < room) list = next;
    if (width + text_width(list, 11) > room) return;
    canvas_.text({segment.x + width, y}, list, {.size = 11, .ink = link_role})
        .id(title_id, address_of(&block.skip[segment.begin]));
  }

  void draw_segment(const Segment& segment) {
    const Block& block = *segment.block;
    draw_title(segment);
    if (segment.x == area_.x) draw_gutter(segment.row);
    for (std::uint32_t i = segment.begin; i < segment.end; ++i) {
      draw_slot(segment, i);
      draw_skip(segment, i);
    }
    if (segment.end == block.capacity) draw_skip(segment, segment.end);
    if (view_.pin && holds(segment, view_.pin->place.block, view_.pin->place.index)) {
      draw_pointer(canvas_, slot_rect(segment, view_.pin->place.index), row_.above, Role::good, 0);
    }
  }

  void draw_gutter(std::uint32_t row) {
    if (gutter_.w == 0) return;
    const float y = top_of(row) + title_height + row_.above;
    canvas_.text({gutter_.x, y + row_.cell / 2}, "slots", {.size = 11}).id(title_id, row * 4 + 4);
    canvas_.text({gutter_.x, y + row_.cell + row_.skip / 2 + 1}, "skip", {11, skip_role})
        .id(title_id, row * 4 + 6);
  }

  // `erase V` reads best, but takes the first with that value.
  [[nodiscard]] std::string erase_op(const Block& block, std::uint32_t slot) const {
    const Value value = block.slots[slot].value;
    bool first = slots_ <= 512;
    for (const Block* at = &block; at != nullptr && first; at = at->previous) {
      for (std::uint32_t i = 0; i < (at == &block ? slot : at->used); ++i) {
        first &= at->skip[i] != 0 || at->slots[i].value != value;
      }
    }
    if (first && view_.name(value) != "random") return "erase " + op_word(view_.name(value));
    return cat("erase-at ", block.number, " ", slot);
  }

  void draw_slot(const Segment& segment, std::uint32_t i) {
    const Block& block = *segment.block;
    const Slot& slot = block.slots[i];
    const Rect rect = slot_rect(segment, i);
    const SlotUse use = view_.use(block, i);
    Shape frame = canvas_.box(rect).stroke(Role::line).at(&slot).id(slot_id, address_of(&slot));
    if (segment.reserved) frame.dashed();
    if (use == SlotUse::unused) frame.tip(cat("slot ", i, ": never used"));
    if (use == SlotUse::erased) {
      frame.fill(Role::muted, 0.4F).hatched().tip(cat("slot ", i, ": erased"));
    }
    if (use == SlotUse::links) draw_links(segment, i);
    if (use == SlotUse::live) {
      const std::string name = view_.name(slot.value);
      Shape tile = canvas_.box(rect).tile(value_role).at(&slot).id(item_id + 8, address_of(&slot));
      tile.via({rect.centre().x, rect.centre().y - row_.above});
      tile.mono().label(name, std::clamp(rect.h * 0.42F, 12.0F, 18.0F));
      tile.tip(cat(name, " in slot ", i, ". Click to erase it.")).click(erase_op(block, i));
    }
    if (rect.h >= 40 && text_width(cat(i), 11, true) + 6 < rect.w) {
      canvas_.text({rect.x + 4, rect.y + 8}, i, {.size = 11, .mono = true})
          .id(slot_id + 8, address_of(&slot));
    }
  }

  void draw_links(const Segment& segment, std::uint32_t i) {
    const Slot& slot = segment.block->slots[i];
    const auto [previous, next] = slot.links;
    const auto name = [](SlotIndex run) { return run == no_slot ? "none" : cat("slot ", run); };
    const Rect rect = slot_rect(segment, i);
    canvas_.box(rect).fill(Role::muted, 0.16F).hatched().id(arc_id + 8, address_of(&slot));
    Shape tile = canvas_.box(rect).tile(link_role).at(&slot.links).id(arc_id, address_of(&slot));
    const std::string text = next == no_slot ? "→end" : cat("→", next);
    tile.label(text_width(text, 11) + 3 < rect.w ? text : next == no_slot ? "end" : cat(next), 12);
    tile.tip(cat("Slot ", i, " holds its run's free-list links. Previous: ", name(previous),
                 ". Next: ", name(next), "."));
    if (next == no_slot || !holds(segment, segment.block, next)) return;
    const Point from = rect.top_centre();
    const Point to = slot_rect(segment, next).top_centre();
    const float side = to.x > from.x ? 1 : -1;
    const float rise = std::min(row_.above * 0.7F, 3 + std::fabs(to.x - from.x) / 6);
    canvas_.arrow({from.x + 4 * side, from.y - 1}, {to.x - 4 * side, to.y - 2}, link_role, 1.25F)
        .bend(rise * side)
        .id(arc_id, address_of(&slot) + 1);
  }

  void draw_skip(const Segment& segment, std::uint32_t i) {
    const SlotIndex* const skip = &segment.block->skip[i];
    const bool stale = view_.use(*segment.block, i) == SlotUse::erased && skip[1] != 0;
    const std::uint64_t address = address_of(skip);
    Shape cell = canvas_.box(skip_rect(segment, i)).at(skip).id(skip_id, address).mono();
    if (*skip == 0) {
      cell.fill(Role::surface).label(0, 11, Role::muted);
      if (i == segment.block->capacity) cell.tip("One more 0 ends the block, and stops a jump.");
    } else if (stale) {
      cell.stroke(skip_role, 1, 0.5F).dashed().label(*skip, 11, Role::muted);
      cell.tip("Stale: the middle of a run is never read.");
    } else {
      cell.fill(skip_role, 0.3F).stroke(skip_role).strong().label(*skip, 12);
      cell.tip(view_.jumps ? cat("an end of a run of ", counted(*skip, "hole")) : "erased");
    }
    const auto touches = [address](const Access& access) {
      return access.address == address && access.size == sizeof(SlotIndex);
    };
    if (std::ranges::any_of(step_.accesses, touches)) cell.stroke(Role::accent, 1.5F);
  }

  // Says what growth would bring, where the last row has room for it.
  void draw_next_block() {
    if (view_.colony.first_reserved() != nullptr) return;
    float x = area_.x;
    if (!segments_.empty()) {
      const Segment& last = segments_.back();
      if (last.block != view_.colony.last_block() || last.end < last.block->capacity) return;
      x = skip_rect(last, last.end).right() + block_gap;
    }
    const std::uint32_t capacity = view_.colony.capacity_after(slots_);
    const std::string text =
        cat("the ", slots_ == 0 ? "first" : "next", " block will have ", counted(capacity, "slot"));
    const float least = text_width(text, 11) + 8;
    const float room = area_.right() - x;
    if (room < least) return;
    const float width = std::clamp(static_cast<float>(capacity) * pitch_ - 3, least, room);
    const Rect rect{x, top_of(rows() - 1) + title_height + row_.above, width, row_.cell};
    canvas_.box(rect).stroke(Role::line).dashed().id(title_id).label(text, 11, Role::muted);
  }

  // Every hop of this iteration so far, from the skip value that it read.
  void draw_jumps() {
    const int here = static_cast<int>(action_.slot.value_or(0));
    const int way = view_.backwards ? -1 : 1;
    for (const Segment& segment : segments_) {
      const Block& block = *segment.block;
      const bool current = &block == action_.block;
      if (!current && (block.number > action_.block->number) != view_.backwards) continue;
      for (std::uint32_t i = 0; i < std::min<std::uint32_t>(segment.end, block.used); ++i) {
        if (view_.use(block, i) != SlotUse::links) continue;
        const int length = block.skip[i];
        const int from = static_cast<int>(i) + (view_.backwards ? length - 1 : 0);
        if (i + length <= segment.begin || (current && (from - here) * way > 0)) continue;
        draw_jump(segment, from, from + length * way, current && from == here);
      }
    }
  }

  void draw_jump(const Segment& segment, int from, int to, bool now) {
    const Rect first = skip_rect(segment, segment.begin);
    const auto point = [&](int i) {
      const float x = first.centre().x + (i - static_cast<float>(segment.begin)) * pitch_;
      const float last = skip_rect(segment, segment.end).x + end_width / 2;
      return Point{std::clamp(x, first.x - 3, last), first.bottom() + 2};
    };
    const Point a = point(from);
    const Point b = point(to);
    const float dip = std::min(row_.below * 0.7F, 3 + std::fabs(b.x - a.x) / 7);
    canvas_.arrow(a, b, now ? Role::accent : skip_role, now ? 2 : 1.25F)
        .bend(to > from ? -dip : dip)
        .id(arc_id, address_of(segment.block->skip + from) * 256 + segment.row);
  }

  void draw_cursor() {
    for (const Segment& segment : segments_) {
      if (segment.block != action_.block) continue;
      Rect rect = slot_rect(segment, action_.slot.value_or(segment.begin));
      if (!action_.slot) {
        rect.w = static_cast<float>(segment.end - segment.begin) * pitch_ - 3;
      } else if (step_.is("block-end") || !holds(segment, action_.block, *action_.slot)) {
        continue;
      }
      canvas_.box(rect.inset(-2))
          .radius(7)
          .current()
          .id(cursor_id, action_.slot ? 0 : segment.begin * 2);
    }
  }

  Canvas& canvas_;
  const ColonyView& view_;
  const Step& step_;
  Action action_;
  Rect area_;
  Rect gutter_;
  std::uint32_t blocks_ = 0;
  std::uint32_t slots_ = 0;
  std::uint32_t holes_ = 0;
  float narrowest_ = 0;  // the least pitch at which values can be read
  float pitch_ = 0;
  float lift_ = 0;  // of the vector, towards the blocks
  RowShape row_;
  std::vector<Segment> segments_;
};

}  // namespace

void draw_colony(Canvas& canvas, const ColonyView& view, const Step& step) {
  ColonyDrawing(canvas, view, step).draw();
}

}  // namespace cachewalk::colony_scene
