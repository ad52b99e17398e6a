// The order of fields that makes a struct smallest.
//
// Most aligned first is the usual answer: each field then ends where the
// next may begin. That fails when a base class leaves a gap to fill, when
// alignas exceeds a field's size, and for bit-fields. Those are bin packing,
// so they get a search, which drops a beginning that cannot beat the best
// order so far even if nothing after it were padded.
//
// Only orders that keep every field's ties are tried.
#pragma once

#include <algorithm>
#include <map>

#include "scenes/struct/abi/record_layout.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk::abi {

// What holds a field back, so that the code around it keeps its meaning.
struct Ties {
  std::vector<std::uint32_t> after;  // earlier fields that must stay so
  bool joined = false;               // it stays right behind the field before it
  bool pinned = false;               // no field may pass it, either way
};

struct Ordering {
  std::vector<std::uint32_t> fields;
  bool proven = true;  // false if the search ran out of time
};

class OrderSearch {
 public:
  // `record` is complete, and `ties` has an entry for each of its members.
  // Its own order stands unless another is smaller.
  OrderSearch(Target target, const Record& record, std::span<const Ties> ties)
      : target_(target),
        record_(record),
        ties_(ties),
        best_{declared_order(record)},
        best_size_(record.extent.size),
        places_(record.members.size()),
        taken_(record.members.size()) {}

  Ordering smallest() {
    if (record_.is_union) return best_;
    gather_runs();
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
  // Fields that move as one: those that are joined, and a row of bit-fields
  // among which an unnamed one shows that their places are meant.
  struct Run {
    std::uint32_t first;
    std::uint32_t count;
    Bytes align = 1;
    Bits bits = 0;
    std::uint64_t kind = 0;   // the same for runs that could stand in for it
    std::uint32_t stage = 0;  // a pinned run is a stage by itself
  };

  void gather_runs() {
    std::vector<std::uint8_t> tied(ties_.size());
    for (std::size_t i = 0; i < ties_.size(); ++i) {
      for (const std::uint32_t other : ties_[i].after) tied[i] = tied[other] = 1;
    }
    std::uint32_t stage = 0;
    for (std::uint32_t i = 0; i < ties_.size(); ++i) {
      if (!record_.members[i].is_data()) continue;
      Run run = run_of(i, end_of_run(i) - i, tied);
      const bool pinned = std::ranges::any_of(ties_.subspan(i, run.count), &Ties::pinned);
      run.stage = pinned ? stage + 1 : stage;
      stage += pinned ? 2 : 0;
      stages_.insert(stages_.end(), run.count, run.stage);
      const auto after = [&run](const Run& other) { return other.align < run.align; };
      runs_.insert(std::ranges::find_if(runs_, after), run);
      bits_left_ += run.bits;
      i += run.count - 1;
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
    const Bytes least =
        round_up(record_.extent.vptr_room + bytes_for(so_far.cursor + bits_left_), rounding());
    // The same fields may have ended sooner in another order.
    const Bits end = so_far.cursor;
    const std::uint64_t unit = so_far.open_unit * (1 + so_far.size);
    const auto [seen, fresh] = ends_.try_emplace(used + mix(unit), end);
    if (!fresh && seen->second <= end) return;
    seen->second = end;

    for (const bool flush : {true, false}) {  // without padding first
      for (const Run& run : runs_) {
        if (least >= best_size_ || !best_.proven) return;
        if (flush != (bytes_for(end) % run.align == 0) || !ready(run)) continue;
        take(run, true);
        extend(used + run.kind);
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
    for (std::uint32_t i = run.first; i < run.first + run.count; ++i) {
      taken_[i] = taken ? 1 : 0;
      taken ? order_.push_back(i) : order_.pop_back();
    }
  }

  void offer() {
    if (const Bytes size = measure().size; size < best_size_) {
      best_size_ = size;
      best_.fields = order_;
    }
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
  Bytes best_size_;
  std::vector<Bits> places_;
  std::vector<Run> runs_;              // most aligned first
  std::vector<std::uint32_t> stages_;  // one for each place in an order
  std::vector<std::uint8_t> taken_;    // one for each member
  std::vector<std::uint32_t> order_;
  Bits bits_left_ = 0;
  std::map<std::uint64_t, Bits> ends_;
  std::uint64_t effort_ = 0;
};

}  // namespace cachewalk::abi
