#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

/// The overlay's own widgets, for a program's panel or its Dear ImGui windows. They show text as it is given,
/// so "%" and "##" mean nothing in it.
namespace tandem::widgets {

/// @{
/// A colour of text, packed as Dear ImGui expects.
inline constexpr std::uint32_t plain = 0xFFF0E8E4;
inline constexpr std::uint32_t dim = 0xFFB2A198;
inline constexpr std::uint32_t caution = 0xFF4DB5F5;
/// @}

/// Draws text on one line.
void text(std::string_view words, std::uint32_t color = plain);
/// Draws text that is broken into lines at the window's edge.
void paragraph(std::string_view words, std::uint32_t color = plain);
/// Draws one line with `left` and `right` at its ends. `left` is cut short if they do not both fit.
void line(std::string_view left, std::string_view right = {}, std::uint32_t color = plain);
/// Shows a tooltip once the mouse has rested on the previous item.
void tooltip(std::string_view words);
/// Draws the heading of a section that folds, and returns whether it is open. Dear ImGui reads `title` as a
/// label.
bool section(const char* title, std::string_view help, bool starts_open);
/// Starts a row with this label and its tooltip, and makes the next item fill the rest of it.
void row(std::string_view label, std::string_view help);
/// Draws a button, and returns whether it was pressed. It is known by its label, unless it has an `id`, as
/// one whose label changes needs.
bool button(std::string_view label, float width = 0.0f, const char* id = nullptr);
/// Returns the width of each of `count` buttons that fill the rest of a row.
float share_of_row(int count);
/// Draws a drop-down list in the rest of the row. Returns whether `index` changed. Push an ID for each list
/// of a window.
bool choice(std::span<const std::string> choices, int& index);

}  // namespace tandem::widgets
