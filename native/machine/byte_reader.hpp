// Reads the bytes of a WebAssembly module or a DWARF expression. It fails where they run out.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace cachewalk::machine {

using Bytes = std::span<const std::uint8_t>;

[[noreturn]] void fail_damaged(std::string_view cause);

class ByteReader {
 public:
  explicit ByteReader(Bytes bytes) : bytes_(bytes) {}

  [[nodiscard]] bool at_end() const { return next_ == bytes_.size(); }
  [[nodiscard]] std::uint32_t offset() const { return static_cast<std::uint32_t>(next_); }

  std::uint8_t byte() { return take(1)[0]; }
  Bytes take(std::size_t count);
  std::uint64_t little_endian(std::size_t size);
  // These three are LEB128.
  std::uint32_t number() { return static_cast<std::uint32_t>(wide_number()); }
  std::uint64_t wide_number() { return leb128(false); }
  std::int64_t signed_number() { return static_cast<std::int64_t>(leb128(true)); }
  // The length of a list whose items take a byte or more.
  std::uint32_t count();
  std::string_view name();

 private:
  std::uint64_t leb128(bool is_signed);

  Bytes bytes_;
  std::size_t next_ = 0;
};

}  // namespace cachewalk::machine
