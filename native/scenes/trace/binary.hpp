// The traced binary: to which source line, function and global each access is charged.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scenes/trace/placement.hpp"

namespace cachewalk::trace_scene {

// A line of the user's own, a function or a global that the trace has met.
struct Account {
  enum class Kind : std::uint8_t { none, line, function, variable };

  Kind kind = Kind::none;
  std::uint32_t index = 0;  // of its file, its function or its global, in the symbols
  std::uint32_t line = 0;
  std::uint64_t lowest = ~std::uint64_t{0};  // of the addresses touched in a variable
  std::uint64_t highest = 0;
};

// Where an instruction stands in the source. Account 0 is none.
struct Site {
  std::uint32_t line = 0;
  std::uint32_t function = 0;
  bool is_own = false;     // and not in a library
  bool is_chosen = false;  // by `only`
};

struct Origin {
  std::uint32_t site = 0;  // 0 outside the code that the binary describes
  std::uint32_t variable = 0;
};

class Binary {
 public:
  Binary(Symbols table, Placement where, std::string_view only);

  std::uint32_t site_of(std::uint64_t instruction);
  std::uint32_t variable_at(std::uint64_t address);

  [[nodiscard]] const Site& site_of_reference(std::size_t index) const {
    return sites[origins[index].site];
  }
  // "game.c:12", "update" or "enemies".
  [[nodiscard]] std::string name_of(std::uint32_t account) const;
  [[nodiscard]] const Symbols::File& file_of(std::uint32_t line_account) const {
    return symbols.files[accounts[line_account].index];
  }
  [[nodiscard]] const Symbols::Global& global_of(std::uint32_t variable_account) const {
    return symbols.globals[accounts[variable_account].index];
  }
  [[nodiscard]] const Symbols::File* file_named(std::string_view name) const;

  Symbols symbols;
  Placement placement;
  std::vector<Account> accounts = std::vector<Account>(1);
  std::vector<Site> sites = std::vector<Site>(1);
  std::vector<Origin> origins;  // of each reference

 private:
  struct Recent {
    std::uint64_t instruction = 0;
    std::uint32_t site = 0;
  };

  Site site_at(Symbols::Place place);
  std::uint32_t account_for(Account::Kind kind, std::uint32_t index, std::uint32_t line = 0);

  std::vector<bool> chosen_;                 // by function
  std::vector<std::uint32_t> sites_by_row_;  // 0 until it is met
  std::vector<std::uint32_t> accounts_by_global_;
  std::vector<Recent> recent_ = std::vector<Recent>(4096);
  std::unordered_map<std::uint64_t, std::uint32_t> known_;
};

// "std::vector::push_back" for "std::vector<int, std::allocator<int> >::push_back(int&&)".
std::string bare_name(std::string_view function);

}  // namespace cachewalk::trace_scene
