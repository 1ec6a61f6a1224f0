"""Reads an .obj by Visual Pinball X's rules, and fails where it would refuse or drop a face."""

import re

import numpy as np

from wire_rail.tests.exchange.shapes import area_vectors


def read_as_vpx(path):
    """(triangles, 3, 3) in the file's own axes."""
    lists, faces = {"v": [], "vt": [], "vn": []}, []
    for line in path.read_text(encoding="utf-8").splitlines():
        keyword, *words = line.split()
        if keyword in lists:
            lists[keyword].append([float(word) for word in words])
        elif keyword == "f":
            assert all(re.fullmatch(r"\d+/\d+/\d+", word) for word in words), line
            faces.append([[int(index) for index in word.split("/")] for word in words])
        else:
            assert keyword in {"#", "o", "s"}, line
    faces = np.array(faces)
    assert faces.shape[1:] == (3, 3)
    assert faces.min() >= 1
    assert (faces.max(axis=(0, 1)) <= [len(values) for values in lists.values()]).all()
    assert all(np.isfinite(values).all() for values in lists.values())
    triangles = np.array(lists["v"], np.float32).astype(float)[faces[..., 0] - 1]
    assert np.linalg.norm(area_vectors(triangles), axis=1).min() >= 0.05
    return triangles
