"""Colours. The first five of the outcomes follow Okabe and Ito's set, which colour-blind readers can tell apart."""

from dataclasses import dataclass


@dataclass(frozen=True)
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
        "#0072b2", "#c27c00", "#00875f", "#b8558d", "#cc3d00",
        "#5c1f8a", "#0a9fb5", "#5f6b00", "#5e3413", "#80808c",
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
        "#56b4e9", "#e69f00", "#2fc79c", "#e394c0", "#ff6e40",
        "#9d6bf5", "#a8f0f0", "#f0e442", "#b08a63", "#d9d9e0",
    ),
)  # fmt: skip
