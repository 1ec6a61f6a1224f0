"""Joins catalogue pieces end to end."""

import numpy as np
from bpy.types import Context, Object, Scene
from mathutils import Matrix

from ..geometry.numeric.vectors import Floats, norm
from ..geometry.problems import RefusedError
from ..geometry.track.catalogue import piece
from ..geometry.track.ends import TrackEnd
from ..geometry.track.model import TrackModel
from ..geometry.track.presets import PRESET_STRIPS
from .create import create_rail
from .rails import is_rail
from .space import mesh_to_world, rail_to_world
from .state import state_of
from .track import TRACK_PRESETS, lay_strips

JOINED = 0.5  # Rail units between two ends that count as meeting.
_NAMES = {"SWITCH": "Switch", "TEE": "T Junction", "CROSSROADS": "Crossroads"}
_INHERITED = ("style", "lane_overlap", "min_sweep_radius", "texture_size")


def ends_of_track(obj: Object) -> tuple[TrackEnd, ...]:
    """The track's open ends. There are none for anything but a track that has been built."""
    model = state_of(obj).model if is_rail(obj) else None
    try:
        return model.ends if isinstance(model, TrackModel) else ()
    except RefusedError:
        return ()


def _in_world(track: Object) -> Floats:
    """(ends, 4, 4): the matrix of each end."""
    return np.array(rail_to_world(track), float) @ [end.matrix for end in ends_of_track(track)]


def free_ends(scene: Scene, track: Object) -> list[TrackEnd]:
    """The ends that no track in the scene carries on from."""
    ends = ends_of_track(track)
    if not ends:
        return []
    own = _in_world(track)
    tracks = [obj for obj in scene.objects if obj.type == "CURVE" and ends_of_track(obj)]
    others = np.concatenate([own, *map(_in_world, tracks)])
    near = norm(own[:, None, :3, 3] - others[:, :3, 3]) < JOINED * norm(own[0, :3, 1])
    facing = own[:, :3, 1] @ others[:, :3, 1].T < 0
    return [
        end for end, joined in zip(ends, (near & facing).any(axis=1), strict=True) if not joined
    ]


def choose_end(scene: Scene, track: Object, name: str, preset: str) -> TrackEnd:
    """The free end of that name, or for AUTO the first that carries the preset's kind of track."""
    free = [end for end in free_ends(scene, track) if name in ("AUTO", end.name)]
    if not free:
        which = "" if name == "AUTO" else f" at {name.title()}"
        raise RefusedError(
            f'"{track.name}" has no free end{which}. '
            "Choose another end or piece, or deselect all to start at the 3D cursor."
        )
    wanted = {strip.name for strip in PRESET_STRIPS[preset]}
    return min(free, key=lambda end: wanted.isdisjoint(end.strips))


def add_piece(
    context: Context, preset: str, shape: str, joint: tuple[Object, TrackEnd] | None = None
) -> Object:
    """Adds a piece on that end of that track, or else at the 3D cursor, heading +Y."""
    splines, strips = piece(preset, shape)
    name = _NAMES.get(shape.partition("_")[0], TRACK_PRESETS[preset][0])
    matrix, unit_size = _placement(*joint) if joint else (None, None)
    added = create_rail(context, name, splines, preset=preset, unit_size=unit_size, matrix=matrix)
    if strips != PRESET_STRIPS[preset]:
        lay_strips(added.wire_rail, strips)
    if joint:
        for setting in _INHERITED:
            setattr(added.wire_rail, setting, getattr(joint[0].wire_rail, setting))
    return added


def _placement(track: Object, end: TrackEnd) -> tuple[Matrix, float]:
    """The matrix and Unit Size of a piece that carries on from `end`."""
    matrix = np.array(rail_to_world(track), float) @ end.matrix
    forward, up = matrix[:3, 1:3].T
    right = np.cross(forward, up)
    axes = np.array([right, forward, np.cross(right, forward)])
    axes /= norm(axes)[:, None]
    # Rounding in single precision would otherwise build up along a line of pieces.
    matrix[:3, :3] = np.where(np.abs(axes - axes.round()) < 2e-6, axes.round(), axes).T
    return Matrix(matrix.tolist()), track.wire_rail.unit_size * mesh_to_world(track).median_scale
