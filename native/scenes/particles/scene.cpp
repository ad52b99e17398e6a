// Scene particles: one sky of rockets, smoke and fire, in six layouts of memory.
#include "panes/scene.hpp"
#include "engine/simulation.hpp"
#include "scenes/particles/world.hpp"

namespace cachewalk {
namespace {

using namespace particles;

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
    json.field("alive", world_->size()).field("checksum", bare_hex(checksum(*world_), 16));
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
  return describe_scene(std::move(ops));
}

}  // namespace

CACHEWALK_SCENE(ParticlesScene)

}  // namespace cachewalk
