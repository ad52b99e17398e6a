#include "debug_info/scopes.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

namespace cachewalk::debug_info {
namespace {

// What a stretch of code belongs to.
struct Owner {
  ScopeNumber scope = 0;
  // In code that was inlined from a function with no scope: the line in `scope` that called it.
  std::optional<Place> call;
};

// What an entry takes from those round it.
struct Surroundings {
  Owner owner;
  const Entry* function = nullptr;  // the one that is not inlined
  bool allocates = false;
};

bool is_start_up(const Entry& function) {
  return function.name().starts_with("__cxx_global_var_init");
}

// T, if the function is the standard library's for allocating a T.
const Entry* allocated_type(const Entry& function) {
  const std::string_view name = function.name();
  const bool allocates = name.starts_with("__libcpp_allocate<") ||
                         (name == "allocate" && family_of(function) == "std::allocator::allocate");
  const Entry* result = allocates ? bare_type(function.type()) : nullptr;
  return result != nullptr ? result->type() : nullptr;
}

class CodeReader {
 public:
  CodeReader(const Dwarf& dwarf, Names& names, Types& types, SourceFiles& files)
      : names_(names),
        types_(types),
        files_(files),
        variables_(names, types, files),
        table_(read_line_table(dwarf)) {
    // Every unit that uses an inline function describes it, and the linker keeps one copy.
    std::set<std::uint64_t> seen;
    for (const Entry& entry : dwarf.entries()) {
      if (entry.tag != DW_TAG_subprogram || !has_code(entry)) continue;
      const std::vector<Range> ranges = code_of(entry);
      if (ranges.empty() || !seen.insert(ranges[0].from).second) continue;
      add_call(entry, ranges, {.function = &entry});
    }
  }

  Code finish() {
    add_lines();
    std::ranges::sort(code_.allocations, {}, [](const Allocation& each) { return each.code.from; });
    return std::move(code_);
  }

 private:
  // Most are declarations, and this does not read their attributes.
  static bool has_code(const Entry& function) {
    Dwarf_Bool found = 0;
    ask(dwarf_hasattr, function.die(), DW_AT_low_pc, &found);
    return found != 0;
  }

  Place place_of(const LineRow& row) { return files_.place(*row.unit, row.file, row.line); }

  // The earliest listed line of that code.
  Place first_line(const std::vector<Range>& ranges) {
    Place first;
    for (const auto& [from, to] : ranges) {
      auto row = std::ranges::lower_bound(table_, from, {}, &LineRow::address);
      for (; row != table_.end() && row->address < to; ++row) {
        const Place place = place_of(*row);
        if (first.file == 0 || (place.file == first.file && place.line < first.line)) first = place;
      }
    }
    return first;
  }

  // Start-up code has no declaration, so it is known by its lines or by those of its calls.
  Place definition_of(const Entry& function, const std::vector<Range>& ranges) {
    if (!is_start_up(function)) {
      return function.is_artificial() ? Place{} : files_.declared_at(function);
    }
    for (const Entry* child : function.children) {
      if (child->tag != DW_TAG_inlined_subroutine) continue;
      if (const Place call = files_.called_at(*child); call.file != 0) return call;
    }
    return first_line(ranges);
  }

  ScopeNumber add_scope(Scope scope, const Surroundings& around) {
    std::vector<Location> base = locations_of(*around.function, DW_AT_frame_base);
    if (!base.empty()) scope.frame_base = std::move(base[0].expression);
    scope.parent = around.owner.scope;
    code_.scopes.push_back(std::move(scope));
    return code_.scopes.size();
  }

  void add_call(const Entry& call, const std::vector<Range>& ranges, Surroundings around) {
    const bool is_inlined = &call != around.function;
    if (const Entry* type = around.allocates ? nullptr : allocated_type(call)) {
      for (const Range range : ranges) code_.allocations.push_back({range, types_.number_of(type)});
      around.allocates = true;
    }
    Owner& owner = around.owner;
    const bool leaves_scope = owner.scope != 0 && !owner.call;
    if (leaves_scope) owner.call = files_.called_at(call);
    const Place definition = definition_of(call, ranges);
    if (definition.file != 0) {
      // On wasm a destructor returns `this`, which its source does not show.
      const TypeNumber result = call.name().starts_with('~') ? 0 : types_.number_of(call.type());
      owner = {add_scope({.kind = is_inlined ? "inlined" : "function",
                          .name = is_start_up(call) ? "start-up" : names_.qualified(call),
                          .place = is_inlined ? owner.call.value_or(Place{}) : definition,
                          .result = result,
                          .variables = variables_.of_scope(call, definition)},
                         around)};
    }
    if (definition.file != 0 || leaves_scope) assign(owners_, ranges, owner);
    add_children(call, around);
  }

  // A block with no variables of its own is not listed.
  void add_block(const Entry& block, Surroundings around) {
    const bool is_in_scope = around.owner.scope != 0 && !around.owner.call;
    const std::vector<Range> ranges = is_in_scope ? code_of(block) : std::vector<Range>{};
    if (!ranges.empty()) {
      std::vector<Variable> variables = variables_.of_scope(block, first_line(ranges));
      if (!variables.empty()) {
        around.owner = {add_scope({.kind = "block", .variables = std::move(variables)}, around)};
        assign(owners_, ranges, around.owner);
      }
    }
    add_children(block, around);
  }

  void add_children(const Entry& parent, const Surroundings& around) {
    for (const Entry* child : parent.children) {
      if (child->tag == DW_TAG_lexical_block) add_block(*child, around);
      if (child->tag != DW_TAG_inlined_subroutine) continue;
      const std::vector<Range> ranges = code_of(*child);
      if (!ranges.empty()) add_call(*child, ranges, around);
    }
  }

  // A row wherever the owner changes, and for each of the compiler's rows that has one.
  void add_lines() {
    auto row = table_.begin();
    for (auto each = std::next(owners_.begin()); each != owners_.end(); ++each) {
      const auto& [from, owner] = *each;
      while (row != table_.end() && row->address <= from) ++row;
      const auto next = std::next(each);
      if (owner.scope == 0 || next == owners_.end()) {
        code_.lines.push_back({from});
        continue;
      }
      const Place opening = owner.call              ? *owner.call
                            : row == table_.begin() ? Place{}
                                                    : place_of(*std::prev(row));
      code_.lines.push_back({from, opening, owner.scope});
      for (; row != table_.end() && row->address < next->first; ++row) {
        const Place place = owner.call ? *owner.call : place_of(*row);
        code_.lines.push_back({row->address, place, owner.scope});
      }
    }
  }

  Names& names_;
  Types& types_;
  SourceFiles& files_;
  Variables variables_;
  std::vector<LineRow> table_;
  std::map<std::uint64_t, Owner> owners_{{0, {}}};  // each from its address to the next
  Code code_;
};

}  // namespace

Code read_code(const Dwarf& dwarf, Names& names, Types& types, SourceFiles& files) {
  return CodeReader(dwarf, names, types, files).finish();
}

}  // namespace cachewalk::debug_info
