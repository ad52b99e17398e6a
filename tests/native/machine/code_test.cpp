// The machine checks no types, so even nonsense has to translate to code that stays in its slots.
#include "machine/code.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "mangle.hpp"
#include "memory/failure.hpp"

namespace cachewalk::machine {
namespace {

using Buffer = std::vector<std::uint8_t>;

void append(Buffer& bytes, const Buffer& more) {
  bytes.insert(bytes.end(), more.begin(), more.end());
}

Buffer sized(const Buffer& contents) {
  Buffer bytes;
  for (const int shift : {0, 7, 14}) {
    bytes.push_back((contents.size() >> shift & 0x7f) | (shift < 14 ? 0x80 : 0));
  }
  append(bytes, contents);
  return bytes;
}

// Its one function takes an i32 and a vector, and returns a vector. `body` begins with its locals.
Buffer module_with(const Buffer& body) {
  Buffer bytes{0, 'a', 's', 'm', 1, 0, 0, 0, 1, 7, 1, 0x60, 2, 0x7f, 0x7b, 1, 0x7b, 3, 2, 1, 0};
  append(bytes, {7, 10, 1, 6, '_', 's', 't', 'a', 'r', 't', 0, 0, 10});
  Buffer code{1};
  append(code, sized(body));
  append(bytes, sized(code));
  return bytes;
}

// Instructions that are each well formed, in any order.
Buffer nonsense(Random& random) {
  Buffer body{1, 1, 0x7e};
  const auto below = [&](std::uint32_t limit) {
    return static_cast<std::uint8_t>(random.below(limit));
  };
  const auto from = [&](int first, std::uint32_t count) {
    return static_cast<std::uint8_t>(first + below(count));
  };
  std::uint32_t open = 1;
  for (std::uint32_t left = random.below(40); left > 0; --left) {
    const std::vector<Buffer> choices{
        {from(0x02, 2), Buffer{0x40, 0x40, 0x7f, 0x7b}[below(4)]},
        {from(0x20, 3), below(3)},
        {0x20, 1},
        {0x41, below(3)},
        {from(0x45, 128)},
        {from(0x45, 11), 0x0d, below(open)},
        {from(0x28, 23), 0, 0},
        {from(0x1a, 2)},
        {0x0c, below(open)},
        {0x0e, 1, 0, below(open)},
        {Buffer{0x00, 0x0b, 0x0b, 0x0f}[below(open > 1 ? 4 : 1)]},
        {0x10, 0},
        {0x11, 0, 0},
        {0xfc, 10, 0, 0},
        // What such an instruction does not take are `nop`s.
        {0xfd, from(0, 128), 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1},
    };
    const Buffer& chosen = choices[random.below(static_cast<std::uint32_t>(choices.size()))];
    if (chosen[0] == 0x02 || chosen[0] == 0x03) ++open;
    if (chosen[0] == 0x0b) --open;
    append(body, chosen);
  }
  body.insert(body.end(), open, 0x0b);
  return body;
}

void expect_in_bounds(const Code& code) {
  const std::uint32_t slots = code.routines[0].slots;
  ASSERT_EQ(code.instructions.back().opcode, op_return);
  for (const Instruction& each : code.instructions) {
    // Any of them may be taken for a vector.
    ASSERT_LT(std::max({each.to, each.a, each.b}) + 1U, slots);
    const std::uint32_t simd = each.opcode == op_simd ? each.y : 0;
    if (each.opcode == op_select || simd == 13 || simd == 82) {
      ASSERT_LT(each.x + 1, slots);
    }
    if ((each.opcode >= op_jump && each.opcode <= op_jump_unless) || each.opcode >= and_jump) {
      ASSERT_LT(each.x, code.instructions.size());
    }
    for (std::uint32_t i = 0; each.opcode == op_jump_table && i <= each.x; ++i) {
      ASSERT_EQ((&each)[1 + i].opcode, op_jump);
    }
  }
}

std::optional<Failure> translate_and_check(const Buffer& body) {
  const Buffer bytes = module_with(body);
  return attempt([&] { expect_in_bounds(Code(Module(bytes), SourceMap())); });
}

TEST(Code, StaysInItsSlotsWhateverTheOrderOfInstructions) {
  Random random(fuzz_seed(1));
  const int rounds = fuzz_rounds(1500);
  int translated = 0;
  for (int round = 0; round < rounds; ++round) {
    translated += translate_and_check(nonsense(random)) ? 0 : 1;
  }
  EXPECT_GT(translated, rounds / 5);
  EXPECT_LT(translated, rounds);
}

TEST(Code, NumbersTheSlotsOfTheLargestFunctionAndRefusesALarger) {
  const auto body = [](std::uint8_t more_locals, int operands) {
    // 29,952 vectors, and more.
    Buffer bytes{2, 0x80, 0xea, 0x01, 0x7b, more_locals, 0x7b};
    for (int i = 0; i < operands; ++i) append(bytes, {0x20, 1});
    append(bytes, {0x02, 0x40, 0x0b, 0x0b});
    return bytes;
  };
  const Buffer largest = module_with(body(47, 2000));
  const Code code(Module{largest}, SourceMap());
  expect_in_bounds(code);
  EXPECT_GE(code.routines[0].slots, 3 + 2 * (29'999 + 2000));
  EXPECT_TRUE(translate_and_check(body(48, 1)));
  EXPECT_TRUE(translate_and_check(body(0, 2001)));
}

}  // namespace
}  // namespace cachewalk::machine
