"""A visitor who speaks Streamlit's protocol without a browser: twenty browsers would starve the server of its cores."""

import json
import time
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect
from websockets.typing import Subprotocol

from mds_core.figures.parcels import DIGEST_LENGTH


class Client:
    def __init__(self, url: str) -> None:
        self.url, self.http = url, requests.Session()
        self.http.trust_env = False
        self.http.get(f"{url}/_stcore/health")
        self.token = self.http.cookies["_streamlit_xsrf"]
        self.socket = connect(
            f"ws{url[4:]}/_stcore/stream",
            subprotocols=[Subprotocol("streamlit"), Subprotocol(self.token)],
            additional_headers={"Cookie": f"_streamlit_xsrf={self.token}"},
            max_size=None,
            proxy=None,
            ping_interval=None,
        )
        self.elements: list[Any] = []
        self.pages: dict[str, str] = {}
        self.session = self.page = ""
        self.run()
        (greeting,) = (each for each in self.of_kind("bidi_component") if each.id.endswith("-greeting"))
        answer = {"answer": {"visit": json.loads(greeting.json or greeting.mixed.json)["ask"]}}
        self.run(WidgetState(id=greeting.id, json_value=json.dumps(answer)))

    def run(self, *changes: WidgetState) -> float:
        """Rerun the page, and return the wait until it has finished."""
        start, request = time.perf_counter(), BackMsg()
        request.rerun_script.page_script_hash = self.page
        request.rerun_script.context_info.url = self.url
        request.rerun_script.widget_states.widgets.extend(changes)
        self.socket.send(request.SerializeToString())
        while True:
            message = self._receive()
            match message.WhichOneof("type"):
                case "new_session":
                    self.session, self.elements = message.new_session.initialize.session_id, []
                case "navigation":
                    self.pages = {page.page_name: page.page_script_hash for page in message.navigation.app_pages}
                    self.page = message.navigation.page_script_hash
                case "delta" if message.delta.HasField("new_element"):
                    self.elements.append(message.delta.new_element)
                case "script_finished" if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return time.perf_counter() - start

    def _receive(self) -> ForwardMsg:
        data = self.socket.recv(timeout=60)
        assert isinstance(data, bytes)
        message: ForwardMsg = ForwardMsg.FromString(data)
        return message

    def of_kind(self, kind: str) -> list[Any]:
        return [getattr(element, kind) for element in self.elements if element.WhichOneof("type") == kind]

    def _widget(self, kind: str, key: str) -> WidgetState:
        (found,) = {
            each.id
            for each in self.of_kind(kind)
            if each.id.partition("--")[0].endswith(f"-{key}") or key == getattr(each, "label", "")
        }
        return WidgetState(id=found)

    def upload(self, name: str, content: bytes) -> float:
        start, request = time.perf_counter(), BackMsg()
        request.file_urls_request.request_id, request.file_urls_request.session_id = name, self.session
        request.file_urls_request.file_names.append(name)
        self.socket.send(request.SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        urls, headers = message.file_urls_response.file_urls[0], {"X-Xsrftoken": self.token}
        self.http.put(self.url + urls.upload_url, files={"file": (name, content)}, headers=headers).raise_for_status()
        state = self._widget("file_uploader", "upload")
        state.file_uploader_state_value.uploaded_file_info.add(
            file_id=urls.file_id, name=name, size=len(content), file_urls=urls
        )
        self.run(state)
        return time.perf_counter() - start

    def choose(self, key: str, option: str) -> float:
        return self.run(WidgetState(id=self._widget("selectbox", key).id, string_value=option))

    def press(self, label: str) -> float:
        return self.run(WidgetState(id=self._widget("button", label).id, trigger_value=True))

    def go_to(self, title: str) -> float:
        self.page = self.pages[title]
        return self.run()

    def follow(self, link: str) -> float:
        heard = {"link": {"fragment": "#" + link.partition("#")[2], "stamp": time.time()}}
        return self.run(WidgetState(id=self._widget("bidi_component", "address").id, json_value=json.dumps(heard)))

    @property
    def errors(self) -> list[str]:
        alerts = [alert.body for alert in self.of_kind("alert") if alert.format == alert.ERROR]
        return [*alerts, *(f"Exception: {error.message}" for error in self.of_kind("exception"))]

    @property
    def labels(self) -> list[str]:
        """Those of the map on the page."""
        (chart,) = (each for each in self.of_kind("bidi_component") if each.id.endswith("-map"))
        digest = json.loads(json.loads(chart.json or chart.mixed.json)["brief"])["parcels"]["labels"]
        (parcel,) = (each.bytes for each in self.of_kind("bidi_component") if each.id.endswith(digest))
        labels: list[str] = json.loads(parcel[DIGEST_LENGTH + 4 :])
        return labels

    def close(self) -> None:
        self.socket.close()
        self.http.close()
