#include "debug_info/sections.hpp"

#include <algorithm>
#include <utility>

#include "engine/text.hpp"
#include "memory/failure.hpp"

namespace cachewalk::debug_info {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view archive_magic = "!<arch>\n";

bool starts_with(Bytes file, std::string_view magic) {
  return std::string_view(reinterpret_cast<const char*>(file.data()), file.size())
      .starts_with(magic);
}

// False if it is in none of the three formats.
bool add_object(std::span<std::uint8_t> file, std::deque<Sections>& all) {
  if (starts_with(file, "\177ELF")) {
    all.push_back(elf_sections(file));
  } else if (starts_with(file, "\0asm"sv)) {
    all.push_back(wasm_sections(file));
  } else if (starts_with(file, "\xcf\xfa\xed\xfe")) {
    all.push_back(mach_o_sections(file));
  } else {
    return false;
  }
  return true;
}

// Members that are no objects, such as the index of symbols, are passed over.
void add_archive(std::span<std::uint8_t> file, std::deque<Sections>& all) {
  constexpr std::size_t heading_size = 60;
  for (std::uint64_t at = archive_magic.size(); at < file.size();) {
    const Bytes heading = part_of(file, at, heading_size);
    const auto number = [heading](std::size_t from, std::size_t size) {
      const auto found = parse_integer(trimmed(text_in(heading.subspan(from, size))));
      if (!found || *found < 0) fail("a member of the archive has no size");
      return static_cast<std::uint64_t>(*found);
    };
    const Bytes whole = part_of(file, at + heading_size, number(48, 10));
    // On macOS a long name stands before the contents.
    const std::uint64_t name = starts_with(heading, "#1/") ? number(3, 13) : 0;
    const Bytes member = part_of(whole, name, whole.size() - name);
    add_object(file.subspan(member.data() - file.data(), member.size()), all);
    at += heading_size + whole.size() + whole.size() % 2;
  }
}

// A universal binary has a part for each processor. This is the one for ARM, or else the first.
std::span<std::uint8_t> chosen_part(std::span<std::uint8_t> file) {
  constexpr std::uint32_t arm64 = 0x100000c;
  const auto word = [file](std::uint64_t at) { return __builtin_bswap32(number_at(file, at, 4)); };
  std::uint64_t chosen = 8;
  for (std::uint64_t index = 0; index < word(4); ++index) {
    if (word(8 + 20 * index) == arm64) chosen = 8 + 20 * index;
  }
  const Bytes part = part_of(file, word(chosen + 8), word(chosen + 12));
  return file.subspan(part.data() - file.data(), part.size());
}

}  // namespace

Bytes part_of(Bytes file, std::uint64_t offset, std::uint64_t size) {
  if (offset > file.size() || size > file.size() - offset) fail("it ends too soon");
  return file.subspan(offset, size);
}

std::uint64_t number_at(Bytes file, std::uint64_t offset, std::size_t size) {
  return ByteReader(part_of(file, offset, size)).little_endian(size);
}

std::string_view text_in(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()),
          static_cast<std::size_t>(std::ranges::find(bytes, 0) - bytes.begin())};
}

Bytes Sections::named(std::string_view name) const {
  const auto found = std::ranges::find(list, name, &Section::name);
  return found == list.end() ? Bytes{} : found->bytes;
}

void Sections::add(std::string name, Bytes bytes) {
  const auto first = std::ranges::find(list, name, &Section::name);
  if (first == list.end()) return list.push_back({std::move(name), bytes});
  if (unpacked.empty() || unpacked.back().data() != first->bytes.data()) {
    unpacked.emplace_back(first->bytes.begin(), first->bytes.end());
  }
  unpacked.back().insert(unpacked.back().end(), bytes.begin(), bytes.end());
  first->bytes = unpacked.back();
}

std::deque<Sections> sections_of(std::span<std::uint8_t> binary) {
  if (starts_with(binary, "\xca\xfe\xba\xbe")) binary = chosen_part(binary);
  std::deque<Sections> all;
  if (starts_with(binary, archive_magic)) {
    add_archive(binary, all);
  } else if (!add_object(binary, all)) {
    fail("it is not in ELF, 64-bit Mach-O or WebAssembly");
  }
  return all;
}

Sections wasm_sections(Bytes module) {
  constexpr std::uint64_t magic_and_version = 0x1'6d736100;
  constexpr std::uint8_t custom_section = 0;
  ByteReader reader(module);
  if (module.size() < 8 || reader.little_endian(8) != magic_and_version) {
    fail("it is not a WebAssembly module");
  }
  Sections sections{.address_size = 4, .machine = "wasm32"};
  while (!reader.at_end()) {
    const std::uint8_t id = reader.byte();
    const std::uint32_t size = reader.number();
    ByteReader custom(part_of(module, reader.offset(), size));
    const Bytes contents = reader.take(size);
    if (id != custom_section) continue;
    const std::string_view name = custom.name();
    if (name == "external_debug_info") {
      sections.remedy = cat("it is in ", custom.name(), ". Give that file.");
    }
    if (name.starts_with(".debug_")) {
      sections.add(std::string(name), contents.subspan(custom.offset()));
    }
  }
  return sections;
}

Sections mach_o_sections(Bytes file) {
  constexpr std::uint64_t segment_command = 0x19;
  constexpr std::uint64_t object_file = 1;
  const std::uint64_t processor = number_at(file, 4, 4);
  Sections sections{.address_size = 8,
                    .machine = processor == 0x1000007 ? "macos-x64" : "macos-arm64"};
  std::uint64_t at = 32;
  for (std::uint64_t left = number_at(file, 16, 4); left > 0; --left) {
    const Bytes command = part_of(file, at, number_at(file, at + 4, 4));
    at += command.size();
    if (number_at(command, 0, 4) != segment_command) continue;
    for (std::uint64_t index = 0; index < number_at(command, 64, 4); ++index) {
      const Bytes section = part_of(command, 72 + 80 * index, 80);
      const std::string_view name = text_in(section.first(16));
      if (!name.starts_with("__debug_")) continue;
      sections.add(name == "__debug_str_offs" ? ".debug_str_offsets" : cat(".", name.substr(2)),
                   part_of(file, number_at(section, 48, 4), number_at(section, 40, 8)));
    }
  }
  if (sections.list.empty() && number_at(file, 12, 4) != object_file) {
    sections.remedy =
        "Apple's linker leaves it in the objects. Build with -g, run dsymutil on this file, and "
        "give the .dSYM folder that it makes.";
  }
  return sections;
}

}  // namespace cachewalk::debug_info
