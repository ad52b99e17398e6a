#include "machine/byte_reader.hpp"

#include <cstring>

#include "engine/text.hpp"
#include "memory/failure.hpp"

namespace cachewalk::machine {

void fail_damaged(std::string_view cause) { fail(cat("the compiled program is damaged: ", cause)); }

Bytes ByteReader::take(std::size_t count) {
  if (count > bytes_.size() - next_) fail_damaged("a part of it ends too soon");
  next_ += count;
  return bytes_.subspan(next_ - count, count);
}

std::uint64_t ByteReader::little_endian(std::size_t size) {
  std::uint64_t value = 0;
  std::memcpy(&value, take(size).data(), size);
  return value;
}

std::uint64_t ByteReader::leb128(bool is_signed) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const std::uint8_t part = byte();
    value |= std::uint64_t{part & 0x7fU} << shift;
    if (part >= 0x80) continue;
    if (is_signed && (part & 0x40) != 0 && shift < 57) value |= ~std::uint64_t{0} << (shift + 7);
    return value;
  }
  fail_damaged("a number is too long");
}

std::uint32_t ByteReader::count() {
  const std::uint32_t count = number();
  if (count > bytes_.size() - next_) fail_damaged("a list is longer than what holds it");
  return count;
}

std::string_view ByteReader::name() {
  const Bytes text = take(number());
  return {reinterpret_cast<const char*>(text.data()), text.size()};
}

}  // namespace cachewalk::machine
