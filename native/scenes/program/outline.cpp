#include "scenes/program/outline.hpp"

#include <algorithm>

#include "engine/characters.hpp"
#include "engine/text.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr int deepest_statement = 200;
constexpr std::string_view blank = " \t\n\r";

}  // namespace

Outline::Outline(const SourceFile& file)
    : file_(file), code_(file.text), is_direction_(file.text.size()) {
  const std::string_view text = file.text;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view pair = text.substr(at, 2);
    const bool is_separator =
        text[at] == '\'' && at > 0 && is_word_letter(text[at - 1]) && text.substr(at + 2, 1) != "'";
    const bool is_comment = pair == "//" || pair == "/*";
    if (!is_comment && text[at] != '"' && (text[at] != '\'' || is_separator)) {
      ++at;
      continue;
    }
    const std::size_t end = std::min(is_comment ? read_comment(at) : pass_literal(at), text.size());
    for (; at < end; ++at) code_[at] = text[at] == '\n' ? '\n' : is_comment ? ' ' : '0';
  }
  read_branches();
}

std::size_t Outline::pass_literal(std::size_t at) const {
  const std::string_view text = file_.text;
  if (at > 0 && text.substr(at - 1, 2) == "R\"") {
    const std::string closing = cat(")", text.substr(at + 1, text.find('(', at) - at - 1), "\"");
    return std::min(text.find(closing, at), text.size()) + closing.size();
  }
  std::size_t end = at + 1;
  while (end < text.size() && text[end] != text[at] && text[end] != '\n') {
    end += text[end] == '\\' ? 2 : 1;
  }
  return end + 1;
}

std::size_t Outline::read_comment(std::size_t at) {
  const std::string_view text = file_.text;
  const bool is_block = text[at + 1] == '*';
  const std::size_t end = std::min(text.find(is_block ? "*/" : "\n", at + 2), text.size());
  std::string_view words = trimmed(text.substr(at + 2, end - at - 2));
  const std::size_t after = end + (is_block ? 2 : 0);
  if (words.substr(0, words.find_first_of(blank)) != sign) return after;
  for (std::size_t each = at; each < std::min(after, text.size()); ++each)
    is_direction_[each] = true;
  words = trimmed(words.substr(sign.size()));
  const Lines lines{line_at(at), line_at(end - 1)};
  const std::size_t start = start_of(lines.first);
  if (words.starts_with("...") && !comments.empty() &&
      comments.back().lines.last + 1 == lines.first) {
    comments.back().text += cat(" ", trimmed(words.substr(3)));
    comments.back().lines.last = lines.last;
    return after;
  }
  comments.push_back({std::string(words), lines, static_cast<std::uint32_t>(at - start + 1),
                      next_code(start) < at});
  std::ranges::replace(comments.back().text, '\n', ' ');
  return after;
}

void Outline::read_branches() {
  std::vector<std::uint32_t> open;
  bool goes_on = false;
  for (std::uint32_t line = 1; line <= file_.line_starts.size(); ++line) {
    const std::size_t start = start_of(line);
    const std::size_t size = file_.line(line).size();
    const std::string_view code = trimmed(std::string_view(code_).substr(start, size));
    if (!goes_on && !code.starts_with('#')) continue;
    const std::string_view name = goes_on ? "" : trimmed(code.substr(1));
    if ((name.starts_with("el") || name.starts_with("endif")) && !open.empty()) {
      branches_.push_back({open.back(), line});
      open.pop_back();
    }
    if (name.starts_with("if") || name.starts_with("el")) open.push_back(line);
    goes_on = code.ends_with('\\');
    code_.replace(start, size, size, ' ');
  }
}

std::string Outline::bare_text() const {
  std::string bare;
  for (std::uint32_t line = 1; line <= file_.line_starts.size(); ++line) {
    const std::string_view whole = file_.line(line);
    std::string rest;
    for (std::size_t at = 0; at < whole.size(); ++at) {
      if (!is_direction_[start_of(line) + at]) rest += whole[at];
    }
    if (rest.size() < whole.size()) {
      rest.erase(rest.find_last_not_of(blank) + 1);
      if (rest.empty()) rest = "\f";
    }
    bare += cat(line > 1 ? "\n" : "", rest);
  }
  return bare;
}

std::uint32_t Outline::line_at(std::size_t offset) const {
  const auto& starts = file_.line_starts;
  return static_cast<std::uint32_t>(std::ranges::upper_bound(starts, offset) - starts.begin());
}

std::size_t Outline::start_of(std::uint32_t line) const {
  return line <= file_.line_starts.size() ? file_.line_starts[line - 1] : code_.size();
}

std::size_t Outline::next_code(std::size_t at) const {
  return std::min(code_.find_first_not_of(blank, at), code_.size());
}

std::string_view Outline::word_at(std::size_t at) const {
  std::size_t end = at;
  while (end < code_.size() && is_word_letter(code_[end])) ++end;
  return std::string_view(code_).substr(at, end - at);
}

std::size_t Outline::pass_brackets(std::size_t at) const {
  for (int depth = 0; (at = code_.find_first_of("([{)]}", at)) != std::string::npos;) {
    depth += std::string_view("([{").find(code_[at++]) != std::string_view::npos ? 1 : -1;
    if (depth <= 0) return at;
  }
  return code_.size();
}

std::size_t Outline::pass_statement(std::size_t at, std::size_t& head, int depth) const {
  at = next_code(at);
  const std::string_view word = word_at(at);
  const bool is_bare = word == "else" || word == "do";
  std::size_t inner = 0;
  if (depth < deepest_statement &&
      (is_bare || word == "if" || word == "for" || word == "while" || word == "switch")) {
    head = is_bare ? at + word.size() : pass_brackets(at);
    at = pass_statement(head, is_bare ? head : inner, depth + 1);
    const bool goes_on = word == "do" || (word == "if" && word_at(next_code(at)) == "else");
    return goes_on ? pass_statement(at, inner, depth + 1) : at;
  }
  while ((at = code_.find_first_of("([{};", at)) != std::string::npos) {
    const char found = code_[at];
    if (found == ';' || found == '}') return head = at + (found == ';' ? 1 : 0);
    head = at + 1;
    at = pass_brackets(at);
    // After the braces of a block or a function comes something new.
    const char next = code_[next_code(at)];
    const bool ends = is_word_letter(next) || next == '\0' ||
                      std::string_view("{}~*+-[").find(next) != std::string_view::npos;
    if (found == '{' && ends) return at;
  }
  return head = code_.size();
}

Outline::Statement Outline::statement_after(std::uint32_t line) const {
  const std::size_t start = next_code(start_of(line + 1));
  if (start == code_.size() || code_[start] == '}') return {};
  std::size_t head = 0;
  const std::size_t end = pass_statement(start, head, 0);
  return {{line_at(start), line_at(end - 1)}, {line_at(start), line_at(head - 1)}};
}

Lines Outline::branch_around(std::uint32_t line) const {
  // An inner one ends first.
  const auto found =
      std::ranges::find_if(branches_, [&](Lines each) { return each.contain(line); });
  return found != branches_.end() ? *found : Lines{};
}

bool Outline::is_within_braces(std::uint32_t line) const {
  const std::string_view before = std::string_view(code_).substr(0, start_of(line));
  return std::ranges::count(before, '{') > std::ranges::count(before, '}');
}

}  // namespace cachewalk::program_scene
