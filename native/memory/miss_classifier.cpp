#include "memory/miss_classifier.hpp"

#include "memory/failure.hpp"

namespace cachewalk {
namespace {

// About 100 MB of bookkeeping, for 32 GiB of 64-byte lines if they lie together.
constexpr std::size_t most_stretches = 1 << 20;

}  // namespace

MissClass MissClassifier::touch(std::uint64_t line, bool admits) {
  if (nodes_[0].older != 0 && nodes_[nodes_[0].older].line == line) return MissClass::conflict;
  std::uint32_t node = chain_of(line);
  while (node != 0 && nodes_[node].line != line) node = nodes_[node].chained;
  MissClass verdict = MissClass::conflict;
  if (node != 0) {
    unlink(node);
  } else {
    verdict = first_sight(line, admits) ? MissClass::compulsory : MissClass::capacity;
    if (!admits) return verdict;
    node = admit(line);
  }
  const std::uint32_t newest = nodes_[0].older;
  nodes_[node].older = newest;
  nodes_[node].newer = 0;
  nodes_[newest].newer = node;
  nodes_[0].older = node;
  return verdict;
}

std::uint32_t& MissClassifier::chain_of(std::uint64_t line) {
  return chains_[((line * 0x9e3779b97f4a7c15ULL) >> 32) & (chains_.size() - 1)];
}

void MissClassifier::unlink(std::uint32_t node) {
  nodes_[nodes_[node].older].newer = nodes_[node].newer;
  nodes_[nodes_[node].newer].older = nodes_[node].older;
}

// Returns a node for `line` that is in its hash chain but not yet in the ring.
std::uint32_t MissClassifier::admit(std::uint64_t line) {
  const auto chain = [this](std::uint32_t node) {
    std::uint32_t& head = chain_of(nodes_[node].line);
    nodes_[node].chained = head;
    head = node;
  };
  auto node = static_cast<std::uint32_t>(nodes_.size());
  if (node > capacity_) {
    node = nodes_[0].newer;
    unlink(node);
    std::uint32_t* link = &chain_of(nodes_[node].line);
    while (*link != node) link = &nodes_[*link].chained;
    *link = nodes_[node].chained;
  } else {
    if (std::size_t{node} * 2 > chains_.size()) {
      chains_.assign(chains_.size() * 2, 0);
      for (std::uint32_t each = 1; each < node; ++each) chain(each);
    }
    nodes_.emplace_back();
  }
  nodes_[node].line = line;
  chain(node);
  return node;
}

bool MissClassifier::first_sight(std::uint64_t line, bool remember) {
  std::uint64_t& word = seen_[line / 512][line / 64 % 8];
  if (seen_.size() > most_stretches) {
    fail("the addresses are too scattered to class the misses. Add +unclassed to the cache");
  }
  const std::uint64_t bit = std::uint64_t{1} << (line % 64);
  const bool first = (word & bit) == 0;
  if (remember) word |= bit;
  return first;
}

std::size_t MissClassifier::footprint() const {
  return nodes_.size() * sizeof(Node) + chains_.size() * 4 + seen_.size() * 96;
}

}  // namespace cachewalk
