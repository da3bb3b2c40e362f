"""The certificate of a network camera. Most sign their own, so the host says which one to accept."""

import hashlib
import ssl
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.x509.oid import NameOID

from nertz_engine import InputError
from nertz_vision.media.files import writing

PORTS = {"https": 443, "rtsps": 322}

_PATIENCE_SECONDS = 3


class CameraTrust:
    """Keeps at most one certificate for a host and port, and accepts it nowhere else."""

    def __init__(self, host: str, port: int, folder: Path) -> None:
        self._peer = host, port
        self._path = folder / f"camera-{hashlib.sha256(f'{host}:{port}'.encode()).hexdigest()[:12]}.crt"

    def unknown_certificate(self) -> str | None:
        """The one that the camera shows now, unless it is the trusted one, or the camera does not answer."""
        try:
            shown = ssl.get_server_certificate(self._peer, timeout=_PATIENCE_SECONDS)
        except (OSError, UnicodeError):
            return None
        if x509.load_pem_x509_certificate(shown.encode()).not_valid_after_utc < datetime.now(UTC):
            raise InputError(f"The certificate of {self._peer[0]} has expired; renew it in the camera's settings.")
        return None if self._path.exists() and self._path.read_text() == shown else shown

    def trust(self, certificate: str) -> None:
        with writing(self._path):
            self._path.write_text(certificate)

    def ffmpeg_options(self) -> dict[str, str]:
        options = {"tls_verify": "1"}  # It is the default only from FFmpeg 9 on.
        if not self._path.exists():
            return options
        # A camera's certificate seldom names its address, so it is checked under the name that it does have.
        certificate = x509.load_pem_x509_certificate(self._path.read_bytes())
        names: list[object] = [name.value for name in certificate.subject.get_attributes_for_oid(NameOID.COMMON_NAME)]
        with suppress(x509.ExtensionNotFound):
            others = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
            names[:0] = *others.get_values_for_type(x509.DNSName), *others.get_values_for_type(x509.IPAddress)
        return options | {"ca_file": str(self._path), "verifyhost": str(names[0] if names else self._peer[0])}
