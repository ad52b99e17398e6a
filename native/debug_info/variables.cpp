#include "debug_info/variables.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/text.hpp"

namespace cachewalk::debug_info {
namespace {

// Clang keeps the statics of a function that was inlined everywhere in an entry with no name, which
// nothing ties to that function. They are listed as globals.
bool is_in_function(const Entry& entry) {
  for (const Entry* each = entry.parent; each != nullptr; each = each->parent) {
    if (each->tag == DW_TAG_subprogram) return !each->name().empty();
  }
  return false;
}

bool is_in_template(const Entry& entry) {
  for (const Entry* each = entry.parent; each != nullptr; each = each->parent) {
    if (each->is_record() && each->name().ends_with('>')) return true;
  }
  return false;
}

// A compiler calls `this` and some structured bindings artificial too, but gives its own variables
// reserved names.
bool is_the_compilers(const Entry& variable) {
  return variable.name().empty() || (variable.name().starts_with('_') && variable.is_artificial());
}

// The parameters of a pack share a name. They become args#0, args#1 and so on, as in gdb.
void number_packs(std::vector<Variable>& list) {
  for (auto first = list.begin(); first != list.end();) {
    const auto end = std::find_if(first + 1, list.end(), [&](const Variable& each) {
      return !each.is_parameter || each.name != first->name;
    });
    for (auto each = first; end - first > 1 && each != end; ++each) {
      each->name += cat("#", each - first);
    }
    first = end;
  }
}

}  // namespace

std::vector<Location> Variables::whereabouts(const Entry& entry) {
  if (entry.has(DW_AT_location)) return locations_of(entry, DW_AT_location);
  const auto value = entry.holder_of(DW_AT_const_value).constant(DW_AT_const_value);
  if (!value || !types_.is_integer(types_.number_of(entry.type()))) return {};
  return {{{}, constant_expression(static_cast<std::int64_t>(*value))}};
}

std::vector<Variable> Variables::globals(const Dwarf& dwarf) {
  std::vector<Variable> list;
  std::set<std::pair<std::string, Expression>> seen;
  for (const Entry& entry : dwarf.entries()) {
    if (entry.tag != DW_TAG_variable && entry.tag != DW_TAG_member) continue;
    if (is_in_function(entry)) continue;
    // A template's constants are its own workings, and there is a set for each instance.
    const bool is_stored = entry.has(DW_AT_location);
    if (!is_stored && (!entry.has(DW_AT_const_value) || is_in_template(entry))) continue;
    if (!files_.is_declared_in_own_file(entry) || is_the_compilers(entry)) continue;
    std::vector<Location> locations = whereabouts(entry);
    const std::string& name = names_.qualified(entry);
    if (locations.empty() || !seen.emplace(name, locations[0].expression).second) continue;
    list.push_back({name, types_.number_of(entry.type()), files_.declared_at(entry), false,
                    std::move(locations)});
  }
  // A constant whose address is taken is described twice: by its value, and where it is stored.
  const auto is_value = [](const Variable& each) {
    return each.locations[0].expression[0] == DW_OP_consts;
  };
  std::set<std::string> stored;
  for (const Variable& each : list) {
    if (!is_value(each)) stored.insert(each.name);
  }
  std::erase_if(list, [&](const Variable& each) {
    return each.type == 0 || (is_value(each) && stored.contains(each.name));
  });
  std::ranges::stable_sort(
      list, {}, [](const Variable& each) { return std::pair(each.place.file, each.place.line); });
  return list;
}

std::vector<Variable> Variables::of_scope(const Entry& scope, Place start) {
  std::vector<Variable> list;
  for (const Entry* child : scope.children) {
    if (child->tag == DW_TAG_formal_parameter) add_local(*child, start, list);
  }
  number_packs(list);
  // A function that is inlined anywhere keeps its statics with the original.
  if (const Entry* original = scope.reference(DW_AT_abstract_origin)) {
    for (const Entry* child : original->children) {
      if (child->tag != DW_TAG_variable || !child->has(DW_AT_location)) continue;
      add_local(*child, start, list);
    }
  }
  for (const Entry* child : scope.children) {
    if (child->tag == DW_TAG_variable) add_local(*child, start, list);
  }
  return list;
}

void Variables::add_local(const Entry& entry, Place start, std::vector<Variable>& list) {
  if (is_the_compilers(entry) || entry.flag(DW_AT_declaration)) return;
  Variable variable{std::string(entry.name()), types_.number_of(entry.type()),
                    files_.declared_at(entry), entry.tag == DW_TAG_formal_parameter,
                    whereabouts(entry)};
  const bool was_dropped = variable.locations.empty() && entry.block(DW_AT_location);
  if (variable.type == 0 || was_dropped) return;
  if (variable.place.file == 0) variable.place = list.empty() ? start : list.back().place;
  if (variable.name == "this" && add_captures(entry, variable, list)) return;
  add_length(entry, variable);
  list.push_back(std::move(variable));
}

// A lambda's body names what it has captured, where DWARF has only a pointer to the closure.
bool Variables::add_captures(const Entry& self, const Variable& pointer,
                             std::vector<Variable>& list) {
  const Entry* closure = bare_type(bare_type(self.type())->type());
  if (closure == nullptr || !is_lambda(*closure)) return false;
  const bool is_in_frame =
      pointer.locations.size() == 1 && pointer.locations[0].expression[0] == DW_OP_fbreg;
  std::vector<Variable> captures;
  for (const Entry* member : closure->children) {
    if (member->tag != DW_TAG_member || member->name().empty()) continue;
    if (!is_in_frame) return false;
    const auto& [code, expression] = pointer.locations[0];
    const std::uint64_t offset = member->constant(DW_AT_data_member_location).value_or(0);
    const std::string name(member->name() == "__this" ? "this" : member->name());
    captures.push_back({name,
                        types_.number_of(member->type()),
                        pointer.place,
                        true,
                        {{code, through_pointer(expression, offset)}}});
  }
  list.insert(list.end(), captures.begin(), captures.end());
  return true;
}

void Variables::add_length(const Entry& entry, Variable& variable) {
  const Entry* array = bare_type(entry.type());
  if (array->tag != DW_TAG_array_type || array->children.empty()) return;
  const Entry* count = array->children[0]->reference(DW_AT_count);
  if (count == nullptr) return;
  // In an inlined function the type names the original's variable, and not this copy's.
  for (const Entry* sibling : entry.parent->children) {
    if (sibling->reference(DW_AT_abstract_origin) == count) count = sibling;
  }
  const std::vector<Location> lengths = whereabouts(*count);
  if (lengths.empty()) return;
  // There is room for one location, so the array is shown only where that one holds.
  const Location& longest = *std::ranges::max_element(
      lengths, {}, [](const Location& each) { return each.code.to - each.code.from; });
  variable.length = longest.expression;
  if (longest.code.to == 0) return;
  for (auto& [code, expression] : variable.locations) {
    code = {std::max(code.from, longest.code.from),
            code.to == 0 ? longest.code.to : std::min(code.to, longest.code.to)};
  }
  std::erase_if(variable.locations,
                [](const Location& each) { return each.code.from >= each.code.to; });
}

}  // namespace cachewalk::debug_info
