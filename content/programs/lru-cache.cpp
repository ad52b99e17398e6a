// An LRU cache: a list keeps the pages in order of use,
// and a hash map leads straight to each page's node.
#include <cstdio>
#include <list>
#include <unordered_map>

constexpr unsigned capacity = 3;
std::list<int> recent;
std::unordered_map<int, std::list<int>::iterator> nodes;

bool use(int page) {
  auto found = nodes.find(page);
  if (found != nodes.end()) {
    // Only links change, so the iterator stays valid.
    recent.splice(recent.begin(), recent, found->second);
    return true;
  }
  if (recent.size() == capacity) {
    nodes.erase(recent.back());
    recent.pop_back();
  }
  recent.push_front(page);
  nodes[page] = recent.begin();
  return false;
}

int main() {
  for (int page : {1, 2, 3, 1, 4, 2, 1}) {
    bool was_kept = use(page);
    std::printf("%d %s\n", page, was_kept ? "kept" : "new");
  }
}
