#include "objects/library.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/insertion_sort.hpp"
#include "engine/text.hpp"
#include "objects/classes.hpp"
#include "objects/library_layouts.hpp"
#include "objects/made_types.hpp"
#include "objects/value.hpp"

namespace cachewalk {
namespace {

// The member at the end of a path, with its offset from the start of `record`.
std::optional<Field> member_along(const Type& record, std::string_view path) {
  Value value{&record, 1};
  for (const std::string_view name : split(path, '.')) value = member(value, name);
  if (value.type == nullptr) return std::nullopt;
  return Field{"", static_cast<std::uint32_t>(value.address - 1), value.type, value.bit_offset,
               value.bit_width};
}

const Type* type_along(const Type& record, std::string_view path) {
  return member_along(record, path).value_or(Field{}).type;
}

const Type* template_argument(const Type* type, std::size_t index) {
  return type != nullptr && index < type->arguments.size() ? type->arguments[index] : nullptr;
}

bool is_what(const Type& type, LayoutPart::Is is) {
  using Is = LayoutPart::Is;
  if (is == Is::anything) return true;
  if (is == Is::extra) return type.kind != TypeKind::record || !flat_fields(type).empty();
  if (is == Is::number) return type.kind == TypeKind::unsigned_integer && type.size > 0;
  if (!is_pointer(type) || (type.size != 4 && type.size != 8)) return false;
  return is != Is::elements || (type.element != nullptr && type.element->size > 0);
}

// "__size_" becomes "size".
const char* without_underscores(const char* name) {
  std::string_view text = name;
  if (!text.starts_with("__") || text.size() < 4) return name;
  if (!text.ends_with('_')) return name + 2;
  return lasting_name(std::string(text.substr(2, text.size() - 3)));
}

// Every new type is worked out from the library's own, and only then do they all take their places.
class LibraryNamer {
 public:
  explicit LibraryNamer(std::span<Type> types) : types_(types) {}

  void run() {
    for (const LibraryLayout& layout : library_layouts()) {
      for (const Type& type : types_) {
        if (*type.family != 's' || std::string_view(type.family) != layout.family) continue;
        if (type.kind == TypeKind::record && !named_.contains(&type)) try_layout(type, layout);
      }
    }
    for (Type& type : types_) {
      if (const auto found = named_.find(&type); found != named_.end()) {
        if (std::string_view(type.name).starts_with("__") && renamed_.size() < 400) {
          renamed_.emplace_back(type.name, found->second.name);
        }
        type = std::move(found->second);
      } else {
        tidy(type);
      }
    }
    rename_arguments();
  }

 private:
  struct Node {
    const Type* type = nullptr;
    std::string container;  // "map<int, string>"
  };

  static const char* family_of(LibraryKind kind) {
    return std::ranges::find(library_layouts(), kind, &LibraryLayout::kind)->family;
  }

  void try_layout(const Type& raw, const LibraryLayout& layout) {
    Type type = raw;
    type.family = layout.family;
    type.fields.clear();
    for (const LayoutPart& part : layout.parts) {
      std::optional<Field> field = member_along(raw, part.path);
      if (!field || !is_what(*field->type, part.is)) {
        if (part.is == LayoutPart::Is::extra) continue;
        return;
      }
      field->name = part.name;
      type.fields.push_back(*field);
    }
    if (!finish(raw, type, layout.kind)) return;
    for (const LayoutPart& part : layout.parts) {
      if (part.is != LayoutPart::Is::link) continue;
      Field& link = *std::ranges::find(type.fields, part.name, &Field::name);
      link.type = &link_to(node_of(raw, *link.type), link.type->size);
    }
    insertion_sort(type.fields, &Field::offset);
    named_.emplace(&raw, std::move(type));
  }

  // What each kind needs beyond its table of parts. The fields are still in the table's order.
  bool finish(const Type& raw, Type& type, LibraryKind kind) {
    std::vector<Field>& fields = type.fields;
    switch (kind) {
      case LibraryKind::list_node:
      case LibraryKind::tree_node:
      case LibraryKind::hash_node:
        return finish_node(raw, type, kind);
      case LibraryKind::bucket:
        return false;
      case LibraryKind::control:
        return finish_control(raw, type);
      case LibraryKind::string:
        return finish_string(raw, type);
      case LibraryKind::array:
        if (fields[0].type->kind != TypeKind::array) return false;
        // An array of no elements has a stand-in for them.
        if (std::string_view(raw.name).ends_with(", 0>")) fields.clear();
        return true;
      case LibraryKind::deque:
        return is_what(*fields[0].type->element, LayoutPart::Is::elements);
      case LibraryKind::hash_table:
        fields[0].type = &named_pointer("bucket*", fields[0].type->element, fields[0].type->size);
        return true;
      case LibraryKind::variant:
        return finish_variant(type);
      case LibraryKind::shared_ptr:
      case LibraryKind::weak_ptr:
        finish_shared(type);
        return true;
      case LibraryKind::tuple:
        return finish_tuple(type);
      case LibraryKind::iterator:
        type.name = lasting_name(iterator_name(raw, type));
        return true;
      case LibraryKind::wrapper:
        if (std::string_view(raw.family) == "std::reference_wrapper") {
          Type reference = *fields[0].type;
          reference.form = Type::Form::reference;
          fields[0].type = &lasting_type(reference);
        }
        return true;
      default:
        return true;
    }
  }

  bool finish_node(const Type& raw, Type& type, LibraryKind kind) {
    const Field payload = type.fields.back();
    const Type* const held = template_argument(&raw, 0);
    const bool is_map = kind != LibraryKind::list_node && held != nullptr &&
                        std::string_view(held->family).starts_with("std::__") &&
                        std::string_view(held->family).ends_with("_value_type");
    std::string arguments = cat("<", payload.type->name, ">");
    if (is_map) {
      const std::optional<Field> key = member_along(*payload.type, "first");
      const std::optional<Field> value = member_along(*payload.type, "second");
      if (!key || !value) return false;
      type.fields.back() = {"key", payload.offset + key->offset, key->type};
      type.fields.push_back({"value", payload.offset + value->offset, value->type});
      arguments = cat("<", key->type->name, ", ", value->type->name, ">");
    }
    std::string container = is_map ? "map" : "set";
    if (kind == LibraryKind::hash_node) container = "unordered_" + container;
    if (kind == LibraryKind::list_node) {
      container = type.fields.size() == 3 ? "list" : "forward_list";
    }
    if (kind == LibraryKind::tree_node) {
      static const Type colour{.name = "colour",
                               .size = 1,
                               .kind = TypeKind::unsigned_integer,
                               .enumerators = {{0, "red"}, {1, "black"}}};
      type.fields[3].type = &colour;
    }
    type.name = lasting_name(cat(container, " node", arguments));
    const Node node{&raw, container + arguments};
    nodes_[&raw] = node;
    // All trees share their nodes' base, but the others each have their own.
    const Type* const base = type.fields[0].type->element;
    if (kind != LibraryKind::tree_node && base != nullptr) nodes_[base] = node;
    if (const Type* const first = raw.fields[0].type; *raw.fields[0].name == '\0') {
      if (kind != LibraryKind::tree_node) nodes_[first] = node;
    }
    names_[&raw] = type.name;
    return true;
  }

  // The node of a container, an iterator or a node that has this link.
  Node node_of(const Type& raw, const Type& link) const {
    const Type* const iterator = type_along(raw, "__i_");
    const Type* const pointer = template_argument(iterator != nullptr ? iterator : &raw, 1);
    for (const Type* each :
         {&raw, link.element, template_argument(type_along(raw, "__tree_.__node_alloc_"), 0),
          pointer != nullptr ? pointer->element : nullptr}) {
      if (const auto found = nodes_.find(each); found != nodes_.end()) return found->second;
    }
    return {};
  }

  const Type& link_to(const Node& node, std::uint32_t size) {
    if (node.type == nullptr) return pointer_type(nullptr, size);
    return named_pointer(lasting_name(cat(names_[node.type], "*")), node.type, size);
  }

  const Type& named_pointer(const char* name, const Type* target, std::uint32_t size) {
    return *pointers_.emplace_back(
        &lasting_type({.name = name, .size = size, .kind = TypeKind::pointer, .element = target}));
  }

  std::string iterator_name(const Type& raw, const Type& type) const {
    const Field& last = type.fields.back();
    if (std::string_view(last.name) == "node") {
      const Node node = node_of(raw, *last.type);
      return node.type != nullptr ? node.container + "::iterator" : "iterator";
    }
    const char* const element = last.type->element != nullptr ? last.type->element->name : "void";
    return type.fields.size() == 2 ? cat("deque<", element, ">::iterator")
                                   : cat("iterator<", element, ">");
  }

  // The fields are the short form's. The arguments become the character and the long form.
  static bool finish_string(const Type& raw, Type& type) {
    const Type& characters = *type.fields[0].type;
    const auto data = member_along(raw, "__rep_.__l.__data_");
    const auto size = member_along(raw, "__rep_.__l.__size_");
    const auto capacity = member_along(raw, "__rep_.__l.__cap_");
    if (length_of(characters) == 0 || !data || !size || !capacity || data->offset != 0 ||
        !is_what(*data->type, LayoutPart::Is::elements)) {
      return false;
    }
    Type long_form = type;
    long_form.fields = {*data, *size, *capacity, type.fields[2]};
    long_form.fields[0].name = "data";
    long_form.fields[1].name = "size";
    long_form.fields[2].name = "capacity";
    long_form.arguments = {characters.element};
    type.arguments = {characters.element, &lasting_type(long_form)};
    return true;
  }

  // The arguments become the alternatives, and the value is raw bytes until one is chosen.
  static bool finish_variant(Type& type) {
    Field& value = type.fields[0];
    type.arguments.clear();
    for (const Type* rest = value.type; rest != nullptr && type.arguments.size() < 255;
         rest = type_along(*rest, "__tail")) {
      const Type* const alternative = type_along(*rest, "__head.__value");
      if (alternative == nullptr) break;
      type.arguments.push_back(alternative);
    }
    value.type = &scalar_type(TypeKind::raw, value.type->size);
    return !type.arguments.empty();
  }

  // Each element is in a base of its own. An empty one is a base of that in turn.
  static bool finish_tuple(Type& type) {
    const Field all = type.fields[0];
    type.fields.clear();
    type.arguments.clear();
    for (const Field& leaf : all.type->fields) {
      if (leaf.type == nullptr || leaf.type->fields.size() != 1) return false;
      Field field = leaf.type->fields[0];
      if (field.type == nullptr) return false;
      field.name = lasting_name(cat(type.fields.size()));
      field.offset += all.offset + leaf.offset;
      type.fields.push_back(field);
      type.arguments.push_back(field.type);
    }
    return true;
  }

  // The library is compiled without debug information, which may thus lack these fields.
  static std::vector<Field> count_fields(std::uint32_t word) {
    const Type& count =
        lasting_type({.name = "long", .size = word, .kind = TypeKind::signed_integer});
    return {{"vptr", 0, &pointer_type(nullptr, word)},
            {"owners", word, &count},
            {"watchers", 2 * word, &count}};
  }

  bool finish_control(const Type& raw, Type& type) const {
    if (type.fields.empty()) return false;
    const auto pointer = std::ranges::find(types_, TypeKind::pointer, &Type::kind);
    Field& held = type.fields[0];
    if (pointer == types_.end() || held.offset / 3 < pointer->size) return false;
    type.name = "control block";
    if (std::string_view(held.name) == "value") {
      const Type* const object = template_argument(&raw, 0);
      if (object == nullptr || object->size > held.type->size) return false;
      held.type = object;
      type.name = lasting_name(cat("control block with ", object->name));
    }
    for (const Field& field : count_fields(pointer->size)) type.fields.push_back(field);
    return true;
  }

  // The second argument becomes the control block that goes with a pointer from `new`.
  static void finish_shared(Type& type) {
    const std::uint32_t word = type.fields[1].type->size;
    Type control{.name = "control block",
                 .size = 3 * word,
                 .fields = count_fields(word),
                 .family = family_of(LibraryKind::control)};
    type.fields[1].type = &pointer_type(&lasting_type(control), word);
    control.fields.push_back({"pointer", control.size, type.fields[0].type});
    control.size += type.fields[0].type->size;
    type.arguments = {template_argument(&type, 0), &lasting_type(control)};
    if (type.arguments[0] == nullptr) type.arguments[0] = &scalar_type(TypeKind::raw, 0);
  }

  // A type that has no layout here.
  void tidy(Type& type) const {
    if (const auto node = nodes_.find(type.element); is_pointer(type) && node != nodes_.end()) {
      const bool is_bucket = std::string_view(type.element->family) == "std::__hash_node_base";
      type.element = node->second.type;
      type.name = is_bucket ? "bucket" : lasting_name(cat(names_.at(type.element), "*"));
      if (is_bucket) type.family = family_of(LibraryKind::bucket);
    }
    // The unit in which make_shared<T[]> allocates its control block and its elements together.
    if (std::string_view(type.family) == "std::__sp_aligned_storage") {
      type = {.name = "shared array", .size = type.size, .kind = TypeKind::raw};
    }
    const bool is_library = std::string_view(type.family).starts_with("std::");
    for (Field& field : type.fields) {
      if (std::string_view(field.name).starts_with("_vptr") && field.type != nullptr) {
        field.name = "vptr";
        field.type = &pointer_type(nullptr, field.type->size);
      } else if (is_library) {
        field.name = without_underscores(field.name);
      }
    }
  }

  // An iterator's name is also part of others', as in a map from keys to places in a list.
  void rename_arguments() {
    const auto length = [](const auto& names) { return names.first.size(); };
    std::ranges::make_heap(renamed_, std::ranges::greater{}, length);
    std::ranges::sort_heap(renamed_, std::ranges::greater{}, length);
    std::vector<Type*> all = pointers_;
    for (Type& type : types_) all.push_back(&type);
    for (Type* const type : all) {
      std::string name = type->name;
      if (name.find("__") == std::string::npos) continue;
      for (const auto& [old, now] : renamed_) {
        for (std::size_t at = name.find(old); at != std::string::npos && name.size() < 1000;
             at = name.find(old, at + now.size())) {
          name.replace(at, old.size(), now);
        }
      }
      if (name != type->name) type->name = lasting_name(name);
    }
  }

  std::span<Type> types_;
  std::unordered_map<const Type*, Type> named_;
  std::unordered_map<const Type*, Node> nodes_;         // by the node, and by its base
  std::unordered_map<const Type*, const char*> names_;  // of nodes
  std::vector<Type*> pointers_;                         // those that were made here
  std::vector<std::pair<std::string_view, std::string_view>> renamed_;
};

}  // namespace

void name_library_types(std::span<Type> types) {
  forget_made_types();
  LibraryNamer(types).run();
  note_classes(types);
}

}  // namespace cachewalk
