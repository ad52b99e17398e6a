// The memory pane from afar: a texel for every few bytes. What the unit has used is blue, what was
// fetched only because it shares a line with something used is red, and the rest is grey. Both
// colours are stronger while their line is in the cache.
#include <algorithm>

#include "draw/legend.hpp"
#include "draw/split.hpp"
#include "panes/memory_grid.hpp"
#include "panes/panes.hpp"

namespace cachewalk {
namespace {

constexpr Role used_role = Role::field0;
constexpr Role wasted_role = Role::bad;
constexpr std::uint32_t word = MemoryGrid::word;
// Outlining a whole sweep would say nothing.
constexpr std::size_t most_outlines = 40;
// The widths from which rows have their addresses, and their names, and the legend one row.
constexpr float least_addressed_width = 420;
constexpr float least_named_width = 600;
constexpr float least_one_row_width = 480;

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
    const float legend = legend_height + (one_row ? 0 : 18);
    const Rect legend_area = area_.cut_bottom(canvas_.shows(Extra::legend) ? legend : 0);
    if (area_.w > least_named_width) names_ = area_.cut_right(96);
    if (area_.w > least_addressed_width && canvas_.shows(Extra::addresses)) {
      addresses_ = area_.cut_left(text_width(hex(map_.spans().back().end), 11, true) + 8);
    }
    const std::uint64_t focus = focus_address(run_, map_, canvas_);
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
    if (fetched) return fetched_texel(used, false);
    if (cell.kind == Cell::Kind::free) return {Role::line, 50};
    return {Role::muted, static_cast<std::uint8_t>(cell.element.vacant ? 35 : 75)};
  }

  Texel fetched_texel(bool used, bool cached) {
    (used ? used_ : wasted_) = true;
    cached_ |= cached;
    return {used ? used_role : wasted_role, static_cast<std::uint8_t>(cached ? 255 : 150)};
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

  // A texel wider than a word shows a different word of itself from its neighbours, so that a
  // stretch of them has the share of each colour that its bytes have.
  [[nodiscard]] std::uint32_t sample_of(std::uint64_t texel) const {
    const std::uint64_t key = grid_.pitch > 0 ? texel % grid_.columns : texel;
    return (static_cast<std::uint32_t>(key) * 0x9e3779b1U >> 8) % grid_.bytes & ~3U;
  }

  std::span<Texel> paint(const Band& band) {
    const Rect rect{area_.x, band.top, static_cast<float>(grid_.columns) * grid_.width,
                    static_cast<float>(band.rows) * grid_.height};
    const std::span<Texel> texels =
        canvas_.raster(rect, grid_.columns, band.rows, band.address, grid_.bytes);
    for (std::size_t i = 0; i < texels.size(); ++i) {
      const std::uint64_t address = band.address + std::uint64_t{i} * grid_.bytes + sample_of(i);
      const Cell cell = map_.locate(address);
      Texel& texel = texels[i] = texel_at(address, cell);
      if (is_shaded(cell, i / grid_.columns))
        texel.alpha = static_cast<std::uint8_t>(texel.alpha * 2 / 3);
    }
    return texels;
  }

  void paint_cache(const Band& band, std::span<Texel> texels) {
    for (const Way& way : run_.cache().first().ways()) {
      for (std::uint32_t byte = 0; way.valid() && byte < line_; byte += grid_.bytes) {
        const std::uint64_t address = way.line * line_ + byte;
        const std::uint64_t index = (address - band.address) / grid_.bytes;
        if (index >= texels.size()) continue;
        const std::uint32_t first = (byte + sample_of(index)) % line_;
        bool used = false;
        for (std::uint32_t i = first; i < std::min(first + word, line_); ++i)
          used |= way.is_used(i);
        texels[static_cast<std::size_t>(index)] = fetched_texel(used, true);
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
    std::vector<LegendItem> legend;
    if (used_) legend.push_back({"used", used_role, Mark::solid});
    if (wasted_) legend.push_back({"fetched, not used", wasted_role, Mark::solid});
    legend.push_back({"not touched", Role::line, Mark::solid});
    if (cached_ && canvas_.shows_details())
      legend.push_back({"(stronger while cached)", Role::none, Mark::solid});
    draw_legend(canvas_, strip, legend, strip.h > legend_height ? 2 : 1);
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
  bool used_ = false;  // these three say what the legend has to name
  bool cached_ = false;
  bool wasted_ = false;
  float last_address_y_ = -100;
  float last_name_y_ = -100;
  std::string last_name_;
};

}  // namespace

void draw_memory_overview(Canvas& canvas, const Run& run, const MemoryMap& map, int level) {
  MemoryOverview(canvas, run, map).draw(level);
}

}  // namespace cachewalk
