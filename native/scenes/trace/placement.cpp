#include "scenes/trace/placement.hpp"

#include <algorithm>

#include "memory/failure.hpp"

namespace cachewalk::trace_scene {
namespace {

constexpr std::uint64_t page_size = 4096;
constexpr std::uint64_t valgrind_base = 0x108000;
// The start-up code touches the stack within so many bytes of the entry point.
constexpr std::uint64_t entry_reach = 16;
// Linux maps no other code this near to a movable executable.
constexpr std::uint64_t clear_space = 16 << 20;
// About one byte in four begins an instruction, so this many rows do not agree by chance.
constexpr std::uint32_t convincing_rows = 12;
constexpr std::uint32_t convincing_rows_with_entry = 3;
constexpr std::uint64_t most_votes = 1 << 20;
constexpr std::size_t most_elected = 16;

constexpr const char* base_advice = "set base= to the address at which it was loaded";

struct Fit {
  std::uint64_t base = 0;
  std::uint32_t covered = 0;   // instructions that have a row
  std::uint32_t agreeing = 0;  // of those, the ones that begin it
  std::uint32_t clashing = 0;  // across a row's end, or where the binary has no code
  bool entered = false;

  [[nodiscard]] bool is_sound() const { return covered > 0 && clashing * 100 <= agreeing; }
};

bool has_lengths(std::span<const Instruction> ran) { return ran.front().size > 0; }

bool may_be_entry(const Instruction& instruction, std::uint64_t past_entry) {
  return instruction.size > 0 ? past_entry == 0 && instruction.jumped_to : past_entry < entry_reach;
}

Fit fit_at(std::uint64_t base, const Symbols& symbols, std::span<const Instruction> ran,
           std::uint64_t margin = 0) {
  Fit fit{base};
  const std::uint64_t from = std::max(base + symbols.begin, margin) - margin;
  for (auto each = std::ranges::lower_bound(ran, from, {}, &Instruction::address);
       each != ran.end() && each->address < base + symbols.end + margin; ++each) {
    if (fit.clashing > fit.agreeing + 1000) break;
    const std::uint64_t address = each->address - base;
    const Symbols::Segment* const segment = symbols.segment_at(address);
    const std::size_t next = symbols.rows_up_to(address);
    if (segment == nullptr || !segment->is_code ||
        (next < symbols.code.size() && symbols.code[next].address < address + each->size)) {
      ++fit.clashing;
      continue;
    }
    fit.entered |= may_be_entry(*each, address - symbols.entry);
    if (next == 0 || symbols.code[next - 1].is_gap()) continue;
    ++fit.covered;
    fit.agreeing += symbols.code[next - 1].address == address ? 1 : 0;
  }
  return fit;
}

// For a shared library, or a log without its start: each instruction votes for every base that
// would put a row at its address.
std::vector<std::uint64_t> elected_bases(const Symbols& symbols, std::span<const Instruction> ran) {
  std::vector<std::vector<std::uint64_t>> rows_by_offset(page_size);
  for (const Symbols::Code& row : symbols.code) {
    if (!row.is_gap()) rows_by_offset[row.address % page_size].push_back(row.address);
  }
  const std::uint64_t all = std::uint64_t{ran.size()} * symbols.code.size() / page_size;
  Tally votes;
  for (std::size_t i = 0; i < ran.size(); i += static_cast<std::size_t>(all / most_votes) + 1) {
    for (const std::uint64_t linked : rows_by_offset[ran[i].address % page_size]) {
      if (linked <= ran[i].address) votes.add(ran[i].address - linked);
    }
  }
  return votes.commonest(most_elected);
}

std::optional<Fit> best_fit(const Symbols& symbols, std::span<const Instruction> ran) {
  const bool sized = has_lengths(ran);
  Tally candidates;
  for (const Instruction& each : ran) {
    const std::uint64_t distance = each.address - symbols.entry;
    if (each.address >= symbols.entry && may_be_entry(each, distance % page_size)) {
      candidates.add(distance - distance % page_size);
    }
  }
  if (sized) {
    candidates.add(valgrind_base);
    for (const std::uint64_t base : elected_bases(symbols, ran)) candidates.add(base);
  }
  std::optional<Fit> best;
  std::optional<Fit> second;
  for (const std::uint64_t base : candidates.keys()) {
    const Fit fit = fit_at(base, symbols, ran, sized ? 0 : clear_space);
    const bool convincing =
        !sized || base == valgrind_base ||
        fit.agreeing >= (fit.entered ? convincing_rows_with_entry : convincing_rows);
    if (!fit.is_sound() || !convincing) continue;
    if (!best || fit.agreeing > best->agreeing) {
      second = best;
      best = fit;
    } else if (!second || fit.agreeing > second->agreeing) {
      second = fit;
    }
  }
  if (second && second->agreeing * 2 >= best->agreeing) {
    fail(cat("data: the log fits ", symbols.name, " both at ", hex(best->base), " and at ",
             hex(second->base), ", so ", base_advice));
  }
  return best;
}

Placement by_instructions(const Symbols& symbols, std::span<const Instruction> ran,
                          std::optional<std::uint64_t> given) {
  const std::optional<Fit> found =
      symbols.movable && !given ? best_fit(symbols, ran) : std::nullopt;
  const std::uint64_t usual = symbols.movable ? valgrind_base : 0;
  const Fit fit = found ? *found : fit_at(given.value_or(usual), symbols, ran);
  const std::string clashes =
      cat(counted(fit.clashing, "instruction"), " in the log cannot be ", symbols.name, "'s");
  if (given ? fit.covered == 0 : !fit.is_sound()) {
    if (fit.clashing > 0) {
      fail(cat("data: this log is of another program, or of another build: ", clashes,
               ". Give the very file that was traced, or trace it again"));
    }
    fail(cat("data: the log shows no code of ", symbols.name, " that has line numbers",
             given ? cat(" at base=", hex(*given)) : "", ". Give the very file that was traced",
             symbols.movable && !given ? cat(", or ", base_advice) : ""));
  }
  if (fit.clashing > 0) return {fit.base, cat("Some lines may be wrong: ", clashes, ".")};
  if (has_lengths(ran)) return {fit.base, ""};
  return {fit.base,
          cat("A pinatrace cannot confirm that it is of this build of ", symbols.name, ".")};
}

// Globals can still be named, if the binary's place is known in another way.
Placement by_data(const Symbols& symbols, const Log& log, std::optional<std::uint64_t> given) {
  if (symbols.movable && !given && log.format != Log::Format::lackey) {
    fail(cat("data: ", symbols.name, " is position-independent, and this trace has no ",
             "instructions to show where it lay. Build it with -no-pie, or ", base_advice));
  }
  const std::uint64_t base = given.value_or(symbols.movable ? valgrind_base : 0);
  const auto in_global = [&](const Reference& each) {
    return symbols.global_at(each.address - base) != nullptr;
  };
  if (std::ranges::none_of(log.references, in_global)) {
    fail(cat("data: this trace names no instructions and touches no global of ", symbols.name,
             ", so the binary can tell nothing about it",
             symbols.movable ? cat(". If it did not lie at ", hex(base), ", ", base_advice) : ""));
  }
  return {base, cat("The trace names no instructions, so it has no lines, and cannot confirm that ",
                    "this build of ", symbols.name, " made it",
                    symbols.movable ? cat(" or that it lay at ", hex(base)) : "", ".")};
}

}  // namespace

Placement place_binary(const Symbols& symbols, const Log& log, std::span<const Instruction> ran,
                       std::optional<std::uint64_t> given) {
  if (!symbols.movable && given.value_or(0) != 0) {
    fail(
        cat("base is for a position-independent binary, and ", symbols.name, " has its own place"));
  }
  return ran.empty() ? by_data(symbols, log, given) : by_instructions(symbols, ran, given);
}

}  // namespace cachewalk::trace_scene
