// The debug sections of a binary, whatever its format.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "machine/byte_reader.hpp"

namespace cachewalk::debug_info {

using machine::ByteReader;
using machine::Bytes;

struct Section {
  std::string name;  // as in ELF
  Bytes bytes;
};

struct Segment {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
  bool is_code = false;
};

// The sections lie in the bytes of the binary, which must outlast them, or in `unpacked`.
struct Sections {
  enum class Form : std::uint8_t { object, fixed, movable };

  std::vector<Section> list;
  std::deque<std::vector<std::uint8_t>> unpacked;
  std::uint8_t address_size = 0;
  std::string machine;  // such as linux-x64
  std::string remedy;   // if the debug information is elsewhere: where, and what to give instead

  // Of an ELF file only.
  Form form = Form::object;
  std::uint64_t entry = 0;
  std::vector<Segment> segments;

  // Empty if there is no such section.
  [[nodiscard]] Bytes named(std::string_view name) const;
  // A second section of one name, as an object has for each type unit, goes behind the first.
  void add(std::string name, Bytes bytes);
};

// One for each object of an archive, and otherwise one. Relocation changes the bytes of `binary`.
std::deque<Sections> sections_of(std::span<std::uint8_t> binary);

Sections wasm_sections(Bytes module);
Sections elf_sections(std::span<std::uint8_t> file);
Sections mach_o_sections(Bytes file);

// These fail if the file is too short.
Bytes part_of(Bytes file, std::uint64_t offset, std::uint64_t size);
std::uint64_t number_at(Bytes file, std::uint64_t offset, std::size_t size);
// Up to the first zero, if there is one.
std::string_view text_in(Bytes bytes);

}  // namespace cachewalk::debug_info
