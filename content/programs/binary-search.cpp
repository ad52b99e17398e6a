// One search, in three orders of the same keys. Sorted, its
// last probes share a cache line. In Eytzinger's order the
// first ones do. In a B-tree, all those of each node do.
// Arguments: the key, how many keys, and further searches.
// @cw only keys key; skip unsaid
#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <string>

using Key = long long;  // eight to a cache line
Key* keys;
int n, made;

Key next_key() { return 10 + made++ * 7 / 5; }

// Each find gives the place of the first key that is not
// less than `key`, or -1.
#if defined(EYTZINGER)
// @cw draw keys as tree lines first=1 count=n
// @cw ... title="level by level"
void fill(int k = 1) {
  if (k > n)
    return;
  fill(2 * k);
  keys[k] = next_key();
  fill(2 * k + 1);
}

// @cw say The children of key k are keys 2k and 2k + 1.
int find(Key key) {
  unsigned k = 1;
  while (k <= unsigned(n))
    // @cw mark probe
    // @cw say {keys[k / 2]} is a {$missed ? "miss" : "hit"}.
    // @cw say The search goes {k % 2 ? "right" : "left"}.
    k = 2 * k + (keys[k] < key);
  k >>= std::countr_one(k) + 1;  // the last turn to the left
  return k == 0 ? -1 : int(k);
}
#elif defined(BTREE)
// @cw draw keys as tree lines keys=8 count=n
// @cw ... title="a node to a line"
void fill(int node = 0) {
  for (int i = 0; i <= 8 && 8 * node < n; ++i) {
    fill(9 * node + i + 1);
    if (i < 8 && 8 * node + i < n)
      keys[8 * node + i] = next_key();
  }
}

// @cw say A node has eight keys, and nine children.
int find(Key key) {
  int found = -1;
  for (int node = 0; 8 * node < n;) {
    int size = std::min(8, n - 8 * node), less = 0;
    while (less < size && keys[8 * node + less] < key)
      ++less;
    if (less < size)
      found = 8 * node + less;
    // @cw mark probe
    // @cw say This node is {$missed ? "one miss" : "a hit"}.
    // @cw say {key} is greater than {less} of its keys.
    node = 9 * node + less + 1;
  }
  return found;
}
#else
// @cw draw keys as tree lines order=sorted count=n
// @cw ... title="sorted"
void fill() { std::generate_n(keys, n, next_key); }

// @cw say Each probe halves the keys that are left.
int find(Key key) {
  int low = 0, high = n;
  while (low < high) {
    int mid = (low + high) / 2;
    // @cw mark probe
    // @cw say {keys[mid]} is a {$missed ? "miss" : "hit"}. The
    // @cw ... search goes {keys[mid] < key ? "right" : "left"}.
    if (keys[mid] < key)
      low = mid + 1;
    else
      high = mid;
  }
  return low < n ? low : -1;
}
#endif

int main(int argc, char** argv) {
  Key key = argc > 1 ? std::stoi(argv[1]) : 88;
  n = argc > 2 ? std::stoi(argv[2]) : 63;
  int more = argc > 3 ? std::stoi(argv[3]) : 0;
  keys = (Key*)std::aligned_alloc(64, (n / 8 + 1) * 64);
  fill();
  // @cw flush
  if (n < 1)
    return 1;

  // @cw reset-counters; footprints; mark search
  // @cw if (at < 0) say Every key is less than {key}.
  // @cw else say The first key from {key} on is {keys[at]}.
  // @cw say The search fetched {$misses} cache
  // @cw ... {$misses == 1 ? "line" : "lines"}.
  int at = find(key);  // @cw mark found
  std::printf("%lld\n", at < 0 ? -1 : keys[at]);

  if (more > 0)
    // @cw reset-counters; footprints; mark more; skip
    // @cw say {more} more searches cause {$misses}
    // @cw ... {$misses == 1 ? "miss" : "misses"}.
    for (int i = 0; i < more; ++i)
      find(10 + std::rand() % (n * 7 / 5 + 1));
}
