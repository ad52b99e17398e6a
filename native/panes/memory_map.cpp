#include "panes/memory_map.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "panes/scene.hpp"

namespace cachewalk {
namespace {

// Nearer stretches than this are shown as one.
constexpr std::uint64_t smallest_gap = 4096;

// The shortest text that reads back as the same float.
std::string float_text(float value) {
  for (int digits = 6; digits < 9; ++digits) {
    std::string text = significant(value, digits);
    if (static_cast<float>(parse_number(text).value_or(0)) == value) return text;
  }
  return significant(value, 9);
}

// A large number becomes 1.23e6, as 1234569 would pass for its exact value.
std::string rounded(double value, int digits) {
  int power = 0;
  if (std::fabs(value) >= 1e5 && std::isfinite(value)) {
    for (; std::fabs(value) >= 10; value /= 10) ++power;
  }
  return power == 0 ? significant(value, digits) : cat(significant(value, digits), "e", power);
}

// A short value such as 1234568.75 is given whole wherever it fits, and any other where all would.
std::string real_text(double value, bool is_float, std::size_t room) {
  std::string text = significant(value, 12);
  if (text.size() <= room && parse_number(text) == value) return text;
  if (room >= 24) return is_float ? float_text(static_cast<float>(value)) : exact(value);
  for (int digits = room > 8 ? 6 : 3; digits > 0; --digits) {
    text = rounded(value, digits);
    if (text.size() > room && text.starts_with("0.")) text.erase(0, 1);
    if (text.size() > room && text.starts_with("-0.")) text.erase(1, 1);
    if (text.size() <= room) break;
  }
  return text.size() > room && std::fabs(value) < 0.1 ? "~0" : text;
}

}  // namespace

std::uint64_t Cell::bits() const {
  std::uint64_t value = 0;
  if (bytes != nullptr) std::memcpy(&value, bytes, size < 8 ? static_cast<std::size_t>(size) : 8);
  return value;
}

std::uint64_t Cell::target() const {
  if (kind != Kind::field || field->kind != FieldKind::pointer || element.vacant) return 0;
  if (!arena.shown.holds(bytes)) return bits();
  return address_of(std::bit_cast<const void*>(static_cast<std::uintptr_t>(bits())));
}

MemoryMap::MemoryMap(const Scene& scene, const Description& description)
    : scene_(&scene), description_(&description) {
  const Heap& heap = arena.shown;
  for (auto block = Heap::first_block; block < heap.top(); block += heap.header(block).size) {
    blocks_.push_back(block);
  }
  scene.add_regions(regions_);
  std::erase_if(regions_, [](const Region& region) { return region.size == 0; });
  // A heap sort, since std::sort would add several kilobytes to every module.
  std::ranges::make_heap(regions_, {}, &Region::address);
  std::ranges::sort_heap(regions_, {}, &Region::address);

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

Cell MemoryMap::locate(std::uint64_t address) const {
  const auto next = std::ranges::upper_bound(regions_, address, {}, &Region::address);
  const Region* const before = next == regions_.begin() ? nullptr : &*(next - 1);
  if (before != nullptr && address - before->address < before->size) {
    return in_region(*before, address);
  }
  Cell cell = in_heap(address);
  if (next != regions_.end()) cell.size = std::min(cell.size, next->address - cell.address);
  return cell;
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
  const auto [type, name] = arena.label(header.label);
  return in_region({arena_address + payload, end - payload, type, name, heap.memory() + payload},
                   address);
}

Cell MemoryMap::in_region(const Region& region, std::uint64_t address) const {
  if (region.type == nullptr || region.type->size == 0) {
    return {Cell::Kind::free, region.address, region.size, region.bytes};
  }
  const std::uint32_t each = region.type->size;
  const std::uint64_t index = (address - region.address) / each;
  Element element{.address = region.address + index * each,
                  .bytes = region.bytes == nullptr ? nullptr : region.bytes + index * each,
                  .name = region.name,
                  .index = index,
                  .alone = region.size <= each,
                  .type = region.type,
                  .allocated = region.type};
  scene_->refine(element);

  const auto offset = static_cast<std::uint32_t>(address - element.address);
  Cell cell{.kind = Cell::Kind::padding, .element = element};
  std::uint32_t begin = 0;
  auto end = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(each, region.address + region.size - element.address));
  for (const Field& field : element.type->fields) {
    const std::uint32_t field_end = field.offset + field.size * field.count;
    if (field.offset > offset) {
      end = std::min(end, field.offset);
    } else if (field_end <= offset) {
      begin = std::max(begin, field_end);
    } else {
      cell.kind = Cell::Kind::field;
      cell.field = &field;
      cell.lane = (offset - field.offset) / field.size;
      begin = field.offset + cell.lane * field.size;
      end = begin + field.size;
      break;
    }
  }
  cell.address = element.address + begin;
  cell.size = end - begin;
  cell.bytes = element.bytes == nullptr ? nullptr : element.bytes + begin;
  return cell;
}

FieldRole MemoryMap::role_of(const Cell& cell) const {
  if (cell.kind != Cell::Kind::field) return {"", Role::muted, ""};
  const char* const name = cell.field_name();
  const auto known = std::ranges::find(known_roles_, name, &FieldRole::name);
  if (known != known_roles_.end()) return *known;
  // A field that the scene does not list, such as one of a user's, takes a role by its place.
  const auto place = static_cast<std::uint32_t>(cell.field - cell.element.type->fields.data());
  const bool scalar = *cell.field->name == '\0';
  FieldRole role{name, field_role(scalar ? static_cast<std::uint32_t>(hash_text(name)) : place),
                 name};
  for (const FieldRole& each : description_->fields) {
    if (std::strcmp(each.name, name) != 0) continue;
    role = {name, each.role, each.legend != nullptr ? each.legend : name};
  }
  return known_roles_.emplace_back(role);
}

std::string MemoryMap::path(const Cell& cell) {
  if (cell.kind == Cell::Kind::header) return "the allocator's header";
  if (cell.kind == Cell::Kind::free) return "free memory";
  if (cell.kind == Cell::Kind::unmapped) return "not allocated";
  const Element& element = cell.element;
  if (element.type == nullptr) return "the allocator's rounding";
  std::string text = element.alone ? element.name : cat(element.name, "[", element.index, "]");
  if (cell.kind == Cell::Kind::padding) return "padding in " + text;
  if (*cell.field->name != '\0') text += cat(".", cell.field->name);
  return cell.field->count > 1 ? cat(text, "[", cell.lane, "]") : text;
}

std::string MemoryMap::value(const Cell& cell, std::size_t room) const {
  if (cell.kind != Cell::Kind::field) return {};
  if (std::string own = scene_->field_text(cell); !own.empty()) return own;
  if (cell.bytes == nullptr || cell.size > 8 || cell.size != cell.field->size) return {};
  const std::uint64_t bits = cell.bits();
  const auto spare = static_cast<int>(64 - 8 * cell.size);
  switch (cell.field->kind) {
    case FieldKind::signed_integer:
      return cat(static_cast<std::int64_t>(bits << spare) >> spare);
    case FieldKind::unsigned_integer:
      return cat(bits);
    case FieldKind::real:
      if (cell.size == 8) return real_text(std::bit_cast<double>(bits), false, room);
      return real_text(std::bit_cast<float>(static_cast<std::uint32_t>(bits)), true, room);
    case FieldKind::pointer:
      if (bits == 0) return room < 4 ? "0" : "null";
      return room >= hex(bits).size() ? hex(bits) : "•";
    case FieldKind::text:
      return bits >= ' ' && bits < 0x7f ? std::string(1, static_cast<char>(bits)) : "·";
    default:
      return hex(bits);
  }
}

}  // namespace cachewalk
