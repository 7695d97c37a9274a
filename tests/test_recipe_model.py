"""Random choices, undos, reloads and saves. The screen, the analysis and the reopened project must agree with a model
that is only a list of plain dictionaries."""

import io
import random

import numpy as np
import pandas as pd
import pytest
from driving import ROOT
from headless import choose, go_to, key_of, on_screen, press, ran, session_of, upload
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist
from streamlit.testing.v1 import AppTest

import mds_core as mds
from mds_core.distance.options import METRICS
from pages.shell.panels import export_dialog

STEPS = 30
LABELS = [f"shop {number}" for number in range(14)]
CHOICES = {
    "metric": ["euclidean", "manhattan", "braycurtis"],
    "standardize": ["zscore", "robust", "range"],
    "method": ["classical", "ratio"],
    "view_color": ["region", "x"],
}


def table(seed):
    values = np.random.default_rng(seed).uniform(1, 9, (len(LABELS), 4)).round(2)
    return pd.DataFrame(values, LABELS, list("wxyz")).assign(region=list("NS") * 7).to_csv().encode()


class Analyst:
    def __init__(self, app, seed, monkeypatch):
        self.app, self.random, self.files, self.downloads = app, random.Random(seed), [table(0)], {}
        monkeypatch.setattr(
            export_dialog, "download", lambda label, _, __, build, **___: self.downloads.update({label: build})
        )
        upload(app, self.files[0])
        self.steps, self.at = [{"file": 0, "excluded": ()}], 0

    @property
    def now(self):
        return self.steps[self.at]

    def did(self, **changes):
        self.steps[self.at + 1 :] = [{**self.now, **changes}]
        self.at += 1

    def shown(self, name):
        return self.app.selectbox(key=key_of(self.app, name)).value

    def pick(self):
        name = self.random.choice(list(CHOICES))
        allowed = METRICS[self.shown("metric")].standardizations if name == "standardize" else CHOICES[name]
        if options := [each for each in CHOICES[name] if each in allowed and each != self.shown(name)]:
            choose(self.app, name, option := self.random.choice(options))
            self.did(**{name: option})

    def exclude(self):
        label = self.random.choice([each for each in LABELS if each not in self.now["excluded"]])
        go_to(choose(go_to(self.app, "data"), "exclude", label), "map")
        self.did(excluded=(*self.now["excluded"], label))

    def load_next_month(self):
        self.files.append(table(len(self.files)))
        upload(self.app, self.files[-1])
        self.did(file=len(self.files) - 1)

    def undo(self):
        if self.at:
            self.at -= 1
            self.hand_over(press(self.app, "Undo"))

    def redo(self):
        assert self.app.button("redo").disabled == (self.at == len(self.steps) - 1)
        if self.at < len(self.steps) - 1:
            self.at += 1
            self.hand_over(press(self.app, "Redo"))

    def reload(self):
        """A new session, which is told only what the browser was given to keep."""
        before, work = on_screen(self.app), self.app.session_state["kept"][1]["work"]
        self.app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
        self.app.session_state["answer"] = {"work": work}
        self.hand_over(ran(self.app))
        assert on_screen(self.app).equals(before)

    def hand_over(self, app):
        """As the browser's script does, when the server lacks the file."""
        if session_of(app).inputs.data not in session_of(app).files:
            upload(app, self.files[self.now["file"]], into="again")

    def save(self):
        press(self.app, "Export")
        (build,) = (build for label, build in self.downloads.items() if label.startswith("Project"))
        reopened, session_of(self.app).dialog = mds.load_project(io.BytesIO(build())), None
        assert mds.oriented(reopened.analysis, reopened.view).equals(on_screen(ran(self.app)))
        assert reopened.recipe.inputs.settings == session_of(self.app).inputs.settings
        assert (reopened.view.color, set(reopened.analysis.dataset.excluded)) == (
            self.now.get("view_color"),
            set(self.now["excluded"]),
        )

    def check(self):
        metric, chosen = self.now.get("metric", "euclidean"), self.now.get("standardize")
        allowed = METRICS[metric].standardizations
        settings = {
            "metric": metric,
            "standardize": chosen if chosen in allowed else allowed[0],
            "method": self.now.get("method", "classical"),
        }
        assert {name: self.shown(name) for name in CHOICES} == {**settings, "view_color": self.now.get("view_color")}
        expected = mds.analyze(mds.read(self.files[self.now["file"]]).excluding(self.now["excluded"]), **settings)
        assert list(on_screen(self.app).index) == list(expected.labels)
        assert_allclose(pdist(on_screen(self.app)), pdist(expected.points))


@pytest.mark.parametrize("seed", range(3))
def test_the_screen_the_analysis_and_the_project_agree(app, seed, monkeypatch):
    analyst = Analyst(app, seed, monkeypatch)
    weights = {"pick": 6, "exclude": 1, "load_next_month": 2, "undo": 4, "redo": 2, "reload": 2, "save": 2}
    for action in analyst.random.choices(list(weights), list(weights.values()), k=STEPS):
        getattr(analyst, action)()
        analyst.check()
