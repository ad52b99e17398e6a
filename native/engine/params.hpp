// A scene's parameters: what it declares, and the checked values of one run.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cachewalk {

struct Param {
  enum class Kind : std::uint8_t { integer, number, choice, flag, text };

  const char* name = "";
  const char* help = "";
  Kind kind = Kind::text;
  std::string initial;
  double low = 0;
  double high = 0;
  std::vector<std::string_view> choices;
  bool is_live = false;
  bool is_of_data = false;

  static Param integer(const char* name, double initial, double low, double high, const char* help);
  static Param number(const char* name, double initial, double low, double high, const char* help);
  // `choices` is "a|b|c". The default is the first, unless `initial` names another.
  static Param choice(const char* name, const char* choices, const char* help,
                      const char* initial = nullptr);
  static Param flag(const char* name, bool initial, const char* help);
  static Param text(const char* name, const char* initial, const char* help);

  // Lets `set` change it during a run.
  [[nodiscard]] Param live() const;
  // Says that it tells how to read one file, so that the lab does not carry it over to the next.
  [[nodiscard]] Param of_data() const;
};

class Params {
 public:
  // `compared` names what differs between Compare's variants, if anything does.
  explicit Params(const std::vector<Param>& declared, std::string compared = {});

  // Checks and stores a value, and returns the param's declaration.
  const Param& set(std::string_view name, std::string_view value);

  // A compared param holds for the whole run: no op may change it or stand in for it.
  [[nodiscard]] bool is_compared(std::string_view name) const { return name == compared_; }
  [[nodiscard]] const std::string& text(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name) const;
  [[nodiscard]] std::uint32_t integer(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const { return text(name) == "true"; }
  // The chosen word's place in the list, usually as an enum in the same order.
  template <class Enum = std::size_t>
  [[nodiscard]] Enum choice(std::string_view name) const {
    return static_cast<Enum>(choice_index(name));
  }

 private:
  [[nodiscard]] std::size_t index_of(std::string_view name) const;
  [[nodiscard]] std::size_t choice_index(std::string_view name) const;

  const std::vector<Param>* declared_;
  std::vector<std::string> values_;
  std::string compared_;
};

// Reads a number in [low, high], or fails with a message about `what`.
double number_within(std::string_view what, std::string_view text, double low, double high,
                     bool whole);

}  // namespace cachewalk
