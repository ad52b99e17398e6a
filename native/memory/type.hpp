// Descriptions of types, from which a byte knows its field. Bytes in no field are padding.
//
// A scene describes each class that its structures allocate, in namespace cachewalk:
//
//   inline Type describe(Of<Node>) {
//     return {"Node", sizeof(Node), {CACHEWALK_FIELD(Node, next), CACHEWALK_FIELD(Node, key)}};
//   }
//   inline Type describe(Of<Colour>) { return enumeration<Colour>("Colour", {"red", "black"}); }
//
// Numbers, pointers and arrays need no description. A field of a class without one is raw bytes,
// and an enum without one is a number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <vector>

namespace cachewalk {

// Recordings store the first six by number.
enum class TypeKind : std::uint8_t {
  signed_integer,
  unsigned_integer,
  real,
  pointer,
  text,
  raw,
  record,
  array,
};

struct Type;

struct Field {
  const char* name = "";
  std::uint32_t offset = 0;
  const Type* type = nullptr;
  // A bit-field has `bit_width` bits, from bit `bit_offset` (0 to 7) of the byte at `offset`.
  std::uint8_t bit_offset = 0;
  std::uint8_t bit_width = 0;

  // The bytes that it takes up, or shares.
  [[nodiscard]] std::uint32_t size() const;
};

struct Enumerator {
  std::int64_t value = 0;
  const char* name = "";
};

struct Type {
  const char* name = "";
  std::uint32_t size = 0;
  std::vector<Field> fields;  // of a record
  TypeKind kind = TypeKind::record;
  const Type* element = nullptr;        // of an array; or what a pointer leads to, if that is known
  std::vector<Enumerator> enumerators;  // of an integer that is an enum

  // Only debug information gives these.
  enum class Form : std::uint8_t { plain, boolean, reference, overlapping };
  Form form = Form::plain;             // a union is a record of overlapping fields
  const char* family = "";             // of a class: "std::map" for a map<int, string>
  std::vector<const Type*> arguments;  // of its template, those that are types

  // What an array, or an array of arrays, holds; any other type is its own.
  [[nodiscard]] const Type& innermost() const {
    return kind == TypeKind::array ? element->innermost() : *this;
  }
  [[nodiscard]] std::uint32_t innermost_count() const { return size / innermost().size; }
};

inline std::uint32_t Field::size() const {
  return bit_width > 0 ? (bit_offset + bit_width + 7U) / 8 : type->size;
}

// For types that are known only while a scene runs. Equal calls give one object, which lasts.
const Type& scalar_type(TypeKind kind, std::uint32_t size);
// With a count of 1, the element itself.
const Type& array_type(const Type& element, std::uint32_t count);

template <class T>
struct Of {};

template <class T>
const Type& type_of();

template <class T>
concept Described = requires { describe(Of<std::remove_cv_t<T>>{}); };

template <class T>
constexpr TypeKind kind_of() {
  if (std::is_same_v<T, char>) return TypeKind::text;
  if (std::is_array_v<T>) return TypeKind::array;
  if (std::is_pointer_v<T>) return TypeKind::pointer;
  if (std::is_floating_point_v<T>) return TypeKind::real;
  if (std::is_signed_v<T>) return TypeKind::signed_integer;
  if (std::is_unsigned_v<T> || std::is_enum_v<T>) return TypeKind::unsigned_integer;
  return TypeKind::raw;
}

template <class T>
  requires std::is_scalar_v<T> || std::is_bounded_array_v<T>
Type describe(Of<T> /*type*/) {
  Type type{.size = sizeof(T), .kind = kind_of<T>()};
  if constexpr (std::is_array_v<T>) {
    type.element = &type_of<std::remove_extent_t<T>>();
  } else if constexpr (std::is_pointer_v<T> && Described<std::remove_pointer_t<T>>) {
    type.element = &type_of<std::remove_pointer_t<T>>();
  }
  return type;
}

// An enum whose values count from 0.
template <class Enum>
Type enumeration(const char* name, std::initializer_list<const char*> names) {
  Type type{.name = name, .size = sizeof(Enum), .kind = kind_of<std::underlying_type_t<Enum>>()};
  for (const char* each : names) type.enumerators.push_back({std::ssize(type.enumerators), each});
  return type;
}

template <class T>
const Type& type_of() {
  if constexpr (!std::is_same_v<T, std::remove_cv_t<T>>) {
    return type_of<std::remove_cv_t<T>>();
  } else if constexpr (!Described<T>) {
    return scalar_type(TypeKind::raw, sizeof(T));
  } else {
    // It has its address before it is described, so that a type can point to itself.
    static Type* type = nullptr;
    if (type == nullptr) {
      type = new Type;
      *type = describe(Of<T>{});
    }
    return *type;
  }
}

template <class T>
Field field_of(const char* name, std::size_t offset) {
  return {name, static_cast<std::uint32_t>(offset), &type_of<T>()};
}

#define CACHEWALK_FIELD(Class, member) \
  ::cachewalk::field_of<decltype(std::declval<Class>().member)>(#member, offsetof(Class, member))

}  // namespace cachewalk
