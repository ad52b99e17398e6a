// The fastest flock, on a pool of threads. A kernel's name is their number.
#include "bench/flock_kernel.hpp"
#include "bench/thread_pool.hpp"
#include "structures/boids/flock_threads.hpp"

namespace cachewalk {
namespace {

struct ManyThreads {
  explicit ManyThreads(std::uint32_t count) : pool(count) {}
  void tick(auto& flock) { boids::tick_on_threads(flock, pool); }

  ThreadPool pool;
};

}  // namespace

std::vector<KernelEntry> linked_kernels() {
  using Pooled = FlockKernel<boids::BoidColumns, ManyThreads>;
  constexpr boids::Method fastest{
      .search = boids::Search::grid, .sorted = true, .simd = true, .slices = 4};
  return {kernel<Pooled, fastest, 1U>("1"), kernel<Pooled, fastest, 2U>("2"),
          kernel<Pooled, fastest, 4U>("4")};
}

}  // namespace cachewalk
