#include "panes/memory_map.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "draw/field_colours.hpp"
#include "engine/real_text.hpp"
#include "engine/text.hpp"
#include "memory/arena.hpp"

namespace cachewalk {
namespace {

// Nearer stretches than this are shown as one.
constexpr std::uint64_t smallest_gap = 4096;

constexpr Field nameless;

// The field of `record` that holds byte `at`, or null for padding. Narrows `span` to it.
const Field* field_at(const Type& record, std::uint64_t start, std::uint64_t at,
                      MemoryMap::Span& span) {
  for (const Field& field : record.fields) {
    const std::uint64_t begin = start + field.offset;
    const std::uint64_t end = begin + field.size();
    if (begin > at) {
      span.end = std::min(span.end, begin);
    } else if (end <= at) {
      span.begin = std::max(span.begin, end);
    } else {
      // A byte that bit-fields share goes to the first of them.
      span = {field.bit_width > 0 ? std::max(span.begin, begin) : begin, end};
      return &field;
    }
  }
  return nullptr;
}

// Follows the byte `at` down through an element's records and arrays. If `path` is given, it gains
// each part that reaches as far as `reach`.
Cell open_element(const Element& element, std::uint64_t at, std::string* path = nullptr,
                  std::uint64_t reach = 0) {
  Cell cell{.kind = Cell::Kind::field, .element = element, .field = &nameless};
  const Type* type = element.type;
  std::uint64_t start = element.address;
  MemoryMap::Span span{start, start + type->size};
  while (type->kind == TypeKind::array || type->kind == TypeKind::record) {
    if (type->kind == TypeKind::array) {
      type = type->element;
      const auto index = static_cast<std::uint32_t>((at - start) / type->size);
      start += std::uint64_t{index} * type->size;
      span = {start, start + type->size};
      cell.lane = static_cast<std::uint32_t>(
          (at -
           (cell.record != nullptr ? cell.record_address + cell.field->offset : element.address)) /
          type->size);
      if (path != nullptr && reach <= span.end) *path += cat("[", index, "]");
      continue;
    }
    const Field* const field = field_at(*type, start, at, span);
    if (field == nullptr) {
      cell = {.kind = Cell::Kind::padding, .element = element};
      break;
    }
    // A field without a name, such as a base class, is part of the one around it.
    if (*field->name != '\0' || cell.record == nullptr) {
      cell.field = field;
      cell.record = type;
      cell.record_address = start;
      cell.lane = 0;
    }
    if (path != nullptr && reach <= span.end && *field->name != '\0')
      *path += cat(".", field->name);
    start += field->offset;
    type = field->type;
  }
  if (cell.kind == Cell::Kind::field) cell.type = type;
  cell.address = span.begin;
  cell.size = span.end - span.begin;
  if (element.bytes != nullptr) cell.bytes = element.bytes + (span.begin - element.address);
  return cell;
}

Cell clipped(Cell cell, std::uint64_t begin, std::uint64_t end) {
  const std::uint64_t skipped = begin - std::min(begin, cell.address);
  cell.address += skipped;
  if (cell.bytes != nullptr) cell.bytes += skipped;
  cell.size = std::min(cell.size - skipped, end - cell.address);
  return cell;
}

}  // namespace

std::uint64_t Cell::bits() const {
  std::uint64_t value = 0;
  if (bytes == nullptr) return value;
  if (kind == Kind::field && field->bit_width > 0) {
    const std::uint8_t* const first = bytes - (address - record_address - field->offset);
    for (std::uint32_t bit = field->bit_offset + field->bit_width; bit-- > field->bit_offset;) {
      value = value << 1 | (first[bit / 8] >> bit % 8 & 1);
    }
    return value;
  }
  std::memcpy(&value, bytes, size < 8 ? static_cast<std::size_t>(size) : 8);
  return value;
}

std::uint64_t Cell::target() const {
  if (kind != Kind::field || type->kind != TypeKind::pointer || element.vacant) return 0;
  if (!arena.shown.holds(bytes)) return bits();
  return address_of(std::bit_cast<const void*>(static_cast<std::uintptr_t>(bits())));
}

MemoryMap::MemoryMap(const MemoryGuide& guide, const Description& description)
    : guide_(&guide), description_(&description) {
  const Heap& heap = arena.shown;
  for (auto block = Heap::first_block; block < heap.top(); block += heap.header(block).size) {
    blocks_.push_back(block);
  }
  guide.add_regions(regions_);
  std::erase_if(regions_, [](const Region& region) { return region.size == 0; });
  // A heap sort, since std::sort would add several kilobytes to every module.
  const auto outer_first = [](const Region& a, const Region& b) {
    return a.address != b.address ? a.address < b.address : a.size > b.size;
  };
  std::ranges::make_heap(regions_, outer_first);
  std::ranges::sort_heap(regions_, outer_first);
  cut_stretches();

  const auto cover = [this](std::uint64_t begin, std::uint64_t end) {
    if (spans_.empty() || begin - std::min(begin, spans_.back().end) > smallest_gap) {
      spans_.push_back({begin, end});
    }
    spans_.back().end = std::max(spans_.back().end, end);
  };
  const std::uint64_t heap_begin = arena_address + Heap::first_block + Heap::header_size;
  bool heap_due = !blocks_.empty();
  for (std::size_t i = 0; i <= regions_.size(); ++i) {
    if (heap_due && (i == regions_.size() || regions_[i].address >= heap_begin)) {
      cover(heap_begin, arena_address + heap.top());
      heap_due = false;
    }
    if (i < regions_.size()) cover(regions_[i].address, regions_[i].address + regions_[i].size);
  }
}

void MemoryMap::cut_stretches() {
  std::vector<const Region*> open;
  std::uint64_t done = 0;
  const auto cut_up_to = [&](std::uint64_t limit) {
    for (; !open.empty(); open.pop_back()) {
      const std::uint64_t end = open.back()->address + open.back()->size;
      if (done < std::min(end, limit)) {
        stretches_.push_back({{done, std::min(end, limit)}, open.back()});
        done = stretches_.back().end;
      }
      if (end > limit) break;
    }
    done = limit;
  };
  for (const Region& region : regions_) {
    cut_up_to(region.address);
    open.push_back(&region);
  }
  cut_up_to(~std::uint64_t{0});
}

Cell MemoryMap::locate(std::uint64_t address) const {
  const auto next = std::ranges::upper_bound(stretches_, address, {}, &Stretch::begin);
  const Stretch* const before = next == stretches_.begin() ? nullptr : &*(next - 1);
  if (before != nullptr && address < before->end) {
    return clipped(in_region(*before->region, address), before->begin, before->end);
  }
  const Cell cell = in_heap(address);
  return clipped(cell, before != nullptr ? before->end : 0,
                 next != stretches_.end() ? next->begin : cell.address + cell.size);
}

Cell MemoryMap::in_heap(std::uint64_t address) const {
  const Heap& heap = arena.shown;
  const std::uint64_t first = arena_address + Heap::first_block;
  if (address < first || address >= arena_address + heap.top()) {
    const std::uint64_t size = address < first ? first - address : ~address;
    return {.address = address, .size = std::max<std::uint64_t>(size, 1)};
  }
  const auto offset = static_cast<std::uint32_t>(address - arena_address);
  const std::uint32_t block = *(std::ranges::upper_bound(blocks_, offset) - 1);
  const Heap::Header header = heap.header(block);
  const std::uint32_t payload = block + Heap::header_size;
  const std::uint32_t end = block + header.size - header.slack;
  const auto plain = [&](Cell::Kind kind, std::uint32_t from, std::uint32_t size) {
    return Cell{kind, arena_address + from, size, heap.memory() + from};
  };
  if (header.label == 0) return plain(Cell::Kind::free, block, header.size);
  if (offset < payload) return plain(Cell::Kind::header, block, Heap::header_size);
  if (offset >= end) return plain(Cell::Kind::padding, end, header.slack);
  return in_region(region_of(block), address);
}

Region MemoryMap::region_of(std::uint32_t block) const {
  const Heap::Header header = arena.shown.header(block);
  const std::uint32_t payload = block + Heap::header_size;
  const auto [type, name] = arena.label(header.label);
  Region region{arena_address + payload, header.size - header.slack - Heap::header_size, type, name,
                arena.shown.memory() + payload};
  guide_->refine_block(region);
  return region;
}

std::vector<Region> MemoryMap::regions() const {
  std::vector<Region> all = regions_;
  for (const std::uint32_t block : blocks_) {
    if (arena.shown.header(block).label != 0) all.push_back(region_of(block));
  }
  return all;
}

Cell MemoryMap::in_region(const Region& region, std::uint64_t address) const {
  if (region.type == nullptr || region.type->size == 0) {
    return {Cell::Kind::free, region.address, region.size, region.bytes};
  }
  const Element element = element_of(region, (address - region.address) / region.type->size);
  return clipped(open_element(element, address), region.address, region.address + region.size);
}

Element MemoryMap::element_of(const Region& region, std::uint64_t index) const {
  const std::uint32_t each = region.type->size;
  Element element{.address = region.address + index * each,
                  .bytes = region.bytes == nullptr ? nullptr : region.bytes + index * each,
                  .name = region.name,
                  .index = index,
                  .alone = region.size <= each,
                  .type = region.type,
                  .allocated = region.type};
  guide_->refine(element);
  return element;
}

FieldRole MemoryMap::role_of(const Cell& cell) const {
  if (cell.kind != Cell::Kind::field) return {"", Role::muted, ""};
  if (const FieldRole* const own = guide_->field_colour(cell)) return *own;
  const char* const name = cell.field_name();
  for (const KnownRole& known : known_roles_) {
    if (known.name == name && known.record == cell.record) return known;
  }
  const auto listed =
      std::ranges::find(description_->fields, std::string_view(name), &FieldRole::name);
  FieldRole role{name, Role::none, name};
  if (listed == description_->fields.end()) {
    role.role = role_of_field(name, cell.record);
  } else {
    role = {name, listed->role, listed->legend != nullptr ? listed->legend : name};
  }
  return known_roles_.emplace_back(KnownRole{role, cell.record});
}

std::string MemoryMap::path(const Cell& cell, std::uint64_t size) {
  if (cell.kind == Cell::Kind::header) return "the allocator's header";
  if (cell.kind == Cell::Kind::free) return "free memory";
  if (cell.kind == Cell::Kind::unmapped) return "not allocated";
  const Element& element = cell.element;
  if (element.type == nullptr) return "the allocator's rounding";
  std::string text = element.alone ? element.name : cat(element.name, "[", element.index, "]");
  open_element(element, cell.address, &text, cell.address + size);
  return cell.kind == Cell::Kind::padding ? "padding in " + text : text;
}

std::string MemoryMap::value(const Cell& cell, std::size_t room) const {
  if (cell.kind != Cell::Kind::field) return {};
  if (std::string own = guide_->field_text(cell); !own.empty()) return own;
  const std::uint32_t width = cell.field->bit_width;
  if (cell.bytes == nullptr || (width == 0 && (cell.size > 8 || cell.size != cell.type->size))) {
    return {};
  }
  const std::uint64_t bits = cell.bits();
  const auto spare = static_cast<int>(64 - (width > 0 ? width : 8 * cell.size));
  const bool is_signed = cell.type->kind == TypeKind::signed_integer;
  const std::int64_t number = is_signed ? static_cast<std::int64_t>(bits << spare) >> spare
                                        : static_cast<std::int64_t>(bits);
  for (const auto [value, name] : cell.type->enumerators) {
    if (value == number && std::strlen(name) <= room) return name;
  }
  switch (cell.type->kind) {
    case TypeKind::signed_integer:
      return cat(number);
    case TypeKind::unsigned_integer:
      return cat(bits);
    case TypeKind::real:
      if (cell.size == 8) return real_text(std::bit_cast<double>(bits), false, room);
      return real_text(std::bit_cast<float>(static_cast<std::uint32_t>(bits)), true, room);
    case TypeKind::pointer:
      if (bits == 0) return room < 4 ? "0" : "null";
      return room >= hex(bits).size() ? hex(bits) : "•";
    case TypeKind::text:
      return bits >= ' ' && bits < 0x7f ? std::string(1, static_cast<char>(bits)) : "·";
    default:
      return hex(bits);
  }
}

}  // namespace cachewalk
