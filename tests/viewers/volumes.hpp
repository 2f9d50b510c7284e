#pragma once

#include <cmath>
#include <support/studio.hpp>
#include <support/test_driver.hpp>
#include <support/volume_files.hpp>
#include <tandem/io/detail/voxel_box.hpp>

namespace tandem::test {

class Volumes : public Studio {
 protected:
  using Function = std::function<float(glm::vec3 middle_of_voxel)>;

  static std::vector<float> voxels_of(glm::ivec3 size, const Function& value) {
    std::vector<float> values;
    values.reserve(voxel_count(size));
    for (int i = 0; i < size.x * size.y * size.z; ++i)
      values.push_back(value(glm::vec3(i % size.x, i / size.x % size.y, i / size.x / size.y) + 0.5f));
    return values;
  }

  // 32 voxels each way, filling the cube from -4 to 4. So (x, y) in voxels falls on pixel (60 + 2.5 x, 90
  // - 2.5 y).
  static Grid cube(App& app, const Function& value) {
    return {managed(app, voxels_of(glm::ivec3(32), value)), glm::ivec3(32), glm::vec3(0.25f), glm::vec3(-4)};
  }

  template <class T>
  std::filesystem::path write_raw(std::string_view type, glm::ivec3 size, const Function& value) const {
    return scratch.write(fmt::format("v_{}x{}x{}_{}.raw", size.x, size.y, size.z, type),
                         packed<T>(voxels_of(size, value)));
  }

  // Blobs with empty space between them, from 0 to 250.
  static float blobs(glm::vec3 at) {
    return 250 * std::max(std::sin(at.x / 9) * std::sin(at.y / 7) * std::cos(at.z / 8), 0.0f);
  }
  static constexpr glm::ivec3 blobs_size{90, 70, 60};

  static TransferFunction fog(Color color = white) {
    Color clear = color;
    clear.alpha = 0;
    return {{{0, clear}, {1, color}}};
  }

  static float light_at(const Picture& picture, int x, int y) {
    return Color{picture.at(x, y).r / 255.0f}.linear().x;
  }

  /// How many pixels a picture on a clear background covers, with those on antialiased edges counted in part.
  static double area_of(const Picture& picture) {
    double area = 0;
    for (const Pixel pixel : picture.pixels) area += pixel.a / 255.0;
    return area;
  }

  static int largest_difference(const Picture& a, const Picture& b) {
    int largest = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i)
      largest = std::max(largest, std::abs(a.pixels[i].r - b.pixels[i].r));
    return largest;
  }

  Picture shoot_volume(const std::function<VoxelSource(App&)>& data, VolumeMode mode = VolumeMode::blend) {
    return shoot([&](App& app) {
      const Volume view{
          .data = data(app), .mode = mode, .range = ValueRange{20, 250}, .density = 20, .shading = shading};
      for (Frame& frame : app.frames()) frame.draw(view);
    });
  }

  float shading = 1;
};

// A card's bricks are images, of which a launch takes several. A CPU's are buffers.
class VolumesOnEither : public Volumes, public testing::WithParamInterface<bool> {
  TestDriver driver_{{.discrete = GetParam()}};
};

}  // namespace tandem::test
