// Scene struct: a user's declaration laid out byte by byte, and a loop over an array of it.
#include <algorithm>
#include <memory>
#include <optional>

#include "panes/scene.hpp"
#include "scenes/struct/struct_view.hpp"

namespace cachewalk {
namespace {

using namespace struct_scene;

// Puts each step of the layout and of the loop on its line of the code that is shown.
struct Probe : TracingProbe {
  template <class... Values>
  static void step(const char* name, Values... values) {
    TracingProbe::step(code->placed({Event(name), {StepCall::pack(values)...}}), values...);
  }

  // Each unit sets this before it runs, so it is no part of a keyframe.
  static inline const Code* code = nullptr;
};

constexpr Bytes most_array_bytes = Bytes{64} << 20;
constexpr std::size_t most_readings = 64;

// All that the arrays' shape depends on.
struct Choice {
  std::size_t target = 0;
  std::optional<std::size_t> ordered_for;  // the target on which `reorder` ran
  Layout layout = Layout::aos;
  std::uint32_t field_list = 0;  // which of the loops' lists of fields; 0 for none

  bool operator==(const Choice&) const = default;
};

// What follows from a Choice. It is too large to keep in every keyframe, so it is worked out again
// when a seek lands on another one.
struct Derived {
  Choice choice;
  std::array<Arrangement, target_count> arrangements;
  Arrangement smallest;
  std::optional<Storage> storage;
  Code declared;
  Code reordered;
  Code loop;
  std::vector<std::vector<std::string>> field_lists{1};  // only ever added to
};

class StructScene final : public Scene {
 public:
  static Description description() {
    using Self = StructScene;
    return describe_scene({
        op("reorder", "Moves the fields into the smallest order, and gives the code.", "reorder")
            .once(&Self::reorder),
        op("loop FIELD…", "Reads these fields of every element. A part, as in pos.x, will do.",
           "loop alive health")
            .units(&Self::units_of_loop, &Self::run_loop),
        op("lay-out", "Lays the struct out again, in the order in which it is declared.", "lay-out")
            .once(&Self::lay_out_as_declared),
        op("load").once(&Self::lay_out_as_declared),
    });
  }

  explicit StructScene(const Setup& setup)
      : declarations_(std::make_unique<Declarations>(setup.data)),
        derived_(std::make_unique<Derived>()),
        seed_(setup.seed),
        count_(setup.params.integer("count")),
        layout_(setup.params.choice<Layout>("layout")) {
    for (std::size_t target = 0; target < target_count; ++target) {
      anatomies_[target] =
          Anatomy(static_cast<abi::Target>(target), declarations_->verdicts[target]);
    }
    const std::size_t target = setup.params.choice("target");
    if (!anatomies_[target].works()) fail(fault_on(target));
    const std::string& wanted = setup.params.text("type");
    if (!declarations_->from_reader && !wanted.empty()) {
      const std::string& name = anatomies_[target].declaration->name;
      if (wanted != name) fail_unknown("type", wanted, {name});
    }
    store({.target = target});
    places_.assign(anatomy().declaration->members.size(), abi::unplaced);
  }

  void set(const Params& params) override {
    layout_ = params.choice<Layout>("layout");
    const std::size_t target = params.choice("target");
    if (target == choice_.target) return;
    if (!anatomies_[target].works()) fail(fault_on(target));
    phase_ = Phase::laying_out;
    store({target, choice_.ordered_for});
    settle(arrangement());
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(view(), step);
  }

  void draw(Canvas& canvas, const Step& step) const override {
    phase_ == Phase::looping ? draw_loop(canvas, view(), step) : draw_layout(canvas, view(), step);
  }

  void state(Json& json) const override {
    const Declaration& type = *anatomy().declaration;
    json.field("type", type.name).field("target", target_names[choice_.target]);
    write_layout(json, choice_.target);
    json.key("targets").object();
    for (std::size_t target = 0; target < target_count; ++target) {
      json.key(target_names[target]).object();
      if (anatomies_[target].works()) write_layout(json, target);
      if (!anatomies_[target].works()) json.field("error", anatomies_[target].fault);
      json.end();
    }
    json.end().list("assumptions", declarations_->assumptions);
    if (type.uses_library) json.field("library", library_of(anatomy().target));
    if (choice_.ordered_for) json.field("code", derived().reordered.text);
    if (phase_ != Phase::looping) return;
    json.key("loop").object().list("fields", derived().field_lists[choice_.field_list]);
    json.field("layout", layout_names[static_cast<std::size_t>(choice_.layout)]);
    json.field("stride", passes_.back().stride).field("elements", loop_.done);
    json.field("checksum", loop_.sum).end();
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    std::vector<Metric> all{{"size", static_cast<double>(arrangement().extent.size)},
                            {"padding", static_cast<double>(arrangement().padding)}};
    if (!passes_.empty()) all.push_back({"stride", static_cast<double>(passes_.back().stride)});
    return all;
  }

  void add_regions(std::vector<Region>& regions) const override {
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
      const StoredArray& array = derived().storage->arrays[i];
      regions.push_back({address_of(arrays_[i]), array.stride * count_, &array.type,
                         array.name.c_str(), arrays_[i]});
    }
  }

  // Raw bytes have no value to show.
  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    return cell.type->kind == TypeKind::raw ? cell.field->name : "";
  }

  // A field keeps its colour in whichever array it is stored, and its parts share it.
  [[nodiscard]] const FieldRole* field_colour(const Cell& cell) const override {
    for (const StoredArray& array : derived().storage->arrays) {
      if (&array.type == cell.record) return &array.colours[cell.field - array.type.fields.data()];
    }
    return nullptr;
  }

  [[nodiscard]] std::string document(std::string_view name) const override {
    for (const Code* code : {&derived().declared, &derived().reordered, &derived().loop}) {
      if (name == code->name) return code->text;
    }
    return {};
  }

  [[nodiscard]] Listing listing() const override {
    if (!choice_.ordered_for) return {};
    return {cat(anatomy().declaration->name, " in ", amount(arrangement().extent.size * 8), " on ",
                target_names[choice_.target]),
            derived().reordered.text};
  }

 private:
  [[nodiscard]] const Anatomy& anatomy() const { return anatomies_[choice_.target]; }
  [[nodiscard]] const Arrangement& arrangement() const {
    return derived().arrangements[choice_.target];
  }

  [[nodiscard]] std::string fault_on(std::size_t target) const {
    const std::string& fault = anatomies_[target].fault;
    const bool alone = std::ranges::any_of(anatomies_, &Anatomy::works);
    return cat("data", fault.starts_with("line") ? ", " : ": ", fault,
               alone ? cat(" (on ", target_names[target], ")") : "");
  }

  [[nodiscard]] const Derived& derived() const {
    Derived& known = *derived_;
    if (known.storage && known.choice == choice_) return known;
    known.storage.reset();
    known.choice = choice_;
    for (std::size_t target = 0; target < target_count; ++target) {
      const Anatomy& each = anatomies_[target];
      const bool reordered = each.works() && choice_.ordered_for;
      known.arrangements[target] =
          reordered ? each.arranged_like(anatomies_[*choice_.ordered_for]) : each.declared;
    }
    known.smallest = anatomy().arranged(anatomy().smallest.fields);
    std::vector<Reading> readings;
    for (const std::string& path : known.field_lists[choice_.field_list]) {
      readings.push_back(anatomy().reading(path));
    }
    const Arrangement& stored = known.arrangements[choice_.target];
    known.storage.emplace(anatomy(), stored, choice_.layout, readings);
    const Declaration& type = *anatomy().declaration;
    known.declared = declared_code(type);
    known.reordered = reordered_code(type, (choice_.ordered_for ? stored : known.smallest).order);
    known.loop = loop_code(anatomy(), stored.order, *known.storage, choice_.layout, count_);
    return known;
  }

  // Builds the arrays anew if their shape changes. None of the new bytes is in the cache.
  void store(const Choice& wanted) {
    const bool same_shape = wanted.target == choice_.target &&
                            wanted.ordered_for == choice_.ordered_for &&
                            wanted.layout == Layout::aos && choice_.layout == Layout::aos;
    const bool stays = !arrays_.empty() && (same_shape || wanted == choice_);
    choice_ = wanted;
    if (stays) return;
    for (; !arrays_.empty(); arrays_.pop_back()) Probe::release(arrays_.back());
    tracer->state.cache.flush();
    const Storage& storage = *derived().storage;
    Bytes total = 0;
    for (const StoredArray& array : storage.arrays) total += array.stride * count_;
    if (total == 0 || total > most_array_bytes) return;
    for (const StoredArray& array : storage.arrays) {
      const Bytes align = std::clamp<Bytes>(array.align, tracer->state.cache.line_size(), 4096);
      arrays_.push_back(Probe::allocate<std::uint8_t>(array.stride * count_, "array", align));
      storage.fill(array, arrays_.back(), count_, seed_);
    }
    Probe::worked(total / 16);
  }

  [[nodiscard]] const Code& code_of(const Arrangement& goal) const {
    return goal.order == anatomy().declared.order ? derived().declared : derived().reordered;
  }

  void lay_out(const Arrangement& goal) {
    settled_ = false;
    Probe::code = &code_of(goal);
    abi::lay_out<Probe>(anatomy().target, *anatomy().declaration, goal.order, places_);
    settled_ = true;
  }

  // Comes to the end of a layout without its steps.
  void settle(const Arrangement& goal) {
    places_.assign(goal.places.begin(), goal.places.end());
    tracer->state.mark = code_of(goal).placed({});
  }

  void lay_out_as_declared() {
    phase_ = Phase::laying_out;
    store({.target = choice_.target});
    lay_out(anatomy().declared);
  }

  void reorder() {
    phase_ = Phase::reordering;
    store({.target = choice_.target});
    if (anatomy().smallest.fields != anatomy().declared.order) {
      lay_out(derived().smallest);
    } else {
      settle(anatomy().declared);
    }
    store({choice_.target, choice_.target});
  }

  [[nodiscard]] std::uint32_t list_fields(const Op& op) const {
    std::vector<std::string> paths;
    for (const std::string& path : op.args) {
      (void)anatomy().reading(path);
      if (std::ranges::count(paths, path) == 0) paths.push_back(path);
    }
    auto& lists = derived_->field_lists;
    const auto index = std::ranges::find(lists, paths) - lists.begin();
    if (static_cast<std::size_t>(index) == lists.size()) lists.push_back(std::move(paths));
    return static_cast<std::uint32_t>(index);
  }

  [[nodiscard]] std::uint32_t units_of_loop(const Op& op) const {
    op.expect(1, most_readings);
    return count_ + 1;
  }

  void run_loop(const Op& op, std::uint32_t unit) {
    if (unit == 0) prepare_loop(op);
    Probe::code = &derived().loop;
    unit == 0 ? loop_.begin(count_) : loop_.visit(columns_);
    passes_.back().misses = tracer->state.misses - misses_before_;
  }

  void prepare_loop(const Op& op) {
    store({choice_.target, choice_.ordered_for, layout_, list_fields(op)});
    if (arrays_.empty()) fail("a loop's arrays are limited to 64 MiB; give a lower count");
    phase_ = Phase::looping;
    const Storage& storage = *derived().storage;
    columns_.clear();
    for (const Reading& reading : storage.readings) {
      const auto [array, range] = storage.home_of(reading);
      columns_.push_back({arrays_[array], static_cast<std::uint32_t>(storage.arrays[array].stride),
                          static_cast<std::uint32_t>(range.first),
                          static_cast<std::uint32_t>(range.count)});
    }
    Pass pass{layout_, arrangement().order != anatomy().declared.order};
    for (const StoredArray& array : storage.arrays) pass.stride += array.hot ? array.stride : 0;
    passes_.push_back(pass);
    misses_before_ = tracer->state.misses;
  }

  void write_layout(Json& json, std::size_t target) const {
    const Anatomy& each = anatomies_[target];
    const Arrangement& arranged = derived().arrangements[target];
    json.field("size", arranged.extent.size).field("align", arranged.extent.align);
    json.field("padding", arranged.padding).key("fields").array();
    for (const std::uint32_t index : arranged.by_offset) {
      const Slot& slot = each.slots[index];
      const BitRange range = arranged.ranges[index];
      json.object()
          .field("name", slot.name)
          .field("offset", range.offset())
          .field("size", range.bytes());
      if (slot.is_bit_field()) json.field("bits", range.count).field("bitOffset", range.first);
      if (!slot.owner.empty()) json.field("from", slot.owner);
      json.end();
    }
    json.end().key("bases").array();
    for (std::size_t i = 0; i < arranged.places.size(); ++i) {
      const auto& part = each.declaration->parts[i];
      if (part.member.kind != Member::Kind::base) continue;
      json.object().field("name", part.name).field("offset", arranged.places[i] / 8).end();
    }
    json.end();
  }

  [[nodiscard]] StructView view() const {
    const Derived& known = derived();
    return {.anatomies = anatomies_,
            .arrangements = known.arrangements,
            .anatomy = &anatomy(),
            .goal = phase_ == Phase::reordering ? &known.smallest : &arrangement(),
            .places = places_,
            .settled = settled_,
            .assumptions = declarations_->assumptions,
            .phase = phase_,
            .storage = &*known.storage,
            .layout = choice_.layout,
            .arrays = arrays_,
            .columns = columns_,
            .count = arrays_.empty() ? 0 : count_,
            .done = loop_.done,
            .line = tracer->state.cache.line_size(),
            .passes = passes_};
  }

  std::unique_ptr<Declarations> declarations_;
  std::array<Anatomy, target_count> anatomies_;
  std::unique_ptr<Derived> derived_;
  std::uint64_t seed_;
  std::uint32_t count_;

  Layout layout_;  // of the next loop
  Choice choice_;
  Phase phase_ = Phase::laying_out;
  NoteVector<Bits> places_;
  bool settled_ = false;
  NoteVector<std::uint8_t*> arrays_;
  NoteVector<Column> columns_;
  FieldLoop<Probe> loop_;
  NoteVector<Pass> passes_;
  std::uint32_t misses_before_ = 0;
};

}  // namespace

CACHEWALK_SCENE(StructScene)

}  // namespace cachewalk
