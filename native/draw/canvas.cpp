#include "draw/canvas.hpp"

#include <algorithm>
#include <cmath>

#include "engine/characters.hpp"
#include "memory/arena.hpp"
#include "memory/breath.hpp"

namespace cachewalk {
namespace {

constexpr float smallest_font = 11;

std::uint8_t to_byte(float alpha) {
  return static_cast<std::uint8_t>(std::lround(std::clamp(alpha, 0.0F, 1.0F) * 255));
}

// The width, in ems, of the character that begins with `byte`.
float advance(char byte, bool mono) {
  const auto code = static_cast<std::uint8_t>(byte);
  if (is_continuation(byte)) return 0;
  if (code >= 0xe3) return code >= 0xf0 ? 1.25F : 1.0F;  // East Asian scripts and emoji
  if (mono) return 0.605F;
  if (code >= 0x80) return code == 0xe2 ? 0.85F : 0.64F;
  if (std::string_view(" ijl.,:;'!|I").find(byte) != std::string_view::npos) return 0.29F;
  if (std::string_view("ftr()[]/").find(byte) != std::string_view::npos) return 0.39F;
  if (std::string_view("mwMW%@").find(byte) != std::string_view::npos) return 0.92F;
  return byte >= 'A' && byte <= 'Z' ? 0.7F : 0.61F;
}

// `text`, cut short with an ellipsis if need be; empty if too little of it would be left.
std::string fitted(std::string text, float size, bool mono, float room) {
  if (text_width(text, size, mono) <= room) return text;
  float width = text_width("…", size, mono);
  std::size_t end = 0;
  while (end < text.size() && (width += advance(text[end], mono) * size) <= room) ++end;
  if (end < 2) return {};
  text.resize(end);
  return text + "…";
}

}  // namespace

float text_width(std::string_view text, float size, bool mono) {
  float ems = 0;
  for (const char byte : text) ems += advance(byte, mono);
  return ems * size;
}

bool overlaps(std::span<const ByteRange> ranges, ByteRange range) {
  const auto next = std::ranges::upper_bound(ranges, range.address, {}, &ByteRange::end);
  return range.size > 0 && next != ranges.end() && next->address < range.end();
}

ShapeRecord& Shape::record() const { return canvas_->shapes_[index_]; }

Shape Shape::fill(Role role, float alpha) {
  record().fill = role;
  record().fill_alpha = to_byte(alpha);
  return *this;
}

Shape Shape::stroke(Role role, float width, float alpha) {
  record().stroke = role;
  record().stroke_width = width;
  record().stroke_alpha = to_byte(alpha);
  return *this;
}

Shape Shape::tile(Role role) { return fill(role, 0.18F).stroke(role, 1); }

Shape Shape::current() { return stroke(Role::accent, 2); }

Shape Shape::radius(float pixels) {
  record().radius = pixels;
  return *this;
}

Shape Shape::flag(std::uint16_t bit) {
  record().flags |= bit;
  return *this;
}

Shape Shape::label(Piece text, float size, Role ink) {
  const std::string whole = join_pieces({text});
  const bool is_mono = (record().flags & ShapeRecord::mono) != 0;
  const float room = record().rect.w - (record().rect.w > 24 ? 4.0F : 1.0F);
  const float largest = std::min(room / text_width(whole, 1, is_mono), record().rect.h - 1);
  if (record().rect.h < smallest_font) return *this;
  record().font_size = std::max(smallest_font, std::min(size, std::floor(largest)));
  record().ink = ink;
  record().text = canvas_->intern(fitted(whole, record().font_size, is_mono, room));
  return *this;
}

Shape Shape::id(std::uint32_t kind, std::uint64_t which) {
  const std::uint64_t spread = (which ^ (which >> 29)) * 0x9e3779b97f4a7c15 + kind;
  record().id = static_cast<std::uint32_t>(((spread ^ (spread >> 32)) * 0xd6e8feb86659fd93) >> 32);
  if (record().id == 0) record().id = 1;
  return *this;
}

Shape Shape::via(Point place) {
  record().entry = {place.x - record().rect.centre().x, place.y - record().rect.centre().y};
  return *this;
}

Shape Shape::at(std::uint64_t address, std::uint64_t bytes) {
  record().address = address;
  record().bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(bytes, 0xffffffff));
  return *this;
}

Shape Shape::at_bytes(const void* place, std::uint64_t bytes) {
  return place == nullptr ? *this : at(address_of(place), bytes);
}

Shape Shape::tip(Piece text) {
  record().tip = canvas_->intern(join_pieces({text}));
  return *this;
}

Shape Shape::click(Piece op) {
  record().op = canvas_->intern(join_pieces({op}));
  return *this;
}

Shape Shape::gesture(std::uint16_t bit, std::uint32_t handle) {
  record().handle = handle;
  return flag(bit);
}

Canvas::Canvas(const View& view, std::string_view layout)
    : view_(view), layout_(layout), height_(view.height) {}
Canvas::Canvas(Canvas&& other) noexcept = default;
Canvas& Canvas::operator=(Canvas&& other) noexcept = default;
Canvas::~Canvas() = default;

void Canvas::point_at(std::vector<ByteRange> ranges, bool leads) {
  pointed_ = std::move(ranges);
  pointing_leads_ = leads;
}

std::optional<std::uint32_t> Canvas::sought_in(const void* first, std::size_t count,
                                               std::size_t bytes_each) const {
  for (const ByteRange range : sought()) {
    const ByteRange array{address_of(first), std::uint64_t{count} * bytes_each};
    if (!overlaps({&range, 1}, array)) continue;
    const std::uint64_t offset = std::max(range.address, array.address) - array.address;
    return static_cast<std::uint32_t>(offset / bytes_each);
  }
  return std::nullopt;
}

Shape Canvas::add(ShapeRecord::Kind kind, Rect rect) {
  shapes_.push_back({.rect = rect, .kind = kind, .clip = clip_});
  return {*this, shapes_.size() - 1};
}

std::uint32_t Canvas::intern(std::string text) {
  if (text.empty()) return 0;
  std::ranges::replace_if(text, [](char c) { return c >= 0 && c < ' '; }, ' ');
  strings_ += '\0';
  strings_ += text;
  return ++string_count_;
}

Shape Canvas::box(Rect rect) {
  rect.w = std::max(rect.w, 0.0F);
  rect.h = std::max(rect.h, 0.0F);
  return add(ShapeRecord::Kind::box, rect).radius(std::min({6.0F, rect.w / 6, rect.h / 6}));
}

Shape Canvas::circle(Point centre, float radius) {
  return box({centre.x - radius, centre.y - radius, 2 * radius, 2 * radius}).radius(radius);
}

Shape Canvas::line(Point from, Point to, Role role, float width) {
  const Rect run{from.x, from.y, to.x - from.x, to.y - from.y};
  return add(ShapeRecord::Kind::line, run).stroke(role, width);
}

Shape Canvas::arrow(Point from, Point to, Role role, float width) {
  return line(from, to, role, width).flag(ShapeRecord::arrow);
}

Shape Canvas::polygon(std::vector<Point> corners) {
  Point low = corners.empty() ? Point{} : corners.front();
  Point high = low;
  for (const Point corner : corners) {
    low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
    high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
  }
  const Shape shape =
      add(ShapeRecord::Kind::polygon, {low.x, low.y, high.x - low.x, high.y - low.y});
  shapes_.back().columns = static_cast<std::uint32_t>(corners.size());
  shapes_.back().data = corners_.emplace_back(std::move(corners)).data();
  return shape;
}

Shape Canvas::text(Point place, Piece text, const TextStyle& style) {
  const float before = place.x - 2;
  const float after = view_.width - place.x - 2;
  float room = style.align == Align::left ? after : before;
  if (style.align == Align::centre) room = 2 * std::min(before, after);
  if (style.most_width > 0) room = std::min(room, style.most_width);
  Shape shape = add(ShapeRecord::Kind::text, {place.x, place.y, room, 0});
  ShapeRecord& record = shapes_.back();
  record.font_size = std::max(smallest_font, style.size);
  record.ink = style.ink;
  record.align = style.align;
  record.text = intern(fitted(join_pieces({text}), record.font_size, style.mono, room));
  if (style.mono) shape.mono();
  if (style.control) shape.control();
  return style.strong ? shape.strong() : shape;
}

Shape Canvas::population(const Population& population, Role role) {
  Shape shape = add(ShapeRecord::Kind::population, {0, 0, view_.width, view_.height});
  shapes_.back().data = populations_.emplace_back(1, population).data();
  return shape.fill(role);
}

std::span<ByteRange> Canvas::owners() {
  if (pointed_.empty()) return {};
  Population& population = populations_.back().front();
  population.owners = owners_.emplace_back(population.count).data();
  return owners_.back();
}

std::span<Texel> Canvas::raster(Rect rect, std::uint32_t columns, std::uint32_t rows,
                                std::uint64_t address, std::uint32_t bytes_each) {
  add(ShapeRecord::Kind::raster, rect).at(address, bytes_each);
  std::vector<Texel>& texels = texels_.emplace_back(std::size_t{columns} * rows);
  shapes_.back().data = texels.data();
  shapes_.back().columns = columns;
  shapes_.back().rows = rows;
  return texels;
}

std::span<float> Canvas::floats(std::size_t count) {
  constexpr std::size_t piece = 1 << 20;
  std::vector<float>& room = floats_.emplace_back();
  room.reserve(count);
  while (room.size() < count) {
    room.resize(std::min(count, room.size() + piece));
    take_breath(false);
  }
  return room;
}

std::optional<Rect> Canvas::place_of(std::uint64_t address) const {
  const ShapeRecord* best = nullptr;
  for (auto shape = shapes_.rbegin(); shape != shapes_.rend(); ++shape) {
    if (shape->kind != ShapeRecord::Kind::box || address - shape->address >= shape->bytes) continue;
    if (shape->address == address) return shape->rect;
    if (best == nullptr || shape->bytes < best->bytes) best = &*shape;
  }
  return best == nullptr ? std::nullopt : std::optional(best->rect);
}

void Canvas::clip(Rect rect) {
  if (clips_.size() < 256) clips_.push_back(rect);
  clip_ = static_cast<std::uint8_t>(clips_.size() - 1);
}

void Canvas::note(Piece text) { note_ = intern(join_pieces({text})); }

void Canvas::need_height(float pixels) { height_ = std::clamp(pixels, height_, 4000.0F + height_); }

std::vector<Rect> Canvas::bounds() const {
  const std::vector<std::string_view> strings = split(strings_, '\0');
  Rect pane{0, 0, view_.width, height_};
  if (height_ == view_.height) {
    for (const Gap gap : gaps_) pane.h += gap.size;
  }
  std::vector<Rect> all(shapes_.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const ShapeRecord& shape = shapes_[i];
    Rect rect = shape.rect;
    if (shape.kind == ShapeRecord::Kind::text) {
      if (shape.text == 0) continue;
      const bool mono = (shape.flags & ShapeRecord::mono) != 0;
      const float width = std::min(rect.w, text_width(strings[shape.text], shape.font_size, mono));
      rect = {rect.x - width * static_cast<float>(shape.align) / 2, rect.y - shape.font_size / 2,
              width, shape.font_size};
    } else if (shape.kind == ShapeRecord::Kind::line) {
      rect = Rect{rect.x + std::min(rect.w, 0.0F), rect.y + std::min(rect.h, 0.0F),
                  std::fabs(rect.w), std::fabs(rect.h)}
                 .inset(-1 - std::fabs(shape.radius));
    }
    const Rect limit = shape.clip != 0 ? clips_[shape.clip] : pane;
    const Point low{std::max(rect.x, limit.x), std::max(rect.y, limit.y)};
    all[i] = {low.x, low.y, std::min(rect.right(), limit.right()) - low.x,
              std::min(rect.bottom(), limit.bottom()) - low.y};
  }
  return all;
}

// A line that crosses the gap is stretched, and so is a box.
void Canvas::open_gap(float y, float size) {
  const auto part = [=](Rect& rect) {
    const float end = rect.bottom() + (rect.bottom() > y ? size : 0);
    if (rect.y > y) rect.y += size;
    rect.h = end - rect.y;
  };
  auto population = populations_.begin();
  for (ShapeRecord& shape : shapes_) {
    if (shape.kind != ShapeRecord::Kind::population) {
      part(shape.rect);
    } else {
      (population++)->front().origin.y += clips_[shape.clip].y > y ? size : 0;
    }
  }
  for (Rect& clip : clips_) part(clip);
  for (std::vector<Point>& corners : corners_) {
    for (Point& corner : corners) corner.y += corner.y > y ? size : 0;
  }
  if (height_ > view_.height) height_ += size;
  gaps_.push_back({y, size});
}

Point Canvas::without_gaps(Point point) const {
  for (auto gap = gaps_.rbegin(); gap != gaps_.rend(); ++gap) {
    if (point.y > gap->y) point.y = std::max(gap->y, point.y - gap->size);
  }
  return point;
}

Canvas::Header Canvas::header() const {
  const auto size = [](const auto& all) { return static_cast<std::uint32_t>(all.size()); };
  return {shapes_.data(), size(shapes_), strings_.data(), size(strings_),
          clips_.data(),  size(clips_),  note_,           height_,
          navigation_,    level_,        has_table_,      home_};
}

}  // namespace cachewalk
