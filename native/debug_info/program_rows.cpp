#include "debug_info/program_rows.hpp"

#include "debug_info/scopes.hpp"
#include "engine/table.hpp"

namespace cachewalk::debug_info {
namespace {

std::string in_hexadecimal(const Expression& expression) {
  std::string text;
  for (const std::uint8_t byte : expression) text += bare_hex(byte, 2);
  return text;
}

void write_type(std::string& rows, const TypeLayout& type) {
  write_row(rows, {"type", type.kind, type.name, type.size, type.element, type.family});
  for (const auto& [name, offset, number, bit_offset, bit_width] : type.members) {
    write_row(rows, {"member", name, offset, number, bit_offset, bit_width});
  }
  for (const TypeNumber argument : type.arguments) write_row(rows, {"argument", argument});
  for (const auto& [name, number] : type.values) write_row(rows, {"value", name, number});
}

void write_variables(std::string& rows, const std::vector<Variable>& variables) {
  for (const Variable& each : variables) {
    write_row(rows, {"variable", each.name, each.type, each.place.file, each.place.line,
                     each.is_parameter ? "parameter" : "local"});
    for (const auto& [code, expression] : each.locations) {
      write_row(rows, {"where", code.from, code.to, in_hexadecimal(expression)});
    }
    if (!each.length.empty()) write_row(rows, {"length", in_hexadecimal(each.length)});
  }
}

}  // namespace

std::string program_rows(const Dwarf& dwarf, SourceFiles& files) {
  Names names;
  Types types(dwarf, names, files);
  const std::vector<Variable> globals = Variables(names, types, files).globals(dwarf);
  const Code code = read_code(dwarf, names, types, files);
  types.add_derived_classes();

  std::string rows;
  for (const TypeLayout& type : types.complete()) write_type(rows, type);
  write_variables(rows, globals);
  for (const Scope& scope : code.scopes) {
    write_row(rows, {"scope", scope.parent, scope.kind, scope.name, scope.place.file,
                     scope.place.line, scope.result, in_hexadecimal(scope.frame_base)});
    write_variables(rows, scope.variables);
  }
  for (const auto& [address, place, scope] : code.lines) {
    write_row(rows, {"line", address, place.file, place.line, scope});
  }
  for (const auto& [range, type] : code.allocations) {
    write_row(rows, {"allocates", range.from, range.to, type});
  }
  return rows;
}

}  // namespace cachewalk::debug_info
