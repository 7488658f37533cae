"""A battle's place in its campaign: how the forces met, and what the result meant."""

from collections.abc import Iterator
from itertools import takewhile

from campaigns.engine import listed
from campaigns.theatre import War
from campaigns.theatre.battle_setup import clash_at
from solo.history.fought import Fought
from solo.history.phrases import capital, of_side, ordinal, past, spelt
from solo.history.voice import Voice, commander

_MISSIONS = ("meeting", "ambush", "rearguard", "breakout", "raid")
# What a force's name is followed by, in the events of a retreat.
_RETREATS = (" falls back", " has no line", " is no more")


def names_in(war: War) -> set[str]:
    """Everything that somebody has named."""
    leaders = {force.leader.name for force in war.forces.values() if force.leader}
    places = map(war.place_name, war.campaign.places)
    return {*troops_in(war), *leaders, *places, war.name(0), war.name(1)}


def forces_in(war: War) -> list[str]:
    """Those on the map, and those that the calendar brings or takes away."""
    dated = (one for one in war.campaign.calendar if one.formation or one.kind == "withdrawal")
    return [*(force.name for force in war.forces.values()), *(one.name for one in dated)]


def troops_in(war: War) -> list[str]:
    return [*forces_in(war), *war.campaign.named(war.campaign.units)]


def encounter(battle: Fought, voice: Voice) -> Iterator[str]:
    assert battle.before
    war, site = battle.before.war, battle.before.site
    clash, place = clash_at(war, site), war.campaign.places[site]
    came = clash.forces[clash.attacker][0].came

    def who(side: int) -> str:
        forces = of_side(war.name(side), listed(force.name for force in clash.forces[side]))
        return f"{forces} under {chief}" if (chief := voice.chiefs[side]) else forces

    mission = battle.scenario.mission
    yield voice.say(
        f"opening.{mission if mission in _MISSIONS else 'attack'}",
        attacker=who(clash.attacker),
        defender=who(1 - clash.attacker),
        origin=war.place_name(came) if came else None,
        place=place.name,
    )
    earlier = list(battle.earlier())
    met = [old for old in earlier if [commander(old, side) for side in (0, 1)] == voice.chiefs]
    if all(voice.chiefs) and met and (last := met[0].record):
        first, second = voice.chiefs
        yield voice.say(
            "opening.again", first=first, second=second, last=last.place, nth=ordinal(len(met) + 1)
        )
    elif same := [old for old in earlier if old.before and old.before.site == site]:
        yield voice.say("opening.old_ground", number=same[0].number)
    sides = list(enumerate(war.campaign.sides))
    stakes = [(side, "goal") for side, faction in sides if site in faction.goals]
    if place.source is not None and war.campaign.plays("supply"):
        stakes.append((place.source, "supply"))
    for index, (side, stake) in enumerate(stakes):
        yield voice.of(side, f"stakes.{stake}", place="it" if index else place.name)


def consequences(battle: Fought, voice: Voice) -> Iterator[str]:
    """Only what both sides were told."""
    if not (battle.before and battle.after and battle.record):
        return
    before, after, site = battle.before.war, battle.after.war, battle.before.site
    forces = [force.name for side in (0, 1) for force in before.at(site, side)]
    starts = tuple(name + verb for name in forces for verb in _RETREATS)
    yield from _winning_run(battle, voice)
    for event in battle.after.events:
        if event.kind == "aftermath" and event.seen_by is None and event.text.startswith(starts):
            yield past(event.text, names_in(before))
    if (holder := after.holders[site]) is not None:
        taken = holder != before.holders[site]
        yield voice.of(holder, "war.taken" if taken else "war.held", place=after.place_name(site))
        goals = after.campaign.sides[holder].goals
        if taken and site in goals and not after.result:
            lacking = listed(after.place_name(g) for g in goals if after.holders[g] != holder)
            key = "war.needs" if lacking else "war.aims_held"
            yield voice.of(holder, key, places=lacking)
    if after.holders[site] != before.holders[site]:
        more, less = sorted((after.score(side) for side in (0, 1)), reverse=True)
        leader = after.name(int(after.score(1) > after.score(0)))
        yield voice.say(
            "war.score" if more > less else "war.level", leader=leader, more=more, less=less
        )
    if after.result:
        yield "It was the last battle of the war."


def _winning_run(battle: Fought, voice: Voice) -> Iterator[str]:
    if battle.record is None or (winner := battle.record.winner) is None:
        return
    winners = [old.record.winner for old in battle.earlier() if old.record]
    run = 1 + len(list(takewhile(lambda side: side == winner, winners)))
    if run > 2:
        yield voice.of(winner, "war.run", nth=ordinal(run), count=spelt(run))
    elif len(winners) > 1 and winner not in winners:
        yield voice.of(winner, "war.turned")


def verdict(war: War) -> str:
    assert war.result
    winner = war.result.winner
    who = "the war was drawn" if winner is None else f"the {war.name(winner)} side won the war"
    return capital(f"{who}: {past(war.result.reason, names_in(war))}.")
