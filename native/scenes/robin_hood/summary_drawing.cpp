// The table as a whole: a map of all its slots, and the spread of its probe lengths.
#include <algorithm>

#include "draw/widgets.hpp"
#include "scenes/robin_hood/table_view.hpp"

namespace cachewalk::hash_scene {
namespace {

// Clear of the ids of the slots' drawing.
constexpr std::uint32_t ring_id = 32;

// Goes by the mean probe length of the keys in slots `begin` to `end`.
Texel texel_of(const TableView& table, std::uint32_t begin, std::uint32_t end) {
  int keys = 0;
  int sum = 0;
  for (std::uint32_t slot = begin; slot < end; ++slot) {
    const int length = table.length_at(slot);
    keys += length >= 0 ? 1 : 0;
    sum += std::max(length, 0);
  }
  if (keys == 0) return {Role::surface, 255};
  if (sum < keys) return {key_role, 110};
  return {length_role, static_cast<std::uint8_t>(std::min(255, 70 + 26 * (sum / keys)))};
}

std::vector<LegendItem> legend_of(const TableView& table, bool wide) {
  using Mark = LegendItem::Mark;
  std::vector<LegendItem> legend{{"key", key_role}, {"key in hand", Role::accent}};
  if (table.chained()) {
    legend.push_back({"pointer", link_role, Mark::line});
  } else {
    legend.push_back(
        {wide ? "probe length: steps from home" : "probe length", length_role, Mark::solid});
  }
  if (table.probing != Probing::robin_hood && !table.chained()) {
    legend.push_back({"tombstone", Role::muted, Mark::hatched});
  }
  return legend;
}

}  // namespace

void draw_map(Canvas& canvas, Rect rect, const TableView& table,
              std::optional<std::uint32_t> slot) {
  const std::uint32_t count = table.count();
  std::uint32_t each = 1;
  float pixels = 14;
  const Rect title = rect.cut_top(rect.h >= 44 ? 21 : 3);
  const auto fits = [&] {
    return fitting(rect.w, pixels) * fitting(rect.h - 4, pixels) * each >= count;
  };
  while (!fits() && pixels > 2) --pixels;
  while (!fits()) ++each;
  const std::uint32_t columns = fitting(rect.w, pixels);
  const std::uint32_t rows = (count + columns * each - 1) / (columns * each);
  const Rect frame{rect.x, rect.y, static_cast<float>(columns) * pixels,
                   static_cast<float>(rows) * pixels};
  const std::uint64_t address =
      table.chained() ? address_of(table.heads.data()) : address_of(table.entries.data());
  const auto bytes = static_cast<std::uint32_t>(table.chained() ? sizeof(void*) : sizeof(Entry));
  const std::span<Texel> texels = canvas.raster(frame, columns, rows, address, bytes * each);
  for (std::uint32_t first = 0; first < count; first += each) {
    texels[first / each] = texel_of(table, first, std::min(first + each, count));
  }
  if (title.h > 14) {
    canvas.text({title.x, title.y + 7},
                cat("all buckets", each > 1 ? cat(", ", each, " to a dot") : "", ": pink is ",
                    rect.w >= 300 ? "away from home" : "displaced"),
                {.size = 11});
  }
  if (!slot) return;
  const std::uint32_t texel = *slot / each;
  const std::uint32_t row = texel / columns;
  const Point centre{frame.x + (static_cast<float>(texel % columns) + 0.5F) * pixels,
                     frame.y + (static_cast<float>(row) + 0.5F) * pixels};
  canvas.circle(centre, std::max(6.0F, pixels * 0.7F)).current().id(ring_id);
}

void draw_footer(Canvas& canvas, Rect& area, const TableView& table) {
  const bool wide = area.w >= 520;
  const std::vector<LegendItem> legend = legend_of(table, wide);
  // The old array takes the histogram's room while there is one.
  if (table.rehashing() && area.h < 330) return draw_legend(canvas, area, legend);
  if (!wide) draw_legend(canvas, area, legend);
  Rect footer = area.cut_bottom(area.h >= 330 ? 96 : 68);
  area.h -= 4;
  const std::vector<std::uint32_t> counts = table.probe_lengths();
  const float needed = std::max(130.0F, 30 * static_cast<float>(counts.size()));
  const Rect chart = footer.cut_right(std::min(needed, footer.w * (wide ? 0.36F : 0.48F)));
  draw_histogram(canvas, chart, "keys by probe length", counts, length_role);
  footer.w -= 20;
  if (wide) draw_legend(canvas, footer, legend);
  if (footer.h < 40) return;
  const LengthSummary lengths(counts);
  draw_stats(canvas, footer.cut_bottom(42),
             {{grouped(lengths.longest), "longest", length_role},
              {fixed(lengths.mean, 1), "mean", length_role},
              {fixed(lengths.variance, 1), "variance", length_role},
              {compact(TracingProbe::counted(HashCounter::probes)), "probes so far"}});
}

}  // namespace cachewalk::hash_scene
