"""The enemy's groups and their intentions, as each side knows them."""

from collections.abc import Iterable, Sequence
from string import ascii_uppercase

from campaigns.engine import Board, Draft, Event, View, listed
from campaigns.records import Record
from campaigns.table import Point
from campaigns.table.viewpoint import Viewpoint

# The status of a unit that is somewhere on the real table.
IN_PLAY = "in play"


class Intention(Record, tag="sealed.Intention"):
    """`aim` is "take", "keep", "cover", "shell", "hunt", "wait", "retire" or "leave", and `place`
    names its `goal`. A group that loses half its strength goes to its `refuge`."""

    aim: str
    place: str
    goal: Point
    text: str
    refuge: tuple[str, Point]
    why: str = ""


class Group(Record, tag="sealed.Group"):
    """`role` is "line", "support", "reserve", "guns" (off the table) or "dummy".

    `at` is where its commander reckons it to be, and `left` the share of it that the player has
    not reported lost. Of one under a `blind`, the player knows only the letter and the spot.
    """

    letter: str
    at: Point
    units: tuple[str, ...] = ()
    role: str = ""
    blind: bool = False
    left: float = 1.0
    intention: Intention | None = None

    def __str__(self) -> str:
        return f"{'Blind' if self.blind else 'Group'} {self.letter}"


def letter(index: int) -> str:
    rounds, place = divmod(index, len(ascii_uppercase))
    return ascii_uppercase[place] * (rounds + 1)


def is_sealed(board: Board) -> bool:
    return "sealed_groups" in board.notes


def groups_of(board: Board) -> tuple[Group, ...]:
    """Those still in the battle, as the player knows them."""
    return tuple(group for group in board.notes.get("sealed_groups", ()) if group.left)


def true_groups(view: View) -> tuple[Group, ...]:
    """From the enemy's view: all that it has had, with what is under each blind."""
    groups: tuple[Group, ...] = view.secret.get("sealed_groups", ())
    return groups


def put_groups(world: Draft, side: int, changed: Iterable[Group]) -> None:
    groups = {group.letter: group for group in (*true_groups(world.view(side)), *changed)}
    world.keep_secret(side, sealed_groups=tuple(groups.values()))
    known = (Group(g.letter, g.at, blind=True) if g.blind else g for g in groups.values())
    world.notes["sealed_groups"] = tuple(known)


def place_words(board: Board, enemy: int, at: Point) -> str:
    """A spot as the player sees it from their edge: "in Hay Barn"."""
    return Viewpoint(board.table, board.scenario.sides[1 - enemy].edge).place(at)


def members(board: Board, group: Group) -> str:
    return listed(board.units[unit] for unit in group.units)


def order_events(board: Board, side: int, groups: Sequence[Group], new: bool) -> list[Event]:
    """A line for those with the same order. One that stands says so first, to save reading on."""
    lots: dict[tuple[str, str, bool], list[Group]] = {}
    for group in groups:
        if order := group.intention:
            lots.setdefault((order.text, order.why * new, group.blind), []).append(group)
    events = []
    for (text, why, blind), lot in lots.items():
        units = tuple(unit for group in lot for unit in group.units)
        tags = " ".join(board.units[unit].tag(1 - side) for unit in units)
        who = _named(lot) + (f" ({tags})" * (len(units) <= 5) if new else ", as before")
        kind, secret = "intention" if new else "standing", side if blind else None
        events.append(Event(kind, f"{who}: {text}", side, secret, units, turn=board.turn, why=why))
    return events


def _named(lot: Sequence[Group]) -> str:
    noun = "Blind" if lot[0].blind else "Group"
    return f"{noun}{'s' * (len(lot) > 1)} {listed(group.letter for group in lot)}"


def blinds_events(board: Board, side: int) -> list[Event]:
    if not (lot := [group for group in groups_of(board) if group.blind]):
        return []
    text = f"{_named(lot)} stay{'s' * (len(lot) == 1)} put."
    return [Event("standing", text, side, 1 - side, turn=board.turn)]


def tell_all(world: Draft, events: Iterable[Event]) -> None:
    for e in events:
        world.tell(e.kind, e.text, e.side, seen_by=e.seen_by, units=e.units, why=e.why)


def standing_orders(view: View) -> list[Event]:
    """This turn's orders, for the player to read again."""
    side = 1 - view.side
    return order_events(view, side, groups_of(view), new=True) + blinds_events(view, side)
