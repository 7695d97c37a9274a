"""The Share and Export dialogs, without a browser."""

import html

import pytest
from headless import change, go_to, press, ran, session_of, upload

import mds_core as mds
from mds_core.sharing import links
from mds_core.sharing.files import is_picture, unpack
from pages.shell.panels import export_dialog, share_dialog


@pytest.fixture
def copyable(monkeypatch):
    """The last text that a dialog has offered to copy, by its look."""
    shown = {}
    for dialog in (export_dialog, share_dialog):
        monkeypatch.setattr(dialog, "copyable", lambda text, look, *_: shown.update({look: text}))
    return shown


def test_a_comparison_that_would_give_an_ignored_column_away_is_withheld_with_the_reason(app, shops, copyable):
    press(go_to(upload(app, shops.read_bytes()), "compare"), "Pin this map")
    state = session_of(app)
    state.history = state.history.then(state.recipe.given(shape=state.inputs.shape.changed(roles={"z": "ignored"})))
    press(ran(app), "Share")
    assert is_picture(links.parse(copyable["link"]).content)
    assert any("pinned map was made with 'z'" in info.value for info in app.info)

    app.session_state["share_kind"] = "Editable copy"
    assert any("'v', 'w', 'x', 'y'\n" in text.value for text in ran(app).text)
    sent = unpack(links.parse(copyable["link"]).content)
    assert (sent.comparison, sent.pinned, list(sent.analysis.dataset.attributes)) == (None, None, list("vwxy"))


def test_the_export_dialog_has_the_report_s_methods_paragraph(app, shops, copyable):
    change(upload(app, shops.read_bytes()), color="region", arrows=["v"], outline="hull")
    press(go_to(app, "explain"), "Export")
    assert "PERMANOVA" in copyable["prose"]
    assert html.escape(copyable["prose"]) in mds.export.report(mds.analyze(shops), session_of(app).view).decode()
