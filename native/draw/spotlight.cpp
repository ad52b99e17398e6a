#include "draw/spotlight.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "memory/arena.hpp"

namespace cachewalk {
namespace {

using Kind = ShapeRecord::Kind;

constexpr std::size_t most_places = 32;
constexpr float label_reach = 14;  // from a shape to the words and marks that belong to it
constexpr float line_reach = 7;    // and to the end of a line
constexpr float widest_joint = 9;  // between shapes that count as one place
constexpr float sprite_radius = 6;

std::uint8_t dimmed(std::uint8_t alpha) { return static_cast<std::uint8_t>((alpha + 3) / 4); }

bool is_linked(const ShapeRecord& shape) {
  return shape.bytes > 0 && shape.kind != Kind::raster && shape.kind != Kind::population;
}

bool is_words(const ShapeRecord& shape) {
  return shape.text != 0 && shape.fill_alpha == 0 && shape.stroke_alpha == 0;
}

float distance(Rect a, Rect b) {
  return std::max({a.x - b.right(), b.x - a.right(), a.y - b.bottom(), b.y - a.bottom(), 0.0F});
}

// Adds `rect`, as part of a place that it lies in or lines up with if there is one.
void join(std::vector<Rect>& places, Rect rect) {
  const auto near = [](float a, float b) { return std::fabs(a - b) < 3; };
  for (std::size_t i = places.size(); i-- > 0;) {
    const Rect other = places[i];
    const bool in_row = near(other.y, rect.y) && near(other.h, rect.h);
    const bool in_column = near(other.x, rect.x) && near(other.w, rect.w);
    const bool nested = other.contains(rect.centre()) || rect.contains(other.centre());
    const bool adjoins = (in_row || in_column) && distance(other, rect) <= widest_joint;
    if (!nested && !adjoins) continue;
    const Point low{std::min(other.x, rect.x), std::min(other.y, rect.y)};
    places.erase(places.begin() + static_cast<std::ptrdiff_t>(i));
    return join(places, {low.x, low.y, std::max(other.right(), rect.right()) - low.x,
                         std::max(other.bottom(), rect.bottom()) - low.y});
  }
  if (places.size() <= most_places) places.push_back(rect);
}

bool is_texel_in(const ShapeRecord& raster, std::uint32_t index,
                 std::span<const ByteRange> ranges) {
  return overlaps(ranges, {raster.address + std::uint64_t{index} * raster.bytes, raster.bytes});
}

void join_texels(std::vector<Rect>& places, const ShapeRecord& raster,
                 std::span<const ByteRange> ranges) {
  const float width = raster.rect.w / static_cast<float>(raster.columns);
  const float height = raster.rect.h / static_cast<float>(raster.rows);
  for (std::uint32_t row = 0; row < raster.rows; ++row) {
    for (std::uint32_t column = 0; column < raster.columns; ++column) {
      const std::uint32_t first = column;
      while (column < raster.columns && is_texel_in(raster, row * raster.columns + column, ranges))
        ++column;
      if (column == first) continue;
      join(places, {raster.rect.x + static_cast<float>(first) * width,
                    raster.rect.y + static_cast<float>(row) * height,
                    static_cast<float>(column - first) * width, height});
    }
  }
}

std::array<Channel*, 8> channels_of(Population& all) {
  return {&all.x, &all.y, &all.dx, &all.dy, &all.size, &all.opacity, &all.angle, &all.tint};
}

const float* value_in(const Channel& channel, std::uint32_t index) {
  if (channel.data == nullptr) return &channel.constant;
  return channel.data + std::size_t{index} * (channel.stride / sizeof(float));
}

// An entity stands for its owner's bytes, or else for the values that are read in place.
std::vector<std::uint32_t> entities_in(Population all, std::span<const ByteRange> ranges) {
  std::vector<std::uint32_t> found;
  if (all.owners == nullptr && !arena.shown.holds(all.x.data)) return found;
  for (std::uint32_t i = 0; i < all.count; ++i) {
    const auto is_read = [&](const Channel* channel) {
      return channel->data != nullptr &&
             overlaps(ranges, {address_of(value_in(*channel, i)), sizeof(float)});
    };
    if (all.owners != nullptr ? overlaps(ranges, all.owners[i])
                              : std::ranges::any_of(channels_of(all), is_read)) {
      found.push_back(i);
    }
  }
  return found;
}

const Population& population_of(const ShapeRecord& shape) {
  return *static_cast<const Population*>(shape.data);
}

// The places of these bytes that are no shapes of their own.
std::vector<Rect> specks_of(Canvas& canvas, const std::vector<Rect>& bounds,
                            std::span<const ByteRange> ranges) {
  std::vector<Rect> places;
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    const ShapeRecord& shape = canvas.shapes()[i];
    if (shape.kind == Kind::raster && shape.bytes > 0) join_texels(places, shape, ranges);
    if (shape.kind != Kind::population) continue;
    const Population& all = population_of(shape);
    for (const std::uint32_t index : entities_in(all, ranges)) {
      if (places.size() > most_places) break;
      const Point at{*value_in(all.x, index) * all.scale.x + all.origin.x,
                     *value_in(all.y, index) * all.scale.y + all.origin.y};
      if (bounds[i].contains(at)) join(places, Rect{at.x, at.y, 0, 0}.inset(-sprite_radius));
    }
  }
  return places;
}

class Spotlight {
 public:
  Spotlight(Canvas& canvas, std::span<const ByteRange> ranges)
      : canvas_(canvas),
        ranges_(ranges),
        bounds_(canvas.bounds()),
        specks_(specks_of(canvas, bounds_, ranges)) {
    for (std::uint32_t i = 0; i < bounds_.size(); ++i) {
      const ShapeRecord& shape = canvas.shapes()[i];
      if (!is_linked(shape) || shape.kind == Kind::line || bounds_[i].empty()) continue;
      (stands_for_them(shape) ? lit_ : unlit_).push_back(i);
    }
  }

  void dim() {
    for (std::size_t i = 0; i < bounds_.size(); ++i) {
      ShapeRecord& shape = canvas_.shapes()[i];
      if (shape.kind == Kind::raster) {
        dim_texels(shape);
      } else if (shape.kind == Kind::population) {
        dim_entities(shape, bounds_[i]);
      } else if (!is_lit(shape, bounds_[i])) {
        shape.flags |= ShapeRecord::dimmed;
        // Paper is there to cover what lies behind it.
        if (shape.fill != Role::paper) shape.fill_alpha = dimmed(shape.fill_alpha);
        shape.stroke_alpha = dimmed(shape.stroke_alpha);
      }
    }
    // A few texels or sprites are hard to find by their brightness alone.
    if (specks_.size() > most_places) return;
    for (const Rect speck : specks_) canvas_.box(speck.inset(-2)).radius(3).stroke(Role::ink, 1.5F);
  }

 private:
  [[nodiscard]] bool stands_for_them(const ShapeRecord& shape) const {
    return overlaps(ranges_, {shape.address, shape.bytes});
  }

  // Whether the shape that `rect` belongs to is lit: the nearest within `reach`, and of several
  // that are as near, the one whose middle is. Only words can belong to a much smaller shape.
  [[nodiscard]] bool belongs_to_lit(Rect rect, float reach, bool is_text = false) const {
    const auto nearest = [&](const std::vector<std::uint32_t>& shapes) {
      float least = INFINITY;
      for (const std::uint32_t index : shapes) {
        const Rect owner = bounds_[index];
        const float gap = distance(owner, rect);
        const bool larger = rect.w > owner.w + label_reach || rect.h > owner.h + label_reach;
        if (gap > reach || (larger && !is_text)) continue;
        const float across = std::fabs(owner.centre().x - rect.centre().x);
        const float down = std::fabs(owner.centre().y - rect.centre().y);
        least = std::min(least, gap * 100 + across + down);
      }
      return least;
    };
    const float to_lit = nearest(lit_);
    return to_lit < INFINITY && to_lit <= nearest(unlit_);
  }

  [[nodiscard]] bool is_lit(const ShapeRecord& shape, Rect bounds) const {
    if (stands_for_them(shape) || (shape.flags & ShapeRecord::legend) != 0) return true;
    if (shape.kind == Kind::line) {
      const auto [x, y, w, h] = shape.rect;
      return belongs_to_lit({x, y, 0, 0}, line_reach) ||
             belongs_to_lit({x + w, y + h, 0, 0}, line_reach);
    }
    if (shape.bytes > 0 || bounds.empty()) return false;
    return belongs_to_lit(bounds, label_reach, is_words(shape));
  }

  void dim_texels(const ShapeRecord& raster) const {
    auto* const texels = static_cast<Texel*>(const_cast<void*>(raster.data));
    for (std::uint32_t i = 0; i < raster.columns * raster.rows; ++i) {
      if (!is_texel_in(raster, i, ranges_)) texels[i].alpha = dimmed(texels[i].alpha);
    }
  }

  // The whole population is dimmed, and the entities in focus are drawn again over it.
  void dim_entities(ShapeRecord& shape, Rect frame) {
    Population lit = population_of(shape);
    const std::vector<std::uint32_t> chosen = entities_in(lit, ranges_);
    if (chosen.size() == lit.count) return;
    const Role role = shape.fill;
    shape.fill_alpha = dimmed(shape.fill_alpha);
    // These pile up, and would be as bright as before.
    if (lit.sprite >= Population::Sprite::glow) shape.fill_alpha = dimmed(shape.fill_alpha);
    shape.flags |= ShapeRecord::dimmed;
    if (chosen.empty()) return;
    for (Channel* const channel : channels_of(lit)) {
      if (channel->data == nullptr) continue;
      const std::span<float> values = canvas_.floats(chosen.size());
      for (std::size_t i = 0; i < chosen.size(); ++i) values[i] = *value_in(*channel, chosen[i]);
      *channel = {values.data()};
    }
    lit.count = static_cast<std::uint32_t>(chosen.size());
    lit.owners = nullptr;
    canvas_.clip(frame);
    canvas_.population(lit, role);
    canvas_.unclip();
  }

  Canvas& canvas_;
  std::span<const ByteRange> ranges_;
  std::vector<Rect> bounds_;
  std::vector<Rect> specks_;
  std::vector<std::uint32_t> lit_;  // these two are the shapes that stand for bytes
  std::vector<std::uint32_t> unlit_;
};

}  // namespace

std::vector<Rect> places_of(Canvas& canvas, std::span<const ByteRange> ranges) {
  const std::vector<Rect> bounds = canvas.bounds();
  std::vector<Rect> parts;
  std::vector<Rect> holders;
  std::uint32_t least = ~0U;
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    const ShapeRecord& shape = canvas.shapes()[i];
    const ByteRange bytes{shape.address, shape.bytes};
    if (!is_linked(shape) || bounds[i].empty() || !overlaps(ranges, bytes)) continue;
    const Point middle = shape.rect.centre();
    const Rect rect =
        shape.kind == Kind::line ? Rect{middle.x, middle.y, 0, 0}.inset(-2) : bounds[i];
    if (!meet(rect, bounds[i])) continue;
    const ByteRange range = *std::ranges::upper_bound(ranges, bytes.address, {}, &ByteRange::end);
    // Bare words, such as a line's address, count only if nothing else shows the bytes.
    if (range.address <= bytes.address && bytes.end() <= range.end() && !is_words(shape)) {
      join(parts, rect);
    } else if (shape.bytes <= least) {
      if (shape.bytes < least) holders.clear();
      least = shape.bytes;
      join(holders, rect);
    }
  }
  if (!parts.empty()) return parts;
  std::vector<Rect> specks = specks_of(canvas, bounds, ranges);
  return specks.empty() ? holders : specks;
}

void dim_all_but(Canvas& canvas, std::span<const ByteRange> ranges) {
  Spotlight(canvas, ranges).dim();
}

}  // namespace cachewalk
