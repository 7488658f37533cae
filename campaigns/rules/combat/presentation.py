"""What the player is shown of these rules: the reference, unit states and odds."""

from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import Board, Odds, Presenter, TapeRules, Unit, View, counted, stats
from campaigns.errors import Illegal
from campaigns.rules.combat.models import body, is_vehicle
from campaigns.rules.combat.models import passengers as aboard
from campaigns.rules.combat.targets import no_weapon


class CombatPresenter(Presenter):
    rules: TapeRules

    odds_tags: ClassVar[tuple[str, ...]] = ("high-cover", "low-cover", "hull-down")
    reference: ClassVar[str] = """\
Each turn: the lower roll moves first, both move, both fire, then all losses come off together.
Men move 5". Panzer III 15; Sherman, Panther and 251 18; Stuart 21; M3 half-track 28.
Small arms hit on 1-5 to 5", 1-4 to 10", 1-3 to 25" (the SMG's limit), 1-2 to 50" (the rifle's),
  1 to 75". An SMG fires two shots and an MG three, at men within 2" of each other.
Where: 1 head, 3 chest: dead. 2 shoulders, 4 stomach: out. 5 thigh, 6 leg: lamed; twice is out.
High cover (building, wall, trench) saves 3-6. Low (wood, hedge, rocks, orchard, hill) saves 4-6.
Guns hit on 1-5 to 10", 1-4 to 25", 1-3 to 50", 1-2 to 75"; a Panther's one better beyond 10".
A bazooka hits on 1-4 to 5", 1-2 to 10". A Panzerfaust hits on 1-3 to 5", once.
Where: 1-2 turret: disarmed; 3-5 hull: destroyed; both only if pierced. 6 track: immobilised.
Hull-down (hill, wall, hedge, trench) saves 3-6. Small arms do not harm armour.
A half-track carries ten men, who neither fire nor are fired at."""

    def attack_odds(self, firer: Unit, target: Unit, distance: float, tags: set[str]) -> Odds:
        if not (limits := self.rules.bands(firer, target)):
            raise Illegal(no_weapon(firer, f"The {firer.name}", is_vehicle(self.rules, target)))
        if distance > limits[-1]:
            raise Illegal(
                f'The {firer.name} reaches {limits[-1]:g}" against that target, not {distance:g}". '
                "Give a shorter range."
            )
        covers = list(dict.fromkeys(self.rules.shelter(target).values()))
        if wrong := sorted(tags.difference(covers)):
            raise Illegal(
                f"'{wrong[0]}' does not apply to a {body(self.rules, target)}. "
                f"Use {' or '.join(covers)}, or leave it out."
            )
        cover = next((cover for cover in covers if cover in tags), "")
        return dict(self.rules.shot_odds(firer, target, distance, cover))

    def victory(self, board: Board) -> str:
        breaks_at = self.rules.tables["battle"]["breaks_at"]
        share = "half" if breaks_at == 0.5 else f"{breaks_at:.0%} of"
        return (
            f"A side that loses half its points and {share} its models is beaten. "
            "Otherwise objectives decide."
        )

    def status(self, view: View) -> Sequence[str]:
        lines = []
        for carrier in (unit for unit in view.on_table() if "seats" in stats(self.rules, unit)):
            if men := aboard(view, carrier):
                labels = " ".join(man.tag(view.side) for man in men)
                lines.append(f"{carrier} carries {counted(len(men), 'man', 'men')}: {labels}.")
        return lines
