"""One thing that is wrong or doubtful about a scenario."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ca_evac.arrays import XY
from ca_evac.errors import InputError

Level = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Finding:
    level: Level  # an error stops the run
    text: str  # the cause, the place in pixels, and the remedy
    at: XY | None = None  # on the plan, in metres


class RefusedError(InputError):
    """A scenario that cannot run, with all of its errors."""

    def __init__(self, name: str, findings: Iterable[Finding]) -> None:
        self.name, self.findings = name, tuple(findings)
        errors = [finding for finding in self.findings if finding.level == "error"]
        super().__init__("\n".join(f"{name}: {finding.text}" for finding in errors))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.name, self.findings)
