#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <glm/geometric.hpp>
#include <support/data_files.hpp>
#include <tandem/core/detail/descriptor.hpp>

#include "checks.hpp"

namespace tandem::test {
namespace {

class Meshes : public testing::Test {
 protected:
  formats::TriangleMesh open(const std::string& contents) const {
    const std::filesystem::path path = scratch.write("mesh", contents);
    EXPECT_EQ(formats::kind_of(path), FileKind::mesh);
    return formats::open_mesh(path);
  }

  // One triangle, which a node moves and its child doubles.
  static std::string gltf(std::string_view buffer) {
    return fmt::format(R"({{"asset": {{"version": "2.0"}}, "scene": 0, "scenes": [{{"nodes": [0]}}],
      "nodes": [{{"mesh": 0, "translation": [10, 0, 0], "children": [1]}}, {{"mesh": 0, "scale": [2, 2, 2]}}],
      "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}],
      "materials": [{{"pbrMetallicRoughness": {{"baseColorFactor": [0.2159, 0, 1, 1]}}}}],
      "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}],
      "bufferViews": [{{"buffer": 0, "byteLength": 36}}], "buffers": [{{{}"byteLength": 36}}]}})",
                       buffer);
  }

  const std::string corners = packed<float>(std::array{0, 0, 0, 1, 0, 0, 0, 2, 3});
  Scratch scratch;
};

TEST_F(Meshes, AnObjFileReadsHoweverItWasSaved) {
  scratch.write("a.mtl", "newmtl red\nKd 1 0 0\n");
  const std::string plain =
      "# A square\nmtllib a.mtl\nusemtl red\nv 0 0 0\nv 1.5 0 0\nv 1.5 2 0\nv 0 2 0\nvn 0 0 2\nf 1//1 2//1 "
      "3//1 -1//1";
  std::string wide = "\xFF\xFE";
  std::string indented = "\xEF\xBB\xBF";
  for (const char c : plain) {
    wide += {c, '\0'};
    indented += c == '\n' ? "\r\n  " : std::string(1, c == '.' && indented.back() == '1' ? ',' : c);
  }
  for (const std::string& text : {plain, wide, indented}) {
    const formats::TriangleMesh mesh = open(text);
    EXPECT_EQ(mesh.triangle_count(), 2U);
    EXPECT_THAT(mesh.bounds.max, is_near(1.5, 2, 0));
    EXPECT_THAT(mesh.normals, testing::AllOf(testing::SizeIs(4), testing::Each(is_near(0, 0, 1))));
    EXPECT_THAT(mesh.colors, testing::AllOf(testing::SizeIs(4), testing::Each(0xFF0000FF)));
  }
  EXPECT_TRUE(is_refused(scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n"), ""));
  EXPECT_TRUE(is_refused(scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n"), "no triangles"));
}

TEST_F(Meshes, TheCoordinatesOfAMapAreNotRounded) {
  const std::string ply =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z\n"
      "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
      "500010.02 4000000.03 1\n500000.04 4000010.07 2\n500000.01 4000000.01 1\n3 2 0 1\n";
  const std::string obj =
      "v 500010.02 4000000.03 1 1 0 0\nv 500000.04 4000010.07 2 0 1 0\nv 500000.01 4000000.01 1 0 0 1\nf 3 1 "
      "2\n";
  for (const std::string& text : {ply, obj}) {
    const formats::TriangleMesh mesh = open(text);
    const glm::dvec3 third = glm::dvec3(mesh.positions[mesh.indices[2]]) + mesh.origin;
    EXPECT_LT(glm::distance(third, {500'000.04, 4'000'010.07, 2}), 1e-5);
    EXPECT_LT(glm::distance(mesh.bounds.min, {500'000.01, 4'000'000.01, 1}), 1e-5);
    EXPECT_THAT(mesh.notes, testing::IsEmpty());
  }
  EXPECT_THAT(open(obj).colors, testing::Contains(0xFF00FF00));
  EXPECT_THAT(open("solid\nfacet\nvertex 5e6 0 0\nvertex 5000010 0 0\nvertex 5e6 9 0\nendsolid\n").notes,
              mentions("rounded"));
}

TEST_F(Meshes, TextThatIsCutWithinItsLastFaceIsRefused) {
  const std::string obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\nf 3//1 2//1 1//1";
  const std::string ply =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
      "element face 2\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n3 2 "
      "1 0";
  for (const std::string& text : {obj, ply}) {
    EXPECT_EQ(open(text).triangle_count(), 2U);
    for (const std::size_t lost : {1, 3, 6})
      EXPECT_TRUE(is_refused(scratch.write("cut", text.substr(0, text.size() - lost)), "cut short")) << lost;
  }
}

TEST_F(Meshes, BinaryFilesAreKnownByTheirContentsAndSurviveDamage) {
  std::string json = gltf("");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::string chunks = packed<std::uint32_t>(std::array{json.size()}) + "JSON" + json + bytes_of(36) +
                             std::string("BIN\0", 4) + corners;
  // The first byte of the PLY file's numbers is a line feed.
  const std::vector<std::pair<std::string, std::string>> files = {
      {"a.glb", "glTF" + packed<std::uint32_t>(std::array<std::size_t, 2>{2, 12 + chunks.size()}) + chunks},
      {"a.stl", std::string("solid").append(75, '\0') + bytes_of(1) + std::string(12, '\0') + corners + "ab"},
      {"a.ply",
       "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty "
       "float z\n"
       "element face 1\nproperty list uchar int vertex_indices\nend_header\n\n" +
           corners.substr(1) + '\3' + packed<int>(std::array{0, 1, 2})}};
  for (const auto& [name, bytes] : files) {
    const formats::TriangleMesh mesh = open(bytes);
    EXPECT_THAT(mesh.positions[mesh.indices[2]] - mesh.positions[mesh.indices[0]], is_near(0, 2, 3)) << name;
    expect_damage_is_survived(scratch.write(name, bytes), scratch / name);
  }
}

TEST_F(Meshes, AnObjFileMayHaveManyObjectsAndMaterials) {
  scratch.write("a.mtl", "newmtl m0\nKd 1 0 0\nnewmtl m1\nKd 0 0 1\n");
  const auto city = [&](int objects, int materials) {
    std::string text = "mtllib a.mtl\n";
    for (int i = 0; i < objects; ++i) {
      text += fmt::format("o house{0}\nusemtl m{1}\nv {0} 0 0\nv {0} 1 0\nv {0} 0 1\nf -3 -2 -1\n", i,
                          i % materials);
    }
    return scratch.write("city.obj", text);
  };
  const formats::TriangleMesh mesh = formats::open_mesh(city(150'000, 2));
  ASSERT_EQ(mesh.triangle_count(), 150'000U);
  EXPECT_THAT(mesh.bounds.max, is_near(149'999, 1, 1));
  EXPECT_EQ(mesh.colors.front(), 0xFF0000FF);
  EXPECT_EQ(mesh.colors.back(), 0xFFFF0000);
  EXPECT_EQ(formats::open_mesh(city(45'000, 45'000)).triangle_count(), 45'000U);
  EXPECT_TRUE(is_refused(city(65'537, 65'537), "65,536 materials"));
}

TEST_F(Meshes, AbsurdCountsAndFilesPastTheLimitAreRefused) {
  EXPECT_TRUE(is_refused(
      scratch.write("a.stl", std::string(80, '\0') + bytes_of(~0U) + std::string(50, '\0')), "room for 1"));
  EXPECT_TRUE(is_refused(
      scratch.write("a.ply",
                    "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty "
                    "float y\nproperty float z\n"
                    "element face 4000000000\nproperty list uchar int vertex_indices\nend_header\n" +
                        corners),
      "cut"));
  const std::filesystem::path buffer = scratch.write("a.bin", corners);
  const std::string whole = gltf(R"("uri": "a.bin", )");
  const std::string_view count = R"("count": 3)";
  EXPECT_TRUE(is_refused(scratch.write("a.gltf", std::string(whole).replace(whole.find(count), count.size(),
                                                                            R"("count": 300000000)")),
                         "does not open"));

  // These files are sparse.
  const std::filesystem::path large =
      scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n" + std::string(mib, '\n'));
  for (const std::filesystem::path& path : {large, buffer}) resize_file(path, 2 * gib + 1);
  for (const std::filesystem::path& path : {large, scratch.write("a.gltf", whole)})
    EXPECT_TRUE(
        fails_with(ErrorCode::file_format, {"a mesh of more than 2"}, [&] { formats::open_mesh(path); }));
}

TEST_F(Meshes, GltfHasItsNodesAppliedAndReadsOnlyLocalFiles) {
  scratch.write("a.bin", corners);
  const formats::TriangleMesh mesh = open(gltf(R"("uri": "a.bin", )"));
  EXPECT_EQ(mesh.triangle_count(), 2U);
  EXPECT_THAT(mesh.bounds.min, is_near(10, 0, 0));
  EXPECT_THAT(mesh.bounds.max, is_near(12, 4, 6));
  EXPECT_EQ(mesh.colors.at(0), 0xFFFF0080);

  remove(scratch / "a.bin");
  const Descriptor server(socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  ASSERT_EQ(
      bind(server.get(), generic, size) + listen(server.get(), 1) + getsockname(server.get(), generic, &size),
      0);
  ASSERT_EQ(mkfifo((scratch / "pipe").c_str(), 0600), 0);
  for (const std::string& uri :
       {fmt::format("http://127.0.0.1:{}/a.bin", ntohs(address.sin_port)), std::string("pipe")})
    EXPECT_TRUE(is_refused(scratch.write("a.gltf", gltf(fmt::format(R"("uri": "{}", )", uri))), uri));
  pollfd waiting{.fd = server.get(), .events = POLLIN};
  EXPECT_EQ(poll(&waiting, 1, 0), 0);
}

}  // namespace
}  // namespace tandem::test
