// What captions and drawing know of the container, whichever kind it is.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "panes/scene.hpp"
#include "structures/sequences/deque.hpp"
#include "structures/sequences/held_element.hpp"
#include "structures/sequences/linked_list.hpp"
#include "structures/sequences/named_item.hpp"
#include "structures/sequences/red_black_tree.hpp"
#include "structures/sequences/vector.hpp"

namespace cachewalk::container_scene {

using Probe = TracingProbe;
using Item = NamedItem<Probe>;
constexpr std::uint32_t block_size = 4;  // one 64-byte line's worth
using ItemDeque = Deque<Item, Probe, block_size>;

// In the order of the params' choices.
enum class Kind : std::uint8_t { vector, list, deque, tree, swap_pop, pointers };
enum class ElementKind : std::uint8_t { plain, movable, copyable };

constexpr Role value_role = Role::field0;
constexpr Role name_role = Role::field2;
constexpr Role link_role = Role::field3;
constexpr Role text_role = Role::field4;
constexpr Role size_role = Role::field1;
constexpr Role hash_role = Role::field5;
constexpr Role capacity_role = Role::field6;

struct Held {
  std::int32_t value;
  std::uint32_t index;
  const Item* pointer;
  std::array<Lead<Item>, 3> leads;  // by pointer, iterator and index
};

struct Contents {
  Kind kind = Kind::vector;
  ElementKind element = ElementKind::plain;
  bool inserting = false;
  bool reserving = false;
  std::vector<const Item*> items;  // in order
  std::optional<Held> held;
  // At most one of these.
  const Vector<Item, Probe>* array = nullptr;
  const Vector<Item*, Probe>* pointers = nullptr;
  const ItemDeque* deque = nullptr;
  const TreeNode<Item>* root = nullptr;

  // The element that a step is about, if it is in the container. A step's first value is an
  // element's value, and its second a place: an element, a slot, or null.
  [[nodiscard]] const Item* subject(const Step& step) const {
    const auto* const place = step.value<const Item*>(1);
    const auto* const slot = step.value<Item* const*>(1);
    if (pointers != nullptr && pointers->peek(slot) != nullptr) return *slot;
    return std::ranges::count(items, place) > 0 ? place : nullptr;
  }
};

inline std::uint64_t tally(ContainerCounter counter) { return Probe::counted(counter); }

Description describe_scene(std::vector<OpForm> ops);
std::string caption_of(const Contents& contents, const Step& step);
void draw_container(Canvas& canvas, const Contents& contents, const Step& step);

}  // namespace cachewalk::container_scene
