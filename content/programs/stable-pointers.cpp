// Two ways to keep hold of a player while the vector
// grows. An index finds it wherever it has moved to. A
// player in a block of its own never moves, but a loop
// over all of them has more memory to read.
#include <cstdio>
#include <memory>
#include <vector>

struct Player {
  int id;
  int score;
};

int main() {
#ifdef POINTERS
  std::vector<std::unique_ptr<Player>> players;
  players.push_back(std::make_unique<Player>(1, 45));
  players.push_back(std::make_unique<Player>(2, 25));
  Player& leader = *players[0];
  players.push_back(std::make_unique<Player>(3, 0));
  leader.score += 5;
  for (int id = 4; id <= 64; ++id)
    players.push_back(std::make_unique<Player>(id, 10));
#else
  std::vector<Player> players;
  players.push_back({1, 45});
  players.push_back({2, 25});
  int leader = 0;
  players.push_back({3, 0});
  players[leader].score += 5;
  for (int id = 4; id <= 64; ++id)
    players.push_back({id, 10});
#endif

  int total = 0;
  for (const auto& player : players) {
#ifdef POINTERS
    total += player->score;
#else
    total += player.score;
#endif
  }
  std::printf("%d\n", total);
}
