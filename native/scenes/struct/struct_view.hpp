// What the captions and the drawings see of the scene at one step.
#pragma once

#include <span>
#include <string>

#include "draw/canvas.hpp"
#include "engine/description.hpp"
#include "scenes/struct/code.hpp"
#include "scenes/struct/field_loop.hpp"

namespace cachewalk::struct_scene {

enum class Phase : std::uint8_t { laying_out, reordering, looping };

// A loop that has run, or is running.
struct Pass {
  Layout layout = Layout::aos;
  bool reordered = false;
  std::uint32_t stride = 0;  // the bytes that it steps over for each element
  std::uint32_t misses = 0;
};

struct StructView {
  std::span<const Anatomy> anatomies;         // one for each target, or a binary's one
  std::span<const Arrangement> arrangements;  // and how each stands
  const Anatomy* anatomy = nullptr;           // the chosen target's
  const Arrangement* goal = nullptr;          // what the layout in hand is coming to
  std::span<const Bits> places;               // and how far it has come
  bool settled = true;
  std::span<const std::string> assumptions;
  Phase phase = Phase::laying_out;
  std::span<const Reading> hot;  // what `reorder` was told to put first
  bool proven = true;            // that no order is better than the one that it found
  bool nested = false;
  std::uint32_t page = 1;

  const Storage* storage = nullptr;
  Layout layout = Layout::aos;
  std::span<std::uint8_t* const> arrays;
  std::span<const Column> columns;
  std::uint32_t count = 0;  // of elements; 0 if they would not fit
  std::uint32_t done = 0;
  std::uint32_t line = 64;
  std::span<const Pass> passes;

  [[nodiscard]] const Declaration& declaration() const { return *anatomy->declaration; }
  [[nodiscard]] const std::string& target_name() const { return anatomy->target_name; }
  [[nodiscard]] bool is_binary() const { return anatomies.size() == 1; }
  [[nodiscard]] std::size_t target() const { return anatomy - anatomies.data(); }
  [[nodiscard]] bool straddles(const Column& column, std::uint32_t element) const;
  // The op that adds `slot` to the fields that the loop reads, or takes it away.
  [[nodiscard]] std::string toggling(std::uint32_t slot) const;
  [[nodiscard]] std::string loop_op() const { return toggling(~0U); }
};

enum Id : std::uint8_t {
  field_id = 1,
  gap_id,
  target_id,
  bar_id,
  row_id,
  piece_id,
  read_id,
  line_id
};

// "7 bytes", or "3 bits" where that is not a whole number of bytes.
std::string amount(Bits bits);
// The standard library that a target's std:: types are taken from.
const char* library_of(Target target);
std::string slot_tip(const Slot& slot, BitRange range, Bytes line);

Description describe_scene(std::vector<OpForm> ops);
std::string caption_of(const StructView& view, const Step& step);
void draw_layout(Canvas& canvas, const StructView& view, const Step& step);
void draw_loop(Canvas& canvas, const StructView& view, const Step& step);

}  // namespace cachewalk::struct_scene
