// The engine's programs are not built a second time to measure their structs, as users' programs are. This
// test measures them instead.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <regex>

#include "gpu/kernel_types.hpp"
#include "gpu/toolkit.hpp"

namespace tandem::test {

// The host's vectors need no padding before them. So a struct that a device pads is larger there.
TEST(KernelTypes, HaveTheSameSizesOnTheHostAndTheDevice) {
  std::string includes;
  std::vector<std::string> names;
  const std::regex definition(R"(typedef struct[^}]*\} (\w+);)");
  for (const EmbeddedFile& file : engine::shader_files()) {
    if (!file.name.ends_with(".h")) continue;
    includes += fmt::format("#include \"{}\"\n", file.name);
    const std::string text(file.contents);
    for (std::sregex_iterator found(text.begin(), text.end(), definition), end; found != end; ++found)
      names.push_back(found->str(1));
  }
  std::string body;
  for (const std::string& name : names) body += fmt::format("*sizes++ = sizeof({});\n", name);

  Device device;
  const auto sizes = device.buffer<std::uint32_t>("sizes", names.size());
  const std::string source =
      fmt::format("{}kernel void measure(global uint* sizes) {{\n{}}}\n", includes, body);
  device.program_from_text({"sizes.cl", source}, {.embedded = engine::shader_files()})["measure"].run(1,
                                                                                                      sizes);
  const std::vector<std::uint32_t> measured = sizes.read();
  std::map<std::string, std::size_t> on_device;
  for (std::size_t i = 0; i < names.size(); ++i) on_device[names[i]] = measured[i];

#define SIZE_OF(type) {#type, sizeof(engine::type)}
  const std::map<std::string, std::size_t> on_host = {
      SIZE_OF(BrickShape),  SIZE_OF(CastBrick),     SIZE_OF(CastView), SIZE_OF(CellSquare),
      SIZE_OF(CellWalk),    SIZE_OF(ChunkExtremes), SIZE_OF(CloudCut), SIZE_OF(CloudPaint),
      SIZE_OF(CloudSample), SIZE_OF(CurveRun),      SIZE_OF(DotRun),   SIZE_OF(ElementLayout),
      SIZE_OF(Moments),     SIZE_OF(Passage),       SIZE_OF(PickRay),  SIZE_OF(Placement),
      SIZE_OF(RasterView),  SIZE_OF(RayState),      SIZE_OF(Rescale),  SIZE_OF(SphereView),
      SIZE_OF(ToMap),       SIZE_OF(Tracer),        SIZE_OF(Tracing),  SIZE_OF(ValueColors),
      SIZE_OF(ValueSpan),   SIZE_OF(VectorGrid)};
#undef SIZE_OF
  EXPECT_THAT(on_device, testing::ContainerEq(on_host));
}

}  // namespace tandem::test
