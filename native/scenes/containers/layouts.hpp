// The fields of what the containers allocate, for the memory pane.
#pragma once

#include "scenes/containers/contents.hpp"

namespace cachewalk {

inline Type describe(Of<container_scene::Item> /*type*/) {
  using container_scene::Item;
  return {"Item",
          sizeof(Item),
          {CACHEWALK_FIELD(Item, value), CACHEWALK_FIELD(Item, id), CACHEWALK_FIELD(Item, name),
           CACHEWALK_FIELD(Item, movable)}};
}

inline Type describe(Of<ListNode<container_scene::Item>> /*type*/) {
  using Node = ListNode<container_scene::Item>;
  return {"Node",
          sizeof(Node),
          {CACHEWALK_FIELD(Node, previous), CACHEWALK_FIELD(Node, next),
           CACHEWALK_FIELD(Node, element)}};
}

inline Type describe(Of<TreeNode<container_scene::Item>> /*type*/) {
  using Node = TreeNode<container_scene::Item>;
  return {"Node",
          sizeof(Node),
          {CACHEWALK_FIELD(Node, child), CACHEWALK_FIELD(Node, parent), CACHEWALK_FIELD(Node, red),
           CACHEWALK_FIELD(Node, element)}};
}

namespace container_scene {

// A plain element has no name, and those bytes stand for the rest of an object.
template <class T>
const Type& plain_type_of() {
  static const Type plain = [] {
    Type type = type_of<T>();
    if constexpr (std::is_same_v<T, Item>) {
      constexpr std::uint32_t offset = offsetof(Item, name);
      type.fields.pop_back();
      type.fields.back() = {"rest", offset, &scalar_type(TypeKind::raw, type.size - offset)};
    } else {
      type.fields.back().type = &plain_type_of<Item>();
    }
    return type;
  }();
  return plain;
}

}  // namespace container_scene
}  // namespace cachewalk
