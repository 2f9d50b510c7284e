"""A wave equation in plain PyOpenCL. The five marked lines give it a view, with no copy through the host."""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array

import tandem  # added

STEP = """kernel void ripple(global const float* now, global float* before) {
  const int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
  const float around = now[y * n + max(x - 1, 0)] + now[y * n + min(x + 1, n - 1)] +
                       now[max(y - 1, 0) * n + x] + now[min(y + 1, n - 1) * n + x];
  before[y * n + x] = 2 * now[y * n + x] - before[y * n + x] + 0.4f * (around - 4 * now[y * n + x]);
}"""

app = tandem.App("ripples", argv=sys.argv[1:])  # added
queue = app.queue  # in place of cl.CommandQueue(cl.create_some_context())
ripple = cl.Kernel(cl.Program(queue.context, STEP).build(), "ripple")

y, x = np.mgrid[:256, :256]
drop = np.exp(-((x - 90) ** 2 + (y - 110) ** 2) / 30).astype(np.float32)
now, before = pyopencl.array.to_device(queue, drop), pyopencl.array.to_device(queue, drop)

for frame in app.frames():  # in place of range(steps)
    for _ in range(4):
        ripple(queue, now.shape, None, now.data, before.data)  # type: ignore[arg-type]
        now, before = before, now
    frame.draw(tandem.Field(now, map="coolwarm", label="height"))  # added

print("volume:", now.get().sum())
