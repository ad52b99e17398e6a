// One tick of the crowd, under each broad phase with the scene's defaults.
#include "bench/kernel.hpp"
#include "memory/probe.hpp"
#include "structures/simulation/crowd.hpp"

namespace cachewalk {
namespace {

template <template <class> class BroadPhase>
class CrowdKernel final : public Kernel {
 public:
  explicit CrowdKernel(const KernelSetup& setup) : crowd_(setup.size, 0, setup.seed) {}
  // The setting is a grid's cell size, or a tree's capacity.
  CrowdKernel(const KernelSetup& setup, std::uint32_t setting)
      : crowd_(setup.size, 0, setup.seed), broad_phase_(crowd_.world, setting) {}

  void run() override {
    NoTally tally;
    crowd_.tick(broad_phase_, tally);
    contacts_ += crowd_.contacts.size();
  }

  [[nodiscard]] std::uint64_t result() const override { return contacts_; }

 private:
  Crowd<NullProbe> crowd_;
  BroadPhase<NullProbe> broad_phase_;
  std::uint64_t contacts_ = 0;
};

}  // namespace

std::vector<KernelEntry> linked_kernels() {
  return {kernel<CrowdKernel<AllPairs>>("all-pairs"), kernel<CrowdKernel<GridPairs>, 32U>("grid"),
          kernel<CrowdKernel<TreePairs>, 4U>("quadtree")};
}

}  // namespace cachewalk
