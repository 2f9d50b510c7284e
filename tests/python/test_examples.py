"""The examples, and the code of the manual, run as they stand."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, python

EXAMPLES = ROOT / "python/examples"
each_release = pytest.mark.parametrize("root", [ROOT, ROOT / "tests/api/fixtures/1.1"], ids=["today", "1.1"])


@each_release
def test_the_first_program_of_the_manual(root):
    first = re.search(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.S)[1]
    checks = """
assert (picture.shape, picture.dtype, moved.shape, moved.dtype) == ((240, 320, 4), "u1", (1000, 4), "f4")
assert 0.75 <= moved[:, 1].min() and moved[:, 0].max() <= 1 and len(np.unique(picture.reshape(-1, 4), axis=0)) > 100"""
    result = python(first + checks)
    assert (result.returncode, result.stderr) == (0, "")
    assert Path("noise.png").stat().st_size > 10000


@each_release
def test_the_other_code_of_the_manual_and_the_readme(root):
    """The blocks share their variables, and every App is made to run a few frames with no window."""
    text = (root / "docs/python.md").read_text() + (root / "README.md").read_text()
    np.ones((8, 9, 10), np.uint16).tofile("scan.raw")
    np.save("head.npy", np.random.default_rng(8).random((8, 9, 10)))
    Path("survey.csv").write_text("x,y,z\n0,0,0\n1,2,3\n")
    Path("hello.cl").write_text((root / "samples/hello/hello.cl").read_text())
    blocks = re.findall(r"```python\n(.*?)```", text, re.S)[1:]
    small = """
import numpy as np, tandem
plain = tandem.App.__init__
def small(self, *name, **options):
    if (open := tandem._current.open_app()): open.close()
    plain(self, *name, **options | dict(headless=True, frames=2, size=(160, 120)))
    if name == ("hello",): self.count = lambda *any: 1000
tandem.App.__init__ = small
"""
    result = python(small + "\n".join(blocks))
    assert (len(blocks) > 6, result.returncode) == (True, 0), result.stderr


@pytest.mark.parametrize("name, flags", [("swirl", ["--set", "count=5000"]), ("ripples", [])])
def test_an_example_draws_what_it_computes(name, flags):
    pictures = []
    for frames in ("1", "9"):
        small = ["--headless", "--size", "160x120", "--frames", frames, "--screenshot", "shot.png"]
        subprocess.run([sys.executable, EXAMPLES / f"{name}.py", *small, *flags], check=True)
        pictures.append(Path("shot.png").read_bytes())
    assert pictures[0] != pictures[1] and min(map(len, pictures)) > 2000


def test_the_benchmark_runs():
    baseline = Path(pytest.importorskip("tandem").__file__).parents[2] / "bin/tandem-moving-points"
    if not baseline.exists():
        pytest.skip("the program that it compares with is not in a wheel")
    command = [sys.executable, ROOT / "bench/python/speed.py", "--quick", "--cpp", baseline]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert len(re.findall(r"\d (us|ms)", printed)) >= 4
