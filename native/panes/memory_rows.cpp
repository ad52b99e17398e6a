// The memory pane up close: a row for each cache line, with untouched stretches folded away.
#include <algorithm>
#include <cmath>
#include <optional>

#include "draw/legend.hpp"
#include "draw/looks.hpp"
#include "draw/split.hpp"
#include "panes/panes.hpp"

namespace cachewalk {
namespace {

enum RowId : std::uint8_t {
  frame_id = 1,
  label_id,
  cell_id,
  moving_id,
  access_id,
  status_id,
  bar_id,
  arrow_id
};

constexpr float fold_height = 15;
constexpr float least_gap = 7;
constexpr std::size_t most_arrows = 8;
constexpr float least_status_width = 620;  // for words beside each line

class MemoryRows {
 public:
  MemoryRows(Canvas& canvas, const Run& run, const MemoryMap& map, bool each_byte)
      : canvas_(canvas),
        run_(run),
        map_(map),
        line_size_(run.cache().line_size()),
        each_byte_(each_byte),
        area_(canvas.area()) {}

  void draw() {
    measure();
    // The legend's height depends on the lines shown, and they on the room it leaves.
    choose_lines(area_.h - legend_room(canvas_));
    draw_legend(canvas_, area_, legend());
    choose_lines(area_.h);
    spread_out();
    float y = area_.y + 3 + (gap_ - least_gap) / 2;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (i > 0 && lines_[i] != lines_[i - 1] + 1) y = draw_fold(y, lines_[i] - lines_[i - 1] - 1);
      tops_.push_back(y);
      draw_line(lines_[i], y);
      y += line_height() + gap_;
    }
    draw_pointers();
    draw_accesses();
    canvas_.note(rows_a_line_ == 1
                     ? cat("one row is one ", line_size_, "-byte cache line")
                     : cat("one ", line_size_, "-byte line in ", rows_a_line_, " rows"));
  }

 private:
  void measure() {
    const float address = text_width(hex(map_.spans().back().end), 11, true) + 12;
    const float label = canvas_.shows(Extra::addresses) ? address : 3;
    status_width_ = area_.w >= least_status_width && canvas_.shows(Extra::counts) ? 112 : 14;
    left_ = area_.x + label;
    const float room = area_.w - label - status_width_ - 3;
    row_bytes_ = line_size_;
    const float narrowest = each_byte_ ? 17 : 7;
    while (row_bytes_ > 4 && room < narrowest * static_cast<float>(row_bytes_)) row_bytes_ /= 2;
    rows_a_line_ = line_size_ / row_bytes_;
    byte_width_ = std::min(40.0F, room / static_cast<float>(row_bytes_));
    row_height_ = rows_a_line_ > 1 ? 19 : 22;
  }

  [[nodiscard]] float line_height() const {
    return static_cast<float>(rows_a_line_) * (row_height_ + 1) - 1;
  }
  [[nodiscard]] float total_height() const {
    float total = static_cast<float>(lines_.size()) * (line_height() + gap_);
    for (std::size_t i = 1; i < lines_.size(); ++i) {
      if (lines_[i] != lines_[i - 1] + 1) total += fold_height;
    }
    return total;
  }
  [[nodiscard]] float spare_height() const { return std::max(0.0F, area_.h - total_height()); }

  // Spare height goes to the rows, and where there are pointers, also between them, for the arrows.
  void spread_out() {
    const auto lines = static_cast<float>(lines_.size());
    const auto heighten = [&](float most) {
      const float each = spare_height() / (lines * static_cast<float>(rows_a_line_));
      row_height_ = std::min(most, row_height_ + std::floor(each));
    };
    heighten(26);
    bool pointers = false;
    for (const std::uint64_t line : lines_) {
      each_cell(line * line_size_, line_size_, [&](const Cell& cell, auto /*at*/, auto /*size*/) {
        pointers |= target_of(cell) != 0;
      });
    }
    if (pointers) gap_ = std::min(24.0F, gap_ + std::floor(spare_height() / lines));
    heighten(36);
  }

  // Where a pointer leads, if that is a place that the pane could show.
  [[nodiscard]] std::uint64_t target_of(const Cell& cell) const {
    const std::uint64_t target = cell.target();
    return target != 0 && map_.locate(target).kind != Cell::Kind::unmapped ? target : 0;
  }

  // Shows `line` if there is room for it.
  bool want(std::uint64_t line, float room) {
    const auto place = std::ranges::lower_bound(lines_, line);
    if (place != lines_.end() && *place == line) return true;
    const auto added = lines_.insert(place, line);
    if (lines_.size() == 1 || total_height() <= room) return true;
    lines_.erase(added);
    return false;
  }

  // The nearest line before or after `line` that holds something.
  [[nodiscard]] std::optional<std::uint64_t> neighbour(std::uint64_t line, bool after) const {
    std::uint64_t address = after ? (line + 1) * line_size_ : line * line_size_ - 1;
    const auto& spans = map_.spans();
    for (int hops = 0; hops < 4096; ++hops) {
      auto span = std::ranges::upper_bound(spans, address, {}, &MemoryMap::Span::end);
      if (span == spans.end() || span->begin > address) {
        if (span == (after ? spans.end() : spans.begin())) break;
        address = after ? span->begin : (span - 1)->end - 1;
      }
      const Cell cell = map_.locate(address);
      if (cell.kind == Cell::Kind::field) {
        const std::uint64_t found = address / line_size_;
        if (after ? found >= line + 1 : found < line) return found;  // the line before 0 wraps
        break;
      }
      address = after ? cell.end() : cell.address - 1;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool holds_anything(std::uint64_t line) const {
    return neighbour(line - 1, true) == line;
  }

  // This step's lines and those that the author points at come first, and the one that the last
  // pointer leads to; then those used most recently, which keeps the picture steady while the work
  // goes to and fro between two places; then whatever lies around them.
  void choose_lines(float room) {
    lines_.clear();
    const View& view = canvas_.view();
    std::uint64_t focus = focus_address(run_, map_, canvas_) / line_size_;
    for (int i = 0; i < std::abs(view.scroll); ++i) {
      focus = neighbour(focus, view.scroll > 0).value_or(focus);
    }
    want(focus, room);
    if (view.scroll == 0) {
      for (const ByteRange bytes : canvas_.pointed()) {
        if (!want(bytes.address / line_size_, room)) break;
      }
      const std::vector<Access>& accesses = run_.step().accesses;
      for (auto access = accesses.rbegin(); access != accesses.rend(); ++access) {
        if (!want(access->address / line_size_, room)) break;
      }
      for (const ByteRange bytes : canvas_.pointed()) {
        std::uint64_t line = bytes.address / line_size_;
        while (line <= (bytes.end() - 1) / line_size_ && want(line, room)) ++line;
        if (line <= (bytes.end() - 1) / line_size_) break;
      }
      const std::uint64_t followed =
          view.pin_size > 0 ? view.pin : (accesses.empty() ? 0 : accesses.back().address);
      if (const std::uint64_t target = target_of(map_.locate(followed)))
        want(target / line_size_, room);
      if (!want_everything(room)) want_recent(room * 0.8F);
    }
    for (bool grew = true; grew;) {
      grew = false;
      for (const bool after : {true, false}) {
        std::optional<std::uint64_t> next = focus;
        while (next && std::ranges::binary_search(lines_, *next)) next = neighbour(*next, after);
        grew |= next && want(*next, room);
      }
    }
  }

  bool want_everything(float room) {
    const std::vector<std::uint64_t> before = lines_;
    const std::uint64_t first = map_.spans().front().begin / line_size_;
    std::optional<std::uint64_t> line = holds_anything(first) ? first : neighbour(first, true);
    while (line && want(*line, room)) line = neighbour(*line, true);
    if (line) lines_ = before;
    return !line;
  }

  void want_recent(float room) {
    // Of a huge cache, only what the latest accesses used is gone through again and again.
    constexpr std::uint64_t most_searched = 4096;
    const std::span<const Way> ways = run_.cache().first().ways();
    const std::uint64_t now = run_.cache().first().clock();
    std::vector<const Way*> recent;
    for (const Way& way : ways) {
      const bool is_recent = ways.size() <= most_searched || now - way.last_use < most_searched;
      if (way.valid() && is_recent) recent.push_back(&way);
    }
    for (std::uint64_t newer = no_line;;) {
      const Way* latest = nullptr;
      for (const Way* const way : recent) {
        if (way->last_use >= newer) continue;
        if (latest == nullptr || way->last_use > latest->last_use) latest = way;
      }
      if (latest == nullptr) return;
      if (holds_anything(latest->line) && !want(latest->line, room)) return;
      newer = latest->last_use;
    }
  }

  template <class Visit>
  void each_cell(std::uint64_t begin, std::uint32_t size, Visit visit) const {
    for (std::uint32_t done = 0; done < size;) {
      const Cell cell = map_.locate(begin + done);
      const auto part = static_cast<std::uint32_t>(
          std::clamp<std::uint64_t>(cell.end() - begin - done, 1, size - done));
      visit(cell, begin + done, part);
      done += part;
    }
  }

  [[nodiscard]] std::vector<LegendItem> legend() const {
    std::vector<LegendItem> items;
    const auto add = [&items](const char* text, Role role, LegendItem::Mark mark) {
      if (std::ranges::count(items, text, &LegendItem::text) == 0)
        items.push_back({text, role, mark});
    };
    std::vector<Cell::Kind> kinds;
    for (const std::uint64_t line : lines_) {
      each_cell(line * line_size_, line_size_, [&](const Cell& cell, auto /*at*/, auto /*size*/) {
        kinds.push_back(cell.kind);
        if (cell.kind != Cell::Kind::field || items.size() >= 12) return;
        const FieldRole role = map_.role_of(cell);
        add(role.legend, role.role, LegendItem::Mark::solid);
      });
    }
    const auto has = [&kinds](Cell::Kind kind) { return std::ranges::count(kinds, kind) > 0; };
    if (has(Cell::Kind::padding)) add("padding", Role::muted, LegendItem::Mark::hatched);
    if (has(Cell::Kind::header)) add("heap header", Role::line, LegendItem::Mark::solid);
    if (has(Cell::Kind::free)) add("free", Role::muted, LegendItem::Mark::dashed);
    add(area_.w >= least_status_width ? "in the cache; bright bytes were used" : "cached",
        Role::muted, LegendItem::Mark::outline);
    add("miss", Role::bad, LegendItem::Mark::miss);
    return items;
  }

  // The bytes, as far as they lie in one row, if they are shown.
  [[nodiscard]] std::optional<Rect> place_of(std::uint64_t address, std::uint64_t size) const {
    const auto line = std::ranges::lower_bound(lines_, address / line_size_);
    if (line == lines_.end() || *line != address / line_size_) return std::nullopt;
    const auto offset = static_cast<std::uint32_t>(address % line_size_);
    const std::uint32_t row = offset / row_bytes_;
    const std::uint32_t column = offset % row_bytes_;
    const auto width = static_cast<float>(std::min<std::uint64_t>(size, row_bytes_ - column));
    const float top = tops_[static_cast<std::size_t>(line - lines_.begin())];
    return Rect{left_ + static_cast<float>(column) * byte_width_,
                top + static_cast<float>(row) * (row_height_ + 1), width * byte_width_ - 1,
                row_height_};
  }

  float draw_fold(float y, std::uint64_t lines) {
    const std::string text =
        lines < 1'000'000 ? counted(lines, "line") : byte_size(lines * line_size_);
    canvas_.text({area_.x, y + 4 - (gap_ - least_gap) / 2}, cat("⋯ ", text, " not shown"),
                 {.size = 11});
    return y + fold_height;
  }

  void draw_line(std::uint64_t line, float y) {
    const std::uint64_t address = line * line_size_;
    const Way* const way = run_.cache().first().find(line);
    const Rect frame{left_ - 3, y - 3, static_cast<float>(row_bytes_) * byte_width_ + 5,
                     line_height() + 6};
    canvas_.box(frame).radius(5).id(frame_id, line).stroke(Role::muted, 1, way != nullptr ? 1 : 0);
    const Rect label{area_.x, y, left_ - area_.x - 8, row_height_};
    if (canvas_.shows(Extra::addresses)) {
      canvas_.box(label)
          .id(label_id, line)
          .at(address, line_size_)
          .mono()
          .label(hex(address), 11, way != nullptr ? Role::ink : Role::muted);
    }
    for (std::uint32_t row = 0; row < line_size_; row += row_bytes_) {
      each_cell(address + row, row_bytes_,
                [&](const Cell& cell, auto at, auto size) { draw_cell(cell, at, size, way); });
    }
    draw_status(line, way, {frame.right() + 4, y, status_width_ - 4, row_height_});
  }

  void draw_cell(const Cell& cell, std::uint64_t at, std::uint32_t size, const Way* way) {
    if (cell.kind == Cell::Kind::unmapped) return;
    const Rect rect = place_of(at, size).value_or(Rect{});
    const auto offset = static_cast<std::uint32_t>(at % line_size_);
    const bool used = way != nullptr && (way->is_used(offset) || way->is_used(offset + size - 1));
    const bool is_field = cell.kind == Cell::Kind::field;
    const bool vacant = cell.element.vacant;
    Shape shape = canvas_.box(rect).radius(2).at(cell.address, cell.size).mono();
    if (is_field && cell.element.identity != 0 && !vacant) {
      // A faint copy stays behind, so that the row has no hole while the field is on its way.
      shape.id(cell_id, at).fill(map_.role_of(cell).role, 0.07F);
      shape = canvas_.box(rect).radius(2).at(cell.address, cell.size).mono();
      shape.id(moving_id, cell.element.identity * 4099 + (at - cell.element.address));
    } else {
      shape.id(cell_id, at);
    }
    if (is_field) {
      const float strength = used ? 0.56F : 0.22F;
      shape.fill(map_.role_of(cell).role, vacant ? strength * 0.33F : strength);
    } else if (cell.kind == Cell::Kind::padding) {
      shape.fill(Role::muted, used ? 0.6F : 0.33F).hatched();
    } else if (cell.kind == Cell::Kind::header) {
      shape.fill(Role::line, 0.8F);
    } else {
      shape.stroke(Role::line).dashed();
    }
    if (each_byte_) {
      draw_bytes(cell, at, size, is_field && !vacant ? Role::ink : Role::muted);
    } else if (!vacant && (size * 2 >= cell.size || size == row_bytes_)) {
      const std::uint32_t room = fitting(rect.w - (rect.w > 24 ? 4.0F : 1.0F), 6.7F);
      // One character fits the narrowest byte, but not with a label's margin.
      if (rect.w < 8) shape = canvas_.box({rect.x - 1, rect.y, rect.w + 2, rect.h}).mono();
      shape.label(text_of(cell, room), 12, is_field ? Role::ink : Role::muted);
    }
    if (cell.target() != 0 && at == cell.address) pointers_.push_back(cell);
  }

  // A pointer that does not fit shows its last digits, which can be matched with a row's address.
  [[nodiscard]] std::string text_of(const Cell& cell, std::uint32_t room) const {
    if (cell.kind == Cell::Kind::header) return room >= 6 ? "header" : "";
    if (cell.kind == Cell::Kind::free) return room >= 6 ? "free" : "";
    if (cell.target() != 0 && !canvas_.shows(Extra::addresses)) return "•";
    std::string text = map_.value(cell, room);
    if (text != "•" || room < 3) return text;
    const std::string digits = hex(cell.bits(), 3);
    return (room > 3 ? "…" : "") + digits.substr(digits.size() - 3);
  }

  void draw_bytes(const Cell& cell, std::uint64_t at, std::uint32_t size, Role ink) {
    for (std::uint64_t byte = at; byte < at + size; ++byte) {
      const bool known = cell.bytes != nullptr;
      const std::string text = known ? bare_hex(cell.bytes[byte - cell.address], 2) : "??";
      canvas_.box(place_of(byte, 1).value_or(Rect{})).at(byte, 1).mono().label(text, 11, ink);
    }
  }

  void draw_status(std::uint64_t line, const Way* way, Rect rect) {
    const auto missed = [&](const Access& access) {
      return access.address / line_size_ == line && !access.outcome.hit();
    };
    const auto evicted = [&](const Access& access) { return access.outcome.evicted == line; };
    const Rect mark = rect.cut_left(13);
    if (std::ranges::any_of(run_.step().accesses, missed)) draw_miss_mark(canvas_, mark.centre());
    if (rect.w < 40) return;
    if (way == nullptr) {
      const bool now = std::ranges::any_of(run_.step().accesses, evicted);
      canvas_.text({rect.x + 2, rect.centre().y}, now ? "just evicted" : "not cached",
                   {.size = 11, .ink = now ? Role::bad : Role::muted});
      return;
    }
    const Rect bar{rect.x + 2, rect.centre().y + 5, rect.w - 2, 4};
    const float share = static_cast<float>(way->bytes_used()) / static_cast<float>(line_size_);
    canvas_
        .text({bar.x, bar.y - 9}, cat(way->bytes_used(), " of ", line_size_, " B used"),
              {.size = 11, .ink = Role::ink})
        .id(status_id, line);
    canvas_.box(bar).fill(Role::line).radius(2).id(bar_id, line * 2);
    canvas_.box({bar.x, bar.y, bar.w * share, bar.h})
        .fill(Role::ink)
        .radius(2)
        .id(bar_id, line * 2 + 1);
  }

  // 4 for a pointer that is pinned, 3 if this step wrote it, 2 if it read it, 1 if this unit
  // touched it, or else 0.
  [[nodiscard]] int prominence(const Cell& cell) const {
    if (canvas_.view().pins(cell.address, cell.size)) return 4;
    int rank = tracer->touched(cell.address) ? 1 : 0;
    for (const Access& access : run_.step().accesses) {
      if (access.address >= cell.end() || cell.address >= access.address + access.size) continue;
      rank = std::max(rank, access.write ? 3 : 2);
    }
    return rank;
  }

  // The most prominent first. Those of a lesser rank get arrows only if all of them can.
  void draw_pointers() {
    std::erase_if(pointers_, [this](const Cell& cell) { return !place_of(cell.target(), 1); });
    // Arrows need room between the rows, or else they cover the values.
    const std::size_t most = gap_ >= 12 ? most_arrows : most_arrows - 2;
    std::size_t drawn = 0;
    for (int rank = 4; rank >= 0; --rank) {
      std::vector<Cell> ranked = pointers_;
      std::erase_if(ranked, [&](const Cell& cell) { return prominence(cell) != rank; });
      if ((drawn > 0 || rank < 2) && drawn + ranked.size() > most) return;
      const bool strong = rank >= 2 && drawn + ranked.size() <= 3;
      for (const Cell& cell : ranked) {
        if (drawn++ < most_arrows) draw_arrow(cell, strong ? 1 : (rank > 0 ? 0.6F : 0.4F));
      }
    }
  }

  // From the edge of the pointer to the first byte of its target. Within a row, forwards arcs go
  // over it and backwards ones under it.
  void draw_arrow(const Cell& cell, float alpha) {
    const Rect from = place_of(cell.address, cell.size).value_or(Rect{});
    const Rect to = place_of(cell.target(), 1).value_or(Rect{});
    const bool level = from.y == to.y;
    const bool down = level ? to.x < from.x : to.y > from.y;
    const Point start = down ? from.bottom_centre() : from.top_centre();
    const Point end{to.x + 3, down != level ? to.y : to.bottom()};
    const float run = end.x - start.x;
    // Between rows it bows so as to come in steeply, where a flat arrow would run along an edge.
    float bow = std::copysign(std::min(gap_ * 0.3F, std::fabs(run) * 0.05F), down ? run : -run);
    if (level) bow = std::min(gap_ * 0.55F + 2, 4 + std::fabs(run) * 0.06F);

    canvas_.circle(start, 2).fill(Role::ink, alpha).id(arrow_id, cell.address * 2);
    canvas_.arrow(start, end)
        .stroke(Role::ink, alpha == 1 ? 1.5F : 1, alpha)
        .bend(bow)
        .id(arrow_id, cell.address * 2 + 1);
  }

  void draw_accesses() {
    const std::vector<Access>& accesses = run_.step().accesses;
    if (accesses.size() > 96) return;  // outlining a whole sweep would say nothing
    std::vector<std::uint64_t> drawn;
    for (auto access = accesses.rbegin(); access != accesses.rend(); ++access) {
      const std::uint64_t end = access->address + access->size;
      // An outline inside a larger one would cut through its value.
      const auto encloses = [&](const Access& other) {
        return other.size > access->size && other.address <= access->address &&
               other.address + other.size >= end;
      };
      if (std::ranges::any_of(accesses, encloses)) continue;
      for (auto at = access->address; at < end; at += row_bytes_ - at % row_bytes_) {
        const std::optional<Rect> rect = place_of(at, end - at);
        if (!rect || std::ranges::count(drawn, at) > 0) continue;
        canvas_.box(rect->inset(-1)).radius(3).current().id(access_id, drawn.size());
        drawn.push_back(at);
      }
    }
  }

  Canvas& canvas_;
  const Run& run_;
  const MemoryMap& map_;
  std::uint32_t line_size_;
  bool each_byte_;
  Rect area_;
  float left_ = 0;
  float status_width_ = 0;
  float byte_width_ = 0;
  float row_height_ = 0;
  float gap_ = least_gap;  // between two lines
  std::uint32_t row_bytes_ = 0;
  std::uint32_t rows_a_line_ = 1;
  std::vector<std::uint64_t> lines_;  // ascending
  std::vector<float> tops_;
  std::vector<Cell> pointers_;
};

}  // namespace

void draw_memory_rows(Canvas& canvas, const Run& run, const MemoryMap& map, bool each_byte) {
  MemoryRows(canvas, run, map, each_byte).draw();
}

}  // namespace cachewalk
