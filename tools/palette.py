"""Make the pictures that the project ships about a third the size."""

import io

import numpy as np
from PIL import Image


def in_256_colours(png: bytes) -> bytes:
    """The same PNG, with a palette."""
    image = Image.open(io.BytesIO(png))
    reduced = image.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    # Give each palette entry the commonest true colour under it, or pale fills would change tint.
    true, entry = np.asarray(image)[::5, ::5].reshape(-1, 3), np.asarray(reduced)[::5, ::5].ravel()
    _, first, count = np.unique(true @ [65536, 256, 1], return_index=True, return_counts=True)
    palette = np.array(reduced.getpalette(), dtype=np.uint8).reshape(-1, 3)
    for pixel in first[np.argsort(count, kind="stable")[-32:]]:
        palette[entry[pixel]] = true[pixel]
    reduced.putpalette(palette.tobytes())
    file = io.BytesIO()
    reduced.save(file, "png")
    return file.getvalue()
