#include "objects/step_marks.hpp"

#include <algorithm>

#include "objects/containers.hpp"
#include "objects/value.hpp"

namespace cachewalk::picture {
namespace {

constexpr std::size_t most_recent_lines = 256;

}  // namespace

StepMarks::StepMarks(const World& world, const PictureOptions& options)
    : world_(world),
      options_(options),
      by_address_(options.accesses.begin(), options.accesses.end()) {
  std::ranges::make_heap(by_address_, {}, &Access::address);
  std::ranges::sort_heap(by_address_, {}, &Access::address);
  if (options.fault_size > 0) trail_.push_back(options.fault_address);
  if (options.fault_block != 0) trail_.push_back(options.fault_block);
  for (const bool writes : {true, false}) {
    for (auto access = options.accesses.rbegin(); access != options.accesses.rend(); ++access) {
      longest_ = std::max(longest_, access->size);
      if (access->write == writes) trail_.push_back(access->address);
    }
  }
  fresh_ = trail_.size();
  for (const ByteRange& range : options.pointed) trail_.push_back(range.address);
  if (options.focus != 0) trail_.push_back(options.focus);
  if (options.cache != nullptr) add_recent_lines();
}

void StepMarks::add_recent_lines() {
  const std::uint32_t size = options_.cache->line_size();
  std::vector<const Way*> ways;
  for (const Way& way : options_.cache->first().ways()) {
    if (way.valid()) ways.push_back(&way);
  }
  std::ranges::make_heap(ways, {}, &Way::last_use);
  for (std::size_t taken = 0; taken < most_recent_lines && !ways.empty(); ++taken) {
    std::ranges::pop_heap(ways, {}, &Way::last_use);
    const Way& way = *ways.back();
    ways.pop_back();
    // The cache does not know which byte came last, so this takes the two ends of those used.
    std::uint32_t low = 0;
    std::uint32_t high = size - 1;
    while (low < high && !way.is_used(low)) ++low;
    while (high > low && !way.is_used(high)) --high;
    trail_.push_back(way.line * size + high);
    trail_.push_back(way.line * size + low);
  }
}

Mark StepMarks::at(std::uint64_t address, std::uint64_t size) const {
  if (address == 0 || size == 0 || !options_.shows_marks) return {};
  Mark mark{.written = world_.was_written(address, size),
            .faulted = options_.fault_size > 0 && options_.fault_address < address + size &&
                       address < options_.fault_address + options_.fault_size};
  const std::uint64_t from = address - std::min<std::uint64_t>(address, longest_);
  for (auto access = std::ranges::lower_bound(by_address_, from, {}, &Access::address);
       access != by_address_.end() && access->address < address + size; ++access) {
    if (access->address + access->size <= address) continue;
    (access->write ? mark.written : mark.read) = true;
    // An access that covers several cells has missed at the first.
    mark.missed |= !access->outcome.hit() && access->address >= address;
  }
  return mark;
}

Mark StepMarks::of(const Value& value) const {
  if (value.type == nullptr) return {};
  Mark mark = at(value.address, size_of(value));
  const LibraryKind kind = library_kind(*value.type);
  if (kind == LibraryKind::vector || kind == LibraryKind::string) {
    const Container container(world_, value);
    if (container.size() > 0) {
      mark |= at(container.buffer(), container.size() * container.element_type()->size);
    }
  }
  return mark;
}

bool StepMarks::is_cached(std::uint64_t address) const {
  if (options_.cache == nullptr) return false;
  const CacheLevel& level = options_.cache->first();
  return level.find(level.line_of(address)) != nullptr;
}

}  // namespace cachewalk::picture
