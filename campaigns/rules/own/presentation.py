"""What the player is shown of their rulebook: its orders, the markers, and what has been learnt."""

from collections.abc import Sequence
from typing import Any, ClassVar

from campaigns.engine import Board, Odds, Presenter, Unit, View, counted, listed, stats
from campaigns.errors import Illegal
from campaigns.rules.own.acting import ready
from campaigns.rules.own.estimates import ASSAULT, Shot, factors
from campaigns.rules.own.markers import borne, stances

_WAYS = {
    "sides": "One side acts with all its units, and then the other.",
    "alternating": "The sides take turns to act with one unit.",
    "bag": "A bag holds a token for each unit. The side whose token is drawn acts with one.",
    "points": "Each side in turn throws a die for its command points. An order costs one.",
    "table": "You say which side or unit acts next.",
}
_DEEDS = {"assault": "assaults", "rally": "rallies", "cover": "takes cover"}
_DEEDS |= {"ambush": "fires at the first enemy to move into its sight"}


def _order(row: dict[str, Any]) -> str:
    deeds = [f"{deed}s ×{row[deed]:g}" for deed in ("move", "fire") if row[deed]]
    return (
        f"Order {row['name']}: {listed(deeds + [_DEEDS[d] for d in _DEEDS if row[d]]) or 'waits'}."
    )


def _marker(row: dict[str, Any]) -> str:
    least = f" from {row['stops_at']}" * (row["stops_at"] > 1)
    deeds = [f"stops {listed(row['stops'])}{least}"] * bool(row["stops"])
    deeds += ["calls for an order test"] * row["test"] + ["comes with any loss"] * row[
        "with_losses"
    ]
    return f"Marker {row['name']}: {listed(deeds) or 'stops nothing'}."


class OwnPresenter(Presenter):
    odds_tags: ClassVar[tuple[str, ...]] = ("soft", "hard", ASSAULT)

    @property
    def reference(self) -> str:  # type: ignore[override]
        tables = self.rules.tables
        lines = [_WAYS[tables["book"]["activation"]], *map(_order, tables["orders"].values())]
        lines += map(_marker, tables["markers"].values())
        lines.append(
            "Resolve each shot by your own rules, and report: nothing, a marker, so many men, "
            "destroyed, or failed. 'failed xi1' puts back a unit that failed its order to move."
        )
        return "\n".join(lines)

    def attack_odds(self, firer: Unit, target: Unit, distance: float, tags: set[str]) -> Odds:
        if len(tags) > 1:
            raise Illegal(f"An attack has only one of {listed(sorted(tags))}. Leave the rest out.")
        if distance > (limit := stats(self.rules, firer)["range"]):
            raise Illegal(f"The {firer.name} reaches {limit:g}; that is {distance:g}. Give less.")
        if odds := Shot(self.rules, {}, firer, target, distance, "".join(tags)).odds():
            return odds
        raise Illegal(f"The {firer.name} cannot harm the {target.name}. Choose another target.")

    def victory(self, board: Board) -> str:
        book = self.rules.tables["book"]
        beaten = f"A side that loses {book['breaks_at']}% of its points is beaten."
        return f"{beaten} Otherwise {book['victory']} decide."

    def markers(self, unit: Unit) -> tuple[str, ...]:
        orders = self.rules.tables["orders"]
        kept = [orders[key]["name"] for key in stances(self.rules) if key in unit.marks]
        found = borne(self.rules, unit)
        return (
            *(
                counted(n, row["name"].removesuffix("s")) if row["counted"] else row["name"]
                for _, row, n in found
            ),
            *kept,
        )

    def figures(self, unit: Unit) -> str:
        return counted(unit.strength, "man", "men") if super().figures(unit) else ""

    def state(self, unit: Unit) -> list[str]:
        short = unit.status != "lost" and unit.strength < self.rules.types[unit.type].strength
        return [self.figures(unit)] * short + super().state(unit)

    def status(self, view: View) -> Sequence[str]:
        waiting = " ".join(unit.label for unit in ready(view, view.side))
        lines = [f"Yet to act: {waiting}."] * bool(waiting and view.turn)
        found = factors(self.rules, view.learned).weapons.items()
        learnt = [
            f"{role.replace('-', ' ')} ×{factor:.1f} against {against}"
            for key, factor in found
            for measure, role, against in [key.split("/")]
            if measure == "men" and not 0.6 < factor < 1.5
        ]
        return lines + [f"Learnt: {', '.join(learnt)}."] * bool(learnt)
