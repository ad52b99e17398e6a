// The table as a whole: a map of all its slots, and the spread of its probe lengths.
#include <algorithm>

#include "draw/legend.hpp"
#include "draw/split.hpp"
#include "draw/stats.hpp"
#include "scenes/robin_hood/table_view.hpp"

namespace cachewalk::hash_scene {
namespace {

constexpr float figures_height = 48;
// Beyond Robin Hood's longest probes in a nearly full table, so that far worse ones stand out.
constexpr int darkest_length = 42;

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
  const int length = std::min(sum / keys, darkest_length);
  return {length_role, static_cast<std::uint8_t>(45 + 210 * length / darkest_length)};
}

std::vector<LegendItem> legend_of(const TableView& table, bool wide) {
  using Mark = LegendItem::Mark;
  std::vector<LegendItem> legend{{"key", key_role}, {"key in hand", Role::accent}};
  if (table.chained()) {
    legend.push_back({"pointer", link_role, Mark::line});
  } else {
    legend.push_back({wide ? "probe length: slots from home" : "probe length", length_role});
  }
  if (table.probing != Probing::robin_hood && !table.chained()) {
    legend.push_back({"tombstone", Role::muted, Mark::hatched});
  }
  return legend;
}

}  // namespace

OverviewOptions map_of(const TableView& table) {
  return {
      .dot = [&table](std::uint32_t first,
                      std::uint32_t end) { return texel_of(table, first, end); },
      .noun = "bucket",
      .key = "darker pink is further from home",
      .address =
          table.chained() ? address_of(table.heads.data()) : address_of(table.entries.data()),
      .bytes_each = static_cast<std::uint32_t>(table.chained() ? sizeof(Node*) : sizeof(Entry))};
}

Share footer_share(const Canvas& canvas, const TableView& table) {
  const Rect pane = canvas.area();
  if (!canvas.shows_counts()) return optional(legend_room(canvas, is_narrow(pane) ? 2 : 1));
  if (is_tall(pane)) return optional(legend_height + 2 * figures_height);
  // The old array takes the figures' room while there is one.
  const float figures = table.rehashing() ? 0 : figures_height;
  return optional(legend_height + figures + (is_narrow(pane) ? legend_room(canvas) : 0));
}

// The histogram stands beside the legend and the figures, or in a narrow pane over the legend.
void draw_footer(Canvas& canvas, Rect area, const TableView& table) {
  const bool narrow = is_narrow(area);
  const std::vector<LegendItem> legend = legend_of(table, !narrow);
  if (area.h < legend_height + figures_height) return draw_legend(canvas, area, legend);
  if (narrow) draw_legend(canvas, area, legend);
  const std::vector<std::uint32_t> counts = table.probe_lengths();
  const float wanted = std::max(130.0F, 30 * static_cast<float>(counts.size()));
  auto [figures, chart] =
      split_across(area, {grow(), exactly(std::min(wanted, area.w * 0.44F))}, 20);
  draw_histogram(canvas, chart, "keys by probe length", counts, length_role);
  if (!narrow) draw_legend(canvas, figures, legend);
  const LengthSummary lengths(counts);
  draw_stats(canvas, figures.cut_bottom(42),
             {{grouped(lengths.longest), "longest", length_role},
              {fixed(lengths.mean, 1), "mean", length_role},
              {fixed(lengths.variance, 1), "variance", length_role},
              {compact(TracingProbe::counted(HashCounter::probes)), "probes so far"}});
}

}  // namespace cachewalk::hash_scene
