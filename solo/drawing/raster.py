"""A drawing as a PNG, for the many sites that take no SVG."""

from io import BytesIO

_WIDTH = 1200


def as_png(svg: str) -> bytes:
    """Lettered in this computer's fonts."""
    # Imported here so that no other command waits for them.
    from PIL import Image
    from resvg_py import svg_to_bytes

    drawn = svg_to_bytes(svg, width=_WIDTH, background="white")
    # The drawings are of flat colours, so a palette makes them a third of the size.
    flat = Image.open(BytesIO(drawn)).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    flat.save(png := BytesIO(), "PNG")
    return png.getvalue()
