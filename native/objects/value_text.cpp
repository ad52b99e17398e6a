#include "objects/value_text.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "engine/characters.hpp"
#include "engine/real_text.hpp"
#include "engine/text.hpp"
#include "objects/classes.hpp"
#include "objects/containers.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"

namespace cachewalk {
namespace {

constexpr std::size_t longest_value_text = 2000;
constexpr std::size_t deepest_value_text = 24;

// Each function gives at most `room` characters, or else "…".
class ValueWriter {
 public:
  explicit ValueWriter(const World& world) : world_(world) {}

  std::string write(const Value& value, std::size_t room) {
    if (open_.size() == deepest_value_text) return "…";
    const bool is_cycle = is_among(open_, value);
    open_.push_back(value);
    const std::string text = is_cycle ? hex(value.address) : unchecked(value, room);
    open_.pop_back();
    return character_count(text) <= room ? text : "…";
  }

 private:
  // A list in brackets, to which entries are added while they fit.
  struct Listing {
    std::string text;
    std::size_t room;
    bool is_cut = false;
  };

  std::string unchecked(const Value& value, std::size_t room) {
    if (value.type == nullptr || value.bytes == nullptr) return "?";
    const Type& type = *value.type;
    if (is_reference(type)) {
      const Value object = referent(world_, value);
      const Value whole = whole_object(world_, object);
      return write(whole.type != nullptr ? whole : object, room);
    }
    if (const auto text = text_in(world_, value, static_cast<std::uint32_t>(room))) {
      return room < 3 && !text->empty() ? "…" : cat("\"", escaped(*text, room - 2, '"'), "\"");
    }
    if (type.kind != TypeKind::record && type.kind != TypeKind::array) return scalar(value, room);
    if (const Container container(world_, value); container) return elements(container, room);
    switch (library_kind(type)) {
      case LibraryKind::wrapper:
        return write(member(value, "value"), room);
      case LibraryKind::function:
        return is_empty_function(world_, value) ? "empty" : "function";
      case LibraryKind::iterator:
        return iterator(value, room);
      default:
        return record(value, room);
    }
  }

  [[nodiscard]] std::string scalar(const Value& value, std::size_t room) const {
    const Type& type = *value.type;
    const std::uint64_t bits = bits_of(value);
    if (const char* const name = enumerator_of(value)) return escaped(name, room);
    if (type.form == Type::Form::boolean && bits <= 1) return bits != 0 ? "true" : "false";
    if (is_character(type))
      return cat("'", escaped(std::string(1, static_cast<char>(bits)), 4, '\''), "'");
    if (is_pointer(type)) return bits != 0 ? hex(bits) : room < 7 ? "null" : "nullptr";
    if (type.kind == TypeKind::raw) return type.size <= 8 ? hex(bits) : counted(type.size, "byte");
    const bool is_inside = open_.size() > 1;
    if (type.kind == TypeKind::real) {
      // Inside a list, a number that would lose most of its digits is left out.
      return real_text(real_of(value), type.size == 4, is_inside ? 12 : room);
    }
    const std::string digits = integer_text(value);
    if (digits.size() <= room || is_inside) return digits;
    return real_text(parse_number(digits).value_or(0), false, room);
  }

  std::string iterator(const Value& value, std::size_t room) {
    const Item item = item_under(world_, value);
    if (item.value.type == nullptr) return "end";
    if (room < 3) return "…";
    if (item.key.type == nullptr) return "→ " + write(item.value, room - 2);
    Listing pair{"→ {", room};
    if (add(pair, "", item.key, false, true)) add(pair, "", item.value, true, false);
    return pair.text + "}";
  }

  // Leaves room for the closing bracket, and for ", …" if more is to come.
  bool add(Listing& list, const std::string& label, const Value& value, bool is_last,
           bool is_first) {
    if (!is_first) list.text += ", ";
    const std::size_t taken =
        character_count(list.text) + character_count(label) + (is_last ? 1 : 4);
    const std::string text = taken < list.room ? write(value, list.room - taken) : "…";
    list.is_cut = text == "…";
    list.text += list.is_cut ? text : label + text;
    return !list.is_cut;
  }

  std::string record(const Value& value, std::size_t room) {
    const LibraryKind kind = library_kind(*value.type);
    const bool is_bare = kind == LibraryKind::pair || kind == LibraryKind::tuple;
    const std::vector<Field> fields = flat_fields(*value.type);
    Listing list{"{", room};
    for (std::size_t i = 0; i < fields.size() && !list.is_cut; ++i) {
      add(list, is_bare ? "" : escaped(fields[i].name) + ": ", member(value, fields[i]),
          i + 1 == fields.size(), i == 0);
    }
    return list.text + "}";
  }

  std::string elements(const Container& container, std::size_t room) {
    if (!container.is_sound()) return "?";
    const std::vector<Item> items = container.items(room / 3 + 2);
    const Value pointer = member(container.value(), "pointer");
    if (items.empty() && container.kind() == LibraryKind::weak_ptr && container.counts()) {
      return "expired";
    }
    if (items.empty() && pointer.type != nullptr) return scalar(pointer, room);
    if (container.is_single()) return items.empty() ? "nullopt" : write(items[0].value, room);
    const bool is_braced =
        container.kind() == LibraryKind::tree || container.kind() == LibraryKind::hash_table;
    Listing list{is_braced ? "{" : "[", room};
    for (std::size_t i = 0; i < items.size() && !list.is_cut; ++i) {
      const Item& item = items[i];
      const std::string label = item.key.type != nullptr ? write(item.key, room / 2) + ": " : "";
      add(list, label, item.value, i + 1 == items.size(), i == 0);
    }
    return list.text + (is_braced ? "}" : "]");
  }

  const World& world_;
  std::vector<Value> open_;  // the current value, and those that it is inside
};

}  // namespace

std::string value_text(const World& world, const Value& value, std::size_t room) {
  return room == 0 ? "" : ValueWriter(world).write(value, std::min(room, longest_value_text));
}

std::string container_summary(const World& world, const Value& value) {
  const Container container(world, value);
  if (!container) return "";
  if (!container.is_sound()) return "not valid";
  const std::uint64_t count = container.size();
  const std::string size = cat("size ", grouped(count));
  switch (container.kind()) {
    case LibraryKind::vector:
    case LibraryKind::bit_vector:
    case LibraryKind::string:
      return cat(size, " · room for ", grouped(container.capacity()));
    case LibraryKind::deque:
      return cat(size, " · ", counted(container.deque_map().used, "block"));
    case LibraryKind::hash_table:
      return cat(size, " · ", counted(container.bucket_count(), "bucket"));
    case LibraryKind::forward_list:
      return count == Container::most_counted ? size + " or more" : size;
    case LibraryKind::variant:
      return cat("holds ", count > 0 ? escaped(container.element_type()->name, 40) : "nothing");
    default:
      break;
  }
  if (const std::optional<SharedCounts> counts = container.counts()) {
    const std::string owners = counts->owners > 0 ? counted(counts->owners, "owner") : "expired";
    return counts->watchers > 0 ? cat(owners, " · ", counts->watchers, " weak") : owners;
  }
  if (!container.is_single()) return size;
  return count > 0 || bits_of(member(container.value(), "pointer")) != 0 ? "" : "empty";
}

std::optional<std::string> text_in(const World& world, const Value& value, std::uint32_t most) {
  if (value.type == nullptr) return std::nullopt;
  const auto first_characters = [most](std::string_view bytes) {
    std::size_t size = 0;
    for (std::uint32_t count = 0; count < most && size < bytes.size(); ++count) {
      size += std::max<std::size_t>(character_size(bytes.substr(size)), 1);
    }
    return std::string(bytes.substr(0, size));
  };
  if (const auto text = c_string(world, value, 4 * most)) {
    // What a dangling pointer leads to is no longer its text.
    const auto block = is_pointer(*value.type) ? world.block_at(bits_of(value)) : std::nullopt;
    if (block && block->is_freed) return std::nullopt;
    return first_characters(*text);
  }
  const LibraryKind kind = library_kind(*value.type);
  if (kind != LibraryKind::string && kind != LibraryKind::string_view) return std::nullopt;
  const Container string(world, value);
  if (!string.is_sound()) return std::nullopt;
  if (const auto text = string.text()) return first_characters(*text);
  std::string text;
  const std::vector<Item> units = string.items(2 * most);
  for (std::size_t i = 0; i < units.size(); ++i) {
    std::uint64_t code = bits_of(units[i].value);
    const std::uint64_t next = i + 1 < units.size() ? bits_of(units[i + 1].value) : 0;
    if (code >> 10 == 0x36 && next >> 10 == 0x37) {
      code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
      ++i;
    }
    append_utf8(text, code);
  }
  return first_characters(text);
}

std::string integer_text(const Value& value) {
  if (value.type == nullptr || value.bytes == nullptr) return "?";
  const bool is_signed = value.type->kind == TypeKind::signed_integer;
  if (value.type->size != 16 || value.bit_width > 0) {
    return is_signed ? cat(integer_of(value)) : cat(bits_of(value));
  }
  std::array<std::uint32_t, 4> words{};
  std::memcpy(words.data(), value.bytes, 16);
  const bool is_negative = is_signed && words[3] >> 31 != 0;
  bool carry = true;
  for (std::uint32_t& word : words) {
    if (is_negative) word = ~word + (carry ? 1 : 0);
    carry = carry && word == 0;
  }
  std::string digits;
  do {
    std::uint64_t rest = 0;
    for (std::size_t i = words.size(); i-- > 0; rest %= 10) {
      rest = rest << 32 | words[i];
      words[i] = static_cast<std::uint32_t>(rest / 10);
    }
    digits.insert(digits.begin(), static_cast<char>('0' + rest));
  } while (words != std::array<std::uint32_t, 4>{});
  return is_negative ? "-" + digits : digits;
}

}  // namespace cachewalk
