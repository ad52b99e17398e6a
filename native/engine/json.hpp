// A JSON writer. Calls chain: json.key("slots").array().value(1).null().end().
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace cachewalk {

class Json {
 public:
  Json& object() { return open('{', '}'); }
  Json& array() { return open('[', ']'); }
  Json& end();
  Json& key(std::string_view name);

  Json& null() { return raw("null"); }
  Json& value(std::string_view text);
  Json& value(const char* text) { return value(std::string_view(text)); }
  Json& value(bool truth) { return raw(truth ? "true" : "false"); }
  Json& value(double number);
  // Beyond 2^53 an integer becomes a string, as JavaScript could not hold it.
  template <std::integral T>
  Json& value(T number) {
    const auto bits = static_cast<std::uint64_t>(number);
    const bool negative = std::is_signed_v<T> && (bits >> 63) != 0;
    return whole(negative, negative ? 0 - bits : bits);
  }
  Json& raw(std::string_view json);

  template <class T>
  Json& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }
  template <class Range>
  Json& list(std::string_view name, const Range& range) {
    key(name).array();
    for (const auto& each : range) value(each);
    return end();
  }

  [[nodiscard]] const std::string& text() const { return out_; }
  // The same without a copy. It ends the writing.
  std::string take() { return std::move(out_); }

 private:
  Json& open(char opening, char closing);
  Json& whole(bool negative, std::uint64_t size);

  std::string out_;
  std::string closers_;
  bool comma_due_ = false;
};

}  // namespace cachewalk
