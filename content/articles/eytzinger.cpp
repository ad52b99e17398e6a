// The keys 1 to n in two orders, and a search of each.
// Arguments: the key, n, and a number of further searches.
// @cw only keys; skip unsaid
#include <cstdlib>
#include <string>

#ifdef EYTZINGER
// @cw draw keys as tree lines first=1 count=n
// @cw ... title="level by level"
int fill(int* keys, int n, int k = 1, int next = 1) {
  if (k > n)
    return next;
  keys[k] = fill(keys, n, 2 * k, next);
  return fill(keys, n, 2 * k + 1, keys[k] + 1);
}

// @cw say The search for {key} starts at the root, keys[1].
int find(const int* keys, int n, int key) {
  int k = 1;
  while (k <= n) {
    // @cw say keys[{k}] is {seen}: a {$missed ? "miss" : "hit"}.
    // @cw if (key < seen) say Go left, to keys[{2 * k}].
    // @cw if (key > seen) say Go right, to keys[{2 * k + 1}].
    // @cw if (key == seen) say That is the key.
    int seen = keys[k];  // @cw mark probe
    if (seen == key)
      return k;
    k = 2 * k + (seen < key);
  }
  return -1;
}
#else
// @cw draw keys as tree lines order=sorted count=n
// @cw ... title="sorted"
void fill(int* keys, int n) {
  for (int i = 0; i < n; ++i)
    keys[i] = i + 1;
}

// @cw say The search for {key} starts in the middle.
int find(const int* keys, int n, int key) {
  int low = 0, high = n;
  while (low < high) {
    int mid = (low + high) / 2;
    // @cw say keys[{mid}] is {seen}: a {$missed ? "miss" : "hit"}.
    // @cw if (key < seen) say Go left.
    // @cw if (key > seen) say Go right.
    // @cw if (key == seen) say That is the key.
    int seen = keys[mid];  // @cw mark probe
    if (seen == key)
      return mid;
    if (seen < key)
      low = mid + 1;
    else
      high = mid;
  }
  return -1;
}
#endif

int main(int argc, char** argv) {
  int key = argc > 1 ? std::stoi(argv[1]) : 43;
  int n = argc > 2 ? std::stoi(argv[2]) : 127;
  int more = argc > 3 ? std::stoi(argv[3]) : 0;
  int* keys = (int*)std::aligned_alloc(64, (n / 16 + 1) * 64);
  fill(keys, n);

  // @cw flush; reset-counters; footprints; mark search
  // @cw say {key} is {at < 0 ? "not there" : "found"}, after {$misses}
  // @cw ... {$misses == 1 ? "line was" : "lines were"} fetched.
  int at = find(keys, n, key);  // @cw mark found

  if (more > 0)
    // @cw reset-counters; mark many; skip
    // @cw say {more} more searches miss {$misses} times.
    for (int i = 0; i < more; ++i)
      find(keys, n, 1 + std::rand() % n);
  std::free(keys);
}
