"""A login that was asked for, in whatever way, keeps the dashboard closed."""

import pytest
import streamlit as st
from headless import started
from streamlit import config


@pytest.fixture
def with_secrets(tmp_path):
    def start(text):
        (tmp_path / "secrets.toml").write_text(text)
        st.secrets._reset()
        config.set_option("secrets.files", [str(tmp_path / "secrets.toml")])
        return started()

    before = config.get_option("secrets.files")
    yield start
    # Streamlit keeps what it has read, and copies it into the environment.
    st.secrets._reset()
    config.set_option("secrets.files", before)


@pytest.mark.parametrize("text", ["MDS_LOGIN = true", '[auth]\nclient_id = "x"\nMDS_LOGIN = "1"', "mds_login = true"])
def test_a_login_in_the_secrets_stands_before_everything(with_secrets, text):
    app = with_secrets(text)
    assert ([button.label for button in app.button], len(app.file_uploader)) == (["Log in to MDS Explorer"], 0)


def test_so_does_one_in_the_environment(with_secrets, monkeypatch):
    monkeypatch.setenv("MDS_LOGIN", "1")
    assert [button.label for button in with_secrets("").button] == ["Log in to MDS Explorer"]


def test_a_malformed_secrets_file_admits_nobody(with_secrets):
    app = with_secrets('MDS_LOGIN = "1"\n[auth\ncookie_secret = "hush"')
    assert (len(app.button), len(app.file_uploader), "hush" in app.error[0].value) == (0, 0, False)


def test_no_login_is_asked_for_by_false(with_secrets):
    assert with_secrets("MDS_LOGIN = false").file_uploader
