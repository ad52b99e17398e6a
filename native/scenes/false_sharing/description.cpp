// The scene's params, tour and presets.
#include "scenes/false_sharing/machine_view.hpp"

namespace cachewalk::sharing {
namespace {

std::string tour(const Params& params) {
  return cat("run 2; mark warm; run ", params.integer("cores") == 2 ? 3 : 1,
             "; say \"A core may write a line only while no other has a copy, whichever bytes "
             "each of them wants. Compare the kinds, or click a value to write it from that "
             "core.\"");
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "false-sharing",
      .title = "False sharing",
      .lesson = "Cores that write different values in one cache line still fight over the line.",
      .group = "The machine",
      .order = 130,
      .source = "native/structures/caches/shared_work.hpp",
      .cache = "1K,16,64+unclassed",
      .variants = "kind=adjacent,padded",
      .tour = tour,
      .params =
          {
              Param::choice("kind", "adjacent|padded|interleaved|chunks|shared",
                            "How the cores' counters lie in memory."),
              Param::integer("cores", 2, 2, most_cores, "Cores, with a thread and a cache each."),
              Param::integer("burst", 1, 1, 1000,
                             "How many additions a core makes before the next core has its turn."),
              Param::integer("chunk", 16, 1, 32,
                             "Values for each core, in the two kinds of array."),
              Param::choice("alignment", "64|128", "The alignas of a padded counter."),
          },
      .ops = std::move(ops),
      .presets =
          {
              {"padding", "Adjacent counters against alignas(64)", "",
               "run 1; mark warm; run 5; say \"The same adds. With a line each, the cores never "
               "need the bus again: 60 bytes of padding buy that.\"",
               "kind=adjacent,padded"},
              {"indices", "Interleaved indices against chunks", "",
               "run 1; mark warm; run 9; say \"Dealing out indices like cards puts every core in "
               "every line. A chunk each keeps them apart, and wastes no memory.\"",
               "kind=interleaved,chunks"},
              {"four-cores", "Four cores", "cores=4", "run 1; mark warm; run 3"},
              {"states", "All four states", "cores=3",
               "read 0 0; write 0 0; mark modified; read 1 1; read 2 2; read 1 1; say \"Readers "
               "share a line for nothing. One write, even to a value that they never read, takes "
               "it from them all.\"; mark shared; write 0 0; read 1 1"},
              {"true-sharing", "True sharing", "",
               "run 4; say \"The traffic is the same. But on one counter the cores really do need "
               "each other's result, so no padding can help: count apart, and add up at the end.\"",
               "kind=adjacent,shared"},
              {"bursts", "Longer turns", "",
               "run 8; say \"The line moves only when the turn does. Real cores keep no such "
               "order, so a real program's cost varies from run to run.\"",
               "burst=1,4"},
              {"wide-lines", "128-byte lines", "kind=padded",
               "run 4; say \"Where lines are 128 bytes, alignas(64) still leaves two counters in "
               "one line.\"",
               "alignment=64,128", "2K,16,128+unclassed"},
          },
      .leeway =
          {
              {"A core may", "anything"},
              {"The same adds", "line=16..64 seed cores burst chunk"},
              {"Dealing out", "line=64 seed burst alignment"},
              {"Readers share|The traffic|The line moves",
               "line=16..256 seed cores burst chunk alignment"},
              {"Where lines", "line=128 seed cores burst chunk"},
          },
  };
}

}  // namespace cachewalk::sharing
