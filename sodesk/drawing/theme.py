"""Colours. Those of the outcomes start from Okabe and Ito's set, and stay apart for red-green colour-blind readers."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Theme:
    paper: str
    panel: str
    ink: str
    soft: str
    """For text that matters less."""
    rule: str
    edge: str
    """Around a field or a button."""
    accent: str
    tint: str
    """The ground of what is selected."""
    fault: str
    series: tuple[str, ...]

    def colour(self, name: "Colour") -> str:
        return self.series[name % len(self.series)] if isinstance(name, int) else str(getattr(self, name))


Colour = int | str
"""An outcome's or an option's number, or the name of one of a theme's colours."""

LIGHT = Theme(
    paper="#ffffff",
    panel="#f7f7fa",
    ink="#1c1c22",
    soft="#63636e",
    rule="#dcdce3",
    edge="#c2c2cd",
    accent="#5b3a9e",
    tint="#e9e2f8",
    fault="#b3261e",
    series=(
        "#0072b2", "#c27c00", "#00875a", "#aa408d", "#d1261c",
        "#5c1f8a", "#1fa39a", "#636b05", "#5e3413", "#a582d6",
    ),
)  # fmt: skip
DARK = Theme(
    paper="#1b1b20",
    panel="#232329",
    ink="#ececf1",
    soft="#a3a3b0",
    rule="#3e3e48",
    edge="#5a5a68",
    accent="#b9a1f2",
    tint="#3a3157",
    fault="#ff9a90",
    series=(
        "#56b4e9", "#e69f00", "#3ed485", "#ea81bd", "#f46234",
        "#9d6bf5", "#a1ffd8", "#f0e442", "#96887b", "#d6d1f9",
    ),
)  # fmt: skip
