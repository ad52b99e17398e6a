// Two objects of one type must have two addresses, even if they are empty.
// So before the Itanium ABI lets parts of a class overlap, it checks that no
// empty class inside one would fall on its twin inside the other.
#pragma once

#include <algorithm>
#include <span>

#include "scenes/struct/abi/record.hpp"

namespace cachewalk::abi {

class EmptySubobjects {
 public:
  // Whether `part`, put at `offset`, would clash with those already placed.
  bool clash(const Record& whole, std::span<const Bits> places, const Member& part, Bytes offset) {
    if (part.record == nullptr || !part.record->holds_empty) return false;
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (places[i] == unplaced) continue;
      if (meet(whole.members[i], places[i] / 8, part, offset)) return true;
    }
    return false;
  }

  // Classes can be nested to make this search as long as one likes.
  [[nodiscard]] bool gave_up() const { return effort_ > 1'000'000; }

 private:
  // Calls `test` with each object of `part` that lies over [from, to).
  template <class Test>
  bool any_object(const Member& part, Bytes at, Bytes from, Bytes to, Test test) {
    if (part.record == nullptr || !part.record->holds_empty) return false;
    const Bytes each = std::max<Bytes>(1, part.record->extent.size);
    const Bytes end = std::min(to, at + part.size);
    if (from > at) at += (from - at) / each * each;
    for (; at < end && !gave_up(); at += each) {
      effort_ += 1 + part.record->members.size();
      if (test(*part.record, at)) return true;
    }
    return false;
  }

  bool meet(const Member& a, Bytes a_at, const Member& b, Bytes b_at) {
    const auto test = [&](const Record& record, Bytes at) {
      if (record.empty && holds(b, b_at, record, at)) return true;
      for (std::size_t i = 0; i < record.members.size(); ++i) {
        const Bytes inner = at + record.places[i] / 8;
        if (lies_elsewhere(record.members[i], a)) continue;
        if (meet(record.members[i], inner, b, b_at)) return true;
      }
      return false;
    };
    return any_object(a, a_at, b_at, b_at + b.size, test);
  }

  bool holds(const Member& part, Bytes part_at, const Record& wanted, Bytes wanted_at) {
    const auto test = [&](const Record& record, Bytes at) {
      if (&record == &wanted) return at == wanted_at;
      for (std::size_t i = 0; i < record.members.size(); ++i) {
        const Bytes inner = at + record.places[i] / 8;
        if (lies_elsewhere(record.members[i], part)) continue;
        if (holds(record.members[i], inner, wanted, wanted_at)) return true;
      }
      return false;
    };
    return any_object(part, part_at, wanted_at, wanted_at + 1, test);
  }

  std::uint64_t effort_ = 0;
};

}  // namespace cachewalk::abi
