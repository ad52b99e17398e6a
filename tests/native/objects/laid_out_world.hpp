// A world whose bytes a test lays out word by word, and libc++'s types as wasm32's DWARF has them.
#pragma once

#include <cstring>
#include <map>
#include <vector>

#include "objects/world.hpp"

namespace cachewalk {

class LaidOutWorld final : public World {
 public:
  using Words = std::vector<std::uint32_t>;

  static constexpr std::uint32_t stack_start = 0x100;
  static constexpr std::uint32_t heap_start = 0x1000;

  std::uint32_t allocate(const Words& words, const Type* type = nullptr) {
    const std::uint32_t address = heap_top_;
    const auto size = static_cast<std::uint32_t>(4 * words.size());
    heap_top_ += (size + 31) / 16 * 16;
    blocks[address] = {address, size, type, &memory.at(address)};
    write(address, words);
    return address;
  }
  // In the innermost frame.
  Value declare(const char* name, const Type* type, const Words& words = {}) {
    const Value value{type, stack_top_, &memory.at(stack_top_)};
    write(stack_top_, words);
    stack_top_ += (type->size + 3) / 4 * 4;
    frames.back().variables.push_back({name, value});
    return value;
  }
  void call() { frames.push_back({.depth = depth() + 1}); }
  void write(std::uint64_t address, const Words& words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      std::memcpy(&memory.at(address + 4 * i), &words[i], 4);
    }
  }
  [[nodiscard]] std::uint32_t stack_top() const { return stack_top_; }

  [[nodiscard]] std::uint32_t depth() const override {
    return static_cast<std::uint32_t>(frames.size());
  }
  [[nodiscard]] Frame frame(std::uint32_t depth) const override { return frames.at(depth - 1); }
  [[nodiscard]] std::vector<Variable> globals() const override { return {}; }
  [[nodiscard]] std::optional<Block> block_at(std::uint64_t address) const override {
    const auto next = blocks.upper_bound(address);
    if (next == blocks.begin()) return std::nullopt;
    const Block& block = std::prev(next)->second;
    return address - block.address < block.size ? std::optional(block) : std::nullopt;
  }
  [[nodiscard]] std::uint32_t live_blocks() const override {
    return static_cast<std::uint32_t>(blocks.size());
  }
  void each_block(const std::function<bool(const Block&)>& visit) const override {
    for (const auto& [address, block] : blocks) {
      if (!visit(block)) return;
    }
  }
  [[nodiscard]] const std::uint8_t* bytes_at(std::uint64_t address,
                                             std::uint64_t size) const override {
    ++reads;
    const bool exists = address >= stack_start && address < memory.size();
    return exists && size <= memory.size() - address ? &memory[address] : nullptr;
  }
  [[nodiscard]] bool was_written(std::uint64_t, std::uint64_t) const override { return false; }
  [[nodiscard]] Wear wear_at(std::uint64_t) const override { return {}; }

  std::vector<std::uint8_t> memory = std::vector<std::uint8_t>(0x3000);
  std::map<std::uint64_t, Block> blocks;
  std::vector<Frame> frames{{.depth = 1}};
  mutable std::uint64_t reads = 0;

 private:
  std::uint32_t stack_top_ = stack_start;
  std::uint32_t heap_top_ = heap_start;
};

// Each element type is aligned to at most 4 bytes.
class LibcxxTypes {
 public:
  LibcxxTypes() = default;
  LibcxxTypes(const LibcxxTypes&) = delete;
  LibcxxTypes& operator=(const LibcxxTypes&) = delete;

  std::vector<Type> all = with_room();
  const Type* integer = add({"int", 4, {}, TypeKind::signed_integer});
  const Type* count = add({"unsigned long", 4, {}, TypeKind::unsigned_integer});
  const Type* character = add({"char", 1, {}, TypeKind::text});
  const Type* real = add({"float", 4, {}, TypeKind::real});
  const Type* boolean =
      add({"bool", 1, {}, TypeKind::unsigned_integer, {}, {}, Type::Form::boolean});

  Type* add(const Type& type) { return &all.emplace_back(type); }
  Type* record(const char* name, std::uint32_t size, const std::vector<Field>& fields) {
    return add({name, size, fields});
  }
  Type* library(const char* family, std::uint32_t size, const std::vector<Field>& fields,
                const std::vector<const Type*>& arguments = {}) {
    return add({.name = family + 5,
                .size = size,
                .fields = fields,
                .family = family,
                .arguments = arguments});
  }
  const Type* pointer(const Type* to) { return add({"pointer", 4, {}, TypeKind::pointer, to}); }
  const Type* array(const Type* of, std::uint32_t length) {
    return add({"array", of->size * length, {}, TypeKind::array, of});
  }

  const Type* vector(const Type* of) {
    const Type* const place = pointer(of);
    return library("std::vector", 12,
                   {{"__begin_", 0, place},
                    {"__end_", 4, place},
                    {"__cap_", 8, place},
                    {"__alloc_", 0, allocator(of)}});
  }
  const Type* bit_vector() {
    return library("std::vector", 12,
                   {{"__begin_", 0, pointer(count)}, {"__size_", 4, count}, {"__cap_", 8, count}});
  }
  const Type* string() {
    const Field flag{"__is_long_", 11, count, 7, 1};
    const Type* const inside = record(
        "__short", 12, {{"__data_", 0, array(character, 11)}, {"__size_", 11, count, 0, 7}, flag});
    const Type* const outside = record("__long", 12,
                                       {{"__data_", 0, pointer(character)},
                                        {"__size_", 4, count},
                                        {"__cap_", 8, count, 0, 31},
                                        flag});
    return library("std::basic_string", 12,
                   {{"__rep_", 0, record("__rep", 12, {{"__s", 0, inside}, {"__l", 0, outside}})}});
  }
  const Type* span(const Type* of) {
    return library("std::span", 8, {{"__data_", 0, pointer(of)}, {"__size_", 4, count}});
  }
  const Type* deque(const Type* of) {
    const Type* const slot = pointer(pointer(of));
    const Type* const map = record(
        "__split_buffer", 16,
        {{"__first_", 0, slot}, {"__begin_", 4, slot}, {"__end_", 8, slot}, {"__cap_", 12, slot}});
    return library("std::deque", 24,
                   {{"__map_", 0, map}, {"__start_", 16, count}, {"__size_", 20, count}});
  }
  const Type* list(const Type* of) {
    Type* const base = library("std::__list_node_base", 8, {});
    base->fields = {{"__prev_", 0, pointer(base)}, {"__next_", 4, pointer(base)}};
    library("std::__list_node", 8 + of->size, {{"", 0, base}, {"__value_", 8, of}}, {of});
    return library("std::list", 12, {{"__end_", 0, base}, {"__size_", 8, count}});
  }
  const Type* forward_list(const Type* of) {
    Type* const node = library("std::__forward_list_node", 4 + of->size, {}, {of});
    const Type* const base = record("__forward_begin_node", 4, {{"__next_", 0, pointer(node)}});
    node->fields = {{"", 0, base}, {"__value_", 4, of}};
    return library("std::forward_list", 4, {{"__before_begin_", 0, base}});
  }
  const Type* pair(const Type* first, const Type* second) {
    return library("std::pair", first->size + second->size,
                   {{"first", 0, first}, {"second", first->size, second}});
  }
  const Type* map(const Type* key, const Type* value) {
    const Type* const link = pointer(record("__tree_node_base", 16, {}));
    const Type* const end = record("__tree_end_node", 4, {{"__left_", 0, link}});
    const Type* const held = pair(key, value);
    const Type* const node = library("std::__tree_node", 16 + held->size,
                                     {{"", 0, end},
                                      {"__right_", 4, link},
                                      {"__parent_", 8, link},
                                      {"__is_black_", 12, boolean},
                                      {"__value_", 16, held}},
                                     {library("std::__value_type", 0, {})});
    const Type* const tree = record("__tree", 12,
                                    {{"__begin_node_", 0, link},
                                     {"__end_node_", 4, end},
                                     {"__node_alloc_", 0, allocator(node)},
                                     {"__size_", 8, count}});
    return library("std::map", 12, {{"__tree_", 0, tree}});
  }
  const Type* unordered_set(const Type* of) {
    Type* const base = library("std::__hash_node_base", 4, {});
    const Type* const link = pointer(base);
    base->fields = {{"__next_", 0, link}};
    library("std::__hash_node", 8 + of->size,
            {{"", 0, base}, {"__hash_", 4, count}, {"__value_", 8, of}}, {of});
    const Type* const deleter = record("__bucket_list_deallocator", 4, {{"__size_", 0, count}});
    const Type* const buckets =
        record("unique_ptr", 8, {{"__ptr_", 0, pointer(link)}, {"__deleter_", 4, deleter}});
    const Type* const table = record("__hash_table", 20,
                                     {{"__bucket_list_", 0, buckets},
                                      {"__first_node_", 8, base},
                                      {"__size_", 12, count},
                                      {"__max_load_factor_", 16, real}});
    return library("std::unordered_set", 20, {{"__table_", 0, table}});
  }
  const Type* optional(const Type* of) {
    return library("std::optional", of->size + 4,
                   {{"__val_", 0, of}, {"__engaged_", of->size, boolean}});
  }
  // The second is the larger.
  const Type* variant(const Type* first, const Type* second) {
    const auto head = [this](const Type* of) {
      return Field{"__head", 0, record("__alt", of->size, {{"__value", 0, of}})};
    };
    const std::uint32_t size = second->size;
    const Type* const both = record(
        "__union", size, {head(first), {"__tail", 0, record("__union", size, {head(second)})}});
    return library("std::variant", size + 4,
                   {{"__impl_", 0,
                     record("__impl", size + 4, {{"__data", 0, both}, {"__index", size, count}})}});
  }
  const Type* unique_ptr(const Type* to, bool is_array = false) {
    return library("std::unique_ptr", 4, {{"__ptr_", 0, pointer(to)}},
                   {is_array ? array(to, 0) : to});
  }
  const Type* shared_ptr(const Type* to) {
    return library("std::shared_ptr", 8,
                   {{"__ptr_", 0, pointer(to)}, {"__cntrl_", 4, pointer(nullptr)}}, {to});
  }

 private:
  // The types point to each other, so they must never move.
  static std::vector<Type> with_room() {
    std::vector<Type> types;
    types.reserve(400);
    return types;
  }
  const Type* allocator(const Type* of) { return library("std::allocator", 1, {}, {of}); }
};

}  // namespace cachewalk
