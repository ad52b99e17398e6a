// The parts of a WebAssembly module that a linked C or C++ program uses. It points into the bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "machine/byte_reader.hpp"

namespace cachewalk::machine {

// A value takes one 8-byte slot, and a SIMD vector two.
std::uint8_t slots_of_type(std::uint8_t value_type);

struct Signature {
  Bytes parameters;
  Bytes results;               // at most one
  std::uint32_t identity = 0;  // shared by equal signatures
};

struct Module {
  static constexpr std::uint32_t no_function = ~0U;

  struct Function {
    std::uint32_t signature = 0;
    std::string_view name;  // under which it is imported or exported, if it is
    bool is_imported = false;
    Bytes body;
    std::uint32_t address = 0;  // of the body, in the code section
  };
  struct Segment {
    std::uint32_t address;
    Bytes bytes;
  };

  explicit Module(Bytes bytes);

  std::vector<Signature> signatures;
  std::vector<Function> functions;
  std::vector<std::uint64_t> globals;  // the first is the stack pointer
  std::vector<std::uint32_t> table;
  std::vector<Segment> data;
  std::uint32_t data_end = 0;
  std::uint32_t start = no_function;
};

// The item that a module names by its number.
template <class List>
auto& item(List& list, std::size_t index) {
  if (index >= list.size()) fail_damaged("it names something that it does not hold");
  return list[index];
}

}  // namespace cachewalk::machine
