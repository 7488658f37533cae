"""Fits the estimate of a battle, and tests it on battles that it was not fitted to.

    python -m tests.benchmarks.fit_estimate fit [--battles 1200]     writes estimate.toml
    python -m tests.benchmarks.fit_estimate check [--battles 200]    on another seed

Each fights whatever it lacks: see odd_battles.py. Delete .cache/ when the rules or the AI change.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

import campaigns.theatre
from campaigns import rules
from campaigns.theatre.estimate import advantages, log_odds, loss_share, ratio_of, terms_for
from campaigns.theatre.firepower import Firepower
from tests.benchmarks.odd_battles import MISSIONS, RULES, armies, battles

# What is likely for each term, and the doubt about that. Few battles then give no wild values.
SHARED = {"power": (3, 0.4), "line": (0.2, 0.15)}
SHARED |= {"dug": (-0.4, 0.2), "command": (0.2, 0.1)}
PRIORS = SHARED | dict.fromkeys(MISSIONS, (-0.6, 0.4)) | {"meeting": (0, 0.1)}
PRIORS |= {(name, "slope"): (1, 0.25) for name in RULES}
PRIORS |= {(name, "attacking"): (0, 0.45) for name in RULES}
LOSSES = ("winner_loses", "loser_loses", "loss_slope")
HEADING = """\
# Written by tests/benchmarks/fit_estimate.py. estimate.py adds them up to the attacker's log-odds.
# Each rule set scales the sides' advantages by `slope`, and adds `attacking` except in a meeting.
# The losses are shares of a side's worth at even odds, which fall by `loss_slope` with its ratio.
"""


def measured(rows):
    for row in rows:
        row["edges"] = advantages(Firepower(rules.get(row["rules"])), *armies(row))
    return rows


def odds(terms, row):
    ratio = ratio_of(terms, row["edges"])
    return log_odds(terms, row["mission"], ratio, row["dug"], row["command"])


def as_terms(values):
    named = dict(zip(PRIORS, values, strict=True))
    own = {name: {key: named[name, key] for key in ("slope", "attacking")} for name in RULES}
    missions = {mission: named[mission] for mission in MISSIONS}
    return {key: named[key] for key in SHARED} | {"missions": missions, "rules": own}


def fit(rows):
    """Logistic regression, and then least squares for the losses."""
    centre, spread = np.array(list(PRIORS.values())).T
    scores = np.array([row["score"] for row in rows])

    def misfit(values):
        terms = as_terms(values)
        own = {name: terms | terms["rules"][name] for name in RULES}
        x = np.array([odds(own[row["rules"]], row) for row in rows])
        likelihood = scores @ log_expit(x) + (1 - scores) @ log_expit(-x)
        return np.sum(((values - centre) / spread) ** 2) / 2 - likelihood

    terms = as_terms(minimize(misfit, centre, method="BFGS", tol=0.01).x)
    ratios = ratio_of(terms, np.array([row["edges"] for row in rows]))
    lost = np.array([row["losses"] for row in rows]).T

    def loss_misfit(values):
        trial, total = dict(zip(LOSSES, values, strict=True)), 0.0
        for side, ratio in enumerate((ratios, 1 / ratios)):
            shares = np.where(scores != side, *(loss_share(trial, ratio, won) for won in (1, 0)))
            total += np.sum((shares - lost[side]) ** 2)
        return total

    shares = minimize(loss_misfit, [0.2, 0.45, 0.3], bounds=[(0, 2)] * 3).x
    return dict(zip(LOSSES, shares, strict=True)) | terms


def write(terms):
    def pairs(table):
        return [f"{key} = {value:.2f}" for key, value in table.items() if np.isscalar(value)]

    own = (f"{name} = {{ {', '.join(pairs(row))} }}" for name, row in terms["rules"].items())
    lines = [*pairs(terms), "", "[missions]", *pairs(terms["missions"]), "", "[rules]", *own]
    path = Path(campaigns.theatre.__file__).with_name("estimate.toml")
    path.write_text("\n".join([HEADING, *lines, ""]), "utf-8")


def check(rows):
    """Each battle counts once, for one of its sides."""
    chances = expit([odds(terms_for(row["rules"]), row) for row in rows])
    scores = np.array([row["score"] for row in rows])
    brier = np.mean((chances - scores) ** 2)
    print(f"{len(rows)} battles. Brier score {brier:.3f}; guessing the mean, {scores.var():.3f}")
    # Every other battle of each rule set is read from the defender's side.
    flipped = np.arange(len(rows)) // len(RULES) % 2 == 1
    chances, scores = (np.where(flipped, 1 - row, row) for row in (chances, scores))
    for fifth in range(5):
        if (those := np.minimum(chances // 0.2, 4) == fifth).any():
            shown, won = chances[those].mean(), scores[those].mean()
            print(
                f"  {fifth * 20} to {fifth * 20 + 20}%: {those.sum()} battles, shown {shown:.0%}, "
                f"won {won:.0%} ({(won - shown) * 100:+.0f} points)"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("fit", "check"))
    parser.add_argument("--battles", type=int)
    args = parser.parse_args()
    if args.job == "fit":
        write(fit(measured(battles("fitting", args.battles or 1200))))
    else:
        check(measured(battles("held-out", args.battles or 200)))


if __name__ == "__main__":
    main()
