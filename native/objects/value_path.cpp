#include "objects/value_path.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "objects/classes.hpp"
#include "objects/containers.hpp"
#include "objects/path_text.hpp"
#include "objects/value.hpp"

namespace cachewalk {
namespace {

// Of a deeper stack, only so many frames at each end are searched.
constexpr std::uint32_t frames_searched_at_each_end = 12;

// A search by breadth. What a value owns costs nothing, and each pointer is one level more.
class PathSearch {
 public:
  using Step = Waypoint::Step;

  PathSearch(const World& world, std::uint64_t address, std::uint64_t size)
      : world_(world), address_(address), size_(size), block_(world.block_at(address)) {}

  std::optional<ValuePath> run(std::uint32_t budget) {
    std::vector<Frame> frames;
    const std::uint32_t deepest = world_.depth();
    for (std::uint32_t depth = deepest; depth > 0; --depth) {
      if (deepest - depth == frames_searched_at_each_end) {
        depth = std::min(depth, frames_searched_at_each_end);
      }
      frames.push_back(world_.frame(depth));
    }
    frames.insert(frames.begin() + (deepest > 0 ? 1 : 0), Frame{.variables = world_.globals()});
    for (const Frame& frame : frames) {
      for (const Variable& variable : frame.variables) note_array_around(variable.value);
    }
    left_ = budget;
    for (std::size_t i = 0; i < frames.size() && !found_; ++i) {
      add_variables(frames[i]);
      if (i == 0 && deepest > 0) continue;  // the globals go with the innermost frame
      // Each leaves some of the budget for those further out.
      floor_ = i + 1 < frames.size() ? left_ / 3 : 0;
      search();
    }
    return found_;
  }

 private:
  [[nodiscard]] bool is_over() const { return found_ || left_ <= floor_; }
  [[nodiscard]] bool is_target_in(const Value& value) const {
    return holds(value, address_, size_);
  }
  [[nodiscard]] bool is_target_block(std::uint64_t address) const {
    return block_ && block_->address == address;
  }

  // Outside the heap, a pointer can be indexed only as far as the array that it is in.
  void note_array_around(Value value) {
    for (int depth = 0; depth < deepest_type && is_target_in(value); ++depth) {
      if (length_of(*value.type) > 0) {
        arrays_.push_back(value);
        value = element(value, (address_ - value.address) / value.type->element->size);
      } else {
        const auto field = std::ranges::find_if(value.type->fields, [&](const Field& each) {
          return is_target_in(member(value, each));
        });
        value = field != value.type->fields.end() ? member(value, *field) : Value{};
      }
    }
  }

  void add_variables(const Frame& frame) {
    for (const Variable& variable : frame.variables) {
      const std::string_view name = variable.name;
      if (name.empty() || name.starts_with("__")) continue;
      if (!variable.is_set && !is_target_in(variable.value)) continue;
      add({variable.value, 0, Step::variable, variable.name, frame.depth});
    }
  }

  std::uint32_t keep(const Waypoint& point) {
    points_.push_back(point);
    return static_cast<std::uint32_t>(points_.size() - 1);
  }

  // Ends the search if the value holds the target, and else queues it if it leads anywhere.
  void add(const Waypoint& point) {
    --left_;
    if (found_ || point.value.type == nullptr) return;
    if (is_target_in(point.value)) return descend(keep(point));
    if (point.value.bytes == nullptr || !holders_.has(point.value.type)) return;
    const LibraryKind kind = library_kind(*point.value.type);
    const bool borrows = is_pointer(*point.value.type) || kind == LibraryKind::iterator ||
                         kind == LibraryKind::span || kind == LibraryKind::string_view;
    if (kind != LibraryKind::weak_ptr) (borrows ? pointers_ : owned_).push_back(keep(point));
  }

  void search() {
    while (!found_ && !(owned_.empty() && pointers_.empty())) {
      // A large container must not use up all before any pointer has had its turn.
      const std::int64_t floor = floor_;
      if (!pointers_.empty()) floor_ += (left_ - floor_) / 4;
      for (std::size_t next = 0; next < owned_.size() && !found_; ++next) open(owned_[next]);
      floor_ = floor;
      owned_.clear();
      std::vector<std::uint32_t> level;
      level.swap(pointers_);
      follow(level);
      if (is_over()) break;
    }
    owned_.clear();
    pointers_.clear();
  }

  void open(std::uint32_t at) {
    const Value value = points_[at].value;
    if (value.type == nullptr) return;
    if (const Container container(world_, value); container) return open(at, container);
    for (const Field& field : flat_fields(*value.type)) {
      if (is_over() || value.type->form == Type::Form::overlapping) return;
      if (holders_.has(field.type)) add(to_field(at, field));
    }
  }

  [[nodiscard]] Waypoint to_field(std::uint32_t at, const Field& field) const {
    const Value& record = points_[at].value;
    const LibraryKind kind = library_kind(*record.type);
    const bool is_unnamed = kind == LibraryKind::wrapper || field.name == field.type->name;
    const Step step = is_unnamed                   ? Step::same
                      : kind == LibraryKind::tuple ? Step::get
                                                   : Step::field;
    return {member(record, field), at, step, field.name};
  }

  static Waypoint to_item(std::uint32_t at, const Container& container, const Item& item,
                          std::uint64_t index) {
    if (item.key.type != nullptr) return {item.value, at, Step::key, "", 0, item.key};
    if (container.kind() == LibraryKind::variant) return {item.value, at, Step::same};
    return {item.value, at, container.is_single() ? Step::star : Step::index, "", index};
  }

  void open(std::uint32_t at, const Container& container) {
    const LibraryKind kind = container.kind();
    if (!container.is_sound()) return;
    if (const std::optional<std::uint64_t> index = container.index_at(address_)) {
      if (kind == LibraryKind::string || kind == LibraryKind::string_view) {
        return finish(at, "characters");
      }
      const std::vector<Item> items = container.items(1, *index);
      if (!items.empty() && items[0].value.bit_width == 0 && is_target_in(items[0].value)) {
        return add(to_item(at, container, items[0], *index));
      }
      if (!container.is_single()) return finish(at, "elements");
    }
    if (const char* const part = own_block(container); *part != '\0') return finish(at, part);

    const bool is_keyed = kind == LibraryKind::tree || kind == LibraryKind::hash_table;
    const Type* const node = container.node_type();
    const bool may_be_node = node != nullptr && block_ && block_->size == node->size;
    if (may_be_node && is_keyed && container.has_node(container.node_at(block_->address))) {
      const Item item = item_of(container.node_at(block_->address));
      if (item.key.type == nullptr || !is_target_in(item.value)) return finish(at, "nodes");
      return add(to_item(at, container, item, 0));
    }
    if (!holders_.has(container.element_type()) && (!may_be_node || is_keyed)) return;
    if (kind == LibraryKind::shared_ptr && !seen_.insert(container.buffer()).second) return;
    // Its elements have to be opened too, and others are waiting.
    const std::int64_t most = container.is_single() ? 1 : (left_ - floor_) / 2;
    std::uint64_t index = 0;
    container.each(0, is_over() ? 0 : most, [&](const Item& item) {
      add(to_item(at, container, item, index++));
      if (!found_ && is_target_in(item.node)) finish(at, "nodes");
      return !found_;
    });
  }

  // Which of the container's blocks the target is in, given that it is in no element.
  [[nodiscard]] const char* own_block(const Container& container) const {
    if (!block_) return "";
    const DequeMap map = container.deque_map();
    switch (container.kind()) {
      case LibraryKind::string:
        return !container.is_short() && is_target_block(container.buffer()) ? "characters" : "";
      case LibraryKind::vector:
      case LibraryKind::bit_vector:
        return is_target_block(container.buffer()) ? "spare room" : "";
      case LibraryKind::hash_table:
        return is_target_block(container.buffer()) ? "buckets" : "";
      case LibraryKind::shared_ptr:
        return is_target_block(container.counts().value_or(SharedCounts{}).control)
                   ? "control block"
                   : "";
      default:
        for (std::uint32_t block = 0; block < map.used; ++block) {
          if (is_target_block(container.deque_block(map.first + block))) return "spare room";
        }
        return is_target_block(map.address) ? "map" : "";
    }
  }

  // How many objects lie side by side from the one that a pointer leads to, and whether it is the
  // first of several.
  struct Extent {
    std::uint64_t count = 1;
    bool is_array = false;
  };

  [[nodiscard]] Extent extent_of(const Value& pointer, const Value& first) const {
    const std::uint32_t each = first.type->size;
    if (each == 0 || is_reference(*pointer.type) || flexible_array_of(*first.type)) return {};
    for (const Value& array : arrays_) {
      const bool is_alike =
          array.type->element == first.type || &array.type->innermost() == first.type;
      if (!is_alike || !holds(array, first.address)) continue;
      return {(array.address + array.type->size - first.address) / each,
              first.address == array.address};
    }
    if (const std::optional<std::uint32_t> count = cookie_count(world_, pointer))
      return {*count, true};
    const std::optional<Block> block = world_.block_at(first.address);
    if (!block || (first.address - block->address) % each != 0) return {};
    const bool is_alike = block->type != nullptr
                              ? block->type == first.type || &block->type->innermost() == first.type
                              : block->size % each == 0 && !is_polymorphic(*first.type);
    if (!is_alike) return {};
    const std::uint64_t count = (block->address + block->size - first.address) / each;
    return {count, first.address == block->address && count > 1};
  }

  void follow(const std::vector<std::uint32_t>& level) {
    // The pointer that is nearest below the target names it best.
    std::optional<Waypoint> best;
    std::vector<std::pair<Waypoint, Extent>> leads;
    for (const std::uint32_t at : level) {
      const Value pointer = points_[at].value;
      if (!is_pointer(*pointer.type)) continue;
      Value first = pointee(world_, pointer);
      if (first.bytes == nullptr || first.type->size == 0) continue;
      const Extent extent = extent_of(pointer, first);
      if (const Value whole = whole_object(world_, first); whole.type && extent.count == 1) {
        first = whole;
      }
      const Step step = is_reference(*pointer.type) ? Step::same : Step::star;
      leads.push_back({{first, at, extent.is_array ? Step::index : step}, extent});
      const std::uint64_t index = (address_ - first.address) / first.type->size;
      if (address_ < first.address || index >= extent.count) continue;
      const Waypoint point = index == 0 ? leads.back().first : to_index(leads.back().first, index);
      if (is_target_in(point.value) && (!best || index < best->index)) best = point;
    }
    if (best) return add(*best);
    for (const std::uint32_t at : level) {
      if (!found_ && !is_pointer(*points_[at].value.type)) follow_view(at);
    }
    for (const auto& [first, extent] : leads) {
      const Field* const tail = flexible_array_of(*first.value.type);
      if (tail != nullptr && !found_ && is_target_block(first.value.address)) {
        open(keep(to_field(keep(first), *tail)));
      }
      if (is_over() || !holders_.has(first.value.type)) continue;
      // A struct and its first member lie at one address.
      if (!seen_.insert(first.value.address << 16 ^ first.value.type->size).second) continue;
      add(first);
      const std::uint64_t count = std::min<std::uint64_t>(extent.count, (left_ - floor_) / 2 + 1);
      for (std::uint64_t index = 1; extent.is_array && index < count && !is_over(); ++index) {
        add(to_index(first, index));
      }
    }
  }

  [[nodiscard]] Waypoint to_index(const Waypoint& first, std::uint64_t index) const {
    const std::uint64_t address = first.value.address + index * first.value.type->size;
    return {value_at(world_, first.value.type, address), first.from, Step::index, "", index};
  }

  void follow_view(std::uint32_t at) {
    const Value view = points_[at].value;
    if (library_kind(*view.type) != LibraryKind::iterator) return open(at);
    const Item item = item_under(world_, view);
    if (item.key.type == nullptr) return add({item.value, at, Step::star});
    const std::uint32_t pair = keep({item.node, at, Step::star});
    add({item.key, pair, Step::field, "first"});
    add({item.value, pair, Step::field, "second"});
  }

  // Goes down inside a value that holds the target.
  void descend(std::uint32_t at) {
    for (int depth = 0; depth < deepest_type; ++depth) {
      const Value value = points_[at].value;
      std::optional<Waypoint> next;
      if (const Container container(world_, value); container) {
        const LibraryKind kind = container.kind();
        if (kind != LibraryKind::array && kind != LibraryKind::optional &&
            kind != LibraryKind::variant) {
          return finish(at, own_field(container));
        }
        const std::uint64_t index = container.index_at(address_).value_or(0);
        const std::vector<Item> items = container.items(1, index);
        if (!items.empty()) next = to_item(at, container, items[0], index);
      } else if (library_kind(*value.type) != LibraryKind::iterator &&
                 library_kind(*value.type) != LibraryKind::function) {
        next = inner_field(at);
      }
      if (!next || !is_target_in(next->value)) break;
      at = keep(*next);
    }
    finish(at, "");
  }

  // Bytes that bit-fields share have none. In a union, one of the very size comes first.
  [[nodiscard]] std::optional<Waypoint> inner_field(std::uint32_t at) const {
    std::optional<Waypoint> inner;
    for (const Field& field : flat_fields(*points_[at].value.type)) {
      const Waypoint point = to_field(at, field);
      if (!is_target_in(point.value)) continue;
      if (inner && field.bit_width > 0) return std::nullopt;
      if (!inner || (field.size() == size_ && inner->value.type->size != size_)) inner = point;
    }
    return inner;
  }

  [[nodiscard]] const char* own_field(const Container& container) const {
    if (container.kind() == LibraryKind::string || container.is_single()) return "";
    for (const Field& field : container.value().type->fields) {
      if (is_target_in(member(container.value(), field))) return field.name;
    }
    return "";
  }

  void finish(std::uint32_t at, const char* part) {
    std::vector<const Waypoint*> way{&points_[at]};
    while (way.back()->step != Step::variable) way.push_back(&points_[way.back()->from]);
    found_ = {path_text(world_, way), points_[at].value, part,
              static_cast<std::uint32_t>(way.back()->index)};
  }

  const World& world_;
  std::uint64_t address_;
  std::uint64_t size_;
  std::optional<Block> block_;
  std::vector<Value> arrays_;  // those of variables that hold the target, the outermost first
  PointerHolders holders_;
  std::vector<Waypoint> points_;
  std::vector<std::uint32_t> owned_;     // to be opened on this level
  std::vector<std::uint32_t> pointers_;  // to be followed to the next
  std::unordered_set<std::uint64_t> seen_;
  std::int64_t left_ = 0;
  std::int64_t floor_ = 0;
  std::optional<ValuePath> found_;
};

}  // namespace

std::optional<ValuePath> path_to(const World& world, std::uint64_t address, std::uint64_t size,
                                 std::uint32_t budget) {
  return PathSearch(world, address, size).run(budget);
}

}  // namespace cachewalk
