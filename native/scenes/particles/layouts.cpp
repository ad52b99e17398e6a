// Puts each layout behind `World`.
#include <algorithm>
#include <cstddef>

#include "engine/simulation.hpp"
#include "scenes/particles/memory_types.hpp"
#include "scenes/particles/world.hpp"
#include "structures/particles/arrays.hpp"
#include "structures/particles/blocks.hpp"
#include "structures/particles/groups.hpp"
#include "structures/particles/objects.hpp"
#include "structures/particles/structs.hpp"

namespace cachewalk::particles {
namespace {

// The linker moves vtables about from build to build, which would change the counts of misses. So
// the cache and the memory pane know them by fixed addresses, spaced as the real ones are.
struct Vtable {
  const std::uint8_t* real;
  std::uint64_t address;
  const char* name;
  std::uint32_t slots;
};

const std::uint8_t* vptr_of(const void* object) {
  return *static_cast<const std::uint8_t* const*>(object);
}

const std::array<Vtable, 4>& vtables() {
  static const auto all = [] {
    std::uint64_t next = 0x1000;
    const auto entry = [&next](const auto& object, const char* name, std::uint32_t slots) {
      const std::uint64_t address = next + 2 * sizeof(void*);  // past the vtable's own header
      next = address + slots * sizeof(void*);
      return Vtable{vptr_of(&object), address, name, slots};
    };
    return std::array{entry(Smoke(nullptr, {}), "smoke vtable", 4),
                      entry(Fire(nullptr, {}), "fire vtable", 4),
                      entry(EmitterOfKind<smoke>(), "emitter vtable", 3),
                      entry(EmitterOfKind<fire>(), "emitter vtable", 3)};
  }();
  return all;
}

struct VtableProbe : TracingProbe {
  static void dispatch(const void* object, std::size_t slot) {
    read(object, sizeof(void*));
    const Vtable& vtable = *std::ranges::find(vtables(), vptr_of(object), &Vtable::real);
    access(vtable.address + slot * sizeof(void*), sizeof(void*), false);
  }
};

// Each unit sets this before it runs, so it is no part of a keyframe.
Window open_window;

// A visit's step begins with the visit's number and how many particles it covers.
[[gnu::always_inline]] inline bool is_in_window(const StepCall& step) {
  if (step.is("tick") || step.is("clean-up")) return is_step_of_tick<true>(step);
  const auto first = step.value<std::uint32_t>(0);
  if (first >= open_window.end) return false;
  if (first + step.value<std::uint32_t>(1) > open_window.begin) return true;
  tracer->pass_over();
  return false;
}

template <class Real>
class WorldOf final : public World {
  static constexpr bool has_columns = requires(Real real) { real.simd; };

 public:
  template <class... Options>
  explicit WorldOf(const Opening& opening, Options... options) : real_(opening, options...) {
    rockets = opening.rockets;
    if constexpr (has_columns) {
      for (const Kind kind : {smoke, fire}) {
        const std::uint32_t stride = real_.store.stride(kind);
        const std::uint32_t lanes = std::min(stride, real_.store.size(kind));
        blocks_[kind] = with_particle({"Columns", field_count * stride * 4}, lanes, stride);
      }
    }
  }

  std::uint32_t tick(Pattern pattern, bool traced, Window window) override {
    open_window = window;
    return traced ? run<Filtered<VtableProbe, is_in_window>>(pattern) : run<UntracedTick>(pattern);
  }
  void use_simd([[maybe_unused]] bool simd) override {
    if constexpr (has_columns) real_.simd = simd;
  }

  [[nodiscard]] std::uint32_t size() const override { return real_.size(); }
  [[nodiscard]] Spot spot(std::uint32_t index) const override { return real_.spot(index); }
  [[nodiscard]] const Course& course(std::uint32_t rocket) const override {
    return real_.fleet.course(rocket);
  }
  void add_regions([[maybe_unused]] std::vector<Region>& regions) const override {
    if constexpr (has_columns) {
      for (const Kind kind : {smoke, fire}) {
        const std::span<const float> floats = real_.store.floats(kind);
        if (floats.empty()) continue;
        regions.push_back({address_of(floats.data()), floats.size_bytes(), &blocks_[kind],
                           kind == smoke ? "smoke" : "fire",
                           reinterpret_cast<const std::uint8_t*>(floats.data())});
      }
    } else if constexpr (std::is_same_v<Real, ObjectWorld<ArenaProbe>>) {
      for (const Vtable& each : vtables()) {
        regions.push_back({each.address, each.slots * sizeof(void*), &type_of<std::uintptr_t>(),
                           each.name, each.real});
      }
    }
  }

 private:
  template <class Probe>
  std::uint32_t run(Pattern pattern) {
    if (pattern == Pattern::update) {
      real_.template tick<Probe>();
      return 0;
    }
    real_.template tick<ArenaProbe>();
    if (pattern == Pattern::positions) return real_.template count_in_sky<Probe>();
    return real_.template read_at_random<Probe>(real_.fleet.clock.for_reading());
  }

  Real real_;
  std::array<Type, 2> blocks_;  // of each kind's columns
};

template <class Real, class... Options>
World* make(const Opening& opening, Options... options) {
  return new (NoteAllocator<WorldOf<Real>>().allocate(1)) WorldOf<Real>(opening, options...);
}

}  // namespace

World* make_world(Layout layout, std::uint64_t seed, std::uint32_t count) {
  Opening opening(seed, count);
  opening.on_particle = [] { breathe(8); };
  switch (layout) {
    case Layout::aos:
      return make<TaggedWorld<ArenaProbe>>(opening);
    case Layout::aos_grouped:
      return make<GroupedWorld<ArenaProbe>>(opening);
    case Layout::soa:
      return make<ArrayWorld<ArenaProbe>>(opening, true);
    case Layout::aosoa:
      return make<BlockWorld<ArenaProbe>>(opening, true);
    default:
      return make<ObjectWorld<ArenaProbe>>(opening, layout == Layout::oop_pool);
  }
}

void refine_pool_slot(Element& element) {
  if (element.as<Slot>() == nullptr) return;
  element.vacant = element.bytes[offsetof(ParticleObject, alive)] == 0;
}

}  // namespace cachewalk::particles
