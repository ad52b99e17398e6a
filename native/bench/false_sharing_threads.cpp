// Real threads, each of which adds `size` times. A kernel's name is KIND/THREADS.
#include "bench/kernel.hpp"
#include "bench/thread_pool.hpp"
#include "memory/probe.hpp"
#include "structures/caches/shared_work.hpp"

namespace cachewalk {
namespace {

class Counting final : public Kernel {
 public:
  // Chunks of 128 bytes, as some processors fetch lines in pairs.
  static constexpr std::uint32_t chunk = 32;

  Counting(const KernelSetup& setup, Sharing kind, std::uint32_t threads, std::uint32_t alignment)
      : work_({kind, threads, chunk, alignment}), pool_(threads), adds_(setup.size) {}

  void run() override {
    pool_.on_each_thread([this](std::uint32_t thread) { work_.run(thread, 0, adds_); });
  }

  [[nodiscard]] std::uint64_t result() const override {
    std::uint64_t sum = 0;
    for (std::uint32_t i = 0; i < work_.shape.values(); ++i) sum += work_[i];
    return sum;
  }

 private:
  SharedWork<NullProbe> work_;
  ThreadPool pool_;
  std::uint32_t adds_;
};

template <Sharing kind, std::uint32_t alignment = 64>
void enter(std::vector<KernelEntry>& entries, const char* two, const char* three,
           const char* four) {
  entries.push_back(kernel<Counting, kind, 2U, alignment>(two));
  entries.push_back(kernel<Counting, kind, 3U, alignment>(three));
  entries.push_back(kernel<Counting, kind, 4U, alignment>(four));
}

}  // namespace

std::vector<KernelEntry> linked_kernels() {
  using enum Sharing;
  std::vector<KernelEntry> entries;
  enter<adjacent>(entries, "adjacent/2", "adjacent/3", "adjacent/4");
  enter<padded>(entries, "padded/2", "padded/3", "padded/4");
  enter<padded, 128>(entries, "padded-128/2", "padded-128/3", "padded-128/4");
  enter<interleaved>(entries, "interleaved/2", "interleaved/3", "interleaved/4");
  enter<chunks>(entries, "chunks/2", "chunks/3", "chunks/4");
  enter<shared>(entries, "shared/2", "shared/3", "shared/4");
  return entries;
}

}  // namespace cachewalk
