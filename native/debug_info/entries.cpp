#include "debug_info/entries.hpp"

#include <algorithm>
#include <bit>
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

std::uint64_t bit_for(Dwarf_Half attribute) { return std::uint64_t{1} << attribute % 61; }

bool is_only_about_code(Dwarf_Half tag, Dwarf_Half parent) {
  switch (tag) {
    case DW_TAG_formal_parameter:
      return parent != DW_TAG_subroutine_type;
    case DW_TAG_variable:
    case DW_TAG_inlined_subroutine:
    case DW_TAG_call_site:
    case DW_TAG_GNU_call_site:
    case DW_TAG_label:
    case DW_TAG_imported_declaration:
      return true;
    default:
      return false;
  }
}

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
    for (Dwarf_Attribute each : *attributes_) {
      Dwarf_Half found = 0;
      if (ask(dwarf_whatattr, each, &found)) may_have_ |= bit_for(found);
    }
  }
  if ((may_have_ & bit_for(id)) == 0) return nullptr;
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
  if (form(id) == DW_FORM_block1) {  // as expressions were written before version 4
    Dwarf_Block* found = nullptr;
    ask(dwarf_formblock, attribute(id), &found);
    const Bytes bytes(static_cast<const std::uint8_t*>(found->bl_data), found->bl_len);
    dwarf_dealloc(unit->dwarf->handle(), found, DW_DLA_BLOCK);
    return bytes;
  }
  if (form(id) != DW_FORM_exprloc) return std::nullopt;
  Dwarf_Unsigned size = 0;
  Dwarf_Ptr data = nullptr;
  ask(dwarf_formexprloc, attribute(id), &size, &data);
  return Bytes(static_cast<const std::uint8_t*>(data), size);
}

const Entry* Entry::reference(Dwarf_Half id) const {
  const Dwarf_Half found = form(id);
  if (found == DW_FORM_ref_sig8) {
    Dwarf_Sig8 signature{};
    ask(dwarf_formsig8, attribute(id), &signature);
    return unit->dwarf->type_signed(signature);
  }
  if (found < DW_FORM_ref_addr || found > DW_FORM_ref_udata) return nullptr;
  Dwarf_Off offset = 0;
  ask(dwarf_global_formref, attribute(id), &offset);
  const Dwarf& dwarf = *unit->dwarf;
  return found == DW_FORM_ref_addr ? &dwarf.entry_at(offset) : &dwarf.entry_in(*unit, offset);
}

const Entry* Entry::naming_typedef() const {
  if (parent != nullptr && !std::exchange(parent->knows_typedefs_, true)) {
    for (const Entry* sibling : parent->children) {
      const Entry* type = sibling->tag == DW_TAG_typedef ? sibling->type() : nullptr;
      if (type == nullptr || type->parent != parent) continue;
      if (type->typedef_ == nullptr) type->typedef_ = sibling;
    }
  }
  return typedef_;
}

const Entry* Entry::name_signed_type() const {
  const Entry* named = type();
  if (named != nullptr && named->has(DW_AT_signature)) named = named->reference(DW_AT_signature);
  if (named == nullptr || named->unit == unit || !named->name().empty()) return nullptr;
  if (named->naming_typedef() == nullptr) named->typedef_ = this;
  return named;
}

const Entry& Entry::holder_of(Dwarf_Half id) const {
  const Entry* entry = this;
  for (int step = 0; step < longest_chain_of_origins; ++step) {
    if (id != 0 && entry->has(id)) return *entry;
    const Entry* origin = entry->reference(DW_AT_abstract_origin);
    if (origin == nullptr) origin = entry->reference(DW_AT_specification);
    if (origin == nullptr) origin = entry->reference(DW_AT_signature);
    if (origin == nullptr) return *entry;
    entry = origin;
  }
  fail("an entry is its own origin");
}

Dwarf::Dwarf(Sections sections, Detail detail)
    : sections_(std::move(sections)), detail_(detail), access_{&sections_, &section_access} {
  // Entries are freed here, so libdwarf need not keep track of what it allocates.
  dwarf_set_de_alloc_flag(0);
  if (sections_.named(".debug_info").empty() ||
      !ask(dwarf_object_init_b, &access_, nullptr, nullptr, DW_GROUPNUMBER_ANY, &handle_)) {
    fail("there is none; compile with -g");
  }
  find_units(true);
  info_units_ = units_.size();
  if (info_units_ == 0) fail("it has no compilation unit");
  find_units(false);
}

Dwarf::~Dwarf() {
  free(entries_);
  free(borrowed_);
  for (const Unit& unit : units_) dwarf_dealloc_die(unit.die);
  dwarf_object_finish(handle_);
}

void Dwarf::find_units(bool in_info) {
  Unit unit{.dwarf = this};
  Dwarf_Sig8 signature{};
  Dwarf_Unsigned type_offset = 0;
  Dwarf_Unsigned next = 0;
  Dwarf_Half kind = 0;
  Dwarf_Half offset_size = 0;  // libdwarf reads this one back, so it cannot be left out
  for (Dwarf_Unsigned start = 0;
       ask(dwarf_next_cu_header_e, handle_, in_info, &unit.die, nullptr, &unit.version, nullptr,
           &unit.address_size, &offset_size, nullptr, &signature, &type_offset, &next, &kind);
       start = next) {
    if (unit.address_size != sections_.address_size) fail("a unit is for another machine");
    if (kind == DW_UT_type || kind == DW_UT_split_type) {
      signed_types_[std::bit_cast<std::uint64_t>(signature)] = {units_.size(), start + type_offset};
    }
    unit.offset = start;
    units_.push_back(unit);
  }
}

bool Dwarf::next_batch(std::size_t entries) {
  free(entries_);
  free(borrowed_);
  batch_start_ = batch_end_;
  while (batch_end_ < units_.size() && entries_.size() < entries) {
    read(units_[batch_end_++], entries_);
  }
  return batch_start_ < batch_end_;
}

double Dwarf::share_read() const {
  const std::size_t info = sections_.named(".debug_info").size();
  const std::size_t all = info + sections_.named(".debug_types").size();
  if (batch_end_ == units_.size()) return 1;
  return static_cast<double>(units_[batch_end_].offset + (batch_end_ < info_units_ ? 0 : info)) /
         static_cast<double>(all);
}

std::span<const Unit> Dwarf::units() const {
  return std::span(units_).subspan(batch_start_, batch_end_ - batch_start_);
}

void Dwarf::read(Unit& unit, std::deque<Entry>& store) const {
  Dwarf_Half tag = 0;
  ask(dwarf_tag, unit.die, &tag);
  unit.store = &store;
  unit.first = store.size();
  unit.root = &add_tree(unit.die, tag, unit, store);
  unit.end = store.size();
}

Entry& Dwarf::add_tree(Dwarf_Die die, Dwarf_Half tag, const Unit& unit,
                       std::deque<Entry>& store) const {
  const Nesting nesting;
  Dwarf_Off offset = 0;
  ask(dwarf_dieoffset, die, &offset);
  if (store.size() > unit.first && offset <= store.back().offset_) fail("its entries overlap");
  Entry& entry = store.emplace_back();
  entry.tag = tag;
  entry.unit = &unit;
  entry.die_ = die;
  entry.offset_ = offset;
  if (detail_ == Detail::types && tag == DW_TAG_enumeration_type) return entry;
  Dwarf_Die next = nullptr;
  for (bool found = ask(dwarf_child, die, &next); found;) {
    Dwarf_Die each = next;
    Dwarf_Half its_tag = 0;
    ask(dwarf_tag, each, &its_tag);
    const bool is_kept = detail_ == Detail::everything || !is_only_about_code(its_tag, tag);
    if (is_kept) {
      Entry& child = add_tree(each, its_tag, unit, store);
      child.parent = &entry;
      entry.children.push_back(&child);
    }
    found = ask(dwarf_siblingof_c, each, &next);
    if (!is_kept) dwarf_dealloc_die(each);
  }
  return entry;
}

void Dwarf::free(std::deque<Entry>& store) {
  for (const Entry& entry : store) {
    if (entry.attributes_ && !entry.attributes_->empty()) {
      for (Dwarf_Attribute each : *entry.attributes_) dwarf_dealloc_attribute(each);
      dwarf_dealloc(handle_, static_cast<void*>(entry.attributes_->data()), DW_DLA_LIST);
    }
    if (entry.parent != nullptr) dwarf_dealloc_die(entry.die_);
    if (entry.parent == nullptr) units_[entry.unit - units_.data()].root = nullptr;
  }
  store.clear();
}

const Entry& Dwarf::entry_in(const Unit& unit, Dwarf_Off offset) const {
  if (unit.root == nullptr) read(units_[&unit - units_.data()], borrowed_);
  const auto first = unit.store->begin() + static_cast<std::ptrdiff_t>(unit.first);
  const auto end = unit.store->begin() + static_cast<std::ptrdiff_t>(unit.end);
  const auto found = std::ranges::lower_bound(first, end, offset, {}, &Entry::offset_);
  if (found == end || found->offset_ != offset) fail("a reference leads to no entry");
  return *found;
}

const Entry& Dwarf::entry_at(Dwarf_Off offset) const {
  const std::span in_info(units_.data(), info_units_);
  return entry_in(*std::prev(std::ranges::upper_bound(in_info, offset, {}, &Unit::offset)), offset);
}

const Entry* Dwarf::type_signed(const Dwarf_Sig8& signature) const {
  const auto found = signed_types_.find(std::bit_cast<std::uint64_t>(signature));
  if (found == signed_types_.end()) fail("a type's unit is missing");
  return &entry_in(units_[found->second.unit], found->second.offset);
}

}  // namespace cachewalk::debug_info
