#include "scenes/trace/tally.hpp"

#include <algorithm>
#include <utility>

#include "memory/breath.hpp"

namespace cachewalk::trace_scene {

std::size_t Tally::slot_of(std::uint64_t key) const {
  const std::size_t mask = keys_.size() - 1;
  auto slot = static_cast<std::size_t>(((key ^ (key >> 29)) * 0x9e3779b97f4a7c15) >> 32) & mask;
  while (counts_[slot] != 0 && keys_[slot] != key) slot = (slot + 1) & mask;
  return slot;
}

void Tally::add(std::uint64_t key) {
  if (size_ > keys_.size() / 4 * 3) {
    const auto keys = std::exchange(keys_, std::vector<std::uint64_t>(keys_.size() * 2));
    const auto counts = std::exchange(counts_, std::vector<std::uint32_t>(keys_.size()));
    for (std::size_t old = 0; old < keys.size(); ++old) {
      if (counts[old] == 0) continue;
      breathe_and_go_on();
      const std::size_t slot = slot_of(keys[old]);
      keys_[slot] = keys[old];
      counts_[slot] = counts[old];
    }
  }
  const std::size_t slot = slot_of(key);
  keys_[slot] = key;
  if (counts_[slot]++ == 0) ++size_;
}

std::vector<std::uint64_t> Tally::commonest(std::size_t most) const {
  const auto ahead = [this](std::size_t a, std::size_t b) {
    return counts_[a] != counts_[b] ? counts_[a] > counts_[b] : keys_[a] < keys_[b];
  };
  std::vector<std::size_t> best;
  for (std::size_t slot = 0; slot < keys_.size(); ++slot) {
    if (counts_[slot] == 0 || (best.size() == most && !ahead(slot, best.back()))) continue;
    if (best.size() == most) best.pop_back();
    best.insert(std::ranges::upper_bound(best, slot, ahead), slot);
  }
  std::vector<std::uint64_t> keys;
  for (const std::size_t slot : best) keys.push_back(keys_[slot]);
  return keys;
}

std::vector<std::uint64_t> Tally::keys() const {
  std::vector<std::uint64_t> found;
  for (std::size_t slot = 0; slot < keys_.size(); ++slot) {
    if (counts_[slot] != 0) found.push_back(keys_[slot]);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace cachewalk::trace_scene
