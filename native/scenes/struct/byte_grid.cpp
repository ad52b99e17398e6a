#include "scenes/struct/byte_grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "draw/looks.hpp"

namespace cachewalk::struct_scene {
namespace {

constexpr float ruler_height = 14;
constexpr std::uint32_t lane_limit = 6;
constexpr std::size_t row_limit = 160;

float gutter_for(Bytes size) { return text_width(cat(size), 11, true) + 7; }

}  // namespace

ByteGrid::ByteGrid(const StructView& view, const Arrangement& arrangement, Bytes row_bytes,
                   Bits start)
    : view_(view), arrangement_(arrangement), row_bytes_(row_bytes) {
  const Bits width = row_bytes * 8;
  const Bits end = std::max<Bits>(8, arrangement.extent.size * 8);
  std::vector<BitRange> busy{{0, width}, {(end - 1) / width * width, width}};
  for (const std::uint32_t slot : arrangement.by_offset) {
    const BitRange range = arrangement.ranges[slot];
    if (range.count == 0 || range.first < start) continue;
    busy.insert(busy.end() - 1, {range.first / width * width, width});
    busy.insert(busy.end() - 1, {(range.end() - 1) / width * width, width});
  }
  std::vector<BitRange> quiet = gaps_between(std::move(busy), {0, end});
  std::erase_if(quiet, [width](BitRange gap) { return gap.count < 3 * width; });
  auto fold = quiet.begin();
  for (Bits at = 0; at < end && rows_.size() < row_limit; at = rows_.back().end()) {
    const bool folds = fold != quiet.end() && fold->first == at;
    rows_.push_back(folds ? *fold++ : BitRange{at, width});
  }
  assign_lanes();
}

void ByteGrid::assign_lanes() {
  lane_.resize(arrangement_.ranges.size());
  lanes_.resize(lane_.size());
  std::vector<Bits> ends;
  std::vector<std::uint32_t> cluster;
  const auto close = [&] {
    const auto count = std::min(lane_limit, static_cast<std::uint32_t>(ends.size()));
    for (const std::uint32_t slot : cluster) lanes_[slot] = count;
    most_lanes_ = std::max(most_lanes_, count);
    ends.clear();
    cluster.clear();
  };
  for (const std::uint32_t slot : arrangement_.by_offset) {
    const BitRange range = arrangement_.ranges[slot];
    if (range.count == 0) continue;
    const auto is_free = [range](Bits end) { return end <= range.first; };
    if (std::ranges::all_of(ends, is_free)) close();
    lane_[slot] = static_cast<std::uint32_t>(std::ranges::find_if(ends, is_free) - ends.begin());
    ends.resize(std::max<std::size_t>(ends.size(), lane_[slot] + 1));
    ends[lane_[slot]] = range.end();
    cluster.push_back(slot);
  }
  close();
}

Bytes ByteGrid::row_bytes_for(const StructView& view, const Arrangement& arrangement, Rect room) {
  const Bytes size = std::max<Bytes>(1, arrangement.extent.size);
  const float width = room.w - gutter_for(size);
  Bytes bytes = std::min<Bytes>(8, std::bit_ceil(size));
  while (bytes < 64 && bytes < size && width >= static_cast<float>(bytes) * 2 * 8 &&
         ByteGrid(view, arrangement, bytes).least_height() > room.h) {
    bytes *= 2;
  }
  return bytes;
}

float ByteGrid::least_height() const {
  const float pitch = std::max(19.0F, 15.0F * static_cast<float>(most_lanes_) + 2);
  return ruler_height + static_cast<float>(rows_.size()) * pitch +
         (rows_.size() == row_limit ? 18 : 0);
}

float ByteGrid::place(Canvas& canvas, Rect room, std::size_t rows) {
  canvas_ = &canvas;
  const float most = 30 + 22 * static_cast<float>(most_lanes_);
  const float least =
      std::floor((least_height() - ruler_height) / static_cast<float>(rows_.size()));
  room.cut_top(ruler_height);
  room.cut_left(gutter_for(view_.anatomy->declared.extent.size));
  pitch_ = std::clamp(std::floor(room.h / static_cast<float>(rows)), least, std::max(least, most));
  frame_ = {room.x, room.y, room.w, pitch_ * static_cast<float>(rows_.size())};
  draw_rulers();
  return ruler_height + frame_.h + (rows_.size() == row_limit ? 18 : 0);
}

void ByteGrid::draw_rulers() const {
  const float byte = frame_.w / static_cast<float>(row_bytes_);
  const Bytes every = std::bit_ceil(static_cast<Bytes>(std::ceil(24 / std::max(byte, 1.0F))));
  for (Bytes i = 0; i < std::min(row_bytes_, arrangement_.extent.size); i += every) {
    canvas_->text({frame_.x + static_cast<float>(i) * byte + 1, frame_.y - 8}, cat("+", i),
                  {.size = 11, .mono = true});
  }
  float y = frame_.y;
  for (const BitRange row : rows_) {
    const bool folded = row.count > row_bytes_ * 8;
    canvas_->text({frame_.x - 5, y + pitch_ / 2 - 1}, folded ? "⋯" : cat(row.offset()),
                  {.size = 11, .align = Align::right, .mono = true});
    if (row.first > 0 && row.offset() % view_.line == 0 && row_bytes_ < view_.line) {
      canvas_->line({frame_.x - 12, y - 1}, {frame_.right(), y - 1}, Role::ink).dashed();
    }
    y += pitch_;
  }
  if (rows_.back().end() >= arrangement_.extent.size * 8) return;
  canvas_->text({frame_.x, y + 9}, "The table has the rest.", {.size = 11, .most_width = frame_.w});
}

template <class Visit>
void ByteGrid::each_rect(BitRange range, Visit visit) const {
  std::uint32_t piece = 0;
  auto row = std::ranges::upper_bound(rows_, range.first, {}, &BitRange::end);
  for (; row != rows_.end() && row->first < range.end(); ++row) {
    const BitRange part = range.within(*row);
    const float scale = frame_.w / static_cast<float>(row->count);
    const float width = static_cast<float>(part.count) * scale;
    visit(Rect{frame_.x + static_cast<float>(part.first - row->first) * scale,
               frame_.y + static_cast<float>(row - rows_.begin()) * pitch_,
               std::max(1.0F, width - (width > 8 ? 2.0F : 0.5F)), pitch_ - 2},
          part, piece++);
  }
}

void ByteGrid::draw_empty(BitRange range) const {
  const Bits cell = frame_.w / static_cast<float>(row_bytes_) >= 14 ? 8 : row_bytes_ * 8;
  for (const BitRange row : rows_) {
    const Bits step = row.count > row_bytes_ * 8 ? row.count : cell;
    for (Bits at = row.first; at < row.end(); at += step) {
      const BitRange part = BitRange{at, step}.within(range);
      if (part.count == 0) continue;
      each_rect(part, [this](Rect rect, BitRange /*part*/, std::uint32_t /*piece*/) {
        draw_vacant(*canvas_, rect);
      });
    }
  }
}

void ByteGrid::draw_padding(const std::vector<BitRange>& taken, Bits end, bool travels) const {
  for (const BitRange gap : gaps_between(taken, {0, end})) {
    const bool tail = gap.end() == arrangement_.extent.size * 8;
    const std::string full = cat(amount(gap.count), tail ? " of tail padding" : " of padding");
    bool labelled = false;
    each_rect(gap, [&](Rect rect, BitRange part, std::uint32_t /*piece*/) {
      Shape shape = draw_spent(*canvas_, rect);
      shape.id(gap_id, part.first * 2 + (travels ? 1 : 0))
          .tip(cat(full, " from byte ", gap.offset()));
      if (linked) shape.at_bytes(view_.arrays[0] + part.offset(), part.bytes());
      const std::string brief = gap.count % 8 == 0 ? cat(gap.count / 8, " B") : amount(gap.count);
      const std::string& text = text_width(full, 11) + 24 < rect.w ? full : brief;
      const float width = text_width(text, 11) + 8;
      if (labelled || width + 8 > rect.w || part.count * 3 < std::min(gap.count, row_bytes_ * 8))
        return;
      labelled = true;
      canvas_->box({rect.centre().x - width / 2, rect.centre().y - 7, width, 14})
          .radius(3)
          .fill(Role::paper)
          .label(text, 11, Role::muted);
    });
  }
}

Rect ByteGrid::in_lane(Rect rect, std::uint32_t slot) const {
  const float height = (rect.h + 1) / static_cast<float>(lanes_[slot]);
  return {rect.x, rect.y + height * static_cast<float>(lane_[slot]), rect.w, height - 1};
}

void ByteGrid::draw_field(std::uint32_t index, BitRange range, bool ghost, bool current) const {
  if (range.count == 0 || lane_[index] >= lane_limit) return;
  const Slot& slot = view_.anatomy->slots[index];
  float widest = 0;
  each_rect(range, [&widest](Rect rect, auto /*part*/, auto /*piece*/) {
    widest = std::max(widest, rect.w);
  });
  bool labelled = false;
  each_rect(range, [&](Rect rect, BitRange /*part*/, std::uint32_t piece) {
    rect = in_lane(rect, index);
    Shape shape = canvas_->box(rect).tile(slot.role).tip(slot_tip(slot, range, view_.line));
    if (ghost) {
      shape.fill(slot.role, 0.06F).stroke(slot.role, 1, 0.4F);
    } else {
      shape.id(field_id, index * 1024 + piece).click(view_.toggling(index));
      if (index < origins.size() && origins[index].x > 0) shape.via(origins[index]);
    }
    if (linked) shape.at_bytes(view_.arrays[0] + range.offset(), range.bytes());
    if (current) shape.current();
    if (labelled || rect.w < widest) {
      if (text_width(slot.name, 11) + 8 < rect.w) shape.label(slot.name, 11, Role::muted);
      return;
    }
    labelled = true;
    const std::string full =
        slot.is_bit_field() ? cat(slot.name, " : ", range.count) : declarator_of(slot, slot.name);
    const bool roomy = text_width(full, 13) + 16 < rect.w && !slot.part->spelling.empty();
    shape.label(roomy ? full : slot.name, 13, ghost ? Role::muted : Role::ink);
  });
  if (!ghost) draw_insides(index, range);
}

// Notches where the values in a field begin, and the padding that a nested struct brings along.
void ByteGrid::draw_insides(std::uint32_t index, BitRange range) const {
  const Slot& slot = view_.anatomy->slots[index];
  if (slot.part->declaration == nullptr || slot.part->declaration->opaque) return;
  std::vector<BitRange> taken;
  for (const Leaf& leaf : slot.leaves) {
    taken.push_back(leaf.range.moved(range.first));
    if (leaf.range.first == 0) continue;
    each_rect({taken.back().first, 1}, [&](Rect rect, auto /*part*/, auto /*piece*/) {
      rect = in_lane(rect, index);
      if (rect.x <= frame_.x) return;
      canvas_->line({rect.x - 1, rect.bottom() - 4}, {rect.x - 1, rect.bottom()}, slot.role);
    });
  }
  for (const BitRange gap : gaps_between(std::move(taken), range)) {
    each_rect(gap, [&](Rect rect, auto /*part*/, auto /*piece*/) {
      canvas_->box(in_lane(rect, index).inset(1))
          .fill(slot.role, 0.45F)
          .hatched()
          .tip(cat(amount(gap.count), " of padding inside ", slot.name));
    });
  }
}

}  // namespace cachewalk::struct_scene
