// The same sums in three orders. With k innermost, b is read
// down a column, a cache line for each element. With j
// innermost, it is read along a row. With tiles, a piece of b
// stays in the cache until it has been used up.
#include <cstdio>

constexpr int n = 16;
// @cw only a b c i j k; skip unsaid
alignas(64) double a[n][n], b[n][n], c[n][n];

void multiply() {
#if defined(TILES)
  constexpr int tile = 8;
  for (int k0 = 0; k0 < n; k0 += tile)
    for (int j0 = 0; j0 < n; j0 += tile)
      for (int i = 0; i < n; ++i)
        for (int k = k0; k < k0 + tile; ++k)
          for (int j = j0; j < j0 + tile; ++j)
#elif defined(IKJ)
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < n; ++k)
      for (int j = 0; j < n; ++j)
#else
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      for (int k = 0; k < n; ++k)
#endif
            // @cw say c[{i}][{j}] gains a[{i}][{k}] × b[{k}][{j}].
            // @cw ... Misses so far: {$misses}.
            c[i][j] += a[i][k] * b[k][j];
}

int main() {
  // @cw skip; say The two matrices are filled.
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      a[i][j] = b[j][i] = (i + 2 * j) % 3;
  // @cw flush; reset-counters; footprints; mark multiply
  // @cw say The product took {$misses} misses.
  multiply();  // @cw mark done
  std::printf("%g\n", c[n - 1][n - 1]);
}
