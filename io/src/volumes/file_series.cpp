#include "volumes/file_series.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

enum class NameField { other, z, channel, time, position };

using NameTokens = std::vector<std::string>;

// The runs of digits and of letters, so "cell_z03" has "cell", "z" and "03".
NameTokens tokens_of(const std::filesystem::path& file) {
  NameTokens tokens;
  const std::string stem = file.stem().string();
  for (const std::string_view word : split(stem, "_-. ()[],=")) {
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (i == 0 || is_digit(word[i]) != is_digit(word[i - 1])) tokens.emplace_back();
      tokens.back() += word[i];
    }
  }
  return tokens;
}

// A letter such as "s" or "c" may stand for "slice" or "cut", so it is a label only beside another number.
NameField field_after(std::string_view label, bool is_alone, std::size_t values) {
  constexpr std::size_t most_likely_channels = 8;
  if (is_one_of(label, "z|zs|slice|plane")) return NameField::z;
  if (is_one_of(label, "ch|chan|channel|wave|wavelength")) return NameField::channel;
  if (is_one_of(label, "c|w") && (!is_alone || values <= most_likely_channels)) return NameField::channel;
  if (is_one_of(label, "t|tp|tm|time|timepoint")) return NameField::time;
  if (is_one_of(label, "pos|position|xy|series|tile|site|fov|well") ||
      (is_one_of(label, "s|m|f") && !is_alone))
    return NameField::position;
  return NameField::other;
}

// What each token means. All are `other` unless the names have the same number of tokens.
std::vector<NameField> fields_of(const std::vector<NameTokens>& names) {
  const NameTokens& first = names.front();
  std::vector<NameField> fields(first.size(), NameField::other);
  if (std::ranges::any_of(names, [&](const NameTokens& name) { return name.size() != first.size(); }))
    return {};
  std::vector<std::size_t> values(first.size());
  for (std::size_t i = 0; i < first.size(); ++i) {
    std::set<std::string> seen;
    for (const NameTokens& name : names) seen.insert(to_lower(name[i]));
    values[i] = seen.size();
  }
  const bool is_alone = std::ranges::count_if(values, [](std::size_t count) { return count > 1; }) == 1;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (values[i] == 1) continue;
    if (is_digit(first[i][0])) {
      if (i > 0 && values[i - 1] == 1) fields[i] = field_after(to_lower(first[i - 1]), is_alone, values[i]);
      continue;
    }
    // Words that each come equally often, as "DAPI" and "GFP" would, name channels.
    const auto uses = std::ranges::count(names, to_lower(first[i]),
                                         [&](const NameTokens& name) { return to_lower(name[i]); });
    if (uses > 1 && uses * values[i] == names.size()) fields[i] = NameField::channel;
  }
  return fields;
}

std::string key_of(const NameTokens& name, std::span<const NameField> fields, NameField wanted) {
  std::string key;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] == wanted) key += (key.empty() ? "" : " ") + name[i];
  }
  return key;
}

// The distinct keys of one field, in natural order.
std::vector<std::string> keys_of(const std::vector<NameTokens>& names, std::span<const NameField> fields,
                                 NameField wanted) {
  std::set<std::string> distinct;
  for (const NameTokens& name : names) distinct.insert(key_of(name, fields, wanted));
  std::vector<std::string> keys(distinct.begin(), distinct.end());
  std::ranges::sort(keys, natural_less);
  return keys;
}

// Whether one number in the names rises by steps that are not all the same.
bool has_gap(std::span<const std::filesystem::path> files) {
  std::set<std::int64_t> steps;
  NameTokens last = tokens_of(files.front());
  for (const std::filesystem::path& file : files.subspan(1)) {
    NameTokens name = tokens_of(file);
    const auto [before, after] = std::ranges::mismatch(last, name);
    if (before == last.end() || after == name.end()) return false;
    const auto from = parse_number<std::int32_t>(*before);
    const auto to = parse_number<std::int32_t>(*after);
    if (!from || !to) return false;
    steps.insert(std::int64_t{*to} - *from);
    last = std::move(name);
  }
  return steps.size() > 1;
}

}  // namespace

FileSeries sort_series(const std::filesystem::path& folder, std::vector<std::filesystem::path> files,
                       std::string_view part) {
  std::ranges::sort(files, natural_less, [](const std::filesystem::path& path) { return path.native(); });
  std::vector<NameTokens> names(files.size());
  std::ranges::transform(files, names.begin(), tokens_of);
  const std::vector<NameField> fields = fields_of(names);

  FileSeries series;
  const std::vector<std::string> positions = keys_of(names, fields, NameField::position);
  const PartChoice position = choose_part(folder, positions, positions.size() > 1 ? part : "");
  if (position.names.size() > 1) series.position = position;
  // The files of each time step and channel, which stay in natural order.
  std::map<std::array<std::string, 2>, std::vector<std::filesystem::path>> groups;
  std::vector<NameTokens> chosen;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (key_of(names[i], fields, NameField::position) != position.names[position.index]) continue;
    groups[{key_of(names[i], fields, NameField::time), key_of(names[i], fields, NameField::channel)}]
        .push_back(files[i]);
    chosen.push_back(names[i]);
  }
  const std::vector<std::string> times = keys_of(chosen, fields, NameField::time);
  const std::vector<std::string> channels = keys_of(chosen, fields, NameField::channel);
  const std::size_t group_size = groups.begin()->second.size();
  for (const std::string& time : times) {
    for (const std::string& channel : channels) {
      const std::vector<std::filesystem::path>& group = groups[{time, channel}];
      if (group.size() != group_size) {
        throw format_error(
            folder,
            "has {} files for one channel or time step, and {} for another. Add those that are "
            "missing, or copy the slices of one stack to a folder of their own.",
            group_size, group.size());
      }
      series.files.insert(series.files.end(), group.begin(), group.end());
    }
  }
  series.axes = {{{Stack::Kind::z, group_size},
                  {Stack::Kind::channel, channels.size()},
                  {Stack::Kind::time, times.size()}}};
  // If a labelled z repeats within a group, some other number in the names counts whole stacks.
  if (const std::size_t depth = keys_of(chosen, fields, NameField::z).size();
      depth > 1 && depth < group_size && group_size % depth == 0) {
    const auto z_of = [&](std::size_t i) { return key_of(tokens_of(series.files[i]), fields, NameField::z); };
    series.axes.axes[0].length = depth;
    series.axes.axes.insert(series.axes.axes.begin() + (z_of(0) == z_of(1) ? 0 : 1),
                            {Stack::Kind::time, group_size / depth});
  } else if (has_gap(std::span(series.files).first(group_size))) {
    series.notes.emplace_back(
        "The numbers in the files' names are not evenly spaced, but the slices are drawn as if they were.");
  }
  if (channels.size() > 1) series.channel_names = channels;
  if (series.axes.count() > series.axes.length(Stack::Kind::z)) {
    series.notes.push_back(fmt::format(
        "By their names, the files are {} along z, {} along channels and {} along time.",
        series.axes.length(Stack::Kind::z), channels.size(), series.axes.length(Stack::Kind::time)));
  }
  return series;
}

}  // namespace tandem::io
