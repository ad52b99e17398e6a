#include "debug_info/sections.hpp"

#include "memory/failure.hpp"

namespace cachewalk::debug_info {

Bytes Sections::named(std::string_view name) const {
  for (const Section& section : list) {
    if (section.name == name) return section.bytes;
  }
  return {};
}

Sections wasm_sections(Bytes module) {
  constexpr std::uint64_t magic_and_version = 0x1'6d736100;
  constexpr std::uint8_t custom_section = 0;
  ByteReader reader(module);
  if (module.size() < 8 || reader.little_endian(8) != magic_and_version) {
    fail("it is not a WebAssembly module");
  }
  Sections sections{.address_size = 4};
  while (!reader.at_end()) {
    const std::uint8_t id = reader.byte();
    const Bytes contents = reader.take(reader.number());
    if (id != custom_section) continue;
    ByteReader custom(contents);
    const std::string_view name = custom.name();
    if (!name.starts_with(".debug_")) continue;
    sections.list.push_back({std::string(name), contents.subspan(custom.offset())});
  }
  return sections;
}

}  // namespace cachewalk::debug_info
