"""The tables in a file that can only be a table, such as one of labels."""

import unicodedata
from pathlib import Path

from rumorcore.ingest.sources import Options, Upload, is_zip, open_source, open_zip
from rumorcore.ingest.tables.delimited import delimited_sheet
from rumorcore.ingest.tables.sheet import Sheet
from rumorcore.ingest.tables.workbook import workbook_sheets


def read_sheets(source: Path | Upload, options: Options) -> list[Sheet]:
    """A CSV or TSV file's one table, or a workbook's visible sheets."""
    with open_source(source) as stream:
        if is_zip(stream):
            return workbook_sheets(open_zip(stream), options.columns)[0]
        options = options.for_stream(stream)
        text = unicodedata.normalize("NFC", options.document(options.lines(stream)))
        return [delimited_sheet(text, options.columns)]
