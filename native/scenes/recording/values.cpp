// The regions of a recording, with their values, as the snapshot's state has them. That form is
// released, and its limits and nulls differ from those of a program's variables in value_json.hpp.
#include <bit>
#include <cmath>
#include <cstring>

#include "engine/characters.hpp"
#include "scenes/recording/view.hpp"

namespace cachewalk::recording_scene {
namespace {

constexpr std::size_t most_listed = 100;  // regions, and elements of one region
constexpr std::uint32_t most_lanes = 16;  // of a field that is an array
constexpr std::uint32_t longest_text = 200;

// Up to the first zero. Control characters and bytes that are not UTF-8 become dots.
std::string text_in(const std::uint8_t* bytes, std::uint32_t count) {
  std::string text;
  count = std::min(count, longest_text);
  for (std::uint32_t at = 0; at < count && bytes[at] != 0;) {
    const auto ones = static_cast<std::uint32_t>(std::countl_one(bytes[at]));
    const std::uint32_t length = std::max(ones, 1U);
    bool valid = bytes[at] >= ' ' && ones != 1 && ones <= 4 && at + length <= count;
    for (std::uint32_t i = 1; valid && i < length; ++i)
      valid = is_continuation(static_cast<char>(bytes[at + i]));
    text += valid ? std::string_view(reinterpret_cast<const char*>(bytes) + at, length) : "·";
    at += valid ? length : 1;
  }
  return text;
}

void write_scalar(Json& json, const Type& type, const std::uint8_t* bytes) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, std::min(type.size, 8U));
  if (type.size > 8) {
    json.null();
  } else if (type.kind == TypeKind::signed_integer) {
    const std::uint32_t spare = 64 - 8 * type.size;
    json.value(static_cast<std::int64_t>(bits << spare) >> spare);
  } else if (type.kind == TypeKind::unsigned_integer) {
    json.value(bits);
  } else if (type.kind == TypeKind::real) {
    const double value = type.size == 8 ? std::bit_cast<double>(bits)
                                        : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    std::isfinite(value) ? json.value(value) : json.null();
  } else {
    json.value(hex(bits));
  }
}

void write_value(Json& json, const Type& type, const std::uint8_t* bytes) {
  if (type.innermost().kind == TypeKind::text) {
    json.value(text_in(bytes, type.size));
  } else if (type.kind == TypeKind::array) {
    json.array();
    for (std::uint32_t lane = 0; lane < std::min(type.innermost_count(), most_lanes); ++lane) {
      write_value(json, *type.element, bytes + lane * type.element->size);
    }
    json.end();
  } else if (type.kind != TypeKind::record) {
    write_scalar(json, type, bytes);
  } else if (type.fields.size() == 1 && *type.fields[0].name == '\0') {
    write_value(json, *type.fields[0].type, bytes + type.fields[0].offset);
  } else {
    json.object();
    for (const Field& field : type.fields) {
      write_value(json.key(field.name), *field.type, bytes + field.offset);
    }
    json.end();
  }
}

}  // namespace

void write_regions(Json& json, const RecordingView& view) {
  std::size_t alive = 0;
  json.key("regions").array();
  for (std::size_t index = 0; index < view.contents.size(); ++index) {
    if (view.contents[index] == nullptr || ++alive > most_listed) continue;
    const NamedRegion& region = view.recording.regions[index];
    json.object().field("name", region.name).field("type", region.type->name);
    json.field("address", hex(region.address)).field("count", region.count());
    json.key("elements").array();
    for (std::uint32_t i = 0; i < region.count() && i < most_listed; ++i) {
      write_value(json, *region.type, view.contents[index] + i * region.type->size);
    }
    json.end().end();
  }
  json.end().field("regionCount", alive);
}

}  // namespace cachewalk::recording_scene
