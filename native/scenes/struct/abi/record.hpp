// A struct, class or union as a compiler sees it when it chooses offsets:
// a list of members, each with a size and an alignment. The rules are in
// itanium_layout.hpp and microsoft_layout.hpp.
//
// Sizes and alignments are in bytes. Places are in bits, for bit-fields.
#pragma once

#include <cstdint>
#include <vector>

namespace cachewalk::abi {

using Bytes = std::uint64_t;
using Bits = std::uint64_t;

inline constexpr Bits unplaced = ~Bits{0};

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step * step;
}
constexpr Bytes bytes_for(Bits bits) { return (bits + 7) / 8; }

struct Record;

struct Member {
  enum class Kind : std::uint8_t { vptr, base, field, bit_field };

  Kind kind = Kind::field;
  Bytes size = 0;  // of its type
  Bytes align = 1;
  Bytes plain_align = 1;           // without what a typedef asks for
  Bytes required = 0;              // what its type asks for with alignas
  Bytes align_as = 0;              // what the member itself asks for
  Bits width = 0;                  // of a bit-field
  const Record* record = nullptr;  // its type, or that of its elements
  bool is_array = false;
  bool named = true;
  bool packed = false;
  bool may_overlap = false;  // [[no_unique_address]]
  bool is_virtual = false;   // a base that lies behind the fields, wherever it was inherited
  bool keeps_tail = false;   // a base whose padding stays empty, whatever its class allows
  Bits recorded = 0;         // where a compiler put it

  [[nodiscard]] bool is_data() const { return kind >= Kind::field; }
};

// What laying out a record finds, besides its members' places.
struct Extent {
  Bytes size = 0;
  Bytes align = 1;
  Bytes base_size = 0;  // what it takes up as a base class
  Bytes base_align = 1;
  Bits cursor = 0;  // the end of its last member, not counting virtual bases
  bool too_involved = false;

  // Microsoft only.
  Bytes required = 1;   // alignment that packing cannot take away
  Bytes open_unit = 0;  // the size of the unit that bit-fields are filling
  Bytes vptr_room = 0;  // how far the vptr moved everything else
  bool starts_empty = false;
  bool ends_empty = false;
};

struct Record {
  std::vector<Member> members;  // its own vptr, then bases, then fields
  bool is_union = false;
  bool is_c = false;         // declared in C, where no struct counts as empty
  bool packed = false;       // __attribute__((packed))
  bool empty_bases = false;  // __declspec(empty_bases)
  Bytes pack = 0;            // #pragma pack
  Bytes align_as = 0;
  // The rules do not lead to the places that a compiler recorded, so it has those, and this size.
  bool is_fixed = false;
  Bytes recorded_size = 0;

  bool dynamic = false;      // it has a vptr, its own or a base's
  bool empty = false;        // no data, in it or in its bases
  bool holds_empty = false;  // it is empty, or some part of it is
  bool pod = true;           // C could have declared it
  bool keeps_tail = true;    // a derived class may not use its padding

  Extent extent;
  std::vector<Bits> places;  // one for each member
};

// The virtual bases of a base are members of the whole object's class.
inline bool lies_elsewhere(const Member& inner, const Member& outer) {
  return inner.is_virtual && outer.kind == Member::Kind::base;
}

// What a base takes up in a class that is derived from it.
inline Bytes claim_of(const Member& base) {
  return base.keeps_tail ? base.size : base.record->extent.base_size;
}

inline Bits bits_of(const Member& member) {
  if (member.kind == Member::Kind::bit_field) return member.width;
  if (member.kind != Member::Kind::base && !member.may_overlap) return member.size * 8;
  return member.record->empty ? 0 : claim_of(member) * 8;
}

}  // namespace cachewalk::abi
