// Scene quadtree: points and boxes in a quadtree or an octree, with range queries and culling.
#include <algorithm>
#include <variant>

#include "scenes/quadtree/sources.hpp"
#include "scenes/quadtree/watched_tree.hpp"

namespace cachewalk {
namespace {

using namespace tree_scene;
using AnyTree = std::variant<WatchedTree<2, NodePool>, WatchedTree<2, HeapNodes>,
                             WatchedTree<3, NodePool>, WatchedTree<3, HeapNodes>>;

constexpr std::uint32_t scatter_unit = 1000;

AnyTree make_tree(const Params& params, const Box& world, TreeLimits limits) {
  const bool heap = params.text("storage") == "heap";
  if (params.text("dimensions") == "2") {
    if (heap) return AnyTree(std::in_place_index<1>, world, limits);
    return AnyTree(std::in_place_index<0>, world, limits);
  }
  if (heap) return AnyTree(std::in_place_index<3>, world, limits);
  return AnyTree(std::in_place_index<2>, world, limits);
}

// For a step that the structure does not take itself.
void scene_step(const char* name, std::uint32_t value = 0) {
  TracingProbe::step(Event(name, "", 0), value);
}

// Gives the log's verdicts and tests back to the nodes and items, in the order of the search.
struct Replay {
  TreeView& tree;
  std::size_t verdicts = 0;
  std::uint32_t tests = 0;

  void visit(std::uint32_t index, Verdict above) {
    SeenNode& node = tree.nodes[index];
    if (above != Verdict::opened) {
      node.verdict = above == Verdict::untested ? above : Verdict::passed;
    } else if (verdicts < tree.search->verdicts.size()) {
      node.verdict = static_cast<Verdict>(tree.search->verdicts[verdicts++]);
    }
    for (std::uint32_t i = 0; i < node.own; ++i) {
      const bool tested = node.verdict == Verdict::opened && tests++ < tree.search->items_tested;
      tree.items[node.first_item + i].fate = tested ? Fate::tested : Fate::untested;
    }
    for (std::uint32_t part = 0; node.children != 0 && part < tree.parts(); ++part) {
      visit(node.children + part, node.verdict);
    }
  }
};

class QuadtreeScene final : public Scene {
 public:
  static Description description() { return describe_scene(); }

  explicit QuadtreeScene(const Setup& setup)
      : dimensions_(setup.params.text("dimensions") == "2" ? 2 : 3),
        limits_{setup.params.integer("capacity"), setup.params.integer("maxDepth")},
        data_(read_data(setup.data, dimensions_)),
        scatter_(setup.seed, data_.world, dimensions_),
        tree_(make_tree(setup.params, data_.world, limits_)) {
    scatter_.set(setup.params);
  }

  void set(const Params& params) override { scatter_.set(params); }

  [[nodiscard]] std::uint32_t plan(const Op& op) const override {
    if (op.is("load")) return static_cast<std::uint32_t>(data_.shapes.size());
    if (op.is("scatter")) {
      op.expect(1);
      return (scatter_count(op) + scatter_unit - 1) / scatter_unit;
    }
    if (op.is("cull")) {
      (void)camera_in(op, dimensions_);
      return 1;
    }
    if (const auto count = op.random_count(most_items)) return *count;
    if (op.is("remove")) {
      op.expect(1, Op::any_number);
      for (std::size_t i = 0; i < op.args.size(); ++i) (void)id_in(op, i);
      return static_cast<std::uint32_t>(op.args.size());
    }
    (void)(op.is("insert") ? shape_in(op, dimensions_) : range_in(op, dimensions_));
    return 1;
  }

  void run(const Op& op, std::uint32_t unit) override {
    TreeProbe::stepping = !op.is("scatter");
    subject_ = {};
    if (unit == 0 && (op.is("load") || op.is("insert") || op.is("scatter"))) {
      const std::uint32_t more = op.is("scatter") ? scatter_count(op) : plan(op);
      std::visit([&](auto& tree) { tree.expect(more, limits_.capacity); }, tree_);
    }
    if (op.is("load")) return insert(data_.shapes[unit]);
    if (op.is("scatter")) {
      const std::uint32_t done = std::min(scatter_count(op), (unit + 1) * scatter_unit);
      for (std::uint32_t i = unit * scatter_unit; i < done; ++i) insert(scatter_.item());
      return scene_step("scatter", done);
    }
    if (op.is("cull")) {
      search_.camera = camera_in(op, dimensions_);
      return search(true);
    }
    const bool random = op.random_count(most_items).has_value();
    if (op.is("insert")) return insert(random ? scatter_.item() : shape_in(op, dimensions_));
    if (op.is("remove")) return remove(random ? random_id() : id_in(op, unit));
    search_.range = random ? scatter_.range(count_) : range_in(op, dimensions_);
    search(false);
  }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(view_at(step, false), step);
  }

  void draw(Canvas& canvas, const Step& step) const override {
    draw_tree(canvas, view_at(step, true));
  }

  [[nodiscard]] Reaction react(const Gesture& gesture, const View& pane) const override {
    return reaction_to(gesture, pane, view(false));
  }

  void state(Json& json) const override {
    const TreeView tree = view(false);
    std::vector<std::uint32_t> result(search_.found.begin(), search_.found.end());
    std::ranges::sort(result);
    json.field("count", tree.nodes.front().count).list("result", result);
    json.field("nodes", tree.nodes.size()).field("depth", tree.depth);
    const auto axes = static_cast<std::size_t>(dimensions_);
    json.key("world").object().list("min", std::span(tree.world().min, axes));
    json.list("max", std::span(tree.world().max, axes)).end();
    json.field("rejected", search_.rejected).field("accepted", search_.accepted);
    json.field("opened", search_.opened).field("itemsTested", search_.items_tested);
    json.field("scanTests", search_.scan_tests);
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    const TreeView tree = view(false);
    const auto nodes = static_cast<double>(tree.nodes.size());
    return {{"tests in the last query", static_cast<double>(search_.tests())},
            {"nodes", nodes},
            {"bytes in nodes", nodes * tree.node_bytes}};
  }

  void refine(Element& element) const override {
    const auto [spare, id] =
        std::visit([&](const auto& tree) { return tree.inspect(element); }, tree_);
    element.vacant = spare || (id < tickets_.size() && tickets_[id] == no_ticket);
    if (id != no_index && !element.vacant) element.identity = id + 1;
  }

  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    if (cell.type->kind != TypeKind::unsigned_integer || cell.element.vacant) return {};
    const bool leaf = std::string_view(cell.field_name()) == "children" && cell.bits() == 0;
    return leaf || cell.bits() == no_pool_item ? "–" : "";
  }

 private:
  static std::uint32_t scatter_count(const Op& op) {
    return static_cast<std::uint32_t>(op.integer(0, 0, most_items));
  }
  static std::uint32_t id_in(const Op& op, std::size_t index) {
    return static_cast<std::uint32_t>(op.integer(index, 0, 4e9));
  }

  void insert(const Box& shape) {
    if (count_ == most_items) fail("the tree is limited to 500,000 items");
    search_.fresh = false;
    subject_ = {shape, static_cast<std::uint32_t>(tickets_.size())};
    tickets_.push_back(
        std::visit([&](auto& tree) { return tree.insert(shape, subject_.id); }, tree_));
    ++count_;
  }

  void remove(std::uint32_t id) {
    if (!holds(id)) return scene_step("absent", id);
    search_.fresh = false;
    subject_ = {shape_of(id), id, true};
    std::visit([this](auto& tree) { tree.remove(subject_.shape, subject_.id); }, tree_);
    tickets_[id] = no_ticket;
    while (onward_.size() <= id) onward_.push_back(onward_.size());
    onward_[id] = id + 1;
    --count_;
  }

  void search(bool culls) {
    search_.culls = culls;
    search_.ran = search_.fresh = true;
    search_.verdicts.clear();
    search_.found.clear();
    search_.rejected = search_.accepted = search_.opened = search_.items_tested = 0;
    search_.scan_tests = count_;
    std::visit([this](const auto& tree) { tree.search(search_); }, tree_);
    scene_step("answer");
  }

  [[nodiscard]] bool holds(std::uint32_t id) const {
    return id < tickets_.size() && tickets_[id] != no_ticket;
  }

  [[nodiscard]] Box shape_of(std::uint32_t id) const {
    return std::visit([&](const auto& tree) { return tree.shape_of(tickets_[id]); }, tree_);
  }

  std::uint32_t random_id() {
    if (count_ == 0) return no_index;
    const auto ids = static_cast<std::uint32_t>(tickets_.size());
    const std::uint32_t id = held_from(scatter_.below(ids));
    return id < ids ? id : held_from(0);
  }

  // The first id from `id` on that is in the tree, or else the next id to be given out. Each search
  // halves the way for later ones, as in a union-find.
  std::uint32_t held_from(std::uint32_t id) {
    while (id < onward_.size() && onward_[id] != id) {
      if (onward_[id] < onward_.size()) onward_[id] = onward_[onward_[id]];
      id = onward_[id];
    }
    return id;
  }

  [[nodiscard]] TreeView view(bool with_items) const {
    TreeView tree{dimensions_, limits_, scatter_.only_boxes(), &search_, &data_.labels};
    std::visit([&](const auto& real) { real.show(tree, with_items); }, tree_);
    if (!search_.fresh || !with_items) return tree;
    Replay{tree}.visit(0, Verdict::opened);
    std::vector<std::uint8_t> found(tickets_.size());
    for (const std::uint32_t id : search_.found) found[id] = 1;
    for (SeenItem& item : tree.items) {
      if (found[item.id] != 0) item.fate = Fate::found;
    }
    return tree;
  }

  // The structure's steps give a node, and most of them an item's id after it.
  [[nodiscard]] TreeView view_at(const Step& step, bool with_items) const {
    TreeView tree = view(with_items);
    if (step.event.line == 0 || step.is("start")) return tree;
    const auto node = std::ranges::find(tree.nodes, step.value<const void*>(0), &SeenNode::place);
    tree.current = static_cast<std::uint32_t>(node - tree.nodes.begin());
    const bool other =
        step.is("move") || step.is("stay") || step.is("item-in") || step.is("item-out");
    const auto id = step.value<std::uint32_t>(1);
    if (other) {
      tree.subject = {id == subject_.id ? subject_.shape : shape_of(id), id};
    } else if (!step.is("split") && !step.is("merge")) {
      tree.subject = subject_;
    }
    return tree;
  }

  int dimensions_;
  TreeLimits limits_;
  Data data_;
  Scatter scatter_;
  AnyTree tree_;
  NoteVector<Ticket> tickets_;        // by id
  NoteVector<std::uint32_t> onward_;  // by id: itself if it is held, or else a later id
  std::uint32_t count_ = 0;
  Subject subject_;
  Search search_;
};

}  // namespace

CACHEWALK_SCENE(QuadtreeScene)

}  // namespace cachewalk
