// One search, in three orders of the same keys. Sorted, its
// first probes lie far apart. In Eytzinger's order the top of
// the tree shares a cache line. In a B-tree every node does.
// Arguments: the key, how many keys, and further searches.
#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>

using Key = long long;  // eight to a cache line
Key* keys;
int n, made;

Key next_key() { return 10 + made++ * 7 / 5; }

// Each find gives the place of the first key that is not
// less than `key`, or -1.
// @cw only keys key
#if defined(EYTZINGER)
// The root is at 1, and the children of k at 2k and 2k + 1.
// @cw draw keys as tree lines first=1 count=n at=k
// @cw ... title="level by level"
void fill(int k = 1) {
  if (k > n)
    return;
  fill(2 * k);
  keys[k] = next_key();
  fill(2 * k + 1);
}

int find(Key key) {
  unsigned k = 1;
  while (k <= unsigned(n))
    // @cw mark probe
    // @cw say {keys[old(k)]} is {k % 2 ? "" : "not "}less
    // @cw ... than {key}, so go {k % 2 ? "right" : "left"}.
    // @cw say {$missed ? "A new line." : "Same line."}
    k = 2 * k + (keys[k] < key);
  // @cw say Climb back to the last turn to the left.
  k >>= std::countr_one(k) + 1;
  return k == 0 ? -1 : int(k);
}
#elif defined(BTREE)
// A node is eight keys, and has nine children.
// @cw draw keys as tree lines keys=8 count=n
// @cw ... title="a node to a line"
void fill(int node = 0) {
  for (int i = 0; i <= 8 && 8 * node < n; ++i) {
    fill(9 * node + i + 1);
    if (i < 8 && 8 * node + i < n)
      keys[8 * node + i] = next_key();
  }
}

int find(Key key) {
  int found = -1;
  for (int node = 0; 8 * node < n;) {
    // @cw mark probe; skip begin
    // @cw say {less} of this node's keys
    // @cw ... {less == 1 ? "is" : "are"} less than {key}.
    // @cw say {$missed ? "They share one new line." : ""}
    int size = std::min(8, n - 8 * node), less = 0;
    while (less < size && keys[8 * node + less] < key)
      ++less;
    if (less < size)
      found = 8 * node + less;
    node = 9 * node + less + 1;
    // @cw skip end
  }
  return found;
}
#else
// @cw draw keys as tree lines order=sorted count=n at=mid
// @cw ... title="sorted"
void fill() { std::generate_n(keys, n, next_key); }

int find(Key key) {
  int low = 0, high = n;
  while (low < high) {
    // @cw mark probe; skip begin
    // @cw say {keys[mid]} is {low > mid ? "" : "not "}less
    // @cw ... than {key}, so go {low > mid ? "right" : "left"}.
    // @cw say {$missed ? "A new line." : "Same line."}
    int mid = (low + high) / 2;
    if (keys[mid] < key)
      low = mid + 1;
    else
      high = mid;
    // @cw skip end
  }
  return low < n ? low : -1;
}
#endif

int main(int argc, char** argv) {
  // @cw skip begin; say The {n} keys are laid out.
  Key key = argc > 1 ? std::atoi(argv[1]) : 61;
  n = argc > 2 ? std::atoi(argv[2]) : 63;
  int more = argc > 3 ? std::atoi(argv[3]) : 0;
  keys = (Key*)std::aligned_alloc(64, (n / 8 + 1) * 64);
  fill();
  // @cw skip end

  // @cw flush; reset-counters; footprints; mark search
  int at = find(key);
  // @cw mark found
  // @cw if (at < 0) say Every key is less than {key}.
  // @cw else say The first key from {key} on is {keys[at]}.
  // @cw say The search fetched {$misses} cache
  // @cw ... {$misses == 1 ? "line" : "lines"}.
  std::printf("%lld\n", at < 0 ? -1 : keys[at]);

  if (more > 0)
    // @cw reset-counters; footprints; mark more; skip
    // @cw say {more} more searches miss {$misses} times.
    for (int i = 0; i < more; ++i)
      find(10 + std::rand() % (n * 7 / 5 + 1));
}
