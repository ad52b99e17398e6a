#include "scenes/quadtree/watched_tree.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "memory/tracer.hpp"
#include "scenes/quadtree/predecessors.hpp"
#include "structures/spatial/quadtree_bulk.hpp"
#include "structures/spatial/quadtree_types.hpp"

namespace cachewalk::tree_scene {
namespace {

// Each call sets this before it runs, so it is no part of a keyframe.
bool tree_is_stepped = true;

// What is `noinline` in this file would otherwise be downloaded for each of the four trees.
struct TreeProbe : TracingProbe {
  [[gnu::noinline]] static void step(const Event& event, const void* node, std::uint32_t id = 0,
                                     std::uint32_t part = 0) {
    if (tree_is_stepped) TracingProbe::step(event, node, id, part);
  }
};

template <int To, int From>
[[gnu::noinline]] Bounds<double, To> with_axes(const Bounds<double, From>& box) {
  Bounds<double, To> same{};
  std::copy_n(box.min, std::min(To, From), same.min);
  std::copy_n(box.max, std::min(To, From), same.max);
  return same;
}

[[gnu::noinline]] void show_cell(TreeView& view, const SeenNode& node) {
  view.nodes.push_back(node);
}

template <int Dimensions>
[[gnu::noinline]] void show_item(TreeView& view, const Bounds<double, Dimensions>& shape,
                                 std::uint32_t id, Fate fate) {
  view.items.push_back({with_axes<3>(shape), &shape, id, fate});  // an item starts with its shape
}

template <int Dimensions>
class LoggedRegion {
 public:
  using Cell = Bounds<double, Dimensions>;

  explicit LoggedRegion(Search& log) : log_(&log), range_(with_axes<Dimensions>(log.range)) {
    if (log.culls) frustum_.emplace(log.camera);
  }

  [[nodiscard]] Overlap overlap(const Cell& cell) const {
    const Overlap verdict = frustum_ ? frustum_->overlap(cell) : range_.overlap(cell);
    log_->verdicts.push_back(verdict);
    log_->rejected += verdict == Overlap::none ? 1 : 0;
    log_->opened += verdict == Overlap::part ? 1 : 0;
    log_->accepted += verdict == Overlap::whole ? 1 : 0;
    return verdict;
  }

  [[nodiscard]] bool touches(const Cell& shape) const {
    ++log_->items_tested;
    return frustum_ ? frustum_->touches(shape) : range_.touches(shape);
  }

 private:
  Search* log_;
  Cell range_;
  std::optional<Frustum<Dimensions>> frustum_;
};

template <int Dimensions, template <class, class> class Storage>
class RealTree final : public WatchedTree {
 public:
  using Tree = Quadtree<Bounds<double, Dimensions>, TreeProbe, Storage>;
  using Store = typename Tree::Store;
  static constexpr bool pooled = std::is_integral_v<typename Tree::ItemRef>;

  RealTree(const Box& world, TreeLimits limits) : tree_(with_axes<Dimensions>(world), limits) {}

  Ticket insert(const Box& shape, std::uint32_t id, bool stepped) override {
    tree_is_stepped = stepped;
    return ticket_of(tree_.insert(with_axes<Dimensions>(shape), id));
  }

  void gather(const NoteVector<Ticket>& tickets, std::uint32_t total) override {
    bulk_.batch.reserve(total);
    for (std::uint32_t id = 0; id < tickets.size(); ++id) {
      if (tickets[id] != no_ticket) bulk_.add(TreeProbe::load(item_of(tickets[id]).shape), id);
    }
    predecessors_.forget();
    stored_ = 0;
  }

  void stage(const Box& shape, std::uint32_t id) override {
    bulk_.add(with_axes<Dimensions>(shape), id);
  }

  void build(NoteVector<Ticket>& tickets, std::uint32_t goal) override {
    tree_is_stepped = true;
    if (stored_ == 0) bulk_.start(tree_);
    while (stored_ < goal) {
      bulk_.advance(tree_, [&](std::uint32_t id, typename Tree::ItemRef item) {
        tickets[id] = ticket_of(item);
        ++stored_;
      });
    }
    if (bulk_.waiting == 0) bulk_.finish();
  }

  // Evenly spread items need about `parts` nodes for each leaf's worth.
  void expect(std::uint32_t more, std::uint32_t capacity) override {
    if constexpr (pooled) {
      if (more <= std::max(1000U, tree_.store.items.capacity())) return;
      tree_.store.items.reserve(tree_.store.items.size() + more);
      tree_.store.nodes.reserve(tree_.store.nodes.size() + more / capacity * Tree::parts);
    }
  }

  void remove(const Box& shape, std::uint32_t id) override {
    tree_is_stepped = true;
    tree_.remove(with_axes<Dimensions>(shape), id, [&](auto& first) -> auto& {
      return predecessors_.link_near(tree_.store, first, id);
    });
  }

  void search(Search& log) const override {
    tree_is_stepped = true;
    tree_.query(LoggedRegion<Dimensions>(log),
                [&log](std::uint32_t id) { log.found.push_back(id); });
  }

  [[nodiscard]] Box shape_of(Ticket ticket) const override {
    return with_axes<3>(item_of(ticket).shape);
  }

  [[nodiscard]] std::pair<bool, std::uint32_t> inspect(const Element& element) const override {
    const auto* const item = element.as<typename Store::Item>();
    bool spare = false;
    if constexpr (pooled) {
      const auto index = static_cast<std::uint32_t>(element.index);
      const auto& nodes = tree_.store.nodes;
      if (item != nullptr) {
        if (item - index != tree_.store.items.data()) return {false, no_index};  // a bulk build's
        spare = index >= tree_.store.items.size();
      } else if (element.as<PoolNode>() != nullptr) {
        spare = index >= nodes.size() || (index > 0 && index < Store::siblings) ||
                nodes[index - index % Store::siblings].count == Store::dropped;
      }
    }
    return {spare, item != nullptr && !spare ? item->id : no_index};
  }

  void show(TreeView& view, bool with_items) const override {
    const bool muted = std::exchange(tracer->muted, true);  // looking is no part of the run
    view.node_bytes = sizeof(typename Store::Node);
    view.item_bytes = sizeof(typename Store::Item);
    show_cell(view, {.cell = with_axes<3>(tree_.world())});
    if (with_items) view.items.reserve(tree_.size());
    if constexpr (pooled) view.nodes.reserve(tree_.store.nodes.size());
    show_node(view, with_items, tree_.store.root(), 0);
    for (int job = 0; with_items && job < bulk_.waiting; ++job) {
      for (const auto& entry : std::span(bulk_.jobs[job].items, bulk_.jobs[job].count)) {
        show_item(view, entry.shape, entry.id, Fate::untested);
      }
    }
    tracer->muted = muted;
  }

 private:
  static Ticket ticket_of(typename Tree::ItemRef item) {
    if constexpr (pooled) {
      return item;
    } else {
      return std::bit_cast<Ticket>(item);
    }
  }

  [[nodiscard]] const typename Store::Item& item_of(Ticket ticket) const {
    if constexpr (pooled) {
      return tree_.store.item(static_cast<std::uint32_t>(ticket));
    } else {
      return *std::bit_cast<typename Tree::ItemRef>(ticket);
    }
  }

  void show_node(TreeView& view, bool with_items, typename Tree::NodeRef ref,
                 std::uint32_t index) const {
    const Store& store = tree_.store;
    SeenNode& seen = view.nodes[index];
    seen.place = &store.node(ref);
    seen.count = store.node(ref).count;
    seen.first_item = static_cast<std::uint32_t>(view.items.size());
    view.depth = std::max<std::uint32_t>(view.depth, seen.depth);
    for (auto at = store.node(ref).first; with_items && at != Store::no_item; ++seen.own) {
      const auto& item = store.item(at);
      show_item(view, item.shape, item.id, Fate::stored);
      at = item.next;
    }
    if (store.is_leaf(ref)) return;
    const auto first = static_cast<std::uint32_t>(view.nodes.size());
    seen.children = first;
    const SeenNode parent = seen;
    for (int part = 0; part < Tree::parts; ++part) {
      show_cell(view, {.cell = parent.cell.part(part),
                       .path = parent.path * 9 + part + 1,
                       .parent = index,
                       .depth = static_cast<std::uint8_t>(parent.depth + 1),
                       .part = static_cast<std::uint8_t>(part)});
    }
    for (int part = 0; part < Tree::parts; ++part) {
      show_node(view, with_items, store.child(ref, part), first + part);
    }
  }

  Tree tree_;
  Predecessors<Store> predecessors_;
  BulkBuild<Tree, TreeProbe> bulk_;
  std::uint32_t stored_ = 0;  // by the latest bulk build
};

template <class Real>
WatchedTree* make_in_notes(const Box& world, TreeLimits limits) {
  return new (NoteAllocator<Real>().allocate(1)) Real(world, limits);
}

}  // namespace

WatchedTree* WatchedTree::make(int dimensions, bool on_heap, const Box& world, TreeLimits limits) {
  constexpr std::array makers{
      make_in_notes<RealTree<2, NodePool>>, make_in_notes<RealTree<2, HeapNodes>>,
      make_in_notes<RealTree<3, NodePool>>, make_in_notes<RealTree<3, HeapNodes>>};
  return makers[(dimensions - 2) * 2 + (on_heap ? 1 : 0)](world, limits);
}

}  // namespace cachewalk::tree_scene
