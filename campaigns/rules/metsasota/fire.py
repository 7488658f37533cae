"""The fire table: one shot, from its modifiers to its effect."""

from collections.abc import Iterator

from campaigns.engine import Dice, Draft, Odds, RuleSet, Throw, Unit, counted, enumerate_odds, stats
from campaigns.records import Record
from campaigns.rules.metsasota.bases import (
    IMMOBILISED,
    PANICKING,
    PINNED,
    SHAKEN,
    UNDER_FIRE,
    is_pinned,
    vehicle,
)

# From the best for the target to the worst.
EFFECTS = ("none", "shaken", "pinned", "panic", "immobilised", "blown-up", "wiped-out")
_WORDS = {"none": "no effect", "panic": "panics", "wiped-out": "wiped out", "blown-up": "blown up"}
_VERBS = {
    "shaken": "shakes",
    "pinned": "pins",
    "panic": "panics",
    "immobilised": "immobilises",
    "blown-up": "blows up",
    "wiped-out": "wipes out",
}


class Shot(Record, tag="rules.metsasota.Shot"):
    """`effects` is what each face of a die does, modifiers included; `because` names them."""

    dice: int
    effects: tuple[str, ...]
    modifier: int = 0
    because: tuple[str, ...] = ()

    @property
    def certain(self) -> str | None:
        """The effect, if no throw could change it."""
        return self.effects[0] if len(set(self.effects)) == 1 else None

    def resolve(self, dice: Dice, throw: Throw) -> tuple[str, tuple[int, ...]]:
        """The effect and the faces. With two dice the worse for the target counts."""
        if self.certain:
            return self.certain, ()
        faces = dice.take(throw.but(count=self.dice))
        return max((self.effects[face - 1] for face in faces), key=EFFECTS.index), faces

    def odds(self, rules: RuleSet) -> Odds:
        def count() -> Odds:
            odds = enumerate_odds(lambda dice: self.resolve(dice, Throw())[0])
            return {effect: odds[effect] for effect in EFFECTS if effect in odds}

        return rules.memo.get((self.dice, self.effects), count)

    def needs(self) -> str:
        """The throw in words: "Two dice at -2 (in Mill Wood): a 5 or 6 pins."."""
        because = f" ({', '.join(self.because)})" if self.because else ""
        if self.certain == "none":
            return f"It can have no effect{because}, but keeps the target under fire."
        if self.certain:
            return f"No dice{because}."
        steps = []
        for effect in dict.fromkeys(self.effects):
            faces = [face for face, does in enumerate(self.effects, 1) if does == effect]
            span = " or ".join(map(str, faces)) if len(faces) < 3 else f"{faces[0]}-{faces[-1]}"
            if effect != "none":
                steps.append(f"{span} {_VERBS[effect]}")
        dice = {1: "One die", 2: "Two dice"}.get(self.dice) or counted(self.dice, "die", "dice")
        at = f" at {self.modifier:+d}" if self.modifier else ""
        return f"{dice}{at}{because}: a {', '.join(steps)}."


def reach(rules: RuleSet, firer: Unit, target: Unit, burst: bool = False) -> float:
    """How far a base fires directly at this target; 0 if it never does."""
    row = stats(rules, firer)
    limit = float(row.get("burst" if burst else "range", 0))
    if vehicle(rules, target) == "armoured" and (burst or row.get("weapon") == "small-arms"):
        return min(limit, float(rules.tables["fire"]["against_armour"]))
    return limit


def exempt(rules: RuleSet, target: Unit) -> bool:
    """Whether the rules for firing at the pinned and the panicking pass this target by."""
    return bool(vehicle(rules, target) and rules.tables["fire"].get("vehicles_exempt", True))


def modifiers(rules: RuleSet, target: Unit, cover: str, piece: str) -> Iterator[tuple[str, int]]:
    values = rules.tables["fire"]["modifiers"]
    if cover == "prepared":
        yield "prepared defences", values["prepared"]
    elif cover:
        yield piece or "in cover", values["cover"]
    if vehicle(rules, target) == "unarmoured":
        yield "unarmoured", values["unarmoured"]
    if exempt(rules, target):
        return
    if PANICKING in target.marks:
        yield "panicking", values["panicking"]
    elif is_pinned(target):
        yield "already pinned", values["pinned"]


def _for_green(results: list[str]) -> list[str]:
    """Green troops panic on one less than others, and are pinned where others are shaken."""
    if "panic" in results[1:]:
        results[results.index("panic", 1) - 1] = "panic"
    return ["pinned" if result == "shaken" else result for result in results]


def aim(
    rules: RuleSet,
    firer: Unit,
    target: Unit,
    distance: float,
    cover: str,
    burst: bool = False,
    piece: str = "",
) -> Shot:
    """The shot that a firer takes. A tank's burst is its HMG; otherwise it uses its gun."""
    fire, row = rules.tables["fire"], stats(rules, firer)
    weapon = "small-arms" if burst else row.get("weapon", "small-arms")
    infantry, notes = row.get("weapon", "small-arms") == "small-arms", []
    if infantry and not exempt(rules, target):
        if PANICKING in target.marks and distance <= fire["finish_panicking"]:
            return Shot(0, ("wiped-out",), because=("panicking, at close range",))
        if is_pinned(target) and distance <= fire["finish_pinned"]:
            return Shot(0, ("wiped-out",), because=("pinned, at close range",))
    if weapon == "aircraft":
        column = "aircraft"
    elif vehicle(rules, target):
        column = "gun_v_vehicle" if weapon == "gun" else "small_arms_v_vehicle"
    elif infantry and distance <= fire["close_assault"]:
        column, notes = "close_assault", ["close assault"]
    else:
        column = "men"
    applied = list(modifiers(rules, target, cover, piece))
    total = sum(value for _, value in applied)
    notes += [f"{why} {value:+d}" if len(applied) > 1 else why for why, value in applied]
    halved = SHAKEN in firer.marks
    rolls = [(face // 2 if halved else face) + total for face in range(1, 7)]
    results = list(rules.tables["effects"][column])
    if "green" in target.traits:
        results = _for_green(results)
        notes += ["green"] * (tuple(results) != rules.tables["effects"][column])
    effects = [results[min(max(roll, 1), 6) - 1] for roll in rolls]
    notes += ["roll halved: shaken"] if halved else []
    if "veteran" in target.traits and "panic" in effects:
        effects = ["pinned" if effect == "panic" else effect for effect in effects]
        notes.append("veterans do not panic")
    dice = fire["burst_dice"] if burst else row.get("dice", 1)
    return Shot(dice, tuple(effects), total, tuple(notes))


def suffer(world: Draft, target: Unit, effect: str, by_enemy: bool = True) -> str:
    """Apply an effect, and return it in words."""
    target = target.mark(UNDER_FIRE) if by_enemy else target
    if effect in ("wiped-out", "blown-up"):
        world.lose(target)
        return f"{_WORDS[effect]}. Take it off"
    if effect == "immobilised" and IMMOBILISED in target.marks:
        world.lose(target)
        return "immobilised again, and abandoned. Take it off"
    if effect == "immobilised":
        target = target.mark(IMMOBILISED)
    elif effect == "panic":
        target = target.unmark(PINNED, SHAKEN).mark(PANICKING)
    elif effect != "none" and PANICKING in target.marks:
        effect = "still panicking"
    elif effect == "pinned" or (effect == "shaken" and PINNED in target.marks):
        target, effect = target.unmark(SHAKEN).mark(PINNED), "pinned"
    elif effect == "shaken":
        target = target.mark(SHAKEN)
    world.put(target)
    return _WORDS.get(effect, effect)


def attack(
    world: Draft, dice: Dice, shot: Shot, target: Unit, throw: Throw, by_enemy: bool = True
) -> tuple[str, tuple[int, ...]]:
    """Resolve a shot. Returns the throw and its result in words, and the faces."""
    effect, faces = shot.resolve(dice, throw.but(text=f"{throw.text} {shot.needs()}"))
    result = suffer(world, target, effect, by_enemy)
    if faces:
        return f"{shot.needs()} Rolled {', '.join(map(str, faces))}: {result}.", faces
    return shot.needs() if effect == "none" else f"{shot.needs()[:-1]}: {result}.", faces
