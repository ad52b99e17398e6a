// All of a run's changing state, so that a keyframe is a copy of it. There are two heaps: the
// shown one holds the structures and is what the memory pane and the cache see; the notes hold the
// scene object and its bookkeeping, which therefore never move a structure's bytes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "memory/heap.hpp"
#include "memory/type.hpp"

namespace cachewalk {

// The wasm address of the shown heap. Native builds count from the same number.
inline constexpr std::uint64_t arena_address = 0x100000;

class Arena {
 public:
  struct Label {
    const Type* type = nullptr;
    const char* name = "";
  };

  struct Image {
    Heap::Image shown;
    Heap::Image notes;
  };

  // `memory` is zeroed and aligned to a page. Two thirds of it go to the shown heap.
  void adopt(std::uint8_t* memory, std::size_t bytes);

  void* allocate(const Type& type, std::uint64_t count, const char* name, std::uint32_t alignment);
  [[nodiscard]] const Label& label(std::uint16_t index) const { return labels_->entries[index]; }

  [[nodiscard]] Image save() const { return {shown.save(), notes.save()}; }
  void restore(const Image& image) {
    shown.restore(image.shown);
    notes.restore(image.notes);
  }
  [[nodiscard]] std::size_t used() const { return shown.high_water() + notes.high_water(); }

  Heap shown;
  Heap notes;

 private:
  struct Labels {
    std::array<Label, 128> entries;
    std::uint16_t count = 1;  // 0 marks a free block
  };

  Labels* labels_ = nullptr;  // among the notes
};

inline Arena arena;

// The address that the panes and the cache know a pointer by: in wasm, the pointer itself.
inline std::uint64_t address_of(const void* pointer) {
  if (!arena.shown.holds(pointer)) return reinterpret_cast<std::uintptr_t>(pointer);
  return arena_address + arena.shown.offset_of(pointer);
}

// For standard containers that a scene changes while it runs, but does not show in memory.
template <class T>
struct NoteAllocator {
  using value_type = T;

  NoteAllocator() = default;
  template <class U>
  NoteAllocator(const NoteAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(arena.notes.allocate(std::uint64_t{count} * sizeof(T), alignof(T), 1));
  }
  void deallocate(T* pointer, std::size_t /*count*/) { arena.notes.release(pointer); }
  bool operator==(const NoteAllocator&) const = default;
};

template <class T>
using NoteVector = std::vector<T, NoteAllocator<T>>;
using NoteString = std::basic_string<char, std::char_traits<char>, NoteAllocator<char>>;

}  // namespace cachewalk
