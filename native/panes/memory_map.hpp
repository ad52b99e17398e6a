// Says what lies at an address: which field of which object, padding, a header, or nothing.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/description.hpp"
#include "memory/type.hpp"

namespace cachewalk {

// An array of objects of one type. A region may lie inside another, and then hides that part of it.
struct Region {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  const Type* type = nullptr;           // null for free space
  const char* name = "";                // must outlive the map
  const std::uint8_t* bytes = nullptr;  // null if its contents are not known
};

struct Element {
  std::uint64_t address = 0;
  const std::uint8_t* bytes = nullptr;
  const char* name = "";
  std::uint64_t index = 0;
  bool alone = false;  // the only one in its allocation

  // A scene may change these.
  const Type* type = nullptr;  // to another of the same size, for a union
  bool vacant = false;         // holds no live object: drawn faint and without values
  std::uint64_t identity = 0;  // if not 0, its fields travel with it when it moves

  // The object, if it was allocated as a T.
  template <class T>
  [[nodiscard]] const T* as() const {
    return allocated == &type_of<T>() ? reinterpret_cast<const T*>(bytes) : nullptr;
  }
  const Type* allocated = nullptr;
};

struct Cell {
  enum class Kind : std::uint8_t { field, padding, header, free, unmapped };

  Kind kind = Kind::unmapped;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  const std::uint8_t* bytes = nullptr;
  Element element;

  // Of a cell that is a field. Records and arrays are opened down to a single value.
  const Type* type = nullptr;
  const Field* field = nullptr;  // the innermost; a nameless one in an element without fields
  const Type* record = nullptr;  // the type that has that field, if any does
  std::uint64_t record_address = 0;
  std::uint32_t lane = 0;  // within a field that is an array

  [[nodiscard]] std::uint64_t end() const { return address + size; }
  [[nodiscard]] const char* field_name() const {
    return *field->name != '\0' ? field->name : element.name;
  }
  // The bytes as an unsigned number, for a cell of at most 8; or the bits of a bit-field.
  [[nodiscard]] std::uint64_t bits() const;
  // Where a pointer leads, or 0.
  [[nodiscard]] std::uint64_t target() const;
};

// What a scene knows of its memory beyond the types that it allocated.
class MemoryGuide {
 public:
  // The map asks about each element it shows, and each field's text (empty for the usual).
  virtual void refine(Element& /*element*/) const {}
  [[nodiscard]] virtual std::string field_text(const Cell& /*cell*/) const { return {}; }
  // For a field whose colour does not follow from its name, as when it shows who owns it.
  [[nodiscard]] virtual const FieldRole* field_colour(const Cell& /*cell*/) const {
    return nullptr;
  }
  // May change the type and the name of a block of the heap.
  virtual void refine_block(Region& /*block*/) const {}
  // Regions to show beside the heap, or in place of parts of it.
  virtual void add_regions(std::vector<Region>& /*regions*/) const {}

 protected:
  ~MemoryGuide() = default;
};

class MemoryMap {
 public:
  struct Span {
    std::uint64_t begin;
    std::uint64_t end;
  };

  MemoryMap(const MemoryGuide& guide, const Description& description);

  MemoryMap(const MemoryMap&) = delete;
  MemoryMap& operator=(const MemoryMap&) = delete;

  [[nodiscard]] Cell locate(std::uint64_t address) const;
  // The stretches that hold anything, in order.
  [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }
  // Every block of the heap that is in use, and every region.
  [[nodiscard]] std::vector<Region> regions() const;
  [[nodiscard]] Element element_of(const Region& region, std::uint64_t index) const;
  [[nodiscard]] FieldRole role_of(const Cell& cell) const;
  // "buckets[3].key". With a `size`, the innermost part that holds so many bytes from the cell on.
  [[nodiscard]] static std::string path(const Cell& cell, std::uint64_t size = 0);
  // A field's value, in at most `room` characters if it can be rounded; empty if it has none.
  [[nodiscard]] std::string value(const Cell& cell, std::size_t room = 40) const;

 private:
  // A part of a region that no other hides.
  struct Stretch : Span {
    const Region* region;
  };

  void cut_stretches();
  [[nodiscard]] Region region_of(std::uint32_t block) const;
  [[nodiscard]] Cell in_heap(std::uint64_t address) const;
  [[nodiscard]] Cell in_region(const Region& region, std::uint64_t address) const;

  const MemoryGuide* guide_;
  const Description* description_;
  std::vector<std::uint32_t> blocks_;
  std::vector<Region> regions_;
  std::vector<Stretch> stretches_;
  std::vector<Span> spans_;
  // The answers of role_of so far: a map of memory asks for every texel.
  struct KnownRole : FieldRole {
    const Type* record;
  };
  mutable std::vector<KnownRole> known_roles_;
};

}  // namespace cachewalk
