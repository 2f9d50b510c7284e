#include <algorithm>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/storage.hpp>
#include "common/npy_header.hpp"
#include "readers.hpp"

namespace tandem::io {

SharedVolume open_npy_volume(const std::filesystem::path& path, const VolumeFileOptions& /*options*/) {
  const File file(path);
  const NpyHeader header = read_npy_header(file);
  std::vector<std::int64_t> lengths(header.shape.begin(), header.shape.end());
  if (header.is_structured() || lengths.size() < 2 || (lengths.size() == 2 && lengths[1] == 3)) {
    throw format_error(file.path(),
                       "holds a list of shape {}, and a volume needs three axes. Reshape it, or open it with "
                       "tandem-points if it holds points.",
                       header.shape_text());
  }
  if (!header.fortran_order) std::ranges::reverse(lengths);
  Storage storage{.files = {file.path()}, .order = header.fields.front().order, .offset = header.data_offset};
  // In an array of four or more axes, a short fastest axis holds colours or vectors.
  if (lengths.size() > 3 && lengths.front() <= 4) {
    storage.channels = lengths.front();
    lengths.erase(lengths.begin());
  }
  storage.frames = checked_frames(file.path(), lengths);
  return locate_voxels({.name = file.path().string(),
                        .size = checked_size(file.path(), lengths),
                        .type = header.fields.front().type},
                       storage);
}

}  // namespace tandem::io
