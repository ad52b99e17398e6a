// Why each access of the trace scene hit or missed, and what a whole log came to.
#include <algorithm>

#include "memory/tracer.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

const Cache& cache() { return tracer->state.cache; }

std::string line_name(std::uint64_t address) {
  return hex(address - address % cache().line_size());
}

// Follows a colon.
std::string reason(const Access& access) {
  const CacheLevel& level = cache().first();
  const LevelSpec& spec = level.spec();
  const std::uint64_t line = level.line_of(access.address);
  if (access.outcome.hit()) {
    const Way* const way = level.find(line);
    const bool prefetched = way != nullptr && way->prefetched;
    return cat("a ", bold("hit"), ", since ", prefetched ? "the prefetcher" : "an earlier miss",
               " brought in its whole ", spec.line, "-byte line.");
  }
  const std::string miss = cat("a ", bold("miss"), ". ");
  if (access.outcome.bypassed) {
    return miss + "This cache brings no line in for a write, so the write goes past it.";
  }
  switch (access.outcome.miss_class) {
    case MissClass::compulsory:
      return cat(miss, "Nothing has ", cache().allocates_on_write() ? "used" : "read", " its line ",
                 cache().was_flushed() ? "since the cache was emptied" : "yet", ", so all ",
                 spec.line, " bytes from ", line_name(access.address), " are fetched.");
    case MissClass::capacity:
      return cat(miss, "Its line was here, but the cache holds only ",
                 counted(spec.size / spec.line, "line"), ", and newer ones have pushed it out.");
    case MissClass::conflict:
      if (spec.sets() == 1) return miss + "The policy evicted its line, which LRU would have kept.";
      return cat(miss, "Its line can live only in set ", level.set_of(line),
                 ", which has room for ", counted(spec.ways, "line"),
                 ", and other lines of that set have pushed it out.");
    default:
      return miss + "Its line is not in the cache.";
  }
}

std::string explained(const std::string& what, std::span<const Access> parts) {
  if (parts.empty()) return what + ".";
  if (parts.size() == 1) return cat(what, ": ", reason(parts.front()));
  const auto misses = std::ranges::count_if(parts, [](auto& part) { return !part.outcome.hit(); });
  return cat(what, ". It straddles ", parts.size(), " lines and counts once for each: ",
             bold(counted(static_cast<std::uint64_t>(misses), "miss", "misses")), ".");
}

std::string cell(const char* name, std::int64_t row, std::int64_t column) {
  return bold(cat(name, "[", row, "][", column, "]"));
}

std::string copy_caption(const TraceView& view, const Step& step) {
  const std::string what = cat(cell("matrix", step.value(0), step.value(1)), " is copied to ",
                               cell("transposed", step.value(1), step.value(0)));
  if (step.accesses.size() != 2) return what + ".";
  const Access& read = step.accesses.front();
  const Access& write = step.accesses.back();
  if (read.outcome.hit() && write.outcome.hit()) {
    return cat(what, ". Both hit",
               view.walk.block > 1 ? ": the block's lines are still cached." : ".");
  }
  return write.outcome.hit() ? cat(what, ". The read is ", reason(read))
                             : cat(what, ". The write is ", reason(write));
}

std::string race_caption(const TraceView& view, const Step& step) {
  const std::uint32_t hit = cache().latency(0);
  const std::uint32_t trip = cache().latency(cache().levels().size());
  if (step.is("warm")) return "One number is loaded first, so that its line is waiting in L1.";
  if (step.is("request")) {
    return cat("A second number is in no cache. It has to come from RAM, which the model puts at ",
               bold(counted(trip, "cycle")), ". The race is on.");
  }
  if (step.is("arrive")) {
    return cat("The one number from RAM arrives. In the same time L1 has answered ",
               bold(counted(trip / hit, "load")), ".");
  }
  if (view.references.back().missed)
    return "Here the two lines share one way, so this load misses.";
  return cat("Cycle ", step.value(0), ": L1 has answered ", bold(counted(view.done - 2, "load")),
             ", at ", hit, " each. RAM's first is still ",
             counted(trip - step.value<std::uint32_t>(0), "cycle"), " away.");
}

std::string array_caption(const TraceView& view, const Step& step) {
  if (step.is("array")) {
    return cat("An array of ", bold(counted(view.walk.count, "number")),
               " lies in memory. None of them is in the cache yet.");
  }
  const std::string number = bold(step.value(0));
  if (step.is("wait")) {
    return cat("The processor asks for ", number, ". The cache lacks it, so the processor waits.");
  }
  if (step.accesses.size() != 1) return explained(cat("Reads ", number), step.accesses);
  const Outcome& outcome = step.accesses.front().outcome;
  if (outcome.hit()) return cat(number, " is already in the cache: a ", bold("hit"), ".");
  const bool lost =
      outcome.miss_class == MissClass::capacity || outcome.miss_class == MissClass::conflict;
  return cat(number,
             lost ? " was pushed out, so its line has to come again: a "
                  : " arrives, and its whole line with it: a ",
             bold("miss"), ".",
             outcome.evicted != no_line && !lost ? " Another line leaves to make room." : "");
}

// Whatever of the file was not run.
std::string left_out(const Log& log) {
  std::string text;
  if (log.skipped > 0) {
    text += cat(" Passed over as no access: ", counted(log.skipped, "line"), ", from line ",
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
    return cat(opening, bold(short_name(binary, order.front())), " has the most: ",
               counted(count, "miss", "misses"), ".");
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

std::string summary(const TraceView& view) {
  const LogRun& run = *view.run;
  const LevelCounts& counts = cache().first().counts;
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
    if (!view.profile->instructions.empty()) text += " Add the binary to see your source lines.";
  }
  if (cache().first().spec().size < 4096 && view.references.size() > 10'000 &&
      !run.ignores_sizes()) {
    text += cat(" This cache is only ", byte_size(cache().first().spec().size),
                "; for a real program, choose one such as skylake.");
  }
  return text + caveats(run);
}

std::string opening(const TraceView& view) {
  if (!view.is(Activity::log)) {
    const std::uint32_t line = cache().line_size();
    return cat("The cache starts empty. It fetches memory in ", bold(cat(line, "-byte lines")),
               ", and has room for ", grouped(cache().first().spec().size / line), " of them.");
  }
  const LogRun& run = *view.run;
  const Log& log = run.log();
  constexpr std::array formats{"", "A Lackey log", "A din trace", "A pinatrace", "A plain trace"};
  const std::string kept = bold(counted(log.references.size(), "access", "accesses"));
  std::string text = cat(formats[static_cast<std::size_t>(log.format)], " of ");
  if (run.binary() != nullptr) text += cat(bold(run.binary()->symbols.name), ", with ");
  text += log.narrowed_from == 0
              ? kept + "."
              : cat(grouped(log.narrowed_from), " accesses. The cache sees only the ", kept, " that you chose.");
  if (log.instructions_left_out > 0 && log.narrowed_from == 0) {
    text += cat(" Left out: ",
                counted(log.instructions_left_out, "instruction fetch", "instruction fetches"), ".");
  }
  if (!log.has_sizes) {
    text += " It gives no sizes, so each access touches one line.";
  } else if (run.ignores_sizes()) {
    text += " As in the cache lab, sizes are ignored: each access touches one line.";
  }
  return text + caveats(run);
}

// "game.c:12 in update", or empty if the binary does not say.
std::string doer(const Binary& binary, std::size_t reference) {
  const Site& site = binary.site_of_reference(reference);
  const std::string function = site.function != 0 ? short_name(binary, site.function) : "";
  if (site.line == 0) return function;
  return cat(bold(short_name(binary, site.line)), function.empty() ? "" : " in ", function);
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
    what += cat("byte ", grouped(last.address - start), " of ", bold(short_name(*binary, variable)));
  } else {
    what += bold(hex(last.address));
  }
  if (run == nullptr) return explained(what, step.accesses);
  const bool copied = !run->log().copy_backs_before(index).empty();
  const std::uint64_t victim = step.accesses.size() == 1 ? step.accesses[0].outcome.evicted : no_line;
  return cat(copied ? "A copy-back came first, which evicts nothing. " : "",
             explained(what, step.accesses),
             run->lists_accesses() && victim != no_line
                 ? cat(" That ", bold("evicts"), " the line at ", hex(victim * cache().line_size()), ".")
                 : "");
}

}  // namespace

std::string caption_of(const TraceView& view, const Step& step) {
  if (step.is("start")) return opening(view);
  if (step.is("summary")) return summary(view);
  if (step.is("copy")) return copy_caption(view, step);
  if (view.is(Activity::array)) return array_caption(view, step);
  if (view.is(Activity::race)) return race_caption(view, step);
  if (step.is("add")) {
    return explained(cat("Reads ", cell("matrix", step.value(0), step.value(1))), step.accesses);
  }
  if (step.is("visit")) {
    return explained(cat("Pass ", step.value(1) + 1, " reads ", bold(cat("item ", step.value(0)))),
                     step.accesses);
  }
  return view.done == 0 ? std::string() : access_caption(view, step);
}

}  // namespace cachewalk::trace_scene
