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
  std::uint32_t field_list = 0;  // which of the ops' lists of fields the loop reads; 0 for none
  std::uint32_t hot_list = 0;    // and which `reorder` puts first

  bool operator==(const Choice&) const = default;
};

// What follows from a Choice. It is too large to keep in every keyframe, so it is worked out again
// when a seek lands on another one.
struct Derived {
  Choice choice;
  std::array<Arrangement, target_count> arrangements;
  Arrangement reordering;  // what `reorder` comes to
  bool proven = true;
  std::vector<Reading> hot;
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
        op("reorder [FIELD…]",
           "Moves the fields into the smallest order, and gives the code. Fields that you name "
           "come first, on as few cache lines as they can.",
           "reorder")
            .units(&Self::units_of_reorder, &Self::reorder),
        op("loop FIELD…",
           "Reads these fields of every element. You can name part of a field, as in pos.x.",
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
    const auto& verdicts = declarations_->verdicts;
    if (is_binary())
      anatomies_.emplace_back(declarations_->rules, declarations_->machine, verdicts[0]);
    for (std::size_t target = 0; target < target_count && !is_binary(); ++target) {
      anatomies_.emplace_back(static_cast<abi::Target>(target), target_names[target],
                              verdicts[target]);
    }
    set_table(setup.params);
    const std::size_t target = target_in(setup.params);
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
    set_table(params);
    const std::size_t target = target_in(params);
    if (target == choice_.target) return;
    phase_ = Phase::laying_out;
    store({.target = target,
           .ordered_for = choice_.ordered_for,
           .hot_list = choice_.ordered_for ? choice_.hot_list : 0});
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
    json.field("type", type.name).field("target", anatomy().target_name);
    write_layout(json, choice_.target);
    json.key("targets").object();
    for (std::size_t target = 0; target < anatomies_.size(); ++target) {
      json.key(anatomies_[target].target_name).object();
      if (anatomies_[target].works()) write_layout(json, target);
      if (!anatomies_[target].works()) json.field("error", anatomies_[target].fault);
      json.end();
    }
    json.end().list("assumptions", declarations_->assumptions);
    if (type.uses_library) json.field("library", library_of(anatomy().target));
    if (choice_.ordered_for) json.field("code", derived().reordered.text);
    if (is_binary() || nested_) write_members(json);
    if (choice_.ordered_for && choice_.hot_list != 0) {
      json.key("hot").object().list("fields", derived().field_lists[choice_.hot_list]);
      json.field("lines", arrangement().lines_under(derived().hot, line_size())).end();
    }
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
                anatomy().target_name),
            derived().reordered.text};
  }

 private:
  [[nodiscard]] static Bytes line_size() { return tracer->state.cache.line_size(); }
  [[nodiscard]] bool is_binary() const { return !declarations_->machine.empty(); }
  [[nodiscard]] const Anatomy& anatomy() const { return anatomies_[choice_.target]; }
  [[nodiscard]] const Arrangement& arrangement() const {
    return derived().arrangements[choice_.target];
  }

  void set_table(const Params& params) {
    nested_ = params.flag("nested");
    page_ = params.integer("page");
  }

  // Fails if the type has no layout there. A binary's own machine stands in for the default.
  [[nodiscard]] std::size_t target_in(const Params& params) const {
    const std::size_t asked = params.choice("target");
    if (is_binary() && asked != 0 && target_names[asked] != declarations_->machine) {
      fail(cat("the binary is for ", declarations_->machine, ". For the layout on ",
               target_names[asked], ", open one that was built for it, or the header"));
    }
    const std::size_t target = is_binary() ? 0 : asked;
    if (anatomies_[target].works()) return target;
    const std::string& fault = anatomies_[target].fault;
    const bool alone = std::ranges::any_of(anatomies_, &Anatomy::works);
    const bool is_placed = !is_binary() && cause_of(fault) != fault;
    const char* subject = is_placed ? "" : "data: ";
    fail(cat(fault.starts_with("line") ? "data, " : subject, fault,
             alone ? cat(" (on ", target_names[target], ")") : "",
             is_placed ? " (For exact layouts, open a binary that was built with -g.)" : ""));
  }

  [[nodiscard]] std::vector<Reading> readings_of(std::uint32_t list, const Anatomy& of) const {
    std::vector<Reading> readings;
    for (const std::string& path : derived_->field_lists[list])
      readings.push_back(of.reading(path));
    return readings;
  }

  [[nodiscard]] abi::Ordering ordering_for(const Anatomy& model, std::uint32_t hot_list) const {
    if (hot_list == 0) return model.smallest;
    Order hot;
    for (const Reading& each : readings_of(hot_list, model))
      hot.push_back(model.slots[each.slot].member);
    return smallest_order(model.target, *model.declaration, hot, line_size());
  }

  [[nodiscard]] const Derived& derived() const {
    Derived& known = *derived_;
    if (known.storage && known.choice == choice_) return known;
    known.storage.reset();
    known.choice = choice_;
    const Anatomy& model = anatomies_[choice_.ordered_for.value_or(choice_.target)];
    const abi::Ordering ordering = ordering_for(model, choice_.hot_list);
    for (std::size_t target = 0; target < anatomies_.size(); ++target) {
      const Anatomy& each = anatomies_[target];
      const bool reordered = each.works() && choice_.ordered_for;
      known.arrangements[target] =
          reordered ? each.arranged_like(model, ordering.fields) : each.declared;
    }
    known.reordering = anatomy().arranged_like(model, ordering.fields);
    known.proven = ordering.proven;
    known.hot = readings_of(choice_.hot_list, anatomy());
    const std::vector<Reading> readings = readings_of(choice_.field_list, anatomy());
    const Arrangement& stored = known.arrangements[choice_.target];
    known.storage.emplace(anatomy(), stored, choice_.layout, readings);
    const Declaration& type = *anatomy().declaration;
    known.declared = declared_code(type);
    known.reordered = reordered_code(type, known.reordering.order);
    known.loop = loop_code(anatomy(), stored.order, *known.storage, choice_.layout, count_);
    return known;
  }

  // Builds the arrays anew if their shape changes. None of the new bytes is in the cache.
  void store(const Choice& wanted) {
    const bool same_shape = wanted.target == choice_.target &&
                            wanted.ordered_for == choice_.ordered_for &&
                            (!wanted.ordered_for || wanted.hot_list == choice_.hot_list) &&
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

  [[nodiscard]] std::uint32_t units_of_reorder(const Op& op) const {
    op.expect(0, most_readings);
    return 1;
  }

  void reorder(const Op& op, std::uint32_t /*unit*/) {
    const std::uint32_t hot_list = list_fields(op);
    phase_ = Phase::reordering;
    store({.target = choice_.target, .hot_list = hot_list});
    if (derived().reordering.order != anatomy().declared.order) {
      lay_out(derived().reordering);
    } else {
      settle(anatomy().declared);
    }
    store({.target = choice_.target, .ordered_for = choice_.target, .hot_list = hot_list});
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
    store({choice_.target, choice_.ordered_for, layout_, list_fields(op), choice_.hot_list});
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
    arranged.write_size(json);
    each.write_fields(json, arranged);
    json.key("bases").array();
    for (std::size_t i = 0; i < arranged.places.size(); ++i) {
      const auto& part = each.declaration->parts[i];
      if (part.member.kind != Member::Kind::base) continue;
      json.object().field("name", part.name).field("offset", arranged.places[i] / 8);
      if (part.member.is_virtual) json.field("virtual", true);
      json.end();
    }
    json.end();
  }

  void write_members(Json& json) const {
    json.key("members").array();
    for (const std::uint32_t index : arrangement().by_offset) {
      for (const Leaf& leaf : anatomy().slots[index].leaves) {
        const BitRange range = leaf.range.moved(arrangement().ranges[index].first);
        json.object().field("name", leaf.path).field("offset", range.offset());
        json.field("size", range.bytes()).field("line", range.offset() / line_size()).end();
      }
    }
    json.end();
  }

  [[nodiscard]] StructView view() const {
    const Derived& known = derived();
    return {.anatomies = anatomies_,
            .arrangements = std::span(known.arrangements).first(anatomies_.size()),
            .anatomy = &anatomy(),
            .goal = phase_ == Phase::reordering ? &known.reordering : &arrangement(),
            .places = places_,
            .settled = settled_,
            .assumptions = declarations_->assumptions,
            .phase = phase_,
            .hot = known.hot,
            .proven = known.proven,
            .nested = nested_,
            .page = page_,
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
  std::vector<Anatomy> anatomies_;
  std::unique_ptr<Derived> derived_;
  std::uint64_t seed_;
  std::uint32_t count_;

  Layout layout_;  // of the next loop
  bool nested_ = false;
  std::uint32_t page_ = 1;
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
