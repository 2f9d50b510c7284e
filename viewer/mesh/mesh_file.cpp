// A mesh in the scene.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <fstream>
#include <utility>

#include <nlohmann/json.hpp>

#include <tandem/formats/open.hpp>
#include <tandem/io/length_unit.hpp>

#include "file_type.hpp"

namespace tandem::viewer {
namespace {

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  return extension;
}

/// Of the formats of meshes, only glTF has a unit, which is the metre, and an up axis, which is y.
bool is_gltf(const std::filesystem::path& path) {
  return extension_of(path) == ".gltf" || extension_of(path) == ".glb";
}

struct MeshParameters {
  explicit MeshParameters(ParameterGroup& group)
      : tint(group.color("tint", Color::hex(0xC9CDD6),
                         {.help = "The colour of a mesh that has none of its own."})),
        own_colors(group.checkbox("own_colors", true,
                                  {.help = "Whether a mesh has the colours in its file, or the tint."})),
        smooth(group.checkbox(
            "smooth", true,
            {.help = "Whether a mesh is lit by the normals in its file, or shows flat triangles."})),
        up(group.choice("up", {"automatic", "y", "z"})) {}

  Parameter<Color> tint;
  Parameter<bool> own_colors;
  Parameter<bool> smooth;
  Parameter<int> up;
};

class MeshFile final : public SceneFile {
 public:
  MeshFile(const FileContext& context, std::shared_ptr<const formats::TriangleMesh> mesh,
           double per_world_unit)
      : SceneFile(context),
        mesh_(std::move(mesh)),
        per_world_unit_(per_world_unit),
        shown_(parameters),
        positions_(uploaded_positions()),
        normals_(uploaded("normals", mesh_->normals)),
        indices_(uploaded("indices", mesh_->indices)),
        colors_(uploaded("colors", mesh_->colors)) {}

  FileFacts facts() const override {
    return {.size = fmt::format("{} triangle{}", count_text(mesh_->triangle_count()),
                                mesh_->triangle_count() == 1 ? "" : "s"),
            .unit = is_gltf(path()) ? "m" : "",
            .per_world_unit = per_world_unit_,
            .notes = mesh_->notes};
  }

  Bounds bounds() const override { return {mesh_->bounds.min, mesh_->bounds.max}; }

  // The programs that write OBJ mostly have y up too.
  UpAxis up() const override {
    return shown_.up == 1 || (shown_.up == 0 && (is_gltf(path()) || extension_of(path()) == ".obj"))
               ? UpAxis::y
               : UpAxis::z;
  }

  void draw(Stage& stage) override {
    Mesh view{.positions = positions_, .indices = *indices_};
    if (normals_ && shown_.smooth) view.normals = *normals_;
    if (colors_ && shown_.own_colors) {
      fade_colors();
      view.color = *colors_;
    } else {
      Color tint = shown_.tint;
      tint.alpha *= opacity;
      view.color = tint;
    }
    stage.main.draw(view, view_options("mesh"));
  }

  void draw_panel() override {
    if (colors_) parameters.draw({"own_colors"});
    if (!colors_ || !shown_.own_colors) parameters.draw({"tint"});
    if (normals_) parameters.draw({"smooth"});
    parameters.draw({"up"});
  }

  std::optional<Reading> read(const Pick& pick) const override {
    const glm::dvec3 in_file = pick.position * per_world_unit_;
    const int digits = mesh_->origin == glm::dvec3(0) ? 7 : 10;
    return Reading{pick.position,
                   fmt::format("x {1:.{0}g}   y {2:.{0}g}   z {3:.{0}g}   triangle {4}", digits, in_file.x,
                               in_file.y, in_file.z, pick.index.value_or(0))};
  }

 private:
  template <class T>
  std::optional<SharedBuffer<T>> uploaded(const std::string& what, const std::vector<T>& elements) const {
    if (elements.empty()) return std::nullopt;
    SharedBuffer<T> buffer = app.shared_buffer<T>(view_options(what).name, elements.size());
    buffer.write(elements);
    return buffer;
  }

  /// A mesh that is far from zero is drawn from doubles.
  Array uploaded_positions() const {
    if (mesh_->origin == glm::dvec3(0)) return uploaded("positions", mesh_->positions).value();
    std::vector<glm::dvec3> placed(mesh_->positions.begin(), mesh_->positions.end());
    for (glm::dvec3& position : placed) position += mesh_->origin;
    return uploaded("positions", placed).value();
  }

  /// An array of colours has no opacity besides its alphas.
  void fade_colors() {
    if (std::exchange(colors_opacity_, opacity.value()) == opacity) return;
    std::vector<std::uint32_t> faded = mesh_->colors;
    for (std::uint32_t& color : faded)
      color = (color & 0xFFFFFFU) |
              static_cast<std::uint32_t>(std::lround(static_cast<float>(color >> 24) * opacity)) << 24;
    colors_->write(faded);
  }

  std::shared_ptr<const formats::TriangleMesh> mesh_;
  double per_world_unit_;
  MeshParameters shown_;
  Array positions_;
  std::optional<SharedBuffer<glm::vec3>> normals_;
  std::optional<SharedBuffer<std::uint32_t>> indices_;
  std::optional<SharedBuffer<std::uint32_t>> colors_;
  float colors_opacity_ = 1.0f;
};

/// 3D Slicer says in a model's header if x and y point to the patient's left and back. Scans are drawn with
/// them pointing right and forward.
void turn_to_patient(const std::filesystem::path& path, formats::TriangleMesh& mesh) {
  std::string header(256, '\0');
  std::ifstream(path, std::ios::binary).read(header.data(), std::ssize(header));
  if (header.find("SPACE=LPS") == std::string::npos) return;
  const glm::dvec3 turn(-1, -1, 1);
  for (glm::vec3& position : mesh.positions) position *= turn;
  for (glm::vec3& normal : mesh.normals) normal *= turn;
  mesh.origin *= turn;
  const PointBounds before = std::exchange(mesh.bounds, {});
  for (const glm::dvec3 corner : {before.min, before.max}) mesh.bounds.include(corner * turn);
  mesh.notes.emplace_back("The file is in LPS coordinates. It is drawn in RAS, as scans are.");
}

FileMaker read_mesh(const FileRequest& request) {
  const auto mesh = std::make_shared<formats::TriangleMesh>(formats::open_mesh(request.path));
  turn_to_patient(request.path, *mesh);
  const double per_world_unit = is_gltf(request.path) && !request.scene_unit.name.empty()
                                    ? metres_in_unit(request.scene_unit.name).value_or(1.0)
                                    : 1.0;
  for (glm::vec3& position : mesh->positions) position = glm::dvec3(position) / per_world_unit;
  mesh->bounds = {mesh->bounds.min / per_world_unit, mesh->bounds.max / per_world_unit};
  return [mesh, per_world_unit](const FileContext& context) {
    return std::make_unique<MeshFile>(context, mesh, per_world_unit);
  };
}

nlohmann::ordered_json describe_mesh(const FileRequest& request, bool /*is_narrow*/) {
  const formats::TriangleMesh mesh = formats::open_mesh(request.path);
  print_notes(mesh.notes);
  return {{"triangles", mesh.triangle_count()},
          {"min", json_of(mesh.bounds.min)},
          {"max", json_of(mesh.bounds.max)}};
}

}  // namespace

const FileType& mesh_type() {
  static const FileType type{
      .kind = FileKind::mesh,
      .declare = [](ParameterGroup& group, bool /*is_narrow*/) { const MeshParameters declared(group); },
      .read = read_mesh,
      .describe = describe_mesh};
  return type;
}

}  // namespace tandem::viewer
