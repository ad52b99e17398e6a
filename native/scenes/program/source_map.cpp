// From a program's debug information to what the machine needs of it.
#include <algorithm>

#include "engine/text.hpp"
#include "scenes/program/locations.hpp"
#include "scenes/program/program.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr std::size_t most_global_pointers = 32;
// A dangling pointer is looked for in a variable up to this size: an iterator, a span or a view.
constexpr std::uint32_t largest_handle = 8;

// Whether a compiler would have to keep it in memory. A union's array, such as a short string's, is
// no reason.
bool holds_array(const Type& type) {
  if (type.kind == TypeKind::array) return true;
  const std::string_view family = type.family;
  if (type.form == Type::Form::overlapping) return false;
  if (family.starts_with("std::") && family != "std::array" && family != "std::bitset")
    return false;
  return std::ranges::any_of(type.fields,
                             [](const Field& each) { return holds_array(*each.type); });
}

void add_pointers(const Type& type, std::uint32_t at, std::vector<std::uint32_t>& pointers) {
  if (type.kind == TypeKind::pointer) pointers.push_back(at);
  if (type.size > largest_handle) return;
  for (const Field& field : type.fields) add_pointers(*field.type, at + field.offset, pointers);
}

class SourceMapper {
 public:
  explicit SourceMapper(Program& program)
      : program_(program), map_(program.source_map), layouts_(program.scopes.size()) {}

  void map(const std::vector<CodeRow>& rows) {
    for (std::uint32_t index = 1; index < program_.declarations.size(); ++index)
      add_variable(index);
    for (Scope& scope : program_.scopes) {
      scope.sees_varying_array |= program_.scopes[scope.parent].sees_varying_array;
    }
    for (const CodeRow& row : rows) {
      map_.rows.push_back({row.address, site_of(row), layout_of(row.scope)});
    }
  }

 private:
  std::uint32_t layout_of(std::uint32_t scope) {
    const std::uint32_t root = program_.scopes[scope].root;
    if (layouts_[root] != 0) return layouts_[root];
    const auto local = local_number(program_.scopes[root].frame_base);
    if (!local) return 0;
    map_.frames.push_back({*local});
    return layouts_[root] = static_cast<std::uint32_t>(map_.frames.size() - 1);
  }

  std::uint32_t tag(std::uint32_t index) {
    program_.cached.push_back(index);
    return program_.declarations[index].tag = static_cast<std::uint32_t>(program_.cached.size());
  }

  void add_global(std::uint32_t index, std::uint32_t address) {
    const Type& type = *program_.declarations[index].type;
    const auto place = std::ranges::upper_bound(map_.globals, address, {}, &machine::Area::address);
    map_.globals.insert(place, {address, type.size, tag(index)});
    if (map_.global_pointers.size() < most_global_pointers) {
      add_pointers(type, address, map_.global_pointers);
    }
  }

  void add_variable(std::uint32_t index) {
    Declaration& variable = program_.declarations[index];
    Scope& scope = program_.scopes[variable.scope];
    const bool is_own = variable.line.file == nullptr || !variable.line.file->is_library;
    const Expression nowhere;
    const Expression& location =
        variable.places.size() == 1 ? variable.places[0].location : nowhere;
    if (const auto address = fixed_address(location); address || variable.scope == 0) {
      if (!is_own || variable.places.empty()) return;
      if (variable.scope != 0)
        variable.name = cat(program_.scopes[scope.root].name, "::", variable.name);
      program_.globals.push_back(index);
      if (address) add_global(index, *address);
      return;
    }
    // In the order of the source, which is not always the compiler's.
    auto place = scope.variables.end();
    while (!variable.is_parameter && place != scope.variables.begin() &&
           program_.declarations[place[-1]].line.number > variable.line.number) {
      --place;
    }
    scope.variables.insert(place, index);
    // Stepping into the library changes no count, and no address.
    const SourceFile* const home = program_.scopes[scope.root].line.file;
    if (!is_own || (home != nullptr && home->is_library)) return;
    if (!variable.length.empty()) {
      scope.sees_varying_array = true;
      tag(index);
    }
    const auto offset = frame_offset(location);
    const std::uint32_t layout = layout_of(variable.scope);
    if (!offset || layout == 0) return;
    machine::FrameLayout& frame = map_.frames[layout];
    if (holds_array(*variable.type))
      frame.arrays.push_back({*offset, variable.type->size, tag(index)});
    add_pointers(*variable.type, *offset, frame.pointers);
  }

  std::uint32_t number_of(SourceLine line) {
    std::uint32_t& number = lines_[{line.file, line.number}];
    if (number == 0) {
      number = static_cast<std::uint32_t>(program_.lines.size());
      program_.lines.push_back(line);
    }
    return number;
  }

  std::uint32_t own_line(SourceLine line, std::uint32_t scope) {
    for (; line.file == nullptr || line.file->is_library; scope = program_.scopes[scope].parent) {
      const Scope& around = program_.scopes[scope];
      if (around.parent == 0) return 0;
      if (around.kind == Scope::Kind::inlined) line = around.line;
    }
    return number_of(line);
  }

  std::uint32_t site_of(const CodeRow& row) {
    if (row.scope == 0) return 0;
    if (row.line.number == 0) return machine::SourceMap::same_site;
    const std::uint32_t line = number_of(row.line);
    std::uint32_t& site = sites_[{line, row.scope}];
    if (site != 0) return site;
    const std::string_view text = row.line.file->line(row.line.number);
    const std::string_view code = trimmed(text.substr(0, text.find("//")));
    map_.sites.push_back({line, own_line(row.line, row.scope), program_.scopes[row.scope].depth,
                          code == "}" || code == "};" || code == "} else {",
                          program_.scopes[row.scope].sees_varying_array});
    program_.site_scopes.push_back(row.scope);
    return site = static_cast<std::uint32_t>(map_.sites.size() - 1);
  }

  Program& program_;
  machine::SourceMap& map_;
  std::vector<std::uint32_t> layouts_;  // by outermost scope
  std::map<std::pair<const SourceFile*, std::uint32_t>, std::uint32_t> lines_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> sites_;
};

}  // namespace

void map_source(Program& program, const std::vector<CodeRow>& rows) {
  SourceMapper(program).map(rows);
}

}  // namespace cachewalk::program_scene
