"""The formula of each step, in LaTeX."""

from mds_core.settings import Settings

STANDARDIZE = {
    "zscore": r"z_{ik} = \frac{x_{ik} - \bar{x}_k}{s_k} \qquad s_k^2 = \frac{\sum_i (x_{ik} - \bar{x}_k)^2}{n - 1}",
    "range": r"z_{ik} = \frac{x_{ik} - \min_k}{\max_k - \min_k}",
    "robust": r"z_{ik} = \frac{x_{ik} - \operatorname{median}_k}{\operatorname{IQR}_k}",
    "rank": r"z_{ik} = \text{the rank of } x_{ik} \text{ in column } k",
    "log": r"z_{ik} = \ln(1 + x_{ik})",
    "hellinger": r"z_{ik} = \sqrt{x_{ik} \big/ \textstyle\sum_l x_{il}}",
    "none": r"z_{ik} = x_{ik}",
}
DISTANCES = {
    "euclidean": r"\sqrt{\textstyle\sum_k (z_{ik} - z_{jk})^2}",
    "manhattan": r"\textstyle\sum_k |z_{ik} - z_{jk}|",
    "chebyshev": r"\max_k |z_{ik} - z_{jk}|",
    "minkowski": r"\left(\textstyle\sum_k |z_{ik} - z_{jk}|^q\right)^{1/q}",
    "cosine": r"1 - \frac{z_i \cdot z_j}{\|z_i\| \, \|z_j\|}",
    "correlation": r"1 - r(z_i, z_j)",
    "mahalanobis": r"\sqrt{(z_i - z_j)^\top S^{-1} (z_i - z_j)}",
    "canberra": r"\sum_k \frac{|z_{ik} - z_{jk}|}{|z_{ik}| + |z_{jk}|}",
    "braycurtis": r"\frac{\sum_k |z_{ik} - z_{jk}|}{\sum_k (z_{ik} + z_{jk})}",
    "jaccard": r"1 - \frac{\text{present in both}}{\text{present in either}}",
    "hamming": r"\tfrac{1}{p} \textstyle\sum_k [z_{ik} \ne z_{jk}]",
    "gower": r"\frac{1}{p} \Big( \sum_{\text{numbers}} \frac{|z_{ik} - z_{jk}|}{\text{range}_k}"
    r" + \sum_{\text{categories}} [z_{ik} \ne z_{jk}] \Big)",
    "standard": r"\sqrt{s_{ii} + s_{jj} - 2 s_{ij}}",
    "max-minus": r"\max(s) - s_{ij}",
}
EIGENVALUES = r"B = V \Lambda V^\top \qquad \text{share}_a = \lambda_a \big/ \textstyle\sum_{\lambda > 0} \lambda"


def of_distances(settings: Settings) -> str:
    name = settings.metric or settings.conversion
    return "d_{ij} = " + DISTANCES.get(str(name), rf"\text{{{name or 'as given'}}}")


def of_b(settings: Settings) -> str:
    squares = {"none": "d_{ij}^2", "lingoes": r"d_{ij}^2 + 2c \; (i \ne j)", "cailliez": r"(d_{ij} + c)^2 \; (i \ne j)"}
    return (
        r"B = -\tfrac{1}{2} H D^{(2)} H \qquad H = I - \tfrac{1}{n} \mathbf{1}\mathbf{1}^\top \qquad D^{(2)}_{ij} = "
        + squares[settings.correction]
    )


def of_coordinates(settings: Settings) -> str:
    if settings.method == "classical":
        return r"X = V \Lambda^{1/2}"
    if settings.method == "sammon":
        return r"X = \arg\min \sum_{i<j} \frac{(\|x_i - x_j\| - d_{ij})^2}{d_{ij}}"
    return r"X = \arg\min \frac{\sum_{i<j} (\|x_i - x_j\| - \hat{d}_{ij})^2}{\sum_{i<j} \|x_i - x_j\|^2}"
