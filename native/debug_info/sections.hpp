// Finds the debug sections in a binary. Nothing else in this folder knows a file format.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "machine/byte_reader.hpp"

namespace cachewalk::debug_info {

using machine::ByteReader;
using machine::Bytes;

struct Section {
  std::string name;
  Bytes bytes;
};

// The sections lie in the bytes of the binary, which must outlast them.
struct Sections {
  std::vector<Section> list;
  std::uint8_t address_size = 0;

  // Empty if there is no such section.
  [[nodiscard]] Bytes named(std::string_view name) const;
};

Sections wasm_sections(Bytes module);

}  // namespace cachewalk::debug_info
