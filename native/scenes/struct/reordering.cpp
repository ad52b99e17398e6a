#include "scenes/struct/reordering.hpp"

#include <algorithm>
#include <span>

#include "engine/text.hpp"

namespace cachewalk::struct_scene {
namespace {

std::vector<abi::Ties> ties_of(const Declaration& declaration) {
  const Order fields = abi::declared_order(declaration);
  std::vector<abi::Ties> all(declaration.parts.size());
  for (std::size_t n = 0; n < fields.size(); ++n) {
    const Described& field = declaration.parts[fields[n]];
    abi::Ties& ties = all[fields[n]];
    for (const std::uint32_t other : field.ties.after) {
      if (other < n) ties.after.push_back(fields[other]);
    }
    // An array of no elements marks its place. At the end, an array of one may run on as well.
    const bool marks = field.member.is_array && field.member.size == 0;
    ties.pinned = field.ties.pinned || marks || (field.open_ended && n + 1 == fields.size());
    ties.joined = field.ties.joined && n > 0;
  }
  return all;
}

Order acting(const Declaration& declaration, Order order) {
  std::erase_if(order, [&](std::uint32_t i) { return !declaration.parts[i].acts; });
  return order;
}

Bytes size_in(Target target, const Declaration& declaration, const Order& order) {
  std::vector<Bits> places(declaration.members.size());
  return abi::lay_out(target, declaration, order, places).size;
}

std::string_view name_of(const Described& field) {
  return field.name.empty() ? std::string_view("a field without a name") : field.name;
}

// Where in `order` the code of the last of `parts` is. Code that the model's target skips goes with
// the field above it, unless it is above or below them all.
std::size_t rank_of(std::span<const Described> parts, const Declaration& model,
                    const Order& order) {
  const Described& field = parts.back();
  if (order.empty() || field.position > model.parts.back().position) return order.size() + 1;
  const auto is_twin = [&field](const Described& other) {
    return other.member.is_data() && other.position == field.position && other.name == field.name;
  };
  auto twins = std::ranges::count_if(parts, is_twin);
  std::uint32_t found = ~0U;
  for (std::uint32_t i = 0; i < model.parts.size() && twins > 0; ++i) {
    if (model.parts[i].position <= field.position) found = i;
    if (is_twin(model.parts[i])) --twins;
  }
  const auto at = std::ranges::find(order, found);
  return at == order.end() ? 0 : static_cast<std::size_t>(at - order.begin()) + 1;
}

}  // namespace

abi::Ordering smallest_order(Target target, const Declaration& declaration, const Order& hot,
                             Bytes line) {
  std::vector<abi::Ties> ties = ties_of(declaration);
  for (const std::uint32_t member : hot) ties[member].hot = true;
  abi::Ordering smallest = abi::OrderSearch(target, declaration, ties, line).smallest();
  const Order actors = acting(declaration, abi::declared_order(declaration));
  if (!hot.empty() || acting(declaration, smallest.fields) == actors) return smallest;
  for (std::size_t n = 1; n < actors.size(); ++n) ties[actors[n]].after.push_back(actors[n - 1]);
  const Order careful = abi::OrderSearch(target, declaration, ties).smallest().fields;
  if (size_in(target, declaration, careful) <= size_in(target, declaration, smallest.fields)) {
    smallest.fields = careful;
  }
  return smallest;
}

Order order_following(const Declaration& declaration, const Declaration& model,
                      const Order& order) {
  std::vector<std::size_t> ranks;
  Order following;
  std::size_t rank = 0;
  for (const std::uint32_t i : abi::declared_order(declaration)) {
    const std::span so_far(declaration.parts.data(), i + 1);
    if (!so_far.back().ties.joined) rank = rank_of(so_far, model, order);
    const auto at = std::ranges::upper_bound(ranks, rank) - ranks.begin();
    ranks.insert(ranks.begin() + at, rank);
    following.insert(following.begin() + at, i);
  }
  return following;
}

std::string restraint_of(const Declaration& declaration) {
  const std::vector<abi::Ties> all = ties_of(declaration);
  std::string first;
  std::size_t held = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto& [after, joined, pinned, hot] = all[i];
    if ((after.empty() && !joined && !pinned) || held++ > 0) continue;
    first = cat(name_of(declaration.parts[i]), " stays ");
    if (pinned) {
      first += i + 1 == all.size() ? "last" : "where it is";
    } else {
      const Described& other = declaration.parts[joined ? i - 1 : after.front()];
      first += cat(joined ? "beside " : "after ", name_of(other));
    }
  }
  return held < 2 ? first : cat(first, ", and so on");
}

std::vector<std::string> cautions_of(const Declaration& declaration, const Order& order) {
  if (std::ranges::is_sorted(order)) return {};
  std::vector<std::string> cautions = declaration.cautions;
  const Order actors = acting(declaration, order);
  std::string swaps;
  std::size_t count = 0;
  for (auto early = actors.begin(); early != actors.end(); ++early) {
    const auto late = std::min_element(early, actors.end());
    if (late == early || ++count > 6) continue;
    swaps += cat(swaps.empty() ? "" : ", ", name_of(declaration.parts[*early]), " before ",
                 name_of(declaration.parts[*late]));
  }
  if (count == 0) return cautions;
  cautions.push_back(
      cat("these fields are now initialised in another order, and destroyed in "
          "its reverse: ",
          swaps, count > 6 ? ", and more." : "."));
  return cautions;
}

}  // namespace cachewalk::struct_scene
