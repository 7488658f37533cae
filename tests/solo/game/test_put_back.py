"""Going back names all that differs on the table, in every rule set."""

import re
from random import Random

import pytest

from campaigns import rules, theatre
from campaigns.engine import Decision, presenter, worded
from campaigns.engine.dice import seeded
from campaigns.table import wording
from solo.game.layout import put_back, setup_sheet
from solo.game.session import Session
from tests.evening import say, start, to_battle, until
from tests.solo.game import disputed
from tests.solo.web.tablet import skirmish

# States that the program keeps to itself: nothing on the table shows them.
UNMARKED = re.compile(r"; (ordered|hidden|leader|grenade thrown|under fire)\b")


def views(name, seed):
    """What the player sees through a close fight, with orders drawn evenly by their verbs."""
    battle, rng = skirmish(name, seed), Random(seed)
    position, seen = battle.rules.setup(battle), []
    while position.prompt and len(seen) < 70:
        if isinstance(prompt := position.prompt, Decision):
            options = prompt.options(position.world.view(prompt.side))
            kind = rng.choice([*dict.fromkeys(map(type, options))])
            position = position.play(rng.choice([o for o in options if type(o) is kind]))
        else:
            position = position.play(seeded(prompt, seed))
        seen += [position.world.view(0)] * bool(position.world.turn)
    return seen


def laid_out(view):
    """The table by the list that rebuilds it: a line for each piece, and one for each unit."""
    lines = [UNMARKED.sub("", line).strip() for line in setup_sheet(view).split("\n")]
    pieces = {line for line in lines if not re.search("\ue000|units:$|^Unspotted", line)}
    return pieces, {u.id: next(x for x in lines if x.startswith(str(u))) for u in view.on_table()}


@pytest.mark.parametrize("name", rules.ids())
def test_the_list_names_each_thing_that_differs_with_its_old_state_and_nothing_else(name):
    # On hexes, play goes on until somebody has built something.
    wanted, differences = {"unit", "piece"} if name == "battlecry" else {"unit"}, set()
    for seed in range(1, 12):
        if seed > 2 and differences >= wanted:
            break
        seen, rng = views(name, seed), Random(seed)
        for _ in range(30):
            then, now = (seen[index] for index in sorted(rng.sample(range(len(seen)), 2)))
            lines = put_back(now, then)
            (old_pieces, old_units), (new_pieces, new_units) = laid_out(then), laid_out(now)
            for piece in old_pieces ^ new_pieces:
                lines.remove(f"{'Put back' if piece in old_pieces else 'Take away'} {piece}.")
                differences.add("piece")
            for key in old_units | new_units:
                unit = (now.units | then.units)[key]
                said = " ".join(line for line in lines if str(unit) in line)
                lines = [line for line in lines if str(unit) not in line]
                old, new = (
                    set(u.get(key, "").partition(": ")[2].split("; "))
                    for u in (old_units, new_units)
                )
                if key not in old_units:
                    assert said.startswith("Take ")
                elif old != new:
                    differences.add("unit")
                    assert said, worded(old_units[key], 0)
                    for state in set(presenter(then).state(unit)) & old - new:
                        assert state in said
                    if key not in new_units or now.units[key].at != unit.at:
                        assert wording.from_edges(then.table, unit.at) in said
                elif now.units[key].at == unit.at and now.units[key].facing == unit.facing:
                    assert not said or "facing" in said
            held = sum(a != b for a, b in zip(then.holders, now.holders, strict=True))
            assert len([line for line in lines if "aboard" not in line]) == held
    assert differences >= wanted


def test_a_wreck_and_a_lost_base_are_listed_and_the_list_lasts_until_play_goes_on(tmp_path):
    session = until(start(tmp_path, disputed.duel(), level="hold", dice="all"), disputed.dealing)
    say(session, "ks 2d", "place xt1 at 10,10; set xt1 hits 3", "fire xt1")
    while session.prompt().kind != "dice":
        say(session, "")
    say(session, "6", patient=True)
    told = say(session, "undo")
    assert "Take away Wreck" in told
    assert "(xt1) has both bases again" in told
    assert "Markers on Tank 1 (xt1): 3 hits" in told
    again = Session.open(session.journal.path)
    assert "Take away Wreck" in again.recent()[1].text
    say(again, "1")
    assert all(event.kind != "put back" for event in again.recent())


def test_undo_from_the_map_lists_what_the_battles_end_changed(tmp_path):
    session = to_battle(start(tmp_path, theatre.load_campaign("ilomantsi")))
    say(session, "fight")
    until(session, lambda game: game.view.turn and not game.paused)
    man = session.game.view.friends[0]
    say(session, f"set {man.label} pinned", "concede")
    assert session.game.battle is None
    assert f"Put your {man.name} ({man.label}) back" in say(session, "undo")
