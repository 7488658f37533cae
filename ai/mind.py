"""What a commander carries from one decision to the next. The game keeps it, in secret."""

from random import Random

from ai.beliefs import Belief
from ai.choice import Choice
from ai.doctrine import Doctrine, Factors, tempered
from ai.goals import Plan, briefed
from ai.personality import Personality
from ai.plans import for_deploying, opening_plan, revised
from campaigns.engine import Decision, LineUp, View
from campaigns.records import Record

# Too slight to change a clear choice, and enough to decide between near-equal ones.
_WHIM = 0.06


class Mind(Record, tag="ai.Mind"):
    """`stance` and the traits of its `mood` were settled on `turn`, and last for that turn."""

    personality: Personality = Personality()
    plan: Plan | None = None
    belief: Belief = Belief()
    turn: int = 0
    stance: str = ""
    mood: Factors = ()

    def doctrine(self, view: View) -> Doctrine:
        return tempered(self.personality.doctrine(view.rules.id), self.mood)

    def is_stale(self, view: View, decision: Decision) -> bool:
        """Whether this is the first decision of a turn of its own."""
        return view.turn != self.turn and isinstance(decision, self.doctrine(view).module.OWN_TURN)

    def renewed(self, view: View, rng: Random) -> "Mind":
        """For a new turn: its plan looked at again, and a new whim."""
        traits = ("caution", "aggression", "drive")
        whim = tuple((trait, 1 + rng.choice((-_WHIM, _WHIM))) for trait in traits)
        plan = self.plan and revised(view, self.plan, self.doctrine(view))
        return self.but(plan=plan, turn=view.turn, stance="", mood=whim)

    def prepared(self, view: View, decision: Decision, rng: Random, plans: bool = False) -> "Mind":
        """Ready for a decision. One that flanks always has a plan."""
        if isinstance(decision, LineUp) and (plans or self.personality.flanks):
            return self.but(plan=opening_plan(view, self.personality.flanks, rng))
        return self.renewed(view, rng) if self.is_stale(view, decision) else self

    def decide(self, view: View, decision: Decision, rng: Random) -> Choice:
        """Utility scoring, by this mind's doctrine and plan."""
        doctrine = self.doctrine(view)
        if self.plan and self.personality.flanks and isinstance(decision, LineUp):
            view = for_deploying(view, self.plan)
        choice: Choice = doctrine.module.regular(briefed(view, self.plan), decision, doctrine, rng)
        return choice.but(mind=self)
