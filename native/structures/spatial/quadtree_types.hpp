// What the memory pane needs to know of a quadtree's nodes and items, in any
// scene that has one.
#pragma once

#include "memory/type.hpp"
#include "structures/spatial/quadtree.hpp"

namespace cachewalk {

template <class Real, int Dimensions>
std::vector<Field> shape_fields(Of<Location<Real, Dimensions>> /*shape*/) {
  return {field_of<Real[Dimensions]>("position", 0)};
}

template <class Real, int Dimensions>
std::vector<Field> shape_fields(Of<Bounds<Real, Dimensions>> /*shape*/) {
  using Corner = Real[Dimensions];
  return {field_of<Corner>("min", 0), field_of<Corner>("max", sizeof(Corner))};
}

template <class Item>
Type describe_tree_item() {
  static_assert(offsetof(Item, shape) == 0);
  std::vector<Field> fields = shape_fields(Of<decltype(Item::shape)>{});
  fields.push_back(CACHEWALK_FIELD(Item, id));
  fields.push_back(CACHEWALK_FIELD(Item, next));
  return {"Item", sizeof(Item), fields};
}

template <class Node>
Type describe_tree_node() {
  return {"Node",
          sizeof(Node),
          {CACHEWALK_FIELD(Node, children), CACHEWALK_FIELD(Node, first),
           CACHEWALK_FIELD(Node, count)}};
}

template <class Shape>
Type describe(Of<PoolItem<Shape>> /*type*/) {
  return describe_tree_item<PoolItem<Shape>>();
}

template <class Shape>
Type describe(Of<HeapItem<Shape>> /*type*/) {
  return describe_tree_item<HeapItem<Shape>>();
}

template <class Shape>
Type describe(Of<HeapNode<Shape>> /*type*/) {
  return describe_tree_node<HeapNode<Shape>>();
}

inline Type describe(Of<PoolNode> /*type*/) {
  return describe_tree_node<PoolNode>();
}

}  // namespace cachewalk
