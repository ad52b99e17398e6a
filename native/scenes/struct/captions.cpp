#include <algorithm>

#include "scenes/struct/struct_view.hpp"

namespace cachewalk::struct_scene {
namespace {

class Captions {
 public:
  Captions(const StructView& view, const Step& step)
      : view_(view),
        step_(step),
        type_(view.declaration()),
        microsoft_(view.anatomy->target == Target::windows_x64) {}

  [[nodiscard]] std::string text() const {
    if (step_.is("start")) {
      return cat("A compiler gives each field of ", bold(type_.name),
                 " a place. Watch for the bytes that it has to leave empty.");
    }
    if (step_.is("begin")) return begin();
    if (type_.is_fixed && step_.is_any({"field", "bit-field", "base"})) return recorded();
    if (step_.is("field")) return field();
    if (step_.is("bit-field")) return bit_field();
    if (step_.is("base")) return base();
    if (step_.is("vptr")) return vptr();
    if (step_.is("tail")) return view_.phase == Phase::reordering ? reordered() : tail();
    if (step_.is("arrange")) return arrange();
    if (step_.is("read")) return read();
    if (!step_.is("done")) return {};
    if (type_.is_fixed) {
      return cat(bold(type_.name),
                 " stays as it is. The usual rules do not lead to its recorded "
                 "layout, so they cannot tell what another order would give.");
    }
    if (!view_.hot.empty())
      return cat("The order stays, with ", hot_lines(), ": ",
                 type_.is_union ? "a union's members all start at 0"
                 : view_.proven ? "no order of its own fields does better"
                                : "no better one was found",
                 restraint(), ".");
    return cat(
        bold(type_.name), " stays at ", amount(view_.goal->extent.size * 8), ": ",
        view_.proven ? "no order of its own fields is smaller" : "no smaller order was found",
        restraint(), ".");
  }

 private:
  [[nodiscard]] std::string restraint() const {
    const std::string held = restraint_of(type_);
    return held.empty() ? held : cat(" while ", held);
  }
  [[nodiscard]] const Described& part() const { return type_.parts[member_placed(step_)]; }
  [[nodiscard]] Bits place() const { return view_.places[member_placed(step_)]; }
  [[nodiscard]] Bits from() const { return step_.value<Bits>(1); }
  [[nodiscard]] std::string name() const {
    if (!part().name.empty()) return bold(part().name);
    if (part().declaration == nullptr) return "A bit-field without a name";
    return part().declaration->is_union ? "The anonymous union" : "The anonymous struct";
  }

  [[nodiscard]] std::string begin() const {
    if (view_.phase == Phase::reordering && !view_.hot.empty()) {
      return cat("The same fields again, with ", names_of(view_.hot),
                 " first. Fields that lie side by side are fetched together.");
    }
    if (type_.is_fixed) {
      return cat("The fields of ", bold(type_.name), " go where the debug information says.");
    }
    if (view_.phase == Phase::reordering) {
      return "The same fields again, in a new order: a field needs no padding if those before it "
             "end on a multiple of its alignment.";
    }
    if (type_.is_union) return cat(bold(type_.name), " is a union: every member starts at byte 0.");
    if (type_.packed || type_.pack > 0) {
      return cat(bold(type_.name), " is packed, so its fields are aligned to at most ",
                 amount(type_.packed ? 8 : type_.pack * 8), ", whatever their types would like.");
    }
    return cat("On ", bold(view_.target_name()),
               " fields keep their order, and each must start at a multiple of its alignment.");
  }

  // The base whose tail padding the member has moved into, if any.
  [[nodiscard]] const Described* host() const {
    for (std::size_t i = 0; i < type_.parts.size(); ++i) {
      const Described& other = type_.parts[i];
      const Bits begin = view_.places[i];
      if (other.member.kind != Member::Kind::base || other.declaration->empty) continue;
      // Its virtual bases lie elsewhere, so their room is no padding.
      const abi::Extent& extent = other.declaration->extent;
      const Bytes size = other.declaration->virtual_bases.empty()
                             ? other.member.size
                             : abi::round_up(extent.base_size, extent.base_align);
      if (begin < place() && place() < begin + size * 8) return &other;
    }
    return nullptr;
  }

  [[nodiscard]] std::string recorded() const {
    const bool is_base = part().member.kind == Member::Kind::base;
    if (part().member.is_virtual) return base();
    return cat(is_base ? "The base " : "", name(), " is at byte ", place() / 8,
               part().member.width > 0 ? cat(", bit ", place() % 8) : "",
               place() > from() ? cat(", after a gap of ", bold(amount(place() - from()))) : "",
               ".");
  }

  [[nodiscard]] std::string field() const {
    const Member& member = part().member;
    const auto align = step_.value<Bytes>(2);
    const Bytes offset = place() / 8;
    if (type_.is_union) {
      return cat(name(), " shares the first ", amount(member.size * 8), " with the other members.");
    }
    if (member.may_overlap && member.record->empty) {
      return cat(name(), " is empty and marked no_unique_address, so it takes no bytes.");
    }
    if (const Described* base = host(); base != nullptr && !microsoft_) {
      return cat(name(), " goes at ", offset, ", inside the tail padding of ", bold(base->name),
                 ". That is allowed here, as C could not have declared ", base->name, ".");
    }
    if (offset % align == 0 && offset > abi::round_up(abi::bytes_for(from()), align)) {
      const bool after_bits = microsoft_;
      return cat(name(), " moves on to ", offset, ", ",
                 after_bits ? "past the whole unit that the bit-fields opened."
                            : "as an empty class in it may not share an address with its twin.");
    }
    if (place() > from()) {
      return cat(name(), " must start at a multiple of ", align, ", so it goes at ", offset,
                 " and leaves ", bold(amount(place() - from())), " of padding.");
    }
    if (offset % member.align != 0) {
      return cat(name(), " would normally start at a multiple of ", member.align,
                 ", but packing puts it at ", bold(offset), ".");
    }
    const std::string size = cat(name(), " takes ", amount(member.size * 8));
    if (offset == 0) return cat(size, " at the very start.");
    if (align == 1) return cat(size, " and may start anywhere, so it goes next, at ", offset, ".");
    return cat(size, ". ", offset, " is a multiple of ", align,
               " already, so no padding is needed.");
  }

  [[nodiscard]] std::string bit_field() const {
    const Member& member = part().member;
    const std::string where = cat("bit ", place() % 8, " of byte ", place() / 8);
    if (member.width == 0) {
      return cat("A bit-field of no width ends the unit in use: the next field starts from ", where,
                 ".");
    }
    const std::string takes = cat(name(), " takes ", counted(member.width, "bit"));
    if (place() == from()) return cat(takes, ", starting at ", where, ".");
    const std::string unit = cat(member.size, "-byte unit");
    const std::string skipped = cat(", and ", bold(amount(place() - from())), " go unused.");
    if (microsoft_) {
      return cat(takes, ". MSVC shares a unit only among types of one size, while there is room, ",
                 "so it opens a new ", unit, " at byte ", place() / 8, skipped);
    }
    return cat(takes, ", which would cross out of its ", unit, ". So it starts at byte ",
               place() / 8, skipped);
  }

  [[nodiscard]] std::string base() const {
    const Declaration& its = *part().declaration;
    const std::string lead = cat("The base ", name());
    if (its.empty && place() == 0) return cat(lead, " is empty, so it takes no bytes of its own.");
    if (its.empty) {
      return cat(lead, " is empty, yet goes at ", place() / 8, ": ",
                 microsoft_ ? "MSVC does not let it share the start with another base."
                            : "two objects of one type may not share an address.");
    }
    const std::string goes = cat(lead, " goes at ", place() / 8);
    const Bytes claim = abi::claim_of(part().member);
    if (part().member.is_virtual) {
      return cat(lead,
                 " is virtual: there is one in the whole object, behind all other fields, at ",
                 bold(place() / 8), ".");
    }
    if (!its.virtual_bases.empty()) {
      return cat(goes, ", and claims ", bold(amount(claim * 8)), ". Its virtual bases come last.");
    }
    if (claim < its.extent.size) {
      return cat(goes, ". Alone it is ", its.extent.size, " bytes, but as a base it claims only ",
                 bold(claim), ": what follows may use its tail padding.");
    }
    if (its.dynamic && place() == 0) {
      return cat(goes, ", so that its vptr can serve ", type_.name, " too. It claims all its ",
                 amount(its.extent.size * 8), ".");
    }
    return cat(goes, " and claims all its ", amount(its.extent.size * 8),
               its.dynamic ? ", with a vptr of its own." : ", padding included.");
  }

  [[nodiscard]] std::string vptr() const {
    const std::string lead =
        cat(type_.name, " has a virtual ", type_.virtual_bases.empty() ? "function" : "base",
            ", so it starts with a hidden ", part().member.size,
            "-byte pointer to its vtable, the ", bold("vptr"));
    if (!microsoft_) return lead + ".";
    return cat(lead, ". Everything else moves up by ", step_.value(1), ".");
  }

  [[nodiscard]] std::string tail() const {
    const auto used = step_.value<Bytes>(0);
    const auto size = step_.value<Bytes>(1);
    const Bytes padding = view_.goal->padding;
    const std::string total =
        cat(type_.name, " is ", bold(amount(size * 8)), ", ",
            padding == 0 ? "with no padding" : cat(grouped(padding), " of them padding"), ".");
    if (type_.empty) return cat("Even an empty class needs an address of its own, so ", total);
    if (type_.is_fixed) return total;
    if (used >= size)
      return cat("The size is already a multiple of the alignment, ", step_.value(2), ". ", total);
    return cat("The size is rounded up from ", used, " to a multiple of ", step_.value(2),
               ", so that the next in an array is aligned too. ", total);
  }

  [[nodiscard]] std::string reordered() const {
    const Bytes before = view_.anatomy->declared.extent.size;
    const Bytes after = view_.goal->extent.size;
    const char* check = cautions_of(type_, view_.goal->order).empty()
                            ? " Check any initialisers that list the fields in order."
                            : " Check the notes above the code.";
    if (!view_.hot.empty()) {
      const Bytes lines = view_.anatomy->declared.lines_under(view_.hot, view_.line);
      return cat("The new order has ", hot_lines(),
                 lines == view_.goal->lines_under(view_.hot, view_.line)
                     ? cat(", as the old one did")
                     : cat(", where the old one had ", lines),
                 ". The struct ", after == before ? "still " : "", "takes ", amount(after * 8),
                 after == before ? "" : cat(", not ", grouped(before)), ".", check);
    }
    return cat("The struct now takes ", bold(amount(after * 8)), ", not ", grouped(before),
               ", which saves ", percent(before - after, before), ". ",
               view_.proven ? cat("No order is smaller", restraint(), ".")
                            : "A longer search might find a smaller order still.",
               check);
  }

  [[nodiscard]] std::string hot_lines() const {
    return cat(names_of(view_.hot), " on ",
               bold(counted(view_.goal->lines_under(view_.hot, view_.line), "cache line")));
  }

  [[nodiscard]] static std::string names_of(std::span<const Reading> all) {
    if (all.size() > 3) return counted(all.size(), "field");
    std::string names;
    for (std::size_t i = 0; i < all.size(); ++i) {
      names += cat(list_joint(i, all.size()), bold(all[i].path));
    }
    return names;
  }

  [[nodiscard]] std::string arrange() const {
    const std::string lead = cat("A loop reads ", names_of(view_.storage->readings), " of ",
                                 counted(view_.count, "element"), ". ");
    const std::uint32_t stride = view_.passes.back().stride;
    if (view_.layout == Layout::aos) {
      return cat(lead, "They are ", amount(Bits{stride} * 8), " apart, and memory comes in whole ",
                 view_.line, "-byte lines.");
    }
    if (view_.layout == Layout::split) {
      return cat(lead, "What it reads is now a struct of its own, of ", amount(Bits{stride} * 8),
                 "; the rest lies in a second array.");
    }
    return cat(lead,
               "Each field has an array to itself, so a line holds nothing that is not wanted.");
  }

  [[nodiscard]] std::string read() const {
    const auto element = step_.value<std::uint32_t>(0);
    const std::string which = bold(cat("Element ", element));
    const auto misses = static_cast<std::uint64_t>(std::ranges::count_if(
        step_.accesses, [](const Access& access) { return !access.outcome.hit(); }));
    const Pass& pass = view_.passes.back();
    if (element + 1 == view_.count && element > 0) {
      Bytes wanted = 0;
      for (const Column& column : view_.columns) wanted += column.bytes();
      return cat("The loop wanted ", amount(wanted * view_.count * 8), " and missed ",
                 bold(counted(pass.misses, "time")), ", which fetched ",
                 amount(Bits{pass.misses} * view_.line * 8), ".");
    }
    for (std::size_t i = 0; i < view_.columns.size(); ++i) {
      if (!view_.straddles(view_.columns[i], element)) continue;
      return cat(which, ": its ", bold(view_.storage->readings[i].path),
                 " starts in one cache line and ends in the next, so one read needs two lines.");
    }
    if (misses == 0) return cat(which, " is in a line that has been fetched already: a hit.");
    return cat(which, " is not in the cache: a miss. The loop waits for ",
               misses == 1 ? "a whole line" : counted(misses, "whole line"), " of ", view_.line,
               " bytes, wanted or not.");
  }

  const StructView& view_;
  const Step& step_;
  const Declaration& type_;
  bool microsoft_;
};

}  // namespace

std::string caption_of(const StructView& view, const Step& step) {
  return Captions(view, step).text();
}

}  // namespace cachewalk::struct_scene
