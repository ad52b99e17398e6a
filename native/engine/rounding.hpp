// Division of whole numbers that rounds up.
#pragma once

namespace cachewalk {

// How many groups of `size` it takes to hold `count`.
template <class Count, class Size>
[[gnu::always_inline]] constexpr auto divided_up(Count count, Size size) {
  return (count + size - 1) / size;
}

}  // namespace cachewalk
