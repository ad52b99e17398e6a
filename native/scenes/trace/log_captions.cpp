// What a user's trace is, who made each of its accesses, and what it came to.
#include "memory/tracer.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

// Whatever of the file was not run.
std::string left_out(const Log& log) {
  std::string text;
  if (log.skipped > 0) {
    text += cat(" Skipped ", counted(log.skipped, "line"), " without an access, starting at line ",
                log.first_skipped, ".");
  }
  if (log.cut_off) text += " The file is cut off in its last line, which is left out.";
  return text;
}

// Whatever the reader should know before believing the figures.
std::string caveats(const LogRun& run) {
  const Binary* const binary = run.binary();
  const bool doubtful = binary != nullptr && !binary->placement.doubt.empty();
  return left_out(run.log()) + (doubtful ? " " + binary->placement.doubt : "");
}

std::string worst_place(const LogRun& run, std::uint64_t misses) {
  const Binary& binary = *run.binary();
  const Standings& standings = *run.standings();
  const auto worst = [&](const std::vector<std::uint32_t>& order, const char* opening) {
    const std::uint32_t count = order.empty() ? 0 : standings.totals[order.front()].misses;
    if (count == 0) return std::string();
    const bool tied = order.size() > 1 && standings.totals[order[1]].misses == count;
    return cat(opening, bold(short_name(binary, order.front())), tied ? " ties for" : " has",
               " the most: ", counted(count, "miss", "misses"), ".");
  };
  std::string text = worst(standings.lines, " Of your lines, ");
  if (text.empty()) text = worst(standings.variables, " Of the globals, ");
  if (const std::uint64_t others = misses - standings.misses_in_lines;
      others * 2 > misses && !standings.lines.empty()) {
    const bool may_follow = !run.follows_calls() && run.log().format == Log::Format::lackey;
    text += cat(" But ", percent(others, misses), " of all misses are outside your lines",
                may_follow ? "; calls=true charges a library's to its caller." : ".");
  }
  return text;
}

// "game.c:12 in update", or empty if the binary does not say.
std::string doer(const Binary& binary, std::size_t reference) {
  const Site& site = binary.site_of_reference(reference);
  const std::string function = site.function != 0 ? short_name(binary, site.function) : "";
  if (site.line == 0) return function;
  return cat(bold(short_name(binary, site.line)), function.empty() ? "" : " in ", function);
}

}  // namespace

std::string log_summary(const TraceView& view) {
  const LogRun& run = *view.run;
  const LevelCounts& counts = tracer->state.cache.first().counts;
  std::string text = cat("The trace ends, after ", counted(view.done, "access", "accesses"));
  if (run.lists_accesses() || run.ignores_sizes()) {
    text += cat(": ", bold(lab_totals()), ".");
  } else {
    text += cat(" and ", bold(counted(counts.misses, "miss", "misses")), ".");
  }
  if (run.standings() != nullptr) {
    text += worst_place(run, counts.misses);
  } else if (!view.profile->lines.empty() && view.profile->lines.front().misses.size() > 1) {
    const Culprit& worst = view.profile->lines.front();
    text += cat(" The line at ", bold(hex(worst.address)),
                " missed most: ", grouped(worst.misses.size()), " times.");
    if (!view.profile->instructions.empty())
      text += " With the binary, you would see your own source lines.";
  }
  if (tracer->state.cache.first().spec().size < 4096 && view.references.size() > 10'000 &&
      !run.ignores_sizes()) {
    text += cat(" This cache is only ", byte_size(tracer->state.cache.first().spec().size),
                "; for a real program, choose one such as skylake.");
  }
  return text + caveats(run);
}

std::string log_opening(const LogRun& run) {
  const Log& log = run.log();
  constexpr std::array formats{"", "A Lackey log", "A din trace", "A pinatrace", "A plain trace"};
  const std::string kept = bold(counted(log.references.size(), "access", "accesses"));
  std::string text = cat(formats[static_cast<std::size_t>(log.format)], " of ");
  if (run.binary() != nullptr) text += cat(bold(run.binary()->symbols.name), ", with ");
  text += log.narrowed_from == 0
              ? kept + "."
              : cat(grouped(log.narrowed_from), " accesses. The cache sees only the ", kept,
                    " that you chose.");
  if (log.instructions_left_out > 0 && log.narrowed_from == 0) {
    text +=
        cat(" Left out: ",
            counted(log.instructions_left_out, "instruction fetch", "instruction fetches"), ".");
  }
  if (run.first_own() > 0)
    text += cat(" Your own code begins at step ", grouped(run.first_own() + 1), ".");
  if (!log.has_sizes) {
    text += " It gives no sizes, so each access touches one line.";
  } else if (run.ignores_sizes()) {
    text += " As in the cache lab, sizes are ignored: each access touches one line.";
  }
  return text + caveats(run);
}

std::string access_caption(const TraceView& view, const Step& step) {
  const std::size_t index = view.done - 1;
  const Reference& last = view.references[index];
  const LogRun* const run = view.is(Activity::log) ? view.run : nullptr;
  const Binary* const binary = run != nullptr ? run->binary() : nullptr;
  std::string who = binary != nullptr ? doer(*binary, index) : "";
  if (binary != nullptr && who.empty() && last.code != 0) who = "Library or start-up code";
  std::string what = std::array{"Loads ", "Stores ", "Fetches an instruction of "}[last.kind];
  if (!who.empty()) what = cat(who, " ", lower_case(what));
  if (run == nullptr || run->log().has_sizes) {
    what += cat(counted(last.size, "byte"), " at ");
  } else {
    what += last.touch() == Touch::load ? "from " : "to ";
  }
  if (const std::uint32_t variable = binary != nullptr ? binary->origins[index].variable : 0) {
    const std::uint64_t start = binary->placement.base + binary->global_of(variable).address;
    what +=
        cat("byte ", grouped(last.address - start), " of ", bold(short_name(*binary, variable)));
  } else {
    what += bold(hex(last.address));
  }
  if (run == nullptr) return explained(what, step.accesses);
  const bool copied = !run->log().copy_backs_before(index).empty();
  const std::uint64_t victim =
      step.accesses.size() == 1 ? step.accesses[0].outcome.evicted : no_line;
  return cat(copied ? "A copy-back came first, which evicts nothing. " : "",
             explained(what, step.accesses, binary != nullptr ? "cache line" : "line"),
             run->lists_accesses() && victim != no_line
                 ? cat(" That ", bold("evicts"), " the line at ",
                       hex(victim * tracer->state.cache.line_size()), ".")
                 : "");
}

}  // namespace cachewalk::trace_scene
