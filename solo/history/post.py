"""One finished battle by itself, as plain HTML that a blog's editor will take."""

from collections.abc import Iterator

from markupsafe import Markup

from campaigns.errors import Refusal
from solo.drawing.pages import templates
from solo.drawing.raster import as_png
from solo.history.account import account, heading
from solo.history.blocks import Block, Figure, Heading, Paragraph
from solo.history.chronicle import Chronicle
from solo.history.viewer import asset, data_url, photographs_in, policy


def post(chronicle: Chronicle, number: int) -> Iterator[Block]:
    game, battle = chronicle.game, chronicle.battle(number)
    if battle.record is None:
        raise Refusal(f"Battle {number} is not over yet. Finish it, or name an earlier one.")
    if battle.before:
        war = battle.before.war
        yield Heading(1, heading(battle, 1).text)
        yield Paragraph(f"{game.name}, campaign turn {war.turn}{war.campaign.dated(war.turn)}.")
    else:
        yield Heading(1, game.name)
        yield from [Paragraph(battle.scenario.briefing)] * bool(battle.scenario.briefing)
    yield from account(battle)
    yield Paragraph(f"{game.rules.credit}.", "Rules")


def post_policy() -> str:
    return policy("post.js")


def post_html(chronicle: Chronicle, number: int, back: str = "") -> str:
    """Its pictures are inside it. `back` is the diary's address, when the page serves it."""
    blocks = list(post(chronicle, number))
    figures = [block for block in blocks if isinstance(block, Figure)]
    page = templates(__package__).get_template("post.html")
    return page.render(
        name=chronicle.battle(number).scenario.name,
        number=number,
        blocks=[(type(block).__name__, block) for block in blocks],
        drawings={f.name: data_url("image/png", as_png("".join(f.pieces))) for f in figures},
        photographs=photographs_in(chronicle, blocks),
        game="",
        back=back,
        policy=post_policy(),
        script=Markup(asset("post.js")),
        style=Markup(asset("viewer.css")),
    )
