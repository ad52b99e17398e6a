// What the captions and the drawing see of the cores and their work.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "draw/canvas.hpp"
#include "engine/description.hpp"
#include "engine/text.hpp"
#include "memory/step.hpp"
#include "memory/tracer.hpp"
#include "scenes/false_sharing/mesi.hpp"
#include "structures/caches/shared_work.hpp"

namespace cachewalk::sharing {

// One access by one core.
struct Turn {
  std::uint32_t core = 0;
  std::uint32_t index = 0;  // of the value
  std::uint32_t line = 0;
  bool write = false;
  Mesi before = Mesi::invalid;  // the core's copy
  std::uint32_t holders = 0;    // a bit for each other core that had a copy
};

struct MachineView {
  WorkShape shape;
  const Count* words;
  std::uint32_t stride;
  std::uint32_t line_words;
  std::span<const LineCopies> lines;
  std::span<const Turn> history;  // the latest turns; the last is this step's, if it has one
  std::uint32_t turns;            // since the start

  [[nodiscard]] const Count& value(std::uint32_t index) const { return words[index * stride]; }
  [[nodiscard]] std::string name_of(std::uint32_t index) const {
    return cat(shape.is_array() ? "values[" : "counters[", index, "]");
  }
  // A value has the colour of the core that adds to it.
  [[nodiscard]] const FieldRole& owner_of(std::uint32_t index) const {
    static constexpr FieldRole owners[] = {{"", Role::field0, "core 0's"},
                                           {"", Role::field1, "core 1's"},
                                           {"", Role::field2, "core 2's"},
                                           {"", Role::field3, "core 3's"},
                                           {"", Role::field7, "everybody's"}};
    if (shape.kind == Sharing::shared) return owners[most_cores];
    return owners[shape.kind == Sharing::chunks ? index / shape.chunk : index % shape.threads];
  }
  // That of the latest turn.
  [[nodiscard]] std::uint32_t line_in_hand() const {
    return history.empty() ? 0 : history.back().line;
  }
  // Null at the steps that the engine makes, which have no source line.
  [[nodiscard]] const Turn* turn_at(const Step& step) const {
    return step.event.line == 0 || history.empty() ? nullptr : &history.back();
  }
};

inline const char* name_of(Mesi state) {
  constexpr const char* names[] = {"Invalid", "Shared", "Exclusive", "Modified"};
  return names[static_cast<int>(state)];
}
inline std::string letter_of(Mesi state) { return {*name_of(state)}; }

inline Role role_of(Mesi state) {
  constexpr Role roles[] = {Role::muted, Role::field4, Role::field6, Role::field5};
  return roles[static_cast<int>(state)];
}

inline std::uint64_t count_of(BusCounter counter) { return TracingProbe::counted(counter); }

std::string caption_of(const MachineView& machine, const Step& step);
// The structure pane.
void draw_cores(Canvas& canvas, const MachineView& machine, const Step& step);
// The cache pane: the four states, with each core on the one that its copy of a line is in.
void draw_states(Canvas& canvas, const MachineView& machine, const Step& step);

Description describe_scene(std::vector<OpForm> ops);

}  // namespace cachewalk::sharing
