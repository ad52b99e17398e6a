// A program's memory: its globals and its heap, which lie in the arena's shown heap at their real
// addresses, and its stack. It knows what each address belongs to, but judges no access.
//
// The heap is the arena's allocator, in place of the C library's, so that no mistake of the program
// can damage its books.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "machine/code.hpp"
#include "memory/arena.hpp"

namespace cachewalk::machine {

inline constexpr std::uint32_t data_begin = arena_address + Heap::first_block + Heap::header_size;
inline constexpr std::uint32_t most_memory = 256 << 20;  // of the globals and the heap together
inline constexpr std::uint32_t most_blocks = 2'000'000;
inline constexpr std::uint32_t stack_top = 0x7ff00000;
inline constexpr std::uint32_t most_stack = 8 << 20;

// A block of the heap. One that is freed is remembered until its memory is used again.
struct Allocation : Area {
  std::uint32_t serial = 0;
  std::uint32_t line = 0;  // these two are as in Site
  std::uint32_t freed_line = 0;
  std::uint32_t live_size = 0;  // 0 once it is freed
  bool is_freed = false;
};

// Where some bytes are.
struct Place {
  std::uint8_t* bytes = nullptr;  // null if they are not the program's to use
  bool is_cached = false;         // the stack bypasses the cache, apart from its arrays
  std::uint32_t start = 0;        // of the area or block around them
  std::uint32_t tag = 0;          // 0 among the globals that have no name
};

class AddressSpace {
 public:
  // For each byte of the stack.
  enum Mark : std::uint8_t { written = 1, in_array = 2 };

  // `globals` has to last. Fails if they are too large.
  AddressSpace(const Module& module, std::span<const Area> globals);

  // A place on the stack that needs no more thought, or null.
  [[gnu::always_inline]] std::uint8_t* quick(std::uint32_t address, bool write) {
    const std::uint32_t at = address - stack_low_;
    if (at >= stack_size_ || marks_[at] >= (write ? least_slow_write_ : int{in_array}))
      return nullptr;
    if (write) marks_[at] = written;
    return stack_ + at;
  }
  void slow_all_writes(bool all) { least_slow_write_ = all ? 0 : in_array; }
  // The live block or the global that holds all of these bytes, if one look finds it. `guess` may
  // be anything, and becomes what would find the same one sooner.
  [[gnu::always_inline]] const Allocation* quick_area(std::uint32_t address, std::uint32_t size,
                                                      std::uint32_t& guess) {
    const auto holds = [&](const Allocation& block) {
      return std::uint64_t{address - block.address} + size <= block.live_size;
    };
    const Allocation* block = blocks_.data() + guess;
    if (guess < block_count_ && holds(*block)) return block;
    if (address - data_begin >= extent_) return nullptr;
    guess = owner(address);
    block = &blocks_[guess];
    return holds(*block) ? block : nullptr;
  }
  // Only for the globals and the heap.
  static std::uint8_t* host(std::uint32_t address) {
    return arena.shown.memory() + (address - static_cast<std::uint32_t>(arena_address));
  }
  // The stack grows to hold them, if it may.
  Place find(std::uint32_t address, std::uint32_t size);

  // Null at the limit of memory.
  Allocation* allocate(std::uint64_t size, std::uint32_t alignment);
  // Its memory is held back until `release_freed`, or until many more are freed.
  void free(Allocation& block, std::uint32_t line);
  [[nodiscard]] bool holds_freed() const { return held_count_ > 0; }
  // Lets the freed blocks be used again, except those that one of these pointers leads into.
  void release_freed(std::span<const std::uint32_t> pointers);

  // Forgets what was written in a new frame. False if the stack has no room for it.
  bool open_frame(std::uint32_t begin, std::uint32_t end);
  void add_array(Area array);
  // Ends the arrays that begin below `address`.
  void drop_arrays(std::uint32_t address);
  void mark_written(std::uint32_t address, std::uint32_t size);

  // The block whose bytes, rounding or following header hold the address; freed or not.
  [[nodiscard]] Allocation* block_near(std::uint32_t address);
  [[nodiscard]] const Allocation* block_near(std::uint32_t address) const {
    return const_cast<AddressSpace*>(this)->block_near(address);
  }
  // The first block that begins after `address`, freed or not.
  [[nodiscard]] const Allocation* block_after(std::uint32_t address) const;
  [[nodiscard]] std::uint32_t data_end() const { return data_end_; }
  // Null unless all are globals, or on the stack, or in one block, which may be freed.
  [[nodiscard]] const std::uint8_t* peek(std::uint64_t address, std::uint64_t size) const;
  [[nodiscard]] bool is_in_array(std::uint32_t address) const {
    return address - stack_low_ < stack_size_ && marks_[address - stack_low_] >= in_array;
  }
  // Whether any was written since its frame was opened. Off the stack, all have been.
  [[nodiscard]] bool is_written(std::uint32_t address, std::uint32_t size) const;
  // 0 for a word that the cache has not seen, and else one more than its misses, up to 255.
  [[nodiscard]] std::uint8_t wear_at(std::uint64_t address) const;
  // That of the word around a byte that the cache sees.
  std::uint8_t& wear_of(std::uint32_t address) {
    return address < stack_top - most_stack ? wear_[word(address)]
                                            : stack_wear_[(address - stack_low_) / 4];
  }
  // Makes it 0 for all words, and returns how many they are.
  std::size_t forget_wear();

  static bool is_on_stack(std::uint64_t address) {
    return address < stack_top && address >= stack_top - most_stack;
  }

 private:
  static std::uint32_t word(std::uint32_t address) { return (address - data_begin) / 4; }
  std::uint32_t& owner(std::uint32_t address) { return owners_[(address - data_begin) / 16]; }
  std::uint32_t take(std::uint32_t size, std::uint32_t alignment);
  std::uint32_t add_block();
  void forget(std::uint32_t block);
  void grow_stack(std::uint32_t address);

  // The stack's bytes, marks and wear are one allocation, which doubles as the stack grows.
  std::uint32_t stack_low_ = stack_top;
  std::uint32_t stack_size_ = 0;
  std::uint8_t* stack_ = nullptr;
  std::uint8_t* marks_ = nullptr;
  std::uint8_t* stack_wear_ = nullptr;
  std::uint8_t least_slow_write_ = in_array;
  NoteVector<Area> arrays_;  // descending

  std::span<const Area> globals_;
  std::uint32_t data_end_;
  std::uint32_t heap_begin_ = 0;
  std::uint32_t heap_size_ = 0;
  std::uint32_t extent_ = 0;  // of the globals and the heap together
  // For each 16 bytes, their block; or among the globals, the first that does not end before them.
  NoteVector<std::uint32_t> owners_;
  NoteVector<std::uint8_t> wear_;
  // The first stands for none. The globals follow, and one more empty one, and then the heap's.
  NoteVector<Allocation> blocks_;
  std::uint32_t block_count_ = 0;  // its size, kept apart for speed
  NoteVector<std::uint32_t> spare_blocks_;
  std::array<std::uint32_t, 32> held_{};  // addresses, oldest first
  std::uint32_t held_count_ = 0;
  std::uint32_t serial_ = 0;
  std::uint32_t live_blocks_ = 0;
};

}  // namespace cachewalk::machine
