"""Run the benchmark and print its tables as Markdown."""

import argparse

import numpy as np

from .course import others, scaling
from .explorers import browser, kernel
from .fits import fits, statistics
from .run_all import chapters
from .study import study

PARTS = {part.__name__: part for part in (kernel, browser, fits, statistics, study, others, scaling, chapters)}

parser = argparse.ArgumentParser(prog="python -m tools.benchmark")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
parser.add_argument("--seed", type=int, help="repeats a run's shapes and data; new each time by default")
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"no part is called {unknown.pop()}")
seed = int(np.random.default_rng().integers(10_000)) if options.seed is None else options.seed
print(f"Seed {seed}")
for name in options.parts or PARTS:
    print(f"\n## {name}\n\n{PARTS[name].__doc__}")
    PARTS[name](np.random.default_rng(seed))
