#include "engine/params.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/text.hpp"
#include "memory/failure.hpp"

namespace cachewalk {

Param Param::integer(const char* name, double initial, double low, double high, const char* help) {
  return {name, help, Kind::integer, exact(initial), low, high};
}

Param Param::number(const char* name, double initial, double low, double high, const char* help) {
  return {name, help, Kind::number, exact(initial), low, high};
}

Param Param::choice(const char* name, const char* choices, const char* help, const char* initial) {
  const std::vector<std::string_view> words = split(choices, '|');
  const std::string_view first = initial != nullptr ? initial : words.front();
  return {name, help, Kind::choice, std::string(first), 0, 0, words};
}

Param Param::flag(const char* name, bool initial, const char* help) {
  return {name, help, Kind::flag, initial ? "true" : "false"};
}

Param Param::text(const char* name, const char* initial, const char* help) {
  return {name, help, Kind::text, initial};
}

Param Param::live() const {
  Param copy = *this;
  copy.is_live = true;
  return copy;
}

Param Param::of_data() const {
  Param copy = *this;
  copy.is_of_data = true;
  return copy;
}

double number_within(std::string_view what, std::string_view text, double low, double high,
                     bool whole) {
  const std::optional<double> value = parse_number(text);
  if (value && *value >= low && *value <= high && (!whole || *value == std::floor(*value))) {
    return *value;
  }
  const auto limit = [](double number) {
    const bool round = number >= 10'000 && number < 1e15 && number == std::floor(number);
    return round ? grouped(static_cast<std::uint64_t>(number)) : exact(number);
  };
  fail(cat(what, " must be a ", whole ? "whole " : "", "number from ", limit(low), " to ",
           limit(high), ", not ", quoted(text)));
}

Params::Params(const std::vector<Param>& declared, std::string compared)
    : declared_(&declared), compared_(std::move(compared)) {
  for (const Param& param : declared) values_.push_back(param.initial);
}

std::size_t Params::index_of(std::string_view name) const {
  const auto found = std::ranges::find(*declared_, name, &Param::name);
  if (found != declared_->end()) return static_cast<std::size_t>(found - declared_->begin());
  std::vector<std::string_view> names;
  for (const Param& param : *declared_) names.emplace_back(param.name);
  fail_unknown("param", name, names);
}

const Param& Params::set(std::string_view name, std::string_view value) {
  const std::size_t index = index_of(name);
  const Param& param = (*declared_)[index];
  std::string checked(value);
  if (param.kind == Param::Kind::integer || param.kind == Param::Kind::number) {
    const bool whole = param.kind == Param::Kind::integer;
    checked = exact(number_within(name, value, param.low, param.high, whole));
  } else if (param.kind == Param::Kind::choice) {
    if (std::ranges::count(param.choices, value) == 0) fail_unknown(name, value, param.choices);
  } else if (param.kind == Param::Kind::flag) {
    const std::string word = lower_case(value);
    const bool yes = word == "true" || word == "on" || word == "yes" || word == "1";
    const bool no = word == "false" || word == "off" || word == "no" || word == "0";
    if (!yes && !no) fail_unknown(cat("value for ", name), value, {"true", "false"});
    checked = yes ? "true" : "false";
  }
  values_[index] = checked;
  return param;
}

const std::string& Params::text(std::string_view name) const { return values_[index_of(name)]; }

double Params::number(std::string_view name) const { return parse_number(text(name)).value_or(0); }

std::uint32_t Params::integer(std::string_view name) const {
  return static_cast<std::uint32_t>(number(name));
}

std::size_t Params::choice_index(std::string_view name) const {
  const auto& choices = (*declared_)[index_of(name)].choices;
  return static_cast<std::size_t>(std::ranges::find(choices, text(name)) - choices.begin());
}

}  // namespace cachewalk
