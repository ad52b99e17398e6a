#include "debug_info/entries.hpp"

#include <algorithm>
#include <utility>

#include "memory/failure.hpp"

namespace cachewalk::debug_info {
namespace {

constexpr int deepest_nesting = 2500;
constexpr int longest_chain_of_origins = 8;

const Sections& sections_at(void* object) { return *static_cast<const Sections*>(object); }

// libdwarf numbers sections as ELF does, where the first is empty.
constexpr Dwarf_Obj_Access_Methods_a section_access = {
    .om_get_section_info =
        [](void* object, Dwarf_Unsigned index, Dwarf_Obj_Access_Section_a* info, int*) {
          *info = {.as_name = "", .as_entrysize = 1};
          if (index == 0) return DW_DLV_OK;
          const Section& section = sections_at(object).list[index - 1];
          info->as_name = section.name.c_str();
          info->as_size = section.bytes.size();
          return DW_DLV_OK;
        },
    .om_get_byte_order = [](void*) -> Dwarf_Small { return DW_END_little; },
    .om_get_length_size = [](void*) -> Dwarf_Small { return 4; },
    .om_get_pointer_size = [](void* object) { return sections_at(object).address_size; },
    .om_get_filesize =
        [](void* object) {
          Dwarf_Unsigned size = 1;
          for (const Section& section : sections_at(object).list) size += section.bytes.size();
          return size;
        },
    .om_get_section_count = [](void* object) -> Dwarf_Unsigned {
      return sections_at(object).list.size() + 1;
    },
    .om_load_section =
        [](void* object, Dwarf_Unsigned index, Dwarf_Small** data, int*) {
          if (index == 0) return DW_DLV_NO_ENTRY;
          *data = const_cast<Dwarf_Small*>(sections_at(object).list[index - 1].bytes.data());
          return DW_DLV_OK;
        },
};

}  // namespace

bool succeeded(int status, Dwarf_Error error) {
  if (status == DW_DLV_ERROR) fail(error != nullptr ? dwarf_errmsg(error) : "it is damaged");
  return status == DW_DLV_OK;
}

Nesting::Nesting() {
  if (++depth_ <= deepest_nesting) return;
  fail("its types or scopes are nested too deeply");
}

Dwarf_Attribute Entry::attribute(Dwarf_Half id) const {
  if (!attributes_) {
    Dwarf_Attribute* list = nullptr;
    Dwarf_Signed count = 0;
    ask(dwarf_attrlist, die_, &list, &count);
    attributes_.emplace(list, count);
  }
  for (Dwarf_Attribute each : *attributes_) {
    Dwarf_Half found = 0;
    if (ask(dwarf_whatattr, each, &found) && found == id) return each;
  }
  return nullptr;
}

Dwarf_Half Entry::form(Dwarf_Half id) const {
  Dwarf_Half form = 0;
  if (Dwarf_Attribute found = attribute(id)) ask(dwarf_whatform, found, &form);
  return form;
}

bool Entry::flag(Dwarf_Half id) const {
  Dwarf_Bool value = 0;
  if (Dwarf_Attribute found = attribute(id)) ask(dwarf_formflag, found, &value);
  return value != 0;
}

std::string_view Entry::text(Dwarf_Half id) const {
  char* text = nullptr;
  if (Dwarf_Attribute found = attribute(id)) ask(dwarf_formstring, found, &text);
  return text != nullptr ? text : "";
}

std::optional<std::uint64_t> Entry::constant(Dwarf_Half id) const {
  switch (form(id)) {
    case DW_FORM_sdata:
    case DW_FORM_implicit_const: {
      Dwarf_Signed value = 0;
      ask(dwarf_formsdata, attribute(id), &value);
      return value;
    }
    case DW_FORM_data1:
    case DW_FORM_data2:
    case DW_FORM_data4:
    case DW_FORM_data8:
    case DW_FORM_udata: {
      Dwarf_Unsigned value = 0;
      ask(dwarf_formudata, attribute(id), &value);
      return value;
    }
    default:
      return std::nullopt;
  }
}

std::optional<Bytes> Entry::block(Dwarf_Half id) const {
  if (form(id) != DW_FORM_exprloc) return std::nullopt;
  Dwarf_Unsigned size = 0;
  Dwarf_Ptr data = nullptr;
  ask(dwarf_formexprloc, attribute(id), &size, &data);
  return Bytes(static_cast<const std::uint8_t*>(data), size);
}

const Entry* Entry::reference(Dwarf_Half id) const {
  const Dwarf_Half found = form(id);
  if (found < DW_FORM_ref_addr || found > DW_FORM_ref_udata) return nullptr;
  Dwarf_Off offset = 0;
  ask(dwarf_global_formref, attribute(id), &offset);
  return &unit->dwarf->entry_at(offset);
}

const Entry& Entry::holder_of(Dwarf_Half id) const {
  const Entry* entry = this;
  for (int step = 0; step < longest_chain_of_origins; ++step) {
    if (id != 0 && entry->has(id)) return *entry;
    const Entry* origin = entry->reference(DW_AT_abstract_origin);
    if (origin == nullptr) origin = entry->reference(DW_AT_specification);
    if (origin == nullptr) return *entry;
    entry = origin;
  }
  fail("an entry is its own origin");
}

Dwarf::Dwarf(Sections sections)
    : sections_(std::move(sections)), access_{&sections_, &section_access} {
  if (sections_.named(".debug_info").empty() ||
      !ask(dwarf_object_init_b, &access_, nullptr, nullptr, DW_GROUPNUMBER_ANY, &handle_)) {
    fail("there is none; compile with -g");
  }
  Unit unit{.dwarf = this};
  Dwarf_Die root = nullptr;
  while (ask(dwarf_next_cu_header_e, handle_, true, &root, nullptr, &unit.version, nullptr,
             &unit.address_size, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr)) {
    if (unit.address_size != sections_.address_size) fail("a unit is for another machine");
    Unit& added = units_.emplace_back(unit);
    added.root = &add_tree(root, added);
  }
  if (units_.empty()) fail("it has no compilation unit");
}

Dwarf::~Dwarf() { dwarf_object_finish(handle_); }

Entry& Dwarf::add_tree(Dwarf_Die die, const Unit& unit) {
  const Nesting nesting;
  Dwarf_Off offset = 0;
  ask(dwarf_dieoffset, die, &offset);
  if (!entries_.empty() && offset <= entries_.back().offset_) fail("its entries overlap");
  Entry& entry = entries_.emplace_back();
  entry.unit = &unit;
  entry.die_ = die;
  entry.offset_ = offset;
  ask(dwarf_tag, die, &entry.tag);
  Dwarf_Die next = nullptr;
  for (bool found = ask(dwarf_child, die, &next); found;
       found = ask(dwarf_siblingof_c, next, &next)) {
    Entry& child = add_tree(next, unit);
    child.parent = &entry;
    entry.children.push_back(&child);
  }
  return entry;
}

const Entry& Dwarf::entry_at(Dwarf_Off offset) const {
  const auto found = std::ranges::lower_bound(entries_, offset, {}, &Entry::offset_);
  if (found == entries_.end() || found->offset_ != offset) fail("a reference leads to no entry");
  return *found;
}

}  // namespace cachewalk::debug_info
