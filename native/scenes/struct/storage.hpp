// Many of a struct in memory: as one array, as a hot and a cold one, or as one for each field.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/description.hpp"
#include "scenes/struct/anatomy.hpp"

namespace cachewalk::struct_scene {

enum class Layout : std::uint8_t { aos, split, soa };
inline constexpr std::array layout_names{"aos", "split", "soa"};

struct StoredArray {
  std::string name;
  Bytes stride = 0;
  Bytes align = 1;
  bool hot = false;
  std::vector<std::uint32_t> slots;
  std::vector<BitRange> gaps;
  Type type;                       // for the memory pane
  std::vector<FieldRole> colours;  // for each of its fields, that of the slot that holds it
};

class Storage {
 public:
  struct Home {
    std::uint32_t array = 0;
    BitRange range;  // within an element
  };

  Storage(const Anatomy& anatomy, const Arrangement& arrangement, Layout layout,
          std::vector<Reading> readings);

  [[nodiscard]] Home home_of(const Reading& reading) const {
    return {homes[reading.slot].array, reading.range.moved(homes[reading.slot].range.first)};
  }
  // Gives each value of the array's elements a number that depends on the seed, the element and
  // the field, and not on where they lie.
  void fill(const StoredArray& array, std::uint8_t* bytes, std::uint32_t count,
            std::uint64_t seed) const;

  std::vector<Reading> readings;
  std::vector<StoredArray> arrays;
  std::vector<Home> homes;  // one for each slot

 private:
  void add_struct(std::string name, const std::vector<std::uint32_t>& units);
  void describe(StoredArray& array) const;

  const Anatomy* anatomy_;
};

}  // namespace cachewalk::struct_scene
