// What stands beside a trace's plot: the places that miss most, or the fate of each access.
#include <algorithm>

#include "draw/ranking.hpp"
#include "draw/split.hpp"
#include "engine/characters.hpp"
#include "scenes/trace/lists.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

constexpr float ranking_gap = 6;
constexpr float outcome_height = 17;
constexpr float set_width = 54;

std::string so_far_tip(std::uint64_t so_far, std::uint64_t all) {
  return cat(grouped(so_far), " of its ", counted(all, "miss", "misses"), " so far");
}

std::vector<Rank> ranks_of(const std::vector<Culprit>& culprits, std::size_t done, bool stepping,
                           std::uint32_t bytes) {
  std::vector<Rank> ranks;
  for (const Culprit& culprit : culprits) {
    const std::uint32_t so_far = culprit.misses_before(done);
    const std::size_t all = culprit.misses.size();
    ranks.push_back({hex(culprit.address), compact(so_far), so_far, all,
                     stepping && culprit.misses_before(done - 1) < so_far, culprit.address, bytes,
                     so_far_tip(so_far, all)});
  }
  return ranks;
}

void draw_culprits(Canvas& canvas, Rect side, const TraceView& view, bool stepping) {
  const Profile& profile = *view.profile;
  const Share second = optional(76, unlimited).when(!profile.instructions.empty());
  auto [lines, instructions] = split(side, {grow(76), second}, 8);
  draw_ranking(canvas, lines, "cache lines that miss most",
               ranks_of(profile.lines, view.done, stepping, tracer->state.cache.line_size()));
  if (instructions.empty()) return;
  instructions.cut_top(-lines.h);  // what the lines have left
  draw_ranking(canvas, instructions, "instructions that miss most",
               ranks_of(profile.instructions, view.done, stepping, 0));
}

struct Table {
  const char* noun;
  std::span<const std::uint32_t> order;
  std::uint32_t current = 0;  // the account of this step
  std::size_t rows = 0;
};

// A line that is too long loses the start of its file's name, and keeps its number.
std::string fitted_line(std::string name, float width) {
  if (text_width(name, 11) <= width) return name;
  while (name.find(':') > 0 && name.size() > 1 &&
         (is_continuation(name.front()) || text_width("…" + name, 11) > width)) {
    name.erase(0, 1);
  }
  return "…" + name;
}

Rank rank_of(const LogRun& run, std::uint32_t account, bool current, float width) {
  const Binary& binary = *run.binary();
  const std::string name = binary.name_of(account);
  const std::uint32_t so_far = run.ledger().counts()[account].misses;
  const std::uint32_t all = run.standings()->totals[account].misses;
  Rank rank{short_name(binary, account), compact(so_far), so_far, all, current};
  if (binary.accounts[account].kind == Account::Kind::line) {
    rank.name = fitted_line(rank.name, width - text_width("8,888", 11) - 50);
  }
  rank.tip = cat(name, ": ", so_far_tip(so_far, all));
  return rank;
}

// The tables get rows in turn while there is room: three for the lines, and two for the others.
void share_rows(std::span<Table> tables, Rect side) {
  const float title = ranking_height(side.w, 0);
  const float row = ranking_height(side.w, 1) - title;
  float room = side.h + ranking_gap;
  for (bool more = true; more;) {
    more = false;
    for (const std::size_t which : {0U, 0U, 0U, 1U, 2U, 1U, 2U}) {
      Table& table = tables[which];
      const float cost = row + (table.rows == 0 ? title + ranking_gap : 0);
      if (table.rows == table.order.size() || cost > room) continue;
      room -= cost;
      ++table.rows;
      more = true;
    }
  }
}

void draw_accounts(Canvas& canvas, Rect side, const LogRun& run, bool stepping) {
  const Standings& standings = *run.standings();
  const Origin origin = stepping ? run.binary()->origins[run.done() - 1] : Origin();
  const Site& site = run.binary()->sites[origin.site];
  std::array tables{Table{"line", standings.lines, site.line},
                    Table{"function", standings.functions, site.function},
                    Table{"global", standings.variables, origin.variable}};
  share_rows(tables, side);
  std::uint32_t full = 1;
  for (const Table& table : tables) {
    if (table.rows > 0) full = std::max(full, standings.totals[table.order.front()].misses);
  }
  for (const Table& table : tables) {
    if (table.rows == 0) continue;
    std::vector<Rank> ranks;
    for (const std::uint32_t account : table.order.first(table.rows)) {
      ranks.push_back(rank_of(run, account, account == table.current, side.w));
    }
    const std::string part = table.rows < table.order.size()
                                 ? cat(": top ", table.rows, " of ", grouped(table.order.size()))
                                 : "";
    draw_ranking(canvas, side, cat("simulated misses by ", table.noun, part), ranks, 0, full);
    side.cut_top(ranking_gap);
  }
}

void draw_outcomes(Canvas& canvas, Rect side, const LogRun& run, bool stepping) {
  const Log& log = run.log();
  const CacheLevel& level = tracer->state.cache.first();
  const Rect heading = side.cut_top(18);
  canvas.text({heading.x, heading.y + 8}, cat("simulated: ", lab_totals()),
              {.size = 11, .most_width = heading.w});
  const std::uint32_t done = run.done();
  const Range page = Range::page(static_cast<std::uint32_t>(log.references.size()),
                                 fitting(side.h, outcome_height), std::max(done, 1U) - 1);
  const float fate_width = text_width("miss eviction", 11) + 4;
  bool has_sets = true;
  for (std::uint32_t index = page.first; index < page.end; ++index) {
    has_sets &=
        text_width(access_text(log, index), 11, true) + 8 + set_width + fate_width <= side.w;
  }
  for (std::uint32_t index = page.first; index < page.end; ++index) {
    const Reference& reference = log.references[index];
    Rect row = side.cut_top(outcome_height);
    const float y = row.centre().y;
    Shape whole = canvas.box(row).at(reference.address, run.ignores_sizes() ? 1 : reference.size);
    if (stepping && index + 1 == done) whole.fill(Role::accent, 0.16F);
    const Rect fate = row.cut_right(fate_width);
    if (has_sets) {
      canvas.text({row.cut_right(set_width).x, y},
                  cat("set ", level.set_of(level.line_of(reference.address))), {11});
    }
    canvas.text({row.x + 2, y}, log.is_second_half(index) ? "  its store" : access_text(log, index),
                {11, index < done ? Role::ink : Role::muted, Align::left, true, false, row.w - 6});
    if (index >= done) continue;
    canvas.text({fate.x, y}, outcome_text(reference),
                {11, reference.missed ? Role::bad : Role::ink});
  }
}

}  // namespace

std::string short_name(const Binary& binary, std::uint32_t account) {
  const std::string name = binary.name_of(account);
  if (binary.accounts[account].kind != Account::Kind::line) return bare_name(name);
  return name.substr(name.rfind('/') + 1);
}

std::string lab_totals() {
  const LevelCounts& counts = tracer->state.cache.first().counts;
  return cat(counted(counts.hits(), "hit"), ", ", counted(counts.misses, "miss", "misses"), ", ",
             counted(counts.evictions, "eviction"));
}

bool has_wide_side(const TraceView& view) {
  if (!view.is(Activity::log)) return false;
  const Standings* const standings = view.run->standings();
  return view.run->lists_accesses() ||
         (standings != nullptr && standings->functions.size() + standings->variables.size() > 0);
}

void draw_side(Canvas& canvas, Rect side, const TraceView& view, bool stepping) {
  if (!has_wide_side(view)) return draw_culprits(canvas, side, view, stepping);
  if (view.run->lists_accesses()) return draw_outcomes(canvas, side, *view.run, stepping);
  draw_accounts(canvas, side, *view.run, stepping);
}

}  // namespace cachewalk::trace_scene
