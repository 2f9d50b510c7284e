// The fields of each view.

#include "fields.hpp"

namespace tandem::python {

void describe(const Fields& fields, WorldPlane& plane) {
  fields("point", plane.point)("normal", plane.normal);
}

namespace {

using LentGl = Lent<GlScope>;

Grid grid_of(const Fields& fields, const char* layout) {
  Grid grid;
  fields("spacing", grid.spacing)("origin", grid.origin).cells("values", grid.values, grid.size, layout);
  return grid;
}

Grid flow_of(const Fields& fields) {
  const nb::object grid = fields.resolve("data", "grid");
  return grid_of(fields.of(grid), "flow");
}

VoxelSource voxels_of(const Fields& fields) {
  const nb::object data = fields.resolve("data", "voxels");
  if (nb::isinstance<Owned<Scan>>(data)) return *nb::cast<const Owned<Scan>&>(data);
  return grid_of(fields.of(data), "3d");
}

Points read_points(const Fields& f) {
  Points v;
  f("positions", v.positions)("count", v.count)("radius", v.radius)("color", v.color)("style", v.style);
  f("brightness", v.brightness).array("radii", v.radii, "values", "numbers");
  return v;
}

Lines read_lines(const Fields& f) {
  Lines v;
  f("positions", v.positions)("count", v.count)("strip_length", v.strip_length)("width", v.width)("color",
                                                                                                  v.color);
  f.array("indices", v.indices, "indices", "numbers");
  f.array("offsets", v.offsets, "indices", "numbers");
  return v;
}

Mesh read_mesh(const Fields& f) {
  Mesh v;
  f("positions", v.positions)("normals", v.normals)("count", v.count)("color", v.color);
  f.array("indices", v.indices, "indices", "numbers");
  return v;
}

Arrows read_arrows(const Fields& f) {
  Arrows v;
  f("positions", v.positions)("vectors", v.vectors)("count", v.count)("scale", v.scale);
  f("thickness", v.thickness)("color", v.color);
  return v;
}

Field read_field(const Fields& f) {
  Field v;
  f.cells("values", v.values, v.size, "2d");
  f.cells("colors", v.colors, v.size, "2d", "colors");
  f("interpolate", v.interpolate)("origin", v.origin)("x_step", v.x_step)("y_step", v.y_step);
  describe_mapping(f("minify", v.minify)("opacity", v.opacity), v);
  return v;
}

Exposure read_exposure(const Fields& f) {
  Exposure v;
  f("stops", v.stops)("tone_map", v.tone_map).cells("light", v.light, v.size, "2d");
  return v;
}

Volume read_volume(const Fields& f) {
  Volume v{.data = voxels_of(f)};
  f("mode", v.mode)("opacity", v.opacity)("transfer", v.transfer)("density", v.density)("level", v.level);
  f("shading", v.shading)("clip", v.clip)("color", v.color)("surface_opacity", v.surface_opacity);
  describe_mapping(f("additive", v.additive), v);
  return v;
}

Slice read_slice(const Fields& f) {
  Slice v{.data = voxels_of(f)};
  f("normal", v.normal)("position", v.position)("interpolate", v.interpolate)("clip", v.clip)("minify",
                                                                                              v.minify);
  describe_mapping(f("opacity", v.opacity)("additive", v.additive)("plane", v.plane), v);
  return v;
}

Cloud read_cloud(const Fields& f) {
  const nb::object points = f.resolve("points", "cloud");
  Cloud v{.points = *nb::cast<const Owned<PointCloud>&>(points)};
  std::vector<std::uint8_t> hidden_classes;
  std::optional<Bounds> box;
  f("color", v.color)("point_size", v.point_size)("eye_dome", v.eye_dome)("opacity", v.opacity);
  describe_mapping(f("hidden_classes", hidden_classes)("box", box), v);
  for (const std::uint8_t hidden : hidden_classes) v.filter.hidden_classes.set(hidden);
  if (box) v.filter.box = PointBounds{box->min, box->max};
  return v;
}

Streamlines read_streamlines(const Fields& f) {
  Streamlines v{.data = flow_of(f)};
  f("seeds", v.seeds)("seed_count", v.seed_count)("length", v.length)("direction", v.direction);
  f("width", v.width)("color", v.color);
  return v;
}

GridArrows read_grid_arrows(const Fields& f) {
  GridArrows v{.data = flow_of(f)};
  f("stride", v.stride)("scale", v.scale)("thickness", v.thickness)("color", v.color);
  return v;
}

AmbientOcclusion read_occlusion(const Fields& f) {
  AmbientOcclusion v;
  f("strength", v.strength)("reach", v.reach);
  return v;
}

Axes read_axes(const Fields& f) {
  Axes v;
  f("bounds", v.bounds)("x", v.x)("y", v.y)("z", v.z)("grid", v.grid);
  f("x_ticks", v.x_ticks)("y_ticks", v.y_ticks)("z_ticks", v.z_ticks);
  return v;
}

Triad read_triad(const Fields& f) {
  Triad v;
  f("corner", v.corner)("length", v.length)("x", v.x)("y", v.y)("z", v.z);
  return v;
}

ScaleBar read_scale_bar(const Fields& f) {
  ScaleBar v;
  f("unit", v.unit)("per_world_unit", v.per_world_unit)("length", v.length)("corner", v.corner)("color",
                                                                                                v.color);
  return v;
}

Label read_label(const Fields& f) {
  Label v;
  f("text", v.text)("position", v.position)("color", v.color);
  return v;
}

Marker read_marker(const Fields& f) {
  Marker v;
  f("position", v.position)("color", v.color)("size", v.size);
  return v;
}

Segment read_segment(const Fields& f) {
  Segment v;
  f("start", v.from)("end", v.to)("color", v.color)("width", v.width);
  return v;
}

Shaded read_shaded(const Fields& f) {
  Shaded v;
  f("shader", v.shader)("primitive", v.primitive)("count", v.count)("instances", v.instances);
  f("attributes", v.attributes)("buffers", v.buffers)("textures", v.textures)("uniforms", v.uniforms);
  f("blend", v.blend)("bounds", v.bounds)("depth_write", v.depth_write)("cull", v.cull);
  return v;
}

Glyphs read_glyphs(const Fields& f) {
  Glyphs v;
  f("shader", v.shader)("primitive", v.primitive)("vertices", v.vertices)("positions", v.positions);
  f("attributes", v.attributes)("count", v.count)("color", v.color)("uniforms", v.uniforms)("reach", v.reach);
  return v;
}

GlCalls read_gl_calls(const Fields& f) {
  GlCalls v;
  f("bounds", v.bounds)("blend", v.blend);
  v.draw = [draw = keep(f.get("draw"))](GlScope& gl, const Projection& projection) {
    call_python([&] { LentGl::call(draw.get(), gl, nb::cast(projection, nb::rv_policy::copy)); });
  };
  return v;
}

using DrawView = void (*)(Viewport&, const Fields&, const DrawOptions&);

template <auto Read>
void read_and_draw(Viewport& viewport, const Fields& fields, const DrawOptions& options) {
  auto view = Read(fields);
  const GilRelease released;
  const auto drawn = std::move(view);
  viewport.draw(drawn, options);
}

}  // namespace

void draw_view(Viewport& viewport, std::string_view kind, nb::handle view, nb::handle arrays,
               const DrawOptions& options) {
  static const Names<DrawView> views{{"Points", read_and_draw<read_points>},
                                     {"Lines", read_and_draw<read_lines>},
                                     {"Mesh", read_and_draw<read_mesh>},
                                     {"Arrows", read_and_draw<read_arrows>},
                                     {"Field", read_and_draw<read_field>},
                                     {"Exposure", read_and_draw<read_exposure>},
                                     {"Volume", read_and_draw<read_volume>},
                                     {"Slice", read_and_draw<read_slice>},
                                     {"Cloud", read_and_draw<read_cloud>},
                                     {"Streamlines", read_and_draw<read_streamlines>},
                                     {"GridArrows", read_and_draw<read_grid_arrows>},
                                     {"AmbientOcclusion", read_and_draw<read_occlusion>},
                                     {"Axes", read_and_draw<read_axes>},
                                     {"Triad", read_and_draw<read_triad>},
                                     {"ScaleBar", read_and_draw<read_scale_bar>},
                                     {"Label", read_and_draw<read_label>},
                                     {"Marker", read_and_draw<read_marker>},
                                     {"Segment", read_and_draw<read_segment>},
                                     {"Shaded", read_and_draw<read_shaded>},
                                     {"Glyphs", read_and_draw<read_glyphs>},
                                     {"GlCalls", read_and_draw<read_gl_calls>}};
  find_named(views, kind)(viewport, Fields(view, arrays), options);
}

}  // namespace tandem::python
