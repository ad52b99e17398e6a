#include "debug_info/class_table.hpp"

#include <algorithm>
#include <utility>

#include "debug_info/spelling.hpp"
#include "debug_info/types.hpp"
#include "engine/table.hpp"
#include "memory/failure.hpp"

namespace cachewalk::debug_info {
namespace {

// A class that is only declared differs from one that takes no bytes.
std::uint64_t mark_of_size(const Entry& record) {
  return record.constant(DW_AT_byte_size).value_or(~std::uint64_t{0});
}
std::uint64_t asked_alignment(const Entry& entry) {
  return entry.constant(DW_AT_alignment).value_or(0);
}

std::string cells_of(std::initializer_list<Piece> cells) {
  std::string row;
  write_row(row, cells);
  row.pop_back();
  return row;
}

bool has_name(const Entry& record) {
  return !record.name().empty() || record.naming_typedef() != nullptr;
}

std::string_view key_word_of(const Entry& record) {
  if (record.tag == DW_TAG_union_type) return "union";
  return record.tag == DW_TAG_class_type ? "class" : "struct";
}

bool takes_room(const Entry& child) {
  return child.tag == DW_TAG_inheritance ||
         (child.tag == DW_TAG_member && !child.flag(DW_AT_declaration));
}

// Of a member or of a base that is not virtual.
std::uint64_t first_bit(const Entry& member) {
  if (const auto bit = member.constant(DW_AT_data_bit_offset)) return *bit;
  std::uint64_t offset = member.constant(DW_AT_data_member_location).value_or(0);
  if (const std::optional<Bytes> expression = member.block(DW_AT_data_member_location)) {
    ByteReader reader(*expression);
    if (reader.byte() == DW_OP_plus_uconst) offset = reader.wide_number();
  }
  // The older form counts from the highest bit of a unit of storage.
  const std::optional<std::uint64_t> from_top = member.constant(DW_AT_bit_offset);
  if (!from_top) return offset * 8;
  return (offset + member.byte_size()) * 8 - *from_top -
         member.constant(DW_AT_bit_size).value_or(0);
}

std::string path_of(const Entry& record) {
  const Nesting nesting;
  const Entry* owner = record.declaration().parent;
  const Entry* alias = record.name().empty() ? record.naming_typedef() : nullptr;
  const std::string_view name = alias != nullptr ? alias->name() : record.name();
  if (owner == nullptr || owner->parent == nullptr) return std::string(name);
  return path_of(*owner).append("::").append(name);
}

// C lets two files give one name to different structs, so the members are part of it.
std::string key_of(const Entry& record, const std::string& path) {
  std::uint64_t members = 0;
  for (const Entry* child : record.children) {
    if (!takes_room(*child)) continue;
    members = (members * 31 + hash_text(child->text(DW_AT_name))) * 31 + first_bit(*child);
  }
  const std::uint64_t line =
      record.name().empty() ? record.constant(DW_AT_decl_line).value_or(0) : 0;
  return cat(path, " ", mark_of_size(record), " ", members, " ", line);
}

// Enough to know a class that was met in an earlier unit, without reading each of its members.
std::string glance_at(const Entry& record, const std::string& path) {
  std::uint64_t count = 0;
  const Entry* last = nullptr;
  for (const Entry* child : record.children) {
    if (child->tag != DW_TAG_member && child->tag != DW_TAG_inheritance) continue;
    ++count;
    last = child;
  }
  const std::uint64_t marks[] = {mark_of_size(record), record.constant(DW_AT_decl_line).value_or(0),
                                 count, count > 0 ? hash_text(last->text(DW_AT_name)) : 0,
                                 count > 0 ? first_bit(*last) : 0};
  return std::string(reinterpret_cast<const char*>(marks), sizeof marks) + path;
}

std::string_view access_of(const Entry& member, const Entry& record) {
  const std::uint64_t usual =
      record.tag == DW_TAG_class_type ? DW_ACCESS_private : DW_ACCESS_public;
  const std::uint64_t access = member.constant(DW_AT_accessibility).value_or(usual);
  return access == DW_ACCESS_public    ? "public"
         : access == DW_ACCESS_private ? "private"
                                       : "protected";
}

bool has_constructors(const Entry& record) {
  const std::string_view own = split_template(record.name()).stem;
  return std::ranges::any_of(record.children, [own](const Entry* child) {
    if (child->tag != DW_TAG_subprogram || child->has(DW_AT_defaulted)) return false;
    const std::string_view name = split_template(child->name()).stem;
    return name == own || name.starts_with('~') || name == "operator=";
  });
}

// clang only declares std::string, as the library has its definition. Its size is part of the ABI.
std::uint64_t size_of_string(const Entry& record, std::string_view path) {
  if (!path.starts_with("std::") || !record.name().starts_with("basic_string<")) return 0;
  const bool is_wide = record.unit->address_size == 8;
  if (path.starts_with("std::__cxx11::")) return is_wide ? 32 : 24;
  return path.starts_with("std::basic_string") ? 0 : is_wide ? 24 : 12;
}

// A member's type, with its typedefs and arrays taken off.
struct Element {
  const Entry* record = nullptr;
  std::string_view kind = "raw";
  std::uint64_t lane = 0;  // a vector has several
  std::uint64_t size = 0;
  std::uint64_t align = 0;  // for a record, only if a typedef sets it
  std::optional<std::uint64_t> count;
};

// On wasm32 a long double is taken to be aligned as in Emscripten, and not as in WASI.
Element scalar(std::string_view kind, std::uint64_t size, std::string_view machine) {
  std::uint64_t most = 16;
  if (machine == "arm32" || (machine == "wasm32" && kind == "real")) most = 8;
  if (machine == "linux-x86" && size < 16) most = 4;
  return {nullptr, kind, size, size, std::clamp<std::uint64_t>(size & -size, 1, most)};
}

Element element_of(const Entry* type, std::string_view machine);

Element array_element(const Entry& array, std::string_view machine) {
  Element element = element_of(array.type(), machine);
  std::uint64_t count = element.count.value_or(1);
  for (const Entry* dimension : dimensions_of(array)) count *= length_of(*dimension).value_or(0);
  if (!array.flag(DW_AT_GNU_vector)) {
    element.count = count;
    return element;
  }
  element.size = array.constant(DW_AT_byte_size).value_or(element.size * count);
  const std::uint64_t most = machine == "arm32" ? 8 : machine.ends_with("arm64") ? 16 : 64;
  element.align = std::min(element.size, most);
  return element;
}

Element element_of(const Entry* type, std::string_view machine) {
  const Nesting nesting;
  if (type == nullptr) fail("a member has no type");
  const Entry* const bare = bare_type(type);
  if (bare != nullptr && bare->is_record() && type->is_record()) return {bare};
  const std::uint64_t pointer = type->unit->address_size;
  Element element;
  if (type->has(DW_AT_signature)) return element_of(bare, machine);
  if (type != bare || (type->tag == DW_TAG_enumeration_type && type->byte_size() == 0)) {
    element = element_of(type->type(), machine);
    if (type->tag == DW_TAG_atomic_type && element.record == nullptr) element.align = element.size;
  } else if (type->tag == DW_TAG_array_type) {
    element = array_element(*type, machine);
  } else if (type->tag == DW_TAG_enumeration_type) {
    element = scalar("unsigned", type->byte_size(), machine);
  } else if (type->tag == DW_TAG_ptr_to_member_type) {
    const Entry* target = bare_type(type->type());
    element = scalar("raw", pointer, machine);
    if (target != nullptr && target->tag == DW_TAG_subroutine_type) element.size *= 2;
  } else if (type->tag != DW_TAG_base_type) {
    element = scalar("pointer", pointer, machine);
  } else if (type->constant(DW_AT_encoding) == DW_ATE_complex_float) {
    element = scalar("raw", type->byte_size() / 2, machine);
    element.size *= 2;
  } else {
    element = scalar(kind_of_base_type(*type), type->byte_size(), machine);
  }
  if (type->has(DW_AT_alignment)) element.align = asked_alignment(*type);
  return element;
}

}  // namespace

void ClassTable::add(const Dwarf& dwarf) {
  Batch batch{dwarf.sections().machine};
  for (const Entry& entry : dwarf.entries()) {
    if (entry.tag != DW_TAG_typedef || !dwarf.has_type_units()) continue;
    const Entry* named = entry.name_signed_type();
    if (named != nullptr && named->is_record()) number_of(*named, batch);
  }
  for (const Entry& entry : dwarf.entries()) {
    // A class with no name is listed only as part of another.
    if (entry.is_record() && entry.has(DW_AT_byte_size) && has_name(entry)) number_of(entry, batch);
  }
}

ClassTable::Number ClassTable::number_of(const Entry& record, Batch& batch) {
  if (const auto found = batch.numbers.find(&record); found != batch.numbers.end()) {
    return found->second;
  }
  const Nesting nesting;
  std::string path = path_of(record);
  std::string glance = glance_at(record, path);
  if (const auto found = by_glance_.find(glance); found != by_glance_.end()) {
    return batch.numbers[&record] = found->second;
  }
  std::string key = key_of(record, path);
  if (!by_key_.contains(key)) {
    Class described = describe(record, batch);
    described.path = std::move(path);
    const Class& added = classes_.emplace_back(std::move(described));
    if (added.is_defined) definitions_.emplace(added.path, classes_.size());
    by_key_[key] = classes_.size();
  }
  return batch.numbers[&record] = by_glance_[std::move(glance)] = by_key_[key];
}

ClassTable::Class ClassTable::describe(const Entry& record, Batch& batch) {
  Class made{.is_defined = record.has(DW_AT_byte_size), .is_named = has_name(record)};
  for (const Entry* child : record.children) {
    if (!takes_room(*child) || !made.is_defined) continue;
    if (child->tag == DW_TAG_member) {
      const bool is_vptr = child->is_artificial() && child->name().starts_with("_vptr");
      made.parts.push_back(is_vptr ? Part{"vptr"} : field(*child, record, batch));
      continue;
    }
    const Entry* base = bare_type(child->type());
    if (base == nullptr || !base->is_record()) fail("a base is not a class");
    const bool is_virtual = child->constant(DW_AT_virtuality).value_or(0) != 0;
    made.parts.push_back(
        {"base", number_of(*base, batch), is_virtual ? "virtual" : cat(first_bit(*child))});
  }
  const std::string family = family_of(record);
  const std::string_view file = batch.files.path_of(record);
  const bool is_library = family.starts_with("std::") || family.starts_with("__") ||
                          file.ends_with("<built-in>") || file.find("/usr/include/") != file.npos ||
                          file.find("/sysroot/include/") != file.npos;
  const std::uint64_t known = made.is_defined ? 0 : size_of_string(record, path_of(record));
  std::string flags(key_word_of(record));
  if (is_library) flags += " library";
  if (!made.is_named) flags += " unnamed";
  if (has_constructors(record)) flags += " constructors";
  if (!made.is_defined) flags += known > 0 ? " sized" : " declared";
  made.name = batch.names.qualified(record);
  made.cells = cells_of({flags, record.byte_size() + known,
                         known > 0 ? record.unit->address_size : asked_alignment(record)});
  const auto line = record.holder_of(DW_AT_decl_line).constant(DW_AT_decl_line);
  if (!file.empty()) made.place = cat(file.substr(file.rfind('/') + 1), ":", line.value_or(0));
  return made;
}

ClassTable::Part ClassTable::field(const Entry& member, const Entry& record, Batch& batch) {
  const Element element = element_of(member.type(), batch.machine);
  // The mark stands where the field's name goes.
  const std::string spelling = batch.names.of_type(member.type(), "@");
  return {"field", element.record != nullptr ? number_of(*element.record, batch) : 0,
          cells_of({first_bit(member), member.constant(DW_AT_bit_size).value_or(0), member.name(),
                    spelling, access_of(member, record), asked_alignment(member),
                    element.count ? cat(*element.count) : "", element.kind, element.lane,
                    element.size, element.align})};
}

ClassTable::Number ClassTable::defined(Number number) const {
  if (number == 0 || classes_[number - 1].is_defined) return number;
  const auto found = definitions_.find(classes_[number - 1].path);
  return found != definitions_.end() ? found->second : number;
}

std::string ClassTable::rows() const {
  // A name is what picks a class, so classes that share one are told apart by where they are.
  std::unordered_map<std::string_view, int> namesakes;
  for (const Class& each : classes_)
    namesakes[each.name] += each.is_defined && each.is_named ? 1 : 0;
  std::unordered_map<std::string, int> taken;
  std::string rows;
  for (Number number = 1; number <= classes_.size(); ++number) {
    if (defined(number) != number) continue;
    const Class& each = classes_[number - 1];
    std::string name = each.name;
    if (namesakes[each.name] > 1 && each.is_defined) {
      const int count = ++taken[cat(name, " ", each.place)];
      name += cat(" [", each.place, count > 1 ? cat(" #", count) : "", "]");
    }
    rows += cat(cells_of({"class", number, name}), "\t", each.cells, "\t", cells_of({each.place}),
                "\n");
    for (const auto& [kind, of, cells] : each.parts) {
      rows += cat(kind, "\t", defined(of), "\t", cells, "\n");
    }
  }
  return rows;
}

}  // namespace cachewalk::debug_info
