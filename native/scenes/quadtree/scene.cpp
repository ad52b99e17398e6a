// Scene quadtree: points and boxes in a quadtree or an octree, with range queries and culling.
#include <algorithm>

#include "engine/rounding.hpp"
#include "scenes/quadtree/sources.hpp"
#include "scenes/quadtree/watched_tree.hpp"

namespace cachewalk {
namespace {

using namespace tree_scene;

constexpr std::uint32_t scatter_unit = 1000;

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

constexpr std::uint32_t many_items = 100'000;

// It lies outside the arena, so it holds only while the scene has its number and has done no work.
struct Viewed {
  std::uint64_t number = 1;
  std::uint64_t work = 0;
  bool with_items = false;
  TreeView tree;
} last_viewed;

class QuadtreeScene final : public Scene {
 public:
  static Description description() {
    using Self = QuadtreeScene;
    return describe_scene({
        op("load").units(&Self::items_in_data, &Self::load).with_spare_units(),
        op("insert X Y [W H]",
           "Adds a point, or a box from X to X + W. In 3D: insert X Y Z [W H D].",
           "insert 40 40 22 14")
            .parsed(&Self::shape_given, &Self::insert),
        op("insert random N", "Adds N items, drawn from the seed.", "insert random 5")
            .times(most_items, &Self::insert_random),
        op("scatter N", "The same, but a thousand items to a step, or in bulk.", "scatter 100")
            .units(&Self::batches_in, &Self::scatter)
            .with_spare_units(),
        op("remove ID…", "Removes items. Ids count from 0 as items arrive.", "remove 2 4")
            .each(whole(0, 4e9), &Self::remove),
        op("remove random N", "Removes N items, picked by the seed.", "remove random 8")
            .times(most_items, &Self::remove_random),
        op("query X0 Y0 X1 Y1",
           "Finds what touches a range, edges included. In 3D: query X0 Y0 Z0 X1 Y1 Z1.",
           "query 10 10 60 55")
            .parsed(&Self::range_given, &Self::query),
        op("query random N", "Runs N small range queries.", "query random 2")
            .times(most_items, &Self::query_random),
        op("cull X Y HEADING FOV FAR",
           "Finds what a camera sees. In degrees, 0 looks along x and 90 along y. In 3D: cull "
           "X Y Z HEADING PITCH FOV FAR.",
           "cull 90 10 135 50 80")
            .parsed(&Self::camera_given, &Self::cull),
    });
  }

  explicit QuadtreeScene(const Setup& setup)
      : dimensions_(setup.params.text("dimensions") == "2" ? 2 : 3),
        limits_{setup.params.integer("capacity"), setup.params.integer("maxDepth")},
        in_bulk_(setup.params.text("build") == "bulk"),
        data_(read_data(setup.data, dimensions_)),
        scatter_(setup.seed, data_.world, dimensions_),
        tree_(WatchedTree::make(dimensions_, setup.params.text("storage") == "heap", data_.world,
                                limits_)) {
    scatter_.set(setup.params);
  }

  void set(const Params& params) override { scatter_.set(params); }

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
    const TreeView& tree = view(false);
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
    const TreeView& tree = view(false);
    const auto nodes = static_cast<double>(tree.nodes.size());
    return {{"tests in the last query", static_cast<double>(search_.tests())},
            {"nodes", nodes},
            {"bytes in nodes", nodes * tree.node_bytes}};
  }

  void refine(Element& element) const override {
    const auto [spare, id] = tree_->inspect(element);
    element.vacant = spare || (id < tickets_.size() && tickets_[id] == no_ticket);
    if (id != no_index && !element.vacant) element.identity = id + 1;
  }

  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    if (cell.type->kind != TypeKind::unsigned_integer || cell.element.vacant) return {};
    const bool leaf = std::string_view(cell.field_name()) == "children" && cell.bits() == 0;
    return leaf || cell.bits() == no_pool_item ? "–" : "";
  }

 private:
  [[nodiscard]] Box shape_given(const Op& op) const { return shape_in(op, dimensions_); }
  [[nodiscard]] Box range_given(const Op& op) const { return range_in(op, dimensions_); }
  [[nodiscard]] Camera camera_given(const Op& op) const { return camera_in(op, dimensions_); }
  [[nodiscard]] std::size_t items_in_data(const Op& /*op*/) const { return data_.shapes.size(); }
  [[nodiscard]] std::size_t batches_in(const Op& op) const {
    return divided_up(op.count(most_items), scatter_unit);
  }

  void load(const Op& /*op*/, std::uint32_t unit) {
    const auto more = static_cast<std::uint32_t>(data_.shapes.size());
    if (unit == 0) expect(more);
    if (in_bulk_) return build_in_bulk(unit, more, more, data_.shapes.data());
    insert(data_.shapes[unit]);
  }
  void insert(const Box& shape) { add(shape, true); }
  void insert_random(OpProgress progress) {
    if (progress.done == 0) expect(progress.units);
    insert(scatter_.item());
  }
  void scatter(const Op& op, std::uint32_t unit) {
    if (unit == 0) expect(op.count(most_items));
    if (in_bulk_) return build_in_bulk(unit, batches_in(op), op.count(most_items), nullptr);
    const std::uint32_t done = std::min(op.count(most_items), (unit + 1) * scatter_unit);
    for (std::uint32_t i = unit * scatter_unit; i < done; ++i) add(scatter_.item(), false);
    TracingProbe::unmarked_step("scatter", done);
  }
  void remove_random(OpProgress /*progress*/) { remove(random_id()); }
  void query(const Box& range) {
    search_.range = range;
    search(false);
  }
  void query_random(OpProgress /*progress*/) { query(scatter_.range(count_)); }
  void cull(const Camera& camera) {
    search_.camera = camera;
    search(true);
  }

  void expect(std::uint32_t more) { tree_->expect(more, limits_.capacity); }

  void admit(std::uint32_t more) {
    if (count_ + more > most_items) fail("the tree is limited to 500,000 items");
    search_.fresh = false;
    count_ += more;
  }

  // From the items that the tree holds and `more`, which are random unless they are `given`. The
  // first half of the units share the gathering, and the second half the storing.
  void build_in_bulk(std::uint64_t unit, std::uint64_t units, std::uint32_t more,
                     const Box* given) {
    if (unit == 0) {
      admit(more);
      subject_ = {};
      tree_->gather(tickets_, count_);
    }
    const std::uint64_t half = units / 2;
    if (unit <= half) {
      const std::uint64_t end = more * (unit + 1) / (half + 1);
      for (std::uint64_t i = more * unit / (half + 1); i < end; ++i) {
        tree_->stage(given != nullptr ? given[i] : scatter_.item(), tickets_.size());
        tickets_.push_back(0);
      }
    }
    if (unit >= half) tree_->build(tickets_, count_ * (unit - half + 1) / (units - half));
    if (unit + 1 == units) TracingProbe::unmarked_step("built");
  }

  void add(const Box& shape, bool stepped) {
    admit(1);
    subject_ = {shape, static_cast<std::uint32_t>(tickets_.size())};
    tickets_.push_back(tree_->insert(shape, subject_.id, stepped));
  }

  void remove(std::uint32_t id) {
    if (!holds(id)) return TracingProbe::unmarked_step("absent", id);
    search_.fresh = false;
    subject_ = {tree_->shape_of(tickets_[id]), id, true};
    tree_->remove(subject_.shape, id);
    tickets_[id] = no_ticket;
    while (onward_.size() <= id) onward_.push_back(onward_.size());
    onward_[id] = id + 1;
    --count_;
  }

  void search(bool culls) {
    subject_ = {};
    search_.culls = culls;
    search_.ran = search_.fresh = true;
    search_.verdicts.clear();
    search_.found.clear();
    search_.rejected = search_.accepted = search_.opened = search_.items_tested = 0;
    search_.scan_tests = count_;
    tree_->search(search_);
    TracingProbe::unmarked_step("answer");
  }

  [[nodiscard]] bool holds(std::uint32_t id) const {
    return id < tickets_.size() && tickets_[id] != no_ticket;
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

  // A step's caption, figures and picture share one, as a large tree takes long to go through.
  // Such a tree's has its items from the start, so that the picture need not go through it again.
  [[nodiscard]] TreeView& view(bool with_items) const {
    Viewed& viewed = last_viewed;
    const bool is_current = viewing_ == viewed.number && viewed.work == tracer->state.work;
    with_items = with_items || count_ > many_items;
    TreeView& tree = viewed.tree;
    if (is_current && (viewed.with_items || !with_items)) {
      tree.current = no_index;
      tree.subject = {};
      return tree;
    }
    viewing_ = ++viewed.number;
    viewed.work = tracer->state.work;
    viewed.with_items = with_items;
    tree = TreeView{dimensions_, limits_, scatter_.only_boxes(), &search_, &data_.labels};
    tree_->show(tree, with_items);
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
  [[nodiscard]] const TreeView& view_at(const Step& step, bool with_items) const {
    TreeView& tree = view(with_items);
    if (step.event.line == 0 || step.is("start")) return tree;
    const auto node = std::ranges::find(tree.nodes, step.value<const void*>(0), &SeenNode::place);
    tree.current = static_cast<std::uint32_t>(node - tree.nodes.begin());
    const auto id = step.value<std::uint32_t>(1);
    if (step.is_any({"move", "stay", "item-in", "item-out"})) {
      tree.subject = {id == subject_.id ? subject_.shape : tree_->shape_of(tickets_[id]), id};
    } else if (!step.is("split") && !step.is("merge")) {
      tree.subject = subject_;
    }
    return tree;
  }

  int dimensions_;
  TreeLimits limits_;
  bool in_bulk_;
  Data data_;
  Scatter scatter_;
  WatchedTree* tree_;
  NoteVector<Ticket> tickets_;        // by id
  NoteVector<std::uint32_t> onward_;  // by id: itself if it is held, or else a later id
  std::uint32_t count_ = 0;
  mutable std::uint64_t viewing_ = 0;  // the number of its last view, which a keyframe takes back
  StepItem subject_;
  Search search_;
};

}  // namespace

CACHEWALK_SCENE(QuadtreeScene)

}  // namespace cachewalk
