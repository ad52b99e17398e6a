#include <plf_colony.h>

#include "bench/colony_work.hpp"
#include "structures/pools/colony_block.hpp"

namespace cachewalk {
namespace {

class PlfColony {
 public:
  using Place = plf::colony<BenchElement>::iterator;

  Place insert(const BenchElement& element) { return colony_.insert(element); }
  void erase(const Place& place) { colony_.erase(place); }
  [[nodiscard]] std::size_t size() const { return colony_.size(); }
  template <class Visit>
  void for_each(Visit visit) const {
    for (const BenchElement& element : colony_) visit(element);
  }

 private:
  plf::colony<BenchElement> colony_{plf::colony_limits(BlockLimits{}.least, BlockLimits{}.most)};
};

}  // namespace

std::vector<KernelEntry> linked_kernels() { return colony_benchmark<PlfColony>(); }

}  // namespace cachewalk
