// The scene's params, tours and colours.
#include "scenes/containers/contents.hpp"

namespace cachewalk::container_scene {
namespace {

// Compare runs the first variant's tour in all of them, so its words have to suit every kind.
std::string tour(const Params& /*params*/) {
  return "insert 12 7 31 5; mark full; insert 24 18; mark grown; iterate; erase 7; "
         "say \"The same ops suit every container. What differs is what has to move, and where the "
         "elements lie. Try Compare, or ops of your own.\"";
}

std::vector<Preset> presets() {
  constexpr const char* three = "kind=vector,list,deque";
  return {
      {"reserve", "Growth, with and without reserve", "",
       "insert 12 7 31 5; mark full; insert 24 18 40 9 3; say \"Growing step by step took 5 "
       "buffers and 15 moves. Reserving first took 1 buffer and no move.\"",
       "reserve=0,9"},
      {"move-or-copy", "Move against copy", "reserve=4",
       "insert 12 7 31 5; reset-counters; mark full; insert 24; say \"Moving handed over 4 "
       "pointers. Copying allocated and filled 4 new names, only to free the old ones.\"",
       "element=movable,copyable"},
      {"swap-and-pop", "Shifting against swap-and-pop", "reserve=8",
       "insert 12 7 31 5 24 18 40 9; reset-counters; mark full; erase 7; say \"The vector moved 6 "
       "elements to keep its order, and reserve did nothing to help. Swap-and-pop moved 1.\"",
       "kind=vector,swap-pop"},
      {"front", "Inserting at the front", "reserve=8",
       "insert 12 7 31 5; reset-counters; mark full; insert-front 24 18; say \"The vector shifted "
       "everything, twice. The list and the deque moved nothing.\"",
       three},
      {"rotations", "The tree's rotations", "kind=tree",
       "insert 10 20; mark line; insert 30 40 50; mark zigzag; insert 45 42; mark erase; erase 10; "
       "say \"Rising values would turn a plain search tree into a list. Rotations kept this one "
       "shallow, and moved no node in memory.\""},
      {"stale", "A pointer, an iterator and an index go stale", "reserve=4",
       "insert 12 7 31 5; hold 31; mark held; erase 7; use; hold 31; insert 24; mark full; "
       "insert 18; use; say \"An erase misled all three. Growth left the pointer and the iterator "
       "dangling, and spared the index.\""},
      {"stability", "Which container keeps a pointer good?", "reserve=4",
       "insert 12 7 31 5; hold 31; mark held; insert 24; use; say \"After one append: the list "
       "keeps all three, the deque its pointer and index, the vector only its index.\"",
       three},
      {"erase-loop", "Erasing while iterating: the bug and its fix", "reserve=6",
       "insert 3 4 6 7 8 9; mark full; erase-if even; say \"The buggy loop stepped over 6, which "
       "is still there. The fixed loop goes on from what erase returns.\"",
       "loop=buggy,fixed"},
      {"erase-loop-list", "The same bug in a list", "kind=list",
       "insert 3 4 6 7 8 9; mark full; erase-if even; say \"In a list the bug is worse: the "
       "iterator's own node is gone, and with it the way to the next.\"",
       "loop=buggy,fixed"},
      {"iterate", "Iterating values, pointers and nodes", "reserve=20",
       "insert random 20; sort; flush; reset-counters; mark sorted; iterate; say \"The vector "
       "read its lines once each, in order. The other two jumped about, and missed far more. "
       "Measure shows what that costs.\"",
       "kind=vector,pointers,list"},
      {"small-string", "A string's small buffer", "opens=strings",
       "string name Player; append name \" One\"; mark inside; append name \" the Brave\"; "
       "say \"Short strings never touch the allocator. The sixteenth byte changes that.\""},
      {"string-view", "A view into a string", "opens=strings",
       "string path hero/idle; view path 0 4; read-view; mark viewed; append path /frame-01.png; "
       "read-view; say \"A view is only a pointer and a length. Nobody tells it when the text "
       "moves.\""},
      {"string-hashes", "Comparing characters against hashes", "opens=strings",
       "string a enemy/orc/1; string b enemy/orc/2; reset-counters; mark ready; equal a b; "
       "say \"Twelve comparisons against one. Hashing pays when strings are compared more often "
       "than they change.\"",
       "equality=characters,hash-first"},
      {"collision", "A hash collision", "opens=strings",
       "string a Ab; string b BA; mark ready; equal a b; say \"Different hashes prove a "
       "difference. Equal hashes prove nothing, so the text has to be checked.\"",
       "equality=hash-only,hash-first"},
      {"large", "20,000 nodes", "kind=list",
       "insert random 20000; sort; flush; reset-counters; mark sorted; iterate", "", "32K,8,64"},
  };
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "containers",
      .title = "Vector, list, deque, tree",
      .lesson = "A container decides where its elements lie, and when they move.",
      .group = "Containers",
      .order = 40,
      .source = "native/structures/sequences/vector.hpp",
      .cache = "192,3,64",
      .variants = "kind=vector,list,deque,tree,swap-pop,pointers",
      .tour = tour,
      .params =
          {
              Param::choice("kind", "vector|list|deque|tree|swap-pop|pointers",
                            "The container. The last is a vector of pointers."),
              Param::choice("element", "plain|movable|copyable",
                            "Plain data, or an element that owns a name on the heap and can be "
                            "moved, or only copied."),
              Param::integer("reserve", 0, 0, 100'000, "An array's capacity at the start."),
              Param::number("growth", 2, 1, 4, "The factor by which a full array grows."),
              Param::choice("loop", "fixed|buggy", "How erase-if treats its iterator.").live(),
              Param::choice("equality", "characters|hash-only|hash-first",
                            "How equal compares two strings.")
                  .live(),
              Param::choice("opens", "container|strings",
                            "Which picture is shown before the first op."),
          },
      .ops = std::move(ops),
      .fields =
          {
              {"value", value_role},
              {"id", Role::field1},
              {"rest", Role::field7, "the rest of the element"},
              {"name", name_role},
              {"name text", name_role, "name"},
              {"movable", Role::field7},
              {"previous", link_role, "pointer"},
              {"next", link_role, "pointer"},
              {"child", link_role, "pointer"},
              {"parent", link_role, "pointer"},
              {"map", link_role, "pointer"},
              {"slots", link_role, "pointer"},
              {"data", link_role, "pointer"},
              {"red", Role::field5, "red or black"},
              {"size", size_role},
              {"hash", hash_role},
              {"capacity", capacity_role},
              {"local", text_role, "characters"},
              {"text", text_role, "characters"},
          },
      .presets = presets(),
      .leeway =
          {
              {"The same ops", "anything"},
              {"Growing step|Moving handed", "cache seed element=movable loop equality opens"},
              {"The vector moved|The vector shifted",
               "cache seed element=movable reserve=8..100000 growth loop equality opens"},
              {"An erase misled|After one append", "cache seed element growth loop equality opens"},
              {"Rising values|The buggy loop|In a list",
               "cache seed element reserve growth loop equality opens"},
              {"The vector read", "growth loop equality opens"},
              {"Short strings|A view is|Twelve comparisons|Different hashes",
               "cache seed kind element reserve growth loop equality opens"},
          },
  };
}

}  // namespace cachewalk::container_scene
