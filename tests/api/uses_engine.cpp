#include <tandem/engine/app.hpp>
#include <tandem/engine/array.hpp>
#include <tandem/engine/camera.hpp>
#include <tandem/engine/color.hpp>
#include <tandem/engine/frame.hpp>
#include <tandem/engine/geometry.hpp>
#include <tandem/engine/input.hpp>
#include <tandem/engine/options.hpp>
#include <tandem/engine/parameter.hpp>
#include <tandem/engine/point_cloud.hpp>
#include <tandem/engine/run.hpp>
#include <tandem/engine/shader.hpp>
#include <tandem/engine/transfer_function.hpp>
#include <tandem/engine/views.hpp>
#include <tandem/engine/volume.hpp>
#include <tandem/tandem.hpp>

#include "usage.hpp"

namespace tandem::usage {

void apps(int argc, char** argv) {
  const AppInfo info{.name = "name",
                     .summary = "text",
                     .arguments = {AppArgument{.name = "--flag", .help = "text", .value = "N"}}};
  are<int>(run("name", argc, argv, [](App&) {}), run(info, argc, argv, [](App&) {}));

  App app(AppOptions{
      .name = "name",
      .headless = true,
      .frames = 1,
      .size = glm::ivec2(1),
      .scale = 1.0f,
      .vsync = false,
      .background = Color(),
      .screenshot = "a.png",
      .record = "a.mp4",
      .overlay = true,
      .fps = 30,
      .turntable = true,
      .report = "a.json",
      .trace = "a.trace",
      .bridge = BridgeOptions{},
      .parameters = {Assignment{.name = "name", .value = "1", .origin = "text", .is_optional = true}},
      .cameras = {{"", CameraSettings{.mode = CameraMode::flat,
                                      .target = glm::vec3(0),
                                      .distance = 1.0f,
                                      .yaw = 0.0f,
                                      .pitch = 0.0f,
                                      .field_of_view = 40.0f}}},
      .transfer_functions = {{"given", "shown"}},
      .arguments = {{"--flag", "1"}},
      .settings = "a.toml",
      .files = shipped_files(),
      .should_stop = [] { return false; }});
  gives<std::optional<std::string>>(app.argument("--flag"));
  are<bool>(app.options().is_interactive(), app.stop_requested());
  gives<Bridge>(app.bridge());
  gives<Device>(app.device());
  gives<Buffer<float>>(app.buffer<float>("name", 1, Source<float>()));
  gives<ChunkedBuffer<float>>(app.chunked_buffer<float>("name", 2, 1, ChunkSource<float>()));
  gives<Image<float>>(app.image<float>("name", {1, 1}, Source<float>()));
  gives<SharedBuffer<float>>(app.shared_buffer<float>("name", 1));
  gives<SharedTexture>(app.shared_texture("name", {{1, 1}, TexelFormat::r8}));
  are<Program>(app.program("a.cl"), app.program("a.cl", ProgramOptions{}));
  are<Shader>(Shader(), app.shader("a.glsl"), app.shader("a.vert", "a.frag"));
  are<Camera>(app.camera(), app.camera("name"));
  for (Frame& frame : app.frames()) gives<Viewport>(frame);
  gives<FrameRange>(app.frames());
  gives<Frame*>(app.next_frame());
  app.quit();
  app.close();
  app.close("failure");
}

void parameters(App& app) {
  const Parameter<float> slider = app.slider("name", 0.5f, 0.0f, 1.0f);
  are<Parameter<float>>(app.slider("name", 0.5, 0, 1));
  are<Parameter<int>>(app.slider("name", 1, 0, 2), app.choice("name", {"a", "b"}),
                      app.choice("name", {"a", "b"}, 1));
  are<Parameter<bool>>(app.checkbox("name"), app.checkbox("name", true), app.button("name"));
  gives<Paint>(app.color("name", Color()));
  const ByDevice by_device{.gpu = 2, .cpu = 1};
  are<std::size_t>(app.count("name", 1), app.count("name", by_device));
  are<Bytes>(app.size("name", mib), app.size("name", by_device));
  gives<float>(slider);
  gives<Arg>(slider);
  if (slider.changed()) slider.set(slider.value());
}

void frames(Frame& frame) {
  gives<std::uint64_t>(frame.index());
  gives<float>(frame.dt());
  frame.plot("name", frame.time());
  Viewport viewport = frame.viewport(ViewportOptions{
      .name = "name", .area = Area{.x = 0, .y = 0, .width = 1, .height = 1}, .camera = "name"});
  viewport.text("text");
  viewport.legend({LegendEntry{.text = "text", .color = Color()}});
  viewport.camera() = Camera();
  viewport.claim_drag();
  gives<glm::ivec2>(viewport.size());

  const Pointer pointer = viewport.pointer();
  are<glm::vec2>(pointer.pixel, pointer.motion);
  are<glm::vec3>(pointer.position, pointer.ray.origin, pointer.ray.direction);
  are<ButtonState>(pointer.left, pointer.right, pointer.middle, frame.key('a'), frame.key(Key::left));
  are<bool>(frame.advancing(), frame.was_refined(), pointer.active, pointer.left.down, pointer.left.pressed,
            pointer.left.released);
  using enum Key;
  are<Key>(right, up, down, enter, escape, backspace, page_up, page_down, shift, control, alt);

  const Pick pick = viewport.pick(pointer.pixel).value_or(viewport.pick().value());
  are<std::size_t>(pick.view, pick.index.value());
  are<float>(pointer.scroll);
  are<double>(pick.position.x, pick.value.value(), viewport.position_at(pointer.pixel).x);
  gives<glm::vec3>(pick.position);
}

void cameras() {
  are<CameraMode>(CameraMode::automatic, CameraMode::flat);
  are<UpAxis>(UpAxis::y);
  Camera camera{.mode = CameraMode::orbit,
                .up = UpAxis::z,
                .target = {0, 0, 0},
                .distance = 1,
                .yaw = 0,
                .pitch = 0,
                .field_of_view = 40,
                .fill = 1};
  camera.fit(Bounds{.min = {0, 0, 0}, .max = {1, 1, 1}}, 1.5f);
  const Projection projection(camera, Projection().size);
  gives<Ray>(projection.ray({0, 0}));
  gives<std::optional<glm::vec3>>(projection.project(projection.eye));
  gives<float>(projection.pixel_size(projection.eye));
  are<glm::mat4>(projection.view, projection.projection, projection.view_projection);
  are<bool>(projection.perspective, projection == Projection(), camera == Camera());
}

void colors() {
  using enum Colormap;
  are<Colormap>(viridis, magma, inferno, plasma, cividis, gray, coolwarm, icefire);
  const Color color{.red = 1, .green = 1, .blue = 1, .alpha = 1};
  are<bool>(is_diverging(gray), Color::hex(0xFF8800) == sample(gray, 0.5f));
  gives<glm::vec4>(color.linear());
  gives<std::uint32_t>(color.packed());
  are<std::span<const std::string_view>>(colormap_names(), transfer_preset_names());

  const TransferFunction function{.stops = {TransferStop{.value = 0, .color = color}}};
  using enum TransferPreset;
  are<TransferPreset>(automatic, tissue, bone, x_ray, fire, diverging);
  are<TransferFunction>(
      TransferFunction::from_colormap(gray, function.range()),
      TransferFunction::from_colormap(gray, ValueRange{.min = 0, .max = 1}, std::array{glm::vec2(0)}),
      TransferFunction::from_preset(bone, Histogram()), TransferFunction::parse(function.to_string()));
  gives<Color>(function.at(0));
}

struct Particle {
  glm::vec4 position;
  float heat;
};

void arrays(const SharedBuffer<glm::vec4>& shared, const Buffer<Particle>& structs,
            const Buffer<std::uint32_t>& counter) {
  const Array array = shared;
  gives<std::vector<Array>>({counter, ChunkedBuffer<double>(), Image<float>(), SharedTexture(),
                             component(shared, 3), member(structs, &Particle::heat)});
  if (array) are<std::size_t>(array.size(), array.name().size());
  gives<std::vector<Count>>({Count(), 1, counter});
  gives<std::vector<Paint>>(
      {Paint(), Color(), shared,
       ColorBy{.values = shared, .map = Colormap::gray, .range = ValueRange{}, .label = "text"}});
}

void views(Frame& frame, const Array& array, const Shader& shader) {
  are<PointStyle>(PointStyle::automatic, PointStyle::spheres, PointStyle::dots);
  frame.draw(Points{.positions = array,
                    .count = 1,
                    .radius = 1,
                    .radii = array,
                    .color = Color(),
                    .style = PointStyle::glow,
                    .brightness = 1});
  frame.draw(Lines{
      .positions = array, .indices = array, .count = 2, .strip_length = 2, .width = 1, .color = Color()});
  frame.draw(Mesh{.positions = array, .normals = array, .indices = array, .count = 3, .color = Color()});
  frame.draw(
      Arrows{.positions = array, .vectors = array, .count = 1, .scale = 1, .thickness = 1, .color = Color()});
  frame.draw(Field{.values = array,
                   .colors = array,
                   .size = {1, 1},
                   .map = Colormap::gray,
                   .range = ValueRange{},
                   .label = "text",
                   .interpolate = false,
                   .origin = {0, 0, 0},
                   .x_step = {1, 0, 0},
                   .y_step = {0, 1, 0},
                   .minify = Minify::maximum});
  frame.draw(Axes{.bounds = Bounds{}, .x = "x", .y = "y", .z = "z"});
  frame.draw(Label{.text = "text", .position = {0, 0, 0}, .color = Color()});

  using enum Primitive;
  are<Primitive>(points, lines, line_strip, triangles);
  gives<std::vector<Uniform>>(
      {1, 1U, 1.0f, glm::vec2(), glm::vec3(), glm::vec4(), glm::ivec2(), glm::ivec3(), glm::mat4(), Color()});
  frame.draw(Shaded{.shader = shader,
                    .primitive = triangle_strip,
                    .count = 4,
                    .instances = 1,
                    .attributes = {array},
                    .buffers = {array},
                    .textures = {array},
                    .uniforms = {{"name", 1}},
                    .blend = true,
                    .bounds = Bounds{}});
  frame.draw(GlCalls{.draw = [](GlScope&, const Projection&) {}, .bounds = Bounds{}});
}

void clouds(Frame& frame) {
  const PointCloud cloud(open_points("a.las"));
  gives<PointSurvey>(cloud.survey());
  gives<std::uint64_t>(cloud.size());
  gives<float>(cloud.progress());
  gives<std::string>(classification_name(cloud.nearest({0, 0, 0})->classification));
  using enum CloudColor;
  are<CloudColor>(automatic, rgb, height, intensity, classification);
  frame.draw(Cloud{.points = cloud, .color = rgb, .map = Colormap::gray, .point_size = 1, .eye_dome = 1});
}

void volumes(Frame& frame, const Array& array, const VolumeFile& file) {
  const Scan scan(file, PyramidOptions{});
  gives<VolumePyramid>(Scan(file).pyramid());
  gives<glm::dvec3>(scan.to_world({0, 0, 0}));
  gives<glm::ivec3>(scan.voxel_at({0, 0, 0}));
  const VoxelSource grid =
      Grid{.values = array, .size = {1, 1, 1}, .spacing = {1, 1, 1}, .origin = {0, 0, 0}};
  are<VolumeMode>(VolumeMode::blend, VolumeMode::maximum);
  frame.draw(Volume{.data = scan,
                    .mode = VolumeMode::surface,
                    .map = Colormap::gray,
                    .range = ValueRange{},
                    .opacity = {{0, 0}},
                    .transfer = TransferFunction(),
                    .density = 1,
                    .level = 1.0f,
                    .shading = 1,
                    .clip = Bounds{},
                    .label = "text"});
  frame.draw(Slice{.data = grid,
                   .normal = {0, 0, 1},
                   .position = 0.5f,
                   .map = Colormap::gray,
                   .range = ValueRange{},
                   .interpolate = false,
                   .clip = Bounds{},
                   .label = "text"});
}

}  // namespace tandem::usage
