"""The part that a unit plays, from the words that army lists use for it."""

import re

from campaigns.engine.units import plain

# The first that fits decides, so that an "anti-tank gun" is a gun and a "tank hunter" no tank.
_WORDS = (
    ("observer", r"observer|observation|spotter|foo?|fao|op"),
    (
        "transport",
        r"truck|lorry|jeep|transport|tractor|tow|carrier|half ?track|hanomag|kubelwagen|apc"
        r"|sd\.? ?kfz\.? ?25[01]",
    ),
    ("scout-car", r"(scout|armou?red|recce) (car|vehicle)|puma|greyhound|daimler|humber|ba ?64"),
    ("tank", r"tank destroyer|assault gun|self propelled|spg|command tank"),
    ("mortar", r"mortar|granatwerfer|nebelwerfer"),
    ("machine-gun", r"[lmh]?mg ?\d*|machine ?gun(ner)?|vickers|maxim|bren|[35]0 cal"),
    ("infantry", r"(smg|sub ?machine ?gun|tommy gun|rifle|infantry) (squad|section|platoon)"),
    ("gun", r"gun|howitzer|artillery|battery|cannon|pak ?\d*|flak ?\d*|\d* ?(pdr|pounder)|zis"),
    (
        "anti-tank",
        r"anti ?tank|at|atr|piat|bazooka|panzerschreck|panzerfaust|tank hunter|ptr[ds]|rocket",
    ),
    (
        "infantry",
        r"infantry|rifle(m[ae]n)?|(panzer ?)?grenadier|para(troop(er)?)?|commando|engineer|pioneer"
        r"|tank rider",
    ),
    (
        "tank",
        r"tank|panzer|sherman|tiger|panther|cromwell|churchill|stuart|stug|hetzer|t ?34|kv|armou?r",
    ),
    (
        "leader",
        r"leader|officer|hq|headquarters|command(er)?|lieutenant|captain|major|commissar|nco",
    ),
    (
        "infantry",
        r"squad|section|platoon|smg|sniper|flame(thrower)?|jae?ger|marine|ranger|partisan|sapper"
        r"|scout|medic|cavalry|militia|pistol|grenade",
    ),
)


def guess_role(words: str) -> str:
    """A role, or "" if the words give none away."""
    text = re.sub(r"sub ?machine ?gun", "smg", plain(words.replace("_", " ")))
    return next((role for role, pattern in _WORDS if re.search(rf"\b({pattern})s?\b", text)), "")
