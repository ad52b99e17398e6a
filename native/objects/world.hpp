// Typed memory at one moment: variables, heap blocks, and the bytes behind both. A program and a
// recording each offer theirs through this, and all else in this folder reads only this.
//
// The bytes may be anything at all: half built, destroyed or overwritten. Whoever follows a pointer
// or believes a size has to bound the work.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "memory/type.hpp"

namespace cachewalk {

struct Drawing;
enum class Notation : std::uint8_t { usual, hex, bits };

// An object, or a part of one.
struct Value {
  const Type* type = nullptr;
  std::uint64_t address = 0;            // 0 if it is not in memory, as in a register
  const std::uint8_t* bytes = nullptr;  // all of the type's size; null if they cannot be had
  std::uint8_t bit_offset = 0;          // as in Field
  std::uint8_t bit_width = 0;
  // Only the picture sets these, from what the author asks for.
  Notation notation = Notation::usual;
  const Drawing* drawing = nullptr;
};

struct Variable {
  const char* name = "";
  Value value;
  std::uint32_t declaration = 0;  // the same in every call, and different for any other variable
  bool is_set = true;             // false until something is written to it
};

// A call that has not returned.
struct Frame {
  const char* function = "";
  std::uint32_t line = 0;
  std::uint32_t depth = 0;  // from 1, for the outermost
  std::vector<Variable> variables;
};

struct Block {
  std::uint64_t address = 0;
  std::uint32_t size = 0;
  const Type* type = nullptr;  // of each object in it; null if that is not known
  const std::uint8_t* bytes = nullptr;
  std::uint32_t serial = 0;  // rises with each allocation, so it tells blocks at one address apart
  const char* name = "";     // its own, or that of the variable which owns it; may be empty
  std::uint32_t line = 0;    // where it was allocated; 0 if that is not known
  std::uint32_t freed_line = 0;
  bool is_freed = false;
};

// What the cache has made of a few bytes since they were allocated.
struct Wear {
  bool touched = false;
  std::uint32_t misses = 0;  // counted up to `most_misses`

  static constexpr std::uint32_t most_misses = 254;
};

class World {
 public:
  // How many calls have not returned.
  [[nodiscard]] virtual std::uint32_t depth() const = 0;
  // `depth` is from 1 to depth(). A runaway recursion has a hundred thousand.
  [[nodiscard]] virtual Frame frame(std::uint32_t depth) const = 0;
  [[nodiscard]] virtual std::vector<Variable> globals() const = 0;

  // The block that holds `address`. One that was freed is found until its memory is used again.
  [[nodiscard]] virtual std::optional<Block> block_at(std::uint64_t address) const = 0;
  [[nodiscard]] virtual std::uint32_t live_blocks() const = 0;
  // Goes through the live blocks in the order of their addresses, while `visit` returns true.
  virtual void each_block(const std::function<bool(const Block&)>& visit) const = 0;
  // Null unless all of them exist. Those of a freed block do.
  [[nodiscard]] virtual const std::uint8_t* bytes_at(std::uint64_t address,
                                                     std::uint64_t size) const = 0;

  // Whether the current step wrote any of these bytes, with or without the cache.
  [[nodiscard]] virtual bool was_written(std::uint64_t address, std::uint64_t size) const = 0;
  // Of the accesses that began in the aligned 4 bytes around `address`.
  [[nodiscard]] virtual Wear wear_at(std::uint64_t address) const = 0;

 protected:
  ~World() = default;
};

}  // namespace cachewalk
