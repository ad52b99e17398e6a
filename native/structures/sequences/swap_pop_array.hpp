// Swap and pop: a vector that gives up its order to erase in constant time.
// The last element fills the hole, and nothing else moves.
//
// The price: that one element changes its index and its address.
#pragma once

#include "structures/sequences/vector.hpp"

namespace cachewalk {

template <class T, class Probe>
class SwapPopArray : public Vector<T, Probe> {
 public:
  // With no order to keep, the end is as good a place as any.
  template <class... Arguments>
  void emplace(T* /*before*/, Arguments... arguments) {
    Vector<T, Probe>::emplace(this->end(), arguments...);
  }

  T* erase(T* doomed) {
    this->remove(doomed);
    this->gap_ = this->size_;  // probe only
    T* const last = this->end();
    if (doomed == last) return doomed;
    relocate<Probe>(*last, doomed);
    const auto hole = doomed - this->data_;
    Probe::step("swap-last", value_of(*doomed), doomed, hole, this->size_);
    return doomed;
  }
};

}  // namespace cachewalk
