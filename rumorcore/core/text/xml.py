"""Users' text in GraphML, which like all XML cannot hold some characters."""

import io
import re
from typing import Any

import networkx

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_safe(value: Any) -> Any:
    return _NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value


def xml_attributes(**values: Any) -> dict[str, Any]:
    return {name: xml_safe(value) for name, value in values.items() if value is not None}


def graphml_text(graph: networkx.Graph) -> str:
    file = io.BytesIO()
    networkx.write_graphml_xml(graph, file)
    return file.getvalue().decode()
