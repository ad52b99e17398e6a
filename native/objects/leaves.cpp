#include "objects/leaves.hpp"

#include <algorithm>

#include "draw/field_colours.hpp"
#include "objects/containers.hpp"
#include "objects/drawing.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"

namespace cachewalk::picture {
namespace {

constexpr std::size_t most_leaves = 64;
constexpr std::uint32_t longest_opened_array = 4;
constexpr std::uint32_t longest_row_in_place = 32;
constexpr int deepest_leaf = 12;

// The plain array that a std::array wraps; any other type is its own.
const Type& unwrapped(const Type& type) {
  const bool wraps = library_kind(type) == LibraryKind::array && !type.fields.empty();
  return wraps ? *type.fields[0].type : type;
}

// A template keeps room for a T that it builds later as so many bytes. This gives the T.
const Type& stored_type(const Type& record, const Type& field) {
  const Type* const held = record.arguments.empty() ? nullptr : record.arguments[0];
  if (held == nullptr || held->size != field.size) return field;
  const bool is_wrapped = field.kind == TypeKind::record && field.fields.size() <= 2 &&
                          !field.fields.empty() && field.fields[0].type != nullptr &&
                          std::string_view(field.family).starts_with("std::aligned_storage");
  const Type& bytes = is_wrapped ? *field.fields[0].type : field;
  const bool is_bytes = bytes.kind == TypeKind::array && bytes.element->size == 1 &&
                        bytes.element->kind == TypeKind::unsigned_integer;
  return is_wrapped || is_bytes ? *held : field;
}

class LeafFinder {
 public:
  LeafFinder(const PictureOptions& options, bool with_library_links)
      : options_(options), with_library_links_(with_library_links) {}

  [[nodiscard]] Role colour(std::string_view name, const Type* record) const {
    const Role chosen = options_.colour_of ? options_.colour_of(name) : Role::none;
    return chosen != Role::none ? chosen : role_of_field(name, record);
  }

  void add(const std::string& name, const Field& field, Role role, int depth,
           const Drawing* drawing = nullptr) {
    if (leaves.size() == most_leaves || ++visited_ > 16 * most_leaves) return;
    const LeafKind kind = leaf_kind(*field.type);
    const Type& type = unwrapped(*field.type);
    const std::uint32_t length = length_of(type);
    if (kind == LeafKind::nested && length > 0 && length <= longest_opened(drawing) &&
        leaf_kind(*type.element) != LeafKind::nested && depth < deepest_leaf) {
      for (std::uint32_t i = 0; i < length; ++i) {
        const std::size_t first = leaves.size();
        add(cat(name, "[", i, "]"), {"", field.offset + i * type.element->size, type.element}, role,
            depth + 1, drawing);
        if (leaves.size() != first + 1 || leaves.back().field.type != type.element) continue;
        leaves.back().lane = i;
        leaves.back().lanes = length;
      }
    } else if (kind != LeafKind::record) {
      leaves.push_back({name, field, role, kind, drawing});
    } else if (depth < deepest_leaf) {
      add_fields(name, type, field.offset, role, depth + 1);
    }
  }

  std::vector<Leaf> leaves;

 private:
  // An array that is asked for as a row lies in its struct, and any other shape stands apart.
  static std::uint32_t longest_opened(const Drawing* drawing) {
    if (drawing == nullptr || drawing->forms.empty()) return longest_opened_array;
    const bool is_row = drawing->forms.size() == 1 && drawing->forms[0] == Drawing::Form::row;
    return is_row ? longest_row_in_place : 0;
  }

  void add_fields(const std::string& name, const Type& record, std::uint32_t start, Role role,
                  int depth) {
    const bool is_node = is_library_node(library_kind(record));
    for (const Field& declared : record.fields) {
      const Drawing* const drawing =
          options_.drawings != nullptr ? options_.drawings->of(declared) : nullptr;
      if (drawing != nullptr && drawing->is_hidden) continue;
      Field field = declared;
      const std::string_view own = field.name;
      if (field.type == nullptr || own == "vptr") continue;
      const bool is_held = own == "key" || own == "value";
      if (is_node && !is_held && (!with_library_links_ || !is_pointer(*field.type))) continue;
      field.offset += start;
      field.type = &stored_type(record, *field.type);
      // The name of a struct's only field says nothing if that is a struct too.
      const bool is_only =
          record.fields.size() == 1 || (is_node && library_kind(record) == LibraryKind::list_node);
      const bool is_silent = own.empty() || (is_only && leaf_kind(*field.type) == LeafKind::record);
      add(is_silent ? name : cat(name, name.empty() ? "" : ".", escaped(own, 40)), field,
          own.empty() ? role : colour(own, &record), depth, drawing);
    }
  }

  const PictureOptions& options_;
  bool with_library_links_;
  std::size_t visited_ = 0;
};

}  // namespace

LeafKind leaf_kind(const Type& type) {
  if (is_pointer(type)) return LeafKind::pointer;
  if (type.kind == TypeKind::array) {
    return is_character(*type.element) ? LeafKind::text : LeafKind::nested;
  }
  if (type.kind != TypeKind::record) return LeafKind::plain;
  switch (library_kind(type)) {
    case LibraryKind::none:
    case LibraryKind::pair:
    case LibraryKind::tuple:
    case LibraryKind::list_node:
    case LibraryKind::tree_node:
    case LibraryKind::hash_node:
    case LibraryKind::control:
      return LeafKind::record;
    case LibraryKind::string:
      return LeafKind::text;
    case LibraryKind::unique_ptr:
    case LibraryKind::shared_ptr:
    case LibraryKind::weak_ptr:
    case LibraryKind::iterator:
    case LibraryKind::span:
    case LibraryKind::string_view:
      return LeafKind::pointer;
    case LibraryKind::optional:
    case LibraryKind::variant:
    case LibraryKind::wrapper:
    case LibraryKind::function:
      return LeafKind::plain;
    default:
      return LeafKind::nested;
  }
}

std::vector<Leaf> leaves_of(const Type& type, std::string_view own_name,
                            const PictureOptions& options, bool with_library_links) {
  LeafFinder finder(options, with_library_links);
  const Role role = finder.colour(own_name, nullptr);
  finder.add("", {"", 0, &type}, role, 0);
  if (finder.leaves.empty()) return {{"", {"", 0, &type}, role}};
  return std::move(finder.leaves);
}

Value leaf_in(const Value& object, const Leaf& leaf) {
  if (object.bit_width > 0) return object;
  Value value = member(object, leaf.field);
  const bool has_notation = leaf.drawing != nullptr && leaf.drawing->notation != Notation::usual;
  value.notation = has_notation ? leaf.drawing->notation : object.notation;
  if (leaf.lanes == 0) value.drawing = leaf.drawing;
  return value;
}

const Type* target_type_of(const Type& pointer) {
  if (is_pointer(pointer)) return pointer.element;
  for (const char* const name : {"pointer", "node", "data"}) {
    if (const Value field = member({&pointer}, name); field.type) return field.type->element;
  }
  return nullptr;
}

Value target_of(const World& world, const Value& pointer) {
  if (pointer.type == nullptr || pointer.bytes == nullptr) return {};
  Value raw = pointer;
  if (library_kind(*pointer.type) == LibraryKind::iterator) {
    const Item item = item_under(world, pointer);
    return item.node.type != nullptr ? item.node : item.value;
  }
  if (!is_pointer(*pointer.type)) raw = member(pointer, "pointer");
  if (raw.type == nullptr) raw = member(pointer, "data");
  const Value target = pointee(world, raw);
  return target.type != nullptr ? target : Value{nullptr, bits_of(raw)};
}

namespace {

// A few chars that are no text are raw storage, and are given in hex. Empty for anything else.
std::string storage_text(const Value& value) {
  const Type& type = *value.type;
  if (type.kind != TypeKind::array || type.size > 8 || type.element->size != 1 ||
      !is_character(*type.element))
    return {};
  std::string letters;
  std::string digits;
  for (const std::uint8_t byte : std::span(value.bytes, type.size)) {
    if (byte != 0) letters += static_cast<char>(byte);
    digits += bare_hex(byte, 2);
  }
  return escaped(letters).find("\\x") != std::string::npos ? digits : "";
}

}  // namespace

std::string leaf_text(const World& world, const Value& value, std::size_t room) {
  if (value.type == nullptr || value.bytes == nullptr) return "?";
  const Type& type = *value.type;
  const bool is_whole = type.kind <= TypeKind::unsigned_integer || type.kind == TypeKind::text;
  if (value.notation != Notation::usual && (is_whole || type.kind == TypeKind::real)) {
    const std::uint32_t bits = value.bit_width > 0 ? value.bit_width : 8 * type.size;
    const std::string text = in_notation(bits_of(value), bits, value.notation, true);
    // Zeros in front are the first to go.
    const std::size_t spare = std::min(text.find_first_not_of('0'), text.size() - 1);
    return escaped(text.substr(std::min(spare, text.size() - std::min(room, text.size()))), room);
  }
  if (is_character(type)) {
    return escaped(std::string(1, static_cast<char>(bits_of(value))));
  }
  if (type.kind == TypeKind::raw && type.size == 1) return bare_hex(bits_of(value), 2);
  if (const std::string bytes = storage_text(value); !bytes.empty()) return escaped(bytes, room);
  if (type.form == Type::Form::boolean && room < 5 && bits_of(value) <= 1) {
    return bits_of(value) != 0 ? "T" : "F";
  }
  const bool is_number = type.kind <= TypeKind::real && type.enumerators.empty();
  if (!is_number) return value_text(world, value, room);
  std::string text = value_text(world, value, 40);
  if (text.size() <= room) return text;
  text = value_text(world, value, std::max<std::size_t>(room, 2) - 1);
  return text.starts_with('~') || text == "…" ? text : "~" + text;
}

}  // namespace cachewalk::picture
