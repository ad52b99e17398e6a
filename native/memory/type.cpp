#include "memory/type.hpp"

#include <array>
#include <forward_list>

namespace cachewalk {
namespace {

// Pasted declarations and recordings may bring thousands of these, so they are hashed by size.
const Type& lasting(const Type& wanted) {
  static std::array<std::forward_list<Type>, 61> known;
  std::forward_list<Type>& bucket = known[wanted.size % known.size()];
  for (const Type& type : bucket) {
    if (type.size == wanted.size && type.kind == wanted.kind && type.element == wanted.element) {
      return type;
    }
  }
  return bucket.emplace_front(
      Type{.size = wanted.size, .kind = wanted.kind, .element = wanted.element});
}

}  // namespace

const Type& scalar_type(TypeKind kind, std::uint32_t size) {
  return lasting({.size = size, .kind = kind});
}

const Type& array_type(const Type& element, std::uint32_t count) {
  if (count == 1) return element;
  return lasting({.size = element.size * count, .kind = TypeKind::array, .element = &element});
}

}  // namespace cachewalk
