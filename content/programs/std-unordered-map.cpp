// An unordered_map is a list of nodes, and buckets that
// point into it. Keys that share a bucket form a chain.
#include <cstdio>
#include <unordered_map>
#include <vector>

struct Enemy {
  float x, y;
  int health;
};

int main() {
  std::vector<Enemy> enemies(6, {0, 0, 100});
  std::unordered_map<int, int> by_id;

  // With 5 buckets, 3, 8 and 13 share bucket 3.
  int next = 0;
  for (int id : {3, 8, 13, 4})
    by_id[id] = next++;

  int i = by_id.at(3);
  enemies[i].health -= 7;

  // A sixth key is one too many, so the table rehashes.
  by_id[21] = next++;
  by_id[30] = next++;
  std::printf("%zu buckets\n", by_id.bucket_count());
}
