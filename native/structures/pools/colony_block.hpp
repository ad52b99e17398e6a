// One block of a colony: its slots, and the skip field beside them.
//
// Invariant: a skip value is 0 exactly where the slot is not erased. The
// first and last value of a run of erased slots hold the run's length; those
// between are stale, and never read. One more 0 follows the last slot.
#pragma once

#include <cstdint>

namespace cachewalk {

using SlotIndex = std::uint16_t;
inline constexpr SlotIndex no_slot = 0xffff;

// A run's place in its block's free list.
struct RunLinks {
  SlotIndex previous;
  SlotIndex next;
};

// The free list costs no memory: it lives in each run's first slot.
template <class T>
union ColonySlot {
  T value;
  RunLinks links;
};

template <class T>
struct ColonyBlock {
  ColonySlot<T>* slots;
  SlotIndex* skip;
  ColonyBlock* next;
  ColonyBlock* previous;
  // A second list links just the blocks that have erased slots.
  ColonyBlock* next_holed;
  ColonyBlock* previous_holed;
  std::uint32_t number;  // rises along the first list
  SlotIndex capacity;
  SlotIndex used;  // slots from here on have never held an element
  SlotIndex size;
  SlotIndex free_run;  // the head of the free list
};

template <class T>
struct ColonyPlace {
  ColonyBlock<T>* block;
  std::uint32_t index;
};

struct BlockLimits {
  SlotIndex least = 8;
  SlotIndex most = 8192;
};

// With `boolean`, runs are never joined, so a skip value is only ever 0 or 1.
enum class SkipField : std::uint8_t { jump_counting, boolean };

}  // namespace cachewalk
