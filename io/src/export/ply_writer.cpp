#include <fmt/format.h>

#include <bit>
#include <cmath>

#include <tandem/io/point_survey.hpp>
#include "export/point_writers.hpp"

namespace tandem::io {
namespace {

// Its length is the same for any count, so that it can be written again once that is known.
std::string ply_header_for(const PointSourceInfo& info, std::uint64_t count) {
  const std::string number = std::to_string(count);
  std::string header =
      fmt::format("ply\nformat binary_{}_endian 1.0\ncomment Exported by Tandem{:{}}\n",
                  std::endian::native == std::endian::little ? "little" : "big", "", 21 - number.size());
  if (info.z_is_up || info.y_is_up) header += info.z_is_up ? "comment Z up\n" : "comment Y up\n";
  header += "element vertex " + number + "\nproperty double x\nproperty double y\nproperty double z\n";
  if (info.has_color) header += "property uchar red\nproperty uchar green\nproperty uchar blue\n";
  if (info.has_intensity) header += "property double intensity\n";
  if (info.has_classification) header += "property uchar classification\n";
  return header + "end_header\n";
}

}  // namespace

WrittenPoints write_ply(PointExport& job) {
  const PointSourceInfo& info = job.source().info();
  const PointSurvey surveyed = survey(job.source());
  const std::string blank = ply_header_for(info, 0);
  job.append(blank);
  job.append_pieces(info.length, info.piece_length, [&](PointRange range) {
    std::vector<PointRecord> points;
    job.source().read(range.begin, range.end, points);
    std::string bytes;
    const auto put = [&bytes](auto value) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    };
    for (const PointRecord& point : points) {
      if (!job.filter().keeps(point)) continue;
      put(point.position);
      for (int channel = 0; info.has_color && channel < 3; ++channel) {
        const float level = point.color[channel] * 255 / surveyed.full_color + 0.5f;
        put(static_cast<std::uint8_t>(std::fmin(std::fmax(level, 0.0f), 255.0f)));
      }
      if (info.has_intensity) put(point.intensity);
      if (info.has_classification) put(point.classification);
    }
    return bytes;
  });
  const Bytes record =
      24 + (info.has_color ? 3 : 0) + (info.has_intensity ? 8 : 0) + (info.has_classification ? 1 : 0);
  const std::uint64_t count = (job.size() - blank.size()) / record;
  return {count, ply_header_for(info, count)};
}

}  // namespace tandem::io
