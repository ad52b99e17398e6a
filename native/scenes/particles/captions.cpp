// Why each step costs what it does. Ticks go by at sixty a second, so their captions hold only
// figures that change slowly.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "engine/text.hpp"
#include "memory/arena.hpp"
#include "scenes/particles/world.hpp"

namespace cachewalk::particles {
namespace {

std::int64_t distance_to(const World& world, std::uint32_t index) {
  return static_cast<std::int64_t>(address_of(world.spot(index).first)) -
         static_cast<std::int64_t>(address_of(world.spot(index - 1).first));
}

// How often the next object in the list is not the next in memory.
const char* jumps(const World& world) {
  const std::uint32_t sample = std::max(1U, world.size() / 2000);
  std::uint32_t seen = 0;
  std::uint32_t far = 0;
  for (std::uint32_t i = 1; i < world.size(); i += sample, ++seen) {
    far += std::abs(distance_to(world, i)) > 128;
  }
  if (far * 10 >= seen * 9) return "nearly all";
  return far * 2 > seen ? "most" : (far * 5 > seen ? "many" : "a few");
}

std::string layout_in_brief(const Moment& moment) {
  return std::array{
      "each an object on the heap, reached through a list of pointers",
      "each an object in a pool, reached through a list of pointers",
      "side by side in one array, each with a tag for its kind",
      "side by side, in one array for smoke and one for fire",
      "stored field by field: an array of x, an array of y, and so on",
      "stored in blocks of eight, field by field within a block"}[static_cast<std::size_t>(
      moment.layout)];
}

std::string why_update(const Moment& moment) {
  switch (moment.layout) {
    case Layout::oop:
      return cat("New objects reuse old holes, so ", bold(jumps(*moment.world)),
                 " steps along the list jump across the heap");
    case Layout::oop_pool:
      return "The pool gives each object one whole line, but the update and the clean-up both "
             "have to fetch it";
    case Layout::aos:
      return "One array is read from end to end, but each particle carries a tag to branch on";
    case Layout::aos_grouped:
      return "Each kind has its own array, so there are no tags, pointers or type branches";
    default:
      return cat(moment.layout == Layout::soa ? "Twelve arrays are" : "Blocks of eight are",
                 " read from end to end, ",
                 moment.simd ? "four particles to an instruction" : "one float at a time");
  }
}

std::string why_read(const Moment& moment) {
  if (moment.pattern == Pattern::positions) {
    if (moment.objects()) return "Reading only x and y still takes a pointer and a whole line";
    if (moment.columns()) return "The x and y values lie together, so the rest stays in memory";
    return "Only x and y are read, but the other fields share their lines and come along";
  }
  if (moment.layout == Layout::soa) {
    return cat(bold("Here SoA loses"), ": a particle picked at random lies in twelve arrays");
  }
  if (moment.columns()) return "A particle picked at random is spread over its whole block";
  return moment.objects() ? "A particle picked at random costs its pointer's line, then its own"
                          : "A particle picked at random lies in one piece, in a line or two";
}

std::string tick_caption(const Moment& moment) {
  if (moment.traced_tick != moment.tick) {
    return cat(bold(grouped(moment.count)), " particles, ", layout_in_brief(moment),
               ". With this many, the cache is not simulated. Run ", bold("trace"),
               " to simulate one tick.");
  }
  if (moment.cost.bytes_fetched == 0) {
    return "Everything that this tick needs is still in the cache, so the layout costs no misses.";
  }
  const double each = moment.fetched_each();
  const double rounded_to = each > 100 ? 10 : (each > 20 ? 2 : 1);
  const auto bytes = static_cast<int>(std::round(each / rounded_to) * rounded_to);
  return cat(moment.pattern == Pattern::update ? why_update(moment) : why_read(moment), ". About ",
             bold(cat(bytes, " bytes")), " are fetched for every ", moment.bytes_needed(),
             " needed.");
}

std::string how_reached(const Moment& moment, const Step& step, const Visit& visit) {
  if (moment.objects()) {
    if (step.is("fetch") || visit.first == 0) return "is found through its pointer";
    const std::int64_t gap = distance_to(*moment.world, visit.first);
    if (gap > 0 && gap <= 128) return "is next in the list and, for now, next in memory";
    return cat("is next in the list, but its pointer leads ", bold(byte_size(std::abs(gap))),
               gap < 0 ? " back" : " ahead");
  }
  if (step.is("fetch")) {
    return moment.columns() ? "is picked at random, and gathered from twelve places"
                            : "is picked at random, and read in one piece";
  }
  if (step.is("position")) {
    if (!moment.columns()) return "needs only 8 of its 48 bytes";
    return visit.lanes > 1 ? "give four x and four y in two loads" : "gives one x and one y";
  }
  if (visit.lanes > 1) return "move together, with one instruction for each field";
  if (moment.columns()) return "takes one float from each of twelve columns";
  if (visit.first == 0) return "is the first in the array";
  return moment.layout == Layout::aos ? "is next in memory, and its tag picks the code to run"
                                      : "lies next in its kind's array";
}

std::string visit_caption(const Moment& moment, const Step& step, const Visit& visit) {
  const auto misses = static_cast<std::uint64_t>(std::ranges::count_if(
      step.accesses, [](const Access& access) { return !access.outcome.hit(); }));
  std::string text =
      visit.lanes > 1
          ? cat("Particles ", bold(cat(visit.first, " to ", visit.first + visit.lanes - 1)))
          : cat("Particle ", bold(visit.first));
  text += cat(" ", how_reached(moment, step, visit));

  text += misses == 0 ? cat(": ", bold("no misses"), ".")
                      : cat(": ", bold(counted(misses, "miss", "misses")), ".");
  if (misses > 0 && moment.columns() && !step.is("fetch"))
    text += " The same lines hold the next particles too.";
  if (!step.is("update") || step.value(2) == 0) return text;
  if (moment.objects()) return text + " It has faded, and waits for the clean-up.";
  return cat(text, visit.lanes > 1 ? " A faded one's" : " It had faded, so its",
             " slot goes to a new particle.");
}

}  // namespace

std::string caption_of(const Moment& moment, const Step& step) {
  if (const Visit visit(step); visit.lanes > 0) return visit_caption(moment, step, visit);
  if (step.is("tick")) return tick_caption(moment);
  if (step.is("clean-up")) {
    return cat("To find and free ", bold(counted(step.value(0), "faded object")),
               ", the clean-up follows all ", grouped(moment.count), " pointers a second time.");
  }
  if (!step.is("start")) return {};
  return cat(bold(grouped(moment.count)), moment.count == 1 ? " particle" : " particles",
             " of smoke and fire, ", layout_in_brief(moment),
             ". Memory reaches the processor in whole cache lines, needed or not.");
}

}  // namespace cachewalk::particles
