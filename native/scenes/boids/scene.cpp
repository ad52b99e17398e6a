// Scene boids: one flock, whose neighbours are found in three ways, in two layouts.
#include "structures/boids/boids.hpp"

#include <algorithm>
#include <variant>

#include "engine/simulation.hpp"
#include "panes/scene.hpp"
#include "scenes/boids/flock_view.hpp"
#include "scenes/boids/probes.hpp"
#include "structures/spatial/quadtree_types.hpp"

namespace cachewalk {

inline Type describe(Of<boids::Boid> /*type*/) {
  using boids::Boid;
  return {"Boid",
          sizeof(Boid),
          {field_of<float>("x", offsetof(Boid, position.x)),
           field_of<float>("y", offsetof(Boid, position.y)),
           field_of<float>("vx", offsetof(Boid, velocity.x)),
           field_of<float>("vy", offsetof(Boid, velocity.y)), CACHEWALK_FIELD(Boid, id)}};
}

namespace {

using namespace boids;
using AnyFlock = std::variant<Flock<BoidRows, OwnerProbe>, Flock<BoidColumns, OwnerProbe>>;

// A tick cannot be interrupted, and at this count brute force makes 100 million tests in each.
constexpr std::uint32_t most_brute = 10'000;
constexpr double farthest = 1e6;

Method method_of(const Params& params) {
  const Method method{params.choice<Search>("search"), params.flag("sorted"), params.flag("simd"),
                      params.integer("slices")};
  if (const std::uint64_t count = params.integer("count");
      method.search == Search::brute && count > most_brute) {
    fail(cat("search=brute is limited to 10,000 boids: ", grouped(count), " would take ",
             grouped(count * count), " tests a tick. Use search=grid, or a lower count"));
  }
  return method;
}

AnyFlock make_flock(const Params& params, std::uint64_t seed) {
  audience = {};
  const Method method = method_of(params);
  const std::uint32_t count = params.integer("count");
  const double density = params.number("density");
  if (params.text("layout") == "aos") {
    return AnyFlock(std::in_place_index<0>, count, density, seed, method);
  }
  return AnyFlock(std::in_place_index<1>, count, density, seed, method);
}

Buffer buffer_of(const BoidRows<OwnerProbe>& store) {
  const auto& [position, velocity, id] = store.boids[0];
  return {&position.x, &position.y, &velocity.x, &velocity.y, &id, sizeof(Boid) / sizeof(float)};
}

Buffer buffer_of(const BoidColumns<OwnerProbe>& store) {
  return {store.x.data(), store.y.data(), store.vx.data(), store.vy.data(), store.ids.data(), 1};
}

Vec2<float> point_of(const Op& op, std::size_t first) {
  op.expect(first + 2);
  const auto x = static_cast<float>(op.number(first, -farthest, farthest));
  return {x, static_cast<float>(op.number(first + 1, -farthest, farthest))};
}

bool says(const Op& op, std::string_view word) { return !op.args.empty() && op.args[0] == word; }

class BoidsScene final : public Scene {
 public:
  static Description description() { return scene_description(); }

  explicit BoidsScene(const Setup& setup)
      : flock_(make_flock(setup.params, setup.seed)),
        count_(setup.params.integer("count")),
        ticks_(count_) {
    set(setup.params);
  }

  [[nodiscard]] std::uint32_t plan(const Op& op) const override {
    if (Ticks::takes(op)) return Ticks::plan(op);
    if (op.is("look")) {
      op.expect(0, 1);
      if (!op.args.empty()) (void)op.choice(0, "each");
    } else if (says(op, op.is("select") ? "none" : "off")) {
      op.expect(1);
    } else if (op.is("predator") || says(op, "at")) {
      (void)point_of(op, op.is("select") ? 1 : 0);
    } else {
      op.expect(1);
      (void)op.integer(0, 0, count_ - 1);
    }
    return 1;
  }

  void run(const Op& op, std::uint32_t /*unit*/) override {
    if (!op.is("predator")) searched_ = !op.is("select");
    if (op.is("select")) return select(op);
    if (op.is("look")) return look(op);
    std::visit([&](auto& flock) { op.is("predator") ? hunt(flock.rules, op) : tick(flock, op); },
               flock_);
  }

  void set(const Params& params) override {
    const Method method = method_of(params);
    const auto apply = [&](auto& flock) {
      flock.rules.separation = static_cast<float>(params.number("separation"));
      flock.rules.alignment = static_cast<float>(params.number("alignment"));
      flock.rules.cohesion = static_cast<float>(params.number("cohesion"));
      audience = {.cache = count_ <= Ticks::most_traced};
      if (method == flock.method()) return;
      flock.use(method, OwnerProbe{});
      searched_ = false;
    };
    std::visit(apply, flock_);
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(view_at(step), step);
  }

  void draw(Canvas& canvas, const Step& step) const override {
    draw_flock(canvas, view_at(step), step);
  }

  void state(Json& json) const override {
    const FlockView flock = view();
    const std::uint64_t checksum = std::visit([](auto& real) { return real.checksum(); }, flock_);
    json.field("count", count_).field("tick", flock.tick).field("checksum", hex(checksum, 16));
    json.field("neighbourPairs", flock.pairs).field("candidates", flock.tested);
    write_point(json.key("world"), flock.rules.world);
    json.key("predator");
    flock.rules.hunted ? write_point(json, flock.rules.predator) : json.null();
    json.key("selected");
    selected_ ? write_selected(json, flock) : json.null();
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    const FlockView flock = view();
    return {{"candidates a tick", static_cast<double>(flock.tested)},
            {"neighbour pairs", static_cast<double>(flock.pairs)}};
  }

  // The buffers trade places, so which is which follows from the address.
  void refine(Element& element) const override {
    const FlockView flock = view();
    const auto* const first =
        element.bytes - static_cast<std::size_t>(element.index) * flock.now.bytes();
    const auto is = [first](const void* column) { return column == first; };
    const auto& [x, y, vx, vy, ids, words] = flock.now;
    if (is(x) || is(y) || is(vx) || is(vy) || is(ids)) {
      element.identity = flock.now[static_cast<std::uint32_t>(element.index)].id + 1;
    }
    if (is(flock.next.x)) element.name = words > 1 ? "next boids" : "next x";
    if (is(flock.next.y)) element.name = "next y";
    if (is(flock.next.vx)) element.name = "next vx";
    if (is(flock.next.vy)) element.name = "next vy";
    if (is(flock.next.ids)) element.name = "next id";
  }

  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    const std::string_view name = cell.field_name();
    return (name == "first" || name == "next") && cell.bits() == no_pool_item ? "none" : "";
  }

  [[nodiscard]] MemoryScale memory_scale(const Step& step) const override {
    return step.is("accept") || step.is("reject") ? MemoryScale::lines : MemoryScale::whole;
  }

  void draw_cache(Canvas& canvas, const Run& run) const override {
    draw_cache_pane(canvas, run, ticks_.cache_scope());
  }

  [[nodiscard]] Reaction react(const Gesture& gesture, const View& pane) const override {
    const FlockView flock = view_at(tracer->current);
    if (gesture.kind == Gesture::Kind::leave) return {flock.rules.hunted ? "predator off" : ""};
    Canvas unseen(pane);
    const Viewport map = stage_for(unseen, flock, false).map;
    const Vec2<float> at{static_cast<float>(map.x_at(gesture.now)),
                         static_cast<float>(map.y_at(gesture.now))};
    if (gesture.kind == Gesture::Kind::move) {
      return {cat("predator ", fixed(at.x, 0), " ", fixed(at.y, 0))};
    }
    if (gesture.kind != Gesture::Kind::click) return {};
    const std::uint32_t id = flock.nearest(at);
    return {cat("select ", id), address_of(flock.now.place(flock.slot_of(id))), flock.now.bytes()};
  }

 private:
  void tick(auto& flock, const Op& op) {
    audience = {.cache = ticks_.begin(op)};
    if (audience.cache) return flock.tick(WalkProbe{});
    flock.tick(UntracedTick{});
    ArenaProbe::worked(flock.tested() / 8);
  }

  static void hunt(Rules& rules, const Op& op) {
    rules.hunted = !says(op, "off");
    if (rules.hunted) {
      const auto [x, y] = point_of(op, 0);
      rules.predator = {clamped(x, 0, rules.world.x), clamped(y, 0, rules.world.y)};
    }
    TracingProbe::step(Event("predator", "", 0));
  }

  void select(const Op& op) {
    if (says(op, "none")) {
      selected_.reset();
    } else if (says(op, "at")) {
      selected_ = view().nearest(point_of(op, 1));
    } else {
      selected_ = static_cast<std::uint32_t>(op.integer(0, 0, count_ - 1));
    }
    TracingProbe::step(Event("select", "", 0));
  }

  void look(const Op& op) {
    if (!selected_) selected_ = view().nearest(view().rules.world * 0.5F);
    audience = {.cache = true, .each_candidate = !op.args.empty()};
    Survey unused;
    search_from(view().slot_of(*selected_), false, unused);
  }

  // Runs the search that the next tick will run for `slot`. With SIMD that is its group's, if the
  // four search together or `whole_group` asks for them anyway.
  void search_from(std::uint32_t slot, bool whole_group, Survey& survey) const {
    const auto search = [&](const auto& flock) {
      const std::uint32_t first = slot - slot % simd_lanes;
      const bool grouped = flock.method().simd && first + simd_lanes <= count_;
      Vec2<Float4> places{};
      for (std::uint32_t i = 0; grouped && i < simd_lanes; ++i) {
        set_lane(places, i, flock.now.position(first + i, NullProbe{}));
      }
      survey.shared = grouped && flock.share_a_search(places);
      survey.lanes = survey.shared || (grouped && whole_group) ? simd_lanes : 1;
      survey.slot = slot;
      survey.first = survey.lanes == 1 ? slot : first;
      const auto keep = [&survey](const auto& decision) {
        const auto& [separation, alignment, cohesion] = decision.forces;
        const std::uint32_t i = survey.slot - survey.first;
        survey.forces = {lane(separation, i), lane(alignment, i), lane(cohesion, i)};
        survey.neighbours = decision.neighbours;
      };
      if (survey.lanes == 1) return keep(flock.template decide<float>(slot, LookProbe{}));
      keep(flock.template decide<Float4>(first, LookProbe{}));
    };
    std::visit(search, flock_);
  }

  // Until a tick's end the search reads only what the tick leaves alone, so this holds in a walk.
  [[nodiscard]] Survey survey_of(std::uint32_t slot, bool whole_group) const {
    Survey survey;
    audience = {.survey = &survey};
    search_from(slot, whole_group, survey);
    audience = {};
    for (const Box& box : survey.queries) {
      const NotingBox region{box, &survey.nodes};
      std::visit([&](auto& flock) { flock.tree->query(region, [](std::uint32_t) {}); }, flock_);
    }
    std::ranges::sort(survey.lines);
    survey.lines.erase(std::ranges::unique(survey.lines).begin(), survey.lines.end());
    return survey;
  }

  static Json& write_point(Json& json, Vec2<float> point) {
    return json.array().value(double{point.x}).value(double{point.y}).end();
  }

  Json& write_selected(Json& json, const FlockView& flock) const {
    const Survey survey = survey_of(flock.slot_of(*selected_), false);
    const Boid boid = flock.now[survey.slot];
    std::vector<std::uint64_t> ids;
    for (const auto [slot, near] : survey.candidates) {
      // In a SIMD group, `near` says only that one of the four sees it.
      const bool seen = (flock.now[slot].position - boid.position).length_squared() < sight * sight;
      if (near && seen && slot != survey.slot) ids.push_back(flock.now[slot].id);
    }
    std::ranges::sort(ids);
    json.object().field("id", boid.id).field("slot", survey.slot).list("neighbours", ids);
    write_point(json.key("position"), boid.position);
    write_point(json.key("velocity"), boid.velocity);
    write_point(json.key("separation"), survey.forces.separation);
    write_point(json.key("alignment"), survey.forces.alignment);
    return write_point(json.key("cohesion"), survey.forces.cohesion).end();
  }

  [[nodiscard]] FlockView view() const {
    const auto look_at = [this](const auto& flock) -> FlockView {
      return {count_,         buffer_of(flock.now), buffer_of(flock.next), flock.rules,
              flock.method(), ticks_.number(),      flock.tested(),        flock.pairs()};
    };
    return std::visit(look_at, flock_);
  }

  [[nodiscard]] FlockView view_at(const Step& step) const {
    FlockView flock = view();
    flock.searched = searched_;
    if (step.is("steer")) {
      flock.survey = survey_of(step.value<std::uint32_t>(0), true);
    } else if (selected_) {
      flock.survey = survey_of(flock.slot_of(*selected_), false);
    }
    return flock;
  }

  AnyFlock flock_;
  std::uint32_t count_;
  Ticks ticks_;
  std::optional<std::uint32_t> selected_;  // an id
  bool searched_ = false;
};

}  // namespace

CACHEWALK_SCENE(BoidsScene)

}  // namespace cachewalk
