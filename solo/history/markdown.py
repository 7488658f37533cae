"""The diary as Markdown, with its pictures as files beside it."""

import re
from collections.abc import Iterable

from solo.history.blocks import Block, Figure, Grid, Heading, Items, Paragraph

DIARY = "diary.md"


def markdown_files(blocks: Iterable[Block]) -> dict[str, str]:
    """Each file's text by its name."""
    files, parts = {}, []
    for block in blocks:
        match block:
            case Heading(level, text, _):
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
                files[f"{name}.svg"] = "".join(pieces)
                parts.append(f"![{_plain(caption)}]({name}.svg)\n\n*{_plain(caption)}*")
    return files | {DIARY: "\n\n".join(parts) + "\n"}


def _paragraph(block: Paragraph) -> str:
    return (f"**{_plain(block.lead)}.** " if block.lead else "") + _plain(block.text)


def _plain(text: str) -> str:
    """Text on one line that no Markdown reader takes for markup."""
    text = re.sub(r"([\\`*_\[\]|#~$])", r"\\\1", " ".join(text.split()))
    text = re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
