#include "objects/containers.hpp"

#include <algorithm>

#include "engine/characters.hpp"
#include "objects/classes.hpp"
#include "objects/value.hpp"

namespace cachewalk {
namespace {

// Links that are garbage may go round in a circle.
constexpr std::uint64_t most_nodes_walked = 4'000'000;

const Type& one_bit_type() {
  static const Type type{
      .name = "bool", .size = 1, .kind = TypeKind::unsigned_integer, .form = Type::Form::boolean};
  return type;
}

// The N of bitset<N> or span<T, N>, which only the name has.
std::uint64_t extent_in_name(std::string_view name) {
  std::uint64_t extent = 0;
  for (const char c : name.substr(name.find_last_of("<, ") + 1)) {
    if (!is_digit(c) || extent >> 32 != 0) break;
    extent = extent * 10 + static_cast<unsigned>(c - '0');
  }
  return extent;
}

const Type* target_type(const Value& pointer) {
  return pointer.type != nullptr ? pointer.type->element : nullptr;
}

}  // namespace

Container::Container(const World& world, const Value& value) : world_(&world), value_(value) {
  // An adaptor, a std::array, or a class that adds nothing to its base.
  Value inner = value;
  for (int depth = 0; inner.type != nullptr && depth < deepest_type; ++depth) {
    const LibraryKind kind = library_kind(*inner.type);
    const std::vector<Field>& fields = inner.type->fields;
    is_heap_ = is_heap_ || kind == LibraryKind::heap;
    const bool wraps = kind == LibraryKind::adaptor || kind == LibraryKind::heap ||
                       (fields.size() == 1 && *fields[0].name == '\0');
    if (!wraps || fields.empty()) break;
    inner = member(inner, fields[0]);
  }
  if (inner.type == nullptr) return;
  value_ = inner;
  kind_ = inner.type->kind == TypeKind::array ? LibraryKind::array : library_kind(*inner.type);
  read();
  if (kind_ == LibraryKind::none) value_ = value;
  is_sound_ = is_sound_ && value_.bytes != nullptr && size_ <= capacity_;
  if (!is_sound_) {
    size_ = capacity_ = buffer_ = 0;
    elements_ = nullptr;
    map_ = {};
  }
}

std::uint64_t Container::number(std::string_view field) const {
  return bits_of(member(value_, field));
}

void Container::read() {
  // For elements that lie side by side somewhere else.
  const auto find_buffer = [this](std::uint64_t address, std::uint64_t bytes) {
    buffer_ = address;
    elements_ = address != 0 && bytes > 0 ? world_->bytes_at(address, bytes) : nullptr;
    is_sound_ = bytes == 0 || elements_ != nullptr;
  };
  switch (kind_) {
    case LibraryKind::array:
      element_type_ = value_.type->element;
      size_ = capacity_ = length_of(*value_.type);
      buffer_ = value_.address;
      elements_ = value_.bytes;
      is_sound_ = true;
      if (value_.type->size == 0) read_flexible();
      break;
    case LibraryKind::vector: {
      const Value first = member(value_, "begin");
      const std::uint64_t begin = bits_of(first);
      const std::uint64_t end = number("end");
      const std::uint64_t limit = number("limit");
      element_type_ = target_type(first);
      if (element_type_ == nullptr || begin > end || end > limit) break;
      size_ = (end - begin) / element_type_->size;
      capacity_ = (limit - begin) / element_type_->size;
      if ((end - begin) % element_type_->size == 0) find_buffer(begin, limit - begin);
      break;
    }
    case LibraryKind::bit_vector: {
      const Value words = member(value_, "words");
      element_type_ = &one_bit_type();
      if (target_type(words) == nullptr) break;
      size_ = number("size");
      capacity_ = (number("capacity") & 0xffff'ffff) * target_type(words)->size * 8;
      find_buffer(bits_of(words), capacity_ / 8);
      break;
    }
    case LibraryKind::bitset: {
      const Value words = member(value_, "words");
      element_type_ = &one_bit_type();
      size_ = capacity_ = extent_in_name(value_.type->name);
      buffer_ = words.address;
      elements_ = words.bytes;
      is_sound_ =
          words.type != nullptr && words.bit_width == 0 && (size_ + 7) / 8 <= words.type->size;
      break;
    }
    case LibraryKind::string:
      read_string();
      if (!is_short_ && capacity_ >> 32 == 0) {
        find_buffer(number("data"), (capacity_ + 1) * element_type_->size);
      }
      break;
    case LibraryKind::string_view:
    case LibraryKind::span: {
      const Value data = member(value_, "data");
      const Value size = member(value_, "size");
      element_type_ = target_type(data);
      size_ = capacity_ = size.type != nullptr ? bits_of(size) : extent_in_name(value_.type->name);
      if (element_type_ == nullptr || size_ >> 32 != 0) break;
      find_buffer(bits_of(data), size_ * element_type_->size);
      break;
    }
    case LibraryKind::deque:
      read_deque();
      break;
    case LibraryKind::list:
    case LibraryKind::forward_list:
    case LibraryKind::tree:
    case LibraryKind::hash_table:
      read_nodes();
      break;
    case LibraryKind::optional:
    case LibraryKind::variant:
      read_choice();
      break;
    case LibraryKind::unique_ptr:
    case LibraryKind::shared_ptr:
    case LibraryKind::weak_ptr:
      read_smart_pointer();
      break;
    default:
      kind_ = LibraryKind::none;
  }
}

// The array at the end of a struct takes the rest of the struct's block.
void Container::read_flexible() {
  const std::optional<Block> block = world_->block_at(buffer_);
  const Field* const tail =
      block && block->type != nullptr ? flexible_array_of(*block->type) : nullptr;
  if (tail == nullptr || tail->type != value_.type || buffer_ != block->address + tail->offset)
    return;
  size_ = capacity_ = (block->size - tail->offset) / element_type_->size;
  elements_ = world_->bytes_at(buffer_, size_ * element_type_->size);
}

void Container::read_string() {
  value_.type = &active_type(value_);
  element_type_ = value_.type->arguments[0];
  size_ = number("size");
  const Value characters = member(value_, "characters");
  is_short_ = characters.type != nullptr;
  // Both forms count the zero at the end.
  capacity_ = (is_short_ ? length_of(*characters.type) : number("capacity")) - 1;
  buffer_ = characters.address;
  elements_ = characters.bytes;
  is_sound_ = is_short_;
}

void Container::read_deque() {
  const Value map = member(value_, "map");
  if (target_type(map) == nullptr) return;
  const std::uint32_t word = target_type(map)->size;
  element_type_ = target_type(map)->element;
  if (element_type_ == nullptr || element_type_->size == 0) return;
  const std::uint64_t first = bits_of(map);
  const std::uint64_t begin = number("begin");
  const std::uint64_t end = number("end");
  const std::uint64_t limit = number("limit");
  if (first > begin || begin > end || end > limit || (limit - first) >> 32 != 0) return;
  if (limit > first && world_->bytes_at(first, limit - first) == nullptr) return;
  map_ = {.address = first,
          .slots = static_cast<std::uint32_t>((limit - first) / word),
          .first = static_cast<std::uint32_t>((begin - first) / word),
          .used = static_cast<std::uint32_t>((end - begin) / word),
          .block_size = element_type_->size < 256 ? 4096 / element_type_->size : 16,
          .start = number("start")};
  size_ = number("size");
  const std::uint64_t room = std::uint64_t{map_.used} * map_.block_size;
  capacity_ = room == 0 ? 0 : room - 1;
  is_sound_ = map_.start <= room && size_ <= room - map_.start;
}

void Container::read_nodes() {
  const Value first = member(value_, "first");
  node_type_ = target_type(first);
  const Item item = item_of({node_type_});
  element_type_ = item.value.type;
  key_type_ = item.key.type;
  size_ = capacity_ = number("size");
  // An empty list or tree leads to its sentinel, and the other two to null.
  const bool ends_in_null = kind_ == LibraryKind::forward_list || kind_ == LibraryKind::hash_table;
  const bool is_empty = bits_of(first) == (ends_in_null ? 0 : sentinel());
  is_sound_ = size_ < 1U << 28 && (is_empty ? size_ <= 1 : node_at(bits_of(first)).type != nullptr);
  if (kind_ != LibraryKind::hash_table) return;
  const Value buckets = member(value_, "buckets");
  const std::uint64_t count = number("bucket_count");
  buffer_ = bits_of(buckets);
  if (count == 0) {
    is_sound_ = is_sound_ && is_empty;
  } else if (count >> 32 != 0 || target_type(buckets) == nullptr ||
             world_->bytes_at(buffer_, count * target_type(buckets)->size) == nullptr) {
    is_sound_ = false;
  }
}

void Container::read_choice() {
  is_single_ = true;
  Value held;
  if (kind_ == LibraryKind::optional) {
    is_sound_ = number("engaged") <= 1;
    held = member(value_, "value");
    size_ = held.type != nullptr ? number("engaged") : 0;
  } else {
    const std::vector<const Type*>& alternatives = value_.type->arguments;
    const std::uint64_t index = number("index");
    is_sound_ = index < alternatives.size();
    if (is_sound_) held = member(value_, {"", value_.type->fields[0].offset, alternatives[index]});
    size_ = held.type != nullptr ? 1 : 0;
  }
  is_sound_ = is_sound_ && held.bit_width == 0;
  capacity_ = size_;
  element_type_ = held.type;
  buffer_ = held.address;
  elements_ = held.bytes;
}

void Container::read_smart_pointer() {
  const Value pointer = member(value_, "pointer");
  const Type* const declared = value_.type->arguments.empty() ? nullptr : value_.type->arguments[0];
  is_single_ = declared == nullptr || declared->kind != TypeKind::array;
  element_type_ = target_type(pointer);
  Value first = pointee(*world_, pointer);
  const std::optional<SharedCounts> shared = counts();
  if (kind_ == LibraryKind::weak_ptr && (!shared || shared->owners <= 0)) first = {};
  is_sound_ = first.type == nullptr || first.bytes != nullptr;
  if (first.bytes == nullptr || first.type->size == 0) return;
  if (const Value whole = is_single_ ? whole_object(*world_, first) : Value{}; whole.type) {
    first = whole;
  }
  element_type_ = first.type;
  buffer_ = first.address;
  size_ = 1;
  if (const std::optional<Block> block = is_single_ ? std::nullopt : world_->block_at(buffer_)) {
    size_ = (block->address + block->size - buffer_) / element_type_->size;
    // make_shared<T[]> keeps the count after the two of its control block, and rounds the size up.
    if (shared && shared->control == block->address) {
      const std::uint64_t count = block->address + 3 * pointer.type->size;
      size_ = std::min(size_, bits_of(value_at(*world_, pointer.type, count)));
    }
  }
  capacity_ = size_;
  elements_ = world_->bytes_at(buffer_, size_ * element_type_->size);
}

std::uint64_t Container::size() const {
  if (kind_ != LibraryKind::forward_list) return size_;
  std::uint64_t count = 0;
  each(0, most_counted, [&](const Item&) { return ++count > 0; });
  return count;
}

std::uint64_t Container::capacity() const {
  return kind_ == LibraryKind::forward_list ? size() : capacity_;
}

Value Container::at(std::uint64_t index) const {
  if (kind_ == LibraryKind::deque) {
    const std::uint64_t place = map_.start + index;
    const std::uint64_t block =
        deque_block(map_.first + static_cast<std::uint32_t>(place / map_.block_size));
    if (block == 0) return {};
    return value_at(*world_, element_type_, block + place % map_.block_size * element_type_->size);
  }
  if (elements_ == nullptr) return {};
  const bool is_bit = element_type_ == &one_bit_type();
  const std::uint64_t offset = is_bit ? index / 8 : index * element_type_->size;
  return {element_type_, buffer_ == 0 ? 0 : buffer_ + offset, elements_ + offset,
          static_cast<std::uint8_t>(is_bit ? index % 8 : 0), static_cast<std::uint8_t>(is_bit)};
}

void Container::each(std::uint64_t first, std::uint64_t most,
                     const std::function<bool(const Item&)>& visit) const {
  if (!is_sound_) return;
  const std::uint64_t size = kind_ == LibraryKind::forward_list ? most_nodes_walked : size_;
  if (first >= size) return;
  const std::uint64_t end = first + std::min(most, size - first);
  if (node_type_ == nullptr) {
    for (std::uint64_t index = first; index < end; ++index) {
      const Value value = at(index);
      if (value.bytes == nullptr || !visit({value})) return;
    }
    return;
  }
  Value node = node_at(number("first"));
  for (std::uint64_t index = 0; index < std::min(end, most_nodes_walked) && node.type; ++index) {
    if (index >= first && !visit(item_of(node))) return;
    node = next_node(node);
  }
}

std::vector<Item> Container::items(std::uint64_t most, std::uint64_t first) const {
  std::vector<Item> all;
  each(first, most, [&](const Item& item) {
    all.push_back(item);
    return true;
  });
  return all;
}

std::optional<std::uint64_t> Container::index_at(std::uint64_t address) const {
  if (size_ == 0 || element_type_ == nullptr || element_type_->size == 0) return std::nullopt;
  std::uint64_t index = size_;
  if (kind_ == LibraryKind::deque) {
    for (std::uint32_t block = 0; block < map_.used && index >= size_; ++block) {
      const std::uint64_t place = (address - deque_block(map_.first + block)) / element_type_->size;
      if (place < map_.block_size)
        index = std::uint64_t{block} * map_.block_size + place - map_.start;
    }
  } else if (elements_ != nullptr && buffer_ != 0 && address >= buffer_) {
    const std::uint64_t offset = address - buffer_;
    index = element_type_ == &one_bit_type() ? offset * 8 : offset / element_type_->size;
  }
  return index < size_ ? std::optional(index) : std::nullopt;
}

std::optional<std::string_view> Container::text() const {
  const bool is_text = kind_ == LibraryKind::string || kind_ == LibraryKind::string_view;
  if (!is_text || !is_sound_ || element_type_->size != 1) return std::nullopt;
  return std::string_view(reinterpret_cast<const char*>(elements_),
                          static_cast<std::size_t>(size_));
}

DequeMap Container::deque_map() const { return map_; }

std::uint64_t Container::deque_block(std::uint32_t slot) const {
  return slot < map_.slots ? bits_of(pointee(*world_, member(value_, "map"), slot)) : 0;
}

std::optional<SharedCounts> Container::counts() const {
  const Value control = pointee(*world_, member(value_, "control"));
  if (control.bytes == nullptr) return std::nullopt;
  // Each is stored less 1, and the owners together count as one watcher.
  const std::int64_t owners = static_cast<std::int32_t>(bits_of(member(control, "owners")) + 1);
  const std::int64_t watchers = static_cast<std::int32_t>(bits_of(member(control, "watchers")));
  return SharedCounts{control.address, owners, owners > 0 ? watchers : watchers + 1};
}

bool is_empty_function(const World& world, const Value& function) {
  return bits_of(member(pointee(world, member(function, "policy")), "is_null")) != 0;
}

}  // namespace cachewalk
