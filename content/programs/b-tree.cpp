// A B-tree's node holds up to seven keys, and fills one cache
// line. A full node splits, and its middle key moves up.
// std::map has a node, and often a line, for every key.
// Arguments: a key, how many keys, and further lookups.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>

#ifdef MAP
std::map<int, bool> tree;

// @cw skip
void insert(int key) { tree[key] = true; }
bool contains(int key) { return tree.contains(key); }
#else
// @cw draw Node.keys as row count=count
// @cw draw Node.children as row used=$i<=count&&children[$i]
// @cw hide Node.count
struct alignas(64) Node {
  int count = 0;
  int keys[7];
  Node* children[8] = {};  // all null in a leaf
};
Node* tree = new Node;

// The place of the first key that is not less than `key`.
// @cw skip
int place(Node* node, int key) {
  int i = 0;
  while (i < node->count && node->keys[i] < key)
    ++i;
  return i;
}

// @cw skip
void put(Node* node, int i, int key, Node* right) {
  for (int j = node->count++; j > i; --j) {
    node->keys[j] = node->keys[j - 1];
    node->children[j + 1] = node->children[j];
  }
  node->keys[i] = key;
  node->children[i + 1] = right;
}

void split(Node* parent, int i) {  // @cw say A node is full.
  // @cw mark split; skip begin
  // @cw say It splits in two, and its middle key,
  // @cw ... {parent->keys[i]}, moves up between the halves.
  Node *left = parent->children[i], *right = new Node;
  std::copy_n(left->keys + 4, 3, right->keys);
  std::copy_n(left->children + 4, 4, right->children);
  left->count = right->count = 3;
  put(parent, i, left->keys[3], right);
  // @cw skip end
}

void insert(int key) {
  if (tree->count == 7) {
    // @cw say The root is full, so the tree grows at the top.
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
    // @cw say {i} of this node's keys
    // @cw ... {i == 1 ? "is" : "are"} less than {key}.
    int i = place(node, key);
    if (i < node->count && node->keys[i] == key)
      return true;
    node = node->children[i];
  }
  return false;
}
#endif

// @cw only tree node key
int main(int argc, char** argv) {
  // @cw skip begin; say The tree is empty.
  int wanted = argc > 1 ? std::atoi(argv[1]) : 84;
  int n = argc > 2 ? std::atoi(argv[2]) : 15;
  int more = argc > 3 ? std::atoi(argv[3]) : 0;
  // @cw skip end
  for (int i = 1; i <= n; ++i)
    // @cw mark insert
    insert(10 + i * 37 % (n < 90 ? 90 : 10 * n + 1));

  // @cw flush; reset-counters; footprints; mark lookup
  bool found = contains(wanted);
  // @cw mark found
  // @cw say {wanted} is {found ? "" : "not "}in the tree. The
  // @cw ... lookup fetched {$misses} cache lines.
  std::puts(found ? "yes" : "no");

  if (more > 0)
    // @cw reset-counters; mark more; skip
    // @cw say {more} more lookups miss {$misses} times.
    for (int i = 0; i < more; ++i)
      contains(std::rand() % (10 * n));
}
