// A stable sort that takes little code and no memory, for a list that is short or nearly in order.
#pragma once

#include <algorithm>
#include <functional>

namespace cachewalk {

template <class List, class Key>
void insertion_sort(List& list, Key key) {
  for (auto next = list.begin(); next != list.end(); ++next) {
    const auto place =
        std::ranges::upper_bound(list.begin(), next, std::invoke(key, *next), {}, key);
    std::rotate(place, next, next + 1);
  }
}

}  // namespace cachewalk
