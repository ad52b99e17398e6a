// An LRU cache: a list keeps the pages in order of use,
// and a hash map leads straight to each page's node.
#include <cstdio>
#include <list>
#include <unordered_map>

// @cw only recent place page; skip unsaid
constexpr unsigned capacity = 3;
std::list<int> recent;
std::unordered_map<int, std::list<int>::iterator> place;

bool use(int page) {
  auto found =
      place.find(page);  // @cw say Look up page {page}.
  if (found != place.end()) {
    // @cw say Page {page} is there, and moves to the front.
    // Only links change, so the iterator stays valid.
    recent.splice(recent.begin(), recent, found->second);
    return true;
  }
  if (recent.size() == capacity) {
    place.erase(recent.back());
    // @cw say There is no room, so the oldest page leaves.
    recent.pop_back();
  }
  recent.push_front(page);
  // @cw say Page {page} is new, and goes to the front.
  place[page] = recent.begin();
  return false;
}

int main() {
  int kept = 0;
  for (int page : {1, 2, 3, 1, 4, 2, 1})
    kept += use(page);
  // @cw say {kept} of the 7 pages were still there.
  std::printf("%d were still there\n", kept);
}
