// Reads the directions, and ties those that are about steps to their lines.
#include "scenes/program/directions.hpp"

#include <algorithm>
#include <array>

#include "engine/text.hpp"
#include "memory/failure.hpp"
#include "objects/value.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr std::size_t most_directions = 2000;
// In the order of Cue::Kind, and then those that are about drawing.
constexpr std::array<std::string_view, 12> verbs{
    "say",   "skip", "mark", "flush",  "reset-counters", "footprints",
    "focus", "note", "draw", "fields", "hide",           "only"};
constexpr std::size_t cue_verbs = 8;

std::size_t first_outside_brackets(std::string_view text, std::string_view ends) {
  int depth = 0;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote != 0) {
      at += letter == '\\' ? 1 : 0;
      quote = letter == quote ? '\0' : quote;
    } else if (depth <= 0 && ends.find(letter) != std::string_view::npos) {
      return at;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else {
      depth += (letter == '(' || letter == '[' ? 1 : 0) - (letter == ')' || letter == ']' ? 1 : 0);
    }
  }
  return text.size();
}

class CueReader {
 public:
  CueReader(const Program& program, const SourceFile& file, Directions& directions)
      : program_(program), file_(file), outline_(file), directions_(directions) {}

  void read() {
    directions_.bare_texts[file_.name] = outline_.bare_text();
    for (const Outline::Comment& comment : outline_.comments) {
      comment_ = &comment;
      const Lines branch = outline_.branch_around(comment.lines.first);
      if (branch.first != 0 && !is_compiled(branch)) continue;
      if (const auto failure = attempt([this] { read_comment(); })) refuse(failure->message);
    }
    comment_ = stretch_;
    if (stretch_ != nullptr) refuse("skip begin has no skip end");
    for (const auto& [comment, lines, made] : checks_) {
      comment_ = comment;
      lines_ = lines;
      check(made);
    }
  }

 private:
  // A formula's names are checked last, since a stretch's end may bring more into scope.
  struct Check {
    const Outline::Comment* comment;
    Lines lines;
    Formula formula;
  };

  [[noreturn]] void refuse(const std::string& message) const {
    fail(cat(file_.name, ":", comment_->lines.first, ":", comment_->column,
             ": error: ", Outline::sign, ": ", message));
  }

  // 0 if none of these lines has code.
  [[nodiscard]] std::uint32_t site_in(Lines lines) const {
    const auto& sites = program_.source_map.sites;
    for (std::uint32_t site = 1; site < sites.size(); ++site) {
      const SourceLine line = program_.lines[sites[site].line];
      if (line.file == &file_ && lines.contain(line.number) && !sites[site].only_for_calls)
        return site;
    }
    return 0;
  }

  [[nodiscard]] bool is_compiled(Lines lines) const {
    return site_in(lines) != 0 ||
           std::ranges::any_of(program_.declarations, [&](const Declaration& each) {
             return each.line.file == &file_ && lines.contain(each.line.number);
           });
  }

  // Whether code of one function comes both before and after it.
  [[nodiscard]] bool is_in_compiled_function(std::uint32_t line) const {
    std::vector<int> sides(program_.scopes.size());
    for (std::uint32_t site = 1; site < program_.site_scopes.size(); ++site) {
      const SourceLine each = program_.lines[program_.source_map.sites[site].line];
      if (each.file != &file_) continue;
      const std::uint32_t root = program_.scopes[program_.site_scopes[site]].root;
      sides[root] |= each.number < line ? 1 : 2;
      if (sides[root] == 3) return true;
    }
    return false;
  }

  void read_comment() {
    std::string_view rest = comment_->text;
    const std::string condition = read_condition(rest);
    do {
      const std::string_view verb = take_word(rest, " \t;");
      const auto which = static_cast<std::size_t>(std::ranges::find(verbs, verb) - verbs.begin());
      if (which == verbs.size()) fail_unknown("direction", verb, {verbs.begin(), verbs.end()});
      const bool is_text = verb == "say" || verb == "note";
      const bool is_over = verb.data()[verb.size()] == ';';
      const std::string_view words = is_over   ? ""
                                     : is_text ? std::exchange(rest, {})
                                               : take_word(rest, ";");
      if (!condition.empty() && (which >= cue_verbs || verb == "skip")) {
        fail(cat(verb, " cannot have a condition"));
      }
      if (which < cue_verbs) {
        read_cue(static_cast<Cue::Kind>(which), trimmed(words), condition);
      } else {
        DrawingReader{program_, directions_}.read(verb, words, {&file_, comment_->lines.first});
      }
    } while (!trimmed(rest).empty());
  }

  // `if (…)`, `else` or `else if (…)`, as the text of a formula.
  std::string read_condition(std::string_view& rest) {
    std::string condition;
    if (rest.starts_with("else ")) {
      if (failed_.empty()) fail("else has no if before it");
      condition = failed_;
      rest = trimmed(rest.substr(4));
    }
    failed_.clear();
    if (!rest.starts_with("if ") && !rest.starts_with("if(")) return condition;
    rest = trimmed(rest.substr(2));
    if (!rest.starts_with('(')) fail("write it as: if (CONDITION) DIRECTION");
    const std::string_view own = take_word(rest);
    if (!condition.empty()) condition += " && ";
    failed_ = cat(condition, "!", own);
    return cat(condition, own);
  }

  void read_cue(Cue::Kind kind, std::string_view words, const std::string& condition) {
    using Kind = Cue::Kind;
    if (directions_.cues.size() == most_directions) fail("a program may have 2,000 directions");
    Cue cue{.kind = kind, .file = &file_, .is_trailing = comment_->is_trailing};
    if (kind == Kind::skip && !words.empty()) return read_stretch(cue, words);
    const bool runs = place(cue);
    if (!condition.empty()) cue.condition = formula(condition);
    // What came before a step is kept only for the one on screen, and the run must not depend on
    // that.
    if (cue.condition.looks_back()) fail("a condition cannot use old()");
    if (kind == Kind::mark) cue.name = mark_name(words);
    if (kind == Kind::note) cue.targets.push_back(formula(take_word(words)));
    while (kind == Kind::focus && !words.empty()) {
      if (const auto word = take_word(words, " \t,"); !word.empty())
        cue.targets.push_back(formula(word));
    }
    if (kind == Kind::focus && cue.targets.empty()) fail("write it as: focus TARGET…");
    if (kind == Kind::say || kind == Kind::note) {
      if (trimmed(words).empty())
        fail(kind == Kind::say ? "say what?" : "write it as: note TARGET TEXT");
      cue.text = read_template(without_quotes(trimmed(words)));
    } else if (kind != Kind::mark && !words.empty()) {
      fail(cat(quoted(words), " is out of place; separate directions by \";\""));
    }
    if (runs) directions_.cues.push_back(std::move(cue));
  }

  void read_stretch(Cue& cue, std::string_view word) {
    if (word == "unsaid") return (void)(directions_.skips_unsaid = true);
    if (word != "begin" && word != "end")
      fail_unknown("kind of skip", word, {"begin", "end", "unsaid"});
    if ((word == "end") != (stretch_ != nullptr)) {
      fail(word == "end" ? "skip end has no skip begin" : "the last skip begin has no skip end");
    }
    if (word == "end") {
      cue.lines = {stretch_->lines.first, comment_->lines.first};
      directions_.cues.push_back(cue);
      for (Check& check : checks_) {
        if (cue.lines.contain(check.lines.first)) check.lines.last = cue.lines.last;
      }
    }
    stretch_ = word == "begin" ? comment_ : nullptr;
  }

  // Gives it its lines. Returns false for code that the compiler has left out.
  bool place(Cue& cue) {
    const std::uint32_t own = comment_->lines.first;
    const Outline::Statement statement = cue.is_trailing
                                             ? Outline::Statement{{own, own}, {own, own}}
                                             : outline_.statement_after(comment_->lines.last);
    if (statement.all.first == 0) {
      fail("no statement follows it; put it above one, or at the end of a line");
    }
    cue.lines = cue.kind == Cue::Kind::say ? statement.head : statement.all;
    lines_ = statement.all;
    if (site_in(cue.lines) != 0) return true;
    // The optimiser has dropped the statement, but its place in the run is still there.
    if (program_.source_map.is_optimised && cue.is_action() &&
        is_in_compiled_function(statement.all.last) && site_in({statement.all.last, ~0U}) != 0) {
      while (site_in(cue.lines) == 0) cue.lines = {cue.lines.last + 1, cue.lines.last + 1};
      cue.is_trailing = false;
      return true;
    }
    // Such as a function that nothing calls.
    const bool is_unused =
        !is_in_compiled_function(statement.all.first) &&
        (outline_.is_within_braces(own) || statement.all.last > statement.head.last ||
         file_.line(statement.all.last).find(')') != std::string_view::npos);
    const bool is_in_branch = outline_.branch_around(statement.all.first).first > own;
    if (!program_.source_map.is_optimised && !is_unused && !is_in_branch) {
      fail(cat("line ", statement.all.first, " takes no step, since it has no code to run"));
    }
    lines_ = {};
    return false;
  }

  static std::string mark_name(std::string_view name) {
    if (name.empty() || name == "start" || name == "end" || parse_number(name) ||
        name.find_first_of(": \t@") != std::string_view::npos) {
      fail("a mark's name is one word, and cannot be a number, \"start\" or \"end\"");
    }
    return std::string(name);
  }

  // What the name means in the code of the present cue's statement.
  [[nodiscard]] std::optional<Operand> named(std::string_view name) const {
    if (name == "$misses" || name == "$accesses" || name == "$missed") return Operand{};
    for (std::uint32_t site = 1; site < program_.site_scopes.size(); ++site) {
      const SourceLine line = program_.lines[program_.source_map.sites[site].line];
      if (line.file != &file_ || !lines_.contain(line.number)) continue;
      for (std::uint32_t scope = program_.site_scopes[site]; scope != 0;
           scope = program_.scopes[scope].parent) {
        for (const std::uint32_t index : program_.scopes[scope].variables) {
          const Declaration& each = program_.declarations[index];
          if (each.name == name && each.line.number <= lines_.last) return Operand::of({each.type});
          const Value field = each.name == "this" ? member({each.type->element}, name) : Value{};
          if (field.type != nullptr) return Operand::of(field);
        }
      }
    }
    for (const std::uint32_t index : program_.globals) {
      const Declaration& each = program_.declarations[index];
      if (is_called(each.name, name)) return Operand::of({each.type});
    }
    return std::nullopt;
  }

  Formula formula(std::string_view text) {
    Formula made = directions_.formula(text);
    if (lines_.first != 0) checks_.push_back({comment_, lines_, made});
    return made;
  }

  void check(const Formula& made) const {
    const Setting setting{.named = [this](auto name) { return named(name); }};
    if (const auto failure = attempt([&] { check_names(program_, made, setting); })) {
      refuse(failure->message);
    }
  }

  Template read_template(std::string_view rest) {
    Template text{{{}}};
    while (!rest.empty()) {
      Template::Part& part = text.parts.back();
      const bool is_doubled = rest.starts_with("{{") || rest.starts_with("}}");
      if (is_doubled || rest[0] != '{') {
        part.words += rest[0];
        rest.remove_prefix(is_doubled ? 2 : 1);
        continue;
      }
      const std::size_t end = first_outside_brackets(rest, "}");
      if (end == rest.size()) fail("a \"{\" is never closed; for the sign itself, write {{");
      std::string_view inner = trimmed(rest.substr(1, end - 1));
      if (inner.ends_with(":hex") || inner.ends_with(":bits")) {
        part.notation = inner.ends_with(":hex") ? Notation::hex : Notation::bits;
        inner = inner.substr(0, inner.rfind(':'));
      }
      part.value = formula(inner);
      text.parts.emplace_back();
      rest.remove_prefix(end + 1);
    }
    return text;
  }

  const Program& program_;
  const SourceFile& file_;
  Outline outline_;
  Directions& directions_;
  const Outline::Comment* comment_ = nullptr;
  const Outline::Comment* stretch_ = nullptr;  // its `skip begin`
  Lines lines_;                                // of the present cue's statement, if that runs
  std::vector<Check> checks_;
  std::string failed_;  // the condition of an `else` that came now
};

}  // namespace

std::string_view take_word(std::string_view& rest, std::string_view ends) {
  rest = trimmed(rest);
  const std::string_view word = rest.substr(0, first_outside_brackets(rest, ends));
  rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  return word;
}

std::string without_quotes(std::string_view word) {
  const bool is_quoted = word.size() >= 2 && word[0] == '"' && word.find('"', 1) == word.size() - 1;
  return std::string(is_quoted ? word.substr(1, word.size() - 2) : word);
}

std::optional<Operand> any_variable(const Program& program, std::string_view name) {
  std::optional<Operand> found;
  for (const Declaration& each : program.declarations) {
    if (each.type == nullptr) continue;
    const Type* type = is_called(each.name, name) ? each.type : nullptr;
    if (each.name == "this" && type == nullptr) type = member({each.type->element}, name).type;
    // If several have the name, their parts cannot be checked.
    if (type != nullptr)
      found = found && found->object.type != type ? Operand{} : Operand::of({type});
  }
  return found;
}

void check_names(const Program& program, const Formula& formula, const Setting& setting) {
  const std::string mistake = formula.mistake(setting);
  if (mistake.empty() || program.source_map.is_optimised) return;
  const bool is_name = mistake.starts_with("there is no variable");
  fail(cat(mistake,
           is_name ? ". A macro, or a constant that the code never uses, is not known" : ""));
}

Directions::Directions(Program& program)
    : program_(program), by_site_(program.source_map.sites.size()) {
  for (const SourceFile& file : program.files) {
    if (file.is_library || file.text.find(Outline::sign) == std::string::npos) continue;
    CueReader(program, file, *this).read();
  }
  for (std::uint32_t site = 1; site < by_site_.size(); ++site) {
    for (const Cue& cue : cues) {
      SourceLine line = program.lines[program.source_map.sites[site].line];
      const Scope* scope = &program.scopes[program.site_scopes[site]];
      const auto holds = [&] { return line.file == cue.file && cue.lines.contain(line.number); };
      for (; !holds() && scope->parent != 0; scope = &program.scopes[scope->parent]) {
        if (scope->kind == Scope::Kind::inlined) line = scope->line;
      }
      if (holds()) by_site_[site].push_back(&cue);
    }
    program.source_map.sites[site].is_announced |= !by_site_[site].empty();
  }
}

Formula Directions::formula(std::string_view text) const {
  return Formula(text, [this](std::string_view name) -> std::optional<std::int64_t> {
    if (any_variable(program_, name)) return std::nullopt;
    for (const Type& type : program_.types) {
      for (const auto [value, own] : type.enumerators) {
        if (is_called(name, own)) return value;
      }
    }
    return std::nullopt;
  });
}

bool Directions::knows(const Formula& path) const {
  return path.mistake({.named = [this](auto name) { return any_variable(program_, name); }})
      .empty();
}

}  // namespace cachewalk::program_scene
