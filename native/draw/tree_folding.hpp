// The half of Tree that chooses which nodes show. Scenes use draw/tree.hpp.
#pragma once

#include "draw/tree.hpp"

namespace cachewalk {

// The least gaps between nodes.
inline constexpr float level_gap = 12;
inline constexpr float strip_gap = 8;
inline constexpr float sibling_gap = 4;  // a strip's nodes nearly touch

class TreeFolding {
 public:
  // Node 0 stands above the roots. So as a child or a sibling, 0 means none.
  struct Node : TreePlace {
    std::uint32_t above = 0;
    std::uint32_t first = 0;
    std::uint32_t next = 0;
    std::uint32_t slot = 0;   // among the children of `above`: its own, or its ancestor's
    std::uint32_t level = 0;  // from 1, counting only the nodes that show
    float width = 0;          // that it needs
    float interest = 0;
    bool forced = false;
    bool tried = false;
    bool folded = false;
    bool skips = false;  // ancestors are left out between it and `above`
  };
  struct Level {
    float nodes = 0;
    float strips = 0;
    float widest = 0;
  };

  TreeFolding(std::span<const TreeHandle> roots, const ChildrenOf& children_of,
              const TreeOptions& options)
      : roots_(roots), children_of_(children_of), options_(options) {}

  void choose(Rect area);
  [[nodiscard]] const TreeOptions& options() const { return options_; }

  std::vector<Node> nodes;
  std::vector<Level> levels;  // by Node::level
  std::uint32_t lanes = 0;    // the places taken across the tree, in every form but rows

 private:
  using Kind = TreeForm::Kind;
  using Path = std::vector<TreeHandle>;

  [[nodiscard]] std::vector<TreeHandle> children(TreeHandle node) const;
  [[nodiscard]] Path path_to(TreeHandle node) const;
  [[nodiscard]] std::uint32_t find(TreeHandle node) const;
  [[nodiscard]] bool is_forced(TreeHandle node) const;
  [[nodiscard]] std::uint32_t lanes_for(std::uint32_t above, std::uint32_t count) const;
  [[nodiscard]] bool has_room(std::uint32_t above, std::uint32_t count, float width) const;
  [[nodiscard]] float width_of(TreeHandle node) const;
  [[nodiscard]] std::uint32_t count_hidden(const Node& node) const;

  void measure(Rect area);
  void shorten_path();
  void try_with(std::size_t forced, bool with_also);
  std::uint32_t add(std::uint32_t above, std::uint32_t slot, TreeHandle node);
  std::uint32_t force(std::uint32_t above, const Path& path, std::uint32_t depth);
  void force_also(TreeHandle node);
  void unfold(std::uint32_t index);

  std::span<const TreeHandle> roots_;
  const ChildrenOf& children_of_;
  const TreeOptions& options_;
  Path path_;                        // from a root to the focus
  std::vector<std::uint32_t> kept_;  // the depths of those on it that show
  float width_ = 0;
  std::uint32_t most_levels_ = 1;
  std::uint32_t most_lanes_ = 1;
};

}  // namespace cachewalk
