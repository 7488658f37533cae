"""The campaign turn: calendar, event, secret orders, march, battles, upkeep and victory."""

from campaigns.engine import Agenda, Dice, Position, Result, Step, listed
from campaigns.theatre.calendar import keep_calendar, raise_force, rush_in
from campaigns.theatre.campaign import Campaign
from campaigns.theatre.commanders import appoint
from campaigns.theatre.contact import Contact
from campaigns.theatre.deck import draw_event
from campaigns.theatre.fog import first_reports, patrol
from campaigns.theatre.fuel import halt_dry, refuel
from campaigns.theatre.march import March
from campaigns.theatre.order_prompt import MapOrders
from campaigns.theatre.retreat import disband_empty
from campaigns.theatre.routes import supplied
from campaigns.theatre.upkeep import check_supply, needs_rest, work
from campaigns.theatre.war import LOST, Force, War, WarDraft

# Even a war with no turn limit must end, should neither side ever attack.
_LONGEST = 200


def begin(campaign: Campaign, seed: object) -> Position[War]:
    holders = dict(campaign.first_holders)
    empty = War(
        campaign, 0, {}, {}, holders, {}, None, (), (0, 0), None, str(seed), ((), ()), (0, 0)
    )
    war = empty.draft()
    for side, faction in enumerate(campaign.sides):
        for start in faction.formations:
            raise_force(war, side, start)
    return Position.begin(war.finish()[0], (MapTurn(),))


class MapTurn(Step, tag="theatre.MapTurn"):
    def run(self, world: WarDraft, dice: Dice) -> Agenda:
        if not world.turn:
            appoint(world)
            first_reports(world, 0)
            first_reports(world, 1)
        world.set(turn=world.turn + 1)
        limit = f" of {world.campaign.turns}" if world.campaign.turns else ""
        world.tell("turn", f"Campaign turn {world.turn}{limit}{world.campaign.dated(world.turn)}.")
        fixed = keep_calendar(world)
        appoint(world)
        draw_event(world, fixed)
        halt_dry(world)
        return (MapOrders(0), MapOrders(1), March(), Contact(), Nightfall(dict(world.holders)))


class Nightfall(Step, tag="theatre.Nightfall"):
    """`holders` are as they were before the march."""

    holders: dict[str, int | None]

    def run(self, world: WarDraft, dice: Dice) -> Agenda:
        for side in (0, 1):
            check_supply(world, side)
        disband_empty(world)
        for side in (0, 1):
            work(world, side)
            refuel(world, side)
            rush_in(world, side)
        if result := _verdict(world):
            who = "The war is drawn"
            if result.winner is not None:
                who = f"The {world.name(result.winner)} side wins the war"
            world.set(result=result)
            world.tell("result", f"{who}: {result.reason}.", result.winner)
            return ()
        for side in (0, 1):
            lost = [p for p, holder in world.holders.items() if side == self.holders[p] != holder]
            patrol(world, side, lost)
        for force in list(world.forces.values()):
            _stand_down(world, force)
        return (MapTurn(),)


def _stand_down(war: WarDraft, force: Force) -> None:
    """An order lapses once it is carried out."""
    done = force.place == force.target or force.order == "scout"
    if done or (force.order == "rest" and (force.cut or not needs_rest(war, force))):
        war.change(force, order="hold", target="")
    war.change(force, ordered=False, came="", caught="", fought=False, delayed=False)


def holds_goals(war: War, side: int) -> bool:
    goals, fed = war.campaign.sides[side].goals, supplied(war.campaign, war.holders, side)
    return bool(goals) and all(war.holders[goal] == side and goal in fed for goal in goals)


def _verdict(war: War) -> Result | None:
    standing = [side for side in (0, 1) if war.army(side)]
    if len(standing) == 1:
        return Result(standing[0], f"the {war.name(1 - standing[0])} side has no force left")
    if len(won := [side for side in (0, 1) if holds_goals(war, side)]) == 1:
        goals = war.campaign.sides[won[0]].goals
        return Result(won[0], f"it holds {listed(map(war.place_name, goals))}")
    if standing and not won and war.turn < (war.campaign.turns or _LONGEST):
        return None
    why = "both sides hold their goals" if won else "time is up" if standing else "no force is left"
    scores = [war.score(side) for side in (0, 1)]
    if scores[0] != scores[1]:
        winner = int(scores[1] > scores[0])
        return Result(winner, f"{why}, and its places are worth {max(scores)} to {min(scores)}")
    units, losses = war.campaign.units, [0.0, 0.0]
    for key, member in war.members.items():
        losses[units[key].side] += war.campaign.rules.worth(units[key]) * (member.state == LOST)
    if losses[0] == losses[1]:
        return Result(None, f"{why}, with the places and the losses even")
    return Result(int(losses[1] < losses[0]), f"{why} with the places even, and it has lost less")
