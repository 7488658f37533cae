"""A journal written with yesterday's records is read, and written on, with today's."""

import pytest

from campaigns import records
from campaigns.records import Record
from campaigns.store import Entry, Journal, Ledger
from campaigns.upgrades import DROP, UPGRADES, Upgrade


class Whim(Record, tag="tests.Whim"):
    size: int


class OldGun(Record, tag="tests.OldGun"):
    feet: int
    crew: tuple[str, ...]
    paint: Whim


class Gun(Record, tag="tests.Gun"):
    inches: int
    gunners: tuple[str, ...]
    shells: tuple[int, ...] = (1, 2)


class OldChart(Record, tag="tests.OldChart"):
    title: str
    bulky = True


class Chart(Record, tag="tests.Chart"):
    name: str
    bulky = True


class Battery(Record, tag="tests.Battery"):
    guns: tuple[Record, ...]
    chart: Record
    whim: Whim | None = None


TODAY = {
    "tests.Whim": DROP,
    "tests.OldChart": Upgrade(becomes="tests.Chart", renamed={"title": "name"}),
    "tests.OldGun": Upgrade(
        becomes="tests.Gun",
        rewrite=lambda gun: gun | {"inches": 12 * gun["feet"]},
        renamed={"crew": "gunners"},
        dropped=("feet", "paint"),
    ),
}


@pytest.fixture
def journal(tmp_path, monkeypatch):
    gun, whim = OldGun(1, ("Aho", "Eskola"), Whim(1)), Whim(2)
    first = Battery((whim, gun), OldChart("Suomi"), whim)
    moved = gun.but(feet=2, crew=(gun.crew[0], "Koskela"), paint=Whim(3))
    second = first.but(guns=(whim, moved), whim=Whim(4))
    entries = [
        Entry("start", "program", None, (), state=first),
        Entry("order", "player", gun, (), reasons=whim, state=second),
    ]
    path = Journal.create(tmp_path / "old.solo", "", "", entries, Ledger((), (), ())).path
    for tag, upgrade in TODAY.items():
        monkeypatch.setitem(UPGRADES, tag, upgrade)
        monkeypatch.delitem(records._KINDS, tag)
    return Journal.open(path)


FIRST = Battery((Gun(12, ("Aho", "Eskola")),), Chart("Suomi"))
SECOND = FIRST.but(guns=(Gun(24, ("Aho", "Koskela")),))


def test_snapshots_parts_answers_and_paths_are_upgraded(journal):
    assert journal.state(journal.head) == SECOND
    assert [entry.state for entry in journal.forward()] == [FIRST, SECOND]
    latest = next(journal.back())
    assert (latest.answer, latest.reasons) == (FIRST.guns[0], None)


@pytest.mark.parametrize("after", [1, 2])
def test_todays_changes_follow_old_ones_even_after_an_undo(journal, after):
    states = [journal.state(after)]
    for inches in (5, 6):
        gun = states[-1].guns[0]
        states.append(states[-1].but(guns=(gun.but(inches=inches, shells=(1, inches)),)))
    entries = [Entry("order", "player", None, (), state=state) for state in states[1:]]
    journal.commit(after, states[0], entries, None)
    again = Journal.open(journal.path)
    assert again.state(again.head) == states[-1]
    assert [entry.state for entry in again.forward()] == [FIRST, SECOND][:after] + states[1:]


def test_a_change_may_point_into_a_field_that_the_save_lacks(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(Gun, "_fields", ("inches", "gunners"))
        start = Entry("start", "program", None, (), state=Gun(3, ()))
        journal = Journal.create(tmp_path / "old.solo", "", "", [start], Ledger((), (), ()))
    gun = journal.state(1)
    fired = Entry("order", "player", None, (), state=gun.but(shells=(1, 0)))
    journal.commit(1, gun, [fired], None)
    assert Journal.open(journal.path).state(2) == Gun(3, (), (1, 0))


def test_a_record_may_give_way_to_one_that_it_held(monkeypatch):
    monkeypatch.setitem(UPGRADES, "tests.Crate", Upgrade(rewrite=lambda crate: crate["whim"]))
    assert records.decode({"$": "tests.Crate", "whim": records.encode(Whim(7))}) == Whim(7)


def test_a_class_is_found_wherever_it_lives(tmp_path, monkeypatch):
    (tmp_path / "depot" / "shed").mkdir(parents=True)
    (tmp_path / "depot" / "shed" / "__init__.py").touch()
    (tmp_path / "depot" / "shed" / "corner.py").write_text(
        "from campaigns.records import Record\nclass Moved(Record, tag='tests.far.Away'): ..."
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(records, "_PACKAGES", ("depot",))
    assert type(records.decode({"$": "tests.far.Away"})).__name__ == "Moved"
