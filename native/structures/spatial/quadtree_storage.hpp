// Two places to keep a quadtree's nodes and items. The tree is the same in
// both; what differs is how many cache lines a walk through it touches.
#pragma once

#include <cstdint>

#include "structures/basics/array.hpp"

namespace cachewalk {

template <class Shape>
struct HeapItem {
  Shape shape;
  std::uint32_t id;
  HeapItem* next;
};

template <class Shape>
struct HeapNode {
  HeapNode* children[1 << Shape::dimensions];  // all null in a leaf
  HeapItem<Shape>* first;
  std::uint32_t count;  // of the items here and below
};

// As textbooks write it: each node and each item is an allocation of its
// own, and lies wherever the allocator had room.
template <class Shape, class Probe>
class HeapNodes {
 public:
  using Node = HeapNode<Shape>;
  using Item = HeapItem<Shape>;
  using NodeRef = Node*;
  using ItemRef = Item*;
  static constexpr ItemRef no_item = nullptr;

  HeapNodes() : root_(new_node()) {}
  HeapNodes(const HeapNodes&) = delete;
  HeapNodes& operator=(const HeapNodes&) = delete;
  ~HeapNodes() { destroy(root_); }

  [[nodiscard]] NodeRef root() const { return root_; }
  [[nodiscard]] Node& node(NodeRef ref) const { return *ref; }
  [[nodiscard]] Item& item(ItemRef ref) const { return *ref; }
  [[nodiscard]] bool is_leaf(NodeRef ref) const {
    return probe.load(ref->children[0]) == nullptr;
  }
  [[nodiscard]] NodeRef child(NodeRef ref, int which) const {
    return probe.load(ref->children[which]);
  }

  void add_children(NodeRef ref) {
    for (Node*& child : ref->children) probe.store(child, new_node());
  }
  void drop_children(NodeRef ref) {
    for (Node*& child : ref->children) {
      probe.release(probe.load(child));
      probe.store(child, nullptr);
    }
  }
  ItemRef add_item(const Shape& shape, std::uint32_t id) {
    Item* const item = probe.template allocate<Item>(1, "item");
    probe.store(*item, {shape, id, no_item});
    return item;
  }
  void drop_item(ItemRef ref) { probe.release(ref); }

  void clear() {
    destroy(root_);
    root_ = new_node();
  }

 private:
  static Node* new_node() {
    Node* const node = probe.template allocate<Node>(1, "node");
    probe.store(*node, {});
    return node;
  }

  static void destroy(Node* node) {
    while (Item* const item = node->first) {
      node->first = item->next;
      probe.release(item);
    }
    for (Node* child : node->children) {
      if (child != nullptr) destroy(child);
    }
    probe.release(node);
  }

  static constexpr Probe probe{};
  Node* root_;
};

inline constexpr std::uint32_t no_pool_item = ~0U;

template <class Shape>
struct PoolItem {
  Shape shape;
  std::uint32_t id;
  std::uint32_t next;
};

// Padded to 16 bytes, so that four siblings are exactly one cache line.
struct alignas(16) PoolNode {
  std::uint32_t children = 0;  // index of the first; 0 in a leaf
  std::uint32_t first = no_pool_item;
  std::uint32_t count = 0;  // of the items here and below
};

// A flat pool: one array of nodes and one of items, linked by index.
// Siblings lie side by side, so one index finds them all.
template <class Shape, class Probe>
class NodePool {
 public:
  using Node = PoolNode;
  using Item = PoolItem<Shape>;
  using NodeRef = std::uint32_t;
  using ItemRef = std::uint32_t;
  static constexpr ItemRef no_item = no_pool_item;
  static constexpr std::uint32_t siblings = 1 << Shape::dimensions;
  static constexpr std::uint32_t dropped = ~0U;  // the count of a free group

  NodePool() { clear(); }

  [[nodiscard]] NodeRef root() const { return 0; }
  [[nodiscard]] Node& node(NodeRef ref) const { return nodes[ref]; }
  [[nodiscard]] Item& item(ItemRef ref) const { return items[ref]; }
  [[nodiscard]] bool is_leaf(NodeRef ref) const {
    return probe.load(nodes[ref].children) == 0;
  }
  [[nodiscard]] NodeRef child(NodeRef ref, int which) const {
    return probe.load(nodes[ref].children) + which;
  }

  void add_children(NodeRef ref) {
    NodeRef first = free_nodes;
    if (first == 0) {
      first = nodes.size();
      nodes.resize(first + siblings);
    } else {
      free_nodes = probe.load(nodes[first].children);
      for (NodeRef i = 0; i < siblings; ++i) probe.store(nodes[first + i], {});
    }
    probe.store(nodes[ref].children, first);
  }
  void drop_children(NodeRef ref) {
    const NodeRef first = probe.load(nodes[ref].children);
    probe.store(nodes[first], {.children = free_nodes, .count = dropped});
    free_nodes = first;
    probe.store(nodes[ref].children, 0);
  }
  ItemRef add_item(const Shape& shape, std::uint32_t id) {
    if (free_items == no_item) {
      items.push_back({shape, id, no_item});
      return items.size() - 1;
    }
    const ItemRef ref = free_items;
    free_items = probe.load(items[ref].next);
    probe.store(items[ref], {shape, id, no_item});
    return ref;
  }
  void drop_item(ItemRef ref) {
    probe.store(items[ref].next, free_items);
    free_items = ref;
  }

  // Keeps both arrays, so a tree that is rebuilt every tick never allocates.
  void clear() {
    nodes.clear();
    nodes.resize(siblings);  // the root has a group to itself
    items.clear();
    free_nodes = 0;
    free_items = no_item;
  }

  Array<Node, Probe> nodes{"nodes", 64};
  Array<Item, Probe> items{"items", 64};
  NodeRef free_nodes = 0;  // dropped groups, linked through `children`
  ItemRef free_items = no_item;

 private:
  static constexpr Probe probe{};
};

}  // namespace cachewalk
