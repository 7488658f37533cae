"""Tab completion of orders, labels and place names."""

from collections.abc import Iterable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from campaigns.engine.correction_parsing import CORRECTIONS
from campaigns.engine.units import plain
from campaigns.theatre.chart import chart_of
from campaigns.theatre.umpire_parsing import RULINGS
from solo.game.prompts import Prompt
from solo.game.queries import anytime
from solo.game.state import Game


class Orders(Completer):
    def __init__(self, game: Game, prompt: Prompt) -> None:
        says = (option.say.split()[0] for option in prompt.options)
        corrections = CORRECTIONS if game.has_positions else RULINGS if game.between_battles else ()
        passing = ("wait", "halt") if prompt.can_wait else ()
        self.verbs = [*(prompt.verbs or ()), *says, *passing, *anytime(game), *corrections]
        self.nouns = ["to", "toward", "at", "anyway", *_names(game), *prompt.faces]

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        order = document.text_before_cursor.rpartition(";")[2].lstrip()
        # A name may have spaces in it, so the longest tail of the line that starts one wins.
        starts = [0, *(index + 1 for index, letter in enumerate(order) if letter == " ")]
        for start in starts:
            tail = order[start:]
            words = dict.fromkeys(self.nouns if start else self.verbs)
            if found := [word for word in words if plain(word).startswith(plain(tail))]:
                return [Completion(word, -len(tail)) for word in found]
        return []


def _names(game: Game) -> Iterator[str]:
    if view := game.table_view:
        yield from (unit.tag(game.side) for unit in view.units.values() if unit.status != "lost")
        yield from (feature.name for feature in view.table.features)
        yield from view.rules.states
    else:
        chart = chart_of(game.view)
        yield from (force.label for force in chart.forces if force.side == game.side)
        yield from (place.name for place in chart.places)
