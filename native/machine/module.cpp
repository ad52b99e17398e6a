#include "machine/module.hpp"

#include <algorithm>

namespace cachewalk::machine {
namespace {

enum class Section : std::uint8_t {
  types = 1,
  imports = 2,
  functions = 3,
  globals = 6,
  exports = 7,
  elements = 9,
  code = 10,
  data = 11,
};

constexpr std::uint32_t most_signatures = 10'000;
constexpr std::uint32_t most_parameters = 1000;
constexpr std::uint32_t largest_table = 1'000'000;

std::uint64_t read_constant(ByteReader& in) {
  const std::uint8_t opcode = in.byte();
  const std::int64_t value = in.signed_number();
  if ((opcode != 0x41 && opcode != 0x42) || in.byte() != 0x0b)
    fail_damaged("a constant is not one");
  return opcode == 0x41 ? static_cast<std::uint32_t>(value) : static_cast<std::uint64_t>(value);
}

void read_signature(Module& module, ByteReader& in) {
  if (in.byte() != 0x60 || module.signatures.size() == most_signatures) {
    fail_damaged("a type is not a function's");
  }
  Signature signature{in.take(in.number()), in.take(in.number())};
  if (signature.results.size() > 1) fail_damaged("a function has several results");
  if (signature.parameters.size() > most_parameters) fail_damaged("a type is too long");
  const auto same = std::ranges::find_if(module.signatures, [&](const Signature& other) {
    return std::ranges::equal(other.parameters, signature.parameters) &&
           std::ranges::equal(other.results, signature.results);
  });
  signature.identity = static_cast<std::uint32_t>(same - module.signatures.begin());
  module.signatures.push_back(signature);
}

void read_import(Module& module, ByteReader& in) {
  in.name();
  const std::string_view name = in.name();
  if (in.byte() != 0) fail_damaged("it imports more than functions");
  module.functions.push_back({in.number(), name, true});
}

void read_export(Module& module, ByteReader& in) {
  const std::string_view name = in.name();
  const std::uint8_t kind = in.byte();
  const std::uint32_t index = in.number();
  if (kind == 0 && !item(module.functions, index).is_imported) module.functions[index].name = name;
  if (kind == 0 && name == "_start") module.start = index;
  if (kind == 3 && name == "__data_end") {
    module.data_end = static_cast<std::uint32_t>(item(module.globals, index));
  }
}

std::uint32_t read_place(ByteReader& in) {
  if (in.number() != 0) fail_damaged("a segment has no place");
  return static_cast<std::uint32_t>(read_constant(in));
}

void read_elements(Module& module, ByteReader& in) {
  const std::size_t first = read_place(in);
  const std::size_t count = in.count();
  if (first > largest_table) fail_damaged("its table of functions is too long");
  module.table.resize(std::max(module.table.size(), first + count), Module::no_function);
  for (std::size_t i = first; i < first + count; ++i) {
    module.table[i] = in.number();
    item(module.functions, module.table[i]);
  }
}

void read_section(Module& module, Section section, ByteReader in) {
  auto next_body = static_cast<std::size_t>(
      std::ranges::count(module.functions, true, &Module::Function::is_imported));
  for (std::uint32_t left = in.count(); left > 0; --left) {
    if (section == Section::types) {
      read_signature(module, in);
    } else if (section == Section::imports) {
      read_import(module, in);
    } else if (section == Section::functions) {
      module.functions.push_back({in.number()});
    } else if (section == Section::globals) {
      in.take(2);
      module.globals.push_back(read_constant(in));
    } else if (section == Section::exports) {
      read_export(module, in);
    } else if (section == Section::elements) {
      read_elements(module, in);
    } else if (section == Section::code) {
      Module::Function& function = item(module.functions, next_body++);
      const std::uint32_t size = in.number();
      function.address = in.offset();
      function.body = in.take(size);
    } else if (section == Section::data) {
      const std::uint32_t address = read_place(in);
      module.data.push_back({address, in.take(in.number())});
    }
  }
}

}  // namespace

std::uint8_t slots_of_type(std::uint8_t value_type) {
  if (value_type < 0x7b || value_type > 0x7f) fail_damaged("a value is not a number");
  return value_type == 0x7b ? 2 : 1;
}

Module::Module(Bytes bytes) {
  ByteReader in(bytes);
  if (in.little_endian(8) != 0x00000001'6d736100) fail_damaged("its module is not WebAssembly");
  while (!in.at_end()) {
    const std::uint8_t section = in.byte();
    const Bytes contents = in.take(in.number());
    if (section > 0 && section <= 11 && section != 8) {
      read_section(*this, static_cast<Section>(section), ByteReader(contents));
    }
  }
  for (const Function& function : functions) item(signatures, function.signature);
  if (start == no_function) fail_damaged("it has nowhere to start");
  if (globals.empty()) globals.push_back(0);
}

}  // namespace cachewalk::machine
