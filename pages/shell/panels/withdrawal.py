"""The page of a secret #delete= link, which withdraws a short link."""

import streamlit as st

from mds_core.sharing.contents import description
from mds_core.sharing.links import Outage
from pages.shell.panels import made_links
from pages.shell.widgets.messages import literal


def show(secret: str) -> None:
    st.subheader("Withdraw a shared link", anchor=False)
    made_links.ask_browser()  # So that it hears of the withdrawal.
    try:
        _offer(secret)
    except Outage as outage:
        st.error(literal(f"{outage} The link has not been withdrawn."), icon=":material/cloud_off:")
        st.button("Try again", type="primary")


def _offer(secret: str) -> None:
    if (content := made_links.store().get_by_secret(secret)) is None:
        if made_links.is_withdrawn(secret):
            st.success("The link has been withdrawn.")
        else:
            st.info("There is no such link: it has expired, or was withdrawn before.")
        return
    st.markdown(literal(f"The link opens {description(content)}."))
    st.write("Withdrawing it deletes the map from this server's store. Copies that people have saved stay with them.")
    if st.button("Withdraw the link", type="primary"):
        made_links.withdraw(secret)
