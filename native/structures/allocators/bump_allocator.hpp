// The simplest allocator: one pointer, the top, which is pushed past each new
// block. There is no search and no header, and so no record of what is there.
//
// An arena frees everything at once, as at the end of a frame. A stack frees
// in the reverse order of allocation, a scope at a time.
//
// Invariant: everything from the top to the end is free.
#pragma once

#include <utility>

#include "structures/allocators/memory_range.hpp"

namespace cachewalk {

template <class Probe>
class BumpAllocator {
 public:
  explicit BumpAllocator(MemoryRange memory)
      : memory_(memory), top_(memory.begin) {}

  Address allocate(std::uint32_t size, std::uint32_t alignment) {
    const Address start = align_up(top_, alignment);
    const std::uint32_t padding = start - top_;
    if (start + size > memory_.end()) {
      probe.step("overflow", top_, padding);
      return null_address;
    }
    top_ = start + size;
    probe.step("bump", start, padding);
    return start;
  }

  [[nodiscard]] const MemoryRange& memory() const { return memory_; }
  [[nodiscard]] Address top() const { return top_; }

 protected:
  static constexpr Probe probe{};
  MemoryRange memory_;
  Address top_;
};

template <class Probe>
class ArenaAllocator : public BumpAllocator<Probe> {
 public:
  using BumpAllocator<Probe>::BumpAllocator;

  void release(Address block) { Probe::step("keep", block); }

  // It cannot run destructors: it does not know what it holds.
  void reset() {
    const Address old_top = std::exchange(this->top_, this->memory_.begin);
    Probe::step("reset", null_address, old_top - this->top_);
  }
};

template <class Probe>
class StackAllocator : public BumpAllocator<Probe> {
 public:
  using BumpAllocator<Probe>::BumpAllocator;

  // A scope is only a note of where the top was. The caller keeps the note
  // of the scope outside, and hands it to `leave`.
  void enter() {
    scope_ = this->top_;
    Probe::step("enter", null_address);
  }

  void leave(Address outer_scope) {
    const Address old_top = std::exchange(this->top_, scope_);
    scope_ = outer_scope;
    // mark: old_top = ...
    Probe::step("leave", null_address, old_top - this->top_);
  }

  [[nodiscard]] bool is_on_top(Address block, std::uint32_t size) const {
    return block + size == this->top_ && block >= scope_;
  }

  // `old_top` is where the top was before the block, and before its padding.
  void release(Address block, std::uint32_t size, Address old_top) {
    if (!is_on_top(block, size)) {
      Probe::step("not-on-top", block);
      return;
    }
    this->top_ = old_top;
    Probe::step("pop", null_address, block + size - old_top);
  }

  [[nodiscard]] Address scope() const { return scope_; }

 private:
  Address scope_ = this->top_;
};

}  // namespace cachewalk
