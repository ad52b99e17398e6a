#include "debug_info/types.hpp"

#include <algorithm>
#include <utility>

#include "engine/text.hpp"

namespace cachewalk::debug_info {
namespace {

// Their insides lead to dozens of types, and say nothing about the program's data.
bool is_stream(std::string_view family) {
  if (family == "std::ios_base" || family == "std::locale") return true;
  return family.starts_with("std::basic_") &&
         (family.ends_with("stream") || family.ends_with("buf") || family.ends_with("_ios"));
}

}  // namespace

std::string_view kind_of_base_type(const Entry& type) {
  if (type.name() == "char" || type.name() == "char8_t") return "char";
  switch (type.constant(DW_AT_encoding).value_or(0)) {
    case DW_ATE_boolean:
      return "bool";
    case DW_ATE_float:
      return "real";
    case DW_ATE_signed:
    case DW_ATE_signed_char:
      return "signed";
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF:
      return "unsigned";
    default:
      return "raw";
  }
}

TypeNumber Types::number_of(const Entry* type) {
  type = bare_type(type);
  if (type == nullptr) return 0;
  if (const auto found = by_entry_.find(type); found != by_entry_.end()) return found->second;
  const Nesting nesting;
  const TypeNumber number = describe(*type);
  return by_entry_[type] = number;
}

bool Types::is_integer(TypeNumber type) const {
  const std::string_view kind = type == 0 ? "" : layouts_[type - 1].kind;
  return kind == "signed" || kind == "unsigned" || kind == "char" || kind == "bool";
}

void Types::add_derived_classes() {
  const auto is_base = [](const Entry* child) { return child->tag == DW_TAG_inheritance; };
  for (const Entry& entry : dwarf_.entries()) {
    if (!entry.is_record() || std::ranges::none_of(entry.children, is_base)) continue;
    if (files_.declared_at(entry).file != 0 && !family_of(entry).starts_with("std::")) {
      number_of(&entry);
    }
  }
}

const std::deque<TypeLayout>& Types::complete() {
  for (; !unopened_.empty(); unopened_.pop_front()) {
    const auto [number, record] = unopened_.front();
    layouts_[number - 1].members = members_of(*record);
  }
  return layouts_;
}

TypeNumber Types::add(TypeLayout layout, const std::string& distinction) {
  const auto [found, is_new] = by_key_.try_emplace(
      cat(layout.kind, " ", layout.name, " ", layout.size, " ", layout.element, " ", distinction),
      layouts_.size() + 1);
  if (is_new) layouts_.push_back(std::move(layout));
  return found->second;
}

TypeNumber Types::describe(const Entry& type) {
  if (type.is_record()) return describe_record(type);
  if (type.tag == DW_TAG_array_type) return describe_array(type);
  if (type.tag == DW_TAG_enumeration_type) return describe_enum(type);
  const std::uint64_t address_size = type.unit->address_size;
  const std::string name = names_.of_type(&type);
  const Entry* target = bare_type(type.type());
  const bool leads_to_code = target != nullptr && target->tag == DW_TAG_subroutine_type;
  switch (type.tag) {
    case DW_TAG_base_type:
      return add({kind_of_base_type(type), name, type.byte_size()});
    case DW_TAG_pointer_type:
    case DW_TAG_unspecified_type:
      return add({"pointer", name, address_size, leads_to_code ? 0 : number_of(target)});
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
      return add({"reference", name, address_size, leads_to_code ? 0 : number_of(target)});
    case DW_TAG_ptr_to_member_type:
      return add({"raw", name, (leads_to_code ? 2 : 1) * address_size});
    default:
      return add({"raw", name, type.byte_size()});
  }
}

TypeNumber Types::describe_array(const Entry& array) {
  const Entry* const innermost = bare_type(array.type());
  TypeNumber number = number_of(innermost);
  if (number == 0) number = add({"raw", "void"});
  const std::vector<const Entry*> dimensions = dimensions_of(array);
  std::string bounds;
  for (std::size_t index = dimensions.size(); index-- > 0;) {
    const std::optional<std::uint64_t> count = dimensions[index]->constant(DW_AT_count);
    bounds.insert(0, count ? cat("[", *count, "]") : "[]");
    const std::string name = names_.of_type(innermost, bounds);
    const std::uint64_t size = count.value_or(0) * layouts_[number - 1].size;
    number = index > 0 && !count ? add({"raw", name}) : add({"array", name, size, number});
  }
  return number;
}

TypeNumber Types::describe_enum(const Entry& type) {
  const TypeNumber underlying = number_of(type.type());
  const std::string_view kind = underlying == 0 ? "" : layouts_[underlying - 1].kind;
  TypeLayout layout{kind == "unsigned" || kind == "bool" ? "unsigned" : "signed",
                    names_.qualified(type), type.byte_size()};
  if (layout.size == 0 && underlying != 0) layout.size = layouts_[underlying - 1].size;
  if (layout.size == 0) layout.kind = "raw";
  for (const Entry* child : type.children) {
    const std::optional<std::uint64_t> number = child->constant(DW_AT_const_value);
    if (number) layout.values.push_back({child->name(), static_cast<std::int64_t>(*number)});
  }
  return add(std::move(layout), identity_of(type));
}

TypeNumber Types::describe_record(const Entry& record) {
  TypeLayout layout{record.tag == DW_TAG_union_type ? "union" : "struct", names_.qualified(record),
                    record.byte_size(), 0, family_of(record)};
  const bool is_declared_only = record.flag(DW_AT_declaration);
  if (const Entry* definition = is_declared_only ? definition_of(record) : nullptr) {
    return number_of(definition);
  }
  if (is_declared_only || is_stream(layout.family)) {
    layout.kind = "raw";
    return add(std::move(layout));
  }
  for (const Entry* parameter : template_parameters(record)) {
    if (parameter->tag != DW_TAG_template_type_parameter) continue;
    layout.arguments.push_back(number_of(parameter->type()));
  }
  // A class inside a template differs with the template's arguments.
  std::string identity = identity_of(record);
  for (const Entry* owner = &record; owner != nullptr && owner->is_record();
       owner = owner->parent) {
    for (const Entry* parameter : template_parameters(*owner)) {
      if (parameter->tag != DW_TAG_template_type_parameter) continue;
      identity += cat(" ", number_of(parameter->type()));
    }
  }
  // One unit describes a type once, so those that it cannot tell apart here still differ.
  const int earlier = namesakes_[cat(reinterpret_cast<std::uintptr_t>(record.unit), identity)]++;
  const std::size_t count = layouts_.size();
  const TypeNumber number = add(std::move(layout), cat(identity, " ", earlier));
  if (number > count) unopened_.emplace_back(number, &record);
  return number;
}

// Equal for the copies of a type in several units.
std::string Types::identity_of(const Entry& type) {
  std::string identity =
      cat(" ", files_.path_of(type), ":", type.constant(DW_AT_decl_line).value_or(0));
  for (const Entry* each = &type; each->parent != nullptr; each = each->parent) {
    identity.append(" ").append(each->name());
  }
  return identity;
}

const Entry* Types::definition_of(const Entry& declaration) {
  if (dwarf_.units().size() == 1) return nullptr;
  if (definitions_.empty()) {
    for (const Entry& entry : dwarf_.entries()) {
      if (entry.is_record() && !entry.flag(DW_AT_declaration) && !entry.name().empty()) {
        definitions_.emplace(entry.name(), &entry);
      }
    }
  }
  const auto has_same_owners = [](const Entry* a, const Entry* b) {
    for (; a->parent != nullptr && b->parent != nullptr; a = a->parent, b = b->parent) {
      if (a->name() != b->name()) return false;
    }
    return a->parent == b->parent;
  };
  for (auto [each, end] = definitions_.equal_range(declaration.name()); each != end; ++each) {
    if (has_same_owners(each->second, &declaration)) return each->second;
  }
  return nullptr;
}

std::vector<Member> Types::members_of(const Entry& record) {
  std::vector<Member> members;
  for (const Entry* child : record.children) {
    if (child->tag != DW_TAG_member && child->tag != DW_TAG_inheritance) continue;
    // The offset of a virtual base is an expression, to be worked out for each object.
    if (child->flag(DW_AT_declaration) || child->block(DW_AT_data_member_location)) continue;
    const std::uint64_t bits = child->constant(DW_AT_data_bit_offset).value_or(0);
    const std::uint64_t offset = child->constant(DW_AT_data_member_location).value_or(bits / 8);
    const std::uint64_t width = child->constant(DW_AT_bit_size).value_or(0);
    const TypeNumber type = number_of(child->type());
    if (type != 0) members.push_back({child->name(), offset, type, bits % 8, width});
  }
  return members;
}

}  // namespace cachewalk::debug_info
