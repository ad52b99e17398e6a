// DWARF's tree of entries, over libdwarf. Whatever libdwarf refuses ends in `fail`.
#pragma once

#include <dwarf.h>
#include <libdwarf.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "debug_info/sections.hpp"

namespace cachewalk::debug_info {

class Dwarf;
struct Unit;

// A debugging information entry. Its attributes are read when the first is asked for.
class Entry {
 public:
  Dwarf_Half tag = 0;
  const Unit* unit = nullptr;
  const Entry* parent = nullptr;
  std::vector<const Entry*> children;

  // Null if it has none.
  [[nodiscard]] Dwarf_Attribute attribute(Dwarf_Half id) const;
  [[nodiscard]] bool has(Dwarf_Half id) const { return attribute(id) != nullptr; }
  [[nodiscard]] Dwarf_Half form(Dwarf_Half id) const;
  // Each of these is empty unless the attribute is there, and in a form of that class.
  [[nodiscard]] bool flag(Dwarf_Half id) const;
  [[nodiscard]] std::string_view text(Dwarf_Half id) const;
  [[nodiscard]] std::optional<std::uint64_t> constant(Dwarf_Half id) const;
  [[nodiscard]] std::optional<Bytes> block(Dwarf_Half id) const;
  [[nodiscard]] const Entry* reference(Dwarf_Half id) const;

  // A definition takes attributes from its declaration, and an inlined copy from its original. This
  // is the first along that chain with the attribute, or else the last.
  [[nodiscard]] const Entry& holder_of(Dwarf_Half id) const;
  // The last along that chain, whose parent is the class or namespace that it belongs to.
  [[nodiscard]] const Entry& declaration() const { return holder_of(0); }
  [[nodiscard]] std::string_view name() const { return holder_of(DW_AT_name).text(DW_AT_name); }
  [[nodiscard]] const Entry* type() const { return holder_of(DW_AT_type).reference(DW_AT_type); }
  [[nodiscard]] bool is_artificial() const {
    return holder_of(DW_AT_artificial).flag(DW_AT_artificial);
  }
  [[nodiscard]] bool is_record() const {
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
  }
  [[nodiscard]] Dwarf_Die die() const { return die_; }

 private:
  friend class Dwarf;

  Dwarf_Die die_ = nullptr;
  Dwarf_Off offset_ = 0;
  mutable std::optional<std::span<Dwarf_Attribute>> attributes_;
};

struct Unit {
  const Dwarf* dwarf = nullptr;
  const Entry* root = nullptr;
  Dwarf_Half version = 0;
  Dwarf_Half address_size = 0;
};

class Dwarf {
 public:
  explicit Dwarf(Sections sections);
  Dwarf(const Dwarf&) = delete;
  Dwarf& operator=(const Dwarf&) = delete;
  ~Dwarf();

  [[nodiscard]] const Sections& sections() const { return sections_; }
  [[nodiscard]] Dwarf_Debug handle() const { return handle_; }
  [[nodiscard]] const std::deque<Unit>& units() const { return units_; }
  // In the order of their offsets, so that a parent comes before its children.
  [[nodiscard]] const std::deque<Entry>& entries() const { return entries_; }
  [[nodiscard]] const Entry& entry_at(Dwarf_Off offset) const;

 private:
  Entry& add_tree(Dwarf_Die die, const Unit& unit);

  Sections sections_;
  Dwarf_Obj_Access_Interface_a access_{};
  Dwarf_Debug handle_ = nullptr;
  std::deque<Unit> units_;
  std::deque<Entry> entries_;
};

// Calls a function of libdwarf, adding the last argument. False if it found nothing.
bool succeeded(int status, Dwarf_Error error);
template <class Function, class... Arguments>
bool ask(Function function, Arguments... arguments) {
  Dwarf_Error error = nullptr;
  const int status = function(arguments..., &error);
  return succeeded(status, error);
}

// Held by each level of a recursion. It fails where entries refer to each other in a circle.
class Nesting {
 public:
  Nesting();
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  static inline int depth_ = 0;
};

}  // namespace cachewalk::debug_info
