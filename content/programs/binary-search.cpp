// A binary search halves the range each time. Its first
// probes land on different cache lines, and its last ones
// on the same. A second search finds the first ones cached.
#include <cstdio>

constexpr int size = 64;
alignas(64) int primes[size] = {
    2,   3,   5,   7,   11,  13,  17,  19,  23,  29,  31,
    37,  41,  43,  47,  53,  59,  61,  67,  71,  73,  79,
    83,  89,  97,  101, 103, 107, 109, 113, 127, 131, 137,
    139, 149, 151, 157, 163, 167, 173, 179, 181, 191, 193,
    197, 199, 211, 223, 227, 229, 233, 239, 241, 251, 257,
    263, 269, 271, 277, 281, 283, 293, 307, 311};

int find(int key) {
  int low = 0, high = size;
  while (low < high) {
    int mid = (low + high) / 2;
    if (primes[mid] < key)
      low = mid + 1;
    else
      high = mid;
  }
  return low;
}

int main() {
  int first = find(37);
  int second = find(101);
  std::printf("%d %d\n", first, second);
}
