#include "objects/node_look.hpp"

#include <algorithm>

#include "engine/characters.hpp"
#include "objects/utf8.hpp"
#include "objects/value.hpp"
#include "objects/value_text.hpp"

namespace cachewalk::picture {
namespace {

constexpr float node_padding = 3;
constexpr float socket_gap = 2;
constexpr float more_width = 12;  // of the "…" for fields that are left out
constexpr float spare_slot_width = 6;
constexpr std::size_t most_nodes_sampled = 200;
constexpr std::size_t longest_class_name = 8;

float socket_width(float scale) { return std::round(14 * scale); }
float strip_height(float scale) { return std::round(std::max(8.0F, 9 * scale)); }

std::size_t label_room(std::size_t label, bool is_mixed) {
  return is_mixed ? std::max(label, longest_class_name) : label;
}

}  // namespace

NodeLook::NodeLook(const Viewing& viewing, const NodeGraph& graph, const Exhibit& exhibit,
                   Links links, std::uint32_t focus, std::size_t label_characters)
    : viewing_(viewing),
      exhibit_(exhibit),
      links_(links),
      label_characters_(label_characters),
      first_kind_(graph.nodes[0].kind) {
  std::map<const NodeKind*, std::vector<Value>> samples;
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const Node& node = graph.nodes[i];
    std::vector<Value>& sample = samples[node.kind];
    const bool is_near = focus != no_node && i / 64 == focus / 64;
    if (i < most_nodes_sampled || is_near || sample.empty()) sample.push_back(node.value);
  }
  is_mixed_ = samples.size() > 1;
  if (is_mixed_) {
    std::size_t longest = 0;
    for (const auto& [kind, sample] : samples)
      longest = std::max(longest, character_count(sample[0].type->name));
    label_characters_ = std::min(longest, label_room(label_characters, true));
  }
  const std::size_t budget = links == Links::beside ? 34 : 24;
  for (const auto& [kind, sample] : samples) {
    Face& face = faces_[kind];
    const std::vector<std::size_t> characters = characters_for(viewing, sample, kind->data, 11);
    std::size_t spent = 0;
    for (std::size_t i = 0; i < characters.size() && !face.hides_data; ++i) {
      spent += characters[i] + 2;
      face.hides_data = i > 1 && spent > budget && kind->data[i].drawing == nullptr;
      if (face.hides_data) break;
      face.data.push_back(kind->data[i]);
      face.characters.push_back(characters[i]);
    }
    const auto has_socket = [links](const Link& link) {
      return links == Links::beside || !link.is_back;
    };
    most_links_ =
        std::max<std::size_t>(most_links_, std::ranges::count_if(kind->links, has_socket));
  }
}

Point NodeLook::size(float scale) const {
  float data = 20 * scale;
  for (const auto& [kind, face] : faces_) {
    data = std::max(data,
                    width_of_leaves(face.characters, scale) + (face.hides_data ? more_width : 0));
  }
  if (label_characters_ > 0) data += cell_width(label_characters_, scale) - 4;
  const auto links = static_cast<float>(most_links_);
  Point size{data, std::round(std::max(18.0F, (links_ == Links::beside ? 28.0F : 22.0F) * scale))};
  if (links_ == Links::beside) size.x += links * (socket_width(scale) + socket_gap);
  if (links_ == Links::beneath) {
    size = {std::max(size.x, links * 12), size.y + strip_height(scale) + socket_gap};
  }
  return {size.x + 2 * node_padding, size.y + 2 * node_padding};
}

std::size_t NodeLook::spare_slots(const Node& node) const {
  const std::vector<Leaf>& data = face_of(node).data;
  std::size_t spare = 0;
  while (spare + 1 < data.size() && is_vacant(viewing_.world, node.value, data.rbegin()[spare]))
    ++spare;
  return spare;
}

float NodeLook::width_of(const Node& node, float scale) const {
  float width = size(scale).x;
  for (const std::size_t each : std::span(face_of(node).characters).last(spare_slots(node))) {
    width -= cell_width(each, scale) + socket_gap - spare_slot_width;
  }
  return width;
}

const NodeLook::Face& NodeLook::face_of(const Node& node) const {
  static const Face blank;
  const auto found = faces_.find(node.kind);
  return found != faces_.end() ? found->second : blank;
}

void NodeLook::draw_frame(Easel& easel, const Node& node, Rect rect, float scale) const {
  const Value& value = node.value;
  Shape frame =
      easel.canvas.box(rect).radius(4 * scale + node_padding).id(node_id, node.identity());
  frame.at(value.address, value.type->size).fill(Role::paper).stroke(Role::muted, 1, 0.55F);
  const Value colour =
      is_library_node(library_kind(*value.type)) ? member(value, "colour") : Value{};
  if (colour.type != nullptr) {
    // Black is the ink, which is light in the dark theme. The tip says it in words.
    const bool is_black = bits_of(colour) != 0;
    frame.stroke(is_black ? Role::ink : Role::bad, 1.5F)
        .tip(is_black ? "A black node" : "A red node");
    if (!is_black) frame.fill(Role::bad, 0.14F);
  }
  if (node.is_lost) frame.stroke(Role::bad, 1.5F).dashed().tip("No variable leads here");
  if (node.is_freed) frame.dashed();
  // What the step did to bytes that have no cell shows on the frame.
  Mark hidden = viewing_.marks.of(colour);
  for (const Link& link : node.kind->links) {
    if (links_ == Links::hidden || (links_ == Links::beneath && link.is_back)) {
      hidden |= viewing_.marks.of(leaf_in(value, link.leaf));
    }
  }
  hidden.faulted = viewing_.options.fault_size > 0 && holds(value, viewing_.options.fault_block) &&
                   !holds(value, viewing_.options.fault_address);
  hidden.read = hidden.read && colour.type == nullptr;
  if (is_library_node(library_kind(*value.type)))
    hidden.missed |= viewing_.marks.of(member(value, "hash")).missed;
  easel.outline(frame, rect, hidden);
  easel.obstacles.push_back(rect);
  const std::string owners = node.owners > 1 ? counted(node.owners, "owner") : "";
  if (node.is_freed || !owners.empty()) {
    easel.remarks.push_back({rect, node.is_freed ? "freed" : owners,
                             node.is_freed ? Role::bad : Role::muted, node.identity()});
  }
}

void NodeLook::draw_data(Easel& easel, const Node& node, Rect rect, float scale) const {
  Face face = face_of(node);
  if (face.hides_data) {
    easel.canvas.box(rect.cut_right(more_width))
        .label("…", 11, Role::muted)
        .id(words_id, ~node.identity())
        .tip(value_text(viewing_.world, node.value, 200));
    // A field that the step used takes the last place.
    for (std::size_t i = face.data.size(); i < node.kind->data.size(); ++i) {
      const Mark mark = viewing_.marks.of(leaf_in(node.value, node.kind->data[i]));
      if (mark.any()) face.data.back() = node.kind->data[i];
      if (mark.written) break;
    }
  }
  for (std::size_t spare = spare_slots(node); spare > 0; --spare) {
    Rect slot = rect.cut_right(spare_slot_width);
    slot.cut_left(socket_gap);
    const Leaf& leaf = face.data.back();
    easel.vacant_cell(slot, leaf_in(node.value, leaf),
                      {.identity = blend(node.identity(), leaf.field.offset * 8ULL)});
    face.data.pop_back();
    face.characters.pop_back();
  }
  easel.leaves(rect, node.value, face.data, face.characters,
               {.identity = node.identity(), .scale = scale, .is_freed = node.is_freed}, exhibit_);
}

std::vector<NodeLook::Socket> NodeLook::draw(Easel& easel, const Node& node, Rect rect, float scale,
                                             std::string_view label) const {
  draw_frame(easel, node, rect, scale);
  Rect inner = rect.inset(node_padding);
  std::vector<Socket> sockets;
  for (const Link& link : node.kind->links) {
    if (is_vacant(viewing_.world, node.value, link.leaf)) continue;
    if (links_ == Links::beside || (links_ == Links::beneath && !link.is_back))
      sockets.push_back({&link});
  }
  if (links_ == Links::beneath && !sockets.empty()) {
    Rect strip = inner.cut_bottom(strip_height(scale));
    strip.cut_right(spare_slot_width * static_cast<float>(spare_slots(node)));
    inner.cut_bottom(socket_gap);
    const float each = (strip.w + socket_gap) / static_cast<float>(sockets.size());
    for (Socket& socket : sockets) {
      socket.rect = strip.cut_left(each);
      socket.rect.w -= socket_gap;
    }
  } else {
    for (Socket& socket : sockets) {
      const bool is_back = socket.link->is_back;
      socket.rect =
          is_back ? inner.cut_left(socket_width(scale)) : inner.cut_right(socket_width(scale));
      is_back ? inner.cut_left(socket_gap) : inner.cut_right(socket_gap);
    }
  }
  for (const auto& [link, box] : sockets) {
    const Value field = leaf_in(node.value, link->leaf);
    const std::uint64_t identity = blend(~node.identity(), link->leaf.field.offset);
    const bool is_null =
        link->is_many ? node.is_expanded && std::ranges::count(node.edges, link, &Edge::link) == 0
                      : target_of(viewing_.world, field).address == 0;
    easel.cell(box, field, {link->leaf.role, identity, scale, false, node.is_freed}, "")
        .tip(cat(link->leaf.name, ": ", is_null ? "null" : viewing_.text_of(field, 40)));
    if (!node.is_freed) easel.pointer_sign(box, is_null, identity, Role::muted);
  }
  if (label_characters_ > 0) {
    const bool is_all = node.kind->data.empty();
    const Rect room = inner.cut_left(is_all ? inner.w : cell_width(label_characters_, scale) - 4);
    easel.canvas.box(room)
        .mono()
        .strong()
        .label(is_mixed_ ? escaped(node.value.type->name, label_characters_) : label,
               font_at(scale))
        .id(words_id, node.identity());
  }
  draw_data(easel, node, inner, scale);
  easel.place(node.value.address, node.value.type->size, rect);
  return sockets;
}

std::vector<Leaf> NodeLook::key() const {
  if (is_mixed_) return {};
  std::vector<Leaf> key = faces_.begin()->second.data;
  for (const Link& link : first_kind_->links) {
    if (links_ == Links::beside || (links_ == Links::beneath && !link.is_back))
      key.push_back(link.leaf);
  }
  return key;
}

std::optional<Rect> socket_of(const std::vector<NodeLook::Socket>& sockets, const Edge& edge) {
  const auto found = std::ranges::find(sockets, edge.link, &NodeLook::Socket::link);
  return found == sockets.end() ? std::nullopt : std::optional(found->rect);
}

std::uint64_t identity_of_edge(const Node& node, const Edge& edge) {
  return blend(node.identity(), edge.link->leaf.field.offset * 1024ULL + edge.slot);
}

void defer_edge(Easel& easel, const NodeScene& scene, const Node& node, const Edge& edge,
                Rect from) {
  easel.pointers.push_back(
      {.from = from,
       .target = edge.to != no_node ? scene.graph.nodes[edge.to].value
                                    : Value{node.value.type, edge.target},
       .identity = identity_of_edge(node, edge),
       .mark = scene.viewing.marks.at(edge.pointer.address, edge.pointer.type->size),
       .source = &scene.exhibit});
}

}  // namespace cachewalk::picture
