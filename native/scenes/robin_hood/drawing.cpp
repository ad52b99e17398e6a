// The table as rows of slots, with the key in hand above them and any chains below.
#include <algorithm>
#include <optional>

#include "draw/cells.hpp"
#include "draw/links.hpp"
#include "scenes/robin_hood/table_view.hpp"

namespace cachewalk::hash_scene {
namespace {

enum Id : std::uint8_t { key_id = 1, sought_id, slot_id, hand_id };

constexpr float length_height = 15;  // of the part of a cell that gives the probe length
constexpr float node_height = 22;
constexpr float node_pitch = node_height + 12;
constexpr float least_hand = 24;  // over each row, for the key in hand
constexpr float titled_hand = 36;
constexpr float old_array_height = heading_height + 23;
constexpr float part_gap = 6;
constexpr float least_table_height = 130;  // beside which the other parts may show
constexpr float least_low_table_height = 100;

// What a step is doing, as far as the picture goes.
struct Action {
  Key key{};
  std::optional<std::uint32_t> slot;
  std::uint32_t distance = 0;
  bool holds = false;  // the key is in hand
  bool has_path = false;
  Role verdict = Role::accent;

  Action(const TableView& table, const Step& step) {
    const bool hashing = step.is("hash-word");
    key = hashing ? key_of(step.value<const char*>(0)) : step.value<Key>(0);
    const bool seeking = step.is_any({"home", "probe", "compare", "swap", "absent", "early-exit"});
    has_path = seeking || step.is_any({"place", "found", "present"});
    if (has_path || step.is_any({"link", "remove", "shift", "shift-end", "tombstone", "unlink"})) {
      slot = step.value<std::uint32_t>(1);
      distance = step.value<std::uint32_t>(2);
    }
    // A node that is hashed again is still in its old list.
    holds = seeking || step.is_any({"grow", "grown"}) || (hashing && table.old_heads.empty());
    if (step.is_any({"found", "present"})) verdict = Role::good;
    if (step.is_any({"absent", "early-exit"})) verdict = Role::bad;
  }
};

// Cells are wide enough for most of the keys, judged by the first few hundred.
float narrowest_cell(const TableView& table, const Action& action) {
  float width = std::max(28.0F, pitch_for(cat(table.count() - 1)) - 4);
  const auto consider = [&width](Key key) {
    width = std::max(width, std::min(84.0F, pitch_for(name_of(key))));
  };
  for (std::uint32_t slot = 0; slot < std::min(table.count(), 256U); ++slot) {
    if (table.length_at(slot) < 0) continue;
    consider(table.chained() ? table.heads[slot]->key : table.entries[slot].key);
  }
  if (action.holds) consider(action.key);
  return width;
}

CellsOptions cells_of(const TableView& table, const Action& action) {
  CellsOptions cells{.count = table.count(),
                     .focus = action.slot,
                     .narrowest = narrowest_cell(table, action),
                     .highest = 56,
                     .above = least_hand,
                     .most_above = 80,
                     .map = map_of(table)};
  if (!table.chained()) return cells;
  cells.highest = node_height;
  cells.below = node_pitch + 8;
  cells.most_above = titled_hand + 8;
  cells.most_below = unlimited;
  cells.numbered = false;
  return cells;
}

// A key as a tile. Its three parts travel together.
struct KeyTile {
  Key key;
  Rect rect;
  float font_size = 12;
  bool has_length = false;
  Id kind = key_id;

  Shape draw(Canvas& canvas) const {
    Shape tile = draw_tile(canvas, rect, key_role).id(kind, identity_of(key));
    Rect face = rect;
    face.cut_bottom(has_length && has_foot() ? length_height : 0);
    canvas.box(face)
        .mono()
        .label(name_of(key), std::min(font_size, face.h * 0.7F))
        .id(kind, identity_of(key) + 1);
    return tile;
  }

  // As a figure, or in a low tile as a bar.
  Shape draw_length(Canvas& canvas, int length) const {
    const auto steps = static_cast<float>(length);
    Rect foot = rect.inset(2).cut_bottom(has_foot() ? length_height - 2 : 2.5F);
    if (!has_foot()) foot.w = std::min(foot.w, 5 * steps);
    const float tint = has_foot() ? std::min(0.22F + 0.11F * steps, 0.55F) : 1;
    return canvas.box(foot)
        .radius(4)
        .fill(length_role, tint)
        .mono()
        .label(length, 11)
        .id(kind, identity_of(key) + 2);
  }

  [[nodiscard]] bool has_foot() const { return rect.h >= node_height + length_height - 3; }
};

class TableDrawing {
 public:
  TableDrawing(Canvas& canvas, const TableView& table, const Step& step, const Action& action,
               const Cells& cells)
      : canvas_(canvas), table_(table), step_(step), action_(action), cells_(cells) {}

  void draw() {
    for (const auto [slot, rect] : cells_) {
      table_.chained() ? draw_chain(slot, rect) : draw_slot(table_.entries[slot], rect);
    }
    if (action_.has_path && !table_.chained()) draw_path();
    if (action_.slot)
      draw_cursor(canvas_, target_.value_or(cells_.at(*action_.slot)), action_.verdict);
    if (action_.holds) draw_hand();
  }

 private:
  void draw_slot(const Entry& entry, Rect rect) {
    Shape frame = entry.probe_length == Entry::tombstone
                      ? draw_spent(canvas_, rect).tip("tombstone")
                      : draw_vacant(canvas_, rect);
    frame.at(&entry).id(slot_id, address_of(&entry));
    if (!entry.occupied()) return;
    const KeyTile tile{entry.key, rect, cells_.font_size(), true};
    tile.draw(canvas_).at(&entry).tip(
        cat(name_of(entry.key), ", probe length ", entry.probe_length));
    tile.draw_length(canvas_, entry.probe_length).at(&entry.probe_length);
    key_is_stored_ |= entry.key == action_.key;
  }

  void draw_chain(std::uint32_t bucket, Rect above) {
    const bool empty = table_.heads[bucket] == nullptr;
    (empty ? draw_vacant(canvas_, above).mono() : draw_tile(canvas_, above, link_role))
        .label(bucket, 11, empty ? Role::muted : Role::ink)
        .at(&table_.heads[bucket]);
    // A long chain is wound on, so that the node in question shows.
    const bool at_node = action_.slot == bucket && !step_.is_any({"home", "unlink"});
    const std::uint32_t room = fitting(cells_.below() - 8, node_pitch);
    const auto length = static_cast<std::uint32_t>(table_.length_at(bucket) + 1);
    const std::uint32_t reach = action_.slot == bucket ? std::min(action_.distance + 1, length) : 0;
    const std::uint32_t first = reach - std::min(reach, room);
    const std::uint32_t end = std::min(first + room, length);
    const Node* node = table_.node(bucket, first);
    for (std::uint32_t depth = first; depth < end; ++depth, node = node->next) {
      const Rect rect = above.moved(0, node_pitch);
      Shape link =
          draw_link(canvas_, above, rect, {.role = link_role, .identity = identity_of(node->key)});
      if (depth > 0 && depth == first) link.dashed();
      KeyTile{node->key, rect}.draw(canvas_).at(node).tip(name_of(node->key));
      key_is_stored_ |= node->key == action_.key;
      if (at_node && depth == action_.distance) target_ = rect;
      above = rect;
    }
    if (end == length) return;
    canvas_.text({above.centre().x, above.bottom() + 7}, cat("+", length - end),
                 {11, link_role, Align::centre, true});
  }

  // The hops from the key's home to here, by the table's own probe sequence.
  void draw_path() {
    ProbeCursor at = table_.home_of(action_.key);
    if (cells_.shows(at.slot) && action_.distance > 0) {
      canvas_.circle(cells_.at(at.slot).top_centre(), 3).fill(Role::accent);
    }
    while (at.distance < action_.distance) {
      const std::uint32_t from = at.slot;
      at.advance(sequence_of(table_.probing), table_.count());
      draw_hop(cells_.find(from), cells_.find(at.slot));
    }
  }

  void draw_hop(std::optional<Rect> from, std::optional<Rect> to) {
    LinkStyle style{Role::accent, LinkStyle::Route::over, std::min(cells_.above() / 2, 15.0F),
                    1.25F};
    const bool by_one = table_.probing <= Probing::linear;
    if (from && to && from->y == to->y && (to->x > from->x || !by_one)) {
      return void(draw_link(canvas_, *from, *to, style).dashed());
    }
    // The hop leaves the row, so its two ends are drawn.
    draw_link_or_stub(canvas_, from, {}, style);
    style.backwards = true;
    draw_link_or_stub(canvas_, {}, to, style);
  }

  void draw_hand() {
    const Key key = action_.key;
    const Rect under = cells_.at(action_.slot.value_or(cells_.shown().first));
    const bool titled = cells_.above() >= titled_hand;
    const float gap = titled ? std::max(14.0F, cells_.above() / 4) : 6;
    const float width = std::max(under.w, std::min(150.0F, pitch_for(name_of(key)) - 4));
    const float height = std::min(under.h, cells_.above() - gap - 1);
    const float x = std::min(under.centre().x - width / 2, canvas_.view().width - width - 4);
    const Rect rect{std::max(x, 4.0F), under.y - gap - height, width, height};
    // A key that is only looked for is a second copy, and must not be taken for the stored one.
    const bool carried = table_.purpose == Purpose::insert;
    const KeyTile tile{key, rect, cells_.font_size(), action_.slot && !table_.chained(),
                       carried && !key_is_stored_ ? key_id : sought_id};
    Shape shape = tile.draw(canvas_).fill(Role::accent, 0.2F).current();
    if (tile.has_length) tile.draw_length(canvas_, static_cast<int>(action_.distance));
    if (!carried) shape.dashed();
    if (is_word(key)) shape.at_bytes(word_of(key), std::strlen(word_of(key)) + 1);
    if (!titled) return;
    if (action_.slot) draw_link(canvas_, rect, under, {.role = Role::accent}).id(hand_id);
    draw_hand_title(rect, tile.has_length && tile.has_foot());
  }

  // On the side of the key that has room.
  void draw_hand_title(Rect key, bool detailed) {
    constexpr std::array verbs{"carrying ", "looking for ", "erasing "};
    const char* verb = verbs[static_cast<std::size_t>(table_.purpose)];
    if (step_.is_any({"grow", "grown"})) verb = "waiting: ";
    const bool on_left = canvas_.view().width - key.right() < std::min(170.0F, key.x);
    const Align align = on_left ? Align::right : Align::left;
    const Point place{on_left ? key.x - 9 : key.right() + 9,
                      key.centre().y - (detailed ? 8.0F : 0)};
    canvas_.text(place, cat(verb, name_of(action_.key)), {13, Role::ink, align}).id(hand_id, 1);
    if (!detailed) return;
    const std::uint32_t home = table_.home_of(action_.key).slot;
    canvas_
        .text({place.x, place.y + 16}, cat("home ", home, " · probe length ", action_.distance),
              {11, Role::muted, align})
        .id(hand_id, 2);
  }

  Canvas& canvas_;
  const TableView& table_;
  const Step& step_;
  const Action& action_;
  const Cells& cells_;
  std::optional<Rect> target_;  // of the cursor, if that is a node
  bool key_is_stored_ = false;
};

// The array that a rehash is emptying, around the key that moves next.
void draw_old_array(Canvas& canvas, Rect area, const TableView& table, float narrowest) {
  const auto count = static_cast<std::uint32_t>(table.old_entries.size() + table.old_heads.size());
  std::uint32_t done = table.rehashed;
  while (table.chained() && done < count && table.old_heads[done] == nullptr) ++done;
  draw_heading(canvas, area, "the old array", counted(count, "bucket"));
  const Cells cells(canvas, area,
                    {.count = count,
                     .focus = done,
                     .narrowest = narrowest,
                     .widest = narrowest + 14,
                     .numbered = false,
                     .align = Align::left});
  for (const auto [slot, rect] : cells) {
    Shape frame = draw_vacant(canvas, rect).dashed();
    if (table.chained()) {
      const Node* const& head = table.old_heads[slot];
      frame.at(&head);
      if (head != nullptr) KeyTile{head->key, rect}.draw(canvas).at(head);
    } else {
      const Entry& entry = table.old_entries[slot];
      frame.at(&entry);
      if (slot >= done && entry.occupied()) KeyTile{entry.key, rect}.draw(canvas).at(&entry);
    }
  }
}

}  // namespace

void draw_table(Canvas& canvas, const TableView& table, const Step& step) {
  const double load = static_cast<double>(table.size) / table.count();
  canvas.note(cat(counted(table.count(), "bucket"), " · ", counted(table.size, "key"), " · load ",
                  fixed(load, 2)));
  const Rect pane = canvas.area();
  const Action action(table, step);
  CellsOptions options = cells_of(table, action);
  const auto sought =
      table.chained() ? canvas.sought_in(table.heads) : canvas.sought_in(table.entries);
  if (sought) options.focus = sought;

  // The whole table says more than the footer does. Failing that, a window has roomy rows.
  const float whole = Cells::height_of_all(pane.w, options);
  const bool all_fit = whole + (table.rehashing() ? old_array_height + part_gap : 0) <= pane.h;
  if (!all_fit && !is_low(pane)) {
    options.above = titled_hand + (is_tall(pane) ? length_height : 0);
    options.lowest = table.chained() ? node_height : node_height + length_height;
  }
  float least =
      std::max(all_fit ? whole : 0, is_low(pane) ? least_low_table_height : least_table_height);
  // Wrapped rows of chains need more than their one node each.
  if (table.chained() && is_narrow(pane) && !table.rehashing()) least += 2 * node_pitch;
  const auto [slots, old_array, footer] =
      split(pane,
            {grow(least), optional(old_array_height).when(table.rehashing()),
             footer_share(canvas, table).when(!is_low(pane))},
            part_gap);

  TableDrawing(canvas, table, step, action, Cells(canvas, slots, options)).draw();
  if (!old_array.empty()) draw_old_array(canvas, old_array, table, options.narrowest);
  if (!footer.empty()) draw_footer(canvas, footer, table);
}

}  // namespace cachewalk::hash_scene
