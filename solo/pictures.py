"""Making a player's photograph fit to keep: upright, small, and with nothing but its pixels."""

import warnings
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from campaigns.errors import Refusal

LARGEST = 12_000_000
MOST_PIXELS = 64_000_000
LONGEST_SIDE = 2000
TOO_LARGE = (
    f"That picture is over {LARGEST // 10**6} MB or {MOST_PIXELS // 10**6} megapixels. "
    "Choose a smaller one."
)


def read(path: Path) -> bytes:
    """Enough of a file to tell whether it is over the limit."""
    if not path.is_file():
        raise Refusal(f"There is no file at {path}. Name a JPEG, PNG or WebP file.")
    with path.open("rb") as file:
        return file.read(LARGEST + 1)


def as_jpeg(data: bytes, longest_side: int = LONGEST_SIDE) -> bytes:
    """Refuses anything that is not a whole picture within the limits."""
    # Imported here so that opening a game does not wait for it.
    from PIL import Image, ImageOps

    if len(data) > LARGEST:
        raise Refusal(TOO_LARGE)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(BytesIO(data), formats=("JPEG", "PNG", "WEBP")) as opened,
        ):
            if opened.width * opened.height > MOST_PIXELS:
                raise Refusal(TOO_LARGE)
            opened.thumbnail((longest_side, longest_side))
            picture: Image.Image = opened
            # A picture whose camera notes are garbled is still a picture.
            with suppress(SyntaxError):
                picture = ImageOps.exif_transpose(opened) or opened
            # Sixteen-bit grey would be clipped to white.
            deep = picture.mode.startswith("I")
            upright = (picture.point(lambda grey: grey / 257) if deep else picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise Refusal(TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal("That is not a whole picture. Choose a JPEG, PNG or WebP file.") from None
    # A new image carries over no location, nor any other note of the camera's.
    bare, kept = Image.new("RGB", upright.size, "white"), BytesIO()
    bare.paste(upright, mask=upright)
    bare.save(kept, "JPEG", quality=82)
    return kept.getvalue()
