// Why each step happens, with its own values.
#include "scenes/kahn/graph_view.hpp"

namespace cachewalk::graph_scene {
namespace {

// In pixels at 11 px: for one name, for a name in a long cycle, and for a whole cycle.
constexpr float name_room = 260;
constexpr float least_name_room = 64;
constexpr float cycle_room = 400;
constexpr const char* arrow = " → ";

std::string brief(const GraphView& graph, NodeId node, float room = name_room) {
  return without_marks(graph.short_names.within(node, room));
}

// As much of the cycle as there is room for, and always the edge that closes it.
std::string cycle_path(const GraphView& graph) {
  const std::span<const NodeId> cycle = graph.cycle;
  const float share = cycle_room / static_cast<float>(cycle.size() + 1) - text_width(arrow, 11);
  const float room = cycle_fits_caption(graph) ? cycle_room : std::max(share, least_name_room);
  const std::string end =
      cat(brief(graph, cycle.back(), room), arrow, brief(graph, cycle[0], room));
  std::string path;
  for (std::size_t i = 0; i + 1 < cycle.size(); ++i) {
    const std::string next = brief(graph, cycle[i], room) + arrow;
    const std::size_t left = cycle.size() - 1 - i;
    if (i > 1 && left > 1 && text_width(cat(path, next, end), 11) > cycle_room) {
      return cat(path, "(", grouped(left), " more)", arrow, end);
    }
    path += next;
  }
  return path + end;
}

class Captions {
 public:
  Captions(const GraphView& graph, const Step& step) : graph_(graph), step_(step) {}

  [[nodiscard]] std::string building() const {
    if (step_.is("start")) {
      if (graph_.nodes == 0)
        return "The graph is empty. The op edge A B says that A comes before B.";
      if (graph_.resources.empty()) {
        return "An arrow says that one node must come before another. Is there an order that obeys "
               "them all?";
      }
      return "Each box is a pass of a renderer, and an arrow says that one needs what another "
             "draws. In what order can they run?";
    }
    if (step_.is("load")) {
      return cat("The graph arrives as a plain list of pairs: ", bold(counted(number(1), "edge")),
                 " among ", bold(counted(number(0), "node")), ".");
    }
    if (step_.is("node")) return cat(name(0), " is added. No edge ties it to anything yet.");
    if (step_.is("edge")) {
      if (number(0) == number(1)) return cat(name(0), " now has an edge to itself.");
      return cat("An edge from ", name(0), " to ", name(1), " joins the list.");
    }
    if (step_.is("cut")) {
      if (number(2) == 0) return cat("No edge leads from ", name(0), " to ", name(1), ".");
      return cat(name(0), " no longer leads to ", name(1), ".");
    }
    if (!step_.is("build")) return {};
    return cat("So that a node's edges can be found at once, they are grouped by where they start",
               graph_.lists ? ": a block of memory for each node, behind a pointer."
                            : ": a row for each node, end to end in one array.");
  }

  [[nodiscard]] std::string kahn() const {
    if (step_.is("count")) {
      return cat("Each node counts the arrows that point at it. That is its ", bold("in-degree"),
                 ": how many things it is waiting for.");
    }
    if (step_.is("source")) {
      return cat("No arrow points at ", name(0), ", so it waits for nothing and joins the queue.");
    }
    if (step_.is("level")) {
      const std::string level = bold(cat("Level ", grouped(number(0))));
      if (number(1) == 1)
        return cat(level, " is ", listed(graph_.queue), " alone: nothing else is ready.");
      return cat(level, " is ", listed(graph_.queue),
                 ". None of them waits for another, so they could run in parallel.");
    }
    if (step_.is("pop")) {
      return cat(name(0), " is first in the queue, so it takes place ", grouped(graph_.done.size()),
                 " in the order. ",
                 number(1) == 0
                     ? "Nothing waits for it."
                     : cat("Next, its ", counted(number(1), "outgoing edge"), " will be removed."));
    }
    if (step_.is("remove-edge")) {
      return cat(name(1), " need not wait for ", name(0), " any more: its in-degree falls from ",
                 grouped(number(3) + 1), " to ", bold(grouped(number(3))), ".");
    }
    if (step_.is("ready")) {
      return cat(name(0), " was the last thing that ", name(1), " waited for, so ", name(1),
                 " joins the queue.");
    }
    if (step_.is("stuck")) {
      return cat("The queue is empty with ", bold(counted(number(0), "node")),
                 " left. Each waits for one that is left too, so there must be a cycle.");
    }
    if (!step_.is("walk-back")) return {};
    if (number(0) == number(1)) return cat(name(0), " waits for itself.");
    const bool again = std::ranges::count(graph_.trail, number(1)) > 0;
    return cat(name(0), " waits for ", name(1),
               again ? ", which the trail has already passed. That closes a cycle."
                     : ", so the trail goes back there.");
  }

  [[nodiscard]] std::string depth_first() const {
    if (step_.is("unmark")) {
      return "Depth-first search counts nothing. It marks every node unseen, and will fill the "
             "order from its end.";
    }
    if (step_.is("root")) {
      return cat("The stack is empty and ", name(0),
                 " is the first unseen node, so a search starts there.");
    }
    if (step_.is("descend")) {
      return cat(name(0), " cannot be placed until ", name(1), " is, so the search goes down to ",
                 name(1), ".");
    }
    if (step_.is("skip")) {
      return cat(name(1), " already has its place, so ", name(0), " is sure to come before it.");
    }
    if (step_.is("back-edge")) {
      return cat(name(0), " leads to ", name(1),
                 ", which is still on the stack. Such a back edge closes a cycle.");
    }
    if (!step_.is("finish")) return {};
    return cat(number(1) == 0 ? cat(name(0), " leads nowhere")
                              : cat("All that ", name(0), " leads to is placed"),
               ", so it takes the last free place: ", grouped(graph_.done_from() + 1), ".");
  }

  [[nodiscard]] std::string reach() const {
    if (step_.is("origin")) {
      return cat("Loading ", name(0), " loads all that it points at, and all that those point at.");
    }
    if (step_.is("expand")) {
      return cat(name(0), " is next in the queue, and has ",
                 number(1) == 0 ? "no edges" : counted(number(1), "edge"), " to follow.");
    }
    if (step_.is("pull-in")) {
      return cat(name(0), " points at ", name(1), ", which is new, so it is pulled in too.");
    }
    if (step_.is("known")) {
      return cat(name(0), " points at ", name(1), ", which is already in and costs nothing more.");
    }
    if (!step_.is("reached")) return {};
    if (number(1) == 1) return cat(name(0), " pulls in no other node.");
    return cat(name(0), " pulls in ", bold(counted(number(1) - 1, "other node")), ", so ",
               percent(number(1), number(2)), " of the graph is loaded with it.");
  }

  [[nodiscard]] std::string verdict() const {
    if (step_.is("sorted")) {
      if (graph_.nodes == 0) return "There are no nodes, so there is nothing to sort.";
      const std::size_t levels = graph_.level_ends.size();
      return cat("The order is complete, and every edge points forwards in it: ",
                 bold(counted(graph_.nodes, "node")),
                 levels == 0 ? "" : cat(" in ", bold(counted(levels, "level"))), ".");
    }
    if (!step_.is("cycle")) return {};
    const std::string path = bold(cycle_path(graph_));
    std::string text = cycle_fits_caption(graph_)
                           ? cat(path, " is a cycle, so no order exists.")
                           : cat("No order exists. A cycle runs through ",
                                 counted(graph_.cycle.size(), "node"), ": ", path, ".");
    const auto add = [&text](std::size_t count, const char* what) {
      if (count > 0) text += cat(" ", counted(count, "more node is", "more nodes are"), what);
    };
    add(graph_.count(Fate::cyclic) - graph_.cycle.size(), " on other cycles.");
    add(graph_.count(Fate::blocked), " stuck behind a cycle without being on one.");
    return text;
  }

 private:
  [[nodiscard]] std::uint32_t number(std::size_t i) const { return step_.value<std::uint32_t>(i); }
  [[nodiscard]] std::string name(std::size_t i) const { return bold(brief(graph_, number(i))); }

  [[nodiscard]] std::string listed(std::span<const NodeId> nodes) const {
    if (nodes.size() > 4) return bold(counted(nodes.size(), "node"));
    std::string text;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      text += list_joint(i, nodes.size());
      text += bold(brief(graph_, nodes[i]));
    }
    return text;
  }

  const GraphView& graph_;
  const Step& step_;
};

}  // namespace

bool cycle_fits_caption(const GraphView& graph) {
  float width = text_width(graph.names.label(graph.cycle[0]), 11);
  for (const NodeId node : graph.cycle) {
    width += text_width(graph.names.label(node), 11) + text_width(arrow, 11);
    if (width > cycle_room) return false;
  }
  return true;
}

std::string caption_of(const GraphView& graph, const Step& step) {
  const Captions captions(graph, step);
  return captions.building() + captions.kahn() + captions.depth_first() + captions.reach() +
         captions.verdict();
}

Focus::Focus(const Step& step) {
  const auto first = step.value<NodeId>(0);
  const auto second = step.value<NodeId>(1);
  if (step.is_any({"node", "source", "pop", "root", "finish", "origin", "expand"})) node = first;
  if (step.is_any({"remove-edge", "ready", "descend", "skip", "back-edge", "pull-in", "known"})) {
    slot = step.value<std::uint32_t>(2);
    followed = slot + 1;
  }
  if (slot != no_node || step.is("edge")) edge = {first, second};
  if (step.is("walk-back")) edge = {second, first};
  if (edge.from != no_node) node = second;
  if (step.is_any({"pop", "remove-edge", "ready", "expand", "pull-in", "known"})) emptying = first;
}

}  // namespace cachewalk::graph_scene
