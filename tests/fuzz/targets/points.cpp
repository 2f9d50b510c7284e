// Point formats other than LAZ, through to the survey and clusters, and STL. The first line of an input is
// the value of --columns, a decimal mark or "stl", and then the file.

#include <cmath>
#include <support/grid_files.hpp>

#include <tandem/formats/open.hpp>
#include <tandem/io/detail/point_clusters.hpp>
#include <tandem/io/stl.hpp>

#include "target.hpp"

namespace tandem::fuzz {
namespace {

std::vector<std::string> point_seeds() {
  using test::packed;
  const std::string six = packed<float>(std::array{1.5, -2.0, 3.0, 4e6, 5.0, 6.25});
  const std::string vertices =
      " 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n";
  const std::string faces = "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
  std::vector<test::LasPoint> many(40);
  for (int i = 0; i < 40; ++i) many[i] = {{i * i, -i, 7}, {10, 20, 65535}, 777, 9};
  const std::string system = R"(PROJCS["a",UNIT["foot",0.3048]],VERT_CS["b",UNIT["metre",1]])";
  std::string projected = test::las_file({{}, {{1, 2, 3}}}, {.gap = 54 + system.size()});
  test::put(projected, 100, 1);
  projected.replace(229, 15, "LASF_Projection").replace(281, system.size(), system);
  projected.replace(245, 4, packed<std::uint16_t>(std::array<std::size_t, 2>{2112, system.size()}));
  std::string wide = "\xFF\xFE";
  for (const char c : std::string_view("x\ty\tz\r\n1,5\t-2\t3\r\n")) wide += {c, '\0'};
  return {
      "\n" + test::las_file(many),
      "\n" + test::las_file({{}, {{1, 2, 3}}}, {.minor_version = 4, .format = 7, .extra_bytes = 3, .gap = 5}),
      "\nply\nformat ascii" + vertices + faces + "1.5 -2 3\n4e6 5 6.25\n3 0 1 1\n",
      "\nply\nformat binary_little_endian" + vertices + faces + six + "\3abc",
      "\nply\nformat binary_big_endian" + vertices + "property list uchar short seen\nend_header\n" +
          six.substr(0, 12) + "\1ab" + six.substr(12) + '\0',
      "\n" + test::npy_file("'<f4'", "(2, 3)", six),
      "y,x\n" + test::npy_file("'>i2'", "(4L, 3L)", six, true, 2),
      "\n" + test::npy_file("'|u1'", "(3, 24)", six + six + six),
      "\n" + test::npy_file("[('xyz', '<f4', (3,)), ('name', '<U1'), ('i', '<f8')]", "(1,)", six, false, 3),
      "\n2\n1.5 -2 3 -700 10 20 30\n4e6 5 6.25 1 2 3 4 # last\n",
      ("\nSite 12\n\nName,Z (m),Y,X,class\n,m,m,m,\n"
       "\"a, \"\"b\"\"\",3,\u22122,\"1,000.5\",2\nc,NA,5,1d3,tree\n"),
      "\n\xEF\xBB\xBFsep=;\r\n//x;y;z;r;g;b\r\n1,5;-2;3;0;1;0,5\r\n5.648.340,4;5;6;1;1;1\r\nTotal;1;2\r\n",
      ",\n1,234|2,500|3\n",
      "id,x,y,z,intensity\n1 5 6 7 8\n2 5 6 7 9\n",
      "\n" + wide,
      "\n# ID, X, Y, Z, TRACK[]\n3 1 2 3 8\n#7 4 5 6 8 8\n",
      "\n,0,1,2\n0,1.5,2,3\n1,4,5,6\n",
      "\nPoint ID N E Z\noak 1 2 3,\n#2 4 5 6,\nSum 5 7 9\n",
      "\n" + projected,
#ifdef TANDEM_READS_PCD
      "\n" + test::pcd_header(1, "ascii", 'F') + "7 7 1.00000001 2e0 3 4.2108e+06\n",
      "\n" + test::pcd_header(1, "binary") + six,
      "\n" + test::pcd_header(1, "binary_compressed") + packed<std::uint32_t>(std::array{8, 20}) +
          "\003abcd\xE0\x07\x03",
#endif
      "stl\nsolid a\nouter loop\nvertex 0 0 0\nvertex +1 0 0\nvertex 0 1,5 2e1\nendloop\nendsolid a\n",
      "stl\n" + std::string(80, '\0') + test::bytes_of(1) + six + six + "ab"};
}

void consume_points(std::string_view input) {
  static const test::Scratch scratch;
  const std::string option = take_line(input);
  const InputFile file(scratch / "input", input);
  if (option == "stl") return require(read_stl(file.path()).size() % 3 == 0, "triangles are whole");

  const std::shared_ptr<const PointSource> source = formats::open_points(
      file.path(), option == "." || option == "," ? PointFileOptions{.decimal_mark = option[0]}
                                                  : PointFileOptions{.columns = option});
  std::vector<PointRecord> records;
  source->read(0, source->info().length, records);
  require(summarize(*source).count == records.size(), "the points are the same however they are divided");
  const PointSurvey found = survey(*source);
  require(std::isnormal(found.unit), "a survey has a unit");
  ClusteredPoints clustered;
  PointClusterer(found).cluster(records, clustered);
  std::size_t count = 0;
  for (const PointCluster& cluster : clustered.clusters) count += cluster.count;
  require(count == records.size(), "each point is in one cluster");
}

}  // namespace

Target points() { return {point_seeds, consume_points}; }

}  // namespace tandem::fuzz
