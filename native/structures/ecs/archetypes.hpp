// A table for each set of components that some entity has had, as in Flecs and
// Unity's Entities. A table has a packed column for each of its components,
// and a record tells each entity its table and row.
//
// A query tests tables, not entities, and then reads straight down columns.
// But an entity that gains or loses a component has to move to another table.
#pragma once

#include "structures/basics/array.hpp"
#include "structures/ecs/components.hpp"

namespace cachewalk::ecs {

struct Record {
  std::uint32_t table = none;
  std::uint32_t row = none;
};

template <class Probe>
class Archetypes {
 public:
  using Column = Array<Value, Probe>;
  struct Table {
    // probe only
    Table()
        : columns{Column("position"), Column("velocity"), Column("health"),
                  Column("burning")} {}

    Array<Entity, Probe> owners{"owners"};
    std::array<Column, components.size()> columns;
  };

  template <class Visit>
  void each(Query query, Visit visit) const {
    for (std::uint32_t t = 0; t < signatures.size(); ++t) {
      probe.count(Counter::tested);
      const bool accepted = query.accepts(probe.load(signatures[t]));
      probe.step("table", t, accepted);
      if (!accepted) continue;
      for (std::uint32_t row = 0; row < tables[t].owners.size(); ++row) {
        // probe note: a system needs only the columns, so this is no load.
        const Entity entity = tables[t].owners[row];
        visit(entity, places_of({t, row}, query.with));
        probe.step("match", entity, t);
      }
    }
  }

  void create(Entity entity, Mask mask, const Values& values) {
    if (entity >= records.size()) records.resize(entity + 1);
    append(entity, table_for(mask), values);
    probe.step("create", entity);
  }

  void destroy(Entity entity) {
    const Record hole = probe.load(records[entity]);
    probe.store(records[entity], {});
    probe.step("destroy", entity);
    fill(hole);
  }

  void add(Entity entity, Component c, Value value) {
    const Mask mask = mask_of(probe.load(records[entity]));
    if (has(mask, c)) return;
    Values values{};
    values[c] = value;
    const Record hole = move(entity, mask | bit(c), values);
    probe.step("add", entity, c, hole.table);
    fill(hole);
  }

  void remove(Entity entity, Component c) {
    const Mask mask = mask_of(probe.load(records[entity]));
    if (!has(mask, c)) return;
    const Record hole = move(entity, mask & ~bit(c), {});
    probe.step("remove", entity, c, hole.table);
    fill(hole);
  }

  Places get(Entity entity) const {
    const Record record = probe.load(records[entity]);
    const Places places = places_of(record, mask_of(record));
    read_all<Probe>(places);  // probe only
    probe.step("get", entity);
    return places;
  }

  // For inspection. Null if the entity lacks the component.
  [[nodiscard]] const Value* peek(Entity entity, Component c) const {
    const auto [t, row] = entity < records.size() ? records[entity] : Record{};
    const bool found = t != none && has(signatures[t], c);
    return found ? &tables[t].columns[c][row] : nullptr;
  }

  Array<Record, Probe> records{"records"};
  Array<Mask, Probe> signatures{"signatures"};  // of the tables in use
  std::array<Table, 1U << components.size()> tables;

 private:
  static constexpr Probe probe{};

  [[nodiscard]] Mask mask_of(Record record) const {
    return probe.load(signatures[record.table]);
  }

  [[nodiscard]] Places places_of(Record record, Mask mask) const {
    Places places{};
    for (const Component c : components) {
      if (!has(mask, c)) continue;
      places[c] = &tables[record.table].columns[c][record.row];
    }
    return places;
  }

  std::uint32_t table_for(Mask mask) {
    for (std::uint32_t t = 0; t < signatures.size(); ++t) {
      if (probe.load(signatures[t]) == mask) return t;
    }
    signatures.push_back(mask);
    probe.step("new-table", signatures.size() - 1);
    return signatures.size() - 1;
  }

  void append(Entity entity, std::uint32_t t, const Values& values) {
    probe.store(records[entity], {t, tables[t].owners.size()});
    tables[t].owners.push_back(entity);
    for (const Component c : components) {
      if (has(signatures[t], c)) tables[t].columns[c].push_back(values[c]);
    }
  }

  // Copies the components that both tables have. Returns the row left behind.
  Record move(Entity entity, Mask mask, Values values) {
    const Record from = records[entity];
    const std::uint32_t to = table_for(mask);
    const Places kept = places_of(from, signatures[from.table] & mask);
    for (const Component c : components) {
      if (kept[c] == nullptr) continue;
      values[c] = probe.load(*kept[c]);
      probe.count(Counter::copied);
    }
    append(entity, to, values);
    return from;
  }

  // Moves the table's last row into the hole, to keep the columns packed.
  void fill(Record hole) {
    auto& [owners, columns] = tables[hole.table];
    const bool moves = hole.row + 1 < owners.size();
    const Entity last = owners.back();
    if (moves) {
      probe.store(owners[hole.row], probe.load(owners.back()));
      probe.store(records[last].row, hole.row);
    }
    owners.pop_back();
    for (Column& column : columns) {
      if (column.empty()) continue;
      if (moves) probe.store(column[hole.row], probe.load(column.back()));
      probe.count(Counter::copied, moves);
      column.pop_back();
    }
    probe.step("fill", last, moves);  // mark: Entity last ...
  }
};

}  // namespace cachewalk::ecs
