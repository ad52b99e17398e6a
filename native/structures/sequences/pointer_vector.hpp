// A vector of pointers, each to an element allocated by itself: vector<T*>.
//
// Growing, erasing and sorting move only pointers, so an element keeps its
// address for life. But a loop has to follow each pointer, and the elements
// lie wherever the allocator put them, in no relation to their order.
#pragma once

#include <memory>

#include "structures/sequences/vector.hpp"

namespace cachewalk {

template <class T, class Probe>
class PointerVector {
 public:
  struct Iterator {
    T** slot = nullptr;

    T& operator*() const { return *probe.load(*slot); }
    void operator++() { ++slot; }
    bool operator==(const Iterator&) const = default;
  };
  static constexpr bool random_access = true;

  ~PointerVector() {
    for (T* const element : slots_) destroy(element);
  }

  template <class... Arguments>
  void emplace(Iterator before, Arguments... arguments) {
    T* const room = allocate_counted<Probe, T>(1, "element");
    probe.write(room, sizeof(T));
    slots_.emplace(before.slot, new (room) T(arguments...));
  }

  Iterator erase(Iterator doomed) {
    T* const element = probe.load(*doomed.slot);
    const std::int32_t value = element->value;
    slots_.erase(doomed.slot);
    destroy(element);
    probe.step("delete", value, 0);
    return doomed;
  }

  void set_growth(double factor) { slots_.set_growth(factor); }
  void reserve(std::uint32_t wanted) { slots_.reserve(wanted); }
  void sort() { slots_.sort(); }

  [[nodiscard]] Iterator at(std::uint32_t i) const { return {slots_.at(i)}; }
  [[nodiscard]] Iterator begin() const { return {slots_.begin()}; }
  [[nodiscard]] Iterator end() const { return {slots_.end()}; }
  [[nodiscard]] std::uint32_t size() const { return slots_.size(); }

  // The rest is for inspection.
  [[nodiscard]] const Vector<T*, Probe>& slots() const { return slots_; }

  [[nodiscard]] const T* peek(Iterator it) const {
    return slots_.peek(it.slot) != nullptr ? *it.slot : nullptr;
  }

  template <class Visit>
  void inspect(Visit visit) const {
    slots_.inspect([&](const T* element) { visit(*element); });
  }

 private:
  static void destroy(T* element) {
    std::destroy_at(element);
    probe.release(element);
  }

  static constexpr Probe probe{};
  Vector<T*, Probe> slots_;
};

}  // namespace cachewalk
