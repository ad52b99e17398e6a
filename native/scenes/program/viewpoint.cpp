#include "scenes/program/viewpoint.hpp"

#include <algorithm>

#include "engine/characters.hpp"
#include "engine/text.hpp"
#include "objects/containers.hpp"
#include "objects/formula.hpp"
#include "objects/value.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr std::uint64_t longest_restored = 1024;
constexpr std::size_t most_restored = 500;
constexpr std::size_t longest_line_read = 400;

// Words, `->` and single signs; without quoted text and comments.
std::vector<std::string_view> tokens_on(SourceLine line) {
  std::vector<std::string_view> tokens;
  if (line.file == nullptr) return tokens;
  std::string_view rest = line.file->line(line.number).substr(0, longest_line_read);
  while (!rest.empty() && !rest.starts_with("//")) {
    std::size_t size = rest.starts_with("->") ? 2 : 1;
    if (is_word_letter(rest[0])) {
      while (size < rest.size() && is_word_letter(rest[size])) ++size;
    } else if (rest[0] == '"' || rest[0] == '\'') {
      while (size < rest.size() && rest[size] != rest[0]) size += rest[size] == '\\' ? 2 : 1;
      ++size;
    } else if (rest.starts_with("/*")) {
      size = std::min(rest.find("*/"), rest.size()) + 2;
    }
    if (rest[0] != ' ' && rest[0] != '\t') tokens.push_back(rest.substr(0, size));
    rest.remove_prefix(std::min(size, rest.size()));
  }
  return tokens;
}

class MentionReader {
 public:
  explicit MentionReader(const Process& process)
      : process_(process), tokens_(tokens_on(process.line_at(process.depth()))) {}

  std::vector<Mention> read() {
    std::vector<Mention> mentions;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const std::string_view sign = token(at - 1);
      if (sign == "." || sign == "->" || (sign == ":" && token(at - 2) == ":")) continue;
      Mention mention = read_from(at);
      const bool is_assigned = token(at + 1) == "=" && token(at + 2) != "=";
      const bool is_known = mention.value.bytes != nullptr && (mention.is_followed || !is_assigned);
      if (is_known && std::ranges::count(mentions, mention.text, &Mention::text) == 0) {
        mentions.push_back(std::move(mention));
      }
    }
    return mentions;
  }

 private:
  [[nodiscard]] std::string_view token(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at] : "";
  }

  [[nodiscard]] Value named(std::string_view name) const {
    if (name.empty() || !is_word_letter(name[0])) return {};
    const Value value = variable_named(process_, process_.depth(), name);
    return value.bytes != nullptr ? value : Value{};
  }

  [[nodiscard]] Value indexed(const Value& whole, std::string_view word) const {
    std::optional<std::int64_t> index = parse_integer(word);
    if (const Value counter = named(word); counter.bytes != nullptr) {
      if (counter.type->kind <= TypeKind::unsigned_integer) index = integer_of(counter);
    }
    if (!index || *index < 0) return {};
    if (is_pointer(*whole.type)) return pointee(process_, whole, *index);
    const Container container(process_, whole);
    if (!container || container.node_type() != nullptr) return {};
    const std::vector<Item> items = container.items(1, static_cast<std::uint64_t>(*index));
    return items.empty() ? Value{} : items[0].value;
  }

  [[nodiscard]] Value followed(const Value& pointer) const {
    if (is_pointer(*pointer.type)) return pointee(process_, pointer);
    const Container smart(process_, pointer);
    return smart.is_single() && smart.size() == 1 ? smart.items(1)[0].value : Value{};
  }

  // Leaves `at` on the last token that it has used.
  Mention read_from(std::size_t& at) const {
    const std::string_view left = token(at - 2);
    const bool is_product = !left.empty() && left != "return" &&
                            (is_word_letter(left[0]) || left == ")" || left == "]");
    const bool is_starred = token(at - 1) == "*" && !is_product;
    Mention mention{std::string(token(at)), named(token(at))};
    extend(mention, at);
    if (!is_starred || mention.is_followed || mention.value.bytes == nullptr) return mention;
    const Value object = followed(mention.value);
    if (object.bytes == nullptr || token(at + 1) == "+") {
      mention.is_followed = true;
      return mention;
    }
    mention = {"*" + mention.text, object};
    if (left == "(" && token(at + 1) == ")" && (token(at + 2) == "->" || token(at + 2) == ".")) {
      const std::string bracketed = cat("(", mention.text, ")");
      Mention inner{bracketed, object};
      extend(inner, ++at);
      if (inner.text != bracketed) return inner;
      mention.is_followed = inner.is_followed;
    }
    return mention;
  }

  void extend(Mention& mention, std::size_t& at) const {
    while (mention.value.bytes != nullptr) {
      const std::string_view sign = token(at + 1);
      const std::string_view word = token(at + 2);
      Value next;
      if (sign == "[" && token(at + 3) == "]") next = indexed(mention.value, word);
      if (sign == ".") next = member(mention.value, word);
      if (sign == "->") next = member(followed(mention.value), word);
      // A method may have the name of a field: a vector has `end`.
      if (next.bytes == nullptr || token(at + 3) == "(") {
        mention.is_followed = sign == "->" || sign == "[";
        break;
      }
      mention = {cat(mention.text, sign, word, sign == "[" ? "]" : ""), referent(process_, next)};
      at += sign == "[" ? 3 : 2;
    }
  }

  const Process& process_;
  std::vector<std::string_view> tokens_;
};

}  // namespace

Viewpoint::Viewpoint(const Process& process, Time time, std::uint32_t depth, std::uint64_t left_out)
    : process_(process), time_(time), depth_(depth), left_out_(left_out) {}

Value Viewpoint::of(Value value) const {
  if (value.address != 0) value.bytes = bytes_at(value.address, value.type->size);
  return value;
}

Frame Viewpoint::frame(std::uint32_t depth) const {
  Frame frame = process_.frame(depth);
  for (Variable& variable : frame.variables) variable.value = of(variable.value);
  std::erase_if(frame.variables, [this](const Variable& each) {
    return left_out_ != 0 && each.value.address == left_out_;
  });
  if (depth != depth_) return frame;
  const std::vector<std::string_view> tokens = tokens_on(process_.line_at(depth));
  std::vector<Variable> ordered;
  for (const bool mentioned : {true, false}) {
    for (const Variable& variable : frame.variables) {
      const bool is_there = std::ranges::count(tokens, std::string_view(variable.name)) > 0;
      if (is_there == mentioned) ordered.push_back(variable);
    }
  }
  frame.variables = std::move(ordered);
  return frame;
}

std::vector<Variable> Viewpoint::globals() const {
  std::vector<Variable> globals = process_.globals();
  for (Variable& variable : globals) variable.value = of(variable.value);
  return globals;
}

const std::uint8_t* Viewpoint::bytes_at(std::uint64_t address, std::uint64_t size) const {
  const std::uint8_t* const now = process_.bytes_at(address, size);
  if (time_ == Time::after || now == nullptr || size > longest_restored) return now;
  if (!was_written(address, size)) return now;
  if (restored_.size() == most_restored) return nullptr;
  std::vector<std::uint8_t>& bytes = restored_.emplace_back(now, now + size);
  return process_.journal().restore(address, bytes) ? bytes.data() : nullptr;
}

std::vector<Mention> mentions_on_line(const Process& process) {
  return process.depth() == 0 ? std::vector<Mention>{} : MentionReader(process).read();
}

}  // namespace cachewalk::program_scene
