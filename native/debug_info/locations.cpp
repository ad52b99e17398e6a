// libdwarf refuses a location list that holds DW_OP_WASM_location, so lists are read here.
#include "debug_info/locations.hpp"

#include <optional>

#include "memory/failure.hpp"

namespace cachewalk::debug_info {
namespace {

std::uint64_t highest_address(const Unit& unit) {
  return ~std::uint64_t{0} >> (64 - 8 * unit.address_size);
}

std::uint64_t base_address(const Unit& unit) {
  Dwarf_Addr base = 0;
  ask(dwarf_lowpc, unit.root->die(), &base);
  return base;
}

std::uint64_t indexed_address(const Entry& entry, std::uint64_t index) {
  Dwarf_Addr address = 0;
  if (!ask(dwarf_debug_addr_index_to_addr, entry.die(), index, &address)) {
    fail("an address is missing from its table");
  }
  return address;
}

bool is_live(Range range, const Unit& unit) {
  return range.from != 0 && range.from < range.to && !is_dropped(range.from, unit);
}

// In the forms DW_FORM_loclistx and DW_FORM_rnglistx, it is the list's number instead.
Dwarf_Off list_offset(const Entry& entry, Dwarf_Half attribute) {
  Dwarf_Off offset = 0;
  ask(dwarf_global_formref, entry.attribute(attribute), &offset);
  return offset;
}

std::vector<Range> ranges_before_version_5(const Entry& entry) {
  Dwarf_Debug handle = entry.unit->dwarf->handle();
  Dwarf_Ranges* list = nullptr;
  Dwarf_Signed count = 0;
  if (!ask(dwarf_get_ranges_b, handle, list_offset(entry, DW_AT_ranges), entry.die(), nullptr,
           &list, &count, nullptr)) {
    fail("a list of ranges is missing");
  }
  std::vector<Range> ranges;
  std::uint64_t base = base_address(*entry.unit);
  for (const Dwarf_Ranges& each : std::span(list, count)) {
    if (each.dwr_type == DW_RANGES_ADDRESS_SELECTION) base = each.dwr_addr2;
    if (each.dwr_type != DW_RANGES_ENTRY) continue;
    ranges.push_back({base + each.dwr_addr1, base + each.dwr_addr2});
  }
  dwarf_dealloc_ranges(handle, list, count);
  return ranges;
}

std::vector<Range> ranges_of_version_5(const Entry& entry) {
  Dwarf_Attribute attribute = entry.attribute(DW_AT_ranges);
  const Dwarf_Half form = entry.form(DW_AT_ranges);
  const Dwarf_Off list = list_offset(entry, DW_AT_ranges);
  Dwarf_Rnglists_Head head = nullptr;
  Dwarf_Unsigned count = 0;
  Dwarf_Unsigned unused = 0;
  if (!ask(dwarf_rnglists_get_rle_head, attribute, form, list, &head, &count, &unused)) {
    fail("a list of ranges is missing");
  }
  std::vector<Range> ranges;
  for (Dwarf_Unsigned index = 0; index < count; ++index) {
    unsigned size = 0;
    unsigned kind = 0;
    Dwarf_Bool unknown = 0;
    Dwarf_Unsigned from = 0;
    Dwarf_Unsigned to = 0;
    ask(dwarf_get_rnglists_entry_fields_a, head, index, &size, &kind, &unused, &unused, &unknown,
        &from, &to);
    const bool is_range =
        kind != DW_RLE_end_of_list && kind != DW_RLE_base_address && kind != DW_RLE_base_addressx;
    if (is_range && unknown == 0) ranges.push_back({from, to});
  }
  dwarf_dealloc_rnglists_head(head);
  return ranges;
}

void append_leb128(Expression& expression, std::int64_t value) {
  for (; value < -64 || value >= 64; value >>= 7) expression.push_back((value & 0x7f) | 0x80);
  expression.push_back(value & 0x7f);
}

// False for an operation that compilers do not put before an address.
bool skip_operands(std::uint8_t operation, ByteReader& reader) {
  switch (operation) {
    case DW_OP_bit_piece:
      reader.wide_number();
      [[fallthrough]];
    case DW_OP_piece:
    case DW_OP_constu:
    case DW_OP_consts:
    case DW_OP_plus_uconst:
      reader.wide_number();
      return true;
    case DW_OP_deref_size:
      reader.byte();
      return true;
    case DW_OP_deref:
    case DW_OP_mul:
    case DW_OP_plus:
    case DW_OP_stack_value:
      return true;
    default:
      return operation >= DW_OP_lit0 && operation <= DW_OP_lit31;
  }
}

// Turns DW_OP_addrx into DW_OP_addr. A piece whose address was dropped becomes an empty piece,
// which is how DWARF says that it is nowhere. Empty if no piece is left.
Expression plain(Bytes bytes, const Entry& entry) {
  const Unit& unit = *entry.unit;
  Expression result;
  bool dropping = false;
  bool has_contents = false;
  for (ByteReader reader(bytes); !reader.at_end();) {
    const std::size_t start = reader.offset();
    const std::uint8_t operation = reader.byte();
    if (operation == DW_OP_addr || operation == DW_OP_addrx) {
      const std::uint64_t address = operation == DW_OP_addr
                                        ? reader.little_endian(unit.address_size)
                                        : indexed_address(entry, reader.wide_number());
      dropping = dropping || is_dropped(address, unit);
      if (dropping) continue;
      result.push_back(DW_OP_addr);
      for (int byte = 0; byte < unit.address_size; ++byte) result.push_back(address >> (8 * byte));
      has_contents = true;
      continue;
    }
    if (!skip_operands(operation, reader)) reader.take(bytes.size() - reader.offset());
    const bool ends_piece = operation == DW_OP_piece || operation == DW_OP_bit_piece;
    dropping = dropping && !ends_piece;
    if (dropping) continue;
    result.insert(result.end(), bytes.begin() + start, bytes.begin() + reader.offset());
    has_contents = has_contents || !ends_piece;
  }
  return has_contents ? result : Expression{};
}

class LocationList {
 public:
  LocationList(const Entry& entry, Dwarf_Half attribute)
      : entry_(entry),
        unit_(*entry.unit),
        reader_(unit_.dwarf->sections().named(is_old() ? ".debug_loc" : ".debug_loclists")),
        base_(base_address(unit_)) {
    Dwarf_Off offset = list_offset(entry, attribute);
    if (entry.form(attribute) == DW_FORM_loclistx) {
      const Dwarf_Off table = list_offset(*unit_.root, DW_AT_loclists_base);
      ByteReader offsets = reader_;
      offsets.take(table + 4 * offset);
      offset = table + offsets.little_endian(4);
    }
    reader_.take(offset);
  }

  std::vector<Location> read() {
    std::vector<Location> list;
    while (const std::optional<Range> code = is_old() ? next_old_range() : next_range()) {
      const Bytes bytes = reader_.take(is_old() ? reader_.little_endian(2) : reader_.number());
      if (!is_live(*code, unit_)) continue;
      Expression expression = plain(bytes, entry_);
      if (!expression.empty()) list.push_back({*code, std::move(expression)});
    }
    return list;
  }

 private:
  [[nodiscard]] bool is_old() const { return unit_.version < 5; }
  std::uint64_t address() { return reader_.little_endian(unit_.address_size); }
  std::uint64_t indexed() { return indexed_address(entry_, reader_.wide_number()); }
  Range with_length(std::uint64_t from) { return {from, from + reader_.wide_number()}; }

  std::optional<Range> next_old_range() {
    for (;;) {
      const Range range{address(), address()};
      if (range.from == 0 && range.to == 0) return std::nullopt;
      if (range.from != highest_address(unit_)) return Range{base_ + range.from, base_ + range.to};
      base_ = range.to;
    }
  }

  std::optional<Range> next_range() {
    for (;;) {
      switch (reader_.byte()) {
        case DW_LLE_end_of_list:
          return std::nullopt;
        case DW_LLE_base_addressx:
          base_ = indexed();
          break;
        case DW_LLE_base_address:
          base_ = address();
          break;
        case DW_LLE_offset_pair:
          return Range{base_ + reader_.wide_number(), base_ + reader_.wide_number()};
        case DW_LLE_startx_endx:
          return Range{indexed(), indexed()};
        case DW_LLE_startx_length:
          return with_length(indexed());
        case DW_LLE_start_end:
          return Range{address(), address()};
        case DW_LLE_start_length:
          return with_length(address());
        default:
          fail("a list of locations has an entry of an unknown kind");
      }
    }
  }

  const Entry& entry_;
  const Unit& unit_;
  ByteReader reader_;
  std::uint64_t base_;
};

}  // namespace

bool is_dropped(std::uint64_t address, const Unit& unit) {
  return address >= highest_address(unit) - 1;
}

std::vector<Range> code_of(const Entry& entry) {
  std::vector<Range> ranges;
  if (entry.has(DW_AT_ranges)) {
    ranges = entry.unit->version < 5 ? ranges_before_version_5(entry) : ranges_of_version_5(entry);
  } else if (entry.has(DW_AT_low_pc) && entry.has(DW_AT_high_pc)) {
    Dwarf_Addr from = 0;
    Dwarf_Addr to = 0;
    ask(dwarf_formaddr, entry.attribute(DW_AT_low_pc), &from);
    const std::optional<std::uint64_t> size = entry.constant(DW_AT_high_pc);
    if (!size) ask(dwarf_formaddr, entry.attribute(DW_AT_high_pc), &to);
    ranges.push_back({from, size ? from + *size : to});
  }
  std::erase_if(ranges, [&](Range range) { return !is_live(range, *entry.unit); });
  return ranges;
}

std::vector<Location> locations_of(const Entry& entry, Dwarf_Half attribute) {
  if (!entry.has(attribute)) return {};
  const std::optional<Bytes> bytes = entry.block(attribute);
  if (!bytes) return LocationList(entry, attribute).read();
  Expression expression = plain(*bytes, entry);
  if (expression.empty()) return {};
  return {{{}, std::move(expression)}};
}

Expression constant_expression(std::int64_t value) {
  Expression expression{DW_OP_consts};
  append_leb128(expression, value);
  expression.push_back(DW_OP_stack_value);
  return expression;
}

Expression through_pointer(Expression pointer, std::uint64_t offset) {
  pointer.insert(pointer.end(), {DW_OP_deref, DW_OP_plus_uconst});
  append_leb128(pointer, static_cast<std::int64_t>(offset));
  return pointer;
}

}  // namespace cachewalk::debug_info
