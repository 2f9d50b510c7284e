#!/usr/bin/env python3
"""Makes a large LAZ file and a long DICOM series, and times Tandem beside laspy and SimpleITK on them.

It needs numpy, laspy[lazrs], pydicom and SimpleITK from PyPI, and 2 GB in the temporary folder. Tandem's time is that
of its whole process, which decodes every point or voxel and summarises them. The others' is that of their reading
call alone, and then that of summarising what it returned. The files have just been written, so all read them from
memory.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import laspy
import numpy as np
import pydicom
import SimpleITK as sitk

T = TypeVar("T")


def write_laz(path: Path, count: int, point_format: int) -> None:
    """An aerial survey: scan lines over hills, with noise in every field."""
    header = laspy.LasHeader(point_format=point_format)
    header.scales = [0.01] * 3
    random = np.random.default_rng(1)
    block = min(count, 1_000_000)
    points = laspy.ScaleAwarePointRecord.zeros(block, header=header)
    index = np.arange(block)
    points.X = index % 2000 * 50 + random.integers(0, 20, block)
    points.Y = index // 2000 * 50 + random.integers(0, 20, block)
    points.Z = 3000 * np.sin(points.X / 9000) * np.cos(points.Y / 7000) + random.integers(0, 30, block)
    points.intensity = random.integers(100, 400, block)
    points.classification = 2 + random.integers(0, 8, block) // 6
    points.gps_time = index * 1e-5
    for channel in {"red", "green", "blue"} & set(header.point_format.dimension_names):
        points[channel] = (points.Z // 100 + 100 + random.integers(0, 8, block)) * 256
    with laspy.open(path, "w", header=header) as writer:
        for first in range(0, count, block):
            writer.write_points(points[: count - first])
            points.Y += block // 2000 * 50


def write_dicom(folder: Path, count: int) -> None:
    """Uncompressed CT slices of 512 by 512, with the header of pydicom's example."""
    folder.mkdir()
    image = pydicom.examples.ct
    image.set_pixel_data(np.random.default_rng(1).integers(0, 2000, (512, 512), np.int16), "MONOCHROME2", 16)
    for index in range(count):
        image.SOPInstanceUID = pydicom.uid.generate_uid()
        image.InstanceNumber = index + 1
        image.ImagePositionPatient = [0, 0, index / 2]
        image.save_as(folder / f"{index}.dcm")


def timed(action: Callable[[], T]) -> tuple[T, str]:
    """Returns what `action` does, and its wall and processor times, with those of its children."""
    wall, processor = time.perf_counter(), sum(os.times()[:4])
    result = action()
    return result, f"{time.perf_counter() - wall:.1f} | {sum(os.times()[:4]) - processor:.1f}"


def compare(
    title: str, viewer: Path, path: Path, rival: str, read: Callable[[], T], agrees: Callable[[dict[str, Any], T], bool]
) -> None:
    output, ours = timed(lambda: subprocess.check_output([viewer, path, "--describe"]))
    data, theirs = timed(read)
    agreed, summary = timed(lambda: agrees(json.loads(output), data))
    if not agreed:
        raise SystemExit(f"Tandem and {rival} disagree on {path}")
    print(f"| {title} | {ours} | {rival} | {theirs} | {summary} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=100_000_000)
    parser.add_argument("--point-format", type=int, default=3)
    parser.add_argument("--slices", type=int, default=2000)
    parser.add_argument("--viewer", type=Path, default=Path(__file__).parent / "../build/bin/tandem-view")
    options = parser.parse_args()

    print("| File | Tandem, wall s | CPU s | Baseline | Reading, wall s | CPU s | Its summary, wall s | CPU s |")
    print("|---|--:|--:|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        laz, series = Path(scratch, "survey.laz"), Path(scratch, "series")
        if options.points > 0:
            write_laz(laz, options.points, options.point_format)
            compare(
                f"LAZ, {options.points:,} points of format {options.point_format}, {laz.stat().st_size / 1e6:.0f} MB",
                options.viewer,
                laz,
                f"laspy {laspy.__version__}",
                lambda: laspy.read(laz, laz_backend=laspy.LazBackend.LazrsParallel),
                lambda ours, las: (
                    ours["count"] == len(las)
                    and np.allclose(
                        [ours["min"], ours["max"]], np.transpose([(a.min(), a.max()) for a in (las.x, las.y, las.z)])
                    )
                ),
            )
        if options.slices > 0:
            write_dicom(series, options.slices)
            compare(
                f"DICOM, {options.slices:,} slices of 512²",
                options.viewer,
                series,
                f"SimpleITK {sitk.__version__}",
                lambda: sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(str(series))),
                lambda ours, image: (
                    tuple(ours["size"]) == image.GetSize()
                    and bool(np.isclose(ours["mean"], sitk.GetArrayViewFromImage(image).mean()))
                ),
            )


if __name__ == "__main__":
    main()
