// A pool: memory cut into slots of one size. Any free slot serves any request,
// so there is no search, no splitting, no header and no fragmentation. The
// price is the unused end of each slot, and a limit on size.
//
// Invariant: each free slot holds the address of the next one.
#pragma once

#include "structures/allocators/memory_range.hpp"

namespace cachewalk {

template <class Probe>
class PoolAllocator {
 public:
  // `slot_size` is a multiple of 4.
  PoolAllocator(MemoryRange memory, std::uint32_t slot_size)
      : memory_(memory), slot_size_(slot_size) {
    for (std::uint32_t i = memory.size / slot_size; i > 0; --i) {
      push(memory.begin + (i - 1) * slot_size);
    }
  }

  Address allocate(std::uint32_t size, std::uint32_t alignment) {
    if (size > slot_size_ || slot_size_ % alignment != 0) {
      probe.step("unsuitable", first_free_, slot_size_);
      return null_address;
    }
    const Address slot = first_free_;
    if (slot == null_address) {
      probe.step("exhausted", null_address);
      return null_address;
    }
    first_free_ = probe.load(next_free(slot));
    probe.step("take-slot", slot, slot_size_);  // mark: first_free_ = probe
    return slot;
  }

  void release(Address slot) {
    push(slot);
    probe.step("free-slot", slot);
  }

  [[nodiscard]] const MemoryRange& memory() const { return memory_; }
  [[nodiscard]] std::uint32_t slot_size() const { return slot_size_; }
  [[nodiscard]] Address first_free() const { return first_free_; }
  [[nodiscard]] Address& next_free(Address slot) const {
    return memory_.at<Address>(slot);
  }

 private:
  void push(Address slot) {
    probe.store(next_free(slot), first_free_);
    first_free_ = slot;
  }

  static constexpr Probe probe{};
  MemoryRange memory_;
  std::uint32_t slot_size_;
  Address first_free_ = null_address;
};

}  // namespace cachewalk
