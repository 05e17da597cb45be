from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rumorcore.cli.console import show
from rumorcore.core.errors import InputError

_ALL_DEFAULTS = "defaults"


def publish(
    folder: Annotated[
        str, Argument(metavar="DIR", help="A checkpoint's folder, a default's name, or 'defaults'.")
    ],
    hub_id: Annotated[
        str, Argument(help="OWNER/NAME. With 'defaults', each goes to OWNER/NAME-MODEL.")
    ],
    private: Annotated[bool, Option("--private", help="Create a private repository.")] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show what would go. Needs no token or network.")
    ] = False,
) -> None:
    """Upload a checkpoint and its card to the Hugging Face Hub, in one commit.

    Example: rumorcore publish my-model OWNER/my-model --private
    """
    from rumorcore.models.checkpoints import hub
    from rumorcore.models.checkpoints.locate import PRETRAINED, default_names

    if folder == _ALL_DEFAULTS:
        targets = {PRETRAINED / name: f"{hub_id}-{name}" for name in default_names()}
    elif folder in default_names():
        targets = {PRETRAINED / folder: hub_id}
    elif Path(folder).is_dir():
        targets = {Path(folder): hub_id}
    else:
        raise InputError(f"There is no folder {folder}. Give the --out of a training run.")
    for source, target in targets.items():
        if not dry_run:
            show(hub.publish(source, target, private))
            continue
        contents = hub.files_to_publish(source, target)
        visibility = " (private)" if private else ""
        show(f"Would upload to {target}{visibility}, in one commit:")
        for name, content in contents.items():
            show(f"  {name}  {len(content):,} bytes")
