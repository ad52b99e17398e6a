// An arena for native tests to run in.
#pragma once

#include <sys/mman.h>

#include <span>

#include "memory/tracer.hpp"

namespace cachewalk {

class ArenaMemory {
 public:
  explicit ArenaMemory(std::size_t size)
      : size_(size),
        start_(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {}
  ArenaMemory(const ArenaMemory&) = delete;
  ArenaMemory& operator=(const ArenaMemory&) = delete;
  ~ArenaMemory() { munmap(start_, size_); }

  [[nodiscard]] std::span<std::uint8_t> bytes() const {
    return {static_cast<std::uint8_t*>(start_), size_};
  }

 private:
  std::size_t size_;
  void* start_;
};

// While one of these lives, a structure can run on TracingProbe or ArenaProbe.
struct Traced {
  explicit Traced(const CacheSpec& spec = {{{32 * 1024, 8, 64, 4}}}) : own(spec) {
    arena.adopt(memory.bytes().data(), memory.bytes().size());
    tracer = &own;
  }
  Traced(const Traced&) = delete;
  Traced& operator=(const Traced&) = delete;
  ~Traced() { tracer = nullptr; }

  ArenaMemory memory{std::size_t{192} << 20};
  Tracer own;
};

}  // namespace cachewalk
