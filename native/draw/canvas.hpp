// The display list: what a pane shows at one step, in CSS pixels from its top left corner.
// web/engine/display-list.ts reads the records below in place, so the two change together.
//
// Shapes are painted in order, and all text over all shapes. A shape that keeps its `id` from one
// step to the next travels there; one that gains or loses its place fades.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "draw/geometry.hpp"
#include "engine/role.hpp"
#include "engine/text.hpp"

namespace cachewalk {

struct ByteRange {
  std::uint64_t address = 0;
  std::uint64_t size = 0;

  [[nodiscard]] std::uint64_t end() const { return address + size; }
};

// Whether `range` shares a byte with one of `ranges`, which are in order and apart.
bool overlaps(std::span<const ByteRange> ranges, ByteRange range);

// What a figure's `hide` can leave out of the panes.
enum class Extra : std::uint8_t { headings = 1, legend = 2, addresses = 4, counts = 8, ops = 16 };

// How a reader is looking at a pane.
struct View {
  float width = 0;
  float height = 0;
  float zoom = 1;  // these three move only if the pane allows it; see Viewport
  float pan_x = 0;
  float pan_y = 0;
  std::int32_t level = -1;     // the memory pane's scale, if the reader chose one
  std::int32_t scroll = 0;     // and the rows scrolled from where the action is
  std::uint32_t pin_size = 0;  // the bytes that the reader clicked on, if any
  std::uint64_t pin = 0;
  bool without_details = false;  // for a newcomer: no figures, charts or finer points
  bool tabular = false;          // the cache pane as a table
  std::uint8_t hidden = 0;       // a sum of Extras
  bool without_notes = false;    // another pane has their labels, so this one only has their rings

  [[nodiscard]] bool shows(Extra extra) const {
    return (hidden & static_cast<std::uint8_t>(extra)) == 0;
  }
  [[nodiscard]] bool pins(std::uint64_t address, std::uint64_t size) const {
    return pin_size > 0 && address < pin + pin_size && pin < address + size;
  }
};

// One float for each entity, read in place `stride` bytes apart; or, without data, a constant.
struct Channel {
  const float* data = nullptr;
  std::uint32_t stride = sizeof(float);
  float constant = 0;
};

// Many small things at once, at x * scale + origin.
struct Population {
  enum class Sprite : std::uint32_t { dot, square, dart, glow, smoke };

  std::uint32_t count = 0;
  Sprite sprite = Sprite::dot;
  Point scale{1, 1};
  Point origin;
  float size_scale = 1;  // pixels across, for a size of 1
  float opacity_scale = 1;
  float motion_scale = 1;  // (dx, dy) times this is the last tick's movement
  Channel x;
  Channel y;
  Channel dx;  // drawing runs back along these between ticks, and darts point along them
  Channel dy;
  Channel size{.constant = 1};
  Channel opacity{.constant = 1};
  Channel angle;
  Channel tint;                       // added to the population's role
  const ByteRange* owners = nullptr;  // see Canvas::owners
};

struct Texel {
  Role role = Role::none;
  std::uint8_t alpha = 0;
};

enum class Align : std::uint8_t { left, centre, right };

struct ShapeRecord {
  enum class Kind : std::uint8_t { box, line, polygon, text, population, raster };
  enum Flag : std::uint16_t {
    hatched = 1,
    dashed = 2,
    arrow = 4,
    mono = 8,
    strong = 16,
    picks = 32,
    grabs = 64,
    follows = 128,
    control = 256,
    dimmed = 512,       // it is out of focus: its alphas are lowered, and its text is to be faint
    annotation = 1024,  // part of a note
    legend = 2048,      // it explains the colours, so a focus leaves it as it is
  };

  std::uint64_t address = 0;
  std::uint32_t bytes = 0;  // for a raster, those of one texel
  std::uint32_t id = 0;
  Rect rect;    // a line runs from (x, y) to (x + w, y + h); text sits at (x, y), at most w wide
  Point entry;  // where it comes from and goes to, relative to its place
  float radius = 0;  // of a box's corners; for a line, how far it bows to its left
  float stroke_width = 0;
  float font_size = 0;
  std::uint32_t text = 0;  // these three index the strings
  std::uint32_t tip = 0;
  std::uint32_t op = 0;
  std::uint32_t handle = 0;
  const void* data = nullptr;  // a polygon's Points, a Population, or a raster's Texels
  std::uint32_t columns = 0;   // a raster's size; for a polygon, its corners
  std::uint32_t rows = 0;
  std::uint16_t flags = 0;
  Kind kind = Kind::box;
  Role fill = Role::none;
  std::uint8_t fill_alpha = 0;
  Role stroke = Role::none;
  std::uint8_t stroke_alpha = 0;
  Role ink = Role::ink;
  Align align = Align::centre;
  std::uint8_t clip = 0;
};

class Canvas;

// Sets up the shape that was just added. Calls chain.
class Shape {
 public:
  Shape(Canvas& canvas, std::size_t index) : canvas_(&canvas), index_(index) {}

  Shape fill(Role role, float alpha = 1);
  Shape stroke(Role role, float width = 1, float alpha = 1);
  Shape tile(Role role);  // the usual look of a filled cell: a tint and an outline
  Shape current();        // the accent outline
  Shape radius(float pixels);
  Shape bend(float pixels) { return radius(pixels); }
  Shape hatched() { return flag(ShapeRecord::hatched); }
  Shape dashed() { return flag(ShapeRecord::dashed); }

  // Centred in a box. It shrinks to 11 px to fit, then is cut short, then left out.
  Shape label(Piece text, float size = 13, Role ink = Role::ink);
  Shape mono() { return flag(ShapeRecord::mono); }  // before `label`
  Shape strong() { return flag(ShapeRecord::strong); }

  // `kind` tells this scene's sorts of shape apart, and `which` those of one sort.
  Shape id(std::uint32_t kind, std::uint64_t which = 0);
  Shape via(Point place);  // where its centre enters from and leaves to

  // The memory that it stands for, which links it to the other panes.
  Shape at(std::uint64_t address, std::uint64_t bytes);
  Shape at_bytes(const void* place, std::uint64_t bytes);
  template <class T>
  Shape at(const T* object) {
    return at_bytes(object, sizeof(T));
  }

  Shape tip(Piece text);
  Shape click(Piece op);  // the op that a click issues
  // A button or a handle, which says nothing about the run. Exported pictures leave it out.
  Shape control() { return flag(ShapeRecord::control); }
  Shape annotation() { return flag(ShapeRecord::annotation); }
  // These send the scene a Gesture: on a click, during a drag, and as the pointer moves in play.
  Shape picks(std::uint32_t handle) { return gesture(ShapeRecord::picks, handle); }
  Shape grabs(std::uint32_t handle) { return gesture(ShapeRecord::grabs, handle); }
  Shape follows(std::uint32_t handle) { return gesture(ShapeRecord::follows, handle); }

 private:
  friend class Canvas;
  [[nodiscard]] ShapeRecord& record() const;
  Shape flag(std::uint16_t bit);
  Shape gesture(std::uint16_t bit, std::uint32_t handle);

  Canvas* canvas_;
  std::size_t index_;
};

struct TextStyle {
  float size = 12;  // never under 11
  Role ink = Role::muted;
  Align align = Align::left;
  bool mono = false;
  bool strong = false;
  float most_width = 0;  // cut short beyond this; by default, at the pane's edge
  bool control = false;  // it speaks of clicking or dragging; see Shape::control
};

class Canvas {
 public:
  enum class Navigation : std::uint32_t { none, pan, orbit };

  // Where all that pans and zooms lies before it has, in a picture that is centred in its frame.
  struct Home {
    Rect picture;
    bool turned = false;  // its own x runs down the pane, and its y across
  };

  explicit Canvas(const View& view, std::string_view layout = {});
  Canvas(Canvas&& other) noexcept;
  Canvas& operator=(Canvas&& other) noexcept;
  ~Canvas();

  [[nodiscard]] const View& view() const { return view_; }
  // The answer to Subject::layout_request: a table, or empty. It may be for an older request or
  // from a stored scenario, so read it with care.
  [[nodiscard]] std::string_view layout() const { return layout_; }
  [[nodiscard]] bool shows_details() const { return !view_.without_details; }
  [[nodiscard]] bool shows(Extra extra) const { return view_.shows(extra); }
  // Whether to draw figures, and charts of them.
  [[nodiscard]] bool shows_counts() const { return shows_details() && shows(Extra::counts); }
  // The bytes that an author points at, those of the latest op first.
  [[nodiscard]] std::span<const ByteRange> pointed() const { return pointed_; }
  // The same, in a step that is about no other bytes. A picture that shows only a part of its
  // structure brings the first of these that it has into view.
  [[nodiscard]] std::span<const ByteRange> sought() const {
    return pointing_leads_ ? pointed() : std::span<const ByteRange>();
  }
  // The first element that is sought, of `count` that lie side by side.
  [[nodiscard]] std::optional<std::uint32_t> sought_in(const void* first, std::size_t count,
                                                       std::size_t bytes_each) const;
  template <class Array>
  [[nodiscard]] std::optional<std::uint32_t> sought_in(const Array& array) const {
    return sought_in(array.data(), array.size(), sizeof(*array.data()));
  }
  void point_at(std::vector<ByteRange> ranges, bool leads);
  // The pane, less its margins.
  [[nodiscard]] Rect area() const { return {14, 4, view_.width - 28, view_.height - 14}; }

  Shape box(Rect rect);
  Shape circle(Point centre, float radius);
  Shape line(Point from, Point to, Role role = Role::muted, float width = 1);
  Shape arrow(Point from, Point to, Role role = Role::muted, float width = 1.5F);
  Shape polygon(std::vector<Point> corners);  // convex
  // `place` is on the text's middle line.
  Shape text(Point place, Piece text, const TextStyle& style = {});
  Shape population(const Population& population, Role role);
  // For a population that was gathered and has just been added: room for the bytes that each entity
  // stands for, so that it can be pointed at. Empty while nothing is.
  std::span<ByteRange> owners();
  // The texels, row by row, are for the caller to fill. `bytes_each` links them to memory.
  std::span<Texel> raster(Rect rect, std::uint32_t columns, std::uint32_t rows,
                          std::uint64_t address = 0, std::uint32_t bytes_each = 0);
  // Room that lives as long as the list, for a population that has to be gathered.
  std::span<float> floats(std::size_t count);

  // The box that stands for the byte at `address`: of several, the latest that starts there, or
  // else the smallest.
  [[nodiscard]] std::optional<Rect> place_of(std::uint64_t address) const;

  void clip(Rect rect);  // for the shapes that follow
  void unclip() { clip_ = 0; }
  void note(Piece text);           // a few words for the pane's header
  void need_height(float pixels);  // the pane scrolls if it has less
  // What pans and zooms lies in the first clip, near whose middle the buttons zoom.
  void allow(Navigation navigation) { navigation_ = navigation; }
  void set_home(const Home& home) { home_ = home; }
  void set_level(std::int32_t level) { level_ = level; }
  void offer_table() { has_table_ = true; }  // this pane heeds View::tabular

  // For the passes over a finished list.
  [[nodiscard]] std::span<ShapeRecord> shapes() { return shapes_; }
  // The room that each shape takes, within the pane and its clip. Empty for one that has none.
  [[nodiscard]] std::vector<Rect> bounds() const;
  // Moves all that lies below `y` down by `size`.
  void open_gap(float y, float size);
  // Where a point lay before the gaps were opened.
  [[nodiscard]] Point without_gaps(Point point) const;

  struct Header {
    const ShapeRecord* shapes;
    std::uint32_t shape_count;
    const char* strings;
    std::uint32_t string_bytes;
    const Rect* clips;
    std::uint32_t clip_count;
    std::uint32_t note;
    float height;
    Navigation navigation;
    std::int32_t level;
    bool has_table;
    Home home;
  };
  [[nodiscard]] Header header() const;

 private:
  friend class Shape;
  Shape add(ShapeRecord::Kind kind, Rect rect);
  std::uint32_t intern(std::string text);

  View view_;
  std::string_view layout_;
  float height_;
  std::vector<ShapeRecord> shapes_;
  std::string strings_;  // each begins with a zero byte; string 0 is empty
  std::uint32_t string_count_ = 0;
  std::vector<Rect> clips_{Rect{}};
  std::uint8_t clip_ = 0;
  std::uint32_t note_ = 0;
  Navigation navigation_ = Navigation::none;
  std::int32_t level_ = -1;
  bool has_table_ = false;
  Home home_;
  struct Gap {
    float y;
    float size;
  };
  std::vector<Gap> gaps_;
  std::vector<ByteRange> pointed_;
  bool pointing_leads_ = false;
  std::vector<std::vector<ByteRange>> owners_;
  std::vector<std::vector<Point>> corners_;
  std::vector<std::vector<Texel>> texels_;
  std::vector<std::vector<float>> floats_;
  std::vector<std::vector<Population>> populations_;
};

// An estimate that errs on the wide side; the renderer squeezes what still does not fit.
float text_width(std::string_view text, float size, bool mono = false);

}  // namespace cachewalk
