#include "views/common/extent_watch.hpp"

#include <utility>

#include "util/internals.hpp"

namespace tandem::engine {

std::optional<ValueRange> ExtentWatch::update(const ViewContext& context, const Array& array,
                                              const Count& count, ExtremesSearch::Of subject) {
  constexpr int frames_between_searches = 16;
  const bool is_first = !std::exchange(has_searched_, true);
  // A chunked array may exceed the budget, and searching it in every frame would then double the transfers.
  const bool waits =
      is_first || context.exact || (context.may_be_saved && storage_of(array).parts.size() == 1);
  if (waits || (!search_.is_started() && --frames_to_next_ <= 0)) {
    search_.start(context.toolkit, array, count, subject);
    frames_to_next_ = frames_between_searches;
  }
  if (search_.is_started() && (waits || search_.is_ready())) extent_ = search_.finish().x;
  return extent_;
}

}  // namespace tandem::engine
