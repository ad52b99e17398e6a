#include "objects/library.hpp"

namespace cachewalk {

void name_library_types(std::span<Type> /*types*/) {}

}  // namespace cachewalk
