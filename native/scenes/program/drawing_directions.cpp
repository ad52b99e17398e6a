// The directions that say how variables and fields are drawn.
#include <algorithm>
#include <array>

#include "engine/text.hpp"
#include "memory/failure.hpp"
#include "objects/leaves.hpp"
#include "objects/library.hpp"
#include "objects/value.hpp"
#include "scenes/program/directions.hpp"

namespace cachewalk::program_scene {
namespace {

using picture::LeafKind;

// In the order of Drawing::Form, and then the notations.
constexpr std::array<std::string_view, 7> looks{"row",  "tree", "grid", "lines",
                                                "ring", "hex",  "bits"};
constexpr std::size_t forms = 5;
constexpr int deepest_base = 16;
constexpr std::size_t longest_path = 400;

// A variable or a field, with its drawing.
struct Named {
  Drawing* drawing;
  const Type* type;
};

bool is_own(const Declaration& variable) {
  return variable.type != nullptr &&
         (variable.line.file == nullptr || !variable.line.file->is_library);
}

bool is_own(const Type& type) {
  return type.kind == TypeKind::record && !std::string_view(type.family).starts_with("std::");
}

// `Node` also names `Tree::Node` and `Node<int>`.
bool has_name(const Type& type, std::string_view name) {
  return is_own(type) && (type.name == name || is_called(type.family, name));
}

const Type& without_pointer(const Type& type) {
  const Type* const target = picture::target_type_of(type);
  return picture::leaf_kind(type) == LeafKind::pointer && target != nullptr ? *target : type;
}

class DrawingParser {
 public:
  DrawingParser(const DrawingReader& reader, SourceLine place)
      : program_(reader.program), directions_(reader.directions), place_(place) {}

  void draw(std::string_view rest) {
    std::vector<Named> all;
    for (std::string_view word; !(word = peek(rest)).empty() && word != "as" && !is_option(word);) {
      std::ranges::copy(named(take_word(rest, " \t,")), std::back_inserter(all));
    }
    if (trimmed(rest).empty()) fail("write it as: draw NAME as SHAPE OPTION=VALUE…");
    if (peek(rest) == "as") take_word(rest);
    for (const auto [drawing, type] : all) {
      for (std::string_view left = rest; !peek(left).empty();) {
        const std::string_view word = take_word(left, is_option(peek(left)) ? " \t" : " \t,");
        is_option(word) ? read_option(*drawing, word) : read_look(*drawing, word);
      }
      check_fit(*drawing, *type);
    }
  }

  void fields(std::string_view rest) {
    const std::string_view name = take_word(rest, " \t:");
    const std::vector<std::string_view> shown = words_of(rest);
    if (shown.empty()) fail("write it as: fields TYPE FIELD…");
    for (const Type* const record : records(name)) {
      for (const Field& field : flat_fields(*record)) {
        for (const Named& each : field_of(*record, field.name)) each.drawing->is_hidden = true;
      }
      for (const std::string_view field : shown) {
        for (const Named& each : known_field(*record, field)) each.drawing->is_hidden = false;
      }
    }
  }

  void hide(std::string_view rest) {
    if (peek(rest).empty()) fail("write it as: hide NAME…");
    for (const std::string_view name : words_of(rest)) {
      for (const Named& each : named(name)) each.drawing->is_hidden = true;
    }
  }

  void only(std::string_view rest) {
    if (peek(rest).empty()) fail("write it as: only VARIABLE…");
    Drawings& drawings = directions_.drawings;
    for (std::uint32_t index = 1; index < program_.declarations.size(); ++index) {
      if (!drawings.is_selective) drawings.variables[index].is_hidden = true;
    }
    drawings.is_selective = true;
    for (const std::string_view name : words_of(rest)) {
      const std::vector<Named> all = variables(name, false);
      if (all.empty()) refuse_name(name);
      for (const Named& each : all) each.drawing->is_hidden = false;
      if (!all.empty() && picture::leaf_kind(*all[0].type) != LeafKind::nested) {
        drawings.listed_values.push_back(all[0].drawing);
      }
    }
  }

 private:
  static std::string_view peek(std::string_view& rest) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t,"), rest.size()));
    std::string_view ahead = rest;
    return take_word(ahead, " \t,");
  }

  static std::vector<std::string_view> words_of(std::string_view rest) {
    std::vector<std::string_view> words;
    while (!peek(rest).empty()) words.push_back(take_word(rest, " \t,"));
    return words;
  }

  static bool is_option(std::string_view word) { return word.find('=') != std::string_view::npos; }

  void refuse_name(std::string_view name) const {
    if (program_.source_map.is_optimised) return;
    std::vector<std::string_view> names;
    for (const Declaration& each : program_.declarations) {
      const bool is_new = is_own(each) && std::ranges::count(names, each.name) == 0;
      if (is_new && !each.name.starts_with("__") && names.size() < 40)
        names.emplace_back(each.name);
    }
    const auto failure = attempt([&] { fail_unknown("variable", name, names); });
    fail(cat(failure.value_or(Failure{}).message, " One that the code never uses is not known."));
  }

  // With `prefers_next`, one that is declared on the direction's line or just after it is the only.
  // A parameter never is, since its caller shows the same array.
  [[nodiscard]] std::vector<Named> variables(std::string_view name, bool prefers_next) const {
    std::vector<std::uint32_t> all;
    std::vector<std::uint32_t> next;
    std::uint32_t line = place_.number;
    while (trimmed(place_.file->line(line)).starts_with("/")) ++line;
    for (std::uint32_t index = 1; index < program_.declarations.size(); ++index) {
      const Declaration& each = program_.declarations[index];
      if (!is_own(each) || !is_called(each.name, name)) continue;
      all.push_back(index);
      const bool is_next = each.line.file == place_.file && each.line.number == line;
      if (is_next && !each.is_parameter) next.push_back(index);
    }
    std::vector<Named> found;
    for (const std::uint32_t index : prefers_next && !next.empty() ? next : all) {
      found.push_back({&directions_.drawings.variables[index], program_.declarations[index].type});
    }
    return found;
  }

  [[nodiscard]] std::vector<Named> field_of(const Type& record, std::string_view name,
                                            int depth = 0) const {
    for (const Field& field : record.fields) {
      if (field.name == name) {
        Drawing& drawing = directions_.drawings.fields[&field];
        drawing.record = &record;
        drawing.offset = field.offset;
        return {{&drawing, field.type}};
      }
      if (*field.name != '\0' || depth == deepest_base) continue;
      if (auto found = field_of(*field.type, name, depth + 1); !found.empty()) return found;
    }
    return {};
  }

  [[nodiscard]] std::vector<Named> known_field(const Type& record, std::string_view name) const {
    std::vector<Named> found = field_of(record, name);
    if (!found.empty()) return found;
    std::vector<std::string_view> names;
    for (const Field& field : flat_fields(record)) names.emplace_back(field.name);
    fail_unknown(cat("field of ", record.name), name, names);
  }

  // The structs of that name, or that of what has the name.
  [[nodiscard]] std::vector<const Type*> records(std::string_view name) const {
    std::vector<const Type*> found;
    for (const Type& type : program_.types) {
      if (has_name(type, name)) found.push_back(&type);
    }
    if (!found.empty()) return found;
    for (const Named& each : named(name)) {
      const Type& type = without_pointer(*each.type).innermost();
      const bool holds = library_kind(type) != LibraryKind::none && !type.arguments.empty();
      if (is_own(holds ? *type.arguments[0] : type))
        found.push_back(holds ? type.arguments[0] : &type);
    }
    if (found.empty() && !program_.source_map.is_optimised) fail(cat(name, " has no fields"));
    return found;
  }

  // `keys`, `Node.keys` or `table.keys`.
  [[nodiscard]] std::vector<Named> named(std::string_view name) const {
    if (name.size() > longest_path) fail("a name is limited to 400 characters");
    std::vector<Named> found;
    if (const std::size_t dot = name.rfind('.'); dot != std::string_view::npos) {
      for (const Type* const record : records(name.substr(0, dot))) {
        found.push_back(known_field(*record, name.substr(dot + 1))[0]);
      }
      return found;
    }
    found = variables(name, true);
    if (!found.empty()) return found;
    for (const Type& type : program_.types) {
      if (is_own(type)) std::ranges::copy(field_of(type, name), std::back_inserter(found));
    }
    if (found.empty()) refuse_name(name);
    return found;
  }

  static void read_look(Drawing& drawing, std::string_view word) {
    const auto which = static_cast<std::size_t>(std::ranges::find(looks, word) - looks.begin());
    if (which == looks.size()) fail_unknown("shape", word, {looks.begin(), looks.end()});
    const auto form = static_cast<Drawing::Form>(which);
    if (which >= forms) {
      drawing.notation = word == "hex" ? Notation::hex : Notation::bits;
    } else if (std::ranges::count(drawing.forms, form) == 0) {
      drawing.forms.push_back(form);
    }
  }

  void read_option(Drawing& drawing, std::string_view word) const {
    const std::string_view name = word.substr(0, word.find('='));
    std::string_view value = word.substr(name.size() + 1);
    const std::array<std::pair<std::string_view, Formula*>, 6> numbers{{
        {"first", &drawing.first},
        {"count", &drawing.count},
        {"used", &drawing.used},
        {"columns", &drawing.columns},
        {"children", &drawing.children},
        {"keys", &drawing.keys},
    }};
    std::vector<std::string_view> names{"at", "order", "title"};
    for (const auto& [each, place] : numbers) {
      if (each == name) return (void)(*place = formula(drawing, value));
      names.push_back(each);
    }
    if (name == "title") {
      drawing.title = without_quotes(value);
    } else if (name == "order") {
      if (value != "sorted" && value != "levels")
        fail_unknown("order", value, {"levels", "sorted"});
      drawing.is_sorted = value == "sorted";
    } else if (name == "at") {
      drawing.cursors.clear();
      do {
        drawing.cursors.push_back(formula(drawing, take_word(value, ",")));
      } while (!value.empty());
    } else {
      fail_unknown("option", name, names);
    }
  }

  [[nodiscard]] Formula formula(const Drawing& drawing, std::string_view text) const {
    const auto meaning = [&](std::string_view name) -> std::optional<Operand> {
      const Value field = member({drawing.record}, name);
      if (name == "$i" || field.type != nullptr) return Operand::of(field);
      return any_variable(program_, name);
    };
    Formula made = directions_.formula(text);
    check_names(program_, made, {.named = meaning});
    return made;
  }

  static void check_fit(const Drawing& drawing, const Type& declared) {
    const Type& type = is_reference(declared) && declared.element ? *declared.element : declared;
    const LeafKind kind = picture::leaf_kind(type);
    const LibraryKind library = library_kind(type);
    const auto has = [&](Drawing::Form form) {
      return std::ranges::count(drawing.forms, form) > 0;
    };
    if (!has(Drawing::Form::tree) && (drawing.children || drawing.keys || drawing.is_sorted)) {
      fail("children, keys and order are options of a tree");
    }
    if (!has(Drawing::Form::grid) && drawing.columns) fail("columns is an option of a grid");
    if (!drawing.shapes_an_array()) return;
    const bool is_linked = library == LibraryKind::list || library == LibraryKind::forward_list ||
                           library == LibraryKind::tree || library == LibraryKind::hash_table ||
                           library == LibraryKind::deque;
    const bool is_word =
        type.kind <= TypeKind::unsigned_integer && drawing.notation == Notation::bits;
    if (is_linked || kind == LeafKind::record || (kind == LeafKind::plain && !is_word)) {
      fail(cat(type.name, " has no elements that lie side by side, so it cannot take a shape"));
    }
  }

  const Program& program_;
  Directions& directions_;
  SourceLine place_;
};

}  // namespace

void DrawingReader::read(std::string_view verb, std::string_view rest, SourceLine place) const {
  DrawingParser parser(*this, place);
  verb == "draw"     ? parser.draw(rest)
  : verb == "fields" ? parser.fields(rest)
  : verb == "hide"   ? parser.hide(rest)
                     : parser.only(rest);
}

}  // namespace cachewalk::program_scene
