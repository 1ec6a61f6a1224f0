"""The `wire-rail` command, which runs the add-on on the `bpy` wheel."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn, TextIO

from . import register, unregister
from .exchange.targets import TARGETS, Options
from .geometry.problems import RefusedError

Say = Callable[[str], None]


def run() -> NoReturn:
    """The installed command. It skips Python's shutdown, in which bpy 4.2 crashes after a .glb."""
    status = main()
    sys.stderr.flush()
    os._exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    with own_output() as output:
        register()
        try:
            return arguments.run(arguments, lambda line: print(line, file=output, flush=True))
        except RefusedError as error:
            print(f"wire-rail: {error}", file=sys.stderr)
            return 1
        finally:
            unregister()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="wire-rail", description="Wire Rail without a window.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    demo = commands.add_parser("demo", help="write sample scenes, with exports and pictures")
    demo.add_argument("folder", metavar="OUT_DIR", type=Path)
    demo.set_defaults(run=_demo)

    export = commands.add_parser(
        "export",
        help="export every rail of a .blend, or every wire ramp of a .vpx",
        epilog="Exit status 0 means that every rail was written, and that none has an error.",
    )
    export.add_argument("file", metavar="FILE", type=Path, help="a .blend or a .vpx")
    targets = [key.lower() for key in TARGETS]
    export.add_argument("--target", required=True, type=str.lower, choices=targets)
    export.add_argument("--out", required=True, metavar="OUT_DIR", type=Path)
    export.add_argument(
        "--two-sided",
        action=argparse.BooleanOptionalAction,
        help="add reversed collider faces (default: on for vpx and vpe only)",
    )
    export.add_argument("--bake-uvs", action="store_true", help="add a UV set with no overlaps")
    export.add_argument("--anyway", action="store_true", help="also write rails that have errors")
    export.set_defaults(run=_export)
    return parser


# These two import late, so that --help and a mistyped option do not wait for Blender to load.
def _demo(arguments: argparse.Namespace, say: Say) -> int:
    from .demo.samples import write_demo

    for path in write_demo(arguments.folder.resolve()):
        say(f"Wrote {path}")
    return 0


def _export(arguments: argparse.Namespace, say: Say) -> int:
    from .exchange.batch import export_file

    target = arguments.target.upper()
    two_sided = TARGETS[target].two_sided if arguments.two_sided is None else arguments.two_sided
    options = Options(target, two_sided, arguments.bake_uvs)
    file, folder = arguments.file.resolve(), arguments.out.resolve()
    return 0 if export_file(file, folder, options, say, anyway=arguments.anyway) else 1


@contextmanager
def own_output() -> Iterator[TextIO]:
    """Standard output, rid of what Blender and its exporters print there."""
    with os.fdopen(os.dup(1), "w", errors="backslashreplace") as output:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        try:
            yield output
        finally:
            sys.stdout.flush()
            os.dup2(output.fileno(), 1)
