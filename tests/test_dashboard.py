"""The pages without a browser: what they offer, what they keep, and what they recompute."""

import gc

import numpy as np
import pandas as pd
import pytest
from headless import change, choose, counted, go_to, key_of, on_screen, press, ran, session_of, upload
from numpy.testing import assert_allclose
from shapes import STAR, matrix_of, tricky_table
from streamlit.testing.v1 import AppTest

import mds_core as mds
from mds_core.view import PAGES
from pages.shell.compute import jobs
from pages.shell.widgets.messages import literal

RNG = np.random.default_rng(0)
FILES = {
    "two objects": "name,x,y\na,1,2\nb,3,5\n",
    "one variable": "name,x\na,1\nb,3.5\nc,4\nd,9\n",
    "categories": "name,colour,size\na,red,s\nb,red,l\nc,blue,s\nd,blue,l\ne,red,s\nf,blue,s\n",
    "awkward names": "object,distance,Axis 1,R²,first,share\n"
    "a,1,2,3,4,x\nb,3,5,1,1,x\nc,4,1,7,2,y\nd,9,4,2,8,y\ne,2,2,2.5,3,y\n",
    "missing pairs": ",a,b,c,d,e\na,0,3,4,,2\nb,3,0,5,4,2\nc,4,5,0,3,3\nd,,4,3,0,3\ne,2,2,3,3,0\n",
    "star": pd.DataFrame(STAR, list("abcd"), list("abcd")).to_csv(),
    "markup": tricky_table().to_csv(),
    "landmarks": pd.DataFrame(RNG.normal(size=(300, 4)), columns=list("wxyz"))
    .mask(RNG.uniform(size=(300, 4)) < 0.02)
    .to_csv(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_page_and_dialog_copes_with(app, name, monkeypatch):
    monkeypatch.setenv("MDS_EXACT_LIMIT", "100")
    upload(app, FILES[name])
    state, labels = session_of(app), list(on_screen(app).index)
    for size in (1, 2, 3):
        change(app, selection=labels[:size], clusters=2 * (size == 2), misfit=size == 3, outline="hull")
        assert not ran(app).error
    for page in PAGES:
        assert not ran(app.switch_page(f"pages/{page}.py")).error
    app.switch_page("pages/fit.py")
    for part in ("How many dimensions", "Shepard diagram", "Neighbours"):
        app.session_state["fit_part"] = part
        assert not ran(app).error
    for state.dialog in ("share", "export", "annotations"):
        assert not ran(app).error


def test_the_slider_keeps_the_distances_and_a_display_change_keeps_the_fit(app, monkeypatch):
    measured, solved = counted(monkeypatch, "measure"), counted(monkeypatch, "solve")
    ran(app.selectbox(key=key_of(app, "sample")).select("penguins"))
    ran(app.slider(key=key_of(app, "dimensions")).set_value(3))
    assert (len(measured), len(solved)) == (1, 2)
    ran(app.selectbox(key=key_of(app, "view_color")).select("island"))
    ran(app.switch_page("pages/steps.py"))
    assert (len(measured), len(solved), app.slider(key=key_of(app, "dimensions")).value) == (1, 2, 3)
    assert app.selectbox(key=key_of(app, "sample")).value == "penguins"


def test_one_changed_pair_in_a_large_matrix_is_a_new_result(app):
    distances, names = matrix_of(RNG.normal(size=(1000, 2))).round(2), [f"o{n}" for n in range(1000)]
    before = on_screen(upload(app, pd.DataFrame(distances, names, names).to_csv()))
    distances[500, 640] = distances[640, 500] = 9
    assert not on_screen(upload(app, pd.DataFrame(distances, names, names).to_csv())).equals(before)


def test_only_options_that_apply_are_offered(app):
    assert {box.key.partition("--")[0] for box in app.sidebar.selectbox} == {"sample", "method", "correction"}
    ran(app.selectbox(key=key_of(app, "sample")).select("firms"))
    assert "Bray-Curtis" not in app.selectbox(key=key_of(app, "metric")).options
    ran(app.selectbox(key=key_of(app, "sample")).select("penguins"))
    assert "Canberra" not in app.selectbox(key=key_of(app, "metric")).options
    assert (
        "Canberra"
        in ran(app.toggle(key=key_of(app, "rare")).set_value(True)).selectbox(key=key_of(app, "metric")).options
    )
    ran(app.selectbox(key=key_of(app, "standardize")).select("robust"))
    ran(app.selectbox(key=key_of(app, "metric")).select("braycurtis"))
    assert app.selectbox(key=key_of(app, "standardize")).value == "none"
    assert "Z-scores" not in app.selectbox(key=key_of(app, "standardize")).options
    assert "Classical" not in upload(app, FILES["missing pairs"]).selectbox(key=key_of(app, "method")).options


@pytest.mark.parametrize("text", ["", "a,b\nx,1\n", "Dear all,\nthe figures follow next week.\nRegards\n"])
def test_bad_input_gets_a_message_and_the_data_stay(app, text):
    before = on_screen(upload(app, FILES["one variable"]))
    assert "bad.csv was not loaded" in upload(app, text, "bad.csv").error[0].value
    assert on_screen(app).equals(before)


def test_own_data_can_be_returned_to_after_a_sample(app):
    upload(app, FILES["markup"])
    before = on_screen(ran(app.selectbox(key=key_of(app, "metric")).select("manhattan")))
    ran(app.selectbox(key=key_of(app, "sample")).select("colours"))
    assert on_screen(ran(app.button("undo").click())).equals(before)


def test_the_data_page_overrides_guesses_and_treats_gaps(app):
    upload(app, "name,x,y,z\na,1,2,3\nb,3,,1\nc,4,1,7\nd,9,4,2\n")
    ran(app.switch_page("pages/data.py"))
    ran(app.radio(key=key_of(app, "gaps")).set_value("drop"))
    ran(app.selectbox(key=key_of(app, "exclude")).select("d"))
    assert list(on_screen(ran(app.switch_page("pages/map.py"))).index) == ["a", "c"]
    ran(app.switch_page("pages/data.py"))
    ran(app.toggle(key=key_of(app, "read_transpose")).set_value(True))
    assert list(on_screen(ran(app.switch_page("pages/map.py"))).index) == ["x", "z"]


def test_risky_words_go_in_code_spans():
    assert literal("Row 'a_b' has 1,835.72 (x).") == "Row 'a_b' has 1,835.72 (x)."
    assert literal("1. see www.a.test `x` :red[y]") == "` 1. ` see ` www.a.test ` `` `x` `` ` :red[y] `"


def test_reading_again_keeps_or_returns_what_was_withheld(app):
    upload(app, "name,code,x,y\na,P,1,2\nb,Q,3,9\nc,R,4,1\nd,S,9,4\n")
    state = session_of(app)
    ran(ran(app.switch_page("pages/data.py")).selectbox(key=key_of(app, "exclude")).select("b"))
    ran(app.selectbox(key=key_of(app, "read_label_column")).select("code"))
    assert state.inputs.shape.excluded == ("Q",)
    upload(app, "name,x,y,z\na,1,2,3\nb,3,8,1\nc,4,1,7\nd,9,4,2\n")
    ran(app.selectbox(key=key_of(app, "exclude")).select("b"))
    ran(app.toggle(key=key_of(app, "read_transpose")).set_value(True))
    assert any("the exclusion of 'Q' and 'b'" in caption.value for caption in app.caption)
    ran(app.toggle(key=key_of(app, "read_transpose")).set_value(False))
    assert state.inputs.shape.excluded == ("Q", "b")


def test_settings_pass_on_to_a_like_file_only(app):
    ran(upload(app, "x,y\n1.5,2\n3,9\n4,1\n9,4\n").selectbox(key=key_of(app, "metric")).select("manhattan"))
    assert upload(app, "x,y\n1.5,3\n3,7\n4,2\n8,4\n").selectbox(key=key_of(app, "metric")).value == "manhattan"
    assert upload(app, "u,v\n1.5,3\n3,7\n4,2\n8,4\n").selectbox(key=key_of(app, "metric")).value == "euclidean"


def test_a_file_of_groups_dropped_as_the_data_can_colour_the_earlier_map(app):
    upload(app, "name,x,y\na,1.5,2\nb,3,9\nc,4,1\nd,9,4\n", "shops.csv")
    before = on_screen(ran(app.selectbox(key=key_of(app, "metric")).select("manhattan")))
    upload(app, "name,contact,region,staff\nd,k,north,3\nc,l,south,8\nb,m,north,4\na,n,south,1\n")
    (offer,) = (button for button in app.button if "shops.csv" in button.label)
    assert on_screen(ran(offer.click())).equals(before)
    assert app.selectbox(key=key_of(app, "view_color")).value == "region"
    upload(app, "name,u,v\np,1.5,2\nq,3,9\nr,4,1\n")
    assert not [button for button in app.button if "shops.csv" in button.label]


def test_no_widget_keeps_a_result_alive_once_its_visitor_has_moved_on(app):
    upload(app, FILES["awkward names"])
    state = session_of(app)
    change(app, selection=["a"])
    for page in (*PAGES, "map"):
        ran(app.switch_page(f"pages/{page}.py"))
    ran(app.selectbox(key=key_of(app, "sample")).select("colours"))
    jobs.CACHE.leave(state.id)
    gc.collect()
    assert not [each for each in gc.get_objects() if type(each) is mds.Dataset and "R²" in each.frame.columns]


def test_new_rows_need_no_labels(app):
    upload(app, "x,y\n1.5,2\n3,9\n4,1\n9,4\n")
    ran(app.switch_page("pages/compare.py"))
    assert not ran(
        app.file_uploader(key=key_of(app, "new_rows")).set_value(("new.csv", b"x,y\n2,5\n7,3\n", "text/csv"))
    ).error
    assert len(app.dataframe[0].value) == 2


def test_alignment_alone_never_costs_classical_axes_their_names(app):
    ran(app.selectbox(key=key_of(app, "sample")).select("colours"))
    for method in ("ordinal", "ratio", "classical"):
        ran(app.selectbox(key=key_of(app, "method")).select(method))
    assert_allclose(np.abs(on_screen(app)), np.abs(mds.analyze(mds.samples.load("colours")).points))


def test_an_upload_goes_ahead_after_a_broken_link(app):
    session_of(app).fragment = "#map=abc"
    assert "incomplete" in ran(app).error[0].value
    assert list(on_screen(upload(app, FILES["two objects"])).index) == ["a", "b"]


def test_two_files_without_labels_are_compared_only_once_that_is_confirmed(app):
    press(go_to(upload(app, "x,y\n1.5,2\n3,9\n4,1\n9,4\n"), "compare"), "Pin this map")
    for rows in ("1.5,3\n3,7\n4,2\n8,4\n", "8,4\n1.5,3\n3,7\n4,2\n"):
        upload(app, f"x,y\n{rows}")
        assert "Are the rows the same objects" in app.info[0].value
        assert not app.dataframe
        assert len(press(app, "Yes, pair them by row").dataframe[0].value) == 4


def test_the_cache_answers_for_the_analysis_that_it_is_asked_about():
    def page():
        import streamlit as st

        import mds_core as mds
        from mds_core.insight.fit import misfit
        from pages.shell.compute import jobs, results

        with jobs.progress_in(st.container()):
            for sample in ("airports", "penguins"):
                st.text(len(results.cached(misfit, mds.analyze(mds.samples.load(sample))).objects))

    assert [text.value for text in ran(AppTest.from_function(page, default_timeout=120)).text] == ["10", "342"]


def test_a_choice_counts_though_a_later_rerun_dropped_its_callback(app):
    session_of(app).handlers.clear()
    choose(app, "method", "ordinal")
    assert session_of(app).inputs.settings.method == "ordinal"
    session_of(app).handlers.clear()
    assert list(on_screen(upload(app, FILES["two objects"])).index) == ["a", "b"]


def test_a_standardization_rests_under_a_metric_that_rules_it_out(app):
    choose(choose(choose(app, "sample", "penguins"), "standardize", "robust"), "metric", "braycurtis")
    assert choose(app, "metric", "manhattan").selectbox(key=key_of(app, "standardize")).value == "robust"


def test_a_column_stays_withheld_through_a_month_without_it(app):
    upload(app, "name,x,y,salary\na,1.5,2,10\nb,3,9,70\nc,4,1,20\nd,9,4,55\n")
    state = session_of(app)
    state.history = state.history.then(state.recipe.given(shape=mds.Shape(roles={"salary": "ignored"})))
    upload(app, "name,x,y\na,1,2\nb,3,8\nc,4,1\nd,9,4\n", "may.csv")
    assert any("the role of 'salary'" in caption.value for caption in app.caption)
    june = "name,x,y,salary\na,1.5,3,10\nb,3,7,70\nc,4,1,20\nd,9,4,55\n"
    expected = mds.analyze(mds.read(june.encode()).with_roles({"salary": "ignored"}))
    assert_allclose(np.abs(on_screen(upload(app, june, "june.csv"))), np.abs(expected.points))


def test_an_answer_about_similarities_is_not_carried_to_distances(app):
    near = ",a,b,c,d\na,,8,3,1\nb,8,,4,2\nc,3,4,,7\nd,1,2,7,\n"
    upload(app, near, "spring.csv")
    ran(next(button for button in app.button if "near" in button.label).click())
    assert upload(app, near.replace("8", "9"), "summer.csv").sidebar.selectbox[0].value == "own"
    assert (session_of(app).inputs.data.name, session_of(app).inputs.data.options.kind) == ("summer.csv", "similarity")
    upload(app, ",a,b,c,d\na,,2,7,9\nb,2,,6,8\nc,7,6,,3\nd,9,8,3,\n", "miles.csv")
    assert "A question about" in app.subheader[0].value


def test_a_callback_can_wait_for_a_long_job():
    def page():
        import time

        import streamlit as st

        from pages.shell.compute import jobs

        def wait():
            st.session_state["answer"] = jobs.get("slow", (object(),), lambda _: time.sleep(0.5) or "done")

        st.button("Wait", on_click=wait)

    app = ran(AppTest.from_function(page, default_timeout=120))
    assert press(app, "Wait").session_state["answer"] == "done"
