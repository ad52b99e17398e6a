// A doubly linked list, as std::list is: each element in a node of its own,
// which points at its two neighbours.
//
// Inserting, erasing and sorting only rewrite pointers, so no element ever
// moves. But the address of the next node is known only once this one has
// been read, so a walk waits for each cache miss in turn.
#pragma once

#include "structures/sequences/container_element.hpp"

namespace cachewalk {

template <class T>
struct ListNode {
  ListNode* previous;
  ListNode* next;
  T element;
};

template <class T, class Probe>
class LinkedList {
 public:
  using Node = ListNode<T>;

  struct Iterator {
    Node* node = nullptr;

    T& operator*() const { return node->element; }
    void operator++() { node = probe.load(node->next); }
    bool operator==(const Iterator&) const = default;
  };
  static constexpr bool random_access = false;

  LinkedList() = default;
  LinkedList(const LinkedList&) = delete;
  LinkedList& operator=(const LinkedList&) = delete;
  ~LinkedList() {
    while (head_ != nullptr) destroy(std::exchange(head_, head_->next));
  }

  template <class... Arguments>
  void emplace(Iterator before, Arguments... arguments) {
    Node* const next = before.node;
    Node* const previous = probe.load(link_before(next));
    Node* const node = new (allocate_counted<Probe, Node>(1, "node"))
        Node{previous, next, T(arguments...)};
    probe.write(node, sizeof(Node));
    probe.store(link_after(previous), node);
    probe.store(link_before(next), node);
    ++size_;
    // mark: Node* const node = ...
    probe.step("link", node->element.value, &node->element, previous, next);
  }

  Iterator erase(Iterator doomed) {
    Node* const previous = probe.load(doomed.node->previous);
    Node* const next = probe.load(doomed.node->next);
    const std::int32_t value = doomed.node->element.value;
    probe.store(link_after(previous), next);
    probe.store(link_before(next), previous);
    destroy(doomed.node);
    --size_;
    // mark: link_after(previous) ...
    probe.step("unlink", value, 0, previous, next);
    return {next};
  }

  // Merge sort along the `next` links; then the way back is fixed.
  void sort() {
    Node* rest = head_;
    if (size_ > 0) head_ = take_sorted(rest, size_);
    tail_ = nullptr;
    for (Iterator it = begin(); it != end(); ++it) {
      probe.store(it.node->previous, std::exchange(tail_, it.node));
    }
    probe.step("sort", 0, 0);  // mark: take_sorted
  }

  [[nodiscard]] Iterator begin() const { return {head_}; }
  [[nodiscard]] Iterator end() const { return {}; }
  [[nodiscard]] std::uint32_t size() const { return size_; }

  // These two are for inspection.
  [[nodiscard]] const T* peek(Iterator it) const {
    const Node* node = head_;
    while (node != nullptr && node != it.node) node = node->next;
    return node != nullptr ? &node->element : nullptr;
  }

  template <class Visit>
  void inspect(Visit visit) const {
    for (const Node* node = head_; node != nullptr; node = node->next) {
      visit(node->element);
    }
  }

 private:
  Node*& link_after(Node* node) { return node ? node->next : head_; }
  Node*& link_before(Node* node) { return node ? node->previous : tail_; }

  static void destroy(Node* node) {
    node->~Node();
    probe.release(node);
  }

  // Takes `count` nodes off the front of `rest`, and returns them in order.
  static Node* take_sorted(Node*& rest, std::uint32_t count) {
    if (count == 1) {
      Node* const only = std::exchange(rest, probe.load(rest->next));
      probe.store(only->next, nullptr);
      return only;
    }
    Node* a = take_sorted(rest, count / 2);
    Node* b = take_sorted(rest, count - count / 2);
    Node* merged = nullptr;
    Node** link = &merged;
    while (a != nullptr && b != nullptr) {
      Node*& lesser = comes_before<Probe>(a->element, b->element) ? a : b;
      probe.store(*link, lesser);
      link = &lesser->next;
      lesser = probe.load(*link);
    }
    probe.store(*link, a != nullptr ? a : b);
    return merged;
  }

  static constexpr Probe probe{};
  Node* head_ = nullptr;
  Node* tail_ = nullptr;
  std::uint32_t size_ = 0;
};

}  // namespace cachewalk
