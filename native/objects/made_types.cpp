#include "objects/made_types.hpp"

#include <forward_list>
#include <unordered_map>
#include <utility>

#include "engine/text.hpp"

namespace cachewalk {
namespace {

constexpr std::size_t most_made_types = 8192;
constexpr char cookie_family[] = "new[]";

// By what they were made from, as text.
std::unordered_map<std::string, const Type*>& made_types() {
  static std::unordered_map<std::string, const Type*> types;
  return types;
}

std::uintptr_t identity_of(const Type* type) { return reinterpret_cast<std::uintptr_t>(type); }

}  // namespace

const char* lasting_name(std::string name) {
  static std::forward_list<std::string> names;
  return names.emplace_front(std::move(name)).c_str();
}

Type& lasting_type(Type type) {
  static std::forward_list<Type> types;
  return types.emplace_front(std::move(type));
}

const Type& pointer_type(const Type* target, std::uint32_t size) {
  const Type*& made = made_types()[cat("*", identity_of(target), " ", size)];
  if (made == nullptr) {
    made = &lasting_type({.name = lasting_name(cat(target != nullptr ? target->name : "void", "*")),
                          .size = size,
                          .kind = TypeKind::pointer,
                          .element = target});
  }
  return *made;
}

const Type& with_fields(const Type& record, std::vector<Field> fields) {
  std::string key = cat(identity_of(&record));
  for (const Field& field : fields) key += cat(" ", identity_of(field.type));
  const Type*& made = made_types()[key];
  if (made == nullptr) {
    Type copy = record;
    copy.fields = std::move(fields);
    made = &lasting_type(std::move(copy));
  }
  return *made;
}

const Type* cookie_array_type(const Type& element, std::uint32_t count, std::uint32_t cookie,
                              std::uint32_t word) {
  const std::string key = cat("[", identity_of(&element), " ", count, " ", cookie);
  if (const auto known = made_types().find(key); known != made_types().end()) return known->second;
  if (made_types().size() >= most_made_types) return nullptr;
  const char* const name = lasting_name(cat(element.name, "[", count, "]"));
  const Type& elements = lasting_type(
      {.name = name, .size = element.size * count, .kind = TypeKind::array, .element = &element});
  const Type& size =
      lasting_type({.name = "size_t", .size = word, .kind = TypeKind::unsigned_integer});
  return made_types()[key] = &lasting_type(
             {.name = name,
              .size = cookie + elements.size,
              .fields = {{"count", cookie - word, &size}, {"elements", cookie, &elements}},
              .family = cookie_family});
}

bool is_cookie_array(const Type& type) { return type.family == +cookie_family; }

void forget_made_types() { made_types().clear(); }

}  // namespace cachewalk
