#include "engine/keyframes.hpp"

#include <algorithm>
#include <cmath>

namespace cachewalk {
namespace {

constexpr std::size_t small_state = std::size_t{128} << 10;
constexpr std::size_t frugal_budget = std::size_t{48} << 20;

std::size_t live_bytes() { return arena.used() + tracer->state.cache.footprint(); }

}  // namespace

std::size_t Keyframes::index(std::uint32_t unit) const {
  const auto after = std::ranges::upper_bound(frames_, unit, {}, &Keyframe::unit);
  return static_cast<std::size_t>(after - frames_.begin()) - 1;
}

// Replaying one piece of work costs about as much as copying 32 bytes. So the keyframes made on
// the way take about an eighth of a run's time. A small state is quick to copy, and is kept as
// densely as a wanted one while there is plenty of room, so that a long history seeks like a short.
void Keyframes::offer(std::uint32_t unit, bool wanted) {
  const Keyframe& last = frames_.back()->unit <= unit ? *frames_.back() : before(unit);
  const std::uint64_t since = tracer->state.work - last.tracer.work;
  if (since < 1024) return;
  const std::size_t ample = std::max(frugal_budget, std::min(live_bytes(), budget_ / 24) * 24);
  const std::size_t budget = is_frugal_ ? std::min(budget_, ample) : budget_;
  const bool cheap = live_bytes() <= small_state && bytes_ < budget / 4;
  if (since < live_bytes() / (wanted || cheap ? 32 : 4)) return;
  if (frames_.front()->bytes + live_bytes() > budget) return;
  // Choosing one to drop looks at them all, which must not cost more than the run itself.
  if (bytes_ + live_bytes() > budget && since < 2 * frames_.size()) return;
  while (bytes_ + live_bytes() > budget) drop_least_useful(tracer->state.work);
  add(unit);
}

void Keyframes::add(std::uint32_t unit) {
  const auto place = std::ranges::upper_bound(frames_, unit, {}, &Keyframe::unit);
  bytes_ += live_bytes();
  frames_.insert(
      place, std::make_unique<Keyframe>(Keyframe{unit, live_bytes(), arena.save(), tracer->state}));
}

// Drops the one whose loss leaves the shortest gap, allowing longer gaps far from where the reader
// is. The first always stays.
void Keyframes::drop_least_useful(std::uint64_t focus) {
  const auto work = [&](std::size_t i) {
    const bool beyond = i == frames_.size();
    return static_cast<double>(beyond ? std::max(focus, frames_.back()->tracer.work)
                                      : frames_[i]->tracer.work);
  };
  std::size_t choice = 1;
  double least = HUGE_VAL;
  for (std::size_t i = 1; i < frames_.size(); ++i) {
    const double loss = (work(i + 1) - work(i - 1)) /
                        std::sqrt(1 + std::fabs(work(i) - static_cast<double>(focus)));
    if (loss < least) choice = i;
    least = std::min(least, loss);
  }
  bytes_ -= frames_[choice]->bytes;
  frames_.erase(frames_.begin() + static_cast<std::ptrdiff_t>(choice));
}

void Keyframes::drop_after(std::uint32_t unit) {
  for (; frames_.back()->unit > unit; frames_.pop_back()) bytes_ -= frames_.back()->bytes;
}

}  // namespace cachewalk
