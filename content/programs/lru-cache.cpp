// An LRU cache: a list keeps the pages in order of use,
// and a hash map leads straight to each page's node.
#include <cstdio>
#include <list>
#include <unordered_map>

constexpr unsigned capacity = 3;
std::list<int> recent;
std::unordered_map<int, std::list<int>::iterator> place;

bool use(int page) {
  auto found = place.find(page);
  if (found != place.end()) {
    // Only links change, so the iterator stays valid.
    recent.splice(recent.begin(), recent, found->second);
    return true;
  }
  if (recent.size() == capacity) {
    place.erase(recent.back());
    recent.pop_back();
  }
  recent.push_front(page);
  place[page] = recent.begin();
  return false;
}

int main() {
  int kept = 0;
  for (int page : {1, 2, 3, 1, 4, 2, 1})
    kept += use(page);
  std::printf("%d were still there\n", kept);
}
