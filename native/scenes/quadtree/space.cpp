// The space that the tree divides: its cells, its items, and the range or camera of the last query.
#include "draw/labels.hpp"
#include "draw/sprites.hpp"
#include "scenes/quadtree/solids.hpp"

namespace cachewalk::tree_scene {
namespace {

// Up to the first number items are shapes of their own, up to the second sprites, and beyond it
// the texels of a map of their density.
constexpr std::size_t most_shapes = 500;
constexpr std::size_t most_sprites = 8000;
constexpr float least_named_height = 150;  // of a picture with words on it

class Space {
 public:
  Space(Canvas& canvas, Rect frame, const TreeView& tree)
      : canvas_(canvas),
        frame_(frame),
        tree_(tree),
        projection_(tree, canvas.view(), frame),
        flat_(tree.dimensions == 2),
        named_(frame.h > least_named_height),
        labels_(canvas, frame) {}

  void draw(std::uint32_t pinned) {
    canvas_.clip(frame_);
    draw_ground();
    draw_cells();
    for (const SeenItem& item : tree_.items) {
      if (meet(projection_.to_pane(item.shape), frame_)) visible_.push_back(&item);
    }
    if (visible_.size() > most_sprites) draw_density();
    if (tree_.search->ran) tree_.search->culls ? draw_frustum() : draw_range();
    if (pinned != no_index) box(tree_.nodes[pinned].cell, {Role::ink, 2, 1, spotlight, 1});
    if (tree_.current != no_index) {
      box(tree_.nodes[tree_.current].cell, {Role::accent, flat_ ? 2 : 1.5F});
    }
    draw_items();
    if (tree_.subject.id != no_index) draw_subject();
    if (visible_.size() <= 24 && named_) {
      for (const SeenItem* item : visible_) {
        if (item->id != tree_.subject.id) draw_name(item->shape, item->id, Role::muted);
      }
    }
    if (tree_.search->ran) draw_handles();
    canvas_.unclip();
  }

 private:
  Shape box(const Box& box, const Pen& pen) {
    return draw_box(canvas_, projection_, tree_.dimensions, box, pen);
  }

  void draw_ground() {
    const Box& world = tree_.world();
    box(world, {Role::muted, 1, 0.8F, cell_tint, ~0ULL})
        .fill(Role::surface, flat_ ? 0.5F : 0.4F)
        .picks(space);
    if (flat_) return;
    Box floor = world;
    floor.max[2] = floor.min[2];
    box(floor, {Role::muted, 1, 0, cell_tint, ~1ULL}).fill(Role::muted, 0.12F).picks(space);
    for (int axis = 0; axis < 3 && named_; ++axis) {
      const Vector3 end = corner_of(world, 1 << axis);
      const Point at = projection_.to_pane(moved(end, moved(end, corner_of(world, 0), -1), 0.05));
      place_text({at.x - 4, at.y}, std::string_view("xyz").substr(axis, 1), Role::muted);
    }
  }

  void draw_cells() {
    const bool few = tree_.nodes.size() <= 600;
    const float least = flat_ ? 7 : frame_.h / (few ? 5.0F : 3.0F);
    // Among many cells, or in 3D, the lines of those that a query passed over would hide the rest.
    const bool opened_only =
        tree_.search->fresh &&
        (!flat_ || (!few && canvas_.view().zoom < 4 && canvas_.shows_details()));
    for (const SeenNode& node : tree_.nodes) {
      const Rect rect = projection_.to_pane(node.cell);
      if (rect.w < (flat_ ? 1 : 5) || !meet(rect, frame_)) continue;
      const Pen none{Role::none, 1, 0, cell_tint, node.path};
      const auto link = [&](Shape shape) {
        shape.at_bytes(node.place, tree_.node_bytes).picks(space);
        if (few) shape.tip(node_tip(tree_, node));
      };
      if (node.verdict == Verdict::accepted) {
        const Pen edge{Role::good, 1, flat_ || rect.w < 14 ? 0 : 0.6F, cell_tint, node.path};
        link(box(node.cell, edge).fill(Role::good, flat_ ? 0.2F : 0.12F));
      } else if (node.verdict == Verdict::rejected && flat_) {
        link(box(node.cell, none).fill(Role::muted, 0.3F).hatched());
      } else if (node.verdict == Verdict::opened && node.children == 0) {
        if (flat_) link(box(node.cell, none).fill(Role::field3, 0.12F));
      } else if (node.children == 0 && flat_ && few) {
        link(box(node.cell, none).fill(Role::surface, 0.02F));
      }
      if (node.children == 0 || rect.w < least) continue;
      if (!opened_only || node.verdict == Verdict::opened) draw_dividers(node);
    }
  }

  // In 2D a cross. In 3D, the three planes' traces on each face and through the middle.
  void draw_dividers(const SeenNode& node) {
    const float fade = static_cast<float>(node.depth) * 0.09F;
    const bool idle = node.verdict == Verdict::rejected || node.verdict == Verdict::passed;
    const float alpha = flat_ ? std::max(0.22F, 0.8F - fade) : std::max(0.14F, 0.32F - fade);
    const Pen pen{Role::muted, 1, idle ? alpha * 0.55F : alpha, divider, node.path};
    const auto at = [&node](int axis, int third) {
      return third == 1   ? node.cell.middle(axis)
             : third == 0 ? node.cell.min[axis]
                          : node.cell.max[axis];
    };
    for (int along = 0; along < tree_.dimensions; ++along) {
      const int one = (along + 1) % 3;
      const int other = (along + 2) % 3;
      for (int line = 0; line < 9; ++line) {
        if (line != 4 && (flat_ || line % 2 == 0)) continue;
        Vector3 from{};
        from[one] = at(one, line % 3);
        from[other] = at(other, line / 3);
        Vector3 to = from;
        from[along] = node.cell.min[along];
        to[along] = node.cell.max[along];
        pen.line(canvas_, projection_.to_pane(from), projection_.to_pane(to), along * 9 + line);
      }
    }
  }

  [[nodiscard]] float dot_radius(const Box& shape) const {
    const auto crowd = static_cast<float>(std::max<std::size_t>(visible_.size(), 1));
    const float radius = std::clamp(frame_.h * 0.085F / std::sqrt(crowd), 1.0F, 4.5F) + 0.3F;
    if (flat_) return radius;
    const double depth = projection_.depth_of(centre_of(shape)) / tree_.world().size(0);
    return radius * static_cast<float>(std::clamp(1 - depth * 0.45, 0.6, 1.4));
  }

  void draw_items() {
    std::size_t boxes = 0;
    std::vector<SpriteValues> sprites;
    std::vector<ByteRange> owners;
    for (const SeenItem* item : visible_) {
      const bool solid = !is_point(item->shape) && projection_.to_pane(item->shape).w >= 4 &&
                         boxes++ < (flat_ ? 4 : 1) * most_shapes;
      if (!solid && visible_.size() > most_shapes) {
        if (visible_.size() > most_sprites) continue;
        sprites.push_back(sprite_of(*item));
        if (!canvas_.pointed().empty())
          owners.push_back({address_of(item->place), tree_.item_bytes});
        continue;
      }
      const Role role = role_of(item->fate);
      const float radius = dot_radius(item->shape) + (item->fate >= Fate::tested ? 0.5F : 0);
      const Pen pen{role, 1, item->fate == Fate::untested ? 0.6F : 1, item_mark, item->id};
      Shape shape =
          solid ? box(item->shape, pen).fill(role, item->fate == Fate::tested ? 0.05F : 0.25F)
                : paint_item(canvas_.circle(projection_.to_pane(centre_of(item->shape)), radius),
                             item->fate)
                      .id(item_mark, std::uint64_t{item->id} * 64);
      link_item(shape, tree_, *item);
    }
    if (sprites.empty()) return;
    canvas_.population(gather_sprites(canvas_, sprites), Role::muted);
    std::ranges::copy(owners, canvas_.owners().begin());
  }

  [[nodiscard]] SpriteValues sprite_of(const SeenItem& item) const {
    return {projection_.to_pane(centre_of(item.shape)), 2 * dot_radius(item.shape),
            item.fate == Fate::untested ? 0.5F : 0.85F,
            static_cast<float>(role_of(item.fate)) - static_cast<float>(Role::muted)};
  }

  void draw_density() {
    constexpr float texel = 1.5F;
    const auto columns = static_cast<std::uint32_t>(frame_.w / texel) + 1;
    const auto rows = static_cast<std::uint32_t>(frame_.h / texel) + 1;
    const Rect rect{frame_.x, frame_.y, static_cast<float>(columns) * texel,
                    static_cast<float>(rows) * texel};
    const std::span<Texel> texels = canvas_.raster(rect, columns, rows);
    // Each item covers a share of what is still clear, and less the more of them there are.
    const std::size_t share =
        std::clamp<std::size_t>(40 * texels.size() / visible_.size(), 16, 130);
    for (const SeenItem* item : visible_) {
      const Point at = projection_.to_pane(centre_of(item->shape));
      if (!frame_.contains(at)) continue;
      const auto row = std::min(rows - 1, static_cast<std::uint32_t>((at.y - rect.y) / texel));
      const auto column =
          std::min(columns - 1, static_cast<std::uint32_t>((at.x - rect.x) / texel));
      Texel& spot = texels[row * columns + column];
      if (spot.role == Role::none || spot.role == Role::muted) spot.role = role_of(item->fate);
      spot.alpha += static_cast<std::uint8_t>((255 - spot.alpha) * share / 256);
    }
  }

  void draw_subject() {
    const Box& shape = tree_.subject.shape;
    if (is_point(shape)) {
      const Point at = projection_.to_pane(centre_of(shape));
      const float radius = std::max(2.5F, dot_radius(shape));
      const auto stored = [this](const SeenItem* item) { return item->id == tree_.subject.id; };
      if (!tree_.subject.leaving && std::ranges::none_of(visible_, stored)) {
        canvas_.circle(at, radius)
            .fill(Role::accent)
            .id(item_mark, std::uint64_t{tree_.subject.id} * 64);
      }
      canvas_.circle(at, radius + 4).current().id(spotlight, 1000);
    } else {
      box(shape, {Role::accent, 2, 1, spotlight, 2});
    }
    draw_name(shape, tree_.subject.id, Role::accent);
  }

  // Beside a point or in a box's corner, unless another name is there.
  void draw_name(const Box& shape, std::uint32_t id, Role ink) {
    const Rect rect = projection_.to_pane(shape);
    const std::string name = name_of(tree_, id);
    const float width = std::min(text_width(name, 11), frame_.w / 2);
    if (flat_ && rect.w > width + 8 && rect.h > 16 &&
        place_text({rect.x + 4, rect.y + 9}, name, ink))
      return;
    const float gap = ink == Role::accent ? 11 : 7;
    if (place_text({rect.right() + gap, rect.y - 4}, name, ink)) return;
    place_text({rect.x - gap - width, rect.y + 6}, name, ink);
  }

  bool place_text(Point at, std::string_view text, Role ink) {
    return labels_.write(
        at, text,
        {.size = 11, .ink = ink, .strong = ink == Role::accent, .most_width = frame_.w / 2});
  }

  [[nodiscard]] Pen region_pen() const {
    return {Role::field2, 1.6F, tree_.search->fresh ? 1 : 0.45F, region_part};
  }

  void draw_range() {
    box(shown_range(tree_), region_pen()).fill(Role::field2, 0.05F).picks(space);
  }

  void draw_frustum() {
    Camera camera = tree_.search->camera;
    camera.far = std::min(camera.far, 1e5 / projection_.scale);
    std::vector<Point> corners;
    for (int i = 0; i < (flat_ ? 2 : 4); ++i) {
      const double up = flat_ ? 0 : i < 2 ? -1 : 1;
      corners.push_back(projection_.to_pane(camera.on_far_plane(i == 0 || i == 3 ? -1 : 1, up)));
    }
    const Pen pen = region_pen();
    const Point apex = projection_.to_pane(camera.eye);
    const std::size_t sides = corners.size();
    if (!flat_) canvas_.polygon(corners).fill(Role::field2, 0.07F).id(region_part, 62).picks(space);
    corners.push_back(apex);
    draw_silhouette(canvas_, corners).fill(Role::field2, 0.05F).id(region_part, 63).picks(space);
    for (std::size_t i = 0; i < sides; ++i) {
      pen.line(canvas_, apex, corners[i], 30 + i);
      if (!flat_ || i == 0) pen.line(canvas_, corners[i], corners[(i + 1) % sides], 40 + i);
    }
    if (flat_) return;
    const Point foot =
        projection_.to_pane(Vector3{camera.eye[0], camera.eye[1], tree_.world().min[2]});
    if (frame_.contains(apex))
      Pen{Role::field2, 1, 0.6F, region_part}.line(canvas_, apex, foot, 50).dashed();
  }

  // A handle that would be out of sight waits at the edge. A still picture keeps only the eye,
  // which shows where the camera stands.
  Shape handle(const Vector3& place, Handle which, float radius, const char* tip) {
    const Rect reach = frame_.inset(radius + 1);
    const Point at = projection_.to_pane(place);
    const Point held{std::max(reach.x, std::min(at.x, reach.right())),
                     std::max(reach.y, std::min(at.y, reach.bottom()))};
    canvas_.circle(held, radius + 7)
        .fill(Role::field2, 0.1F)
        .id(region_part, 200 + which)
        .grabs(which)
        .tip(tip)
        .control();
    Shape knob = canvas_.circle(held, radius).fill(Role::paper).stroke(Role::field2, 2);
    knob.id(region_part, 100 + which).grabs(which).tip(tip);
    return which == eye ? knob : knob.control();
  }

  void draw_handles() {
    const float size = named_ ? 5 : 3.5F;
    if (tree_.search->culls) {
      const Camera& camera = tree_.search->camera;
      handle(camera.on_far_plane(1, 0), lens_edge, size - 1, "Drag to widen the view").radius(1);
      handle(camera.on_far_plane(0, 0), aim, size, "Drag to turn the camera");
      handle(camera.eye, eye, size + 1.5F, "Drag to move the camera").fill(Role::field2);
      const Point at = projection_.to_pane(camera.eye);
      const Point ahead = projection_.to_pane(camera.on_far_plane(0, 0));
      const bool sideways = std::fabs(ahead.x - at.x) > std::fabs(ahead.y - at.y);
      const Point beside{at.x + (ahead.x < at.x ? 14.0F : -55.0F), at.y};
      const Point behind{at.x - 20, at.y + (ahead.y < at.y ? 19.0F : -19.0F)};
      if (named_) place_text(sideways ? beside : behind, "camera", Role::field2);
      return;
    }
    const Box range = shown_range(tree_);
    handle(corner_of(range, 0), range_low, size - 1, "Drag to resize the range").radius(1);
    handle(corner_of(range, 7), range_high, size - 1, "Drag to resize the range").radius(1);
    if (projection_.to_pane(range).w > 24)
      handle(centre_of(range), range_middle, size, "Drag to move the range");
  }

  Canvas& canvas_;
  Rect frame_;
  const TreeView& tree_;
  Projection projection_;
  bool flat_;
  bool named_;
  Labels labels_;
  std::vector<const SeenItem*> visible_;
};

}  // namespace

void draw_space(Canvas& canvas, Rect frame, const TreeView& tree, std::uint32_t pinned) {
  Space(canvas, frame, tree).draw(pinned);
}

}  // namespace cachewalk::tree_scene
