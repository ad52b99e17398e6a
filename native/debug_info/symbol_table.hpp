// What a trace needs of an executable: the line and the inlined calls at each address, and the
// globals. docs/contributing/formats.md describes the table.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <unordered_map>
#include <vector>

#include "debug_info/locations.hpp"
#include "debug_info/names.hpp"
#include "debug_info/source_lines.hpp"
#include "engine/text.hpp"

namespace cachewalk::debug_info {

class SymbolTable {
 public:
  // Adds the functions, lines and globals of the batch.
  void add(const Dwarf& dwarf);
  // From `file` on.
  [[nodiscard]] std::string rows() const;

 private:
  using Number = std::uint32_t;  // from 1; 0 is none

  // Distinct rows of one kind, numbered as they first come.
  struct Numbered {
    Number number_of(std::initializer_list<Piece> cells);

    std::string rows;
    std::unordered_map<std::string, Number> numbers;
  };

  void add_call(const Entry& call, const std::vector<Range>& ranges, Number parent);
  void add_calls_in(const Entry& scope, Number frame);
  void add_global(const Entry& variable);
  Place place_of(Place in_batch);

  Numbered files_;
  Numbered functions_;
  Numbered frames_;
  std::map<std::uint64_t, Number> owners_{{0, 0}};  // each frame from its address to the next
  std::map<std::uint64_t, Place> lines_;            // likewise
  std::map<std::uint64_t, std::string> globals_;

  // Of the batch.
  Names names_;
  SourceFiles sources_{{}, true};
  std::vector<Number> file_numbers_;
};

}  // namespace cachewalk::debug_info
