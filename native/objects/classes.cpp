#include "objects/classes.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/text.hpp"
#include "objects/value.hpp"

namespace cachewalk {
namespace {

constexpr std::size_t most_heirs = 256;

std::unordered_map<const Type*, std::vector<const Type*>>& direct_heirs() {
  static std::unordered_map<const Type*, std::vector<const Type*>> heirs;
  return heirs;
}

// The class, and then all that derive from it.
std::vector<const Type*> lineage_of(const Type& base) {
  std::vector<const Type*> all{&base};
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto found = direct_heirs().find(all[i]);
    if (found == direct_heirs().end()) continue;
    for (const Type* heir : found->second) {
      if (all.size() < most_heirs && std::ranges::find(all, heir) == all.end()) all.push_back(heir);
    }
  }
  return all;
}

const Type* vptr_type(const Type& record) {
  const Type* type = &record;
  for (int depth = 0; depth < deepest_type; ++depth) {
    const Type* base = nullptr;
    for (const Field& field : type->fields) {
      if (field.offset != 0 || field.type == nullptr) continue;
      if (std::string_view(field.name) == "vptr") {
        return field.type->size <= record.size ? field.type : nullptr;
      }
      const bool is_larger = base == nullptr || field.type->size > base->size;
      if (*field.name == '\0' && is_larger) base = field.type;
    }
    if (base == nullptr) break;
    type = base;
  }
  return nullptr;
}

// In the Itanium ABI's mangling, Circle is "6Circle", geo::Circle is "N3geo6CircleE", and Box<int>
// is "3BoxIiE". A template's arguments are not compared.
bool is_mangled_as(const Type& type, std::string_view mangled) {
  std::string_view name = type.name;
  const bool is_template = name.ends_with('>');
  name = *type.family != '\0' ? type.family : name.substr(0, name.find('<'));
  name.remove_prefix(name.rfind(':') + 1);
  const std::string own = cat(name.size(), name);
  if (is_template) return mangled.find(own + "I") != std::string_view::npos;
  return mangled.ends_with(own) || (mangled.starts_with('N') && mangled.ends_with(own + "E"));
}

}  // namespace

void note_classes(std::span<const Type> types) {
  direct_heirs().clear();
  for (const Type& type : types) {
    for (const Field& field : type.fields) {
      if (*field.name == '\0') direct_heirs()[field.type].push_back(&type);
    }
  }
}

bool is_polymorphic(const Type& type) { return vptr_type(type) != nullptr; }

bool has_heir_of_size(const Type& base, std::uint32_t size) {
  if (!direct_heirs().contains(&base)) return false;
  return std::ranges::any_of(lineage_of(base),
                             [&](const Type* each) { return each != &base && each->size == size; });
}

// Before a vtable's functions lie the offset to the whole object and a pointer to its type_info,
// whose second word leads to the name.
Value whole_object(const World& world, const Value& object) {
  const Type* const vptr = object.bytes != nullptr ? vptr_type(*object.type) : nullptr;
  if (vptr == nullptr) return {};
  const std::uint64_t word = vptr->size;
  const auto word_at = [&](std::uint64_t at) { return bits_of(value_at(world, vptr, at)); };
  const std::uint64_t table = bits_of({vptr, 0, object.bytes});
  const std::uint64_t info = table > 2 * word ? word_at(table - word) : 0;
  const auto mangled = c_string(world, info != 0 ? word_at(info + word) : 0, 400);
  if (!mangled) return {};
  const Type* found = nullptr;
  for (const Type* each : lineage_of(*object.type)) {
    if (!is_mangled_as(*each, *mangled)) continue;
    if (found != nullptr && std::string_view(found->name) != each->name) return {};
    found = each;
  }
  const auto back = static_cast<std::uint32_t>(0 - word_at(table - 2 * word));
  if (found == nullptr || back >= found->size) return {};
  const Value whole = value_at(world, found, object.address - back);
  return whole.bytes != nullptr ? whole : Value{};
}

}  // namespace cachewalk
