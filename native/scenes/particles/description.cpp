// The scene's params, tour and presets.
#include <array>

#include "engine/simulation.hpp"
#include "scenes/particles/world.hpp"

namespace cachewalk::particles {
namespace {

// It sets no param and takes as many ticks in every layout, so that any of them can be compared.
std::string tour(const Params& params) {
  const std::uint32_t count = params.integer("count");
  if (count > Ticks::most_traced) return "tick 5; trace; tick 5";
  return cat(
      "tick 120; mark close; walk 4 ", count / 32 * 16,
      "; say \"Every layout gives this same sky, and differs only in what it makes the cache "
      "fetch. Click a particle to find its bytes, or compare the layouts.\"; tick 30");
}

std::vector<FieldRole> field_roles() {
  std::vector<FieldRole> roles;
  const std::array legends{"position", "velocity", "scale, opacity, rotation", "rates of change"};
  for (std::uint32_t f = 0; f < field_count; ++f) {
    const Role role = colour_of_field(f);
    roles.push_back(
        {field_names[f], role, legends[static_cast<int>(role) - static_cast<int>(Role::field0)]});
  }
  for (const char* name : {"pointers", "vptr", "census", "fleet", "emitter"}) {
    roles.push_back({name, pointer_role, "pointers"});
  }
  for (const char* name : {"smoke vtable", "fire vtable", "emitter vtable"}) {
    roles.push_back({name, Role::field4, "vtables"});
  }
  for (const char* name : {"alive", "kind", "faded", "emitters", "altitude", "stiffness"}) {
    roles.push_back({name, tag_role, "other"});
  }
  return roles;
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "particles",
      .title = "Particles",
      .lesson = "The same particles, laid out differently in memory, cost several times less.",
      .group = "Layout",
      .order = 10,
      .source = "native/structures/particles/objects.hpp",
      .cache = "4K,4,64",
      .variants = "layout=oop,aos,soa",
      .simulation = true,
      .tour = tour,
      .params =
          {
              Param::integer("count", 1600, 1, most_particles,
                             "How many particles there are. Each one that fades is replaced."),
              Param::choice("layout", "oop|oop-pool|aos|aos-grouped|soa|aosoa",
                            "How the particles lie in memory."),
              Param::flag("simd", true, "Whether soa and aosoa take four particles at a time.")
                  .live(),
              Param::choice("access", "update|positions|random",
                            "Which loop goes through the cache: the full update, one that reads "
                            "only positions, or one that reads whole particles at random.")
                  .live(),
          },
      .ops = std::move(ops),
      .fields = field_roles(),
      .presets =
          {
              {"race", "Three layouts, one tick", "count=400",
               "tick 120; flush; reset-counters; mark race; walk; say \"The same update, and the "
               "same result. The objects were visited all over the heap, and then again to clean "
               "up; the arrays were read once, from end to end.\"; tick 30",
               "layout=oop,aos,soa"},
              {"churn", "How a heap scatters", "count=400",
               "say \"The objects were allocated in a row, so the first tick goes through memory "
               "in order.\"; walk 6 200; tick 120; say \"Nobody shuffled anything. Particles died, "
               "and new ones were given their holes.\"; mark scattered; walk 6 200; tick 30"},
              {"pool", "What a pool does and does not fix", "count=400",
               "tick 120; reset-counters; mark pooled; tick 30; say \"The pool saves the headers "
               "and aligns each object. The pointers, the virtual calls and the second pass "
               "remain.\"; tick 30",
               "layout=oop,oop-pool,aos-grouped"},
              {"positions", "Reading positions only", "count=400 access=positions",
               "say \"A pass such as culling needs only x and y: 8 bytes of 48. Whatever turns red "
               "in the maps is fetched only because it shares a line with them.\"; tick 120; "
               "reset-counters; mark culling; tick 30",
               "layout=oop,aos,soa", "2K,4,64"},
              {"random", "Where SoA loses", "count=800 access=random",
               "tick 20; mark picking; walk 3; say \"Whole particles in random order are the case "
               "for structs: one is a line or two in an array of structs, but twelve lines in a "
               "struct of arrays.\"; tick 30",
               "layout=aos,aosoa,soa"},
              {"branches", "Calls and branches", "count=400",
               "tick 30; say \"Misses are not the whole cost. A virtual call or a branch on a tag "
               "stalls the processor when it guesses wrong, and keeps the loop from using "
               "SIMD.\"; tick 30",
               "layout=oop-pool,aos,aos-grouped"},
              {"simd", "Four at a time", "count=400 layout=soa",
               "tick 10; mark lanes; walk 20; say \"SIMD does a quarter of the loads, but fetches "
               "the same lines. What it saves is instructions, which only Measure can show.\"; "
               "tick 30",
               "simd=false,true"},
              {"million", "A million particles", "count=1000000 layout=soa", "trace; tick 5", "",
               "32K,8,64"},
          },
      .leeway =
          {
              {"Every layout|Misses are not", "anything"},
              {"The same update|The objects were|Nobody shuffled|The pool saves",
               "cache seed count=256..10000 simd"},
              {"A pass such|Whole particles", "line=64 seed count=256..10000 simd"},
              {"SIMD does", "seed"},
          },
  };
}

}  // namespace cachewalk::particles
