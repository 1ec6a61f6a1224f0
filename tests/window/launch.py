"""Plays a scenario in a real Blender window, on a virtual screen.

    python tests/window/launch.py BLENDER SCENARIO.py [FOLDER_FOR_SCREENSHOTS [EXTENSION.zip]]

A scenario defines the generator `play(user)`; see `user.py`. Needs `xvfb-run`, and ImageMagick
for screenshots. With a zip, Blender installs that in place of the checkout, and the scenario must
import nothing from the add-on.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import aaf2
import olefile

HERE = Path(__file__).resolve().parent
WIDTH, HEIGHT = 1400, 1100
TIME_LIMIT = 900  # Seconds. Drawing in software is slow.


def play(blender, scenario, pictures=None, extension=None):
    """The finished process, with all that Blender printed in `stdout`."""
    with tempfile.TemporaryDirectory() as folder:
        # An installed extension brings these as wheels; a checkout does not.
        for library in () if extension else (aaf2, olefile):
            shutil.copytree(Path(library.__file__).parent, Path(folder, library.__name__))
        screen = f"-screen 0 {WIDTH}x{HEIGHT}x24 -dpi 96 -nocursor -fbdir {folder}"
        command = [
            *("xvfb-run", "--auto-servernum", "--server-args", screen),
            *("timeout", TIME_LIMIT, blender, "--factory-startup", "--enable-event-simulate"),
            *("--window-geometry", 0, 0, WIDTH, HEIGHT),
            *("--python", HERE / "player.py", "--", Path(scenario).resolve(), folder),
            *([Path(extension).resolve()] if extension else []),
        ]
        result = subprocess.run(
            [str(word) for word in command],
            cwd=HERE.parents[1],
            env={**os.environ, "BLENDER_USER_RESOURCES": folder},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        for shot in Path(folder).glob("*.ppm") if pictures else ():
            png = Path(pictures, shot.name).with_suffix(".png")
            subprocess.run(
                ["convert", shot, "+dither", "-colors", "255", "-strip", png], check=True
            )
        return result


if __name__ == "__main__":
    result = play(*sys.argv[1:])
    print(result.stdout)
    sys.exit(result.returncode)
