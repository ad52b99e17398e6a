#include "debug_info/names.hpp"

#include <algorithm>
#include <utility>

#include "debug_info/spelling.hpp"
#include "engine/text.hpp"

namespace cachewalk::debug_info {
namespace {

bool is_inline_namespace(const Entry& entry) {
  return entry.tag == DW_TAG_namespace &&
         (entry.name().empty() || entry.flag(DW_AT_export_symbols) ||
          is_version_namespace(entry.name()));
}

// The class or named namespace that it is in, if any.
const Entry* owner_of(const Entry& entry) {
  const Entry* owner = entry.declaration().parent;
  while (owner != nullptr && is_inline_namespace(*owner)) owner = owner->parent;
  return owner != nullptr && (owner->is_record() || owner->tag == DW_TAG_namespace) ? owner
                                                                                    : nullptr;
}

bool is_namespace_std(const Entry* entry) {
  return entry != nullptr && entry->tag == DW_TAG_namespace && entry->name() == "std";
}

// A type with no name of its own takes that of a typedef beside it.
std::string_view given_name(const Entry& entry) {
  const std::string_view name = entry.name();
  if (!name.empty() || entry.parent == nullptr) return name;
  if (is_lambda(entry)) return "lambda";
  if (const Entry* alias = entry.naming_typedef()) return alias->name();
  if (entry.tag == DW_TAG_enumeration_type) return "unnamed enum";
  if (entry.tag == DW_TAG_union_type) return "unnamed union";
  return entry.is_record() ? "unnamed struct" : "unnamed";
}

bool is_pointer_like(const Entry& type) {
  return type.tag == DW_TAG_pointer_type || type.tag == DW_TAG_ptr_to_member_type ||
         type.tag == DW_TAG_reference_type || type.tag == DW_TAG_rvalue_reference_type;
}

}  // namespace

const Entry* bare_type(const Entry* type) {
  if (type == nullptr) return nullptr;
  switch (type->tag) {
    case DW_TAG_typedef:
    case DW_TAG_template_alias:
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type: {
      const Nesting nesting;
      return bare_type(type->type());
    }
    default:
      // A stub stands for a type that has a unit of its own.
      const Entry* whole = type->reference(DW_AT_signature);
      return whole != nullptr ? whole : type;
  }
}

// DWARF has no mark for one. It is a class with no name, and no function but its call operator.
bool is_lambda(const Entry& type) {
  if (type.tag != DW_TAG_class_type || !type.name().empty()) return false;
  return !type.flag(DW_AT_export_symbols) &&
         std::ranges::all_of(type.children, [](const Entry* child) {
           return child->tag != DW_TAG_subprogram || child->is_artificial() ||
                  child->name().starts_with("operator");
         });
}

std::vector<const Entry*> template_parameters(const Entry& entry) {
  std::vector<const Entry*> parameters;
  for (const Entry* child : entry.children) {
    if (child->tag == DW_TAG_GNU_template_parameter_pack) {
      parameters.insert(parameters.end(), child->children.begin(), child->children.end());
    } else if (child->tag == DW_TAG_template_type_parameter ||
               child->tag == DW_TAG_template_value_parameter ||
               child->tag == DW_TAG_GNU_template_template_param) {
      parameters.push_back(child);
    }
  }
  return parameters;
}

std::vector<const Entry*> dimensions_of(const Entry& array) {
  std::vector<const Entry*> dimensions = array.children;
  std::erase_if(dimensions, [](const Entry* child) { return child->tag != DW_TAG_subrange_type; });
  return dimensions;
}

std::optional<std::uint64_t> length_of(const Entry& dimension) {
  if (const auto count = dimension.constant(DW_AT_count)) return count;
  const std::optional<std::uint64_t> last = dimension.constant(DW_AT_upper_bound);
  // For a length of 0 the last index is -1, in a 32-bit binary too.
  if (last == 0xffffffff && dimension.unit->address_size == 4) return 0;
  return last ? std::optional(*last + 1) : std::nullopt;
}

std::string family_of(const Entry& entry) {
  const Nesting nesting;
  const std::string_view stem = split_template(given_name(entry)).stem;
  const Entry* owner = owner_of(entry);
  return owner != nullptr && !is_lambda(entry) ? cat(family_of(*owner), "::", stem)
                                               : std::string(stem);
}

const Entry* Names::seen_through(const Entry* type) const {
  const Nesting nesting;
  const Entry* const bare = bare_type(type);
  if (spelling_ == Spelling::brief || type == bare) return bare;
  return type->tag == DW_TAG_typedef ? type : seen_through(type->type());
}

std::string Names::of_type(const Entry* type, const std::string& declarator) {
  const Nesting nesting;
  if (type == nullptr) return "void" + declarator;
  if (is_pointer_like(*type)) return of_pointer(*type, declarator);
  if (spelling_ == Spelling::as_declared && type->tag == DW_TAG_typedef) {
    return qualified(*type) + declarator;
  }
  const Entry* const bare = bare_type(type);
  if (type->tag == DW_TAG_const_type) {
    const Entry* const inner = seen_through(type->type());
    if (inner != nullptr && is_pointer_like(*inner)) return of_type(inner, " const" + declarator);
    const std::string name = of_type(type->type(), declarator);
    return name.starts_with("const ") ? name : "const " + name;
  }
  if (type->has(DW_AT_signature)) return of_type(bare, declarator);
  if (bare != type) return of_type(type->type(), declarator);
  if (type->tag == DW_TAG_subroutine_type) return of_function_type(*type, declarator);
  if (type->tag != DW_TAG_array_type) return qualified(*type) + declarator;
  std::string bounds;
  for (const Entry* dimension : dimensions_of(*type)) {
    const std::optional<std::uint64_t> count = length_of(*dimension);
    bounds += count ? cat("[", *count, "]") : "[]";
  }
  return of_type(type->type(), declarator + bounds);
}

std::string Names::of_pointer(const Entry& pointer, const std::string& declarator) {
  std::string mark = pointer.tag == DW_TAG_reference_type          ? "&"
                     : pointer.tag == DW_TAG_rvalue_reference_type ? "&&"
                                                                   : "*";
  const Entry* target = seen_through(pointer.type());
  const bool needs_brackets = target != nullptr && (target->tag == DW_TAG_array_type ||
                                                    target->tag == DW_TAG_subroutine_type);
  if (const Entry* owner = pointer.reference(DW_AT_containing_type)) {
    mark = cat(needs_brackets ? "" : " ", of_type(owner), "::*");
  }
  return of_type(pointer.type(),
                 needs_brackets ? cat("(", mark, declarator, ")") : mark + declarator);
}

std::string Names::of_function_type(const Entry& function, const std::string& declarator) {
  std::string parameters;
  for (const Entry* parameter : function.children) {
    if (parameter->is_artificial()) continue;
    if (!parameters.empty()) parameters += ", ";
    parameters += parameter->tag == DW_TAG_formal_parameter ? of_type(parameter->type()) : "...";
  }
  return of_type(function.type(), cat(declarator, "(", parameters, ")"));
}

const std::string& Names::qualified(const Entry& entry) {
  if (const auto found = known_.find(&entry); found != known_.end()) return found->second;
  const Nesting nesting;
  const Entry* owner = owner_of(entry);
  std::string name;
  if (is_lambda(entry) || (owner != nullptr && is_lambda(*owner))) {
    name = "lambda";
  } else if (owner == nullptr || (is_namespace_std(owner) && spelling_ == Spelling::brief)) {
    name = unqualified(entry);
  } else {
    name = cat(qualified(*owner), "::", unqualified(entry));
  }
  return known_[&entry] = std::move(name);
}

std::string Names::unqualified(const Entry& entry) {
  const std::string_view name = given_name(entry);
  if (name == "decltype(nullptr)") return "nullptr_t";
  const TemplateName parts = split_template(name);
  if (!parts.has_list || name.starts_with("operator")) return readable(name);
  // The entries say which arguments are defaults, but only the text says how a value is written.
  const std::vector<const Entry*> parameters = template_parameters(entry.declaration());
  const bool is_described = parameters.size() == parts.arguments.size();
  std::size_t count = parts.arguments.size();
  while (is_described && count > 1 && parameters[count - 1]->flag(DW_AT_default_value)) --count;
  std::vector<std::string> arguments;
  for (std::size_t index = 0; index < count; ++index) {
    const bool is_type = is_described && parameters[index]->tag == DW_TAG_template_type_parameter;
    arguments.push_back(is_type && spelling_ == Spelling::brief ? of_type(parameters[index]->type())
                                                                : readable(parts.arguments[index]));
  }
  return join_template(parts.stem, std::move(arguments), is_namespace_std(owner_of(entry)));
}

}  // namespace cachewalk::debug_info
