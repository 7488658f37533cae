"""After a battle: casualties are settled, damage stays, and the loser falls back."""

import math

from campaigns.engine import (
    Agenda,
    BattleRecord,
    Dice,
    Order,
    Report,
    Service,
    Throw,
    Unit,
    counted,
    listed,
)
from campaigns.theatre.battle_setup import Clash, clash_at, dug_site
from campaigns.theatre.fog import search
from campaigns.theatre.march import take
from campaigns.theatre.retreat import disband_empty, fall_back
from campaigns.theatre.routes import within
from campaigns.theatre.upkeep import draw_replacements, tire
from campaigns.theatre.war import LOST, PRESENT, RECOVERING, WarDraft, WarView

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
        world.tell("aftermath", f"Battle {number}, {name}: {who}.", report.winner)
        before = {unit: world.members[unit].strength for unit in self.fielded}
        resting = [u for side in clash.forces for f in side for u in world.serving(f, RECOVERING)]
        ended = [unit for unit in report.units if unit.id in before]
        fates = {unit.id: _settle(world, dice, unit, report.winner) for unit in ended}
        world.sites[self.site] = dug_site(world, clash)
        _leave_wrecks(world, self.site, ended)
        _learn(world, fates, report.winner)
        if resting:
            _return(world, resting)
        for force in dict.fromkeys(world.members[unit].force for unit in self.fielded):
            fought = world.change(world.forces[force], fought=True)
            tire(world, fought, beaten=fought.side != report.winner)
        self._clear_field(world, dice, clash)
        services = []
        for unit in ended:
            member = world.members[unit.id]
            if member.state == LOST and not fates[unit.id].startswith(("gone", "taken")):
                fates[unit.id] = "lost in the retreat"
            strengths = (before[unit.id], member.strength)
            services.append(Service(unit.id, unit.side, unit.name, *strengths, fates[unit.id]))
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

    def _clear_field(self, war: WarDraft, dice: Dice, clash: Clash) -> None:
        """A rearguard goes on its way whatever the result; otherwise a draw stops the attack."""
        won = self.report.winner == clash.attacker or clash.mission == "rearguard"
        leaver = 1 - clash.attacker if won else clash.attacker
        for force in war.at(self.site, leaver):
            fall_back(war, dice, force)
        disband_empty(war)
        for force in war.at(self.site, 1 - leaver):
            digging = force.dug or force.order == "dig"
            war.change(force, order="dig" if digging else "hold", target="", progress=0)
            take(war, self.site, force.side)

    def _consequences(self, war: WarDraft, winner: int) -> None:
        campaign = war.campaign
        taken = [unit for unit in self.fielded if war.members[unit].prisoner]
        if campaign.plays("fog") and any(campaign.units[unit].side != winner for unit in taken):
            search(war, winner, within(campaign, self.site, campaign.number("scout_reach")))
            war.confide("note", "The prisoners talk: your map now has the enemy nearby.", winner)
        if campaign.plays("rally"):
            beaten = [force for force in war.army(1 - winner) if force.fought]
            draw_replacements(war, 1 - winner, beaten, draws=2, why="To steady the line")


def _settle(war: WarDraft, dice: Dice, unit: Unit, winner: int | None) -> str:
    """Bring one unit's state back from the table, and give its fate."""
    campaign, member = war.campaign, war.members[unit.id]
    if unit.status == "lost" or unit.strength < 1:
        return _casualty(war, dice, unit, winner)
    marks = unit.marks.intersection(campaign.rules.lasting)
    strength = min(unit.strength, campaign.units[unit.id].strength)
    if strength < member.strength and campaign.arms.get("wounded_return"):
        strength += _wounded(war, dice, unit, member.strength - strength, winner)
    war.amend(unit.id, strength=strength, marks=marks)
    harm = sorted(marks - member.marks)
    if strength < member.strength:
        harm.insert(0, f"down to {strength} of {campaign.units[unit.id].strength}")
    if harm:
        war.tell("aftermath", f"{_titled(war, unit)} is {listed(harm)}.", unit.side)
    return listed(harm) or "came through"


def _wounded(war: WarDraft, dice: Dice, unit: Unit, men: int, winner: int | None) -> int:
    """How many of the men whom a unit lost were only lightly wounded: a casualty roll for each."""
    needs = war.campaign.number("back_on") - war.campaign.number("field_bonus") * (
        winner == unit.side
    )
    name, volley = _titled(war, unit), f"casualties/{len(war.battles) + 1}"
    ask = f"Wounded of {name}: {counted(men, 'die', 'dice')}, each {needs} or more a man back."
    faces = dice.take(Throw(f"{volley}/{unit.id}", ask, unit.side, men, volley=volley))
    if back := sum(face >= needs for face in faces):
        war.tell(
            "aftermath", f"{name}: {back} of {men} wounded back with it.", unit.side, faces=faces
        )
    return back


def _titled(war: WarDraft, unit: Unit) -> str:
    return f"{unit.name} ({war.name(unit.side)})"


def _casualty(war: WarDraft, dice: Dice, unit: Unit, winner: int | None) -> str:
    campaign, member, name = war.campaign, war.members[unit.id], _titled(war, unit)
    beaten = winner == 1 - unit.side and campaign.plays("salvage")
    vehicle = unit.type in campaign.arms["vehicles"] and campaign.plays("salvage")
    if vehicle and beaten:
        war.lose(unit.id)
        war.tell("aftermath", f"{name} is left to the enemy: gone for good.", unit.side)
        return "gone for good, left on the field"
    bonuses = {
        "holds the field": campaign.number("field_bonus") * (winner == unit.side),
        "recovered": int(vehicle and winner == unit.side),
        "careful leader": int(war.has_trait(war.forces[member.force], "careful")),
    }
    volley, bonus = f"casualties/{len(war.battles) + 1}", sum(bonuses.values())
    ask = f"Casualty roll for {name}: one D6{f' at {bonus:+d}' if bonus else ''}."
    faces = dice.take(Throw(f"{volley}/{unit.id}", ask, unit.side, volley=volley))
    total = faces[0] + bonus
    if total <= campaign.number("gone_on"):
        prisoner = beaten and total == campaign.number("gone_on")
        war.lose(unit.id, prisoner=prisoner)
        fate = "taken prisoner, gone for good" if prisoner else "gone for good"
    else:
        back = total >= campaign.number("back_on")
        strength = min(member.strength, math.ceil(campaign.units[unit.id].strength / 2))
        war.amend(unit.id, strength=strength, state=PRESENT if back else RECOVERING)
        fate = "back at once" if back else "misses a battle"
    thrown = "".join(f", {value:+d} {why}" for why, value in bonuses.items() if value)
    war.tell("aftermath", f"{name}: rolled {faces[0]}{thrown}: {fate}.", unit.side, faces=faces)
    return fate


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


def _learn(war: WarDraft, fates: dict[str, str], winner: int | None) -> None:
    """A battle is a point of experience to those who come out of it, and a victory two."""
    if not war.campaign.plays("experience"):
        return
    for side in (0, 1):
        promoted = []
        for key in fates:
            member, unit = war.members[key], war.campaign.units[key]
            if unit.side == side and member.state != LOST and not war.campaign.is_support(key):
                green = not war.is_veteran(key)
                war.amend(key, experience=member.experience + 1 + (winner == side))
                if green and war.is_veteran(key):
                    fates[key] += ", and became a veteran"
                    promoted.append(unit.name)
        if promoted:
            title = counted(len(promoted), f"new {war.name(side)} veteran")
            war.tell("aftermath", f"{title}: {listed(promoted)}.", side)


def _return(war: WarDraft, units: list[str]) -> None:
    """Those who sat this battle out have now missed one."""
    for side in (0, 1):
        if own := [unit for unit in units if war.campaign.units[unit].side == side]:
            for unit in own:
                war.amend(unit, "back with its force", state=PRESENT)
            war.confide("aftermath", f"Back in the line: {listed(war.campaign.named(own))}.", side)
