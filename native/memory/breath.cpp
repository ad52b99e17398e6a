#include "memory/breath.hpp"

namespace cachewalk {

void take_breath(bool may_give_up) {
  breath_left = work_in_a_breath;
  if (on_breath != nullptr) on_breath(may_give_up);
}

}  // namespace cachewalk
