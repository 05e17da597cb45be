"""A verdict and its tree in a notebook."""

from dataclasses import dataclass
from html import escape

from rumorcore.core import Cascade, Case, Prediction
from rumorcore.exports.viz.folding import fold
from rumorcore.exports.viz.networks import reply_tree
from rumorcore.exports.viz.page import render_page


@dataclass(frozen=True, repr=False)
class Shown:
    page: str
    height: int

    def _repr_html_(self) -> str:
        return (
            f'<iframe sandbox="allow-scripts" title="rumorcore" srcdoc="{escape(self.page)}" '
            f'style="width: 100%; height: {self.height}px; border: 0"></iframe>'
        )


def show(case: Case, prediction: Prediction) -> Shown | None:
    """Display the chart and the tree. Outside a notebook, return what would be displayed.

    Args:
        case: A cascade or a claim.
        prediction: Its prediction.
    """
    from IPython.core.getipython import get_ipython
    from IPython.display import display

    tree, stances = None, prediction.stances or {}
    if isinstance(case, Cascade):
        tree = reply_tree(case, fold(case, stances), stances)
    page = render_page("notebook.html.jinja", tree, case=case, prediction=prediction)
    shown = Shown(page, 860 if tree else 520)
    if get_ipython() is None:
        return shown
    display(shown)
    return None
