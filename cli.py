"""The `wire-rail` command, which runs the add-on on the `bpy` wheel."""

import argparse
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from multiprocessing import Process
from pathlib import Path
from typing import NoReturn, TextIO

from . import register, unregister
from .geometry.problems import RefusedError

Say = Callable[[str], None]

_CLOSED_PIPE = 141  # As a shell reports a program that SIGPIPE ended.
_UNFINISHED = ".*.part"  # What an export calls a file until it is complete.


def run() -> NoReturn:
    """The installed command: `main` in a second process, which an interrupt ends at once.

    Blender swallows an exception in a handler or an operator, and takes SIGINT for itself. So only
    a process with no Blender in it can be sure to stop, and to clear up afterwards.
    """
    stops: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda caught, _: stops.append(caught))
    folder = _parse(None).folder
    with tempfile.TemporaryDirectory(prefix="wire-rail-") as scratch:
        worker = Process(target=_work, args=(sys.argv[1:], scratch))
        worker.start()
        while worker.is_alive() and not stops:
            worker.join(0.02)
        worker.kill()
        worker.join()
    status = worker.exitcode or 0
    if status < 0 and folder and folder.is_dir():  # A signal ended it.
        for file in folder.glob(_UNFINISHED):
            file.unlink(missing_ok=True)
    if stops:  # A shell stops its script only if the signal itself ended the command.
        signal.signal(stops[0], signal.SIG_DFL)
        signal.raise_signal(stops[0])
    sys.exit(128 - status if status < 0 else status)


def _work(argv: Sequence[str], scratch: str) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    tempfile.tempdir = os.environ["TMPDIR"] = os.environ["TMP"] = os.environ["TEMP"] = scratch
    status = main(argv)
    sys.stderr.flush()
    os._exit(status)  # In Python's shutdown, bpy 4.2 crashes after a .glb.


def main(argv: Sequence[str] | None = None) -> int:
    """Does the command's work in this process, and returns its exit status."""
    arguments = _parse(argv)
    try:
        with own_output() as output:
            register()
            try:
                return arguments.run(arguments, partial(_say, output))
            finally:
                unregister()
    except BrokenPipeError:
        return _CLOSED_PIPE
    except (RefusedError, OSError) as error:
        _say(sys.stderr, f"wire-rail: {error}")
        return 1


def _say(output: TextIO, line: str) -> None:
    """Prints one line. Names may hold line breaks, and codes that a terminal would obey."""
    escaped = (each if each.isprintable() else repr(each)[1:-1] for each in line)
    print("".join(escaped), file=output, flush=True)


def _real_path(text: str) -> Path:
    """Unlike `Path.resolve`, it leaves a loop of links for whatever opens the path to report."""
    return Path(os.path.realpath(text))


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    arguments = parser.parse_args(argv)
    if arguments.run is _export:
        if not (arguments.target or arguments.into):
            parser.error("export needs --target or --into")
        if arguments.into and arguments.target not in (None, "vpx"):
            parser.error("--into goes with no target but vpx")
    return arguments


# These import late: an interrupt is then caught from the start, and --help loads no Blender.
def _parser() -> argparse.ArgumentParser:
    from .exchange.targets import TARGETS

    parser = argparse.ArgumentParser(prog="wire-rail", description="Wire Rail without a window.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    demo = commands.add_parser("demo", help="write sample scenes, with exports and pictures")
    demo.add_argument("folder", metavar="OUT_DIR", type=_real_path)
    demo.set_defaults(run=_demo)

    check = commands.add_parser(
        "check",
        help="list the problems of every rail of a .blend, or every wire ramp of a .vpx",
        epilog="Exit status 0 means that no rail has an error.",
    )
    check.add_argument("file", metavar="FILE", type=_real_path, help="a .blend or a .vpx")
    check.set_defaults(run=_check, folder=None)

    export = commands.add_parser(
        "export",
        help="export every rail of a .blend, or every wire ramp of a .vpx",
        epilog="Exit status 0 means that every rail was written, and that none has an error.",
    )
    export.add_argument("file", metavar="FILE", type=_real_path, help="a .blend or a .vpx")
    targets = [key.lower() for key in TARGETS]
    export.add_argument("--target", type=str.lower, choices=targets, help="needed without --into")
    export.add_argument(
        "--into",
        metavar="TABLE",
        type=Path,
        help="a .vpx to put the rails into; the result has its name, in OUT_DIR",
    )
    export.add_argument("--out", dest="folder", required=True, metavar="OUT_DIR", type=_real_path)
    export.add_argument(
        "--two-sided",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="give the collider an outer skin, so that a ball bounces off it (default: on)",
    )
    export.add_argument("--bake-uvs", action="store_true", help="add a UV set with no overlaps")
    export.add_argument(
        "--playable", action="store_true", help="for godot: add a ball and a project"
    )
    export.add_argument("--anyway", action="store_true", help="also write rails that have errors")
    export.set_defaults(run=_export)
    return parser


def _demo(arguments: argparse.Namespace, say: Say) -> int:
    from .demo.samples import write_demo
    from .exchange.files import delivering_to

    with delivering_to(arguments.folder) as workshop:
        names = [path.relative_to(workshop) for path in write_demo(workshop)]
    for name in names:
        say(f"Wrote {arguments.folder / name}")
    return 0


def _check(arguments: argparse.Namespace, say: Say) -> int:
    from .exchange.batch import check_file

    return 0 if check_file(arguments.file, say) else 1


def _export(arguments: argparse.Namespace, say: Say) -> int:
    from .exchange.batch import export_file, export_into
    from .exchange.targets import TARGETS, Options

    target = (arguments.target or "vpx").upper()
    if arguments.playable and not TARGETS[target].godot_scene:
        raise RefusedError("--playable goes with --target godot.")
    options = Options(target, arguments.two_sided, arguments.bake_uvs, arguments.playable)
    file, folder, anyway = arguments.file, arguments.folder, arguments.anyway
    if arguments.into:
        sound = export_into(file, _real_path(arguments.into), folder, options, say, anyway=anyway)
    else:
        sound = export_file(file, folder, options, say, anyway=anyway)
    return 0 if sound else 1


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
