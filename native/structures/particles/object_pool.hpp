// A pool of slots for objects of one size. Each slot has a cache line to
// itself, and the free ones form a list, from which the last freed comes first.
#pragma once

#include <cstdint>

namespace cachewalk::particles {

template <class Object>
union alignas(64) PoolSlot {
  PoolSlot* next_free;
  unsigned char object[sizeof(Object)];
};

template <class Object, class Memory>
class ObjectPool {
 public:
  using Slot = PoolSlot<Object>;

  ObjectPool() = default;
  ObjectPool(const ObjectPool&) = delete;
  ~ObjectPool() { Memory::release(slots_); }

  // Call it once, with the most objects that will be alive together.
  void reserve(std::uint32_t count) {
    slots_ = Memory::template allocate<Slot>(count, "pool");
    while (count > 0) give_back<Memory>(&slots_[--count]);
  }

  template <class Probe>
  void* take() {
    Slot* const slot = free_;
    free_ = Probe::load(slot->next_free);
    return slot;
  }

  template <class Probe>
  void give_back(void* place) {
    auto* const slot = static_cast<Slot*>(place);
    Probe::store(slot->next_free, free_);
    free_ = slot;
  }

 private:
  Slot* slots_ = nullptr;
  Slot* free_ = nullptr;
};

}  // namespace cachewalk::particles
