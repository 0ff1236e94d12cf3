"""Names that differ from each other."""

from collections import Counter


class UniqueNames:
    """Hands out names, numbering the repeats from 2."""

    def __init__(self, joiner: str) -> None:
        self._joiner = joiner
        self._repeats = Counter[str]()
        self._taken = set[str]()

    def take(self, stem: str) -> str:
        name = stem
        while name in self._taken:
            self._repeats[stem] += 1
            name = f"{stem}{self._joiner}{self._repeats[stem] + 1}"
        self._taken.add(name)
        return name
