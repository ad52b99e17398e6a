#include "engine/json.hpp"

#include <cmath>

#include "engine/text.hpp"
#include "memory/breath.hpp"

namespace cachewalk {

Json& Json::raw(std::string_view json) {
  breathe_and_go_on();
  if (comma_due_) out_ += ',';
  out_ += json;
  comma_due_ = true;
  return *this;
}

Json& Json::open(char opening, char closing) {
  raw({&opening, 1});
  closers_ += closing;
  comma_due_ = false;
  return *this;
}

Json& Json::end() {
  out_ += closers_.back();
  closers_.pop_back();
  comma_due_ = true;
  return *this;
}

Json& Json::key(std::string_view name) {
  value(name);
  out_ += ':';
  comma_due_ = false;
  return *this;
}

Json& Json::value(std::string_view text) {
  raw("\"");
  for (const char c : text) {
    if (c == '"' || c == '\\') out_ += '\\';
    if (const auto byte = static_cast<std::uint8_t>(c); byte < 0x20) {
      out_ += byte < 0x10 ? "\\u000" : "\\u001";
      out_ += "0123456789abcdef"[byte % 16];
    } else {
      out_ += c;
    }
  }
  out_ += '"';
  return *this;
}

Json& Json::value(double number) { return std::isfinite(number) ? raw(exact(number)) : null(); }

Json& Json::whole(bool negative, std::uint64_t size) {
  const std::string digits = cat(negative ? "-" : "", size);
  return size > (std::uint64_t{1} << 53) ? value(digits) : raw(digits);
}

}  // namespace cachewalk
