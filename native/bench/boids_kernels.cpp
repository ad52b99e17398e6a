// A kernel's name is SEARCH/LAYOUT, then /sorted, /simd, and /sliced (in four) or /thin (in eight)
// where they hold.
#include "bench/flock_kernel.hpp"

namespace cachewalk {

std::vector<KernelEntry> linked_kernels() {
  using boids::Method;
  using enum boids::Search;
  using Rows = FlockKernel<boids::BoidRows>;
  using Columns = FlockKernel<boids::BoidColumns>;
  return {kernel<Rows, Method{brute}>("brute/aos"),
          kernel<Columns, Method{brute, false, true}>("brute/soa/simd"),
          kernel<Rows, Method{quadtree}>("quadtree/aos"),
          kernel<Rows, Method{quadtree, true}>("quadtree/aos/sorted"),
          kernel<Rows, Method{grid}>("grid/aos"),
          kernel<Columns, Method{grid}>("grid/soa"),
          kernel<Rows, Method{grid, true}>("grid/aos/sorted"),
          kernel<Columns, Method{grid, true}>("grid/soa/sorted"),
          kernel<Rows, Method{grid, true, false, 4}>("grid/aos/sorted/sliced"),
          kernel<Rows, Method{grid, true, true}>("grid/aos/sorted/simd"),
          kernel<Columns, Method{grid, true, true}>("grid/soa/sorted/simd"),
          kernel<Columns, Method{grid, true, true, 4}>("grid/soa/sorted/simd/sliced"),
          kernel<Columns, Method{grid, true, true, 8}>("grid/soa/sorted/simd/thin")};
}

}  // namespace cachewalk
