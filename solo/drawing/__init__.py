"""Pictures of the table and of the campaign map, for the page, the printer and the replay."""

from solo.drawing.chart import chart_svg
from solo.drawing.paper import drawn_at
from solo.drawing.sheet import setup_sheet
from solo.drawing.table import table_svg

__all__ = ["chart_svg", "drawn_at", "setup_sheet", "table_svg"]
