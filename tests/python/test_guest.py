"""Threads, signals, exceptions and the end of the interpreter."""

import gc
import json
import random
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from conftest import fails, python

import tandem

ADD = "kernel void add(global float* to) { to[get_global_id(0)] += 1; }"


class Mine(Exception):
    pass


class Failing:
    chunks, shape, dtype = None, (40, 40, 3), np.dtype("f4")

    def __init__(self, shape):
        self.shape = shape

    def __getitem__(self, key):
        raise Mine("from the array")


def throw(*arguments):
    raise Mine("from the callback")


def test_an_exception_in_a_callback_or_a_source_reaches_the_caller(app, shoot):
    add, grid = app.program(source=ADD).add, app.slab_grid((4, 4))
    grid.add("cells")
    for call in (
        lambda: add(4, app.buffer("sourced", 4, source=throw)),
        lambda: app.buffer("stored", Failing((1 << 20,))).pin(),
        lambda: grid.advance(1, throw),
        lambda: tandem.Scan(Failing((40, 40, 40))).wait(),
        lambda: tandem.PointCloud(Failing((100, 3))),
        lambda: shoot(tandem.GlCalls(throw)),
    ):
        with pytest.raises(Mine) as raised:
            call()
        assert raised.traceback[-1].name in ("throw", "__getitem__")
    app.__exit__(Mine, Mine(), None)
    with pytest.raises(Mine):
        tandem.show(Failing((40, 40, 40)), headless=True)


def test_a_callback_cannot_pull_the_app_from_under_a_call(app):
    for wrong in (app.close, lambda: next(app.frames())):
        with fails("invalid_argument", "middle of a call"):
            app.buffer("sourced", 4, source=lambda start, stop, wrong=wrong: wrong()).read()
    assert app.buffer("fine", [1]).read() == 1


def test_other_threads_run_while_tandem_waits(app):
    """With so long a switch interval, the other thread can run only while the GIL is released."""
    buffer, may_run, ran = app.buffer("buffer", 1), threading.Event(), []
    spin = "kernel void spin(global float* to) { for (int i = 0; i < 20000000; ++i) to[0] = sin(to[0] + 1); }"
    kernel = app.program(source=spin).spin
    thread = threading.Thread(target=lambda: (may_run.wait(), ran.append(True)))
    thread.start()
    kernel(1, buffer)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        may_run.set()
        app.finish()
        assert ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def uses_of(app):
    frame, program = next(app.frames()), app.program(source=ADD)
    buffer, shared, image = app.buffer("buffer", 4), app.shared_buffer("shared", (4, 2)), app.image("image", (2, 2))
    chunked, grid, stream = app.chunked_buffer("chunked", 4), app.slab_grid((4, 4)), app.stream("stream", 4)
    cells, add = grid.add("cells"), program.add
    return [
        *(memory.read for memory in (buffer, shared, image, chunked, cells)),
        lambda: add(4, buffer),
        lambda: buffer.lease().__enter__(),
        lambda: grid.advance(1, lambda slab: None),
        lambda: grid.add("more"),
        lambda: frame.draw(tandem.Points(shared)),
        lambda: frame.text("text"),
        lambda: frame.dt,
        frame.picture,
        program.rebuild,
        stream.next,
        lambda: app.buffer("late", 1),
        lambda: app.memory,
        lambda: app.slider("late", 1, 0, 2),
        lambda: next(app.frames()),
        app.report,
    ]


def test_use_on_another_thread_or_after_close_is_an_error(app):
    uses, codes = uses_of(app), []

    def try_all(calls):
        for call in calls:
            with pytest.raises(tandem.Error) as raised:
                call()
            codes.append(raised.value.code)

    thread = threading.Thread(target=try_all, args=([*uses, app.close],))
    thread.start()
    thread.join()
    app.close()
    try_all(uses)
    assert codes == ["wrong_thread"] * (len(uses) + 1) + ["closed"] * len(uses)


def test_objects_may_be_dropped_in_any_order_and_on_any_thread():
    for seed in range(4):
        app = tandem.App(f"app {seed}", headless=True, frames=9, size=(32, 32))
        scan = tandem.Scan(np.ones((40, 40, 40)))
        kept = [app, scan, app.camera, tandem.PointCloud(np.ones((9, 3)).cumsum(0)), *uses_of(app)]
        next(app.frames()).draw(tandem.Slice(scan))
        del app, scan
        random.Random(seed).shuffle(kept)

        def drop(kept=kept):
            while kept:
                kept.pop()
            gc.collect()

        if seed % 2:
            thread = threading.Thread(target=drop)
            thread.start()
            thread.join()
        else:
            drop()
    with tandem.App("last", headless=True) as app:
        assert app.buffer("fine", [1]).read() == 1


def test_a_new_app_closes_only_an_earlier_one_of_its_name():
    first = tandem.App("cell", headless=True)
    kept = first.buffer("kept", [1])
    with fails("invalid_argument", "another App is open"):
        tandem.show(np.ones((2, 2, 2)), headless=True)
    assert kept.read() == 1
    with tandem.App("cell", headless=True) as second:
        assert second.buffer("new", [2]).read() == 2
        with fails("invalid_argument", "another App is open"):
            tandem.App("cell", headless=True).finish()
    with fails("closed", "kept"):
        kept.read()


@pytest.mark.parametrize("where", ["loop", "picture", "source"])
def test_ctrl_c_raises_keyboard_interrupt(where):
    result = python(
        """
        import os, signal, sys, threading, time
        import numpy as np, tandem
        press = lambda: os.kill(os.getpid(), signal.SIGINT)
        class Endless:
            chunks, shape, dtype, pressed = None, (20000, 512, 512), np.dtype("u1"), threading.Lock()
            def __getitem__(self, key):
                if drawing.wait() and self.pressed.acquire(False): threading.Timer(0.3, press).start()
                time.sleep(0.3)
                return np.broadcast_to(np.uint8(1), self.shape)[key]
        drawing = threading.Event()
        try:
            with tandem.App(headless=True, frames=1 if sys.argv[1] == "picture" else 10**9, size=(32, 32)) as app:
                add = app.program(source="kernel void add(global float* to) { to[0] += 1; }").add
                for frame in app.frames():
                    add(1, app.buffer("b", 1, source=lambda *rows: (sys.argv[1] == "source" and press(), [0])[1]))
                    if sys.argv[1] == "picture": frame.draw(tandem.Volume(Endless())), drawing.set()
                    elif frame.index == 2: threading.Timer(0.05, press).start()
        except KeyboardInterrupt:
            for _ in range(1000): pass
            print("interrupted once")
        """,
        where,
    )
    assert (result.returncode, result.stdout) == (0, "interrupted once\n"), result.stderr


def test_the_interpreter_exits_while_threads_are_busy_and_the_app_is_open():
    result = python("""
        import threading, numpy as np, tandem
        app = tandem.App(headless=True, frames=9, size=(32, 32), screenshot="shot.png")
        stream = app.stream("stream", 4, slots=2, when_full="wait")
        def produce():
            while True: stream.put(np.zeros(4))
        threading.Thread(target=produce, daemon=True).start()
        huge = np.broadcast_to(np.uint8(1), (4000, 512, 512))
        scan = tandem.Scan(tandem.VolumeSource(huge))
        next(app.frames()).draw(tandem.Points([[0, 0], [1, 1]]))
        """)
    assert (result.returncode, result.stderr, Path("shot.png").exists()) == (0, "", True)


@pytest.mark.parametrize("block", ["with app:", "if True:"])
def test_a_failed_script_replaces_no_picture_and_keeps_its_data_out_of_the_report(block):
    Path("shot.png").write_bytes(b"")
    result = python(f"""
        import tandem
        app = tandem.App(headless=True, size=(32, 32), screenshot="shot.png", report="report.json")
        {block}
            for frame in app.frames(): frame.draw(tandem.Points([[0, 0], [1, 1]]))
            raise ValueError("secret")
        """)
    assert (result.returncode, Path("shot.png").read_bytes(), Path("shot.partial.png").exists()) == (1, b"", True)
    assert json.loads(Path("report.json").read_text())["error"] == "the program raised ValueError: [...]"


@pytest.mark.parametrize(("leave", "status"), [("sys.exit(3)", 3), ("sys.exit(0)", 0), ("break", 0)])
def test_a_failing_exit_from_the_loop_replaces_no_picture_even_without_a_block(leave, status):
    Path("shot.png").write_bytes(b"")
    result = python(f"""
        import sys, tandem
        def main():
            app = tandem.App(headless=True, frames=9, size=(32, 32), screenshot="shot.png")
            for frame in app.frames():
                frame.draw(tandem.Points([[0, 0], [1, 1]]))
                if frame.index == 2: {leave}
        main()
        """)
    assert result.returncode == status, result.stderr
    assert (Path("shot.png").read_bytes() == b"") == (status != 0)


def test_a_script_says_that_saved_settings_override_it():
    Path("config/tandem").mkdir(parents=True)
    Path("config/tandem/tuned.toml").write_text("[parameters]\ntwist = 3.5\n")
    result = python("""
        import tandem
        print(float(tandem.App("tuned", notebook=True).slider("twist", 1.0, 0.0, 6.0)))
        """)
    assert (result.stdout, "using the settings saved in" in result.stderr) == ("3.5\n", True), result.stderr


def test_without_a_driver_the_error_says_what_to_install(tmp_path):
    script = "import tandem\ntry: tandem.App(headless=True).device\nexcept tandem.Error as e: print(e.code, e)"
    result = python(script, OCL_ICD_VENDORS=str(tmp_path))
    assert result.stdout.startswith("no_driver") and "pocl-opencl-icd" in result.stdout


def test_the_collector_may_drop_a_scan_on_its_own_thread_and_zarr_may_be_busy_at_exit():
    result = python("""
        import gc, threading, numpy as np, tandem, zarr
        collected = threading.Event()
        class Collecting:
            chunks, shape, dtype, is_dropped = None, (64, 64, 64), np.dtype("u1"), threading.Event()
            def __getitem__(self, key):
                self.is_dropped.wait(), gc.collect(), collected.set()
                return np.ones(self.shape, "u1")[key]
        gc.disable()
        cycle = [tandem.Scan(Collecting())]
        cycle.append(cycle)
        del cycle
        Collecting.is_dropped.set(), collected.wait()
        scan = tandem.Scan(zarr.create_array("z", shape=(2000, 512, 512), dtype="u1", chunks=(16, 16, 16)))
        threading.Event().wait(0.1)
        """)
    assert result.returncode == 0, result.stderr


def test_a_forked_child_gets_an_error_and_exits():
    result = python("""
        import os, sys, tandem, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        app = tandem.App(headless=True)
        buffer = app.buffer("buffer", [7])
        if os.fork() == 0:
            try: buffer.read()
            except tandem.Error as error: sys.exit(3 if "spawn" in str(error) else 1)
        print(os.waitstatus_to_exitcode(os.wait()[1]), buffer.read())
        """)
    assert (result.returncode, result.stdout) == (0, "3 [7]\n"), result.stderr


def test_an_app_that_only_its_own_source_refers_to_is_collected():
    class Model:
        def __init__(self):
            self.app = tandem.App("model", headless=True)
            self.buffer = self.app.buffer("rows", 2, source=self.rows)

        def rows(self, start, stop):
            return [1, 2]

    assert Model().buffer.read().tolist() == [1, 2]
    with tandem.App("other", headless=True) as app:
        assert app.buffer("fine", [1]).read() == 1
