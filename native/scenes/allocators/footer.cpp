// Under the strips: the legend, and either the allocator's figures or the order of objects' lives.
#include "draw/legend.hpp"
#include "draw/split.hpp"
#include "draw/stats.hpp"
#include "scenes/allocators/strip.hpp"

namespace cachewalk::allocator_scene {
namespace {

constexpr float least_strip_height = 64;

void draw_key(Canvas& canvas, Rect& area, const Machine& machine,
              const std::vector<Strip>& strips) {
  using Mark = LegendItem::Mark;
  const auto has = [&strips](auto test) {
    return std::ranges::any_of(
        strips, [&](const Strip& strip) { return std::ranges::any_of(strip.segments, test); });
  };
  std::vector<LegendItem> items{{"block", block_role}, {"free", Role::muted, Mark::dashed}};
  if (has([](const Segment& it) {
        return it.record != nullptr && it.record->content < Content::bytes;
      })) {
    items.push_back({"object", variable_role});
  }
  if (machine.heap_in_use) items.push_back({"header", header_role, Mark::solid});
  if (has([](const Segment& it) { return it.kind == Segment::Kind::padding; })) {
    items.push_back({"padding", Role::muted, Mark::hatched});
  }
  if (has([](const Segment& it) { return it.next_free != null_address; })) {
    items.push_back({"free list", link_role, Mark::line});
  }
  if (leaked_bytes(machine) > 0) items.push_back({"leaked", Role::bad, Mark::hatched});
  draw_legend(canvas, area, items);
}

void draw_usage(Canvas& canvas, Rect& area, const Usage& usage) {
  const std::uint64_t failures = Runtime::counted(AllocatorCounter::failures);
  draw_stats(canvas, area.cut_bottom(44).moved(0, 4),
             {{cat(grouped(usage.free), " B"), "free in total"},
              {cat(grouped(usage.largest), " B"), "largest piece"},
              {cat(grouped(usage.overhead), " B"), "overhead"},
              {compact(failures), "failed", failures > 0 ? Role::bad : Role::ink}});
}

// The latest of each list, as many as fit.
void draw_lifetimes(Canvas& canvas, Rect& area, const Machine& machine) {
  Rect rows = area.cut_bottom(38);
  for (const auto* list : {&machine.built, &machine.destroyed}) {
    Rect row = rows.cut_top(19);
    const float y = row.centre().y;
    canvas.text({row.cut_left(66).x, y}, list == &machine.built ? "built" : "destroyed",
                {.size = 11});
    std::string text;
    for (auto name = list->rbegin(); name != list->rend(); ++name) {
      const std::string longer = cat(name->data(), text.empty() ? "" : " → ", text);
      if (text_width(longer, 12, true) > row.w - 16 && !text.empty()) {
        text = "… " + text;
        break;
      }
      text = longer;
    }
    canvas.text({row.x, y}, text, {.size = 12, .ink = Role::ink, .mono = true});
  }
}

}  // namespace

void draw_footer(Canvas& canvas, Rect& area, const Machine& machine,
                 const std::vector<Strip>& strips) {
  const Share needed = grow(least_strip_height * static_cast<float>(strips.size()));
  const auto [rest, figures, key] =
      split(area, {needed, optional(40), optional(30).when(!is_low(area))});
  if (figures.empty()) return;
  if (!key.empty()) draw_key(canvas, area, machine, strips);
  if (!machine.built.empty()) return draw_lifetimes(canvas, area, machine);
  if (canvas.shows_counts()) draw_usage(canvas, area, usage_of(machine, machine.kind));
}

}  // namespace cachewalk::allocator_scene
