// Scene containers: the same ops on six containers, and strings with a small buffer.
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

enum class Purpose : std::uint8_t { insert, insert_front, find, erase, hold, reserve, sort, other };

// "item 12", without a std::string, which must not be alive across a step.
std::array<char, Item::name_size> name_for(std::int32_t value) {
  std::array<char, Item::name_size> name{};
  cat("item ", value).copy(name.data(), name.size() - 1);
  return name;
}

class ContainersScene final : public Scene {
 public:
  static Description description();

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
  // `coming` is work that the op is sure to add.
  void check_work(std::uint64_t coming = 0) const {
    if (tracer->state.steps + stepless_work_ + coming > most_work) {
      fail("a run is limited to 5,000,000 moves and comparisons");
    }
  }

  [[nodiscard]] std::uint32_t size() const {
    return std::visit([](const auto& own) { return own.container.size(); }, any_);
  }

  // Runs one unit: `act` takes whichever Holding is in use.
  template <class Act>
  void on_container(Purpose purpose, Act act) {
    check_work();
    on_strings_ = false;
    inserting_ = purpose <= Purpose::insert_front;
    const auto unit = [&](auto& own) {
      reserving_ = true;
      make_room(own.container, std::exchange(first_capacity_, 0));
      reserving_ = purpose == Purpose::reserve;
      act(own);
      if (own.held) own.held->review(purpose == Purpose::sort);
    };
    std::visit(unit, any_);
  }

  template <class Container>
  static void make_room(Container& container, std::uint32_t capacity) {
    if constexpr (requires { container.reserve(capacity); }) container.reserve(capacity);
  }

  void check_index(std::uint32_t index, std::uint32_t end) const {
    if (index >= end) fail(cat("there is no index ", index, " among ", counted(size(), "element")));
  }

  void insert_at(std::uint32_t index, std::int32_t value) {
    if (size() == most_elements) fail("a container is limited to 100,000 elements");
    check_index(index, size() + 1);
    if (kind_ == Kind::tree) index = size();  // it would pass a position over
    const std::array name = name_for(value);
    const char* const text = element_ == ElementKind::plain ? nullptr : name.data();
    on_container(Purpose::insert, [&](auto& own) {
      own.container.emplace(iterator_at<Probe>(own.container, index), value, ++arrivals_, text,
                            element_ != ElementKind::copyable);
    });
  }

  void search(Purpose purpose, std::int32_t value) {
    on_container(purpose, [&](auto& own) {
      if (purpose == Purpose::hold) stepless_work_ += size() / checks_in_a_move;
      const auto it = find_value<Probe>(own.container, value);
      if (it == own.container.end()) return;
      if (purpose == Purpose::erase) own.container.erase(it);
      if (purpose == Purpose::hold) own.held.emplace(own.container, it).announce();
    });
  }

  template <Purpose purpose>
  void with_value(std::int32_t value) {
    if (purpose > Purpose::insert_front) return search(purpose, value);
    insert_at(purpose == Purpose::insert ? size() : 0, value);
  }

  // This and the next refuse work of quadratic time before it begins, by a low estimate.
  template <Purpose purpose>
  void with_new_value(OpProgress op) {
    const bool shifts =
        purpose == Purpose::insert_front && (kind_ == Kind::vector || kind_ == Kind::pointers);
    if (shifts && op.done == 0) check_work(std::uint64_t{op.units} * (size() + op.units / 2));
    std::uint32_t limit = 100;
    while (limit < 4 * op.units) limit *= 10;
    with_value<purpose>(drawn_.emplace_back(static_cast<std::int32_t>(random_.below(limit))));
  }

  template <Purpose purpose>
  void with_drawn_value(OpProgress op) {
    if (kind_ != Kind::tree && op.done == 0) check_work(std::uint64_t{op.units} * size() / 5);
    if (drawn_.empty()) fail("it picks among the values of \"insert random\", and none is left");
    std::swap(drawn_[random_.below(static_cast<std::uint32_t>(drawn_.size()))], drawn_.back());
    const std::int32_t value = drawn_.back();
    if (purpose == Purpose::erase) drawn_.pop_back();
    search(purpose, value);
  }

  void erase_if(bool odd) {
    if (size() > most_to_filter) fail("erase-if is limited to 3,000 elements");
    on_container(Purpose::erase, [&](auto& own) {
      buggy_ ? erase_if_buggy<Probe>(own.container, odd)
             : erase_if_fixed<Probe>(own.container, odd);
    });
  }

  void get(std::uint32_t index) {
    check_index(index, size());
    on_container(Purpose::other,
                 [&](auto& own) { result_ = read_at<Probe>(own.container, index); });
  }

  void iterate() {
    on_container(Purpose::other, [&](auto& own) { result_ = sum_values<Probe>(own.container); });
  }

  void sort() {
    on_container(Purpose::sort, [](auto& own) { own.container.sort(); });
    stepless_work_ += std::uint64_t{size()} * std::bit_width(size());
  }

  void reserve(std::uint32_t capacity) {
    on_container(Purpose::reserve, [&](auto& own) { make_room(own.container, capacity); });
  }

  void use() {
    on_container(Purpose::other, [&](auto& own) {
      if (!own.held) fail("nothing is held yet. First write: hold VALUE");
      stepless_work_ += size() / checks_in_a_move;
      own.held->use();
    });
  }

  Strings& strings() {
    check_work();
    on_strings_ = true;
    return strings_;
  }
  void assign(std::string_view name, std::string_view text) { strings().assign(name, text); }
  void append(std::string_view name, std::string_view text) { strings().append(name, text); }
  void view(std::string_view name, std::uint32_t start, std::uint32_t length) {
    strings().take_view(name, start, length);
  }
  void read_view() { strings().read_view(); }
  void equal(std::string_view first, std::string_view second) { strings().compare(first, second); }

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

Description ContainersScene::description() {
  using Self = ContainersScene;
  const auto value = whole<std::int32_t>(-largest_value, largest_value);
  const auto index = whole(0, most_elements);
  const auto byte = whole(0, Strings::longest_text);
  return describe_scene({
      op("insert VALUE…", "Appends whole numbers. The tree puts them in order.", "insert 40 9")
          .each(value, &Self::with_value<Purpose::insert>),
      op("insert random N", "Appends N values, drawn from the seed.", "insert random 6")
          .times(most_elements, &Self::with_new_value<Purpose::insert>),
      op("insert-front VALUE…", "Inserts before the first element.", "insert-front 3")
          .each(value, &Self::with_value<Purpose::insert_front>),
      op("insert-front random N", "Inserts N values at the front, drawn from the seed.")
          .times(most_elements, &Self::with_new_value<Purpose::insert_front>),
      op("insert-at INDEX VALUE", "Inserts before the element at that index.", "insert-at 2 8")
          .once(&Self::insert_at, index, value),
      op("erase VALUE…", "Finds an element with each value, and removes it.", "erase 31")
          .each(value, &Self::with_value<Purpose::erase>),
      op("erase random N", "Removes N of the values that insert random added.")
          .times(most_elements, &Self::with_drawn_value<Purpose::erase>),
      op("erase-if even|odd", "Erases while iterating, with the chosen loop.", "erase-if even")
          .once(&Self::erase_if, choice<bool>("even|odd")),
      op("find VALUE…", "Searches for values.", "find 24")
          .each(value, &Self::with_value<Purpose::find>),
      op("find random N", "Searches for N of the values that insert random added.")
          .times(most_elements, &Self::with_drawn_value<Purpose::find>),
      op("get INDEX", "Reads the element at that index.", "get 3").once(&Self::get, index),
      op("iterate", "Adds up the values, from first to last.", "iterate")
          .once(&Self::iterate)
          .walking(),
      op("sort", "Puts the values in order, in one step.", "sort").once(&Self::sort),
      op("reserve N", "Gives an array room for N elements.", "reserve 20")
          .once(&Self::reserve, index),
      op("hold VALUE", "Keeps a pointer, an iterator and an index to an element.", "hold 5")
          .once(&Self::with_value<Purpose::hold>, value),
      op("use", "Follows the pointer, iterator and index that hold kept, and says what each finds.")
          .once(&Self::use),
      op("string NAME TEXT", "Makes a string, or sets its text.", "string a Player")
          .once(&Self::assign, &Strings::name_in, &Strings::text_in),
      op("append NAME TEXT", "Adds text to a string.")
          .once(&Self::append, &Strings::name_in, &Strings::text_in),
      op("view NAME START LENGTH", "Takes a view of some of a string's bytes.")
          .once(&Self::view, &Strings::name_in, byte, byte),
      op("read-view", "Reads through the view.").once(&Self::read_view),
      op("equal NAME NAME", "Compares two strings, by the chosen equality.")
          .once(&Self::equal, &Strings::name_in, &Strings::name_in),
  });
}

}  // namespace

CACHEWALK_SCENE(ContainersScene)

}  // namespace cachewalk
