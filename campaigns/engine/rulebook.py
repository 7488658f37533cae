"""A rule set whose unit types are open: the player's file and army lists add to them."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from campaigns.engine.tape import TapeRules


class Rulebook(TapeRules, tag="engine.Rulebook"):
    """Each row of the table `units` names its role as `like`."""

    roles: ClassVar[tuple[str, ...]]

    def guess_role(self, words: str) -> str:
        """The role that an army list's words suggest; "" if they give none away."""
        raise NotImplementedError

    def with_type(self, like: str, entry: Mapping[str, Any]) -> tuple[Self, str]:
        """These rules with a type that differs from another as `entry` says, and its id."""
        raise NotImplementedError

    def role(self, kind: str) -> str:
        return str(self.tables["units"][kind]["like"])

    def type_for(self, role: str) -> str:
        """The type that stands for a role."""
        return next(kind for kind in self.types if self.role(kind) == role)
