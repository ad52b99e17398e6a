// The cells that an object is drawn as: its numbers, texts, pointers and containers, however deeply
// its structs are nested.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/role.hpp"
#include "objects/picture.hpp"

namespace cachewalk::picture {

enum class LeafKind : std::uint8_t {
  plain,
  text,     // a string, or an array of char
  pointer,  // or a reference, a smart pointer, an iterator or a span
  nested,   // an array or a container, which has an exhibit of its own if there is room
  record,   // not a leaf: it is opened
};

struct Leaf {
  std::string name;  // "position.x"; empty if the object is a leaf itself
  Field field;       // with its offset from the start of the object
  Role role = Role::field0;
  LeafKind kind = LeafKind::plain;
  const Drawing* drawing = nullptr;
  // If it is an element of an array that is opened: which, and of how many.
  std::uint32_t lane = 0;
  std::uint32_t lanes = 0;
};

LeafKind leaf_kind(const Type& type);
// An object that has no fields takes the colour of `own_name`. A node of the standard library
// gives only what it holds, unless its links are asked for.
std::vector<Leaf> leaves_of(const Type& type, std::string_view own_name,
                            const PictureOptions& options, bool with_library_links = false);
Value leaf_in(const Value& object, const Leaf& leaf);

// The type that a pointer leaf leads to; null if it is not known.
const Type* target_type_of(const Type& pointer);
// What a pointer leaf leads to. The address is 0 for null, and for an iterator at the end.
Value target_of(const World& world, const Value& pointer);

// In at most `room` characters. A number that had to be rounded has a "~" before it.
std::string leaf_text(const World& world, const Value& value, std::size_t room);

}  // namespace cachewalk::picture
