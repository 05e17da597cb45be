from collections.abc import Sequence

import torch
from torch import Tensor, nn


class TreeGRU(nn.Module):
    """The recursive unit of Ma, Gao and Wong (ACL 2018), run a whole depth level at a time.

        r = σ(W_r x + U_r c)        h̃ = tanh(W_h x + U_h (c ⊙ r))
        z = σ(W_z x + U_z c)        h = (1 − z) ⊙ c + z ⊙ h̃

    The context c is the parent's state going down, and the sum of the children's going up.
    Unlike `torch.nn.GRUCell`, it resets before multiplying by U.

    Shapes: x [N, in_channels], parent [N], `levels` the nodes at each depth
    → h and z, each [N, out_channels].
    """

    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__()
        self.out_channels = out_channels
        self.input = nn.Linear(in_channels, 3 * out_channels)
        self.gates = nn.Linear(out_channels, 2 * out_channels, bias=False)
        self.candidate = nn.Linear(out_channels, out_channels, bias=False)

    def cell(self, projected: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        for_gates, for_candidate = projected.split(2 * self.out_channels, dim=1)
        reset, update = (for_gates + self.gates(context)).sigmoid().chunk(2, dim=1)
        candidate = (for_candidate + self.candidate(context * reset)).tanh()
        return context + update * (candidate - context), update

    def top_down(
        self, x: Tensor, parent: Tensor, levels: Sequence[Tensor]
    ) -> tuple[Tensor, Tensor]:
        order, inputs, parents = self._by_level(x, parent, levels)
        steps = [self.cell(inputs[0], self._no_context(inputs[0]))]
        for projected, above in zip(inputs[1:], parents[1:], strict=True):
            steps.append(self.cell(projected, steps[-1][0].index_select(0, above)))
        return self._in_given_order(steps, order)

    def bottom_up(
        self, x: Tensor, parent: Tensor, levels: Sequence[Tensor], mean: bool = False
    ) -> tuple[Tensor, Tensor]:
        """With `mean`, the children's sum is divided by their number."""
        order, inputs, parents = self._by_level(x, parent, levels)
        steps = [self.cell(inputs[-1], self._no_context(inputs[-1]))]
        for projected, above in zip(inputs[-2::-1], parents[:0:-1], strict=True):
            context = self._no_context(projected).index_add(0, above, steps[-1][0])
            if mean:
                context = context / above.bincount(minlength=len(context)).clamp(min=1)[:, None]
            steps.append(self.cell(projected, context))
        return self._in_given_order(steps[::-1], order)

    def _no_context(self, projected: Tensor) -> Tensor:
        return torch.zeros(len(projected), self.out_channels, device=projected.device)

    def _by_level(
        self, x: Tensor, parent: Tensor, levels: Sequence[Tensor]
    ) -> tuple[Tensor, tuple[Tensor, ...], tuple[Tensor, ...]]:
        """Each level's inputs, and its parents' places within the level above."""
        order, sizes = torch.cat(list(levels)), [len(level) for level in levels]
        counts = torch.tensor(sizes, device=x.device)
        place = torch.empty_like(order)
        place[order] = torch.arange(len(order), device=x.device) - (
            counts.cumsum(0) - counts
        ).repeat_interleave(counts)
        inputs = self.input(x.index_select(0, order))
        return order, inputs.split(sizes), place[parent[order]].split(sizes)

    @staticmethod
    def _in_given_order(steps: list[tuple[Tensor, Tensor]], order: Tensor) -> tuple[Tensor, Tensor]:
        back = order.argsort()
        states, updates = zip(*steps, strict=True)
        return torch.cat(states).index_select(0, back), torch.cat(updates).detach()[back]
