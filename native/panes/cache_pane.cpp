// The cache pane: the first level's sets and ways, the way this step's line took, and the counts.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "draw/widgets.hpp"
#include "engine/cache_spec.hpp"
#include "panes/panes.hpp"

namespace cachewalk {
namespace {

enum Id : std::uint8_t { line_id = 1, usage_id };

constexpr float set_label_width = 44;
constexpr float tallest_set = 46;
constexpr float least_wordy_width = 340;     // under this, labels are shortened
constexpr float least_address_height = 110;  // with less, the sets have all the room

class CachePane {
 public:
  CachePane(Canvas& canvas, const Run& run)
      : canvas_(canvas),
        run_(run),
        cache_(run.cache()),
        level_(cache_.first()),
        spec_(level_.spec()),
        map_(scene_of(run), run.description()),
        area_(canvas.area()) {
    // A miss is the thing to see, if this step had one.
    for (const Access& access : run.step().accesses) {
      if (shown_ == nullptr || shown_->outcome.hit() || !access.outcome.hit()) shown_ = &access;
    }
  }

  void draw(std::string_view scope) {
    canvas_.note(summary());
    if (!scope.empty()) {
      draw_paragraph(canvas_, area_, scope, {.size = 11});
      area_.cut_top(3);
    }
    draw_counts();
    if (area_.h >= least_address_height) draw_address(area_.cut_top(30));
    // The door stays near the sets, however tall the pane.
    area_.h = std::min(area_.h, static_cast<float>(spec_.sets()) * tallest_set + 30);
    door_ = area_.cut_bottom(26);
    door_.cut_top(4);
    draw_door();
    draw_sets();
  }

 private:
  [[nodiscard]] std::string summary() const {
    const CacheSpec& whole = run_.cache_spec();
    const bool small = whole.levels.size() == 1 && spec_.size < 16 * 1024;
    const bool usual = whole.policy == Policy::lru;
    // A narrow header has room for one thing beside the size.
    const bool narrow = area_.w < least_wordy_width;
    const bool says_small = small && (usual || !narrow);
    const bool says_ways = !narrow || (usual && !small);
    return cat("simulated", says_small ? ", kept small: " : ": ",
               whole.levels.size() > 1 ? "L1 " : "", byte_size(spec_.size),
               says_ways ? cat(", ", counted(spec_.ways, "way")) : "",
               usual ? "" : cat(", ", policy_name(whole.policy)));
  }

  // The lines under the large figures, the most telling first.
  [[nodiscard]] std::vector<std::string> details() const {
    const LevelCounts& counts = level_.counts;
    const auto& levels = cache_.levels();
    std::vector<std::string> lines;
    if (levels.size() > 1) {
      std::string text = "served by";
      for (std::size_t depth = 1; depth < levels.size(); ++depth) {
        text += cat(" L", depth + 1, ": ", compact(levels[depth].counts.hits()), ",");
      }
      lines.push_back(cat(text, " RAM: ", compact(levels.back().counts.misses)));
    }
    if (run_.cache_spec().classify) {
      lines.push_back(cat(area_.w < least_wordy_width && counts.misses > 999 ? "" : "misses: ",
                          compact(counts.of(MissClass::compulsory)), " compulsory, ",
                          compact(counts.of(MissClass::capacity)), " capacity, ",
                          compact(counts.of(MissClass::conflict)), " conflict"));
    }
    lines.push_back(
        cat("lines: ",
            run_.cache_spec().prefetch ? cat(compact(cache_.prefetches()), " prefetched, ") : "",
            compact(counts.evictions), " evicted, ", compact(counts.write_backs), " written back"));
    return lines;
  }

  void draw_counts() {
    const LevelCounts& counts = level_.counts;
    std::vector<std::string> lines = details();
    while (!lines.empty() && area_.h < 134 + 24 * static_cast<float>(lines.size()))
      lines.pop_back();
    Rect rows = area_.cut_bottom(16 * static_cast<float>(lines.size()));
    for (const std::string& line : lines) {
      canvas_.text({rows.x, rows.cut_top(16).centre().y + 4}, line, {.size = 11});
    }
    draw_stats(canvas_, area_.cut_bottom(44).moved(0, 5),
               {{compact(counts.hits()), counts.hits() == 1 ? "hit" : "hits"},
                {compact(counts.misses), counts.misses == 1 ? "miss" : "misses", Role::bad},
                {percent(cache_.bytes_used(), cache_.bytes_fetched()),
                 area_.w < least_wordy_width ? "bytes used" : "of fetched bytes used"},
                {compact(cache_.cycles()), "model cycles"}});
  }

  // The address of this step's access, cut into the parts that the cache reads from it.
  void draw_address(Rect row) {
    row.h = 22;
    if (shown_ == nullptr) {
      canvas_.text({row.x, row.centre().y}, "This step touches no memory.", {.size = 11});
      return;
    }
    const std::uint64_t line = level_.line_of(shown_->address);
    const std::array parts{cat("tag ", hex(line / spec_.sets())), cat("set ", level_.set_of(line)),
                           cat("offset ", shown_->address % spec_.line)};
    const std::string address = hex(shown_->address) + " =";
    float spare = row.w;
    for (const std::string& part : parts) spare -= text_width(part, 11, true) + 11;
    if (const float width = text_width(address, 11, true) + 4; width <= spare) {
      canvas_.text({row.cut_left(width).x, row.centre().y}, address,
                   {11, Role::ink, Align::left, true});
    }
    for (const std::string& part : parts) {
      const Rect box = row.cut_left(std::min(row.w, text_width(part, 11, true) + 9));
      const Role ink = &part == &parts[1] ? Role::accent : Role::ink;
      canvas_.box(box)
          .fill(Role::surface)
          .mono()
          .label(part, 11, ink)
          .at(shown_->address, shown_->size);
      row.cut_left(2);
    }
  }

  // Lines come in on the left of this strip and leave on its right.
  void draw_door() {
    if (shown_ == nullptr) return;
    const Outcome& outcome = shown_->outcome;
    Rect strip = door_;
    if (outcome.evicted != no_line && level_.find(outcome.evicted) == nullptr) {
      const std::uint64_t address = outcome.evicted * spec_.line;
      const std::string text = cat(hex(address), outcome.wrote_back ? " written back" : " evicted");
      const Rect box = strip.cut_right(std::min(strip.w / 2, text_width(text, 11) + 14));
      const bool fits = text_width(text, 11) + 4 <= box.w;
      canvas_.box(box)
          .id(line_id, outcome.evicted)
          .stroke(Role::bad)
          .dashed()
          .at(address, spec_.line)
          .label(fits ? text : hex(address) + " out", 11, Role::muted);
    }
    if (outcome.hit()) {
      canvas_.text({strip.x, strip.centre().y}, "hit: the line was already here",
                   {.size = 11, .ink = Role::good});
      return;
    }
    constexpr std::array names{"", "compulsory ", "capacity ", "conflict "};
    const bool from_memory = outcome.level == cache_.levels().size();
    draw_miss_mark(canvas_, strip.cut_left(12).centre());
    const std::string miss = cat(names[static_cast<std::size_t>(outcome.miss_class)], "miss");
    const std::string from =
        cat(miss, ", from ", from_memory ? "RAM" : cat("L", outcome.level + 1));
    std::string text = cat(from, ": ", cache_.latency(outcome.level), " model cycles");
    for (const std::string& shorter : {from, miss}) {
      if (text_width(text, 11) + 8 > strip.w) text = shorter;
    }
    canvas_.text({strip.x + 4, strip.centre().y}, text,
                 {.size = 11, .ink = Role::bad, .most_width = strip.w - 6});
  }

  [[nodiscard]] std::uint32_t set_at(std::uint64_t address) const {
    return level_.set_of(level_.line_of(address));
  }
  // That of the access which the pane explains, if there is one.
  [[nodiscard]] std::uint32_t focus_set() const {
    return set_at(shown_ != nullptr ? shown_->address : focus_address(run_, map_, canvas_.view()));
  }

  // Every set if they fit, in up to four columns; else all of them small and those in use large.
  void draw_sets() {
    const std::uint32_t sets = spec_.sets();
    const float set_width = set_label_width + static_cast<float>(spec_.ways) * 22;
    for (std::uint32_t columns = 1; columns <= std::min(4U, fitting(area_.w, set_width));
         columns *= 2) {
      const std::uint32_t rows = (sets + columns - 1) / columns;
      if (rows > fitting(area_.h, 17)) continue;
      const float pitch = std::min(tallest_set, std::floor(area_.h / static_cast<float>(rows)));
      const float width = (area_.w + 10) / static_cast<float>(columns);
      for (std::uint32_t set = 0; set < sets; ++set) {
        const std::uint32_t column = set / rows;
        draw_set(set, {area_.x + static_cast<float>(column) * width,
                       area_.y + static_cast<float>(set % rows) * pitch, width - 10, pitch - 3});
      }
      return;
    }
    if (area_.h >= 50) draw_all_sets(area_.cut_top(std::min(area_.h - 26, 30 + area_.h / 4)));
    const std::uint32_t rows = std::min(sets, fitting(area_.h, 24));
    const Range page = Range::page(sets, rows, focus_set());
    std::vector<std::uint32_t> listed(rows);
    std::iota(listed.begin(), listed.end(), page.first);
    // The pinned bytes' set takes the place of a neighbour.
    const std::uint32_t pinned = set_at(canvas_.view().pin);
    if (canvas_.view().pin_size > 0 && rows > 1 && !page.has(pinned)) {
      listed.erase(listed.back() == focus_set() ? listed.begin() : listed.end() - 1);
      listed.insert(pinned < page.first ? listed.begin() : listed.end(), pinned);
    }
    for (std::uint32_t row = 0; row < rows; ++row) {
      draw_set(listed[row], {area_.x, area_.y + static_cast<float>(row) * 24, area_.w, 21});
    }
  }

  void draw_all_sets(Rect rect) {
    rect.h -= 6;
    const Rect label = rect.cut_left(set_label_width);
    canvas_.text({label.x, label.y + 7}, compact(spec_.sets()), {.size = 11, .mono = true});
    if (label.h >= 26) canvas_.text({label.x, label.y + 21}, "sets", {.size = 11, .mono = true});
    const std::uint32_t columns = std::min(spec_.sets(), 1024U);
    const std::uint32_t rows = std::min(spec_.ways, 32U);
    const std::span<Texel> texels = canvas_.raster(rect, columns, rows);
    for (std::uint32_t column = 0; column < columns; ++column) {
      const auto set = static_cast<std::uint32_t>(std::uint64_t{column} * spec_.sets() / columns);
      for (std::uint32_t row = 0; row < rows; ++row) {
        const Way& way = level_.set(set)[row];
        const auto alpha = static_cast<std::uint8_t>(70 + 185 * way.bytes_used() / spec_.line);
        texels[row * columns + column] =
            way.valid() ? Texel{role_of(way), alpha} : Texel{Role::surface, 255};
      }
    }
    const float width = rect.w / static_cast<float>(spec_.sets());
    const Rect marker{rect.x + static_cast<float>(focus_set()) * width, rect.y, width, rect.h};
    if (shown_ != nullptr) canvas_.box(marker.inset(-1.5F)).radius(2).stroke(Role::accent, 1.5F);
  }

  // That of the first field used.
  [[nodiscard]] Role role_of(const Way& way) const {
    std::uint32_t byte = 0;
    while (byte + 1 < spec_.line && !way.is_used(byte)) ++byte;
    return map_.role_of(map_.locate(way.line * spec_.line + byte)).role;
  }

  void draw_set(std::uint32_t set, Rect row) {
    const bool active = shown_ != nullptr && set_at(shown_->address) == set;
    const Rect label = row.cut_left(set_label_width);
    canvas_.text({label.x, label.centre().y}, set < 100 ? cat("set ", set) : cat(set),
                 {11, active ? Role::accent : Role::muted, Align::left, true});
    const float pitch = (row.w + 3) / static_cast<float>(spec_.ways);
    const float width = pitch > 12 ? pitch - 3 : pitch * 0.8F;
    for (const Way& way : level_.set(set)) {
      const Rect rect{row.cut_left(pitch).x, row.y, width, row.h};
      canvas_.box(rect).fill(Role::surface);
      if (way.valid()) draw_line(way, rect);
    }
  }

  void draw_line(const Way& way, Rect rect) {
    const std::uint64_t address = way.line * spec_.line;
    const bool current = shown_ != nullptr && level_.line_of(shown_->address) == way.line;
    const bool arriving = std::ranges::any_of(run_.step().accesses,
                                              [&](const Access& access) {
                                                return !access.outcome.hit() &&
                                                       level_.line_of(access.address) == way.line;
                                              }) ||
                          (way.prefetched && way.bytes_used() == 0);
    const Point door{door_.x + rect.w / 2, door_.centre().y};
    // Runs of used bytes, each in its field's colour, where they lie in the line.
    const float scale = (rect.w - 2) / static_cast<float>(spec_.line);
    for (std::uint32_t byte = 0; rect.w >= 12 && byte < spec_.line;) {
      const std::uint32_t first = byte++;
      if (!way.is_used(first)) continue;
      const Cell cell = map_.locate(address + first);
      while (byte < spec_.line && way.is_used(byte) && address + byte < cell.end()) ++byte;
      const Rect run{rect.x + 1 + static_cast<float>(first) * scale, rect.y + 1,
                     static_cast<float>(byte - first) * scale, rect.h - 2};
      Shape shape = canvas_.box(run).radius(0).fill(map_.role_of(cell).role, 0.45F);
      shape.id(usage_id, address + first);
      if (arriving) shape.via({run.centre().x - rect.centre().x + door.x, door.y});
    }
    Shape shape = canvas_.box(rect).id(line_id, way.line).at(address, spec_.line).mono();
    shape.radius(3).stroke(Role::muted, 1, 0.7F);
    if (rect.w < 12) shape.fill(role_of(way), 0.6F);
    // The lines of one set differ in their tags, and their addresses end alike.
    const std::string tag = hex(way.line / spec_.sets(), 2).substr(2);
    for (const std::string& name :
         {hex(address), "tag 0x" + tag, "…" + tag.substr(tag.size() - 2)}) {
      if (text_width(name, 11, true) + 4 > rect.w) continue;
      shape.label(name, 11);
      break;
    }
    if (way.prefetched && way.bytes_used() == 0) shape.dashed();
    if (way.dirty && rect.w >= 20 && rect.h >= 14) {
      const Point corner{rect.right() - 1, rect.y + 1};
      canvas_.polygon({corner, {corner.x, corner.y + 6}, {corner.x - 6, corner.y}})
          .fill(Role::ink)
          .tip("changed: it will be written back");
    }
    if (current) shape.current();
    if (arriving) shape.via(door);
  }

  Canvas& canvas_;
  const Run& run_;
  const Cache& cache_;
  const CacheLevel& level_;
  const LevelSpec& spec_;
  MemoryMap map_;
  Rect area_;
  Rect door_;
  const Access* shown_ = nullptr;
};

}  // namespace

void draw_cache_pane(Canvas& canvas, const Run& run, std::string_view scope) {
  CachePane(canvas, run).draw(scope);
}

}  // namespace cachewalk
