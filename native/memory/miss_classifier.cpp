#include "memory/miss_classifier.hpp"

#include <utility>

#include "memory/failure.hpp"
#include "memory/line_hash.hpp"

namespace cachewalk {
namespace {

// About 100 MB of bookkeeping, for 32 GiB of 64-byte lines if they lie together.
constexpr std::size_t most_stretches = 1 << 20;
// Most chains are empty, so that the processor foresees how a search will go.
constexpr std::size_t chains_a_node = 8;

}  // namespace

[[gnu::always_inline]] inline std::uint32_t& MissClassifier::chain_of(std::uint64_t line) {
  return chains_[line_hash(line) & chain_mask_];
}

// Both of these return a node that is neither in a chain nor in the ring.
[[gnu::always_inline]] inline std::uint32_t MissClassifier::drop_oldest() {
  const std::uint32_t node = at(0).newer;
  unlink(nodes_.data(), node);
  std::uint32_t* link = &chain_of(at(node).line);
  while (*link != node) link = &at(*link).chained;
  *link = at(node).chained;
  return node;
}

[[gnu::cold, gnu::noinline]] std::uint32_t MissClassifier::add_node() {
  const auto node = static_cast<std::uint32_t>(nodes_.size() * sizeof(Node));
  if (nodes_.size() * chains_a_node > chains_.size()) {
    chains_.assign(chains_.size() * 2, 0);
    chain_mask_ = chain_mask_ * 2 + 1;
    for (std::uint32_t each = sizeof(Node); each < node; each += sizeof(Node)) {
      at(each).chained = std::exchange(chain_of(at(each).line), each);
    }
  }
  --room_;
  nodes_.emplace_back();
  return node;
}

// The slot that holds the stretch, or else the empty one that would.
[[gnu::always_inline]] inline std::uint32_t& MissClassifier::slot_of(std::uint64_t stretch) {
  std::size_t place =
      static_cast<std::size_t>((stretch * 0x9e3779b97f4a7c15ULL) >> 32) & (slots_.size() - 1);
  while (slots_[place] != 0 && stretches_[slots_[place]].number != stretch) {
    place = (place + 1) & (slots_.size() - 1);
  }
  return slots_[place];
}

[[gnu::cold, gnu::noinline]] std::uint32_t MissClassifier::add_stretch(std::uint64_t stretch) {
  const auto added = static_cast<std::uint32_t>(stretches_.size());
  if (added > most_stretches) {
    fail("the addresses are too scattered to class the misses. Add +unclassed to the cache");
  }
  stretches_.push_back({stretch});
  const bool grows = std::size_t{added} * 4 > slots_.size();
  if (grows) slots_.assign(slots_.size() * 2, 0);
  for (std::uint32_t each = grows ? 1 : added; each <= added; ++each) {
    slot_of(stretches_[each].number) = each;
  }
  return added;
}

[[gnu::always_inline]] inline bool MissClassifier::first_sight(std::uint64_t line, bool remember) {
  std::uint32_t stretch = slot_of(line / 512);
  if (stretch == 0) stretch = add_stretch(line / 512);
  std::uint64_t& word = stretches_[stretch].seen[line / 64 % 8];
  const std::uint64_t bit = std::uint64_t{1} << (line % 64);
  const bool first = (word & bit) == 0;
  if (remember) word |= bit;
  return first;
}

MissClass MissClassifier::touch(std::uint64_t line, bool admits) {
  std::uint32_t node = chain_of(line);
  while (node != 0 && at(node).line != line) node = at(node).chained;
  MissClass verdict = MissClass::conflict;
  if (node != 0) {
    unlink(nodes_.data(), node);
  } else {
    verdict = first_sight(line, admits) ? MissClass::compulsory : MissClass::capacity;
    if (!admits) return verdict;
    node = room_ == 0 ? drop_oldest() : add_node();
    at(node).line = line;
    at(node).chained = std::exchange(chain_of(line), node);
  }
  link_after(nodes_.data(), node, newest());
  return verdict;
}

std::size_t MissClassifier::footprint() const {
  return nodes_.size() * sizeof(Node) + stretches_.size() * sizeof(Stretch) +
         (chains_.size() + slots_.size()) * 4;
}

}  // namespace cachewalk
