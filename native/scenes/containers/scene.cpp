// Scene containers: the same ops on six containers, and strings with a small buffer.
#include <algorithm>
#include <bit>
#include <variant>

#include "scenes/containers/layouts.hpp"
#include "scenes/containers/strings.hpp"
#include "structures/basics/random.hpp"
#include "structures/sequences/pointer_vector.hpp"
#include "structures/sequences/swap_pop_array.hpp"

namespace cachewalk {
namespace {

using namespace container_scene;

constexpr std::uint32_t most_elements = 100'000;
constexpr double largest_value = 999'999;
// Shifting and searching are linear, so a short list of ops can ask for billions of steps.
constexpr std::uint64_t most_work = 5'000'000;
// `hold` and `use` look through all the elements, untraced, which is this much cheaper than a step.
constexpr std::uint32_t checks_in_a_move = 128;
constexpr std::uint32_t most_to_filter = 3000;

template <class Container>
struct Holding {
  Container container;
  std::optional<HeldElement<Item, Container, Probe>> held;
};

// In the order of Kind.
using AnyContainer =
    std::variant<Holding<Vector<Item, Probe>>, Holding<LinkedList<Item, Probe>>, Holding<ItemDeque>,
                 Holding<RedBlackTree<Item, Probe>>, Holding<SwapPopArray<Item, Probe>>,
                 Holding<PointerVector<Item, Probe>>>;

template <std::size_t index = 0>
void choose(AnyContainer& any, Kind kind, double growth) {
  if constexpr (index < std::variant_size_v<AnyContainer>) {
    if (static_cast<std::size_t>(kind) != index) return choose<index + 1>(any, kind, growth);
    auto& container = any.emplace<index>().container;
    if constexpr (requires { container.set_growth(growth); }) container.set_growth(growth);
  }
}

std::int32_t value_in(const Op& op, std::size_t index) {
  return static_cast<std::int32_t>(op.integer(index, -largest_value, largest_value));
}

std::uint32_t index_in(const Op& op, std::size_t index) {
  return static_cast<std::uint32_t>(op.integer(index, 0, most_elements));
}

// "item 12", without a std::string, which must not be alive across a step.
std::array<char, Item::name_size> name_for(std::int32_t value) {
  std::array<char, Item::name_size> name{};
  cat("item ", value).copy(name.data(), name.size() - 1);
  return name;
}

class ContainersScene final : public Scene {
 public:
  static Description description() { return describe_scene(); }

  explicit ContainersScene(const Setup& setup)
      : kind_(setup.params.choice<Kind>("kind")),
        element_(setup.params.choice<ElementKind>("element")),
        random_(setup.seed),
        first_capacity_(setup.params.integer("reserve")),
        on_strings_(setup.params.text("opens") == "strings") {
    choose(any_, kind_, setup.params.number("growth"));

    set(setup.params);
  }

  void set(const Params& params) override {
    buggy_ = params.text("loop") == "buggy";
    strings_.equality = params.choice<Equality>("equality");
  }

  [[nodiscard]] std::uint32_t plan(const Op& op) const override {
    if (Strings::takes(op)) return Strings::plan(op);
    if (op.is("iterate") || op.is("sort") || op.is("use")) {
      op.expect(0);
    } else if (op.is("reserve") || op.is("get") || op.is("hold") || op.is("erase-if")) {
      op.expect(1);
      if (op.is("erase-if")) (void)op.choice(0, "even|odd");
      if (op.is("hold")) value_in(op, 0);
      if (op.is("reserve") || op.is("get")) index_in(op, 0);
    } else if (op.is("insert-at")) {
      op.expect(2);
      index_in(op, 0);
      value_in(op, 1);
    } else {
      if (const auto count = op.random_count(most_elements)) return *count;
      op.expect(1, Op::any_number);
      for (std::size_t i = 0; i < op.args.size(); ++i) value_in(op, i);
      return static_cast<std::uint32_t>(op.args.size());
    }
    return 1;
  }

  void run(const Op& op, std::uint32_t unit) override {
    if (tracer->state.steps + stepless_work_ + (unit == 0 ? least_work(op) : 0) > most_work) {
      fail("a run is limited to 5,000,000 moves and comparisons");
    }
    on_strings_ = Strings::takes(op);
    if (on_strings_) return strings_.run(op);
    inserting_ = op.name.starts_with("insert");
    std::visit(
        [&](auto& own) {
          reserving_ = true;
          reserve(own.container, std::exchange(first_capacity_, 0));
          reserving_ = op.is("reserve");
          apply(own, op, unit);
          if (own.held) own.held->review(op.is("sort"));
        },
        any_);
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return on_strings_ ? strings_.caption(step) : caption_of(contents(), step);
  }

  void draw(Canvas& canvas, const Step& step) const override {
    on_strings_ ? strings_.draw(canvas, step) : draw_container(canvas, contents(), step);
  }

  void state(Json& json) const override {
    const Contents now = contents();
    json.field("size", now.items.size()).key("values").array();
    for (const Item* item : now.items) json.value(item->value);
    json.end();
    if (now.array != nullptr) json.field("capacity", now.array->buffer().size());
    if (now.pointers != nullptr) json.field("capacity", now.pointers->buffer().size());
    if (kind_ == Kind::tree) write_tree(json.key("tree"), now.root);
    for (const Metric& metric : counters()) json.field(metric.name, metric.value);
    json.key("result");
    result_ ? json.value(*result_) : json.null();
    json.key("held");
    now.held ? write_held(json, *now.held) : void(json.null());
    strings_.state(json);
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    std::vector<Metric> shown = counters();
    if (element_ == ElementKind::plain) shown.erase(shown.begin() + 2);
    return shown;
  }

  void refine(Element& element) const override {
    const bool plain = element_ == ElementKind::plain;
    if (const auto* item = element.as<Item>()) {
      if (plain) element.type = &plain_type_of<Item>();
      element.vacant = !is_live(item);
      element.identity = item->id;
    } else if (element.as<ListNode<Item>>() != nullptr && plain) {
      element.type = &plain_type_of<ListNode<Item>>();
    } else if (element.as<TreeNode<Item>>() != nullptr && plain) {
      element.type = &plain_type_of<TreeNode<Item>>();
    } else if (const auto* slot = element.as<Item*>(); slot != nullptr && kind_ == Kind::pointers) {
      element.name = "slots";
      element.vacant = std::get<5>(any_).container.slots().peek(slot) == nullptr;
    }
    strings_.refine(element);
  }

  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    const std::string_view name = cell.field_name();
    if (name == "red") return cell.bits() != 0 ? "R" : "B";
    return name == "rest" ? "…" : "";
  }

  [[nodiscard]] const char* source() const override {
    if (on_strings_) return "native/structures/sequences/small_string.hpp";
    return std::array{"native/structures/sequences/vector.hpp",
                      "native/structures/sequences/linked_list.hpp",
                      "native/structures/sequences/deque.hpp",
                      "native/structures/sequences/red_black_tree.hpp",
                      "native/structures/sequences/swap_pop_array.hpp",
                      "native/structures/sequences/pointer_vector.hpp"}[any_.index()];
  }

 private:
  // A low estimate for the ops that take quadratic time, so that they are refused before they
  // begin.
  [[nodiscard]] std::uint64_t least_work(const Op& op) const {
    const bool shifts = op.is("insert-front") && (kind_ == Kind::vector || kind_ == Kind::pointers);
    const bool searches = (op.is("find") || op.is("erase")) && kind_ != Kind::tree;
    if (!shifts && !searches) return 0;
    const std::uint64_t count = op.random_count(most_elements).value_or(0);
    const std::uint64_t size =
        std::visit([](const auto& own) { return own.container.size(); }, any_);
    return shifts ? count * (size + count / 2) : count * size / 5;
  }

  template <class Container>
  void apply(Holding<Container>& own, const Op& op, std::uint32_t unit) {
    Container& container = own.container;
    if (op.is("hold") || op.is("use")) stepless_work_ += container.size() / checks_in_a_move;
    if (inserting_) {
      insert(container, op, unit);
    } else if (op.is("iterate")) {
      result_ = sum_values<Probe>(container);
    } else if (op.is("sort")) {
      stepless_work_ += std::uint64_t{container.size()} * std::bit_width(container.size());
      container.sort();
    } else if (reserving_) {
      reserve(container, index_in(op, 0));
    } else if (op.is("get")) {
      result_ = read_at<Probe>(container, checked_index(op, container.size(), false));
    } else if (op.is("erase-if")) {
      if (container.size() > most_to_filter) fail("erase-if is limited to 3,000 elements");
      const bool odd = op.word(0) == "odd";
      buggy_ ? erase_if_buggy<Probe>(container, odd) : erase_if_fixed<Probe>(container, odd);
    } else if (op.is("use")) {
      if (!own.held) fail("nothing is held yet. First write: hold VALUE");
      own.held->use();
    } else {
      const auto it = find_value<Probe>(container, sought(op, unit));
      if (it == container.end()) return;
      if (op.is("erase")) container.erase(it);
      if (op.is("hold")) own.held.emplace(container, it).announce();
    }
  }

  template <class Container>
  void insert(Container& container, const Op& op, std::uint32_t unit) {
    if (container.size() == most_elements) fail("a container is limited to 100,000 elements");
    std::uint32_t index = op.is("insert-front") ? 0 : container.size();
    std::int32_t value = 0;
    if (op.is("insert-at")) {
      index = checked_index(op, container.size(), true);
      value = value_in(op, 1);
    } else if (const auto count = op.random_count(most_elements)) {
      std::uint32_t limit = 100;
      while (limit < 4 * *count) limit *= 10;
      value = drawn_.emplace_back(static_cast<std::int32_t>(random_.below(limit)));
    } else {
      value = value_in(op, unit);
    }
    if (kind_ == Kind::tree) index = container.size();  // it would pass a position over
    const std::array name = name_for(value);
    const char* const text = element_ == ElementKind::plain ? nullptr : name.data();
    container.emplace(iterator_at<Probe>(container, index), value, ++arrivals_, text,
                      element_ != ElementKind::copyable);
  }

  template <class Container>
  static void reserve(Container& container, std::uint32_t capacity) {
    if constexpr (requires { container.reserve(capacity); }) container.reserve(capacity);
  }

  static std::uint32_t checked_index(const Op& op, std::uint32_t size, bool end_allowed) {
    const std::uint32_t index = index_in(op, 0);
    if (index < size || (end_allowed && index == size)) return index;
    fail(cat("there is no index ", index, " among ", counted(size, "element")));
  }

  std::int32_t sought(const Op& op, std::uint32_t unit) {
    if (op.is("hold") || !op.random_count(most_elements)) return value_in(op, unit);
    if (drawn_.empty()) fail("it picks among the values of \"insert random\", and none is left");
    std::swap(drawn_[random_.below(static_cast<std::uint32_t>(drawn_.size()))], drawn_.back());
    const std::int32_t value = drawn_.back();
    if (op.is("erase")) drawn_.pop_back();
    return value;
  }

  static std::vector<Metric> counters() {
    std::vector<Metric> all;
    for (const char* name :
         {"allocations", "moves", "copies", "comparisons", "rotations", "faults"}) {
      all.push_back({name, static_cast<double>(Probe::counted(all.size()))});
    }
    return all;
  }

  static void write_tree(Json& json, const TreeNode<Item>* node) {
    if (node == nullptr) return void(json.null());
    json.object().field("value", node->element.value).field("red", node->red);
    write_tree(json.key("left"), node->child[0]);
    write_tree(json.key("right"), node->child[1]);
    json.end();
  }

  static void write_held(Json& json, const Held& held) {
    const auto valid = [&](std::size_t i) { return held.leads[i].verdict == Verdict::valid; };
    json.object().field("value", held.value).field("pointer", valid(0));
    json.field("iterator", valid(1)).field("index", valid(2)).end();
  }

  // In constant time, as the memory pane asks for every element that it draws.
  [[nodiscard]] bool is_live(const Item* item) const {
    if (kind_ == Kind::vector) return std::get<0>(any_).container.peek(item) != nullptr;
    if (kind_ == Kind::swap_pop) return std::get<4>(any_).container.peek(item) != nullptr;
    if (kind_ != Kind::deque) return true;
    // Only the blocks at the two ends have slots that were never used.
    const ItemDeque& deque = std::get<2>(any_).container;
    const std::span<Item*> map = deque.map();
    const std::uintptr_t first = slot_in(map.data(), deque.begin().block);
    for (const std::uintptr_t i : {first - 1, first, slot_in(map.data(), deque.end().block)}) {
      if (i >= map.size() || slot_in(map[i], item) >= block_size) continue;
      return deque.peek({&map[i], static_cast<std::uint32_t>(item - map[i])}) != nullptr;
    }
    return item->id != 0;
  }

  [[nodiscard]] Contents contents() const {
    Contents now{kind_, element_, inserting_, reserving_};
    std::visit(
        [&now](const auto& own) {
          const auto& container = own.container;
          container.inspect([&now](const Item& item) { now.items.push_back(&item); });
          if constexpr (requires { container.buffer(); }) now.array = &container;
          if constexpr (requires { container.slots(); }) now.pointers = &container.slots();
          if constexpr (requires { container.map(); }) now.deque = &container;
          if constexpr (requires { container.root(); }) now.root = container.root();
          if (!own.held) return;
          const auto& held = *own.held;
          now.held = {held.value(),
                      held.index(),
                      held.pointer(),
                      {held.by_pointer(), held.by_iterator(), held.by_index()}};
        },
        any_);
    return now;
  }

  AnyContainer any_;
  Strings strings_;
  Kind kind_;
  ElementKind element_;
  Random random_;
  NoteVector<std::int32_t> drawn_;  // by insert random, and not yet picked by erase random
  std::uint32_t first_capacity_;    // reserved by the first op, so that it is seen and counted
  std::optional<std::int64_t> result_;
  std::uint64_t stepless_work_ = 0;  // of sorts, and of checks on what is held
  std::uint32_t arrivals_ = 0;
  bool on_strings_;
  bool buggy_ = false;
  bool inserting_ = false;
  bool reserving_ = false;
};

}  // namespace

CACHEWALK_SCENE(ContainersScene)

}  // namespace cachewalk
