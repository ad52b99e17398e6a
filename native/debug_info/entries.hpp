// DWARF's tree of entries, over libdwarf. Whatever libdwarf refuses ends in `fail`.
#pragma once

#include <dwarf.h>
#include <libdwarf.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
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
  [[nodiscard]] std::uint64_t byte_size() const { return constant(DW_AT_byte_size).value_or(0); }
  [[nodiscard]] bool is_artificial() const {
    return holder_of(DW_AT_artificial).flag(DW_AT_artificial);
  }
  [[nodiscard]] bool is_record() const {
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
  }
  // Of a type with no name of its own: the first typedef beside it that gives it one.
  [[nodiscard]] const Entry* naming_typedef() const;
  // Of a typedef: gives its name to a type with none that has a unit of its own, and returns that.
  [[nodiscard]] const Entry* name_signed_type() const;
  [[nodiscard]] Dwarf_Die die() const { return die_; }

 private:
  friend class Dwarf;

  Dwarf_Die die_ = nullptr;
  Dwarf_Off offset_ = 0;
  mutable std::optional<std::span<Dwarf_Attribute>> attributes_;
  mutable std::uint64_t may_have_ = 0;  // most questions are about attributes that are not there
  mutable const Entry* typedef_ = nullptr;
  mutable bool knows_typedefs_ = false;  // those among its children
};

struct Unit {
  const Dwarf* dwarf = nullptr;
  const Entry* root = nullptr;  // null while its entries are not in memory
  Dwarf_Half version = 0;
  Dwarf_Half address_size = 0;
  Dwarf_Die die = nullptr;
  Dwarf_Off offset = 0;
  // Its entries, in the order of their offsets.
  const std::deque<Entry>* store = nullptr;
  std::size_t first = 0;
  std::size_t end = 0;
};

// A large binary's entries would not fit in memory together, so its units are read in batches. A
// reference into another unit reads that one too.
class Dwarf {
 public:
  // `types` leaves out the entries that only describe code and variables.
  enum class Detail : std::uint8_t { everything, types };

  explicit Dwarf(Sections sections, Detail detail = Detail::everything);
  Dwarf(const Dwarf&) = delete;
  Dwarf& operator=(const Dwarf&) = delete;
  ~Dwarf();

  // Frees every entry, and reads further units until it has this many. False at the end.
  bool next_batch(std::size_t entries);
  [[nodiscard]] double share_read() const;
  [[nodiscard]] bool has_type_units() const { return !signed_types_.empty(); }

  [[nodiscard]] const Sections& sections() const { return sections_; }
  [[nodiscard]] Dwarf_Debug handle() const { return handle_; }
  // These two are those of the batch. A parent comes before its children.
  [[nodiscard]] std::span<const Unit> units() const;
  [[nodiscard]] const std::deque<Entry>& entries() const { return entries_; }

 private:
  friend class Entry;

  struct TypeHome {
    std::size_t unit = 0;
    Dwarf_Off offset = 0;
  };

  void find_units(bool in_info);
  void read(Unit& unit, std::deque<Entry>& store) const;
  Entry& add_tree(Dwarf_Die die, Dwarf_Half tag, const Unit& unit, std::deque<Entry>& store) const;
  void free(std::deque<Entry>& store);
  [[nodiscard]] const Entry& entry_in(const Unit& unit, Dwarf_Off offset) const;
  [[nodiscard]] const Entry& entry_at(Dwarf_Off offset) const;
  [[nodiscard]] const Entry* type_signed(const Dwarf_Sig8& signature) const;

  Sections sections_;
  Detail detail_;
  Dwarf_Obj_Access_Interface_a access_{};
  Dwarf_Debug handle_ = nullptr;
  mutable std::vector<Unit> units_;  // those of .debug_info, and then those of .debug_types
  std::size_t info_units_ = 0;
  std::unordered_map<std::uint64_t, TypeHome> signed_types_;
  std::size_t batch_start_ = 0;
  std::size_t batch_end_ = 0;
  std::deque<Entry> entries_;
  mutable std::deque<Entry> borrowed_;  // from units outside the batch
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
