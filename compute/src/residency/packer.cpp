#include "residency/packer.hpp"

#include <fmt/format.h>
#include <kernels/packing.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "program/own_kernels.hpp"
#include "program/program_state.hpp"
#include "tiers/extents.hpp"

namespace tandem::detail {
namespace {

constexpr Bytes word_bytes = sizeof(cl_uint);
constexpr Bytes tile_bytes = TILE_WORDS * word_bytes;
constexpr std::size_t most_measuring_groups = 1024;

cl_uint whole_tiles(Bytes bytes) { return static_cast<cl_uint>(bytes / tile_bytes); }

// The bytes after the last whole tile, in the contents and in the packed copy.
Part tail_of_contents(Bytes bytes) { return {.range = {bytes - bytes % tile_bytes, bytes % tile_bytes}}; }
Part tail_of_packed(Bytes bytes) { return {.range = {HEADER_WORDS * word_bytes, bytes % tile_bytes}}; }

}  // namespace

void Packer::build() {
  results_.resize(most_measuring_groups * PREDICTORS);
  cl_int status = CL_SUCCESS;
  counts_ = create_pinned_buffer(driver_.info(), driver_.context(), results_.size() * word_bytes, status);
  check_cl(status, "clCreateBuffer");
  ProgramState program(driver_, std::filesystem::path("packing.cl"), {.embedded = own_kernels()});
  group_size_ = 64;
  const auto take = [&](std::string_view name) {
    KernelState& built = program.kernel(program.slot_of(name));
    group_size_ = std::min(group_size_, built.max_group_size);
    return std::move(built.kernel);
  };
  pack_ = take("pack");
  unpack_ = take("unpack");
  measure_ = take("measure");
}

template <class... Arguments>
cl_int Packer::enqueue(const Enqueue& order, const ClKernel& kernel, std::size_t items,
                       Arguments... arguments) const {
  cl_uint index = 0;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem is passed as the pointer that it is.
  for (const cl_int status : {clSetKernelArg(kernel.get(), index++, sizeof arguments, &arguments)...}) {
    if (status != CL_SUCCESS) return status;
  }
  const std::size_t padded = round_up(items, group_size_);
  return clEnqueueNDRangeKernel(order.queue, kernel.get(), 1, nullptr, &padded, &group_size_, 0, nullptr,
                                order.done);
}

void Packer::confirm() {
  cl_int worst = CL_COMPLETE;
  for (Command& command : std::exchange(commands_, {})) {
    if (command.event) worst = std::min(worst, driver_.await(command));
  }
  check_cl(worst, "a command");
}

bool Packer::succeeds(const std::function<void()>& calls) {
  driver_.require_alive();
  if (has_failed_to_build_) return false;
  try {
    if (!measure_) build();
    calls();
    confirm();
    return true;
  } catch (const Error& error) {
    const std::string failure = fmt::format("a buffer could not be packed ({})", error.what());
    driver_.confirm_alive(failure);
    has_failed_to_build_ = error.code() == ErrorCode::build_failed;
    has_failed_to_build_ ? driver_.log().warning(failure + ". Nothing will be.")
                         : driver_.log().debug(failure);
    // The marker that has just shown the device to be alive came after these commands, so they have ended.
    commands_.clear();
    return false;
  }
}

std::optional<PackingPlan> Packer::measure(cl_mem contents, Bytes bytes) {
  const cl_uint tiles = whole_tiles(bytes);
  std::size_t groups = 0;
  const bool is_measured = succeeds([&] {
    groups = std::clamp<std::size_t>(tiles / group_size_, 1, most_measuring_groups);
    check_cl(enqueue(next(), measure_, groups * group_size_, contents, tiles, counts_.get()), "measuring");
    check_cl(enqueue_read(next(), counts_.get(), {.range = {0, groups * PREDICTORS * word_bytes}},
                          reinterpret_cast<std::byte*>(results_.data())),
             "clEnqueueReadBuffer");
  });
  if (!is_measured) return std::nullopt;
  std::array<Bytes, PREDICTORS> words{};
  for (std::size_t i = 0; i < groups * PREDICTORS; ++i) words[i % PREDICTORS] += results_[i];
  const auto least = std::ranges::min_element(words);
  return PackingPlan{static_cast<cl_uint>(least - words.begin()),
                     (TABLE_START + tiles + *least) * word_bytes};
}

bool Packer::pack(const PackedPair& pair) {
  const cl_uint tiles = whole_tiles(pair.bytes);
  const bool has_run = succeeds([&] {
    static constexpr std::array<std::byte, HEADER_WORDS * word_bytes> zeros{};
    const Part header{.range = {0, zeros.size()}};
    const auto capacity = static_cast<cl_uint>(pair.plan.bytes / word_bytes);
    check_cl(enqueue_write(next(), pair.packed, header, zeros.data()), "clEnqueueWriteBuffer");
    if (pair.bytes % tile_bytes != 0) {
      check_cl(enqueue_copy(next(), pair.contents, tail_of_contents(pair.bytes), pair.packed,
                            tail_of_packed(pair.bytes)),
               "clEnqueueCopyBuffer");
    }
    // What follows would read the packed copy as if it were sound, so each step is seen to succeed first.
    confirm();
    check_cl(enqueue(next(), pack_, tiles, pair.contents, tiles, pair.plan.predictor, pair.packed, capacity),
             "packing");
    confirm();
    check_cl(
        enqueue(next(), unpack_, tiles, pair.contents, tiles, pair.plan.predictor, pair.packed, cl_uint{1}),
        "comparing");
    check_cl(enqueue_read(next(), pair.packed, header, reinterpret_cast<std::byte*>(results_.data())),
             "clEnqueueReadBuffer");
  });
  return has_run && results_[HAS_FAULT] == 0;
}

cl_int Packer::enqueue_unpack_tiles(const Enqueue& order, const PackedPair& pair) const {
  const cl_uint tiles = whole_tiles(pair.bytes);
  return enqueue(order, unpack_, tiles, pair.contents, tiles, pair.plan.predictor, pair.packed, cl_uint{0});
}

cl_int Packer::enqueue_unpack_tail(const Enqueue& order, const PackedPair& pair) {
  if (pair.bytes % tile_bytes == 0) return CL_SUCCESS;
  return enqueue_copy(order, pair.packed, tail_of_packed(pair.bytes), pair.contents,
                      tail_of_contents(pair.bytes));
}

void Packer::unpack_on_host(const PackedReader& read, const PackingPlan& plan, Bytes bytes, ByteRange range,
                            std::byte* to) {
  const Bytes tail = tail_of_contents(bytes).range.offset;
  if (range.end() > tail) {
    const Bytes from = std::max(range.offset, tail);
    read(tail_of_packed(bytes).range.offset + from - tail, {to + (from - range.offset), range.end() - from});
    range.size = from - range.offset;
  }
  if (range.size == 0) return;

  const Bytes first_tile = range.offset / tile_bytes;
  std::vector<cl_uint> starts((range.end() - 1) / tile_bytes + 1 - first_tile);
  read((TABLE_START + first_tile) * word_bytes, std::as_writable_bytes(std::span(starts)));
  const auto [first_word, last_start] = std::ranges::minmax(starts);
  constexpr Bytes most_tile_words = 4 + TILE_ROWS + TILE_WORDS;
  std::vector<cl_uint> packed(std::min(last_start + most_tile_words, plan.bytes / word_bytes) - first_word);
  read(first_word * word_bytes, std::as_writable_bytes(std::span(packed)));

  std::array<cl_uint, TILE_WORDS> tile{};
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const cl_uint* next = packed.data() + (starts[i] - first_word);
    Predictor predictor = predictor_of(plan.predictor);
    begin_tile(&predictor, next);
    next += predictor.stride;
    for (std::size_t row = 0; row < TILE_ROWS; ++row)
      next = unpack_row(&predictor, next, &tile[row * ROW_WORDS]);
    const Bytes start = (first_tile + i) * tile_bytes;
    const Bytes from = std::max(start, range.offset);
    std::memcpy(to + (from - range.offset), std::as_bytes(std::span(tile)).data() + (from - start),
                std::min(start + tile_bytes, range.end()) - from);
  }
}

}  // namespace tandem::detail
