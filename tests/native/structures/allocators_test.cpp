// The four allocators under seeded random requests, against a plain list of what they gave out.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "memory/probe.hpp"
#include "structures/allocators/bump_allocator.hpp"
#include "structures/allocators/free_list_heap.hpp"
#include "structures/allocators/pool_allocator.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk {
namespace {

using Heap = FreeListHeap<NullProbe>;

struct Given {
  Address address;
  std::uint32_t size;
  std::uint8_t pattern;
  Address old_top;
};

class Allocators : public testing::Test {
 protected:
  // Makes a random request, checks what it gets, and fills that with a pattern of its own.
  template <class Allocator>
  bool request(Allocator& allocator, Address old_top = null_address) {
    size = 1 + random.below(48);
    alignment = 1U << random.below(7);
    const Address address = allocator.allocate(size, alignment);
    if (address == null_address) return false;
    EXPECT_EQ(address % alignment, 0U);
    EXPECT_TRUE(memory.holds(address) && memory.holds(address + size - 1));
    for (const Given& other : given) {
      EXPECT_TRUE(address + size <= other.address || other.address + other.size <= address);
    }
    given.push_back({address, size, static_cast<std::uint8_t>(random.next()), old_top});
    std::fill_n(&memory.at<std::uint8_t>(address), size, given.back().pattern);
    return true;
  }

  // Takes a block off the list, having checked that no header or link was written into it.
  Given take(std::size_t index) {
    const Given block = given[index];
    given.erase(given.begin() + static_cast<std::ptrdiff_t>(index));
    const auto* const first = &memory.at<std::uint8_t>(block.address);
    EXPECT_EQ(std::count(first, first + block.size, block.pattern), block.size);
    return block;
  }
  Given take_any() { return take(random.below(static_cast<std::uint32_t>(given.size()))); }
  bool frees_next() { return !given.empty() && random.below(5) < 2; }

  // The free blocks, having checked that all blocks tile the memory and that the list is of them.
  std::vector<Address> free_blocks(const Heap& heap) const {
    std::vector<Address> walked;
    std::vector<Address> listed;
    Address at = memory.begin;
    for (; at < memory.end(); at += heap.header(at).size) {
      if (heap.header(at).next_free != BlockHeader::in_use) walked.push_back(at);
    }
    EXPECT_EQ(at, memory.end());
    for (at = heap.first_free(); at != null_address; at = heap.header(at).next_free)
      listed.push_back(at);
    EXPECT_EQ(walked, listed);
    return walked;
  }

  // Returns how many blocks are left once everything is freed.
  std::size_t churn(HeapPolicy policy) {
    Heap heap(memory, policy);
    int failures = 0;
    for (int round = 0; round < 3000 && !HasFailure(); ++round) {
      bool failed = false;
      frees_next() ? heap.release(take_any().address) : void(failed = !request(heap));
      failures += failed ? 1 : 0;
      Address last_end = null_address;
      for (const Address block : free_blocks(heap)) {
        EXPECT_FALSE(policy.coalesce && block == last_end) << "two free blocks touch";
        last_end = block + heap.header(block).size;
        EXPECT_FALSE(failed && align_up(block + 8, alignment) + size <= last_end)
            << "it would have fitted";
      }
    }
    EXPECT_GT(failures, 0);
    while (!given.empty()) heap.release(take_any().address);
    return free_blocks(heap).size();
  }

  alignas(64) std::array<std::uint8_t, 2048> bytes{};
  MemoryRange memory{bytes.data(), 0x1000, 2048};
  Random random{8};
  std::vector<Given> given;
  std::uint32_t size = 0;  // of the last request
  std::uint32_t alignment = 0;
};

TEST_F(Allocators, HeapBlocksAreAlignedAndApartAndFreeingAllLeavesOne) {
  EXPECT_EQ(churn({.best_fit = false}), 1U);
  EXPECT_EQ(churn({.best_fit = true}), 1U);
}

TEST_F(Allocators, AHeapThatDoesNotCoalesceStaysInPieces) {
  EXPECT_GT(churn({.coalesce = false}), 20U);
}

TEST_F(Allocators, StackBlocksAreAlignedAndApartAndGoOnlyFromTheTop) {
  StackAllocator<NullProbe> stack(memory);
  const auto release = [&](const Given& block) {
    stack.release(block.address, block.size, block.old_top);
  };
  for (int round = 0; round < 2000; ++round) {
    frees_next() ? release(take(given.size() - 1)) : void(request(stack, stack.top()));
  }
  const Address top = stack.top();
  release(given.front());
  EXPECT_EQ(stack.top(), top);
  while (!given.empty()) release(take(given.size() - 1));
  EXPECT_EQ(stack.top(), memory.begin);
}

TEST_F(Allocators, ArenaBlocksAreAlignedAndApartInEveryFrame) {
  ArenaAllocator<NullProbe> arena(memory);
  for (int frame = 0; frame < 20; ++frame) {
    while (request(arena)) {
    }
    EXPECT_GT(align_up(arena.top(), alignment) + size, memory.end());
    while (!given.empty()) take_any();
    arena.reset();
    EXPECT_EQ(arena.top(), memory.begin);
  }
}

TEST_F(Allocators, PoolBlocksAreAlignedAndApartAndAllSlotsComeBack) {
  PoolAllocator<NullProbe> pool(memory, 40);
  for (int round = 0; round < 3000; ++round) {
    if (frees_next()) {
      pool.release(take_any().address);
    } else if (!request(pool)) {
      EXPECT_TRUE(size > 40 || alignment > 8 || given.size() == 2048 / 40);
    }
  }
  while (!given.empty()) pool.release(take_any().address);
  std::set<Address> slots;
  while (const Address slot = pool.allocate(40, 8)) ASSERT_TRUE(slots.insert(slot).second);
  EXPECT_EQ(slots.size(), 2048U / 40);
}

}  // namespace
}  // namespace cachewalk
