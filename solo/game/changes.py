"""What differs on the real table between two of the player's views, as things to do."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from campaigns.engine import Unit, View, presenter
from campaigns.table import Feature
from solo.game.naming import Naming


def lots(units: Iterable[Unit], words: Callable[[Unit], str]) -> dict[str, list[Unit]]:
    """Units by what is to be said of them, less those of which there is nothing to say."""
    found: dict[str, list[Unit]] = {}
    for unit in units:
        if said := words(unit):
            found.setdefault(said, []).append(unit)
    return found


def bare(view: View) -> View:
    """The table before anything is on it."""
    return view.but(units={key: u.but(at=None) for key, u in view.units.items()})


class Changes:
    """Only the net change is told, so no figure is moved twice or marked and unmarked."""

    def __init__(self, before: View, after: View) -> None:
        self.before, self.after = before, after
        self.shown, self.seen = presenter(after), after.viewpoint
        self.naming = Naming(after)
        self.units = list((before.units | after.units).values())

    def _standing(self, unit: Unit) -> tuple[Unit | None, Unit | None]:
        """A unit as it stood on the table and as it stands; None where it is not on it."""
        old, new = (view.units.get(unit.id) for view in (self.before, self.after))
        return old if old and old.at else None, new if new and new.at else None

    def _facing(self, unit: Unit | None) -> str:
        ways = self.after.rules.facings(unit) if unit else ()
        # Two bases with their arcs side by side are how a unit faces its front.
        if unit and len(ways) == 2 and (ways[1] - ways[0]) % 360 == 90:
            ways = (unit.facing,)
        return "/".join(dict.fromkeys(map(self.seen.facing, ways)))

    def is_shifted(self, unit: Unit) -> bool:
        old, new = self._standing(unit)
        return bool(new) and (
            not (old and new and old.at == new.at) or self._facing(old) != self._facing(new)
        )

    def placings(
        self, units: Sequence[Unit], manners: Mapping[str, str], named: bool = True
    ) -> list[str]:
        """A line for each lot that goes to one place. `manners` come between a unit and that."""
        shifted = [unit for unit in units if self.is_shifted(unit)]
        guides, named = self._guides(shifted), named and len(shifted) <= 4

        def goes(unit: Unit) -> str:
            old, guide = self._standing(unit)[0], guides[unit.id]
            if old is None:
                return f"+{self.seen.place(guide.spot)}"
            if old.at == unit.at:
                return "turned"
            way = self.seen.move(self.before.units[guide.id].at, guide.spot)
            return f"{manners.get(unit.id, '')} {way}".strip()

        moves, places = [], []
        for piece, ways in self._areas(lots(shifted, goes), guides):
            men = [unit for lot in ways.values() for unit in lot]
            (way, lot), *others = sorted(ways.items(), key=lambda item: -len(item[1]))
            who, facing = self.naming.of(lot, named and not others), self._turning(men)
            rest = "".join(
                f"; {self.naming.labels(few)} {words.lstrip('+').replace(piece, 'it')}"
                for words, few in others
            )
            if rest and (squad := self.naming.squad(men)):
                who, rest = squad, f", but{rest[1:]}"
            if way.startswith("+"):
                places.append(f"{who} {(not rest and self._spread(lot)) or way[1:]}{rest}{facing}")
            elif way == "turned":
                moves.append(f"{who} to face {facing.removeprefix(', facing ')}.")
            else:
                moves.append(f"{who} {way}{rest}{facing}.")
        if places[2:]:
            sides = {unit.side == self.after.side for unit in shifted}
            whose = "" if len(sides) > 1 else " yours" if sides.pop() else " the enemy"
            return [*moves, f"Place{whose}:", *(f"  {line}" for line in places)]
        return moves + [f"Place {line}." for line in places]

    def _areas(
        self, ways: Mapping[str, list[Unit]], guides: Mapping[str, Unit]
    ) -> list[tuple[str, dict[str, list[Unit]]]]:
        """The lots that share a line: those of one squad in and round one piece, with its name."""
        areas: list[tuple[str, dict[str, list[Unit]]]] = []

        def squads(way: str) -> set[tuple[int, str, bool]]:
            return {(u.side, u.group, way[0] == "+") for u in ways[way] if u.group}

        for way, lot in ways.items():
            piece = self.seen.piece_near(guides[lot[0].id].spot)
            name = piece.name if piece and piece.name in way else ""
            round_it = (area for known, area in areas if name and known == name)
            if area := next((a for a in round_it if any(squads(way) & squads(w) for w in a)), None):
                area[way] = lot
            else:
                areas.append((name, {way: lot}))
        return areas

    def _spread(self, lot: Sequence[Unit]) -> str:
        """The squares at the two ends of a lot that is strung out in the open."""
        table = self.after.table
        pairs = ((a.spot, b.spot) for a in lot for b in lot)
        ends = max(pairs, key=lambda pair: table.distance(*pair))
        if table.distance(*ends) <= table.grid * 1.5 or self.seen.piece_at(ends[0]):
            return ""
        return f"from {' to '.join(sorted(map(table.square, ends)))}"

    def _guides(self, units: Sequence[Unit]) -> dict[str, Unit]:
        """Whose place each unit goes by. Men of a squad who end near each other in the open go
        by the one in their middle; those in a piece go by their own, since it is their cover."""
        table, guides = self.after.table, {unit.id: unit for unit in units}

        def kind(unit: Unit) -> str:
            old, piece = self._standing(unit)[0], self.seen.piece_at(unit.spot)
            if table.hexes or not unit.group or (old and old.at == unit.at):
                return ""
            return f"{unit.side} {unit.group} {bool(old)} {piece and piece.name}"

        for men in lots(units, kind).values():
            while men:
                middle = min(men, key=lambda a: sum(table.distance(a.spot, b.spot) for b in men))
                # A line-up is placed whole, by its two ends.
                room = table.grid * (1.5 if self._standing(middle)[0] or self.after.turn else 3)
                near = [u for u in men if table.distance(u.spot, middle.spot) <= room]
                guides |= {unit.id: middle for unit in near}
                men = [unit for unit in men if unit not in near]
        return guides

    def _turning(self, lot: Sequence[Unit]) -> str:
        """The lot's facing if it is new. A unit that is put on the table faces across it."""

        def was(unit: Unit) -> str:
            across = "away" if unit.side == self.after.side else "you"
            return self._facing(self._standing(unit)[0]) or across

        ways = lots(lot, self._facing)
        if all(self._facing(unit) in ("", was(unit)) for unit in lot):
            return ""
        usual, *others = sorted(ways, key=lambda way: -len(ways[way]))
        odd = "; ".join(f"{self.naming.of(ways[way], named=False)} {way}" for way in others)
        return f", facing {usual}{f' ({odd})' * bool(odd)}"

    def outcome(self, unit: Unit) -> str:
        """What is to be done to a unit, other than moving it: "take off", "pinned"."""
        (old, new), known = self._standing(unit), self.after.units.get(unit.id)
        earlier = self.before.units.get(unit.id)
        if known is None:
            return "hidden, take off" if old else ""
        if new is None:
            if earlier and earlier.status == known.status:
                return ""
            if known.status == "lost":
                return self.shown.casualty(known) if old else "lost"
            if known.status == "aboard":
                return f"aboard {self.naming.of([self.after.units[known.note('carrier')]])}"
            return f"{known.status}, take off" if old else known.status * bool(earlier)
        words = self.shown.changes(old, new)
        if old and old.hidden != new.hidden:
            words.append("hidden" if new.hidden else "seen")
        return ", ".join(words)

    def is_hurt(self, unit: Unit) -> bool:
        """Whether it is lost, or has lost figures or gained a marker."""
        old, new = self._standing(unit)
        if new is None:
            return unit.status == "lost" and bool(self.outcome(unit))
        return any(not words.startswith("clear ") for words in self.shown.changes(old, new))

    def outcomes(self, units: Sequence[Unit], firers: Mapping[str, str]) -> list[str]:
        """Losses first, then other harm. While there is little, it is told with its `firers`."""
        hit = [u.id for u in units if self.is_hurt(u) and (u.id in firers or u.status == "lost")]
        few = len(hit) <= 4

        def words(unit: Unit) -> str:
            cause = firers.get(unit.id) if few and unit.id in hit else ""
            return self.outcome(unit) + f" (by {cause})" * bool(cause)

        ranked = sorted(units, key=lambda unit: (unit.status != "lost", unit.id not in hit))
        return [
            f"{self.naming.of(lot, named=few and lot[0].id in hit, yours=True)}: {said}."
            for said, lot in lots(ranked, words).items()
        ]

    def litter(self, flashes: bool = True) -> Iterator[str]:
        """Smoke, wrecks, mines and fieldworks, and where unspotted fire has come from."""
        laid = any(unit.at for unit in self.before.units.values())
        lay, lying = self.shown.litter(self.before) if laid else (), self.shown.litter(self.after)
        new = [piece for piece in lying if piece not in lay]
        squares = [self.after.table.square(p.centre) for p in new if p.kind == "flash"]
        if flashes and squares:
            yield f"Unspotted fire from {', '.join(dict.fromkeys(squares))}."
        yield from (f"Put {self._piece(piece)}." for piece in new if piece.kind != "flash")
        gone = Counter(p.name for p in lay if p not in lying and p.kind != "flash")
        for name in gone:
            if all(piece.name != name for piece in lying):
                yield f"Take away {'all ' * (gone[name] > 1)}{_lower(name)}."
            else:
                left = (p for p in lay if p not in lying and p.name == name)
                yield from (f"Take away {self._piece(piece)}." for piece in left)

    def _piece(self, piece: Feature) -> str:
        table = self.after.table
        words = f"{_lower(piece.name)} {self.seen.place(table.centre(piece))}"
        if piece.shape == "line":
            start, end = piece.points[0], piece.points[-1]
            words += f", running {self.seen.move_by(start, end)}"
        return words + (
            "" if piece.facing is None else f", facing {self.seen.facing(piece.facing)}"
        )


def _lower(name: str) -> str:
    return name[:1].lower() + name[1:]
