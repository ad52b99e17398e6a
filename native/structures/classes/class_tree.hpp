// Classes that are made while the program runs, with the tables that a
// compiler and a game engine would make for them: a vtable for virtual
// calls, and a record of each class for checked casts.
//
// Invariant: a class's vtable, flags and chain follow from its parent's.
// So a change to one class is passed on to everything below it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace cachewalk::classes {

struct Object;
using Method = std::uint32_t (*)(Object& self);
inline constexpr std::uint32_t method_count = 2;

struct Vtable {
  std::array<Method, method_count> slots;
};

// An engine's record of a class is large, so each lies in its own line.
struct alignas(64) Class {
  Class* parent;
  const Class** chain;  // its ancestors from the root down, then itself
  std::uint32_t depth;  // its own place in the chain
  std::uint32_t id;
  std::uint64_t flags;  // its own flag and those of all its ancestors
  std::uint64_t flag;   // one bit, or none
  Vtable* vtable;
  Object* instance;
  std::array<Method, method_count> own;  // null where it inherits
};

struct Object {
  const Vtable* vptr;
  const Class* type;
  std::uint32_t updates;
};

template <class Probe, class List = std::vector<Class*>>
class ClassTree {
 public:
  // Vtables lie together, as they do in a program, and so do the objects.
  explicit ClassTree(std::uint32_t most)
      : objects_(probe.template allocate<Object>(most, "objects", 64)),
        vtables_(probe.template allocate<Vtable>(most, "vtables", 64)),
        classes_(probe.template allocate<Class>(most, "classes", 64)) {}
  ClassTree(const ClassTree&) = delete;
  ClassTree& operator=(const ClassTree&) = delete;
  ~ClassTree() {
    for (Class* each : all) probe.release(each->chain);
    probe.release(classes_);
    probe.release(vtables_);
    probe.release(objects_);
  }

  // A new root, with one object. Give it its methods, then `link` it.
  Class& add(std::uint32_t id) {
    Class& made = classes_[id];
    made = {.id = id, .flag = free_flag()};
    made.vtable = &vtables_[id];
    made.instance = &objects_[id];
    probe.store(*made.instance, {made.vtable, &made, 0});
    all.push_back(&made);
    return made;
  }

  // Rebuilds the tables of `type`, and of every class derived from it.
  void link(Class& type) {
    const Class* parent = type.parent;
    const std::uint32_t depth = parent ? probe.load(parent->depth) + 1 : 0;
    probe.release(type.chain);
    type.chain = probe.template allocate<const Class*>(depth + 1, "chain");
    for (std::uint32_t i = 0; i < depth; ++i) {
      probe.store(type.chain[i], probe.load(parent->chain[i]));
    }
    probe.store(type.chain[depth], &type);
    probe.store(type.depth, depth);
    probe.store(type.flags, type.flag | (parent ? parent->flags : 0));
    for (std::uint32_t i = 0; i < method_count; ++i) {
      const bool inherits = parent != nullptr && type.own[i] == nullptr;
      const Method method = inherits ? parent->vtable->slots[i] : type.own[i];
      probe.store(type.vtable->slots[i], method);
    }
    probe.step("link", &type);  // mark: chain[depth], &type ...
    for (Class* child : all) {
      if (child->parent == &type) link(*child);
    }
  }

  // Nothing may be derived from it.
  void remove(Class& type) {
    const auto place = std::ranges::find(all, &type);
    std::rotate(place, place + 1, all.end());
    all.pop_back();
    probe.release(type.chain);
    probe.step("remove", type.id);  // mark: std::rotate ...
  }

  // The lowest bit that no class has; 0 once all 64 are taken.
  [[nodiscard]] std::uint64_t free_flag() const {
    std::uint64_t taken = 0;
    for (const Class* each : all) taken |= each->flag;
    return ~taken & (taken + 1);
  }

  List all;  // in the order in which they were added

 private:
  static constexpr Probe probe{};
  Object* objects_;
  Vtable* vtables_;
  Class* classes_;
};

}  // namespace cachewalk::classes
