#include <gtest/gtest.h>

#include <bit>

#include "engine/characters.hpp"
#include "engine/text.hpp"
#include "mangle.hpp"
#include "objects/containers.hpp"
#include "objects/laid_out_world.hpp"
#include "objects/part_names.hpp"
#include "objects/reach.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"
#include "objects/value_json.hpp"
#include "objects/value_path.hpp"
#include "objects/value_text.hpp"

namespace cachewalk {
namespace {

using Words = LaidOutWorld::Words;

constexpr std::uint32_t is_long = 1U << 31;

// One variable of each kind, as libc++ would have built it.
struct Sample {
  LibcxxTypes types;
  LaidOutWorld world;
  std::map<std::string, Value> named;

  const Type* integer = types.integer;
  const Type* string = types.string();
  const Type* enemy = types.record("Enemy", 12, {{"x", 0, types.real}, {"health", 8, integer}});
  Type* node = types.record("Node", 8, {});
  const Type* link = types.pointer(node);
  Type* ring = types.record("Ring", 8, {});

  // Blocks that tests speak of.
  std::uint32_t enemies =
      world.allocate({std::bit_cast<std::uint32_t>(2.5F), 0, 100, 0, 0, 93, 0, 0, 7});
  std::uint32_t tail = world.allocate({2, 0});
  std::uint32_t head = world.allocate({1, tail});
  std::uint32_t row = world.allocate({4, 5, 6});
  std::uint32_t popped = world.allocate({9});
  std::uint32_t letters = world.allocate({0x64636261, 0x68676665, 0x6c6b6a69, 0});
  std::uint32_t root = world.allocate(Words(6));
  std::uint32_t buckets = world.allocate({0, 0, 0});

  Sample() {
    node->fields = {{"value", 0, integer}, {"next", 4, link}};
    ring->fields = {{"next", 0, types.shared_ptr(ring)}};
    declare("first", types.pointer(enemy), {enemies});
    declare("enemies", types.vector(enemy), {enemies, enemies + 24, enemies + 36});
    declare("head", link, {head});
    declare("grid", types.pointer(types.pointer(integer)), {world.allocate({0, row})});
    const std::uint32_t owners = world.allocate({0, popped});
    declare("owners", types.vector(types.unique_ptr(integer)), {owners, owners + 4, owners + 8});
    declare("word", string, {0x0a016968, 0xff, 5 << 24});
    declare("letters", string, {letters, 12, 16 | is_long});
    declare("bits", types.bit_vector(), {world.allocate({0b101}), 3, 1});
    declare("view", types.span(integer), {row + 4, 2});
    declare("maybe", types.optional(string), {0x6b6f, 0, 2 << 24, 1});
    declare("either", types.variant(integer, string), {popped, 4, 16 | is_long, 0});
    declare("many", types.unique_ptr(integer, true), {world.allocate({1, 2})});
    declare("forward", types.forward_list(integer), {world.allocate({world.allocate({0, 2}), 1})});
    declare_linked();
  }

  void declare(const char* name, const Type* type, const Words& words) {
    named[name] = world.declare(name, type, words);
  }

  void declare_linked() {
    const std::uint32_t end = world.stack_top() + 4;
    const std::uint32_t left = world.allocate({0, 0, root, 0, 3, 30});
    world.write(root, {left, world.allocate({0, 0, root, 0, 13, 130}), end, 1, 8, 80});
    declare("by_id", types.map(integer, integer), {left, root, 3});

    const std::uint32_t sentinel = world.stack_top();
    const std::uint32_t only = world.allocate({sentinel, sentinel, 5});
    declare("list", types.list(integer), {only, only, 1});

    const std::uint32_t four = world.allocate({world.allocate({0, 2, 2}), 4, 4});
    world.write(buckets, {0, world.stack_top() + 8, four});
    declare("seen", types.unordered_set(integer), {buckets, 3, world.allocate({four, 1, 1}), 3});

    const std::uint32_t block = world.allocate(Words(1024));
    world.write(block + 4088, {6});
    const std::uint32_t map = world.allocate({0, block});
    declare("queue", types.deque(integer), {map, map + 4, map + 8, map + 8, 1022, 1});

    const std::uint32_t control = world.allocate({0, 1, 0, 0, 0});
    world.write(control + 12, {control + 12, control});
    declare("ring", ring->fields[0].type, {control + 12, control});
  }

  std::string text(const char* name, std::size_t room = 40) {
    return value_text(world, named.at(name), room);
  }
  std::string path(std::uint64_t address, std::uint64_t size = 4) const {
    const std::optional<ValuePath> found = path_to(world, address, size);
    return !found                 ? "none"
           : *found->part == '\0' ? found->text
                                  : cat(found->text, ", ", found->part);
  }
};

// "owner: type" for each block that is reached.
std::map<std::uint64_t, std::string> owners_in(const World& world, std::uint32_t budget = 10'000) {
  std::map<std::uint64_t, std::string> owners;
  reach_blocks(world, budget, [&](const Reached& reached) {
    const std::string text =
        cat(reached.owner.name, ": ", reached.type != nullptr ? reached.type->name : "?");
    EXPECT_TRUE(owners.emplace(reached.block.address, text).second) << "twice: " << text;
  });
  return owners;
}

class Values : public testing::Test, public Sample {
 protected:
  Values() { name_library_types(types.all); }
};

TEST_F(Values, AreWrittenAsAProgrammerWould) {
  EXPECT_EQ(text("enemies", 50), "[{x: 2.5, health: 100}, {x: 0, health: 93}]");
  EXPECT_EQ(text("enemies", 26), "[{x: 2.5, health: 100}, …]");
  EXPECT_EQ(text("by_id"), "{3: 30, 8: 80, 13: 130}");
  EXPECT_EQ(text("seen"), "{1, 4, 2}");
  EXPECT_EQ(text("bits"), "[true, false, true]");
  EXPECT_EQ(text("letters", 8), "\"abcde…\"");
  EXPECT_EQ(text("word"), R"("hi\x01\n\xff")");
  EXPECT_EQ(text("maybe"), "\"ok\"");
  EXPECT_EQ(text("queue"), "[6]");
  EXPECT_EQ(text("head"), hex(head));
  EXPECT_EQ(container_summary(world, named["enemies"]), "size 2 · room for 3");
  EXPECT_EQ(container_summary(world, named["seen"]), "size 3 · 3 buckets");
  EXPECT_EQ(container_summary(world, named["ring"]), "2 owners");
}

TEST(Escaped, KeepsUnicodeAndEscapesTheRest) {
  EXPECT_EQ(escaped("añ€𝄞"), "añ€𝄞");
  EXPECT_EQ(escaped("añ€𝄞", 3), "añ…");
  EXPECT_EQ(escaped("\xc0\x80\xed\xa0\x80\xe2\x82"), R"(\xc0\x80\xed\xa0\x80\xe2\x82)");
  EXPECT_EQ(escaped("a\"\\", 40, '"'), R"(a\"\\)");
}

TEST_F(Values, AnAddressHasThePathOfItsOwnerOrElseOfTheFewestPointers) {
  EXPECT_EQ(path(enemies + 20), "enemies[1].health");
  EXPECT_EQ(path(enemies + 12, 12), "enemies[1]");
  EXPECT_EQ(path(enemies + 32), "enemies, spare room");
  EXPECT_EQ(path(named["enemies"].address + 4), "enemies, end");
  EXPECT_EQ(path(tail), "head->next->value");
  EXPECT_EQ(path(tail, 8), "*head->next");
  EXPECT_EQ(path(row), "grid[1][0]");
  EXPECT_EQ(path(row + 8), "view[1]");
  EXPECT_EQ(path(root + 20), "by_id[8]");
  EXPECT_EQ(path(root + 4), "by_id, nodes");
  EXPECT_EQ(path(buckets + 4), "seen, buckets");
  EXPECT_EQ(path(letters + 2, 1), "letters, characters");
  EXPECT_EQ(path(popped), "none");

  world.call();
  world.declare("current", link, {tail});
  EXPECT_EQ(path(tail), "current->value");
  EXPECT_EQ(path(head), "head->value");
}

TEST_F(Values, ALongPathKeepsItsEnds) {
  std::uint32_t last = tail;
  for (int i = 0; i < 30; ++i) {
    const std::uint32_t next = world.allocate({0, 0});
    world.write(last + 4, {next});
    last = next;
  }
  EXPECT_EQ(path(last), "head->next->next->next…->next->next->next->next->value");
}

TEST_F(Values, AHashTableShowsItsChainsAndATreeItsColours) {
  const Container table(world, named["seen"]);
  EXPECT_EQ(table.bucket_items(0, 9).size(), 0U);
  EXPECT_EQ(table.bucket_items(1, 9).size(), 2U);
  EXPECT_EQ(integer_of(table.bucket_items(2, 9).at(0).value), 2);
  EXPECT_STREQ(part_name(*table.bucket(0).type), "buckets");

  const Container tree(world, named["by_id"]);
  const auto child = [&](const char* side) {
    return tree.node_at(bits_of(member(tree.root(), side)));
  };
  EXPECT_STREQ(enumerator_of(member(tree.root(), "colour")), "black");
  EXPECT_STREQ(enumerator_of(member(child("right"), "colour")), "red");
  EXPECT_EQ(integer_of(item_of(child("left")).key), 3);
  EXPECT_EQ(field_name_at(*tree.node_type(), 16), "node.key");
  EXPECT_EQ(field_name_at(*enemy, 20), "Enemy.health");
  EXPECT_EQ(field_name_at(*enemy, 4), "Enemy padding");
}

TEST_F(Values, OnlyTheActiveFormOfAStringHasFields) {
  EXPECT_STREQ(active_type(named["word"]).fields[0].name, "characters");
  EXPECT_STREQ(active_type(named["letters"]).fields[0].name, "data");
  EXPECT_EQ(active_type(named["either"]).fields[0].type, integer);
}

TEST_F(Values, ACycleOfSmartPointersEndsInAnAddress) {
  Json json;
  write_variables(json, world, std::vector<Variable>{{"ring", named["ring"]}});
  const std::string address = hex(bits_of(member(named["ring"], "pointer")));
  EXPECT_EQ(json.text(), cat(R"({"ring":{"next":")", address, R"("}})"));
}

TEST_F(Values, BlocksGetOwnersAndTypesThroughLiveElementsOnly) {
  auto owners = owners_in(world);
  EXPECT_EQ(owners[enemies], "enemies: Enemy");
  EXPECT_EQ(owners[tail], "head: Node");
  EXPECT_EQ(owners[row], "grid: int");
  EXPECT_EQ(owners[letters], "letters: char");
  EXPECT_EQ(owners[root], "by_id: map node<int, int>");
  EXPECT_EQ(owners[buckets], "seen: bucket");
  EXPECT_FALSE(owners.contains(popped));
  EXPECT_EQ(owners.size(), world.blocks.size() - 1);
}

TEST(Reach, NeverGuessesAType) {
  LibcxxTypes types;
  LaidOutWorld world;
  const Type* const base = types.record("Base", 4, {{"id", 0, types.integer}});
  types.record("Derived", 8, {{"", 0, base}, {"more", 4, types.integer}});
  const std::uint32_t derived = world.allocate({1, 2});
  const std::uint32_t three = world.allocate({1, 2, 3});
  const std::uint32_t counted = world.allocate({2, 7, 8});
  const std::uint32_t miscounted = world.allocate({3, 7, 8});
  const std::uint32_t passed = world.allocate({1});
  world.declare("end", types.pointer(types.integer), {three + 12});
  world.declare("past", types.pointer(types.integer), {passed + 4});
  for (const std::uint32_t to : {derived, three, counted + 4, miscounted + 4}) {
    world.declare("p", types.pointer(base), {to});
  }
  name_library_types(types.all);
  auto owners = owners_in(world);
  EXPECT_EQ(owners[derived], "p: ?");
  EXPECT_EQ(owners[three], "p: Base");
  EXPECT_EQ(owners[counted], "p: Base[2]");
  EXPECT_EQ(owners[miscounted], "p: ?");
  EXPECT_EQ(owners[passed], "past: ?");
}

TEST(Reach, ALongListLeavesSomeOfTheBudgetForOthers) {
  LibcxxTypes types;
  LaidOutWorld world;
  Type* const node = types.record("Node", 4, {});
  node->fields = {{"next", 0, types.pointer(node)}};
  std::uint32_t head = 0;
  for (int i = 0; i < 200; ++i) head = world.allocate({head});
  const std::uint32_t other = world.allocate({0});
  world.declare("head", types.pointer(node), {head});
  world.declare("other", types.pointer(node), {other});
  auto owners = owners_in(world, 100);
  EXPECT_EQ(owners[other], "other: Node");
  EXPECT_LT(owners.size(), 100U);
}

// Mostly words that could pass for a size or a pointer, which lead further than noise does.
void scribble(LaidOutWorld& world, Random& random) {
  const auto place = [&]() -> std::uint32_t {
    if (random.below(2) == 0) {
      return LaidOutWorld::stack_start +
             random.below(world.stack_top() - LaidOutWorld::stack_start) / 4 * 4;
    }
    const Block& block = std::next(world.blocks.begin(), random.below(world.live_blocks()))->second;
    return block.address + (random.below(2) == 0 ? 0 : random.below(block.size) / 4 * 4);
  };
  for (std::uint32_t left = 1U << random.below(9); left > 0; --left) {
    const Words words{place(), place(), random.below(20), 1U << random.below(32),
                      static_cast<std::uint32_t>(random.next())};
    const std::uint32_t word = words[random.below(5)];
    world.write(place(), {word});
  }
}

// As the reader of a program's file would let through: no type holds itself.
void damage(std::vector<Type>& types, Random& random) {
  const auto count = static_cast<std::uint32_t>(types.size());
  for (std::uint32_t left = 1 + random.below(12); left > 0; --left) {
    const std::uint32_t index = 1 + random.below(count - 1);
    Type& type = types[index];
    const Type& other = types[random.below(count)];
    const std::uint32_t what = random.below(8);
    if (what == 0) type.family = other.family;
    if (what == 1) type.arguments.assign(random.below(3), &other);
    if (what == 2 && is_pointer(type)) type.element = random.below(4) == 0 ? nullptr : &other;
    if (what == 3) type.size = random.below(40);
    if (what < 4 || type.fields.empty()) continue;
    Field& field = type.fields[random.below(static_cast<std::uint32_t>(type.fields.size()))];
    if (what == 4) field.offset = random.below(40);
    if (what == 5) field.bit_width = static_cast<std::uint8_t>(random.below(65));
    if (what == 6) field.name = other.fields.empty() ? "" : other.fields[0].name;
    if (what == 7 && other.fields.empty()) field.type = &other;
  }
}

bool is_plain_text(std::string_view text) {
  for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
    size = character_size(text);
    if (size == 0 || static_cast<std::uint8_t>(text[0]) < ' ') return false;
  }
  return true;
}

void read_everything(const LaidOutWorld& world, Random& random) {
  for (const Variable& variable : world.frames[0].variables) {
    const Value& value = variable.value;
    const std::size_t room = random.below(60);
    const std::string text = value_text(world, value, room);
    ASSERT_LE(character_count(text), room) << text;
    ASSERT_TRUE(is_plain_text(text + container_summary(world, value))) << text;
    ASSERT_EQ(active_type(value).size, value.type->size);
    field_name_at(*value.type, random.below(40));
    const Container container(world, value);
    for (const Item& item : container.items(20)) {
      ASSERT_EQ(item_of(item.node).node.address, item.node.address);
      ASSERT_LE(container.bucket_items(container.bucket_of(item.node), 9).size(), 9U);
      if (item.node.type != nullptr) part_name(*item.node.type, value.type);
    }
  }
  Json json;
  write_variables(json, world, world.frames[0].variables);
  ASSERT_TRUE(is_plain_text(json.text()));
  owners_in(world, 2000);
  for (int i = 0; i < 4; ++i) {
    const Block& block = std::next(world.blocks.begin(), random.below(world.live_blocks()))->second;
    const auto path = path_to(world, block.address + random.below(block.size), 1, 500);
    ASSERT_TRUE(!path || (is_plain_text(path->text) && character_count(path->text) <= 60));
  }
  // Work is counted, not timed.
  ASSERT_LT(world.reads, 1'000'000U);
}

TEST(Garbage, BytesUnderContainersAreReadWithinBounds) {
  for (int seed = 0; seed < fuzz_rounds(200) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Sample sample;
    name_library_types(sample.types.all);
    scribble(sample.world, random);
    read_everything(sample.world, random);
  }
}

TEST(Garbage, DamagedTypesAreReadWithinBounds) {
  for (int seed = 0; seed < fuzz_rounds(200) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Sample sample;
    damage(sample.types.all, random);
    name_library_types(sample.types.all);
    if (seed % 2 == 0) scribble(sample.world, random);
    read_everything(sample.world, random);
  }
}

}  // namespace
}  // namespace cachewalk
