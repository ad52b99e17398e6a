// A recording's regions as tables, with an element to a column and a field to a row.
#include <algorithm>
#include <cmath>

#include "draw/grid.hpp"
#include "draw/looks.hpp"
#include "draw/ranking.hpp"
#include "draw/widgets.hpp"
#include "memory/tracer.hpp"
#include "scenes/recording/view.hpp"

namespace cachewalk::recording_scene {
namespace {

constexpr std::uint32_t cell_id = 1;
constexpr float numbers_height = 14;  // over the columns
constexpr float table_gap = 8;
constexpr float least_pitch = 17;
constexpr float least_legend_height = 220;
constexpr float glyph_width = 6.7F;
constexpr std::size_t most_tables = 12;

// The regions of one name and type, end to end: an array, or the nodes of a list.
struct Table {
  std::vector<const NamedRegion*> regions;
  std::uint32_t count = 0;
  std::uint32_t focus_element = 0;
  std::uint32_t focus_field = 0;
  bool active = false;
  std::uint32_t rows = 1;  // those that there is room for

  // The column of the element that holds an address, or `none`.
  [[nodiscard]] std::uint32_t element_at(std::uint64_t address) const {
    std::uint32_t before = 0;
    for (const NamedRegion* region : regions) {
      const std::uint64_t offset = address - region->address;
      if (offset < region->size) return before + static_cast<std::uint32_t>(offset) / type().size;
      before += region->count();
    }
    return none;
  }
  [[nodiscard]] std::uint64_t address_of(std::uint32_t element) const {
    auto region = regions.begin();
    while (element >= (*region)->count()) element -= (*region++)->count();
    return (*region)->address + std::uint64_t{element} * type().size;
  }
  [[nodiscard]] const Type& type() const { return *regions.front()->type; }
  [[nodiscard]] std::uint32_t fields() const {
    return static_cast<std::uint32_t>(type().fields.size());
  }
};

std::vector<Table> tables_of(const RecordingView& view) {
  std::vector<Table> tables;
  for (std::uint32_t index = 0; index < view.contents.size(); ++index) {
    const NamedRegion& region = view.recording.regions[index];
    if (view.contents[index] == nullptr || region.type->fields.empty()) continue;
    if (!view.shown.empty() && view.shown != region.name) continue;
    const bool active = view.focus - region.address < region.size;
    auto table = std::ranges::find_if(
        tables, [&](const Table& each) { return each.regions.front()->labels == region.labels; });
    if (table == tables.end()) {
      if (tables.size() >= most_tables && !active) continue;
      table = tables.emplace(tables.end());
    }
    table->regions.push_back(&region);
    if (active) {
      table->active = true;
      table->focus_element =
          table->count +
          static_cast<std::uint32_t>(view.focus - region.address) / region.type->size;
      table->focus_field = view.recording.label_of(index, view.focus) - region.labels;
    }
    table->count += region.count();
  }
  return tables;
}

// Drops the tables that do not fit, though never the active one, and shares the rows out among
// the rest. Returns a row's height.
float fit(std::vector<Table>& tables, float height) {
  const auto room = [&] {
    return height + table_gap -
           static_cast<float>(tables.size()) * (heading_height + numbers_height + table_gap);
  };
  while (tables.size() > 1 && room() < least_pitch * static_cast<float>(tables.size() + 1)) {
    tables.erase(tables.end() - (tables.back().active ? 2 : 1));
  }
  auto rows = static_cast<std::uint32_t>(tables.size());
  for (bool grew = true; grew;) {
    grew = false;
    for (Table& table : tables) {
      if (table.rows == table.fields() || rows >= fitting(room(), least_pitch)) continue;
      ++table.rows;
      ++rows;
      grew = true;
    }
  }
  return std::min(44.0F, std::floor(room() / static_cast<float>(rows)));
}

class TablePainter {
 public:
  TablePainter(Canvas& canvas, const MemoryMap& map, const Step& step)
      : canvas_(canvas), map_(map), step_(step) {}

  void draw(const Table& table, Rect& area, float names, float pitch) {
    const float least = std::max(is_narrow(area) ? 44.0F : 52.0F, width_for_numbers(table));
    Rect room =
        area.cut_top(heading_height + numbers_height + pitch * static_cast<float>(table.rows));
    area.cut_top(table_gap);
    Rect heading = room.cut_top(heading_height);
    const Grid grid(room,
                    {.rows = {table.fields(), table.focus_field, pitch, pitch, names},
                     .columns = {table.count, table.focus_element, least, 130, numbers_height},
                     .gap = 3});
    const std::vector<Field>& fields = table.type().fields;
    draw_heading(canvas_, heading, table.regions.front()->name, detail_of(table, grid));
    grid.name_rows(canvas_, [&](std::uint32_t row) { return fields[row].name; });
    grid.name_columns(canvas_, [](std::uint32_t column) { return cat(column); });
    for (std::uint32_t column = grid.columns().first; column < grid.columns().end; ++column) {
      const std::uint64_t element = table.address_of(column);
      for (std::uint32_t row = grid.rows().first; row < grid.rows().end; ++row) {
        draw_cell(table, grid.at(row, column), fields[row], element);
      }
    }
  }

 private:
  // Wide enough for the numbers in the first elements, up to a dozen digits.
  [[nodiscard]] float width_for_numbers(const Table& table) const {
    const NamedRegion& region = *table.regions.front();
    std::size_t longest = 0;
    for (std::uint32_t element = 0; element < std::min(region.count(), 16U); ++element) {
      for (const Field& field : table.type().fields) {
        const TypeKind kind = field.type->innermost().kind;
        if (kind == TypeKind::pointer || kind == TypeKind::raw) continue;
        const Cell cell = map_.locate(region.address + element * table.type().size + field.offset);
        longest = std::max(longest, map_.value(cell).size());
      }
    }
    return static_cast<float>(std::min<std::size_t>(longest, 12)) * glyph_width + 11;
  }

  static std::string detail_of(const Table& table, const Grid& grid) {
    const Type& type = table.type();
    std::string detail = cat(grouped(table.count), " × ", type.name, *type.name != '\0' ? ", " : "",
                             byte_size(type.size), *type.name != '\0' ? " each" : "");
    if (table.regions.size() > 1) detail += cat(", in ", grouped(table.regions.size()), " places");
    const bool whole = grid.columns().size() == table.count && table.rows == table.fields();
    return detail + (whole ? "" : "; part shown");
  }

  [[nodiscard]] std::string text_of(const Table& table, const Cell& cell, const Field& field,
                                    float width) const {
    if (cell.field != &field) return {};  // another field of a union names these bytes
    const TypeKind kind = field.type->innermost().kind;
    const bool several = field.type->kind == TypeKind::array;
    if (kind == TypeKind::text) return text_in(cell.bytes, field.size());
    if (const std::uint64_t target = several ? 0 : cell.target(); target != 0) {
      if (const std::uint32_t column = table.element_at(target); column != none) {
        return cat("→ ", column);
      }
      if (const Element element = map_.locate(target).element; element.type != nullptr) {
        return element.alone ? cat("→ ", element.name)
                             : cat("→ ", element.name, "[", element.index, "]");
      }
    }
    const std::uint32_t room = fitting(width - 6, glyph_width);
    std::string text = map_.value(cell, kind == TypeKind::real ? 40 : room);
    if (kind == TypeKind::real && text.size() > room) {
      text = map_.value(cell, room - 1);
      if (!text.starts_with('~')) text.insert(0, "~");
    }
    return text + (several ? ", …" : "");
  }

  void draw_cell(const Table& table, Rect rect, const Field& field, std::uint64_t element) {
    const std::uint64_t address = element + field.offset;
    const std::uint32_t size = field.size();
    const Cell cell = map_.locate(address);
    const CacheLevel& level = tracer->state.cache.first();
    const Way* const way = level.find(level.line_of(address));
    const bool used =
        way != nullptr && way->is_used(static_cast<std::uint32_t>(address % level.spec().line));
    Shape shape = canvas_.box(rect).radius(3).at(address, size).id(cell_id, address).mono();
    shape.label(text_of(table, cell, field, rect.w), 12, way != nullptr ? Role::ink : Role::muted);
    shape.fill(map_.role_of(cell).role, used ? 0.56F : way != nullptr ? 0.22F : 0.08F);
    if (way != nullptr) shape.stroke(Role::muted, 1, 0.7F);
    bool touched = false;
    bool missed = false;
    for (const Access& access : step_.accesses) {
      if (access.address >= address + size || address >= access.address + access.size) continue;
      touched = true;
      missed |= !access.outcome.hit();
    }
    if (touched) draw_cursor(canvas_, rect.inset(1), Role::accent, cursors_++);
    if (missed) draw_miss_mark(canvas_, {rect.x + 7, rect.y + std::min(8.0F, rect.h / 2)});
  }

  Canvas& canvas_;
  const MemoryMap& map_;
  const Step& step_;
  std::uint32_t cursors_ = 0;
};

void draw_accesses(Canvas& canvas, Rect side, const MemoryMap& map, const Step& step) {
  const Rect heading = side.cut_top(18);
  canvas.text({heading.x, heading.y + 8},
              step.accesses.empty() ? "no access at this step" : "accesses at this step",
              {.size = 11});
  for (const Access& access : step.accesses) {
    if (side.h < 18) break;
    Rect row = side.cut_top(18);
    canvas.box(row).at(access.address, access.size);
    const Point mark = row.cut_left(14).centre();
    access.outcome.hit() ? canvas.circle(mark, 3).fill(Role::good) : draw_miss_mark(canvas, mark);
    const bool last = side.h < 18 && &access != &step.accesses.back();
    canvas.text({row.x + 3, mark.y},
                cat(access.write ? "write " : "read ", place_name(map, access), last ? " …" : ""),
                {.size = 11, .ink = Role::ink, .most_width = row.w - 3});
  }
}

void draw_scores(Canvas& canvas, Rect side, const RecordingView& view) {
  std::vector<Rank> ranks;
  for (std::size_t label = 0; label < view.scores.size(); ++label) {
    const auto [accesses, misses] = view.scores[label];
    if (accesses == 0) continue;
    const auto place = std::ranges::find_if(ranks, [&](auto& rank) { return rank.count < misses; });
    ranks.insert(place, {view.recording.labels[label],
                         cat(compact(misses), " of ", compact(accesses)), misses, accesses});
    if (ranks.size() > 30) ranks.pop_back();
  }
  draw_ranking(canvas, side, "accesses that missed, by field", ranks);
}

}  // namespace

void draw_regions(Canvas& canvas, const RecordingView& view, const MemoryMap& map,
                  const Step& step) {
  using Mark = LegendItem::Mark;
  Rect area = canvas.area();
  if (view.recording.cut_off) canvas.note("cut off");
  if (area.h >= least_legend_height) {
    draw_legend(canvas, area,
                {{"cached", Role::muted, Mark::outline},
                 {"vivid: used since fetched", Role::ink, Mark::solid},
                 {"miss", Role::bad, Mark::miss}});
  }
  const float width = std::clamp(area.w * 0.22F, 170.0F, 280.0F);
  const auto [wide, side] = split_across(area, {grow(412), optional(width)}, 18);
  const auto [high, under] = split(wide, {grow(242), optional(55).when(side.empty())}, 3);
  const auto [scores, accesses] =
      split(side.empty() ? under : side, {grow(108).weighted(1.5F), optional(72, unlimited)});
  draw_scores(canvas, scores, view);
  if (!accesses.empty()) draw_accesses(canvas, accesses, map, step);
  area = high;
  std::vector<Table> tables = tables_of(view);
  if (tables.empty()) return (void)draw_placeholder(canvas, area, "no region is named now");
  const float pitch = fit(tables, area.h);
  float names = 0;
  for (const Table& table : tables) {
    for (const Field& field : table.type().fields) {
      if (*field.name != '\0') names = std::max(names, text_width(field.name, 11, true) + 10);
    }
  }
  TablePainter painter(canvas, map, step);
  for (const Table& table : tables)
    painter.draw(table, area, std::min(names, area.w * 0.3F), pitch);
}

}  // namespace cachewalk::recording_scene
