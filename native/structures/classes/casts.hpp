// Two questions that are asked of an object whose class is not known until
// the program runs. Which function does this call mean? And is it a T?
//
// The four casts follow Unreal Engine, which does without dynamic_cast:
// ExactCast, its cast flags, and the two ways in which IsChildOf can be
// built. The last is Cohen's display (1991).
#pragma once

#include "structures/classes/class_tree.hpp"

namespace cachewalk::classes {

enum class Cost : std::uint8_t { loads, comparisons };

template <class Probe>
class Casts {
 public:
  // What a compiler makes of `object.tick()` when tick is virtual.
  static std::uint32_t call_virtual(Object& object, std::uint32_t slot) {
    const Vtable* vtable = load(object.vptr);
    probe.step("vptr");
    const Method method = load(vtable->slots[slot]);
    probe.step("slot");
    return method(object);
  }

  // And when it knows the class: the function is named in the instruction.
  static std::uint32_t call_static(Object& object, Method known) {
    probe.step("direct");
    return known(object);
  }

  // What every method does.
  static std::uint32_t update(Object& self, std::uint32_t owner) {
    probe.store(self.updates, load(self.updates) + 1);
    probe.step("run", owner);
    return owner;
  }

  // Only for the class itself: an object of a derived class fails.
  static bool is_exactly(const Object& object, const Class& wanted) {
    const bool same = test(class_of(object) == &wanted);
    probe.step("exact", same);
    return same;
  }

  // The wanted class's flag is a constant in the code, so it costs no load.
  static bool has_flag(const Object& object, const Class& wanted) {
    if (wanted.flag == 0) {
      probe.step("no-flag");
      return walks_to(object, wanted);
    }
    const bool set = test((load(class_of(object)->flags) & wanted.flag) != 0);
    probe.step("flag", set);
    return set;
  }

  static bool walks_to(const Object& object, const Class& wanted) {
    const Class* type = class_of(object);
    while (test(type != &wanted)) {
      const Class* parent = load(type->parent);
      probe.step("climb", type, parent);
      if (parent == nullptr) return false;
      type = parent;
    }
    probe.step("found", type);
    return true;
  }

  // If the wanted class is an ancestor, there is one place where it can be.
  static bool has_in_chain(const Object& object, const Class& wanted) {
    const Class* type = class_of(object);
    const std::uint32_t depth = load(wanted.depth);
    const bool deep_enough = test(depth <= load(type->depth));
    probe.step("depth", deep_enough);
    if (!deep_enough) return false;
    const bool same = test(load(load(type->chain)[depth]) == &wanted);
    probe.step("chain", same);
    return same;
  }

 private:
  static const Class* class_of(const Object& object) {
    const Class* type = load(object.type);
    probe.step("class");
    return type;
  }

  template <class T>
  static const T& load(const T& place) {
    probe.count(Cost::loads);
    return probe.load(place);
  }
  static bool test(bool outcome) {
    probe.count(Cost::comparisons);
    return outcome;
  }

  static constexpr Probe probe{};
};

}  // namespace cachewalk::classes
