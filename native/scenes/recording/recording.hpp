// A recording of a user's program, read and checked. docs/recording.md gives the format.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/type.hpp"

namespace cachewalk::recording_scene {

inline constexpr std::uint32_t none = ~std::uint32_t{0};

struct NamedRegion {
  std::uint64_t address = 0;
  std::uint32_t size = 0;
  const Type* type = nullptr;
  const char* name = "";     // the same pointer for the same name
  std::uint32_t bytes = 0;   // where its first contents begin in Recording::bytes
  std::uint32_t labels = 0;  // the label of its type's first field; the others follow, then padding

  [[nodiscard]] std::uint32_t count() const { return size / type->size; }
  // While it is alive, its bytes are followed by one for each aligned 4 of them: 0 if they have not
  // been touched, or else 1 more than their misses.
  [[nodiscard]] std::uint32_t wear_offset(std::uint64_t byte) const {
    return size + static_cast<std::uint32_t>(byte / 4 - address / 4);
  }
  [[nodiscard]] std::uint32_t size_with_wear() const { return size + size / 4 + 2; }
};

struct Action {
  enum class Kind : std::uint8_t { region, release, read, write, count, step };

  std::uint64_t number = 0;      // an access's address, or the amount counted
  std::uint32_t subject = none;  // the region, counter or step
  std::uint32_t size = 0;
  std::uint32_t bytes = 0;  // where an access's begin in Recording::bytes
  Kind kind = Kind::step;
};

struct RecordedStep {
  const char* event = "";
  std::uint32_t file = none;
  std::uint32_t line = 0;
  const char* caption = nullptr;
  std::uint32_t first_value = 0;  // in Recording::values
  std::uint32_t value_count = 0;
};

struct SourceFile {
  std::string name;
  std::string text;
};

struct Recording {
  std::deque<Type> types;
  std::deque<std::string> names;  // what the pointers here and in `types` point into
  std::vector<SourceFile> files;
  std::vector<NamedRegion> regions;
  std::vector<Action> actions;  // the last is a step
  std::deque<RecordedStep> steps;
  std::deque<std::string> values;
  std::vector<std::uint8_t> bytes;
  // What misses are counted by: "enemies.health". The first is for memory in no region.
  std::vector<std::string> labels{"unnamed memory"};
  bool cut_off = false;

  // Of the field that holds this address in `region`, which may be `none`.
  [[nodiscard]] std::uint32_t label_of(std::uint32_t region, std::uint64_t address) const;
};

// Each call of the result reads some more of `text` into `recording`, and returns the share that is
// read. Both must last until that is 1.
std::function<double()> reader_of(std::string_view text, Recording& recording);

}  // namespace cachewalk::recording_scene
