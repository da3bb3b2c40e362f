"""The ports for phones, which stay closed until the host opens them."""

import re
import secrets
import threading
from collections.abc import Callable
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path
from time import monotonic, sleep
from typing import Literal

import ifaddr
import segno
from pydantic import BaseModel
from starlette.types import ASGIApp

from nertz_engine import InputError
from nertzcam.server.certificate import certificate_for
from nertzcam.server.listener import Listener, bind

PhoneRole = Literal["guest", "camera", "referee"]

_PORTS: dict[PhoneRole, int] = {"guest": 8766, "camera": 8767, "referee": 8768}
_UNREACHED_SECONDS = 45
_CLOSING_REASONS: dict[PhoneRole, str] = {
    "guest": "The host has turned sharing off. When it is on again, scan the new code.",
    "camera": "The host has stopped using this phone as the camera.",
    "referee": "The host has taken back the referee's job.",
}
_CLOSING_SECONDS = 1.5  # Every page that is awake polls within this time.
_NOT_THE_WIFI = re.compile(
    r"docker|veth|br-|bridge|virbr|virtual|vmnet|vmware|vbox|tailscale|tun|tap|wg|vpn|wsl", re.IGNORECASE
)
_SHARED_ADDRESSES = IPv4Network("100.64.0.0/10")  # The Wi-Fi of many blocks of flats. Python does not call it private.


class Invitation(BaseModel):
    url: str
    code: str
    """The QR code, as the address of a picture."""
    blocked: bool
    """No phone has come for so long that a firewall may be in the way."""


def home_addresses() -> list[str]:
    """This computer's addresses on private networks, the likeliest to be the home's Wi-Fi first."""
    found = [
        (bool(_NOT_THE_WIFI.search(adapter.nice_name)), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and _is_home(IPv4Address(ip.ip))
    ]
    return [address for *_, address in sorted(found)]


def _is_home(address: IPv4Address) -> bool:
    is_special = address.is_loopback or address.is_link_local or address.is_unspecified
    return (address.is_private and not is_special) or address in _SHARED_ADDRESSES


class Sharing:
    """Opens and closes a port for each role of phone.

    A port gets a new secret each time that it opens, so closing it locks out everyone who had its code.
    """

    def __init__(self, app: ASGIApp, folder: Path, addresses: Callable[[], list[str]]) -> None:
        self.addresses = addresses
        self._app = app
        self._folder = folder
        self._address: str | None = None
        self._listeners: dict[PhoneRole, Listener] = {}
        self._lock = threading.RLock()

    def open(self, role: PhoneRole) -> None:
        with self._lock:
            if not (addresses := self.addresses()):
                raise InputError("This laptop is on no home network; join the Wi-Fi that the phones use.")
            address = self._address if self._address in addresses else addresses[0]
            if role in self._listeners and self._listeners[role].address == address:
                return
            self._close(role)
            certificate = certificate_for(address, self._folder) if role == "camera" else None
            bound = bind(address, _PORTS[role], any_port=True)
            self._listeners[role] = Listener(self._app, bound, role, secrets.token_urlsafe(16), certificate)

    def move_to(self, address: str) -> None:
        with self._lock:
            if address not in self.addresses():
                raise InputError("This laptop has no such address any more; reload the page.")
            self._address = address
            for role in list(self._listeners):
                self.open(role)

    def revoke(self, role: PhoneRole) -> None:
        """Close a role's port. Phones are told why first, or they could not tell it from a laptop that has gone."""
        with self._lock:
            if self.is_taken(role):
                self._listeners[role].access.closing_reason = _CLOSING_REASONS[role]
                sleep(_CLOSING_SECONDS)
            self._close(role)

    def close(self) -> None:
        for role in _PORTS:
            self._close(role)

    def is_taken(self, role: PhoneRole) -> bool:
        return bool((listener := self._listeners.get(role)) and listener.access.joined)

    def invitation(self, role: PhoneRole) -> Invitation | None:
        """None while the port is closed. The referee's is withdrawn too once a phone has taken it up."""
        if not (listener := self._listeners.get(role)) or (role == "referee" and listener.access.joined):
            return None
        url = f"{listener.url}/join?key={listener.access.secret}"
        blocked = not listener.access.reached and monotonic() > listener.opened_at + _UNREACHED_SECONDS
        return Invitation(url=url, code=_qr_code(url), blocked=blocked)

    def _close(self, role: PhoneRole) -> None:
        with self._lock:
            if listener := self._listeners.pop(role, None):
                listener.close()


@lru_cache(maxsize=len(_PORTS))
def _qr_code(url: str) -> str:
    return segno.make_qr(url).svg_data_uri(light="white", omitsize=True)
