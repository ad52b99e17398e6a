// Three ways to remember an element: a pointer, an iterator and an index.
// A container tells none of them when it moves or frees that element.
//
// So each is checked here before it is followed, as a debug build's
// iterators and AddressSanitizer would check it.
#pragma once

#include <array>

#include "structures/sequences/container_loops.hpp"

namespace cachewalk {

enum class Verdict : std::uint8_t {
  valid,
  lucky,    // finds the element, though nothing promises that any more
  another,  // finds a different element
  nothing,  // dangling, or out of range
};

template <class T>
struct Lead {
  Verdict verdict;
  const T* element;
};

template <class T, class Container, class Probe>
class HeldElement {
 public:
  using Iterator = typename Container::Iterator;

  HeldElement(const Container& container, Iterator it)
      : container_(&container),
        pointer_(&*it),
        iterator_(it),
        id_(pointer_->id),
        value_(pointer_->value),
        epochs_(epochs()) {
    std::uint32_t passed = 0;
    container.inspect([&](const T& element) {
      if (&element == pointer_) index_ = passed;
      ++passed;
    });
  }

  // probe only
  void announce() const {
    Probe::step("hold", value_, pointer_, index_);  // mark: pointer_(&*it)
  }

  std::array<Lead<T>, 3> use() const {
    const Lead<T> pointed = by_pointer();
    report_use(pointed);
    Probe::step("use-pointer", value_, pointed.element, pointed.verdict);
    const Lead<T> iterated = by_iterator();
    report_use(iterated);
    Probe::step("use-iterator", value_, iterated.element, iterated.verdict);
    const Lead<T> indexed = by_index();
    report_use(indexed);
    Probe::step("use-index", value_, indexed.element, indexed.verdict);
    return {pointed, iterated, indexed};
  }

  // Call after each change. A place that has lost its element stays invalid,
  // even if the element comes back. But a sort only exchanges values, and
  // invalidates nothing.
  void review(bool sorted) {
    pointed_.review(pointer_->id, sorted);
    if constexpr (Container::random_access) {
      const T* const found = container_->peek(iterator_);
      iterated_.review(found != nullptr ? found->id : 0, sorted);
    } else {
      iterated_ = pointed_;  // it is a pointer to the node
    }
  }

  [[nodiscard]] Lead<T> by_pointer() const {
    const T* found = nullptr;
    container_->inspect([&](const T& element) {
      if (&element == pointer_) found = &element;
    });
    const bool lost = pointed_.lost || epochs().pointers != epochs_.pointers;
    return judge(found, lost);
  }
  [[nodiscard]] Lead<T> by_iterator() const {
    const bool lost = iterated_.lost || epochs().iterators != epochs_.iterators;
    return judge(container_->peek(iterator_), lost);
  }
  [[nodiscard]] Lead<T> by_index() const {
    return judge(element_at(index_), false);
  }

  [[nodiscard]] const T* pointer() const { return pointer_; }
  [[nodiscard]] std::uint32_t index() const { return index_; }
  [[nodiscard]] std::int32_t value() const { return value_; }

 private:
  struct Place {
    std::uint32_t occupant;  // the id of the element that was last seen there
    bool lost = false;

    void review(std::uint32_t now, bool sorted) {
      lost = lost || (now != occupant && !sorted);
      occupant = now;
    }
  };

  static void report_use(Lead<T> lead) {
    if (lead.element != nullptr) Probe::load(lead.element->value);
    if (lead.verdict != Verdict::valid) Probe::count(ContainerCounter::faults);
  }

  [[nodiscard]] Lead<T> judge(const T* found, bool lost) const {
    if (found == nullptr) return {Verdict::nothing, nullptr};
    if (found->id != id_) return {Verdict::another, found};
    return {lost ? Verdict::lucky : Verdict::valid, found};
  }

  [[nodiscard]] const T* element_at(std::uint32_t index) const {
    const T* found = nullptr;
    if constexpr (Container::random_access) {
      if (index <= container_->size()) {
        found = container_->peek(container_->at(index));
      }
    } else {
      container_->inspect([&](const T& element) {
        if (index-- == 0) found = &element;
      });
    }
    return found;
  }

  [[nodiscard]] Epochs epochs() const {
    if constexpr (requires { container_->epochs(); }) {
      return container_->epochs();
    }
    return {};
  }

  const Container* container_;
  const T* pointer_;
  Iterator iterator_;
  std::uint32_t index_ = 0;
  std::uint32_t id_;
  std::int32_t value_;
  Epochs epochs_;
  Place pointed_{id_};
  Place iterated_{id_};
};

}  // namespace cachewalk
