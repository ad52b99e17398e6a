// A reference into a vector lasts only until the vector
// grows: the elements move, and their old block is freed.
#include <cstdio>
#include <vector>

struct Player {
  int id;
  int score;
};

int main() {
  std::vector<Player> players{{1, 40}, {2, 25}};
  Player& leader = players[0];
  leader.score += 5;

  players.push_back({3, 0});

  leader.score += 5;
  std::printf("%d\n", leader.score);
}
