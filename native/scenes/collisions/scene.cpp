// Scene collisions: the exact test of one pair of shapes, and three broad phases for a crowd.
#include <algorithm>
#include <bit>
#include <variant>

#include "engine/simulation.hpp"
#include "panes/scene.hpp"
#include "scenes/collisions/crowd_view.hpp"
#include "scenes/collisions/pair.hpp"
#include "structures/spatial/quadtree_types.hpp"

namespace cachewalk {

inline Type describe(Of<Form> /*type*/) {
  return enumeration<Form>("Form", {"point", "circle", "box"});
}

inline Type describe(Of<Collider> /*type*/) {
  return {"Collider",
          sizeof(Collider),
          {CACHEWALK_FIELD(Collider, x), CACHEWALK_FIELD(Collider, y),
           CACHEWALK_FIELD(Collider, half_width), CACHEWALK_FIELD(Collider, half_height),
           CACHEWALK_FIELD(Collider, form)}};
}

inline Type describe(Of<Body> /*type*/) {
  return {"Body",
          sizeof(Body),
          {CACHEWALK_FIELD(Body, shape), CACHEWALK_FIELD(Body, vx), CACHEWALK_FIELD(Body, vy),
           CACHEWALK_FIELD(Body, touching)}};
}

inline Type describe(Of<Contact> /*type*/) {
  return {"Contact",
          sizeof(Contact),
          {CACHEWALK_FIELD(Contact, earlier), CACHEWALK_FIELD(Contact, later)}};
}

inline Type describe(Of<Push> /*type*/) {
  return {"Push", sizeof(Push), {field_of<std::int32_t[2]>("push", 0)}};
}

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

std::string tour(const Params& /*params*/) {
  return "test; box b 46 34 32 18; test; say \"That is the narrow phase: cheap, but for one pair. "
         "A broad phase picks the few pairs that deserve it.\"; mark crowd; tick 40";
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
  constexpr const char* kinds = "kind=all-pairs,grid,quadtree";
  return {
      .id = "collisions",
      .title = "Collisions",
      .lesson = "Testing one pair is cheap; the art is to skip nearly all the pairs.",
      .group = "Space and order",
      .order = 100,
      .source = "native/structures/spatial/narrow_phase.hpp",
      .cache = "2K,4,64",
      .variants = kinds,
      .simulation = true,
      .tour = tour,
      .params =
          {
              Param::choice("kind", "all-pairs|grid|quadtree", "The broad phase.", "grid"),
              Param::integer("count", 150, 2, 100'000,
                             "Bodies in the crowd; at most 5,000 with all-pairs."),
              Param::integer("giants", 0, 0, 8, "How many of them are far larger than the rest."),
              Param::number("cellSize", 32, 8, 512,
                            "A grid cell's side. Bodies are 8 to 16 across."),
              Param::integer("capacity", 4, 1, 1000,
                             "A quadtree leaf with more bodies than this splits."),
          },
      .ops = Ticks::ops(&Self::tick, ops),
      .fields =
          {
              {"x", Role::field0, "centre"},
              {"y", Role::field0, "centre"},
              {"half_width", Role::field4, "half size"},
              {"half_height", Role::field4, "half size"},
              {"form", Role::field7},
              {"vx", Role::field1, "velocity"},
              {"vy", Role::field1, "velocity"},
              {"push", Role::field2},
              {"touching", Role::field5, "contacts"},
              {"earlier", Role::field5, "contacts"},
              {"later", Role::field5, "contacts"},
              {"cell starts", Role::field3, "cells"},
              {"cell of", Role::field3, "cells"},
              {"by cell", Role::field6, "body ids"},
              {"children", Role::field3, "cells"},
              {"count", Role::field3, "cells"},
              {"first", Role::field7, "link"},
              {"next", Role::field7, "link"},
              {"id", Role::field6, "body ids"},
              {"min", Role::field4, "bounds"},
              {"max", Role::field4, "bounds"},
          },
      .presets =
          {
              {"circles", "Two circles", "", "test; mark closer; circle b 60 38 14; test"},
              {"boxes", "Two boxes", "",
               "box a 14 14 34 20; box b 58 28 28 24; test; mark above; box b 36 40 28 14; test; "
               "mark closer; box b 36 26 28 24; test"},
              {"corner", "A circle and a box", "",
               "circle a 36 24 17; box b 50 37 32 16; test; say \"Their bounds overlap, yet the "
               "corner is out of reach.\"; mark closer; box b 49 18 32 16; test"},
              {"points", "A point in a shape", "",
               "point b 50 40; test; mark box; box a 15 10 38 34; test"},
              {"three", "Three broad phases", "", "tick 6", kinds},
              {"walk", "Body by body", "count=60", "tick 4; mark walk; walk", kinds},
              {"giant", "One giant spoils a grid", "count=500 giants=1",
               "say \"A grid must search as far as its largest body reaches. In a tree, a giant is "
               "just one more box.\"; tick 6",
               "kind=grid,quadtree"},
              {"cells", "How large a cell should be", "count=200",
               "say \"Large cells bring up more pairs. Small ones take more memory to clear and to "
               "read.\"; tick 6",
               "cellSize=8,32,128"},
              {"large", "20,000 bodies", "count=20000", "trace; tick 1", "", "32K,8,64"},
          },
      .leeway =
          {
              {"That is the narrow", "anything"},
              {"Their bounds", "cache seed kind count giants cellSize capacity"},
              {"A grid must", "cache seed count giants=1..8 cellSize capacity"},
              {"Large cells", "cache seed count=100..100000 capacity"},
          },
  };
}

}  // namespace

CACHEWALK_SCENE(CollisionsScene)

}  // namespace cachewalk
