// The pane: the graph, the order and the queue as one row of cells under it, and under that row the
// lifetimes of a frame graph's resources.
#include <algorithm>
#include <cmath>

#include "draw/cells.hpp"
#include "draw/legend.hpp"
#include "draw/split.hpp"
#include "scenes/kahn/graph_view.hpp"

namespace cachewalk::graph_scene {
namespace {

constexpr float title_height = 17;
constexpr float least_footer_height = 230;  // of the whole pane, for a legend and a button
constexpr std::uint32_t most_bar_rows = 40;

// Some neighbouring cells of the row.
struct Stretch {
  std::string title;
  Role role = Role::line;
  std::uint32_t count = 0;
  const NodeId* nodes = nullptr;  // null for cells that are empty
  std::uint32_t stride = 1;
};

class PaneDrawing {
 public:
  PaneDrawing(Canvas& canvas, const GraphView& graph, const Step& step)
      : canvas_(canvas), graph_(graph), focus_(step), area_(canvas.area()) {}

  void draw() {
    canvas_.note(graph_.summary());
    const bool roomy = area_.h >= least_footer_height;
    const bool timed = !graph_.resources.empty() && graph_.search != Search::reach;
    const float cell_height = std::clamp(std::floor(area_.h / 13), 19.0F, 32.0F);
    // Lifetimes get all the rows they need; the pane scrolls before the graph is squeezed out.
    bar_pitch_ = std::clamp(std::floor(area_.h / 19), 13.0F, 20.0F);
    const float bars = timed ? static_cast<float>(pack_lifetimes()) * bar_pitch_ + 3 : 0;
    const float lacking = bars + (roomy ? 200.0F : 99.0F) - area_.h;
    if (timed && lacking > 0) {
      canvas_.need_height(canvas_.view().height + lacking);
      area_.h += lacking;
    }
    if (roomy || graph_.nodes == 0) draw_footer(timed);
    if (graph_.nodes == 0) return (void)draw_placeholder(canvas_, area_, "no nodes yet");
    const auto [picture, strip, timeline] =
        split(area_, {grow(), exactly(title_height + cell_height + 8), exactly(bars)});
    draw_graph(canvas_, picture, graph_, focus_);
    const Cells row = draw_strip(strip, cell_height, timed);
    if (timed) draw_lifetimes(timeline, row);
  }

 private:
  void draw_footer(bool timed) {
    using Mark = LegendItem::Mark;
    const bool wide = !is_narrow(area_);
    std::vector<LegendItem> legend;
    if (!graph_.cycle.empty()) {
      legend = {{"cycle", Role::bad}, {"only blocked", roles::waiting, Mark::hatched}};
      if (graph_.count(Fate::cyclic) > graph_.cycle.size()) {
        legend.push_back({wide ? "on another cycle" : "other", Role::bad, Mark::dashed});
      }
    } else if (graph_.search == Search::reach) {
      legend = {{"pulled in", roles::done}, {"not needed", roles::waiting, Mark::outline}};
    } else {
      const bool counting = graph_.search == Search::kahn && graph_.done.size() < graph_.nodes;
      if (counting) {
        legend.push_back(
            {wide ? "in-degree: edges still coming in" : "in-degree", roles::degree, Mark::solid});
      }
      if (wide || !counting) legend.push_back({"comes before", roles::edge, Mark::line});
      if (timed) legend.push_back({wide ? "a resource's lifetime" : "lifetime", roles::resource});
    }
    Rect left = area_;
    Rect corner = left.cut_right(button_width("+ node") - 6).cut_bottom(15);
    draw_button(canvas_, corner, "+ node", cat("node ", graph_.names.unused_id()))
        .tip("Adds a node. Drag from one node to another to add an edge.");
    draw_legend(canvas_, left, legend);
    area_.h = canvas_.shows(Extra::ops) ? std::min(left.h, area_.h - legend_height) : left.h;
  }

  // Each lifetime goes in the first row that is free by then. Returns the rows to leave room for.
  std::uint32_t pack_lifetimes() {
    lives_ = lifetimes(graph_.resources, graph_.nodes, graph_.done, graph_.done_from());
    std::vector<std::uint32_t> free_from;
    for (Lifetime& life : lives_) {
      if (life.whole) continue;
      if (graph_.search == Search::dfs) life.first = graph_.done_from();
      if (graph_.search == Search::kahn) life.last = graph_.done.size() - 1;
    }
    rows_.resize(lives_.size());
    for (std::size_t i = 0; i < lives_.size(); ++i) {
      const auto is_free = [&](std::uint32_t from) { return from <= lives_[i].first; };
      rows_[i] = std::ranges::find_if(free_from, is_free) - free_from.begin();
      if (rows_[i] == free_from.size()) free_from.push_back(0);
      free_from[rows_[i]] = lives_[i].last + 1;
    }
    const std::size_t usual = std::min<std::size_t>(graph_.resources.size(), 4);
    return std::min<std::size_t>(std::max(usual, free_from.size()), most_bar_rows);
  }

  [[nodiscard]] std::vector<Stretch> stretches(bool all_fit) const {
    const auto of = [all_fit](const char* title, Role role, std::span<const NodeId> nodes) {
      const auto count = static_cast<std::uint32_t>(nodes.size());
      return Stretch{all_fit ? title : cat(title, ": ", grouped(count)), role, count, nodes.data()};
    };
    const Stretch done =
        of(graph_.search == Search::reach ? "pulled in" : "order", roles::done, graph_.done);
    Stretch busy = of("queue", roles::queued, graph_.queue);
    if (!graph_.stack.empty()) {
      busy = of("stack", roles::queued, {&graph_.stack[0].node, graph_.stack.size()});
      busy.stride = sizeof(SearchFrame) / sizeof(NodeId);
    }
    if (!graph_.cycle.empty()) busy = of("cycle, never sorted", Role::bad, graph_.cycle);
    Stretch empty{.count = graph_.nodes - done.count - busy.count};
    if (done.count + busy.count == 0) empty.title = "order: not known yet";
    if (graph_.search != Search::dfs || done.count == 0) return {done, busy, empty};
    if (!all_fit) empty.count = std::min(empty.count, 1U);
    return {busy, empty, done};
  }

  Cells draw_strip(Rect strip, float height, bool timed) {
    const float wanted = std::max(22.0F, graph_.widest_label(11) + 10);
    // Lifetimes are of use only along the whole order, even if its names must give way.
    // A cycle, though, is of no use without them.
    const float least = std::min(wanted, graph_.cycle.empty() ? (timed ? 6.0F : 34.0F) : 70);
    const bool all_fit = graph_.nodes <= fitting(strip.w, least);
    const std::vector<Stretch> parts = stretches(all_fit);
    const std::uint32_t total = parts[0].count + parts[1].count + parts[2].count;
    offset_ = graph_.search == Search::dfs ? graph_.nodes - total : 0;
    // The window follows the action, and returns to the start when all is done.
    Cells row(canvas_, strip,
              {.count = total,
               .focus = parts[0].count % total,
               .narrowest = all_fit ? least : std::min(wanted, 110.0F),
               .widest = std::max(wanted * 2.4F, 120.0F),
               .gap = all_fit ? std::min(4.0F, strip.w / static_cast<float>(total) / 5) : 4,
               .lowest = height,
               .highest = height,
               .above = title_height,
               .most_rows = 1,
               .sliding = std::max<std::uint32_t>(1, graph_.cycle.size()),
               .numbered = false});
    std::uint32_t begin = 0;
    float taken = 0;
    for (const Stretch& part : parts) {
      for (const Rect cells : row.stretch(begin, begin + part.count)) {
        const float width = text_width(part.title, 11);
        const float x = std::max(std::min(cells.x, strip.right() - width), taken);
        const Role ink = part.nodes == nullptr ? Role::muted : part.role;
        canvas_.text({x, cells.y - 9}, part.title, {.size = 11, .ink = ink, .strong = true})
            .id(title_shape, static_cast<int>(part.role) % 8);
        taken = x + width + 10;
      }
      for (const auto [index, rect] : row) {
        if (index - begin < part.count) draw_cell(rect, part, index - begin);
      }
      begin += part.count;
    }
    return row;
  }

  void draw_cell(Rect rect, const Stretch& part, std::uint32_t index) {
    if (part.nodes == nullptr) {
      graph_.cycle.empty() ? draw_vacant(canvas_, rect) : draw_spent(canvas_, rect);
      return;
    }
    const NodeId* const node = part.nodes + index * part.stride;
    const std::string_view name = graph_.names.label(*node);
    Shape cell = canvas_.box(rect).tile(part.role).id(cell_shape, *node).at(node).tip(name);
    cell.label(graph_.label_within(*node, rect.w), rect.h > 30 ? 13 : 12);
    if (*node == focus_.node) cell.current();
    cell.via({rect.centre().x, rect.y - 24});
  }

  void draw_lifetimes(Rect rect, const Cells& row) {
    if (lives_.empty()) {
      draw_placeholder(canvas_, rect, "each resource lives from its first use to its last");
    }
    std::uint32_t hidden = 0;
    for (std::size_t i = 0; i < lives_.size(); ++i) {
      const Lifetime& life = lives_[i];
      const std::vector<Rect> cells = row.stretch(life.first - offset_, life.last - offset_ + 1);
      if (cells.empty()) continue;
      if (rows_[i] >= most_bar_rows) {
        ++hidden;
        continue;
      }
      const Resource& resource = graph_.resources[life.resource];
      const float y = rect.y + static_cast<float>(rows_[i]) * bar_pitch_;
      Shape bar = canvas_.box({cells[0].x, y, cells[0].w, bar_pitch_ - 2});
      const bool in_use = std::ranges::count(resource.passes, focus_.emptying) > 0;
      bar.tile(roles::resource)
          .stroke(roles::resource, 1, in_use ? 1 : 0.4F)
          .label(resource.name, 11);
      bar.id(lifetime_shape, life.resource);
      bar.tip(cat(resource.name, ": used by ", counted(resource.passes.size(), "pass", "passes"),
                  life.whole ? "" : ", not all sorted yet"));
      if (!life.whole) bar.dashed();
    }
    if (hidden > 0) canvas_.note(cat(counted(hidden, "lifetime"), " not shown"));
  }

  Canvas& canvas_;
  const GraphView& graph_;
  Focus focus_;
  Rect area_;
  std::vector<Lifetime> lives_;
  std::vector<std::uint32_t> rows_;
  std::uint32_t offset_ = 0;  // empty cells that are folded away before the order
  float bar_pitch_ = 15;
};

}  // namespace

void draw_scene(Canvas& canvas, const GraphView& graph, const Step& step) {
  PaneDrawing(canvas, graph, step).draw();
}

}  // namespace cachewalk::graph_scene
