#pragma once

#include <cstdint>
#include <memory>

#include <tandem/io/points.hpp>

/// An aerial scan of two square kilometres of made-up mountains, lakes and forest, in `count` points. Like a
/// real survey it comes tile by tile, in map coordinates, with colours, intensities and classes.
std::shared_ptr<const tandem::PointSource> make_landscape(std::uint64_t count);
