// Scene ecs: the same entities and systems over three ways of storing components.
#include <algorithm>

#include "panes/scene.hpp"
#include "scenes/ecs/storage.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk {
namespace ecs {

Type describe(Of<Value> /*type*/) { return {"Value", sizeof(Value), {field_of<Value>("", 0)}}; }
Type describe(Of<Record> /*type*/) {
  return {"Record", sizeof(Record), {CACHEWALK_FIELD(Record, table), CACHEWALK_FIELD(Record, row)}};
}

}  // namespace ecs

namespace {

using namespace ecs;

constexpr Mask scenery = bit(position);
constexpr Mask missile = scenery | bit(velocity);
constexpr Mask tower = scenery | bit(health);
constexpr Mask creature = missile | bit(health);
// The first entities of every run; later ones are drawn from among these.
constexpr std::array cast{missile, scenery,  creature, creature, scenery, tower | bit(burning),
                          missile, creature, scenery,  missile,  tower,   scenery};

const Type& type_of_component(Component c) {
  static const auto types = [] {
    std::array<Type, components.size()> all;
    for (const Component each : components) {
      const auto [first, second] = field_names[each];
      all[each] = {component_names[each],
                   sizeof(Value),
                   {field_of<std::int32_t>(first, 0), field_of<std::int32_t>(second, 4)}};
    }
    return all;
  }();
  return types[c];
}

Component component_at(const Op& op, std::size_t index) {
  return static_cast<Component>(op.choice(index, "position|velocity|health|burning"));
}

Mask mask_in(const Op& op, std::size_t begin, std::size_t end) {
  Mask mask = 0;
  for (std::size_t i = begin; i < end; ++i) mask |= bit(component_at(op, i));
  return mask;
}

Query query_in(const Op& op) {
  const auto split =
      static_cast<std::size_t>(std::ranges::find(op.args, "without") - op.args.begin());
  const Query query{mask_in(op, 0, split), mask_in(op, split + 1, op.args.size())};
  if (query.with == 0) fail("a query needs at least one component to look for");
  if (const Mask both = query.with & query.without; both != 0) {
    fail(cat("a query cannot be both with and without ", names_of(both)));
  }
  return query;
}

bool at_random(const Op& op) { return !op.args.empty() && op.args[0] == "random"; }

Entity entity_at(const Op& op, std::size_t index) {
  return static_cast<Entity>(op.integer(index, 0, most_entities - 1));
}

// Of add, remove and toggle: one for each pick, or for each component.
std::size_t count_changes(const Op& op) {
  if (at_random(op)) {
    op.expect(3);
    (void)component_at(op, 2);
    return op.integer(1, 0, most_entities);
  }
  op.expect(2, Op::any_number);
  (void)entity_at(op, 0);
  (void)mask_in(op, 1, op.args.size());
  return op.args.size() - 1;
}

class EcsScene final : public Scene {
 public:
  static Description description();

  explicit EcsScene(const Setup& setup) : random_(setup.seed) {
    const std::size_t kind = setup.params.choice("kind");
    if (kind == 1) world_.storage.emplace<Sets>();
    if (kind == 2) world_.storage.emplace<Tables>();
    for (std::uint32_t i = setup.params.integer("entities"); i > 0; --i) {
      create(world_.ids() < cast.size() ? cast[world_.ids()] : random_mask());
    }
    set(setup.params);
  }

  void set(const Params& params) override { every_ = params.integer("every"); }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(world_, step);
  }

  void draw(Canvas& canvas, const Step& step) const override { draw_storage(canvas, world_, step); }

  void state(Json& json) const override {
    json.field("count", world_.count).key("entities").array();
    for (Entity entity = 0; entity < world_.ids(); ++entity) {
      if (!world_.exists(entity)) continue;
      json.object().field("id", entity);
      for (const Component c : components) {
        const Value* const value = world_.peek(entity, c);
        if (value != nullptr)
          json.list(component_names[c], std::array{value->first, value->second});
      }
      json.end();
    }
    std::vector<Entity> result(world_.matched.begin(), world_.matched.end());
    std::ranges::make_heap(result);
    std::ranges::sort_heap(result);
    json.end().list("result", result);
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    return {{"tests", static_cast<double>(Probe::counted(Counter::tested))},
            {"components copied", static_cast<double>(Probe::counted(Counter::copied))},
            {"bytes held", static_cast<double>(world_.bytes_held())}};
  }

  void add_regions(std::vector<Region>& regions) const override {
    world_.each_array([&](const auto& array) {
      const std::uint64_t spare = (array.capacity() - array.size()) * sizeof(array[0]);
      regions.push_back({address_of(array.end()), spare, &type_of<std::uint32_t>(), spare_name});
    });
  }

  void refine(Element& element) const override {
    element.vacant = element.name == spare_name;
    if (element.as<Value>() == nullptr) return;
    for (const Component c : components) {
      if (std::string_view(element.name) != component_names[c]) continue;
      element.type = &type_of_component(c);
      if (!std::holds_alternative<Masks>(world_.storage)) continue;
      element.vacant = world_.peek(static_cast<Entity>(element.index), c) == nullptr;
    }
  }

  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    const std::string_view name = cell.field_name();
    if (name != "masks" && name != "signatures") {
      return cell.type->kind == TypeKind::unsigned_integer && cell.bits() == none ? "–" : "";
    }
    std::string letters;
    for (const Component c : components) {
      if (has(static_cast<Mask>(cell.bits()), c)) letters += "PVHB"[c];
    }
    return letters;
  }

  [[nodiscard]] MemoryScale memory_scale(const Step& /*step*/) const override {
    return world_.ids() > 48 ? MemoryScale::whole : MemoryScale::lines;
  }

  [[nodiscard]] const char* source() const override {
    return std::array{"native/structures/ecs/masks.hpp", "native/structures/ecs/sparse_sets.hpp",
                      "native/structures/ecs/archetypes.hpp"}[world_.storage.index()];
  }

 private:
  // For every op but a walk.
  template <class Act>
  void on_storage(Act act) {
    world_.errand = Errand::other;
    std::visit(act, world_.storage);
  }

  [[nodiscard]] Entity existing(Entity entity) const {
    if (!world_.exists(entity)) fail(cat("there is no entity ", entity));
    return entity;
  }

  Entity random_entity() {
    if (living_.empty()) fail("there are no entities to pick from");
    return living_[random_.below(world_.count)];
  }

  // One entity in 24 burns.
  Mask random_mask() {
    const Mask mask = cast[random_.below(cast.size())] & ~bit(burning);
    return random_.below(10) == 0 && has(mask, health) ? mask | bit(burning) : mask;
  }

  Value random_value(Component c) {
    const auto first = static_cast<std::int32_t>(random_.below(100));
    const auto second = static_cast<std::int32_t>(random_.below(100));
    if (c == position) return {first, second};
    if (c == velocity) return {first % 7 - 3, second % 7 - 3};
    return c == health ? Value{50 + first / 2, 100} : Value{1 + first % 9, second % 4};
  }

  void create(Mask mask) {
    if (world_.count == most_entities) fail("there can be at most 100,000 entities");
    if (free_.empty()) {
      free_.push_back(world_.ids());
      world_.alive.push_back(0);
      place_among_living_.push_back(0);
    }
    const Entity entity = free_.back();
    free_.pop_back();
    world_.alive[entity] = 1;
    place_among_living_[entity] = world_.count++;
    living_.push_back(entity);
    Values values{};
    for (const Component c : components) values[c] = random_value(c);
    on_storage([&](auto& storage) { storage.create(entity, mask, values); });
  }
  void create_random() { create(random_mask()); }

  void destroy(Entity entity) {
    const std::uint32_t place = place_among_living_[existing(entity)];
    living_[place] = living_.back();
    place_among_living_[living_.back()] = place;
    living_.pop_back();
    free_.push_back(entity);
    world_.alive[entity] = 0;
    --world_.count;
    on_storage([entity](auto& storage) { storage.destroy(entity); });
  }
  void destroy_random() { destroy(random_entity()); }

  void get(Entity entity) {
    on_storage([&](const auto& storage) { storage.get(existing(entity)); });
  }
  void get_random() { get(random_entity()); }

  void change(const Op& op, std::uint32_t unit) {
    const Entity entity = at_random(op) ? random_entity() : existing(entity_at(op, 0));
    const Component c = component_at(op, at_random(op) ? 2 : unit + 1);
    const bool adding = op.is("toggle") ? world_.peek(entity, c) == nullptr : op.is("add");
    const Value value = random_value(c);
    on_storage(
        [&](auto& storage) { adding ? storage.add(entity, c, value) : storage.remove(entity, c); });
  }

  void query(Query query) { walk(Errand::query, query, read_all<Probe>); }
  void run_named(std::size_t system) {
    if (system == 0) return walk(Errand::move, MoveSystem::query, MoveSystem::apply<Probe>);
    walk(Errand::burn, BurnSystem::query, BurnSystem::apply<Probe>);
  }

  void walk(Errand errand, Query query, void (*system)(const Places&)) {
    pace = {every_};
    world_.errand = errand;
    world_.query = query;
    world_.tested_before = Probe::counted(Counter::tested);
    world_.misses_before = tracer->state.misses;
    std::visit(
        [&](const auto& storage) { run_system<Probe>(storage, query, system, world_.matched); },
        world_.storage);
  }

  World world_;
  Random random_;
  std::uint32_t every_ = 1;
  NoteVector<Entity> free_;    // the id freed last is reused first
  NoteVector<Entity> living_;  // to pick from at random
  NoteVector<std::uint32_t> place_among_living_;
};

Description EcsScene::description() {
  using Self = EcsScene;
  const auto all_components = [](const Op& op) { return mask_in(op, 0, op.args.size()); };
  const auto changing = [](const char* usage, const char* help,
                           const char* example = "") -> OpForm {
    return op(usage, help, example).units(count_changes, &Self::change);
  };
  return describe_scene({
      op("create [COMPONENT…]",
         "Makes an entity with any of position, velocity, health and burning.",
         "create position health")
          .parsed(all_components, &Self::create),
      op("create random N", "Makes N entities of mixed kinds.", "create random 5")
          .times(most_entities, &Self::create_random),
      op("destroy ID…", "Destroys entities. Their ids are reused.", "destroy 3")
          .each(entity_at, &Self::destroy),
      op("destroy random N", "Destroys N entities, picked from the seed.")
          .times(most_entities, &Self::destroy_random),
      changing("add ID COMPONENT…", "Gives an entity components that it lacks.", "add 1 velocity"),
      changing("add random N COMPONENT", "Does the same to N random entities, which may repeat."),
      changing("remove ID COMPONENT…", "Takes components away.", "remove 7 health"),
      changing("remove random N COMPONENT",
               "Does the same to N random entities, which may repeat."),
      changing("toggle ID COMPONENT…", "Adds what the entity lacks, and removes what it has.",
               "toggle 0 burning velocity"),
      changing("toggle random N COMPONENT", "Does the same to N random entities.",
               "toggle random 4 burning"),
      op("get ID…", "Reads all the components of each entity.", "get 2")
          .each(entity_at, &Self::get),
      op("get random N", "Does the same to N random entities.")
          .times(most_entities, &Self::get_random),
      op("query COMPONENT… [without COMPONENT…]", "Reads every entity that has these components.",
         "query position without velocity")
          .parsed(query_in, &Self::query)
          .walking(),
      op("run SYSTEM", "Runs move (position, velocity) or burn (health, burning).", "run move")
          .once(&Self::run_named, choice("move|burn"))
          .walking(),
  });
}

}  // namespace

CACHEWALK_SCENE(EcsScene)

}  // namespace cachewalk
