// The canvas, with a memory of what stands where, so that arrows can be drawn last.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "objects/exhibit.hpp"

namespace cachewalk::picture {

// The picture's kinds of id. They lie above a scene's own, and below the diagram layer's.
enum PictureId : std::uint32_t {
  cell_id = 0x800,
  node_id,
  dot_id,
  arrow_id,
  tag_id,
  frame_id,
  words_id,
};

inline constexpr Role pointer_role = Role::field3;
inline constexpr float tag_room = 25;  // beside a cell, for a name and its arrow

inline float font_at(float scale) { return std::max(11.0F, std::floor(12.6F * scale)); }
// Of a cell for so many characters, and the other way round.
float cell_width(std::size_t characters, float scale);
std::size_t characters_in(float width);

// The end of a name that is too long says the most. For the smallest font.
std::string cut_name(std::string text, float room);

struct CellLook {
  Role role = Role::field0;
  std::uint64_t identity = 0;
  float scale = 1;
  bool shows_wear = false;  // red where it has ever missed
  bool is_freed = false;
  bool is_echo = false;  // the same bytes are drawn elsewhere too, and arrows go there
  bool is_unmarked = false;
  bool is_unread = false;  // the outline of a wider load stands for its own
  bool is_in_frame = false;
  bool travels = false;  // an element that is seen to move when its value does
};

// A pointer that waits for its arrow.
struct Pointer {
  enum class Kind : std::uint8_t {
    variable,  // it gets an arrow, or else a tag at its target
    field,     // it gets an arrow if there are few like it, if that is straight, or if it was used
    link,      // it gets an arrow
  };

  Kind kind = Kind::link;
  std::optional<Rect> from;    // its cell, if that is drawn
  Value target;                // or else
  Exhibit* exhibit = nullptr;  // what it owns
  std::uint64_t identity = 0;
  Mark mark;
  std::string name;  // for a tag
  bool is_current = false;
  const Exhibit* source = nullptr;
};

// A few words at a box: "lost", "2 owners".
struct Remark {
  Rect at;
  std::string text;
  Role role = Role::muted;
  std::uint64_t identity = 0;
};

struct Stroke {
  Role role;
  float width;
};
// Of the arrow of a pointer to which the step did that.
Stroke stroke_for(const Mark& mark, Role usual);

class Easel {
 public:
  struct Spot {
    std::uint64_t address;
    std::uint64_t size;
    Rect rect;
  };

  Easel(Canvas& surface, const Viewing& seen) : canvas(surface), viewing(seen) {}

  // A box for the value, marked with what the step did to it.
  Shape cell(Rect rect, const Value& value, const CellLook& look, std::string_view text);
  void vacant_cell(Rect rect, const Value& value, const CellLook& look);
  // A cell with its own text. A pointer or a container will get an arrow.
  void leaf(Rect rect, const Value& value, const CellLook& look, const Exhibit& within);
  // An object's leaves side by side, as wide as their shares of `characters`.
  void leaves(Rect rect, const Value& object, std::span<const Leaf> all,
              std::span<const std::size_t> characters, CellLook look, const Exhibit& within);
  // In the middle of a pointer's cell: a dot, or a stroke through it for null.
  void pointer_sign(Rect rect, bool is_null, std::uint64_t identity, Role role);
  void outline(Shape shape, Rect rect, const Mark& mark);
  Shape write(Point place, std::string_view text, const TextStyle& style);
  // A straight or bowed arrow, which later ones keep clear of.
  Shape arrow(Point from, Point to, Stroke stroke, std::uint64_t identity, float bend = 0);

  // Gives each cell that `travels` the id of its value, if no other in its exhibit has that value.
  void let_values_travel();

  // Arrows to these bytes end at this box.
  void place(std::uint64_t address, std::uint64_t size, Rect rect);
  [[nodiscard]] std::optional<Rect> place_of(const Value& target) const;

  Canvas& canvas;
  const Viewing& viewing;
  std::vector<Rect> obstacles;
  std::vector<Rect> lines;  // from (x, y) to (x + w, y + h)
  std::vector<Pointer> pointers;
  std::vector<Remark> remarks;
  std::vector<Point> misses;
  Opened nested;
  bool has_wear = false;

 private:
  std::vector<Spot> spots_;
  std::multimap<std::uint64_t, Shape> travellers_;
};

// How long the texts of each leaf of these objects are, within reason.
std::vector<std::size_t> characters_for(const Viewing& viewing, std::span<const Value> objects,
                                        std::span<const Leaf> leaves, std::size_t most);
float width_of_leaves(std::span<const std::size_t> characters, float scale);

// The colour of a dot in an overview, or of a cell that shows wear.
Texel wear_texel(const Viewing& viewing, std::uint64_t address, std::uint64_t size, Role role);

}  // namespace cachewalk::picture
