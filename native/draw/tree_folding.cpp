#include "draw/tree_folding.hpp"

#include <algorithm>

#include "draw/split.hpp"

namespace cachewalk {
namespace {

constexpr std::size_t most_searched = 10'000;
constexpr std::size_t longest_path = 200'000;  // anything longer is taken for a cycle
constexpr float least_indent = 5;

bool has(std::span<const TreeHandle> all, TreeHandle node) {
  return std::ranges::find(all, node) != all.end();
}

}  // namespace

std::vector<TreeHandle> TreeFolding::children(TreeHandle node) const {
  if (node == nil_handle) return {roots_.begin(), roots_.end()};
  std::vector<TreeHandle> all = children_of_(node);
  while (options_.form.kind == Kind::binary && all.size() > 2) all.pop_back();
  return all;
}

TreeFolding::Path TreeFolding::path_to(TreeHandle node) const {
  Path path;
  if (options_.parent_of) {
    for (; node != nil_handle && path.size() < longest_path; node = options_.parent_of(node)) {
      path.push_back(node);
    }
  } else if (node != nil_handle) {
    Path seen{nil_handle};
    std::vector<std::uint32_t> parents{0};
    std::uint32_t at = 0;
    for (; at < seen.size() && seen[at] != node; ++at) {
      if (seen.size() > most_searched) continue;
      for (const TreeHandle child : children(seen[at])) {
        if (child == nil_handle) continue;
        seen.push_back(child);
        parents.push_back(at);
      }
    }
    for (; at > 0 && at < seen.size(); at = parents[at]) path.push_back(seen[at]);
  }
  std::ranges::reverse(path);
  return !path.empty() && has(roots_, path.front()) ? path : Path();
}

std::uint32_t TreeFolding::find(TreeHandle node) const {
  for (std::uint32_t i = 1; i < nodes.size(); ++i) {
    if (nodes[i].node == node) return i;
  }
  return 0;
}

// These come first. Node 0 is one of them, so this holds for `nil_handle` too.
bool TreeFolding::is_forced(TreeHandle node) const {
  for (std::size_t i = 0; i < nodes.size() && nodes[i].forced; ++i) {
    if (nodes[i].node == node) return true;
  }
  return false;
}

float TreeFolding::width_of(TreeHandle node) const {
  return std::max(options_.narrowest, options_.width_of ? options_.width_of(node) : 0);
}

// In columns a first child is level with its parent. In a binary tree a lane is half a node wide,
// since two nodes of one level have an ancestor between them; roots have none.
std::uint32_t TreeFolding::lanes_for(std::uint32_t above, std::uint32_t count) const {
  if (above == 0) return options_.form.kind == Kind::binary ? 2 * count : count;
  return options_.form.kind == Kind::columns && nodes[above].first == 0 ? count - 1 : count;
}

bool TreeFolding::has_room(std::uint32_t above, std::uint32_t count, float width) const {
  const Node& parent = nodes[above];
  if (parent.level >= most_levels_) return false;
  if (options_.form.kind != Kind::rows) return lanes + lanes_for(above, count) <= most_lanes_;
  const Level& level = levels[parent.level + 1];
  const float gaps = (level.strips - (parent.first == 0 ? 0 : 1)) * strip_gap;
  return (level.nodes + static_cast<float>(count)) * std::max(level.widest, width) + gaps <= width_;
}

std::uint32_t TreeFolding::add(std::uint32_t above, std::uint32_t slot, TreeHandle node) {
  const auto index = static_cast<std::uint32_t>(nodes.size());
  Node added{{node, nodes[above].node}, above, 0, 0, slot, nodes[above].level + 1, width_of(node)};
  added.depth = above == 0 ? 0 : nodes[above].depth + 1;
  added.interest = options_.interest_of ? options_.interest_of(node) : 1;
  Level& level = levels[added.level];
  level.nodes += 1;
  level.strips += nodes[above].first == 0 ? 1 : 0;
  level.widest = std::max(level.widest, added.width);
  lanes += lanes_for(above, 1);
  std::uint32_t* link = &nodes[above].first;
  while (*link != 0 && nodes[*link].slot <= slot) link = &nodes[*link].next;
  added.next = *link;
  *link = index;
  nodes.push_back(added);
  return index;
}

// Shows a node of `path` under the ancestor `above`. Returns 0 if the tree has no such branch, as
// may be so in the middle of a change.
std::uint32_t TreeFolding::force(std::uint32_t above, const Path& path, std::uint32_t depth) {
  const std::uint32_t next = above == 0 ? 0 : nodes[above].depth + 1;
  const std::vector<TreeHandle> all = children(nodes[above].node);
  const auto slot = static_cast<std::uint32_t>(std::ranges::find(all, path[next]) - all.begin());
  if (slot == all.size()) return 0;
  Node& added = nodes[add(above, slot, path[depth])];
  added.depth = depth;
  added.forced = true;
  added.skips = depth != next;
  return static_cast<std::uint32_t>(nodes.size() - 1);
}

// With its ancestors if they fit, and otherwise alone.
void TreeFolding::force_also(TreeHandle node) {
  const Path path = path_to(node);
  const auto end = static_cast<std::uint32_t>(path.size());
  std::uint32_t depth = end;
  std::uint32_t above = 0;
  while (depth > 0 && (above = find(path[depth - 1])) == 0) --depth;
  if (depth == end || !has_room(above, 1, width_of(node))) return;
  const std::uint32_t lanes_needed = options_.form.kind == Kind::columns ? 1 : end - depth;
  bool alone = nodes[above].level + end - depth > most_levels_ || !has_room(above, lanes_needed, 0);
  for (std::uint32_t child = nodes[above].first; child != 0; child = nodes[child].next) {
    if (!nodes[child].skips) continue;
    // Two on one side of a binary node would have no ancestor between them.
    if (options_.form.kind == Kind::binary) return;
    alone = true;
  }
  if (alone) depth = end - 1;
  while (depth < end && (above = force(above, path, depth)) != 0) ++depth;
}

// Siblings show together or not at all, unless they are on the path or could never all fit.
void TreeFolding::unfold(std::uint32_t index) {
  std::vector<TreeHandle> all = children(nodes[index].node);
  bool folded = false;
  for (std::uint32_t child = nodes[index].first; child != 0; child = nodes[child].next) {
    all[nodes[child].slot] = nil_handle;
    folded |= nodes[child].skips;
  }
  std::uint32_t count = 0;
  float width = 0;
  for (TreeHandle& child : all) {
    if (is_forced(child)) child = nil_handle;
    if (child == nil_handle) continue;
    ++count;
    width = std::max(width, width_of(child));
  }
  const bool some =
      options_.form.is_sideways() || static_cast<float>(count) * width > width_ - strip_gap;
  const Node& node = nodes[index];
  const bool leads_on = index == 0 || node.first != 0;
  const bool opens =
      leads_on || (node.interest > 0 && (node.forced || some || has_room(index, count, width)));
  for (std::uint32_t slot = 0; opens && slot < all.size(); ++slot) {
    if (all[slot] == nil_handle) continue;
    if (nodes.size() > 1 && !has_room(index, 1, width)) break;
    add(index, slot, all[slot]);
    --count;
  }
  nodes[index].tried = true;
  nodes[index].folded = folded || count > 0;
}

// The first `forced` nodes of the path show, then their children from the deepest up, and then the
// rest of the tree from the top down.
void TreeFolding::try_with(std::size_t forced, bool with_also) {
  nodes.clear();
  nodes.push_back({});
  nodes[0].forced = true;
  std::ranges::fill(levels, Level{});
  lanes = 0;
  for (std::uint32_t i = 0, at = 0; i < forced && (at = force(at, path_, kept_[i])) != 0;) ++i;
  for (std::size_t i = 0; with_also && i < options_.also.size(); ++i) force_also(options_.also[i]);
  const auto turn = [](const Node& node) {
    const auto level = static_cast<std::int32_t>(node.level);
    return node.forced ? -level : level;
  };
  for (std::uint32_t first = 0; first < nodes.size();) {
    std::uint32_t best = first;
    for (std::uint32_t i = first + 1; i < nodes.size(); ++i) {
      const std::int32_t later = turn(nodes[i]) - turn(nodes[best]);
      const bool keener = nodes[i].interest > nodes[best].interest;
      if (!nodes[i].tried && (later < 0 || (later == 0 && keener))) best = i;
    }
    unfold(best);
    while (first < nodes.size() && nodes[first].tried) ++first;
  }
}

void TreeFolding::measure(Rect area) {
  const Kind form = options_.form.kind;
  width_ = area.w;
  if (options_.form.is_sideways()) {
    most_lanes_ = fitting(area.h, options_.lowest + sibling_gap);
    most_levels_ = form == Kind::columns
                       ? fitting(area.w, options_.narrowest + level_gap)
                       : std::min(most_lanes_, fitting(area.w - options_.narrowest, least_indent));
  } else {
    most_lanes_ = std::max(2U, fitting(area.w, (options_.narrowest + sibling_gap) / 2));
    most_levels_ = fitting(area.h, options_.lowest + level_gap);
    if (form == Kind::binary) most_levels_ = std::min(most_levels_, most_lanes_ - 1);
  }
  levels = std::vector<Level>(most_levels_ + 1);
}

// A path that is too long loses its upper end, but for the nodes that are asked for.
void TreeFolding::shorten_path() {
  path_ = path_to(options_.focus);
  kept_.clear();
  if (path_.empty()) return;
  std::uint32_t room = most_levels_;
  const auto is_real = [](TreeHandle child) { return child != nil_handle; };
  const bool shows_children = !options_.form.is_sideways() && room > 1;
  if (shows_children && std::ranges::any_of(children(options_.focus), is_real)) --room;
  std::uint32_t asked = 0;
  for (const TreeHandle node : options_.also) {
    if (node == nil_handle || node == options_.focus) continue;
    if (has(path_, node)) {
      ++asked;
    } else if (options_.form.kind == Kind::list && room > 1) {
      --room;
    }
  }
  for (auto depth = static_cast<std::uint32_t>(path_.size()); room > 0 && depth-- > 0;) {
    if (!kept_.empty() && has(options_.also, path_[depth])) {
      asked -= static_cast<std::uint32_t>(std::ranges::count(options_.also, path_[depth]));
    } else if (!kept_.empty() && room <= asked) {
      continue;
    }
    kept_.push_back(depth);
    --room;
  }
  std::ranges::reverse(kept_);
}

std::uint32_t TreeFolding::count_hidden(const Node& node) const {
  Path found{node.node};
  for (std::size_t i = 0; i < found.size() && found.size() <= Node::most_counted; ++i) {
    for (const TreeHandle child : children(found[i])) {
      std::uint32_t shown = node.first;
      while (shown != 0 && nodes[shown].node != child) shown = nodes[shown].next;
      if (shown == 0 && !is_forced(child)) found.push_back(child);
    }
  }
  return std::min(static_cast<std::uint32_t>(found.size() - 1), Node::most_counted);
}

// No more of the path is forced than has to be, so its nodes share a picture while they can.
void TreeFolding::choose(Rect area) {
  measure(area);
  shorten_path();
  std::size_t forced = kept_.size() < path_.size() ? kept_.size() : 0;
  try_with(forced, false);
  for (; forced < kept_.size(); ++forced) {
    const std::uint32_t at = find(path_[forced]);
    if (at == 0 || nodes[at].folded) try_with(forced + 1, false);
  }
  const auto is_missing = [this](TreeHandle node) { return node != nil_handle && find(node) == 0; };
  if (std::ranges::any_of(options_.also, is_missing)) try_with(forced, true);
  for (Node& node : nodes) {
    node.on_path = node.depth < path_.size() && path_[node.depth] == node.node;
    if (node.folded) node.hidden = count_hidden(node);
  }
}

}  // namespace cachewalk
