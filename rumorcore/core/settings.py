"""Every setting of the program. Nothing else reads the environment."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import BeforeValidator, Field, PositiveFloat, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from rumorcore.core.errors import InputError

PREFIX = "RUMORCORE_"


def _split_at_commas(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return [name.strip() for name in value.split(",") if name.strip()]


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split_at_commas)]


class Settings(BaseSettings):
    """Each field is read from the variable of its name, such as RUMORCORE_DESK for `desk`."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        frozen=True,
        str_strip_whitespace=True,
        use_attribute_docstrings=True,
    )

    desk: Path | None = None
    """The file that keeps cases. By default, `desk.sqlite` in your data folder."""
    no_desk: bool = False
    """`on` keeps the app's cases only in memory."""
    library: Path | None = None
    """The file that keeps past checks. By default, `library.sqlite` in your data folder."""
    data: Path = Path("data")
    """The folder that holds the training corpora."""
    cache: Path = Field(default_factory=lambda: user_cache_path("rumorcore"))
    """Where training keeps embeddings and finished folds. By default, your cache folder."""

    models: Names = ()
    """Folders or Hub ids that the app offers beside the defaults, with commas between."""
    nli_model: str | None = None
    """Another inference model for the app to read evidence with."""
    reader: str | None = None
    """An OpenAI-compatible address whose language model the app reads evidence with."""
    reader_model: str | None = None
    """That model's name on the server."""
    reader_key: SecretStr | None = None
    """That server's key, if it needs one."""
    reader_seconds: PositiveFloat = 120
    """How long the language model may take over one passage."""
    readers: Path = Field(default_factory=lambda: user_data_path("rumorcore") / "readers")
    """Where `evaluate` keeps each language model's record. By default, in your data folder."""
    device: str = "auto"
    """Where the app runs its models: `auto`, `cpu`, `cuda`, `cuda:N` or `mps`."""

    token: SecretStr | None = Field(None, min_length=16)
    """The app's sign-in token, of 16 characters or more. Setting it makes everyone sign in."""
    users: Names = ()
    """Who may sign in through OpenID Connect: emails, `@domain`s or subjects, with commas."""

    fetch: bool = True
    """`off` stops links, outside sources, `download` and `publish`. Models still download."""
    sources: Names = ()
    """The outside sources that may be asked, with commas. By default `all`, but `bluesky` in a
    shared app."""
    contact: str = ""
    """An address of yours for the User-Agent. Wikipedia allows far more requests with one."""
    links_via: Literal["proxy", "direct"] | None = None
    """Where a proxy is set, how links are opened: `proxy` or `direct`. By default they are not."""
    searxng: str | None = None
    """The address of a SearXNG server, for web search."""
    brave_key: SecretStr | None = None
    """A key for Brave's Search API, for web search."""
    google_key: SecretStr | None = None
    """A key for Google's Fact Check Tools API."""
    bluesky_api: str = "https://public.api.bsky.app"
    """Another address for Bluesky."""
    wikipedia_api: str = "https://{language}.wikipedia.org/w/api.php"
    """Another address for Wikipedia. It ends in `api.php`, and may hold `{language}`."""
    google_api: str = "https://factchecktools.googleapis.com"
    """Another address for Google's Fact Check Tools."""
    brave_api: str = "https://api.search.brave.com"
    """Another address for Brave."""
    wayback_api: str = "https://archive.org"
    """Another address for the Wayback Machine."""
    datacommons_feed: str = (
        "https://storage.googleapis.com/datacommons-feeds/claimreview/latest/data.json"
    )
    """Another address for the Data Commons feed."""

    @property
    def desk_path(self) -> Path | None:
        """The desk's file, or None where there is to be none."""
        return None if self.no_desk else (self.desk or default_desk()).expanduser().absolute()


def default_desk() -> Path:
    return user_data_path("rumorcore") / "desk.sqlite"


def export_settings(**flags: Any) -> Settings:
    """As `load_settings`, and leaves the keywords in the environment for the app to read."""
    for name, value in flags.items():
        if value is not None:
            text = ",".join(value) if isinstance(value, list) else str(value)
            os.environ[PREFIX + name.upper()] = text
    return load_settings()


def load_settings(**flags: Any) -> Settings:
    """Read the environment. A keyword that is not None takes the place of its variable."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{PREFIX}{str(first['loc'][0]).upper()}: {first['msg']}.") from None
