// A colony (Matthew Bentley's plf::colony, which became std::hive).
//
// Elements live in a list of blocks and never move, so pointers to them stay
// valid. Erasing leaves a hole, which a later insert fills. A skip field
// says how long each run of holes is, so iteration jumps it in one read.
//
// Invariant: every run of holes is in its block's free list, and no block
// is empty unless it is the only one. colony_block.hpp has the skip field's.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "structures/pools/colony_block.hpp"

namespace cachewalk {

template <class T, class Probe>
class Colony {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using Block = ColonyBlock<T>;
  using Place = ColonyPlace<T>;

  explicit Colony(BlockLimits limits,
                  SkipField field = SkipField::jump_counting)
      : limits_(limits), joins_runs_(field == SkipField::jump_counting) {}
  Colony(const Colony&) = delete;
  Colony& operator=(const Colony&) = delete;
  ~Colony() {
    while (first_) free_block(std::exchange(first_, first_->next));
    while (reserve_) free_block(std::exchange(reserve_, reserve_->next));
  }

  Place insert(const T& value) {
    if (holed_ != nullptr) return reuse(holed_, value);
    if (!last_ || probe.load(last_->used) == probe.load(last_->capacity)) {
      add_block();
    }
    Block* const block = last_;
    const SlotIndex i = block->used;
    probe.store(block->used, i + 1);
    probe.store(block->size, i + 1);
    probe.store(probe.load(block->slots)[i].value, value);
    ++size_;
    probe.step("append", block, i);  // mark: slots)[i].value
    return {block, i};
  }

  void erase(Place place) {
    const auto [block, i] = place;
    if (probe.load(block->size) == 1) {
      probe.step("erase-last", block, i);
      --size_;
      return retire(block);
    }
    SlotIndex* const skip = probe.load(block->skip);
    // The lengths of the runs that end and begin next to this slot.
    const SlotIndex left = joins_runs_ && i > 0 ? probe.load(skip[i - 1]) : 0;
    const SlotIndex right = joins_runs_ ? probe.load(skip[i + 1]) : 0;
    probe.step("erase", block, i, left, right);  // mark: SlotIndex left ...
    --size_;
    probe.store(block->size, block->size - 1);

    // Only the two ends of the resulting run get its length.
    const SlotIndex length = left + 1 + right;
    probe.store(skip[i - left], length);
    if (length > 1) probe.store(skip[i + right], length);
    if (left == 0 && right == 0) {
      push_run(block, i);
      probe.step("new-run", block, i, left, right);
    } else if (left == 0) {
      move_run(block, i + 1, i);
      probe.step("extend-right", block, i, left, right);
    } else if (right > 0) {
      probe.store(skip[i], 1);
      unlink_run(block, i + 1);
      probe.step("join", block, i, left, right);  // mark: skip[i], 1 ...
    } else {
      // mark: SlotIndex length ...
      probe.step("extend-left", block, i, left, right);
    }
  }

  template <class Visit>
  void for_each(Visit visit) const {
    if (!joins_runs_) return for_each_flag(visit, false);
    for (const Block* block = first_; block; block = probe.load(block->next)) {
      const auto* const slots = probe.load(block->slots);
      const SlotIndex* const first = probe.load(block->skip);
      const SlotIndex* const end = first + probe.load(block->used);
      for (const SlotIndex* skip = first;; ++skip) {
        const SlotIndex jump = read_skip(*skip);
        // mark: next
        if (jump > 0) probe.step("jump", block, skip - first, jump);
        skip += jump;
        if (skip == end) break;
        visit(probe.load(slots[skip - first].value));
        probe.step("visit", block, skip - first);
      }
      probe.step("block-end", block, end - first);  // mark: skip == end
    }
  }

  template <class Visit>
  void for_each_back(Visit visit) const {
    if (!joins_runs_) return for_each_flag(visit, true);
    for (const Block* block = last_; block;) {
      const auto* const slots = probe.load(block->slots);
      const SlotIndex* const skip = probe.load(block->skip);
      for (int i = probe.load(block->used) - 1; i >= 0; --i) {
        const SlotIndex jump = read_skip(skip[i]);
        i -= jump;
        // mark: i -= jump
        if (jump > 0) probe.step("jump", block, i + jump, jump);
        if (i < 0) break;
        visit(probe.load(slots[i].value));
        probe.step("visit", block, i);
      }
      probe.step("block-end", block, 0);  // mark: next
      block = probe.load(block->previous);
    }
  }

  enum class Counter : std::uint8_t { skip_reads };
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] Block* first_block() const { return first_; }
  [[nodiscard]] Block* last_block() const { return last_; }
  [[nodiscard]] Block* first_holed() const { return holed_; }
  [[nodiscard]] Block* first_reserved() const { return reserve_; }
  // A new block doubles the room there is, within the limits.
  [[nodiscard]] SlotIndex capacity_after(std::uint32_t size) const {
    return std::clamp<std::uint32_t>(size, limits_.least, limits_.most);
  }

 private:
  static SlotIndex read_skip(const SlotIndex& skip) {
    probe.count(Counter::skip_reads);
    return probe.load(skip);
  }

  // A boolean skip field takes a read and a branch for every slot.
  template <class Visit>
  void for_each_flag(Visit visit, bool back) const {
    for (const Block* block = back ? last_ : first_; block;) {
      const auto* const slots = probe.load(block->slots);
      const SlotIndex* const skip = probe.load(block->skip);
      const std::uint32_t end = probe.load(block->used);
      for (std::uint32_t n = 0; n < end; ++n) {
        const std::uint32_t i = back ? end - 1 - n : n;
        if (read_skip(skip[i]) != 0) {
          probe.step("pass", block, i);
          continue;
        }
        visit(probe.load(slots[i].value));
        probe.step("visit", block, i);
      }
      probe.step("block-end", block, back ? 0 : end);  // mark: next
      block = probe.load(back ? block->previous : block->next);
    }
  }

  // Fills the first slot of the run at the head of the free list.
  Place reuse(Block* block, const T& value) {
    const SlotIndex i = probe.load(block->free_run);
    SlotIndex* const skip = probe.load(block->skip);
    const SlotIndex rest = probe.load(skip[i]) - 1;
    const SlotIndex next = probe.load(block->slots[i].links.next);
    probe.store(skip[i], 0);
    if (rest > 0) {
      probe.store(skip[i + 1], rest);
      probe.store(skip[i + rest], rest);
      link(block, no_slot, i + 1);
      link(block, i + 1, next);
    } else {
      link(block, no_slot, next);
      if (next == no_slot) unlink_holed(block);
    }
    probe.store(block->slots[i].value, value);
    probe.store(block->size, probe.load(block->size) + 1);
    ++size_;
    probe.step("reuse", block, i, rest);  // mark: slots[i].value, value
    return {block, i};
  }

  void push_run(Block* block, SlotIndex i) {
    const SlotIndex head = probe.load(block->free_run);
    if (head == no_slot) {
      probe.store(block->next_holed, holed_);
      if (holed_) probe.store(holed_->previous_holed, block);
      holed_ = block;
    }
    link(block, no_slot, i);
    link(block, i, head);
  }

  void move_run(Block* block, SlotIndex from, SlotIndex to) {
    const RunLinks links = probe.load(block->slots[from].links);
    link(block, links.previous, to);
    link(block, to, links.next);
  }

  void unlink_run(Block* block, SlotIndex i) {
    const RunLinks links = probe.load(block->slots[i].links);
    link(block, links.previous, links.next);
  }

  // Makes run `b` follow run `a` in the free list.
  void link(Block* block, SlotIndex a, SlotIndex b) {
    ColonySlot<T>* const slots = probe.load(block->slots);
    probe.store(a == no_slot ? block->free_run : slots[a].links.next, b);
    if (b != no_slot) probe.store(slots[b].links.previous, a);
  }

  void unlink_holed(Block* block) {
    Block* const next = probe.load(block->next_holed);
    if (block == holed_) {
      holed_ = next;
      return;
    }
    Block* const previous = probe.load(block->previous_holed);
    probe.store(previous->next_holed, next);
    if (next) probe.store(next->previous_holed, previous);
  }

  void add_block() {
    Block* const spare = reserve_;
    if (spare) reserve_ = probe.load(spare->next);
    Block* const block = spare ? spare : new_block(capacity_after(size_));
    probe.store(block->next, nullptr);
    probe.store(block->previous, last_);
    probe.store(block->number, last_ ? probe.load(last_->number) + 1 : 0);
    probe.store(last_ ? last_->next : first_, block);
    last_ = block;
    // mark: reserve_ = probe
    if (spare) return probe.step("take-reserved", block);
    probe.step("new-block", block);  // mark: new_block(capacity
  }

  // The block has lost its last element.
  void retire(Block* block) {
    if (probe.load(block->free_run) != no_slot) unlink_holed(block);
    Block* const next = probe.load(block->next);
    Block* const previous = probe.load(block->previous);
    if (!next && !previous) {
      clear(block);
      return probe.step("reset-block", block);
    }
    const bool near_end = previous && (!next || next == last_);
    probe.store(previous ? previous->next : first_, next);
    probe.store(next ? next->previous : last_, previous);
    if (near_end) {
      // A colony that shrinks at its end is likely to grow there again.
      clear(block);
      probe.store(block->next, std::exchange(reserve_, block));
      // mark: exchange(reserve_
      return probe.step("reserve-block", block, 0, next == nullptr);
    }
    const Block gone = *block;
    free_block(block);
    probe.step("free-block", gone.next, 0, gone.number, gone.capacity);
  }

  static Block* new_block(SlotIndex capacity) {
    Block* const block = probe.template allocate<Block>(1, "block");
    auto* slots = probe.template allocate<ColonySlot<T>>(capacity, "slots");
    auto* skip = probe.template allocate<SlotIndex>(capacity + 1, "skip");
    probe.store(*block, {.slots = slots, .skip = skip, .capacity = capacity});
    clear(block);
    return block;
  }

  static void clear(Block* block) {
    const std::size_t bytes = (block->capacity + 1) * sizeof(SlotIndex);
    std::memset(block->skip, 0, bytes);
    probe.write(block->skip, bytes);
    probe.store(block->used, 0);
    probe.store(block->size, 0);
    probe.store(block->free_run, no_slot);
  }

  static void free_block(const Block* block) {
    probe.release(block->skip);
    probe.release(block->slots);
    probe.release(block);
  }

  static constexpr Probe probe{};
  Block* first_ = nullptr;
  Block* last_ = nullptr;
  Block* holed_ = nullptr;    // the one that last gained its first hole
  Block* reserve_ = nullptr;  // emptied blocks, kept for later
  std::uint32_t size_ = 0;
  BlockLimits limits_;
  bool joins_runs_;
};

}  // namespace cachewalk
