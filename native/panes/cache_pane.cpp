// The cache pane: each level's sets and ways, the way this step's line took, and the counts.
#include <algorithm>
#include <array>
#include <cmath>

#include "draw/looks.hpp"
#include "draw/paragraph.hpp"
#include "draw/split.hpp"
#include "draw/stats.hpp"
#include "engine/cache_spec.hpp"
#include "panes/cache_sets.hpp"
#include "panes/panes.hpp"

namespace cachewalk {
namespace {

constexpr float door_height = 26;
constexpr float title_height = 15;
constexpr float least_wordy_width = 340;    // under this, labels are shortened
constexpr float least_address_height = 60;  // besides the levels' least

class CachePane {
 public:
  CachePane(Canvas& canvas, const Run& run)
      : canvas_(canvas),
        run_(run),
        cache_(run.cache()),
        level_(cache_.first()),
        spec_(level_.spec()),
        map_(scene_of(run), run.description()),
        area_(canvas.area()),
        shown_(explained_access(run.step())) {}

  void draw(std::string_view scope) {
    canvas_.note(summary());
    if (!scope.empty()) {
      draw_paragraph(canvas_, area_, scope, {.size = 11});
      area_.cut_top(3);
    }
    if (canvas_.shows_counts()) draw_counts();
    if (area_.h >= least_address_height + least_height() && canvas_.shows(Extra::addresses)) {
      draw_address(area_.cut_top(30));
    }
    draw_levels();
  }

 private:
  [[nodiscard]] float level_count() const { return static_cast<float>(cache_.levels().size()); }
  // Of a row for each level, and the door.
  [[nodiscard]] float least_height() const { return level_count() * 24 + door_height; }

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
    std::vector<std::string> lines;
    if (run_.cache_spec().write_through || !run_.cache_spec().write_allocate) {
      lines.push_back(
          cat(run_.cache_spec().write_through ? "write-through: " : "no-write-allocate: ",
              compact(cache_.memory_writes()), " to RAM"));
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
    while (!lines.empty() &&
           area_.h < 134 + 60 * (level_count() - 1) + 24 * static_cast<float>(lines.size()))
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
    if (shown_ == nullptr && canvas_.shows_details()) {
      canvas_.text({row.x, row.centre().y}, "This step touches no memory.", {.size = 11});
    }
    if (shown_ == nullptr) return;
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
  void draw_door(Rect strip) {
    if (shown_ == nullptr) return;
    const Outcome& outcome = shown_->outcome;
    if (outcome.evicted != no_line && level_.find(outcome.evicted) == nullptr) {
      const std::uint64_t address = outcome.evicted * spec_.line;
      const std::string name = canvas_.shows(Extra::addresses) ? hex(address) : "a line";
      const std::string text = cat(name, outcome.wrote_back ? " written back" : " evicted");
      const Rect box = strip.cut_right(std::min(strip.w / 2, text_width(text, 11) + 14));
      const bool fits = text_width(text, 11) + 4 <= box.w;
      canvas_.box(box)
          .id(CacheSets::line_id, outcome.evicted)
          .stroke(Role::bad)
          .dashed()
          .at(address, spec_.line)
          .label(fits ? text : name + " out", 11, Role::muted);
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
    const std::string from = cat(miss, outcome.bypassed ? ", written to " : ", from ",
                                 from_memory ? "RAM" : cat("L", outcome.level + 1));
    std::string text = cat(from, ": ", cache_.latency(outcome.level), " model cycles");
    for (const std::string& shorter : {from, miss}) {
      if (text_width(text, 11) + 8 > strip.w) text = shorter;
    }
    canvas_.text({strip.x + 4, strip.centre().y}, text,
                 {.size = 11, .ink = Role::bad, .most_width = strip.w - 6});
  }

  // Takes its room off the top of the level's, or where that is low, off the left.
  void draw_title(Rect& room, std::size_t depth) {
    const CacheLevel& level = cache_.levels()[depth];
    const bool above = room.h >= title_height + 20;
    const Rect place = above ? room.cut_top(title_height) : room.cut_left(22);
    const float y = place.y + (above ? 6 : place.h / 2 - 1.5F);
    canvas_.text({place.x, y}, cat("L", depth + 1), {.size = 11, .ink = Role::ink, .strong = true});
    if (!above || !canvas_.shows(Extra::counts)) return;
    canvas_.text({place.x + 22, y},
                 cat(byte_size(level.spec().size), " · ", compact(level.counts.hits()),
                     level.counts.hits() == 1 ? " hit · " : " hits · ",
                     compact(level.counts.misses), level.counts.misses == 1 ? " miss" : " misses"),
                 {.size = 11});
  }

  // From the door upwards, so that each level knows where the line came from.
  void draw_levels() {
    const std::size_t count = cache_.levels().size();
    const float title = count > 1 ? title_height : 0;
    std::array<Share, 4> shares{};
    for (std::size_t depth = 0; depth < count; ++depth) {
      const auto sets = static_cast<float>(cache_.levels()[depth].spec().sets());
      shares[depth] = grow(CacheSets::lowest_set, title + sets * CacheSets::tallest_set + 4)
                          .weighted(std::sqrt(std::min(sets, 8.0F)));
    }
    shares[count] = exactly(door_height);
    std::array<Rect, 4> rooms;
    split_into(std::span(rooms).first(count + 1), area_, shares.data(), Direction::down, 0);
    Rect door = rooms[count];
    door.cut_top(4);
    draw_door(door);

    const bool fetched = shown_ != nullptr && shown_->outcome.fetched();
    Rect below{door.x + CacheSets::label_width, door.y, 60, door.h};
    Point origin = below.centre();
    for (std::size_t depth = count; depth-- > 0;) {
      if (count > 1) draw_title(rooms[depth], depth);
      const Rect line = CacheSets(canvas_, run_, map_, depth, origin).draw(rooms[depth]);
      if (!fetched || line.empty() || count == 1) continue;
      if (depth < shown_->outcome.level) {
        canvas_.arrow(below.top_centre(), line.bottom_centre(), Role::accent);
      } else {
        origin = line.centre();
      }
      below = line;
    }
  }

  Canvas& canvas_;
  const Run& run_;
  const Cache& cache_;
  const CacheLevel& level_;
  const LevelSpec& spec_;
  MemoryMap map_;
  Rect area_;
  const Access* shown_;
};

}  // namespace

void draw_cache_pane(Canvas& canvas, const Run& run, std::string_view scope) {
  canvas.offer_table();
  canvas.view().tabular ? draw_cache_table(canvas, run) : CachePane(canvas, run).draw(scope);
}

}  // namespace cachewalk
