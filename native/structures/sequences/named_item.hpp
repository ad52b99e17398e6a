// An element that may own a block on the heap: its name.
//
// To move it is to hand over the pointer. To copy it is to allocate a second
// block and fill it. A std::vector that grows copies its elements unless
// their move constructor is noexcept; here `movable` stands for that choice,
// so that one type can show both.
#pragma once

#include <cstring>

#include "structures/sequences/container_element.hpp"

namespace cachewalk {

template <class Probe>
struct NamedItem {
  static constexpr std::uint32_t name_size = 16;

  // `text` is null, or has name_size characters.
  NamedItem(std::int32_t value, std::uint32_t id, const char* text = nullptr,
            bool movable = true)
      : value(value), id(id), name(duplicate(text)), movable(movable) {}

  NamedItem(const NamedItem&) = delete;
  NamedItem& operator=(const NamedItem&) = delete;

  NamedItem(NamedItem&& other) noexcept
      : value(other.value), id(other.id), movable(other.movable) {
    if (other.name == nullptr) return;
    if (movable) {
      name = other.name;
      Probe::store(other.name, nullptr);  // or both would free it
      // mark: name = other.name ...
      Probe::step("move-name", value, this, &other);
    } else {
      name = duplicate(other.name);
      Probe::count(ContainerCounter::copies);
      Probe::step("copy-name", value, this, &other);
    }
  }

  ~NamedItem() {
    Probe::release(name);
    // Lets a stale pointer be told from a good one.
    static_cast<volatile std::uint32_t&>(id) = 0;
  }

  friend void swap(NamedItem& a, NamedItem& b) noexcept {
    std::swap(a.value, b.value);
    std::swap(a.id, b.id);
    std::swap(a.name, b.name);
    std::swap(a.movable, b.movable);
  }

  static char* duplicate(const char* text) {
    if (text == nullptr) return nullptr;
    char* const block = allocate_counted<Probe, char>(name_size, "name text");
    std::memcpy(block, text, name_size);
    Probe::read(text, name_size);
    Probe::write(block, name_size);
    return block;
  }

  std::int32_t value;
  std::uint32_t id;  // from 1, in order of arrival
  char* name = nullptr;
  bool movable;
};

}  // namespace cachewalk
