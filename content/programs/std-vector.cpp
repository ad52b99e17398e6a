// A vector keeps its elements side by side. When it is
// full, it moves them all to a block twice as large.
#include <cstdio>
#include <vector>

int main() {
  std::vector<int> squares;
  for (int n = 1; n <= 10; ++n)
    squares.push_back(n * n);

  // With room set aside first, nothing has to move.
  std::vector<int> cubes;
  cubes.reserve(10);
  for (int n = 1; n <= 10; ++n)
    cubes.push_back(n * n * n);

  // Erasing shifts every later element down.
  squares.erase(squares.begin() + 2);

  int sum = 0;
  for (int square : squares)
    sum += square;
  std::printf("%d\n", sum);
}
