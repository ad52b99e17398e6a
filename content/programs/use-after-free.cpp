// What becomes of a reference into a vector when the
// vector grows? Step through, and watch `leader`.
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
