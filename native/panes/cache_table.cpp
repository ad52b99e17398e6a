// The cache as a textbook draws it: the address in binary, and a row for each way with its valid
// and dirty bits, its tag and its age.
#include <algorithm>
#include <array>
#include <bit>

#include "draw/split.hpp"
#include "engine/cache_spec.hpp"
#include "engine/rounding.hpp"
#include "panes/cache_sets.hpp"
#include "panes/panes.hpp"

namespace cachewalk {
namespace {

constexpr float address_height = 46;
constexpr float lowest_row = 16;
constexpr float tallest_row = 28;
constexpr float table_gap = 18;
constexpr Role tag_role = Role::field3;
constexpr Role set_role = Role::accent;

std::string binary(std::uint64_t value, int digits) {
  std::string text;
  for (int bit = digits - 1; bit >= 0; --bit) text += ((value >> bit) & 1) != 0 ? '1' : '0';
  return text;
}

// With a number of sets that is no power of two, the set is a remainder and not a run of bits.
void draw_bits(Canvas& canvas, Rect area, const CacheLevel& level, const Access* access) {
  if (access == nullptr) {
    if (canvas.shows_details())
      canvas.text({area.x, area.y + 12}, "This step touches no memory.", {.size = 11});
    return;
  }
  const LevelSpec& spec = level.spec();
  const std::uint64_t line = level.line_of(access->address);
  const std::uint64_t tag = line / spec.sets();
  const std::uint32_t set = level.set_of(line);
  const std::uint64_t offset = access->address % spec.line;
  struct Part {
    std::string name;
    std::string bits;
    Role role;
  };
  const auto digits = [](std::uint64_t value) { return std::max<int>(4, std::bit_width(value)); };
  std::vector<Part> parts{{cat("tag ", hex(tag)), binary(tag, digits(tag)), tag_role}};
  if (!std::has_single_bit(spec.sets())) {
    parts = {{cat("tag ", hex(tag), ", set ", set), binary(line, digits(line)), tag_role}};
  } else if (spec.sets() > 1) {
    parts.push_back({cat("set ", set), binary(set, std::countr_zero(spec.sets())), set_role});
  }
  parts.push_back(
      {cat("offset ", offset), binary(offset, std::countr_zero(spec.line)), Role::muted});

  const auto width_of = [](const Part& part) {
    return std::max(text_width(part.bits, 12, true), text_width(part.name, 11)) + 10;
  };
  float spare = area.w;
  for (const Part& part : parts) spare -= width_of(part) + 2;
  if (std::string& bits = parts.front().bits; spare < 0) {
    const auto surplus = static_cast<std::size_t>(-spare / text_width("0", 12, true)) + 4;
    bits = "…" + bits.substr(std::min(surplus, bits.size() - 1));
  }
  const std::string address = hex(access->address) + " =";
  if (const float width = text_width(address, 12, true) + 6; width <= spare) {
    canvas.text({area.cut_left(width).x, area.y + 11}, address, {12, Role::ink, Align::left, true});
  }
  for (const Part& part : parts) {
    Rect room = area.cut_left(std::min(area.w, width_of(part)));
    canvas.box(room.cut_top(22))
        .tile(part.role)
        .mono()
        .label(part.bits, 12)
        .at(access->address, access->size);
    canvas.text({room.centre().x, room.y + 9}, part.name, {11, part.role, Align::centre});
    area.cut_left(2);
  }
}

class WayTable {
 public:
  WayTable(Canvas& canvas, const Run& run, std::size_t depth, std::uint64_t focus)
      : canvas_(canvas),
        level_(run.cache().levels()[depth]),
        spec_(level_.spec()),
        time_(run.cache_spec().policy == Policy::fifo ? &Way::arrival : &Way::last_use),
        line_(level_.line_of(focus)),
        shown_(explained_access(run.step())) {
    if (shown_ != nullptr && shown_->outcome.level < depth) shown_ = nullptr;
    std::uint64_t longest = 0xff;
    for (const Way& way : level_.ways()) longest |= way.valid() ? way.line / spec_.sets() : 0;
    widths_[tag_column] = text_width(hex(longest), 12, true) + 12;
    widths_[0] = std::max(widths_[0], text_width(cat(spec_.sets() - 1), 12, true) + 8);
  }

  // Sets stay whole where they can, and run on in further tables to the right.
  void draw(Rect area) {
    float least = 0;
    for (const float width : widths_) least += width;
    const std::uint32_t all = spec_.sets() * spec_.ways;
    const std::uint32_t most_tables = fitting(area.w + table_gap, least + table_gap);
    std::uint32_t rows = std::min(all, fitting(area.h - lowest_row, lowest_row));
    if (rows > spec_.ways) rows -= rows % spec_.ways;
    const Range page = Range::page(all, rows * most_tables, focus_row());
    const std::uint32_t tables = divided_up(page.size(), rows);
    if (rows > spec_.ways) rows = divided_up(page.size() / spec_.ways, tables) * spec_.ways;
    const float pitch = std::clamp(area.h / static_cast<float>(rows + 1), lowest_row, tallest_row);
    const float width =
        std::min(least * 1.8F, (area.w + table_gap) / static_cast<float>(tables) - table_gap);
    stretch_ = width / least;
    for (std::uint32_t first = page.first; first < page.end; first += rows) {
      Rect table = area.cut_left(width);
      area.cut_left(table_gap);
      draw_cells(table.cut_top(pitch), {"set", "way", "valid", "dirty", "tag", "age"}, nullptr);
      for (std::uint32_t row = first; row < std::min(first + rows, page.end); ++row) {
        draw_row(table.cut_top(pitch), row / spec_.ways, row % spec_.ways, row == first);
      }
    }
  }

 private:
  static constexpr std::size_t tag_column = 4;

  [[nodiscard]] std::uint32_t focus_row() const {
    const std::uint32_t set = level_.set_of(line_);
    const Way* const way = level_.find(line_);
    return set * spec_.ways +
           (way == nullptr ? 0 : static_cast<std::uint32_t>(way - level_.set(set).data()));
  }

  // Without a way, they are the headings.
  void draw_cells(Rect row, const std::array<std::string, 6>& texts, const Way* way) {
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const Point middle = row.cut_left(widths_[i] * stretch_).centre();
      Role ink = way != nullptr && way->valid() ? Role::ink : Role::muted;
      if (i == tag_column && ink == Role::ink) ink = tag_role;
      if (texts[i].empty()) continue;
      canvas_.text(middle, texts[i],
                   {way != nullptr ? 12.0F : 11.0F, ink, Align::centre, way != nullptr});
    }
  }

  void draw_row(Rect row, std::uint32_t set, std::uint32_t index, bool is_first) {
    const std::span<const Way> ways = level_.set(set);
    const Way& way = ways[index];
    const bool active = shown_ != nullptr && set == level_.set_of(line_);
    Shape back = canvas_.box(row).radius(0).fill(set_role, active ? 0.1F : 0);
    if (index == 0) canvas_.line({row.x, row.y}, {row.right(), row.y}, Role::line);
    if (way.valid()) back.at(way.line * spec_.line, spec_.line);
    if (active && way.line == line_) {
      back.radius(3).stroke(shown_->outcome.hit() ? Role::good : Role::accent, 1.5F);
    }
    const auto newer = [&](const Way& other) { return other.*time_ > way.*time_; };
    draw_cells(
        row,
        {index == 0 || is_first ? cat(set) : "", cat(index), way.valid() ? "1" : "0",
         way.valid() ? cat(+way.dirty) : "–", way.valid() ? hex(way.line / spec_.sets()) : "–",
         way.valid() ? cat(std::ranges::count_if(ways, newer)) : "–"},
        &way);
  }

  Canvas& canvas_;
  const CacheLevel& level_;
  const LevelSpec& spec_;
  std::uint64_t Way::* time_;
  std::uint64_t line_;
  const Access* shown_;
  std::array<float, 6> widths_{28, 34, 38, 38, 0, 30};
  float stretch_ = 1;
};

}  // namespace

void draw_cache_table(Canvas& canvas, const Run& run) {
  const std::vector<CacheLevel>& levels = run.cache().levels();
  const Access* const shown = explained_access(run.step());
  const MemoryMap map(scene_of(run), run.description());
  const std::uint64_t focus = shown != nullptr ? shown->address : focus_address(run, map, canvas);
  canvas.note(cat("simulated: ", level_summary(levels.front().spec())));
  Rect area = canvas.area();
  if (canvas.shows(Extra::addresses))
    draw_bits(canvas, area.cut_top(address_height), levels.front(), shown);
  // With several levels the pane scrolls, rather than show a sliver of each.
  const float least = lowest_row * (levels.size() > 1 ? 6 : 2);
  const float each = std::max(least, area.h / static_cast<float>(levels.size()));
  for (std::size_t depth = 0; depth < levels.size(); ++depth) {
    Rect room = area.cut_top(each);
    if (levels.size() > 1) {
      canvas.text({room.x, room.cut_top(lowest_row).centre().y},
                  cat("L", depth + 1, ": ", level_summary(levels[depth].spec())),
                  {.size = 11, .ink = Role::ink, .strong = true});
    }
    WayTable(canvas, run, depth, focus).draw(room);
  }
  if (area.h < -1) canvas.need_height(area.y + 10);
}

}  // namespace cachewalk
