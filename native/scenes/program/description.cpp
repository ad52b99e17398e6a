// The program scene's params, tour and presets.
#include "scenes/program/view.hpp"

namespace cachewalk::program_scene {
namespace {

constexpr const char* linked_list =
#include "content/linked-list.inc"
    ;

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
      .variants = "cache=64,1,64|l1",
      .input = "program",
      .input_help = "C or C++ source with a main function, or a compiled program.",
      .sample = [](const Params&) -> std::string { return linked_list; },
      .needs_data = true,
      .params =
          {
              Param::choice("language", "c++|c", "C++20, or C.").of_data(),
              Param::choice("optimise", "0|2", "The compiler's -O. At 2, many variables are gone."),
              Param::text("defines", "", "Macros, such as N=100,FAST.").of_data(),
              Param::text("args", "", "The program's arguments. Quotes protect spaces.").of_data(),
              Param::text("stdin", "", "What the program reads from standard input.").of_data(),
              Param::choice("library", "over|into", "Whether library headers have steps too."),
              Param::choice("show", "internals|values", "How the standard containers are drawn."),
              Param::integer("limit", 3000, 1, 20'000,
                             "Millions of instructions after which the run is ended.")
                  .of_data(),
          },
      .ops = std::move(ops),
      .presets = {{.id = "linked-list", .title = "Linked list", .data = linked_list}},
  };
}

}  // namespace cachewalk::program_scene
