"""Where the nodes of a tree go."""

import math
from collections.abc import Sequence

_SPACING = 30.0
_RING = 85.0
_PLAIN_RINGS = 5
_MOST_STAGGERED = 5


def radial(parents: Sequence[int]) -> list[tuple[int, int]]:
    """Positions for a tree in which node 0 is the root and each parent precedes its children.

    Real threads are wide and shallow, so leaves share the circle equally, and crowded ones are
    staggered. Long chains curl into a spiral.
    """
    count = len(parents)
    leaves, depth = [0] * count, [0] * count
    for at in range(count - 1, 0, -1):
        leaves[parents[at]] += leaves[at] or 1
    for at in range(1, count):
        depth[at] = depth[parents[at]] + 1
    total = max(leaves[0], 1)
    lanes = min(_MOST_STAGGERED, 1 + int(math.sqrt(total) / 4.5))
    first = max(_RING * 1.3, total * _SPACING / (2 * math.pi * lanes))

    radius, twist = [0.0, first], [0.0, 0.0]
    for level in range(2, max(depth) + 1):
        curls = level > _PLAIN_RINGS
        radius.append(radius[-1] + (_RING / 15 if curls else max(_RING, _SPACING * lanes)))
        twist.append(twist[-1] + curls * _RING * 0.7 / radius[-1])

    next_slot = [0] * count
    positions = [(0, 0)]
    for at in range(1, count):
        width = leaves[at] or 1
        slot = next_slot[at] = next_slot[parents[at]]
        next_slot[parents[at]] += width
        angle = 2 * math.pi * (slot + width / 2) / total + twist[depth[at]] - math.pi
        distance = radius[depth[at]] + (0 if leaves[at] else slot % lanes * _SPACING)
        # Wider than tall, as screens are.
        positions.append(
            (round(1.2 * distance * math.cos(angle)), round(distance * math.sin(angle)))
        )
    return positions
