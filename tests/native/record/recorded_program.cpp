// Built and run by tests/node/recording.test.js: recorded_program FILE [crash]
#include <cstdint>
#include <cstdlib>
#include <string>
#include <thread>

#include "record/cachewalk.hpp"
#include "structures/basics/array.hpp"

namespace {

using Probe = cachewalk::record::Probe;

enum class Counter : std::uint8_t { pushes = 2 };

struct Shape {
  virtual ~Shape() = default;
};

}  // namespace

int main(int argc, char** argv) {
  Probe::step("unrecorded");
  const cachewalk::record::Recording recording(argv[1]);
  cachewalk::Array<int, Probe> numbers("numbers", 64);
  for (int i = 0; i < 5; ++i) {
    numbers.push_back(i * 10);
    Probe::count(Counter::pushes);
    Probe::step("push", i);
  }
  if (argc > 2) std::_Exit(1);
  std::thread([] { Probe::step("elsewhere"); }).join();
  const Shape shape;
  Probe::dispatch(&shape, 0);
  Probe::across(&numbers[0], sizeof(int), 2 * sizeof(int), 3, 1);
  Probe::step("values", -3, 0.5F, true, std::string("a\tb\\n\n敵"), nullptr, UINT64_MAX);
}
