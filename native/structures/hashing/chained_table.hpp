// Separate chaining, which the rules for std::unordered_map call for: each
// key has a heap node of its own, and a bucket points to a list of them.
//
// Invariant: a node is in the list of its hash's bucket. Nodes never move,
// so pointers to them outlive a rehash; the price is a load for every link.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "structures/hashing/hashing.hpp"

namespace cachewalk {

template <class Key, class Value>
struct ChainNode {
  ChainNode* next;
  Value value;
  Key key;
};

template <class Key, class Value, class Keys, class Probe>
class ChainedTable {
 public:
  using Node = ChainNode<Key, Value>;

  explicit ChainedTable(BucketCount slots, Keys keys = {})
      : heads_(allocate_heads(slots.count())), slots_(slots), keys_(keys) {}
  ChainedTable(const ChainedTable&) = delete;
  ChainedTable& operator=(const ChainedTable&) = delete;
  ~ChainedTable() {
    for (Node* node : buckets()) {
      while (node != nullptr) probe.release(std::exchange(node, node->next));
    }
    probe.release(heads_);
  }

  Insertion insert(Key key, Value value) {
    const std::uint64_t hash = keys_.hash(key);
    const Search at = search(key, hash);
    if (*at.link != nullptr) {
      probe.step("present", key, at.bucket, at.depth);
      return Insertion::present;
    }
    while (size_ >= slots_.room()) grow(key);
    ++size_;
    Node* const node = probe.template allocate<Node>(1, "node");
    probe.store(node->key, key);
    probe.store(node->value, value);
    push_front(node, hash);
    return Insertion::added;
  }

  const Node* find(Key key) const {
    const Search at = search(key, keys_.hash(key));
    if (*at.link == nullptr) {
      report_absent(key, at);
      return nullptr;
    }
    probe.read(&(*at.link)->value, sizeof(Value));
    probe.step("found", key, at.bucket, at.depth);
    return *at.link;
  }

  bool erase(Key key) {
    const Search at = search(key, keys_.hash(key));
    Node* const node = *at.link;
    if (node == nullptr) {
      report_absent(key, at);
      return false;
    }
    --size_;
    probe.store(*at.link, probe.load(node->next));
    probe.release(node);
    probe.step("unlink", key, at.bucket, at.depth);  // mark: store(*at.link ...
    return true;
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::span<Node* const> buckets() const {
    return {heads_, slots_.count()};
  }

 private:
  struct Search {
    Node** link;  // points to the key's node, or to null

    std::uint32_t bucket;  // probe only
    std::uint32_t depth;   // probe only
  };

  static Node** allocate_heads(std::uint32_t count) {
    Node** const heads = probe.template allocate<Node*>(count, "heads", 64);
    for (std::uint32_t i = 0; i < count; ++i) probe.store(heads[i], nullptr);
    return heads;
  }

  Search search(Key key, std::uint64_t hash) const {
    const std::uint32_t bucket = slots_.home(hash);
    probe.step("home", key, bucket, 0, hash);
    Search at{&heads_[bucket]};
    at.bucket = bucket;  // probe only
    while (Node* const node = probe.load(*at.link)) {
      probe.count(HashCounter::probes);
      if (keys_.equal(probe.load(node->key), key)) return at;
      probe.step("probe", key, bucket, at.depth);
      at.link = &node->next;
      ++at.depth;  // probe only
    }
    probe.count(HashCounter::probes);  // the null that ends the list
    return at;
  }

  void report_absent(Key key, Search at) const {
    // mark: while (Node* const node = probe.load(*at
    probe.step("absent", key, at.bucket, at.depth);
  }

  void push_front(Node* node, std::uint64_t hash) {
    const std::uint32_t bucket = slots_.home(hash);
    probe.store(node->next, probe.load(heads_[bucket]));
    probe.store(heads_[bucket], node);
    probe.step("link", node->key, bucket, 0);  // mark: store(node->next ...
  }

  void grow(Key waiting) {
    const std::span<Node*> old{heads_, slots_.count()};
    slots_ = slots_.doubled();
    heads_ = allocate_heads(slots_.count());
    retiring = old;
    probe.step("grow", waiting, old.size());
    for (Node*& head : old) {
      while (Node* const node = probe.load(head)) {
        probe.count(HashCounter::probes);
        const std::uint64_t hash = keys_.hash(probe.load(node->key));
        probe.store(head, probe.load(node->next));
        push_front(node, hash);
      }
    }
    retiring = {};
    probe.release(old.data());
    probe.step("grown", waiting);
  }

  static constexpr Probe probe{};
  Node** heads_;
  BucketCount slots_;
  std::uint32_t size_ = 0;
  Keys keys_;

 public:
  // While growing: the old buckets, with the nodes not yet moved.
  std::span<Node* const> retiring;  // probe only
};

}  // namespace cachewalk
