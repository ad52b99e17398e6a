// A struct on one target, opened into the fields that a reader sees: its own, those of its bases
// and those of its anonymous members.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/json.hpp"
#include "engine/role.hpp"
#include "scenes/struct/reordering.hpp"

namespace cachewalk::struct_scene {

struct BitRange {
  Bits first = 0;
  Bits count = 0;

  [[nodiscard]] Bits end() const { return first + count; }
  [[nodiscard]] Bytes offset() const { return first / 8; }
  [[nodiscard]] Bytes bytes() const { return count == 0 ? 0 : abi::bytes_for(end()) - offset(); }
  [[nodiscard]] Bytes last_line(Bytes line) const {
    return (end() - (count > 0 ? 1 : 0)) / 8 / line;
  }
  [[nodiscard]] BitRange moved(Bits by) const { return {first + by, count}; }
  [[nodiscard]] BitRange within(BitRange other) const;
};

// A value, or an array of them, inside a field.
struct Leaf {
  std::string path;
  BitRange range;  // from the start of the field
  const Described* part = nullptr;
};

struct Slot {
  std::string name;
  std::string owner;  // the base class that it comes from, if any
  const Described* part = nullptr;
  std::uint32_t member = 0;  // of the struct itself, which holds it
  BitRange range;            // from the start of that member
  std::uint32_t unit = 0;
  Bits in_unit = 0;
  Role role = Role::field7;
  std::vector<Leaf> leaves;

  [[nodiscard]] bool is_bit_field() const { return part->member.kind == Member::Kind::bit_field; }
  [[nodiscard]] bool is_vptr() const { return part->member.kind == Member::Kind::vptr; }
};

// What a loop reads of each element.
struct Reading {
  std::string path;
  std::uint32_t slot = 0;
  BitRange range;  // from the start of the field
};

// The struct with its fields in some order.
struct Arrangement {
  std::vector<std::uint32_t> order;
  std::vector<Bits> places;
  abi::Extent extent;
  std::vector<BitRange> ranges;  // one for each slot
  std::vector<std::uint32_t> by_offset;
  Bytes padding = 0;  // whole bytes in no field

  void write_size(Json& json) const;
  // How many cache lines hold these, in an object that begins a line.
  [[nodiscard]] Bytes lines_under(std::span<const Reading> readings, Bytes line) const;
};

class Anatomy {
 public:
  Anatomy() = default;
  Anatomy(Target target, std::string target_name, const Verdict& verdict);

  [[nodiscard]] bool works() const { return fault.empty(); }
  [[nodiscard]] Arrangement arranged(std::vector<std::uint32_t> order) const;
  // As the code for `order` on the target of `other` lays it out here.
  [[nodiscard]] Arrangement arranged_like(const Anatomy& other, const Order& order) const;
  void write_fields(Json& json, const Arrangement& arranged) const;
  // Fails if there is no such field.
  [[nodiscard]] Reading reading(std::string_view path) const;

  Target target = Target::linux_x64;
  std::string target_name;
  const Declaration* declaration = nullptr;
  std::string fault;
  std::vector<Slot> slots;
  // The parts that can be stored apart from each other. Members of a union cannot.
  std::vector<Member> units;
  abi::Ordering smallest;
  Arrangement declared;

 private:
  void open(const Described& part, Slot place, bool shares_unit);

  std::size_t effort_ = 0;
};

// The stretches of `whole` that none of `ranges` covers.
std::vector<BitRange> gaps_between(std::vector<BitRange> ranges, BitRange whole);

}  // namespace cachewalk::struct_scene
