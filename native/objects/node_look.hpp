// How one node is drawn: a frame around its data, with a small cell for each link.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "objects/easel.hpp"
#include "objects/node_graph.hpp"

namespace cachewalk::picture {

class NodeLook {
 public:
  enum class Links : std::uint8_t {
    beside,   // the way forward at the right, and the way back at the left
    beneath,  // a strip of those that lead forward
    hidden,
  };
  struct Socket {
    const Link* link;
    Rect rect;
  };

  // `focus` may be none. With `label_characters`, each node begins with a label.
  NodeLook(const Viewing& viewing, const NodeGraph& graph, const Exhibit& exhibit, Links links,
           std::uint32_t focus, std::size_t label_characters = 0);

  [[nodiscard]] Point size(float scale) const;
  // Less than the size's, if the node has slots that are not in use.
  [[nodiscard]] float width_of(const Node& node, float scale) const;
  // Returns the cells of its links.
  std::vector<Socket> draw(Easel& easel, const Node& node, Rect rect, float scale,
                           std::string_view label = {}) const;
  [[nodiscard]] std::vector<Leaf> key() const;

 private:
  struct Face {
    std::vector<Leaf> data;  // as much as fits
    std::vector<std::size_t> characters;
    bool hides_data = false;
  };

  [[nodiscard]] const Face& face_of(const Node& node) const;
  // The slots at the end of its data that are not in use, which are drawn narrow.
  [[nodiscard]] std::size_t spare_slots(const Node& node) const;
  void draw_data(Easel& easel, const Node& node, Rect rect, float scale) const;
  void draw_frame(Easel& easel, const Node& node, Rect rect, float scale) const;

  const Viewing& viewing_;
  const Exhibit& exhibit_;
  Links links_;
  std::size_t label_characters_;
  std::map<const NodeKind*, Face> faces_;
  const NodeKind* first_kind_;
  std::size_t most_links_ = 0;
  bool is_mixed_ = false;  // the nodes are of several types, and say which
};

// The cell of the edge's link, if it has one.
std::optional<Rect> socket_of(const std::vector<NodeLook::Socket>& sockets, const Edge& edge);

// One way of laying a graph's nodes out.
class NodeLayout {
 public:
  NodeLayout() = default;
  NodeLayout(const NodeLayout&) = delete;
  NodeLayout& operator=(const NodeLayout&) = delete;
  virtual ~NodeLayout() = default;

  [[nodiscard]] virtual Extent measure(float width, float scale) const = 0;
  virtual void draw(Easel& easel, Rect area, float scale) = 0;
  [[nodiscard]] virtual const NodeLook& look() const = 0;
};

struct NodeScene {
  const Viewing& viewing;
  NodeGraph& graph;
  Exhibit& exhibit;
  std::vector<std::uint32_t> focus;  // the nodes of its trail, in that order

  [[nodiscard]] std::uint32_t first_focus() const { return focus.empty() ? no_node : focus[0]; }
};

// Leaves an edge to the arrows that are drawn last.
void defer_edge(Easel& easel, const NodeScene& scene, const Node& node, const Edge& edge,
                Rect from);
std::uint64_t identity_of_edge(const Node& node, const Edge& edge);

std::unique_ptr<NodeLayout> make_list_layout(const NodeScene& scene);
std::unique_ptr<NodeLayout> make_tree_layout(const NodeScene& scene);
std::unique_ptr<NodeLayout> make_ring_layout(const NodeScene& scene);

}  // namespace cachewalk::picture
