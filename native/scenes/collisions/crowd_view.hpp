// The crowd and its broad phase, as the captions and the drawing see them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "memory/breath.hpp"
#include "panes/scene.hpp"
#include "structures/simulation/crowd.hpp"

namespace cachewalk::collision_scene {

enum class Kind : std::uint8_t { all_pairs, grid, quadtree };

// Counts one tick's tests, and keeps those of the latest search that can be seen.
struct Tally {
  // A tick of a large crowd is long even if nothing misses.
  static constexpr std::int32_t work_of_a_body = 64;

  std::uint64_t cell_tests = 0;
  std::uint64_t bounds_tests = 0;
  std::uint64_t exact_tests = 0;

  std::uint32_t first_kept = 0;
  bool keeping = false;
  std::uint32_t searcher = 0;
  std::uint32_t own_cell_tests = 0;
  std::uint32_t own_exact_tests = 0;
  NoteVector<Box2> tested;  // the bounds of other bodies
  NoteVector<Box2> opened;  // cells of the tree

  void restart(std::uint32_t keep_from) {
    cell_tests = bounds_tests = exact_tests = 0;
    first_kept = keep_from;
    keeping = false;
  }
  void search(std::uint32_t body) {
    breathe(work_of_a_body);
    keeping = body >= first_kept;
    searcher = body;
    own_cell_tests = own_exact_tests = 0;
    tested.clear();
    opened.clear();
  }
  void cell_test(const Box2& cell, Overlap verdict) {
    ++cell_tests;
    ++own_cell_tests;
    if (keeping && verdict != Overlap::none) opened.push_back(cell);
  }
  void bounds_test(const Box2& other) {
    ++bounds_tests;
    if (keeping) tested.push_back(other);
  }
  void exact_test() {
    ++exact_tests;
    ++own_exact_tests;
  }
};

struct CrowdView {
  Kind kind = Kind::grid;
  Box2 world{};
  std::span<const Body> bodies;
  std::span<const Contact> contacts;
  const Tally* tally = nullptr;
  std::uint32_t tick = 0;
  bool walking = false;  // in the middle of a tick

  float cell_size = 0;  // these four are the grid's
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  CellBlock searched{};
  std::span<const PoolNode> nodes;  // the tree's

  [[nodiscard]] std::uint64_t all_pairs() const {
    return std::uint64_t{bodies.size()} * (bodies.size() - 1) / 2;
  }
};

std::string crowd_caption(const CrowdView& crowd, const Step& step);
void draw_crowd(Canvas& canvas, const CrowdView& crowd);

Description describe_scene(std::vector<OpForm> ops);

}  // namespace cachewalk::collision_scene
