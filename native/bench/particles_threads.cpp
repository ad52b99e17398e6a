// The soa tick in chunks, on a pool of threads. A kernel's name is their number.
//
// Each chunk claims a range of the tick's birth numbers. Which slot a birth goes to thus depends on
// timing, but the births themselves do not, and neither does the checksum.
#include "bench/kernel.hpp"
#include "bench/thread_pool.hpp"
#include "memory/probe.hpp"
#include "structures/particles/arrays.hpp"

namespace cachewalk {
namespace {

using namespace particles;

class PooledParticles final : public Kernel {
 public:
  // It settles as the kernels on one thread do, so that their results can be compared.
  PooledParticles(const KernelSetup& setup, std::uint32_t threads)
      : world_(Opening(setup.seed, setup.size), true), faded_(setup.size), pool_(threads) {
    for (std::uint32_t i = 0; i < longest_life; ++i) world_.tick<NullProbe>();
  }

  void run() override {
    world_.fleet.clock.advance();
    update(smoke);
    update(fire);
    world_.fleet.fly<NullProbe>();
  }
  [[nodiscard]] std::uint64_t result() const override { return checksum(world_); }

 private:
  void update(Kind kind) {
    std::atomic<std::uint32_t> births = 0;
    pool_(world_.store.size(kind), [&](std::uint32_t begin, std::uint32_t end) {
      std::uint32_t* const slots = faded_.data() + begin;
      std::uint32_t count = 0;
      world_.update_chunk<NullProbe>(kind, begin, end,
                                     [&](std::uint32_t slot) { slots[count++] = slot; });
      if (count == 0) return;
      const std::uint32_t first = births.fetch_add(count);
      for (std::uint32_t i = 0; i < count; ++i) {
        world_.store.respawn<NullProbe>(kind, slots[i], world_.fleet, first + i);
      }
    });
  }

  ArrayWorld<NullProbe> world_;
  std::vector<std::uint32_t> faded_;  // each chunk lists its own, from where it begins
  ThreadPool pool_;
};

}  // namespace

std::vector<KernelEntry> linked_kernels() {
  return {kernel<PooledParticles, 1U>("1"), kernel<PooledParticles, 2U>("2"),
          kernel<PooledParticles, 4U>("4")};
}

}  // namespace cachewalk
