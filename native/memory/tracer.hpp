// The tracer feeds accesses to the cache model, counts steps, and can stop a unit at one of them.
#pragma once

#include <array>
#include <csetjmp>
#include <cstdint>
#include <string>
#include <vector>

#include "memory/arena.hpp"
#include "memory/breath.hpp"
#include "memory/cache.hpp"
#include "memory/probe.hpp"
#include "memory/step.hpp"

namespace cachewalk {

// Something to look out for during a replay.
struct Watch {
  enum class Kind : std::uint8_t { event, write, fetch, evict, line, depth };

  Kind kind = Kind::event;
  std::uint64_t address = 0;
  std::uint64_t size = 1;
  std::string name;          // of the event, or of the line's file
  std::uint32_t number = 0;  // the line, or the greatest depth
};

class Tracer {
 public:
  // The part that keyframes hold.
  struct State {
    Cache cache;
    std::array<std::uint64_t, 8> counters{};
    std::uint32_t steps = 0;
    std::uint64_t work = 0;    // a rough cost of the run so far, which spaces the keyframes
    std::uint32_t misses = 0;  // never reset, unlike the cache's own count
    std::uint32_t depth = 0;   // of calls at the latest step, in a scene that has them
    Event mark{"", "", 0};     // the latest step that has a place in the source
  };

  explicit Tracer(const CacheSpec& spec) : state{Cache(spec)} {}

  void access(std::uint64_t address, std::uint64_t size, bool write);
  // Every miss passes here.
  void count_misses(std::uint32_t count) {
    state.misses += count;
    breathe(static_cast<std::int32_t>(4 * count));
  }
  // For a write that the cache does not see, so that a watch on those bytes does.
  void write_unmodelled(std::uint64_t address, std::uint64_t size);
  void step(Event event, const std::array<std::uint64_t, Step::most_values>& values);
  // While nothing needs more of a step than its number, many can be taken at once.
  [[nodiscard]] bool only_counts_steps() const {
    return is_unobserved() && (miss_log == nullptr || state.steps >= logged_steps);
  }
  void count_steps(std::uint32_t count, Event last);

  // While recording, `current` is the latest step, and `touched` says what the unit has touched.
  void start_recording();
  // Accesses after a unit's last step belong to that step, unless the next has begun.
  void end_unit(bool step_goes_on = false);
  // Keeps the accesses since the last step out of the next: for a step that is passed over.
  void pass_over() { pending_.clear(); }
  [[nodiscard]] bool touched(std::uint64_t address) const;
  [[nodiscard]] bool is_unobserved() const { return !recording && watch == nullptr; }

  State state;
  bool muted = false;  // accesses are not modelled
  bool recording = false;
  Step current;
  std::uint32_t stop_at = 0;  // the step at which to jump to `stop`; 0 for none
  std::jmp_buf stop{};
  const Watch* watch = nullptr;
  bool sighted = false;                            // since the last step
  std::vector<std::uint32_t> sightings;            // steps at which the watch was met, ascending
  std::vector<std::uint32_t>* miss_log = nullptr;  // receives `state.misses` at each early step

  static constexpr std::size_t logged_steps = 1 << 14;

 private:
  void access_lines(std::uint64_t address, std::uint64_t size, bool write);
  void observe(const Access& access);

  std::vector<Access> pending_;
  std::vector<std::uint8_t> touched_;  // a bit for each byte of the shown heap
};

inline Tracer* tracer = nullptr;  // the live run's

// Allocates in the arena, but is not watched: for work too large to trace.
struct ArenaProbe : NullProbe {
  template <class T>
  static T* allocate(std::size_t count, const char* name, std::size_t alignment = alignof(T)) {
    static_assert(Described<T>, "what is allocated needs a `describe`: see memory/type.hpp");
    const auto align = static_cast<std::uint32_t>(alignment);
    return static_cast<T*>(arena.allocate(type_of<T>(), count, name, align));
  }
  static void release(const void* memory) { arena.shown.release(memory); }
  // Says how costly untraced work was, about 1 for each entity, so that keyframes keep up with it.
  static void worked(std::uint64_t amount) { tracer->state.work += amount; }
};

// Gives a probe the `load` and `store` that go through its own `read` and `write`.
template <class Self, class Base>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): all is static, and `Probe{}` must work
struct Reporting : Base {
  template <class T>
  static const T& load(const T& place) {
    Self::read(&place, sizeof(T));
    return place;
  }
  template <class T>
  static void store(T& place, const std::type_identity_t<T>& value) {
    place = value;
    Self::write(&place, sizeof(T));
  }
};

// Only the shown heap is modelled: a load from the stack or from the scene's notes is free.
struct TracingProbe : Reporting<TracingProbe, ArenaProbe> {
  static constexpr bool traced = true;

  [[gnu::always_inline]] static void read(const void* place, std::size_t size) {
    touch(place, size, false);
  }
  [[gnu::always_inline]] static void write(const void* place, std::size_t size) {
    touch(place, size, true);
  }
  static void across(const void* place, std::size_t size, std::size_t stride, std::size_t count,
                     std::size_t written);
  // For memory that is not ours, such as a trace's.
  static void access(std::uint64_t address, std::uint64_t size, bool write) {
    tracer->access(address, size, write);
  }
  template <class... Values>
  static void step(Event event, Values... values) {
    tracer->step(event, {Step::pack(values)...});
  }
  // A step of the scene's own, which leaves the source pane's mark where it is.
  template <class... Values>
  static void unmarked_step(const char* name, Values... values) {
    step(Event(name, "", 0), values...);
  }
  template <class Counter>
  static void count(Counter counter, std::uint64_t amount = 1) {
    tracer->state.counters[static_cast<std::size_t>(counter)] += amount;
  }
  template <class Counter>
  static std::uint64_t counted(Counter counter) {
    return tracer->state.counters[static_cast<std::size_t>(counter)];
  }

 private:
  static void touch(const void* place, std::size_t size, bool write);
};

}  // namespace cachewalk
