// Which structs lead to others of their kind, and through which fields.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "objects/leaves.hpp"

namespace cachewalk::picture {

struct Link {
  Leaf leaf;
  bool is_many = false;  // an array or a container of links
  bool is_back = false;  // it only mirrors another, as `prev` and `parent` do
};

struct NodeKind {
  std::vector<Leaf> data;
  std::vector<Link> links;
  // The same for all types whose objects make up one structure.
  const Type* family = nullptr;

  [[nodiscard]] bool is_node() const { return !links.empty(); }
  // The only link that is not a back link, if that leads to one node.
  [[nodiscard]] const Link* only_link() const;
};

class NodeKinds {
 public:
  explicit NodeKinds(const PictureOptions& options) : options_(options) {}

  NodeKind& of(const Type& type);
  // In an element of an array or a container, the leaf that is or leads to a node; or else none.
  [[nodiscard]] std::optional<Leaf> link_in(const Type& element, const Type& node) const;

 private:
  [[nodiscard]] std::vector<const Type*> targets_of(const Leaf& leaf) const;
  [[nodiscard]] bool leads_to(const Type& from, const Type& to) const;

  const PictureOptions& options_;
  std::map<const Type*, NodeKind> kinds_;
};

}  // namespace cachewalk::picture
