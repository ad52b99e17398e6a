// A tree of any size. It shows the path to the focus and as much else as fits, and folds the rest
// into stubs that count what they hide:
//
//   const Tree tree(canvas, area, root, children_of, {.focus = node, .parent_of = parent_of});
//   for (const TreePlace& place : tree) draw_tile(canvas, place.rect, role).label(…place.node…);
//
// Nothing moves while the focus goes to nodes that already show with their children. The work is in
// proportion to the nodes that show, their children and the focus's depth. The functions may
// describe a broken tree, even one with a cycle.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "draw/links.hpp"
#include "draw/looks.hpp"

namespace cachewalk {

using TreeHandle = std::uint64_t;  // an address, an index, or whatever else tells nodes apart
inline constexpr TreeHandle nil_handle = ~TreeHandle{0};

inline TreeHandle handle_of(const void* node) {
  return node == nullptr ? nil_handle : reinterpret_cast<std::uintptr_t>(node);
}

// In order. A missing child, such as the left one of a binary node, may be `nil_handle`.
using ChildrenOf = std::function<std::vector<TreeHandle>(TreeHandle)>;

class TreeFolding;

// These are objects so that a module holds the code of only those forms that its scene names.
struct TreeForm {
  // Downwards, with siblings side by side in a strip. It holds the most.
  static const TreeForm rows;
  // Downwards, and in order from left to right, so that a rotation moves nodes only vertically.
  static const TreeForm binary;
  // To the right, for nodes with names.
  static const TreeForm columns;
  // Indented, for names in a tree that is too deep for columns.
  static const TreeForm list;

  enum class Kind : std::uint8_t { rows, binary, columns, list };

  Kind kind;
  float (*draw)(Canvas&, Rect, TreeFolding&);  // returns Tree::under

  bool operator==(const TreeForm&) const = default;
  [[nodiscard]] bool is_sideways() const { return kind >= Kind::columns; }
};

struct TreePlace {
  TreeHandle node = nil_handle;
  TreeHandle parent = nil_handle;  // the nearest ancestor that shows
  Rect rect;
  std::uint32_t depth = 0;
  std::uint32_t hidden = 0;  // the nodes in its stub, counted up to `most_counted`
  bool on_path = false;      // it is the focus, or an ancestor of it

  static constexpr std::uint32_t most_counted = 100;
};

struct TreeOptions {
  TreeForm form = TreeForm::rows;
  TreeHandle focus = nil_handle;
  std::vector<TreeHandle> also;  // these show too, unless the room is very small
  // `nil_handle` for a root. Without it, the focus is looked for among the 10,000 highest nodes.
  std::function<TreeHandle(TreeHandle)> parent_of;
  // Within a level, the higher unfold first. At 0 a node stays folded, unless the focus is below
  // it.
  std::function<float(TreeHandle)> interest_of;
  // For rows and lists: the width that a node needs, if that may be more than `narrowest`.
  std::function<float(TreeHandle)> width_of;
  // The role, width and identity of the edge up from a node; by default the path is in the accent.
  // A strip has one edge: that of its node on the path, or else of its first.
  std::function<LinkStyle(const TreePlace&)> edge_of;
  float narrowest = 30;  // of a node
  float widest = 68;
  float lowest = 18;
  float highest = 32;
  float longest_step = 64;         // from one level to the next; in a list, the indent
  std::uint32_t least_levels = 1;  // room is kept for so many, so that a growing tree keeps still
};

// The edges and the stubs are drawn as it is made; the scene draws the nodes.
class Tree {
 public:
  Tree(Canvas& canvas, Rect area, std::span<const TreeHandle> roots, const ChildrenOf& children_of,
       const TreeOptions& options);
  Tree(Canvas& canvas, Rect area, TreeHandle root, const ChildrenOf& children_of,
       const TreeOptions& options)
      : Tree(canvas, area, std::span(&root, 1), children_of, options) {}

  // A parent comes before its children.
  [[nodiscard]] auto begin() const { return places_.begin(); }
  [[nodiscard]] auto end() const { return places_.end(); }
  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] std::optional<Rect> at(TreeHandle node) const;
  // In rows, the height under each node that no slanting edge crosses. A stub lies there.
  [[nodiscard]] float under() const { return under_; }

 private:
  std::vector<TreePlace> places_;
  float under_ = 0;
};

}  // namespace cachewalk
