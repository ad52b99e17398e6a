// The fields of what the containers allocate, for the memory pane.
#pragma once

#include "scenes/containers/contents.hpp"

namespace cachewalk {
namespace container_scene {

inline Type with_item(Type type, std::size_t offset) {
  for (Field field : {CACHEWALK_FIELD(Item, value), CACHEWALK_FIELD(Item, id),
                      CACHEWALK_FIELD(Item, name), CACHEWALK_FIELD(Item, movable)}) {
    field.offset += static_cast<std::uint32_t>(offset);
    type.fields.push_back(field);
  }
  return type;
}

// A plain element has no name, and those bytes stand for the rest of an object. The element is
// last in T.
template <class T>
const Type& plain_type_of() {
  static const Type plain = [] {
    Type type = type_of<T>();
    type.fields.pop_back();
    const std::uint32_t offset = type.fields.back().offset;
    type.fields.back() = {"rest", offset, &scalar_type(TypeKind::raw, type.size - offset)};
    return type;
  }();
  return plain;
}

}  // namespace container_scene

inline Type describe(Of<container_scene::Item> /*type*/) {
  return container_scene::with_item({"Item", sizeof(container_scene::Item)}, 0);
}

inline Type describe(Of<ListNode<container_scene::Item>> /*type*/) {
  using Node = ListNode<container_scene::Item>;
  return container_scene::with_item(
      {"Node", sizeof(Node), {CACHEWALK_FIELD(Node, previous), CACHEWALK_FIELD(Node, next)}},
      offsetof(Node, element));
}

inline Type describe(Of<TreeNode<container_scene::Item>> /*type*/) {
  using Node = TreeNode<container_scene::Item>;
  return container_scene::with_item(
      {"Node",
       sizeof(Node),
       {CACHEWALK_FIELD(Node, child), CACHEWALK_FIELD(Node, parent), CACHEWALK_FIELD(Node, red)}},
      offsetof(Node, element));
}

}  // namespace cachewalk
