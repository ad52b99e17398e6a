#include <algorithm>
#include <cmath>

#include "engine/text.hpp"
#include "scenes/boids/flock_view.hpp"

namespace cachewalk::boids {
namespace {

std::string misses_of(const Step& step) {
  if (step.accesses.empty()) return "";
  const auto misses = static_cast<std::uint64_t>(
      std::ranges::count_if(step.accesses, [](const Access& each) { return !each.outcome.hit(); }));
  // A step keeps only its latest accesses, and never fewer than half of its room.
  if (step.accesses.size() >= Step::most_accesses / 2) return "";
  return misses == 0 ? " No misses." : cat(" ", bold(counted(misses, "miss", "misses")), ".");
}

std::string searcher(const FlockView& flock) {
  const Survey& survey = *flock.survey;
  const std::string boid = cat("Boid ", bold(flock.now[survey.slot].id));
  return survey.lanes == 1 ? boid : boid + ", with the three in its SIMD group,";
}

// "reads 23 candidates from 31 cache lines to find 8 neighbours"
std::string effort(const Survey& survey) {
  return cat("reads ", counted(survey.candidates.size(), "candidate"), " from ",
             bold(counted(survey.lines.size(), "cache line")), " to find ",
             counted(survey.neighbours, "neighbour"));
}

std::string of_tick(const FlockView& flock) {
  const char* const finders[] = {"Brute force reads", "The grid yields", "The quadtree yields"};
  const std::string text =
      cat("Tick ", bold(grouped(flock.tick)), ". ", finders[static_cast<int>(flock.method.search)],
          " ", counted(flock.tested, "candidate"), ", and ", bold(counted(flock.pairs, "pair")),
          flock.pairs == 1 ? " is" : " are", " within sight.");
  if (flock.method.sorted) return text + " Sorted by cell, neighbours lie together in the array.";
  if (flock.method.search == Search::brute)
    return text + " Twice the boids would be four times the work.";
  return text + " Each boid keeps its slot, wherever it flies.";
}

std::string of_candidate(const FlockView& flock, const Step& step) {
  const Survey& survey = *flock.survey;
  const auto slot = step.value<std::uint32_t>(0);
  const std::string name = cat("Boid ", bold(flock.now[slot].id), ", in slot ", slot, ",");
  if (survey.lanes > 1) {
    return cat(name, " is tried on four lanes at once: ",
               step.is("accept") ? "those that see it add it to their sums."
                                 : "none sees it, so all add zero, which costs less than a branch.",
               misses_of(step));
  }
  if (slot == survey.slot) {
    return cat(name, " meets itself. Counting it costs less than testing for it.", misses_of(step));
  }
  const Vec2<float> offset = flock.now[slot].position - flock.now[survey.slot].position;
  // Rounded down, so that a neighbour is never said to be 16.0 away.
  const double distance = std::floor(std::sqrt(offset.length_squared()) * 10.0) / 10;
  return cat(name, " is ", fixed(distance, 1), " away and sight reaches 16, so ",
             step.is("accept") ? "it is a neighbour: its velocity is read too."
                               : "its position was read for nothing.",
             misses_of(step));
}

std::string of_scan(const FlockView& flock, const Step& step) {
  const auto found = step.value<std::uint32_t>(0);
  const std::string boids = bold(counted(found, "boid"));
  if (flock.method.search == Search::brute) {
    return cat("With nothing to say who is near, ", searcher(flock), " reads all ", boids,
               ", in order.");
  }
  if (flock.method.search == Search::quadtree) {
    return cat("The tree leads to ", boids, " in the box, one link at a time.", misses_of(step));
  }
  const char* const where = flock.method.sorted ? ", side by side in the array."
                                                : ", each from its own part of the array.";
  return cat("This row of cells holds ", boids, found > 1 ? where : ".", misses_of(step));
}

std::string of_steer(const FlockView& flock, const Step& step) {
  const Survey& survey = *flock.survey;
  if (survey.lanes == 1) {
    return cat("The boid in slot ", bold(survey.slot), " ", effort(survey), ".", misses_of(step));
  }
  return cat(
      "Slots ", bold(cat(survey.first, "–", survey.first + 3)), " steer as one SIMD group. ",
      survey.shared ? "It shares one search, which " : "Too far apart to share a search, it ",
      effort(survey), ".", misses_of(step));
}

}  // namespace

std::string caption_of(const FlockView& flock, const Step& step) {
  if (step.is("start")) {
    return cat(
        bold(counted(flock.count, "boid")),
        " in one array. In each tick, every boid must find those near it, to steer by them.");
  }
  if (step.is("tick")) return of_tick(flock);
  if (step.is("predator")) {
    if (!flock.rules.hunted) return "The predator is gone, and the flock closes up again.";
    const auto [x, y] = flock.rules.predator;
    return cat("The predator is at ", bold(cat(fixed(x, 0), ", ", fixed(y, 0))),
               ". Boids within 56 of it flee, the harder the nearer they are.");
  }
  if (!flock.survey) return step.is("select") ? "No boid is selected. Click one to follow it." : "";
  if (step.is("select")) {
    return cat(searcher(flock), " is in slot ", grouped(flock.survey->slot),
               ". It steers by the boids in its circle of sight, so it has to find them. "
               "Run look or tick to see how.");
  }
  if (step.is("cells")) {
    const auto cells = (step.value(2) - step.value(0) + 1) * (step.value(3) - step.value(1) + 1);
    return cat("The circle of sight touches only these ", bold(counted(cells, "cell")),
               ", so the rest of the flock is never read.");
  }
  if (step.is("query")) {
    return cat("The box round the circle touches ",
               bold(counted(flock.survey->nodes.size(), "node")),
               " of the quadtree. The rest of the flock is never read.");
  }
  if (is_candidate_step(step)) return of_candidate(flock, step);
  if (step.is("scan")) return of_scan(flock, step);
  if (step.is("steer")) return of_steer(flock, step);
  if (!step.is("forces")) return {};
  return cat(
      searcher(flock), " ", effort(*flock.survey),
      flock.survey->neighbours > 0 ? ". They give it its three forces." : ", so it flies on.");
}

}  // namespace cachewalk::boids
