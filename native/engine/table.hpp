// The one form in which structured text crosses into C++: a row a line, cells between tabs, and
// \t, \n, \r and \\ inside a cell. Lines that begin with "#cachewalk" name the content and are
// passed over. web/engine/table.ts writes it.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "engine/text.hpp"

namespace cachewalk {

class TableReader {
 public:
  explicit TableReader(std::string_view text) : rest_(text) {}

  // Moves to the next row that is not empty. False at the end.
  bool next();

  [[nodiscard]] std::size_t unread() const { return rest_.size(); }  // bytes
  [[nodiscard]] std::size_t size() const { return cells_.size(); }
  // These fail, naming the line, if the cell is missing or is not what was asked for.
  [[nodiscard]] const std::string& text(std::size_t cell) const;
  [[nodiscard]] double number(std::size_t cell) const;
  [[nodiscard]] std::int64_t integer(std::size_t cell, std::int64_t low, std::int64_t high) const;
  [[noreturn]] void reject(std::string_view why) const;

 private:
  std::string_view rest_;
  std::vector<std::string> cells_;
  std::size_t line_ = 0;
};

void write_row(std::string& table, std::initializer_list<Piece> cells);

}  // namespace cachewalk
