// A vector, and a raw pointer to one of its elements that nobody updates:
// the mistake that a colony makes harmless.
//
// Invariant: a vector's elements are contiguous. So growing moves all of
// them to a new buffer, and erasing moves all those behind the gap.
#pragma once

#include <algorithm>
#include <cstdint>

#include "structures/basics/array.hpp"

namespace cachewalk {

enum class PointerFate : std::uint8_t { valid, shifted, dangling };

template <class T, class Probe>
class PinnedVector {
 public:
  void pin(std::uint32_t index) {
    pointer = &items[index];
    pointer_index = meant = index;
    probe.step("pin", index);  // mark: pointer = &
  }

  void push_back(T value) {
    const std::uint32_t capacity = items.capacity();
    items.push_back(value);
    if (pointer == nullptr || items.capacity() == capacity) return;
    dangling = true;
    probe.step("vector-grow", capacity);  // mark: items.push_back
  }

  void erase(std::uint32_t index) {
    std::copy(&items[index] + 1, items.end(), &items[index]);
    items.pop_back();
    if (index > meant) return;
    --meant;
    if (!dangling) probe.step("vector-shift", index);  // mark: std::copy
  }

  [[nodiscard]] PointerFate fate() const {
    if (dangling) return PointerFate::dangling;
    return pointer == &items[meant] ? PointerFate::valid : PointerFate::shifted;
  }

  Array<T, Probe> items{"vector"};
  const T* pointer = nullptr;
  std::uint32_t pointer_index = 0;  // where in its buffer it points
  std::uint32_t meant = 0;          // where its element is by now

 private:
  static constexpr Probe probe{};
  bool dangling = false;
};

}  // namespace cachewalk
