// Each layout of the particles under each pattern of access, and the pass that bounds them all.
#include "bench/kernel.hpp"
#include "memory/probe.hpp"
#include "structures/particles/arrays.hpp"
#include "structures/particles/blocks.hpp"
#include "structures/particles/groups.hpp"
#include "structures/particles/objects.hpp"
#include "structures/particles/structs.hpp"

namespace cachewalk {
namespace {

using namespace particles;
using Soa = ArrayWorld<NullProbe>;
using Aosoa = BlockWorld<NullProbe>;

enum class Pass : std::uint8_t { update, positions, random };

template <class World, Pass pass>
class Particles final : public Kernel {
 public:
  // Once every first particle has been replaced, the heap is in steady churn.
  template <class... Options>
  explicit Particles(const KernelSetup& setup, Options... options)
      : world_(Opening(setup.seed, setup.size), options...), random_(setup.seed) {
    for (std::uint32_t i = 0; i < longest_life; ++i) world_.template tick<NullProbe>();
  }

  void run() override {
    if constexpr (pass == Pass::update) {
      world_.template tick<NullProbe>();
    } else if constexpr (pass == Pass::positions) {
      sum_ += world_.template count_in_sky<NullProbe>();
    } else {
      sum_ += world_.template read_at_random<NullProbe>(Random(random_.next()));
    }
  }
  [[nodiscard]] std::uint64_t result() const override { return checksum(world_) + sum_; }

 private:
  World world_;
  Random random_;
  std::uint64_t sum_ = 0;
};

// Reads and writes every column once, four floats at a time, and does nothing else.
class Stream final : public Kernel {
 public:
  explicit Stream(const KernelSetup& setup) : world_(Opening(setup.seed, setup.size), true) {}

  void run() override {
    for (const Kind kind : {smoke, fire}) {
      const std::span<float> floats = world_.store.floats(kind);
      const float* const end = floats.data() + floats.size();
      // Columns are whole lines long.
      for (float* line = floats.data(); line < end; line += 16) {
        for (int i = 0; i < 16; i += simd_lanes) store4(line + i, load4(line + i) + 1.0F);
      }
    }
  }
  [[nodiscard]] std::uint64_t result() const override { return checksum(world_); }

 private:
  Soa world_;
};

template <class World, auto... options>
void add(std::vector<KernelEntry>& entries, const std::array<const char*, 3>& names) {
  entries.push_back(kernel<Particles<World, Pass::update>, options...>(names[0]));
  entries.push_back(kernel<Particles<World, Pass::positions>, options...>(names[1]));
  entries.push_back(kernel<Particles<World, Pass::random>, options...>(names[2]));
}

}  // namespace

#define PASSES(layout) {layout "/update", layout "/positions", layout "/random"}

std::vector<KernelEntry> linked_kernels() {
  std::vector<KernelEntry> entries{kernel<Stream>("stream")};
  add<ObjectWorld<NullProbe>, false>(entries, PASSES("oop"));
  add<ObjectWorld<NullProbe>, true>(entries, PASSES("oop-pool"));
  add<TaggedWorld<NullProbe>>(entries, PASSES("aos"));
  add<GroupedWorld<NullProbe>>(entries, PASSES("aos-grouped"));
  add<Soa, true>(entries, PASSES("soa"));
  add<Soa, false>(entries, PASSES("soa-scalar"));
  add<Aosoa, true>(entries, PASSES("aosoa"));
  add<Aosoa, false>(entries, PASSES("aosoa-scalar"));
  return entries;
}

}  // namespace cachewalk
