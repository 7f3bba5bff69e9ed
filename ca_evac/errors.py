"""The exceptions that the package raises on purpose."""


class CaEvacError(Exception):
    """Base class of the package's own exceptions."""


class InputError(CaEvacError):
    """Bad input. The message gives the cause, the place and the remedy."""


class MissingExtraError(InputError):
    """An optional part of the package is needed and not installed."""

    def __init__(self, task: str, extra: str) -> None:
        super().__init__(
            f"{task} needs the '{extra}' extra. In the ca-evac source folder, "
            f'run: pip install ".[{extra}]"'
        )
