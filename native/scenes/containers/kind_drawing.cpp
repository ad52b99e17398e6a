// What differs between the containers: the arrays, the list and the deque as rows, and the tree.
#include <algorithm>
#include <bit>

#include "draw/tree.hpp"
#include "scenes/containers/picture.hpp"

namespace cachewalk::container_scene {
namespace {

// As many rows as fit, from the left.
CellsOptions rows_of(std::size_t count, std::size_t focus, float narrowest, float widest) {
  return {.count = static_cast<std::uint32_t>(count),
          .focus = focus < count ? std::optional(static_cast<std::uint32_t>(focus)) : std::nullopt,
          .narrowest = narrowest,
          .widest = widest,
          .gap = 3,
          .lowest = 20,
          .highest = 54,
          .align = Align::left};
}

// The number of elements, if the step is about none of them.
std::size_t subject_index(const Picture& picture) {
  const std::vector<const Item*>& items = picture.contents.items;
  for (std::size_t i = 0; !picture.canvas.sought().empty() && i < items.size(); ++i) {
    if (picture.canvas.sought_in(std::span(items[i], 1))) return i;
  }
  const Item* subject = picture.subject;
  if (const auto* const next = picture.step.value<const ListNode<Item>*>(3);
      picture.step.is("unlink") && next != nullptr) {
    subject = &next->element;
  }
  return static_cast<std::size_t>(std::ranges::find(items, subject) - items.begin());
}

// A pointer's arrow begins at a dot in the middle of its box.
Rect middle_of(Rect box) { return {box.centre().x, box.centre().y, 0, 0}; }

// Returns the pointers among them.
template <class T>
std::vector<Picture::Place> draw_slots(Picture& picture, const Vector<T, Probe>& array,
                                       std::span<T> buffer, const Cells& cells) {
  std::vector<Picture::Place> pointers;
  for (const auto [i, rect] : cells) {
    draw_vacant(picture.canvas, rect).at(&buffer[i]).id(slot_id, address_of(&buffer[i]));
    if (array.peek(&buffer[i]) == nullptr) continue;
    if constexpr (std::is_pointer_v<T>) {
      draw_tile(picture.canvas, rect, link_role).at(&buffer[i]).id(pointer_id, buffer[i]->id);
      pointers.push_back({buffer[i], rect});
    } else {
      picture.draw_item(buffer[i], rect);
    }
  }
  return pointers;
}

// The vector itself: three numbers, wherever it is declared.
void draw_object(Canvas& canvas, Rect room, Rect first, std::uint32_t size, std::size_t capacity) {
  const float top = std::min(first.centre().y - 13, room.bottom() - 62);
  const Rect box{room.x, std::max(top, room.y), 100, 62};
  canvas.box(box).fill(Role::surface).stroke(Role::line).id(frame_id);
  const std::array names{"data", "size", "capacity"};
  const std::array<std::string, 3> values{capacity > 0 ? "" : "null", compact(size),
                                          compact(capacity)};
  for (std::size_t row = 0; row < names.size(); ++row) {
    const float y = box.y + 13 + 18 * static_cast<float>(row);
    canvas.text({box.x + 8, y}, names[row], {.size = 11}).id(frame_id, 1 + row);
    canvas.text({box.right() - 7, y}, values[row], {11, Role::ink, Align::right, true})
        .id(frame_id, 4 + row);
  }
  if (capacity == 0) return;
  draw_link(canvas, {box.right() - 12, box.y + 13, 0, 0}, first,
            {.role = link_role, .identity = frame_id, .tail = true});
}

// The elements of the pointers on show, from left to right by address.
void draw_pointees(Picture& picture, Rect area, const std::vector<Picture::Place>& pointers) {
  const auto rank_of = [&pointers](const Item* item) {
    const auto before = [item](const Picture::Place& other) { return other.item < item; };
    return static_cast<std::uint32_t>(std::ranges::count_if(pointers, before));
  };
  const auto [arrows, row, title] =
      split(area, {grow(14), grow(20, 34), optional(16).when(!pointers.empty())});
  if (!title.empty())
    picture.canvas.text({title.x, title.y + 10}, "the elements, by address", {.size = 11});
  CellsOptions options = strip_of(pointers.size(), picture.narrowest, 64, row.h);
  options.focus = rank_of(picture.subject);
  const Cells cells(picture.canvas, row, options);
  for (const auto [item, from] : pointers) {
    const std::optional<Rect> to = cells.find(rank_of(item));
    if (to) picture.draw_item(*item, *to);
    const bool current = item == picture.subject;
    draw_link_or_stub(picture.canvas, middle_of(from), to,
                      {.role = current ? Role::accent : link_role,
                       .width = current ? 2.0F : 1.0F,
                       .identity = address_of(item),
                       .tail = true});
  }
}

template <class T>
Rect draw_array(Picture& picture, Rect area, const Vector<T, Probe>& array, float names) {
  constexpr bool of_pointers = std::is_pointer_v<T>;
  Canvas& canvas = picture.canvas;
  const std::span<T> buffer = array.buffer();
  const std::span<T> old = array.old_buffer();
  const Rect object = area.cut_left(is_narrow(area) ? 0 : margin_width);
  const auto [old_rows, strip, rows, pointees] =
      split(area, {optional(24, of_pointers ? 40 : 74).when(!old.empty()), exactly(names),
                   of_pointers ? grow(24, 56) : grow(38), grow(34, 100).when(of_pointers)});
  if (buffer.empty()) {
    draw_placeholder(canvas, rows, "no buffer yet");
    if (!object.empty()) draw_object(canvas, object, rows, 0, 0);
    return strip;
  }
  std::uintptr_t focus = slot_in(buffer.data(), picture.step.value<const T*>(1));
  if (focus >= buffer.size() && picture.subject != nullptr) focus = subject_index(picture);
  if (const auto sought = canvas.sought_in(buffer)) focus = *sought;
  CellsOptions options = rows_of(buffer.size(), focus, picture.narrowest, of_pointers ? 64 : 78);
  if (of_pointers) {  // in one row, as their arrows would cross a second
    options.highest = 30;
    options.most_rows = 1;
    options.numbered = false;
  }
  const Cells cells(canvas, rows, options);
  std::vector<Picture::Place> pointers = draw_slots(picture, array, buffer, cells);
  if (!object.empty())
    draw_object(canvas, object, cells.at(cells.shown().first), array.size(), buffer.size());
  if (!old_rows.empty()) {
    options.count = static_cast<std::uint32_t>(old.size());
    options.widest = cells.pitch();
    options.most_rows = 1;
    options.numbered = false;
    Rect room = old_rows;
    const float end = room.cut_right(70).x;
    const Cells old_cells(canvas, room, options);
    for (const Picture::Place& pointer : draw_slots(picture, array, old, old_cells))
      pointers.push_back(pointer);
    const float width = old_cells.pitch() * static_cast<float>(old_cells.columns());
    canvas.text({std::min(room.x + width + 18, end + 8), room.centre().y}, "old buffer",
                {.size = 11});
  }
  if (of_pointers) draw_pointees(picture, pointees, pointers);
  return strip;
}

void draw_list(Picture& picture, Rect area) {
  constexpr float node_share = 0.66F;  // of a cell; the rest is for its two links
  Canvas& canvas = picture.canvas;
  const std::vector<const Item*>& items = picture.contents.items;
  CellsOptions options = rows_of(items.size(), subject_index(picture),
                                 std::max(picture.narrowest, 30.0F) / node_share, 128);
  options.numbered = false;
  options.below = index_height;
  const Cells cells(canvas, area, options);
  for (auto [i, rect] : cells) {
    const Item& item = *items[i];
    rect.cut_right(cells.pitch() * (1 - node_share));
    picture.draw_item(item, rect);
    const std::string node = hex(address_of(&item) - offsetof(ListNode<Item>, element));
    const bool whole = text_width(node, 11, true) + 16 <= cells.pitch();
    if (canvas.shows(Extra::addresses)) {
      draw_index(canvas, rect, whole ? node : "…" + node.substr(node.size() - 3))
          .id(slot_id, item.id);
    }
    if (i + 1 == items.size()) break;
    const Rect next = rect.moved(cells.pitch(), 0);
    draw_link(canvas, rect.moved(0, -4), next.moved(0, -4),
              {.role = link_role, .identity = address_of(&item)});
    draw_link(canvas, next.moved(0, 5), rect.moved(0, 5), {.identity = address_of(&item) + 1})
        .stroke(link_role, 1, 0.5F);
  }
}

void draw_block(Picture& picture, const ItemDeque& deque, Item** entry, Rect block) {
  picture.canvas.box(block).stroke(Role::muted).id(frame_id, address_of(*entry));
  block = block.inset(2);
  CellsOptions options = strip_of(block_size, 1, block.w, block.h);
  options.gap = 2;
  for (const auto [offset, rect] : Cells(picture.canvas, block, options)) {
    draw_vacant(picture.canvas, rect).at(*entry + offset).id(slot_id, address_of(*entry + offset));
    const Item* const item = deque.peek({entry, offset});
    if (item == nullptr) continue;
    picture.draw_item(*item, rect);
    const std::string index = cat(deque.index_of({entry, offset}));
    if (offset % 2 == 0 || text_width(index, 11, true) <= rect.w)
      draw_index(picture.canvas, rect.moved(0, 2), index);
  }
}

void draw_deque(Picture& picture, Rect area, const ItemDeque& deque) {
  Canvas& canvas = picture.canvas;
  const std::span<Item*> map = deque.map();
  const auto first =
      static_cast<std::uint32_t>(std::ranges::find_if(map, std::identity{}) - map.begin());
  const std::size_t used = map.size() - std::ranges::count(map, nullptr);
  std::uintptr_t focus = slot_in(map.data(), picture.step.value<Item* const*>(1));
  for (std::uint32_t i = 0; i < map.size(); ++i) {
    if (map[i] != nullptr && slot_in(map[i], picture.step.value<const Item*>(1)) < block_size)
      focus = i;
  }
  focus = focus < map.size() ? std::clamp<std::uintptr_t>(focus, first, first + used) : first;
  auto [strip, arrows, rows] = split(area, {grow(14, 22), grow(10, 34), grow(40).weighted(2)});
  CellsOptions options = rows_of(used, std::min<std::size_t>(focus - first, used - 1),
                                 picture.narrowest * block_size + 8, 66 * block_size);
  options.gap = 8;
  options.numbered = false;
  options.below = index_height + 2;
  const Cells blocks(canvas, rows, options);
  for (const auto [i, rect] : blocks) draw_block(picture, deque, &map[first + i], rect);

  canvas.text({strip.x, strip.centre().y}, "map", {.size = 11});
  strip.cut_left(32);
  CellsOptions entries = strip_of(map.size(), 14, 40, strip.h);
  entries.gap = 2;
  entries.focus = first + blocks.shown().first;
  entries.sliding = blocks.shown().size();
  for (const auto [i, rect] : Cells(canvas, strip, entries)) {
    draw_vacant(canvas, rect).at(&map[i]).id(slot_id, address_of(&map[i]));
    if (map[i] == nullptr) continue;
    draw_tile(canvas, rect, link_role).at(&map[i]).id(pointer_id, address_of(map[i]));
    // An arrow to a later row would cross the first.
    if (i - first - blocks.shown().first >= std::min(blocks.columns(), blocks.shown().size()))
      continue;
    draw_link(canvas, middle_of(rect), blocks.at(i - first),
              {.role = link_role, .width = 1, .identity = address_of(map[i]), .tail = true});
  }
}

using Node = TreeNode<Item>;

const Node& node_of(TreeHandle handle) {
  return *std::bit_cast<const Node*>(static_cast<std::uintptr_t>(handle));
}

// Two reds in a row are marked, and so is the way that a search takes next.
void draw_red_black_tree(Picture& picture, Rect area) {
  TreeHandle focus = nil_handle;
  if (picture.subject != nullptr)
    focus = std::bit_cast<std::uintptr_t>(picture.subject) - offsetof(Node, element);
  const bool descending = picture.step.is("descend") && picture.subject != nullptr;
  const int side = picture.step.value<int>(2);
  const TreeHandle next = descending ? handle_of(node_of(focus).child[side]) : nil_handle;
  const auto children_of = [](TreeHandle node) {
    return std::vector{handle_of(node_of(node).child[0]), handle_of(node_of(node).child[1])};
  };
  const auto edge_of = [next](const TreePlace& place) -> LinkStyle {
    if (place.node == next) return {.role = Role::accent, .width = 3};
    const Node& node = node_of(place.node);
    if (node.red && node.parent->red) return {.role = Role::bad, .width = 3.5F};
    return {.role = link_role};
  };
  const Tree tree(picture.canvas, area.inset(3), handle_of(picture.contents.root), children_of,
                  {.form = TreeForm::binary,
                   .focus = focus,
                   .parent_of = [](TreeHandle node) { return handle_of(node_of(node).parent); },
                   .edge_of = edge_of,
                   .narrowest = picture.narrowest - 2,
                   .widest = 36,
                   .highest = 36});
  for (const TreePlace& place : tree) {
    const Node& node = node_of(place.node);
    const Role role = node.red ? Role::bad : Role::field7;
    picture.draw_item(node.element, place.rect, role)
        .at(&node)
        .fill(role, 0.3F)
        .radius(node.red ? place.rect.h / 2 : 4);
  }
  const std::optional<Rect> from = tree.at(focus);
  if (!descending || !from || tree.at(next)) return;
  const float sign = side == 0 ? -1 : 1;
  const Point corner{from->centre().x + sign * (from->w / 2 + 2), from->bottom()};
  picture.canvas.arrow(corner, {corner.x + sign * 11, corner.y + 11}, Role::accent, 2.5F)
      .id(tag_id, 1);
}

}  // namespace

Rect draw_kind(Picture& picture, Rect area, float names) {
  const Contents& contents = picture.contents;
  if (contents.array != nullptr) return draw_array(picture, area, *contents.array, names);
  if (contents.pointers != nullptr) return draw_array(picture, area, *contents.pointers, 0);
  const Rect strip = area.cut_top(names);
  if (contents.deque != nullptr && !contents.deque->map().empty()) {
    draw_deque(picture, area, *contents.deque);
  } else if (contents.root != nullptr) {
    draw_red_black_tree(picture, area);
  } else if (!contents.items.empty()) {
    draw_list(picture, area);
  } else {
    draw_placeholder(picture.canvas, area,
                     contents.deque != nullptr ? "no blocks yet" : "no nodes yet");
  }
  return strip;
}

}  // namespace cachewalk::container_scene
