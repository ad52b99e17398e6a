// The structure pane: the world, a lens on one boid's search, and the array that they lie in.
#include <algorithm>
#include <cmath>
#include <utility>

#include "draw/paragraph.hpp"
#include "draw/sprites.hpp"
#include "draw/stats.hpp"
#include "draw/viewport.hpp"
#include "engine/rounding.hpp"
#include "engine/text.hpp"
#include "scenes/boids/flock_view.hpp"

namespace cachewalk::boids {
namespace {

enum ShapeKind : std::uint32_t { in_lens = 1, in_array, circle, link, force, marker };
enum class Seen : std::uint8_t { unread, rejected, accepted };

// A boid's colour says which quarter of the array it lies in.
constexpr std::uint32_t quarters = 4;
constexpr Role colours[quarters] = {Role::field2, Role::field3, Role::field4, Role::field6};
// More candidates than this are drawn without tips and links.
constexpr std::size_t most_shapes = 240;
// In a lower lens the names of the forces would hide the boids.
constexpr float height_for_names = 110;

Role colour_of(std::uint32_t slot, std::uint32_t count) { return colours[slot * quarters / count]; }

Range slots_of(std::uint32_t quarter, std::uint32_t count) {
  const auto start = [count](std::uint32_t i) { return divided_up(i * count, quarters); };
  return {start(quarter), start(quarter + 1)};
}

class FlockPicture {
 public:
  FlockPicture(Canvas& canvas, const FlockView& flock, const Step& step)
      : canvas_(canvas),
        flock_(flock),
        step_(step),
        stage_(stage_for(canvas, flock, is_search_step(step))) {
    if (!flock.survey) return;
    met_ = flock.survey->candidates;
    if (!flock.searched || step.is("cells") || step.is("query")) met_ = {};
    if (is_candidate_step(step) || step.is("scan")) {
      met_ = met_.first(step.value<std::size_t>(1));
    }
  }

  void draw() {
    const char* const searches[] = {"brute force", "grid", "quadtree"};
    canvas_.note(cat(counted(flock_.count, "boid"), " · ",
                     searches[static_cast<int>(flock_.method.search)],
                     flock_.method.sorted ? " · sorted" : "", flock_.method.simd ? " · SIMD" : ""));
    if (!stage_.world.empty()) draw_world();
    if (!stage_.lens.empty()) draw_lens();
    if (!stage_.stats.empty()) draw_figures();
    if (!stage_.strip.empty()) draw_array();
  }

 private:
  [[nodiscard]] Point place_of(const Viewport& map, std::uint32_t slot) const {
    const auto [x, y] = flock_.now[slot].position;
    return map.to_pane(x, y);
  }
  [[nodiscard]] bool is_searcher(std::uint32_t slot) const {
    return flock_.survey && slot - flock_.survey->first < flock_.survey->lanes;
  }
  [[nodiscard]] bool is_current(std::uint32_t slot) const {
    return is_candidate_step(step_) && step_.value(0) == slot;
  }

  void draw_run(std::uint32_t begin, std::uint32_t end, float opacity) {
    if (begin >= end) return;
    const Buffer& now = flock_.now;
    const auto channel = [&](const float* column) {
      return Channel{column + begin * now.words, now.bytes()};
    };
    const auto size = static_cast<float>(stage_.map.scale) * 7.5F;
    Population boids{.count = end - begin,
                     .sprite = size < 3 ? Population::Sprite::dot : Population::Sprite::dart,
                     .size_scale = std::clamp(size, 1.2F, 15.0F),
                     .opacity_scale = opacity,
                     .motion_scale = step_.is("tick") ? 1.0F : 0.0F,
                     .x = channel(now.x),
                     .y = channel(now.y),
                     .dx = channel(now.vx),
                     .dy = channel(now.vy)};
    stage_.map.place(boids);
    canvas_.population(boids, colour_of(begin, flock_.count));
  }

  void draw_world() {
    const Viewport& map = stage_.map;
    canvas_.box(stage_.world).fill(Role::surface, 0.55F).stroke(Role::line).picks(1).follows(1);
    canvas_.clip(stage_.world.inset(1));
    if (flock_.survey) draw_visited(map);
    // In a walk, those that have had their turn are bright.
    const std::uint32_t done =
        step_.is("steer") ? flock_.survey->first + flock_.survey->lanes : flock_.count;
    for (std::uint32_t quarter = 0; quarter < quarters; ++quarter) {
      const auto [begin, end] = slots_of(quarter, flock_.count);
      draw_run(begin, std::min(end, done), 1);
      draw_run(std::max(begin, done), end, 0.3F);
    }
    for (std::uint32_t i = 0; flock_.survey && i < flock_.survey->lanes; ++i) {
      const float radius = std::max(5.0F, sight * static_cast<float>(map.scale));
      canvas_.circle(place_of(map, flock_.survey->first + i), radius).current().id(marker, i);
    }
    if (flock_.rules.hunted) draw_predator(map);
    draw_pinned();
    canvas_.unclip();
  }

  void draw_predator(const Viewport& map) {
    const auto [x, y] = map.to_pane(flock_.rules.predator.x, flock_.rules.predator.y);
    canvas_.circle({x, y}, fear_radius * static_cast<float>(map.scale))
        .fill(Role::bad, 0.07F)
        .stroke(Role::bad, 1, 0.5F)
        .dashed();
    canvas_.polygon({{x, y - 7}, {x + 7, y}, {x, y + 7}, {x - 7, y}}).fill(Role::bad);
    if (&map == &stage_.map) label("predator", {x, y + 17}, stage_.world, Role::bad);
  }

  void draw_pinned() {
    if (canvas_.view().pin_size == 0) return;
    const std::optional<std::uint32_t> slot = flock_.owner_of(canvas_.view().pin);
    if (!slot || is_searcher(*slot)) return;
    const Point at = place_of(stage_.map, *slot);
    canvas_.circle(at, 9).stroke(Role::ink, 2);
    label(cat("boid ", flock_.now[*slot].id), {at.x, at.y + 19}, stage_.world, Role::ink);
  }

  // The grid's cells, or the tree's nodes, that the search went through.
  void draw_visited(const Viewport& map) {
    if (!flock_.searched) return;
    const bool close = &map != &stage_.map;
    const float width = sight / static_cast<float>(flock_.method.slices);
    for (const auto [left, top, right, bottom] : flock_.survey->blocks) {
      for (std::uint32_t row = top; row <= bottom; ++row) {
        const bool current = step_.is("scan") && step_.value(2) == row;
        const Rect cells =
            map.to_pane(left * width, row * sight, (right + 1) * width, (row + 1) * sight);
        canvas_.box(cells).radius(0).fill(Role::accent, current ? 0.24F : close ? 0.08F : 0.16F);
      }
    }
    for (const auto& [low, high] : flock_.survey->nodes) {
      const Rect node = map.to_pane(low[0], low[1], high[0], high[1]).inset(-0.5F);
      canvas_.box(node).radius(0).stroke(Role::muted, 1, 0.4F);
    }
    for (const auto& [low, high] : flock_.survey->queries) {
      const Rect box = map.to_pane(low[0], low[1], high[0], high[1]);
      canvas_.box(box).radius(0).fill(Role::accent, 0.1F);
    }
  }

  void draw_grid_lines(const Viewport& map) {
    const Rect lens = stage_.lens;
    const auto [width, height] = flock_.rules.world;
    const double left = std::max(0.0, map.x_at({lens.x, lens.y}));
    const double top = std::max(0.0, map.y_at({lens.x, lens.y}));
    const double right = std::min<double>(width, map.x_at({lens.right(), lens.bottom()}));
    const double bottom = std::min<double>(height, map.y_at({lens.right(), lens.bottom()}));
    const double slice = double{sight} / flock_.method.slices;
    for (auto i = static_cast<int>(std::ceil(left / slice)); i * slice < right; ++i) {
      canvas_.line(map.to_pane(i * slice, top), map.to_pane(i * slice, bottom), Role::line);
    }
    for (auto i = static_cast<int>(std::ceil(top / sight)); i * sight < bottom; ++i) {
      canvas_.line(map.to_pane(left, i * sight), map.to_pane(right, i * sight), Role::line);
    }
  }

  Shape draw_dart(const Viewport& map, std::uint32_t slot, float size) {
    const auto [x, y] = place_of(map, slot);
    const Boid boid = flock_.now[slot];
    const auto [u, v] = boid.velocity * (size / std::sqrt(boid.velocity.length_squared() + 1e-9F));
    return canvas_
        .polygon({{x + u, y + v},
                  {x - 0.8F * u - 0.55F * v, y - 0.8F * v + 0.55F * u},
                  {x - 0.8F * u + 0.55F * v, y - 0.8F * v - 0.55F * u}})
        .id(in_lens, boid.id)
        .at_bytes(flock_.now.place(slot), flock_.now.bytes())
        .tip(cat("boid ", boid.id, ", in slot ", slot))
        .click(cat("select ", boid.id));
  }

  void draw_lens() {
    const Survey& survey = *flock_.survey;
    const Rect lens = stage_.lens;
    const auto [x, y] = flock_.now[survey.slot].position;
    const float reach = (survey.shared ? 2.4F : 2.0F) * sight;
    const Viewport map({}, lens, x - reach, y - reach, x + reach, y + reach);
    canvas_.box(lens).fill(Role::surface, 0.55F).stroke(Role::line);
    canvas_.clip(lens.inset(1));
    if (flock_.method.search == Search::grid) draw_grid_lines(map);
    draw_visited(map);
    if (flock_.rules.hunted) draw_predator(map);
    const float radius = sight * static_cast<float>(map.scale);
    for (std::uint32_t i = 0; i < (survey.shared ? survey.lanes : 1); ++i) {
      const bool own = survey.first + i == survey.slot;
      canvas_.circle(place_of(map, survey.first + i), radius)
          .stroke(Role::accent, own ? 1.5F : 1, own ? 1 : 0.5F)
          .id(circle, i);
    }
    draw_close_boids(map, std::clamp(radius / 8.5F, 4.0F, 9.0F));
    const bool decided = is_search_step(step_) ? step_.is("forces") : flock_.searched;
    const std::string title = cat("boid ", flock_.now[survey.slot].id, ", close up");
    if (!is_low(lens)) label(title, {lens.x, lens.y}, lens, Role::muted);
    if (decided && canvas_.shows_details()) draw_forces(lens.centre(), radius * 1.25F);
    canvas_.unclip();
  }

  void draw_close_boids(const Viewport& map, float size) {
    std::vector<Seen> seen(flock_.count);
    for (const auto [slot, near] : met_) {
      seen[slot] = std::max(seen[slot], near ? Seen::accepted : Seen::rejected);
    }
    std::vector<std::uint32_t> slots;
    for (std::uint32_t slot = 0; slot < flock_.count; ++slot) {
      if (!is_searcher(slot) && stage_.lens.contains(place_of(map, slot))) slots.push_back(slot);
    }
    if (slots.size() > most_shapes) {
      draw_crowd(map, slots, size, seen);
      slots.clear();
    }
    for (const std::uint32_t slot : slots) {
      const Role colour = colour_of(slot, flock_.count);
      Shape dart = draw_dart(map, slot, size);
      if (seen[slot] == Seen::unread) dart.fill(Role::muted, 0.25F);
      if (seen[slot] == Seen::rejected) dart.stroke(colour, 1.2F);
      if (seen[slot] == Seen::accepted) dart.fill(colour);
      if (!is_current(slot)) continue;
      canvas_.line(stage_.lens.centre(), place_of(map, slot), Role::accent, 1.5F).id(link);
      canvas_.circle(place_of(map, slot), size + 4).current().id(link, 1);
    }
    for (std::uint32_t i = 0; i < flock_.survey->lanes; ++i) {
      draw_dart(map, flock_.survey->first + i, size * 1.25F).fill(Role::accent);
    }
  }

  void draw_crowd(const Viewport& map, const std::vector<std::uint32_t>& slots, float size,
                  const std::vector<Seen>& seen) {
    Population crowd{.count = static_cast<std::uint32_t>(slots.size()),
                     .sprite = Population::Sprite::dart,
                     .size_scale = 1.5F * size,
                     .motion_scale = 0};
    float* next =
        interleave(canvas_, crowd.count,
                   {&crowd.x, &crowd.y, &crowd.dx, &crowd.dy, &crowd.opacity, &crowd.tint});
    for (const std::uint32_t slot : slots) {
      const auto [at, velocity, id] = flock_.now[slot];
      const float opacity = seen[slot] == Seen::accepted ? 1 : 0.25F;
      const auto tint = static_cast<float>(static_cast<int>(colour_of(slot, flock_.count)) -
                                           static_cast<int>(colours[0]));
      for (const float value : {at.x, at.y, velocity.x, velocity.y, opacity, tint}) *next++ = value;
    }
    map.place(crowd);
    canvas_.population(crowd, colours[0]);
  }

  // To one scale, on which the strongest is `longest`.
  void draw_forces(Point from, float longest) {
    const auto& [separation, alignment, cohesion] = flock_.survey->forces;
    const Vec2<float> forces[] = {separation, alignment, cohesion};
    const char* const names[] = {"separation", "alignment", "cohesion"};
    const Role inks[] = {Role::bad, Role::field0, Role::good};
    float strongest = 0.02F;
    for (const Vec2<float> each : forces) {
      strongest = std::max(strongest, std::sqrt(each.length_squared()));
    }
    for (std::uint32_t i = 0; i < 3; ++i) {
      const Vec2<float> run = forces[i] * (longest / strongest);
      const float length = std::sqrt(run.length_squared());
      if (length < 3) continue;
      const Point tip{from.x + run.x, from.y + run.y};
      canvas_.line(from, tip, Role::paper, 5).id(force, 3 + i);
      canvas_.arrow(from, tip, inks[i], 2.2F).id(force, i);
      const Vec2<float> out = run * (1 / length);
      const float beyond = std::max(0.0F, longest * 0.8F - length);
      const Point place{tip.x + out.x * (beyond + text_width(names[i], 11) / 2 + 6),
                        tip.y + out.y * (beyond + 11)};
      if (stage_.lens.h >= height_for_names) label(names[i], place, stage_.lens, inks[i]);
    }
  }

  // On a plate, inside `frame`, and moved up or down to clear the labels before it.
  void label(const std::string& text, Point centre, Rect frame, Role ink) {
    const float width = text_width(text, 11) + 6;
    if (width + 8 > frame.w) return;
    const float x = std::clamp(centre.x - width / 2, frame.x + 4, frame.right() - 4 - width);
    for (const float shift : {0.0F, 15.0F, -15.0F, 30.0F, -30.0F}) {
      const float y = std::max(frame.y + 4, std::min(centre.y - 7 + shift, frame.bottom() - 18));
      const Rect plate{x, y, width, 14};
      if (std::ranges::any_of(plates_, [plate](Rect other) { return overlap(plate, other); })) {
        continue;
      }
      plates_.push_back(plate);
      canvas_.box(plate).fill(Role::paper, 0.8F).radius(3);
      canvas_.text(plate.centre(), text, {.size = 11, .ink = ink, .align = Align::centre});
      return;
    }
  }

  void draw_figures() {
    const auto each = [this](std::uint64_t all) {
      return flock_.tick == 0 ? "–" : fixed(static_cast<double>(all) / flock_.count, 1);
    };
    const std::vector<Stat> stats{{each(flock_.tested), "candidates each"},
                                  {each(2 * flock_.pairs), "neighbours each"},
                                  {grouped(flock_.tick), "ticks"}};
    Rect room = stage_.stats;
    if (room.w > room.h * 2) return draw_stats(canvas_, room, stats);
    for (const Stat& stat : stats) {
      if (room.h >= stats_height) draw_stats(canvas_, room.cut_top(50), {stat});
    }
    constexpr float hint_height = 66;
    if (room.h < hint_height) return;
    draw_paragraph(canvas_, room, "Click a boid to see how it finds its neighbours.",
                   {.control = true});
  }

  [[nodiscard]] std::string array_title(float room) const {
    std::vector<std::string> titles{
        "The array of boids in memory. A boid has the colour of its slot.",
        "The array. A boid has the colour of its slot."};
    if (flock_.survey && flock_.searched && met_.size() == flock_.survey->candidates.size()) {
      const std::string found = counted(met_.size(), "candidate");
      const std::string lines = counted(flock_.survey->lines.size(), "cache line");
      titles = {
          cat("Where its ", found, " lie in the array of boids. The search reads ", lines, "."),
          cat(found, "; the search reads ", lines), cat(found, ", ", lines)};
    }
    const auto fits = [room](const std::string& title) { return text_width(title, 11) <= room; };
    return *std::find_if(titles.begin(), titles.end() - 1, fits);
  }

  void draw_array() {
    Rect strip = stage_.strip;
    const Rect heading = strip.cut_bottom(15);
    canvas_.text({heading.x, heading.centre().y + 1}, array_title(heading.w), {.size = 11});
    const float pitch = strip.w / static_cast<float>(flock_.count);
    const Rect bar = strip.cut_bottom(6);
    for (std::uint32_t quarter = 0; quarter < quarters; ++quarter) {
      const auto [begin, end] = slots_of(quarter, flock_.count);
      if (begin == end) continue;
      canvas_.box({bar.x + begin * pitch, bar.y, (end - begin) * pitch, bar.h})
          .radius(0)
          .fill(colour_of(begin, flock_.count), 0.6F)
          .tip(cat("slots ", grouped(begin), " to ", grouped(end - 1)));
    }
    if (!flock_.survey) return;
    const auto mark = [&](std::uint32_t slot, float height) {
      const float width = std::max(1.5F, pitch - 1);
      return canvas_.box({strip.x + slot * pitch, strip.bottom() - height, width, height})
          .radius(0);
    };
    const bool few = met_.size() <= most_shapes;
    int last_pixel = -1;
    for (const auto [slot, near] : met_) {
      // Brute force reads every slot; one mark to a pixel shows as much.
      const auto pixel = static_cast<int>(slot * pitch);
      if (is_searcher(slot) || (!few && !near && std::exchange(last_pixel, pixel) == pixel))
        continue;
      const Role colour = is_current(slot) ? Role::accent : colour_of(slot, flock_.count);
      Shape shape = mark(slot, near ? strip.h - 2 : strip.h * 0.4F).fill(colour, near ? 1 : 0.7F);
      if (!few) continue;
      if (flock_.survey->lanes == 1 || flock_.survey->shared)
        shape.id(in_array, flock_.now[slot].id);
      shape.at_bytes(flock_.now.place(slot), flock_.now.bytes())
          .tip(cat("slot ", slot, near ? ": a neighbour" : ": read, but too far"));
    }
    for (std::uint32_t i = 0; i < flock_.survey->lanes; ++i) {
      const std::uint32_t slot = flock_.survey->first + i;
      mark(slot, strip.h + 2).fill(Role::accent).id(in_array, flock_.now[slot].id);
    }
  }

  Canvas& canvas_;
  const FlockView& flock_;
  const Step& step_;
  Stage stage_;
  std::span<const Survey::Candidate> met_;  // so far
  std::vector<Rect> plates_;
};

}  // namespace

void draw_flock(Canvas& canvas, const FlockView& flock, const Step& step) {
  FlockPicture(canvas, flock, step).draw();
}

}  // namespace cachewalk::boids
