"""What the dialog and the panel call the families, the ways to give an amount, and their numbers."""

from sodesk.scenario.amounts.priors import Way

FAMILY_NAMES = {
    "normal": "any number (normal)",
    "lognormal": "never negative (lognormal)",
    "gamma": "never negative, shorter tail (gamma)",
    "beta": "a share, 0 to 100% (beta)",
    "pert": "rounded (PERT)",
    "triangular": "a triangle",
    "uniform": "level (uniform)",
}
WAY_NAMES: dict[Way, str] = {
    "range": "a range",
    "likely": "low, likely and high",
    "moments": "a mean and an sd",
    "bounds": "two bounds",
}
NUMBER_NAMES = {
    "from": "From",
    "to": "To",
    "mean": "Mean",
    "sd": "Standard deviation",
    "low": "Lowest",
    "likely": "Likeliest",
    "high": "Highest",
}
NOISE = "One may be off by"
NOISE_TIP = (
    "The standard deviation of one measurement about the true amount. For a sample, that of its members."
)
