"""The table editor and the campaign editor. The browser holds a draft, which is a file's data."""

from solo.web.editors.routes import router

__all__ = ["router"]
