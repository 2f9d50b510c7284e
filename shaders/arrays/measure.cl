// Statistics, histograms, curves and profiles of one chunk of an array. Values of every type become the bits
// of doubles, and are compared and subtracted as integers, so the results are exact on any device.

#include "elements.cl"

#define GROUP 64
#define MOST_BINS 4096
#define DOUBLE_ONE 0x3FF0000000000000ul

Double load_number(global const uchar* data, ElementLayout layout, size_t index) {
  if (is_wide(layout.format)) return load_wide_value(data, layout, index);
  const float value = load_value(data, layout, index);
  if (!isfinite(value)) return DOUBLE_INFINITY | (isnan(value) ? 1 : value < 0.0f ? DOUBLE_SIGN : 0);
  int exponent;
  const float fraction = frexp(value, &exponent);
  return make_double((long)(fraction * 0x1p24f), exponent - 24);
}

Double load_cell(global const uchar* data, ElementLayout layout, const CellWalk* walk, ulong cell) {
  return load_number(data, layout, walk->corner + cell / walk->width * walk->stride + cell % walk->width);
}

bool is_below(Double a, Double b) { return ordered_double(a) < ordered_double(b); }

void widen(ValueSpan* span, Double min, Double max) {
  if (is_below(min, span->min)) span->min = min;
  if (is_below(span->max, max)) span->max = max;
}

// With this exponent, the digits of any two values of the span can be subtracted.
int common_exponent(ValueSpan span) { return max(exponent_of(span.min), exponent_of(span.max)); }

kernel void span_cells(global const uchar* data, ElementLayout layout, CellWalk walk, uint first_item,
                       global ValueSpan* spans) {
  ValueSpan span = {DOUBLE_INFINITY, DOUBLE_INFINITY | DOUBLE_SIGN};
  for (ulong cell = walk.begin + get_global_id(0); cell < walk.end; cell += get_global_size(0)) {
    const Double value = load_cell(data, layout, &walk, cell);
    if (is_finite_double(value)) widen(&span, value, value);
  }
  spans[first_item + get_global_id(0)] = span;
}

// One group joins all the spans.
kernel void join_spans(global const ValueSpan* spans, uint count, global ValueSpan* whole) {
  local ValueSpan joined[GROUP];
  ValueSpan span = {DOUBLE_INFINITY, DOUBLE_INFINITY | DOUBLE_SIGN};
  for (uint i = get_local_id(0); i < count; i += GROUP) widen(&span, spans[i].min, spans[i].max);
  joined[get_local_id(0)] = span;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  for (uint i = 1; i < GROUP; ++i) widen(&span, joined[i].min, joined[i].max);
  *whole = span;
}

// Kahan's summation. `sum.y` holds what rounding has lost.
float2 add_compensated(float2 sum, float term) {
  const float corrected = term - sum.y;
  const float next = sum.x + corrected;
  return (float2)(next, (next - sum.x) - corrected);
}

// `results` has the span of the cells, followed by the Moments of each work item.
kernel void sum_cells(global const uchar* data, ElementLayout layout, CellWalk walk, uint first_item,
                      global ValueSpan* results) {
  // The differences are scaled down, so that their squares are floats too.
  const int exponent = common_exponent(*results);
  Moments moments = {.moment_exponent = exponent - DIGITS_BIAS + 32};
  float2 sum = 0.0f;
  float2 squares = 0.0f;
  for (ulong cell = walk.begin + get_global_id(0); cell < walk.end; cell += get_global_size(0)) {
    const Double value = load_cell(data, layout, &walk, cell);
    if (!is_finite_double(value)) {
      ++moments.missing;
      continue;
    }
    if (moments.count++ == 0) moments.pivot = value;
    const float difference =
        (float)(digits_of(value, exponent) - digits_of(moments.pivot, exponent)) * 0x1p-32f;
    sum = add_compensated(sum, difference);
    squares = add_compensated(squares, difference * difference);
  }
  moments.sum = sum.x;
  moments.squares = squares.x;
  ((global Moments*)(results + 1))[first_item + get_global_id(0)] = moments;
}

// `results` has the outer edges of the bins, followed by their counts. With `has_whole_bins`, it has the
// least and the greatest of some integers instead, and each bin is as few integers wide as will do.
kernel void count_cells(global const uchar* data, ElementLayout layout, CellWalk walk, uint bins,
                        int has_whole_bins, global ValueSpan* results) {
  local uint counts[MOST_BINS];
  for (uint bin = get_local_id(0); bin < bins; bin += GROUP) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const ValueSpan span = *results;
  const int exponent = max(common_exponent(span), has_whole_bins ? exponent_of(DOUBLE_ONE) : 1);
  const long start = digits_of(span.min, exponent);
  const ulong length = digits_of(span.max, exponent) - start;
  const ulong one = has_whole_bins ? digits_of(DOUBLE_ONE, exponent) : 1;
  const ulong width = has_whole_bins ? (length / one / bins + 1) * one : max(length / bins, 1ul);
  for (ulong cell = walk.begin + get_global_id(0); cell < walk.end; cell += get_global_size(0)) {
    const Double value = load_cell(data, layout, &walk, cell);
    if (!is_finite_double(value) || exponent_of(value) > exponent) continue;
    const ulong place = digits_of(value, exponent) - start;
    if (place <= length) atomic_inc(counts + min(place / width, bins - 1ul));
  }

  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = get_local_id(0); bin < bins; bin += GROUP) {
    // Each count is two words, the low one first.
    global uint* total = (global uint*)(results + 1) + 2 * bin;
    if (counts[bin] != 0 && atomic_add(total, counts[bin]) > ~counts[bin]) atomic_inc(total + 1);
  }
}

// Each work item takes one run of `per_run` elements, counted from `begin`. The chunk has those from `first`
// to `end`.
kernel void find_runs(global const uchar* data, ElementLayout layout, ulong first, ulong end, ulong begin,
                      ulong per_run, ulong first_run, global CurveRun* runs) {
  const ulong start = begin + get_global_id(0) * per_run;
  const ulong stop = min(start + per_run, end);
  if (max(start, first) >= stop) return;
  CurveRun run = runs[first_run + get_global_id(0)];
  for (ulong index = max(start, first); index < stop; ++index) {
    run.last = load_number(data, layout, index - first);
    if (is_finite_double(run.last)) {
      run.least = min(run.least, ordered_double(run.last));
      run.not_greatest = min(run.not_greatest, ~ordered_double(run.last));
    } else {
      run.is_finite = 0;
    }
  }
  runs[first_run + get_global_id(0)] = run;
}

// The line runs from `ends.xy` to `ends.zw`. A square that is off the cells stays as it is.
kernel void find_squares(global const uchar* data, ElementLayout layout, ulong first, ulong length, int2 size,
                         float4 ends, uint samples, global CellSquare* squares) {
  const uint sample = get_global_id(0);
  if (sample >= samples) return;
  const float2 at = ends.xy + (ends.zw - ends.xy) * (float)sample / (float)max(samples - 1, 1u);
  if (any(at < -1e-3f) || any(at > convert_float2(size) + 1e-3f)) return;
  const float2 low = floor(at - 0.5f);
  vstore2(at - 0.5f - low, 0, squares[sample].share);
  for (int corner = 0; corner < 4; ++corner) {
    const int2 cell = clamp(convert_int2(low) + (int2)(corner & 1, corner >> 1), (int2)(0), size - 1);
    const ulong index = (ulong)cell.y * size.x + cell.x - first;
    if (index < length) squares[sample].corners[corner] = load_number(data, layout, index);
  }
}
