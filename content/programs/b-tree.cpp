// A B-tree's node holds up to seven keys, and fills one cache
// line. A full node splits, and its middle key moves up.
// std::map has a node, and often a line, for every key.
// Arguments: a key, how many keys, and further lookups.
// @cw only tree key; skip unsaid
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#ifdef MAP
struct Nothing {};
std::map<int, Nothing> tree;

// @cw say {key} gets a node of its own.
void insert(int key) { tree[key]; }
bool contains(int key) { return tree.contains(key); }
#else
// @cw draw Node.keys as row count=count; hide Node.count
// @cw draw Node.children as row used=$i<=count&&children[$i]
struct alignas(64) Node {
  int count = 0;
  int keys[7];
  Node* children[8] = {};  // all null in a leaf
};
Node* tree = new Node;

// The place of the first key that is not less than `key`.
int place(Node* node, int key) {
  int i = 0;
  while (i < node->count && node->keys[i] < key)
    ++i;
  return i;
}

void put(Node* node, int i, int key, Node* right) {
  for (int j = node->count++; j > i; --j) {
    node->keys[j] = node->keys[j - 1];
    node->children[j + 1] = node->children[j];
  }
  node->keys[i] = key;
  node->children[i + 1] = right;
}

// @cw mark split; say The next key meets a full node.
void split(Node* parent, int i) {
  Node *left = parent->children[i], *right = new Node;
  std::copy_n(left->keys + 4, 3, right->keys);
  std::copy_n(left->children + 4, 4, right->children);
  left->count = right->count = 3;
  // @cw say It splits in two, and its middle key,
  // @cw ... {parent->keys[i]}, moves up between the halves.
  put(parent, i, left->keys[3], right);
}

void insert(int key) {
  if (tree->count == 7) {  // the tree grows at the top
    tree = new Node{0, {}, {tree}};
    split(tree, 0);
  }
  for (Node* node = tree;;) {
    int i = place(node, key);
    if (i < node->count && node->keys[i] == key)
      return;
    if (node->children[i] == nullptr)
      // @cw say {key} goes into a leaf, in order.
      return put(node, i, key, nullptr);
    if (node->children[i]->count == 7)
      split(node, i);
    else
      node = node->children[i];
  }
}

bool contains(int key) {
  for (Node* node = tree; node != nullptr;) {
    // @cw say {key} is greater than {i} of this node's keys.
    int i = place(node, key);
    if (i < node->count && node->keys[i] == key)
      return true;
    node = node->children[i];
  }
  return false;
}
#endif

int main(int argc, char** argv) {
  int n = argc > 2 ? std::stoi(argv[2]) : 20;
  int more = argc > 3 ? std::stoi(argv[3]) : 100;
  int range = n < 90 ? 90 : 10 * n + 1;
  for (int i = 1; i <= n; ++i)
    // @cw mark insert
    insert(10 + i * 37 % range);

  int key = argc > 1 ? std::stoi(argv[1]) : 84;
  // @cw flush; reset-counters; footprints; mark lookup
  // @cw say Look for {key}, with nothing in the cache.
  int found = 0;
  // @cw say {key} is {found ? "" : "not "}in the tree.
  // @cw say The lookup fetched {$misses} cache lines.
  found += contains(key);  // @cw mark found
  std::puts(found ? "yes" : "no");

  if (more > 0)
    // @cw reset-counters; footprints; mark more; skip
    // @cw say {more} more lookups cause {$misses}
    // @cw ... {$misses == 1 ? "miss" : "misses"}.
    for (int i = 0; i < more; ++i)
      found += contains(10 + std::rand() % range);
}
