// The program scene's params, tour and presets.
#include "scenes/program/view.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr const char* linked_list =
#include "content/linked-list.inc"
    ;
constexpr const char* linked_list_c =
#include "content/linked-list-c.inc"
    ;
constexpr const char* std_vector =
#include "content/std-vector.inc"
    ;
constexpr const char* std_map =
#include "content/std-map.inc"
    ;
constexpr const char* std_unordered_map =
#include "content/std-unordered-map.inc"
    ;
constexpr const char* binary_search =
#include "content/binary-search.inc"
    ;
constexpr const char* swiss_table =
#include "content/swiss-table.inc"
    ;
constexpr const char* b_tree =
#include "content/b-tree.inc"
    ;
constexpr const char* binary_heap =
#include "content/binary-heap.inc"
    ;
constexpr const char* lru_cache =
#include "content/lru-cache.inc"
    ;
constexpr const char* matrix_multiply =
#include "content/matrix-multiply.inc"
    ;
constexpr const char* use_after_free =
#include "content/use-after-free.inc"
    ;
constexpr const char* stable_pointers =
#include "content/stable-pointers.inc"
    ;
constexpr const char* leak =
#include "content/leak.inc"
    ;

std::string sample(const Params& params) {
  return params.text("language") == "c" ? linked_list_c : linked_list;
}

std::vector<Preset> presets() {
  return {
      {.id = "linked-list", .title = "Linked list", .data = linked_list},
      {.id = "linked-list-c",
       .title = "Linked list, in C",
       .params = "language=c",
       .data = linked_list_c},
      {.id = "std-vector", .title = "std::vector", .data = std_vector},
      {.id = "std-map", .title = "std::map", .cache = "256,2,64", .data = std_map},
      {.id = "std-unordered-map",
       .title = "std::unordered_map",
       .cache = "256,2,64",
       .data = std_unordered_map},
      {.id = "binary-search",
       .title = "Binary search: three orders",
       .compare = "defines=SORTED|EYTZINGER|BTREE",
       .cache = "1K,16,64",
       .data = binary_search},
      {.id = "swiss-table",
       .title = "Swiss table",
       .compare = "defines=SWISS|CHAINED",
       .cache = "512,8,64",
       .data = swiss_table},
      {.id = "b-tree",
       .title = "B-tree beside std::map",
       .compare = "defines=BTREE|MAP",
       .cache = "512,8,64",
       .data = b_tree},
      {.id = "binary-heap", .title = "Binary heap", .data = binary_heap},
      {.id = "lru-cache", .title = "LRU cache", .cache = "256,2,64", .data = lru_cache},
      {.id = "matrix-multiply",
       .title = "Matrix multiply: three orders",
       .compare = "defines=IJK|IKJ|TILES",
       .cache = "1K,16,64",
       .data = matrix_multiply},
      {.id = "use-after-free", .title = "Use after free", .data = use_after_free},
      {.id = "stable-pointers",
       .title = "Surviving growth: an index, or a block each",
       .compare = "defines=INDEX|POINTERS",
       .cache = "512,8,64",
       .data = stable_pointers},
      {.id = "leak", .title = "A leak", .data = leak},
  };
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "program",
      .title = "Your code",
      .lesson = "Step through your own C or C++, with its memory and its cache misses.",
      .group = "The machine",
      .order = 155,
      .source = "main.cpp",
      .cache = "l1",
      .variants = "cache=tiny|l1",
      .input = "program",
      .input_help = "C or C++ source with a main function, or a compiled program.",
      .sample = sample,
      .needs_data = true,
      .params =
          {
              Param::choice("language", "c++|c", "C++20, or C.").of_data(),
              Param::choice("optimise", "0|2", "The compiler's -O. At 2, many variables are gone."),
              Param::text("defines", "", "Macros, such as N=100,FAST.").of_data(),
              Param::text("args", "", "The program's arguments. Quotes protect spaces.").of_data(),
              Param::text("stdin", "", "What the program reads from standard input.").of_data(),
              Param::choice("library", "over|into",
                            "Whether stepping passes over library headers, or goes into them."),
              Param::choice("show", "internals|values", "How the standard containers are drawn."),
              Param::integer("limit", 3000, 1, most_limit,
                             "Millions of instructions after which the run is ended.")
                  .of_data(),
          },
      .ops = std::move(ops),
      .presets = presets(),
  };
}

}  // namespace cachewalk::program_scene
