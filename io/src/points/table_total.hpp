#pragma once

#include <tandem/io/detail/text_rows.hpp>

namespace tandem::io {

/// A spreadsheet's closing row of sums would be drawn as a point far from all others. If the last row has a
/// cell such as "Total", and is either no point or the sum of the others, this moves the end of `layout`
/// before it, with a note.
void leave_out_total(const TextFile& text, TextLayout& layout, std::vector<std::string>& notes);

}  // namespace tandem::io
