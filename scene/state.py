"""What is known about each rail between updates. None of it is saved.

States are keyed by `session_uid` and hold no Blender data, which undo would invalidate.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from itertools import count
from types import SimpleNamespace
from typing import Any, NamedTuple

from bpy.types import Object
from mathutils import Matrix

from ..geometry.cache import Cache
from ..geometry.clearance.check import Clearance
from ..geometry.edit.connect import Carrier
from ..geometry.mesh.arrays import Mesh, Part
from ..geometry.model import Model
from ..geometry.problems import Level, Problem
from ..geometry.route.spline import Spline
from .inputs.surfaces import MeshSurface
from .rails import Role


@dataclass(frozen=True)
class Written:
    """What a Blender mesh was last given."""

    mesh: Mesh
    unit_length: float
    mesh_uid: int
    fingerprint: str


@dataclass(frozen=True)
class Checked:
    """A model's clearance, in the scene as it was."""

    model: Model[Any]
    key: Hashable  # Changes with the scene.
    clearance: Clearance
    surfaces: list[MeshSurface]  # Held, so that the next check finds their trees built.


class Reading(NamedTuple):
    """What a rail is built from, but for its junctions."""

    splines: tuple[Spline, ...]
    spec: Hashable


@dataclass
class Linked:
    """A linked rail as its partners read it."""

    model: Carrier | None = None  # A draft, with no junctions.
    read_at: int | None = None  # The scene's revision, for as long as which the reading holds.
    problems: tuple[Problem, ...] = ()  # Why its ends could not follow.
    # By whether it is the start: all that placed each end, when it last followed.
    settled: dict[bool, Hashable] = field(default_factory=dict)


@dataclass
class RailState:
    """One rail's inputs, model and meshes, as they last were."""

    reading: Reading | None = None
    splines: tuple[Spline, ...] = ()
    spec: Hashable = None
    use_collider: bool = True
    model: Model[Any] | None = None  # None while the route or the settings are refused.
    cache: Cache = field(default_factory=Cache)
    parts: dict[Role, Part] = field(default_factory=dict)
    outdated: set[Role] = field(default_factory=set)  # Parts from an earlier model.
    written: dict[Role, Written] = field(default_factory=dict)
    touched: set[Role] = field(default_factory=set)  # Meshes that something else has updated.
    watched: frozenset[int] = frozenset()  # Other objects that `spec` was read from.
    deleted: frozenset[int] = frozenset()  # Those of them that were in no collection then.
    placement: Matrix = field(default_factory=Matrix)  # Where the meshes last stood.
    input_problems: tuple[Problem, ...] = ()
    hand_work: tuple[Problem, ...] = ()
    checked: Checked | None = None
    linked: Linked = field(default_factory=Linked)
    is_held: bool = False  # While it is saved or exported, the handlers leave it alone.
    revision: int = 0  # Changes whenever the model or a mesh does, and never repeats.

    @property
    def render(self) -> Part:
        """The tubes, as last built."""
        return self.parts.get("render", Part())

    @property
    def collider(self) -> Part:
        """The collider, as last built."""
        return self.parts.get("collider", Part())

    @property
    def impact(self) -> Part:
        """The impact collider, as last built."""
        return self.parts.get("impact", Part())

    @property
    def clearance(self) -> Clearance | None:
        """What the last check of this model found. The scene may have changed since."""
        return self.checked.clearance if self.checked and self.checked.model is self.model else None

    @property
    def collider_pending(self) -> bool:
        """Whether a drag has put off building the collider."""
        return "collider" in self.outdated

    @property
    def scene_problems(self) -> tuple[Problem, ...]:
        """Problems with the objects, which belong to neither mesh."""
        return self.input_problems + self.hand_work

    @property
    def problems(self) -> tuple[Problem, ...]:
        """Every problem once, the worst first."""
        current = (part for role, part in self.parts.items() if role not in self.outdated)
        built = (problem for part in current for problem in part.problems)
        found = (*self.scene_problems, *built, *(self.clearance or Clearance()).problems)
        return tuple(sorted(dict.fromkeys(found), key=lambda problem: -problem.level))

    @property
    def errors(self) -> tuple[Problem, ...]:
        """The problems that an export refuses."""
        return tuple(problem for problem in self.problems if problem.level == Level.ERROR)

    @property
    def why_empty(self) -> str:
        """For a rail that has no route or no mesh."""
        return str(self.errors[0]) if self.errors else "Its route has no length."

    def revise(self) -> None:
        """Tells the overlays that the model or a mesh has changed."""
        self.revision = next(_revisions)


_revisions = count(1)
_scene = SimpleNamespace(revision=0)
_states: dict[int, RailState] = {}
_watchers: dict[int, set[int]] = {}


def state_of(rail: Object) -> RailState:
    """A rail that has not been built yet has an empty state, with no model."""
    uid = rail.session_uid
    if uid not in _states:
        _states[uid] = RailState()
    return _states[uid]


def known_states() -> dict[int, RailState]:
    """The states by their rails' `session_uid`. Do not change it."""
    return _states


def scene_revision() -> int:
    """Changes whenever Blender reports any change."""
    return _scene.revision


def note_scene_change() -> None:
    """Starts a new `scene_revision`."""
    _scene.revision += 1


def watch(rail: Object, others: Iterable[Object]) -> None:
    """Has the rail looked at again whenever one of `others` moves or changes shape."""
    _set_watched(rail.session_uid, frozenset(other.session_uid for other in others))


def watchers_of(obj: Object) -> Iterable[int]:
    """The `session_uid` of each rail that watches the object."""
    return _watchers.get(obj.session_uid, ())


def forget(uids: Iterable[int]) -> None:
    """Drops the states of these rails."""
    for uid in set(uids) & _states.keys():
        _set_watched(uid, frozenset())
        del _states[uid]


def _set_watched(uid: int, watched: frozenset[int]) -> None:
    state = _states[uid]
    for other in state.watched - watched:
        _watchers[other].discard(uid)
        if not _watchers[other]:
            del _watchers[other]
    for other in watched - state.watched:
        _watchers.setdefault(other, set()).add(uid)
    state.watched = watched


def unregister() -> None:
    forget(_states)
