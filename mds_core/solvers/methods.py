"""The methods of scaling, and the corrections of the classical one."""

from mds_core.support.validation import Option

METHODS = {
    "classical": Option("Classical", "Exact and instant. Keeps the large distances best."),
    "ratio": Option("Metric (ratio)", "Fits the distances themselves, and copes with missing pairs."),
    "interval": Option("Metric (interval)", "For ratings, whose zero is arbitrary."),
    "ordinal": Option("Non-metric (ordinal)", "Keeps only the order of the distances. Usual in ecology."),
    "sammon": Option("Sammon", "Keeps the small distances best.", rare=True),
}
CORRECTIONS = {
    "none": Option("None", "Leaves negative eigenvalues as they are."),
    "lingoes": Option("Lingoes", "Removes negative eigenvalues by adding a constant to the squared distances."),
    "cailliez": Option("Cailliez", "Removes negative eigenvalues by adding a constant to the distances."),
}
