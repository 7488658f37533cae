"""One typed line: split into orders, and each read against the prompt that it meets."""

import re
from contextlib import suppress

from campaigns.engine import Call, Chance, Deal, Decision, Event, Faces, Measure, Step, counted
from campaigns.engine.correction_parsing import CORRECTIONS, parse_correction
from campaigns.engine.marches import onward
from campaigns.engine.moves import forgiven
from campaigns.engine.names import find_units, pick
from campaigns.errors import Illegal, Unreadable
from campaigns.store import Journal
from solo.game import moving
from solo.game.answers import CarriedOut, Correct, Fight, UseDice, decision_for_player
from solo.game.casualties import as_they_were
from solo.game.closing_up import close_up
from solo.game.disputes import last_shot
from solo.game.queries import hinted
from solo.game.run import Run, program_dice
from solo.game.sealed import NO_POSITIONS
from solo.game.state import Game
from solo.game.waiting import wait

LONGEST = 4000
_CARRY_ON = ("", "done", "d", "ok", "all", "wait")
_WHOSE_DICE = {
    "program": "The program throws all the dice.",
    "mine": "You throw for your own side.",
    "all": "You throw for both sides.",
}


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


def insisting(line: str, game: Game) -> str:
    return "; ".join(f"{part} anyway" for part in split_line(line, game.position.prompt))


def give(run: Run, journal: Journal, line: str) -> None:
    """Each order of a line in turn, until the player has something new to see first."""
    first, *rest = split_line(line, run.game.position.prompt) or [line]
    _give_part(run, journal, first)
    for index, part in enumerate(rest):
        if not (run.entries[-1].kind == "correction" and _correction(run.game, journal, part)):
            run.onward(hurried=True)
            surprised = any(event.kind == "reveal" for event in run.told)
            if surprised or not run.awaits_orders:
                run.note(f"Things have changed, so this was not ordered: {'; '.join(rest[index:])}")
                return
        _give_part(run, journal, part)


def _correction(game: Game, journal: Journal, part: str) -> Step | None:
    view = game.table_view
    if view is None or not game.has_positions:
        return None
    bare = not any(character.isdigit() for character in part)
    return parse_correction(view, part, last_shot(game, journal) if bare else ())


def _readings(game: Game, part: str) -> list[str]:
    """An order as typed, then in the words of the cards: from the player's edge, and verbless."""
    view, prompt = game.table_view, game.position.prompt
    if view is None or not game.has_positions or not part:
        return [part]
    turned = view.viewpoint.by_compass(part.removesuffix("."))
    # "Me" is also how the name of a place might start.
    readings = [turned] if re.search(r"\btowards? (me|you)\b", part) else [part, turned]
    verbs = prompt.verbs if isinstance(prompt, Decision) and not game.paused else {}
    if "move" in verbs and part.partition(" ")[0] not in (*verbs, *CORRECTIONS):
        readings += [f"move {turned}"]
    return list(dict.fromkeys(readings))


def _give_part(run: Run, journal: Journal, part: str) -> None:
    """In the first of its readings that can be read. A missing verb is only a last guess."""
    faults, given = list[Unreadable](), len(run.entries)
    for reading in _readings(run.game, part):
        try:
            return _insist(run, journal, reading)
        except Unreadable as fault:
            if len(run.entries) > given:
                raise
            if reading.partition(" ")[0] == part.partition(" ")[0] or not faults:
                faults.append(fault)
    raise faults[-1]


def _insist(run: Run, journal: Journal, part: str) -> None:
    anyway, part = part.endswith(" anyway"), re.sub(r"( anyway)+$", "", part)
    # Each refusal that the tape may overrule is corrected in turn; there are only so many.
    for _ in range(100):
        try:
            _give_one(run, journal, part, anyway)
            return
        except Illegal as illegal:
            fix = illegal.fix
            if not anyway:
                if not (fix and forgiven(run.game.view, illegal)):
                    raise
                fix = fix.but(text=f"{run.game.view.units[fix.units[0]]} makes it with a full move")
            if not fix or any(e.answer == Correct(fix) for e in run.entries):
                illegal.fix = None
                raise
            run.apply(Correct(fix), "player")
    _give_one(run, journal, part, anyway)


def _give_one(run: Run, journal: Journal, part: str, anyway: bool) -> None:
    game = run.game
    verb, _, rest = part.partition(" ")
    if verb == "dice":
        dice = pick(rest, {word: word for word in _WHOSE_DICE}, "way to throw")
        run.apply(UseDice(dice), "player")
        run.note(_WHOSE_DICE[dice])
    elif part == "anyway":
        raise Unreadable("There is no refused order to insist on. Type it, then 'anyway'.")
    elif part == "finish" and (game.battle or game.engagement):
        if game.on_form:
            raise Illegal("This battle is on the result form. 'undo' back to choose 'auto'.")
        if game.sealed:
            raise Illegal(NO_POSITIONS)
        run.resolve(1)
    elif part == "follow":
        run.apply(hinted(game).order, "player")
    elif faces := _reported(game, part):
        run.apply(faces, "player")
    elif correction := _correction(game, journal, part):
        repairs = as_they_were(run, journal, correction)
        for step in (correction, *repairs):
            run.apply(Correct(step), "player")
    elif game.paused:
        _carry_on(run, journal, f"{part} anyway" if anyway else part)
    elif isinstance(prompt := game.position.prompt, Chance):
        _give_faces(run, prompt, part)
    elif prompt is not None:
        _give_order(run, prompt, part, anyway)


def _reported(game: Game, part: str) -> Faces:
    """The answer to a call, if that is what is asked and the line gives one."""
    call = game.position.chance
    if isinstance(call, Call) and not game.paused and (part or call.obvious):
        with suppress(Unreadable):
            return call.parse(part or call.obvious)
    return ()


def _carry_on(run: Run, journal: Journal, part: str) -> None:
    if part not in _CARRY_ON and run.patient:
        raise Unreadable(
            "The enemy's order is waiting. Press Enter once it is done, or type \"can't\"."
        )
    run.apply(CarriedOut(), "player")
    run.patient &= part not in ("all", "wait")
    if part not in _CARRY_ON:
        run.onward()
        give(run, journal, part)


def _give_order(run: Run, prompt: Decision, part: str, anyway: bool) -> None:
    decision, view = decision_for_player(run.game, prompt), run.game.view
    verb, _, who = part.partition(" ")
    if not run.game.has_positions:
        _give_plainly(run, decision, part)
    elif part == "wait":
        wait(run, decision)
    elif verb == "halt":
        moving.halt(run, view, who)
    elif part in ("march", "march on"):
        moving.march(run, view, onward(decision, view))
    elif verb == "close":
        units = find_units(view, re.sub(r"^up\b", "", who), view.side)
        _give_plainly(run, decision, close_up(view, decision, units))
    elif part:
        moving.give_order(run, decision, view, part, exact=anyway)
    elif leg := moving.offered(decision, view):
        moving.march(run, view, leg)
    else:
        _give_plainly(run, decision, part)


def _give_plainly(run: Run, decision: Decision, part: str) -> None:
    view = run.game.view
    order = decision.parse(view, part) if part else decision.default(view)
    if order is None:
        raise Unreadable(f"There is no obvious choice here. {decision.remedy(view)}")
    run.apply(order, "player")
    if order == Fight("auto"):
        run.told.clear()
        run.resolve(1)


def _give_faces(run: Run, chance: Chance, part: str) -> None:
    """Answer a throw or a deal, and with any faces left over the rest of its volley."""
    if part in ("", "roll", "deal"):
        run.apply(program_dice(run.game, chance), "player")
        return
    part, rolls = re.subn(r"[ ,;]+(roll|deal)$", "", part)
    faces = list(chance.parse(part))
    if rolls and len(faces) < chance.count:
        run.apply(tuple(faces), "player")
        _give_faces(run, chance.rest(tuple(faces)), "roll")
        return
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
        shown = len(run.told)
        run.onward(hurried=True)
        following = run.game.position.chance
        if not (faces and following and following.volley == volley and not run.game.paused):
            break
        chance = following
        if not chance.allows(tuple(faces[: chance.count])):
            break
    run.patient = patient
    if faces:
        # Beside the last throw that was used, not under whatever the program threw next.
        run.told.insert(shown, Event("note", f"Not used: {', '.join(map(str, faces))}."))
