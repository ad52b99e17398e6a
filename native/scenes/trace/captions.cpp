// Why each access of the trace scene hit or missed.
#include <algorithm>

#include "memory/tracer.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

const Cache& cache() { return tracer->state.cache; }

std::string line_name(std::uint64_t address) {
  return hex(address - address % cache().line_size());
}

// Follows a colon. Where a source line is spoken of too, the `noun` is "cache line".
std::string reason(const Access& access, const char* noun = "line") {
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
      return cat(miss, "Nothing has ", cache().allocates_on_write() ? "used" : "read", " its ",
                 noun, " ", cache().was_flushed() ? "since the cache was emptied" : "yet",
                 ", so all ", spec.line, " bytes from ", line_name(access.address),
                 " are fetched.");
    case MissClass::capacity:
      return cat(miss, "Its ", noun, " was here, but the cache holds only ",
                 counted(spec.size / spec.line, "line"), ", and newer ones have pushed it out.");
    case MissClass::conflict:
      if (spec.sets() == 1)
        return cat(miss, "The policy evicted its ", noun, ", which LRU would have kept.");
      return cat(miss, "Its ", noun, " can live only in set ", level.set_of(line),
                 ", which has room for ", counted(spec.ways, "line"),
                 ", and other lines of that set have pushed it out.");
    default:
      return cat(miss, "Its ", noun, " is not in the cache.");
  }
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

std::string opening() {
  const std::uint32_t line = cache().line_size();
  return cat("The cache starts empty. It fetches memory in ", bold(cat(line, "-byte lines")),
             ", and has room for ", grouped(cache().first().spec().size / line), " of them.");
}

}  // namespace

std::string explained(const std::string& what, std::span<const Access> parts, const char* noun) {
  if (parts.empty()) return what + ".";
  if (parts.size() == 1) return cat(what, ": ", reason(parts.front(), noun));
  const auto misses = std::ranges::count_if(parts, [](auto& part) { return !part.outcome.hit(); });
  return cat(what, ". It straddles ", parts.size(), " ", noun, "s and counts once for each: ",
             bold(counted(static_cast<std::uint64_t>(misses), "miss", "misses")), ".");
}

std::string caption_of(const TraceView& view, const Step& step) {
  if (step.is("start")) return view.is(Activity::log) ? log_opening(*view.run) : opening();
  if (step.is("summary")) return log_summary(view);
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
