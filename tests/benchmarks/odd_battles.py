"""Small battles between odd armies, fought by `regular` and kept in .cache/ for the estimate."""

import json
from pathlib import Path
from random import Random

from ai.battles import fight
from campaigns import rules
from campaigns.engine import Unit
from campaigns.engine.scoring import losses
from campaigns.table.countries import countries
from campaigns.theatre import begin
from campaigns.theatre.battle_setup import clash_at, stage
from campaigns.theatre.campaign import arms_of, default_tables
from campaigns.theatre.loading import build_campaign

CACHE = Path(__file__).parents[2] / ".cache" / "battles"
MISSIONS = tuple(default_tables()["missions"])
RULES = ("metsasota", "cards", "pips", "combat", "battlecry", "own")


def odd_army(book, rng, points):
    """One to three types, whatever they are good for, with a leader where the rules have one."""
    leaders, usual = arms_of(book)["leaders"], book.muster(rng)
    chiefs = [u for u in usual if {u["type"], *u.get("traits", ())} & set(leaders)][:1]
    kinds = [k for k in book.types.values() if not k.support and k.id not in leaders]
    kinds = [kind for kind in kinds if kind.points <= points / 2] or kinds
    # Those that an army usually has are as likely as all the others.
    common = [kind for kind in kinds if kind.id in {unit["type"] for unit in usual}] or kinds
    picked = [rng.choice(rng.choice((kinds, common))) for _ in range(rng.randint(1, 3))]
    army = []
    while len(army) < 8 and (points > 0 or len(army) < 2):
        kind = picked[len(army) % len(picked)]
        army.append({"type": kind.id})
        points -= kind.points
    guns = [kind.id for kind in book.types.values() if kind.support]
    army += [{"type": rng.choice(guns)}] if guns and rng.random() < 0.15 else []
    return [{k: v for k, v in chief.items() if k in ("type", "traits")} for chief in chiefs] + army


def staged(seed, number):
    """A battle of any mission between battered forces, staged as a campaign stages it."""
    rng, book = Random(f"odd/{seed}/{number}"), rules.get(RULES[number % len(RULES)])
    usual = [book.types[unit["type"]].points for unit in book.muster(rng)]
    points, attacker = sum(usual) / len(usual) * rng.uniform(3, 5.5), rng.randrange(2)
    mission = rng.choice((*MISSIONS, "attack", "attack", "attack", "meeting", "meeting"))
    dug = mission not in ("meeting", "rearguard") and rng.random() < 0.4
    sides = []
    for side, name in enumerate(("Blue", "Red")):
        size = points * rng.uniform(0.75, 1.3) * (1.2 if side == attacker else 1)
        force = {"name": name, "at": "Camp" if side == attacker else "Field"}
        force["units"] = odd_army(book, rng, size)
        sides.append({"id": name.lower(), "name": name, "forces": [force]})
    field = {"name": "Field", "at": rng.choice(((0, 9), (0, -9), (9, 0), (-9, 0)))}
    data = {
        "name": f"Odd {seed} {number}",
        "rules": book.id,
        "turns": 9,
        "layers": {"supply": False},
        "places": [{"name": "Camp", "at": (0, 0)}, field],
        "roads": [{"through": ["Camp", "Field"], "kind": rng.choice(("road", "road", "bridge"))}],
        "sides": sides,
    }
    field["country"] = rng.choice(sorted(countries()))
    war = begin(build_campaign(data, Path("odd.toml"), book), number).world.draft()
    marching, standing = war.army(attacker)[0], war.army(1 - attacker)[0]
    order = rng.choice(("attack", "attack", "move"))
    war.change(marching, place="field", came="camp", order=order)
    war.change(standing, dug=dug, fatigue=rng.choice((0, 0, 0, 9)))
    for key, member in list(war.members.items()):
        if rng.random() < 0.15:
            war.amend(key, strength=rng.randint((member.strength + 1) // 2, member.strength))
    return stage(war, clash_at(war, "field")._replace(mission=mission)), attacker, dug


def summary(world, attacker, dug):
    """A finished battle as it is kept, the attacker's figures first."""
    scenario = world.scenario
    sides, winner = (attacker, 1 - attacker), world.result.winner
    return {
        "rules": scenario.rules.id,
        "mission": scenario.mission,
        "dug": dug,
        "command": scenario.option(sides[0], "command") - scenario.option(sides[1], "command"),
        "score": 0.5 if winner is None else float(winner == attacker),
        "losses": [round(losses(world, side), 2) for side in sides],
        "units": [
            [(u.type, u.strength, u.status, *u.traits) for u in scenario.units if u.side == side]
            for side in sides
        ],
    }


def armies(row):
    """The attacker's units and the defender's."""
    return [
        [
            Unit("", side, kind, "", "", strength, status, traits=frozenset(traits))
            for kind, strength, status, *traits in army
        ]
        for side, army in enumerate(row["units"])
    ]


def kept(seed):
    path = CACHE / f"{seed}.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def battles(seed, count):
    """The first so many of a seed. Each is kept as it ends, so a stopped run loses one at most."""
    CACHE.mkdir(parents=True, exist_ok=True)
    for number in range(len(kept(seed)), count):
        scenario, attacker, dug = staged(seed, number)
        world = fight(scenario, ("regular", "regular"), f"{seed}/{number}")
        with (CACHE / f"{seed}.jsonl").open("a") as file:
            file.write(f"{json.dumps(summary(world, attacker, dug))}\n")
    return kept(seed)[:count]
