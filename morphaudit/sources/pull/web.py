"""HTTP requests that back off, honour Retry-After, and keep secrets out of their errors."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from morphaudit.errors import InputError
from morphaudit.sources.pull.services import Services
from morphaudit.system.progress import progress

ATTEMPTS = 6
FIRST_PAUSE = 1.0  # seconds; doubles with each attempt
LONGEST_PAUSE = 900
_OUTAGES_UNTIL_DOWN = 3
TIMEOUT = (15, 120)  # to connect, and between two bytes

Result = TypeVar("Result")


class Unavailable(InputError):
    """A service is out of reach, and may be back later."""


class TryAgain(Exception):
    def __init__(self, reason: str, pause: float = 0, *, progressed: bool = False) -> None:
        super().__init__(reason)
        self.pause = pause
        self.progressed = progressed  # an attempt that got further isn't counted


@dataclass
class _HostState:
    outages: int = 0  # requests in a row that were given up
    quiet_until: float = 0


# By host, so that 170 languages don't each wait out the same outage, or ignore the same request.
_HOSTS: defaultdict[str, _HostState] = defaultdict(_HostState)

CONNECTION_ERRORS = (
    requests.ConnectionError,
    requests.Timeout,
    requests.exceptions.ChunkedEncodingError,
    requests.exceptions.ContentDecodingError,
)


class Web:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.session = requests.Session()
        self.session.headers["User-Agent"] = services.user_agent

    def __enter__(self) -> "Web":
        return self

    def __exit__(self, *_: object) -> None:
        self.session.close()

    def request(
        self, method: str, url: str, *, allow: Collection[int] = (), **options: Any
    ) -> requests.Response:
        """The answer, which is a success or has a status in `allow`."""
        return with_retries(url, lambda: self.attempt(method, url, allow=allow, **options))

    def attempt(
        self, method: str, url: str, *, allow: Collection[int] = (), **options: Any
    ) -> requests.Response:
        """One request, to be made inside `with_retries`."""
        response = self.session.request(method, url, timeout=TIMEOUT, **options)
        status = response.status_code
        if response.ok or status in allow:
            return response
        response.close()
        answer = f"answered {status} {response.reason}".strip()
        pause = asked_pause(response)
        if status in (408, 429) or status >= 500 or (status == 403 and pause):
            raise TryAgain(answer, pause)
        raise InputError(f"{host(url)} {answer}")


def with_retries(url: str, attempt: Callable[[], Result]) -> Result:
    """Repeats `attempt` while it fails in a way that may pass."""
    state, failures = _HOSTS[host(url)], 0
    if time.time() < state.quiet_until:
        raise Unavailable(f"{host(url)} has asked for a wait that isn't over")
    attempts = ATTEMPTS if state.outages < _OUTAGES_UNTIL_DOWN else 1
    while True:
        try:
            result = attempt()
        except TryAgain as error:
            failure = error
        except requests.exceptions.SSLError:
            raise InputError(f"{host(url)}: no secure connection could be made") from None
        except CONNECTION_ERRORS:
            failure = TryAgain("could not be reached, or dropped the connection")
        except requests.RequestException as error:
            # Its text may hold the whole address, and a webhook's address is a secret.
            raise InputError(f"{host(url)}: the request failed ({type(error).__name__})") from None
        else:
            state.outages = 0
            return result
        failures = 1 if failure.progressed else failures + 1
        if failure.pause > LONGEST_PAUSE:
            state.quiet_until = time.time() + failure.pause
            minutes = round(failure.pause / 60)
            raise Unavailable(f"{host(url)} {failure}, and asks for a wait of {minutes} minutes")
        if failures >= attempts and not failure.progressed:
            state.outages += 1
            state.quiet_until = time.time() + failure.pause
            raise Unavailable(f"{host(url)} {failure}")
        with progress(f"{host(url)} {failure}; trying again"):
            time.sleep(max(failure.pause, FIRST_PAUSE * 2 ** (failures - 1)))


def asked_pause(response: requests.Response) -> float:
    """The seconds that the server asks us to wait."""
    headers = response.headers
    try:
        if "Retry-After" in headers:
            return Retry().parse_retry_after(headers["Retry-After"])
        if headers.get("X-RateLimit-Remaining") == "0":
            return max(1, float(headers.get("X-RateLimit-Reset", "")) - time.time())
    except (InvalidHeader, ValueError):
        pass
    return 0


def json_of(response: requests.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        raise InputError(f"{host(response.url)} did not answer in JSON") from None


def host(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2]
