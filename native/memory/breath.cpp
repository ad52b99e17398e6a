#include "memory/breath.hpp"

namespace cachewalk {

void take_breath(bool may_give_up) {
  breath_left = work_in_a_breath;
  if (on_breath != nullptr) on_breath(may_give_up);
}

void breathe_and_go_on(std::int32_t work) {
  breath_left -= work;
  if (breath_left < 0) take_breath(false);
}

}  // namespace cachewalk
