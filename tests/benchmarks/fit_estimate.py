"""Fits the map's fast estimate of a battle to battles that `regular` fights against itself.

    python -m tests.benchmarks.fit_estimate RULES --fight 300    fight these afresh, then fit
    python -m tests.benchmarks.fit_estimate RULES                fit to those already fought

Generated battles are kept in fought/RULES.jsonl. Those of the shipped campaign, which
`campaign_balance balance --keep` puts in fought/RULES-wars.jsonl, are used too. The fit is written
to the rule set's campaign.toml. Every fourth battle is held out of the fit, to test it.
"""

import argparse
import json
import math
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from random import Random

import numpy as np
from scipy.optimize import minimize

import campaigns.rules
from ai.battles import fight
from campaigns.engine import Unit
from campaigns.engine.scoring import losses
from campaigns.theatre import begin, random_campaign
from campaigns.theatre.battle_setup import clash_at, stage
from campaigns.theatre.campaign import default_tables
from campaigns.theatre.estimate import forecast, power, quality

MISSIONS = tuple(default_tables()["missions"])
# The sides' options that are fitted, each with its likely rate and the doubt about that.
OPTIONS = {"leader_die": (0.05, 0.05), "soviet": (0, 0.15)}
FOUGHT = Path(__file__).parent / "fought"


def staged(rules, number):
    """A battle of any mission between uneven, battered forces, staged as a campaign stages it."""
    rng = Random(f"fit/{number}")
    campaign = random_campaign(campaigns.rules.get(rules), 1000 + number, "short")
    war = begin(campaign, number).world.draft()
    road, attacker = rng.choice(campaign.roads), rng.randrange(2)
    mission = rng.choice((*MISSIONS, "attack", "attack", "meeting"))
    dug = mission not in ("meeting", "rearguard") and rng.random() < 0.5
    near = [place for place in campaign.links[road.a] if place != road.b] or [road.b]
    for side in (0, 1):
        main, second = rng.sample(war.army(side), 2)
        came = road.b if side == attacker else ""
        order = rng.choice(("attack", "attack", "move")) if came else "hold"
        state = {"came": came, "order": order, "dug": dug and not came}
        war.change(main, place=road.a, fatigue=rng.choice((0, 0, 9)), **state)
        if rng.random() < (0.55 if side == attacker else 0.3):
            war.change(second, place=road.a, came=rng.choice((came, rng.choice(near))))
        else:
            del war.forces[second.id]
        for force in war.army(side):
            units, share = war.fighters(force), rng.uniform(0, 0.4)
            for unit in rng.sample(units, int(len(units) * share)):
                if strength := rng.randrange(war.members[unit].strength):
                    war.amend(unit, strength=strength)
                else:
                    war.lose(unit)
    clash = clash_at(war, road.a)._replace(mission=mission)
    scenario = stage(war, clash)
    if rules == "metsasota":
        drawn = ({"leader_die": rng.choice((6, 8)), "soviet": rng.random() < 0.5} for _ in (0, 1))
        sides = (army.but(options=army.options | next(drawn)) for army in scenario.sides)
        scenario = scenario.but(sides=tuple(sides))
    return scenario, attacker, dug


def fought(rules, number):
    scenario, attacker, dug = staged(rules, number)
    return summary(fight(scenario, ("regular", "regular"), number), attacker, dug)


def summary(world, attacker, dug):
    """A finished battle as it is stored, the attacker's figures first."""
    scenario = world.scenario
    sides, winner = (attacker, 1 - attacker), world.result.winner
    armies = [[u for u in scenario.units if u.side == side] for side in sides]
    return {
        "mission": scenario.mission,
        "dug": dug,
        "command": scenario.option(sides[0], "command") - scenario.option(sides[1], "command"),
        "options": [
            {k: v for k, v in scenario.sides[side].options.items() if k in OPTIONS}
            for side in sides
        ],
        "score": 0.5 if winner is None else float(winner == attacker),
        "losses": [round(losses(world, side), 2) for side in sides],
        "units": [" ".join(f"{u.type}:{u.strength}:{u.status[0]}" for u in a) for a in armies],
    }


def keep(name, rows):
    (FOUGHT / f"{name}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def read(rules):
    """The battles to fit to, and those held out."""
    paths = sorted(FOUGHT.glob(f"{rules}*.jsonl"))
    rows = [json.loads(line) for path in paths for line in path.read_text().splitlines()]
    statuses = {"w": "waiting", "r": "reserve", "s": "support"}
    for row in rows:
        row["units"] = [
            [
                Unit("", 0, kind, "", "", int(strength), statuses[status])
                for kind, strength, status in (word.split(":") for word in army.split())
            ]
            for army in row["units"]
        ]
    return [row for i, row in enumerate(rows) if i % 4], rows[::4]


def predicted(campaign, row):
    attack, defence = (
        power(campaign, units) * quality(campaign, options)
        for units, options in zip(row["units"], row.get("options", ({}, {})), strict=True)
    )
    return forecast(campaign, row["mission"], attack, defence, row["dug"], row["command"])


def accuracy(campaign, rows):
    """The Brier score against that of always guessing the mean, and the share called right."""
    chances = np.array([predicted(campaign, row).chance for row in rows])
    scores = np.array([row["score"] for row in rows])
    decided = scores != 0.5
    errors = [
        abs(predicted(campaign, row).loss(not side, row["score"] != side) - row["losses"][side])
        for row in rows
        for side in (0, 1)
    ]
    return {
        "battles": len(rows),
        "brier": round(float(np.mean((chances - scores) ** 2)), 3),
        "brier_of_mean": round(float(np.var(scores)), 3),
        "called": round(float(np.mean(((chances > 0.5) == scores)[decided])), 2),
        "loss_error": round(float(np.mean(errors)), 2),
    }


def fit(campaign, rows):
    """Logistic regression, drawn towards what is likely where the battles say little."""
    kinds = sorted({unit.type for row in rows for army in row["units"] for unit in army})
    priors = {"ratio": (3, 2), "command": (0.2, 0.15), "dug": (-0.4, 0.25), "late": (0.75, 0.15)}
    priors |= dict.fromkeys(MISSIONS, (-0.3, 0.8)) | dict.fromkeys(kinds, (1, 0.2))
    priors |= {"meeting": (0, 0.2), "scale": (0.8, 0.4)}
    options = [name for name in OPTIONS if name in campaign.rules.tables["options"]]
    priors |= {name: OPTIONS[name] for name in options}
    centre, spread = np.array(list(priors.values())).T

    def with_terms(values, **more):
        named = {name: float(value) for name, value in zip(priors, values, strict=True)}
        terms = {"missions": {m: named.pop(m) for m in MISSIONS}}
        terms["types"] = {kind: named.pop(kind) for kind in kinds}
        terms["options"] = {name: named.pop(name) for name in options}
        terms = campaign.arms["estimate"] | named | terms | more
        return campaign.but(arms=campaign.arms | {"estimate": terms})

    def misfit(values):
        trial, total = with_terms(values), np.sum(((values - centre) / spread) ** 2) / 2
        for row in rows:
            chance = min(max(predicted(trial, row).chance, 1e-6), 1 - 1e-6)
            total -= row["score"] * math.log(chance) + (1 - row["score"]) * math.log(1 - chance)
        return total

    values = minimize(misfit, centre, method="L-BFGS-B", tol=1e-6).x
    names = ("winner_loses", "loser_loses", "loss_slope")

    def loss_misfit(shares):
        trial = with_terms(values, **dict(zip(names, shares, strict=True)))
        return sum(
            (predicted(trial, row).loss(not side, row["score"] != side) - row["losses"][side]) ** 2
            for row in rows
            for side in (0, 1)
        )

    shares = minimize(loss_misfit, [0.2, 0.45, 0.5], method="L-BFGS-B", bounds=[(0, 2)] * 3).x
    return with_terms(values, **dict(zip(names, map(float, shares), strict=True)))


def write(campaign):
    path = Path(campaigns.rules.__file__).parent / campaign.rules.id / "campaign.toml"
    heading, terms = "# Fitted by tests/benchmarks/fit_estimate.py.", campaign.arms["estimate"]
    tables = {"estimate": {k: v for k, v in terms.items() if not isinstance(v, dict)}}
    tables |= {f"estimate.{k}": v for k, v in terms.items() if isinstance(v, dict) and v}
    body = "\n".join(
        f"[{name}]\n" + "".join(f"{key} = {value:.2f}\n" for key, value in table.items())
        for name, table in tables.items()
    )
    kept = path.read_text("utf-8").partition(heading)[0].rstrip() if path.exists() else ""
    path.write_text(f"{kept}\n\n{heading}\n{body}", "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules")
    parser.add_argument("--fight", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    if args.fight:
        with Pool(args.jobs) as pool:
            keep(args.rules, pool.map(partial(fought, args.rules), range(args.fight), chunksize=4))
    fitting, held_out = read(args.rules)
    campaign = fit(random_campaign(campaigns.rules.get(args.rules), 0, "short"), fitting)
    write(campaign)
    print(args.rules, "fitted to", len(fitting), "held out:", accuracy(campaign, held_out))


if __name__ == "__main__":
    main()
