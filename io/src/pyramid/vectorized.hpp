#pragma once

// Helpers for the loops that visit every voxel of a volume.

namespace tandem::io {

/// These two give `bound` if `value` is NaN. GCC vectorises them where it does not vectorise std::min and
/// std::max, which return references.
template <class T>
T lesser(T value, T bound) {
  return value < bound ? value : bound;
}
template <class T>
T greater(T value, T bound) {
  return value > bound ? value : bound;
}

// MinGW's GCC does not align the stack for AVX.
#if defined(__x86_64__) && !defined(_WIN32)
template <class Loop>
[[gnu::target("avx2"), gnu::flatten]] void run_with_avx2(const Loop& loop) {
  loop();
}
#endif

/// Runs `loop`, compiled for AVX2 if the processor has it. SSE2 lacks the minimum and the maximum of unsigned
/// 16-bit numbers.
template <class Loop>
void run_vectorized(const Loop& loop) {
#if defined(__x86_64__) && !defined(_WIN32)
  if (__builtin_cpu_supports("avx2")) return run_with_avx2(loop);
#endif
  loop();
}

}  // namespace tandem::io
