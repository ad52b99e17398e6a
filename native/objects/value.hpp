// Reading a value's parts. A Value without a type stands for "there is none", and one without bytes
// for "it cannot be read". Every function here but `size_of` takes both.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "objects/world.hpp"

namespace cachewalk {

// A record's named fields, those of its bases and anonymous members among them, with offsets from
// its start. Empty bases and the vptr give none. A base that is a standard container stays whole,
// under its type's name.
std::vector<Field> flat_fields(const Type& record);
Value member(const Value& record, const Field& field);
// Looks through bases and anonymous members too.
Value member(const Value& record, std::string_view name);

// The bytes that it takes up, or shares if it is a bit-field. It must have a type.
std::uint32_t size_of(const Value& value);
// Whether `size` bytes from `address` all lie in the value.
bool holds(const Value& value, std::uint64_t address, std::uint64_t size = 1);

// Whether the very same object is one of those.
bool is_among(std::span<const Value> values, const Value& value);

// How many elements an array has; 0 for any other type, and for an array of unknown length.
std::uint32_t length_of(const Type& array);
Value element(const Value& array, std::uint64_t index);

// The array of unknown length that a struct ends in, or null.
const Field* flexible_array_of(const Type& type);

// The low 64 bits of a number, a bit-field or a pointer; 0 if it cannot be read.
std::uint64_t bits_of(const Value& value);
// With its sign extended, if the type has one.
std::int64_t integer_of(const Value& value);
// Of a float, a double or a long double.
double real_of(const Value& value);
// Null unless the value is an enum, and has a name.
const char* enumerator_of(const Value& value);

// No type of a real program is nested more deeply.
inline constexpr int deepest_type = 64;

bool is_pointer(const Type& type);  // or a reference
bool is_reference(const Type& type);
bool is_character(const Type& type);  // plain char: not int8_t, uint8_t or a wide character

// The bytes are null if the memory does not exist. Freed memory does.
Value value_at(const World& world, const Type* type, std::uint64_t address);
// What `pointer[index]` is. It has no type if the pointer is null or leads to an unknown type.
Value pointee(const World& world, const Value& pointer, std::int64_t index = 0);
// How many objects `new T[n]` made, if the pointer is to the first of them and their count is
// stored before it, as it is where T has a destructor.
std::optional<std::uint32_t> cookie_count(const World& world, const Value& pointer);
// What a reference refers to; any other value is its own.
Value referent(const World& world, const Value& value);

// The characters up to a zero, the end of their block, or `most` of them.
std::optional<std::string_view> c_string(const World& world, std::uint64_t address,
                                         std::uint32_t most);
// The same, of a char array or a char pointer; nothing for any other value.
std::optional<std::string_view> c_string(const World& world, const Value& value,
                                         std::uint32_t most);

// Of all the words of an object, or of its first 64 bytes.
Wear wear_of(const World& world, std::uint64_t address, std::uint64_t size);

// Remembers which types may lead to other memory, so that a walk can pass over the rest.
class PointerHolders {
 public:
  bool has(const Type* type, int depth = 0);

 private:
  std::unordered_map<const Type*, bool> known_;
};

}  // namespace cachewalk
