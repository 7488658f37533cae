"""The calendar and the leaders' traits of a campaign file, with every fault named by its key."""

import datetime
from collections.abc import Callable

from campaigns.files.reading import faulty
from campaigns.theatre.campaign import Card, Fixture, Formation, When
from campaigns.theatre.schema import (
    CampaignFile,
    EventEntry,
    ForceEntry,
    ReplacementEntry,
    TraitEntry,
    WhenEntry,
)


def own_trait(entry: TraitEntry, usual: dict[str, str]) -> tuple[str, dict[str, int]]:
    """A file's trait in words, and as so much of each usual one."""
    mix = {"bold": entry.attack, "stubborn": entry.defence, "careful": entry.casualties}
    mix |= {"watchful": int(entry.watchful), "tireless": int(entry.tireless)}
    mix = {trait: amount for trait, amount in mix.items() if amount}
    words = (usual[trait].replace("+1", f"{amount:+d}") for trait, amount in mix.items())
    return "; ".join(words) or "no effect in play", mix


class CalendarReader:
    """`place` and `side` look up a word under a key, and note the fault if it is unknown."""

    def __init__(
        self,
        file: CampaignFile,
        faults: list[str],
        place: Callable[[str, str], str],
        side: Callable[[str | None, str], int | None],
    ) -> None:
        self.file, self.faults, self._place, self._side = file, faults, place, side
        self.fixtures: list[Fixture] = []
        if "days_a_turn" in file.model_fields_set:
            self._start("days_a_turn")

    def force(self, side: int, entry: ForceEntry, start: Formation, key: str) -> None:
        fixture = Fixture("", "arrival", When(), start.name, side, units=start.units)
        self._stay(entry, key, fixture.but(formation=start), fixture.but(kind="withdrawal"))

    def replacements(
        self, side: int, entry: ReplacementEntry, units: tuple[str, ...], key: str
    ) -> None:
        fixture = Fixture("", "draft", When(), "Replacements", side, units=units)
        self._stay(entry, key, fixture, fixture.but(kind="recall"))

    def event(self, entry: EventEntry, card: Card, key: str) -> None:
        if entry.when:
            fixture = Fixture("", "event", When(), card.name, card=card, lasts=entry.lasts)
            self._add(fixture, entry.when, f"{key}.when")
        if entry.when and entry.copies > 1:
            self.faults.append(f"{key}.copies: an event with 'when' happens once. Leave it out.")
        if entry.lasts > 1 and not (entry.when or faulty(self.faults, "events[*].when")):
            self.faults.append(f"{key}.lasts: a card of the deck lasts one turn. Add 'when'.")
        elif entry.lasts > 1 and not (card.slows or card.blinds or card.grounds_aircraft):
            self.faults.append(
                f"{key}.lasts: only 'slows', 'blinds' and 'grounds_aircraft' last. Leave it out."
            )

    def _stay(
        self, entry: ForceEntry | ReplacementEntry, key: str, comes: Fixture, goes: Fixture
    ) -> None:
        first = self._add(comes, entry.arrives, f"{key}.arrives") if entry.arrives else When()
        if entry.withdrawn:
            last = self._add(goes, entry.withdrawn, f"{key}.withdrawn")
            timed = last == When(last.turn, delay=last.delay)
            if timed and 0 < last.turn <= max(first.turn + first.delay, 1) - last.delay:
                self.faults.append(f"{key}.withdrawn: it would never serve. Set a later turn.")

    def _add(self, fixture: Fixture, entry: WhenEntry, key: str) -> When:
        when = When(
            self._turn(entry, key),
            self._place(entry.falls, f"{key}.falls") if entry.falls else "",
            self._side(entry.to, f"{key}.to"),
            self._side(entry.cut_off, f"{key}.cut_off"),
            entry.battles or 0,
            entry.delay,
        )
        conditions = (entry.turn, entry.date, entry.falls, entry.cut_off, entry.battles)
        if not any(fault.startswith(f"{key}.") for fault in self.faults):
            if entry.to and not entry.falls:
                self.faults.append(f"{key}.to: it says who takes a place. Add 'falls'.")
            elif not any(conditions):
                self.faults.append(
                    f"{key}: it has no condition. Add 'turn', 'date', 'falls', 'cut_off' or "
                    "'battles'."
                )
        if entry.cut_off and not self.file.layers.get("supply", True):
            self.faults.append(f"{key}.cut_off: without supply nobody is cut off. Leave it out.")
        self.fixtures.append(fixture.but(key=key, when=when, known=entry.known))
        return when

    def _turn(self, entry: WhenEntry, key: str) -> int:
        """A date stands for the turn that it falls in."""
        turn, last = entry.turn or 0, self.file.turns
        if entry.turn and entry.date:
            self.faults.append(f"{key}: give 'turn' or 'date'. Not both.")
        elif entry.date and (start := self._start(key)):
            turn = (
                datetime.date.fromisoformat(entry.date) - start
            ).days // self.file.days_a_turn + 1
            if turn < 1:
                self.faults.append(f"{key}: that is before the start, {start}. Set a later date.")
        if last and (due := turn + entry.delay) > last:
            self.faults.append(
                f"{key}: that is turn {due}, and the war has {last}. Set an earlier one, or raise "
                "'turns'."
            )
        return turn

    def _start(self, key: str) -> datetime.date | None:
        if not (self.file.starts or faulty(self.faults, "starts")):
            self.faults.append(f"{key}: the war has no dates. Set 'starts', such as 1943-02-19.")
        return datetime.date.fromisoformat(self.file.starts) if self.file.starts else None
