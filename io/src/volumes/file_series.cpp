#include "volumes/file_series.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

enum class NameField { other, z, channel, time, position };

using NameTokens = std::vector<std::string>;

// The runs of digits and of letters in each word, so "cell_z03" has "cell", and then "z" and "03". A
// decimal such as "1.5" is one number.
std::vector<NameTokens> words_of(const std::filesystem::path& file) {
  std::vector<NameTokens> words;
  std::string stem = file.stem().string();
  for (std::size_t i = 1; i + 1 < stem.size(); ++i) {
    if (stem[i] == '.' && is_digit(stem[i - 1]) && is_digit(stem[i + 1])) stem.erase(i, 1);
  }
  for (const std::string_view word : split(stem, "_-. ()[],=")) {
    NameTokens& tokens = words.emplace_back();
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (i == 0 || is_digit(word[i]) != is_digit(word[i - 1])) tokens.emplace_back();
      tokens.back() += word[i];
    }
  }
  return words;
}

// The tokens of each name. A word that would give the files different numbers of them stays whole, as "Cy5"
// must beside "DAPI".
std::vector<NameTokens> tokens_of_all(std::span<const std::filesystem::path> files) {
  std::vector<std::vector<NameTokens>> words(files.size());
  std::ranges::transform(files, words.begin(), words_of);
  std::set<std::size_t> whole;
  for (const std::vector<NameTokens>& name : words) {
    for (std::size_t i = 0; i < std::min(name.size(), words[0].size()); ++i) {
      if (name[i].size() != words[0][i].size()) whole.insert(i);
    }
  }
  std::vector<NameTokens> names(files.size());
  for (std::size_t file = 0; file < files.size(); ++file) {
    for (std::size_t i = 0; i < words[file].size(); ++i) {
      const NameTokens& word = words[file][i];
      if (whole.contains(i)) {
        names[file].push_back(std::accumulate(word.begin(), word.end(), std::string()));
      } else {
        names[file].insert(names[file].end(), word.begin(), word.end());
      }
    }
  }
  return names;
}

bool is_number_token(std::string_view token) { return std::ranges::all_of(token, is_digit); }

constexpr std::size_t most_likely_channels = 8;

// A letter such as "s" or "c" may stand for "slice" or "cut", so it is a label only beside another number.
NameField field_after(std::string_view label, bool is_alone, std::size_t values) {
  if (is_one_of(label, "z|zs|slice|plane")) return NameField::z;
  if (is_one_of(label, "ch|chan|channel|wave|wavelength")) return NameField::channel;
  if (is_one_of(label, "c|w") && (!is_alone || values <= most_likely_channels)) return NameField::channel;
  if (is_one_of(label, "t|tp|tm|time|timepoint|sk")) return NameField::time;
  if (is_one_of(label, "pos|position|xy|series|tile|site|fov|well") ||
      (is_one_of(label, "s|m|f") && !is_alone))
    return NameField::position;
  return NameField::other;
}

// Two numbers without labels that come in every combination cannot both count slices. The one with fewer
// values counts channels, or time steps if it has many.
void part_unlabelled_numbers(const std::vector<NameTokens>& names, std::span<const std::size_t> values,
                             std::vector<NameField>& fields) {
  std::vector<std::size_t> bare;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] == NameField::z) return;
    if (values[i] > 1 && fields[i] == NameField::other) bare.push_back(i);
  }
  if (bare.size() != 2) return;
  std::set<std::array<std::string_view, 2>> pairs;
  for (const NameTokens& name : names) pairs.insert({name[bare[0]], name[bare[1]]});
  if (pairs.size() != values[bare[0]] * values[bare[1]]) return;
  const std::size_t fewer = values[bare[1]] < values[bare[0]] ? bare[1] : bare[0];
  const bool has_channels = std::ranges::count(fields, NameField::channel) > 0;
  fields[fewer] =
      values[fewer] <= most_likely_channels && !has_channels ? NameField::channel : NameField::time;
}

// What each token means. It is empty unless the names have the same number of tokens.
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
    if (std::ranges::all_of(names, [&](const NameTokens& name) { return is_number_token(name[i]); })) {
      if (i > 0 && values[i - 1] == 1) fields[i] = field_after(to_lower(first[i - 1]), is_alone, values[i]);
      continue;
    }
    // Words that each come equally often, as "DAPI" and "GFP" would, name channels.
    const auto uses = std::ranges::count(names, to_lower(first[i]),
                                         [&](const NameTokens& name) { return to_lower(name[i]); });
    if (uses > 1 && uses * values[i] == names.size()) fields[i] = NameField::channel;
  }
  // Micro-Manager 1 names its files as "img_000000012_DAPI_003", with the time step first.
  if (first.size() >= 4 && first[0] == "img" && first[1].size() == 9 && is_number_token(first[1]) &&
      first.back().size() == 3)
    fields[1] = NameField::time;
  part_unlabelled_numbers(names, values, fields);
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
bool has_gap(const std::vector<NameTokens>& names) {
  std::set<std::int64_t> steps;
  for (std::size_t i = 1; i < names.size(); ++i) {
    const NameTokens& last = names[i - 1];
    const NameTokens& name = names[i];
    const auto [before, after] = std::ranges::mismatch(last, name);
    if (before == last.end() || after == name.end()) return false;
    const auto from = parse_number<std::int32_t>(*before);
    const auto to = parse_number<std::int32_t>(*after);
    if (!from || !to) return false;
    steps.insert(std::int64_t{*to} - *from);
  }
  return steps.size() > 1;
}

}  // namespace

FileSeries sort_series(const std::filesystem::path& folder, std::vector<std::filesystem::path> files,
                       std::string_view part) {
  std::ranges::sort(files, natural_less, [](const std::filesystem::path& path) { return path.string(); });
  const std::vector<NameTokens> names = tokens_of_all(files);
  const std::vector<NameField> fields = fields_of(names);

  FileSeries series;
  const std::vector<std::string> positions = keys_of(names, fields, NameField::position);
  const PartChoice position = choose_part(folder, positions, positions.size() > 1 ? part : "");
  if (position.names.size() > 1) series.position = position;
  // The files of each time step and channel, which stay in natural order.
  std::map<std::array<std::string, 2>, std::vector<std::size_t>> groups;
  std::vector<NameTokens> chosen;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (key_of(names[i], fields, NameField::position) != position.names[position.index]) continue;
    groups[{key_of(names[i], fields, NameField::time), key_of(names[i], fields, NameField::channel)}]
        .push_back(i);
    chosen.push_back(names[i]);
  }
  const std::vector<std::string> times = keys_of(chosen, fields, NameField::time);
  const std::vector<std::string> channels = keys_of(chosen, fields, NameField::channel);
  const std::size_t group_size = groups.begin()->second.size();
  for (const std::string& time : times) {
    for (const std::string& channel : channels) {
      const std::vector<std::size_t>& group = groups[{time, channel}];
      if (group.size() != group_size) {
        throw format_error(
            folder,
            "has {} files for one channel or time step, and {} for another. Add those that are "
            "missing, or copy the slices of one stack to a folder of their own.",
            group_size, group.size());
      }
      for (const std::size_t file : group) series.files.push_back(files[file]);
    }
  }
  series.axes = {{{Stack::Kind::z, group_size},
                  {Stack::Kind::channel, channels.size()},
                  {Stack::Kind::time, times.size()}}};
  std::vector<NameTokens> first_stack;
  for (const std::size_t file : groups[{times[0], channels[0]}]) first_stack.push_back(names[file]);
  // If a labelled z repeats within a group, some other number in the names counts whole stacks.
  if (const std::size_t depth = keys_of(chosen, fields, NameField::z).size();
      depth > 1 && depth < group_size && group_size % depth == 0) {
    const auto z_of = [&](std::size_t i) { return key_of(first_stack[i], fields, NameField::z); };
    series.axes.axes[0].length = depth;
    series.axes.axes.insert(series.axes.axes.begin() + (z_of(0) == z_of(1) ? 0 : 1),
                            {Stack::Kind::time, group_size / depth});
  } else if (fields.empty() && files.size() > 1) {
    series.notes.emplace_back(
        "The files' names follow no single pattern. All are taken as slices, in natural order.");
  } else if (has_gap(first_stack)) {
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
