"""Two verdicts as one sentence."""

import re

from sodesk import words

_NUMBER = r"-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?"
_TOKEN = re.compile(rf"“.*?”|{_NUMBER}%?|\w+|\W")


def compared(old: str, new: str) -> str:
    """What differs is written "old → new", with its change. If more than numbers differ, they are not of the same things."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    if before == after:
        return "Pinned. Change something, and the pinned curves stay as grey ghosts."
    shapes = [
        [re.sub(rf"^{_NUMBER}%?$", "#", token).rstrip("s") for token in tokens] for tokens in (before, after)
    ]
    if shapes[0] != shapes[1]:
        return f"When pinned: {old}"

    def change(was: str, now: str) -> str:
        if not re.match(_NUMBER, was):
            return now
        numbers = [each.removesuffix("%").replace(",", "") for each in (was, now)]
        gap, decimals = (
            float(numbers[1]) - float(numbers[0]),
            max(len(each.partition(".")[2]) for each in numbers),
        )
        step = words.number(gap) if "e" in was + now else words.fixed(gap, decimals)
        return f"{was} → {now} [{'+' * (step[0] != '-')}{step}]"

    return "Since the pin: " + "".join(
        now if was == now else change(was, now) for was, now in zip(before, after, strict=True)
    )
