// What the containers do with their elements. An element has a `value`, and
// an `id` that tells equal values apart.
#pragma once

#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

namespace cachewalk {

enum class ContainerCounter : std::uint8_t {
  allocations,
  moves,
  copies,
  comparisons,
  rotations,
  faults,
};

// How often a container has invalidated all its pointers, and all its
// iterators, whether or not their elements moved.
struct Epochs {
  std::uint32_t pointers = 0;
  std::uint32_t iterators = 0;
};

// A container of pointers is about the elements that they point at.
template <class Probe, class T>
const auto& element_in(const T& slot) {
  if constexpr (std::is_pointer_v<T>) {
    return *Probe::load(slot);
  } else {
    return slot;
  }
}

// probe only: for naming an element in a step.
template <class T>
std::int32_t value_of(const T& slot) {
  if constexpr (std::is_pointer_v<T>) {
    return slot->value;
  } else {
    return slot.value;
  }
}

// probe only: folds as `allocate` does.
template <class Probe, class T>
T* allocate_counted(std::uint32_t count, const char* name) {
  Probe::count(ContainerCounter::allocations);
  return Probe::template allocate<T>(count, name);
}

// Builds the element anew at `to`, and ends the life of the old one.
template <class Probe, class T>
void relocate(T& from, T* to) {
  Probe::count(ContainerCounter::moves);
  Probe::read(&from, sizeof(T));
  Probe::write(to, sizeof(T));
  new (to) T(std::move(from));
  from.~T();  // NOLINT(bugprone-use-after-move): it still has to be destroyed
}

template <class Probe, class T>
bool comes_before(const T& a, const T& b) {
  Probe::count(ContainerCounter::comparisons);
  const auto& first = element_in<Probe>(a);
  const auto& second = element_in<Probe>(b);
  if (Probe::load(first.value) == Probe::load(second.value)) {
    return Probe::load(first.id) < Probe::load(second.id);
  }
  return first.value < second.value;
}

// Heapsort (Williams, 1964) of slot(0) to slot(count - 1).
template <class Probe, class Slot>
void sort_slots(std::uint32_t count, Slot slot) {
  const auto exchange = [&](std::uint32_t a, std::uint32_t b) {
    using std::swap;
    swap(slot(a), slot(b));
    Probe::write(&slot(a), sizeof(slot(a)));
    Probe::write(&slot(b), sizeof(slot(b)));
    Probe::count(ContainerCounter::moves, 2);
  };
  const auto less = [&](std::uint32_t a, std::uint32_t b) {
    return comes_before<Probe>(slot(a), slot(b));
  };
  const auto sink = [&](std::uint32_t parent, std::uint32_t end) {
    for (auto child = 2 * parent + 1; child < end; child = 2 * parent + 1) {
      if (child + 1 < end && less(child, child + 1)) ++child;
      if (!less(parent, child)) return;
      exchange(parent, child);
      parent = child;
    }
  };
  for (std::uint32_t i = count / 2; i > 0; --i) sink(i - 1, count);
  for (std::uint32_t end = count; end > 1; --end) {
    exchange(0, end - 1);
    sink(0, end - 1);
  }
}

// Which T of an array `place` is; huge if it lies before the array.
template <class T>
std::uintptr_t slot_in(const T* array, const T* place) {
  const auto start = reinterpret_cast<std::uintptr_t>(array);
  return (reinterpret_cast<std::uintptr_t>(place) - start) / sizeof(T);
}

}  // namespace cachewalk
