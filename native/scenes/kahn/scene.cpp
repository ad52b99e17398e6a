// Scene kahn: a graph put in order by Kahn's sort or depth first, and what one node pulls in.
#include "structures/graphs/kahn.hpp"

#include <array>
#include <cmath>
#include <memory>

#include "engine/rounding.hpp"
#include "engine/table.hpp"
#include "scenes/kahn/edge_index.hpp"
#include "scenes/kahn/graph_view.hpp"
#include "structures/graphs/random_graph.hpp"
#include "structures/graphs/reach.hpp"

namespace cachewalk {

inline Type describe(Of<Edge> /*type*/) {
  return {"Edge", sizeof(Edge), {CACHEWALK_FIELD(Edge, from), CACHEWALK_FIELD(Edge, to)}};
}

inline Type describe(Of<TargetList> /*type*/) {
  return {"TargetList",
          sizeof(TargetList),
          {CACHEWALK_FIELD(TargetList, data), CACHEWALK_FIELD(TargetList, size),
           CACHEWALK_FIELD(TargetList, capacity)}};
}

inline Type describe(Of<SearchFrame> /*type*/) {
  return {"SearchFrame",
          sizeof(SearchFrame),
          {CACHEWALK_FIELD(SearchFrame, node), CACHEWALK_FIELD(SearchFrame, next)}};
}

inline Type describe(Of<Visit> /*type*/) {
  return enumeration<Visit>("Visit", {"unseen", "open", "finished"});
}

namespace {

using namespace graph_scene;
using Probe = TracingProbe;

constexpr std::uint32_t edges_in_unit = 2048;
// A search's units: grouping the edges, starting, these for the nodes, and the verdict. The plan
// cannot know how many nodes there will be, so a small graph leaves some spare and a large one
// puts several nodes in each.
constexpr std::uint32_t node_units = 509;
constexpr std::uint32_t search_units = node_units + 3;

std::uint32_t loading_units(std::size_t edges) {
  return std::max<std::uint32_t>(1, divided_up(edges, edges_in_unit));
}

std::string_view id_in(const Op& op, std::size_t index) {
  check_id(op.word(index));
  return op.word(index);
}

// For an op that takes `ids` nodes.
auto units_of_search(std::size_t ids) {
  return [ids](const Op& op) {
    op.expect(ids);
    for (const std::string& id : op.args) check_id(id);
    return search_units;
  };
}

struct GraphSize {
  NodeId nodes;
  std::uint32_t edges;
};

GraphSize size_in(const Op& op) {
  op.expect(2);
  return {whole(2, most_nodes)(op, 0), whole(0, most_edges)(op, 1)};
}

// Whether `element` is one of those that `array` has room for, but not among its first `used`.
template <class T>
bool beyond(const Element& element, const Array<T, Probe>& array, std::uint32_t used) {
  return element.index >= used && element.index < array.capacity() &&
         element.address == address_of(array.data() + element.index);
}

class KahnScene final : public Scene {
 public:
  static Description description() {
    return describe_scene({
        op("edge A B", "Says that A comes before B, and adds either if it is new.",
           "edge velocity bloom")
            .once(&KahnScene::add_edge, id_in, id_in),
        op("node NAME…", "Adds nodes without edges.", "node sky UI")
            .each(id_in, &KahnScene::add_node)
            .with_spare_units(),
        op("cut A B", "Removes every edge from A to B.", "cut lighting bloom")
            .once(&KahnScene::cut, id_in, id_in),
        op("load").units(&KahnScene::units_of_load, &KahnScene::load).with_spare_units(),
        op("sort", "Puts the nodes in order, or finds a cycle.", "sort")
            .units(units_of_search(0), &KahnScene::sort)
            .with_spare_units(),
        op("reach A", "Finds everything that A leads to.", "reach lighting")
            .units(units_of_search(1), &KahnScene::reach)
            .with_spare_units(),
        op("generate NODES EDGES", "Adds a random graph without cycles, drawn from the seed.",
           "generate 12 18")
            .units([](const Op& op) { return loading_units(size_in(op).edges); },
                   &KahnScene::generate),
    });
  }

  explicit KahnScene(const Setup& setup)
      : algorithm_(setup.params.choice<Search>("algorithm")),
        uses_lists_(setup.params.text("storage") == "lists"),
        loading_(setup.has_data),
        random_(setup.seed) {
    for (TableReader row(setup.data); row.next();) read_row(row);
    if (!setup.params.flag("reverse")) return;
    for (Edge& edge : given_) std::swap(edge.from, edge.to);
  }

  void set(const Params& params) override { algorithm_ = params.choice<Search>("algorithm"); }

  [[nodiscard]] std::string caption(const Step& step) const override {
    return caption_of(view(shown_), step);
  }

  void draw(Canvas& canvas, const Step& step) const override {
    const GraphView graph = view(shown_);
    const std::uint64_t key = mix(chart_->graph_key ^ hash_text(canvas.layout()));
    if (std::exchange(chart_->layout_key, key) != key) {
      chart_->placement = Placement(chart_->survey, graph.edges, canvas.layout());
    }
    draw_scene(canvas, graph, step);
  }

  void state(Json& json) const override {
    const GraphView graph = view(sorted_by_);
    const auto ids = [&](std::span<const NodeId> nodes) {
      json.array();
      for (const NodeId node : nodes) json.value(names_.id(node));
      json.end();
    };
    json.field("nodeCount", list_.node_count).field("edgeCount", list_.edge_count());
    json.key("order");
    ids(graph.done);
    json.key("queue");
    ids(graph.queue);
    json.key("cycle");
    graph.cycle.empty() ? (void)json.null() : ids(graph.cycle);
    for (const Fate fate : {Fate::cyclic, Fate::blocked}) {
      json.key(fate == Fate::cyclic ? "cyclic" : "blocked").array();
      for (NodeId node = 0; !graph.cycle.empty() && node < graph.nodes; ++node) {
        if (graph.chart.survey.fate[node] == fate) json.value(names_.id(node));
      }
      json.end();
    }
    json.key("levels").array();
    std::uint32_t begin = 0;
    for (const std::uint32_t end : graph.level_ends) {
      ids({kahn_.order.data() + begin, end - begin});
      begin = end;
    }
    json.end().key("reached");
    ids(reach_.reached);
    if (resources_.empty()) return;
    json.key("lifetimes").array();
    for (const Lifetime& life : lifetimes(resources_, graph.nodes, graph.done, graph.done_from())) {
      if (!life.whole) continue;
      json.object().field("resource", resources_[life.resource].name);
      json.field("first", life.first).field("last", life.last).end();
    }
    json.end();
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    return {{"edges followed", static_cast<double>(Probe::counted(GraphCounter::edges_followed))},
            {"graph bytes", static_cast<double>(uses_lists_ ? lists_.bytes() : rows_.bytes())}};
  }

  void refine(Element& element) const override {
    const auto spare = [&element](const auto&... arrays) {
      return (beyond(element, arrays, arrays.size()) || ...);
    };
    element.vacant = spare(list_.edges, dfs_.stack, dfs_.visit, reach_.marked) ||
                     spare(kahn_.in_degree, kahn_.order, kahn_.level_ends, kahn_.trail) ||
                     spare(kahn_.cycle, dfs_.cycle, dfs_.order, reach_.reached) ||
                     (element.index < dfs_.unfilled && beyond(element, dfs_.order, 0));
    // The allocator does not clear memory, so a list's spare room holds whatever was there.
    if (!uses_lists_ || std::string_view(element.name) != "targets" || element.index == 0) return;
    for (NodeId node = 0; node < std::min(lists_.node_count(), 2000U); ++node) {
      const std::span<const NodeId> list = lists_.peek(node);
      if (address_of(list.data()) + element.index * sizeof(NodeId) != element.address) continue;
      element.vacant = element.index >= list.size();
    }
  }

  [[nodiscard]] std::string field_text(const Cell& cell) const override {
    constexpr std::array<std::string_view, 9> holding_nodes{
        "from", "to", "targets", "order", "node", "reached", "waits_for", "trail", "cycle"};
    if (std::ranges::count(holding_nodes, cell.field_name()) == 0) return {};
    if (cell.bits() >= names_.count()) return "none";
    return short_names_->telling_part(cell.bits());
  }

  [[nodiscard]] Reaction react(const Gesture& gesture, const View& /*view*/) const override {
    const auto word = [this](std::uint32_t handle) { return op_word(names_.id(handle - 1)); };
    if (gesture.handle - 1 >= names_.count() || gesture.over > names_.count()) return {};
    if (gesture.kind == Gesture::Kind::click) return {cat("reach ", word(gesture.handle))};
    const float moved =
        std::fabs(gesture.now.x - gesture.start.x) + std::fabs(gesture.now.y - gesture.start.y);
    if (gesture.kind != Gesture::Kind::drop || gesture.over == gesture.handle) return {};
    if (gesture.over == 0 && moved < 24) return {};
    const std::string target = gesture.over == 0 ? names_.unused_id() : word(gesture.over);
    return {cat("edge ", word(gesture.handle), " ", target, "; sort")};
  }

  [[nodiscard]] const char* source() const override {
    if (shown_ == Search::reach) return "native/structures/graphs/reach.hpp";
    return algorithm_ == Search::dfs ? "native/structures/graphs/depth_first.hpp" : nullptr;
  }

  // A caption has room for only a short cycle.
  [[nodiscard]] Listing listing() const override {
    const GraphView graph = view(shown_);
    if (graph.cycle.empty() || cycle_fits_caption(graph)) return {};
    std::string text;
    for (const NodeId node : graph.cycle) text += cat(names_.label(node), " →\n");
    return {cat("the cycle of ", counted(graph.cycle.size(), "node")),
            cat(text, names_.label(graph.cycle[0]))};
  }

  [[nodiscard]] std::string document(std::string_view name) const override {
    if (name != layout_request) return {};
    const GraphView graph = view(Search::none);
    if (shown_ == Search::reach && !cuts_.empty()) {
      // Leaving room for what was cut keeps the picture the same before and after.
      std::vector<Edge> ever(cuts_.begin(), cuts_.end());
      ever.insert(ever.begin(), graph.edges.begin(), graph.edges.end());
      return layout_request_for(Survey(graph.nodes, ever), ever);
    }
    return layout_request_for(graph.chart.survey, graph.edges);
  }

 private:
  void read_row(const TableReader& row) {
    const std::string& kind = row.text(0);
    const auto node = [&](std::size_t cell) {
      return static_cast<NodeId>(row.integer(cell, 0, std::int64_t{names_.count()} - 1));
    };
    if (kind == "edge") {
      if (given_.size() == most_edges) row.reject("a graph is limited to 500,000 edges");
      given_.push_back({node(1), node(2)});
    } else if (kind == "node") {
      const std::string& id = row.text(1);
      const auto failure =
          attempt([&] { names_.add_given(id, row.size() > 2 ? row.text(2) : ""); });
      if (failure && failure->arena_full) fail(*failure);
      if (failure) row.reject(failure->message);
    } else if (kind == "resource") {
      if (resources_.size() == most_resources) row.reject("there are more than 10,000 resources");
      resources_.push_back({row.text(1), {}});
      for (std::size_t i = 2; i < row.size(); ++i) resources_.back().passes.push_back(node(i));
    } else {
      row.reject(cat(quoted(kind), " is not \"node\", \"edge\" or \"resource\""));
    }
  }

  [[nodiscard]] std::uint32_t units_of_load(const Op& /*op*/) const {
    return loading_units(given_.size()) + search_units;
  }

  // Data is sorted as soon as it is in memory.
  void load(std::uint32_t unit) {
    const std::uint32_t loads = loading_units(given_.size());
    if (unit >= loads) return search(algorithm_, unit - loads, no_node);
    const std::span<const Edge> rest = std::span(given_).subspan(unit * edges_in_unit);
    loading_ = rest.size() > edges_in_unit;
    list_.edges.reserve(given_.size());
    list_.add_all(names_.count(), loading_ ? rest.first(edges_in_unit) : rest);
  }

  void generate(const Op& op, std::uint32_t unit) {
    const auto [nodes, edges] = size_in(op);
    if (unit == 0) {
      if (names_.count() + nodes > most_nodes) fail("a graph is limited to 100,000 nodes");
      make_room(edges);
      const std::uint32_t needed = list_.edges.size() + edges;
      if (needed > list_.edges.capacity()) {
        list_.edges.reserve(std::max(needed, 2 * list_.edges.capacity()));
      }
      for (NodeId i = 0; i < nodes; ++i) names_.find_or_add(names_.unused_id());
    }
    std::array<Edge, edges_in_unit> batch{};
    const std::span<Edge> made(batch.data(), std::min(edges_in_unit, edges - unit * edges_in_unit));
    const NodeId first = names_.count() - nodes;
    for (Edge& edge : made) {
      const auto [from, to] = random_edge(random_, nodes);
      edge = {first + from, first + to};
      change(edge);
    }
    change({no_node, nodes});
    list_.add_all(names_.count(), made);
  }

  void add_node(std::string_view id) {
    const NodeId node = names_.find_or_add(id);
    if (node < list_.node_count) return;
    change({no_node, node});
    list_.add_node(node);
  }

  void add_edge(std::string_view from, std::string_view to) {
    make_room(1);
    const Edge edge{names_.find_or_add(from), names_.find_or_add(to)};
    change(edge);
    list_.add(edge);
  }

  void cut(std::string_view from, std::string_view to) {
    const Edge edge{names_.known(from), names_.known(to)};
    const std::span<const std::uint32_t> places = index_.take(list_.edges, edge);
    if (!places.empty()) {
      change({~edge.from, ~edge.to});
      cuts_.push_back(edge);
    }
    list_.cut(edge, places);
  }

  void sort(const Op& /*op*/, std::uint32_t unit) { search(algorithm_, unit, no_node); }
  void reach(const Op& op, std::uint32_t unit) {
    search(Search::reach, unit, names_.known(op.word(0)));
  }

  void make_room(std::uint32_t edges) {
    if (list_.edge_count() + edges > most_edges) fail("a graph is limited to 500,000 edges");
    if (list_.gaps > list_.edge_count()) close_gaps();
  }

  void close_gaps() {
    if (list_.gaps == 0) return;
    list_.close_gaps();
    index_.clear();
  }

  // What was found in the graph as it was need not hold any more.
  void change(Edge token) {
    revision_ = mix(revision_ + (std::uint64_t{token.from} << 32 | token.to));
    grouped_ = false;
    shown_ = sorted_by_ = Search::none;
    kahn_.clear();
    dfs_.clear();
    reach_.clear();
  }

  void search(Search which, std::uint32_t unit, NodeId origin) {
    uses_lists_ ? search(lists_, which, unit, origin) : search(rows_, which, unit, origin);
  }

  template <class Graph>
  void search(Graph& graph, Search which, std::uint32_t unit, NodeId origin) {
    if (unit == 0) {
      close_gaps();
      if (!std::exchange(grouped_, true)) graph.build(list_.node_count, list_.edges);
      return;
    }
    shown_ = which;
    if (which != Search::reach) sorted_by_ = which;
    const auto go_on = [&](auto& searcher, auto... start_from) {
      if (unit == 1) return searcher.start(graph, start_from...);
      if (unit + 1 == search_units) return searcher.finish(graph);
      NodeId share = divided_up(list_.node_count, node_units);
      while (share > 0 && searcher.advance(graph)) --share;
    };
    if (which == Search::reach) return go_on(reach_, origin);
    which == Search::kahn ? go_on(kahn_) : go_on(dfs_);
  }

  [[nodiscard]] GraphView view(Search which) const {
    GraphView graph{names_,         *short_names_, resources_, *chart_,
                    names_.count(), list_.edges,   uses_lists_};
    if (loading_) graph.edges = given_;
    if (list_.gaps > 0) graph.edges = chart_->without_gaps(list_.edges);
    if (std::exchange(chart_->graph_key, revision_) != revision_) {
      chart_->survey = Survey(graph.nodes, graph.edges);
    }
    graph.target_of = [this](std::size_t i) -> const NodeId* {
      if (i >= list_.edges.size()) return nullptr;
      if (!grouped_) return &list_.edges[list_.gaps > 0 ? chart_->places[i] : i].to;
      const NodeId from = list_.edges[i].from;
      return &(uses_lists_ ? lists_.peek(from) : rows_.peek(from))[chart_->survey.slot[i]];
    };
    graph.search = which;
    if (which == Search::kahn) {
      graph.done = std::span(kahn_.order).first(kahn_.sorted);
      graph.queue = std::span(kahn_.order).subspan(kahn_.sorted);
      graph.in_degree = kahn_.in_degree;
      graph.level_ends = kahn_.level_ends;
      graph.trail = kahn_.trail;
      graph.cycle = kahn_.cycle;
    } else if (which == Search::dfs) {
      graph.done = std::span(dfs_.order).subspan(dfs_.unfilled);
      graph.stack = dfs_.stack;
      graph.cycle = dfs_.cycle;
      graph.marks = reinterpret_cast<const std::uint8_t*>(dfs_.visit.data());
    } else if (which == Search::reach) {
      graph.done = std::span(reach_.reached).first(reach_.expanded);
      graph.queue = std::span(reach_.reached).subspan(reach_.expanded);
      graph.marks = reinterpret_cast<const std::uint8_t*>(reach_.marked.data());
    }
    return graph;
  }

  Search algorithm_;
  bool uses_lists_;
  bool loading_;  // the data is drawn whole before it is all in memory
  Random random_;
  Names names_;
  std::vector<Edge> given_;
  std::vector<Resource> resources_;
  std::unique_ptr<Chart> chart_ = std::make_unique<Chart>();
  std::unique_ptr<ShortNames> short_names_ = std::make_unique<ShortNames>(names_);

  EdgeList<Probe> list_;
  EdgeIndex index_;
  NoteVector<Edge> cuts_;
  std::uint64_t revision_ = 1;  // a hash of the changes so far
  bool grouped_ = false;        // the rows or lists hold what the edge list does
  CompressedRows<Probe> rows_;
  AdjacencyLists<Probe> lists_;
  KahnSort<Probe> kahn_;
  DepthFirstSort<Probe> dfs_;
  Reach<Probe> reach_;
  Search shown_ = Search::none;
  Search sorted_by_ = Search::none;
};

}  // namespace

CACHEWALK_SCENE(KahnScene)

}  // namespace cachewalk
