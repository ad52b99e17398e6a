#include "objects/part_names.hpp"

#include "engine/text.hpp"
#include "objects/library.hpp"
#include "objects/made_types.hpp"
#include "objects/value.hpp"

namespace cachewalk {
namespace {

// Those whose fields are the user's own things.
bool is_transparent(LibraryKind kind) {
  return kind == LibraryKind::none || kind == LibraryKind::array || kind == LibraryKind::pair ||
         kind == LibraryKind::tuple || kind == LibraryKind::adaptor || kind == LibraryKind::heap;
}

std::string_view short_type_name(const Type& type) {
  const LibraryKind kind = library_kind(type);
  if (is_library_node(kind)) return "node";
  if (kind == LibraryKind::control) return "control block";
  const std::string_view name = type.name;
  return name.starts_with('<') ? name : name.substr(0, name.find('<'));
}

}  // namespace

const char* part_name(const Type& held, const Type* owner) {
  const LibraryKind kind = library_kind(held);
  if (is_library_node(kind)) return "nodes";
  if (kind == LibraryKind::bucket) return "buckets";
  // One from make_shared is mostly its object.
  if (kind == LibraryKind::control) return member({&held}, "value").type ? "" : "control block";
  if (is_cookie_array(held)) return "elements";
  if (owner == nullptr) return "";
  LibraryKind outer = library_kind(*owner);
  if (outer == LibraryKind::adaptor || outer == LibraryKind::heap) {
    owner = owner->fields[0].type;
    outer = library_kind(*owner);
  }
  if (outer == LibraryKind::none) return "";
  if (outer == LibraryKind::deque) {
    const Type* const slot = owner->fields[0].type->element;
    if (slot != nullptr && &held == slot) return "map";
    if (slot != nullptr && &held == slot->element) return "blocks";
  }
  if (outer == LibraryKind::vector && &held == owner->fields[0].type->element) return "elements";
  if (outer == LibraryKind::bit_vector) return "elements";
  return held.kind == TypeKind::text ? "characters" : "";
}

std::string field_name_at(const Type& type, std::uint32_t offset) {
  std::string name;
  const Type* at = &type;
  if (is_cookie_array(type)) {
    if (offset < type.fields[1].offset) return "the count of new[]";
    offset -= type.fields[1].offset;
    at = type.fields[1].type;
  }
  if (const Field* const tail = flexible_array_of(type);
      tail != nullptr && offset >= tail->offset) {
    return cat(short_type_name(type), ".", tail->name);
  }
  for (int depth = 0; depth < deepest_type && at->size > 0; ++depth) {
    offset %= at->size;
    if (at->kind == TypeKind::array && at->element != nullptr) {
      at = at->element;
      continue;
    }
    const LibraryKind kind = library_kind(*at);
    // Which of a string's fields a byte is depends on the string's length.
    if (at->kind != TypeKind::record || kind == LibraryKind::string) break;
    if (!name.empty() && !is_transparent(kind)) break;
    const Type& record = *at;
    const std::string_view owner = short_type_name(record);
    const std::vector<Field> fields = flat_fields(record);
    for (const Field& field : fields) {
      if (offset - field.offset >= field.size()) continue;
      // An array or an adaptor adds nothing to what it holds.
      const bool wraps = is_transparent(kind) && kind != LibraryKind::none &&
                         *record.fields[0].name == '\0' && field.offset == 0;
      if (!wraps) name = cat(owner.empty() ? name : owner, ".", field.name);
      offset -= field.offset;
      at = field.type;
      break;
    }
    if (at != &record) continue;
    if (holds(member({&record, 1}, "vptr"), 1 + offset)) return cat(owner, ".vptr");
    if (!fields.empty()) return cat(owner, " padding");
    break;
  }
  return name.empty() ? at->name : name;
}

}  // namespace cachewalk
