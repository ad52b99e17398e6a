// What the current step wrote, and what was there before. It is kept only for a step that is about
// to be shown, so it lies outside the arena.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cachewalk::program_scene {

class Journal {
 public:
  struct Stretch {
    std::uint32_t begin;
    std::uint32_t end;
  };

  // Makes it the journal of that step, and empty.
  void begin(std::uint32_t step);
  // `before` is null if the bytes held nothing yet.
  void add(std::uint32_t address, std::uint32_t size, const std::uint8_t* before);

  [[nodiscard]] std::uint32_t step() const { return step_; }
  // The written stretches that meet these bytes: ascending, and apart.
  [[nodiscard]] std::span<const Stretch> stretches(std::uint64_t address, std::uint64_t size) const;
  [[nodiscard]] bool covers(std::uint64_t address, std::uint64_t size) const {
    return !stretches(address, size).empty();
  }

  // The rest knows only the first few hundred writes.

  // Turns a copy of these bytes into what they were. False if that is not known.
  bool restore(std::uint64_t address, std::span<std::uint8_t> bytes) const;
  // Lower for bytes that were first written earlier.
  [[nodiscard]] std::size_t turn_of(std::uint64_t address, std::uint64_t size) const;
  // Whether one write gave them their first value, and no other has followed.
  [[nodiscard]] bool was_initialised(std::uint64_t address, std::uint64_t size) const;

 private:
  struct Write {
    std::uint32_t address;
    std::uint32_t size;
    bool is_first;                     // the bytes held nothing yet
    std::vector<std::uint8_t> before;  // empty then, and if they are too many

    [[nodiscard]] bool meets(std::uint64_t from, std::uint64_t bytes) const {
      return address < from + bytes && from < address + size;
    }
  };

  void put_off(Stretch written);
  void settle() const;

  std::uint32_t step_ = 0;
  std::vector<Write> writes_;
  mutable std::vector<Stretch> stretches_;
  // Putting each in its place would take too long once there are many, so these wait their turn.
  mutable std::vector<Stretch> unsorted_;
  bool is_crowded_ = false;
};

}  // namespace cachewalk::program_scene
