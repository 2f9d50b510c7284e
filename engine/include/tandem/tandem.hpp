#pragma once

// Includes everything that a program built on the engine needs.

#include <tandem/compute/history.hpp>
#include <tandem/compute/slab_grid.hpp>
#include <tandem/compute/stream.hpp>
#include <tandem/core/stop_scope.hpp>
#include <tandem/engine/app.hpp>
#include <tandem/engine/checkpoint.hpp>
#include <tandem/engine/file_dialog.hpp>
#include <tandem/engine/film.hpp>
#include <tandem/engine/handles.hpp>
#include <tandem/engine/painter.hpp>
#include <tandem/engine/parameter_group.hpp>
#include <tandem/engine/point_cloud.hpp>
#include <tandem/engine/recording.hpp>
#include <tandem/engine/remote_screen.hpp>
#include <tandem/engine/run.hpp>
#include <tandem/engine/scan_series.hpp>
#include <tandem/engine/shader.hpp>
#include <tandem/engine/vector_field.hpp>
#include <tandem/engine/view.hpp>
#include <tandem/engine/views.hpp>
#include <tandem/engine/volume.hpp>
#include <tandem/engine/widgets.hpp>
#include <tandem/io/point_export.hpp>
