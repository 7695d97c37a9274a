"""The dashboard: `streamlit run app.py`."""

from pages.shell.frame import navigation

navigation.run()
