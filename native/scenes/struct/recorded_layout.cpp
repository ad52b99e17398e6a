#include "scenes/struct/recorded_layout.hpp"

#include <algorithm>
#include <bit>

#include "engine/text.hpp"

namespace cachewalk::struct_scene {
namespace {

constexpr const char* for_every_class =
    "Give the library that defines it too, or build with -fstandalone-debug (clang) or "
    "-femit-class-debug-always (gcc).";

bool is_base(const Described& part) { return part.member.kind == Member::Kind::base; }

template <class T>
void add_once(std::vector<T>& all, const T& one) {
  if (std::ranges::count(all, one) == 0) all.push_back(one);
}

class Explanation {
 public:
  Explanation(Declaration& made, const Machine& machine) : made_(made), machine_(machine) {}

  std::string find(std::deque<Declaration>& declarations) {
    if (made_.recorded_size > largest_object) return "an object is limited to 1 GiB";
    if (made_.parts.size() > most_members) return "a class is limited to 2,000 members";
    if (!std::ranges::is_partitioned(made_.parts, is_base)) return damaged();
    for (Described& part : made_.parts) {
      if (!part.is_unknown) continue;
      if (part.member.is_virtual) {
        return cat("the virtual base ", part.name, " is only declared. ", for_every_class);
      }
      stand_in(part, declarations.emplace_back());
    }
    add_virtual_parts();
    if (made_.parts.size() > most_members) return "a class is limited to 2,000 members";
    mark_overlaps();
    take_traits();
    if (made_.depth > deepest_class) return "classes are limited to 64 levels of nesting";
    std::string fault = !has_unknown_field_ && !made_.opaque && any_fits() ? "" : fix();
    if (std::ranges::any_of(made_.members, &Member::is_virtual)) {
      made_.assumptions.emplace_back(
          "Virtual bases have no recorded offset. They are placed by the ABI's rules, which lead "
          "to the recorded size.");
    }
    return fault;
  }

 private:
  [[nodiscard]] std::string damaged() const {
    return cat("the debug information puts a member of ", made_.name, " outside it");
  }

  // Where the next member begins, or else where the class ends.
  [[nodiscard]] Bits room_after(const Described& part) const {
    Bits end = std::max(made_.recorded_size * 8, part.member.recorded);
    for (const Described& other : made_.parts) {
      const Bits place = other.member.recorded;
      const bool is_later =
          place > part.member.recorded || (place == part.member.recorded && &other > &part);
      const bool is_empty = other.declaration != nullptr && other.declaration->empty;
      if (is_later && !made_.is_union && !other.member.is_virtual && !is_empty)
        end = std::min(end, place);
    }
    return end - part.member.recorded;
  }

  void stand_in(Described& part, Declaration& type) {
    type.name = part.spelling;
    type.opaque = true;
    type.trivial = type.keeps_tail = false;
    const Bytes size = room_after(part) / 8;
    const Bytes align =
        Bytes{1} << std::countr_zero(size | part.member.recorded / 8 | machine_.pointer);
    type.empty = type.holds_empty = size == 0;
    type.extent = {.size = size, .align = align, .base_size = size, .base_align = align};
    // Only a base that has a vptr itself can come before one that has.
    type.dynamic = is_base(part) && part.member.recorded == 0 && !made_.dynamic &&
                   std::ranges::any_of(made_.parts, [](const Described& other) {
                     return other.member.is_virtual ||
                            (is_base(other) && !other.is_unknown && other.declaration->dynamic);
                   });
    part.take_type(type);
    part.member.is_array = false;
    has_unknown_field_ |= !is_base(part);
    made_.assumptions.push_back(
        cat(type.name,
            " is only declared here, so it is drawn up to the next member, with any "
            "padding behind it. ",
            for_every_class));
  }

  // Section 2.4 of the Itanium ABI. A virtual base that holds only a vptr may share that of a class
  // derived from it. Each other one gets a place behind the fields.
  void add_virtual_parts() {
    std::vector<const Declaration*>& all = made_.virtual_bases;
    std::vector<const Declaration*>& sharing = made_.sharing_bases;
    bool inherits_vptr = false;
    for (const Described& part : made_.parts) {
      if (!is_base(part)) continue;
      if (part.member.is_virtual) add_once(all, part.declaration);
      inherits_vptr |= !part.member.is_virtual && part.declaration->dynamic;
      for (const Declaration* each : part.declaration->virtual_bases) add_once(all, each);
      for (const Declaration* each : part.declaration->sharing_bases) add_once(sharing, each);
    }
    std::erase_if(made_.parts, [](const Described& part) { return part.member.is_virtual; });
    const auto may_share = [&](const Declaration* base) {
      return base->dynamic && base->extent.base_size == machine_.pointer &&
             std::ranges::count(sharing, base) == 0;
    };
    const auto primary = std::ranges::find_if(all, may_share);
    if (!inherits_vptr && primary != all.end()) sharing.push_back(*primary);
    for (const Declaration* base : all) {
      if (std::ranges::count(sharing, base) > 0) continue;
      Described part{.member = {.kind = Member::Kind::base, .is_virtual = true},
                     .name = base->name};
      part.take_type(*base);
      made_.parts.insert(std::ranges::find_if_not(made_.parts, is_base), std::move(part));
    }
    if (!inherits_vptr && (made_.dynamic || !all.empty())) {
      made_.parts.insert(made_.parts.begin(), vptr_of(machine_.pointer));
    }
    made_.dynamic |= inherits_vptr || !all.empty();
  }

  void mark_overlaps() {
    Bits end = 0;
    for (Described& part : made_.parts) {
      Member& member = part.member;
      if (member.is_virtual) continue;
      if (member.record != nullptr && !member.is_array && !made_.is_union && !is_base(part)) {
        member.may_overlap =
            room_after(part) < member.size * 8 || (member.record->empty && member.recorded < end);
      }
      end = std::max(end, member.recorded + abi::bits_of(member));
    }
  }

  void take_traits() {
    made_.keeps_tail = false;  // each use of it as a base decides that
    made_.pod = !made_.dynamic;
    made_.empty = !made_.dynamic && !made_.opaque &&
                  made_.recorded_size == std::max<Bytes>(1, made_.align_as);
    for (const Described& part : made_.parts) {
      made_.empty &= abi::bits_of(part.member) == 0 && !part.member.is_array;
      const bool is_like_c = !is_base(part) && part.access == "public";
      // In C++11 it is enough that one class declares all the fields, with one access.
      const bool is_simple = is_base(part) ? part.declaration->empty || made_.parts.size() == 1
                                           : part.access == made_.parts.back().access;
      made_.pod &= machine_.has_newer_pod ? is_simple : is_like_c;
      made_.open_ended = part.open_ended || (made_.is_union && made_.open_ended);
      if (part.declaration == nullptr) continue;
      made_.pod &= part.declaration->pod;
      made_.trivial &= part.declaration->trivial;
      made_.holds_empty |= part.declaration->holds_empty;
      made_.depth = std::max(made_.depth, part.declaration->depth + 1);
    }
    made_.holds_empty |= made_.empty;
  }

  // A base's padding is free unless C could have declared the base. Debug information does not
  // say whether a constructor has code, so `by_looks` takes any constructor to free it.
  void reset(bool by_looks) {
    made_.packed = false;
    made_.pack = 0;
    made_.members.clear();
    for (Described& part : made_.parts) {
      Member& member = part.member;
      member.packed = false;
      if (is_base(part)) {
        const bool is_used = !member.is_virtual && room_after(part) < member.size * 8;
        const bool looks_free = by_looks && !part.declaration->trivial;
        member.keeps_tail = part.declaration->pod && !is_used && !looks_free;
      }
      made_.members.push_back(member);
    }
  }

  bool fits() {
    abi::complete(machine_.rules, made_);
    for (std::size_t i = 0; i < made_.members.size(); ++i) {
      if (!made_.members[i].is_virtual && made_.places[i] != made_.members[i].recorded)
        return false;
    }
    return made_.extent.size == made_.recorded_size && !made_.extent.too_involved;
  }

  static bool is_misaligned(const Member& member, Bytes most = 65536) {
    return member.kind == Member::Kind::field &&
           member.recorded / 8 % std::min(member.align, most) != 0;
  }

  bool fits_with_packed_fields(bool only_of_classes) {
    for (Member& member : made_.members) {
      member.packed = is_misaligned(member) && (member.record != nullptr || !only_of_classes);
    }
    return fits();
  }

  bool any_fits() {
    for (const bool by_looks : {true, false}) {
      reset(by_looks);
      // A packed class whose own fields happen to be aligned shows only where it is used.
      if (fits_with_packed_fields(true)) return true;
    }
    for (const Bytes pack : {1, 2, 4, 8}) {
      reset(true);
      made_.packed = pack == 1;
      made_.pack = pack == 1 ? 0 : pack;
      if (!fits()) continue;
      made_.assumptions.push_back(cat("Its fields lie as if packed to ", counted(pack, "byte"),
                                      ". The debug information does not record packing itself."));
      return true;
    }
    reset(true);
    return fits_with_packed_fields(false);
  }

  std::string fix() {
    reset(false);
    const auto allows = [this](Bytes align) {
      return made_.recorded_size % align == 0 &&
             std::ranges::none_of(made_.members,
                                  [align](auto& each) { return is_misaligned(each, align); });
    };
    for (made_.pack = 65536; !allows(made_.pack);) made_.pack /= 2;
    made_.is_fixed = true;
    abi::complete(machine_.rules, made_);
    Bits end = 0;
    for (std::size_t i = 0; i < made_.members.size(); ++i) {
      end = std::max(end, made_.places[i] + abi::bits_of(made_.members[i]));
    }
    if (end > made_.recorded_size * 8) return damaged();
    if (made_.opaque) made_.extent.base_size = made_.recorded_size;
    if (!made_.virtual_bases.empty() &&
        abi::round_up(abi::bytes_for(end), made_.extent.align) != made_.recorded_size) {
      return cat("the rules for virtual bases do not lead to the size of ", made_.name,
                 ", and the debug information does not say where those lie");
    }
    if (made_.assumptions.empty()) {
      made_.assumptions.emplace_back(
          machine_.omits_much ? "Its gaps may hold what a compiled program does not record: "
                                "virtual bases, or room for alignas."
                              : "The usual rules do not explain where its fields lie. A bit-field "
                                "with no name is the "
                                "usual cause: those are not recorded, and are drawn as padding.");
    }
    return {};
  }

  Declaration& made_;
  const Machine& machine_;
  bool has_unknown_field_ = false;
};

}  // namespace

std::string explain_layout(Declaration& made, const Machine& machine,
                           std::deque<Declaration>& declarations) {
  return Explanation(made, machine).find(declarations);
}

}  // namespace cachewalk::struct_scene
