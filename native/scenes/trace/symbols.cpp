#include "scenes/trace/symbols.hpp"

#include <algorithm>
#include <limits>

#include "memory/failure.hpp"

namespace cachewalk::trace_scene {
namespace {

constexpr int rows_at_a_time = 4096;

std::uint64_t linked_address(const TableReader& row, std::size_t cell) {
  return static_cast<std::uint64_t>(row.integer(cell, 0, std::int64_t{1} << 62));
}

// Of something that an earlier row has given.
std::uint32_t number_below(const TableReader& row, std::size_t cell, std::size_t count) {
  return static_cast<std::uint32_t>(row.integer(cell, 0, static_cast<std::int64_t>(count) - 1));
}

Symbols::Place place_in(const TableReader& row, const Symbols& symbols, std::size_t frame_cell,
                        std::size_t file_cell) {
  return {number_below(row, frame_cell, symbols.frames.size()),
          number_below(row, file_cell, symbols.files.size()),
          number_below(row, file_cell + 1, std::numeric_limits<std::uint32_t>::max())};
}

template <class Row>
void add_in_order(std::vector<Row>& rows, Row next, const TableReader& row) {
  if (!rows.empty() && next.address < rows.back().address) row.reject("addresses must ascend");
  rows.push_back(std::move(next));
}

void read_symbol(Symbols& symbols, const TableReader& row) {
  const std::string& kind = row.text(0);
  if (kind == "code") {
    add_in_order(symbols.code, {linked_address(row, 1), place_in(row, symbols, 2, 3)}, row);
  } else if (kind == "frame") {
    symbols.frames.push_back(
        {number_below(row, 2, symbols.functions.size()), place_in(row, symbols, 1, 3)});
  } else if (kind == "function") {
    symbols.functions.push_back(without_marks(row.text(1)));
  } else if (kind == "global") {
    add_in_order(
        symbols.globals,
        {linked_address(row, 1), linked_address(row, 2), without_marks(row.text(3)), row.text(4)},
        row);
  } else if (kind == "file") {
    symbols.files.emplace_back();
  } else if (kind == "own") {
    symbols.files[number_below(row, 1, symbols.files.size())] = {without_marks(row.text(2)),
                                                                 row.size() > 3 ? row.text(3) : ""};
  } else if (kind == "segment") {
    const Symbols::Segment segment{linked_address(row, 1), linked_address(row, 2),
                                   row.text(3) == "code"};
    symbols.segments.push_back(segment);
    symbols.begin = std::min(symbols.begin, segment.begin);
    symbols.end = std::max(symbols.end, segment.end);
  } else if (kind == "binary") {
    symbols.name = without_marks(row.text(1));
    symbols.movable = row.text(2) == "movable";
    symbols.entry = linked_address(row, 3);
  } else {
    row.reject(cat(quoted(kind), " is no row of this table"));
  }
}

}  // namespace

bool Symbols::read_on(TableReader& row) {
  bool more = true;
  const auto failure = attempt([&] {
    for (int count = 0; count < rows_at_a_time && more; ++count) {
      if (!row.next()) row.reject("the table is cut short");
      more = row.text(0) != "log";
      if (more) read_symbol(*this, row);
    }
  });
  if (failure) fail(cat(failure->message, ". The binary's symbols are damaged; give it again"));
  if (!more && begin >= end) {
    fail(cat("data: ", name, " is not linked, so it cannot have run. Give the executable"));
  }
  return more;
}

const Symbols::Segment* Symbols::segment_at(std::uint64_t address) const {
  for (const Segment& segment : segments) {
    if (address >= segment.begin && address < segment.end) return &segment;
  }
  return nullptr;
}

std::size_t Symbols::rows_up_to(std::uint64_t address) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(code, address, {}, &Code::address) -
                                  code.begin());
}

const Symbols::Global* Symbols::global_at(std::uint64_t address) const {
  if (address >= end) return nullptr;
  const auto after = std::ranges::upper_bound(globals, address, {}, &Global::address);
  if (after == globals.begin()) return nullptr;
  const Global& global = *(after - 1);
  return address - global.address < global.size ? &global : nullptr;
}

}  // namespace cachewalk::trace_scene
