// All the nodes of one type, as lists, as trees or as a graph: whichever their links make them.
#pragma once

#include <memory>

#include "objects/node_look.hpp"

namespace cachewalk::picture {

class NodeExhibit final : public Exhibit {
 public:
  // `container` is the standard one that the nodes belong to, if any.
  NodeExhibit(Viewing& viewing, NodeKinds& kinds, const Value& container = {})
      : graph(viewing, kinds, *this, container), viewing_(viewing) {}

  void settle() override;
  [[nodiscard]] Extent measure(float width, float scale) const override {
    return layout_->measure(width, scale);
  }
  void draw(Easel& easel, Rect area, float scale) override { layout_->draw(easel, area, scale); }
  [[nodiscard]] std::string brief(std::uint64_t address) const override;
  [[nodiscard]] std::vector<NamedValue> insides() const override;
  [[nodiscard]] std::vector<Leaf> key() const override { return layout_->look().key(); }

  NodeGraph graph;

 private:
  const Viewing& viewing_;
  std::unique_ptr<NodeLayout> layout_;
};

}  // namespace cachewalk::picture
