// The scene's params and presets, and the graphs that they play on.
#include "scenes/kahn/graph_view.hpp"

namespace cachewalk::graph_scene {
namespace {

constexpr const char* frame = R"({"passes": [
  {"name": "post", "reads": ["HDR", "glow", "motion"], "writes": ["screen"]},
  {"name": "lighting", "reads": ["shadows", "depth"], "writes": ["HDR"]},
  {"name": "shadow map", "writes": ["shadows"]},
  {"name": "bloom", "reads": ["HDR"], "writes": ["glow"]},
  {"name": "velocity", "reads": ["depth"], "writes": ["motion"]},
  {"name": "depth prepass", "writes": ["depth"]}
]})";

constexpr const char* deferred_frame = R"({"passes": [
  {"name": "depth", "writes": ["depth"]},
  {"name": "shadows", "writes": ["shadow map"]},
  {"name": "G-buffer", "reads": ["depth"], "writes": ["normals"]},
  {"name": "SSAO", "reads": ["depth", "normals"], "writes": ["occlusion"]},
  {"name": "lighting", "reads": ["normals", "occlusion", "shadow map"], "writes": ["HDR"]},
  {"name": "bloom", "reads": ["HDR"], "writes": ["glow"]},
  {"name": "tone map", "reads": ["HDR", "glow"], "writes": ["LDR"]},
  {"name": "UI", "reads": ["LDR"], "writes": ["screen"]}
]})";

constexpr const char* jobs = R"(flowchart LR
  input --> AI & player
  network --> player & weather
  AI --> animation & audio
  player --> animation & physics
  weather --> physics
  animation & physics --> render)";

std::string tour(const Params& params) {
  if (params.flag("reverse")) return "say \"The edges are turned round, and so is the order.\"";
  return "say \"Every pass comes after the passes whose textures it reads. Drag from one pass to "
         "another to add an edge, and try to make a cycle.\"";
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "kahn",
      .title = "Kahn's sort",
      .lesson = "Whatever waits for nothing can go next.",
      .group = "Space and order",
      .order = 110,
      .source = "native/structures/graphs/kahn.hpp",
      .cache = "128,2,32",
      .variants = "algorithm=kahn,dfs",
      .input = "graph",
      .input_help =
          "Up to 100,000 nodes and 500,000 edges, as Graphviz DOT, a Mermaid flowchart, tsort "
          "pairs, a CSV edge list, make rules from gcc -MM, JSON adjacency lists, or JSON passes "
          "with the resources they read and write.",
      .sample = [](const Params&) -> std::string { return frame; },
      .tour = tour,
      .params =
          {
              Param::choice("algorithm", "kahn|dfs",
                            "Sort by removing sources, or by depth-first search.")
                  .live(),
              Param::choice("storage", "rows|lists",
                            "All edges in one array of compressed rows, or a list for each node."),
              Param::flag("reverse", false,
                          "Turns the data's edges round, for a file whose arrows mean \"needs\".")
                  .of_data(),
              Param::text("columns", "",
                          "A CSV file's two columns, by name or by number from 1, as from,to.")
                  .of_data(),
              Param::choice("undirected", "refuse|skip",
                            "What to do with a Mermaid link or a CSV row that has no direction.")
                  .of_data(),
          },
      .ops = std::move(ops),
      .fields =
          {
              {"from", Role::field7, "edge list"},
              {"to", Role::field7, "edge list"},
              {"offsets", Role::field4, "row starts"},
              {"targets", roles::edge},
              {"data", Role::field4, "pointer"},
              {"size", Role::field6, "size, capacity"},
              {"capacity", Role::field6, "size, capacity"},
              {"in_degree", roles::degree, "in-degree"},
              {"order", roles::done},
              {"level_ends", Role::field5, "level ends"},
              {"visit", roles::degree, "mark"},
              {"marked", roles::degree, "mark"},
              {"node", roles::queued, "stack"},
              {"next", roles::queued, "stack"},
              {"reached", roles::done},
              {"waits_for", roles::queued, "waits for"},
              {"trail", Role::field5},
              {"cycle", Role::bad},
          },
      .presets =
          {
              {"cycle", "A cycle, and what it blocks", "",
               "edge core physics; edge physics animation; edge animation gameplay; "
               "edge gameplay physics; edge gameplay editor; edge core audio; edge audio editor; "
               "edge editor tests; mark built; sort; "
               "say \"Three modules wait for one another. The editor and the tests are only held "
               "up behind them. Cut any edge of the cycle and all will sort.\""},
              {"levels", "Levels that run in parallel", "",
               "say \"No edge joins two jobs of one level. With a core for each, nine jobs take "
               "only four turns.\"",
               "", "", jobs},
              {"depth-first", "Kahn's sort against depth-first search", "",
               "say \"Two orders, both right: a graph seldom has only one. Kahn's sort fills its "
               "order from the front, a level at a time; depth-first search fills it from the "
               "back.\"",
               "algorithm=kahn,dfs", "",
               "shirt tie  shirt belt  jeans belt  jeans shoes  socks shoes  tie coat  belt coat"},
              {"lifetimes", "Textures that share memory", "",
               "say \"Bars in one row never overlap, so their textures can take turns in the same "
               "memory: eight textures need room for only four.\"",
               "", "", deferred_frame},
              {"assets", "What a hard reference pulls in", "",
               "edge menu font; edge menu player; edge player sword; edge player boss; "
               "edge sword sparks; edge boss dungeon; edge boss music; edge dungeon rocks; "
               "mark built; reach menu; "
               "say \"The menu shows the player, whose code mentions the boss. So opening the "
               "menu loads the whole dungeon.\"; "
               "cut player boss; mark cut; reach menu; "
               "say \"With that one reference made soft, the menu loads five assets, not nine.\""},
              {"storage", "Compressed rows against lists", "",
               "generate 16 28; sort; flush; reset-counters; mark cold; sort; "
               "say \"The same steps, but lists cost more misses: each is a block of its own, "
               "behind a pointer. Rows pack the same edges into a few lines.\"",
               "storage=rows,lists", "512,2,64"},
              {"large", "10,000 nodes and 50,000 edges", "", "generate 10000 50000; sort", "",
               "32K,8,64"},
          },
      .leeway =
          {
              {"Every pass|The edges are", "cache seed algorithm storage columns undirected"},
              {"Three modules|The menu|With that one",
               "cache seed algorithm storage reverse columns undirected"},
              {"No edge joins|Two orders|Bars in", "cache seed storage columns undirected"},
              {"The same steps", "reverse columns undirected"},
          },
  };
}

}  // namespace cachewalk::graph_scene
