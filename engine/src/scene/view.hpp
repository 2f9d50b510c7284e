#pragma once

// The public interface of a view, with the private types that the engine's own views reach through it.

#include <tandem/engine/frame.hpp>
#include <tandem/engine/view.hpp>

#include "gpu/rescale.hpp"
#include "scene/transfer_edits.hpp"
