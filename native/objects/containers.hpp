// The standard containers, read from their own bytes: their elements, and their insides.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "objects/library.hpp"
#include "objects/world.hpp"

namespace cachewalk {

struct Item {
  Value value;  // the element, a set's key, or what a map's key leads to
  Value key;    // has a type only in a map
  Value node;   // has a type only in a list, a tree or a hash table
};

struct DequeMap {
  std::uint64_t address = 0;     // of an array of pointers to blocks
  std::uint32_t slots = 0;       // its length
  std::uint32_t first = 0;       // the first slot in use
  std::uint32_t used = 0;        // how many are
  std::uint32_t block_size = 0;  // in elements
  std::uint64_t start = 0;       // of element 0, in elements from the start of the first block
};

struct SharedCounts {
  std::uint64_t control = 0;  // the address of the control block
  std::int64_t owners = 0;    // shared_ptrs
  std::int64_t watchers = 0;  // weak_ptrs
};

// Any value can be made one; its kind is `none` unless it has elements. A plain array is an
// `array`. A stack, a queue or a priority_queue is the container inside it. An optional, a variant
// or a smart pointer has one element or none; a unique_ptr<T[]> has those of its block.
class Container {
 public:
  Container(const World& world, const Value& value);

  explicit operator bool() const { return kind_ != LibraryKind::none; }
  [[nodiscard]] LibraryKind kind() const { return kind_; }
  [[nodiscard]] const Value& value() const { return value_; }  // inside any adaptor
  [[nodiscard]] bool is_heap() const { return is_heap_; }      // a priority_queue
  [[nodiscard]] bool is_map() const { return key_type_ != nullptr; }
  // An optional, a variant or a smart pointer to one object.
  [[nodiscard]] bool is_single() const { return is_single_; }
  // False if its fields contradict each other, as before it is built. It then has no elements.
  [[nodiscard]] bool is_sound() const { return is_sound_; }

  // A forward_list is counted, up to `most_counted`.
  [[nodiscard]] std::uint64_t size() const;
  // What a vector, a string or a deque has room for; the size of any other.
  [[nodiscard]] std::uint64_t capacity() const;
  [[nodiscard]] const Type* element_type() const { return element_type_; }  // of Item::value
  [[nodiscard]] const Type* key_type() const { return key_type_; }
  [[nodiscard]] const Type* node_type() const { return node_type_; }

  // At most `most` elements from number `first` on, in its own order, while `visit` returns true.
  // It stops early at a broken link. Nodes are walked to reach `first`.
  void each(std::uint64_t first, std::uint64_t most,
            const std::function<bool(const Item&)>& visit) const;
  [[nodiscard]] std::vector<Item> items(std::uint64_t most, std::uint64_t first = 0) const;
  // The number of the element that holds `address`, where elements lie in a buffer or in blocks.
  [[nodiscard]] std::optional<std::uint64_t> index_at(std::uint64_t address) const;

  // Where the elements lie side by side, or the words of a bit_vector, or the buckets; else 0.
  [[nodiscard]] std::uint64_t buffer() const { return buffer_; }
  // A string whose characters are inside it.
  [[nodiscard]] bool is_short() const { return is_short_; }
  // Of a string or a string_view of char.
  [[nodiscard]] std::optional<std::string_view> text() const;

  [[nodiscard]] DequeMap deque_map() const;
  [[nodiscard]] std::uint64_t deque_block(std::uint32_t slot) const;  // its address

  // The address, inside the container, that links lead to as if it were a node: a list's sentinel,
  // a tree's end, or what comes before the first node of a hash table or a forward_list.
  [[nodiscard]] std::uint64_t sentinel() const;
  // The node at `address`; it has no type for null, the sentinel, or memory that does not exist.
  [[nodiscard]] Value node_at(std::uint64_t address) const;
  // Whether the node is one of a tree's or a hash table's. It does not look at all the others.
  [[nodiscard]] bool has_node(const Value& node) const;
  [[nodiscard]] Value root() const;

  [[nodiscard]] std::uint64_t bucket_count() const;
  // A bucket is null, or points to the node before its first, which may be the sentinel.
  [[nodiscard]] Value bucket(std::uint64_t index) const;
  [[nodiscard]] std::uint64_t bucket_of(const Value& node) const;
  [[nodiscard]] std::vector<Item> bucket_items(std::uint64_t index, std::uint64_t most) const;

  // Of a shared_ptr or a weak_ptr that has a control block.
  [[nodiscard]] std::optional<SharedCounts> counts() const;

  static constexpr std::uint64_t most_counted = 100'000;

 private:
  void read();
  void read_flexible();
  void read_string();
  void read_deque();
  void read_nodes();
  void read_choice();
  void read_smart_pointer();
  [[nodiscard]] std::uint64_t number(std::string_view field) const;
  [[nodiscard]] Value at(std::uint64_t index) const;
  [[nodiscard]] Value next_node(const Value& node) const;

  const World* world_;
  Value value_;
  LibraryKind kind_ = LibraryKind::none;
  bool is_heap_ = false;
  bool is_single_ = false;
  bool is_sound_ = false;
  bool is_short_ = false;
  const Type* element_type_ = nullptr;
  const Type* key_type_ = nullptr;
  const Type* node_type_ = nullptr;
  std::uint64_t size_ = 0;
  std::uint64_t capacity_ = 0;
  std::uint64_t buffer_ = 0;
  const std::uint8_t* elements_ = nullptr;  // where they lie side by side
  DequeMap map_;
};

// What a node of a list, a tree or a hash table holds.
Item item_of(const Value& node);

// What an iterator is at. It has no value at the end of a list, a tree or a hash table; the end of
// a vector cannot be told from an element.
Item item_under(const World& world, const Value& iterator);

// Whether a std::function has nothing to call.
bool is_empty_function(const World& world, const Value& function);

}  // namespace cachewalk
