#include "panes/memory_map.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <set>

#include "draw/field_colours.hpp"
#include "structures/basics/random.hpp"
#include "traced.hpp"

namespace cachewalk {

enum class Team : std::uint8_t { red, blue };
struct Corner {
  float x;
  float y;
};
struct Unit {
  Team team;
  Corner box[2];
  Unit* target;
  std::int16_t health;
};

Type describe(Of<Team> /*type*/) { return enumeration<Team>("Team", {"red", "blue"}); }
Type describe(Of<Corner> /*type*/) {
  return {"Corner", sizeof(Corner), {CACHEWALK_FIELD(Corner, x), CACHEWALK_FIELD(Corner, y)}};
}
Type describe(Of<Unit> /*type*/) {
  return {"Unit",
          sizeof(Unit),
          {CACHEWALK_FIELD(Unit, team), CACHEWALK_FIELD(Unit, box), CACHEWALK_FIELD(Unit, target),
           CACHEWALK_FIELD(Unit, health)}};
}

namespace {

struct Guide final : MemoryGuide {
  void add_regions(std::vector<Region>& all) const override { all = regions; }

  std::vector<Region> regions;
};

class MemoryMapTest : public testing::Test {
 protected:
  [[nodiscard]] MemoryMap map() const { return {guide, description}; }
  [[nodiscard]] Cell cell(const void* place) const { return map().locate(address_of(place)); }
  [[nodiscard]] std::string path(const void* place) const { return MemoryMap::path(cell(place)); }
  [[nodiscard]] std::string value(const void* place) const { return map().value(cell(place)); }

  Traced traced;
  Guide guide;
  Description description;
  Unit* units = ArenaProbe::allocate<Unit>(3, "units");
};

TEST_F(MemoryMapTest, AByteKnowsItsPathThroughRecordsAndArrays) {
  EXPECT_EQ(path(&units[2].box[1].y), "units[2].box[1].y");
  EXPECT_EQ(path(&units[0].health), "units[0].health");
  EXPECT_EQ(path(&units[1].team + 1), "padding in units[1]");
  EXPECT_EQ(path(reinterpret_cast<char*>(units) - 1), "the allocator's header");
  EXPECT_EQ(path(units + 3), "not allocated");
  EXPECT_EQ(MemoryMap::path(cell(&units[2].box[1]), sizeof(Corner)), "units[2].box[1]");
  EXPECT_EQ(MemoryMap::path(cell(&units[2]), sizeof(Unit)), "units[2]");
}

TEST_F(MemoryMapTest, AValueIsReadFromTheRealBytes) {
  units[1] = {Team::blue, {{0.1F, -2.5F}}, &units[2], -300};
  EXPECT_EQ(value(&units[1].team), "blue");
  EXPECT_EQ(value(&units[1].box[0].x), "0.1");
  EXPECT_EQ(value(&units[1].box[0].y), "-2.5");
  EXPECT_EQ(value(&units[1].health), "-300");
  EXPECT_EQ(value(&units[0].target), "null");
  EXPECT_EQ(cell(&units[1].target).target(), address_of(&units[2]));
  EXPECT_EQ(cell(&units[1].target).type->element, &type_of<Unit>());
}

TEST_F(MemoryMapTest, BitFieldsReadAsTheCompilerStoresThem) {
  const struct {
    std::uint16_t level : 5;
    std::int16_t turn : 9;
  } packed{21, -100};
  const Type type{
      "Packed",
      sizeof(packed),
      {{"level", 0, &type_of<std::uint16_t>(), 0, 5}, {"turn", 0, &type_of<std::int16_t>(), 5, 9}}};
  guide.regions = {
      {64, sizeof(packed), &type, "p", reinterpret_cast<const std::uint8_t*>(&packed)}};
  EXPECT_EQ(map().value(map().locate(64)), "21");
  EXPECT_EQ(map().value(map().locate(65)), "-100");
  EXPECT_EQ(MemoryMap::path(map().locate(65)), "p.turn");
}

TEST_F(MemoryMapTest, ARegionHidesOnlyItsPartOfTheOneAroundIt) {
  const Type* const number = &type_of<std::int32_t>();
  guide.regions = {{1040, 8, number, "inner"}, {1000, 400, number, "outer"}};
  const auto name = [&](std::uint64_t address) { return MemoryMap::path(map().locate(address)); };
  EXPECT_EQ(name(1039), "outer[9]");
  EXPECT_EQ(name(1044), "inner[1]");
  EXPECT_EQ(name(1048), "outer[12]");
  EXPECT_EQ(name(1400), "not allocated");
  EXPECT_EQ(map().spans().size(), 2U);
}

TEST_F(MemoryMapTest, CellsCoverEveryByteOnceWhateverWasAllocatedAndFreed) {
  Random random(8);
  std::vector<Unit*> arrays;
  for (int round = 0; round < 40; ++round) {
    arrays.push_back(
        ArenaProbe::allocate<Unit>(1 + random.below(12), "more", 8 << random.below(4)));
    ArenaProbe::allocate<char>(random.below(30), "name");
    if (random.below(3) == 0) ArenaProbe::release(std::exchange(arrays[round / 2], nullptr));
    const std::uint64_t start = arena_address + 64 + random.below(arena.shown.top() - 200);
    if (round % 8 == 0) guide.regions.push_back({start, 48, &type_of<Corner>(), "laid over"});
  }
  const MemoryMap whole = map();
  std::set<Cell::Kind> kinds;
  for (std::uint64_t at = whole.spans()[0].begin; at < whole.spans()[0].end;) {
    const Cell found = whole.locate(at);
    ASSERT_EQ(found.address, at);
    ASSERT_GT(found.size, 0U);
    const Cell last = whole.locate(found.end() - 1);
    ASSERT_EQ(std::pair(last.address, last.size), std::pair(found.address, found.size));
    kinds.insert(found.kind);
    at = found.end();
  }
  using enum Cell::Kind;
  EXPECT_EQ(kinds, (std::set{field, padding, header, free}));
}

TEST_F(MemoryMapTest, AFieldHasTheColourThatItsSceneGaveIt) {
  description.fields = {{"health", Role::field7, "hit points"}};
  EXPECT_EQ(map().role_of(cell(&units[0].health)).role, Role::field7);
  EXPECT_STREQ(map().role_of(cell(&units[0].health)).legend, "hit points");
  EXPECT_EQ(map().role_of(cell(&units[0].team)).role, role_of_field("team", &type_of<Unit>()));
}

TEST(FieldColours, SevenFieldsDifferAndKeepTheirColoursWhenReordered) {
  const std::vector<std::string_view> names{"x", "y", "vx", "vy", "life", "next", "flags"};
  const std::vector<std::string_view> reversed(names.rbegin(), names.rend());
  std::set<Role> roles;
  for (const std::string_view name : names) {
    EXPECT_EQ(role_of_field(name, names), role_of_field(name, reversed));
    roles.insert(role_of_field(name, names));
  }
  EXPECT_EQ(roles.size(), names.size());
}

}  // namespace
}  // namespace cachewalk
