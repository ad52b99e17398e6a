// The program that the row program-profile runs: streams, scattered writes and several objects.

export const PAGE_RANK = String.raw`// PageRank on a random graph.
#include <cstdint>
#include <cstdio>
#include <vector>

struct Link {
  std::uint32_t from;
  std::uint32_t to;
};

struct Page {
  double rank = 0;
  double incoming = 0;
  std::uint32_t first_link = 0;
  std::uint32_t link_count = 0;
};

constexpr std::uint32_t page_count = 50'000;
constexpr std::uint32_t link_count = 500'000;
constexpr int rounds = 56;

std::uint32_t random_below(std::uint64_t& state, std::uint32_t bound) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<std::uint32_t>(state >> 33) % bound;
}

// Most links lead to a page nearby, and one in four leads anywhere.
std::vector<Link> random_links() {
  std::vector<Link> links;
  std::uint64_t state = 1;
  for (std::uint32_t i = 0; i < link_count; ++i) {
    const std::uint32_t from = random_below(state, page_count);
    const std::uint32_t reach = random_below(state, 4) == 0 ? page_count : 200;
    links.push_back({from, (from + random_below(state, reach)) % page_count});
  }
  return links;
}

std::vector<std::uint32_t> group_by_page(const std::vector<Link>& links, std::vector<Page>& pages) {
  for (const Link& link : links) ++pages[link.from].link_count;
  std::uint32_t end = 0;
  for (Page& page : pages) {
    end += page.link_count;
    page.first_link = end;
  }
  std::vector<std::uint32_t> targets(links.size());
  for (const Link& link : links) targets[--pages[link.from].first_link] = link.to;
  return targets;
}

void spread_rank(std::vector<Page>& pages, const std::vector<std::uint32_t>& targets) {
  for (const Page& page : pages) {
    if (page.link_count == 0) continue;
    const double share = page.rank / page.link_count;
    for (std::uint32_t i = 0; i < page.link_count; ++i) {
      const std::uint32_t target = targets[page.first_link + i];
      pages[target].incoming += share;
    }
  }
  for (Page& page : pages) {
    page.rank = 0.15 + 0.85 * page.incoming;
    page.incoming = 0;
  }
}

int main() {
  std::vector<Page> pages(page_count, Page{1});
  const std::vector<std::uint32_t> targets = group_by_page(random_links(), pages);
  for (int round = 0; round < rounds; ++round) spread_rank(pages, targets);

  std::uint32_t best = 0;
  double total = 0;
  for (std::uint32_t i = 0; i < page_count; ++i) {
    total += pages[i].rank;
    if (pages[i].rank > pages[best].rank) best = i;
  }
  std::printf("page %u leads with %.4f of %.1f\n", best, pages[best].rank, total);
}
`;
