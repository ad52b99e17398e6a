#include "scenes/trace/binary.hpp"

#include <algorithm>
#include <utility>

#include "engine/text.hpp"
#include "memory/failure.hpp"

namespace cachewalk::trace_scene {
namespace {

constexpr std::size_t most_offered = 12;

[[noreturn]] void fail_unknown_function(const Symbols& symbols, std::string_view wanted) {
  std::vector<std::string_view> names(symbols.functions.begin() + 1, symbols.functions.end());
  if (names.size() > most_offered) {
    const std::string part =
        lower_case(wanted.substr(0, std::max<std::size_t>(wanted.size() / 2, 3)));
    std::erase_if(names, [&](std::string_view name) {
      return lower_case(bare_name(name)).find(part) == std::string::npos;
    });
  }
  if (!names.empty() && names.size() <= most_offered) fail_unknown("function", wanted, names);
  fail(cat("unknown function ", quoted(wanted),
           ". Without only=, the profile lists the functions that ran"));
}

}  // namespace

std::string bare_name(std::string_view function) {
  std::string bare;
  int depth = 0;
  for (std::size_t i = 0; i < function.size(); ++i) {
    const char c = function[i];
    if (depth == 0 && (c == '<' || c == '(' || c == '-') && is_called(bare, "operator")) {
      const std::size_t end = c == '(' ? i + 2 : function.find_first_not_of("<=>-", i);
      bare += function.substr(i, end - i);
      i = std::min(end, function.size()) - 1;
    } else if (c == '<' || (c == '(' && !bare.empty() && bare.back() != ':') ||
               (c == '(' && depth > 0)) {
      ++depth;
    } else if (depth > 0) {
      depth -= c == '>' || c == ')' ? 1 : 0;
    } else {
      bare += c;
    }
  }
  return std::string(trimmed(bare));
}

Binary::Binary(Symbols table, Placement where, std::string_view only)
    : symbols(std::move(table)),
      placement(std::move(where)),
      chosen_(symbols.functions.size()),
      sites_by_row_(symbols.code.size()),
      accounts_by_global_(symbols.globals.size()) {
  if (only.empty()) return;
  bool found = false;
  for (std::size_t i = 1; i < chosen_.size(); ++i) {
    const std::string& name = symbols.functions[i];
    // A function may be named without its scopes, and without its template arguments.
    chosen_[i] = is_called(name, only) || is_called(bare_name(name), only);
    found |= chosen_[i];
  }
  if (!found) fail_unknown_function(symbols, only);
}

std::uint32_t Binary::account_for(Account::Kind kind, std::uint32_t index, std::uint32_t line) {
  const std::uint64_t key = std::uint64_t{line} << 32 | index << 2 | static_cast<unsigned>(kind);
  const auto [place, is_new] = known_.try_emplace(key, static_cast<std::uint32_t>(accounts.size()));
  if (is_new) accounts.push_back({kind, index, line});
  return place->second;
}

// The line is the innermost of the user's own, and the function is the one that holds it. Code
// with no such line belongs to the function that it was compiled into.
Site Binary::site_at(Symbols::Place place) {
  Site site;
  std::uint32_t function = 0;
  do {
    const Symbols::Frame& frame = symbols.frames[place.frame];
    const bool is_own = !symbols.files[place.file].name.empty();
    site.is_own |= is_own;
    site.is_chosen |= chosen_[frame.function];
    if (site.line == 0) {
      function = frame.function;
      if (is_own && place.line > 0) {
        site.line = account_for(Account::Kind::line, place.file, place.line);
      }
    }
    place = frame.call;
  } while (place.frame != 0);
  if (function != 0) site.function = account_for(Account::Kind::function, function);
  return site;
}

std::uint32_t Binary::site_of(std::uint64_t instruction) {
  const std::uint64_t linked = instruction - placement.base;
  if (instruction == 0 || linked >= symbols.end) return 0;
  Recent& recent = recent_[instruction % recent_.size()];
  if (recent.instruction == instruction) return recent.site;
  const std::size_t rows = symbols.rows_up_to(linked);
  if (rows == 0 || symbols.code[rows - 1].is_gap()) return 0;
  std::uint32_t& site = sites_by_row_[rows - 1];
  if (site == 0) {
    site = static_cast<std::uint32_t>(sites.size());
    sites.push_back(site_at(symbols.code[rows - 1].place));
  }
  recent = {instruction, site};
  return site;
}

std::uint32_t Binary::variable_at(std::uint64_t address) {
  const Symbols::Global* const global = symbols.global_at(address - placement.base);
  if (global == nullptr) return 0;
  const auto index = static_cast<std::uint32_t>(global - symbols.globals.data());
  std::uint32_t& number = accounts_by_global_[index];
  if (number == 0) number = account_for(Account::Kind::variable, index);
  Account& account = accounts[number];
  account.lowest = std::min(account.lowest, address);
  account.highest = std::max(account.highest, address);
  return number;
}

std::string Binary::name_of(std::uint32_t account) const {
  const Account& found = accounts[account];
  if (found.kind == Account::Kind::line) return cat(file_of(account).name, ":", found.line);
  if (found.kind == Account::Kind::variable) return global_of(account).name;
  return symbols.functions[found.index];
}

// The engine shortens a path that has a folder `native` to the part from there on.
const Symbols::File* Binary::file_named(std::string_view name) const {
  const Symbols::File* shortened = nullptr;
  for (const Symbols::File& file : symbols.files) {
    if (!name.empty() && file.name == name) return &file;
    if (name.starts_with("native/") && file.name.ends_with(name)) shortened = &file;
  }
  return shortened;
}

}  // namespace cachewalk::trace_scene
