import sys

import numpy as np

import tandem

SWIRL = """kernel void swirl(global float4* points, float turn) {
  float4 p = points[get_global_id(0)]; float a = turn / (0.2f + length(p.xz));
  points[get_global_id(0)].xz = cos(a) * p.xz + sin(a) * (float2)(-p.z, p.x); }"""

with tandem.App("swirl", argv=sys.argv[1:]) as app:
    disc = np.random.default_rng(1).normal(size=(app.count("count", 200_000), 4)) * (1, 0.04, 0.35, 0)
    disc[:, 3] = np.linalg.norm(disc, axis=1)
    stars, program = app.shared_buffer("stars", disc, np.float32), app.program(source=SWIRL)
    speed = app.slider("speed", 1.0, 0.0, 5.0)
    for frame in app.frames():
        program.swirl(len(stars), stars, speed.value * frame.dt)
        tint = tandem.ColorBy(stars.component(3), map="plasma", range=(3, 0))
        frame.draw(tandem.Points(stars, color=tint, style="glow", radius=0.02, brightness=0.3))
