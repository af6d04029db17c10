"""Runs inside open-iris's own environment. It answers each JSON line of its input with one of its own."""

import json
import sys
import time
from pathlib import Path

import iris
import numpy as np
import yaml

STAGES = ("normalization", "filter_bank", "iris_response_refinement", "encoder")


def build(spec):
    """An object from pipeline.yaml's `class_name` and `params`, at any depth."""
    if isinstance(spec, list):
        return [build(item) for item in spec]
    if not isinstance(spec, dict):
        return spec
    made = iris
    for name in spec["class_name"].split(".")[1:]:
        made = getattr(made, name)
    return made(**{key: build(value) for key, value in spec["params"].items()})


def default_stages():
    """Without the validators, which could only add refusals to its misses."""
    settings = yaml.safe_load((Path(iris.__file__).parent / "pipelines/confs/pipeline.yaml").read_text())
    algorithms = {node["name"]: node["algorithm"] for node in settings["pipeline"]}
    return [build(algorithms[name]) for name in STAGES]


def encode(stages, source, target):
    with np.load(source) as given:
        pixels, hidden, pupil, outer = (given[key] for key in ("pixels", "hidden", "pupil", "iris"))
    started, cpu_started = time.perf_counter(), time.process_time()
    result = stages[0].run(
        iris.IRImage(img_data=pixels, eye_side="left"),
        iris.NoiseMask(mask=hidden),
        iris.GeometryPolygons(pupil_array=pupil, iris_array=outer, eyeball_array=outer),
        iris.EyeOrientation(angle=0.0),
    )
    for stage in stages[1:]:
        result = stage.run(result)
    times = {"seconds": time.perf_counter() - started, "cpu_seconds": time.process_time() - cpu_started}
    np.save(target, np.array([result.iris_codes, result.mask_codes]))
    return times


def match(probe, reference):
    templates = [
        iris.IrisTemplate(iris_codes=list(codes), mask_codes=list(masks), iris_code_version="v0.1")
        for codes, masks in (np.load(probe), np.load(reference))
    ]
    matcher = iris.HammingDistanceMatcher()
    started = time.perf_counter()
    return {"distance": float(matcher.run(*templates)), "seconds": time.perf_counter() - started}


if __name__ == "__main__":
    stages = default_stages()
    for line in sys.stdin:
        verb, *paths = json.loads(line)
        print(json.dumps(encode(stages, *paths) if verb == "encode" else match(*paths)), flush=True)
