#include "memory/cache_level.hpp"

#include <algorithm>

#include "memory/breath.hpp"

namespace cachewalk {
namespace {

// At least so many. Most chains are empty, so that the processor foresees how a search will go.
constexpr std::size_t chains_a_way = 7;

// As a vector grows by itself, but with pauses: millions of ways take long to move.
void make_room(std::vector<Way>& ways, std::size_t more) {
  if (ways.size() + more <= ways.capacity()) return;
  std::vector<Way> larger;
  larger.reserve(2 * ways.size());
  for (const Way& way : ways) {
    breathe_and_go_on();
    larger.push_back(way);
  }
  ways.swap(larger);
}

}  // namespace

CacheLevel::CacheLevel(const LevelSpec& spec, Policy policy)
    : classifier(spec.size / spec.line),
      spec_(spec),
      policy_(policy),
      set_count_(spec.sets()),
      shift_(std::countr_zero(spec.line)),
      masked_(std::has_single_bit(set_count_)),
      sets_(set_count_),
      ways_(spec.ways) {}

void CacheLevel::add_set(std::uint32_t index) {
  const auto first = static_cast<std::uint32_t>(ways_.size());
  make_room(ways_, spec_.ways);
  ways_.resize(first + spec_.ways);
  sets_[index] = {first, link_to(ways_[first]), link_to(ways_.back())};
  Way* older = &ways_.back();
  for (Way& way : std::span(ways_).subspan(first)) {
    way.set = index;
    way.older = link_to(*older);
    older->newer = link_to(way);
    older = &way;
  }
  if (chains_.size() >= ways_.size() * chains_a_way) return;
  chains_.assign(std::bit_ceil(ways_.size() * chains_a_way), 0);
  chain_mask_ = static_cast<std::uint32_t>(chains_.size() - 1);
  for (Way& way : ways_) {
    breathe_and_go_on();
    if (way.valid()) way.chained = std::exchange(chain_of(way.line), link_to(way));
  }
}

const Way* CacheLevel::find(std::uint64_t line) const {
  return const_cast<CacheLevel*>(this)->find(line);
}

Way* CacheLevel::use(std::uint64_t line) {
  Way* const way = find(line);
  if (way == nullptr) return nullptr;
  way->last_use = ++clock_;
  if (policy_ == Policy::lru) make_newest(*way);
  if (policy_ == Policy::plru) point_tree_away(*way);
  return way;
}

Way& CacheLevel::fill(std::uint64_t line, Victim& victim) {
  Set& set = filled_set(line);
  Way* way = &at(set.oldest);
  if (policy_ == Policy::lru || policy_ == Policy::fifo || !way->valid()) {
    set.turn(*way);
  } else {
    way = &choose_victim(set);
  }
  victim = replace(*way, line);
  if (policy_ == Policy::plru) point_tree_away(*way);
  return *way;
}

void CacheLevel::drop(std::uint64_t line) {
  Way* const way = find(line);
  if (way == nullptr) return;
  unchain(*way);
  *way = {.tree_bit = way->tree_bit, .set = way->set, .newer = way->newer, .older = way->older};
  // The empty ways are filled from the lowest up.
  Set& set = sets_[way->set];
  for (std::uint32_t i = spec_.ways; i > 0; --i) {
    Way& each = ways_[set.first + i - 1];
    if (each.valid()) continue;
    make_newest(each);
    set.oldest = link_to(each);
    set.newest = each.older;
  }
}

// The pseudo-LRU tree halves the ways [low, high) at `middle`, and keeps that node's bit in the way
// `middle`; so any number of ways works. A set bit says that the upper half is to go next.
void CacheLevel::point_tree_away(const Way& way) {
  Way* const set = ways_.data() + sets_[way.set].first;
  const auto index = static_cast<std::uint32_t>(&way - set);
  for (std::uint32_t low = 0, high = spec_.ways; high - low > 1;) {
    const std::uint32_t middle = (low + high) / 2;
    set[middle].tree_bit = index < middle;
    (index < middle ? high : low) = middle;
  }
}

// In a full set, for the policies that do not go by age.
Way& CacheLevel::choose_victim(const Set& set) {
  Way* const ways = ways_.data() + set.first;
  if (policy_ == Policy::random) {
    dice_ = dice_ * 6364136223846793005ULL + 1442695040888963407ULL;
    return ways[static_cast<std::size_t>((dice_ >> 33) % spec_.ways)];
  }
  std::uint32_t low = 0;
  for (std::uint32_t high = spec_.ways; high - low > 1;) {
    const std::uint32_t middle = (low + high) / 2;
    (ways[middle].tree_bit ? low : high) = middle;
  }
  return ways[low];
}

void CacheLevel::flush() {
  std::ranges::fill(sets_, Set{});
  std::ranges::fill(chains_, 0);
  ways_.resize(spec_.ways);
  classifier = MissClassifier(spec_.size / spec_.line);
}

void CacheLevel::reset_counts() {
  counts = {};
  for (Way& way : ways_) way.counted = false;
}

std::size_t CacheLevel::footprint() const {
  return sets_.size() * sizeof(Set) + ways_.size() * sizeof(Way) +
         chains_.size() * sizeof(WayLink) + classifier.footprint();
}

}  // namespace cachewalk
