"""The settings file. Every mistake in it is named, with its key, before anything runs."""

import difflib
import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    StrictBool,
    StrictInt,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from morphaudit.curation.corrections.selection import Apply
from morphaudit.curation.release.settings import ReleaseSettings
from morphaudit.errors import InputError
from morphaudit.schema.language_codes import iso_code
from morphaudit.sources.pull.services import Services, is_web_address, load_services
from morphaudit.steps.audit.outside_sources import SourcePaths, hunspell_files
from morphaudit.steps.audit.targets import AuditRequest, located, path_or_language

FORMAT_VERSION = 1
_PLAIN_WORDS = {
    "missing": "is missing",
    "model_type": "should be a [table]",
    "tuple_type": "should be a list",
    "path_type": "should be a path in quotes",
}


def _located(path: Path, info: ValidationInfo) -> Path:
    if "\0" in str(path):
        raise ValueError("a path can't hold a NUL character")
    return Path(os.path.normpath(located(path, (info.context or {})["base"])))


def _existing(path: Path) -> Path:
    if not path.exists():
        raise ValueError(f"{path}: no such file or folder")
    return path


def _dictionary(path: Path) -> Path:
    for file in hunspell_files(path):
        _existing(file)
    return path


_ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Located = Annotated[Path, AfterValidator(_located)]
Existing = Annotated[Located, AfterValidator(_existing)]
Code = Annotated[str, AfterValidator(iso_code)]


class SettingsTable(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_min_length=1)


class SourceSettings(SettingsTable):
    wiktionary: Annotated[list[Existing], _ONE_OR_MORE] = []
    treebank: Annotated[list[Existing], _ONE_OR_MORE] = []
    reference: Annotated[list[Existing], _ONE_OR_MORE] = []
    hunspell: Annotated[Located, AfterValidator(_dictionary)] | None = None

    @property
    def sources(self) -> SourcePaths:
        lists = (tuple(self.wiktionary), tuple(self.treebank), tuple(self.reference))
        return SourcePaths(*lists, self.hunspell)


class ScheduledRelease(ReleaseSettings):
    out: Located
    upstream: dict[str, Existing] = {}  # noqa: RUF012


class Settings(SourceSettings):
    version: StrictInt = FORMAT_VERSION
    datasets: Annotated[list[str], _ONE_OR_MORE, Field(min_length=1)]
    exclude: Annotated[list[str], _ONE_OR_MORE] = []
    lang: Code | None = None
    decisions: Existing | None = None
    apply: Apply = "safe"
    out: Located = Field(default=Path("out"), validate_default=True)
    languages: dict[Code, SourceSettings] = {}

    dumps: Annotated[list[Literal["zim", "xml", "kaikki"]], _ONE_OR_MORE] = []
    sample: Annotated[StrictInt, Field(ge=0)] | None = None
    offline: StrictBool = False
    prune: StrictBool = False
    services: dict[str, Any] = {}

    cron: str | None = None
    timezone: str = "UTC"
    fail_on_new: StrictBool = False
    webhook: str | None = Field(default=None, repr=False, validate_default=True)
    workers: Annotated[StrictInt, Field(ge=1, le=256)] = 1
    scheduler: str | None = None
    release: ScheduledRelease | None = None

    _base: Path = PrivateAttr()

    @field_validator("version")
    @classmethod
    def _readable(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            raise ValueError("the file is for a newer morphaudit; upgrade to use it")
        return version

    @field_validator("datasets")
    @classmethod
    def _findable(cls, datasets: list[str], info: ValidationInfo) -> list[str]:
        try:
            for text in datasets:
                path_or_language(text, (info.context or {})["base"])
        except InputError as error:
            raise ValueError(str(error)) from None
        return datasets

    @field_validator("lang")
    @classmethod
    def _for_paths(cls, lang: str, info: ValidationInfo) -> str:
        base = (info.context or {})["base"]
        if not all(
            isinstance(path_or_language(t, base), Path) for t in info.data.get("datasets", ())
        ):
            raise ValueError("is for paths; a language code in `datasets` names its own language")
        return lang

    @field_validator("languages", mode="before")
    @classmethod
    def _tables(cls, languages: object) -> object:
        if not isinstance(languages, dict):
            raise ValueError("holds each language's own sources; list what to audit in `datasets`")
        return languages

    @field_validator("out")
    @classmethod
    def _folder(cls, out: Path) -> Path:
        if out.is_file():
            raise ValueError(f"{out} is a file, not a folder")
        return out

    @field_validator("services")
    @classmethod
    def _known_services(cls, given: dict[str, Any]) -> dict[str, Any]:
        known = [field.name for field in fields(Services) if field.name != "offline"]
        for key in given.keys() - known:
            raise ValueError(f"{key} {_unknown(key, known)}")
        try:
            load_services(**given)
        except InputError as error:
            raise ValueError(str(error).removeprefix("services.")) from None
        return given

    @field_validator("cron")
    @classmethod
    def _cron(cls, cron: str, info: ValidationInfo) -> str:
        if not (info.context or {})["is_cron"](cron):
            raise ValueError(f'{cron!r} is not a cron schedule, such as "0 3 * * 1"')
        return cron

    @field_validator("timezone")
    @classmethod
    def _timezone(cls, name: str) -> str:
        if name not in available_timezones():
            raise ValueError(f'{name!r} is not a time zone, such as "Europe/Bucharest"')
        return name

    @field_validator("webhook")
    @classmethod
    def _webhook(cls, url: str | None) -> str | None:
        url = url or os.environ.get("MORPHAUDIT_WEBHOOK") or None
        if url and not is_web_address(url):
            raise ValueError("it, or MORPHAUDIT_WEBHOOK, should start with https:// or http://")
        return url

    @field_validator("scheduler")
    @classmethod
    def _scheduler(cls, address: str, info: ValidationInfo) -> str:
        if not re.fullmatch(r"(tcp|tls)://\S+:\d+", address):
            raise ValueError('should be a Dask address, such as "tcp://127.0.0.1:8786"')
        if info.data.get("workers", 1) > 1:
            raise ValueError("brings its own workers, so leave out `workers`")
        return address

    @model_validator(mode="after")
    def _remember_base(self, info: ValidationInfo) -> "Settings":
        self._base = (info.context or {})["base"]
        return self

    @property
    def request(self) -> AuditRequest:
        return AuditRequest(
            self.datasets,
            self.out,
            self.lang,
            self.sources,
            self.decisions,
            self.apply,
            self.sample,
            load_services(**self.services, offline=self.offline),
            {lang: own.sources for lang, own in self.languages.items()},
            self._base,
            self.exclude,
            keep="decisions",  # the settings say all else, so that a source can be taken out
        )


_TABLES: dict[str, type[BaseModel]] = {"languages": SourceSettings, "release": ScheduledRelease}


def read_settings(path: Path, is_cron: Callable[[str], bool]) -> Settings:
    """Relative paths in the file start from its folder."""
    if re.search("[\ud800-\udfff]", str(path.absolute())):
        raise InputError(f"{path.absolute()}: Prefect takes only paths that are text; rename it")
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise InputError(f"{path}: its brackets are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}{_quoted_key(path, error)}") from None
    try:
        context = {"base": path.absolute().parent, "is_cron": is_cron}
        return Settings.model_validate(values, context=context)
    except ValidationError as errors:
        mistakes = (
            _describe(error["loc"], error["type"], error["msg"]) for error in errors.errors()
        )
        raise InputError("\n".join(f"{path}: {mistake}" for mistake in mistakes)) from None


def _quoted_key(path: Path, error: tomllib.TOMLDecodeError) -> str:
    """The key on the faulty line. The value is left out, since it may be a secret."""
    number = re.search(r"at line (\d+)", str(error))
    line = path.read_text("utf-8-sig").split("\n")[int(number[1]) - 1] if number else ""
    key = re.match(r"\s*([\w.-]+)\s*[=:]", line)
    return f", in `{key[1]}`" if key else ""


def _describe(place: tuple[int | str, ...], kind: str, message: str) -> str:
    keys = [part for part in place if isinstance(part, str) and part != "[key]"]
    if kind == "extra_forbidden":
        table = _TABLES.get(keys[0], Settings) if len(keys) > 1 else Settings
        return f"{'.'.join(keys)}: {_unknown(keys[-1], list(table.model_fields))}"
    words = _PLAIN_WORDS.get(kind) or re.sub("^(Value error,|Input|List|String) ", "", message)
    return f"{'.'.join(keys)}: {words}"


def _unknown(key: str, known: list[str]) -> str:
    if key in Settings.model_fields:
        return "belongs at the top of the file, above the first [table]"
    close = difflib.get_close_matches(key.lower(), known, 1, 0.55)
    return "is not a setting; " + (
        f"did you mean {close[0]}?" if close else f"use {', '.join(known)}"
    )
