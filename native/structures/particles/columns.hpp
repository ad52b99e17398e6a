// Records of floats, stored field by field. `Record` is a field list: a struct
// template whose members all have the type of its argument. So Record<float> is
// one record, and Record<Float4> four neighbours, ready for SIMD.
//
// With a `block` of 0 each field is one long column: a struct of arrays.
// Otherwise the columns are `block` records long, and the blocks form an array.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

namespace cachewalk {

// A handle, so that a loop can keep a copy in registers. Call `release` once.
template <template <class> class Record, std::uint32_t block, class Memory>
class Columns {
 public:
  static constexpr std::uint32_t fields = sizeof(Record<float>) / sizeof(float);

  // Whole columns are an odd number of cache lines long. A power of two would
  // put all of a record's fields into one cache set, to evict each other.
  explicit Columns(std::uint32_t size)
      : size_(size), column_(((size + 15) / 16 | 1) * 16) {
    if constexpr (block > 0) column_ = (size + block - 1) / block * block;
    data_ = Memory::template allocate<float>(floats(), "columns", 64);
    std::memset(data_, 0, floats() * sizeof(float));
  }
  void release() const { Memory::release(data_); }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::uint32_t floats() const { return fields * column_; }
  // How many floats lie from one field of a record to its next.
  [[nodiscard]] std::uint32_t stride() const {
    return block == 0 ? column_ : block;
  }
  [[nodiscard, gnu::always_inline]] float* place(std::uint32_t field,
                                                 std::uint32_t index) const {
    if constexpr (block == 0) {
      return data_ + field * column_ + index;
    } else {
      return data_ + (index / block * fields + field) * block + index % block;
    }
  }

  // `Lanes` is a float, or a vector of them that does not cross a block's end.
  template <class Probe, class Lanes = float>
  [[nodiscard, gnu::always_inline]] Lanes get(std::uint32_t field,
                                              std::uint32_t index) const {
    Probe::read(place(field, index), sizeof(Lanes));
    return peek<Lanes>(field, index);
  }

  template <class Probe>
  [[nodiscard]] Record<float> load(std::uint32_t index) const {
    std::array<float, fields> values{};
    for (std::uint32_t field = 0; field < fields; ++field) {
      values[field] = get<Probe>(field, index);
    }
    return std::bit_cast<Record<float>>(values);
  }

  template <class Probe>
  [[gnu::always_inline]] void store(std::uint32_t index,
                                    const Record<float>& record) const {
    const auto values = std::bit_cast<std::array<float, fields>>(record);
    for (std::uint32_t field = 0; field < fields; ++field) {
      Probe::store(*place(field, index), values[field]);
    }
  }

  // Lets `change` alter the first `changed` fields, and returns the result. As
  // in Cachegrind, to read and then write a place is one access.
  template <class Probe, class Lanes, std::uint32_t changed, class Change>
  [[gnu::always_inline]] Record<Lanes> modify(std::uint32_t index,
                                              Change change) const {
    Record<Lanes> record =
        gather<Lanes>(index, std::make_index_sequence<fields>());
    change(record);
    scatter(index, record, std::make_index_sequence<changed>());
    const std::size_t apart = stride() * sizeof(float);
    Probe::across(place(0, index), sizeof(Lanes), apart, fields, changed);
    return record;
  }

 private:
  template <class Lanes>
  [[nodiscard, gnu::always_inline]] Lanes peek(std::uint32_t field,
                                               std::uint32_t index) const {
    Lanes lanes;
    std::memcpy(&lanes, place(field, index), sizeof(Lanes));
    return lanes;
  }
  // These two are loops over the fields, unrolled so that a record can stay
  // in registers.
  template <class Lanes, std::size_t... field>
  [[nodiscard, gnu::always_inline]] Record<Lanes> gather(
      std::uint32_t index, std::index_sequence<field...> /*fields*/) const {
    return {peek<Lanes>(field, index)...};
  }
  template <class Lanes, std::size_t... field>
  [[gnu::always_inline]] void scatter(
      std::uint32_t index, const Record<Lanes>& record,
      std::index_sequence<field...> /*fields*/) const {
    const auto* values = reinterpret_cast<const Lanes*>(&record);
    (std::memcpy(place(field, index), values + field, sizeof(Lanes)), ...);
  }

  float* data_;
  std::uint32_t size_;
  std::uint32_t column_;
};

}  // namespace cachewalk
