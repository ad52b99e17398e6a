// libdwarf can open an ELF file by itself, but it copies every section, and takes one that was
// compressed more than 16 times for damaged. The names of C++ templates often are.
#include <elf.h>

#include <cstring>

#include "debug_info/host.hpp"
#include "debug_info/sections.hpp"
#include "engine/text.hpp"
#include "memory/failure.hpp"

namespace cachewalk::debug_info {
namespace {

constexpr std::uint64_t largest_section = std::uint64_t{1} << 30;

template <class T>
T read_at(Bytes file, std::uint64_t offset) {
  T value;
  std::memcpy(&value, part_of(file, offset, sizeof value).data(), sizeof value);
  return value;
}

// How many bytes a relocation of this type fills with an offset or an address; 0 for any other.
std::size_t width_of(std::uint32_t machine, std::uint32_t type) {
  switch (machine) {
    case EM_X86_64:
      return type == R_X86_64_64 ? 8 : type == R_X86_64_32 ? 4 : 0;
    case EM_AARCH64:
      return type == R_AARCH64_ABS64 ? 8 : type == R_AARCH64_ABS32 ? 4 : 0;
    case EM_RISCV:
      return type == R_RISCV_64 ? 8 : type == R_RISCV_32 ? 4 : 0;
    default:
      return type == (machine == EM_386 ? R_386_32 : R_ARM_ABS32) ? 4 : 0;
  }
}

std::string machine_name(std::uint32_t machine, bool is_wide) {
  if (machine == EM_X86_64 && is_wide) return "linux-x64";
  if (machine == EM_AARCH64 && is_wide) return "linux-arm64";
  if (machine == EM_RISCV) return is_wide ? "riscv64" : "riscv32";
  if (machine == EM_386) return "linux-x86";
  if (machine == EM_ARM) return "arm32";
  fail("only binaries for x86, ARM, RISC-V and WebAssembly are read");
}

template <class Header, class SectionHeader, class ProgramHeader, class Packing, class Symbol>
class ElfReader {
 public:
  explicit ElfReader(std::span<std::uint8_t> file)
      : file_(file), header_(read_at<Header>(file, 0)) {}

  Sections read() {
    out_.address_size = sizeof(Word);
    out_.machine = machine_name(header_.e_machine, sizeof(Word) == 8);
    read_segments();
    if (header_.e_shoff == 0) return std::move(out_);
    // Numbers that are too large for the header stand in the first section's.
    const std::uint64_t count = header_.e_shnum != 0 ? header_.e_shnum : section(0).sh_size;
    const Bytes names = contents(
        section(header_.e_shstrndx != SHN_XINDEX ? header_.e_shstrndx : section(0).sh_link));
    std::vector<SectionHeader> all;
    for (std::uint64_t index = 0; index < count; ++index) all.push_back(section(index));
    std::vector<const SectionHeader*> relocations(all.size());
    for (const SectionHeader& each : all) {
      const bool relocates = each.sh_type == SHT_RELA || each.sh_type == SHT_REL;
      if (relocates && header_.e_type == ET_REL && each.sh_info < all.size()) {
        relocations[each.sh_info] = &each;
      }
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
      const std::uint32_t name = all[index].sh_name;
      add(text_in(part_of(names, name, names.size() - name)), all[index], relocations[index]);
    }
    if (is_partial_ && !out_.named(".debug_info").empty()) {
      fail("dwz has moved part of its debug information to another file. Give it as it was linked");
    }
    return std::move(out_);
  }

 private:
  using Word = decltype(Header::e_entry);

  [[nodiscard]] SectionHeader section(std::uint64_t index) const {
    return read_at<SectionHeader>(file_, header_.e_shoff + index * sizeof(SectionHeader));
  }
  [[nodiscard]] std::span<std::uint8_t> contents(const SectionHeader& section) const {
    return file_.subspan(part_of(file_, section.sh_offset, section.sh_size).data() - file_.data(),
                         section.sh_size);
  }

  void read_segments() {
    if (header_.e_type == ET_REL) return;
    out_.form = header_.e_type == ET_DYN ? Sections::Form::movable : Sections::Form::fixed;
    out_.entry = header_.e_entry;
    for (std::uint64_t index = 0; index < header_.e_phnum; ++index) {
      const auto each =
          read_at<ProgramHeader>(file_, header_.e_phoff + index * sizeof(ProgramHeader));
      if (each.p_type != PT_LOAD) continue;
      out_.segments.push_back(
          {each.p_vaddr, each.p_vaddr + each.p_memsz, (each.p_flags & PF_X) != 0});
    }
  }

  void add(std::string_view name, const SectionHeader& section, const SectionHeader* relocations) {
    if (section.sh_type == SHT_NOBITS) return;
    is_partial_ |= name == ".gnu_debugaltlink" || name == ".debug_sup";
    if (name == ".gnu_debuglink") {
      out_.remedy = cat("it was moved to ", text_in(contents(section)), ". Give that file.");
    }
    if (name.starts_with(".gnu.debuglto_")) name.remove_prefix(std::strlen(".gnu.debuglto_"));
    const bool is_old_packing = name.starts_with(".zdebug_");
    if (!is_old_packing && !name.starts_with(".debug_")) return;
    std::span<std::uint8_t> bytes = contents(section);
    if (is_old_packing) {
      bytes = unpacked(bytes, 12, __builtin_bswap64(number_at(bytes, 4, 8)), ELFCOMPRESS_ZLIB);
    } else if ((section.sh_flags & SHF_COMPRESSED) != 0) {
      const auto packing = read_at<Packing>(bytes, 0);
      bytes = unpacked(bytes, sizeof packing, packing.ch_size, packing.ch_type);
    }
    if (relocations != nullptr) relocate(bytes, *relocations);
    out_.add(cat(".", name.substr(is_old_packing ? 2 : 1)), bytes);
  }

  std::span<std::uint8_t> unpacked(Bytes packed, std::size_t heading, std::uint64_t size,
                                   std::uint32_t method) {
    if (size > largest_section) fail("a section unpacks to more than 1 GiB");
    std::vector<std::uint8_t>& bytes = out_.unpacked.emplace_back(size);
    packed = packed.subspan(heading);
    if (!host_unpack(method, packed.data(), packed.size(), bytes.data(), bytes.size())) {
      fail("a compressed section does not unpack");
    }
    return bytes;
  }

  // Until an object is linked, the offsets from one of its sections into another are left open.
  void relocate(std::span<std::uint8_t> bytes, const SectionHeader& relocations) const {
    const Bytes list = contents(relocations);
    const Bytes symbols = contents(section(relocations.sh_link));
    const bool has_addends = relocations.sh_type == SHT_RELA;
    constexpr int type_bits = sizeof(Word) == 8 ? 32 : 8;
    for (std::size_t at = 0; at < list.size(); at += sizeof(Word) * (has_addends ? 3 : 2)) {
      const auto offset = read_at<Word>(list, at);
      const auto info = read_at<Word>(list, at + sizeof(Word));
      const std::size_t width = width_of(header_.e_machine, info & ((Word{1} << type_bits) - 1));
      if (width == 0) continue;
      const std::uint64_t written = number_at(bytes, offset, width);
      const std::uint64_t value =
          read_at<Symbol>(symbols, std::uint64_t{info >> type_bits} * sizeof(Symbol)).st_value +
          (has_addends ? read_at<Word>(list, at + 2 * sizeof(Word)) : written);
      std::memcpy(&bytes[offset], &value, width);
    }
  }

  std::span<std::uint8_t> file_;
  Header header_;
  Sections out_;
  bool is_partial_ = false;
};

}  // namespace

Sections elf_sections(std::span<std::uint8_t> file) {
  if (number_at(file, EI_DATA, 1) == ELFDATA2MSB) fail("only little-endian binaries are read");
  if (number_at(file, EI_CLASS, 1) == ELFCLASS32) {
    return ElfReader<Elf32_Ehdr, Elf32_Shdr, Elf32_Phdr, Elf32_Chdr, Elf32_Sym>(file).read();
  }
  return ElfReader<Elf64_Ehdr, Elf64_Shdr, Elf64_Phdr, Elf64_Chdr, Elf64_Sym>(file).read();
}

}  // namespace cachewalk::debug_info
