// Chooses an exhibit for each array, container and block, by its shape, and keeps them all.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "objects/node_exhibit.hpp"
#include "objects/series.hpp"

namespace cachewalk::picture {

// The variable that led to something.
struct Origin {
  std::uint32_t order = 0;
  std::uint64_t identity = 0;
  bool is_near = false;
  std::uint32_t hops = 0;  // through other exhibits
};

class Collection {
 public:
  explicit Collection(Viewing& viewing) : viewing_(viewing), kinds_(viewing.options) {}

  // Each gives the exhibit that shows the thing, which may be an earlier one; or null for none.
  // An array or a container.
  Exhibit* open(const Value& value, const std::string& name, const Origin& origin);
  // What a pointer leads to.
  Exhibit* follow(const Value& pointer, const std::string& name, const Origin& origin);
  // A node, or else nothing.
  NodeExhibit* enter(const Value& object, const Origin& origin);
  Exhibit* open_block(const Block& block, const std::string& name, const Origin& origin);
  // Objects of one type, each in a block of its own.
  Exhibit* list(Series series, const std::string& name, const Origin& origin);

  // Gives the exhibits their trails, and settles them. Returns those that are no part of another,
  // in the order of their variables.
  std::vector<Exhibit*> finish();

  [[nodiscard]] bool is_full() const;
  bool is_node(const Type& type) { return kinds_.of(type).is_node(); }

  std::map<std::uint64_t, const Type*> types;  // of blocks that do not know their own
  Opened opened;

 private:
  Exhibit* adopt(std::unique_ptr<Exhibit> exhibit, const std::string& name, const Origin& origin);
  void open_insides(Exhibit& exhibit, Origin origin);
  void find_trail(Exhibit& exhibit) const;
  [[nodiscard]] std::string colour_name_at(std::uint64_t address, const std::string& name) const;
  [[nodiscard]] bool is_freed(std::uint64_t address) const;

  Exhibit* show(const Series& series, const std::string& name, const Origin& origin);
  Exhibit* show_pointers(const Series& series, const std::string& name, const Origin& origin);
  [[nodiscard]] bool has_rows(const Series& series) const;
  [[nodiscard]] bool heads_chains(const std::vector<Value>& heads, const Link& next) const;

  // These are in container_shapes.cpp.
  Exhibit* show_container(const Container& container, const std::string& name, const Origin& origin,
                          Notation notation);
  Exhibit* show_values(const Container& container, const std::string& name, const Origin& origin);
  Exhibit* show_nodes(const Container& container, const std::string& name, const Origin& origin);
  Exhibit* show_hash_table(const Container& table, const std::string& name, const Origin& origin);
  Exhibit* show_deque(const Container& deque, const std::string& name, const Origin& origin);
  [[nodiscard]] std::uint64_t index_in_use(const Container& deque) const;

  // These are in directed_shapes.cpp. Null unless the value has a drawing that fits it.
  Exhibit* show_directed(const Value& value, const std::string& name, const Origin& origin);
  std::unique_ptr<Exhibit> make_shape(Drawing::Form form, const DirectedArray& array,
                                      const Type& type, const std::string& colour, bool is_echo);

  Viewing& viewing_;
  NodeKinds kinds_;
  std::vector<std::unique_ptr<Exhibit>> exhibits_;
  std::vector<NodeExhibit*> graphs_;
  std::map<const Type*, NodeExhibit*> families_;
};

}  // namespace cachewalk::picture
