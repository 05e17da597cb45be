"""A page of HTML that needs nothing outside itself."""

from typing import Any

from rumorcore.exports.viz.markup import templates
from rumorcore.exports.viz.picture import Picture, drawing_script, template_text


def render_page(template: str, tree: Picture | None, **values: Any) -> str:
    return (
        templates()
        .get_template(template)
        .render(
            styles="\n".join(map(template_text, ("parts.css", "picture.css", "page.css"))),
            tree=tree and tree.data(),
            script=drawing_script() + template_text("page.js") if tree else "",
            **values,
        )
    )
