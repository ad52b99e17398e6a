// Uninitialised room on the heap, as std::allocator gives it. The plain form
// of a structure allocates with these.
#pragma once

#include <cstddef>
#include <cstdlib>

namespace cachewalk {

template <class T>
T* allocate_aligned(std::size_t count, std::size_t alignment) {
  const std::size_t bytes = count * sizeof(T);
  const std::size_t padded = (bytes + alignment - 1) & ~(alignment - 1);
  void* const memory = alignment <= 8 ? std::malloc(bytes)
                                      : std::aligned_alloc(alignment, padded);
  if (memory == nullptr && bytes != 0) std::abort();
  return static_cast<T*>(memory);
}

template <class T>
T* allocate(std::size_t count) {
  return allocate_aligned<T>(count, alignof(T));
}

inline void deallocate(const void* memory) {
  std::free(const_cast<void*>(memory));
}

}  // namespace cachewalk
