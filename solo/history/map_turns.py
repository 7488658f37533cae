"""The campaign map between battles, as prose. Rolls and orders are left to the replay."""

import re
from collections.abc import Iterator, Sequence

from campaigns.engine import Event, listed
from campaigns.theatre import War
from solo.history.blocks import Paragraph
from solo.history.in_the_war import forces_in, names_in, troops_in
from solo.history.phrases import Phrasebook, capital, joined, of_side, past

_NOT_TOLD = ("turn", "order", "aftermath", "result")
# The heading of a battle, what is said to the player about the screen, and book-keeping.
_ASIDES = re.compile(
    r"^Battle \d+[:,]|\b[Yy]our map\b|^No replacement| down to fuel \d| fills up with fuel"
    r"|^(Enemy r|R)eplacements (reach the pool|are sent elsewhere)"
)
# Each takes out labels, rules or lists that the player needed at the time.
_SHORTER = (
    (r" \(f\d+\)", ""),
    (r"( is cut off at [^:]+| rests| is withdrawn)[:.].*", r"\1"),
    (r" has no fuel, and cannot march.*", " is stranded without fuel"),
    (r" is still on its way to ", " is on the road to "),
    (r"( arrives at [^,:]+)[,:].*", r"\1"),
    (r"^The enemy's (.+) has arrived", r"\1 arrives"),
    (r"^The enemy's (.+) has been withdrawn", r"\1 is withdrawn"),
    (r"^The enemy's ", ""),
)


def is_news(event: Event) -> bool:
    unfit = event.faces or "\n" in event.text or _ASIDES.search(event.text)
    return event.kind not in _NOT_TOLD and not unfit


def paragraphs(war: War, events: Sequence[Event], book: Phrasebook) -> Iterator[Paragraph]:
    """The turn's card in its own words, then what each side did."""
    lead = ""
    for event in (event for event in events if event.side is None):
        title, _, rest = event.text.partition(". ")
        if event.kind == "umpire":
            yield Paragraph(event.text)
        elif rest or lead or not event.text.endswith("."):
            yield Paragraph(rest, title) if rest else Paragraph(event.text)
        else:
            lead = title.removesuffix(".")
    sides = ([event for event in events if event.side == side] for side in (0, 1))
    text = joined(_sentences(war, side, own, book) for side, own in enumerate(sides))
    if text or lead:
        yield Paragraph(text, lead)


def _sentences(war: War, side: int, events: list[Event], book: Phrasebook) -> str:
    """Two clauses to a sentence, the first of which says whose they are."""
    if not (clauses := list(_side(war, side, events, book))):
        return ""
    name, troops = war.name(side), tuple(f"{one} " for one in troops_in(war))
    if clauses[0].startswith(troops):
        clauses[0] = of_side(name, clauses[0])
    elif not clauses[0].startswith(f"The {name} "):
        clauses[0] = f"For the {name} side: {clauses[0]}"
    sentences: list[str] = []
    paired = True
    for clause in clauses:
        plain = clause.startswith(troops) and ". " not in clause
        if plain and not paired:
            sentences[-1] += book.clause("march.beside", clause=clause)
        else:
            sentences.append(capital(clause))
        paired = (plain and not paired) or ". " in clause or ", which " in clause
    return joined(f"{sentence}." for sentence in sentences)


def _side(war: War, side: int, events: list[Event], book: Phrasebook) -> Iterator[str]:
    """A clause for each force, with all that it did, and one for each other event."""
    names, texts = names_in(war), [_shortened(event.text) for event in events]
    forces = sorted(forces_in(war), key=len, reverse=True)
    # Once the war is over, an arrival is heard of from both sides.
    texts = [t for t in texts if not any(other.startswith(f"{t} at ") for other in texts)]
    done: dict[str, list[str]] = {}
    drafts: dict[str, list[str]] = {}
    routes: dict[str, list[str]] = {}
    for text in dict.fromkeys(texts):
        force = next((name for name in forces if text.startswith(f"{name} ")), "")
        deed = text[len(force) + 1 :]
        if joining := _drafts(text, forces):
            for unit, name in joining:
                drafts.setdefault(name, []).append(unit)
                done.setdefault(name, [])
        elif leg := force and re.fullmatch(r"(?:marches|drives on) from (.+) to (.+)", deed):
            routes.setdefault(force, [leg[1]]).append(leg[2])
            done.setdefault(force, [])
        elif force and ". " not in text:
            done.setdefault(force, []).append(past(deed, names))
        else:
            done.setdefault(past(text, names), [])
    for force, route in routes.items():
        took = {place: f"The {war.name(side)} side took {place}" for place in route[1:]}
        taken = [place for place, words in took.items() if done.pop(words, None) is not None]
        done[force].append(_march(route, taken, f"arrived at {route[0]}" in done[force], book))
    for subject, deeds in done.items():
        if subject in drafts:
            deeds.insert(0, f"was reinforced by {listed(drafts[subject])}")
        yield f"{subject} {', and '.join(deeds)}".strip()


def _march(route: list[str], taken: list[str], arrived: bool, book: Phrasebook) -> str:
    """`taken` are the places on it that fell without a fight."""
    origin, *via, place = route
    key = "went_on" if arrived else "drove" if via else "marched"
    way = f"through {listed(via)} to {place}" if via else f"to {place}"
    deed = book.clause(f"march.{key}", origin=origin, place=place, way=way)
    if taken == [place]:
        return deed + book.clause("march.unopposed")
    places = "both" if len(taken) == len(route) - 1 == 2 else listed(taken)
    return deed + (book.clause("march.taking", places=places) if taken else "")


def _drafts(text: str, forces: list[str]) -> list[tuple[str, str]]:
    """Each unit and its new force, from "Replacements: A joins B and C joins D"."""
    one = rf"(.+?) joins ({'|'.join(map(re.escape, forces))})(?:, | and |$)"
    listing = text.partition(": ")[2]
    return re.findall(one, listing) if forces and " joins " in listing else []


def _shortened(text: str) -> str:
    text = text.removesuffix(".")
    for pattern, shorter in _SHORTER:
        text = re.sub(pattern, shorter, text)
    return text
