"""The campaign map between battles, as prose. Rolls and orders are left to the replay."""

import re
from collections.abc import Iterator, Sequence

from campaigns.engine import Event, listed
from campaigns.theatre import War
from solo.history.blocks import Paragraph
from solo.history.in_the_war import names_in, troops_in
from solo.history.phrases import Phrasebook, capital, joined, of_side, past

_NOT_TOLD = ("turn", "order", "aftermath", "result")
# The heading of a battle, and what is said to the player about the screen.
_ASIDES = re.compile(r"^Battle \d+[:,]|\b[Yy]our map\b|^No replacement")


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
    if not (clauses := list(_side(war, events, book))):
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


def _side(war: War, events: list[Event], book: Phrasebook) -> Iterator[str]:
    """A clause for each force, with all that it did, and one for each other event."""
    names, texts = names_in(war), [_shortened(event.text) for event in events]
    forces = sorted((force.name for force in war.forces.values()), key=len, reverse=True)
    done: dict[str, list[str]] = {}
    drafts: dict[str, list[str]] = {}
    told = set[str]()
    for text in (text for text in texts if text not in told):
        force = next((name for name in forces if text.startswith(f"{name} ")), "")
        if joining := _drafts(text, forces):
            for unit, name in joining:
                drafts.setdefault(name, []).append(unit)
                done.setdefault(name, [])
        elif march := force and re.fullmatch(r" marches from (.+) to (.+)", text[len(force) :]):
            deed = book.clause("march.marched", origin=march[1], place=march[2])
            if (capture := f"The {war.name(events[0].side or 0)} side takes {march[2]}") in texts:
                deed += "" if capture in told else book.clause("march.unopposed")
                told.add(capture)
            done.setdefault(force, []).append(deed)
        elif force and ". " not in text:
            done.setdefault(force, []).append(past(text[len(force) + 1 :], names))
        else:
            done.setdefault(past(text, names), [])
    for subject, deeds in done.items():
        if subject in drafts:
            deeds.insert(0, f"was reinforced by {listed(drafts[subject])}")
        yield f"{subject} {', and '.join(deeds)}".strip()


def _drafts(text: str, forces: list[str]) -> list[tuple[str, str]]:
    """Each unit and its new force, from "Replacements: A joins B and C joins D"."""
    one = rf"(.+?) joins ({'|'.join(map(re.escape, forces))})(?:, | and |$)"
    listing = text.partition(": ")[2]
    return re.findall(one, listing) if forces and " joins " in listing else []


def _shortened(text: str) -> str:
    """Without the labels and the rules that the player needed at the time."""
    text = re.sub(r" \(f\d+\)", "", text.removesuffix("."))
    return re.sub(
        r"( is cut off at [^:]+| rests| has no fuel, and cannot march)[:.].*", r"\1", text
    )
