#include "scenes/struct/code.hpp"

#include <algorithm>
#include <utility>

#include "engine/text.hpp"

namespace cachewalk::struct_scene {
namespace {

constexpr std::size_t comment_width = 42;  // what its pane shows on a phone
constexpr std::size_t code_width = 80;

class Lines {
 public:
  explicit Lines(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '\n') starts_.push_back(at + 1);
    }
  }

  [[nodiscard]] std::size_t start_of(std::uint32_t line) const {
    return starts_[std::clamp<std::size_t>(line, 1, starts_.size()) - 1];
  }
  [[nodiscard]] std::uint32_t at(std::size_t offset) const {
    return static_cast<std::uint32_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin());
  }

 private:
  std::vector<std::size_t> starts_{0};
};

// Where `word` first stands outside comments, from `from` on; or else `from`.
std::size_t find_word(std::string_view text, std::size_t from, std::string_view word) {
  const auto is_letter = [text](std::size_t at) {
    const char c = at < text.size() ? text[at] : ' ';
    return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  };
  for (std::size_t at = from; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//") || rest.starts_with("/*")) {
      const std::string_view end = rest[1] == '/' ? "\n" : "*/";
      at = std::min(text.find(end, at + 2), text.size()) + end.size() - 1;
    } else if (rest.starts_with(word) && !is_letter(at - 1) && !is_letter(at + word.size())) {
      return at;
    }
  }
  return from;
}

// The word that tells a member's line from those around it.
std::string_view word_of(const Described& part) {
  if (part.member.kind == Member::Kind::vptr) return "virtual";
  if (!part.name.empty()) return part.name;
  if (part.declaration == nullptr) return ":";
  return part.declaration->is_union ? "union" : "struct";
}

std::string comment_of(std::string_view caution) {
  std::string comment;
  std::string line = "// Check:";
  for (const std::string_view word : split(caution, ' ')) {
    if (line.size() + word.size() >= comment_width) comment += std::exchange(line, "//") + "\n";
    line += cat(" ", word);
  }
  return comment + line + "\n";
}

std::string field_code(const Slot& slot, std::string_view name) {
  return cat(slot.is_vptr() ? "void* " : "", declarator_of(slot, name),
             slot.is_bit_field() ? cat(" : ", slot.range.count) : "", ";");
}

// The fields of one element, as they lie. Those of a union are only named.
std::string struct_code(const Anatomy& anatomy, const Storage& storage, const StoredArray& array) {
  std::vector<std::uint32_t> slots = array.slots;
  std::ranges::stable_sort(slots, {}, [&](std::uint32_t slot) {
    return storage.homes[slot].range.first - anatomy.slots[slot].in_unit;
  });
  std::string code = "struct {\n";
  for (std::size_t first = 0, end = 0; first < slots.size(); first = end) {
    const Slot& slot = anatomy.slots[slots[first]];
    std::string names;
    for (; end < slots.size() && anatomy.slots[slots[end]].unit == slot.unit; ++end) {
      names += cat(names.empty() ? "" : ", ", anatomy.slots[slots[end]].name);
    }
    const bool alone = end == first + 1;
    code += cat("  ", alone ? field_code(slot, names) : cat("union { /* ", names, " */ };"), "\n");
  }
  return code + "}";
}

}  // namespace

Event Code::placed(const StepCall& step) const {
  const std::uint32_t member = member_placed(step);
  if (member < lines.size()) return {step.event.name, name, lines[member]};
  return {step.event.name, name, step.is("begin") || step.is("arrange") ? opening : closing};
}

Code declared_code(const Declaration& declaration) {
  const Source& source = declaration.source;
  if (declaration.closing.empty()) {
    return {declarations_name, cat("// ", declaration.name, " is not declared in your text.\n"), 1,
            1};
  }
  if (source.text.empty()) {
    Code code = reordered_code(declaration, abi::declared_order(declaration));
    code.name = declarations_name;
    return code;
  }
  Code code{declarations_name, source.text, source.opening, source.closing};
  const std::string_view text = code.text;
  const Lines lines(text);
  for (const Described& part : declaration.parts) {
    const bool is_vptr = part.member.kind == Member::Kind::vptr;
    const std::size_t from = lines.start_of(is_vptr ? source.opening : part.line);
    const std::size_t end = is_vptr ? lines.start_of(source.closing) : text.find(';', from);
    code.lines.push_back(lines.at(find_word(text.substr(0, end), from, word_of(part))));
  }
  return code;
}

Code reordered_code(const Declaration& declaration, const Order& order) {
  std::string text;
  for (const std::string& caution : cautions_of(declaration, order)) text += comment_of(caution);
  std::size_t from = text.size();
  text += declaration.opening + "\n";
  const std::size_t opening = find_word(text, from, split(declaration.name, '<').front());
  std::string_view access = declaration.access_before;
  const auto switch_to = [&](std::string_view wanted) {
    if (!wanted.empty() && wanted != access) text += cat(wanted, ":\n");
    access = wanted;
  };
  std::vector<std::size_t> places(declaration.parts.size());
  for (const std::uint32_t i : order) {
    const Described& field = declaration.parts[i];
    if (!field.ties.joined) {  // the first of those joined has their code
      switch_to(field.access);
      from = text.size();
      text += field.code + "\n";
    }
    from = places[i] = find_word(text, from, word_of(field));
  }
  switch_to(declaration.access_after);
  text += declaration.closing + "\n";

  const Lines lines(text);
  Code code{"reordered", text, lines.at(opening),
            lines.at(std::min(text.rfind('}'), text.size() - 1))};
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Described& part = declaration.parts[i];
    if (!part.member.is_data()) places[i] = find_word(text, opening, word_of(part));
    code.lines.push_back(lines.at(places[i]));
  }
  return code;
}

Code loop_code(const Anatomy& anatomy, const Order& order, const Storage& storage, Layout layout,
               std::uint32_t count) {
  // In a struct of arrays, a field that can stand by itself needs no struct around it.
  const auto is_bare = [&](const StoredArray& array) {
    return layout == Layout::soa && array.slots.size() == 1 &&
           !anatomy.slots[array.slots[0]].is_bit_field();
  };
  const auto name_of = [layout](const StoredArray& array) {
    return layout == Layout::aos ? "elements" : array.name;
  };
  const Declaration& type = *anatomy.declaration;
  std::string text;
  if (layout == Layout::aos && !type.closing.empty())
    text = reordered_code(type, order).text + "\n";
  std::size_t opening = 0;
  for (const StoredArray& array : storage.arrays) {
    const std::string name = cat(name_of(array), "[", count, "]");
    if (layout == Layout::aos) {
      text += cat(array.name, " ", name, ";");
    } else if (is_bare(array)) {
      text += field_code(anatomy.slots[array.slots[0]], name);
    } else {
      text += cat(struct_code(anatomy, storage, array), " ", name, ";");
    }
    if (array.hot && opening == 0) opening = text.size();
    text += cat("  // ", counted(array.stride, "byte"), " each\n");
  }
  text += cat("\n// The reads that the op makes, written as a loop.\n", "for (int i = 0; i < ",
              count, "; ++i) {\n");
  const std::size_t body = text.size();
  std::string line = "  use(";
  for (const Reading& reading : storage.readings) {
    const StoredArray& array = storage.arrays[storage.home_of(reading).array];
    const std::string_view path = reading.path;
    const std::string_view part = path.substr(std::min(path.find_first_of(".["), path.size()));
    const std::string read =
        cat(name_of(array), "[i]", is_bare(array) ? cat(part) : cat(".", path));
    if (&reading != &storage.readings.front()) {
      const bool fits = line.size() + read.size() + 4 <= code_width;
      if (!fits) text += std::exchange(line, "      ") + ",\n";
      if (fits) line += ", ";
    }
    line += read;
  }
  text += line + ");\n}\n";
  const Lines lines(text);
  return {"loop", text, lines.at(opening), lines.at(body)};
}

std::string declarator_of(const Slot& slot, std::string_view name) {
  const std::string_view type = slot.part->spelling;
  const std::size_t bounds = type.ends_with(']') ? type.find('[') : type.size();
  if (type.empty() || bounds > type.size()) return cat(name);
  return cat(type.substr(0, bounds), " ", name, type.substr(bounds));
}

std::uint32_t member_placed(const StepCall& step) {
  const bool places = step.is_any({"field", "bit-field", "base", "vptr"});
  return places ? step.value<std::uint32_t>(0) : ~0U;
}

}  // namespace cachewalk::struct_scene
