// Any of the scene's four trees in one form, so that captions, drawing and gestures are compiled
// once. Everything here has three axes; in two dimensions z is 0.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "panes/scene.hpp"
#include "structures/spatial/frustum.hpp"
#include "structures/spatial/quadtree.hpp"

namespace cachewalk::tree_scene {

using Box = Bounds<double, 3>;

inline constexpr double furthest = 1e15;  // of any coordinate from 0
inline constexpr std::uint32_t no_index = ~0U;

inline bool is_point(const Box& box) { return box.size(0) + box.size(1) + box.size(2) == 0; }
inline Vector3 centre_of(const Box& box) { return {box.middle(0), box.middle(1), box.middle(2)}; }
// Bit 0 of `which` picks the upper end along x, and so on.
inline Vector3 corner_of(const Box& box, int which) {
  const auto end = [&](int axis) {
    return (which >> axis & 1) != 0 ? box.max[axis] : box.min[axis];
  };
  return {end(0), end(1), end(2)};
}

// Rounds to the fewest decimals that leave `steps_a_unit` or more steps in a unit.
double rounded(double value, double steps_a_unit);

// The last query, as far as it has got.
struct Search {
  bool culls = false;
  Box range{};
  Camera camera;
  bool ran = false;
  bool fresh = false;            // the tree has not changed since
  NoteVector<Overlap> verdicts;  // on cells, in the order of the tests
  std::uint32_t rejected = 0;
  std::uint32_t accepted = 0;
  std::uint32_t opened = 0;
  std::uint32_t items_tested = 0;
  std::uint32_t scan_tests = 0;  // of a linear scan: one for each item
  NoteVector<std::uint32_t> found;

  [[nodiscard]] std::uint32_t tests() const { return rejected + accepted + opened + items_tested; }
};

// The first three follow Overlap. A `passed` node lies below one that was rejected or accepted.
enum class Verdict : std::uint8_t { rejected, opened, accepted, untested, passed };

struct SeenNode {
  Box cell{};
  const void* place = nullptr;
  std::uint64_t path = 0;  // from the root; the same for as long as the node lives
  std::uint32_t parent = no_index;
  std::uint32_t children = 0;  // the first of them; 0 in a leaf
  std::uint32_t first_item = 0;
  std::uint32_t own = 0;    // items in its own list
  std::uint32_t count = 0;  // items here and below
  std::uint8_t depth = 0;
  std::uint8_t part = 0;
  Verdict verdict = Verdict::untested;
};

enum class Fate : std::uint8_t { stored, untested, tested, found };

struct SeenItem {
  Box shape;
  const void* place;
  std::uint32_t id;
  Fate fate;
};

// The item that an op is about, which may not be in the tree yet, or any more.
struct StepItem {
  Box shape{};
  std::uint32_t id = no_index;
  bool leaving = false;
};

struct TreeView {
  int dimensions = 2;
  TreeLimits limits;
  bool adds_boxes = false;
  const Search* search = nullptr;
  const std::vector<std::string>* labels = nullptr;  // by id, for the items of the data
  StepItem subject;

  std::vector<SeenNode> nodes;  // the root is first, and siblings are side by side
  std::vector<SeenItem> items;  // empty unless they were asked for
  std::uint32_t node_bytes = 0;
  std::uint32_t item_bytes = 0;
  std::uint32_t depth = 0;
  std::uint32_t current = no_index;  // the node that the step is about

  [[nodiscard]] std::uint32_t parts() const { return 1U << dimensions; }
  [[nodiscard]] const Box& world() const { return nodes.front().cell; }
};

// The sorts of shape that travel, and the things that a pointer can take hold of.
enum ShapeKind : std::uint8_t {
  item_mark = 1,
  divider,
  cell_tint,
  spotlight,
  node_tile,
  item_chip,
  region_part,
  cost_bar
};
enum Handle : std::uint8_t {
  space = 1,
  eye,
  aim,
  lens_edge,
  range_middle,
  range_low,
  range_high,
  first_node
};

// captions.cpp
std::string caption_of(const TreeView& tree, const Step& step);
std::string name_of(const TreeView& tree, std::uint32_t id);
std::string item_tip(const TreeView& tree, const SeenItem& item);
std::string node_tip(const TreeView& tree, const SeenNode& node);
std::string extent_of(const TreeView& tree, const Box& box);

// drawing.cpp
struct Frames {
  Rect space;
  Rect diagram;
  Rect notes;  // for costs and the legend, under both; without height, they share the diagram's
  bool roomy = false;  // enough for titles, costs and the legend
};
Frames frames_of(const TreeView& tree, const View& view);
void draw_tree(Canvas& canvas, const TreeView& tree);
Role role_of(Fate fate);
Shape paint_item(Shape shape, Fate fate);
// Gives it the item's place in memory, its tip and its click.
void link_item(Shape shape, const TreeView& tree, const SeenItem& item);

// space.cpp and diagram.cpp. `pinned` is the node that the reader clicked on, or no_index.
void draw_space(Canvas& canvas, Rect frame, const TreeView& tree, std::uint32_t pinned);
void draw_diagram(Canvas& canvas, Rect frame, const TreeView& tree, std::uint32_t pinned);

// gestures.cpp
Reaction reaction_to(const Gesture& gesture, const View& view, const TreeView& tree);
std::string sample_query(const TreeView& tree);
std::string sample_cull(const TreeView& tree);

// description.cpp
Description describe_scene(std::vector<OpForm> ops);

}  // namespace cachewalk::tree_scene
