// The structure pane: the sky, and under it what the latest traced tick cost.
#include <algorithm>
#include <cmath>

#include "draw/legend.hpp"
#include "draw/paragraph.hpp"
#include "draw/split.hpp"
#include "draw/sprites.hpp"
#include "draw/stats.hpp"
#include "memory/arena.hpp"
#include "scenes/particles/world.hpp"

namespace cachewalk::particles {
namespace {

enum Id : std::uint8_t { ring_id = 1, bar_id };

constexpr Role smoke_role = Role::field7;
constexpr Role fire_role = Role::bad;
// The fields that drawing needs come first in a particle.
constexpr std::uint32_t drawn_fields = changing_fields;

constexpr float bar_height = 32;
// In this width the four figures and the bar fit side by side.
constexpr float figures_width = 365;
constexpr float bar_width = 240;

// The sky is stretched to fill whatever the figures leave of the pane.
struct Frame {
  Rect sky;
  Rect figures;
  Rect bar;
  Point scale;

  explicit Frame(const Canvas& canvas) {
    const Rect area = canvas.area();
    const bool beside = area.w >= figures_width + bar_width;
    const auto [top, middle, bottom] =
        split(area, {grow(130), optional(bar_height).when(!beside), exactly(stats_height)}, 6);
    sky = canvas.shows_counts() ? top : area;
    figures = bottom;
    bar = middle;
    if (beside) bar = figures.cut_right(std::max(area.w * 0.4F, area.w - 470)).moved(0, 3);
    if (bar.empty()) bar = figures.cut_top(27);
    scale = {sky.w / sky_width, sky.h / sky_height};
  }

  [[nodiscard]] Point place(float x, float y) const {
    return {sky.x + x * scale.x, sky.y + y * scale.y};
  }
  [[nodiscard]] Point place(const Spot& spot) const {
    return place(spot.first[0], spot.first[spot.stride]);
  }
  [[nodiscard]] Population population() const {
    return {.scale = scale, .origin = {sky.x, sky.y}, .size_scale = std::sqrt(scale.x * scale.y)};
  }
};

// Evenly spaced particles: field f of particle i is first[f * across + i * along].
struct Sprites {
  const float* first = nullptr;
  std::uint32_t count = 0;
  std::uint32_t across = 1;
  std::uint32_t along = drawn_fields;
};

// Arrays that hold one kind are read where they lie. The other layouts have to be gathered.
std::array<Sprites, 2> runs_of(Canvas& canvas, const Moment& moment) {
  const World& world = *moment.world;
  const std::uint32_t size = world.size();
  if (moment.layout == Layout::soa || moment.layout == Layout::aos_grouped) {
    const auto run = [&](std::uint32_t begin, std::uint32_t count) {
      if (count == 0) return Sprites{};
      const Spot spot = world.spot(begin);
      return Sprites{spot.first, count, spot.stride, moment.columns() ? 1 : field_count};
    };
    return {run(0, size - size / 4), run(size - size / 4, size / 4)};
  }
  // Smoke fills the room from the front, and fire from the back.
  float* const room = canvas.floats(std::size_t{size} * drawn_fields).data();
  std::uint32_t front = 0;
  std::uint32_t back = size;
  for (std::uint32_t i = 0; i < size; ++i) {
    const Spot spot = world.spot(i);
    float* const to = room + (spot.kind == smoke ? front++ : --back) * drawn_fields;
    for (std::uint32_t f = 0; f < drawn_fields; ++f) to[f] = spot.first[f * spot.stride];
  }
  return {Sprites{room, front}, Sprites{room + back * drawn_fields, size - back}};
}

// In the order of `runs_of`. Where a particle's fields lie apart, its first stands for it.
void name_owners(std::span<ByteRange> owners, const World& world, Kind kind) {
  for (std::size_t i = 0, named = 0; named < owners.size(); ++i) {
    const Spot spot = world.spot(static_cast<std::uint32_t>(i));
    if (spot.kind != kind) continue;
    owners[kind == smoke ? named : owners.size() - 1 - named] = {
        address_of(spot.first), sizeof(float) * (spot.stride == 1 ? field_count : 1)};
    ++named;
  }
}

void draw_particles(Canvas& canvas, const Frame& frame, const Moment& moment) {
  const std::array runs = runs_of(canvas, moment);
  // Sprites shrink in a crowd, which keeps both the picture and the cost of filling it in bounds.
  constexpr float smallest = 0.09F;
  const float crowd = std::min(1.0F, std::sqrt(4000 / static_cast<float>(moment.count)));
  const float sparse = std::clamp(std::sqrt(1500 / static_cast<float>(moment.count)), 1.0F, 3.0F);
  const auto layer = [&](Kind kind, Role role, float size, float opacity) {
    const Sprites& run = runs[kind];
    if (run.count == 0) return;
    Population all = frame.population();
    all.count = run.count;
    all.sprite = kind == smoke ? Population::Sprite::smoke : Population::Sprite::glow;
    all.size_scale *= size * std::max(crowd, smallest);
    all.opacity_scale = std::min(1.0F, opacity * sparse * std::min(1.0F, crowd / smallest));
    const std::array channels{&all.x,    &all.y,       &all.dx,   &all.dy,
                              &all.size, &all.opacity, &all.angle};
    for (std::uint32_t f = 0; f < drawn_fields; ++f) {
      *channels[f] = {run.first + f * run.across, run.along * 4};
    }
    canvas.population(all, role);
    if (!arena.shown.holds(run.first)) name_owners(canvas.owners(), *moment.world, kind);
  };
  layer(smoke, smoke_role, 1.5F, 0.26F);
  layer(fire, fire_role, 1.7F, 0.42F);
  if (moment.count <= 100'000) layer(fire, Role::accent, 0.6F, 0.75F);
}

// One sprite of a rocket, `ahead` of its centre.
struct Hull {
  float ahead;
  float size;
};

// Rockets are made of sprites, so that they move between ticks exactly as their flames do.
void draw_hulls(Canvas& canvas, const Frame& frame, const World& world, std::span<const Hull> hull,
                Population::Sprite sprite, Role role) {
  Population all = frame.population();
  all.count = world.rockets * hull.size();
  all.sprite = sprite;
  all.size_scale *= world.rockets > 12 ? 0.9F : 1.3F;
  float* next = interleave(canvas, all.count, {&all.x, &all.y, &all.dx, &all.dy, &all.size});
  for (std::uint32_t i = 0; i < world.rockets; ++i) {
    const auto [x, y, vx, vy] = world.course(i).motion;
    const Point shown{vx * frame.scale.x, vy * frame.scale.y};
    const float ticks = all.size_scale / std::sqrt(shown.x * shown.x + shown.y * shown.y);
    for (const auto [ahead, size] : hull) {
      const std::array values{x + vx * ahead * ticks, y + vy * ahead * ticks, vx, vy, size};
      next = std::ranges::copy(values, next).out;
    }
  }
  canvas.population(all, role);
}

void draw_rockets(Canvas& canvas, const Frame& frame, const World& world) {
  std::array<Hull, 31> body{};
  for (std::size_t i = 0; i < body.size(); ++i) {
    const float ahead = static_cast<float>(i) - 10;
    body[i] = {ahead, 11 - ahead * ahead * (ahead > 0 ? 0.023F : 0.025F)};
  }
  using Sprite = Population::Sprite;
  draw_hulls(canvas, frame, world, std::array{Hull{-4, 34}}, Sprite::dart, Role::field0);
  draw_hulls(canvas, frame, world, body, Sprite::dot, Role::ink);
  draw_hulls(canvas, frame, world, std::array{Hull{5, 5}}, Sprite::dot, Role::field0);
}

// The scale depends only on the pattern, so that bars side by side can be compared.
void draw_bar(Canvas& canvas, Rect rect, const Moment& moment, const Step& step) {
  // In a walk, the average is over the particles visited so far.
  const std::uint32_t lanes = Visit(step).lanes;
  const std::uint32_t visited = lanes > 0 ? step.value<std::uint32_t>(0) + lanes : moment.count;
  const float fetched = static_cast<float>(moment.cost.bytes_fetched) / static_cast<float>(visited);
  const auto needed = static_cast<float>(moment.bytes_needed());
  const float usual = std::array{256.0F, 80.0F, 800.0F}[static_cast<std::size_t>(moment.pattern)];
  const float per_byte = rect.w / std::max(usual, fetched);
  const std::string figure = cat(fixed(fetched, fetched > 0 && fetched < 10 ? 1 : 0), " B");
  const float y = rect.y + 7;
  canvas.text({rect.x, y}, figure, {.size = 13, .ink = Role::ink, .strong = true});
  canvas.text({rect.x + 46, y}, "fetched per particle", {.size = 11});
  canvas.text({rect.right(), y}, cat(moment.bytes_needed(), " B needed"),
              {.size = 11, .ink = Role::good, .align = Align::right});
  const Rect track{rect.x, rect.y + 18, rect.w, std::clamp(rect.h - 20, 6.0F, 14.0F)};
  const auto part = [&](float bytes, Role role, std::uint32_t which) {
    canvas.box({track.x, track.y, bytes * per_byte, track.h})
        .fill(role)
        .radius(3)
        .id(bar_id, which);
  };
  canvas.box(track)
      .fill(Role::line, 0.6F)
      .radius(3)
      .tip("Simulated. Green is the data that the pass needs; red is fetched on top of that.");
  part(fetched, Role::bad, 0);
  part(std::min(fetched, needed), Role::good, 1);
  const float mark = track.x + needed * per_byte;
  canvas.line({mark, track.y - 2}, {mark, track.bottom() + 2}, Role::ink, 1.5F);
}

void draw_key(Canvas& canvas, const Frame& frame) {
  Rect rect{frame.sky.x, frame.sky.bottom() + 6, frame.sky.w, stats_height};
  draw_legend(canvas, rect,
              {{"rocket", Role::ink, LegendItem::Mark::dot},
               {"fire", fire_role, LegendItem::Mark::dot},
               {"smoke", smoke_role, LegendItem::Mark::dot}});
  draw_paragraph(canvas, rect, "Click a particle to find its bytes.",
                 {.ink = Role::ink, .control = true});
}

void draw_figures(Canvas& canvas, Rect rect, const Moment& moment) {
  const Cost& cost = moment.cost;
  const std::string lines = compact(cost.bytes_fetched / moment.line_size);
  const std::string calls = compact(cost.virtual_calls);
  const std::string branches = compact(cost.type_branches);
  if (rect.h < stats_height) {
    canvas.text({rect.x, rect.y + 10},
                cat(lines, " lines · ", calls, " virtual calls · ", branches, " branches"),
                {.size = 11});
    return;
  }
  // The labels are wider than the figures, so the columns keep still as the figures change.
  const auto alarm = [](std::uint64_t count) { return count > 0 ? Role::bad : Role::ink; };
  std::vector<Stat> stats{{lines, "lines fetched"},
                          {calls, "virtual calls", alarm(cost.virtual_calls)},
                          {branches, "type branches", alarm(cost.type_branches)}};
  if (rect.w >= figures_width && cost.bytes_fetched > 0) {
    const std::uint64_t used = std::min(cost.bytes_used, cost.bytes_fetched);
    stats.insert(stats.begin() + 1, {percent(used, cost.bytes_fetched), "of bytes used"});
  }
  draw_stats(canvas, rect, stats);
}

void draw_chosen(Canvas& canvas, const Frame& frame, const Moment& moment, const Step& step) {
  const World& world = *moment.world;
  Visit visit(step);
  const View& view = canvas.view();
  if (const auto pinned = view.pin_size > 0 ? owner_of(world, view.pin) : std::nullopt) {
    visit.first = *pinned;
    visit.lanes = 1;
  }
  // A particle beyond the edge is marked at the edge.
  const Rect inner = frame.sky.inset(8);
  const auto ring_of = [&](std::uint32_t index) {
    const Point at = frame.place(world.spot(index));
    return Point{std::clamp(at.x, inner.x, std::max(inner.x, inner.right())),
                 std::clamp(at.y, inner.y, inner.bottom())};
  };
  for (std::uint32_t lane = 0; lane < visit.lanes; ++lane) {
    canvas.circle(ring_of(visit.first + lane), 8).current().id(ring_id, lane);
  }
  if (visit.lanes == 0) return;
  draw_anatomy(canvas, frame.sky, ring_of(visit.first), moment, step, visit.first);
}

}  // namespace

void draw_sky(Canvas& canvas, const Moment& moment, const Step& step) {
  const Frame frame(canvas);
  canvas.box(frame.sky).fill(Role::field0, 0.07F).picks(1);
  canvas.clip(frame.sky);
  draw_particles(canvas, frame, moment);
  draw_rockets(canvas, frame, *moment.world);
  canvas.unclip();
  draw_chosen(canvas, frame, moment, step);
  std::string note = cat(counted(moment.count, "particle"), " · tick ", grouped(moment.tick));
  if (!canvas.shows_counts()) return canvas.note(note);
  if (moment.traced_tick == 0) {
    draw_key(canvas, frame);
  } else {
    draw_bar(canvas, frame.bar, moment, step);
    draw_figures(canvas, frame.figures, moment);
    note += moment.traced_tick == moment.tick
                ? " · simulated costs"
                : cat(" · simulated costs of tick ", grouped(moment.traced_tick));
  }
  canvas.note(note);
}

std::optional<Spot> particle_near(const Moment& moment, const View& view, Point point) {
  const Frame frame{Canvas(view)};
  std::optional<Spot> nearest;
  float least = 40 * 40;
  for (std::uint32_t i = 0; i < moment.world->size(); ++i) {
    const Spot spot = moment.world->spot(i);
    const Point at = frame.place(spot);
    const float distance =
        (at.x - point.x) * (at.x - point.x) + (at.y - point.y) * (at.y - point.y);
    if (distance >= least || !frame.sky.contains(at)) continue;
    least = distance;
    nearest = spot;
  }
  return nearest;
}

}  // namespace cachewalk::particles
