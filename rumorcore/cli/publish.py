from typing import Annotated

from typer import Argument, Option

from rumorcore.cli.console import show
from rumorcore.core.settings import load_settings


def publish(
    folder: Annotated[
        str, Argument(metavar="DIR", help="A checkpoint's folder, a default's name, or 'defaults'.")
    ],
    hub_id: Annotated[
        str, Argument(help="OWNER/NAME. With 'defaults', each goes to OWNER/NAME-MODEL.")
    ],
    public: Annotated[
        bool, Option("--public/--private", help="Whether anyone may see it, vocabulary and all.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show what would go. Needs no token or network.")
    ] = False,
) -> None:
    """Upload a checkpoint and its card to the Hugging Face Hub, in one commit.

    Example: rumorcore publish my-model OWNER/my-model
    """
    from rumorcore.service import models

    if not dry_run:
        for address in models.publish(folder, hub_id, load_settings(), public):
            show(address)
        return
    for target, contents in models.to_publish(folder, hub_id).items():
        show(f"Would upload to {target} ({'public' if public else 'private'}), in one commit:")
        for name, content in contents.items():
            show(f"  {name}  {len(content):,} bytes")
