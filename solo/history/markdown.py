"""The diary as Markdown, with its pictures as files beside it."""

import re
from collections.abc import Callable, Iterable

from solo.drawing.raster import as_png
from solo.history.blocks import Aside, Block, Figure, Grid, Heading, Items, Paragraph

DIARY = "diary.md"


def markdown_files(
    blocks: Iterable[Block], photograph: Callable[[str], bytes | None], png: bool = False
) -> dict[str, str | bytes]:
    """Each file's content by its name. Drawings are SVG, or `png`, which any blog takes."""
    files: dict[str, str | bytes] = {}
    parts = []
    for block in blocks:
        match block:
            case Heading(level, text):
                parts.append(f"{'#' * level} {_plain(text)}")
            case Paragraph():
                parts.append(_paragraph(block))
            case Items(items):
                parts.append("\n".join(f"- {_paragraph(item)}" for item in items))
            case Grid(head, rows):
                lines = [
                    map(_plain, head),
                    ["---"] * len(head),
                    *(map(_plain, row) for row in rows),
                ]
                parts.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
            case Figure(name, caption, pieces):
                file = f"{name}.{'png' if png else 'svg'}"
                files[file] = as_png("".join(pieces)) if png else "".join(pieces)
                parts.append(f"![{_plain(caption)}]({file})\n\n*{_plain(caption)}*")
            case Aside(_, key, when):
                if key and (jpeg := photograph(key)):
                    number = 1 + sum(name.endswith(".jpg") for name in files)
                    files[f"photograph-{number}.jpg"] = jpeg
                    parts.append(f"![{when or 'Photograph'}](photograph-{number}.jpg)")
                parts += filter(None, [_quoted(block)])
    return files | {DIARY: "\n\n".join(parts) + "\n"}


def _quoted(note: Aside) -> str:
    """With the player's own line breaks and paragraphs."""
    parts = ["  \n> ".join(map(_plain, part.split("\n"))) for part in note.paragraphs]
    lead = f"**{note.when}.** " if note.when else ""
    return "> " + lead + "\n>\n> ".join(parts) if parts else ""


def _paragraph(block: Paragraph) -> str:
    return (f"**{_plain(block.lead)}.** " if block.lead else "") + _plain(block.text)


def _plain(text: str) -> str:
    """Text on one line that no Markdown reader takes for markup."""
    text = re.sub(r"([\\`*_\[\]|#~$])", r"\\\1", " ".join(text.split()))
    text = re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
