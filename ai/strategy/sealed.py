"""The commander of a battle by sealed orders. It deploys and plans as in any battle, but on a
table that it can only imagine, and its orders name places."""

from collections.abc import Sequence
from random import Random

from ai.choice import Choice
from ai.context import Context
from ai.deploy import deploy
from ai.mind import Mind
from ai.plan import revised
from ai.tasks import Assignment, Task
from campaigns.engine import Unit, View
from campaigns.engine.deployment import line_up
from campaigns.sealed import Dispose, Group, Issue, reckoning
from campaigns.sealed.grouping import Detachment, form_groups
from campaigns.sealed.groups import true_groups
from campaigns.sealed.places import Place, fronts, intend, pressed

# How far toward being beaten a force that the war still needs will go, once it is behind.
_SPARED = 0.6


def command(view: View, mind: Mind, rng: Random, level: str = "regular") -> Choice:
    """A `recruit` keeps to its first plan, and to the turn that it set for its reserve."""
    if not view.turn:
        return _dispose(view, mind.opening(view, rng), rng)
    if reason := _reason_to_break_off(view):
        return Choice(Issue(view.side, (), reason), mind=mind)
    table = reckoning.imagined(view)
    rigid = level == "recruit"
    plan = mind.plan if rigid and mind.plan else revised(table, mind.plan)
    mind = mind.but(plan=plan, turn=view.turn)
    staff = Staff(Context(table, mind), view)
    groups = [staff.committed(group, rigid) for group in true_groups(view) if group.left]
    tasks = staff.share([g for g in groups if g.role in ("line", "support") and g.left == 1])
    orders = tuple(staff.ordered(group, tasks.get(group.letter)) for group in groups)
    kept = {unit: tasks[g.letter] for g in groups if g.letter in tasks for unit in g.units}
    return Choice(Issue(view.side, orders), mind=mind.but(tasks=kept))


def _dispose(view: View, mind: Mind, rng: Random) -> Choice:
    context, lots = Context(view, mind), dict[Task, list[Unit]]()
    order = deploy(context, rng)
    legs = order.legs if order else line_up(view, view.army(view.side, "waiting"))
    for unit in (*view.friends, *(view.units[leg.unit].but(at=leg.to) for leg in legs)):
        lots.setdefault(context.tasks[unit.id], []).append(unit)
    detachments = [Detachment(units, task.at, task.aim == "keep") for task, units in lots.items()]
    groups = form_groups(view, detachments, rng)
    return Choice(Dispose(view.side, groups, legs=legs), mind=mind.but(tasks=context.tasks))


def _reason_to_break_off(view: View) -> str:
    army, lost, held = view.scenario.sides[view.side], reckoning.share_lost(view), view.holders
    if lost >= 1:
        return "it has lost too many to fight on"
    if view.turn <= army.exit_turn and set(held) == {1 - view.side}:
        return "its rearguard is overrun"
    behind = held.count(view.side) < held.count(1 - view.side)
    spared = lost >= _SPARED and behind and not army.expendable
    return "it needs these men for the next battle" * spared


class Staff(Assignment):
    """Shares out groups as the planner shares out parties. `known` is the view of what is sure."""

    def __init__(self, context: Context, known: View) -> None:
        super().__init__(context.prices, context.suspicion, context.mind.plan)
        self.known, self.before, self.front = known, context.mind.tasks, pressed(known)
        self.places = fronts(known)
        self.holders = dict(zip(self.places, known.holders, strict=False))

    def share(self, groups: Sequence[Group]) -> dict[str, Task]:
        parties = {group.letter: reckoning.survivors(self.view, group) for group in groups}
        bound = {
            g.letter: self.way_home(parties[g.letter][0], self.before) or self._fight_in_hand(g)
            for g in groups
        }
        free = {key: party for key, party in parties.items() if not bound[key]}
        tasks = dict(zip(free, self.shared_out(list(free.values()), self.before), strict=True))
        return tasks | {key: task for key, task in bound.items() if task}

    def _fight_in_hand(self, group: Group) -> Task | None:
        """A group that is already at an objective of the player's does not walk away from it."""
        table, had = self.view.table, self.before.get(group.units[0])
        theirs = had and self.holders.get(had.name) == 1 - self.view.side
        near = had and table.distance(group.at, had.at) <= table.depth / 4
        return had.but(aim="take") if had and theirs and near else None

    def committed(self, group: Group, rigid: bool) -> Group:
        """The reserve goes in at a setback, to meet an attack, or while it can still arrive."""
        view, side = self.view, self.view.side
        owners = zip(view.scenario.objectives, view.holders, strict=True)
        setback = any(o.holder != holder == 1 - side for o, holder in owners)
        setback |= any(other.left < 1 and other.units for other in true_groups(self.known))
        attacked = self.holders.get(self.front) == side
        attacked = attacked and reckoning.is_threatened(self.known, self.places[self.front])
        defends = any(objective.holder == side for objective in view.scenario.objectives)
        due = view.turn > view.scenario.turns / (2 if defends else 4)
        goes = group.role == "reserve" and (due or (not rigid and (setback or attacked)))
        return group.but(role="line", blind=False) if goes else group

    def ordered(self, group: Group, task: Task | None) -> Group:
        """A blind is lifted when the player comes near, or when its group has to move."""
        blind = group.blind and not reckoning.is_threatened(self.known, group.at)
        if group.role == "dummy":
            return group.but(blind=blind)
        intention = intend(self.view, group, *self._aim(group, task))
        stays = intention.aim == "keep" and group.intention in (None, intention)
        blind = group.blind if intention.aim == "wait" else blind and stays
        group = group.but(intention=intention, blind=blind)
        return group if blind else reckoning.marched(self.view, group)

    def _aim(self, group: Group, task: Task | None) -> tuple[str, Place | None]:
        """Without a place, the aim itself says where."""
        view, effort = self.view, self.plan.effort if self.plan else list(self.places)[-1]
        theirs = [name for name, holder in self.holders.items() if holder == 1 - view.side]
        target = self.front or (effort if effort in theirs or not theirs else theirs[0])
        if group.role == "guns" or (task and task.aim == "hunt"):
            return "hunt" if task else "shell", (target, self.places[target])
        if task and task.aim != "leave":
            return "cover" if group.role == "support" else task.aim, (task.name, task.at)
        leaving = group.intention and group.intention.aim == "leave"
        if task or leaving or 0 < view.scenario.sides[view.side].exit_turn <= view.turn + 1:
            return "leave", None
        return "retire" if group.left < 1 else "wait", None
