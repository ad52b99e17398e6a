// The same sums in two orders. With k innermost, b is read
// down a column, a cache line for each element. With j
// innermost, it is read along a row.
#include <cstdio>

constexpr int n = 16;
alignas(64) int a[n][n], b[n][n], c[n][n];

void multiply() {
  for (int i = 0; i < n; ++i)
#ifdef IKJ
    for (int k = 0; k < n; ++k)
      for (int j = 0; j < n; ++j)
#else
    for (int j = 0; j < n; ++j)
      for (int k = 0; k < n; ++k)
#endif
        c[i][j] += a[i][k] * b[k][j];
}

int main() {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      a[i][j] = b[i][j] = (i + j) % 3;
  multiply();
  std::printf("%d\n", c[n - 1][n - 1]);
}
