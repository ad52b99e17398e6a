#include "scenes/allocators/segments.hpp"

#include <algorithm>
#include <forward_list>

namespace cachewalk::allocator_scene {
namespace {

using Kind = Segment::Kind;

void add(std::vector<Segment>& all, Segment segment) {
  if (segment.size > 0 || segment.kind == Kind::free) all.push_back(segment);
}

// A block in a room of `size`, which it may not fill.
void add_block(std::vector<Segment>& all, const Record& record, std::uint32_t size) {
  add(all, {Kind::block, record.address, record.size, &record});
  add(all, {Kind::padding, record.address + record.size, size - record.size});
}

std::vector<Segment> heap_segments(const Machine& machine) {
  std::vector<Segment> all;
  const MemoryRange& memory = machine.heap.memory();
  for (Address block = memory.begin; block < memory.end();) {
    const auto [size, next] = machine.heap.header(block);
    add(all, {Kind::header, block, header_size});
    if (next == BlockHeader::in_use) {
      add_block(all, *machine.containing(block + header_size), size - header_size);
    } else {
      add(all, {Kind::free, block + header_size, size - header_size, nullptr,
                next == null_address ? next : next + header_size});
    }
    block += size;
  }
  return all;
}

std::vector<Segment> pool_segments(const Machine& machine) {
  const PoolAllocator<Runtime>& pool = *machine.pool;
  const MemoryRange& memory = pool.memory();
  const std::uint32_t size = pool.slot_size();
  std::vector<const Record*> records(memory.size / size);
  for (const Record& record : machine.ledger.records) {
    if (record.home == Home::pool) records[(record.address - memory.begin) / size] = &record;
  }
  std::vector<Segment> all;
  Address slot = memory.begin;
  for (const Record* record : records) {
    record != nullptr ? add_block(all, *record, size)
                      : add(all, {Kind::free, slot, size, nullptr, pool.next_free(slot)});
    slot += size;
  }
  add(all, {Kind::padding, slot, memory.end() - slot});
  return all;
}

std::vector<Segment> bump_segments(const Machine& machine, Home home) {
  const MemoryRange& memory = machine.memory(home);
  std::vector<Segment> all;
  Address end = memory.begin;
  for (const Record& record : machine.ledger.records) {
    if (record.home != home) continue;
    add(all, {Kind::padding, end, record.address - end});
    add_block(all, record, record.size);
    end = record.address + record.size;
  }
  const Address top = home == Home::stack ? machine.stack.top() : machine.arena->top();
  if (top < memory.end()) add(all, {Kind::free, top, memory.end() - top});
  return all;
}

Field address_field(const char* name, std::size_t offset) {
  return {name, static_cast<std::uint32_t>(offset),
          &scalar_type(TypeKind::pointer, sizeof(Address))};
}

// One field of `size` bytes, or with no name, that much padding.
const Type& stretch_type(std::uint32_t size, const char* field) {
  static std::forward_list<Type> known;
  for (const Type& type : known) {
    if (type.size == size && std::string_view(type.name) == field) return type;
  }
  known.push_front({field, size, {}});
  if (*field != '\0') known.front().fields.push_back({field, 0, &scalar_type(TypeKind::raw, size)});
  return known.front();
}

const Type& type_of_record(const Record& record) {
  using Vector = ByteVector<Runtime>;
  using Shared = SharedPointer<Runtime>;
  using Hero = Player<Runtime>;
  static const Type pointer{"", sizeof(Address), {address_field("block", 0)}};
  static const Type vector{"",
                           sizeof(Vector),
                           {address_field("block", 0), CACHEWALK_FIELD(Vector, size),
                            CACHEWALK_FIELD(Vector, capacity)}};
  static const Type shared{
      "",
      sizeof(Shared),
      {address_field("block", 0), address_field("control", offsetof(Shared, control))}};
  static const Type control{
      "", sizeof(ControlBlock), {address_field("block", 0), CACHEWALK_FIELD(ControlBlock, owners)}};
  static const Type player{"",
                           sizeof(Hero),
                           {address_field("mesh", 0), CACHEWALK_FIELD(Hero, alive),
                            address_field("sword", offsetof(Hero, sword))}};
  if (record.content == Content::vector) return vector;
  if (record.content == Content::shared) return shared;
  if (record.content == Content::control) return control;
  if (record.content == Content::player) return player;
  if (record.pointer_count > 0) return pointer;
  return stretch_type(record.size, record.variable ? "value" : "bytes");
}

}  // namespace

std::vector<Segment> segments_of(const Machine& machine, Home home) {
  if (home == Home::heap) return heap_segments(machine);
  return home == Home::pool ? pool_segments(machine) : bump_segments(machine, home);
}

Usage usage_of(const Machine& machine, Home home) {
  Usage usage;
  for (const Segment& segment : segments_of(machine, home)) {
    if (segment.kind == Kind::free) {
      usage.free += segment.size;
      usage.largest = std::max(usage.largest, segment.size);
      usage.pieces += segment.size > 0 ? 1 : 0;
    } else {
      const bool used = segment.record != nullptr && segment.record->status != Status::dead;
      (used ? usage.used : usage.overhead) += segment.size;
    }
  }
  return usage;
}

std::uint32_t leaked_bytes(const Machine& machine) {
  std::uint32_t bytes = 0;
  for (const Record& record : machine.ledger.records) {
    if (record.status == Status::leaked) bytes += record.size;
  }
  return bytes;
}

const char* type_name(Content content) {
  return std::array{"char",       "int",        "double", "raw pointer", "Buffer", "vector",
                    "unique_ptr", "shared_ptr", "Player", "block",       "block",  "control block"}
      [static_cast<std::size_t>(content)];
}

void add_machine_regions(const Machine& machine, std::vector<Region>& regions) {
  static const Type header{"",
                           header_size,
                           {field_of<std::uint32_t>("block size", 0),
                            address_field("next_free", offsetof(BlockHeader, next_free))}};
  static const Type link{"", sizeof(Address), {address_field("next_free", 0)}};
  for (const Home home : machine.homes()) {
    const MemoryRange& memory = machine.memory(home);
    const auto add_region = [&](Address address, std::uint32_t size, const Type* type,
                                const char* name) {
      regions.push_back({address, size, type, name, memory.bytes + (address - memory.begin)});
    };

    if (home == Home::heap && !machine.heap_in_use) {
      add_region(memory.begin, memory.size, nullptr, "");
      continue;
    }
    for (const auto [kind, address, size, record, next] : segments_of(machine, home)) {
      if (kind == Kind::header) add_region(address, size, &header, "header");
      if (kind == Kind::padding)
        add_region(address, size, &stretch_type(size, ""),
                   home_names[static_cast<std::size_t>(home)]);
      if (kind == Kind::block)
        add_region(address, size, &type_of_record(*record), record->name.data());
      if (kind != Kind::free) continue;
      const std::uint32_t linked = home == Home::pool ? sizeof(Address) : 0;
      add_region(address, linked, &link, "free slot");
      add_region(address + linked, size - linked, nullptr, "");
    }
  }
}

}  // namespace cachewalk::allocator_scene
