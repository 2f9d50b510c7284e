"""The commands that the wheel installs. Each is a program in this folder."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def _become(name: str) -> NoReturn:
    # Python ignores this signal, and a program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(Path(__file__).with_name(name), [name, *sys.argv[1:]])


def probe() -> NoReturn:
    _become("tandem-probe")


def self_test() -> NoReturn:
    _become("tandem-self-test")


def view() -> NoReturn:
    _become("tandem-view")
