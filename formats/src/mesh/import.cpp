// OBJ, PLY and glTF, through Assimp. It runs in isolation, so nothing that it returns is freed.

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/matrix_inverse.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/packing.hpp>

#include <tandem/core/detail/text.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>

#include "common/isolation.hpp"
#include "common/loaded_library.hpp"
#include "mesh/assimp_files.hpp"
#include "optional_readers.hpp"
#include "readers.hpp"

#define AI(name) TANDEM_SYMBOL(assimp_library(), name)

namespace tandem::formats {
namespace {

const LoadedLibrary& assimp_library() {
  static const LoadedLibrary library(TANDEM_LIBRARY_MESH);
  return library;
}

// Gathers the triangles of every node of a scene into one mesh.
class SceneFlattener {
 public:
  SceneFlattener(const std::filesystem::path& path, const aiScene& scene, bool has_linear_colors)
      : path_(path), scene_(scene), has_linear_colors_(has_linear_colors) {
    add_node(*scene.mRootNode, glm::dmat4(1));
    if (mesh.normals.size() != mesh.positions.size()) mesh.normals.clear();
    // One grey is what writers and Assimp give a mesh that has no colour.
    const bool is_one_color =
        std::ranges::adjacent_find(mesh.colors, std::not_equal_to()) == mesh.colors.end();
    if (is_one_color && !mesh.colors.empty() &&
        (mesh.colors[0] & 0xFF) * 0x010101 == (mesh.colors[0] & 0xFFFFFF))
      mesh.colors.clear();
  }

  TriangleMesh mesh;
  bool has_textures = false;
  std::uint64_t points_and_lines = 0;

 private:
  void add_node(const aiNode& node, glm::dmat4 transform) {
    transform *= glm::dmat4(glm::transpose(io::load<glm::mat4>(&node.mTransformation)));
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes))
      add_part(*scene_.mMeshes[index], transform);
    for (const aiNode* const child : std::span(node.mChildren, node.mNumChildren))
      add_node(*child, transform);
  }

  void add_part(const aiMesh& part, const glm::dmat4& transform) {
    const std::size_t first = mesh.positions.size();
    if ((first + part.mNumVertices) >> 32 != 0)
      throw io::over_limit(path_, "more than 4,294,967,295 corners");
    const aiMaterial* const material = scene_.mMaterials[part.mMaterialIndex];
    aiColor4D tint(1, 1, 1, 1);
    // Only in glTF does a material multiply the colours of the vertices.
    if (has_linear_colors_ || part.mColors[0] == nullptr)
      AI(aiGetMaterialColor)(material, AI_MATKEY_COLOR_DIFFUSE, &tint);
    has_textures = has_textures || AI(aiGetMaterialTextureCount)(material, aiTextureType_DIFFUSE) > 0;

    const glm::dmat3 normal_transform = glm::inverseTranspose(glm::dmat3(transform));
    for (unsigned i = 0; i < part.mNumVertices; ++i) {
      mesh.positions.emplace_back(transform * glm::dvec4(io::load<glm::vec3>(&part.mVertices[i]), 1));
      mesh.colors.push_back(packed_color(part.mColors[0] != nullptr ? part.mColors[0][i] * tint : tint));
      if (part.mNormals == nullptr) continue;
      const glm::dvec3 normal = normal_transform * glm::dvec3(io::load<glm::vec3>(&part.mNormals[i]));
      if (std::isnormal(glm::length(normal))) mesh.normals.emplace_back(glm::normalize(normal));
    }
    for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
      if (face.mNumIndices != 3) {
        ++points_and_lines;
        continue;
      }
      for (const unsigned index : std::span(face.mIndices, 3))
        mesh.indices.push_back(static_cast<std::uint32_t>(first + index));
    }
  }

  std::uint32_t packed_color(const aiColor4D& color) const {
    const glm::vec3 rgb(color.r, color.g, color.b);
    return glm::packUnorm4x8(glm::vec4(has_linear_colors_ ? glm::convertLinearToSRGB(rgb) : rgb, 1));
  }

  const std::filesystem::path& path_;
  const aiScene& scene_;
  bool has_linear_colors_;
};

const aiScene& import_scene(const std::filesystem::path& path, AssimpFiles& files) {
  const aiScene* scene = AI(aiImportFileEx)(files.alias().c_str(), 0, &files);
  if (scene == nullptr || scene->mRootNode == nullptr) {
    if (files.refusal) throw Error(*files.refusal);
    const std::string reason =
        boost::replace_all_copy(std::string(AI(aiGetErrorString)()), files.alias(), path.filename().string());
    throw io::format_error(
        path, "does not open as a mesh: '{}'. Export it again, with any files that it refers to.",
        excerpt(reason.substr(0, std::min<std::size_t>(reason.find('\n'), 300))));
  }
  for (const aiMesh* const part : std::span(scene->mMeshes, scene->mNumMeshes)) {
    for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
      if (std::ranges::any_of(std::span(face.mIndices, face.mNumIndices),
                              [&](unsigned i) { return i >= part->mNumVertices; }))
        throw io::damaged_file(path, "a face has a corner that does not exist");
    }
  }
  scene = AI(aiApplyPostProcessing)(scene, aiProcess_Triangulate);
  if (scene == nullptr) throw io::damaged_file(path, "its polygons cannot be divided into triangles");
  return *scene;
}

template <class T>
void put_array(std::string& bytes, const std::vector<T>& values) {
  const std::size_t count = values.size();
  bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
  bytes.append(reinterpret_cast<const char*>(values.data()), count * sizeof(T));
}

template <class T>
void take_array(std::string_view& bytes, std::vector<T>& values) {
  values.resize(io::load<std::size_t>(&bytes.front()));
  bytes.remove_prefix(sizeof(std::size_t));
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T)));
}

}  // namespace

TriangleMesh import_mesh(const std::filesystem::path& path, std::string_view extension) {
  const auto each_array = [](auto& mesh, const auto& visit) {
    visit(mesh.positions);
    visit(mesh.normals);
    visit(mesh.colors);
    visit(mesh.indices);
  };
  assimp_library();
  // The answer is the origin, the arrays, and then any note.
  const std::string answer = parse_in_isolation(path, [&] {
    AssimpFiles files(path, extension);
    const SceneFlattener scene(path, import_scene(path, files), extension.starts_with("gl"));
    std::string bytes(reinterpret_cast<const char*>(&files.origin), sizeof files.origin);
    each_array(scene.mesh, [&](const auto& values) { put_array(bytes, values); });
    if (scene.has_textures) bytes += std::string("The file has textures, which are left out.") + '\0';
    if (scene.points_and_lines > 0)
      bytes +=
          fmt::format("The file also has {} points or lines, which are left out.", scene.points_and_lines);
    return bytes;
  });
  TriangleMesh mesh{.origin = io::load<glm::dvec3>(answer.data())};
  std::string_view rest = std::string_view(answer).substr(sizeof mesh.origin);
  each_array(mesh, [&](auto& values) { take_array(rest, values); });
  for (const std::string_view note : split(rest, {"\0", 1})) mesh.notes.emplace_back(note);
  return mesh;
}

}  // namespace tandem::formats
