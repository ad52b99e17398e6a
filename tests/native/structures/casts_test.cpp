#include "structures/classes/casts.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <typeinfo>
#include <utility>

#include "memory/probe.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk::classes {
namespace {

using Tree = ClassTree<NullProbe, std::vector<Class*>>;

constexpr std::uint32_t class_count = 14;

// Half of the classes extend the one before, so that some chains are long.
constexpr std::uint32_t parent_of(std::uint64_t seed, std::uint32_t id) {
  Random random(seed, id, 0);
  return random.below(2) == 0 ? id - 1 : random.below(id);
}
constexpr bool overrides(std::uint64_t seed, std::uint32_t id) {
  return id == 0 || Random(seed, id, 1).below(2) == 0;
}

// The same seeded hierarchy, as real C++ classes.
struct Root {
  virtual ~Root() = default;
  [[nodiscard]] virtual std::uint32_t owner() const { return 0; }
};
template <class Base, std::uint32_t id>
struct Overriding : Base {
  [[nodiscard]] std::uint32_t owner() const override { return id; }
};
template <std::uint64_t seed, std::uint32_t id>
struct Real
    : std::conditional_t<overrides(seed, id), Overriding<Real<seed, parent_of(seed, id)>, id>,
                         Real<seed, parent_of(seed, id)>> {};
template <std::uint64_t seed>
struct Real<seed, 0> : Root {};

struct Truth {
  std::unique_ptr<Root> object;
  bool (*accepts)(Root*);
  Method method;
};

template <std::uint64_t seed, std::uint32_t... id>
std::array<Truth, class_count> truths(std::integer_sequence<std::uint32_t, id...> /*all*/) {
  return {Truth{std::make_unique<Real<seed, id>>(),
                [](Root* object) { return dynamic_cast<Real<seed, id>*>(object) != nullptr; },
                [](Object& self) { return Casts<NullProbe>::update(self, id); }}...};
}

// The tree is first built wrongly and then edited into shape, with a class that is removed again.
void build(Tree& tree, std::uint64_t seed, const std::array<Truth, class_count>& real) {
  Random random(seed);
  for (std::uint32_t id = 0; id <= class_count; ++id) {
    Class& type = tree.add(id);
    if (id > 0) type.parent = tree.all[random.below(id)];
    if (id < class_count && overrides(seed, id)) type.own[1] = real[id].method;
    if (random.below(4) == 0) type.flag = 0;
    tree.link(type);
  }
  tree.remove(*tree.all.back());
  for (std::uint32_t id = class_count - 1; id > 0; --id) {
    tree.all[id]->parent = tree.all[parent_of(seed, id)];
    tree.link(*tree.all[id]);
  }
}

void compare(std::uint64_t seed, const std::array<Truth, class_count>& real) {
  using Ours = Casts<NullProbe>;
  Tree tree(class_count + 1);
  build(tree, seed, real);
  std::uint32_t passed = 0;
  for (const Class* type : tree.all) {
    Object& object = *type->instance;
    Root& twin = *real[type->id].object;
    EXPECT_EQ(Ours::call_virtual(object, 1), twin.owner());
    for (const Class* wanted : tree.all) {
      SCOPED_TRACE(testing::Message()
                   << "seed " << seed << ": " << type->id << " as " << wanted->id);
      const bool truth = real[wanted->id].accepts(&twin);
      Root& other = *real[wanted->id].object;
      passed += truth ? 1 : 0;
      EXPECT_EQ(Ours::has_flag(object, *wanted), truth);
      EXPECT_EQ(Ours::walks_to(object, *wanted), truth);
      EXPECT_EQ(Ours::has_in_chain(object, *wanted), truth);
      EXPECT_EQ(Ours::is_exactly(object, *wanted), typeid(twin) == typeid(other));
    }
  }
  EXPECT_GT(passed, 2 * class_count);
  EXPECT_LT(passed, class_count * class_count / 2 + class_count);
}

template <std::uint64_t... seed>
void compare_all() {
  (compare(seed, truths<seed>(std::make_integer_sequence<std::uint32_t, class_count>())), ...);
}

TEST(Casts, AgreeWithDynamicCastTypeidAndVirtualCallsOnSeededHierarchies) {
  compare_all<1, 2, 3, 4>();
}

TEST(Casts, StillAnswerForClassesBeyondTheSixtyFourFlags) {
  Tree tree(70);
  for (std::uint32_t id = 0; id < 70; ++id) {
    Class& type = tree.add(id);
    if (id > 0) type.parent = tree.all[id - 1];
    tree.link(type);
    EXPECT_EQ(type.flag, id < 64 ? std::uint64_t{1} << id : 0);
  }
  for (const Class* wanted : tree.all) {
    EXPECT_EQ(Casts<NullProbe>::has_flag(*tree.all[66]->instance, *wanted), wanted->id <= 66);
  }
}

}  // namespace
}  // namespace cachewalk::classes
