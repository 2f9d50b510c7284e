#pragma once

#include "herd.hpp"

namespace soak {

/// Draws a specimen with views of both kinds: GL's, from a shared buffer, and kernels', from a managed one.
class Scene {
 public:
  /// `side` is that of a cube of values, which also make a field and points.
  Scene(tandem::App& app, int side);

  void draw(tandem::Frame& frame, const Kernels& kernels, const Specimen& specimen) const;
  /// Throws unless GL sees what `draw` has made of `specimen`. Returns how much it compared.
  tandem::Bytes verify(tandem::Bridge& bridge, const Specimen& specimen) const;

 private:
  int side_;
  tandem::SharedBuffer<float> shared_;
  tandem::Buffer<float> voxels_;
  tandem::Buffer<glm::vec3> positions_;
};

}  // namespace soak
