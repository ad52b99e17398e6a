#include "objects/table_exhibit.hpp"

#include <algorithm>

#include "draw/overview.hpp"
#include "draw/split.hpp"
#include "engine/rounding.hpp"
#include "objects/classes.hpp"
#include "objects/easel.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"

namespace cachewalk::picture {
namespace {

constexpr float numbers_height = 15;
constexpr float table_gap = 3;
constexpr float band_gap = 6;
constexpr float indirection_gap = 14;
constexpr float tallest_whole_table = 400;
constexpr float table_overview_height = 46;
constexpr float least_overview_height = 18;
constexpr std::uint32_t most_table_cells = 1200;
constexpr std::uint32_t least_rows_beside_overview = 4;
constexpr std::uint32_t most_bands_beside_overview = 4;
constexpr std::uint32_t least_spare_shown = 24;
constexpr std::uint32_t sampled_columns = 48;
constexpr std::uint32_t most_objects_claimed = 1000;
constexpr std::uint32_t few_columns = 2;  // all of which have their containers opened

class TableExhibit final : public Exhibit {
 public:
  TableExhibit(Viewing& viewing, TableSpec spec)
      : viewing_(viewing), spec_(std::move(spec)), series_(spec_.series) {
    rows_ = leaves_of(*series_.type, spec_.colour_name, viewing.options);
    viewing.claims.add(series_.address, series_.bytes(), *this);
    for (const std::uint64_t each : series_.listed)
      viewing.claims.add(each, series_.type->size, *this);
    if (spec_.block != 0) viewing.claims.add(spec_.block, series_.address - spec_.block, *this);
    if (spec_.is_indirect) find_objects(viewing.claims);
  }

  void settle() override {
    const std::uint32_t most_spare = std::max(series_.count, least_spare_shown);
    spare_ = series_.spare <= most_spare && series_.count < most_table_cells
                 ? series_.spare
                 : std::min(series_.spare, 4U);
    find_stray();
    slots_ = series_.count + spare_ + (stray_ ? 1 : 0);
    focus_ = std::min(focus_index(), std::max(series_.count + spare_, 1U) - 1) + shift();
    if (stray_) focus_ = *stray_ < 0 ? 0 : slots_ - 1;
    std::vector<Value> sample;
    const std::uint32_t page = focus_ - focus_ % sampled_columns;
    for (std::uint32_t i = 0; i < 2 * sampled_columns; ++i) {
      const std::uint32_t index = i < sampled_columns ? i : page + i - sampled_columns;
      if (index < series_.count && (i < sampled_columns || page > 0))
        sample.push_back(object(index));
    }
    const std::size_t most = spec_.is_single ? 26 : sample.size() <= 6 ? 16 : 11;
    characters_ = is_mixed_ ? 14 : std::ranges::max(characters_for(viewing_, sample, rows_, most));
    if (library_kind(*series_.type) == LibraryKind::bucket) characters_ = 2;
    for (std::uint32_t row = 0; row < rows_.size(); ++row) {
      names_ =
          std::max(names_, rows_[row].name.empty() ? 0 : text_width(rows_[row].name, 11, true) + 8);
      const bool has_focus = !trail.empty() && focus_ - shift() < series_.count &&
                             holds(leaf_in(object(focus_ - shift()), rows_[row]), trail[0]);
      if (has_focus) focus_row_ = row;
    }
  }

  [[nodiscard]] Extent measure(float width, float scale) const override {
    const Metrics metrics = metrics_for(width, scale);
    const auto rows = static_cast<std::uint32_t>(rows_.size());
    const float band = band_height(rows, metrics);
    const float whole = band * static_cast<float>(metrics.bands) - band_gap;
    Extent extent{metrics.names + metrics.pitch * static_cast<float>(metrics.columns), whole,
                  band_height(std::min(rows, 2U), metrics) - band_gap, metrics.bands > 1};
    if (metrics.bands > 1 && (whole > tallest_whole_table || slots_ * rows > most_table_cells)) {
      extent.width = width;
      extent.height = table_overview_height + band;
      extent.is_folded = true;
    }
    if (slots_ == 0) extent.width = 70;
    return extent;
  }

  void draw(Easel& easel, Rect area, float scale) override {
    if (!rows_.empty()) role = rows_[0].role;
    Metrics metrics = metrics_for(area.w, scale);
    if (slots_ == 0) {
      door = Rect{area.x, area.y + top_room(), 70, metrics.height};
      easel.cell(*door, {}, {.identity = identity}, "empty").dashed();
      if (spec_.block != 0) easel.place(spec_.block, series_.type->size, *door);
      return;
    }
    auto rows = static_cast<std::uint32_t>(rows_.size());
    area.h += band_gap + 0.5F;
    while (rows > 1 && band_height(rows, metrics) > area.h) --rows;
    // Of a long table, the overview says more than a few more fields would.
    while (rows > least_rows_beside_overview && metrics.bands > most_bands_beside_overview &&
           band_height(rows, metrics) + table_overview_height > area.h) {
      --rows;
    }
    const float band = band_height(rows, metrics);
    const std::uint32_t most_bands = std::max(1U, most_table_cells / (metrics.columns * rows));
    std::uint32_t bands = metrics.bands;
    if (bands > std::min(most_bands, fitting(area.h, band))) {
      const float height = std::min(area.h - band, std::max(table_overview_height, area.h * 0.4F));
      if (height >= least_overview_height) draw_overview(easel, area, height);
      bands = std::min({most_bands, fitting(area.h, band), most_bands_beside_overview});
    }
    const Range shown = Range::page(metrics.bands, bands, focus_ / metrics.columns);
    const Fields fields = fields_for(rows);
    for (std::uint32_t each = shown.first; each < shown.end; ++each) {
      draw_band(easel, area.cut_top(band), each * metrics.columns, fields, metrics);
    }
    if (spec_.block != 0 && door) easel.place(spec_.block, series_.type->size, *door);
  }

  [[nodiscard]] std::string brief(std::uint64_t address) const override {
    const std::optional<std::uint32_t> index = index_of(address);
    if (spec_.block != 0 && address == spec_.block && !index) return "block";
    if (!index) return name;
    if (spec_.is_single || !spec_.is_numbered) {
      return leaf_text(viewing_.world, leaf_in(object(*index), rows_[0]), 12) +
             (rows_.size() > 1 ? ", …" : "");
    }
    return cat(whole != nullptr ? whole->name : name, "[", series_.first_number + *index, "]");
  }

  [[nodiscard]] std::vector<NamedValue> insides() const override {
    std::vector<NamedValue> all;
    const std::uint32_t focus = focus_index();
    for (std::uint32_t index = 0; index < series_.count && !is_mixed_; ++index) {
      if (series_.count > few_columns && index != focus) {
        if (index > focus) break;
        index = focus - 1;
        continue;
      }
      const std::string owner = spec_.is_single ? name + "->" : cat(name, "[", index, "].");
      for (const Leaf& leaf : rows_) {
        if (leaf.kind == LeafKind::plain || leaf.kind == LeafKind::text) continue;
        const bool is_bare = leaf.name.empty();
        all.push_back({is_bare ? cat(name, "[", index, "]") : owner + leaf.name,
                       leaf_in(object(index), leaf)});
      }
    }
    return all;
  }

 private:
  using Fields = std::vector<std::uint32_t>;  // the rows that are shown, ascending

  struct Metrics {
    float scale;
    float names;
    float pitch;
    float height;  // of a cell
    std::uint32_t columns;
    std::uint32_t bands;
  };

  void find_objects(Claims& claims) {
    pointer_role_ = rows_[0].role;
    for (std::uint32_t index = 0; index < std::min(series_.count, most_objects_claimed); ++index) {
      const Value each = object(index);
      objects_.listed.push_back(each.address);
      if (each.bytes == nullptr) continue;
      is_mixed_ |= objects_.type != nullptr && objects_.type != each.type;
      if (objects_.type == nullptr || each.type->size < objects_.type->size)
        objects_.type = each.type;
      claims.add(each.address, each.type->size, *this);
    }
    if (objects_.type == nullptr) objects_.type = target_type_of(*series_.type);
    rows_ = leaves_of(*objects_.type, spec_.colour_name, viewing_.options);
    if (is_mixed_) rows_ = {{"class", {}, pointer_role_}, {"fields", {}, rows_[0].role}};
  }

  // A bad access just outside the elements gets a column of its own.
  void find_stray() {
    const PictureOptions& options = viewing_.options;
    if (options.fault_size == 0 || series_.bytes() == 0 || series_.is_bits ||
        viewing_.claims.at(options.fault_block) != this) {
      return;
    }
    const auto offset = static_cast<std::int64_t>(options.fault_address - series_.address);
    const std::int64_t size = series_.type->size;
    if (offset < 0) stray_ = (offset - size + 1) / size;
    if (offset >= static_cast<std::int64_t>(series_.bytes())) stray_ = offset / size;
  }

  [[nodiscard]] std::uint32_t shift() const { return stray_ && *stray_ < 0 ? 1 : 0; }

  [[nodiscard]] Value object(std::uint32_t index) const {
    const Value element = series_.at(viewing_.world, index);
    if (!spec_.is_indirect) return element;
    const Value target = target_of(viewing_.world, element);
    const Value complete = whole_object(viewing_.world, target);
    return complete.type != nullptr ? complete : target;
  }

  [[nodiscard]] std::optional<std::uint32_t> index_of(std::uint64_t address) const {
    const std::optional<std::uint32_t> index = series_.index_of(address);
    return index || objects_.listed.empty() ? index : objects_.index_of(address);
  }

  [[nodiscard]] std::uint32_t focus_index() const {
    for (const std::uint64_t address : trail) {
      if (const std::optional<std::uint32_t> index = index_of(address)) return *index;
    }
    return 0;
  }

  // The page of the field in use, on which the step's other fields take the last places.
  [[nodiscard]] Fields fields_for(std::uint32_t most) const {
    const auto count = static_cast<std::uint32_t>(rows_.size());
    const Range page = Range::page(count, most, focus_row_);
    const Value used = focus_ - shift() < series_.count ? object(focus_ - shift()) : Value{};
    std::vector<bool> is_shown(count);
    const auto show = [&](std::uint32_t row) {
      if (most == 0 || is_shown[row]) return;
      is_shown[row] = true;
      --most;
    };
    show(std::min(focus_row_, count - 1));
    for (std::uint32_t row = 0; row < count && used.type != nullptr && !is_mixed_; ++row) {
      if (viewing_.marks.of(leaf_in(used, rows_[row])).any()) show(row);
    }
    for (std::uint32_t row = page.first; row < page.end; ++row) show(row);
    Fields fields;
    for (std::uint32_t row = 0; row < count; ++row) {
      if (is_shown[row]) fields.push_back(row);
    }
    return fields;
  }

  [[nodiscard]] Metrics metrics_for(float width, float scale) const {
    Metrics metrics{scale, std::min(names_, width * 0.42F)};
    const float room = width - metrics.names;
    const float least = (characters_ == 1 ? 21.0F : 30.0F) * scale;
    metrics.pitch = std::min(room, std::max(cell_width(characters_, scale), least) + table_gap);
    metrics.height = std::round(std::max(18.0F, (rows_.size() == 1 ? 29.0F : 22.0F) * scale));
    const std::uint32_t most = fitting(room + 0.5F, metrics.pitch);
    // Long rows begin at round numbers, and a few rows are equally long.
    metrics.columns = slots_ <= most ? std::max(slots_, 1U) : most >= 8 ? most - most % 4 : most;
    if (slots_ > most && slots_ <= 2 * most) metrics.columns = (slots_ + 1) / 2;
    metrics.bands = std::max(1U, divided_up(slots_, metrics.columns));
    return metrics;
  }

  [[nodiscard]] float top_room() const { return spec_.is_numbered || stray_ ? numbers_height : 2; }

  [[nodiscard]] float band_height(std::uint32_t rows, const Metrics& metrics) const {
    const float pointers = spec_.is_indirect ? 16 * metrics.scale + indirection_gap : 0;
    return top_room() + pointers + static_cast<float>(rows) * (metrics.height + table_gap) +
           (is_tagged ? tag_room - table_gap : 0) + band_gap;
  }

  void draw_overview(Easel& easel, Rect& area, float height) {
    const auto dot = [this](std::uint32_t first, std::uint32_t end) {
      // A different one of each dot's elements, so that lines' first bytes are not all that shows.
      const std::uint32_t index = first + (first / std::max(1U, end - first) * 7) % (end - first);
      return wear_texel(viewing_, series_.address_of(index), series_.type->size, rows_[0].role);
    };
    const bool is_linked = series_.listed.empty() && !series_.is_bits;
    const Overview overview(easel.canvas, {area.x, area.y, area.w, height - 5}, series_.count,
                            {.dot = dot,
                             .address = is_linked ? series_.address : 0,
                             .bytes_each = is_linked ? series_.type->size : 0});
    if (!trail.empty()) {
      const Point at = overview.at(std::min(focus_, series_.count - 1)).centre();
      easel.canvas.circle(at, 6).stroke(Role::ink, 1.5F).id(dot_id, identity);
    }
    door = overview.bounds();
    easel.obstacles.push_back(*door);
    easel.place(series_.address, series_.bytes(), *door);
    easel.place(series_.address, series_.type->size, overview.at(0));
    easel.has_wear = true;
    area.cut_top(door->h + 5);
  }

  void draw_band(Easel& easel, Rect band, std::uint32_t first, const Fields& fields,
                 const Metrics& metrics) {
    const float above = band_height(0, metrics) - band_gap - (is_tagged ? tag_room - table_gap : 0);
    const float step = metrics.height + table_gap;
    for (std::size_t i = 0; i < fields.size() && metrics.names > 0; ++i) {
      const std::uint32_t row = fields[i];
      const float y = band.y + above + static_cast<float>(i) * step;
      const std::size_t next = i + 1 < fields.size() ? fields[i + 1] : rows_.size();
      const bool hides = (i == 0 && row > 0) || row + 1 < next;
      easel
          .write({band.x + metrics.names - 6, y + metrics.height / 2},
                 cut_name(rows_[row].name + (hides ? "…" : ""), metrics.names - 6),
                 {11, Role::muted, Align::right, true})
          .id(words_id, blend(blend(identity, first), row));
    }
    const std::uint32_t end = std::min(slots_, first + metrics.columns);
    std::uint32_t every = 1;
    const float widest = text_width(cat(series_.first_number + end), 11, true) + 5;
    while (static_cast<float>(every) * metrics.pitch < widest) every *= 2;
    for (std::uint32_t slot = first; slot < end; ++slot) {
      const Rect column{band.x + metrics.names + static_cast<float>(slot - first) * metrics.pitch,
                        band.y + above, metrics.pitch - table_gap,
                        static_cast<float>(fields.size()) * step - table_gap};
      const std::uint32_t index = slot - shift();
      const bool is_stray = index >= series_.count + spare_;
      const Point number{column.centre().x, band.y + 7};
      if (is_stray) {
        draw_stray(easel, column, number);
        continue;
      }
      if (spec_.is_numbered && (slot - first) % every == 0 && (!stray_ || every == 1)) {
        easel
            .write(number, cat(series_.first_number + index),
                   {11, Role::muted, Align::centre, true})
            .id(words_id, blend(~identity, series_.first_number + index));
      }
      if (index < series_.count) {
        draw_column(easel, column, index, fields, metrics);
      } else {
        draw_spare(easel, column, index);
      }
    }
  }

  void draw_stray(Easel& easel, Rect column, Point number) const {
    const PictureOptions& options = viewing_.options;
    if (!spec_.is_single) easel.write(number, cat(*stray_), {11, Role::bad, Align::centre, true});
    easel.canvas.box(column)
        .fill(Role::bad, 0.12F)
        .stroke(Role::bad, 2)
        .dashed()
        .label("×", 15, Role::bad)
        .at(options.fault_address, options.fault_size)
        .tip("The bad access, outside the block");
    easel.obstacles.push_back(column);
    easel.place(options.fault_address, series_.type->size, column);
  }

  void draw_spare(Easel& easel, Rect column, std::uint32_t index) {
    const std::uint32_t more = series_.spare - spare_;
    const bool is_last = index + 1 == series_.count + spare_;
    const std::uint64_t address = series_.address_of(index);
    Shape shape = easel.cell(column, {}, {.identity = blend(~identity, index)},
                             is_last && more > 0 ? "…" : "");
    shape.dashed().tip(cat("Spare room for ", counted(series_.spare, "element")));
    if (!door) door = column;
    if (series_.is_bits) return;
    easel.outline(shape.at(address, series_.type->size), column,
                  viewing_.marks.at(address, series_.type->size));
    easel.place(address, series_.type->size, column);
  }

  void draw_column(Easel& easel, Rect column, std::uint32_t index, const Fields& fields,
                   const Metrics& metrics) {
    const Value element = series_.at(viewing_.world, index);
    const Value shown = object(index);
    const std::uint64_t own =
        blend(identity, series_.listed.empty() && spec_.block == 0 ? index : element.address);
    Rect top = column;
    if (spec_.is_indirect) {
      top = {column.x, column.y - indirection_gap - 16 * metrics.scale, column.w,
             16 * metrics.scale};
      easel.cell(top, element, {pointer_role_, own, metrics.scale}, "");
      easel.pointer_sign(top, shown.address == 0, own, Role::muted);
      if (shown.address != 0) {
        easel.arrow(top.centre(), {top.centre().x, column.y - 1},
                    stroke_for(viewing_.marks.of(element), Role::muted), own);
      }
    }
    // An arrow from the left passes over the fields' names.
    const bool has_names = metrics.names > 0 && spec_.is_numbered && !spec_.is_indirect;
    const Rect entry =
        has_names ? Rect{column.x, column.y - numbers_height, column.w, column.h + numbers_height}
                  : top;
    if (!door) door = entry;
    if (shown.address == 0) return;
    const std::optional<Block> block =
        spec_.is_indirect ? viewing_.world.block_at(shown.address) : std::nullopt;
    const bool is_gone = is_freed || (block && block->is_freed);
    Rect below = column;
    for (const std::uint32_t row : fields) {
      const Rect rect{below.x, below.y, below.w, metrics.height};
      below.y += metrics.height + table_gap;
      CellLook look{rows_[row].role, blend(own, row), metrics.scale, false, is_gone};
      look.travels = spec_.directed != nullptr;
      if (is_mixed_) {
        const std::size_t room = characters_in(rect.w);
        easel
            .cell(rect, shown, look,
                  row == 0 ? escaped(shown.type->name, room)
                           : value_text(viewing_.world, shown, room))
            .tip(value_text(viewing_.world, shown, 120));
      } else if (library_kind(*series_.type) == LibraryKind::bucket) {
        draw_bucket(easel, rect, shown, look);
      } else if ((spec_.directed != nullptr && !spec_.directed->is_used(index)) ||
                 is_vacant(viewing_.world, shown, rows_[row])) {
        easel.vacant_cell(rect, leaf_in(shown, rows_[row]), look);
      } else {
        easel.leaf(rect, leaf_in(shown, rows_[row]), look, *this);
      }
    }
    if (shown.type == nullptr || series_.is_bits) return;
    if (rows_.size() > 1 || shown.type != rows_[0].field.type) {
      easel.place(shown.address, shown.type->size, spec_.is_indirect ? column : entry);
    }
    if (index + 1 == series_.count && series_.spare == 0 && !spec_.is_single &&
        series_.listed.empty()) {
      easel.place(element.address + series_.type->size, 0,
                  {column.right() + 2, column.y, 8, column.h});
    }
  }

  void draw_bucket(Easel& easel, Rect rect, const Value& bucket, const CellLook& look) const {
    const bool is_null = bits_of(bucket) == 0;
    Shape shape = easel.cell(rect, bucket, look, "");
    if (is_null) shape.fill(look.role, 0.06F);
    easel.pointer_sign(rect, is_null, look.identity, look.role);
    if (is_null) return;
    easel.pointers.push_back({.kind = Pointer::Kind::field,
                              .from = rect,
                              .target = target_of(viewing_.world, bucket),
                              .identity = look.identity,
                              .mark = viewing_.marks.of(bucket),
                              .source = this});
  }

  const Viewing& viewing_;
  TableSpec spec_;
  const Series& series_;
  Series objects_;         // that the first elements point to
  bool is_mixed_ = false;  // they are of several classes
  Role pointer_role_ = pointer_role;
  std::vector<Leaf> rows_;
  std::optional<std::int64_t> stray_;
  std::uint32_t spare_ = 0;  // as much as is shown
  std::uint32_t slots_ = 0;
  std::uint32_t focus_ = 0;  // a slot
  std::uint32_t focus_row_ = 0;
  std::size_t characters_ = 2;
  float names_ = 0;
};

}  // namespace

std::unique_ptr<Exhibit> make_table(Viewing& viewing, TableSpec spec) {
  return std::make_unique<TableExhibit>(viewing, std::move(spec));
}

}  // namespace cachewalk::picture
