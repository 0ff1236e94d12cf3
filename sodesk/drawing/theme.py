"""Colours. Those of the outcomes follow Okabe and Ito's set, which colour-blind readers can tell apart."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    paper: str
    panel: str
    ink: str
    soft: str
    """For text that matters less."""
    rule: str
    accent: str
    fault: str
    series: tuple[str, ...]

    def colour(self, name: "Colour") -> str:
        return self.series[name % len(self.series)] if isinstance(name, int) else str(getattr(self, name))


Colour = int | str
"""An outcome's or an option's number, or the name of one of a theme's colours."""

LIGHT = Theme(
    "#ffffff", "#f3f3f6", "#1c1c22", "#63636e", "#d4d4dc", "#5b3a9e", "#b3261e",
    ("#0072b2", "#c27c00", "#00875f", "#b8558d", "#cc4f00", "#2f93c9", "#7d7400", "#555566"),
)  # fmt: skip
DARK = Theme(
    "#1b1b20", "#26262d", "#ececf1", "#a3a3b0", "#45454f", "#b9a1f2", "#ff9a90",
    ("#56b4e9", "#e69f00", "#2fc79c", "#e394c0", "#ff8540", "#a5d8f5", "#f0e442", "#b5b5c5"),
)  # fmt: skip
