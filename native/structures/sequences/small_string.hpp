// A string with a small buffer, laid out as libstdc++'s std::string is. Up to
// 15 characters live inside the object, and `data` points at the object
// itself. Longer text spills to the heap, and those bytes hold the capacity.
//
// It also remembers its hash, as a game's name ids do. Different hashes prove
// that two strings differ. Equal hashes prove nothing.
#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>

#include "structures/sequences/container_element.hpp"

namespace cachewalk {

template <class Probe>
struct SmallString {
  static constexpr std::uint32_t local_capacity = 15;

  SmallString() { probe.write(this, sizeof(*this)); }
  SmallString(const SmallString&) = delete;
  SmallString& operator=(const SmallString&) = delete;
  ~SmallString() {
    if (!is_local()) probe.release(data);
  }

  void assign(std::string_view text) {
    probe.store(size, 0);
    probe.store(*probe.load(data), '\0');
    append(text);
  }

  void append(std::string_view text) {
    const auto added = static_cast<std::uint32_t>(text.size());
    const std::uint32_t start = probe.load(size);
    if (start + added > capacity()) grow(start + added);
    char* const end = probe.load(data) + start;
    end[text.copy(end, added)] = '\0';
    probe.write(end, added + 1);
    probe.store(size, start + added);
    probe.step("write", this, start, added);  // mark: text.copy ...
  }

  // DJB2 (Bernstein): times 33, plus the next character.
  void rehash() {
    std::uint32_t sum = 5381;
    for (const char& c : text()) {
      sum = sum * 33 + static_cast<std::uint8_t>(probe.load(c));
    }
    probe.store(hash, sum);
    probe.step("hash", this);  // mark: for (const char& c ...
  }

  [[nodiscard]] bool is_local() const { return data == local; }
  [[nodiscard]] std::string_view text() const { return {data, size}; }
  [[nodiscard]] std::uint32_t capacity() const {
    return is_local() ? local_capacity : heap_capacity;
  }

  void grow(std::uint32_t needed) {
    const bool was_local = is_local();
    const std::uint32_t room = std::max(needed, 2 * capacity());
    char* const fresh = allocate_counted<Probe, char>(room + 1, "text");
    std::memcpy(fresh, data, size + 1);
    probe.read(data, size + 1);
    probe.write(fresh, size + 1);
    if (!was_local) probe.release(data);
    probe.store(data, fresh);
    probe.store(heap_capacity, room);
    // mark: char* const fresh ...
    probe.step("spill", this, needed, was_local);
  }

  static constexpr Probe probe{};
  char* data = local;
  std::uint32_t size = 0;
  union {
    char local[local_capacity + 1] = {};
    std::uint32_t heap_capacity;
  };
  std::uint32_t hash = 0;
};

// A pointer and a length, as std::string_view is. It owns nothing, and is not
// told when its string changes. `owner` and the rest serve only to detect that.
template <class Probe>
struct StringView {
  StringView(const SmallString<Probe>& string, std::uint32_t start,
             std::uint32_t size)
      : data(Probe::load(string.data) + start),
        size(size),
        owner(&string),
        size_then(string.size),
        capacity_then(string.capacity()) {}

  // probe only
  void announce() const {
    Probe::step("view", owner, data - owner->data);  // mark: owner(&string)
  }

  // A string changes its capacity exactly when it changes its buffer.
  [[nodiscard]] bool dangles() const {
    return owner->capacity() != capacity_then;
  }

  [[nodiscard]] bool valid() const { return !dangles() && !overwritten; }

  // Empty if the view has gone stale.
  std::string_view read() const {
    if (!valid()) {
      Probe::count(ContainerCounter::faults);
      Probe::step("stale-view", owner);
      return {};
    }
    Probe::read(data, size);
    Probe::step("read-view", owner);
    return {data, size};
  }

  const char* data;
  std::uint32_t size;
  const SmallString<Probe>* owner;
  std::uint32_t size_then;
  std::uint32_t capacity_then;
  bool overwritten = false;  // the string has been assigned to since
};

template <class Probe>
bool same_characters(const SmallString<Probe>& a, const SmallString<Probe>& b) {
  Probe::count(ContainerCounter::comparisons);
  const bool same_size = Probe::load(a.size) == Probe::load(b.size);
  Probe::step("compare-sizes", &a, &b, same_size);
  if (!same_size) return false;
  const char* const ours = Probe::load(a.data);
  const char* const theirs = Probe::load(b.data);
  for (std::uint32_t i = 0; i < a.size; ++i) {
    Probe::count(ContainerCounter::comparisons);
    const bool same = Probe::load(ours[i]) == Probe::load(theirs[i]);
    Probe::step("compare-characters", &a, &b, same, i);
    if (!same) return false;
  }
  return true;
}

template <class Probe>
bool same_hash(const SmallString<Probe>& a, const SmallString<Probe>& b) {
  Probe::count(ContainerCounter::comparisons);
  const bool same = Probe::load(a.hash) == Probe::load(b.hash);
  Probe::step("compare-hashes", &a, &b, same);
  return same;
}

enum class Equality : std::uint8_t { characters, hash_only, hash_first };

template <class Probe>
bool equal_strings(const SmallString<Probe>& a, const SmallString<Probe>& b,
                   Equality how) {
  bool equal = how == Equality::characters || same_hash(a, b);
  if (equal && how != Equality::hash_only) equal = same_characters(a, b);
  if (equal && a.text() != b.text()) {
    Probe::count(ContainerCounter::faults);
    Probe::step("collision", &a, &b, equal);  // mark: next
  } else {
    Probe::step("answer", &a, &b, equal);  // mark: next
  }
  return equal;
}

}  // namespace cachewalk
