// Scene slot-map: a paged pool, reached by handles or by bare indices, and a registry over it.
#include <algorithm>
#include <map>

#include "scenes/slot_map/world.hpp"

namespace cachewalk {

using namespace slot_scene;

Type describe(Of<Resource> /*type*/) {
  return {"Resource",
          sizeof(Resource),
          {CACHEWALK_FIELD(Resource, name), CACHEWALK_FIELD(Resource, users)}};
}

Type describe(Of<Handle> /*type*/) {
  return {
      "Handle", sizeof(Handle), {CACHEWALK_FIELD(Handle, index), CACHEWALK_FIELD(Handle, version)}};
}

Type describe(Of<Slot> /*type*/) {
  return {"Slot",
          sizeof(Slot),
          {CACHEWALK_FIELD(Slot, version), CACHEWALK_FIELD(Slot, next_free),
           CACHEWALK_FIELD(Slot, object)}};
}

Type describe(Of<Entry> /*type*/) {
  return {"Bucket",
          sizeof(Entry),
          {CACHEWALK_FIELD(Entry, key), CACHEWALK_FIELD(Entry, value),
           CACHEWALK_FIELD(Entry, probe_length)}};
}

namespace {

constexpr std::uint32_t most_names = 10'000;
constexpr std::uint32_t most_slots = 100'000;

// After the table's count of probes.
enum class Counter : std::uint8_t { caught = 1, faults };

SlotMapLimits limits_of(const Params& params) {
  return {params.integer("page"), ~0U >> (32 - params.integer("versionBits")),
          params.flag("retire")};
}

class SlotMapScene final : public Scene {
 public:
  static Description description();

  explicit SlotMapScene(const Setup& setup)
      : world_{Pool(limits_of(setup.params))},
        buckets_(setup.params.integer("buckets")),
        random_(setup.seed),
        data_(read_words(setup.data, "name", most_names)) {
    world_.versioned = setup.params.text("kind") == "handle";
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(world_, step);
  }

  void draw(Canvas& canvas, const Step& step) const override { draw_world(canvas, world_, step); }

  void state(Json& json) const override {
    const Pool& pool = world_.pool;
    json.field("size", pool.size()).key("slots").array();
    for (std::uint32_t i = 0; i < pool.capacity(); ++i) {
      const Slot& slot = pool.peek(i);
      json.object().field("version", slot.version).key("name");
      slot.live() ? json.value(slot.object.name).field("users", slot.object.users) : json.null();
      if (slot.next_free == Slot::retired) json.field("retired", true);
      json.end();
    }
    json.end().key("freeList").array();
    for (std::int32_t i = pool.first_free(); i >= 0; i = pool.peek(i).next_free) json.value(i);
    json.end().key("references").array();
    for (const Reference& reference : world_.references) {
      constexpr std::array findings{"valid", "caught", "wrong-object", "free-slot"};
      json.object().field("name", std::string_view(reference.name));
      json.field("index", reference.handle.index).field("version", reference.handle.version);
      json.field("finding", findings[static_cast<std::size_t>(world_.finding(reference))]).end();
    }
    json.end().key("buckets").array();
    for (const Entry& entry : buckets()) {
      if (entry.occupied()) {
        json.object().field("name", entry.key).field("index", entry.value.index).end();
      } else {
        json.null();
      }
    }
    json.end().field("caught", Probe::counted(Counter::caught));
    json.field("faults", Probe::counted(Counter::faults));
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    return {{"stale uses caught", static_cast<double>(Probe::counted(Counter::caught))},
            {"silent faults", static_cast<double>(Probe::counted(Counter::faults))},
            {"slots", static_cast<double>(world_.pool.capacity())}};
  }

  void refine(Element& element) const override {
    if (const auto* slot = element.as<Slot>(); slot != nullptr && !slot->live()) {
      static const Type free_slot{
          "Slot", sizeof(Slot), {CACHEWALK_FIELD(Slot, version), CACHEWALK_FIELD(Slot, next_free)}};
      element.type = &free_slot;
    } else if (element.as<Slot*>() != nullptr) {
      element.vacant = element.index >= world_.pool.capacity() / world_.pool.page_size();
    } else if (const auto* entry = element.as<Entry>()) {
      const Registry::Table& table = world_.registry->table();
      const bool old = entry - element.index == table.retiring.data();
      if (old) element.name = "old buckets";
      element.vacant = !entry->occupied() || (old && element.index < table.rehashed);
      element.identity = address_of(entry->key);
    }
  }

  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    if (std::string_view(cell.field_name()) != "next_free") return {};
    const auto next = static_cast<std::int32_t>(cell.bits());
    return next >= 0 ? "" : std::array{"end", "used", "gone"}[static_cast<std::size_t>(-1 - next)];
  }

 private:
  [[nodiscard]] std::span<const Entry> buckets() const {
    return world_.registry ? world_.registry->table().buckets() : std::span<const Entry>{};
  }

  [[nodiscard]] std::uint32_t names_in_data(const Op& /*op*/) const { return data_.size(); }
  void load(std::uint32_t row) { with_name<Purpose::acquire>(data_[row]); }

  template <Purpose purpose>
  void with_name(std::string_view name) {
    name_subject(name);
    act(purpose);
  }

  template <Purpose purpose>
  void with_new_name() {
    name_subject(cat(purpose == Purpose::insert ? "o" : "r", ++made_up_));
    act(purpose);
  }

  // One of all the names so far, whether or not its object is still there.
  template <Purpose purpose>
  void with_old_name() {
    const NoteVector<Reference>& all = world_.references;
    if (all.empty()) fail("it picks among the names so far, and there are none yet");
    with_name<purpose>(all[random_.below(static_cast<std::uint32_t>(all.size()))].name);
  }

  void name_subject(std::string_view name) {
    world_.subject[name.copy(world_.subject.data(), longest_word)] = '\0';
  }

  void act(Purpose purpose) {
    world_.purpose = purpose;
    const char* const name = world_.subject.data();
    if (world_.on_registry() && !world_.registry) {
      world_.registry.emplace(world_.pool, BucketCount(buckets_, {0.75}));
    }
    switch (purpose) {
      case Purpose::insert:
        check_room();
        return keep(world_.pool.insert(make_resource<Probe>(name, 0)), ++uses_);
      case Purpose::acquire:
        check_room();
        return keep(world_.registry->acquire(name), 0);
      case Purpose::find:
        return void(world_.registry->find(name));
      case Purpose::release:
        return world_.registry->release(name);
      default:
        return follow();
    }
  }

  Reference* reference() {
    const auto found = by_name_.find(world_.subject.data());
    return found == by_name_.end() ? nullptr : &world_.references[found->second];
  }

  void check_room() {
    if (world_.pool.first_free() < 0 && world_.pool.capacity() >= most_slots) {
      fail("the pool is limited to 100,000 slots");
    }
    if (by_name_.size() == most_names && reference() == nullptr) {
      fail("a run is limited to 10,000 names");
    }
  }

  // A name that is used again stands for the newer object from then on.
  void keep(Handle handle, std::uint32_t use) {
    if (Reference* const known = reference()) {
      known->handle = handle;
      known->last_use = std::max(known->last_use, use);
      return;
    }
    by_name_.emplace(world_.subject.data(), world_.references.size());
    world_.references.push_back({world_.subject.data(), handle, use});
  }

  void follow() {
    Reference* const kept = reference();
    if (kept == nullptr) fail(cat("nothing has been named ", quoted(world_.subject.data())));
    kept->last_use = ++uses_;
    const Finding finding = world_.finding(*kept);
    if (finding != Finding::valid) {
      Probe::count(finding == Finding::caught ? Counter::caught : Counter::faults);
    }
    Pool& pool = world_.pool;
    const Resource* const object =
        world_.versioned ? pool.find(kept->handle) : pool.find_by_index(kept->handle.index);
    if (object == nullptr || world_.purpose != Purpose::erase) return;
    if (object->users > 0) {
      fail(cat("that would erase ", quoted(object->name), ", which is the registry's. Release it"));
    }
    destroy_resource(pool, kept->handle.index);
  }

  World world_;
  std::uint32_t buckets_;
  Random random_;
  std::vector<std::string> data_;
  std::map<NoteString, std::size_t, std::less<>,
           NoteAllocator<std::pair<const NoteString, std::size_t>>>
      by_name_;  // the references' places
  std::uint32_t made_up_ = 0;
  std::uint32_t uses_ = 0;
};

Description SlotMapScene::description() {
  using Self = SlotMapScene;
  using enum Purpose;
  const WordReader name{"name"};
  return describe_scene({
      op("insert NAME…", "Makes objects, and keeps a reference to each.", "insert imp elf")
          .each(name, &Self::with_name<insert>),
      op("insert random N", "Makes N objects, named o1, o2 and so on.", "insert random 5")
          .times(most_names, &Self::with_new_name<insert>),
      op("get NAME…", "Follows the references kept under those names.", "get hero orc")
          .each(name, &Self::with_name<get>),
      op("get random N", "Follows N references, stale ones too.", "get random 4")
          .times(most_names, &Self::with_old_name<get>),
      op("erase NAME…", "Erases what each reference finds, and keeps the reference.", "erase bat")
          .each(name, &Self::with_name<erase>),
      op("erase random N", "Erases through N references, which may be stale.", "erase random 2")
          .times(most_names, &Self::with_old_name<erase>),
      op("acquire NAME…", "Loads resources into the registry, or shares them.", "acquire oak sky")
          .each(name, &Self::with_name<acquire>),
      op("acquire random N", "Loads N resources, named r1, r2 and so on.", "acquire random 4")
          .times(most_names, &Self::with_new_name<acquire>),
      op("find NAME…", "Looks names up in the registry.", "find oak")
          .each(name, &Self::with_name<find>),
      op("find random N", "Looks up N of the names so far.", "find random 2")
          .times(most_names, &Self::with_old_name<find>),
      op("release NAME…", "Drops one user of each. The last one unloads it.", "release oak")
          .each(name, &Self::with_name<release>),
      op("release random N", "Releases N of the names that have been used.", "release random 2")
          .times(most_names, &Self::with_old_name<release>),
      op("load").units(&Self::names_in_data, &Self::load),
  });
}

}  // namespace

CACHEWALK_SCENE(SlotMapScene)

}  // namespace cachewalk
