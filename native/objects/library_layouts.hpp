// Where libc++ 21 keeps what, in its ABI version 2.
#pragma once

#include <cstdint>
#include <span>

#include "objects/library.hpp"

namespace cachewalk {

struct LayoutPart {
  enum class Is : std::uint8_t {
    anything,
    number,
    pointer,
    elements,  // a pointer to a type whose size is known
    link,      // a pointer to a base of a node, which becomes one to the node
    extra,     // left out if it is missing or empty
  };

  const char* name;
  const char* path;  // members separated by dots; bases need no naming
  Is is = Is::anything;
};

struct LibraryLayout {
  // A type that has been given this layout has this very array as its `family`.
  char family[40];
  LibraryKind kind;
  std::span<const LayoutPart> parts;
};

// Nodes come first. Of several with one family, the first that fits counts.
std::span<const LibraryLayout> library_layouts();

}  // namespace cachewalk
