// The memory pane from afar: a texel for every few bytes, in the colour of the field there. What
// the unit has used so far is lit, what is in the cache is brightest, and what was fetched only
// because it shares a line with something used is red.
#include <algorithm>

#include "draw/widgets.hpp"
#include "panes/memory_grid.hpp"
#include "panes/panes.hpp"

namespace cachewalk {
namespace {

constexpr std::uint8_t untouched_alpha = 60;  // doubled if the unit has touched nothing
constexpr std::uint8_t touched_alpha = 165;
constexpr std::uint32_t word = MemoryGrid::word;
// Outlining a whole sweep would say nothing.
constexpr std::size_t most_outlines = 40;
// The widths from which rows have their addresses, and their names, and the legend one row.
constexpr float least_addressed_width = 420;
constexpr float least_named_width = 600;
constexpr float least_one_row_width = 700;

using Band = MemoryGrid::Band;

class MemoryOverview {
 public:
  MemoryOverview(Canvas& canvas, const Run& run, const MemoryMap& map)
      : canvas_(canvas),
        run_(run),
        map_(map),
        line_(run.cache().line_size()),
        area_(canvas.area()) {}

  void draw(int level) {
    // The legend is known only once the texels are, so its room is set aside first.
    const bool one_row = area_.w > least_one_row_width || is_low(area_);
    const Rect legend_area = area_.cut_bottom(legend_height + (one_row ? 0 : 18));
    if (area_.w > least_named_width) names_ = area_.cut_right(96);
    if (area_.w > least_addressed_width) {
      addresses_ = area_.cut_left(text_width(hex(map_.spans().back().end), 11, true) + 8);
    }
    const std::uint64_t focus = focus_address(run_, map_, canvas_.view());
    grid_ = MemoryGrid(map_, area_, line_, level, focus, canvas_.view().scroll);
    std::vector<std::span<Texel>> rasters;
    for (const Band& band : grid_.bands) {
      rasters.push_back(paint(band));
      label(band);
    }
    for (std::size_t i = 0; i < rasters.size(); ++i) paint_cache(grid_.bands[i], rasters[i]);
    draw_accesses();
    draw_pin();
    draw_fitting_legend(legend_area);
    canvas_.note(scale_note(level));
  }

 private:
  [[nodiscard]] std::string scale_note(int level) const {
    std::uint64_t total = 0;
    for (const MemoryMap::Span& span : map_.spans()) total += span.end - span.begin;
    const bool whole = level >= static_cast<int>(MemoryScale::whole);
    if (whole && area_.w < least_addressed_width) return byte_size(total);
    const std::string each = grid_.bytes == line_ ? "one cache line" : byte_size(grid_.bytes);
    return cat(whole ? cat("all ", byte_size(total), " · ") : "", "one ",
               grid_.height > 1 ? "mark" : "pixel", " is ", each);
  }

  // Whether the unit has touched the line that holds `address`.
  bool line_touched(std::uint64_t address) {
    const std::uint64_t start = address - address % line_;
    if (start == asked_line_) return asked_line_touched_;
    asked_line_ = start;
    asked_line_touched_ = false;
    const std::uint32_t stride = grid_.bytes > word ? word : 1;
    for (std::uint32_t byte = 0; byte < line_ && !asked_line_touched_; byte += stride) {
      asked_line_touched_ = tracer->touched(start + byte);
    }
    return asked_line_touched_;
  }

  Texel texel_at(std::uint64_t address, const Cell& cell) {
    if (cell.kind == Cell::Kind::unmapped) return {};
    const bool fetched = line_touched(address);
    bool used = false;
    for (std::uint32_t byte = 0; fetched && byte < word && !used; ++byte) {
      used = tracer->touched(address + byte);
    }
    active_ |= fetched;
    if (fetched && !used) return waste(false);
    if (cell.kind == Cell::Kind::free) return {Role::line, 70};
    if (cell.kind != Cell::Kind::field) return {Role::muted, 30};
    const FieldRole role = map_.role_of(cell);
    if (std::ranges::count(seen_, role.legend) == 0) {
      seen_.push_back(role.legend);
      if (std::ranges::count(legend_, role.legend, &LegendItem::text) == 0) {
        legend_.insert(std::ranges::upper_bound(legend_, role.role, {}, &LegendItem::role),
                       {role.legend, role.role, LegendItem::Mark::solid});
      }
    }
    if (cell.element.vacant) return {role.role, 20};
    return {role.role, used ? touched_alpha : untouched_alpha};
  }

  Texel waste(bool cached) {
    wasted_ = true;
    return {Role::bad, static_cast<std::uint8_t>(cached ? 190 : 125)};
  }

  // Every other array of a struct of arrays is darker, and so is every other row of objects that
  // are too small for a gap between them.
  [[nodiscard]] bool is_shaded(const Cell& cell, std::size_t row) const {
    if (is_column(cell)) return (cell.field - cell.record->fields.data()) % 2 == 1;
    return (grid_.bytes == word || grid_.pitch > 0) && grid_.height < 6 && row % 2 == 1;
  }
  [[nodiscard]] bool is_column(const Cell& cell) const {
    return cell.record != nullptr && cell.field->size() > line_;
  }

  std::span<Texel> paint(const Band& band) {
    const Rect rect{area_.x, band.top, static_cast<float>(grid_.columns) * grid_.width,
                    static_cast<float>(band.rows) * grid_.height};
    const std::span<Texel> texels =
        canvas_.raster(rect, grid_.columns, band.rows, band.address, grid_.bytes);
    for (std::size_t i = 0; i < texels.size(); ++i) {
      // A texel wider than a field samples a different part of itself from its neighbours.
      const std::size_t key = grid_.pitch > 0 ? i % grid_.columns : i;
      const std::uint32_t part = static_cast<std::uint32_t>(key) * 0x9e3779b1U >> 8;
      const std::uint64_t address =
          band.address + std::uint64_t{i} * grid_.bytes + (part % grid_.bytes & ~3U);
      const Cell cell = map_.locate(address);
      Texel& texel = texels[i] = texel_at(address, cell);
      if (is_shaded(cell, i / grid_.columns))
        texel.alpha = static_cast<std::uint8_t>(texel.alpha * 2 / 3);
    }
    return texels;
  }

  void paint_cache(const Band& band, std::span<Texel> texels) {
    for (Texel& texel : texels) {
      if (!active_) texel.alpha = static_cast<std::uint8_t>(texel.alpha * 2);
    }
    for (const Way& way : run_.cache().first().ways()) {
      for (std::uint32_t byte = 0; way.valid() && byte < line_; byte += grid_.bytes) {
        const std::uint64_t address = way.line * line_ + byte;
        const std::uint64_t index = (address - band.address) / grid_.bytes;
        if (index >= texels.size()) continue;
        bool used = grid_.bytes >= line_;
        for (std::uint32_t i = 0; i < grid_.bytes && !used; ++i) used = way.is_used(byte + i);
        const Cell cell = map_.locate(address);
        const Role role = cell.kind == Cell::Kind::field ? map_.role_of(cell).role : Role::ink;
        texels[static_cast<std::size_t>(index)] = used ? Texel{role, 255} : waste(true);
      }
    }
  }

  void outline(std::uint64_t address, std::uint64_t size, Role role) {
    if (const auto place = grid_.place_of(address, size)) {
      canvas_.box(place->inset(-2)).radius(2).stroke(role, 1.5F);
    }
  }

  // Accesses that follow one another in memory share an outline. A pointer that the step read and
  // then followed gets an arrow.
  void draw_accesses() {
    const std::vector<Access>& accesses = run_.step().accesses;
    if (accesses.size() > most_outlines) return;
    std::uint64_t begin = 0;
    for (std::size_t i = 0; i < accesses.size(); ++i) {
      const Access& access = accesses[i];
      const std::uint64_t end = access.address + access.size;
      if (begin == 0) begin = access.address;
      const bool last = i + 1 == accesses.size();
      if (last || accesses[i + 1].address != end || end % line_ == 0) {
        outline(begin, end - begin, Role::accent);
        begin = 0;
      }
      const std::uint64_t target = map_.locate(access.address).target();
      const auto from = grid_.place_of(access.address, access.size);
      const auto to = grid_.place_of(target, 1);
      if (last || !from || !to || accesses[i + 1].address - target >= line_) continue;
      canvas_.arrow(from->centre(), to->centre(), Role::ink).bend(8);
    }
  }

  // In a struct of arrays, a pinned value's fellows in the other arrays are outlined too.
  void draw_pin() {
    const View& view = canvas_.view();
    if (view.pin_size == 0) return;
    outline(view.pin, view.pin_size, Role::ink);
    const Cell cell = map_.locate(view.pin);
    if (cell.record == nullptr || view.pin_size > cell.size) return;
    const std::uint32_t lanes = cell.field->type->innermost_count();
    for (const Field& field : cell.record->fields) {
      if (lanes == 1 || field.type->innermost_count() != lanes || &field == cell.field) continue;
      const std::uint32_t size = field.type->innermost().size;
      outline(cell.record_address + field.offset + cell.lane * size, size, Role::ink);
    }
  }

  // Addresses on the left; on the right, the name of what a row ends in, wherever that changes.
  void label(const Band& band) {
    // A sliver's label would take the place of its larger neighbour's.
    const bool sliver = static_cast<float>(band.rows) * grid_.height < 6;
    if (sliver && &band != &grid_.bands.back() && (&band + 1)->rows > band.rows) return;
    for (std::uint32_t row = 0; row < band.rows; ++row) {
      const float y =
          band.top + static_cast<float>(row) * grid_.height + std::max(5.0F, grid_.height / 2);
      const std::uint64_t address = band.address + row * grid_.row_bytes();
      if (addresses_.w > 0 && y >= last_address_y_ + (row == 0 ? 14.0F : 48.0F)) {
        canvas_.text({addresses_.x, y}, hex(address), {.size = 11, .mono = true});
        last_address_y_ = y;
      }
      if (names_.w == 0 || y < last_name_y_ + 13) continue;
      const Cell cell = map_.locate(address + grid_.row_bytes() - 1);
      if (cell.kind != Cell::Kind::field) continue;
      const bool column = is_column(cell);
      const std::string name =
          column ? cat(cell.element.name, ".", cell.field->name) : cell.element.name;
      if (name == last_name_) continue;
      const float x = area_.x + static_cast<float>(grid_.columns) * grid_.width + 7;
      const Role ink = column ? map_.role_of(cell).role : Role::muted;
      canvas_.text({x, y}, name, {.size = 11, .ink = ink});
      last_name_ = name;
      last_name_y_ = y;
    }
  }

  void draw_fitting_legend(Rect strip) {
    using Mark = LegendItem::Mark;
    if (run_.cache().first().counts.accesses > 0) {
      legend_.push_back({"vivid: used, or cached", Role::ink, Mark::solid});
    }
    if (wasted_) legend_.insert(legend_.begin(), {"fetched, not used", Role::bad, Mark::solid});
    draw_legend(canvas_, strip, legend_, strip.h > legend_height ? 2 : 1);
  }

  Canvas& canvas_;
  const Run& run_;
  const MemoryMap& map_;
  std::uint32_t line_;
  Rect area_;
  Rect addresses_;
  Rect names_;
  MemoryGrid grid_;

  std::uint64_t asked_line_ = no_line;
  bool asked_line_touched_ = false;
  bool active_ = false;  // the unit has touched something that is shown
  bool wasted_ = false;
  float last_address_y_ = -100;
  float last_name_y_ = -100;
  std::string last_name_;
  std::vector<const char*> seen_;
  std::vector<LegendItem> legend_;
};

}  // namespace

void draw_memory_overview(Canvas& canvas, const Run& run, const MemoryMap& map, int level) {
  MemoryOverview(canvas, run, map).draw(level);
}

}  // namespace cachewalk
