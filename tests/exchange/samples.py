"""Finds public sample tables, which are not part of this repository. docs/import.md lists them."""

import os
from pathlib import Path

import pytest


def sample(name):
    path = Path(os.environ.get("VPX_SAMPLES", "")) / name
    if not path.is_file():
        pytest.skip("needs the sample tables (set VPX_SAMPLES)")
    return path
