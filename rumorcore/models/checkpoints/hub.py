"""Checkpoints to and from the Hugging Face Hub."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rumorcore.core.errors import CheckpointError, InputError, NetworkError
from rumorcore.core.outputs import cannot_write, is_disk_error
from rumorcore.models.checkpoints.card import model_card
from rumorcore.models.checkpoints.convert import READER_FILES
from rumorcore.models.checkpoints.store import CARD, FILES, load_folder


def download(hub_id: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    with _hub_errors(hub_id, writing=False):
        wanted = [*FILES, *READER_FILES]
        return Path(snapshot_download(hub_id, revision=revision, allow_patterns=wanted))


def files_to_publish(folder: Path, hub_id: str) -> dict[str, bytes]:
    """The checkpoint's own files, once it is seen to load, with a card that names `hub_id`."""
    from huggingface_hub.utils import validate_repo_id

    with _hub_errors(hub_id, writing=True):
        validate_repo_id(hub_id)
    config = load_folder(folder, str(folder)).config
    if Path(config.encoder.name).is_absolute():
        raise CheckpointError(
            f"{folder} uses the encoder in the folder {config.encoder.name}, which no one else "
            "has. Train it with an encoder that is on the Hub."
        )
    names = [name for name in (*FILES, *READER_FILES) if (folder / name).is_file()]
    contents = {name: (folder / name).read_bytes() for name in names if name != CARD}
    card = model_card(config, hub_id)
    if (folder / CARD).exists():  # whoever trained it may have added to the card
        written = (folder / CARD).read_text("utf-8")
        card = written.replace(f'Predictor(["{folder.name}"])', f'Predictor(["{hub_id}"])')
        card = card.replace(f"--model {folder.name}\n", f"--model {hub_id}\n")
    return contents | {CARD: card.encode()}


def publish(folder: Path, hub_id: str, public: bool = False) -> str:
    """Upload a checkpoint and its card in one commit, and return the commit's address."""
    from huggingface_hub import CommitOperationAdd, HfApi, get_token

    contents = files_to_publish(folder, hub_id)
    if not get_token():
        raise InputError(
            "Publishing needs a Hugging Face token with write access. Run `hf auth login`, or "
            "set HF_TOKEN."
        )
    api = HfApi()
    with _hub_errors(hub_id, writing=True):
        is_new = not api.repo_exists(hub_id)
        hub_id = api.create_repo(hub_id, private=not public, exist_ok=True).repo_id
        if not (public or api.model_info(hub_id).private):
            raise InputError(
                f"{hub_id} already exists and is public. Choose another name, or give --public."
            )
        operations = [CommitOperationAdd(name, content) for name, content in contents.items()]
        try:
            commit = api.create_commit(hub_id, operations, commit_message="Publish the checkpoint")
        except BaseException:
            if is_new:
                _delete_if_empty(api, hub_id)
            raise
    return commit.commit_url


def _delete_if_empty(api: Any, hub_id: str) -> None:
    """An upload that failed leaves no empty repository behind."""
    with suppress(Exception):  # the upload's own failure is the one to report
        if {file.rfilename for file in api.model_info(hub_id).siblings} <= {".gitattributes"}:
            api.delete_repo(hub_id)


@contextmanager
def _hub_errors(hub_id: str, writing: bool) -> Iterator[None]:
    from huggingface_hub import constants, errors

    try:
        yield
    except (InputError, CheckpointError):
        raise
    except errors.HFValidationError as error:
        raise InputError(f"'{hub_id}' is not a Hub id. Write it as OWNER/NAME.") from error
    except errors.RevisionNotFoundError as error:
        raise CheckpointError(f"{hub_id} has no such revision. Check what follows @.") from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        if writing and status in (401, 403):
            raise InputError(
                f"The Hub refused the token for {hub_id}. It needs write access to that owner."
            ) from error
        if status in (401, 403, 404):
            raise CheckpointError(
                f"There is no folder {hub_id}, and no such repository was found on the Hub. "
                "Check the name or, for a private one, run `hf auth login`."
            ) from error
        if writing and status in (400, 413, 422):
            cause = error.server_message or f"HTTP {status}"
            raise InputError(f"The Hub refused the upload to {hub_id}: {cause}") from error
        raise NetworkError(f"The Hub answered with HTTP {status}. Try again later.") from error
    except Exception as error:  # the client's connection failures share no base class
        if is_disk_error(error):
            raise cannot_write(constants.HF_HUB_CACHE, error) from error
        if isinstance(error, ValueError) and CARD in str(error):
            raise InputError(f"The Hub refused the model card. {error}") from error
        raise NetworkError(
            f"The Hugging Face Hub could not be reached for {hub_id} ({type(error).__name__}). "
            "Check the network connection."
        ) from error
