// A mesh in the scene.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

#include <tandem/formats/open.hpp>

#include "file_type.hpp"

namespace tandem::viewer {
namespace {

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
  MeshFile(const FileContext& context, std::shared_ptr<const formats::TriangleMesh> mesh)
      : SceneFile(context),
        mesh_(std::move(mesh)),
        shown_(parameters),
        positions_(uploaded("positions", mesh_->positions)),
        normals_(uploaded("normals", mesh_->normals)),
        indices_(uploaded("indices", mesh_->indices)),
        colors_(uploaded("colors", mesh_->colors)) {}

  FileFacts facts() const override {
    return {.size = fmt::format("{} triangle{}", count_text(mesh_->triangle_count()),
                                mesh_->triangle_count() == 1 ? "" : "s"),
            .unit = has_extension({".gltf", ".glb"}) ? "m" : "",
            .notes = mesh_->notes};
  }

  Bounds bounds() const override { return {mesh_->bounds.min, mesh_->bounds.max}; }

  // glTF says that y is up, and the programs that write OBJ mostly do the same.
  UpAxis up() const override {
    return shown_.up == 1 || (shown_.up == 0 && has_extension({".gltf", ".glb", ".obj"})) ? UpAxis::y
                                                                                          : UpAxis::z;
  }

  void draw(Stage& stage) override {
    Mesh view{.positions = *positions_, .indices = *indices_};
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
    return Reading{pick.position, fmt::format("x {:.7g}   y {:.7g}   z {:.7g}   triangle {}", pick.position.x,
                                              pick.position.y, pick.position.z, pick.index.value_or(0))};
  }

 private:
  template <class T>
  std::optional<SharedBuffer<T>> uploaded(const std::string& what, const std::vector<T>& elements) const {
    if (elements.empty()) return std::nullopt;
    const SharedBuffer<T> buffer = app.shared_buffer<T>(view_options(what).name, elements.size());
    buffer.write(elements);
    return buffer;
  }

  bool has_extension(std::initializer_list<std::string_view> extensions) const {
    std::string own = path().extension().string();
    std::ranges::transform(own, own.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return std::ranges::count(extensions, own) != 0;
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
  MeshParameters shown_;
  std::optional<SharedBuffer<glm::vec3>> positions_;
  std::optional<SharedBuffer<glm::vec3>> normals_;
  std::optional<SharedBuffer<std::uint32_t>> indices_;
  std::optional<SharedBuffer<std::uint32_t>> colors_;
  float colors_opacity_ = 1.0f;
};

FileMaker read_mesh(const FileRequest& request) {
  return [mesh = std::make_shared<const formats::TriangleMesh>(formats::open_mesh(request.path))](
             const FileContext& context) { return std::make_unique<MeshFile>(context, mesh); };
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
  static const FileType type{.kind = FileKind::mesh,
                             .declare = [](ParameterGroup& group) { const MeshParameters declared(group); },
                             .read = read_mesh,
                             .describe = describe_mesh};
  return type;
}

}  // namespace tandem::viewer
