// The scene's params, tour and presets.
#include "scenes/allocators/segments.hpp"

namespace cachewalk::allocator_scene {
namespace {

// Compare runs the first variant's tour in all of them, so its words have to suit every kind.
std::string tour(const Params& /*params*/) {
  return "alloc a 32; alloc b 32; alloc c 32; alloc d 32; alloc e 32; alloc f 32; mark full; "
         "free b d; mark holes; alloc big 64; free c; mark merged; alloc big 64; say \"What "
         "counts is not how many bytes are free, but where they lie. Compare the four allocators "
         "on these same requests.\"";
}

std::vector<Preset> presets() {
  return {
      {"scopes", "The stack: scopes and destruction order", "kind=stack size=128",
       "enter; local unique a 16; local char c; enter; local unique b 16; local double x; "
       "local unique d 16; mark deep; leave; leave; say \"Each scope was freed by one move of "
       "the top. Its objects were destroyed first, the last one built going first.\""},
      {"members", "Member order", "kind=stack size=128",
       "enter; local player p 24; mark built; leave; say \"Members are built in the order of "
       "their declaration, then the object itself. They are destroyed in exactly the reverse "
       "order.\""},
      {"fragmentation", "Fragmentation", "",
       "alloc a 24; alloc b 24; alloc c 24; alloc d 24; alloc e 24; alloc f 24; alloc g 24; "
       "alloc h 24; mark full; free a c e g; mark holes; alloc big 40; say \"96 bytes are free, "
       "and 40 cannot be had. A heap cannot close the gaps, because others hold pointers into "
       "it.\""},
      {"coalescing", "With and without coalescing", "size=128",
       "alloc a 32; alloc b 32; alloc c 40; mark full; free a c b; alloc big 96; say \"Both heaps "
       "were empty. Only the one that merges free neighbours could serve a large request.\"",
       "coalesce=true,false"},
      {"fit", "First fit against best fit", "size=160",
       "alloc a 64; alloc b 16; alloc c 24; alloc d 24; free a c; mark holes; alloc small 24; "
       "alloc big 64; say \"First fit cut into the large hole. Best fit searched further, and "
       "kept it whole.\"",
       "fit=first,best"},
      {"arena", "An arena, reset each frame", "kind=arena size=64",
       "say \"The first frame begins.\"; alloc tag 3; alloc pos 12; alloc hit 2; "
       "alloc simd 16 16; mark frame; reset; say \"The next frame uses the same bytes again.\"; "
       "alloc path 24; alloc flag 1; alloc time 8; use pos; reset; say \"Allocating is an "
       "addition, and freeing is free. But nothing may be kept from one frame to the next.\""},
      {"arena-leak", "The reset that leaks", "kind=arena size=96",
       "place path 24; mark frame; reset; place path 24; reset; say \"The vector lay in the "
       "arena, but its buffer on the heap. Unless its destructor is run, every frame leaks one.\"",
       "destructors=false,true"},
      {"pool", "A pool", "kind=pool size=192",
       "alloc a 32; alloc b 20; alloc c 32; alloc d 28; mark taken; free a c; alloc e 24; "
       "alloc f 32; alloc big 40; say \"Any hole fits any request, so a pool never fragments. "
       "But it serves only one size.\""},
      {"four", "Four allocators, the same requests", "",
       "alloc a 24; alloc b 32; alloc c 20; alloc d 28; mark taken; free b d; alloc e 24; "
       "alloc f 30; mark churned; reset; say \"The heap and the pool reuse holes at once, the "
       "stack only at its top, and the arena only after a reset.\"",
       "kind=heap,stack,arena,pool"},
      {"leak", "A leak", "size=128",
       "enter; local raw p 24; local raw q 24; delete q; mark inside; leave; say \"The pointers "
       "went with their scope. The block of p did not, because nobody wrote its delete.\""},
      {"double-free", "A shallow copy frees twice", "size=128",
       "enter; local buffer a 40; copy a b; mark copied; leave; say \"A class that frees in its "
       "destructor has to write its own copy constructor, or forbid copies.\""},
      {"move", "A deep copy and a move", "size=128",
       "enter; local vector a 32; copy a b; mark copied; move a c; mark moved; leave; say \"The "
       "copy cost an allocation, and the move only a pointer. Each block was freed exactly "
       "once.\""},
      {"unique", "unique_ptr", "size=128",
       "enter; local unique a 40; copy a b; move a b; mark moved; use b; leave; say \"One owner "
       "at a time: no leak and no double free, at the size of a raw pointer.\""},
      {"shared", "shared_ptr and its control block", "size=96",
       "enter; local shared a 32; enter; copy a b; copy a c; mark shared; leave; use a; leave; "
       "say \"The last owner freed the block. The price is a second allocation, and a count to "
       "update with every copy.\""},
      {"churn", "A heap after long use", "size=8192",
       "alloc random 90; free random 45; alloc random 50; free random 50; alloc random 50; free "
       "random 40; mark worn; alloc big 2000"},
  };
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "allocators",
      .title = "Allocators and ownership",
      .lesson = "Every block has to be found a place, and freed exactly once.",
      .group = "The machine",
      .order = 65,
      .source = "native/structures/allocators/free_list_heap.hpp",
      .cache = "128,2,64",
      .variants = "kind=heap,stack,arena,pool",
      .tour = tour,
      .params =
          {
              Param::choice("kind", "heap|stack|arena|pool",
                            "The allocator that serves alloc and place."),
              Param::integer("size", 256, 32, 65'536,
                             "How many bytes each allocator manages. It is a multiple of 8."),
              Param::choice("fit", "first|best", "Which free block the heap takes."),
              Param::flag("coalesce", true, "Whether the heap merges free neighbours."),
              Param::integer("slot", 32, 4, 4096, "Bytes in a slot of the pool; a multiple of 4."),
              Param::flag(
                  "destructors", false,
                  "Whether an object made by place is destroyed before its bytes are freed.")
                  .live(),
          },
      .ops = std::move(ops),
      .fields =
          {
              {"bytes", block_role, "block"},
              {"value", variable_role, "object"},
              {"size", variable_role, "object"},
              {"capacity", variable_role, "object"},
              {"alive", variable_role, "object"},
              {"block", Role::field4, "pointer"},
              {"control", Role::field4, "pointer"},
              {"mesh", Role::field4, "pointer"},
              {"sword", Role::field4, "pointer"},
              {"owners", control_role},
              {"block size", header_role},
              {"next_free", link_role, "next free"},
          },
      .presets = presets(),
      .leeway =
          {
              {"What counts", "anything kind=stack|arena"},
              {"The first frame", "anything"},
              {"Each scope|Members are|The pointers went|A class that|The copy cost|One owner|The "
               "last owner",
               "cache seed kind size=128..65536 fit coalesce slot destructors"},
              {"96 bytes|The next frame|Allocating is", "cache seed fit coalesce slot destructors"},
              {"Both heaps|First fit", "cache seed fit slot destructors"},
              {"The vector lay", "cache seed size=96..65536 fit coalesce slot"},
              {"Any hole", "cache seed size=192..65536 fit coalesce destructors"},
              {"The heap and the pool", "cache seed fit coalesce destructors"},
          },
  };
}

}  // namespace cachewalk::allocator_scene
