"""Links. All that one says stands in its #fragment, which browsers keep from servers, proxies and their logs."""

import base64
import ipaddress
import re
from dataclasses import dataclass
from typing import Literal

from mds_core.errors import InputError

MAX_LINK_LENGTH = 4000
Purpose = Literal["map", "stored", "delete"]
CUT_OFF = "This link is incomplete or damaged. Mail and chat programs sometimes cut long links: ask for it again."


class Outage(InputError):
    """The link store failed. Whatever was asked of it has not happened, and can be tried again."""


@dataclass(frozen=True)
class Link:
    """What an address says after its #."""

    purpose: Purpose
    """"map" carries a project, "stored" the token of one, and "delete" the secret that withdraws one."""
    value: str

    @classmethod
    def carrying(cls, content: bytes) -> "Link":
        return cls("map", base64.urlsafe_b64encode(content).decode().rstrip("="))

    @property
    def content(self) -> bytes:
        try:
            return base64.urlsafe_b64decode(self.value + "==")
        except ValueError as error:
            raise InputError(CUT_OFF) from error

    def url(self, base: str) -> str:
        return f"{base}#{self.purpose}={self.value}"


def self_contained(content: bytes, base: str) -> str | None:
    """The link that carries a packed project itself, if it is short enough to survive mail and chat."""
    url = Link.carrying(content[:MAX_LINK_LENGTH]).url(base)
    return url if len(url) <= MAX_LINK_LENGTH else None


def is_loopback(host: str) -> bool:
    """Whether a host's name or address can only mean this computer."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower().rpartition(".")[2] == "localhost"


def parse(url: str) -> Link | None:
    """The link in a URL or a bare #fragment; `None` for any other fragment, such as a heading's anchor."""
    found = re.match(r"(map|stored|delete)=([A-Za-z0-9_-]*)", url.partition("#")[2])
    if found is None:
        return None
    if len(found[2]) > MAX_LINK_LENGTH:
        raise InputError(f"This link is longer than {MAX_LINK_LENGTH:,} characters, so MDS Explorer did not make it.")
    return Link(found[1], found[2])  # type: ignore[arg-type]
