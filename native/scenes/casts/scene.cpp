// Scene casts: virtual calls and checked casts, over a hierarchy that the user edits.
#include "structures/classes/casts.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>

#include "engine/table.hpp"
#include "panes/scene.hpp"
#include "scenes/casts/casts_view.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk {
namespace classes {

static Field method_field(const char* name, std::size_t offset) {
  return {name, static_cast<std::uint32_t>(offset),
          &array_type(scalar_type(TypeKind::raw, sizeof(Method)), method_count)};
}

inline Type describe(Of<Vtable> /*type*/) {
  return {"Vtable", sizeof(Vtable), {method_field("slots", 0)}};
}

inline Type describe(Of<Object> /*type*/) {
  return {"Object",
          sizeof(Object),
          {CACHEWALK_FIELD(Object, vptr), CACHEWALK_FIELD(Object, type),
           CACHEWALK_FIELD(Object, updates)}};
}

inline Type describe(Of<Class> /*type*/) {
  return {"Class",
          sizeof(Class),
          {CACHEWALK_FIELD(Class, parent), CACHEWALK_FIELD(Class, chain),
           CACHEWALK_FIELD(Class, depth), CACHEWALK_FIELD(Class, id), CACHEWALK_FIELD(Class, flags),
           CACHEWALK_FIELD(Class, flag), CACHEWALK_FIELD(Class, vtable),
           CACHEWALK_FIELD(Class, instance), method_field("own", offsetof(Class, own))}};
}

}  // namespace classes
namespace {

using namespace casts_scene;
using classes::Cost;
using classes::Method;
using classes::method_count;
using Probe = TracingProbe;
using Casts = classes::Casts<Probe>;

constexpr std::uint32_t most_classes = 500;
constexpr std::uint32_t most_levels = 100;
constexpr std::uint32_t most_questions = 1'000'000;  // in one op
constexpr std::size_t longest_name = 100;

// Code cannot be made at run time, so there is a function ready for each method of each class.
[[gnu::noinline]] std::uint32_t run_method(classes::Object& self, std::uint32_t which) {
  return Casts::update(self, which / method_count);
}
template <std::uint32_t which>
std::uint32_t method(classes::Object& self) {
  return run_method(self, which);
}
template <std::uint32_t... which>
constexpr auto make_methods(std::integer_sequence<std::uint32_t, which...> /*all*/) {
  return std::array<Method, sizeof...(which)>{method<which>...};
}
constexpr auto methods =
    make_methods(std::make_integer_sequence<std::uint32_t, most_classes * method_count>());

std::string_view checked(std::string_view name) {
  if (name.empty() || name.size() > longest_name)
    fail("a class's name must be from 1 to 100 bytes long");
  return name;
}

std::string_view name_in(const Op& op, std::size_t index) { return checked(op.word(index)); }

class CastsScene final : public Scene {
 public:
  static Description description() {
    using Self = CastsScene;
    const auto slot_in = choice<std::uint32_t>("tick|draw");
    return describe_scene({
        op("cast CLASS WANTED", "Casts an object of one class to another.", "cast Enemy Actor")
            .once(&Self::cast, name_in, name_in),
        op("cast random N", "Casts between N pairs of classes, drawn from the seed.",
           "cast random 5")
            .times(most_questions, &Self::cast_random),
        op("call CLASS [tick|draw]", "Calls a method of an object of that class.",
           "call Enemy draw")
            .once(&Self::call, name_in, or_else(slot_in, 0U)),
        op("call random N", "Calls N methods, drawn from the seed.", "call random 3")
            .times(most_questions, &Self::call_random),
        op("class NAME [PARENT]", "Adds a class, or gives one a new parent.", "class Boss Enemy")
            .once(&Self::derive, name_in, or_else(name_in, std::string_view())),
        op("remove CLASS", "Removes a class. Its children go to its parent.", "remove Fighter")
            .once(&Self::remove, name_in),
        op("override CLASS tick|draw", "Gives a class a method of its own.", "override Pawn draw")
            .once(&Self::override_method, name_in, slot_in),
        op("inherit CLASS tick|draw", "Takes a class's own method away.", "inherit Hero tick")
            .once(&Self::inherit_method, name_in, slot_in),
        op("flag CLASS on|off", "Gives a class one of the 64 cast flags, or frees it.",
           "flag Light off")
            .once(&Self::set_flag, name_in, choice<bool>("off|on")),
    });
  }

  explicit CastsScene(const Setup& setup) : random_(setup.seed) {
    set(setup.params);
    for (TableReader row(setup.data); row.next();) {
      const auto failure = attempt([&] {
        const bool has_parent = row.size() > 1 && !row.text(1).empty();
        if (has_parent && find(row.text(1)) == nullptr) define(row.text(1), nullptr);
        define(row.text(0), has_parent ? find(row.text(1)) : nullptr);
      });
      if (failure) fail(cat("data: ", failure->message));
    }
  }

  void set(const Params& params) override {
    cast_technique_ = params.choice<Technique>("kind");
    call_technique_ =
        params.text("dispatch") == "static" ? Technique::static_call : Technique::virtual_call;
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(view(), step);
  }
  void draw(Canvas& canvas, const Step& step) const override { draw_scene(canvas, view(), step); }

  void state(Json& json) const override {
    const CastsView all = view();
    json.key("classes").array();
    for (const Class* type : tree_.all) {
      json.object().field("name", all.name(type)).key("parent");
      type->parent != nullptr ? json.value(all.name(type->parent)) : json.null();
      json.field("depth", type->depth).key("flag");
      type->flag != 0 ? json.value(std::countr_zero(type->flag)) : json.null();
      json.end();
    }
    json.end().field("loads", Probe::counted(Cost::loads));
    json.field("comparisons", Probe::counted(Cost::comparisons));
    json.field("casts", Probe::counted(Tally::casts))
        .field("passed", Probe::counted(Tally::passed))
        .key("result");
    const Question* const asked = all.question();
    if (asked == nullptr || !asked->answered) {
      json.null();
    } else {
      asked->is_call() ? json.value(cat(names_[called_], "::", method_names[asked->slot]))
                       : json.value(asked->passed);
    }
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    return {{"loads", static_cast<double>(Probe::counted(Cost::loads))},
            {"comparisons", static_cast<double>(Probe::counted(Cost::comparisons))},
            {"casts passed", static_cast<double>(Probe::counted(Tally::passed))}};
  }

  void refine(Element& element) const override {
    if (std::string_view(element.name) == "chain") return;
    element.vacant = by_handle(static_cast<std::uint32_t>(element.index) + 1) == nullptr;
    if (element.vacant || element.as<Class>() == nullptr) return;
    element.name = names_[element.index].c_str();
    element.alone = true;
  }

  // A pointer to a class or to a method shows the class's name.
  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    const std::string_view field = cell.field_name();
    if (field == "slots" || field == "own") {
      const auto found = std::ranges::find(
          methods, std::bit_cast<Method>(static_cast<std::uintptr_t>(cell.bits())));
      return found == methods.end() ? "null"
                                    : std::string(names_[(found - methods.begin()) / method_count]);
    }
    const Class* const type = class_at(cell.target());
    return type != nullptr ? view().name(type) : "";
  }

  [[nodiscard]] Reaction react(const Gesture& gesture, const View& /*view*/) const override {
    const Class* const from = by_handle(gesture.handle);
    const Class* const onto = by_handle(gesture.over);
    const Question* const asked = view().question();
    const auto word = [this](const Class* type) { return op_word(names_[type->id]); };
    if (gesture.kind == Gesture::Kind::click && from != nullptr) {
      const Class* subject = asked != nullptr ? asked->subject : view().deepest();
      return {cat("cast ", word(subject), " ", word(from))};
    }
    if (gesture.kind != Gesture::Kind::drop || onto == nullptr) return {};
    if (from != nullptr)
      return {derives_from(onto, from) ? "" : cat("class ", word(from), " ", word(onto))};
    if (gesture.handle != object_handle || asked == nullptr) return {};
    if (asked->is_call()) return {cat("call ", word(onto), " ", method_names[asked->slot])};
    return {cat("cast ", word(onto), " ", word(asked->wanted))};
  }

 private:
  enum class Tally : std::uint8_t { casts = 2, passed };  // counters, after those of Cost

  static Method method_of(const Class& type, std::uint32_t slot) {
    return methods[type.id * method_count + slot];
  }

  template <class Test>
  [[nodiscard]] Class* first_that(Test test) const {
    const auto found = std::ranges::find_if(tree_.all, test);
    return found == tree_.all.end() ? nullptr : *found;
  }
  [[nodiscard]] Class* find(std::string_view name) const {
    return first_that([&](const Class* type) { return names_[type->id] == name; });
  }
  [[nodiscard]] const Class* by_handle(std::uint32_t handle) const {
    return first_that([handle](const Class* type) { return type->id + 1 == handle; });
  }
  [[nodiscard]] const Class* class_at(std::uint64_t address) const {
    return first_that([address](const Class* type) { return address_of(type) == address; });
  }
  [[nodiscard]] Class& named(std::string_view name) const {
    if (Class* const type = find(name)) return *type;
    std::vector<std::string_view> known;
    for (const Class* type : tree_.all) known.emplace_back(names_[type->id]);
    fail_unknown("class", name, known);
  }

  // A new class has a tick of its own, and inherits draw.
  Class& add(std::string_view name) {
    if (tree_.all.size() == most_classes) fail("a hierarchy is limited to 500 classes");
    std::uint32_t id = 0;
    while (id < names_.size() &&
           (names_.size() == tree_.all.size() || by_handle(id + 1) != nullptr))
      ++id;
    names_.resize(std::max<std::size_t>(names_.size(), id + 1));
    names_[id] = checked(name);
    Class& type = tree_.add(id);
    type.own[0] = method_of(type, 0);
    return type;
  }

  void define(std::string_view name, Class* parent) {
    Class* type = find(name);
    if (type != nullptr && derives_from(parent, type)) {
      fail(cat(quoted(name), " cannot derive from ",
               parent == type ? "itself" : quoted(names_[parent->id]) + ", which derives from it"));
    }
    std::uint32_t below = 0;
    for (const Class* each : tree_.all) {
      if (type != nullptr && derives_from(each, type))
        below = std::max(below, each->depth - type->depth);
    }
    if (parent != nullptr && parent->depth + below + 2 > most_levels)
      fail("a hierarchy is limited to 100 levels");
    adopt(type != nullptr ? *type : add(name), parent);
  }

  // A root has to have every method.
  void adopt(Class& type, Class* parent) {
    const bool was_root = type.parent == nullptr;
    type.parent = parent;
    if (was_root) type.own[1] = nullptr;
    for (std::uint32_t slot = 0; parent == nullptr && slot < method_count; ++slot)
      type.own[slot] = method_of(type, slot);
    tree_.link(type);
  }

  // An edit ends the questions that were asked of the hierarchy as it was.
  Class& edited(std::string_view name) {
    questions_.clear();
    return named(name);
  }

  void derive(std::string_view name, std::string_view parent) {
    questions_.clear();
    define(name, parent.empty() ? nullptr : &named(parent));
  }

  void remove(std::string_view name) {
    Class& type = edited(name);
    for (Class* child : tree_.all) {
      if (child->parent == &type) adopt(*child, type.parent);
    }
    tree_.remove(type);
  }

  void override_method(std::string_view name, std::uint32_t slot) {
    Class& type = edited(name);
    type.own[slot] = method_of(type, slot);
    tree_.link(type);
  }

  void inherit_method(std::string_view name, std::uint32_t slot) {
    Class& type = edited(name);
    if (type.parent == nullptr) fail("a root class has nothing to inherit from");
    type.own[slot] = nullptr;
    tree_.link(type);
  }

  void set_flag(std::string_view name, bool on) {
    Class& type = edited(name);
    if (!on || type.flag == 0) type.flag = on ? tree_.free_flag() : 0;
    if (on && type.flag == 0) fail("all 64 cast flags are taken. Free one with: flag CLASS off");
    tree_.link(type);
  }

  const Class* any_class() {
    if (tree_.all.empty()) fail("there are no classes");
    return tree_.all[random_.below(static_cast<std::uint32_t>(tree_.all.size()))];
  }

  // What stands between braces is worked out from left to right.
  void cast(std::string_view subject, std::string_view wanted) {
    ask({cast_technique_, &named(subject), &named(wanted)});
  }
  void cast_random() { ask({cast_technique_, any_class(), any_class()}); }
  void call(std::string_view subject, std::uint32_t slot) {
    ask({call_technique_, &named(subject), nullptr, slot});
  }
  void call_random() { ask({call_technique_, any_class(), nullptr, random_.below(method_count)}); }

  void ask(const Question& question) {
    if (questions_.size() == remembered) questions_.erase(questions_.begin());
    Question& asked = questions_.emplace_back(question);
    loads_before_ = Probe::counted(Cost::loads);
    classes::Object& object = *asked.subject->instance;
    if (asked.technique == Technique::virtual_call) {
      called_ = Casts::call_virtual(object, asked.slot);
    } else if (asked.technique == Technique::static_call) {
      called_ = Casts::call_static(object, asked.subject->vtable->slots[asked.slot]);
    } else {
      constexpr std::array ways{Casts::is_exactly, Casts::has_flag, Casts::walks_to,
                                Casts::has_in_chain};
      asked.passed = ways[static_cast<std::size_t>(asked.technique)](object, *asked.wanted);
      Probe::count(Tally::casts);
      Probe::count(Tally::passed, asked.passed ? 1 : 0);
    }
    asked.loads = loads_so_far();
    asked.answered = true;
  }

  [[nodiscard]] std::uint32_t loads_so_far() const {
    return static_cast<std::uint32_t>(Probe::counted(Cost::loads) - loads_before_);
  }
  [[nodiscard]] CastsView view() const { return {tree_.all, names_, questions_, loads_so_far()}; }

  classes::ClassTree<Probe, NoteVector<Class*>> tree_{most_classes};
  NoteVector<NoteString> names_;  // by id; an id is used again once its class is removed
  NoteVector<Question> questions_;
  Random random_;
  Technique cast_technique_ = Technique::walk;
  Technique call_technique_ = Technique::virtual_call;
  std::uint64_t loads_before_ = 0;
  std::uint32_t called_ = 0;  // the id of the class whose method ran last
};

}  // namespace

CACHEWALK_SCENE(CastsScene)

}  // namespace cachewalk
