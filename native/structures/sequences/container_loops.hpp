// Loops that read the same over every container. What differs is what `++it`
// and `*it` have to do, and what an iterator is worth after an erase.
#pragma once

#include "structures/sequences/container_element.hpp"

namespace cachewalk {

template <class Probe, class Container>
std::int64_t sum_values(const Container& container) {
  std::int64_t sum = 0;
  const void* last = nullptr;
  for (const auto& element : container) {
    sum += Probe::load(element.value);
    Probe::step("visit", element.value, &element, last, sum);
    last = &element;
  }
  return sum;
}

template <class Probe, class Container>
auto find_value(const Container& container, std::int32_t value) {
  auto it = container.end();
  if constexpr (requires { container.find(value); }) {
    it = container.find(value);
  } else {
    for (it = container.begin(); it != container.end(); ++it) {
      const auto& element = *it;
      Probe::count(ContainerCounter::comparisons);
      if (Probe::load(element.value) == value) break;
      Probe::step("compare", value, &element);
    }
  }
  if (it == container.end()) {
    Probe::step("absent", value, 0);  // mark: next
  } else {
    Probe::step("found", value, &*it);  // mark: next
  }
  return it;
}

// An array works out where element `index` is. Nodes have to be counted.
template <class Probe, class Container>
auto iterator_at(const Container& container, std::uint32_t index) {
  if constexpr (Container::random_access) {
    return container.at(index);
  } else {
    if (index == container.size()) return container.end();
    auto it = container.begin();
    for (std::uint32_t passed = 0; passed < index; ++passed) {
      const auto& element = *it;
      ++it;
      Probe::step("hop", element.value, &element, passed, index);
    }
    return it;
  }
}

template <class Probe, class Container>
std::int32_t read_at(const Container& container, std::uint32_t index) {
  const auto& element = *iterator_at<Probe>(container, index);
  Probe::step("read", Probe::load(element.value), &element, index);
  return element.value;
}

template <class Probe, class T>
bool has_parity(const T& element, bool odd) {
  const bool matches = (Probe::load(element.value) % 2 != 0) == odd;
  Probe::step("test", element.value, &element, matches, odd);
  return matches;
}

// The bug: `it` is used again after its element has been erased.
template <class Probe, class Container>
void erase_if_buggy(Container& container, bool odd) {
  for (auto it = container.begin(); it != container.end(); ++it) {
    if (!has_parity<Probe>(*it, odd)) continue;
    const auto next = container.erase(it);

    // The real bug has no such check, and would run on into undefined
    // behaviour.
    const auto* const now = container.peek(it);
    Probe::count(ContainerCounter::faults);
    if (now == nullptr) {
      Probe::step("stale-iterator", 0, 0, it == next);
      return;
    }
    Probe::step("skip", now->value, now, it == next);  // mark: ++it
  }
}

// The fix: go on from the iterator that erase returns, and step forwards
// only when nothing was erased.
template <class Probe, class Container>
void erase_if_fixed(Container& container, bool odd) {
  for (auto it = container.begin(); it != container.end();) {
    if (has_parity<Probe>(*it, odd)) {
      it = container.erase(it);
      Probe::step("resume", 0, it == container.end() ? nullptr : &*it);
    } else {
      ++it;
    }
  }
}

}  // namespace cachewalk
