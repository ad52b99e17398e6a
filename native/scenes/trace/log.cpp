#include "scenes/trace/log.hpp"

#include <algorithm>

#include "engine/hex_digits.hpp"
#include "engine/text.hpp"
#include "memory/failure.hpp"

namespace cachewalk::trace_scene {
namespace {

constexpr std::size_t bytes_at_a_time = 1 << 19;

bool is_blank(char c) { return c == ' ' || c == '\t'; }

bool take_blanks(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && is_blank(text[count])) ++count;
  text.remove_prefix(count);
  return count > 0;
}

// Valgrind begins its own lines with ==PID==, --PID-- or **PID**; SB marks a superblock.
bool is_remark(std::string_view line) {
  return line.starts_with('#') || line.starts_with("==") || line.starts_with("--") ||
         line.starts_with("**") || line.starts_with("SB ");
}

bool is_decimal(std::string_view rest, std::uint64_t& size) {
  for (const char c : rest) {
    if (digit_of(c) > 9) return false;
    size = size * 10 + digit_of(c);
  }
  return !rest.empty() && rest.size() < 10;
}

bool take_size(std::string_view rest, std::uint64_t& size) {
  take_blanks(rest);
  if (rest.empty() || rest.front() != ',') return false;
  rest.remove_prefix(1);
  take_blanks(rest);
  return is_decimal(rest, size);
}

std::optional<Touch> touch_of(char letter) {
  if (letter == 'R' || letter == 'r') return Touch::load;
  if (letter == 'W' || letter == 'w') return Touch::store;
  return std::nullopt;
}

// The address of an instruction, if a Reference has room for it.
std::uint64_t as_code(std::uint64_t address) { return address >> 47 == 0 ? address : 0; }

}  // namespace

std::span<const CopyBack> Log::copy_backs_before(std::size_t index) const {
  return std::ranges::equal_range(copy_backs, index, {}, &CopyBack::before);
}

void Log::mark_second_half(std::size_t index) {
  if (index >= ends_modify.size()) ends_modify.resize(index * 2 + 1);
  ends_modify[index] = true;
}

LogReader::LogReader(std::string_view text, bool instructions, Footprint* footprint)
    : text_(text),
      instructions_(instructions),
      footprint_(footprint),
      numbered_(text.size() <= Log::longest_shown) {
  // Pages that stay untouched cost nothing, and growing would copy hundreds of megabytes.
  log_.references.reserve(std::min(text_.size() / 13 + 16, Log::most_references));
}

double LogReader::read_on() {
  const std::size_t pause = std::min(text_.size(), start_ + bytes_at_a_time);
  for (std::size_t end = 0; start_ < pause; start_ = end + 1) {
    end = start_;
    while (end < text_.size() && text_[end] != '\n' && text_[end] != '\r') ++end;
    line_ = {text_.data() + start_, end - start_};
    unended_ = end == text_.size();
    if (end + 1 < text_.size() && text_[end] == '\r' && text_[end + 1] == '\n') ++end;
    ++number_;
    read_line();
  }
  if (start_ < text_.size()) return static_cast<double>(start_) / static_cast<double>(text_.size());
  if (log_.references.empty()) fail(cat("data: ", why_empty()));
  return 1;
}

void LogReader::read_line() {
  take_blanks(line_);
  while (!line_.empty() && is_blank(line_.back())) line_.remove_suffix(1);
  if (line_.empty()) return;
  std::string_view rest = line_;
  rest.remove_prefix(1);
  if (rest.empty() || take_blanks(rest)) {
    // Both have the letters I and M. A Lackey access has a comma, so it is never taken for din.
    if (may_be(Log::Format::din) && read_din(line_.front(), rest)) return;
    if (may_be(Log::Format::lackey) && read_lackey(line_.front(), rest)) return;
    if (may_be(Log::Format::plain) && read_plain(line_.front(), rest)) return;
  }
  if (may_be(Log::Format::pin) && read_pin()) return;
  if (is_remark(line_)) {
    const bool banner = line_.starts_with("==") && line_.find("== Lackey") != line_.npos;
    if (banner && log_.format == Log::Format::unknown) log_.format = Log::Format::lackey;
  } else if (log_.format == Log::Format::din) {
    broken("a label and a hexadecimal address, such as \"0 7fff00ac\"");
  } else if (log_.format == Log::Format::pin) {
    broken("an instruction, R or W, and an address, such as \"0x401136: R 0x7fff00ac\"");
  } else if (log_.format == Log::Format::plain) {
    broken("R or W and an address, such as \"R 0x7fff00ac\", or with a size \"R 0x7fff00ac,8\"");
  } else if (log_.skipped++ == 0) {
    // A title, or what the traced program printed.
    log_.first_skipped = number_;
  }
}

bool LogReader::read_lackey(char letter, std::string_view rest) {
  if (letter != 'I' && letter != 'L' && letter != 'S' && letter != 'M') return false;
  const std::string_view after_letter = rest;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  if (!take_hex(rest, address) || !take_size(rest, size)) {
    const bool prose = after_letter.empty() ? !unended_
                                            : digit_of(after_letter.front()) > 9 &&
                                                  !after_letter.starts_with("ffff");
    if (!prose) broken("a letter, a hexadecimal address and a size, such as \"L 7ff00398,8\"");
    return !prose;
  }
  log_.format = Log::Format::lackey;
  if (letter == 'I') {
    code_ = as_code(address);
    if (footprint_ != nullptr) footprint_->add_instruction(code_, size, log_.references.size());
    add(Touch::instruction, address, size);
  }
  if (letter == 'L' || letter == 'M') add(Touch::load, address, size);
  if (letter == 'S' || letter == 'M') add(Touch::store, address, size);
  if (letter == 'M') log_.mark_second_half(log_.references.size() - 1);
  if (letter != 'I' && footprint_ != nullptr) footprint_->add_access(address, letter == 'S');
  return true;
}

// The manual's tool writes "IP: R ADDRESS". The one in SimpleExamples adds a size and the value.
bool LogReader::read_pin() {
  std::string_view rest = line_;
  std::uint64_t code = 0;
  std::uint64_t address = 0;
  if (!take_hex(rest, code) || !rest.starts_with(':')) return false;
  rest.remove_prefix(1);
  take_blanks(rest);
  const std::optional<Touch> touch = rest.empty() ? std::nullopt : touch_of(rest.front());
  if (!touch) return false;
  rest.remove_prefix(1);
  if (!take_blanks(rest)) return false;
  if (rest == "(nil)") {
    rest = {};
  } else if (!take_hex(rest, address)) {
    return false;
  }
  std::uint64_t size = 0;
  const bool sized = !rest.empty();
  if (sized &&
      !(take_blanks(rest) && is_decimal(rest.substr(0, rest.find_first_of(" \t")), size))) {
    return false;
  }
  log_.format = Log::Format::pin;
  code_ = as_code(code);
  if (footprint_ != nullptr) footprint_->add_instruction(code_);
  add_maybe_sized(*touch, address, sized ? std::optional(size) : std::nullopt);
  return true;
}

// Without its 0x, an address could as well be decimal.
bool LogReader::read_plain(char letter, std::string_view rest) {
  const std::optional<Touch> touch = touch_of(letter);
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  if (!touch || !(rest.starts_with("0x") || rest.starts_with("0X"))) return false;
  if (!take_hex(rest, address) || !(rest.empty() || take_size(rest, size))) return false;
  log_.format = Log::Format::plain;
  add_maybe_sized(*touch, address, rest.empty() ? std::nullopt : std::optional(size));
  return true;
}

void LogReader::add_maybe_sized(Touch touch, std::uint64_t address,
                                std::optional<std::uint64_t> size) {
  if (log_.references.empty()) log_.has_sizes = size.has_value();
  if (log_.has_sizes != size.has_value()) return broken("a size on every line, or on none");
  add(touch, address, size.value_or(1));
}

// As in Dinero IV: a digit's access is the aligned 4-byte word, a letter's has a size of its own,
// and the rest of the line is a comment.
bool LogReader::read_din(char label, std::string_view rest) {
  const std::size_t index = std::string_view("012345rwimcvRWIMCV").find(label);
  std::uint64_t address = 0;
  std::uint64_t size = 4;
  if (index == std::string_view::npos || !take_hex(rest, address)) return false;
  if (index < 6) address &= ~std::uint64_t{3};
  if (index >= 6 && !(take_blanks(rest) && take_hex(rest, size))) return false;
  if (!rest.empty() && !is_blank(rest.front())) return false;
  log_.format = Log::Format::din;
  if (index % 6 == 4) {
    add_copy_back(address, size);
  } else if (index % 6 == 5) {
    reject("the model has no invalidate command; remove these lines");
  } else {
    add(static_cast<Touch>(index % 3), address, size);
  }
  return true;
}

void LogReader::add(Touch touch, std::uint64_t address, std::uint64_t size) {
  if (touch == Touch::instruction && !instructions_) {
    ++log_.instructions_left_out;
    return;
  }
  if (size == 0 || size > Reference::largest) reject("a size must be from 1 to 4,096 bytes");
  if (address > Reference::last_address) reject("the last 64 KiB of addresses are not modelled");
  if (log_.references.size() == Log::most_references) {
    reject("a trace is limited to 30,000,000 accesses");
  }
  log_.references.push_back({address, code_, size, static_cast<std::uint64_t>(touch)});
  if (numbered_) log_.line_numbers.push_back(number_);
}

// Dinero copies back the one line that holds the address, or with a size of 0 every line.
void LogReader::add_copy_back(std::uint64_t address, std::uint64_t size) {
  if (size == 0) reject("the model copies back one line at a time, not the whole cache");
  if (log_.copy_backs.size() == Log::most_references) {
    reject("a trace is limited to 30,000,000 copy-backs");
  }
  log_.copy_backs.push_back({address, static_cast<std::uint32_t>(log_.references.size())});
}

void LogReader::broken(const char* expected) {
  if (!unended_ || log_.references.empty()) reject(cat("expected ", expected));
  log_.cut_off = true;
}

void LogReader::reject(std::string_view why) const {
  fail(cat("data, line ", number_, ", ", quoted(line_), ": ", why));
}

const char* LogReader::why_empty() const {
  if (log_.instructions_left_out > 0) {
    return "it holds only instruction fetches. Set instructions=true to count them";
  }
  if (log_.format == Log::Format::lackey) {
    return "this Lackey log holds no accesses. Run Valgrind with --trace-mem=yes";
  }
  return "it holds no accesses. A Lackey log has lines such as \"L 7ff00398,8\", a din file "
         "\"0 7fff00ac\", a pinatrace \"0x401136: R 0x7fff00ac\", and a plain list \"R "
         "0x7fff00ac\"";
}

}  // namespace cachewalk::trace_scene
