// How GCC and clang lay out a class on Linux and in WebAssembly: section
// 2.4 of the Itanium C++ ABI.
//
// Members are placed in turn, each at the next multiple of its alignment.
// The class is as aligned as its most aligned member, and its size is a
// multiple of that, so that every element of an array is aligned too.
//
// Invariant: `cursor` is the end of the data so far. Only an empty class
// may lie before it, and never where another of its own type lies.
#pragma once

#include <algorithm>
#include <span>

#include "scenes/struct/abi/empty_subobjects.hpp"
#include "scenes/struct/abi/record.hpp"

namespace cachewalk::abi {

template <class Probe>
class ItaniumLayout {
 public:
  // On ARM, even a bit-field without a name aligns its class.
  ItaniumLayout(const Record& record, std::span<Bits> places, bool arm)
      : record_(record), places_(places), arm_(arm) {}

  Extent lay_out(std::span<const std::uint32_t> fields) {
    out_.align = std::max<Bytes>(1, record_.align_as);
    probe.step("begin");
    // The first base that has a vptr goes first, and shares it.
    std::uint32_t primary = 0;
    while (record_.dynamic && !has_vptr(member(primary))) ++primary;
    if (record_.dynamic) place(primary);
    for (std::uint32_t i = 0; i < record_.members.size(); ++i) {
      if (member(i).is_data()) break;
      if (places_[i] == unplaced && !member(i).is_virtual) place(i);
    }
    for (const std::uint32_t i : fields) place(i);

    const Extent as_base = out_;
    const Bytes own = std::max(end_, data_end());
    for (std::uint32_t i = 0; i < record_.members.size() && !member(i).is_data(); ++i) {
      if (member(i).is_virtual) place_base(i);
    }

    const Bytes used = std::max(end_, data_end());
    const Bytes least = std::max<Bytes>(record_.empty ? 1 : 0, padded_end_);
    out_.size = round_up(std::max(used, least), out_.align);
    if (record_.is_fixed) out_.size = record_.recorded_size;
    out_.base_size = record_.keeps_tail ? out_.size : own;
    out_.base_align = as_base.align;
    out_.cursor = as_base.cursor;
    probe.step("tail", used, out_.size, out_.align);
    return out_;
  }

 private:
  void place(std::uint32_t i) {
    if (record_.is_fixed) return place_as_recorded(i);
    if (member(i).kind == Member::Kind::base) return place_base(i);
    if (member(i).kind == Member::Kind::bit_field) return place_bits(i);
    place_field(i);
  }

  void place_as_recorded(std::uint32_t i) {
    const Member& part = member(i);
    const Bits from = out_.cursor;
    out_.cursor = std::max(from, part.recorded + bits_of(part));
    settle(i, part.recorded, capped(std::max(part.align, part.align_as)));
    if (part.kind == Member::Kind::vptr) return probe.step("vptr", i);
    if (part.kind == Member::Kind::base) return probe.step("base", i, from);
    if (part.kind == Member::Kind::field) return probe.step("field", i, from);
    probe.step("bit-field", i, from);
  }

  void place_field(std::uint32_t i) {
    const Member& field = member(i);
    const Bytes wanted = is_packed(field) ? 1 : field.align;
    const Bytes align = capped(std::max(wanted, field.align_as));
    const bool vanishes = field.may_overlap && field.record->empty;
    const Bytes from = record_.is_union ? 0 : data_end();

    Bytes offset = vanishes ? 0 : round_up(from, align);
    while (!record_.is_union && clashes(i, offset)) {
      offset = std::max(offset + align, round_up(from, align));
    }
    if (vanishes) {
      end_ = std::max(end_, offset + field.size);
      out_.cursor = data_end() * 8;  // bit-fields do not run on past it
    } else {
      const Bytes size = field.may_overlap ? field.record->extent.base_size : field.size;
      out_.cursor = std::max(out_.cursor, (offset + size) * 8);
      padded_end_ = std::max(padded_end_, offset + field.size);
    }
    settle(i, offset * 8, align);
    if (field.kind == Member::Kind::vptr) return probe.step("vptr", i);
    probe.step("field", i, from * 8, align);
  }

  // A bit-field follows on directly, unless it would then cross out of an
  // aligned unit of its type.
  void place_bits(std::uint32_t i) {
    const Member& field = member(i);
    const bool packed = record_.packed || field.packed;
    Bits align = field.align * 8;
    if (field.width > 0 && record_.pack > 0) {
      align = capped(field.align) * 8;
    } else if (field.width > 0 && packed) {
      align = 1;
    }
    const Bits from = record_.is_union ? 0 : out_.cursor;
    const bool crosses = from % align + field.width > field.size * 8;
    const bool moves = field.width == 0 || (crosses && record_.pack == 0);
    const Bits bit = moves ? round_up(from, align) : from;
    out_.cursor = std::max(out_.cursor, bit + field.width);
    settle(i, bit, field.named || arm_ ? bytes_for(align) : 1);
    probe.step("bit-field", i, from);
  }

  void place_base(std::uint32_t i) {
    const Record& base = *member(i).record;
    const Bytes from = data_end();
    Bytes align = base.extent.base_align;
    Bytes offset = 0;
    if (!base.empty || clashes(i, 0)) {
      align = capped(align);
      offset = round_up(from, align);
      while (clashes(i, offset)) offset += align;
    }
    if (base.empty) {
      end_ = std::max(end_, offset + base.extent.size);
    } else {
      // Short of its size, if what follows may use its tail padding.
      out_.cursor = (offset + claim_of(member(i))) * 8;
    }
    settle(i, offset * 8, align);
    probe.step("base", i, from * 8, align);
  }

  void settle(std::uint32_t i, Bits place, Bytes align) {
    places_[i] = place;
    out_.align = std::max(out_.align, align);
  }

  // A packed class does not pack a member that has constructors.
  [[nodiscard]] bool is_packed(const Member& field) const {
    const Record* type = field.is_array ? nullptr : field.record;
    const bool packs = type == nullptr || type->pod || type->packed;
    return field.packed || (record_.packed && packs);
  }
  [[nodiscard]] Bytes capped(Bytes align) const {
    return record_.pack > 0 ? std::min(align, record_.pack) : align;
  }
  bool clashes(std::uint32_t i, Bytes offset) {
    const bool found = empties_.clash(record_, places_, member(i), offset);
    out_.too_involved = empties_.gave_up();
    return found;
  }
  static bool has_vptr(const Member& part) {
    return part.record == nullptr || part.record->dynamic;
  }
  [[nodiscard]] Bytes data_end() const { return bytes_for(out_.cursor); }
  [[nodiscard]] const Member& member(std::uint32_t i) const { return record_.members[i]; }

  static constexpr Probe probe{};
  const Record& record_;
  std::span<Bits> places_;
  bool arm_;
  Extent out_;
  Bytes end_ = 0;         // of the empty parts
  Bytes padded_end_ = 0;  // of the fields, with their own tail padding
  EmptySubobjects empties_;
};

}  // namespace cachewalk::abi
