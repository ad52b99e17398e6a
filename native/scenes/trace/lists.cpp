#include "scenes/trace/lists.hpp"

#include <algorithm>

namespace cachewalk::trace_scene {
namespace {

constexpr std::uint32_t listed_accesses = 1000;
constexpr std::size_t accesses_a_part = 1 << 15;
constexpr std::size_t listed_accounts = 50;  // of each kind

// A line for each access that begins from `first` to `end`. Nothing from `known` on is told.
std::vector<std::string> outcomes(const Log& log, std::size_t first, std::size_t end,
                                  std::size_t known) {
  std::vector<std::string> lines;
  for (std::size_t index = first; index < std::min(end, known); ++index) {
    if (log.is_second_half(index)) continue;
    lines.push_back(cat(access_text(log, index), " ", outcome_text(log.references[index])));
    if (index + 1 < known && log.is_second_half(index + 1)) {
      lines.back() += cat(" ", outcome_text(log.references[index + 1]));
    }
  }
  return lines;
}

std::string outcomes_text(const Log& log, std::size_t first, std::size_t end) {
  std::string text;
  for (const std::string& line : outcomes(log, first, end, log.references.size())) {
    (text += line) += '\n';
  }
  return text;
}

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",\"\n") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string accounts_csv(const Binary& binary, const Standings& standings, std::size_t most) {
  std::string text = "kind,name,misses,accesses\n";
  for (const auto& [kind, order] :
       {std::pair("line", &standings.lines), std::pair("function", &standings.functions),
        std::pair("variable", &standings.variables)}) {
    for (const std::uint32_t account : std::span(*order).first(std::min(order->size(), most))) {
      const Counts& counts = standings.totals[account];
      text += cat(kind, ",", csv_cell(binary.name_of(account)), ",", counts.misses, ",",
                  counts.accesses, "\n");
    }
    if (order->size() <= most) continue;
    text += cat("# ", order->size() - most, " more. Binary… saves the whole list.\n");
  }
  return text;
}

std::string culprits_csv(const Profile& profile) {
  if (profile.lines.empty()) return {};
  std::string text = "kind,address,misses\n";
  for (const auto* culprits : {&profile.lines, &profile.instructions}) {
    for (const Culprit& culprit : *culprits) {
      text += cat(culprits == &profile.lines ? "line," : "instruction,", hex(culprit.address), ",",
                  culprit.misses.size(), "\n");
    }
  }
  return text;
}

std::string misses_csv(const LogRun& run, std::size_t most) {
  if (run.standings() == nullptr) return culprits_csv(run.profile());
  return accounts_csv(*run.binary(), *run.standings(), most);
}

}  // namespace

std::string access_text(const Log& log, std::size_t index) {
  const Reference& reference = log.references[index];
  const char* const letter =
      log.is_second_half(index + 1) ? "M " : std::array{"L ", "S ", "I "}[reference.kind];
  return cat(letter, bare_hex(reference.address), log.has_sizes ? cat(",", reference.size) : "");
}

const char* outcome_text(const Reference& reference) {
  if (reference.missed) return reference.evicted ? "miss eviction" : "miss";
  return reference.evicted ? "hit eviction" : "hit";
}

std::vector<std::string> latest_outcomes(const LogRun& run) {
  const std::uint32_t done = run.done();
  return outcomes(run.log(), done - std::min(done, listed_accesses), done, done);
}

Listing listing_of(const LogRun& run) {
  if (!run.lists_accesses()) {
    return {"What misses most in the whole trace", misses_csv(run, listed_accounts)};
  }
  const auto total = static_cast<std::uint32_t>(run.log().references.size());
  const std::uint32_t first = (std::max(run.done(), 1U) - 1) / listed_accesses * listed_accesses;
  const std::uint32_t end = std::min(first + listed_accesses, total);
  return {total <= listed_accesses
              ? "Each access"
              : cat("Accesses ", grouped(first + 1), " to ", grouped(end), " of ", grouped(total)),
          outcomes_text(run.log(), first, end)};
}

std::string list_part(const LogRun& run, std::size_t number) {
  if (!run.lists_accesses()) return number == 0 ? misses_csv(run, ~std::size_t{0}) : "";
  return outcomes_text(run.log(), number * accesses_a_part, (number + 1) * accesses_a_part);
}

}  // namespace cachewalk::trace_scene
