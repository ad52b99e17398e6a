#include "objects/value.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "objects/library.hpp"

namespace cachewalk {
namespace {

// A damaged file could make bases branch without end.
constexpr int most_fields_seen = 4096;

bool is_whole_number(const Type& type) {
  return type.kind == TypeKind::signed_integer || type.kind == TypeKind::unsigned_integer ||
         type.kind == TypeKind::text;
}

bool lies_in(const Type& record, const Field& field) {
  return field.type != nullptr && std::uint64_t{field.offset} + field.size() <= record.size &&
         (field.bit_width == 0 || is_whole_number(*field.type));
}

void add_flat_fields(const Type& record, std::uint32_t start, int depth, int& left,
                     std::vector<Field>& out) {
  for (Field field : record.fields) {
    if (--left < 0) return;
    if (!lies_in(record, field) || std::string_view(field.name) == "vptr") continue;
    field.offset += start;
    const LibraryKind kind = library_kind(*field.type);
    if (*field.name != '\0') {
      out.push_back(field);
    } else if (field.type->kind == TypeKind::array) {
      field.name = "elements";
      out.push_back(field);
    } else if (kind != LibraryKind::none && kind != LibraryKind::pair) {
      field.name = field.type->name;
      out.push_back(field);
    } else if (depth < deepest_type) {
      add_flat_fields(*field.type, field.offset, depth + 1, left, out);
    }
  }
}

Value member_named(const Value& record, std::string_view name, int depth, int& left) {
  for (const Field& field : record.type->fields) {
    if (*field.name == name[0] && field.name == name) return member(record, field);
  }
  for (const Field& field : record.type->fields) {
    if (*field.name != '\0' || depth == deepest_type || --left < 0) continue;
    const Value base = member(record, field);
    if (base.type == nullptr) continue;
    if (const Value found = member_named(base, name, depth + 1, left); found.type) return found;
  }
  return {};
}

Value part_at(const Value& whole, const Type* type, std::uint32_t offset) {
  return {type, whole.address == 0 ? 0 : whole.address + offset,
          whole.bytes == nullptr ? nullptr : whole.bytes + offset};
}

// IEEE 754's binary128, which is WebAssembly's long double.
double quadruple_at(const std::uint8_t* bytes) {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  std::memcpy(&low, bytes, 8);
  std::memcpy(&high, bytes + 8, 8);
  const int exponent = static_cast<int>(high >> 48 & 0x7fff);
  const std::uint64_t fraction = high << 16 >> 1 | low >> 49;
  double size =
      std::ldexp(static_cast<double>(fraction | std::uint64_t{1} << 63), exponent - 16446);
  if (exponent == 0x7fff && (fraction | low) != 0) size = NAN;
  return high >> 63 != 0 ? -size : size;
}

std::string_view up_to_zero(const std::uint8_t* bytes, std::uint64_t size) {
  const std::string_view all(reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size));
  return all.substr(0, all.find('\0'));
}

}  // namespace

std::vector<Field> flat_fields(const Type& record) {
  std::vector<Field> fields;
  int left = most_fields_seen;
  add_flat_fields(record, 0, 0, left, fields);
  return fields;
}

Value member(const Value& record, const Field& field) {
  if (record.type == nullptr || record.bit_width > 0 || !lies_in(*record.type, field)) return {};
  Value part = part_at(record, field.type, field.offset);
  part.bit_offset = field.bit_offset;
  part.bit_width = field.bit_width;
  return part;
}

Value member(const Value& record, std::string_view name) {
  int left = most_fields_seen;
  return record.type == nullptr || name.empty() ? Value{} : member_named(record, name, 0, left);
}

std::uint32_t size_of(const Value& value) {
  return Field{"", 0, value.type, value.bit_offset, value.bit_width}.size();
}

bool holds(const Value& value, std::uint64_t address, std::uint64_t size) {
  if (value.type == nullptr || value.address == 0 || address < value.address) return false;
  const std::uint64_t own = size_of(value);
  return address - value.address < own && size <= own - (address - value.address);
}

Wear wear_of(const World& world, std::uint64_t address, std::uint64_t size) {
  Wear wear = world.wear_at(address);
  for (std::uint64_t offset = 4; offset < std::min<std::uint64_t>(size, 64); offset += 4) {
    const Wear more = world.wear_at(address + offset);
    wear = {wear.touched || more.touched, wear.misses + more.misses};
  }
  return wear;
}

bool is_among(std::span<const Value> values, const Value& value) {
  return value.address != 0 && std::ranges::any_of(values, [&](const Value& each) {
           return each.address == value.address && each.type == value.type;
         });
}

std::uint32_t length_of(const Type& array) {
  if (array.kind != TypeKind::array || array.element == nullptr) return 0;
  return array.element->size == 0 ? 0 : array.size / array.element->size;
}

Value element(const Value& array, std::uint64_t index) {
  if (array.type == nullptr || index >= length_of(*array.type)) return {};
  const Type* const type = array.type->element;
  return part_at(array, type, static_cast<std::uint32_t>(index) * type->size);
}

const Field* flexible_array_of(const Type& type) {
  if (type.fields.empty()) return nullptr;
  const Field& last = type.fields.back();
  return last.type != nullptr && last.type->kind == TypeKind::array && last.type->size == 0 &&
                 last.type->element != nullptr && last.type->element->size > 0
             ? &last
             : nullptr;
}

std::uint64_t bits_of(const Value& value) {
  std::uint64_t bits = 0;
  if (value.type == nullptr || value.bytes == nullptr) return bits;
  if (value.bit_width > 0) {
    for (unsigned bit = value.bit_offset + value.bit_width; bit-- > value.bit_offset;) {
      bits = bits << 1 | (value.bytes[bit / 8] >> bit % 8 & 1);
    }
  } else if (value.type->size == 4) {
    std::memcpy(&bits, value.bytes, 4);
  } else {
    std::memcpy(&bits, value.bytes, std::min(value.type->size, 8U));
  }
  return bits;
}

std::int64_t integer_of(const Value& value) {
  const std::uint64_t bits = bits_of(value);
  if (bits == 0 || value.type->kind != TypeKind::signed_integer) {
    return static_cast<std::int64_t>(bits);
  }
  const unsigned width = value.bit_width > 0 ? value.bit_width : 8 * std::min(value.type->size, 8U);
  const unsigned spare = 64 - std::min(width, 64U);
  return static_cast<std::int64_t>(bits << spare) >> spare;
}

double real_of(const Value& value) {
  if (value.type == nullptr || value.bytes == nullptr || value.bit_width > 0) return 0;
  if (value.type->size == 16) return quadruple_at(value.bytes);
  if (value.type->size == 8) return std::bit_cast<double>(bits_of(value));
  if (value.type->size != 4) return NAN;
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits_of(value)));
}

const char* enumerator_of(const Value& value) {
  if (value.type == nullptr || value.bytes == nullptr) return nullptr;
  const std::int64_t number = integer_of(value);
  for (const Enumerator& each : value.type->enumerators) {
    if (each.value == number) return each.name;
  }
  return nullptr;
}

bool is_pointer(const Type& type) { return type.kind == TypeKind::pointer; }

bool is_reference(const Type& type) {
  return is_pointer(type) && type.form == Type::Form::reference;
}

bool is_character(const Type& type) {
  return type.kind == TypeKind::text && type.size == 1 && type.enumerators.empty();
}

Value value_at(const World& world, const Type* type, std::uint64_t address) {
  if (type == nullptr) return {};
  return {type, address, address == 0 ? nullptr : world.bytes_at(address, type->size)};
}

Value pointee(const World& world, const Value& pointer, std::int64_t index) {
  const std::uint64_t address = bits_of(pointer);
  if (address == 0 || !is_pointer(*pointer.type) || pointer.type->element == nullptr) return {};
  const Type* const type = pointer.type->element;
  return value_at(world, type, address + static_cast<std::uint64_t>(index) * type->size);
}

std::optional<std::uint32_t> cookie_count(const World& world, const Value& pointer) {
  const Value first = pointee(world, pointer);
  if (first.type == nullptr || first.type->innermost().kind != TypeKind::record) return {};
  const std::optional<Block> block = world.block_at(first.address);
  if (!block) return {};
  const std::uint64_t cookie = first.address - block->address;
  const std::uint32_t word = pointer.type->size;
  const std::uint32_t each = first.type->innermost().size;
  if (cookie < word || cookie > 64 || !std::has_single_bit(cookie) || each == 0) return {};
  // An array of arrays counts its innermost objects.
  const std::uint64_t count = bits_of(value_at(world, pointer.type, first.address - word));
  const std::uint64_t size = block->size - cookie;
  if (first.type->size == 0 || size % first.type->size != 0 || count != size / each) return {};
  return static_cast<std::uint32_t>(size / first.type->size);
}

Value referent(const World& world, const Value& value) {
  if (value.type == nullptr || !is_reference(*value.type)) return value;
  return value_at(world, value.type->element, bits_of(value));
}

std::optional<std::string_view> c_string(const World& world, std::uint64_t address,
                                         std::uint32_t most) {
  if (address == 0 || world.bytes_at(address, 1) == nullptr) return std::nullopt;
  std::uint64_t size = std::max(most, 1U);
  if (const std::optional<Block> block = world.block_at(address)) {
    size = std::min(size, block->address + block->size - address);
  }
  // Outside the heap, only asking tells where the memory ends.
  std::uint64_t known = world.bytes_at(address, size) != nullptr ? size : 1;
  while (known < size) {
    const std::uint64_t middle = (known + size + 1) / 2;
    if (world.bytes_at(address, middle) != nullptr) {
      known = middle;
    } else {
      size = middle - 1;
    }
  }
  return up_to_zero(world.bytes_at(address, size), std::min<std::uint64_t>(size, most));
}

std::optional<std::string_view> c_string(const World& world, const Value& value,
                                         std::uint32_t most) {
  if (value.type == nullptr || value.bytes == nullptr || value.type->element == nullptr ||
      !is_character(*value.type->element) || is_reference(*value.type)) {
    return std::nullopt;
  }
  if (is_pointer(*value.type)) return c_string(world, bits_of(value), most);
  if (value.type->kind != TypeKind::array) return std::nullopt;
  // One of unknown length runs on past its struct.
  if (value.type->size == 0) return c_string(world, value.address, most);
  return up_to_zero(value.bytes, std::min(value.type->size, most));
}

bool PointerHolders::has(const Type* type, int depth) {
  if (type == nullptr || depth > deepest_type) return false;
  if (type->kind == TypeKind::array) return has(type->element, depth + 1);
  if (type->kind != TypeKind::record) return is_pointer(*type);
  const LibraryKind kind = library_kind(*type);
  if (kind == LibraryKind::string) return true;
  const auto [place, is_new] = known_.try_emplace(type, false);
  bool& answer = place->second;
  if (!is_new) return answer;
  for (const Field& field : type->fields) {
    answer = answer || (std::string_view(field.name) != "vptr" && has(field.type, depth + 1));
  }
  if (kind == LibraryKind::variant) {
    for (const Type* each : type->arguments) answer = answer || has(each, depth + 1);
  }
  return answer;
}

}  // namespace cachewalk
