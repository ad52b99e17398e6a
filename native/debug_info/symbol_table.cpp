#include "debug_info/symbol_table.hpp"

#include "engine/table.hpp"

namespace cachewalk::debug_info {
namespace {

std::uint64_t bytes_in(const Entry* type) {
  const Nesting nesting;
  type = bare_type(type);
  if (type == nullptr) return 0;
  if (type->tag != DW_TAG_array_type) {
    const bool is_pointer = type->tag != DW_TAG_base_type && !type->is_record();
    return type->constant(DW_AT_byte_size).value_or(is_pointer ? type->unit->address_size : 0);
  }
  std::uint64_t size = bytes_in(type->type());
  for (const Entry* dimension : dimensions_of(*type)) size *= length_of(*dimension).value_or(0);
  return size;
}

}  // namespace

SymbolTable::Number SymbolTable::Numbered::number_of(std::initializer_list<Piece> cells) {
  std::string row;
  write_row(row, cells);
  const auto [found, is_new] = numbers.try_emplace(row, numbers.size() + 1);
  if (is_new) rows += row;
  return found->second;
}

void SymbolTable::add(const Dwarf& dwarf) {
  names_ = Names(Names::Spelling::as_declared);
  sources_ = SourceFiles({}, true);
  file_numbers_ = {0};
  // Every unit that uses an inline function describes it, and the linker keeps the first copy.
  const auto is_taken = [this](std::uint64_t address) {
    return std::prev(owners_.upper_bound(address))->second != 0;
  };
  for (const LineRow& row : read_line_table(dwarf)) {
    if (is_taken(row.address)) continue;
    const Place place = place_of(sources_.place(*row.unit, row.file, row.line));
    if (place.file != 0 || !lines_.contains(row.address)) lines_[row.address] = place;
  }
  for (const Entry& entry : dwarf.entries()) {
    if (entry.tag == DW_TAG_variable && entry.block(DW_AT_location)) add_global(entry);
    if (entry.tag != DW_TAG_subprogram) continue;
    const std::vector<Range> ranges = code_of(entry);
    if (!ranges.empty() && !is_taken(ranges[0].from)) add_call(entry, ranges, 0);
  }
}

Place SymbolTable::place_of(Place in_batch) {
  const std::vector<std::string>& paths = sources_.paths();
  while (file_numbers_.size() <= in_batch.file) {
    file_numbers_.push_back(files_.number_of({"file", paths[file_numbers_.size() - 1]}));
  }
  return {file_numbers_[in_batch.file], in_batch.line};
}

void SymbolTable::add_call(const Entry& call, const std::vector<Range>& ranges, Number parent) {
  const Number function = functions_.number_of({"function", names_.qualified(call)});
  const Place site = parent == 0 ? Place{} : place_of(sources_.called_at(call));
  const Number frame = frames_.number_of({"frame", parent, function, site.file, site.line});
  assign(owners_, ranges, frame);
  add_calls_in(call, frame);
}

void SymbolTable::add_calls_in(const Entry& scope, Number frame) {
  for (const Entry* child : scope.children) {
    if (child->tag == DW_TAG_lexical_block) add_calls_in(*child, frame);
    if (child->tag != DW_TAG_inlined_subroutine) continue;
    const std::vector<Range> ranges = code_of(*child);
    if (!ranges.empty()) add_call(*child, ranges, frame);
  }
}

void SymbolTable::add_global(const Entry& variable) {
  const std::vector<Location> locations = locations_of(variable, DW_AT_location);
  if (locations.empty() || variable.name().empty()) return;
  ByteReader expression(locations[0].expression);
  if (expression.byte() != DW_OP_addr) return;
  const std::uint64_t address = expression.little_endian(variable.unit->address_size);
  if (address == 0 || !expression.at_end() || globals_.contains(address)) return;
  write_row(globals_[address], {"global", address, bytes_in(variable.type()),
                                names_.qualified(variable), names_.of_type(variable.type())});
}

std::string SymbolTable::rows() const {
  std::string rows = files_.rows + functions_.rows + frames_.rows;
  auto owner = owners_.begin();
  auto line = lines_.begin();
  std::pair<Number, Place> now;
  std::pair<Number, Place> written;
  while (owner != owners_.end() || line != lines_.end()) {
    const std::uint64_t address = std::min(owner != owners_.end() ? owner->first : UINT64_MAX,
                                           line != lines_.end() ? line->first : UINT64_MAX);
    if (owner != owners_.end() && owner->first == address) now.first = (owner++)->second;
    if (line != lines_.end() && line->first == address) now.second = (line++)->second;
    const auto shown = now.first == 0 ? std::pair<Number, Place>{} : now;
    if (shown == std::exchange(written, shown)) continue;
    write_row(rows, {"code", address, shown.first, shown.second.file, shown.second.line});
  }
  for (const auto& [address, row] : globals_) rows += row;
  return rows;
}

}  // namespace cachewalk::debug_info
