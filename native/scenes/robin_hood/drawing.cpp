// The table as rows of slots, with the carried key above them. A table too large for that gets a
// map of all its slots and a row of those around the action.
#include <algorithm>
#include <cmath>
#include <optional>

#include "draw/widgets.hpp"
#include "scenes/robin_hood/table_view.hpp"

namespace cachewalk::hash_scene {
namespace {

enum Id : std::uint8_t { key_id = 1, slot_id, cursor_id, sought_id, bar_id, pointer_id, link_id };

// What a step is doing, as far as the picture goes.
struct Action {
  std::optional<std::uint32_t> slot;
  std::uint32_t distance = 0;
  std::optional<Key> held;  // shown above the slot
  bool carried = false;     // it is on its way in, not just being looked for
  bool has_path = false;
  Key key{};

  Action(const TableView& table, const Step& step) {
    key = step.is("hash-word") ? key_of(step.value<const char*>(0)) : step.value<Key>(0);
    const bool seeking = step.is_any({"home", "probe", "compare", "swap", "absent", "early-exit"});
    has_path = seeking || step.is_any({"place", "found", "present"});
    if (has_path || step.is_any({"link", "remove", "shift", "shift-end", "tombstone", "unlink"})) {
      slot = step.value<std::uint32_t>(1);
      distance = step.value<std::uint32_t>(2);
    }
    if (seeking || step.is_any({"hash-word", "grow", "grown"})) held = key;
    if (table.chained() && table.rehashing() && step.is("hash-word")) held.reset();
    carried = table.purpose == Purpose::insert;
  }
};

class TableDrawing {
 public:
  TableDrawing(Canvas& canvas, const TableView& table, const Step& step)
      : canvas_(canvas), table_(table), step_(step), action_(table, step), area_(canvas.area()) {}

  void draw() {
    const double load = static_cast<double>(table_.size) / table_.count();
    canvas_.note(cat(counted(table_.count(), "bucket"), " · ", counted(table_.size, "key"),
                     " · load ", fixed(load, 2)));
    compact_ = area_.h < 170;
    measure_cells();
    const float narrow_needs = table_.chained() ? 340 : 250;
    if (area_.h >= (area_.w < 520 ? narrow_needs : 200)) draw_footer(canvas_, area_, table_);
    if (table_.rehashing() && area_.h >= 150) draw_old(area_.cut_bottom(46));
    arrange();
    for (std::uint32_t slot = first_; slot < first_ + shown_; ++slot) {
      table_.chained() ? draw_chain(slot) : draw_slot(slot);
    }
    if (action_.has_path && !table_.chained()) draw_path();
    if (action_.slot) canvas_.box(target().inset(-2)).radius(7).stroke(verdict(), 2).id(cursor_id);
    if (action_.held) draw_held(*action_.held);
  }

 private:
  [[nodiscard]] Role verdict() const {
    if (step_.is("found") || step_.is("present")) return Role::good;
    return step_.is("absent") || step_.is("early-exit") ? Role::bad : Role::accent;
  }

  // Cells are wide enough for most of the keys, judged by the first few hundred.
  void measure_cells() {
    float widest = text_width(cat(table_.count() - 1), 11, true) + 6;
    const auto consider = [&widest](Key key) {
      widest = std::max(widest, std::min(84.0F, text_width(name_of(key), 11.5F, true) + 10));
    };
    for (std::uint32_t slot = 0; slot < std::min(table_.count(), 256U); ++slot) {
      if (table_.chained() && table_.heads[slot] != nullptr) consider(table_.heads[slot]->key);
      if (!table_.chained() && table_.entries[slot].occupied()) consider(table_.entries[slot].key);
    }
    if (action_.held) consider(*action_.held);
    narrowest_ = std::max(compact_ ? 26.0F : 30.0F, widest);
  }

  [[nodiscard]] float row_height() const { return hand_ + cell_ + below_; }

  void set_cell(float cell) {
    cell_ = cell;
    hand_ = compact_ ? std::min(cell + 2, 36.0F) : std::min(cell, 34.0F) + 15;
    below_ = compact_ ? 15 : 40;
    if (table_.chained()) below_ = cell + (compact_ ? 18.0F : 22.0F);
  }

  void arrange() {
    const std::uint32_t count = table_.count();
    const std::uint32_t most = fitting(area_.w, narrowest_);
    columns_ = count <= most ? count : std::max(most / 4 * 4, std::min(most, 4U));
    const std::uint32_t rows = (count + columns_ - 1) / columns_;
    if (rows <= 4) columns_ = (count + rows - 1) / rows;
    pitch_ = std::min(std::max(68.0F, narrowest_), area_.w / static_cast<float>(columns_));
    const auto height = [&] { return static_cast<float>(rows) * row_height(); };
    set_cell(std::min({52.0F, pitch_ + 4, table_.chained() ? 26.0F : 99.0F}));
    while (cell_ > 22 && height() > area_.h) set_cell(cell_ - 2);
    // The whole table without its labels says more than a part of it with them.
    if (rows > 1 && height() > area_.h && !compact_) {
      compact_ = true;
      set_cell(22);
      compact_ = height() <= area_.h;
    }
    shown_ = count;
    if (rows > 1 && height() > area_.h) {
      set_cell(compact_ || table_.chained() ? 22 : 32);
      const float map_height = std::min(area_.h - row_height() - 4, area_.h * 0.55F);
      const Rect map = area_.cut_top(map_height >= 14 ? map_height : 0);
      shown_ = columns_;
      const std::uint32_t focus = action_.slot.value_or(0);
      first_ = std::min(focus - focus % columns_, count - columns_);
      if (map.h > 0) draw_map(canvas_, map, table_, action_.slot);
    }
    const std::uint32_t rows_shown = (shown_ + columns_ - 1) / columns_;
    const float spare = std::max(0.0F, area_.h - static_cast<float>(rows_shown) * row_height());
    const float share = spare / static_cast<float>(rows_shown);
    if (table_.chained()) {
      below_ += share;
    } else {
      hand_ += std::min(share * 0.6F, 36.0F);
      area_.cut_top(std::max(0.0F, share - 50) * 0.4F);
    }
    area_.cut_left((area_.w - pitch_ * static_cast<float>(columns_)) / 2);
  }

  [[nodiscard]] bool visible(std::uint32_t slot) const { return slot - first_ < shown_; }

  [[nodiscard]] Rect rect_of(std::uint32_t slot) const {
    const std::uint32_t row = (slot - first_) / columns_;
    return {area_.x + static_cast<float>((slot - first_) % columns_) * pitch_ + 2,
            area_.y + static_cast<float>(row) * row_height() + hand_, pitch_ - 4, cell_};
  }

  [[nodiscard]] std::uint32_t chain_room() const { return fitting(below_ - 6, cell_ + 12); }

  // A long chain is wound on, so that the node in question shows.
  [[nodiscard]] std::uint32_t first_depth(std::uint32_t bucket) const {
    if (action_.slot != bucket || table_.node(bucket, action_.distance) == nullptr) return 0;
    return action_.distance - std::min(action_.distance, chain_room() - 1);
  }

  [[nodiscard]] Rect node_rect(std::uint32_t bucket, std::uint32_t depth) const {
    return rect_of(bucket).moved(
        0, static_cast<float>(depth - first_depth(bucket) + 1) * (cell_ + 12));
  }

  [[nodiscard]] Rect target() const {
    const std::uint32_t slot = action_.slot.value_or(first_);
    const bool on_node = table_.chained() && !step_.is("home") && !step_.is("unlink") &&
                         table_.node(slot, action_.distance) != nullptr;
    return on_node ? node_rect(slot, action_.distance) : rect_of(slot);
  }

  Shape draw_key(Rect rect, Key key) {
    Shape shape = canvas_.box(rect).tile(key_role).id(key_id, identity_of(key)).mono();
    // One size for all keys, at which the widest has air around it.
    const float size = 11.5F * (pitch_ - 15) / (narrowest_ - 10);
    return shape.label(name_of(key), std::min({17.0F, rect.h * 0.5F, size}));
  }

  void draw_slot(std::uint32_t slot) {
    const Entry& entry = table_.entries[slot];
    const Rect rect = rect_of(slot);
    const float x = rect.centre().x;
    Shape frame = canvas_.box(rect).stroke(Role::line).at(&entry).id(slot_id, address_of(&entry));
    const Role ink = action_.slot == slot ? Role::accent : Role::muted;
    canvas_.text({x, rect.bottom() + 9}, slot, {11, ink, Align::centre, true});
    if (entry.probe_length == Entry::tombstone)
      frame.fill(Role::muted, 0.5F).hatched().tip("tombstone");
    if (!entry.occupied()) return;
    const std::string name = name_of(entry.key);
    draw_key(rect, entry.key).at(&entry).tip(cat(name, ", probe length ", entry.probe_length));
    const float height = std::min(2 + 4.0F * static_cast<float>(entry.probe_length), 18.0F);
    const std::uint64_t identity = identity_of(entry.key);
    if (compact_) {
      const float width = std::min(rect.w - 4, 5.0F * static_cast<float>(entry.probe_length));
      canvas_.box({rect.x + 2, rect.bottom() - 4, width, 3}).fill(length_role).id(bar_id, identity);
      return;
    }
    const float figure = text_width(cat(entry.probe_length), 11, true);
    const Rect bar{x - 6 - figure / 2, rect.bottom() + 37 - height, 9, height};
    canvas_.box(bar).radius(1.5F).fill(length_role).id(bar_id, identity).at(&entry.probe_length);
    canvas_
        .text({bar.right() + 3, rect.bottom() + 32}, entry.probe_length,
              {11, length_role, Align::left, true})
        .id(pointer_id, identity);
  }

  void draw_chain(std::uint32_t bucket) {
    Rect above = rect_of(bucket);
    const Node* const head = table_.heads[bucket];
    Shape box = canvas_.box(above).at(&table_.heads[bucket]).mono();
    head != nullptr ? box.tile(link_role) : box.stroke(Role::line);
    box.label(bucket, 11, head != nullptr ? Role::ink : Role::muted);
    std::uint32_t depth = first_depth(bucket);
    const std::uint32_t end = depth + chain_room();
    const Node* node = table_.node(bucket, depth);
    for (; node != nullptr && depth < end; node = node->next, ++depth) {
      const Rect rect = node_rect(bucket, depth);
      Shape link = canvas_.arrow(above.bottom_centre(), rect.top_centre(), link_role);
      link.id(link_id, identity_of(node->key));
      if (depth > 0 && depth == first_depth(bucket)) link.dashed();
      draw_key(rect, node->key).at(node).tip(name_of(node->key));
      above = rect;
    }
    if (node == nullptr) return;
    canvas_.text({above.centre().x, above.bottom() + 7},
                 cat("+", table_.length_at(bucket) + 1 - static_cast<int>(depth)),
                 {11, link_role, Align::centre, true});
  }

  // The hops from the key's home to here, by the table's own probe sequence.
  void draw_path() {
    ProbeCursor at = table_.home_of(action_.key);
    home_ = at.slot;
    while (at.distance < action_.distance) {
      const std::uint32_t from = at.slot;
      at.advance(table_.sequence(), table_.count());
      draw_hop(from, at.slot);
    }
    if (!visible(home_) || action_.distance == 0) return;
    canvas_.circle(rect_of(home_).top_centre(), 3).fill(Role::accent);
  }

  void draw_hop(std::uint32_t from, std::uint32_t to) {
    const auto arc = [this](Point a, Point b) {
      const float rise = std::min(hand_ * 0.3F, 4 + std::fabs(b.x - a.x) / 5);
      canvas_.line({a.x, a.y - 2}, {b.x, b.y - 2}, Role::accent, 1.25F)
          .dashed()
          .bend(b.x > a.x ? rise : -rise);
    };
    const Point a = rect_of(from).top_centre();
    const Point b = rect_of(to).top_centre();
    if (visible(from) && visible(to) && a.y == b.y &&
        (to > from || table_.probing > Probing::linear)) {
      return arc(a, b);
    }
    // The hop leaves the row, so its two ends are drawn.
    if (visible(from)) arc(a, {a.x + pitch_ / 2 + 4, a.y - 6});
    if (visible(to)) arc({b.x - pitch_ / 2 - 4, b.y - 6}, b);
  }

  void draw_held(Key key) {
    const Rect under = rect_of(action_.slot.value_or(first_));
    const float width =
        std::max(under.w, std::min(150.0F, text_width(name_of(key), 12, true) + 10));
    const float x = std::clamp(under.centre().x - width / 2, 4.0F,
                               std::max(4.0F, canvas_.view().width - width - 4));
    const Rect rect{x, under.y - hand_ + 2, width,
                    std::min(cell_, hand_ - (compact_ ? 9.0F : 16.0F))};
    // A key that is only looked for is a second copy, and must not be taken for the stored one.
    Shape shape = draw_key(rect, key).fill(Role::accent, 0.2F).current();
    const bool stored = !step_.is("swap") && is_stored(key);
    if (!action_.carried || stored) shape.id(sought_id, identity_of(key));
    if (!action_.carried) shape.dashed();
    if (is_word(key)) shape.at_bytes(word_of(key), std::strlen(word_of(key)) + 1);
    if (action_.slot && !compact_) {
      const float top = rect.bottom() + 2;
      canvas_.arrow({under.centre().x, top}, {under.centre().x, under.y - 3}, Role::accent)
          .id(pointer_id);
    }

    constexpr std::array verbs{"carrying ", "looking for ", "erasing "};
    const bool waits = step_.is("grow") || step_.is("grown");
    const std::string title =
        cat(waits ? "waiting: " : verbs[static_cast<std::size_t>(table_.purpose)], name_of(key));
    const std::string detail = !action_.slot || table_.chained()
                                   ? ""
                                   : cat("home ", home_, " · probe length ", action_.distance);
    const bool on_left = canvas_.view().width - rect.right() < std::min(170.0F, rect.x);
    const float edge = on_left ? rect.x - 9 : rect.right() + 9;
    const Align align = on_left ? Align::right : Align::left;
    const bool two_lines = !detail.empty() && rect.h >= 26;
    const float y = rect.centre().y;
    if (compact_) return;
    canvas_.text({edge, two_lines ? y - 8 : y}, title, {13, Role::ink, align}).id(pointer_id, 2);
    if (two_lines) canvas_.text({edge, y + 8}, detail, {11, Role::muted, align}).id(pointer_id, 4);
  }

  [[nodiscard]] bool is_stored(Key key) const {
    for (std::uint32_t slot = first_; slot < first_ + shown_; ++slot) {
      if (!table_.chained() && table_.entries[slot].occupied() && table_.entries[slot].key == key)
        return true;
      for (const Node* node = table_.chained() ? table_.heads[slot] : nullptr; node != nullptr;
           node = node->next) {
        if (node->key == key) return true;
      }
    }
    return false;
  }

  // The array that is being emptied, around the key that moves next.
  void draw_old(Rect strip) {
    const auto count =
        static_cast<std::uint32_t>(table_.old_entries.size() + table_.old_heads.size());
    std::uint32_t done = table_.rehashed;
    while (table_.chained() && done < count && table_.old_heads[done] == nullptr) ++done;
    canvas_.text({strip.x, strip.y + 9}, cat("the old array, ", counted(count, "bucket")),
                 {.size = 11});
    strip.cut_top(19);
    const std::uint32_t columns = std::min(count, fitting(strip.w, narrowest_));
    const std::uint32_t first = std::min(done - done % columns, count - columns);
    const float pitch = std::min(strip.w / static_cast<float>(columns), narrowest_ + 14);
    for (std::uint32_t slot = first; slot < first + columns; ++slot) {
      const Rect rect{strip.cut_left(pitch).x, strip.y, pitch - 3, 23};
      Shape frame = canvas_.box(rect).stroke(Role::line).dashed();
      if (table_.chained()) {
        frame.at(&table_.old_heads[slot]);
        if (const Node* node = table_.old_heads[slot]) draw_key(rect, node->key).at(node);
        continue;
      }
      const Entry& entry = table_.old_entries[slot];
      frame.at(&entry);
      if (slot >= done && entry.occupied()) draw_key(rect, entry.key).at(&entry);
    }
  }

  Canvas& canvas_;
  const TableView& table_;
  const Step& step_;
  Action action_;
  Rect area_;
  bool compact_ = false;
  float narrowest_ = 0;  // the least pitch at which keys can be read
  float pitch_ = 0;
  float hand_ = 0;   // the heights of a row's three parts: for the held key,
  float cell_ = 0;   // the slot,
  float below_ = 0;  // and what hangs under it
  std::uint32_t columns_ = 1;
  std::uint32_t first_ = 0;
  std::uint32_t shown_ = 0;
  std::uint32_t home_ = 0;
};

}  // namespace

void draw_table(Canvas& canvas, const TableView& table, const Step& step) {
  TableDrawing(canvas, table, step).draw();
}

}  // namespace cachewalk::hash_scene
