// A bucket PR quadtree (Samet, 1984), or in three dimensions an octree.
// A node stands for a cell of space. When it holds too many items it splits
// into equal parts, so a search can deal with a whole part in one test.
//
// Invariants: an item is in one node only, the deepest whose cell holds all
// of it; so a box across a dividing line stays with the parent (Kedem,
// 1982). A node has children exactly if more than `capacity` items lie in
// or below it and it is above `max_depth`. Without that limit, items on
// one spot would split it for ever.
#pragma once

#include <cstdint>
#include <functional>

#include "structures/spatial/bounds.hpp"
#include "structures/spatial/quadtree_storage.hpp"

namespace cachewalk {

struct TreeLimits {
  std::uint32_t capacity = 8;
  std::uint32_t max_depth = 12;
};

// Shape is a Location or a Bounds.
template <class Shape, class Probe,
          template <class, class StorageProbe> class Storage = NodePool>
class Quadtree {
 public:
  using ItemShape = Shape;
  using Cell = Bounds<typename Shape::Real, Shape::dimensions>;
  using Store = Storage<Shape, Probe>;
  using NodeRef = typename Store::NodeRef;
  using ItemRef = typename Store::ItemRef;
  static constexpr int parts = 1 << Shape::dimensions;

  // The world needs some size along every axis. It grows if it has to.
  Quadtree(const Cell& world, TreeLimits limits)
      : world_(world), limits_(limits) {}

  // What it returns stays valid until the item is removed.
  ItemRef insert(const Shape& shape, std::uint32_t id) {
    if (!world_.contains(shape)) grow(shape);
    Place at = root();
    while (!store.is_leaf(at.ref)) {
      add_to_count(at.ref, 1);
      const int part = at.cell.part_holding(shape);
      if (part == Cell::no_part) {
        const ItemRef item = link(at.ref, store.add_item(shape, id));
        probe.step("straddle", &node(at), id);
        return item;
      }
      probe.step("descend", &node(at), id, part);  // mark: next
      at = child(at, part);
    }
    add_to_count(at.ref, 1);
    const ItemRef item = link(at.ref, store.add_item(shape, id));
    probe.step("place", &node(at), id);
    split_if_crowded(at);
    return item;
  }

  // Calls visit(id) once for each item that touches the region. A region
  // is a Cell, a Frustum, or anything else with `overlap` and `touches`.
  template <class Region, class Visit>
  void query(const Region& region, Visit&& visit) const {
    search(root(), region, visit);
  }

  // The shape leads the way to the item. False if it is not there.
  // `skip` gets the head of the item's list, and returns the link to search
  // from. A caller that knows the item's place can so pass over a long list.
  template <class Skip = std::identity>
  bool remove(const Shape& shape, std::uint32_t id, Skip skip = {}) {
    return remove_below(root(), shape, id, skip);
  }

  void clear() { store.clear(); }
  [[nodiscard]] const Cell& world() const { return world_; }
  [[nodiscard]] std::uint32_t size() const { return node(root()).count; }

  Store store;

 private:
  template <class Tree, class BuildProbe>
  friend class BulkBuild;  // in quadtree_bulk.hpp

  // Cells are worked out on the way down, which keeps the nodes small.
  struct Place {
    NodeRef ref;
    std::uint32_t depth;
    Cell cell;
  };

  void split_if_crowded(const Place& at) {
    if (probe.load(node(at).count) <= limits_.capacity) return;
    if (at.depth == limits_.max_depth) {
      probe.step("depth-limit", &node(at));
      return;
    }
    store.add_children(at.ref);
    probe.step("split", &node(at));
    ItemRef* list = &node(at).first;
    while (probe.load(*list) != Store::no_item) {
      auto& item = store.item(*list);
      const int part = at.cell.part_holding(probe.load(item.shape));
      if (part == Cell::no_part) {
        probe.step("stay", &node(at), item.id);
        list = &item.next;
      } else {
        const NodeRef below = store.child(at.ref, part);
        link(below, unlink(*list));
        add_to_count(below, 1);
        // mark: link(below
        probe.step("move", &store.node(below), item.id, part);
      }
    }
    for (int part = 0; part < parts; ++part) split_if_crowded(child(at, part));
  }

  template <class Region, class Visit>
  [[gnu::always_inline]] void search(const Place& at, const Region& region,
                                     Visit& visit) const {
    const Overlap overlap = region.overlap(at.cell);
    if (overlap == Overlap::none) {
      probe.step("reject", &node(at));
      return;
    }
    if (overlap == Overlap::whole) {
      visit_all(at.ref, visit);
      probe.step("accept", &node(at));
      return;
    }
    open(at, region, visit);
  }

  // The region is a copy, which `visit` cannot change. So it can stay in
  // registers while the items are tested.
  template <class Region, class Visit>
  void open(const Place& at, const Region region, Visit& visit) const {
    ItemRef next = probe.load(node(at).first);
    probe.step("open", &node(at));  // mark: region.overlap
    while (next != Store::no_item) {
      const auto& item = store.item(next);
      if (region.touches(probe.load(item.shape))) {
        visit(probe.load(item.id));
        probe.step("item-in", &node(at), item.id);
      } else {
        probe.step("item-out", &node(at), item.id);
      }
      next = probe.load(item.next);
    }
    if (store.is_leaf(at.ref)) return;
    for (int part = 0; part < parts; ++part) {
      search(child(at, part), region, visit);
    }
  }

  // No tests here, but every item is still a load: a query costs at least
  // as much as its answer is long.
  template <class Visit>
  void visit_all(NodeRef ref, Visit& visit) const {
    ItemRef next = probe.load(store.node(ref).first);
    while (next != Store::no_item) {
      visit(probe.load(store.item(next).id));
      next = probe.load(store.item(next).next);
    }
    if (store.is_leaf(ref)) return;
    for (int part = 0; part < parts; ++part) {
      visit_all(store.child(ref, part), visit);
    }
  }

  template <class Skip>
  bool remove_below(const Place& at, const Shape& shape, std::uint32_t id,
                    Skip& skip) {
    const bool leaf = store.is_leaf(at.ref);
    const int part = leaf ? Cell::no_part : at.cell.part_holding(shape);
    if (part == Cell::no_part) {
      if (!remove_from(&skip(node(at).first), id)) return false;
      add_to_count(at.ref, -1);
      probe.step("remove", &node(at), id);  // mark: remove_from(&skip
    } else {
      probe.step("descend", &node(at), id, part);  // mark: next
      if (!remove_below(child(at, part), shape, id, skip)) return false;
      add_to_count(at.ref, -1);
    }
    if (!leaf && probe.load(node(at).count) <= limits_.capacity) {
      merge(at.ref);
      probe.step("merge", &node(at));
    }
    return true;
  }

  bool remove_from(ItemRef* list, std::uint32_t id) {
    while (probe.load(*list) != Store::no_item) {
      if (probe.load(store.item(*list).id) == id) {
        store.drop_item(unlink(*list));
        return true;
      }
      list = &store.item(*list).next;
    }
    return false;
  }

  // Takes back every item below the node, and frees its children.
  void merge(NodeRef ref) {
    if (store.is_leaf(ref)) return;
    for (int part = 0; part < parts; ++part) {
      const NodeRef below = store.child(ref, part);
      merge(below);
      ItemRef& list = store.node(below).first;
      while (probe.load(list) != Store::no_item) link(ref, unlink(list));
    }
    store.drop_children(ref);
  }

  // Doubles the world towards the shape. Every cell changes, so the items
  // are dealt out anew, as in a hash table's rehash.
  void grow(const Shape& shape) {
    while (!world_.contains(shape)) {
      for (int axis = 0; axis < Shape::dimensions; ++axis) {
        if (shape.low(axis) < world_.min[axis]) {
          world_.min[axis] -= world_.size(axis);
        } else {
          world_.max[axis] += world_.size(axis);
        }
      }
    }
    merge(store.root());
    probe.step("grow", &node(root()));  // mark: while (!world_.contains
    split_if_crowded(root());
  }

  ItemRef link(NodeRef ref, ItemRef item) {
    probe.store(store.item(item).next, probe.load(store.node(ref).first));
    probe.store(store.node(ref).first, item);
    return item;
  }
  ItemRef unlink(ItemRef& list) {
    const ItemRef item = list;
    probe.store(list, probe.load(store.item(item).next));
    return item;
  }
  void add_to_count(NodeRef ref, int change) {
    std::uint32_t& count = store.node(ref).count;
    probe.store(count, probe.load(count) + change);
  }

  [[nodiscard]] auto& node(const Place& at) const { return store.node(at.ref); }
  [[nodiscard]] Place root() const { return {store.root(), 0, world_}; }
  [[nodiscard]] Place child(const Place& at, int part) const {
    return {store.child(at.ref, part), at.depth + 1, at.cell.part(part)};
  }

  static constexpr Probe probe{};
  Cell world_;
  TreeLimits limits_;
};

}  // namespace cachewalk
