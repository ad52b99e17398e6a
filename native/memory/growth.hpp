// A stand-alone module asks for just the memory that it lacks, and V8 may collect garbage each
// time. Work that allocates much, a little at a time, takes nearly twice as long for that.
#pragma once

extern "C" int mallopt(int parameter, int value);

namespace cachewalk {

// `bytes` is a power of two.
inline void grow_in_steps_of(int bytes) {
  constexpr int granularity = -2;  // in Emscripten's dlmalloc
  mallopt(granularity, bytes);
}

}  // namespace cachewalk
