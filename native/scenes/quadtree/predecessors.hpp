// Items on one spot, or across one line, share a node however many they are. To remove one of
// them, its place in that node's list is found behind the probe's back.
#pragma once

#include <algorithm>
#include <utility>

#include "memory/tracer.hpp"

namespace cachewalk::tree_scene {

template <class Store>
class Predecessors {
 public:
  using ItemRef = typename Store::ItemRef;

  // The link from which to search for an item that is in the list, and is about to leave it.
  ItemRef& link_near(const Store& store, ItemRef& first, std::uint32_t id) {
    ItemRef before = Store::no_item;
    ItemRef at = first;
    for (int passed = 0; passed < longest_search && store.item(at).id != id; ++passed) {
      before = std::exchange(at, store.item(at).next);
    }
    const bool near = store.item(at).id == id;
    if (!near) {
      if (!knows(store, id)) learn(store, first, id);
      before = before_[id].item;
      at = store.item(before).next;
    }
    if (id < gone_.size()) gone_[id] = 1;
    const ItemRef next = store.item(at).next;
    if (next != Store::no_item && store.item(next).id < before_.size()) {
      note(store, store.item(next).id, before);
    }
    return near ? first : store.item(before).next;
  }

  // For when every item has moved.
  void forget() { before_.clear(); }

 private:
  static constexpr int longest_search = 64;  // that the tree makes itself

  struct Entry {
    ItemRef item = Store::no_item;
    std::uint32_t id = 0;
  };

  // Splits and merges reorder lists unannounced, so an entry counts only if the list bears it out.
  [[nodiscard]] bool knows(const Store& store, std::uint32_t id) const {
    if (id >= before_.size()) return false;
    const Entry before = before_[id];
    if (before.item == Store::no_item || gone_[before.id] != 0) return false;
    const ItemRef at = store.item(before.item).next;
    return at != Store::no_item && store.item(at).id == id;
  }

  // Goes on to twice the item's depth, so that ever deeper items take few walks.
  void learn(const Store& store, ItemRef first, std::uint32_t id) {
    std::uint32_t passed = 0;
    std::uint32_t enough = ~0U;
    ItemRef before = Store::no_item;
    for (ItemRef at = first; at != Store::no_item && passed < enough; ++passed) {
      const std::uint32_t here = store.item(at).id;
      note(store, here, before);
      if (here == id) enough = 2 * passed;
      before = std::exchange(at, store.item(at).next);
    }
    ArenaProbe::worked(passed);
  }

  void note(const Store& store, std::uint32_t id, ItemRef before) {
    const Entry entry{before, before == Store::no_item ? 0 : store.item(before).id};
    const std::size_t ids = std::max<std::size_t>(before_.size(), std::max(id, entry.id) + 1);
    before_.resize(ids);
    gone_.resize(ids);
    before_[id] = entry;
  }

  NoteVector<Entry> before_;  // these two are by id
  NoteVector<std::uint8_t> gone_;
};

}  // namespace cachewalk::tree_scene
