// Scene collisions: the exact test of one pair of shapes, and three broad phases for a crowd.
#include <algorithm>
#include <bit>
#include <variant>

#include "engine/simulation.hpp"
#include "panes/scene.hpp"
#include "scenes/collisions/crowd_view.hpp"
#include "scenes/collisions/memory_types.hpp"
#include "scenes/collisions/pair.hpp"
#include "structures/spatial/quadtree_types.hpp"

namespace cachewalk {
namespace {

using namespace collision_scene;

constexpr std::uint32_t most_for_all_pairs = 5000;
constexpr double furthest = 10'000;

// The tree has one probe for life, so tracing is turned off here and not by its type. Each unit
// sets `on` and `noted` before it runs, so they are no part of a keyframe.
struct SwitchedProbe : Reporting<SwitchedProbe, TracingProbe> {
  static inline bool on = false;

  static void read(const void* place, std::size_t size) {
    if (on) TracingProbe::read(place, size);
  }
  static void write(const void* place, std::size_t size) {
    if (on) TracingProbe::write(place, size);
  }
};

Working* noted = nullptr;

bool note_working(const StepCall& step) {
  Working::Line& line = noted->lines[noted->count++];
  line.event = step.event.name;
  for (std::size_t i = 0; i < line.values.size(); ++i) line.values[i] = step.value<float>(i);
  return true;
}

using Probe = TickProbe<SwitchedProbe>;
using BroadPhase = std::variant<AllPairs<Probe>, GridPairs<Probe>, TreePairs<Probe>>;

BroadPhase make_broad_phase(const Params& params, const Box2& world) {
  const auto kind = params.choice<Kind>("kind");
  if (kind == Kind::grid)
    return BroadPhase(std::in_place_index<1>, world, static_cast<float>(params.number("cellSize")));
  if (kind == Kind::quadtree)
    return BroadPhase(std::in_place_index<2>, world, params.integer("capacity"));
  if (params.integer("count") > most_for_all_pairs) {
    fail("kind=all-pairs is limited to 5,000 bodies, which is 12 million tests a tick");
  }
  return {};
}

Collider collider(Form form, double x, double y, double half_width, double half_height) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(half_width),
          static_cast<float>(half_height), form};
}

class CollisionsScene final : public Scene {
 public:
  static Description description();

  explicit CollisionsScene(const Setup& setup)
      : pair_{TracingProbe::allocate<Collider>(2, "shapes", 64)},
        crowd_(setup.params.integer("count"), setup.params.integer("giants"), setup.seed),
        broad_phase_(make_broad_phase(setup.params, crowd_.world)),
        cell_size_(static_cast<float>(setup.params.number("cellSize"))),
        ticks_(crowd_.bodies.size()) {
    pair_.shapes[0] = {34, 25, 19, 19, Form::circle};
    pair_.shapes[1] = {68, 40, 14, 14, Form::circle};
    tick_is_walked = SwitchedProbe::on = false;
    tally_.restart(crowd_.bodies.size() - 1);
    std::visit([this](auto& broad) { crowd_.find_contacts(broad, tally_); }, broad_phase_);
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return close_up_ ? pair_caption(pair_, step) : crowd_caption(view(step), step);
  }

  void draw(Canvas& canvas, const Step& step) const override {
    close_up_ ? draw_pair(canvas, pair_) : draw_crowd(canvas, view(step));
  }

  [[nodiscard]] Reaction react(const Gesture& gesture, const View& pane) const override {
    return pair_reaction(pair_, gesture, pane);
  }

  void state(Json& json) const override {
    const std::optional<bool>& touching = pair_.working.touching;
    touching ? json.field("touching", *touching) : json.key("touching").null();
    json.field("tick", ticks_.number()).field("checksum", checksum());
    json.field("cellTests", tally_.cell_tests).field("boundsTests", tally_.bounds_tests);
    json.field("exactTests", tally_.exact_tests);
    std::vector<std::uint64_t> pairs;
    for (const Contact& contact : crowd_.contacts)
      pairs.push_back(std::uint64_t{contact.earlier} << 32 | contact.later);
    std::ranges::sort(pairs);
    json.key("contacts").array();
    for (const std::uint64_t pair : pairs)
      json.array().value(pair >> 32).value(pair & 0xffffffff).end();
    json.end();
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    return {{"broad tests a tick", static_cast<double>(tally_.bounds_tests + tally_.cell_tests)},
            {"exact tests", static_cast<double>(tally_.exact_tests)},
            {"contacts", static_cast<double>(crowd_.contacts.size())}};
  }

  void refine(Element& element) const override {
    if (element.as<Contact>() != nullptr) element.vacant = element.index >= crowd_.contacts.size();
    const auto* const pairs = std::get_if<TreePairs<Probe>>(&broad_phase_);
    if (pairs == nullptr) return;
    if (element.as<PoolNode>() != nullptr)
      element.vacant = element.index >= pairs->tree.store.nodes.size();
    if (element.as<PoolItem<Box2>>() != nullptr)
      element.vacant = element.index >= pairs->tree.store.items.size();
  }

  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    return cell.type->kind == TypeKind::unsigned_integer && cell.bits() == no_pool_item ? "–" : "";
  }

  void draw_cache(Canvas& canvas, const Run& run) const override {
    draw_cache_pane(canvas, run, ticks_.cache_scope());
  }

  [[nodiscard]] const char* source() const override {
    return close_up_ ? "native/structures/spatial/narrow_phase.hpp"
                     : "native/structures/spatial/broad_phase.hpp";
  }

 private:
  void tick(const Op& op, std::uint32_t /*unit*/) {
    close_up_ = false;
    SwitchedProbe::on = ticks_.begin(op);
    tally_.restart(ticks_.walked() ? 0 : crowd_.bodies.size() - 1);
    std::visit([this](auto& broad) { crowd_.tick(broad, tally_); }, broad_phase_);
  }

  void test() {
    close_up_ = true;
    noted = &(pair_.working = {});
    using Narrow = NarrowPhase<Filtered<TracingProbe, note_working>, Rounding::tolerant>;
    pair_.working.touching = Narrow::touch(pair_.shapes[0], pair_.shapes[1]);
    TracingProbe::unmarked_step("verdict");
  }

  void circle(std::size_t which, double x, double y, double radius) {
    place(which, collider(Form::circle, x, y, radius, radius));
  }
  void box(std::size_t which, double x, double y, double width, double height) {
    place(which, collider(Form::box, x + width / 2, y + height / 2, width / 2, height / 2));
  }
  void point(std::size_t which, double x, double y) {
    place(which, collider(Form::point, x, y, 0, 0));
  }

  void place(std::size_t which, const Collider& shape) {
    close_up_ = true;
    pair_.working = {};
    pair_.window.follow(pair_.shapes[which], shape, pair_.shapes[1 - which]);
    TracingProbe::store(pair_.shapes[which], shape);
    TracingProbe::unmarked_step("place", which);
  }

  [[nodiscard]] std::uint64_t checksum() const {
    std::uint64_t sum = 0;
    for (const Body& body : crowd_.bodies) {
      sum += mix(mix(std::bit_cast<std::uint64_t>(std::array{body.shape.x, body.shape.y})) +
                 std::bit_cast<std::uint64_t>(std::array{body.vx, body.vy}));
    }
    return sum >> 11;
  }

  [[nodiscard]] CrowdView view(const Step& step) const {
    CrowdView view{.kind = static_cast<Kind>(broad_phase_.index()),
                   .world = crowd_.world,
                   .bodies = crowd_.bodies,
                   .contacts = crowd_.contacts,
                   .tally = &tally_,
                   .tick = ticks_.number(),
                   .walking = step.is_any({"move", "build", "search"}),
                   .cell_size = cell_size_};
    if (const auto* const pairs = std::get_if<GridPairs<Probe>>(&broad_phase_)) {
      view.columns = pairs->grid.columns;
      view.rows = pairs->grid.rows;
      view.searched = pairs->cells_round(crowd_.bodies[tally_.searcher].shape.bounds());
    }
    if (const auto* const pairs = std::get_if<TreePairs<Probe>>(&broad_phase_))
      view.nodes = pairs->tree.store.nodes;
    return view;
  }

  Pair pair_;
  Crowd<Probe> crowd_;
  BroadPhase broad_phase_;
  float cell_size_;
  Ticks ticks_;
  Tally tally_;
  bool close_up_ = false;
};

Description CollisionsScene::description() {
  using Self = CollisionsScene;
  const auto which = choice("a|b");
  const auto coordinate = real(-furthest, furthest);
  const auto length = real(0, furthest);
  const std::vector<OpForm> ops{
      op("circle a|b X Y R", "Makes one of the two shapes a circle.", "circle a 40 30 16")
          .once(&Self::circle, which, coordinate, coordinate, length),
      op("box a|b X Y W H", "Makes it a box from X to X + W.", "box b 48 20 30 24")
          .once(&Self::box, which, coordinate, coordinate, length, length),
      op("point a|b X Y", "Makes it a point.", "point a 60 40")
          .once(&Self::point, which, coordinate, coordinate),
      op("test", "Tests whether a and b touch, step by step.", "test").once(&Self::test)};
  return describe_scene(Ticks::ops(&Self::tick, ops));
}

}  // namespace

CACHEWALK_SCENE(CollisionsScene)

}  // namespace cachewalk
