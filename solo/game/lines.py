"""One typed line: split into orders, and each read against the prompt that it meets."""

import re

from campaigns.engine import Chance, Deal, Decision, Measure, counted
from campaigns.engine.correction_words import CORRECTIONS
from campaigns.errors import Illegal, Unreadable
from solo.game.answers import Fight, decision_for_player
from solo.game.run import Run, program_dice

LONGEST = 4000


def tidy(text: str) -> str:
    if len(text) > LONGEST:
        raise Unreadable(
            f"That line is over {LONGEST} characters. Give the orders a few at a time."
        )
    text = "".join(c if c.isprintable() else " " for c in text)
    line = " ".join(text.casefold().replace("’", "'").split())
    return re.sub(r"^(cant|cannot|can not)\b", "can't", line)


def split_line(line: str, prompt: Decision | Chance | None) -> list[str]:
    """Orders end at ";" or "then", and at a comma or "and" that a verb follows."""
    decision = prompt if isinstance(prompt, Decision) else None
    if decision is None and not line.startswith(tuple(CORRECTIONS)):
        return [line]
    verbs = sorted({*(decision.verbs if decision else ()), *CORRECTIONS})
    starts = "|".join(map(re.escape, verbs))
    breaks = rf";|,? then |(?:,|,? and) (?=(?:{starts})(?: |$))| (?=move |fire \w+\d|done$)"
    parts = [part.strip(" ,") for part in re.split(breaks, line) if part.strip(" ,")]
    singly = "|".join(("remove", *(decision.one_by_one if decision else ())))
    orders: list[str] = []
    for part in parts:
        many = re.fullmatch(rf"({singly})((?:,? (?:and )?[a-z]{{1,4}}\d+)+)", part)
        orders += (
            [f"{many[1]} {label}" for label in re.findall(r"[a-z]+\d+", many[2])]
            if many
            else [part]
        )
    return orders


def give_order(run: Run, prompt: Decision, part: str) -> None:
    decision, view = decision_for_player(run.game, prompt), run.game.view
    order = decision.parse(view, part) if part else decision.default(view)
    if order is None:
        raise Unreadable(f"There is no obvious choice here. {decision.remedy(view)}")
    run.apply(order, "player")
    if order == Fight("auto"):
        run.told.clear()
        run.resolve(1)


def give_faces(run: Run, chance: Chance, part: str) -> None:
    """Answer a throw or a deal, and with any faces left over the rest of its volley."""
    if part in ("", "roll", "deal"):
        run.apply(program_dice(run.game, chance), "player")
        return
    faces = list(chance.parse(part))
    whole = not isinstance(chance, Deal | Measure)
    if (
        not faces
        or (whole and len(faces) < chance.count)
        or (len(faces) > chance.count and not chance.volley)
    ):
        wanted = counted(chance.count, *(("die", "dice") if whole else ("card",)))
        raise Illegal(f"That needs {wanted}; you gave {len(faces)}. Type them again, or 'roll'.")
    volley, patient = chance.volley, run.patient
    while True:
        given, faces = tuple(faces[: chance.count]), faces[chance.count :]
        # Whoever typed the whole volley wants to read it whole.
        run.patient = patient and not faces
        run.apply(given, "player")
        run.onward(hurried=True)
        following = run.game.position.chance
        if not (faces and following and following.volley == volley and not run.game.paused):
            break
        chance = following
        if not chance.allows(tuple(faces[: chance.count])):
            break
    run.patient = patient
    if faces:
        run.note(f"Not used: {', '.join(map(str, faces))}.")
