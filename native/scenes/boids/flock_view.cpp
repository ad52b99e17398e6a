#include "scenes/boids/flock_view.hpp"

#include <initializer_list>
#include <utility>

#include "memory/arena.hpp"

namespace cachewalk::boids {

std::uint32_t FlockView::slot_of(std::uint32_t id) const {
  std::uint32_t slot = 0;
  while (slot + 1 < count && now.ids[slot * now.words] != id) ++slot;
  return slot;
}

std::uint32_t FlockView::nearest(Vec2<float> point) const {
  const auto rank = [&](std::uint32_t slot) {
    return std::pair((now[slot].position - point).length_squared(), now[slot].id);
  };
  auto best = rank(0);
  for (std::uint32_t slot = 1; slot < count; ++slot) best = std::min(best, rank(slot));
  return best.second;
}

std::optional<std::uint32_t> FlockView::owner_of(std::uint64_t address) const {
  for (const Buffer* buffer : {&now, &next}) {
    const auto& [x, y, vx, vy, ids, words] = *buffer;
    for (const void* column : std::initializer_list<const void*>{x, y, vx, vy, ids}) {
      const std::uint64_t slot = (address - address_of(column)) / buffer->bytes();
      if (slot >= count || (words > 1 && column != x)) continue;
      const auto found = static_cast<std::uint32_t>(slot);
      return buffer == &now ? found : slot_of(next[found].id);
    }
  }
  return std::nullopt;
}

}  // namespace cachewalk::boids
