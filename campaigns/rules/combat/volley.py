"""A side's fire, thrown firer by firer and told as one block; then both sides' losses."""

from collections import Counter

from campaigns.engine import (
    Agenda,
    Dice,
    Draft,
    Step,
    Throw,
    Unit,
    listed,
    shot_details,
)
from campaigns.engine.tape import tape
from campaigns.records import Record
from campaigns.rules.combat.models import (
    DISARMED,
    FATAL,
    IMMOBILISED,
    LAMED,
    SPENT,
    is_vehicle,
    passengers,
)
from campaigns.rules.combat.passengers import BailOut
from campaigns.rules.combat.shots import (
    Strike,
    bands,
    chart,
    hits_on,
    resolve,
    shot_at,
    weapon_for,
    wound,
)
from campaigns.rules.combat.targets import Fireplan, Weapon, beaten, targets

_HARMLESS = ("miss", "saved", "bounced")


class Burst(Record, tag="rules.combat.Burst"):
    """One weapon's part of a volley. It has no `strikes` if the tape put it out of range."""

    firer: str
    target: str
    text: str
    strikes: tuple[Strike, ...]
    pierces: float = 0.0


class Fire(Step, tag="rules.combat.Fire"):
    firer: str
    target: str

    def run(self, world: Draft, dice: Dice) -> Agenda:
        rules, firer, target = tape(world), world.units[self.firer], world.units[self.target]
        if firer.status != "table":
            return ()
        weapon = Weapon(firer, is_vehicle(rules, target))
        if target not in (seen := targets(world, weapon)):
            # A correction has taken the target away since the order was given.
            return tuple(Fire(*pair) for pair in Fireplan(world).share([weapon]))
        name = weapon_for(rules, *weapon)
        limits = bands(rules, name)
        column = next((x for x in limits if rules.measure(world, dice, firer, target, x)), None)
        shot = shot_at(rules, firer, target, column) if column else None
        arm = f", {chart(rules, name)['name']}," if is_vehicle(rules, firer) else ""
        men = beaten(world, firer, target, seen)
        away = world.table.length(world.apart(firer, target))
        text = f"{firer}{arm} at {listed(dict.fromkeys(map(str, men)))}, {away}"
        if shot is None:
            burst = Burst(firer.id, target.id, f"{text}: out of range", ())
        else:
            key, volley = f"{world.turn}/{firer.id}/{name}", f"{world.turn}/{firer.side}"
            throw = Throw(key, f"{text}.", firer.side, volley=volley, about=(firer.id, target.id))
            marks = [(man, rules.cover(world, man)) for man in men]
            strikes = tuple(resolve(rules, dice, shot, marks, throw))
            text = f"{text}, {hits_on(shot.needs)}"
            burst = Burst(firer.id, target.id, text, strikes, shot.pierces)
        world.notes["volley"] = (*world.notes.get("volley", ()), burst)
        return ()


def _stands(world: Draft, firer: str, target: str) -> bool:
    pair = world.units[firer], world.units[target]
    return all(u.status == "table" for u in pair) and world.ruling("sight", *pair) is not False


def _as_corrected(world: Draft, burst: Burst) -> Burst:
    """The same dice, read by whatever the player has said since about sight and cover."""
    strikes = []
    for strike in (s for s in burst.strikes if _stands(world, burst.firer, s.target)):
        if strike.where:
            target = world.units[strike.target]
            cover = tape(world).cover(world, target)
            outcome, words = wound(world.rules, target, cover, strike.where, burst.pierces)
            strike = strike.but(outcome=outcome, words=words)
        strikes.append(strike)
    return burst.but(strikes=tuple(strikes))


def _line(world: Draft, burst: Burst) -> str:
    if not burst.strikes:
        return f"  {burst.text}."
    thrown = ", ".join(" then ".join(map(str, strike.faces)) for strike in burst.strikes)
    several = len({strike.target for strike in burst.strikes}) > 1
    hits = [
        f"{f'{world.units[strike.target]}: ' if several else ''}{strike.where}, {strike.words}"
        for strike in burst.strikes
        if strike.where
    ]
    result = f". Where: {'; '.join(hits)}" if hits else ", missed"
    return f"  {burst.text}: {thrown}{result}."


class EndVolley(Step, tag="rules.combat.EndVolley"):
    """Tells the volley. Its hits wait until both sides have fired."""

    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        units = world.units
        bursts = [
            _as_corrected(world, burst)
            for burst in world.notes.pop("volley", ())
            if _stands(world, burst.firer, burst.target)
        ]
        if not bursts:
            return ()
        strikes = [strike for burst in bursts for strike in burst.strikes]
        hits = any(strike.outcome not in _HARMLESS for strike in strikes)
        world.notes["fired"] = (*world.notes.get("fired", ()), *bursts)
        pairs = [(units[burst.firer], units[burst.target]) for burst in bursts]
        for burst, (firer, target) in zip(bursts, pairs, strict=True):
            weapon = weapon_for(world.rules, firer, is_vehicle(world.rules, target))
            if weapon and burst.strikes and chart(world.rules, weapon).get("once"):
                world.put(firer.mark(SPENT))
        lines = [f"{world.name(self.side)} fire:", *(_line(world, burst) for burst in bursts)]
        gist = None
        if hits and world.notes.get("first") == self.side:
            struck = dict.fromkeys(
                str(units[s.target]) for s in strikes if s.outcome not in _HARMLESS
            )
            gist = f"Hits on {listed(struck)}, who may still fire back."
            lines.append("Those hit still fire back: losses come off after both sides have fired.")
        faces = tuple(face for s in strikes for face in (*s.faces, s.where) if face)
        text = "\n".join(lines)
        world.tell(
            "shot", text, self.side, faces=faces, wait=True, gist=gist, **shot_details(pairs)
        )
        return ()


def fate(unit: Unit, outcomes: Counter[str]) -> str:
    """How a turn's hits take a model off the table, or "" if it stays."""
    if fatal := next((outcome for outcome in FATAL if outcomes[outcome]), ""):
        return fatal
    if outcomes[LAMED] + (LAMED in unit.marks) > 1:
        return "out"
    return "abandoned" if {IMMOBILISED, DISARMED} <= {*unit.marks, *outcomes} else ""


class TakeLosses(Step, tag="rules.combat.TakeLosses"):
    def run(self, world: Draft, dice: Dice) -> Agenda:
        suffered: dict[str, Counter[str]] = {}
        for burst in world.notes.pop("fired", ()):
            for strike in _as_corrected(world, burst).strikes:
                if strike.outcome not in _HARMLESS:
                    suffered.setdefault(strike.target, Counter())[strike.outcome] += 1
        wrecks: list[BailOut] = []
        for side in (0, 1):
            fallen = []
            for unit in (unit for unit in world.army(side) if unit.id in suffered):
                if not (end := fate(unit, suffered[unit.id])):
                    world.put(unit.mark(*suffered[unit.id]))
                    continue
                fallen.append(world.lose(unit.noted(wound=end)))
                if passengers(world, unit):
                    wrecks.append(BailOut(unit.id, end == "destroyed"))
            if fallen:
                words = "; ".join(f"{unit}, {unit.note('wound')}" for unit in fallen)
                ids = tuple(unit.id for unit in fallen)
                world.tell("loss", f"{world.name(side)} losses. Take off {words}.", side, units=ids)
        world.notes["wrecks"] = tuple(wreck.carrier for wreck in wrecks)
        return tuple(wrecks)
