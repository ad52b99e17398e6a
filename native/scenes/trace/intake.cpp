#include "scenes/trace/intake.hpp"

#include <algorithm>
#include <utility>

#include "engine/hex_digits.hpp"
#include "memory/failure.hpp"

namespace cachewalk::trace_scene {
namespace {

constexpr std::size_t references_at_a_time = 1 << 16;
// The shares of the work at which the symbols and the log have been read.
constexpr double symbols_share = 0.1;
constexpr double log_share = 0.9;

}  // namespace

std::optional<std::uint64_t> parse_address(std::string_view text) {
  text = trimmed(text);
  if (!text.starts_with("0x") && !text.starts_with("0X")) {
    const std::optional<std::int64_t> number = parse_integer(text);
    return number && *number >= 0 ? std::optional<std::uint64_t>(*number) : std::nullopt;
  }
  std::uint64_t address = 0;
  return take_hex(text, address) && text.empty() ? std::optional(address) : std::nullopt;
}

Intake::Intake(std::string_view data, const Params& params)
    : data_(data),
      instructions_(params.flag("instructions")),
      follows_calls_(params.flag("calls")),
      only_(trimmed(params.text("only"))),
      range_(trimmed(params.text("range"))) {
  if (!range_.empty()) {
    const std::size_t dots = std::min(range_.find(".."), range_.size());
    const auto from = parse_address(range_.substr(0, dots));
    const auto to = parse_address(range_.substr(std::min(dots + 2, range_.size())));
    if (!from || !to || *from >= *to) {
      fail(cat("range=", quoted(range_), ": write the first address and the one after the last, ",
               "as in range=0x10c000..0x10d000"));
    }
    from_ = *from;
    to_ = *to;
  }
  if (const std::string& base = params.text("base"); !trimmed(base).empty()) {
    base_ = parse_address(base);
    if (!base_) fail(cat("base=", quoted(base), " is not an address such as 0x555555554000"));
  }
  if (data.starts_with("#cachewalk trace ")) {
    table_.emplace(data);
    symbols_.emplace();
    footprint_.emplace(follows_calls_);
    return;
  }
  if (!only_.empty() || base_ || follows_calls_) {
    fail(cat(
        !only_.empty() ? "only"
        : base_        ? "base"
                       : "calls",
        "= needs the binary that was traced. Add it with --binary, or in the lab with Binary…"));
  }
  begin_log(data);
}

void Intake::begin_log(std::string_view lines) {
  reader_.emplace(lines, instructions_, footprint_ ? &*footprint_ : nullptr);
  if (lines.size() <= Log::longest_shown) text = lines;
}

double Intake::read_on() {
  if (table_) {
    const bool more = symbols_->read_on(*table_);
    const std::size_t read = data_.size() - table_->unread();
    if (!more) {
      table_.reset();
      begin_log(data_.substr(read));
    }
    return symbols_share * static_cast<double>(read) / static_cast<double>(data_.size());
  }
  if (reader_) {
    const double share = reader_->read_on();
    if (share == 1) end_log();
    return symbols_share + (log_share - symbols_share) * share;
  }
  if (!binary && range_.empty()) return 1;
  sift_on();
  const double share = static_cast<double>(sifted_) / static_cast<double>(log.references.size());
  if (share < 1) return log_share + (1 - log_share) * share;
  end_sifting();
  return 1;
}

void Intake::end_log() {
  log = reader_->take();
  reader_.reset();
  if (symbols_ || !range_.empty()) ends_modify_ = std::exchange(log.ends_modify, {});
  if (!symbols_) return;
  const std::vector<Instruction> ran = footprint_->instructions();
  if (ran.empty() && !only_.empty()) {
    fail("only= needs the addresses of instructions, and this trace has none");
  }
  if (follows_calls_ && footprint_->calls().empty()) {
    fail("calls=true needs a Lackey log of x86 code, with its I lines. This trace shows no calls");
  }
  Placement placement = place_binary(*symbols_, log, ran, base_);
  binary = std::make_unique<Binary>(std::move(*symbols_), std::move(placement), only_);
  binary->origins.reserve(log.references.size());
}

std::uint32_t Intake::site_of(const Reference& reference, bool& chosen) {
  const auto own_or_caller = [this](std::uint32_t site, std::uint32_t otherwise) {
    if (binary->sites[site].is_own) return site;
    return callers_.empty() || callers_.back() == 0 ? otherwise : callers_.back();
  };
  const std::vector<CallChange>& calls = footprint_->calls();
  for (; next_call_ < calls.size() && calls[next_call_].before <= sifted_; ++next_call_) {
    const CallChange& change = calls[next_call_];
    callers_.resize(change.depth - (change.caller != 0 ? 1 : 0));
    if (change.caller != 0) callers_.push_back(own_or_caller(binary->site_of(change.caller), 0));
  }
  const std::uint32_t running = binary->site_of(reference.code);
  const std::uint32_t charged = own_or_caller(running, running);
  chosen = only_.empty() || binary->sites[running].is_chosen || binary->sites[charged].is_chosen;
  return charged;
}

void Intake::sift_on() {
  const std::size_t end = std::min(log.references.size(), sifted_ + references_at_a_time);
  for (; sifted_ < end; ++sifted_) {
    const Reference reference = log.references[sifted_];
    for (; next_copy_back_ < log.copy_backs.size() &&
           log.copy_backs[next_copy_back_].before <= sifted_;
         ++next_copy_back_) {
      log.copy_backs[next_copy_back_].before = static_cast<std::uint32_t>(kept_);
    }
    bool chosen = true;
    const std::uint32_t site = binary ? site_of(reference, chosen) : 0;
    if (!chosen || reference.address < from_ || reference.address >= to_) continue;
    if (binary) binary->origins.push_back({site, binary->variable_at(reference.address)});
    // The two halves of an M have one instruction and one address, so they stay or go together.
    if (sifted_ < ends_modify_.size() && ends_modify_[sifted_]) log.mark_second_half(kept_);
    if (!log.line_numbers.empty()) log.line_numbers[kept_] = log.line_numbers[sifted_];
    log.references[kept_++] = reference;
  }
}

void Intake::end_sifting() {
  if (kept_ == 0) {
    fail(cat("data: none of its ", counted(sifted_, "access", "accesses"),
             only_.empty() ? "" : cat(" is made by ", only_), range_.empty() ? "" : " ",
             only_.empty() || range_.empty() ? "" : "and ",
             range_.empty() ? "" : cat("lies in ", hex(from_), "..", hex(to_))));
  }
  for (CopyBack& each : std::span(log.copy_backs).subspan(next_copy_back_)) {
    each.before = static_cast<std::uint32_t>(kept_);
  }
  if (!only_.empty() || !range_.empty()) log.narrowed_from = static_cast<std::uint32_t>(sifted_);
  log.references.resize(kept_);
}

}  // namespace cachewalk::trace_scene
