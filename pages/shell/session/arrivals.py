"""Data that arrive: a file, a sample or a link, or a file of the recipe that the server no longer holds."""

import streamlit as st

from mds_core.errors import InputError, Question
from mds_core.recipe import File
from pages.shell.compute import jobs
from pages.shell.panels import reading_controls
from pages.shell.session import following, keeping
from pages.shell.session.adoption import adopt
from pages.shell.session.state import close_data, edit, receive, session
from pages.shell.widgets.controls import key_of, uploader
from pages.shell.widgets.messages import caught, literal


def take_in() -> bool:
    """Whether the page may be drawn: a question, a link that does not open or a missing file stands in its place."""
    if session().fragment and not following.follow_link():
        return False
    if (arrival := session().incoming) is not None:
        try:
            _hold_files()
            adopt(arrival)
        except InputError as error:
            reading_controls.refusal(error, arrival.file, receive, f"Keep {literal(session().inputs.data.name)}")
            if isinstance(error, Question):
                return False
    if missing := _missing_files():
        _fetch(missing)
        return False
    with caught():
        _hold_files()
    return True


def _hold_files() -> None:
    """Those in use, and the data before them, which one Undo would need."""
    state = session()
    earlier = [step.recipe.inputs.data for step in state.history.past]
    waiting = [state.incoming.file if state.incoming else None, state.offered_annotations]
    last = next((file for file in earlier if file.digest != state.inputs.data.digest), None)
    state.files.keep_only(filter(None, [*state.recipe.files, *waiting, last]))
    jobs.CACHE.hold_uploads(state.id, state.files.nbytes)


def _missing_files() -> list[File]:
    for file in _not_held():
        if file.digest in session().files.links:
            following.fetch_again(file)
    return _not_held()


def _not_held() -> list[File]:
    state = session()
    return list({file.digest: file for file in state.recipe.files if file not in state.files}.values())


def _fetch(missing: list[File]) -> None:
    """The browser's script fills the uploader itself. Only what it could not keep is asked of the visitor."""
    wanted = {file.digest for file in missing}
    if linked := wanted & session().files.links.keys():
        if session().inputs.data.digest not in linked:
            st.info("The pin or the annotations came from a shared map that cannot be had any more.")
        _ways_out(linked)
        return

    def take(file: File) -> None:
        if file.digest not in wanted:
            receive(file, is_new=True)

    lacking = keeping.ask_for(missing, key_of("again"))
    files = [file for file in missing if file.digest in lacking]
    with st.container(key="lacking" if files else "returning"):
        if files:
            names = " and ".join(file.name for file in files)
            st.info(literal(f"Your choices are kept, but this browser does not hold {names}. Choose it again."))
        uploader("The file" if files else "Bringing your work back…", "again", take, accept_multiple_files=True)
        if files:
            _ways_out({file.digest for file in files})


def _ways_out(gone: set[str]) -> None:
    """The header is not drawn without data, so these stand in for its Undo and Redo."""
    digest = session().inputs.data.digest
    if digest not in gone:
        st.button("Go on without it", on_click=edit, args=(lambda recipe: recipe.without_files(gone),))
        return
    with st.container(horizontal=True):
        if other := session().history.leaving(digest):
            st.button(literal(f"Go back to {other.recipe.inputs.data.name}"), on_click=_leave, args=(digest,))
        st.button("Start afresh instead", on_click=close_data, help="Erases all of this tab's files and choices.")


def _leave(digest: str) -> None:
    state = session()
    if state.inputs.data.digest == digest:
        state.history = state.history.leaving(digest) or state.history
