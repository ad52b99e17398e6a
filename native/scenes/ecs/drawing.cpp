// The structure pane: a band for each component, in which a tile carries its entity's number.
#include "draw/legend.hpp"
#include "draw/split.hpp"
#include "scenes/ecs/storage.hpp"
#include "scenes/ecs/strips.hpp"

namespace cachewalk::ecs {
namespace {

constexpr float least_roomy_height = 215;  // for the legend, tables' titles and sparse links
constexpr std::uint32_t owner_identity = components.size();

std::uint64_t identity_of(Entity entity, std::uint32_t part) {
  return std::uint64_t{entity} * 8 + part + 1;
}

// A row for each component, under one for the storage's own array.
using Bands = std::array<Rect, components.size() + 1>;

class Picture {
 public:
  Picture(Canvas& canvas, const World& world, const Step& step)
      : canvas_(canvas), world_(world), step_(step), area_(canvas.area()) {
    if (roomy_) draw_key();
    area_.cut_left(narrow_ ? 54 : 78);
    ids_ = area_.cut_top(14);
  }

  void operator()(const Masks& storage) {
    const Bands bands = draw_bands("mask", index_role);
    const std::uint32_t count = storage.masks.size();
    const Strips strips(canvas_, step_, bands[0], count);
    draw_ids(strips);
    strips.draw(
        bands[0], count,
        [&](Entity e) {
          return Look{&storage.masks[e], sizeof(Mask), world_.exists(e) ? index_role : Role::none,
                      0, walking() && !world_.query.accepts(world_.mask_of(e))};
        },
        [&](Entity e, Shape shape) {
          offer_get(shape, e);
          draw_bits(strips.grid(bands[0], count).at(0, e), storage.masks[e]);
        });
    for (const Component c : components) {
      draw_values(strips, bands[c + 1], count, c, storage.columns[c].begin());
    }
  }

  void operator()(const Sets& storage) {
    const Rect names = area_.cut_right(narrow_ ? 0 : 50);
    const Share each = grow(0, 124);
    const auto bands = split(area_, {each, each, each, each}, roomy_ ? area_.h / 28 : 2);
    const Strips strips(canvas_, step_, {0, 0, area_.w, bands[0].h / 2 - 1}, world_.ids());
    draw_ids(strips);
    const bool linked = roomy_ && !strips.dots;
    for (const Component c : components) {
      const Sets::Set& set = storage.sets[c];
      const auto [sparse, packed] =
          split(bands[c], {grow(13), grow(13).weighted(strips.dots ? 1 : 2.5F)},
                linked ? bands[c].h / 7 : 0);
      name(bands[c], component_names[c], role_of(c));
      if (set.owners.empty()) {
        canvas_.text({packed.x + 2, packed.centre().y}, "no entity has this", {.size = 11});
      }
      if (!narrow_) {
        canvas_.text({names.x + 6, sparse.centre().y}, "sparse", {.size = 11, .ink = index_role});
        canvas_.text({names.x + 6, packed.centre().y}, "packed", {.size = 11, .ink = role_of(c)});
      }
      const auto entry = [&](Entity e) {
        if (e >= set.sparse.size()) return Look{};
        const bool absent = set.sparse[e] == none;
        return Look{&set.sparse[e], 4, absent ? Role::none : index_role, 0,
                    walking() && absent != has(world_.query.without, c)};
      };
      for (std::uint32_t i = 0; linked && i < set.owners.size(); ++i) {
        const Entity e = set.owners[i];
        if (set.sparse[e] != i) continue;
        const bool now = entry(e).accessed_by(step_);
        canvas_
            .line(strips.grid(sparse, e + 1).at(0, e).bottom_centre(),
                  strips.grid(packed, i + 1).at(0, i).top_centre())
            .stroke(now ? Role::accent : index_role, now ? 2 : 1, now ? 1 : 0.55F)
            .id(2, identity_of(e, c));
      }
      strips.draw(sparse, world_.ids(), entry, [&](Entity e, Shape shape) {
        if (world_.peek(e, c) == nullptr) return offer_add(shape, e, c);
        shape.label(cat(strips.pitch >= 38 ? "at " : "", set.sparse[e]), 11);
      });
      draw_values(strips, packed, set.owners.size(), c, set.values.begin(), set.owners.begin());
    }
  }

  void operator()(const Tables& storage) {
    const std::uint32_t count = storage.signatures.size();
    const float margin = !narrow_ && count <= 8 ? 6 : 2;
    const auto [records, titles, tables, foot] =
        split(area_, {grow(14, 56), exactly(roomy_ ? 28 : 8), grow(70).weighted(6), exactly(4)});
    area_ = tables;
    Bands bands = draw_bands("owner", owner_role);
    std::uint32_t rows = 0;
    for (std::uint32_t t = 0; t < count; ++t) rows += storage.tables[t].owners.size();
    const float width = std::max(40.0F, area_.w - static_cast<float>(count) * (2 * margin + 4));
    // One cell is spare, so that the scale holds while a moving entity is in two tables.
    const Strips strips(canvas_, step_, {0, 0, width, std::min(records.h, bands[0].h)},
                        std::max(rows, world_.ids() + 1), count);
    draw_ids(strips);
    name(records, "record", index_role);
    strips.draw(
        records, storage.records.size(),
        [&](Entity e) {
          const bool used = storage.records[e].table != none;
          return Look{&storage.records[e], sizeof(Record), used ? index_role : Role::none};
        },
        [&](Entity e, Shape shape) {
          const auto [t, r] = storage.records[e];
          offer_get(shape, e);
          if (t != none) shape.label(strips.pitch >= 42 ? cat("t", t, "[", r, "]") : cat(t), 11);
        });
    Rect frame{area_.x, area_.y - 3, 0, bands.back().bottom() - area_.y + 6};
    for (std::uint32_t t = 0; t < count; ++t) {
      frame.w = strips.grid(area_, storage.tables[t].owners.size()).bounds().w + 2 * margin;
      draw_frame(storage, t, frame);
      for (Rect& band : bands) band.x = frame.x + margin;
      draw_table(storage, t, strips, bands);
      frame.x += frame.w + 4;
    }
  }

 private:
  [[nodiscard]] float digits() const { return narrow_ ? 12 : 15; }
  [[nodiscard]] bool walking() const { return world_.errand != Errand::other; }

  void draw_key() {
    using Mark = LegendItem::Mark;
    std::vector<LegendItem> items{{"touched", Role::field0, Mark::solid},
                                  {"unused", Role::line, Mark::outline},
                                  {"rejected", Role::bad, Mark::dashed}};
    if (!narrow_) {
      items.insert(items.begin(), {"a component, with its entity's number", Role::field0});
      items.push_back({"this step", Role::accent, Mark::outline});
    }
    draw_legend(canvas_, area_, items);
  }

  void name(Rect strip, const char* text, Role role) {
    canvas_.text({canvas_.area().x, strip.centre().y}, text, {narrow_ ? 11.0F : 13.0F, role});
  }

  Bands draw_bands(const char* first, Role role) {
    const Share each = grow(0, 76);
    const Bands bands = split(area_, {each, each, each, each, each}, area_.h / 100);
    name(bands[0], first, role);
    for (const Component c : components) name(bands[c + 1], component_names[c], role_of(c));
    return bands;
  }

  void draw_ids(const Strips& strips) {
    canvas_.text({canvas_.area().x, ids_.centre().y}, "entity", {.size = 11});
    const Grid ruler = strips.grid(ids_, world_.ids());
    const float apart = text_width(cat(world_.ids()), 11, true) + (strips.dots ? 24.0F : 1.0F);
    const float each = strips.pitch / static_cast<float>(strips.in_column());
    std::uint32_t every = 1;  // then 2, 5, 10, 20…
    for (int i = 0; static_cast<float>(every) * each < apart; ++i)
      every = every * (i % 3 == 1 ? 5 : 4) / 2;
    for (Entity e = 0; e < world_.ids(); e += every) {
      canvas_.text(ruler.at(0, e / strips.in_column()).centre(), e,
                   {11, Role::muted, Align::centre, true});
    }
  }

  void draw_bits(Rect cell, Mask mask) {
    const bool flat = cell.w >= 34;
    const float pitch = std::min({flat ? cell.w / 5 : cell.w / 2.5F, cell.h / 2.5F, 10.0F});
    for (const Component c : components) {
      const float across = flat ? static_cast<float>(c) - 1.5F : static_cast<float>(c & 1) - 0.5F;
      const float down = flat ? 0 : static_cast<float>(c >> 1) - 0.5F;
      const Point at{cell.centre().x + across * pitch, cell.centre().y + down * pitch};
      if (pitch < 3.5F) continue;
      canvas_.circle(at, pitch * (has(mask, c) ? 0.4F : 0.14F))
          .fill(has(mask, c) ? role_of(c) : Role::muted);
    }
  }

  // Without `values`, there are only gaps to click. Without `owners`, an entity is its own index.
  void draw_values(const Strips& strips, Rect strip, std::uint32_t count, Component c,
                   const Value* values, const Entity* owners = nullptr) const {
    const auto owner = [owners](std::uint32_t i) { return owners != nullptr ? owners[i] : i; };
    // A slot is empty unless it is where the storage would find this component now.
    const auto holds = [&](std::uint32_t i) {
      return values != nullptr && world_.peek(owner(i), c) == &values[i];
    };
    strips.draw(
        strip, count,
        [&](std::uint32_t i) {
          if (!holds(i)) return values == nullptr ? Look{} : Look{&values[i], sizeof(Value)};
          return Look{&values[i], sizeof(Value), role_of(c), identity_of(owner(i), c)};
        },
        [&](std::uint32_t i, Shape shape) {
          const Entity e = owner(i);
          if (!holds(i)) return offer_add(shape, e, c);
          shape.label(e, digits()).click(cat("remove ", e, " ", component_names[c]));
          shape.tip(cat("Entity ", e, ", ", component_names[c], " (", values[i].first, ", ",
                        values[i].second, "). Click to remove it."));
        });
  }

  void offer_add(Shape shape, Entity e, Component c) const {
    if (!world_.exists(e) || world_.peek(e, c) != nullptr) return;
    shape.click(cat("add ", e, " ", component_names[c]));
    shape.tip(cat("Click to give entity ", e, " ", component_names[c], "."));
  }

  void offer_get(Shape shape, Entity e) const {
    if (!world_.exists(e)) return;
    shape.click(cat("get ", e)).tip(cat("Entity ", e, " has ", names_of(world_.mask_of(e)), "."));
  }

  void draw_frame(const Tables& storage, std::uint32_t t, Rect frame) {
    const Mask& mask = storage.signatures[t];
    const bool tested = walking() && Look{&mask, sizeof(Mask)}.touched();
    const Role verdict = world_.query.accepts(mask) ? Role::good : Role::bad;
    Shape box = canvas_.box(frame).fill(Role::surface).stroke(tested ? verdict : Role::line);
    box.id(3, t).at(&mask).tip(cat("Table ", t, ": ", names_of(mask), "."));
    if (tested && verdict == Role::bad) box.dashed();
    if ((step_.is("table") || step_.is("new-table")) && step_.value(0) == t) box.current();
    if (!roomy_ || frame.w < 12) return;
    canvas_
        .text({frame.centre().x, frame.y - 9}, cat(frame.w >= 44 ? "table " : "", t),
              {.size = 11, .ink = tested ? verdict : Role::muted, .align = Align::centre})
        .id(4, t);
  }

  void draw_table(const Tables& storage, std::uint32_t t, const Strips& strips,
                  const Bands& bands) {
    const Tables::Table& table = storage.tables[t];
    const auto current = [&](std::uint32_t r) {
      const Record record = storage.records[table.owners[r]];
      return record.table == t && record.row == r;
    };
    strips.draw(
        bands[0], table.owners.size(),
        [&](std::uint32_t r) {
          const Entity& e = table.owners[r];
          return current(r) ? Look{&e, 4, owner_role, identity_of(e, owner_identity)} : Look{&e, 4};
        },
        [&](std::uint32_t r, Shape shape) {
          if (current(r)) offer_get(shape.label(table.owners[r], digits()), table.owners[r]);
        });
    for (const Component c : components) {
      draw_values(strips, bands[c + 1], table.owners.size(), c,
                  has(storage.signatures[t], c) ? table.columns[c].begin() : nullptr,
                  table.owners.begin());
    }
  }

  Canvas& canvas_;
  const World& world_;
  const Step& step_;
  Rect area_;
  bool narrow_ = is_narrow(area_);
  bool roomy_ = area_.h >= least_roomy_height;
  Rect ids_;
};

}  // namespace

void draw_storage(Canvas& canvas, const World& world, const Step& step) {
  std::visit(Picture(canvas, world, step), world.storage);
  canvas.note(
      cat(counted(world.count, "entity", "entities"), " in ", byte_size(world.bytes_held())));
}

}  // namespace cachewalk::ecs
