// An exhibit is one thing in the picture besides the frames: an array, a grid, a list, a tree.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "objects/directed_array.hpp"
#include "objects/leaves.hpp"
#include "objects/step_marks.hpp"

namespace cachewalk::picture {

class Easel;

// The room that an exhibit asks for, without its heading.
struct Extent {
  float width = 0;
  float height = 0;
  float least_height = 0;
  bool wraps = false;
  bool is_folded = false;  // it shows only a part even so, and can use more
  bool is_square = false;  // it would rather share a shelf than have the whole width
};

struct NamedValue {
  std::string name;
  Value value;
};

class Exhibit {
 public:
  static constexpr std::size_t unranked = ~std::size_t{0};

  Exhibit() = default;
  Exhibit(const Exhibit&) = delete;
  Exhibit& operator=(const Exhibit&) = delete;
  virtual ~Exhibit() = default;

  // Once, when all exhibits are known and each has its trail.
  virtual void settle() {}
  // At a `scale` of 1 a cell's text is of the usual size.
  [[nodiscard]] virtual Extent measure(float width, float scale) const = 0;
  // It gets at least its least height.
  virtual void draw(Easel& easel, Rect area, float scale) = 0;
  // What a pointer to that address says after its arrow: "a[3]".
  [[nodiscard]] virtual std::string brief(std::uint64_t /*address*/) const { return name; }
  // The pointers and containers in it that deserve exhibits of their own.
  [[nodiscard]] virtual std::vector<NamedValue> insides() const { return {}; }
  // The fields that it tells apart only by their colours.
  [[nodiscard]] virtual std::vector<Leaf> key() const { return {}; }

  [[nodiscard]] Exhibit& outermost() { return whole != nullptr ? *whole : *this; }

  std::string name;
  std::string detail;
  std::string alert;  // "allocated at line 3, freed at line 7"
  std::uint64_t identity = 0;
  Exhibit* whole = nullptr;  // if it is a part of one

  std::vector<std::uint64_t> trail;  // the first of StepMarks::trail that lie in it
  std::size_t rank = unranked;       // the place there of the very first
  std::uint32_t order = 0;           // of the variable that leads to it
  bool is_near = false;              // a variable of the current call leads to it
  bool is_minor = false;             // its variable's value says nearly as much
  bool is_tagged = false;            // variables point into it, so it leaves room for their names
  bool is_freed = false;
  bool is_directed = false;  // its author has chosen its shape
  bool is_crowded = false;   // not all can be whole, so a grid gives way to its overview
  Role role = Role::field0;  // once drawn: the colour of its cells, if it has no key
  std::optional<Rect> door;  // once drawn: where the arrow from its owner ends
};

// The exhibits of arrays and containers, by their addresses and types: an array begins where the
// first container in it does.
using Opened = std::map<std::pair<std::uint64_t, const Type*>, Exhibit*>;

// Which exhibit shows each byte.
class Claims {
 public:
  // A later claim within an earlier one wins.
  void add(std::uint64_t address, std::uint64_t size, Exhibit& exhibit);
  [[nodiscard]] Exhibit* at(std::uint64_t address) const;

 private:
  struct Claim {
    std::uint64_t end;
    Exhibit* exhibit;
  };
  std::map<std::uint64_t, Claim> claims_;
};

// All that the parts of one picture share.
struct Viewing {
  Viewing(const World& seen, const PictureOptions& chosen)
      : world(seen), options(chosen), marks(seen, chosen) {}

  // The variable that holds that byte.
  [[nodiscard]] const NamedValue* variable_at(std::uint64_t address) const;
  // A pointer's value in a few characters: "null", "→ a[3]", or the text that it leads to.
  [[nodiscard]] std::string pointer_text(const Value& pointer, std::size_t room) const;
  [[nodiscard]] std::string text_of(const Value& value, std::size_t room) const;
  // Of all the words of a value; none unless footprints are shown.
  [[nodiscard]] Wear footprint(std::uint64_t address, std::uint64_t size) const;

  const World& world;
  const PictureOptions& options;
  StepMarks marks;
  Claims claims;
  std::map<std::uint64_t, NamedValue> variables;  // by address
  std::list<DirectedArray> directed;
};

// For ids.
inline std::uint64_t blend(std::uint64_t a, std::uint64_t b) {
  return (a ^ a >> 31) * 0x9e3779b97f4a7c15 + b + 1;
}

}  // namespace cachewalk::picture
