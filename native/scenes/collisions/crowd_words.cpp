// Captions for the crowd.
#include <algorithm>

#include "scenes/collisions/crowd_view.hpp"

namespace cachewalk::collision_scene {
namespace {

std::string search_caption(const CrowdView& crowd) {
  const Tally& tally = *crowd.tally;
  const std::string body = cat("Body ", bold(tally.searcher));
  if (tally.searcher == 0) {
    return cat(body,
               " has no test to make. Each body is tested against earlier ones only, so no pair "
               "comes up twice.");
  }
  const std::string tests = bold(grouped(tally.tested.size()));
  const std::string earlier = counted(tally.searcher, "earlier body", "earlier bodies");
  const auto found = std::ranges::count(crowd.contacts, tally.searcher, &Contact::later);
  const std::string outcome =
      tally.own_exact_tests == 0
          ? (tally.tested.empty() ? "" : " No bounds overlap.")
          : cat(" Bounds overlap for ", tally.own_exact_tests, ", and the exact test finds ",
                bold(counted(found, "contact")), ".");
  if (crowd.kind == Kind::all_pairs) {
    return cat(body, " is tested against every earlier body, however far away: ", tests, " so far.",
               outcome);
  }
  if (crowd.kind == Kind::quadtree) {
    return cat(body, " tests ", counted(tally.own_cell_tests, "cell"), " of the tree, and then ",
               tests, " of the ", earlier, ".", outcome);
  }
  const CellBlock& block = crowd.searched;
  const std::uint32_t cells = (block.right - block.left + 1) * (block.bottom - block.top + 1);
  return cat(body, " looks in ", counted(cells, "cell"), ", and so is tested against ", tests,
             " of the ", earlier, ".", outcome);
}

std::string build_caption(const CrowdView& crowd) {
  if (crowd.kind == Kind::all_pairs)
    return "Testing all pairs needs nothing built first. That is its only advantage.";
  if (crowd.kind == Kind::quadtree) {
    return "The tree is emptied. Each body will search it and then join it, so it holds only "
           "earlier bodies.";
  }
  return cat("A counting sort lists the bodies by the cell of their centre, in a grid of ",
             bold(cat(crowd.columns, " × ", crowd.rows)), ".");
}

}  // namespace

std::string crowd_caption(const CrowdView& crowd, const Step& step) {
  const std::string bodies = bold(grouped(crowd.bodies.size()));
  const std::string pairs = counted(crowd.all_pairs(), "pair");
  if (step.is("start")) {
    return cat("Which of ", bodies,
               " bodies touch? That takes a test for one pair, and a way to skip most of the ",
               pairs, ".");
  }
  if (step.is("move"))
    return cat("All ", bodies, " bodies move a little, so the contacts must be found again.");
  if (step.is("build")) return build_caption(crowd);
  if (step.is("search")) return search_caption(crowd);
  if (!step.is("tick")) return {};
  const std::string contacts = bold(counted(crowd.contacts.size(), "contact"));
  if (crowd.kind == Kind::all_pairs) {
    return cat("All ", bold(pairs), " are tested to find ", contacts,
               ". Twice the bodies would be four times the tests.");
  }
  const std::string tested = cat(bold(grouped(crowd.tally->bounds_tests)), " of the ", pairs);
  if (crowd.kind == Kind::grid) {
    return cat("Each body looks only in the cells around it, so ", tested, " are tested to find ",
               contacts, ".");
  }
  return cat("After ", counted(crowd.tally->cell_tests, "test"), " of the tree's cells, only ",
             tested, " are tested to find ", contacts, ".");
}

}  // namespace cachewalk::collision_scene
