// The programs whose debug information program-debug-info.test.js reads.

const SHAPES = `#pragma once
struct Node { int value; Node* next; };
struct Hidden;
inline int square(int x) {
  static int calls;
  return x * x + calls++;
}
template <class T, int Fanout = 2> struct Tree {
  static constexpr int fanout = Fanout;
  struct Leaf { T item; } leaf;
  void insert(T item) { leaf.item += square(item) + fanout; }
};
int other(Hidden* hidden, int n);
`;

/** Each is a number that the compiler works out, and that the program's export `fact` returns. */
export const FACTS = [
  ...['Enemy', 'Bits', 'Derived', 'Shared', 'Slim', 'Tree<int>', 'Tree<double, 3>', 'string']
    .concat('map<int, string>', 'priority_queue<int>', 'int[4][3]', 'Node*', 'game::Colour')
    .concat('int(Base::*)()', 'long double')
    .map((type) => `sizeof(${type})`),
  ...['Enemy, tag', 'Enemy, x', 'Enemy, name', 'Bits, c', 'Derived, b', 'Derived, o', 'Derived, r']
    .concat('Shared, own', 'Slim, none', 'Slim, n')
    .map((field) => `offsetof(${field})`),
  ...['a', 'b', 'd'].map((field) => `FIRST_BIT(Bits, ${field})`),
  ...['game::score', 'Enemy::made', 'grid'].map((name) => `ADDRESS(${name})`),
];

const MAIN = `#include "./lib/../lib/shapes.hpp"
#include <map>
#include <memory>
#include <queue>
#include <string>
struct Enemy { char tag; double x; std::string name; static int made; static const int most = -7; };
using namespace std;
int Enemy::made = 3;
namespace game { int score = 4; enum class Colour : unsigned char { red, green = 200 }; }
enum Sign { minus_one = -1 };
struct Bits { unsigned a : 3; int b : 7; char c; unsigned long long d : 40; };
struct Base { virtual int f() { return 1; } int b; };
struct Other { virtual int g() { return 1; } int o; };
struct Derived : Base, Other { int g() override { return 2; } union { int i; float r; }; };
struct Shared : virtual Base { int own; };
struct Empty {};
struct Slim { [[no_unique_address]] Empty none; short n; };
struct List { Node* head = nullptr; void push(int value); };
void List::push(int value) { head = new Node{value, head}; }
int grid[4][3];
vector<short> early(game::score);
int never_used;
int never_called(int q) { return q * 3; }
template <class... Ts> int sum(Ts... parts) { return (parts + ...); }
int main(int argc, char**) {
  vector<Enemy> enemies(argc);
  map<int, string> names{{argc, "one"}};
  priority_queue<int> high;
  priority_queue<int, vector<int>, greater<int>> low;
  array<int, 3> three{};
  unique_ptr<Node> owner;
  Tree<int> tree{};
  Tree<double, 3>::Leaf leaf{};
  Tree<double, 3> wide{};
  Bits bits{}; Derived derived; Shared shared; Slim slim; List list;
  game::Colour colour{}; Sign sign{};
  int (*function)(int) = square; int (*row)[3] = grid; int (Base::*method)() = &Base::f;
  const char* text = ""; signed char small = 0; char8_t unit = 0; long double large = 0;
  void* raw = &bits; Hidden* hidden = nullptr;
  auto scale = [argc, &tree](int by) { return tree.leaf.item * by + argc; };
  for (auto& [key, name] : names) tree.insert(key + name.size());
  for (int i = 0; i < argc; i++) list.push(scale(i) + sum(i, 2) + Enemy::most);
  return other(hidden, list.head->value) + enemies[argc / 2].tag;
}
#define ADDRESS(name) (long)&name
#define FIRST_BIT(Type, field) \\
  ({ union { Type t; long long all = 0; } u; u.t.field = 1; __builtin_ctzll(u.all); })
[[clang::export_name("fact")]] long fact(int index) {
  ${FACTS.map((fact, index) => `if (index == ${index}) return ${fact};`).join(' ')}
  return -1;
}
`;

const OTHER = `#include "lib/shapes.hpp"
struct Hidden { int secret; };
int other(Hidden* hidden, int n) {
  struct List { double unlike_the_first; } list{};
  Tree<int> tree{};
  for (int i = 0; i < n; i++) tree.insert(i);
  return hidden->secret + tree.leaf.item;
}
`;

const PLAIN = `typedef struct { int x, y; } Point;
struct Packet { short size; char bytes[]; };
static struct { int hits, misses; } counts;
int weigh(int n);
static int twice(int n) { return n > 9 ? weigh(n - 9) : n + n; }
int weigh(int n) {
  int total = 0;
  for (int i = 0; i < n; i++) { total += twice(i); counts.hits++; }
  return total + counts.misses++;
}
int main(int n, char** words) {
  Point point = {n, n};
  struct Packet* packet = 0;
  int line[n], rows[n][3], square[n][n];
  for (int i = 0; i < n; i++) line[i] = rows[i][0] = square[i][i] = twice(words[i][0]);
  return line[n / 2] + rows[n / 2][0] + square[n / 2][0];
}
`;

export const CPP_SOURCES = { '/main.cpp': MAIN, '/lib/shapes.hpp': SHAPES, '/other.cpp': OTHER };
export const C_SOURCES = { '/plain.c': PLAIN };
