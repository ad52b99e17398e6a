// What is known of the insides of libc++.
#pragma once

#include <cstdint>
#include <span>

#include "memory/type.hpp"
#include "objects/world.hpp"

namespace cachewalk {

// Gives the standard library's types the names and shapes that a reader would: a vector gets the
// fields `begin`, `end` and `limit`, and a map's node `left`, `right`, `parent`, `key` and `value`.
// Offsets and sizes stay as they are. Call it once, with all of a program's types.
void name_library_types(std::span<Type> types);

// What a type has become, and its fields. One that is not laid out as expected stays `none`.
enum class LibraryKind : std::uint8_t {
  none,
  vector,        // begin, end, limit
  bit_vector,    // words, size, capacity (in words)
  string,        // characters, size, is_long; or else data, size, capacity, is_long
  string_view,   // data, size
  span,          // data, and size unless it is fixed; an initializer_list too
  array,         // one nameless field, which is an array
  bitset,        // words
  list,          // last, first, size. The first two are its sentinel node
  forward_list,  // first
  deque,         // map, begin, end, limit (all four lead into the map), start, size
  tree,          // first, root, size: map, set, multimap and multiset
  hash_table,    // buckets, bucket_count, first, size, max_load_factor: the unordered four
  adaptor,       // one nameless field, the container of a stack or a queue
  heap,          // the same, of a priority_queue
  optional,      // value, engaged
  variant,       // value, index
  unique_ptr,    // pointer
  shared_ptr,    // pointer, control
  weak_ptr,      // pointer, control
  pair,          // first, second
  tuple,         // 0, 1, 2…
  iterator,      // pointer; or node; or block and pointer
  wrapper,       // value: an atomic, a duration, a reference_wrapper
  function,      // storage, invoker, policy
  list_node,     // previous (not in a forward_list), next, value
  tree_node,     // left, right, parent, colour, key, and value in a map
  hash_node,     // next, hash, key, and value in a map
  bucket,        // a pointer to the node before the bucket's first
  control,       // vptr, owners, watchers (both less 1), and value or pointer
};

LibraryKind library_kind(const Type& type);

inline bool is_library_node(LibraryKind kind) {
  return kind == LibraryKind::list_node || kind == LibraryKind::tree_node ||
         kind == LibraryKind::hash_node;
}

// The type with only the fields that hold something now: a string's short or long form, a variant's
// alternative, an optional's value if it has one. It looks inside records, but not inside arrays.
// The size stays the same, and so does the library_kind.
const Type& active_type(const Value& value);

}  // namespace cachewalk
