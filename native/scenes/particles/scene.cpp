// Scene particles: one sky of rockets, smoke and fire, in six layouts of memory.
#include "panes/scene.hpp"
#include "engine/simulation.hpp"
#include "scenes/particles/world.hpp"

namespace cachewalk {
namespace {

using namespace particles;

constexpr std::uint32_t most_particles = 2'000'000;
// A walk of no more particles than this is shown up close.
constexpr std::uint32_t close_walk = 64;

Cost cost_so_far() {
  const Cache& cache = tracer->state.cache;
  return {cache.bytes_fetched(), cache.bytes_used(), TracingProbe::counted(Counter::virtual_calls),
          TracingProbe::counted(Counter::type_branches)};
}

Cost cost_since(const Cost& start) {
  const Cost now = cost_so_far();
  return {now.bytes_fetched - start.bytes_fetched, now.bytes_used - start.bytes_used,
          now.virtual_calls - start.virtual_calls, now.type_branches - start.type_branches};
}

// It sets no param and takes as many ticks in every layout, so that any of them can be compared.
std::string tour(const Params& params) {
  const std::uint32_t count = params.integer("count");
  if (count > Ticks::most_traced) return "tick 5; trace; tick 5";
  return cat(
      "tick 120; mark close; walk 4 ", count / 32 * 16,
      "; say \"Every layout gives this same sky, and differs only in what it makes the cache "
      "fetch. Click a particle to find its bytes, or compare the layouts.\"; tick 30");
}

class ParticlesScene final : public Scene {
 public:
  static Description description();

  explicit ParticlesScene(const Setup& setup)
      : known_{.count = setup.params.integer("count"),
               .layout = setup.params.choice<Layout>("layout")},
        world_(make_world(known_.layout, setup.seed, known_.count)),
        ticks_(known_.count) {
    set(setup.params);
  }
  ParticlesScene(const ParticlesScene&) = delete;
  ~ParticlesScene() override { world_->~World(); }

  void set(const Params& params) override {
    pattern_ = params.choice<Pattern>("access");
    known_.simd = params.flag("simd");
    world_->use_simd(known_.simd);
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(moment(), step);
  }

  void draw(Canvas& canvas, const Step& step) const override { draw_sky(canvas, moment(), step); }

  void state(Json& json) const override {
    json.field("alive", world_->size()).field("checksum", hex(checksum(*world_), 16).substr(2));
    json.field("tick", ticks_.number()).field("rockets", world_->rockets);
    json.field("virtualCalls", TracingProbe::counted(Counter::virtual_calls));
    json.field("typeBranches", TracingProbe::counted(Counter::type_branches));
    if (in_sky_) json.field("inSky", *in_sky_);
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    const Cost all = cost_so_far();
    const std::uint64_t lines = all.bytes_fetched / moment().line_size;
    return {{"lines fetched", static_cast<double>(lines)},
            {"virtual calls", static_cast<double>(all.virtual_calls)},
            {"type branches", static_cast<double>(all.type_branches)}};
  }

  void refine(Element& element) const override { refine_pool_slot(element); }
  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    return std::string_view(cell.field_name()) == "vptr" ? "vptr" : "";
  }
  void add_regions(std::vector<Region>& regions) const override { world_->add_regions(regions); }

  [[nodiscard]] MemoryScale memory_scale(const Step& step) const override {
    const bool close = Visit(step).lanes > 0 && window_.end - window_.begin <= close_walk;
    return close ? MemoryScale::lines : MemoryScale::whole;
  }

  void draw_cache(Canvas& canvas, const Run& run) const override {
    std::string scope = ticks_.cache_scope();
    if (update_unseen_) {
      scope += cat(scope.empty() ? "" : " ", "Before a reading pass, the update is not traced.");
    }
    draw_cache_pane(canvas, run, scope);
  }

  [[nodiscard]] Reaction react(const Gesture& gesture, const View& view) const override {
    const std::optional<Spot> spot = particle_near(moment(), view, gesture.now);
    if (gesture.kind != Gesture::Kind::click || !spot) return {};
    const std::uint32_t floats = spot->stride == 1 ? field_count : 1;
    return {.pin = address_of(spot->first), .pin_size = floats * 4};
  }

  [[nodiscard]] const char* source() const override {
    constexpr std::array files{
        "native/structures/particles/objects.hpp", "native/structures/particles/objects.hpp",
        "native/structures/particles/structs.hpp", "native/structures/particles/groups.hpp",
        "native/structures/particles/arrays.hpp",  "native/structures/particles/blocks.hpp"};
    return files[static_cast<std::size_t>(known_.layout)];
  }

 private:
  [[nodiscard]] Window window_of(const Op& walk) const {
    walk.expect(0, 2);
    if (walk.args.empty()) return {0, known_.count};
    const std::uint32_t length = whole(1, most_particles)(walk, 0);
    const std::uint32_t first = walk.args.size() > 1 ? whole(0, known_.count - 1)(walk, 1) : 0;
    return {first, first + length};
  }

  void tick(const Op& op, std::uint32_t /*unit*/) {
    window_ = op.is("walk") ? window_of(op) : Window{};
    tracing_ = ticks_.begin(op);
    if (tracing_) {
      start_ = cost_so_far();
      known_.traced_tick = ticks_.number();
      known_.pattern = pattern_;
      update_unseen_ |= pattern_ != Pattern::update;
    }
    const std::uint32_t result = world_->tick(pattern_, tracing_, window_);
    in_sky_ = pattern_ == Pattern::positions ? std::optional(result) : std::nullopt;
    if (tracing_) known_.cost = cost_since(start_);
    tracing_ = false;
  }

  [[nodiscard]] Moment moment() const {
    Moment now = known_;
    now.world = world_;
    now.tick = ticks_.number();
    now.line_size = tracer->state.cache.line_size();
    if (tracing_) now.cost = cost_since(start_);
    return now;
  }

  Moment known_;  // the parts that are not worked out afresh
  World* world_;
  Ticks ticks_;
  Pattern pattern_ = Pattern::update;
  Window window_;
  Cost start_;
  bool tracing_ = false;  // in the middle of a traced tick
  bool update_unseen_ = false;
  std::optional<std::uint32_t> in_sky_;
};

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

Description ParticlesScene::description() {
  std::vector<OpForm> ops = Ticks::ops(
      &ParticlesScene::tick,
      {op("walk N [FIRST]", "The same as walk, but only N particles, from FIRST on, get steps.",
          "walk 8 100")
           .walking()});
  // No keyword tells the two forms of `walk` apart, so each has to take the other's values.
  const auto one_tick = [](const ParticlesScene& scene, const Op& walk) {
    (void)scene.window_of(walk);
    return 1;
  };
  for (OpForm& form : ops) {
    if (form.walks) std::move(form).units(one_tick, &ParticlesScene::tick);
  }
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
                             "Particles. Each that fades is replaced, so the number holds."),
              Param::choice("layout", "oop|oop-pool|aos|aos-grouped|soa|aosoa",
                            "How the particles lie in memory."),
              Param::flag("simd", true, "Whether soa and aosoa take four particles at a time.")
                  .live(),
              Param::choice("access", "update|positions|random",
                            "The pass that the cache sees: the full update, reading positions "
                            "only, or reading whole particles at random.")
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

}  // namespace

CACHEWALK_SCENE(ParticlesScene)

}  // namespace cachewalk
