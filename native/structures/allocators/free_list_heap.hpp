// A heap with a free list, after Kernighan and Ritchie's malloc. Every block
// begins with a header. A request takes a free block that is large enough and
// splits off the rest. A freed block merges with free neighbours.
//
// Blocks in use cannot be moved. So the free bytes can end up in many small
// pieces, none of which is of use: fragmentation.
//
// Invariant: the blocks tile the memory, and the free ones are listed in
// order of address. With coalescing, no two free blocks touch.
#pragma once

#include "structures/allocators/memory_range.hpp"

namespace cachewalk {

struct BlockHeader {
  static constexpr Address in_use = 1;

  std::uint32_t size;  // with this header
  Address next_free;   // or in_use
};

struct HeapPolicy {
  bool best_fit = false;  // the smallest block that fits, not the first
  bool coalesce = true;
};

template <class Probe>
class FreeListHeap {
 public:
  static constexpr std::uint32_t header_size = sizeof(BlockHeader);

  FreeListHeap(MemoryRange memory, HeapPolicy policy)
      : memory_(memory), policy_(policy), first_free_(memory.begin) {
    header(memory.begin) = {memory.size, null_address};
  }

  Address allocate(std::uint32_t size, std::uint32_t alignment) {
    const std::uint32_t needed = header_size + align_up(size, header_size);
    Address* link = search(needed, alignment);
    if (link == nullptr) {
      probe.step("no-fit", null_address);  // mark: link == nullptr
      return null_address;
    }
    if (const std::uint32_t gap = gap_before(*link, alignment); gap > 0) {
      split(*link, gap);
      link = &header(*link).next_free;
      probe.step("align", *link, gap);  // mark: split(*link ...
    }
    const Address block = *link;
    if (header(block).size - needed > header_size) {
      split(block, needed);
      probe.step("split", block, header(block + needed).size);
    }
    probe.store(*link, probe.load(header(block).next_free));
    probe.store(header(block).next_free, BlockHeader::in_use);
    // mark: store(*link ...
    probe.step("allocate", block + header_size, header(block).size);
    return block + header_size;
  }

  void release(Address address) {
    const Address block = address - header_size;
    Address before = null_address;
    Address* link = &first_free_;
    while (probe.load(*link) != null_address && *link < block) {
      before = *link;
      link = &header(before).next_free;
    }
    probe.store(header(block).next_free, *link);
    probe.store(*link, block);
    probe.step("free", address);  // mark: next_free, *link ...
    if (!policy_.coalesce) return;
    merge_with_next(block);
    if (before != null_address) merge_with_next(before);
  }

  [[nodiscard]] const MemoryRange& memory() const { return memory_; }
  [[nodiscard]] Address first_free() const { return first_free_; }
  [[nodiscard]] BlockHeader& header(Address block) const {
    return memory_.at<BlockHeader>(block);
  }

 private:
  // The link to the block to use, or null.
  Address* search(std::uint32_t needed, std::uint32_t alignment) {
    Address* best = nullptr;
    Address* link = &first_free_;
    for (; probe.load(*link) != null_address; link = &header(*link).next_free) {
      const std::uint32_t size = probe.load(header(*link).size);
      if (size < gap_before(*link, alignment) + needed) {
        probe.step("too-small", *link);
        continue;
      }
      if (!policy_.best_fit) return link;
      if (best == nullptr || size < header(*best).size) best = link;
      probe.step("candidate", *link, best == link);
    }
    return best;
  }

  static std::uint32_t gap_before(Address block, std::uint32_t alignment) {
    return align_up(block + header_size, alignment) - block - header_size;
  }

  // Makes two free blocks of one.
  void split(Address block, std::uint32_t size) {
    const BlockHeader whole = probe.load(header(block));
    probe.store(header(block + size), {whole.size - size, whole.next_free});
    probe.store(header(block), {size, block + size});
  }

  void merge_with_next(Address block) {
    const BlockHeader first = probe.load(header(block));
    if (block + first.size != first.next_free) return;
    const BlockHeader second = probe.load(header(first.next_free));
    probe.store(header(block), {first.size + second.size, second.next_free});
    probe.step("merge", block, first.size, second.size);
  }

  static constexpr Probe probe{};
  MemoryRange memory_;
  HeapPolicy policy_;
  Address first_free_;
};

}  // namespace cachewalk
