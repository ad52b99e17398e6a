#include "engine/op_table.hpp"

#include <algorithm>

#include "engine/text.hpp"

namespace cachewalk {

std::string_view OpForm::name() const {
  const std::string_view whole = usage;
  return whole.substr(0, whole.find(' '));
}

std::vector<std::string_view> OpForm::keywords() const {
  std::vector<std::string_view> words = split(usage, ' ');
  words.erase(words.begin());
  const auto is_value = [](std::string_view word) {
    return std::ranges::any_of(word, [](char letter) { return letter < 'a' || letter > 'z'; });
  };
  words.erase(std::ranges::find_if(words, is_value), words.end());
  return words;
}

const OpForm* find_form(const std::vector<OpForm>& forms, Op& op) {
  const OpForm* found = nullptr;
  op.keywords = 0;
  for (const OpForm& form : forms) {
    if (!op.is(form.name())) continue;
    const std::vector<std::string_view> words = form.keywords();
    // In quotes, "random" is a key or a name.
    if (op.first_quoted && !words.empty() && words.front() == "random") continue;
    const bool written =
        words.size() <= op.args.size() && std::equal(words.begin(), words.end(), op.args.begin());
    if (!written || (found != nullptr && words.size() <= op.keywords)) continue;
    found = &form;
    op.keywords = words.size();
    op.usage = form.usage;
  }
  return found;
}

}  // namespace cachewalk
