#include "bench/colony_work.hpp"
#include "memory/probe.hpp"
#include "structures/pools/colony.hpp"

namespace cachewalk {
namespace {

template <class Element, SkipField field>
struct Ours : Colony<Element, NullProbe> {
  Ours() : Colony<Element, NullProbe>(BlockLimits{}, field) {}
};

// As large as the scene's elements, so that its simulated misses are those of the same work.
struct SceneElement {
  std::uint64_t value;
};

template <SkipField field>
using Iteration = ColonyKernel<Ours<SceneElement, field>, SceneElement, ColonyWork::iterate>;

template <std::uint32_t erased_percent>
void add_iterations(std::vector<KernelEntry>& entries, const char* jumps, const char* flags) {
  entries.push_back(kernel<Iteration<SkipField::jump_counting>, erased_percent>(jumps));
  entries.push_back(kernel<Iteration<SkipField::boolean>, erased_percent>(flags));
}

}  // namespace

std::vector<KernelEntry> linked_kernels() {
  auto entries = colony_benchmark<Ours<BenchElement, SkipField::jump_counting>>();
  add_iterations<0U>(entries, "jump-counting/0", "boolean/0");
  add_iterations<50U>(entries, "jump-counting/50", "boolean/50");
  add_iterations<90U>(entries, "jump-counting/90", "boolean/90");
  return entries;
}

}  // namespace cachewalk
