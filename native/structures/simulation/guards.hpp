// A world for the game loop: guards who look around now and then, and who
// raise the alarm when hit. Nearly all the time, they have nothing to do.
//
// Polling asks every guard on every tick. Timers and events (a binary heap,
// Williams 1964, and a queue) touch only those with work, to the same end.
// Ticking by distance polls far guards less often, so they act late.
//
// Invariant: no timer in the heap is due before its parent.
#pragma once

#include <array>
#include <cstdint>

#include "structures/basics/array.hpp"

namespace cachewalk {

enum class Schedule : std::uint8_t { polling, timers, distance };

struct Guard {
  float x;
  float y;
  std::uint32_t due;  // the tick at which it next looks around
  std::uint16_t period;
  bool hit;
  std::uint32_t looks;
  std::uint32_t alarms;
};

struct GuardTimer {
  std::uint32_t due;
  std::uint32_t guard;
};

template <class Probe>
class Guards {
 public:
  // Ticks between checks, for the near, the middle and the far band.
  static constexpr std::array<std::uint32_t, 3> intervals{1, 4, 8};

  explicit Guards(Schedule schedule) : schedule_(schedule) {}

  void tick(std::uint32_t /*microseconds*/) {
    ++now;
    if (schedule_ == Schedule::polling) {
      for (std::uint32_t id = 0; id < guards.size(); ++id) poll(id);
    } else if (schedule_ == Schedule::timers) {
      deliver_events();
      fire_timers();
    } else {
      poll_by_distance();
    }
  }

  void draw(float /*alpha*/) {}

  void add(Guard guard) {
    guards.push_back(guard);
    if (schedule_ != Schedule::timers) return;
    const GuardTimer timer{guard.due, guards.size() - 1};
    std::uint32_t hole = timers.size();
    timers.push_back(timer);
    while (hole > 0 && timers[(hole - 1) / 2].due > timer.due) {
      timers[hole] = timers[(hole - 1) / 2];
      hole = (hole - 1) / 2;
    }
    timers[hole] = timer;
  }

  void hit(std::uint32_t id) {
    const bool already = probe.load(guards[id].hit);
    probe.store(guards[id].hit, true);
    if (schedule_ == Schedule::timers && !already) events.push_back(id);
    probe.step("hit", id, already);  // mark: .hit, true) ...
  }

  // Sorted once for each move, so that a tick need not touch far guards.
  void sort_into_bands(float x, float y, float near) {
    for (auto& band : bands) band.clear();
    for (std::uint32_t id = 0; id < guards.size(); ++id) {
      const float dx = (probe.load(guards[id].x) - x) / near;
      const float dy = (probe.load(guards[id].y) - y) / near;
      const float squared = dx * dx + dy * dy;
      bands[squared <= 1 ? 0 : squared <= 4 ? 1 : 2].push_back(id);
    }
    probe.step("bands", bands[0].size(), bands[1].size(), bands[2].size());
  }

  using Ids = Array<std::uint32_t, Probe>;
  Array<Guard, Probe> guards{"guards", 64};
  Array<GuardTimer, Probe> timers{"timers"};
  Ids events{"events"};
  std::array<Ids, 3> bands{Ids("near"), Ids("middle"), Ids("far")};
  std::uint32_t now = 0;

 private:
  void poll(std::uint32_t id) {
    const bool was_hit = probe.load(guards[id].hit);
    const bool is_due = probe.load(guards[id].due) <= now;
    if (was_hit) raise_alarm(id);
    if (is_due) look_around(id);
    // mark: was_hit = ...
    if (!was_hit && !is_due) probe.step("idle", id);
  }

  // A band's guards take turns, so that every tick does a like share.
  void poll_by_distance() {
    for (std::size_t band = 0; band < bands.size(); ++band) {
      const std::uint32_t every = intervals[band];
      for (auto i = now % every; i < bands[band].size(); i += every) {
        poll(probe.load(bands[band][i]));
      }
    }
  }

  void deliver_events() {
    for (const std::uint32_t& id : events) raise_alarm(probe.load(id));
    events.clear();
  }

  // The soonest timer is on top. If it is not due, none is.
  void fire_timers() {
    while (!timers.empty() && probe.load(timers[0].due) <= now) {
      const std::uint32_t id = probe.load(timers[0].guard);
      look_around(id);
      sink({guards[id].due, id});
      probe.step("rearm", id);
    }
  }

  // Replaces the top of the heap.
  void sink(GuardTimer timer) {
    const auto due = [this](auto i) { return probe.load(timers[i].due); };
    std::uint32_t hole = 0;
    for (auto child = 1U; child < timers.size(); child = 2 * hole + 1) {
      if (child + 1 < timers.size() && due(child + 1) < due(child)) ++child;
      if (due(child) >= timer.due) break;
      probe.store(timers[hole], probe.load(timers[child]));
      hole = child;
    }
    probe.store(timers[hole], timer);
  }

  // The next look counts from when this one was due, so delays do not grow.
  void look_around(std::uint32_t id) {
    Guard& guard = guards[id];
    const std::uint32_t due = probe.load(guard.due);
    probe.store(guard.due, due + probe.load(guard.period));
    probe.store(guard.looks, probe.load(guard.looks) + 1);
    probe.step("look", id, now - due);
  }

  void raise_alarm(std::uint32_t id) {
    probe.store(guards[id].hit, false);
    probe.store(guards[id].alarms, probe.load(guards[id].alarms) + 1);
    probe.step("alarm", id);
  }

  static constexpr Probe probe{};
  Schedule schedule_;
};

}  // namespace cachewalk
