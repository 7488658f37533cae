"""The course of a battle by sealed orders: the enemy sets out, then gives orders turn by turn."""

from collections.abc import Iterator, Sequence

from campaigns.engine import (
    HIDDEN,
    Agenda,
    Decision,
    Dice,
    Draft,
    ForSide,
    Leg,
    Order,
    Position,
    Scenario,
    Step,
    Unit,
    View,
    World,
    listed,
    rules_of,
)
from campaigns.engine.deployment import entry_spot, setting_out
from campaigns.errors import Illegal
from campaigns.sealed.blinds import lift
from campaigns.sealed.groups import (
    IN_PLAY,
    Group,
    blinds_events,
    groups_of,
    letter,
    members,
    order_events,
    place_words,
    put_groups,
    tell_all,
    true_groups,
)
from campaigns.sealed.questions import Ask, Question, leader, open_form
from campaigns.sealed.reckoning import survivors
from campaigns.table import inward, wording


def sealed_battle(scenario: Scenario, side: int) -> Position[World]:
    """`side` is the player's. Nobody dices for edges, since the orders name them."""
    south, north = (army.but(options=army.options | {"pregame": False}) for army in scenario.sides)
    world = rules_of(scenario).setup(scenario.but(sides=(south, north), under_way=False)).world
    world = world.but(notes=world.notes | {"sealed_groups": ()})
    return Position.begin(world, (EnemyOrders(1 - side), Question(side, "ready"), NextTurn(side)))


def group_lines(view: View) -> Iterator[str]:
    """The enemy's groups as the player knows them: before the first turn, with their places."""
    for group in sorted(groups_of(view), key=lambda group: group.blind):
        units = [view.units[unit] for unit in group.units]
        if group.blind:
            measured = wording.from_edges(view.table, group.at)
            yield f"  {group}: {view.viewpoint.place(group.at)}; {measured}"
        elif all(unit.at for unit in units):
            yield f"  {group}:"
            yield from (f"  {line}" for line in setting_out(view, units).split("\n"))
        else:
            state = ", off the table" * (group.role == "guns") + ", at half" * (group.left < 1)
            yield f"  {group}{state}: {members(view, group)}"


class Issue(ForSide, tag="sealed.Issue"):
    """A turn's orders: the groups with their intentions, less the blinds that are lifted.

    `breaks_off` is its reason for giving up the battle instead.
    """

    groups: tuple[Group, ...]
    breaks_off: str = ""

    def say(self, view: View) -> str:
        return "orders"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        side, player = self.side, 1 - self.side
        if self.breaks_off:
            edge = world.scenario.sides[side].edge
            text = f"The {world.name(side)} side breaks off, and leaves by the {edge} edge."
            world.tell("intention", text, side, why=self.breaks_off)
            return open_form(world, player, player)
        before = {group.letter: group for group in true_groups(world.view(side))}
        put_groups(world, side, (g.but(blind=before[g.letter].blind) for g in self.groups))
        for group in self.groups:
            if (old := before[group.letter]).blind and not group.blind:
                lift(world, side, group, *_surprise(old, group))
            elif old.role == "reserve" != group.role:
                world.tell("reveal", f"The reserve, group {group.letter}, is committed.", side)
        groups = [group for group in true_groups(world.view(side)) if group.left]
        same = [g for g in groups if g.but(at=before[g.letter].at) == before[g.letter]]
        tell_all(world, order_events(world, side, [g for g in groups if g not in same], new=True))
        tell_all(world, (*order_events(world, side, same, new=False), *blinds_events(world, side)))
        return (Ask(player, 0), NextTurn(player))


def _surprise(old: Group, new: Group) -> tuple[str, str]:
    if old.role == "reserve":
        return "The reserve is committed.", ""
    if new.intention and new.intention.aim == "keep" and old.intention in (None, new.intention):
        return "Ambush!", "They fire on your nearest unit in range."
    attacks = new.intention and new.intention.aim == "take"
    return "Counter-attack!" if attacks else "Hidden troops move out.", ""


class Dispose(Issue, tag="sealed.Dispose"):
    """The enemy's deployment: a spot for each unit, and its groups."""

    legs: tuple[Leg, ...] = ()

    def run(self, world: Draft, dice: Dice) -> Agenda:
        side, player = self.side, 1 - self.side
        facing = inward(world.scenario.sides[side].edge)
        for leg in self.legs:
            unit = world.units[leg.unit].but(status="table", at=leg.to)
            world.put(world.rules.faced(unit, leg.facings or (facing,)))
        rules_of(world).prepare_openly(world, side)
        hidden = {unit for group in self.groups if group.blind for unit in group.units}
        for unit in world.army(side):
            world.put(_in_play(unit).mark(HIDDEN) if unit.id in hidden else unit.unmark(HIDDEN))
        put_groups(world, side, self.groups)
        world.tell("deploy", set_up_list(world.view(player)), side, seen_by=player)
        for group in (group for group in self.groups if group.blind):
            text = f"{group} hides {members(world, group) or 'nothing'}."
            world.tell("note", text, side, seen_by=side)
        return ()


def set_up_list(view: View, groups: Sequence[str] = ()) -> str:
    lines = [f"Set out the {view.name(1 - view.side)} side:", *(groups or group_lines(view))]
    if any(group.blind for group in groups_of(view)):
        lines.append("A blind is any marker, and may be a dummy. Say when you spot one.")
    if view.friends:
        lines += ["These of yours have their places:", setting_out(view, view.friends)]
    return "\n".join(lines)


def _in_play(unit: Unit) -> Unit:
    return unit.but(status=IN_PLAY, at=None)


class EnemyOrders(Decision, tag="sealed.EnemyOrders"):
    """The enemy's deployment before the first turn, and then its orders for each."""

    def text(self, view: View) -> str:
        return "The enemy is giving its orders."

    def options(self, view: View) -> Sequence[Order]:
        return [Issue(self.side, tuple(group for group in true_groups(view) if group.left))]

    def check(self, view: View, order: Order) -> None:
        if not isinstance(order, Issue) or order.side != self.side:
            raise Illegal("The enemy gives its own orders. Wait for its questions.")


class NextTurn(Step, tag="sealed.NextTurn"):
    """`side` is the player's. From the first turn on, the program knows where nobody is."""

    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        if world.turn >= world.scenario.turns:
            world.tell("note", "That was the last turn.")
            return open_form(world, self.side, leader(world))
        for unit in world.units.values():
            if unit.status in ("table", "waiting"):
                world.put(_in_play(unit.unmark(HIDDEN) if unit.side == self.side else unit))
        world.set(turn=world.turn + 1)
        first = world.name(world.scenario.first)
        order = f" The {first} side goes first." * (world.turn == 1)
        world.tell("turn", f"Turn {world.turn} of {world.scenario.turns}.{order}")
        if due := [u for u in world.army(self.side, "reserve") if 0 < u.arrives <= world.turn]:
            world.tell("note", f"Due now, as you have figures free: {listed(due)}.", self.side)
            for unit in due:
                world.put(_in_play(unit))
        _bring_on_reserves(world, 1 - self.side)
        return (EnemyOrders(1 - self.side),)


def _bring_on_reserves(world: Draft, side: int) -> None:
    """Those that are due and should have a figure free, as one new group for each edge."""
    view, army = world.view(side), world.scenario.sides[side]
    out = [unit.type for group in true_groups(view) for unit in survivors(view, group)]
    arrivals: dict[str, list[Unit]] = {}
    for unit in world.army(side, "reserve"):
        figures = world.scenario.figures.get(f"{side}/{unit.type}", len(out) + 1)
        if 0 < unit.arrives <= world.turn and out.count(unit.type) < figures:
            out.append(unit.type)
            arrivals.setdefault(unit.edge or army.edge, []).append(world.put(_in_play(unit)))
    for index, (edge, units) in enumerate(arrivals.items(), len(true_groups(view))):
        at, ids = entry_spot(view, units[0]), tuple(unit.id for unit in units)
        put_groups(world, side, [group := Group(letter(index), at, ids, "line")])
        where = f"by the {edge} edge, {place_words(world, side, at)}"
        world.tell("reveal", f"Reserves arrive {where}. {group}: {listed(units)}.", side, units=ids)
