"""Makes the checkout importable as `wire_rail`, whatever its folder is called."""

import importlib.util
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

_spec = importlib.util.spec_from_file_location("wire_rail", ROOT / "__init__.py")
sys.modules["wire_rail"] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(sys.modules["wire_rail"])
