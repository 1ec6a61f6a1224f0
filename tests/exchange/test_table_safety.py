"""Whatever goes wrong in Export to Table, the table stays as it was."""

import errno
import os
import random
import shutil
import struct
import subprocess
import sys
import tracemalloc

import bpy
import pytest
from aaf2.cfb import CompoundFileBinary

from wire_rail.tests.exchange.shapes import straight
from wire_rail.tests.exchange.tables import ramp
from wire_rail.tests.exchange.test_vpx_table import damaged
from wire_rail.tests.exchange.whole_tables import (
    build_table,
    export_into,
    image,
    import_table,
    primitive,
    read_items,
    read_streams,
    wall,
    write_streams,
)


@pytest.fixture
def table(scene, tmp_path):
    straight()
    return build_table(tmp_path / "table.vpx", wall(), sounds=[bytes(9000)])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_refused(table, cause, path=None):
    before = contents(table.parent)
    with pytest.raises(RuntimeError, match=cause) as raised:
        export_into(table, path)
    assert "Traceback" not in str(raised.value)
    assert contents(table.parent) == before
    assert not bpy.ops.wire_rail.reexport.poll()


def test_the_first_file_and_the_last_that_was_replaced_are_kept(table):
    table.chmod(0o640)
    versions = []
    for height in (0.01, 0.02, 0.03):
        bpy.context.active_object.location.z = height
        versions.append(table.read_bytes())
        export_into(table)
    assert contents(table.parent) == {
        "table.vpx": table.read_bytes(),
        "table.vpx.first.bak": versions[0],
        "table.vpx.last.bak": versions[2],
    }
    assert table.stat().st_mode & 0o777 == 0o640


def test_a_link_stays_a_link(table):
    link = table.with_name("link.vpx")
    link.symlink_to(table)
    export_into(link)
    assert link.is_symlink()
    assert "WR_Ramp" in read_items(table)


@pytest.mark.parametrize(
    ("stream", "data", "cause"),
    [
        ("GameStg/MAC", bytes(16), "its hash is wrong"),
        ("TableInfo/AuthorName", b"X\0", "its hash is wrong"),
        ("GameStg/Version", struct.pack("<I", 603), "older than Visual Pinball X"),
        ("GameStg/GameItem0", None, "items are missing"),
    ],
)
def test_a_damaged_table_is_refused(table, stream, data, cause):
    streams = read_streams(table) | {stream: data}
    write_streams(table, {name: each for name, each in streams.items() if each})
    assert_refused(table, f"table.vpx .*{cause}")


def test_a_read_only_table_is_refused_but_may_be_copied(table):
    table.chmod(0o444)
    assert_refused(table, "table.vpx: it is read-only")
    copy = export_into(table, table.with_name("copy.vpx"))
    assert copy.stat().st_mode & 0o200


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX locks")
@pytest.mark.parametrize("lock", ["flock", "lockf"])
def test_a_locked_table_is_refused(table, lock):
    code = f"""if True:
        import fcntl
        with open({str(table)!r}, "rb+") as file:
            fcntl.{lock}(file, fcntl.LOCK_EX)
            input("Locked\\n")
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", code], **pipes) as holder:
        holder.stdout.readline()
        assert_refused(table, "another program has it locked")
        holder.communicate(b"\n")


@pytest.mark.parametrize(
    ("owner", "step"),
    [(shutil, "copyfile"), (CompoundFileBinary, "close"), (os, "fsync"), (shutil, "copy2")],
    ids=["copy", "edit", "flush", "backup"],
)
def test_a_full_disk_changes_nothing(table, monkeypatch, owner, step):
    real = getattr(owner, step)

    def fill(*arguments, **options):
        real(*arguments, **options)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(owner, step, fill)
    assert_refused(table, "no space left on device. The table was not changed")


def test_a_copy_that_does_not_read_back_is_never_put_in_place(table, monkeypatch):
    close = CompoundFileBinary.close

    def spoil(compound):
        sound = compound.open("/GameStg/Sound0", "rw")
        sound.seek(8999)
        sound.write(b"!")
        close(compound)

    monkeypatch.setattr(CompoundFileBinary, "close", spoil)
    assert_refused(table, "did not read back")


def test_a_table_that_is_saved_meanwhile_keeps_that_save(table, monkeypatch):
    newer, copy = build_table(table.with_name("newer.vpx"), wall("Newer")), shutil.copy2
    monkeypatch.setattr(shutil, "copy2", lambda *paths: (copy(*paths), newer.replace(table)))
    with pytest.raises(RuntimeError, match="another program changed it"):
        export_into(table)
    assert list(read_items(table)) == ["Newer"]
    assert list(contents(table.parent)) == ["table.vpx"]


def test_only_a_table_is_written(table):
    assert_refused(table, r"Choose a \.vpx", table.with_name("scene.blend"))
    table.write_bytes(b"Notes")
    assert_refused(table, "some other kind of file")


def test_a_large_table_is_never_held_in_memory(scene, tmp_path):
    noise = random.Random(1).randbytes(1_000_000)
    images = [image("Backglass", noise * 100)]
    path = build_table(
        tmp_path / "table.vpx", ramp(), images=images, sounds=[noise * 100], IMAG="?"
    )
    del images
    tracemalloc.start()
    try:
        import_table(path, whole_table=True)
        export_into(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert path.stat().st_size > 200e6
    assert peak < 20e6
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize("part", ["GameStg/GameItem0", "GameStg/GameItem1", "container"])
def test_a_fuzzed_table_is_updated_whole_or_not_at_all(scene, tmp_path, part):
    path, rng, written = tmp_path / "table.vpx", random.Random(part), 0
    import_table(build_table(path, ramp(), primitive(), sector_size=512))
    whole, streams = path.read_bytes(), read_streams(path)
    for _ in range(25):
        if part == "container":
            path.write_bytes(damaged(whole, rng))
        else:
            write_streams(path, streams | {part: damaged(streams[part], rng)})
        before, failure = path.read_bytes(), None
        try:
            export_into(path)
            written += 1
        except RuntimeError as error:
            failure = str(error)
        assert "Traceback" not in (failure or "")
        assert (path.read_bytes() == before) == bool(failure)
        assert not list(tmp_path.glob(".*"))
    assert 0 < written < 25
