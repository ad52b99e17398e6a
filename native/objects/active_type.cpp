// The part of library.hpp that looks at a value's bytes.
#include <string_view>
#include <utility>
#include <vector>

#include "objects/library.hpp"
#include "objects/made_types.hpp"
#include "objects/value.hpp"

namespace cachewalk {
namespace {

const Type& active_type_within(const Value& value, int depth, int& left) {
  const Type& type = *value.type;
  if (type.kind != TypeKind::record || type.form == Type::Form::overlapping ||
      value.bytes == nullptr || depth > deepest_type) {
    return type;
  }
  const LibraryKind kind = library_kind(type);
  if (kind == LibraryKind::string) {
    return bits_of(member(value, "is_long")) != 0 && type.arguments.size() == 2 ? *type.arguments[1]
                                                                                : type;
  }
  std::vector<Field> fields;
  bool differs = false;
  for (Field field : type.fields) {
    const Type* const declared = field.type;
    if (std::string_view(field.name) == "value") {
      const std::uint64_t index = bits_of(member(value, "index"));
      if (kind == LibraryKind::variant) {
        field.type = index < type.arguments.size() ? type.arguments[index] : nullptr;
      }
      if (kind == LibraryKind::optional && bits_of(member(value, "engaged")) == 0) field.type = {};
    }
    const Value part = member(value, field);
    if (part.type != nullptr && --left > 0) field.type = &active_type_within(part, depth + 1, left);
    if (part.type != nullptr) fields.push_back(field);
    differs = differs || field.type != declared;
  }
  return differs ? with_fields(type, std::move(fields)) : type;
}

}  // namespace

const Type& active_type(const Value& value) {
  int left = 1000;
  return value.type != nullptr ? active_type_within(value, 0, left) : scalar_type(TypeKind::raw, 0);
}

}  // namespace cachewalk
