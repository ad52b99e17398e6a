#include "scenes/program/terms.hpp"

#include <algorithm>

#include "engine/text.hpp"
#include "objects/classes.hpp"
#include "objects/containers.hpp"
#include "objects/part_names.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr std::size_t longest_name = 40;
constexpr std::size_t most_values = 3;
constexpr std::uint32_t path_budget = 5000;

// The type that a plain or smart pointer, or an array of them, leads to.
const Type* led_to(const Type& type) {
  const Type& each = type.innermost();
  if (is_pointer(each)) return each.element;
  const LibraryKind kind = library_kind(each);
  const bool is_smart = kind == LibraryKind::unique_ptr || kind == LibraryKind::shared_ptr ||
                        kind == LibraryKind::weak_ptr;
  return is_smart ? each.fields[0].type->element : nullptr;
}

std::string control_text(const Type& control) {
  const Type* const held = member({&control}, "value").type;
  return held != nullptr ? cat(one_of(*held), " with its control block") : "a control block";
}

}  // namespace

std::string possessive(const std::string& name) {
  return name + (name.ends_with('s') ? "'" : "'s");
}

std::string listed(const std::vector<std::string>& items) {
  // A comma keeps the last item apart from one that has its own.
  const bool is_heavy = std::any_of(
      items.begin(), items.end() - (items.empty() ? 0 : 1), [](const std::string& item) {
        return item.find(", which") != std::string::npos || item.find(" and ") != std::string::npos;
      });
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    text += cat(i == 0                 ? ""
                : i + 1 < items.size() ? ", "
                : is_heavy             ? ", and "
                                       : " and ",
                items[i]);
  }
  return text;
}

bool is_whole_text(const std::string& text) {
  return text.find("…") == std::string::npos && text != "?";
}

std::string type_text(const Type& type) {
  return *type.name != '\0' ? escaped(type.name, longest_name) : "struct";
}

std::string one_of(const Type& type) {
  const std::string name = type_text(type);
  const std::string sound = lower_case(name);
  const bool is_vowel = std::string_view("aeiou").find(sound[0]) != std::string_view::npos &&
                        !sound.starts_with("uni") && !sound.starts_with("ui") &&
                        !sound.starts_with("us");
  return cat(is_vowel ? "an " : "a ", name);
}

bool is_linked(const Type& type) {
  if (type.kind != TypeKind::record || library_kind(type) != LibraryKind::none) return false;
  return std::ranges::any_of(flat_fields(type),
                             [&](const Field& field) { return led_to(*field.type) == &type; });
}

Terms::Terms(const Process& process)
    : process(process),
      after(process, Viewpoint::Time::after, process.depth()),
      before(process, Viewpoint::Time::before, process.depth()) {}

std::string Terms::line(SourceLine place) const {
  if (place.file == nullptr) return "the library";
  if (place.file == &process.program().main_file()) return cat("line ", place.number);
  return cat("line ", place.number, " of ", escaped(place.file->name, 60));
}

std::string Terms::line(std::uint32_t index) const { return line(process.program().lines[index]); }

std::string Terms::function(std::uint32_t depth) const {
  // Template arguments would crowd out the rest.
  const std::string& full = process.function_at(depth).name;
  const std::size_t sign = std::min(full.find("operator"), full.size());
  std::string name;
  int nesting = 0;
  for (const char letter : std::string_view(full).substr(0, sign)) {
    nesting += letter == '<' ? 1 : 0;
    if (nesting == 0) name += letter;
    nesting -= letter == '>' && nesting > 0 ? 1 : 0;
  }
  if (nesting == 0) name += full.substr(sign, full.find('<', sign + 10) - sign);
  return escaped(name.empty() ? full : name, 60);
}

const char* Terms::null() const {
  return process.program().main_file().name.ends_with(".c") ? "NULL" : "nullptr";
}

Block Terms::typed(Block block) const {
  if (block.type != nullptr || process.depth() == 0) return block;
  std::vector<Variable> pointers = process.frame(process.depth()).variables;
  const Type* const result = process.function_at(process.depth()).result;
  if (result != nullptr && tracer->current.is("return")) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(&process.machine().result());
    pointers.push_back({"", {result, 0, bytes}});
  }
  for (const Variable& each : pointers) {
    if (!each.is_set || !is_pointer(*each.value.type)) continue;
    const Type* const type = each.value.type->element;
    const bool fits = type != nullptr && type->size == block.size && type->kind != TypeKind::raw;
    if (fits && bits_of(each.value) == block.address && !is_polymorphic(*type)) block.type = type;
  }
  return block;
}

std::string Terms::block(const Block& untyped) const {
  const Block block = typed(untyped);
  const std::string size = counted(block.size, "byte");
  if (block.type == nullptr || block.size % block.type->size != 0) return cat("a block of ", size);
  const std::string_view part = part_name(*block.type);
  const std::uint32_t count = block.size / block.type->size;
  const std::string what = part == "nodes"           ? "a container's node"
                           : part == "buckets"       ? counted(count, "bucket")
                           : part == "control block" ? control_text(*block.type)
                           : count == 1
                               ? one_of(*block.type)
                               : cat("an array of ", grouped(count), " ", type_text(*block.type));
  return cat(what, " (", size, ")");
}

std::string Terms::node(const Value& object) const {
  if (object.bytes == nullptr || !is_linked(*object.type)) return {};
  for (const Field& field : flat_fields(*object.type)) {
    if (led_to(*field.type) == object.type) continue;
    const std::string text = value_text(process, member(object, field), 24);
    return text == "?" || text == "…" ? "" : cat("the node that holds ", text);
  }
  return {};
}

std::string Terms::target(const Viewpoint& view, const Value& pointer,
                          const std::string& name) const {
  const std::uint64_t address = bits_of(pointer);
  const std::optional<Block> home = process.block_at(address);
  if (home && home->is_freed) return "freed memory";
  const Value object = pointee(process, pointer);
  if (std::string text = node(object); !text.empty()) return text;
  if (object.bytes != nullptr) {
    const Viewpoint others(process, Viewpoint::Time::after, view.depth(), pointer.address);
    const std::optional<ValuePath> found = path(others, address, object.type->size);
    if (found && *found->part == '\0' && found->text != name && found->text != "*" + name &&
        !found->text.starts_with(name + "[") && !found->text.starts_with(name + "->")) {
      return found->text;
    }
    if (is_reference(*pointer.type)) return {};
    if (text_in(process, pointer, 1)) return value_text(process, pointer);
  }
  if (!home || home->address != address) return {};
  const bool is_array = home->type != nullptr && home->size > home->type->size;
  return cat(is_array ? "the start of " : "", block(*home));
}

std::string Terms::place_of(const Value& iterator, const std::string& name) const {
  const Item item = item_under(process, iterator);
  if (item.value.type == nullptr) return "the end";
  if (item.key.type != nullptr) return cat("the key ", bold(value(item.key)));
  if (item.node.type != nullptr) return cat("the node that holds ", value(item.value));
  // The end of a vector looks like an element, but only the iterator leads there.
  const Viewpoint others(process, Viewpoint::Time::after, process.depth(), iterator.address);
  const std::optional<ValuePath> found = path(others, item.value.address, item.value.type->size);
  const bool is_named = found && *found->part == '\0' && found->text != "*" + name;
  return is_named ? found->text : hex(item.value.address);
}

std::string Terms::value(const Value& value) const {
  const bool is_null = is_pointer(*value.type) && value.bytes != nullptr && bits_of(value) == 0;
  return is_null ? null() : value_text(process, value);
}

std::string Terms::binding(const Viewpoint& view, const std::string& name,
                           const Value& value) const {
  if (library_kind(*value.type) == LibraryKind::iterator) {
    return cat(escaped(name, 60), " at ", place_of(value, name));
  }
  if (const Container container(process, value); container && !container.is_single()) {
    if (value.type->kind == TypeKind::record && container.size() > 0 &&
        !text_in(process, value, 1) && !is_whole_text(this->value(value))) {
      return cat(counted(container.size(), "element"), " in ", escaped(name, 60));
    }
  }
  const bool points = is_pointer(*value.type) && !is_reference(*value.type) &&
                      bits_of(value) != 0 && !text_in(process, value, 1);
  const std::string there = points ? target(view, value, name) : "";
  return there.empty() ? cat(escaped(name, 60), " = ", bold(this->value(value)))
                       : cat(escaped(name, 60), " at ", there);
}

std::string Terms::values_on_line() const {
  std::vector<std::string> values;
  for (const auto& [text, value, is_followed] : mentions_on_line(process)) {
    const bool is_simple = value.type->kind <= TypeKind::text || text_in(process, value, 1) ||
                           library_kind(*value.type) == LibraryKind::iterator ||
                           (value.type->kind == TypeKind::record && Container(process, value));
    const bool is_null = is_pointer(*value.type) && bits_of(value) == 0;
    if (!is_simple || (is_followed && !is_null) || values.size() == most_values) continue;
    values.push_back(binding(after, text, value));
  }
  return listed(values);
}

std::optional<ValuePath> Terms::path(const Viewpoint& view, std::uint64_t address,
                                     std::uint64_t size) const {
  if (is_spent()) return std::nullopt;
  --paths_left_;
  std::optional<ValuePath> found = path_to(view, address, size, path_budget);
  if (found && found->depth != 0 && found->depth != process.depth()) {
    const std::string owner = function(found->depth);
    found->text = owner == function(process.depth()) ? cat("an outer call's ", found->text)
                                                     : cat(possessive(owner), " ", found->text);
  }
  return found;
}

std::string Terms::array_of(const Value& element) const {
  const std::optional<ValuePath> found = path(after, element.address, element.type->size);
  if (!found || !found->text.ends_with(']') || found->value.type != element.type) return {};
  return found->text.substr(0, found->text.rfind('['));
}

}  // namespace cachewalk::program_scene
