// The structure pane: a band for each component, in which a tile carries its entity's number.
#include "draw/widgets.hpp"
#include "scenes/ecs/storage.hpp"
#include "scenes/ecs/strips.hpp"

namespace cachewalk::ecs {
namespace {

constexpr std::uint32_t owner_identity = components.size();

std::uint64_t identity_of(Entity entity, std::uint32_t part) {
  return std::uint64_t{entity} * 8 + part + 1;
}

class Picture {
 public:
  Picture(Canvas& canvas, const World& world, const Step& step)
      : canvas_(canvas), world_(world), step_(step), area_(canvas.area()) {
    if (area_.h >= 230) draw_key();
    labels_ = area_.cut_left(area_.w >= 500 ? 78 : 54);
  }

  void operator()(const Masks& storage) {
    const float band = std::min(area_.h / 5.45F, 64.0F);
    const float tile = band * 0.84F;
    const Strips strips(canvas_, step_, area_.w, tile, storage.masks.size());
    draw_ids(strips, std::max(13.0F, band * 0.45F));
    const Rect masks = row("mask", index_role, band, tile);
    strips.draw(
        masks, storage.masks.size(),
        [&](Entity e) {
          return Look{&storage.masks[e], sizeof(Mask), world_.exists(e) ? index_role : Role::none,
                      0, rejects(e)};
        },
        [&](Entity e, Shape shape) {
          offer_get(shape, e);
          draw_bits(strips.cell(masks, e), storage.masks[e]);
        });
    for (const Component c : components) {
      strips.draw(
          row(component_names[c], role_of(c), band, tile), storage.masks.size(),
          [&](Entity e) { return value_look(&storage.columns[c][e], e, c); },
          [&](Entity e, Shape shape) { dress_value(shape, &storage.columns[c][e], e, c); });
    }
  }

  void operator()(const Sets& storage) {
    const bool roomy = area_.h >= 200;
    const float band = std::min((area_.h - 14) / 4, 100.0F);
    const float thin = std::max(11.0F, band * 0.26F);
    const float gap = roomy ? band * 0.16F : 1;
    const float tile = band - thin - gap - (roomy ? band * 0.14F : 3);
    if (labels_.w > 60) names_ = area_.cut_right(50);
    const Strips strips(canvas_, step_, area_.w, thin, world_.ids());
    draw_ids(strips, 14);
    for (const Component c : components) {
      const Sets::Set& set = storage.sets[c];
      const Rect sparse{area_.x, area_.y, area_.w, thin};
      const Rect packed{area_.x, sparse.bottom() + gap, area_.w, tile};
      name({0, area_.y, 0, packed.bottom() - area_.y}, component_names[c], role_of(c));
      area_.cut_top(band);
      if (set.owners.empty()) {
        canvas_.text({packed.x, packed.centre().y}, "no entity has this", {.size = 11});
      }
      if (names_.w > 0) {
        canvas_.text({names_.x + 6, sparse.centre().y}, "sparse", {.size = 11, .ink = index_role});
        canvas_.text({names_.x + 6, packed.centre().y}, "packed", {.size = 11, .ink = role_of(c)});
      }
      const auto entry = [&](Entity e) {
        if (e >= set.sparse.size()) return Look{};
        const bool absent = set.sparse[e] == none;
        return Look{&set.sparse[e], 4, absent ? Role::none : index_role, 0,
                    walking() && absent != has(world_.query.without, c)};
      };
      for (std::uint32_t i = 0; roomy && strips.tiled() && i < set.owners.size(); ++i) {
        const Entity e = set.owners[i];
        if (set.sparse[e] != i) continue;
        const bool now = strips.accessed(entry(e));
        canvas_.line(strips.cell(sparse, e).bottom_centre(), strips.cell(packed, i).top_centre())
            .stroke(now ? Role::accent : index_role, now ? 2 : 1, now ? 1 : 0.55F)
            .id(2, identity_of(e, c));
      }
      strips.draw(sparse, world_.ids(), entry, [&](Entity e, Shape shape) {
        if (world_.peek(e, c) == nullptr) return offer_add(shape, e, c);
        shape.label(cat(strips.pitch() >= 34 ? "at " : "", set.sparse[e]), 11);
      });
      strips.draw(
          packed, set.owners.size(),
          [&](std::uint32_t i) { return value_look(&set.values[i], set.owners[i], c); },
          [&](std::uint32_t i, Shape shape) {
            dress_value(shape, &set.values[i], set.owners[i], c);
          });
    }
  }

  void operator()(const Tables& storage) {
    const std::uint32_t count = storage.signatures.size();
    const bool roomy = area_.h >= 200;
    const float margin = area_.w >= 500 && count <= 8 ? 7 : 3;
    const float around = margin * 3;
    const float band = std::min((area_.h - (roomy ? 62.0F : 22.0F)) / 5.8F, 60.0F);
    const float tile = band * 0.86F;
    std::uint32_t rows = 0;
    for (std::uint32_t t = 0; t < count; ++t) rows += storage.tables[t].owners.size();
    // One cell is spare, so that the scale holds while a moving entity is in two tables.
    const Strips strips(canvas_, step_,
                        std::max(40.0F, area_.w - static_cast<float>(count) * around), tile * 0.8F,
                        std::max(rows, world_.ids() + 1), count);
    draw_ids(strips, 14);
    const float record = std::max(11.0F, tile * 0.8F);
    strips.draw(
        row("record", index_role, record + (roomy ? 30.0F : 6.0F), record), storage.records.size(),
        [&](Entity e) {
          const bool used = storage.records[e].table != none;
          return Look{&storage.records[e], sizeof(Record), used ? index_role : Role::none};
        },
        [&](Entity e, Shape shape) {
          const auto [t, r] = storage.records[e];
          offer_get(shape, e);
          if (t != none) shape.label(strips.pitch() >= 42 ? cat("t", t, "[", r, "]") : cat(t), 11);
        });
    area_.cut_top(margin / 2);
    std::array<Rect, 5> bands{row("owner", owner_role, band, tile)};
    for (const Component c : components)
      bands[c + 1] = row(component_names[c], role_of(c), band, tile);
    float x = area_.x;
    for (std::uint32_t t = 0; t < count; ++t) {
      const float width = strips.width_of(storage.tables[t].owners.size()) + 2 * margin - 1;
      const Rect frame{x, bands[0].y - margin, width, bands[4].bottom() - bands[0].y + 2 * margin};
      draw_frame(storage, t, frame, roomy);
      for (Rect& each : bands) each.x = x + margin;
      draw_table(storage, t, strips, bands);
      x += width + margin + 1;
    }
  }

 private:
  [[nodiscard]] float digits() const { return labels_.w > 60 ? 15 : 12; }
  [[nodiscard]] bool walking() const { return world_.errand != Errand::other; }
  [[nodiscard]] bool rejects(Entity e) const {
    return walking() && !world_.query.accepts(world_.mask_of(e));
  }

  void draw_key() {
    using Mark = LegendItem::Mark;
    std::vector<LegendItem> items{{"touched", Role::field0, Mark::solid},
                                  {"unused", Role::muted, Mark::dashed},
                                  {"rejected", Role::bad, Mark::dashed}};
    if (area_.w >= 640) {
      items.insert(items.begin(), {"a component, with its entity's number", Role::field0});
      items.push_back({"this step", Role::accent, Mark::outline});
    }
    draw_legend(canvas_, area_, items);
    area_.cut_bottom(4);
  }

  void name(Rect strip, const char* text, Role role) {
    canvas_.text({labels_.x, strip.centre().y}, text,
                 {.size = labels_.w > 60 ? 13.0F : 11.0F, .ink = role});
  }

  Rect row(const char* text, Role role, float band, float tile) {
    Rect strip = area_.cut_top(band);
    strip.h = tile;
    name(strip, text, role);
    return strip;
  }

  void draw_ids(const Strips& strips, float height) {
    const Rect strip = area_.cut_top(height).moved(0, -2);
    canvas_.text({labels_.x, strip.centre().y}, "entity", {.size = 11});
    const float widest = text_width(cat(world_.ids()), 11, true);
    std::uint32_t every = 1;
    for (int i = 0; strips.width_of(every) < widest + (every > 1 ? 24.0F : 1.0F) && i < 18; ++i) {
      every = every * (i % 2 == 0 ? 5 : 2);
    }
    for (Entity e = 0; e < world_.ids(); e += every) {
      canvas_.text({strips.cell(strip, e).centre().x, strip.centre().y}, e,
                   {.size = 11, .align = Align::centre, .mono = true});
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

  // A slot is empty unless it is where the storage would find this component now.
  [[nodiscard]] Look value_look(const Value* place, Entity e, Component c) const {
    if (world_.peek(e, c) != place) return {place, sizeof(Value)};
    return {place, sizeof(Value), role_of(c), identity_of(e, c)};
  }

  void dress_value(Shape shape, const Value* place, Entity e, Component c) const {
    if (world_.peek(e, c) != place) return offer_add(shape, e, c);
    shape.label(e, digits()).click(cat("remove ", e, " ", component_names[c]));
    shape.tip(cat("Entity ", e, ", ", component_names[c], " (", place->first, ", ", place->second,
                  "). Click to remove it."));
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

  void draw_frame(const Tables& storage, std::uint32_t t, Rect frame, bool titled) {
    const Mask& mask = storage.signatures[t];
    const bool tested = walking() && Strips::touched({&mask, sizeof(Mask)});
    const Role verdict = world_.query.accepts(mask) ? Role::good : Role::bad;
    Shape box = canvas_.box(frame).fill(Role::surface).stroke(tested ? verdict : Role::line);
    box.id(3, t).at(&mask).tip(cat("Table ", t, ": ", names_of(mask), "."));
    if (tested && verdict == Role::bad) box.dashed();
    if ((step_.is("table") || step_.is("new-table")) && step_.value(0) == t) box.current();
    if (!titled || frame.w < 12) return;
    canvas_
        .text({frame.centre().x, frame.y - 9}, cat(frame.w >= 44 ? "table " : "", t),
              {.size = 11, .ink = tested ? verdict : Role::muted, .align = Align::centre})
        .id(4, t);
  }

  void draw_table(const Tables& storage, std::uint32_t t, const Strips& strips,
                  const std::array<Rect, 5>& bands) {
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
      const auto place = [&](std::uint32_t r) { return &table.columns[c][r]; };
      const bool present = has(storage.signatures[t], c);
      strips.draw(
          bands[c + 1], table.owners.size(),
          [&](std::uint32_t r) {
            return present ? value_look(place(r), table.owners[r], c) : Look{};
          },
          [&](std::uint32_t r, Shape shape) {
            if (!present) return offer_add(shape, table.owners[r], c);
            dress_value(shape, place(r), table.owners[r], c);
          });
    }
  }

  Canvas& canvas_;
  const World& world_;
  const Step& step_;
  Rect area_;
  Rect labels_;
  Rect names_;
};

}  // namespace

void draw_storage(Canvas& canvas, const World& world, const Step& step) {
  std::visit(Picture(canvas, world, step), world.storage);
  canvas.note(
      cat(counted(world.count, "entity", "entities"), " in ", byte_size(world.bytes_held())));
}

}  // namespace cachewalk::ecs
