#include "engine/words.hpp"

#include "engine/table.hpp"
#include "memory/failure.hpp"

namespace cachewalk {
namespace {

// Empty if there is none.
std::string fault_in(std::string_view word, const char* noun) {
  if (word.empty()) return cat("a ", noun, " cannot be empty");
  if (word.size() > longest_word) {
    return cat("the ", noun, " ", quoted(word), " is longer than ", longest_word, " bytes");
  }
  const bool has_zero = word.find('\0') != std::string_view::npos;
  return has_zero ? cat("a ", noun, " cannot hold a zero byte") : "";
}

}  // namespace

std::string_view WordReader::operator()(const Op& op, std::size_t index) const {
  const std::string& word = op.word(index);
  if (const std::string fault = fault_in(word, noun); !fault.empty()) fail(fault);
  return word;
}

std::vector<std::string> read_words(std::string_view table, const char* noun, std::uint32_t most) {
  std::vector<std::string> words;
  for (TableReader row(table); row.next();) {
    if (words.size() == most)
      row.reject(cat("there are more than ", grouped(most), " ", noun, "s"));
    if (const std::string fault = fault_in(row.text(0), noun); !fault.empty()) row.reject(fault);
    words.push_back(row.text(0));
  }
  return words;
}

}  // namespace cachewalk
