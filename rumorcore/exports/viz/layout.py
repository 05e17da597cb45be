"""Where the nodes of a tree go. Node 0 is the root, and each parent precedes its children.

Positions are pixels in a frame of `WIDTH` by `HEIGHT` around the origin. The page stretches them
to the frame that it has.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

WIDTH, HEIGHT = 820, 540
_CHAIN_SHARE = 0.6
_FEW_FURTHER_EDGES = 0.2
_GOLDEN = (math.sqrt(5) - 1) / 2
_SPREADING_STEPS = 40

Position = tuple[int, int]


def spacing(count: int) -> float:
    """The distance that so many nodes can keep from each other."""
    return min(56.0, 0.62 * math.sqrt(WIDTH * HEIGHT / max(count, 1)))


def tree_layout(parents: Sequence[int]) -> list[Position]:
    """A tree that is mostly one chain runs in rows. Any other spreads around its root."""
    return list(_layout(tuple(parents)))


def graph_layout(parents: Sequence[int], edges: Iterable[tuple[int, int]]) -> list[Position]:
    """Lays out the spanning tree, then lets the other edges pull their ends together."""
    in_tree = {(parent, node) for node, parent in enumerate(parents) if node}
    further = {(min(edge), max(edge)) for edge in edges} - in_tree
    off_root = {edge for edge in further if 0 not in edge}
    if len(off_root) <= _FEW_FURTHER_EDGES * len(parents):
        return tree_layout(parents)
    return list(_stress_layout(tuple(parents), frozenset(in_tree | further)))


def hub_layout(hubs: int, ties: Sequence[Sequence[int]]) -> list[Position]:
    """Hubs go in a ring. A node goes around its one hub, or between its several."""
    angles = 2 * math.pi * np.arange(hubs) / hubs + math.pi
    ring = np.stack([np.cos(angles), np.sin(angles)], axis=1) * (hubs > 1)
    places = list(ring * (WIDTH * 0.4, HEIGHT * 0.36))
    for hub_list, at in zip(ties, _counts_so_far(ties), strict=True):
        if len(hub_list) > 1:
            middle, reach = 0.75 * np.mean([places[hub] for hub in hub_list], axis=0), 12 * at**0.5
        else:
            middle, reach = places[hub_list[0]], 26 * math.sqrt(at + 4)
        angle = 2 * math.pi * _GOLDEN * at
        places.append(middle + reach * np.array([math.cos(angle), math.sin(angle)]))
    return list(_spread(np.array(places), list(range(hubs))))


def _counts_so_far(ties: Sequence[Sequence[int]]) -> Iterator[int]:
    seen: Counter[tuple[int, ...]] = Counter()
    for own in map(tuple, ties):
        yield seen[own]
        seen[own] += 1


@lru_cache(maxsize=32)
def _stress_layout(
    parents: tuple[int, ...], edges: frozenset[tuple[int, int]]
) -> tuple[Position, ...]:
    import networkx

    start = dict(enumerate(np.array(_layout(parents)) / HEIGHT))
    found = networkx.kamada_kawai_layout(networkx.Graph(sorted(edges)), pos=start)
    places = np.array([found[node] for node in range(len(parents))])
    places = places @ np.linalg.svd(places)[2].T  # the longer side lies across
    places *= (WIDTH, HEIGHT) / np.maximum(np.ptp(places, axis=0), 0.5)
    return _spread(places, [])


@lru_cache(maxsize=32)
def _layout(parents: tuple[int, ...]) -> tuple[Position, ...]:
    tree = _Tree(parents)
    chain = tree.longest_path()
    if len(chain) >= _CHAIN_SHARE * len(parents) and len(tree.children[0]) < 3:
        places, fixed = _in_rows(tree, chain), chain
    else:
        places, fixed = _around_root(tree), [0]
    return _spread(places, fixed)


class _Tree:
    def __init__(self, parents: Sequence[int]) -> None:
        self.parents = parents
        self.children: list[list[int]] = [[] for _ in parents]
        self.sizes = [1] * len(parents)
        self.heights = [0] * len(parents)
        for node, parent in enumerate(parents[1:], 1):
            self.children[parent].append(node)
        for node in range(len(parents) - 1, 0, -1):
            parent = parents[node]
            self.sizes[parent] += self.sizes[node]
            self.heights[parent] = max(self.heights[parent], self.heights[node] + 1)

    def longest_path(self) -> list[int]:
        path = [0]
        while below := self.children[path[-1]]:
            path.append(max(below, key=self.heights.__getitem__))
        return path


def _in_rows(tree: _Tree, chain: list[int]) -> np.ndarray:
    """The chain winds from the top left, and its side branches hang under it."""
    rows = max(1, round(math.sqrt(len(chain) * HEIGHT / WIDTH / 1.5)))
    gap = HEIGHT / max(rows, 3)
    straight, bend = WIDTH - gap, math.pi * gap / 2
    step = (rows * straight + (rows - 1) * bend) / max(len(chain) - 1, 1)
    places = np.zeros((len(tree.parents), 2))
    for at, node in enumerate(chain):
        row, along = divmod(at * step, straight + bend)
        turned = max(along - straight, 0) / bend * math.pi
        x = min(along, straight) - straight / 2 + gap / 2 * math.sin(turned)
        y = gap * (row - (rows - 1) / 2 + (1 - math.cos(turned)) / 2)
        places[node] = (-x if row % 2 else x, y)

    on_chain = set(chain)
    reach = min(gap * 0.45, step)
    for parent, children in enumerate(tree.children):
        side = [child for child in children if child not in on_chain]
        for at, child in enumerate(side):
            if parent in on_chain:
                angle = math.pi * (at + 0.7) / (len(side) + 1)
            else:
                angle = (at - (len(side) - 1) / 2) * 0.6
            places[child] = places[parent] + reach * np.array([math.cos(angle), math.sin(angle)])
    return places


def _around_root(tree: _Tree) -> np.ndarray:
    """Each branch has a wedge to itself, as wide as its size asks, clockwise in order."""
    count = len(tree.parents)
    room = spacing(count) / math.sqrt(WIDTH * HEIGHT / 4)  # as a share of the radius
    radius, phase = [0.0] * count, [0.0] * count
    start, width = [-math.pi] * count, [2 * math.pi] * count
    places = np.zeros((count, 2))
    for parent, children in enumerate(tree.children):
        shares = np.array([tree.sizes[child] ** 0.8 for child in children])
        edge = start[parent]
        for at, child in enumerate(children):
            start[child] = edge
            width[child] = min(width[parent] * shares[at] / shares.sum(), 2.4)
            edge += width[parent] * shares[at] / shares.sum()
            start[child] = (start[child] + edge - width[child]) / 2

            left = 1 - radius[parent]
            if parent == 0:
                step = max(0.34, 0.86 - 0.22 * tree.heights[child])
            else:
                step = min(left / (tree.heights[child] + 1), 0.26)
            if not tree.children[child] and width[child] * (radius[parent] + step) < 0.7 * room:
                # Crowded leaves take turns at being near and far.
                step = left * (0.5 + 0.5 * (at * _GOLDEN % 1))
            radius[child] = radius[parent] + step

            # A branch too deep for its wedge's length winds from side to side.
            arc = width[child] * radius[child]
            sideways = math.sqrt(max(room**2 - step**2, 0)) if tree.children[child] else 0
            phase[child] = phase[parent] + min(2.6 * sideways / arc, 1.2)
            winds = 0.36 * math.sin(phase[child]) if len(children) < 3 else 0
            angle = start[child] + width[child] * (0.5 + winds)
            places[child] = radius[child] * math.cos(angle), radius[child] * math.sin(angle)
    return places * (WIDTH / 2, HEIGHT / 2)


def _spread(places: np.ndarray, fixed: list[int]) -> tuple[Position, ...]:
    """Pushes apart the nodes that are too close."""
    from scipy.spatial import KDTree

    least = spacing(len(places)) * 0.8
    places = places + np.sin(np.arange(places.size)).reshape(-1, 2) * 0.01  # no two alike
    for _ in range(_SPREADING_STEPS):
        first, second = KDTree(places).query_pairs(least, output_type="ndarray").T
        apart = places[first] - places[second]
        distance = np.linalg.norm(apart, axis=1, keepdims=True)
        push = 0.3 * apart * (least - distance) / distance
        moves = np.zeros_like(places)
        np.add.at(moves, first, push)
        np.add.at(moves, second, -push)
        moves[fixed] = 0
        places += moves
    return tuple((round(x), round(y)) for x, y in places.tolist())
