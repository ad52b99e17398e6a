// A Swiss table keeps a control byte for each slot: seven bits
// of its key's hash. One SIMD comparison tests a group of 16,
// so a lookup reads few keys besides the one that it wants.
// Arguments: a key, how many keys, and further lookups.
// @cw only set key; skip unsaid
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <unordered_set>
#include <vector>
#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

#ifdef CHAINED
std::unordered_set<int> set;
#else
constexpr int8_t empty = -128, erased = -2;

// Bit i is set if byte i of the group is `byte`.
uint16_t match(const int8_t* group, int8_t byte) {
#ifdef __wasm_simd128__
  return wasm_i8x16_bitmask(wasm_i8x16_eq(
      wasm_v128_load(group), wasm_i8x16_splat(byte)));
#else
  uint16_t bits = 0;
  for (int i = 0; i < 16; ++i)
    bits |= (group[i] == byte) << i;
  return bits;
#endif
}

uint32_t hash(int key) {
  uint64_t mixed = uint32_t(key) * 0x9e3779b97f4a7c15;
  return uint32_t(mixed >> 32 ^ mixed);
}

// @cw only tag hits; hide Set.taken; draw tag as hex
// @cw draw hits as bits grid title="where the tag matches"
// @cw draw control as hex grid columns=16 used=control[$i]>=0
// @cw ... title="a byte for each slot; a row is a group"
// @cw draw slots as grid columns=16 used=control[$i]>=0
// @cw ... title="the keys"
struct Set {
  std::vector<int8_t> control = std::vector(32, empty);
  std::vector<int> slots = std::vector(32, 0);
  unsigned taken = 0;  // full or erased

  int find(int key) const {
    unsigned last = unsigned(slots.size()) - 1;
    int8_t tag = hash(key) & 127;
    // @cw mark hashed; say The hash of {key} gives it the tag
    // @cw ... {tag:hex}, and the group from slot {group} on.
    unsigned group = (hash(key) >> 7) * 16 & last;
    for (;; group = (group + 16) & last) {
      // @cw mark match; focus hits control[group..group+15]
      // @cw say One comparison tests all 16 control bytes, and
      // @cw ... {hits ? "finds" : "does not find"} {tag:hex}.
      uint16_t hits = match(&control[group], tag);
      for (; hits != 0; hits &= hits - 1) {
        int slot = group + std::countr_zero(hits);
        // @cw say Slot {slot} holds {slots[slot]}, which is
        // @cw ... {slots[slot] == key ? "" : "not "}the key.
        if (slots[slot] == key)
          return slot;
      }
      uint16_t gaps = match(&control[group], empty);
      // @cw if (gaps) say An empty slot in it ends the search.
      // @cw else say The group is full, so the search goes on.
      if (gaps != 0)
        return -1;
    }
  }

  bool contains(int key) const { return find(key) >= 0; }

  void insert(int key) {
    if (contains(key))
      return;
    if (taken >= slots.size() / 8 * 7)
      // @cw skip; say The table is 7/8 full, so it doubles.
      grow();
    unsigned last = unsigned(slots.size()) - 1;
    unsigned slot = (hash(key) >> 7) * 16 & last;
    while (match(&control[slot], empty) == 0)
      slot = (slot + 16) & last;
    slot += std::countr_zero(match(&control[slot], empty));
    slots[slot] = key;
    // @cw say {key} takes slot {slot}, the first that is empty,
    // @cw ... and its tag goes into the control byte.
    control[slot] = hash(key) & 127;
    ++taken;
  }

  // A search has to go on past an erased slot.
  void erase(int key) {
    if (int slot = find(key); slot >= 0)
      control[slot] = erased;
  }

  void grow() {
    Set larger{std::vector(2 * slots.size(), empty),
               std::vector(2 * slots.size(), 0)};
    for (unsigned slot = 0; slot < slots.size(); ++slot)
      if (control[slot] >= 0)
        larger.insert(slots[slot]);
    *this = std::move(larger);
  }
} set;
#endif

int main(int argc, char** argv) {
  int key = argc > 1 ? std::stoi(argv[1]) : 28;
  int n = argc > 2 ? std::stoi(argv[2]) : 10;
  int more = argc > 3 ? std::stoi(argv[3]) : 100;
  // @cw mark filled; skip; say The set holds {n} keys.
  for (int i = 0; i < n; ++i)
    set.insert(10 + 3 * i);

  // @cw flush; reset-counters; footprints; mark lookup
  // @cw say Look for {key}, with nothing in the cache.
  int found = 0;
  // @cw say {key} is {found ? "" : "not "}in the set.
  // @cw say The lookup fetched {$misses} cache lines.
  found += set.contains(key);  // @cw mark found
  std::puts(found ? "yes" : "no");

  // @cw footprints; mark insert
  // @cw say Now {key} is in the set too.
  set.insert(++key);  // @cw mark inserted

  if (more > 0)
    // @cw reset-counters; footprints; mark more; skip
    // @cw say {more} more lookups cause {$misses}
    // @cw ... {$misses == 1 ? "miss" : "misses"}.
    for (int i = 0; i < more; ++i)
      found += set.contains(std::rand() % (3 * n + 10));
}
