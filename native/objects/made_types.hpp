// Types that no debug information describes, made from those that it does. They last.
#pragma once

#include <cstdint>
#include <string>

#include "memory/type.hpp"

namespace cachewalk {

const char* lasting_name(std::string name);
Type& lasting_type(Type type);

// Equal calls to these give one object.
const Type& pointer_type(const Type* target, std::uint32_t size);
// `record` with other fields.
const Type& with_fields(const Type& record, std::vector<Field> fields);
// A block from `new T[count]`: the fields `count`, just before `cookie` bytes are over, and
// `elements`. Null once a program has made arrays of thousands of different lengths.
const Type* cookie_array_type(const Type& element, std::uint32_t count, std::uint32_t cookie,
                              std::uint32_t word);
bool is_cookie_array(const Type& type);

// Another program's types may come to lie where the last one's did, so this forgets the calls.
void forget_made_types();

}  // namespace cachewalk
