#include "scenes/struct/struct_view.hpp"

#include "engine/ops.hpp"
#include "memory/arena.hpp"

namespace cachewalk::struct_scene {

bool StructView::straddles(const Column& column, std::uint32_t element) const {
  return column.bytes() <= line && address_of(column.at(element)) % line + column.bytes() > line;
}

std::string StructView::toggling(std::uint32_t slot) const {
  std::string fields;
  bool had = slot >= anatomy->slots.size();
  for (const Reading& reading : storage->readings) {
    had |= reading.slot == slot;
    if (reading.slot != slot) fields += " " + op_word(reading.path);
  }
  if (slot < anatomy->slots.size() && (!had || fields.empty())) {
    fields += " " + op_word(anatomy->slots[slot].name);
  }
  return "loop" + fields;
}

std::string amount(Bits bits) {
  return bits % 8 == 0 ? counted(bits / 8, "byte") : counted(bits, "bit");
}

const char* library_of(Target target) {
  if (target == Target::windows_x64) return "Microsoft's STL (release build)";
  return target == Target::wasm32 ? "Emscripten's libc++" : "libstdc++";
}

std::string slot_tip(const Slot& slot, BitRange range, Bytes line) {
  const std::string what =
      cat(declarator_of(slot, slot.name), slot.owner.empty() ? "" : ", from ", slot.owner);
  const Bytes first = range.offset() / line;
  const Bytes last = range.last_line(line);
  const std::string lines = first == last ? cat(", in cache line ", first)
                                          : cat(", in cache lines ", first, " to ", last);
  if (slot.is_bit_field()) {
    return cat(what, ": ", counted(range.count, "bit"), " from bit ", range.first % 8, " of byte ",
               range.offset(), lines);
  }
  return cat(what, ": ", amount(range.count), " at offset ", range.offset(), lines);
}

}  // namespace cachewalk::struct_scene
