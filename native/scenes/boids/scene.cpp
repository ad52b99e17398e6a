// Scene boids: one flock, whose neighbours are found in three ways, in two layouts.
#include <algorithm>
#include <variant>

#include "draw/viewport.hpp"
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
using AnyFlock = std::variant<Flock<BoidRows<OwnerProbe>, OwnerProbe>,
                              Flock<BoidColumns<OwnerProbe>, OwnerProbe>>;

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

// Any word after `look` but "each" is refused with that word as the hint.
bool says_each(const Op& op, std::size_t index) { return op.choice(index, "each") == 0; }

class BoidsScene final : public Scene {
 public:
  static Description description() {
    using Self = BoidsScene;
    const auto place = real(-farthest, farthest);
    Description description = scene_description();
    description.ops = Ticks::ops(
        &Self::tick,
        {op("predator X Y", "Puts the predator there. In play it follows the pointer.",
            "predator 200 120")
             .once(&Self::place_predator, place, place),
         op("predator off", "Takes it away.", "predator off").once(&Self::remove_predator),
         op("select ID", "Follows one boid's searches and forces, as a click does.", "select 0")
             .once(&Self::select, &Self::id_in),
         op("select at X Y", "The same for the boid nearest to a point.", "select at 100 80")
             .once(&Self::select_at, place, place),
         op("select none", "Shows the flock alone.", "select none").once(&Self::select_none),
         op("look", "Steps through the selected boid's search, and moves nothing.", "look")
             .once(&Self::look, or_else(says_each, false)),
         op("look each", "The same, with a step for each candidate.", "look each")
             .once(&Self::look_at_each)});
    return description;
  }

  explicit BoidsScene(const Setup& setup)
      : flock_(make_flock(setup.params, setup.seed)),
        count_(setup.params.integer("count")),
        ticks_(count_) {
    set(setup.params);
  }

  void set(const Params& params) override {
    const Method method = method_of(params);
    rules().separation = static_cast<float>(params.number("separation"));
    rules().alignment = static_cast<float>(params.number("alignment"));
    rules().cohesion = static_cast<float>(params.number("cohesion"));
    if (method == view().method) return;
    audience = {.cache = count_ <= Ticks::most_traced};
    std::visit([&](auto& flock) { flock.use(method, OwnerProbe{}); }, flock_);
    searched_ = false;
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
    return is_candidate_step(step) ? MemoryScale::lines : MemoryScale::whole;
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
  Rules& rules() {
    return std::visit([](auto& flock) -> Rules& { return flock.rules; }, flock_);
  }

  void tick(const Op& op, std::uint32_t /*unit*/) {
    searched_ = true;
    audience = {.cache = ticks_.begin(op)};
    const auto fly = [](auto& flock) {
      if (audience.cache) return tick_by_method(flock, WatchedProbe{});
      tick_by_method(flock, UnwatchedProbe{});
      ArenaProbe::worked(flock.last_tick.candidates / 8);
    };
    std::visit(fly, flock_);
  }

  void place_predator(double x, double y) {
    rules().hunted = true;
    rules().predator = {clamped(static_cast<float>(x), 0, rules().world.x),
                        clamped(static_cast<float>(y), 0, rules().world.y)};
    TracingProbe::unmarked_step("predator");
  }

  void remove_predator() {
    rules().hunted = false;
    TracingProbe::unmarked_step("predator");
  }

  [[nodiscard]] std::uint32_t id_in(const Op& op, std::size_t index) const {
    return whole(0, count_ - 1)(op, index);
  }

  void select(std::optional<std::uint32_t> id) {
    selected_ = id;
    searched_ = false;
    TracingProbe::unmarked_step("select");
  }
  void select_at(double x, double y) {
    select(view().nearest({static_cast<float>(x), static_cast<float>(y)}));
  }
  void select_none() { select(std::nullopt); }

  void look(bool each_candidate) {
    if (!selected_) selected_ = view().nearest(rules().world * 0.5F);
    searched_ = true;
    audience = {.cache = true, .looks = true, .each_candidate = each_candidate};
    Survey unused;
    search_from(view().slot_of(*selected_), false, unused);
  }
  void look_at_each() { look(true); }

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
      survey.shared = grouped && share_a_search(flock, places);
      survey.lanes = survey.shared || (grouped && whole_group) ? simd_lanes : 1;
      survey.slot = slot;
      survey.first = survey.lanes == 1 ? slot : first;
      if (survey.lanes == 1) {
        const Decision<float> one = decide(flock, slot, WatchedProbe{});
        survey.forces = one.forces;
        survey.neighbours = one.effort.neighbours;
        return;
      }
      const auto [four, forces, effort] = decide_four(flock, first, WatchedProbe{});
      const std::uint32_t i = slot - first;
      survey.forces = {lane(forces.separation, i), lane(forces.alignment, i),
                       lane(forces.cohesion, i)};
      survey.neighbours = effort.neighbours;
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
      return {count_,         buffer_of(flock.now), buffer_of(flock.next),      flock.rules,
              flock.method(), ticks_.number(),      flock.last_tick.candidates, flock.pairs()};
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
