// The order of fields that makes a struct smallest.
//
// Most aligned first is the usual answer: each field then ends where the
// next may begin. That fails when a base class leaves a gap to fill, when
// alignas exceeds a field's size, and for bit-fields. Those are bin packing,
// so they get a search, which drops a beginning that cannot beat the best
// order so far even if nothing after it were padded.
//
// Only orders that keep every field's ties are tried. Hot fields come
// first, and then an order is better if they end in an earlier cache line.
#pragma once

#include <algorithm>
#include <map>
#include <utility>

#include "scenes/struct/abi/record_layout.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk::abi {

// What holds a field back, so that the code around it keeps its meaning.
struct Ties {
  std::vector<std::uint32_t> after;  // earlier fields that must stay so
  bool joined = false;               // it stays right behind the field before it
  bool pinned = false;               // no field may pass it, either way
  bool hot = false;                  // it comes before those that are not
};

struct Ordering {
  std::vector<std::uint32_t> fields;
  bool proven = true;  // false if the search ran out of time
};

class OrderSearch {
 public:
  // `record` is complete, and `ties` has an entry for each of its members.
  // Its own order stands unless another is better. `line` is in bytes.
  OrderSearch(Target target, const Record& record, std::span<const Ties> ties, Bytes line = 64)
      : target_(target),
        record_(record),
        ties_(ties),
        best_{declared_order(record)},
        line_(line),
        places_(record.members.size()),
        taken_(record.members.size()) {}

  Ordering smallest() {
    if (record_.is_union || record_.is_fixed) return best_;
    gather_runs();
    if (std::ranges::is_sorted(stages_))
      best_cost_ = {hot_lines(record_.places), record_.extent.size};
    std::ranges::sort(stages_);
    const auto is_ready = [this](const Run& run) { return ready(run); };
    for (std::size_t left = runs_.size(); left > 0; --left) {
      take(*std::ranges::find_if(runs_, is_ready), true);
    }
    effort_ = 0;
    offer();
    for (const Run& run : runs_) take(run, false);
    extend(0);
    return best_;
  }

 private:
  // The lines up to the end of the last hot field, and then the size.
  using Cost = std::pair<Bytes, Bytes>;

  // Fields that move as one: those that are joined, and a row of bit-fields
  // among which an unnamed one shows that their places are meant.
  struct Run {
    std::uint32_t first;
    std::uint32_t count;
    Bytes align = 1;
    Bits bits = 0;
    std::uint64_t kind = 0;   // the same for runs that could stand in for it
    std::uint32_t stage = 0;  // a pinned run is a stage by itself
    bool hot = false;
  };

  // What a hot field has to follow has to come first with it.
  void spread_heat() {
    for (auto i = static_cast<std::uint32_t>(runs_.size()); i-- > 0;) {
      if (!runs_[i].hot) continue;
      for (const Ties& ties : ties_.subspan(runs_[i].first, runs_[i].count)) {
        for (const std::uint32_t other : ties.after) {
          std::prev(std::ranges::upper_bound(runs_, other, {}, &Run::first))->hot = true;
        }
      }
    }
  }

  void gather_runs() {
    std::vector<std::uint8_t> tied(ties_.size());
    for (std::size_t i = 0; i < ties_.size(); ++i) {
      for (const std::uint32_t other : ties_[i].after) tied[i] = tied[other] = 1;
    }
    for (std::uint32_t i = 0; i < ties_.size(); ++i) {
      const Member& member = record_.members[i];
      if (member.is_virtual) bits_left_ += bits_of(member);
      if (!member.is_data()) continue;
      runs_.push_back(run_of(i, end_of_run(i) - i, tied));
      i += runs_.back().count - 1;
    }
    spread_heat();
    std::uint32_t stage = 0;
    for (Run run : std::exchange(runs_, {})) {
      const bool pinned = std::ranges::any_of(ties_.subspan(run.first, run.count), &Ties::pinned);
      run.stage = stage + (pinned ? 2 : run.hot ? 0 : 1);
      stage += pinned ? 3 : 0;
      stages_.insert(stages_.end(), run.count, run.stage);
      const auto after = [&run](const Run& other) { return other.align < run.align; };
      runs_.insert(std::ranges::find_if(runs_, after), run);
      bits_left_ += run.bits;
      hot_bits_left_ += run.hot ? run.bits : 0;
    }
  }

  [[nodiscard]] std::uint32_t end_of_run(std::uint32_t first) const {
    const auto& all = record_.members;
    std::uint32_t end = first;
    do {
      std::uint32_t row = end;
      bool meant = false;
      for (; row < all.size() && all[row].kind == Member::Kind::bit_field; ++row) {
        meant |= !all[row].named;
      }
      end = meant ? row : end + 1;
    } while (end < all.size() && ties_[end].joined);
    return end;
  }

  [[nodiscard]] Run run_of(std::uint32_t first, std::uint32_t count,
                           std::span<const std::uint8_t> tied) const {
    Run run{first, count};
    for (std::uint32_t i = first; i < first + count; ++i) {
      const Member& field = record_.members[i];
      run.align = std::max({run.align, field.align, field.align_as});
      run.hot |= ties_[i].hot;
      if (field.kind == Member::Kind::bit_field) {
        run.bits += field.width;
      } else if (!field.may_overlap) {
        run.bits += field.size * 8;
      }
      const bool unique = count > 1 || field.record != nullptr || field.packed ||
                          field.required + field.align_as > 0 || tied[i] != 0;
      run.kind =
          mix(mix(mix(field.size) + field.width) + field.align) + (unique ? mix(first + 1) : 0);
    }
    return run;
  }

  // `used` is a sum that stands for the kinds of run in `order_`.
  void extend(std::uint64_t used) {
    if (order_.size() == stages_.size()) return offer();
    const Extent so_far = measure();
    const Bytes start = record_.extent.vptr_room;
    const Cost least{hot_bits_left_ > 0 ? lines_for(start * 8 + so_far.cursor + hot_bits_left_)
                                        : hot_lines(places_),
                     round_up(start + bytes_for(so_far.cursor + bits_left_), rounding())};
    // The same fields may have ended sooner in another order.
    const Bits end = so_far.cursor;
    const std::uint64_t unit = so_far.open_unit * (1 + so_far.size);
    const auto [seen, fresh] = ends_.try_emplace(used + mix(unit) + least.first, end);
    if (!fresh && seen->second <= end) return;
    seen->second = end;

    for (const bool flush : {true, false}) {  // without padding first
      for (const Run& run : runs_) {
        if (least >= best_cost_ || !best_.proven) return;
        if (flush != (bytes_for(end) % run.align == 0) || !ready(run)) continue;
        take(run, true);
        extend(used + (run.hot ? mix(run.kind) : run.kind));
        take(run, false);
      }
    }
  }

  bool ready(const Run& run) {
    if (taken_[run.first] != 0 || run.stage != stages_[order_.size()]) {
      return false;
    }
    for (const Ties& ties : ties_.subspan(run.first, run.count)) {
      for (const std::uint32_t other : ties.after) {
        ++effort_;
        if (other < run.first && taken_[other] == 0) return false;
      }
    }
    return true;
  }

  void take(const Run& run, bool taken) {
    bits_left_ += taken ? -run.bits : run.bits;
    if (run.hot) hot_bits_left_ += taken ? -run.bits : run.bits;
    for (std::uint32_t i = run.first; i < run.first + run.count; ++i) {
      taken_[i] = taken ? 1 : 0;
      taken ? order_.push_back(i) : order_.pop_back();
    }
  }

  void offer() {
    const Bytes size = measure().size;
    if (const Cost cost{hot_lines(places_), size}; cost < best_cost_) {
      best_cost_ = cost;
      best_.fields = order_;
    }
  }

  [[nodiscard]] Bytes lines_for(Bits end) const { return round_up(bytes_for(end), line_) / line_; }
  [[nodiscard]] Bytes hot_lines(std::span<const Bits> places) const {
    Bits end = 0;
    for (const Run& run : runs_) {
      const std::uint32_t last = run.first + run.count - 1;
      if (!run.hot || places[last] == unplaced) continue;
      end = std::max(end, places[last] + bits_of(record_.members[last]));
    }
    return lines_for(end);
  }

  Extent measure() {
    effort_ += places_.size();
    if (effort_ > 600'000) best_.proven = false;
    const Extent extent = lay_out(target_, record_, order_, places_);
    if (extent.too_involved) best_.proven = false;
    return extent;
  }

  // What every order's size is a multiple of.
  [[nodiscard]] Bytes rounding() const {
    const Extent& extent = record_.extent;
    return extent.size % extent.align == 0 ? extent.align : 1;
  }

  Target target_;
  const Record& record_;
  std::span<const Ties> ties_;
  Ordering best_;
  Bytes line_;
  Cost best_cost_{~Bytes{0}, 0};
  std::vector<Bits> places_;
  std::vector<Run> runs_;              // most aligned first
  std::vector<std::uint32_t> stages_;  // one for each place in an order
  std::vector<std::uint8_t> taken_;    // one for each member
  std::vector<std::uint32_t> order_;
  Bits bits_left_ = 0;
  Bits hot_bits_left_ = 0;
  std::map<std::uint64_t, Bits> ends_;
  std::uint64_t effort_ = 0;
};

}  // namespace cachewalk::abi
