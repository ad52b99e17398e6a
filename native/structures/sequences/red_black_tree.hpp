// A red-black tree (Guibas and Sedgewick, 1978), as std::multiset is: a
// binary search tree that keeps itself balanced by two rules.
//
//   1. A red node has no red child.
//   2. Every way down from the root passes equally many black nodes.
//
// So no way down is more than twice as long as another. Repairs recolour and
// rotate, which only rewrites pointers: no element ever moves.
#pragma once

#include "structures/sequences/container_element.hpp"

namespace cachewalk {

template <class T>
struct TreeNode {
  TreeNode* child[2];  // left: lesser values; right: the others
  TreeNode* parent;
  bool red;
  T element;
};

// Why a rotation is made.
enum class Rotation : std::uint8_t {
  straighten,
  split_reds,
  red_sibling,
  near_nephew,
  borrow_black,
};

template <class T, class Probe>
class RedBlackTree {
 public:
  using Node = TreeNode<T>;
  static constexpr int left = 0;
  static constexpr int right = 1;

  struct Iterator {
    Node* node = nullptr;

    T& operator*() const { return node->element; }
    // Down the right branch if there is one; else up, out of a left branch.
    void operator++() {
      if (Node* const after = child(node, right)) {
        node = leftmost(after);
        return;
      }
      while (parent(node) && side_of(node) == right) node = node->parent;
      node = node->parent;
    }
    bool operator==(const Iterator&) const = default;
  };
  static constexpr bool random_access = false;

  RedBlackTree() = default;
  RedBlackTree(const RedBlackTree&) = delete;
  RedBlackTree& operator=(const RedBlackTree&) = delete;
  ~RedBlackTree() { destroy_all(root_); }

  [[nodiscard]] Iterator find(std::int32_t value) const {
    Node* node = root_;
    while (node != nullptr && probe.load(node->element.value) != value) {
      node = child(node, descend(node, value));
    }
    if (node != nullptr) probe.count(ContainerCounter::comparisons);
    return {node};
  }

  // The value decides the place, so the position is only a hint.
  template <class... Arguments>
  void emplace(Iterator /*hint*/, std::int32_t value, Arguments... rest) {
    Node* above = nullptr;
    int side = left;
    for (Node* at = root_; at != nullptr; at = child(at, side)) {
      above = at;
      side = descend(at, value);
    }
    Node* const node = new (allocate_counted<Probe, Node>(1, "node"))
        Node{{}, above, above != nullptr, T(value, rest...)};
    probe.write(node, sizeof(Node));
    probe.store(above != nullptr ? above->child[side] : root_, node);
    ++size_;
    // mark: Node* const node = ...
    probe.step("attach", value, &node->element, above, side);
    repair_red_pair(node);
  }

  Iterator erase(Iterator doomed) {
    Node* const node = doomed.node;
    const std::int32_t value = node->element.value;
    Iterator next = doomed;
    ++next;
    // Only a node with at most one child can leave its place. If this one
    // has two, its successor leaves, and then takes over from it.
    const bool full = child(node, left) && child(node, right);
    Node* const leaver = full ? next.node : node;
    Node* const orphan = child(leaver, child(leaver, left) ? left : right);
    const bool lost_black = !is_red(leaver);
    Node* above = parent(leaver);
    replace(leaver, orphan);
    if (full) {
      if (above == node) above = leaver;
      replace(node, leaver);
      adopt(leaver, left, child(node, left));
      adopt(leaver, right, child(node, right));
      probe.store(leaver->red, is_red(node));
    }
    destroy(node);
    --size_;
    const T* const heir = full ? &leaver->element : nullptr;
    // mark: replace(leaver, orphan) ...
    probe.step("detach", value, heir, lost_black && size_ > 0);
    if (lost_black) repair_missing_black(orphan, above);
    return next;
  }

  void sort() { probe.step("sort", 0, 0); }  // it always is

  [[nodiscard]] Iterator begin() const { return {leftmost(root_)}; }
  [[nodiscard]] Iterator end() const { return {}; }
  [[nodiscard]] std::uint32_t size() const { return size_; }

  // These three are for inspection.
  [[nodiscard]] const Node* root() const { return root_; }

  [[nodiscard]] const T* peek(Iterator it) const {
    const T* found = nullptr;
    walk(root_, [&](const Node* node) {
      if (node == it.node) found = &node->element;
    });
    return found;
  }

  template <class Visit>
  void inspect(Visit visit) const {
    walk(root_, [&](const Node* node) { visit(node->element); });
  }

 private:
  static int descend(const Node* node, std::int32_t value) {
    probe.count(ContainerCounter::comparisons);
    const int side = value < probe.load(node->element.value) ? left : right;
    probe.step("descend", value, &node->element, side);
    return side;
  }

  // Rule 1 may be broken: `node` is red, and its parent may be too.
  void repair_red_pair(Node* node) {
    while (is_red(parent(node))) {
      Node* above = node->parent;
      Node* const grand = parent(above);
      Node* const uncle = child(grand, 1 - side_of(above));
      if (!is_red(uncle)) {
        if (side_of(node) != side_of(above)) {
          lift(node, Rotation::straighten);
          above = node;
        }
        probe.store(above->red, false);
        probe.store(grand->red, true);
        lift(above, Rotation::split_reds);
        return;
      }
      probe.store(above->red, false);
      probe.store(uncle->red, false);
      probe.store(grand->red, grand != root_);
      // mark: above->red, false ...
      probe.step("recolour", node->element.value, &grand->element, grand);
      node = grand;
      if (!node->red) return;
    }
  }

  // Rule 2 is broken: the ways through `node`, which may be null, lack one
  // black.
  void repair_missing_black(Node* node, Node* above) {
    while (above != nullptr && !is_red(node)) {
      const int near = child(above, left) == node ? left : right;
      const int far = 1 - near;
      Node* sibling = child(above, far);
      if (is_red(sibling)) {
        swap_colours(sibling, above);
        lift(sibling, Rotation::red_sibling);
        sibling = child(above, far);
      }
      if (!is_red(child(sibling, far)) && is_red(child(sibling, near))) {
        swap_colours(sibling, sibling->child[near]);
        lift(sibling->child[near], Rotation::near_nephew);
        sibling = child(above, far);
      }
      if (is_red(child(sibling, far))) {
        swap_colours(sibling, above);
        probe.store(sibling->child[far]->red, false);
        lift(sibling, Rotation::borrow_black);
        return;
      }
      probe.store(sibling->red, true);
      probe.step("redden", above->element.value, &sibling->element, above);
      node = above;
      above = parent(node);
    }
    if (!is_red(node)) return;
    probe.store(node->red, false);
    probe.step("blacken", node->element.value, &node->element);
  }

  // A rotation: `node` rises above its parent, and hands it the branch that
  // lies between the two. The order of the values is kept.
  void lift(Node* node, Rotation why) {
    Node* const sinker = parent(node);
    const int side = side_of(node);
    adopt(sinker, side, child(node, 1 - side));
    replace(sinker, node);
    adopt(node, 1 - side, sinker);
    probe.count(ContainerCounter::rotations);
    // mark: adopt(sinker ...
    probe.step("rotate", sinker->element.value, &node->element, side, why);
  }

  void replace(Node* old, Node* heir) {
    Node* const above = parent(old);
    probe.store(above != nullptr ? above->child[side_of(old)] : root_, heir);
    if (heir != nullptr) probe.store(heir->parent, above);
  }

  static void adopt(Node* above, int side, Node* below) {
    probe.store(above->child[side], below);
    if (below != nullptr) probe.store(below->parent, above);
  }

  static void swap_colours(Node* a, Node* b) {
    const bool red = is_red(a);
    probe.store(a->red, is_red(b));
    probe.store(b->red, red);
  }

  static Node* parent(const Node* node) { return probe.load(node->parent); }
  static Node* child(const Node* node, int side) {
    return probe.load(node->child[side]);
  }
  static int side_of(const Node* node) {
    return child(node->parent, left) == node ? left : right;
  }
  static bool is_red(const Node* node) {
    return node != nullptr && probe.load(node->red);
  }
  static Node* leftmost(Node* node) {
    while (node != nullptr && child(node, left)) node = node->child[left];
    return node;
  }

  template <class Visit>
  static void walk(const Node* node, const Visit& visit) {
    for (; node != nullptr; node = node->child[right]) {
      walk(node->child[left], visit);
      visit(node);
    }
  }

  static void destroy(Node* node) {
    node->~Node();
    probe.release(node);
  }
  static void destroy_all(Node* node) {
    if (node == nullptr) return;
    for (Node* const below : node->child) destroy_all(below);
    destroy(node);
  }

  static constexpr Probe probe{};
  Node* root_ = nullptr;
  std::uint32_t size_ = 0;
};

}  // namespace cachewalk
