"""After a battle: casualties are settled, damage stays, and the loser falls back."""

from campaigns.engine import (
    Agenda,
    BattleRecord,
    Dice,
    Order,
    Report,
    Service,
    Unit,
    counted,
    listed,
)
from campaigns.theatre.battle_setup import Clash, clash_at, dug_site
from campaigns.theatre.casualties import BACK, MISSES, UNHURT, Fate, settle, titled
from campaigns.theatre.fog import search
from campaigns.theatre.march import take
from campaigns.theatre.retreat import BROKE_OUT, disband_empty, fall_back
from campaigns.theatre.routes import within
from campaigns.theatre.upkeep import draw_replacements, tire
from campaigns.theatre.war import LOST, PRESENT, RECOVERING, Member, WarDraft, WarView

_MOST_WRECKS = 4


class Settle(Order, tag="theatre.Settle"):
    """The one way that a result enters the war. `fielded` are the units that the battle had."""

    site: str
    fielded: tuple[str, ...]
    report: Report

    def say(self, view: WarView) -> str:
        winner = self.report.winner
        return "draw" if winner is None else f"winner {view.campaign.sides[winner].id}"

    def run(self, world: WarDraft, dice: Dice) -> Agenda:
        clash, report = clash_at(world, self.site), self.report
        number, name = len(world.battles) + 1, world.place_name(self.site)
        who = "a draw" if report.winner is None else f"{world.name(report.winner)} victory"
        heading = f"Battle {number}, {name}: {who}."
        world.tell("aftermath", heading, report.winner, target=str(number))
        before, resting = dict(world.members), self._resting(world, clash)
        ended = [unit for unit in report.units if unit.id in self.fielded]
        fates = {unit.id: settle(world, dice, unit, report.winner) for unit in ended}
        world.sites[self.site] = dug_site(world, clash)
        _leave_wrecks(world, self.site, ended)
        for key in resting:
            world.amend(key, "back with its force", state=PRESENT)
        for force in dict.fromkeys(world.members[unit].force for unit in self.fielded):
            fought = world.change(world.forces[force], fought=True)
            tire(world, fought, beaten=fought.side != report.winner)
        on_field = dict(world.members)
        escapes = self._clear_field(world, dice, clash)
        final = _final_fates(world, on_field, fates, escapes)
        _tell_fates(world, final)
        _tell_returns(world, resting)
        if world.campaign.settles("one_fate"):
            _date_records(world, before, self.fielded)
            words = {key: final[key].words for key in fates}
            _learn(world, words, world.members, report.winner)
        else:
            words = {key: fate.words for key, fate in fates.items()}
            _learn(world, words, on_field, report.winner)
            words |= dict.fromkeys(_lost_since(world, on_field), "lost in the retreat")
        services = [
            Service(u.id, u.side, u.name, before[u.id].strength, after, words[u.id])
            for u in ended
            for after in [world.members[u.id].strength]
        ]
        record = BattleRecord(
            number, name, report.winner, report.reason, report.turns, tuple(services)
        )
        marched = (bool(own[0].came or own[0].caught == "crossing") for own in clash.forces)
        assaults = tuple(map(sum, zip(world.assaults, marched, strict=True)))
        world.set(battles=(*world.battles, record), assaults=assaults)
        world.set(learned=report.learned or world.learned)
        if report.winner is not None:
            self._consequences(world, report.winner)
        return ()

    def _resting(self, war: WarDraft, clash: Clash) -> list[str]:
        """Those who sat this battle out, and so have missed one."""
        engaged = {force.id for side in clash.forces for force in side}
        if war.campaign.settles("reinforcements_recover"):
            engaged |= {war.members[unit].force for unit in self.fielded}
        return [k for k, m in war.members.items() if m.force in engaged and m.state == RECOVERING]

    def _clear_field(self, war: WarDraft, dice: Dice, clash: Clash) -> dict[str, int]:
        """A rearguard goes on its way whatever the result; otherwise a draw stops the attack.

        Gives the die of each unit that tried to break out.
        """
        won = self.report.winner == clash.attacker or clash.mission == "rearguard"
        leaver = 1 - clash.attacker if won else clash.attacker
        escapes: dict[str, int] = {}
        for force in war.at(self.site, leaver):
            escapes |= fall_back(war, dice, force)
        disband_empty(war)
        for force in war.at(self.site, 1 - leaver):
            digging = force.dug or force.order == "dig"
            war.change(force, order="dig" if digging else "hold", target="", progress=0)
            take(war, self.site, force.side)
        return escapes

    def _consequences(self, war: WarDraft, winner: int) -> None:
        campaign = war.campaign
        taken = [unit for unit in self.fielded if war.members[unit].prisoner]
        if campaign.plays("fog") and any(campaign.units[unit].side != winner for unit in taken):
            search(war, winner, within(campaign, self.site, campaign.number("scout_reach")))
            war.confide("note", "The prisoners talk: your map now has the enemy nearby.", winner)
        if campaign.plays("rally"):
            beaten = [force for force in war.army(1 - winner) if force.fought]
            draw_replacements(war, 1 - winner, beaten, draws=2, why="To steady the line")


def _lost_since(war: WarDraft, earlier: dict[str, Member]) -> list[str]:
    return [key for key, was in earlier.items() if was.state != LOST == war.members[key].state]


def _final_fates(
    war: WarDraft, on_field: dict[str, Member], fates: dict[str, Fate], escapes: dict[str, int]
) -> dict[str, Fate]:
    """The fates on the field as the retreat left them, with those of units that did not fight."""
    final, lost = dict(fates), _lost_since(war, on_field)
    for key in dict.fromkeys([*fates, *escapes, *lost]):
        words, rolls, faces = fates.get(key, Fate(UNHURT))
        if key in escapes:
            rolls, faces = (
                (*rolls, f"rolled {escapes[key]} to slip through"),
                (*faces, escapes[key]),
            )
            words = "broke out" if words == UNHURT else f"broke out, {words}"
        if key in lost:
            words = (
                f"{'taken prisoner' if war.members[key].prisoner else 'abandoned'} in the retreat"
            )
        elif war.members[key].state == PRESENT:
            # A side's last force turns out its wounded.
            words = words.replace(MISSES, BACK)
        final[key] = Fate(words, rolls, faces)
    return final


def _tell_fates(war: WarDraft, fates: dict[str, Fate]) -> None:
    """A line for each unit that threw a die, and one for all of a side who share any other fate."""
    units, shared = war.campaign.units, dict[tuple[int, str], list[str]]()
    for key, (words, rolls, faces) in fates.items():
        if rolls:
            text = f"{titled(war, key)}: {', then '.join(rolls)}: {words}."
            war.tell("aftermath", text, units[key].side, faces=faces)
        elif words != UNHURT:
            shared.setdefault((units[key].side, words), []).append(units[key].name)
    for (side, words), names in shared.items():
        war.tell("aftermath", f"{listed(names)} ({war.name(side)}): {words}.", side)


def _tell_returns(war: WarDraft, units: list[str]) -> None:
    back = [war.campaign.units[key] for key in units if war.members[key].state != LOST]
    for side in (0, 1):
        if names := [unit.name for unit in back if unit.side == side]:
            war.confide("aftermath", f"Back in the line: {listed(names)}.", side)


def _date_records(war: WarDraft, before: dict[str, Member], fielded: tuple[str, ...]) -> None:
    """What the aftermath noted follows the battle's own line, and repeats nothing of it."""
    for key, was in before.items():
        member = war.members[key]
        if notes := [note for _, note in member.log[len(was.log) :]]:
            if member.state == LOST:
                notes = [] if key in fielded else notes[-1:]
            elif key in fielded:
                notes = [note for note in notes if BROKE_OUT not in note]
            war.amend(key, log=(*was.log, *((len(war.battles) + 1, note) for note in notes)))


def _leave_wrecks(war: WarDraft, place: str, ended: list[Unit]) -> None:
    """A vehicle that nobody recovered stays where it fell, if anyone noted where that was."""
    if not war.campaign.plays("fieldworks"):
        return
    site = war.sites[place]
    wrecks = [
        (f"Wreck of {unit.name}", unit.note("fell"))
        for unit in ended
        if unit.type in war.campaign.arms["vehicles"] and unit.note("fell")
        if war.members[unit.id].state == LOST
    ]
    war.sites[place] = site.but(wrecks=(*site.wrecks, *wrecks)[:_MOST_WRECKS])


def _learn(
    war: WarDraft, fates: dict[str, str], roster: dict[str, Member], winner: int | None
) -> None:
    """A battle is a point of experience to those whom `roster` has alive, and a victory two."""
    if not war.campaign.plays("experience"):
        return
    for side in (0, 1):
        promoted, seasoned = [], []
        for key in fates:
            member, unit = war.members[key], war.campaign.units[key]
            if unit.side == side and roster[key].state != LOST and not war.campaign.is_support(key):
                green, veteran = war.is_green(key), war.is_veteran(key)
                war.amend(key, experience=member.experience + 1 + (winner == side))
                if not veteran and war.is_veteran(key) and member.state != LOST:
                    fates[key] += ", and became a veteran"
                    promoted.append(unit.name)
                elif green and not war.is_green(key) and member.state != LOST:
                    fates[key] += ", and is no longer green"
                    seasoned.append(unit.name)
        if seasoned:
            war.tell("aftermath", f"No longer green: {listed(seasoned)}.", side)
        if promoted:
            title = counted(len(promoted), f"new {war.name(side)} veteran")
            war.tell("aftermath", f"{title}: {listed(promoted)}.", side)
