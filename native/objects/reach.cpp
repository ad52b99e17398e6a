#include "objects/reach.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "objects/classes.hpp"
#include "objects/containers.hpp"
#include "objects/made_types.hpp"
#include "objects/value.hpp"

namespace cachewalk {
namespace {

// Of a deeper stack, only so many frames at each end are looked at.
constexpr std::uint32_t frames_reached_at_each_end = 24;

bool is_borrower(const Type& type) {
  const LibraryKind kind = library_kind(type);
  return is_pointer(type) || kind == LibraryKind::iterator || kind == LibraryKind::span ||
         kind == LibraryKind::string_view || kind == LibraryKind::weak_ptr;
}

class BlockReacher {
 public:
  BlockReacher(const World& world, const std::function<void(const Reached&)>& visit)
      : world_(world), visit_(visit) {}

  std::uint32_t run(std::uint32_t budget) {
    add_roots(world_.globals(), 0);
    const std::uint32_t deepest = world_.depth();
    for (std::uint32_t depth = 1; depth <= deepest; ++depth) {
      if (depth > frames_reached_at_each_end && deepest - depth >= frames_reached_at_each_end) {
        depth = deepest - frames_reached_at_each_end + 1;
      }
      add_roots(world_.frame(depth).variables, depth);
    }
    // Half of the budget is kept back in equal shares, and the rest goes to whoever needs it first.
    const std::uint64_t share = budget / (2 * (roots_.size() + 1));
    const std::uint64_t end = spent_ + budget;
    for (root_ = 0; root_ < roots_.size(); ++root_) {
      limit_ = std::max(end - share * (roots_.size() - root_), spent_ + 2);
      scan(roots_[root_].variable.value, 0);
      drain();
    }
    limit_ = end;
    // Following one may add others.
    for (std::size_t next = 0; next < loans_.size() && spent_ < limit_; ++next) {
      const Loan loan = loans_[next];
      root_ = loan.root;
      follow_loan(loan);
      drain();
    }
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(spent_, ~0U));
  }

 private:
  struct Root {
    Variable variable;
    std::uint32_t depth;
  };
  // Objects side by side that have yet to be looked at.
  struct Row {
    Value first;
    std::uint64_t count;
  };
  // A pointer that owns its block only if nothing else does.
  struct Loan {
    Row objects;
    std::size_t root;
  };

  void add_roots(const std::vector<Variable>& variables, std::uint32_t depth) {
    spent_ += variables.size();
    for (const bool borrows : {false, true}) {
      for (const Variable& variable : variables) {
        if (variable.is_set && variable.value.bytes != nullptr &&
            holders_.has(variable.value.type) && is_borrower(*variable.value.type) == borrows) {
          roots_.push_back({variable, depth});
        }
      }
    }
  }

  void queue(const Value& first, std::uint64_t count) {
    if (count > 0 && first.bytes != nullptr && holders_.has(first.type)) {
      rows_.push_back({first, count});
    }
  }

  void drain() {
    for (std::size_t next = 0; next < rows_.size() && spent_ < limit_; ++next) {
      scan_row(Row(rows_[next]), 0);
    }
    rows_.clear();
  }

  void scan_row(const Row& row, int depth) {
    Value value = row.first;
    for (std::uint64_t i = 0; i < row.count && spent_ < limit_; ++i) {
      scan(value, depth);
      if (value.address != 0) value.address += value.type->size;
      value.bytes += value.type->size;
    }
  }

  void scan(const Value& value, int depth) {
    ++spent_;
    const Type& type = *value.type;
    if (is_pointer(type)) return follow(value);
    if (depth > deepest_type) return;
    if (type.kind == TypeKind::array) {
      return scan_row({element(value, 0), length_of(type)}, depth + 1);
    }
    const LibraryKind kind = library_kind(type);
    if (kind == LibraryKind::iterator) {
      const Item item = item_under(world_, value);
      return lend(item.node.type != nullptr ? item.node : item.value, 1);
    }
    // A node that a plain pointer led to. Its links are its container's business.
    if (is_library_node(kind)) return queue_item(item_of(value));
    if (kind == LibraryKind::control) return;
    const bool is_wrapped = kind == LibraryKind::none || kind == LibraryKind::adaptor ||
                            kind == LibraryKind::heap || kind == LibraryKind::array;
    if (!is_wrapped) {
      if (const Container container(world_, value); container) return open(container);
    }
    for (const Field& field : type.fields) {
      if (spent_ >= limit_ || !holders_.has(field.type)) continue;
      const Value part = member(value, field);
      if (part.type == nullptr) continue;
      if (type.form != Type::Form::overlapping) {
        scan(part, depth + 1);
      } else if (is_pointer(*part.type)) {
        // Which member of a union is in use is not known, so it gives no type.
        lend({nullptr, bits_of(part)}, 0);
      }
    }
  }

  // The live block at `address`, unless it has been reached already.
  [[nodiscard]] std::optional<Block> fresh_block(std::uint64_t address) const {
    if (address == 0) return std::nullopt;
    const std::optional<Block> block = world_.block_at(address);
    return block && !block->is_freed && !seen_.contains(block->address) ? block : std::nullopt;
  }

  void claim(const Block& block, const Type* type) {
    seen_.insert(block.address);
    const Root& root = roots_[root_];
    visit_({block, block.type != nullptr ? block.type : type, root.variable, root.depth,
            is_borrower(*root.variable.value.type)});
  }

  // One of a container's own blocks. With an allocator of the user's, it may be part of a pool.
  // Returns false if the container's contents have been looked at already, or are gone.
  bool claim_part(std::uint64_t address, const Type* type, bool is_alone = false) {
    ++spent_;
    const std::optional<Block> block = address != 0 ? world_.block_at(address) : std::nullopt;
    if (!block) return true;
    if (block->is_freed) return false;
    const bool fits = type != nullptr && type->size > 0 &&
                      (is_alone ? block->size == type->size : block->size % type->size == 0);
    if (block->address != address || !fits) {
      lend({nullptr, address}, 0);
      return true;
    }
    if (seen_.contains(address)) return false;
    claim(*block, type);
    return true;
  }

  void queue_item(const Item& item) {
    queue(item.key, 1);
    queue(item.value, 1);
  }

  void open(const Container& container) {
    if (!container.is_sound()) return;
    const Type* const element = container.element_type();
    const auto first = [&] {
      const std::vector<Item> items = container.items(1);
      return items.empty() ? Value{} : items[0].value;
    };
    switch (container.kind()) {
      case LibraryKind::string:
        if (!container.is_short()) claim_part(container.buffer(), element);
        return;
      case LibraryKind::bit_vector:
        claim_part(container.buffer(), container.value().type->fields[0].type->element);
        return;
      case LibraryKind::vector:
        if (claim_part(container.buffer(), element) && holders_.has(element)) {
          queue(first(), container.size());
        }
        return;
      case LibraryKind::optional:
      case LibraryKind::variant:
        return queue(first(), 1);
      case LibraryKind::span:
      case LibraryKind::string_view:
        return lend(first(), container.size());
      case LibraryKind::weak_ptr:
        return lend({nullptr, bits_of(member(container.value(), "control"))}, 0);
      case LibraryKind::unique_ptr:
        return follow(member(container.value(), "pointer"));
      case LibraryKind::shared_ptr:
        return open_shared(container, first());
      case LibraryKind::deque:
        return open_deque(container);
      default:
        return open_nodes(container);
    }
  }

  void open_shared(const Container& shared, const Value& first) {
    const Value pointer = member(shared.value(), "pointer");
    const std::uint64_t address = bits_of(member(shared.value(), "control"));
    if (const auto block = fresh_block(address); block && block->address == address) {
      const bool holds_object = bits_of(pointer) - address < block->size;
      const Type* const plain = shared.value().type->arguments[1];
      const bool is_plain =
          !holds_object && block->size == plain->size &&
          bits_of(member({plain, address, block->bytes}, "pointer")) == bits_of(pointer);
      claim(*block, is_plain ? plain : nullptr);
      if (holds_object) return queue(first, shared.size());
    }
    follow(pointer);
  }

  void open_deque(const Container& deque) {
    const DequeMap map = deque.deque_map();
    if (!claim_part(map.address, member(deque.value(), "map").type->element)) return;
    for (std::uint32_t block = 0; block < map.used && spent_ < limit_; ++block) {
      const std::uint64_t address = deque.deque_block(map.first + block);
      if (!claim_part(address, deque.element_type())) continue;
      const std::uint64_t start = std::uint64_t{block} * map.block_size;
      const std::uint64_t from = std::max(start, map.start);
      const std::uint64_t to = std::min(start + map.block_size, map.start + deque.size());
      if (from >= to) continue;
      const std::uint32_t each = deque.element_type()->size;
      const std::uint64_t first = address + (from - start) * each;
      queue({deque.element_type(), first, world_.bytes_at(first, (to - from) * each)}, to - from);
    }
  }

  void open_nodes(const Container& container) {
    if (const Value buckets = member(container.value(), "buckets"); buckets.type != nullptr) {
      claim_part(bits_of(buckets), buckets.type->element);
    }
    // What the nodes hold gets the other half.
    const bool leads_on =
        holders_.has(container.key_type()) || holders_.has(container.element_type());
    const std::uint64_t left = limit_ - std::min(spent_, limit_);
    container.each(0, leads_on ? left / 2 + 1 : left, [this](const Item& item) {
      if (claim_part(item.node.address, item.node.type, true)) queue_item(item);
      return true;
    });
  }

  void follow(const Value& pointer) {
    const std::uint64_t address = bits_of(pointer);
    if (address == 0) return;
    const Value object = pointee(world_, pointer);
    const std::optional<Block> block = world_.block_at(address);
    if (!block) return lend({nullptr, address}, 0);
    if (block->is_freed || seen_.contains(block->address)) return;

    // A variable that is a void* leaves the block to any pointer that knows its type.
    if (object.type == nullptr && pointer.bytes == roots_[root_].variable.value.bytes &&
        is_pointer(*roots_[root_].variable.value.type)) {
      return lend({nullptr, address}, 0);
    }

    const Value whole = whole_object(world_, object);
    if (whole.address == block->address && whole.type->size == block->size) {
      claim(*block, may_grow(*whole.type, *block) ? nullptr : whole.type);
      return queue(whole, 1);
    }
    if (address != block->address) {
      const std::optional<std::uint32_t> count = cookie_count(world_, pointer);
      if (!count) return lend(object, 1);
      const auto cookie = static_cast<std::uint32_t>(address - block->address);
      claim(*block, cookie_array_type(*object.type, *count, cookie, pointer.type->size));
      return queue(object, *count);
    }
    const bool fits = object.bytes != nullptr && is_made_of(*block, object) &&
                      (!is_reference(*pointer.type) || object.type->size == block->size);
    const Type* const type = block->type != nullptr ? block->type : fits ? object.type : nullptr;
    claim(*block, type);
    if (type != nullptr) return queue_block(*block, *type);
    if (object.type != nullptr && object.type->size <= block->size) queue(object, 1);
  }

  // In a base's constructor, `this` and the vptr both still give the base.
  [[nodiscard]] bool may_grow(const Type& type, const Block& block) const {
    return std::string_view(roots_[root_].variable.name) == "this" &&
           has_heir_of_size(type, block.size);
  }

  [[nodiscard]] bool is_made_of(const Block& block, const Value& first) const {
    const Type& type = *first.type;
    if (type.size == 0 || type.size > block.size || type.kind == TypeKind::raw) return false;
    if (flexible_array_of(type) != nullptr) return true;
    if (block.size % type.size != 0) return false;
    if (is_polymorphic(type)) {
      // Its vptr has to name this very class, and in an array so does the last one's.
      const Value last = value_at(world_, &type, block.address + block.size - type.size);
      return whole_object(world_, first).type == &type && whole_object(world_, last).type == &type;
    }
    return block.size == type.size ? !may_grow(type, block) : !has_heir_of_size(type, block.size);
  }

  void queue_block(const Block& block, const Type& type) {
    if (type.size == 0 || type.size > block.size || block.bytes == nullptr) return;
    const Field* const tail = flexible_array_of(type);
    queue({&type, block.address, block.bytes}, tail != nullptr ? 1 : block.size / type.size);
    if (tail == nullptr || tail->offset > block.size) return;
    const Type* const element = tail->type->element;
    queue({element, block.address + tail->offset, block.bytes + tail->offset},
          (block.size - tail->offset) / element->size);
  }

  void lend(const Value& first, std::uint64_t count) {
    if (first.address != 0) loans_.push_back({{first, count}, root_});
  }

  void follow_loan(const Loan& loan) {
    const Value& first = loan.objects.first;
    // It may be one past the end.
    const bool is_inside = world_.block_at(first.address).has_value();
    const std::optional<Block> block = fresh_block(first.address - (is_inside ? 0 : 1));
    if (!block) return;
    const std::uint64_t size = first.type != nullptr ? first.type->size * loan.objects.count : 0;
    const bool is_all = block->address == first.address && size == block->size;
    claim(*block, is_all ? first.type : nullptr);
    if (is_inside && size <= block->address + block->size - first.address) {
      queue(first, loan.objects.count);
    }
  }

  const World& world_;
  const std::function<void(const Reached&)>& visit_;
  PointerHolders holders_;
  std::vector<Root> roots_;
  std::size_t root_ = 0;
  std::vector<Row> rows_;
  std::vector<Loan> loans_;
  std::unordered_set<std::uint64_t> seen_;
  std::uint64_t spent_ = 0;
  std::uint64_t limit_ = 0;
};

}  // namespace

const Type* type_for_size(const Type& type, std::uint32_t size) {
  if (type.size == size) return size > 0 ? &type : nullptr;
  if (is_cookie_array(type)) {
    const Field& all = type.fields[1];
    const Type& each = *all.type->element;
    if (size < all.offset || (size - all.offset) % each.size != 0) return nullptr;
    return cookie_array_type(each, (size - all.offset) / each.size, all.offset,
                             type.fields[0].size());
  }
  if (type.size == 0 || type.size > size) return nullptr;
  return size % type.size == 0 || flexible_array_of(type) != nullptr ? &type : nullptr;
}

std::uint32_t reach_blocks(const World& world, std::uint32_t budget,
                           const std::function<void(const Reached&)>& visit) {
  return BlockReacher(world, visit).run(budget);
}

}  // namespace cachewalk
