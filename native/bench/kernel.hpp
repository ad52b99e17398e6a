// A kernel is a piece of untraced work that can be timed. docs/contributing/benchmark.md shows how
// to add one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace cachewalk {

struct KernelSetup {
  std::uint32_t size;  // entities
  std::uint64_t seed;
};

// Only `run` is timed.
class Kernel {
 public:
  virtual ~Kernel() = default;

  // Comes before each run. A kernel whose run uses something up, as erasing does, restores it here
  // and returns true. Prefer a run that can simply be repeated: a coarse timer measures it better.
  virtual bool reset() { return false; }
  virtual void run() = 0;
  // A checksum of the work so far, equal for kernels that did the same work as many times.
  [[nodiscard]] virtual std::uint64_t result() const = 0;
  // Arrays of the kernel's own choosing: inputs for a JavaScript peer, or an answer to be checked.
  [[nodiscard]] virtual std::span<const std::byte> bytes(std::uint32_t /*which*/) const {
    return {};
  }
};

struct KernelEntry {
  const char* name;
  std::unique_ptr<Kernel> (*make)(const KernelSetup& setup);
};

// An entry for `Class(setup, arguments…)`.
template <class Class, auto... arguments>
KernelEntry kernel(const char* name) {
  return {name, [](const KernelSetup& setup) -> std::unique_ptr<Kernel> {
            return std::make_unique<Class>(setup, arguments...);
          }};
}

// Each *_kernels.cpp and *_peer.cpp defines this, and is linked into a module of its own.
std::vector<KernelEntry> linked_kernels();

}  // namespace cachewalk
