"""Who has which answer open, so that markers are led to different ones. It locks nothing."""

import time

_SECONDS = 90  # A page reports every few seconds, but only once a minute from a background tab.


class Presence:
    def __init__(self) -> None:
        self._seats: dict[str, tuple[str, str, str, float]] = {}

    def sit(self, tab: str, marker: str, question: str, key: str) -> None:
        self._seats[tab] = marker, question, key, time.monotonic()

    def leave(self, tab: str) -> None:
        self._seats.pop(tab, None)

    def others(self, tab: str, question: str) -> dict[str, str]:
        """Return the other markers' names by the key of the entry that they have open."""
        return {
            key: marker or "Another marker"
            for other, (marker, asked, key, seen) in self._seats.copy().items()
            if other != tab and asked == question and time.monotonic() - seen < _SECONDS
        }
