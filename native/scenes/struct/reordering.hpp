// A class's fields in a smaller order that its code can bear.
#pragma once

#include <string>
#include <vector>

#include "scenes/struct/declarations.hpp"

namespace cachewalk::struct_scene {

using Order = std::vector<std::uint32_t>;

// Fields that act keep their order too, if that costs nothing. The members `hot` come first, and
// end as early as they can in lines of that many bytes.
abi::Ordering smallest_order(Target target, const Declaration& declaration, const Order& hot = {},
                             Bytes line = 64);

// The order that `declaration`, on its own target, gets from the code for `model` in `order`.
Order order_following(const Declaration& declaration, const Declaration& model, const Order& order);

// What held the search back, as in "data stays after size". Empty if nothing did.
std::string restraint_of(const Declaration& declaration);

// What its author should check before taking `order`.
std::vector<std::string> cautions_of(const Declaration& declaration, const Order& order);

}  // namespace cachewalk::struct_scene
