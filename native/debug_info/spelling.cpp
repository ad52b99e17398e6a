#include "debug_info/spelling.hpp"

#include <algorithm>
#include <utility>

#include "debug_info/entries.hpp"
#include "engine/characters.hpp"
#include "engine/text.hpp"

namespace cachewalk::debug_info {
namespace {

// Of the character in quotes at the start of `text`.
std::size_t literal_length(std::string_view text) {
  const std::size_t end = text.find('\'', text.starts_with("'\\") ? 3 : 2);
  return end == std::string_view::npos ? text.size() : end + 1;
}

// Takes "<A, B>" off the front of `text`.
std::vector<std::string_view> take_arguments(std::string_view& text) {
  std::vector<std::string_view> arguments;
  std::size_t start = 1;
  std::size_t at = 1;
  for (int depth = 1; depth > 0 && at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\'') at += literal_length(text.substr(at)) - 1;
    if (c == '<' || c == '(' || c == '{') ++depth;
    if (c == '>' || c == ')' || c == '}') --depth;
    if (depth > 1 || (depth == 1 && c != ',')) continue;
    if (at > start) arguments.push_back(trimmed(text.substr(start, at - start)));
    start = at + 1;
  }
  text.remove_prefix(at);
  return arguments;
}

bool is_default(std::string_view stem, std::string_view argument, std::string_view first) {
  const auto is_of_first = [&](std::string_view name) {
    return argument == cat(name, "<", first, ">");
  };
  if (stem.starts_with("__") || stem == "pair" || stem == "tuple" || stem == "variant")
    return false;
  if (stem == "priority_queue" && is_of_first("vector")) return true;
  if ((stem == "stack" || stem == "queue") && is_of_first("deque")) return true;
  return argument.starts_with("allocator<") || is_of_first("char_traits") || is_of_first("less") ||
         is_of_first("hash") || is_of_first("equal_to") || is_of_first("default_delete");
}

// Takes a name or a number off the front of `text`, with its template arguments and any "std::".
std::string take_word(std::string_view& text) {
  bool is_standard = false;
  std::string_view word;
  for (;; is_standard = true) {
    word = text.substr(0, std::ranges::find_if_not(text, is_name_letter) - text.begin());
    text.remove_prefix(word.size());
    if (!text.starts_with("::") || (word != "std" && !is_version_namespace(word))) break;
    text.remove_prefix(2);
  }
  if (!word.empty() && is_digit(word[0])) {
    return std::string(word.substr(0, word.find_last_not_of("UL") + 1));
  }
  if (word == "operator" || !text.starts_with('<')) return std::string(word);
  std::vector<std::string> arguments;
  for (const std::string_view each : take_arguments(text)) arguments.push_back(readable(each));
  return join_template(word, std::move(arguments), is_standard);
}

}  // namespace

bool is_version_namespace(std::string_view name) {
  return name == "__1" || name == "__2" || name == "__cxx11";
}

TemplateName split_template(std::string_view name) {
  const std::size_t open = name.find('<');
  if (open == std::string_view::npos) return {name};
  std::string_view list = name.substr(open);
  return {name.substr(0, open), take_arguments(list), true};
}

std::string join_template(std::string_view stem, std::vector<std::string> arguments,
                          bool is_standard) {
  while (is_standard && arguments.size() > 1 && is_default(stem, arguments.back(), arguments[0])) {
    arguments.pop_back();
  }
  if (is_standard && stem.starts_with("basic_") && arguments.size() == 1) {
    const std::string_view alias = stem.substr(stem.find('_') + 1);
    if (arguments[0] == "char") return std::string(alias);
    if (arguments[0] == "wchar_t") return cat("w", alias);
  }
  std::string name = cat(stem, "<");
  for (const std::string& argument : arguments) {
    name.append(&argument == arguments.data() ? "" : ", ").append(argument);
  }
  return name + ">";
}

std::string readable(std::string_view text) {
  constexpr std::string_view no_namespace = "(anonymous namespace)::";
  const Nesting nesting;
  std::string result;
  while (!text.empty()) {
    if (is_name_letter(text[0])) {
      result += take_word(text);
    } else if (text.starts_with(no_namespace)) {
      text.remove_prefix(no_namespace.size());
    } else if (text.starts_with("(lambda at ") || text.starts_with("(unnamed ")) {
      result += text.substr(1, text.find(" at ") - 1);
      take_arguments(text);
    } else {
      const std::size_t length = text[0] == '\'' ? literal_length(text) : 1;
      const bool is_padding = text[0] == ' ' && text.substr(1, 1).find_first_of("*&([>") == 0;
      if (!is_padding) result += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return result;
}

}  // namespace cachewalk::debug_info
