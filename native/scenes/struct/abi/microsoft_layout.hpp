// How MSVC lays out a class on 64-bit Windows, for classes without virtual
// bases. There is no written standard; the tests hold this against clang,
// which has to match MSVC to link with it.
//
// Members are placed in turn, each at the next multiple of its alignment.
// Unlike on Linux, a base class keeps its tail padding, bit-fields share a
// unit only if their types are of one size, and the vptr is put in last.
//
// Invariant: nothing is ever placed before `size`, except a bit-field.
#pragma once

#include <algorithm>
#include <span>

#include "scenes/struct/abi/record.hpp"

namespace cachewalk::abi {

template <class Probe>
class MicrosoftLayout {
 public:
  MicrosoftLayout(const Record& record, std::span<Bits> places)
      : record_(record), places_(places) {}

  Extent lay_out(std::span<const std::uint32_t> fields) {
    probe.step("begin");
    place_bases(true);  // those with a vptr go first
    place_bases(false);
    for (const std::uint32_t i : fields) {
      if (member(i).kind == Member::Kind::bit_field) {
        place_bits(i);
      } else {
        place_field(i);
      }
    }
    if (record_.dynamic && member(0).kind == Member::Kind::vptr) add_vptr();

    const Bytes used = out_.vptr_room + bytes_for(out_.cursor);  // probe only
    out_.base_size = round_up(out_.size, capped(out_.align));
    out_.required = std::max(out_.required, record_.align_as);
    out_.align = std::max(out_.align, out_.required);
    const Bytes step = std::max(capped(out_.align), out_.required);
    out_.size = round_up(out_.base_size, step);
    if (out_.size == 0 && record_.is_c) {
      out_.size = out_.required >= 4 ? out_.align : 4;
    } else if (out_.size == 0) {
      out_.size = out_.align;
      if (!record_.empty_bases || !record_.empty) {
        out_.starts_empty = out_.ends_empty = true;
      }
    }
    probe.step("tail", used, out_.size, out_.align);
    return out_;
  }

 private:
  void place_field(std::uint32_t i) {
    const Member& field = member(i);
    Bytes required = std::max(field.required, field.align_as);
    if (field.record != nullptr) {
      required = std::max(required, field.record->extent.required);
      out_.ends_empty = field.record->extent.ends_empty;
    }
    const Bytes align = std::max(packed_align(field), required);
    const Bits from = record_.is_union ? 0 : out_.cursor;
    const Bytes offset = record_.is_union ? 0 : round_up(out_.size, align);
    places_[i] = offset * 8;
    out_.size = std::max(out_.size, offset + field.size);
    out_.cursor = out_.size * 8;
    out_.align = std::max(out_.align, align);
    out_.required = std::max(out_.required, required);
    out_.open_unit = 0;
    probe.step("field", i, from, align);
  }

  // A bit-field joins the open unit if it can, or else opens a whole new one.
  void place_bits(std::uint32_t i) {
    const Member& field = member(i);
    const Bits from = record_.is_union ? 0 : out_.cursor;
    const bool joins =
        !record_.is_union && out_.open_unit == field.size && from + field.width <= out_.size * 8;
    if (field.width == 0 ? out_.open_unit == 0 : joins) {
      places_[i] = from;
    } else if (record_.is_union) {
      places_[i] = 0;
      out_.size = std::max(out_.size, field.size);
    } else {
      const Bytes align = std::max(packed_align(field), field.required);
      const Bytes offset = round_up(out_.size, align);
      places_[i] = offset * 8;
      out_.size = offset + (field.width > 0 ? field.size : 0);
      out_.align = std::max(out_.align, align);
    }
    out_.open_unit = field.width > 0 ? field.size : 0;
    out_.cursor = std::max(out_.cursor, places_[i] + field.width);
    probe.step("bit-field", i, from);
  }

  void place_bases(bool dynamic) {
    for (std::uint32_t i = 0; i < record_.members.size(); ++i) {
      if (member(i).is_data()) break;
      const Record* base = member(i).record;
      if (base != nullptr && base->dynamic == dynamic) place_base(i, *base);
    }
  }

  void place_base(std::uint32_t i, const Record& base) {
    const Extent& its = base.extent;
    const Bits from = out_.cursor;
    if (!has_base_) out_.starts_empty = its.starts_empty;
    // Two empty bases in a row are kept a byte apart.
    if (out_.ends_empty && its.starts_empty && !record_.empty_bases) {
      ++out_.size;
    }
    const Bytes align = std::max(capped(its.align), its.required);
    if (record_.empty_bases && base.empty && its.base_size == 0) {
      places_[i] = 0;
    } else {
      places_[i] = round_up(out_.size, align) * 8;
      out_.size = places_[i] / 8 + its.base_size;
    }
    out_.cursor = out_.size * 8;
    out_.align = std::max(out_.align, capped(its.align));
    out_.required = std::max(out_.required, its.required);
    out_.ends_empty = its.ends_empty;
    has_base_ = true;
    probe.step("base", i, from, align);
  }

  // Everything moves up to make room, by an amount that keeps it aligned.
  void add_vptr() {
    const Bytes pointer = member(0).size;
    const Bytes room = round_up(pointer, std::max(out_.align, out_.required));
    for (Bits& place : places_) {
      if (place != unplaced) place += room * 8;
    }
    places_[0] = 0;
    out_.vptr_room = room;
    out_.size += room;
    out_.align = std::max(out_.align, capped(pointer));
    probe.step("vptr", 0, room);
  }

  [[nodiscard]] Bytes packed_align(const Member& field) const {
    return field.packed ? 1 : capped(field.plain_align);
  }
  // A pack wider than a pointer has no effect.
  [[nodiscard]] Bytes capped(Bytes align) const {
    const Bytes pack = record_.packed ? 1 : record_.pack;
    return pack > 0 && pack <= 8 ? std::min(align, pack) : align;
  }
  [[nodiscard]] const Member& member(std::uint32_t i) const { return record_.members[i]; }

  static constexpr Probe probe{};
  const Record& record_;
  std::span<Bits> places_;
  Extent out_;
  bool has_base_ = false;
};

}  // namespace cachewalk::abi
