#include "laz/las_record.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace tandem::formats {

void pack_las_record(const laszip_point& point, unsigned format, std::span<std::byte> record) {
  const auto put_bytes = [&](const void* bytes, std::size_t size) {
    std::copy_n(static_cast<const std::byte*>(bytes), size, record.begin());
    record = record.subspan(size);
  };
  const auto put = [&](auto value) {
    auto bytes = std::bit_cast<std::array<std::byte, sizeof value>>(value);
    if (std::endian::native != std::endian::little) std::ranges::reverse(bytes);
    put_bytes(bytes.data(), bytes.size());
  };
  const auto put_bits = [&](int bits) { put(static_cast<std::uint8_t>(bits)); };
  const int scan_flags = point.scan_direction_flag << 6 | point.edge_of_flight_line << 7;
  put(point.X);
  put(point.Y);
  put(point.Z);
  put(point.intensity);
  if (format < 6) {
    put_bits(point.return_number | point.number_of_returns << 3 | scan_flags);
    put_bits(point.classification | point.synthetic_flag << 5 | point.keypoint_flag << 6 |
             point.withheld_flag << 7);
    put(point.scan_angle_rank);
    put(point.user_data);
  } else {
    put_bits(point.extended_return_number | point.extended_number_of_returns << 4);
    put_bits(point.extended_classification_flags | point.extended_scanner_channel << 4 | scan_flags);
    put(point.extended_classification);
    put(point.user_data);
    put(point.extended_scan_angle);
  }
  put(point.point_source_ID);
  if (format != 0 && format != 2) put(point.gps_time);
  // For each format, how many channels of colour it has. The fourth is infrared.
  constexpr std::array<int, 11> channels = {0, 0, 3, 3, 0, 3, 0, 3, 4, 0, 4};
  for (int channel = 0; channel < channels.at(format); ++channel) put(point.rgb[channel]);
  if (format == 4 || format == 5 || format >= 9) put_bytes(point.wave_packet, sizeof point.wave_packet);
  put_bytes(point.extra_bytes, std::min<std::size_t>(record.size(), point.num_extra_bytes));
}

}  // namespace tandem::formats
