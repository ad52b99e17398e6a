#include "draw/notes.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "draw/free_room.hpp"
#include "draw/spotlight.hpp"
#include "engine/characters.hpp"

namespace cachewalk {
namespace {

constexpr std::uint32_t note_kind = 0x2000;
constexpr float font_size = 12;
constexpr float line_height = 16;
constexpr Point padding{8, 4};
constexpr float margin = 6;  // at the pane's sides
constexpr float air = 2;     // round a label
constexpr float shortest_arrow = 12;
constexpr float narrowest_label = 120;  // that is narrowed to even out its lines
constexpr float widest_label = 330;
// Costs are in pixels of arrow. Parting the picture is worth so long a way.
constexpr float cost_of_parting = 130;
constexpr float cost_of_extra_line = 7;
constexpr std::size_t most_rings = 16;
constexpr std::size_t most_aims = 4;

struct Label {
  std::vector<std::string_view> lines;
  Point size;
  bool cuts_word = false;
};

// Lines end at spaces, or inside a word that is too long for one.
Label broken(std::string_view text, float width) {
  Label label;
  for (text = trimmed(text); !text.empty();) {
    std::size_t end = 0;
    std::size_t space = 0;
    float used = 0;
    for (; end < text.size(); ++end) {
      if (text[end] == ' ') space = end;
      used += text_width(text.substr(end, 1), font_size);
      if (used > width - 2 * padding.x && end > 0 && !is_continuation(text[end])) break;
    }
    if (end < text.size() && space > 0) end = space;
    if (end < text.size() && space == 0) label.cuts_word = true;
    label.lines.push_back(text.substr(0, end));
    label.size.x = std::max(label.size.x, text_width(label.lines.back(), font_size));
    text = trimmed(text.substr(end));
  }
  label.size = {std::ceil(label.size.x) + 2 * padding.x,
                static_cast<float>(label.lines.size()) * line_height + 2 * padding.y};
  return label;
}

// As few lines as fit the width, made about equally long.
Label wrapped(std::string_view text, float width) {
  Label label = broken(text, width);
  while (label.lines.size() > 1 && label.size.x > narrowest_label) {
    Label narrower = broken(text, label.size.x - font_size);
    if (narrower.lines.size() > label.lines.size() || narrower.cuts_word) break;
    label = std::move(narrower);
  }
  return label;
}

struct Placement {
  float cost = INFINITY;
  Label label;
  Rect rect;
  Point tail;
  Point head;
};

// The arrow meets the middle of the side that faces the label, or as near as keeps it straight.
void aim(Placement& placement, Rect ring) {
  const Rect label = placement.rect;
  const auto within = [](float value, float low, float size) {
    const float corner = std::min(7.0F, size / 2);
    return std::clamp(value, low + corner, low + size - corner);
  };
  const float down = std::max(ring.y - label.bottom(), label.y - ring.bottom());
  const float across = std::max(ring.x - label.right(), label.x - ring.right());
  if (down >= across) {
    const bool above = label.y < ring.y;
    const float x = within(ring.centre().x, label.x, label.w);
    placement.head = {within(x, ring.x, ring.w), above ? ring.y : ring.bottom()};
    placement.tail = {x, above ? label.bottom() : label.y};
  } else {
    const bool before = label.x < ring.x;
    const float y = within(ring.centre().y, label.y, label.h);
    placement.head = {before ? ring.x : ring.right(), within(y, ring.y, ring.h)};
    placement.tail = {before ? label.right() : label.x, y};
  }
}

class Note {
 public:
  Note(Canvas& canvas, std::span<const ByteRange> ranges, std::string_view text, float height)
      : canvas_(canvas),
        ranges_(ranges),
        text_(text),
        frame_{margin, 0, canvas.view().width - 2 * margin, height},
        widest_(std::min(widest_label, frame_.w - 2 * air - 2 * FreeRoom::pitch)) {}

  float draw() {
    find_rings();
    if (rings_.empty()) return 0;
    float added = 0;
    if (!canvas_.view().without_notes) {
      const Parting parting = best_parting();
      Placement best = search(parting.cost + cost_of_parting);
      if (best.rect.empty()) best = part(parting.y, added);
      // Lines that were stretched over the gap leave no room in it.
      if (best.rect.empty()) best = part(bottom_, added);
      if (!best.rect.empty()) draw_label(best);
    }
    for (std::size_t i = 0; i < std::min(rings_.size(), most_rings); ++i) {
      canvas_.box(rings_[i])
          .radius(4)
          .stroke(Role::ink, 1.5F)
          .annotation()
          .id(note_kind, id(i + 20));
    }
    return added;
  }

 private:
  struct Parting {
    float y;
    float cost;
  };

  [[nodiscard]] std::uint64_t id(std::size_t part) const {
    return hash_text(text_) + (ranges_.front().address << 10) + part;
  }

  void find_rings() {
    rings_ = places_of(canvas_, ranges_);
    for (Rect& ring : rings_) ring = ring.inset(-2);
  }

  // The cheapest place for the label, of those that cost less than `limit`.
  [[nodiscard]] Placement search(float limit) const {
    const FreeRoom room(canvas_, frame_);
    Placement best{limit};
    Placement trial;
    for (const float share : {1.0F, 0.7F, 0.5F, 0.35F}) {
      Label label = wrapped(text_, widest_ * share);
      if (label.lines.size() == trial.label.lines.size()) continue;
      trial.label = std::move(label);
      if (share < 1 && (trial.label.cuts_word || trial.label.size.y > trial.label.size.x)) break;
      for (std::size_t i = 0; i < std::min(rings_.size(), most_aims); ++i) {
        try_around(rings_[i], room, trial, best);
      }
    }
    return best;
  }

  void try_around(Rect ring, const FreeRoom& room, Placement& trial, Placement& best) const {
    const auto [width, height] = trial.label.size;
    const float wordiness = static_cast<float>(trial.label.lines.size() - 1) * cost_of_extra_line;
    const auto cell = [](float at) { return static_cast<int>(at / FreeRoom::pitch); };
    const Rect near = ring.inset(-std::min(best.cost, frame_.w + frame_.h));
    for (int row = std::max(0, cell(near.y - height));
         row <= cell(std::min(near.bottom(), frame_.h)); ++row) {
      for (int column = std::max(0, cell(near.x - width));
           column <= cell(std::min(near.right(), frame_.w)); ++column) {
        trial.rect = {frame_.x + air + static_cast<float>(column) * FreeRoom::pitch,
                      air + static_cast<float>(row) * FreeRoom::pitch, width, height};
        if (!room.is_free(trial.rect.inset(-air))) continue;
        aim(trial, ring);
        const float dx = std::fabs(trial.head.x - trial.tail.x);
        const float dy = std::fabs(trial.head.y - trial.tail.y);
        const float off_centre = std::fabs(trial.rect.centre().x - ring.centre().x) +
                                 std::fabs(trial.rect.centre().y - ring.centre().y);
        trial.cost = dx + dy + off_centre / 20 + wordiness;
        if (std::max(dx, dy) < shortest_arrow || trial.cost >= best.cost) continue;
        trial.cost += room.cost_of_line(trial.tail, trial.head);
        if (trial.cost < best.cost) best = trial;
      }
    }
  }

  // The height nearest the note's place at which no shape would be cut in two. Parting words from
  // the shape beside them costs extra, and so does stretching a line.
  Parting best_parting() {
    const std::vector<Rect> bounds = canvas_.bounds();
    bottom_ = 0;
    for (const Rect rect : bounds) {
      if (!rect.empty()) bottom_ = std::max(bottom_, rect.bottom() + 1);
    }
    // For each half of a pixel.
    std::vector<float> costs(static_cast<std::size_t>(2 * bottom_) + 1);
    const auto charge = [&costs](Rect rect, float cost) {
      for (auto i = static_cast<std::size_t>(std::max(0.0F, std::ceil(2 * rect.y)));
           i < costs.size() && static_cast<float>(i) < 2 * rect.bottom(); ++i) {
        costs[i] = std::max(costs[i], cost);
      }
    };
    const Canvas::Header list = canvas_.header();
    for (std::uint32_t i = 1; i < list.clip_count; ++i) {
      Rect clip = list.clips[i];
      // What pans and zooms stays where the pointer expects it.
      if (list.navigation != Canvas::Navigation::none) clip = {0, 0, 0, clip.bottom()};
      charge(clip, INFINITY);
    }
    for (std::size_t i = 0; i < bounds.size(); ++i) {
      const ShapeRecord& shape = list.shapes[i];
      if (bounds[i].empty()) continue;
      charge(bounds[i], shape.kind == ShapeRecord::Kind::line ? 30 : INFINITY);
      if (shape.kind == ShapeRecord::Kind::text) charge(bounds[i].inset(-5), 40);
    }
    const Rect ring = rings_.front();
    const FreeRoom room(canvas_, frame_);
    const auto cost_at = [&](float y) {
      const Point head = y < ring.centre().y ? ring.top_centre() : ring.bottom_centre();
      return std::fabs(y - head.y) + room.cost_of_line({head.x, y}, head);
    };
    Parting best{bottom_, cost_at(bottom_)};
    for (std::size_t i = 0; i < costs.size(); ++i) {
      const float y = static_cast<float>(i) / 2;
      if (costs[i] >= best.cost) continue;
      if (const float cost = costs[i] + cost_at(y); cost < best.cost) best = {y, cost};
    }
    return best;
  }

  // Opens a gap for the label, and closes it again if that does not help.
  Placement part(float y, float& added) {
    const float size =
        wrapped(text_, widest_).size.y + shortest_arrow + 2 * air + 3 * FreeRoom::pitch;
    const float before = frame_.h;
    canvas_.open_gap(y, size);
    frame_.h = std::max(frame_.h, bottom_) + size;
    find_rings();
    Placement best = search(INFINITY);
    if (!best.rect.empty() && best.rect.y < y + size && best.rect.bottom() > y) {
      added = frame_.h - before;
      return best;
    }
    canvas_.open_gap(y, -size);
    frame_.h = before;
    find_rings();
    return best.rect.empty() ? best : search(INFINITY);
  }

  void draw_label(const Placement& placement) {
    const Rect rect = placement.rect;
    canvas_.arrow(placement.tail, placement.head, Role::ink).annotation().id(note_kind, id(0));
    canvas_.box(rect).radius(5).fill(Role::ink).tip(text_).annotation().id(note_kind, id(1));
    std::size_t part = 100;
    Point place{rect.centre().x, rect.y + padding.y + line_height / 2};
    for (const std::string_view line : placement.label.lines) {
      const TextStyle style{font_size, Role::paper, Align::centre, false, false, rect.w - 4};
      canvas_.text(place, line, style).annotation().id(note_kind, id(part++));
      place.y += line_height;
    }
  }

  Canvas& canvas_;
  std::span<const ByteRange> ranges_;
  std::string_view text_;
  Rect frame_;
  float widest_;
  float bottom_ = 0;  // of all that is drawn
  std::vector<Rect> rings_;
};

}  // namespace

float draw_note(Canvas& canvas, std::span<const ByteRange> ranges, std::string_view text,
                float height) {
  return Note(canvas, ranges, text, height).draw();
}

}  // namespace cachewalk
