#include "engine/table.hpp"

#include <algorithm>

#include "memory/breath.hpp"
#include "memory/failure.hpp"

namespace cachewalk {

bool TableReader::next() {
  breathe(16);
  std::string_view row;
  while (row.empty() || row.starts_with("#cachewalk")) {
    if (rest_.empty()) return false;
    const std::size_t end = std::min(rest_.find('\n'), rest_.size());
    row = rest_.substr(0, end);
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    if (row.ends_with('\r')) row.remove_suffix(1);
    ++line_;
  }
  cells_.assign(1, {});
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (i % work_in_a_breath == work_in_a_breath - 1) take_breath(false);
    if (row[i] == '\t') {
      cells_.emplace_back();
    } else if (row[i] == '\\' && i + 1 < row.size()) {
      const std::size_t known = std::string_view("tnr").find(row[++i]);
      cells_.back() += known == std::string_view::npos ? row[i] : "\t\n\r"[known];
    } else {
      cells_.back() += row[i];
    }
  }
  return true;
}

void TableReader::reject(std::string_view why) const { fail(cat("data, line ", line_, ": ", why)); }

const std::string& TableReader::text(std::size_t cell) const {
  if (cell >= cells_.size()) reject(cat("column ", cell + 1, " is missing"));
  return cells_[cell];
}

double TableReader::number(std::size_t cell) const {
  const std::optional<double> value = parse_number(text(cell));
  if (!value) reject(cat(quoted(text(cell)), " is not a number"));
  return *value;
}

std::int64_t TableReader::integer(std::size_t cell, std::int64_t low, std::int64_t high) const {
  const std::optional<std::int64_t> value = parse_integer(text(cell));
  if (!value || *value < low || *value > high) {
    reject(cat(quoted(text(cell)), " is not a whole number from ", low, " to ", high));
  }
  return *value;
}

void write_row(std::string& table, std::initializer_list<Piece> cells) {
  for (const Piece& cell : cells) {
    for (const char c : join_pieces({cell})) {
      const std::size_t special = std::string_view("\t\n\r\\#").find(c);
      if (special != std::string_view::npos) table += '\\';
      table += special == std::string_view::npos ? c : "tnr\\#"[special];
    }
    table += '\t';
  }
  table.back() = '\n';
}

}  // namespace cachewalk
