#include "scenes/program/journal.hpp"

#include <algorithm>

namespace cachewalk::program_scene {
namespace {

// After so many writes, one to bytes that the step has written already is not kept.
constexpr std::size_t writes_all_kept = 64;
// Beyond so many, only writes that replace a value are.
constexpr std::size_t most_first_writes = 128;
constexpr std::size_t most_writes = 512;
constexpr std::uint32_t longest_kept = 256;
constexpr std::size_t most_kept_in_order = 2048;
constexpr std::size_t most_unsorted = 65'536;

}  // namespace

void Journal::begin(std::uint32_t step) {
  step_ = step;
  writes_.clear();
  stretches_.clear();
  unsorted_.clear();
  is_crowded_ = false;
}

void Journal::add(std::uint32_t address, std::uint32_t size, const std::uint8_t* before) {
  Stretch joined{address, address + size};
  is_crowded_ |= stretches_.size() >= most_kept_in_order;
  if (is_crowded_) {
    put_off(joined);
    return;
  }
  const auto first = std::ranges::lower_bound(stretches_, joined.begin, {}, &Stretch::end);
  const bool is_repeated =
      first != stretches_.end() && first->begin <= joined.begin && joined.end <= first->end;
  const std::size_t most = is_repeated         ? writes_all_kept
                           : before == nullptr ? most_first_writes
                                               : most_writes;
  if (writes_.size() < most) {
    const std::uint32_t kept = before != nullptr && size <= longest_kept ? size : 0;
    writes_.push_back({address, size, before == nullptr, {before, before + kept}});
  }
  if (is_repeated) return;
  auto last = first;
  for (; last != stretches_.end() && last->begin <= joined.end; ++last) {
    joined = {std::min(joined.begin, last->begin), std::max(joined.end, last->end)};
  }
  if (first == last) {
    stretches_.insert(first, joined);
  } else {
    *first = joined;
    stretches_.erase(first + 1, last);
  }
}

void Journal::put_off(Stretch written) {
  if (!unsorted_.empty() && unsorted_.back().end == written.begin) {
    unsorted_.back().end = written.end;
    return;
  }
  unsorted_.push_back(written);
  if (unsorted_.size() == most_unsorted) settle();
}

void Journal::settle() const {
  if (unsorted_.empty()) return;
  std::ranges::sort(unsorted_, {}, &Stretch::begin);
  const auto middle = stretches_.insert(stretches_.end(), unsorted_.begin(), unsorted_.end());
  std::ranges::inplace_merge(stretches_, middle, {}, &Stretch::begin);
  unsorted_.clear();
  auto last = stretches_.begin();
  for (const Stretch next : stretches_) {
    if (next.begin > last->end) *++last = next;
    last->end = std::max(last->end, next.end);
  }
  stretches_.erase(last + 1, stretches_.end());
}

std::span<const Journal::Stretch> Journal::stretches(std::uint64_t address,
                                                     std::uint64_t size) const {
  if (size == 0) return {};
  settle();
  const auto first = std::ranges::upper_bound(stretches_, address, {}, &Stretch::end);
  return {first,
          std::ranges::lower_bound(first, stretches_.end(), address + size, {}, &Stretch::begin)};
}

bool Journal::restore(std::uint64_t address, std::span<std::uint8_t> bytes) const {
  std::vector<std::uint8_t> is_owed(bytes.size());
  const auto each_byte = [&](std::uint64_t begin, std::uint64_t end, const auto& visit) {
    end = std::min(end, address + bytes.size());
    for (std::uint64_t at = std::max(begin, address); at < end; ++at) {
      visit(static_cast<std::size_t>(at - address), static_cast<std::size_t>(at - begin));
    }
  };
  for (const auto [begin, end] : stretches(address, bytes.size())) {
    each_byte(begin, end, [&](std::size_t byte, std::size_t) { is_owed[byte] = 1; });
  }
  bool is_known = true;
  for (const Write& write : writes_) {
    each_byte(write.address, write.address + write.size, [&](std::size_t byte, std::size_t from) {
      if (is_owed[byte] == 0) return;
      is_owed[byte] = 0;
      is_known = is_known && !write.before.empty();
      if (is_known) bytes[byte] = write.before[from];
    });
  }
  return is_known && std::ranges::count(is_owed, 1) == 0;
}

std::size_t Journal::turn_of(std::uint64_t address, std::uint64_t size) const {
  const auto meets = [&](const Write& write) { return write.meets(address, size); };
  return static_cast<std::size_t>(std::ranges::find_if(writes_, meets) - writes_.begin());
}

bool Journal::was_initialised(std::uint64_t address, std::uint64_t size) const {
  const auto meets = [&](const Write& write) { return write.meets(address, size); };
  return writes_.size() < writes_all_kept && std::ranges::count_if(writes_, meets) == 1 &&
         writes_[turn_of(address, size)].is_first;
}

}  // namespace cachewalk::program_scene
