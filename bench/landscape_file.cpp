#include "landscape_file.hpp"

#include <array>
#include <cstring>
#include <fstream>

#include <tandem/core/detail/parallel.hpp>

#include "benchmark.hpp"
#include "landscape.hpp"

namespace tandem::bench {

void write_las(const std::filesystem::path& path, std::size_t count, std::size_t across, std::size_t rows) {
  constexpr std::uint16_t header_size = 227;
  constexpr std::uint16_t record_size = 34;
  const auto put = [](char* at, auto value) { std::memcpy(at, &value, sizeof value); };
  const std::shared_ptr<const PointSource> source = make_landscape(count);
  std::string records(count * record_size, '\0');
  run_in_parallel(source->piece_count(), [&](std::size_t piece) {
    std::vector<PointRecord> points;
    source->read_piece(piece, points);
    char* record = &records[piece * source->info().piece_length * record_size];
    for (const PointRecord& point : points) {
      put(record, glm::ivec3(point.position * 100.0));
      put(record + 12, static_cast<std::uint16_t>(point.intensity));
      put(record + 15, point.classification);
      put(record + 28, glm::vec<3, std::uint16_t>(point.color * 200.0f));
      record += record_size;
    }
  });
  std::string header = "LASF" + std::string(header_size - 4, '\0');
  put(&header[24], std::array<std::uint8_t, 2>{1, 2});
  put(&header[94], header_size);
  put(&header[96], std::uint32_t{header_size});
  put(&header[104], std::uint8_t{3});
  put(&header[105], record_size);
  put(&header[107], static_cast<std::uint32_t>(count * across * rows));
  put(&header[131], glm::dvec3(0.01));
  std::ofstream file(path, std::ios::binary);
  file << header;
  for (std::size_t copy = 0; copy < across * rows; ++copy) {
    file << records;
    constexpr std::int32_t side = 140'000;
    const glm::ivec2 step = (copy + 1) % across != 0
                                ? glm::ivec2(side, 0)
                                : glm::ivec2(side - side * static_cast<std::int32_t>(across), side);
    for (std::size_t at = 0; at < records.size(); at += record_size) {
      glm::ivec2 place{};
      std::memcpy(&place, &records[at], sizeof place);
      put(&records[at], place + step);
    }
  }
  require(file.flush().good(), "the temporary folder has room for the LAS file");
}

}  // namespace tandem::bench
