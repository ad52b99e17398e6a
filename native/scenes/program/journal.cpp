#include "scenes/program/journal.hpp"

#include <algorithm>

namespace cachewalk::program_scene {
namespace {

constexpr std::size_t most_writes = 512;
constexpr std::uint32_t longest_kept = 256;

}  // namespace

void Journal::begin(std::uint32_t step) {
  step_ = step;
  writes_.clear();
  stretches_.clear();
}

void Journal::add(std::uint32_t address, std::uint32_t size, const std::uint8_t* before) {
  if (writes_.size() < most_writes) {
    const std::uint32_t kept = before != nullptr && size <= longest_kept ? size : 0;
    writes_.push_back({address, size, {before, before + kept}});
  }
  Stretch joined{address, address + size};
  const auto first = std::ranges::lower_bound(stretches_, joined.begin, {}, &Stretch::end);
  auto last = first;
  for (; last != stretches_.end() && last->begin <= joined.end; ++last) {
    joined = {std::min(joined.begin, last->begin), std::max(joined.end, last->end)};
  }
  stretches_.insert(stretches_.erase(first, last), joined);
}

std::span<const Journal::Write> Journal::writes(std::uint32_t step) const {
  return std::span(writes_).first(step == step_ ? writes_.size() : 0);
}

bool Journal::covers(std::uint32_t step, std::uint64_t address, std::uint64_t size) const {
  const auto found = std::ranges::upper_bound(stretches_, address, {}, &Stretch::end);
  return step == step_ && found != stretches_.end() && found->begin < address + size;
}

}  // namespace cachewalk::program_scene
