#include "output/plots_csv.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

namespace tandem::engine {
namespace {

std::string csv_text(std::string_view name) {
  std::string field = "\"";
  // Quotes alone do not keep a spreadsheet from running a formula, but an apostrophe before it does.
  const std::size_t first = name.find_first_not_of(" \n");
  if (first != std::string_view::npos &&
      std::string_view("=+-@\t\r").find(name[first]) != std::string_view::npos)
    field += '\'';
  for (const char byte : name) field.append(byte == '"' ? 2 : 1, byte);
  return field + '"';
}

std::string csv_number(double value) { return std::isnan(value) ? "nan" : fmt::format("{}", value); }

}  // namespace

std::string plots_csv(std::span<const PlotContent> plots) {
  std::string text(plots_csv_header);
  for (const PlotContent& plot : plots) {
    for (const PlotCurve& curve : plot.curves) {
      const std::string names = csv_text(plot.description->name) + ',' + csv_text(curve.name);
      for (const PlotPoint& point : curve.points) {
        const bool has_spread = point.low <= point.high;
        fmt::format_to(std::back_inserter(text), "{},{},{},{},{}\n", names, csv_number(point.x),
                       csv_number(point.y), csv_number(has_spread ? point.low : point.y),
                       csv_number(has_spread ? point.high : point.y));
      }
    }
  }
  return text;
}

}  // namespace tandem::engine
