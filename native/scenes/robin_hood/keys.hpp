// The scene's keys: whole numbers and words, both in eight bytes.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "engine/text.hpp"
#include "memory/tracer.hpp"
#include "structures/hashing/chained_table.hpp"
#include "structures/hashing/hashing.hpp"

namespace cachewalk {
namespace hash_scene {

// A number is itself. A word is the address of its characters under a tag in the top bits, which
// takes the numbers below -2^62 out of use.
enum class Key : std::int64_t {};

inline constexpr std::int64_t lowest_number = -(std::int64_t{1} << 62);

inline bool is_word(Key key) { return static_cast<std::int64_t>(key) < lowest_number; }

inline const char* word_of(Key key) {
  const std::uint64_t offset = static_cast<std::uint32_t>(key) - arena_address;
  return reinterpret_cast<const char*>(arena.shown.memory() + offset);
}

inline Key key_of(const char* word) {
  return static_cast<Key>(address_of(word) | std::uint64_t{1} << 63);
}

// Only a number in its usual spelling is one: "007" stays a word, apart from 7.
inline std::optional<std::int64_t> as_number(std::string_view text) {
  const std::optional<std::int64_t> number = parse_integer(text);
  return number && *number >= lowest_number && cat(*number) == text ? number : std::nullopt;
}

inline std::string name_of(Key key) {
  return is_word(key) ? word_of(key) : cat(static_cast<std::int64_t>(key));
}

// The same for a key wherever it is, so that it travels; never 0.
inline std::uint64_t identity_of(Key key) { return mix(static_cast<std::uint64_t>(key)) | 1; }

template <class Probe>
struct Keys {
  bool mixed = false;

  [[nodiscard]] std::uint64_t hash(Key key) const {
    const auto bits =
        is_word(key) ? hash_word<Probe>(word_of(key)) : static_cast<std::uint64_t>(key);
    return mixed ? mix(bits) : bits;
  }
  static bool equal(Key a, Key b) {
    return is_word(a) && is_word(b) ? same_word<Probe>(word_of(a), word_of(b)) : a == b;
  }
};

using Entry = Bucket<Key, std::uint32_t>;
using Node = ChainNode<Key, std::uint32_t>;

}  // namespace hash_scene

inline Type describe(Of<hash_scene::Entry> /*type*/) {
  using hash_scene::Entry;
  return {"Bucket",
          sizeof(Entry),
          {CACHEWALK_FIELD(Entry, key), CACHEWALK_FIELD(Entry, value),
           CACHEWALK_FIELD(Entry, probe_length)}};
}

inline Type describe(Of<hash_scene::Node> /*type*/) {
  using hash_scene::Node;
  return {"Node",
          sizeof(Node),
          {CACHEWALK_FIELD(Node, next), CACHEWALK_FIELD(Node, value), CACHEWALK_FIELD(Node, key)}};
}

}  // namespace cachewalk
