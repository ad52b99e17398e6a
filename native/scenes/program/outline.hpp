// As much of a source file's build as directions need: its comments, and where statements end.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scenes/program/program.hpp"

namespace cachewalk::program_scene {

// The first and the last.
struct Lines {
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  [[nodiscard]] bool contain(std::uint32_t line) const { return line >= first && line <= last; }
};

class Outline {
 public:
  static constexpr std::string_view sign = "@cw";

  // One that begins with the sign.
  struct Comment {
    std::string text;  // after the sign, and with the comments that continue it
    Lines lines;
    std::uint32_t column = 0;
    bool is_trailing = false;  // code stands before it
  };

  struct Statement {
    Lines all;
    Lines head;  // without the body of a loop, a branch or a function
  };

  explicit Outline(const SourceFile& file);

  // The one that begins after that line. It has no lines if a block ends there.
  [[nodiscard]] Statement statement_after(std::uint32_t line) const;
  // Of the innermost `#if` or `#else` around that line; none if there is none.
  [[nodiscard]] Lines branch_around(std::uint32_t line) const;
  [[nodiscard]] bool is_within_braces(std::uint32_t line) const;
  // The file without its directions. A line that held nothing else is a form feed.
  [[nodiscard]] std::string bare_text() const;

  std::vector<Comment> comments;

 private:
  [[nodiscard]] std::uint32_t line_at(std::size_t offset) const;
  [[nodiscard]] std::size_t start_of(std::uint32_t line) const;
  [[nodiscard]] std::size_t next_code(std::size_t at) const;
  [[nodiscard]] std::string_view word_at(std::size_t at) const;
  // These return the offset after it.
  [[nodiscard]] std::size_t pass_brackets(std::size_t at) const;
  [[nodiscard]] std::size_t pass_statement(std::size_t at, std::size_t& head, int depth) const;
  [[nodiscard]] std::size_t pass_literal(std::size_t at) const;
  std::size_t read_comment(std::size_t at);
  void read_branches();

  const SourceFile& file_;
  std::string code_;  // the text, with spaces for its comments, literals and preprocessor lines
  std::vector<Lines> branches_;
  std::vector<bool> is_direction_;  // for each byte
};

}  // namespace cachewalk::program_scene
