#include "scenes/program/fields.hpp"

#include <algorithm>
#include <map>

#include "objects/made_types.hpp"
#include "objects/part_names.hpp"
#include "objects/value.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr std::size_t most_names = 1024;

std::map<const Type*, FieldMap>& known_maps() {
  static std::map<const Type*, FieldMap> maps;
  return maps;
}

}  // namespace

const FieldMap* FieldMap::of(const Type& type) {
  const Type& record = type.innermost();
  if (record.fields.empty() || record.size == 0) return nullptr;
  const auto [place, is_new] = known_maps().try_emplace(&record);
  if (is_new) place->second.fill(record);
  return &place->second;
}

void FieldMap::forget_all() { known_maps().clear(); }

void FieldMap::fill(const Type& type) {
  const bool is_counted = is_cookie_array(type);
  fill_object(is_counted ? type.fields[1].type->innermost() : type);
  if (is_counted) {
    begin_ = type.fields[1].offset;
    names_.push_back(field_name_at(type, 0));
  } else if (const Field* const tail = flexible_array_of(type)) {
    extent_ = tail->offset;
    names_.push_back(field_name_at(type, extent_));
  }
}

void FieldMap::fill_object(const Type& type) {
  size_ = type.size;
  for (std::uint32_t offset = 0; offset < size_ && size_ <= FieldTable::largest; ++offset) {
    const std::string name = field_name_at(type, offset);
    const auto known = std::ranges::find(names_, name);
    by_offset_.push_back(static_cast<std::uint16_t>(known - names_.begin()));
    if (known == names_.end()) names_.push_back(name);
  }
  if (!by_offset_.empty()) return;
  stretches_.push_back({0, 0, nullptr});
  names_.emplace_back(type.name);
  for (const Field& field : flat_fields(type)) {
    if (field.offset < stretches_.back().offset || names_.size() > most_names) continue;
    const FieldMap* const inner = of(*field.type);
    stretches_.push_back({field.offset, static_cast<std::uint32_t>(names_.size()), inner});
    if (inner == nullptr) {
      names_.push_back(field_name_at(type, field.offset));
    } else {
      names_.insert(names_.end(), inner->names_.begin(), inner->names_.end());
    }
  }
}

FieldTable FieldMap::table() const {
  const bool repeats = begin_ == 0 && extent_ == endless && !by_offset_.empty();
  return repeats ? FieldTable(by_offset_) : FieldTable();
}

std::uint32_t FieldMap::search(std::uint32_t offset) const {
  const Stretch& found = *(std::ranges::upper_bound(stretches_, offset, {}, &Stretch::offset) - 1);
  return found.first + (found.inner == nullptr ? 0 : found.inner->field_at(offset - found.offset));
}

}  // namespace cachewalk::program_scene
