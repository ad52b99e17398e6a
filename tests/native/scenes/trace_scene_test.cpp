#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "scenes/fuzz_data.hpp"
#include "scenes/trace/binary.hpp"
#include "scenes/trace/profile.hpp"

namespace cachewalk::trace_scene {
namespace {

const std::vector<std::string_view> pieces{"\n",   "\r", " ",  ",",        "0",
                                           "4",    "f",  "0x", "ffffffff", "ffffffffffff0000",
                                           "4096", "",   "M ", "\t"};

TEST(TraceScene, AMangledLackeyLogIsRefusedOrRuns) {
  fuzz_data(
      "==7== Lackey, an example Valgrind tool\nI  0401ab70,3\n S 1ffeffffa8,8\nhello\n"
      " M 0000003c,8\n L ffffffffffff0000,32\nSB 0401b770\n L 0,1\n==7== \n",
      pieces, "instructions\ttrue\n");
}

TEST(TraceScene, AMangledDinFileIsRefusedOrRuns) {
  fuzz_data(
      "# two forms\n2 408ed4\n0 10019d94 why\n4 0\n1 7ffebac8\nr 0x3e 10\nw fffffffffffeffff 2\n",
      pieces);
}

TEST(TraceScene, AMangledPinOrPlainTraceIsRefusedOrRuns) {
  fuzz_data("0x401136: W 0x7ffd3f1c8a58\n0x40113a: R (nil)\n0x40113e: R 0x404040\n#eof\n", pieces);
  fuzz_data("R 0x40,8\nW 0x7f,2\nr 0xffff0000,4096\n", pieces, "list\taccesses\n");
}

TEST(TraceScene, AMangledBinaryIsRefusedOrRuns) {
  const std::string data =
      "#cachewalk trace 1\nbinary\tgame\tmovable\t4096\nsegment\t4096\t8192\tcode\n"
      "segment\t8192\t12288\tdata\nfile\t/a.c\nfile\t/usr/include/b.h\nfunction\tmain\n"
      "function\tb<int>::operator<\nframe\t0\t1\t0\t0\nframe\t1\t2\t1\t2\n"
      "code\t4096\t1\t1\t1\ncode\t4100\t2\t2\t7\ncode\t4110\t0\t0\t0\n"
      "global\t8192\t64\tcells\tint[16]\nown\t1\ta.c\tone\\ntwo\nlog\n"
      "I  109000,4\n M 10a000,4\nI  109004,5\n S 1ffeffffa8,8\nI  4001000,1\n L 1ffeffffa8,8\n"
      "I  109009,5\n L 10a03c,8\n";
  fuzz_data(data, {"\n", "\t", "0", "1", "9", "", "99999999999", "-", "<"});
}

TEST(Footprint, ClosesTheCallsThatALongJumpHasLeft) {
  Footprint footprint(true);
  const auto run = [&](std::uint64_t code, std::uint64_t touched, bool stores) {
    footprint.add_instruction(code, 5, 0);
    footprint.add_access(touched, stores);
  };
  run(0x100, 0x9000, true);   // calls
  run(0x200, 0x8000, true);   // calls
  run(0x300, 0x500, false);   // jumps through a table
  run(0x400, 0x9000, false);  // returns from the first
  run(0x105, 0, false);
  std::vector<std::pair<std::uint64_t, std::uint32_t>> changes;
  for (const CallChange& each : footprint.calls()) changes.emplace_back(each.caller, each.depth);
  EXPECT_EQ(changes, (decltype(changes){{0x100, 1}, {0x200, 2}, {0, 0}}));
}

TEST(Binary, NamesAFunctionWithoutItsArguments) {
  EXPECT_EQ(bare_name("std::vector<pair<int, int> >::push_back<void (*)(int)>"),
            "std::vector::push_back");
  EXPECT_EQ(bare_name("(anonymous namespace)::step(int)"), "(anonymous namespace)::step");
  for (const char* name : {"Key::operator<", "Key::operator()", "Key::operator->", "operator<=>"}) {
    EXPECT_EQ(bare_name(name), name);
  }
}

TEST(Tally, FindsTheCommonestKeysAsAnOrderedMapDoes) {
  Random random(2);
  Tally tally;
  std::map<std::uint64_t, int> counts;
  for (int i = 0; i < 20'000; ++i) {
    const std::uint64_t key = std::uint64_t{random.below(1 + random.below(3000))} << 40;
    tally.add(key);
    ++counts[key];
  }
  std::vector<std::uint64_t> keys;
  for (const auto& [key, count] : counts) keys.push_back(key);
  std::ranges::stable_sort(keys, std::greater(), [&](std::uint64_t key) { return counts[key]; });
  keys.resize(20);
  EXPECT_EQ(tally.commonest(20), keys);
}

TEST(AddressAxis, KeepsOrderAndGivesAStackRoomBesideAHugeHeap) {
  Random random(4);
  std::vector<Reference> references{{.address = 0x7fff'ffff'e000, .size = 8}};
  for (int i = 0; i < 30'000; ++i) {
    references.push_back({.address = 0x1000'0000 + random.below(1 << 30), .size = 8});
  }
  const AddressAxis axis(references, 64);
  ASSERT_EQ(axis.stretches().size(), 2U);
  EXPECT_GT(axis.stretches()[1].to - axis.stretches()[1].from, 0.05F);
  std::ranges::sort(references, {}, &Reference::address);
  float before = 0;
  for (const Reference& reference : references) {
    ASSERT_GE(axis.place(reference.address), before);
    before = axis.place(reference.address);
  }
  EXPECT_LE(before, 1);
}

}  // namespace
}  // namespace cachewalk::trace_scene
