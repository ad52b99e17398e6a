// Reads a Valgrind Lackey log, a Dinero din file, Pin's pinatrace, or plain reads and writes.
// docs/scenes/trace.md describes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "scenes/trace/footprint.hpp"
#include "structures/caches/access_patterns.hpp"

namespace cachewalk::trace_scene {

// One access, packed, as there may be tens of millions.
struct Reference {
  static constexpr std::uint32_t largest = 4096;
  // Leaves room to round any address up to a page without wrapping.
  static constexpr std::uint64_t last_address = ~std::uint64_t{0xffff};

  std::uint64_t address = 0;
  std::uint64_t code : 47 = 0;  // the address of the instruction that made it, if known
  std::uint64_t size : 13 = 0;
  std::uint64_t kind : 2 = 0;    // a Touch
  std::uint64_t missed : 1 = 0;  // these two are known once it has run
  std::uint64_t evicted : 1 = 0;

  [[nodiscard]] Touch touch() const { return static_cast<Touch>(kind); }
};

// Dinero's command to write a changed line back, and keep it.
struct CopyBack {
  std::uint64_t address = 0;
  std::uint32_t before = 0;  // the index of the next reference
};

struct Log {
  enum class Format : std::uint8_t { unknown, lackey, din, pin, plain };

  static constexpr std::size_t most_references = 30'000'000;
  static constexpr std::size_t longest_shown = 1 << 18;  // bytes, for the source pane

  Format format = Format::unknown;
  std::vector<Reference> references;
  std::vector<CopyBack> copy_backs;
  std::vector<std::uint32_t> line_numbers;  // of each reference, if the text is shown
  std::vector<bool> ends_modify;            // up to the last reference that is the store of an M
  bool has_sizes = true;                    // without them, each access is one byte
  std::uint32_t narrowed_from = 0;  // references, if `only` or `range` has chosen among them
  std::uint32_t instructions_left_out = 0;
  std::uint32_t skipped = 0;  // lines that are neither accesses nor the format's own remarks
  std::uint32_t first_skipped = 0;
  bool cut_off = false;  // the last line was broken off

  [[nodiscard]] bool is_second_half(std::size_t index) const {
    return index < ends_modify.size() && ends_modify[index];
  }
  void mark_second_half(std::size_t index);
  // Those between reference `index` and the one before it.
  [[nodiscard]] std::span<const CopyBack> copy_backs_before(std::size_t index) const;
};

class LogReader {
 public:
  // `text` must last until all of it is read. A `footprint` is told of every instruction.
  LogReader(std::string_view text, bool instructions, Footprint* footprint);

  // Reads some more lines, and returns the share of the text that is read.
  double read_on();
  Log take() { return std::move(log_); }

 private:
  void read_line();
  bool read_lackey(char letter, std::string_view rest);
  bool read_din(char label, std::string_view rest);
  bool read_pin();
  bool read_plain(char letter, std::string_view rest);
  [[nodiscard]] bool may_be(Log::Format format) const {
    return log_.format == format || log_.format == Log::Format::unknown;
  }
  void add_maybe_sized(Touch touch, std::uint64_t address, std::optional<std::uint64_t> size);
  void add(Touch touch, std::uint64_t address, std::uint64_t size);
  void add_copy_back(std::uint64_t address, std::uint64_t size);
  void broken(const char* expected);
  [[noreturn]] void reject(std::string_view why) const;
  [[nodiscard]] const char* why_empty() const;

  std::string_view text_;
  bool instructions_;
  Footprint* footprint_;
  bool numbered_;
  Log log_;
  std::size_t start_ = 0;  // of the next line
  std::string_view line_;
  std::uint32_t number_ = 0;
  bool unended_ = false;
  std::uint64_t code_ = 0;
};

}  // namespace cachewalk::trace_scene
