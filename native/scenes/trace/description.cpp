// The trace scene's params, tour and presets.
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

std::string tour(const Params& params) {
  if (params.is_compared("order")) {
    return "sum; flush; mark turned; say \"Now the same cells again, from an empty cache.\"; "
           "sum across; say \"Either order gives the same sum. But the order decides whether a "
           "line is used up before it is evicted.\"";
  }
  const bool rows = params.text("order") == "rows";
  return std::string(
             "sum; flush; mark turned; say \"Now the same cells again, with the two loops "
             "swapped.\"; sum across; say \"The sum is the same. ") +
         (rows && params.integer("size") == 8 && params.integer("padding") == 0
              ? "A row lies together in memory, so one fetch serves its neighbours too. A column "
                "takes one number from each line and moves on.\""
              : "Only the order changed, and the order decides whether a line is used before it "
                "is evicted.\"");
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "trace",
      .title = "Cache traces",
      .lesson = "The order in which a program touches memory decides how often it waits for it.",
      .group = "The machine",
      .order = 30,
      .source = "native/structures/caches/access_patterns.hpp",
      .cache = "256,2,64",
      .variants = "order=rows,columns",
      .input = "text",
      .input_help =
          "A log of valgrind --tool=lackey --trace-mem=yes, a Dinero din file, Pin's pinatrace, or "
          "lines such as R 0x7fff00ac.",
      .tour = tour,
      .params =
          {
              Param::choice("order", "rows|columns", "The way that sum walks the matrix.").live(),
              Param::integer("size", 8, 2, 256, "Rows and columns of the matrix."),
              Param::integer("block", 1, 1, 256, "The side of transpose's blocks; 1 for none.")
                  .live(),
              Param::integer("padding", 0, 0, 64,
                             "Unused numbers after each row, and after each stride."),
              Param::flag("instructions", false,
                          "Sends a trace's instruction fetches through the cache too."),
              Param::choice("element", "8|4",
                            "Bytes in each number of the matrix: a double or an int."),
              Param::choice("counting", "lines|cachelab",
                            "Whether an access counts for each cache line that it touches, or only "
                            "for the first, as in the CS:APP cache lab."),
              Param::choice("list", "misses|accesses",
                            "What is listed beside a trace: what misses most, or the outcome of "
                            "every access."),
              Param::text("only", "",
                          "Keeps only the accesses that this function makes. It needs the binary.")
                  .of_data(),
              Param::text("range", "",
                          "Keeps only the accesses from one address up to another: FROM..TO.")
                  .of_data(),
              Param::flag("calls", false,
                          "Charges a library's accesses to the line of yours that called it. It "
                          "needs the binary.")
                  .of_data(),
              Param::text(
                  "base", "",
                  "Where a position-independent binary was loaded, if the trace cannot show it.")
                  .of_data(),
          },
      .ops = std::move(ops),
      .fields = {{"matrix", Role::field0},
                 {"transposed", Role::field3},
                 {"items", Role::field0},
                 {"numbers", Role::field0},
                 {"memory", Role::field0, "the traced program's bytes"}},
      .presets =
          {
              {.id = "rows-and-columns",
               .title = "Rows against columns",
               .ops = "sum; say \"Along a row, one miss fetches all eight numbers. Down a column, "
                      "each line is evicted before the walk comes back for its next number.\"",
               .compare = "order=rows,columns"},
              {.id = "thrash",
               .title = "A power-of-two stride thrashes one set",
               .ops =
                   "say \"This cache holds eight lines, and the loop needs only four.\"; "
                   "stride 256 4; say \"But lines 256 bytes apart all fall in one set, which holds "
                   "two. Move each item along by one more line.\"; flush; mark padded; "
                   "stride 320 4; say \"Each line now has a set to itself, and only the first "
                   "pass misses.\"",
               .cache = "512,2,64"},
              {.id = "blocked",
               .title = "Blocked transposition",
               .ops =
                   "transpose; say \"A column of writes and its row of reads need more lines than "
                   "the cache has. "
                   "A block of 4 × 4 finishes with its lines before it takes new ones.\"",
               .compare = "block=1,4",
               .cache = "256,8,32"},
              {.id = "race",
               .title = "An L1 hit races a trip to RAM",
               .ops = "race",
               .cache = "skylake"},
              {.id = "real-size",
               .title = "Blocks, in a real first level",
               .params = "size=128",
               .ops =
                   "transpose 1; flush; mark blocked; transpose 8; say \"Rows of 1,024 bytes put "
                   "a column in 4 of the 64 sets. Blocks of 8 × 8 use each line up at once.\"",
               .cache = "l1"},
              {.id = "cache-lab",
               .title = "The cache lab's transposition",
               .params = "size=32 element=4",
               .ops = "transpose; say \"A line holds eight ints, and rows eight apart share a set. "
                      "A block of 8 × 8 uses its lines up before they are evicted, except on the "
                      "diagonal.\"",
               .compare = "block=1,8",
               .cache = "s=5,E=1,b=5"},
              {.id = "prefetch",
               .title = "A prefetcher follows a steady stride",
               .params = "size=16",
               .ops =
                   "sum rows; say \"After three lines in a row the prefetcher has the stride, and "
                   "fetches each line before it is asked for.\"",
               .compare = "cache=1K,4,64|1K,4,64+prefetch"},
              {.id = "policies",
               .title = "LRU against FIFO",
               .ops =
                   "read 0 0x40 0 0x80 0 0xc0 0 0x100 0 0x140 0 0x180 0; say \"LRU keeps the line "
                   "that is used again and again. FIFO evicts it whenever it is the oldest.\"",
               .compare = "cache=128,2,64+lru|128,2,64+fifo"},
          },
      .leeway =
          {
              {"Now the same|The sum is the same. Only",
               "cache seed order size block padding instructions element counting list"},
              {"The sum is the same. A row", "line=16..64 seed block instructions counting list"},
              {"Along a row", "seed block instructions counting list"},
              {"This cache holds|But lines|Each line now",
               "seed order size block instructions element counting list"},
              {"A column of|Rows of|After three|A line holds",
               "seed order block instructions counting list"},
              {"LRU keeps", "seed order size block padding instructions element counting list"},
          },
  };
}

}  // namespace cachewalk::trace_scene
