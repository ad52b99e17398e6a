// The container's picture: shares out the pane, and adds what is the same for every kind. That is
// the held pointer, iterator and index, the elements' names, and a map of their addresses.
#include <algorithm>
#include <cmath>

#include "draw/legend.hpp"
#include "draw/split.hpp"
#include "draw/stats.hpp"
#include "engine/rounding.hpp"
#include "scenes/containers/picture.hpp"

namespace cachewalk::container_scene {
namespace {

constexpr float least_height_for_figures = 270;
constexpr float least_height_for_names = 110;

Role role_of(Verdict verdict) { return verdict == Verdict::valid ? Role::good : Role::bad; }

std::string finding(const Lead<Item>& lead, bool index) {
  if (lead.verdict == Verdict::nothing) return index ? "✗ past end" : "✗ dangling";
  if (lead.verdict == Verdict::lucky) return "✗ invalid";
  return cat(lead.verdict == Verdict::valid ? "✓" : "✗", " finds ", lead.element->value);
}

// An iterator or an index of a vector of pointers leads to a slot, not to the element.
const void* target_of(const Contents& contents, std::size_t way) {
  const Item* const element = contents.held->leads[way].element;
  if (way == 0) return contents.held->pointer;
  if (contents.pointers == nullptr || element == nullptr) return element;
  for (const std::span<Item*> buffer :
       {contents.pointers->buffer(), contents.pointers->old_buffer()}) {
    for (Item* const& slot : buffer) {
      if (contents.pointers->peek(&slot) != nullptr && slot == element) return &slot;
    }
  }
  return nullptr;
}

void draw_handles(Picture& picture, Rect strip) {
  Canvas& canvas = picture.canvas;
  const Held& held = *picture.contents.held;
  if (!is_narrow(strip)) {
    canvas.text({strip.x, strip.y + 16}, cat("held, all for ", held.value, ":"), {.size = 11});
    strip.cut_left(margin_width);
  }
  const std::array<std::string, 3> names{"pointer", "iterator", cat("index ", held.index)};
  constexpr std::array events{"use-pointer", "use-iterator", "use-index"};
  for (const auto [way, rect] :
       Cells(canvas, strip.cut_top(card_height), strip_of(3, 1, 132, card_height))) {
    const Role role = role_of(held.leads[way].verdict);
    const float width = picture.step.is(events[way]) ? 2.5F : 1.25F;
    draw_card(canvas, rect, {names[way], finding(held.leads[way], way == 2), role, way + 1})
        .stroke(role, width)
        .click("use");
    if (const std::optional<Rect> to = picture.place_of(target_of(picture.contents, way))) {
      draw_link(canvas, rect, *to, {.role = role, .width = width}).id(tag_id, 2 + way);
    }
  }
}

// The blocks that the elements on show own, from left to right by address.
void draw_names(Picture& picture, Rect strip) {
  Canvas& canvas = picture.canvas;
  std::vector<Picture::Place> owners = picture.shown;
  if (picture.step.is_any({"move-name", "copy-name"})) {
    const auto* const source = picture.step.value<const Item*>(2);
    if (const std::optional<Rect> left = picture.place_of(source)) {
      canvas.box(*left).fill(value_role, 0.07F).mono().label(source->value, 16, Role::muted);
      if (source->name != nullptr) owners.push_back({source, *left});
    }
  }
  if (owners.size() > fitting(strip.w, 18)) return;
  const Cells cells(canvas, strip, strip_of(owners.size() + 1, 1, 76, 18));
  const bool fresh_name = picture.step.is("copy-name") && picture.subject != nullptr;
  for (const Picture::Place& owner : owners) {
    const char* const name = owner.item->name;
    const auto before = [name](const Picture::Place& other) { return other.item->name < name; };
    const Rect box = cells.at(static_cast<std::uint32_t>(std::ranges::count_if(owners, before)));
    const std::uint64_t identity = address_of(name) * 131 + owner.item->id;
    Shape shape = draw_tile(canvas, box, name_role).at_bytes(name, Item::name_size);
    shape.id(name_id, identity).tip(cat("the name ", name));
    shape.label(text_width(name, 11, true) + 4 <= box.w ? name : name + 5, 11);
    if (fresh_name && name == picture.subject->name) shape.current();
    draw_link(canvas, owner.rect, box, {.role = name_role, .width = 1, .identity = identity});
  }
}

// The elements to scale along their addresses, with an arc from each to the next in order.
void draw_addresses(Picture& picture, Rect strip) {
  constexpr std::size_t most_boxes = 160;
  constexpr std::size_t most_arcs = 20;
  Canvas& canvas = picture.canvas;
  const std::vector<const Item*>& items = picture.contents.items;
  const std::uint64_t line = tracer->state.cache.line_size();
  const auto [lowest, highest] = std::ranges::minmax(items);
  const std::uint64_t begin = address_of(lowest) / line * line;
  const std::uint64_t lines =
      std::max<std::uint64_t>(divided_up(address_of(highest + 1) - begin, line), 4);
  const Rect title = strip.cut_bottom(15);
  const Rect bar = strip.cut_bottom(strip.h >= 48 ? 20 : 13);
  const float scale = bar.w / static_cast<float>(lines * line);
  const float line_width = scale * static_cast<float>(line);
  const auto x_of = [&](const Item* item) {
    return bar.x + static_cast<float>(address_of(item) - begin) * scale;
  };
  std::vector<std::uint8_t> occupied(static_cast<std::size_t>(lines));
  for (const Item* item : items) {
    for (const std::uint64_t byte : {address_of(item), address_of(item + 1) - 1}) {
      occupied[static_cast<std::size_t>((byte - begin) / line)] = 1;
    }
  }
  const auto taken = static_cast<std::uint64_t>(std::ranges::count(occupied, 1));
  const std::string where = cat("in memory: on ", counted(taken, "cache line"));
  const std::string whole = where + ". The arcs show the path of a loop.";
  canvas.text({title.x, title.y + 10}, text_width(whole, 11) <= title.w ? whole : where,
              {.size = 11});
  for (std::uint64_t i = 0; i < lines && line_width >= 6; ++i) {
    canvas.box({bar.x + static_cast<float>(i) * line_width, bar.y, line_width - 1.5F, bar.h})
        .radius(2)
        .fill(Role::line, 0.55F)
        .at(begin + i * line, line);
  }
  if (line_width < 6) canvas.box(bar).radius(2).fill(Role::line, 0.55F);
  const float width = std::max(1.5F, scale * sizeof(Item) - 1);
  if (items.size() > most_boxes) {
    const std::uint32_t columns = fitting(bar.w, 1);
    const std::span<Texel> texels = canvas.raster(bar, columns, 1);
    for (const Item* item : items) {
      texels[std::min(columns - 1, static_cast<std::uint32_t>(x_of(item) - bar.x))] = {value_role,
                                                                                       130};
    }
  }
  for (const Item* item : items) {
    if (items.size() > most_boxes && item != picture.subject) continue;
    Shape mark = canvas.box({x_of(item), bar.y, width, bar.h}).radius(2).at(item).mono();
    mark.fill(item == picture.subject ? Role::accent : value_role, 0.5F).id(mark_id, item->id);
    if (picture.narrowest - 8 < width) mark.label(item->value, 11);
  }
  std::size_t last = std::min(items.size() - 1, most_arcs);
  if (picture.subject != nullptr && (picture.step.is("visit") || items.size() > most_arcs)) {
    last = static_cast<std::size_t>(std::ranges::find(items, picture.subject) - items.begin());
    if (!picture.step.is("visit")) last = std::max(last, most_arcs);
  }
  for (std::size_t i = last - std::min(last, most_arcs) + 1; i <= last; ++i) {
    const Point from{x_of(items[i - 1]) + width / 2, bar.y - 1};
    const Point to{x_of(items[i]) + width / 2, bar.y - 1};
    const float bow = std::min(strip.h - 5, 3 + std::fabs(to.x - from.x) * 0.14F);
    const bool current = items[i] == picture.subject && picture.step.is("visit");
    Shape arc = current ? canvas.arrow(from, to, Role::accent, 2)
                        : canvas.line(from, to).stroke(Role::muted, 1, 0.7F);
    arc.bend(std::copysign(bow, to.x - from.x)).id(jump_id, items[i]->id);
  }
}

void draw_footer(Canvas& canvas, const Contents& contents, Rect& area) {
  using Mark = LegendItem::Mark;
  std::vector<LegendItem> legend{{"element", value_role}};
  if (contents.kind == Kind::tree) legend = {{"red (round)", Role::bad}, {"black", Role::field7}};
  if (contents.kind != Kind::tree && contents.kind != Kind::list) {
    legend.push_back({"unused slot", Role::line, Mark::outline});
  }
  legend.push_back({"pointer", link_role, Mark::line});
  const bool named = contents.element != ElementKind::plain;
  if (named && contents.kind != Kind::tree) legend.push_back({"its name, on the heap", name_role});
  if (is_narrow(area) || area.h < least_height_for_figures || !canvas.shows_counts())
    return draw_legend(canvas, area, legend);

  const auto stat = [](ContainerCounter counter, const char* label) {
    return Stat{compact(tally(counter)), label};
  };
  std::vector<Stat> stats{stat(ContainerCounter::allocations, "allocations")};
  stats.push_back(contents.kind == Kind::tree ? stat(ContainerCounter::rotations, "rotations")
                                              : stat(ContainerCounter::moves, "moves"));
  stats.push_back(named ? stat(ContainerCounter::copies, "names copied")
                        : stat(ContainerCounter::comparisons, "comparisons"));
  Rect footer = area.cut_bottom(46);
  draw_stats(canvas, footer.cut_right(270).moved(0, 6), stats);
  draw_legend(canvas, footer, legend);
}

std::string summary(const Picture& picture) {
  const Contents& contents = picture.contents;
  const std::string size = counted(contents.items.size(), "element");
  const std::size_t shown = picture.shown.size();
  if (shown < contents.items.size()) return cat(shown, " of ", size, " shown");
  if (contents.array != nullptr)
    return cat(size, " · room for ", grouped(contents.array->buffer().size()));
  return size;
}

float narrowest_cell(const Contents& contents) {
  std::int32_t low = 0;
  std::int32_t high = 10;
  for (const Item* item : contents.items) {
    low = std::min(low, item->value);
    high = std::max(high, item->value);
  }
  return std::max(text_width(cat(low), 11, true), text_width(cat(high), 11, true)) + 10;
}

void mark_subject(Picture& picture) {
  const Step& step = picture.step;
  const std::optional<Rect> place = picture.place_of(step.value<const void*>(1));
  if (!place || step.is("grow")) return;
  Role role = step.is("found") ? Role::good : Role::accent;
  if (step.is("skip")) role = Role::bad;
  if (std::string_view(step.event.name).starts_with("use-")) role = role_of(step.value<Verdict>(2));
  draw_cursor(picture.canvas, *place, role);
  if (place->h < 34 || !step.is_any({"test", "skip", "resume"})) return;
  const Rect tag{place->centre().x - 11, std::max(0.0F, place->y - 9), 22, 15};
  picture.canvas.box(tag).radius(4).fill(role).id(tag_id).mono().label("it", 11, Role::paper);
}

void draw_fault(Canvas& canvas, Rect strip, Kind kind) {
  const bool nodes = kind == Kind::tree || kind == Kind::list;
  canvas.box({strip.x, strip.y, std::min(strip.w, 240.0F), 22})
      .tile(Role::bad)
      .id(tag_id)
      .strong()
      .label(nodes ? "✗ it points at a freed node" : "✗ it points at no element", 12);
}

// What the container needs for its second row or its depth, before the addresses get any room.
float least_height(const Contents& contents, const Step& step) {
  if (contents.kind == Kind::tree) return 280;
  if (contents.kind == Kind::pointers && !step.is("visit")) return 168;
  return contents.array != nullptr && !contents.array->old_buffer().empty() ? 138 : 76;
}

}  // namespace

void draw_container(Canvas& canvas, const Contents& contents, const Step& step) {
  Picture picture{canvas, contents, step, contents.subject(step), narrowest_cell(contents)};
  Rect area = canvas.area();
  if (!is_low(area.inset(0, legend_height))) draw_footer(canvas, contents, area);
  const Rect handles = area.cut_top(contents.held ? std::clamp(area.h * 0.26F, 42.0F, 58.0F) : 0);
  if (step.is("stale-iterator")) draw_fault(canvas, area.cut_top(26), contents.kind);
  const bool named = contents.element != ElementKind::plain && area.h >= least_height_for_names &&
                     contents.kind != Kind::tree && contents.kind != Kind::pointers;
  const auto [body, addresses] = split(
      area, {grow(least_height(contents, step)), optional(52, 110).weighted(0.4F).when(!named)});

  const Rect names = draw_kind(picture, body, named ? std::min(70.0F, area.h * 0.33F) : 0);
  canvas.note(summary(picture));
  mark_subject(picture);
  if (contents.held) draw_handles(picture, handles);
  // These come last, as the two above find their places by address.
  if (named) draw_names(picture, names);
  if (!addresses.empty() && !contents.items.empty()) draw_addresses(picture, addresses);
}

}  // namespace cachewalk::container_scene
