"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Files = Annotated[list[str], Argument(metavar="FILE...", help="Files, folders or links to posts.")]
Data = Annotated[
    list[str], Argument(metavar="DATA...", help="Labelled files, or corpora's names or folders.")
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="FIELD=NAME",
        help="A table's column, such as text=Comment, or @FILE for a saved mapping.",
    ),
]
Encoding = Annotated[str, Option(help="The files' text encoding.")]
DateOrder = Annotated[
    Literal["dmy", "mdy"] | None, Option(help="Whether 01/02/2026 has its day or its month first.")
]
Models = Annotated[
    list[str] | None,
    Option(
        "--model",
        metavar="NAME|DIR|HUB_ID",
        help="A model to use; repeat for several. Default: every default that reads the case.",
    ),
]
NliModel = Annotated[
    str | None, Option(metavar="HUB_ID|DIR", help="Another inference model for nli.")
]
Reader = Annotated[
    str | None,
    Option(
        metavar="URL",
        help="Send each claim and passage to the language model at this OpenAI-compatible address.",
    ),
]
ReaderModel = Annotated[str | None, Option(metavar="NAME", help="That model's name on the server.")]
Device = Annotated[str, Option(help="auto, cpu, cuda, cuda:N or mps.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what is already there.")]
Labels = Annotated[
    Path | None, Option(help="A table of labels and events, joined to cases by id or link.")
]
RecipeFile = Annotated[
    Path | None, Option("--recipe", help="A TOML file of changes to the default recipe.")
]
Epochs = Annotated[int | None, Option(min=1, help="The most epochs to train for.")]
Seed = Annotated[int | None, Option(min=0, help="Seeds the splits and the training.")]
EncoderName = Annotated[
    str | None, Option("--encoder", metavar="HUB_ID|DIR", help="Another sentence encoder.")
]
DataDir = Annotated[
    Path | None, Option(help="Where corpora are kept. Default: RUMORCORE_DATA, or else ./data.")
]
LibraryPath = Annotated[
    Path | None,
    Option(
        "--library",
        metavar="PATH",
        help="The library of past checks. Default: RUMORCORE_LIBRARY, or one in your data folder.",
    ),
]
