#include "objects/value_json.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "engine/real_text.hpp"
#include "engine/text.hpp"
#include "objects/classes.hpp"
#include "objects/containers.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"

namespace cachewalk {
namespace {

constexpr std::uint32_t longest_in_json = 1000;  // elements or characters
constexpr std::size_t deepest_in_json = 100;
constexpr int most_values_in_json = 100'000;  // of one variable
// A deep stack may refer to one large table from every frame.
constexpr std::size_t crowded_json = 4 << 20;
constexpr int most_values_in_crowded_json = 100;

// With U+FFFD for each byte that is not UTF-8.
std::string as_unicode(std::string_view bytes) {
  std::string out;
  while (!bytes.empty()) {
    const std::size_t size = character_size(bytes);
    out += size > 0 ? bytes.substr(0, size) : "\ufffd";
    bytes.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return out;
}

class JsonValueWriter {
 public:
  JsonValueWriter(Json& json, const World& world)
      : json_(json),
        world_(world),
        left_(json.text().size() < crowded_json ? most_values_in_json
                                                : most_values_in_crowded_json) {}

  void write(const Value& value) {
    --left_;
    if (value.type == nullptr || value.bytes == nullptr) {
      json_.null();
    } else if (const auto text = text_in(world_, value, longest_in_json)) {
      left_ -= static_cast<int>(text->size() / 16);
      json_.value(as_unicode(*text));
    } else if (value.type->kind != TypeKind::record && value.type->kind != TypeKind::array &&
               !is_reference(*value.type)) {
      scalar(value);
    } else if (is_among(open_, value)) {
      json_.value(hex(value.address));
    } else if (open_.size() == deepest_in_json || left_ < 0) {
      json_.value("…");
    } else {
      open_.push_back(value);
      compound(value);
      open_.pop_back();
    }
  }

 private:
  void scalar(const Value& value) {
    const Type& type = *value.type;
    const std::uint64_t bits = bits_of(value);
    if (const char* const name = enumerator_of(value)) {
      json_.value(as_unicode(name));
    } else if (type.form == Type::Form::boolean) {
      json_.value(bits != 0);
    } else if (is_character(type)) {
      json_.value(as_unicode(std::string(1, static_cast<char>(bits))));
    } else if (is_pointer(type) && bits != 0) {
      json_.value(hex(bits));
    } else if (is_pointer(type) || type.kind == TypeKind::raw) {
      json_.null();
    } else if (type.kind == TypeKind::real) {
      real(real_of(value), type.size == 4);
    } else if (const std::string digits = integer_text(value); digits.size() < 16) {
      json_.raw(digits);
    } else if (const std::optional<std::int64_t> number = parse_integer(digits)) {
      json_.value(*number);
    } else {
      json_.value(digits);
    }
  }

  void real(double number, bool is_float) {
    if (std::isnan(number)) {
      json_.value("NaN");
    } else if (std::isinf(number)) {
      json_.value(number > 0 ? "Infinity" : "-Infinity");
    } else {
      json_.raw(is_float ? float_text(static_cast<float>(number)) : exact(number));
    }
  }

  void compound(const Value& value) {
    if (is_reference(*value.type)) {
      const Value object = referent(world_, value);
      const Value whole = whole_object(world_, object);
      return write(whole.type != nullptr ? whole : object);
    }
    if (const Container container(world_, value); container) return elements(container);
    const LibraryKind kind = library_kind(*value.type);
    if (kind == LibraryKind::wrapper) return write(member(value, "value"));
    if (kind == LibraryKind::iterator)
      return write_address(member(value, value.type->fields.back()));
    if (kind == LibraryKind::function) {
      is_empty_function(world_, value) ? json_.null() : json_.value("function");
      return;
    }
    const bool is_bare = kind == LibraryKind::pair || kind == LibraryKind::tuple;
    is_bare ? json_.array() : json_.object();
    for (const Field& field : flat_fields(*value.type)) {
      if (!is_bare) json_.key(as_unicode(field.name));
      write(member(value, field));
    }
    json_.end();
  }

  void write_address(const Value& pointer) {
    bits_of(pointer) != 0 ? json_.value(hex(bits_of(pointer))) : json_.null();
  }

  void elements(const Container& container) {
    const Value pointer = member(container.value(), "pointer");
    if (!container.is_sound()) return write({});
    if (container.is_single() || (pointer.type != nullptr && container.size() == 0)) {
      const std::vector<Item> items = container.items(1);
      if (!items.empty()) return write(items[0].value);
      return write_address(container.kind() == LibraryKind::weak_ptr ? Value{} : pointer);
    }
    json_.array();
    container.each(0, longest_in_json, [this](const Item& item) {
      if (item.key.type != nullptr) {
        json_.array();
        write(item.key);
      }
      write(item.value);
      if (item.key.type != nullptr) json_.end();
      return left_ > 0;
    });
    json_.end();
  }

  Json& json_;
  const World& world_;
  int left_;
  std::vector<Value> open_;  // what the current value is inside
};

}  // namespace

void write_variables(Json& json, const World& world, std::span<const Variable> variables) {
  json.object();
  for (auto variable = variables.begin(); variable != variables.end(); ++variable) {
    const std::string_view name = variable->name;
    const auto hides = [&](const Variable& later) { return later.name == name; };
    if (name.empty() || std::any_of(variable + 1, variables.end(), hides)) continue;
    json.key(as_unicode(name));
    JsonValueWriter(json, world).write(variable->is_set ? variable->value : Value{});
  }
  json.end();
}

}  // namespace cachewalk
