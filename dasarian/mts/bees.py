"""The Bees Algorithm over subsets, each an integer with a bit for every parameter."""

import random
from collections.abc import Callable
from itertools import islice

SCOUTS = 20
# The bees sent to each of the best five sites, of which two are elite.
RECRUITS = (10, 10, 5, 5, 5)
ROUNDS = 50


def best_subset(score: Callable[[int], float], parameters: int, *, seed: int = 0) -> int:
    """Each round searches the best sites by flipping one bit, keeps each site's best, and redraws the other scouts."""
    generator = random.Random(seed)
    bits, everything = [1 << position for position in range(parameters)], (1 << parameters) - 1
    flips = iter(generator.choices(bits, k=ROUNDS * sum(RECRUITS)))
    # Starting from all the parameters means that the gain over them is never negative.
    sites = [everything]
    for _ in range(ROUNDS):
        sites += [generator.getrandbits(parameters) or everything for _ in range(SCOUTS - len(sites))]
        # Bees gather on one subset; counting it once leaves the other sites free to look elsewhere.
        ranked = sorted(set(sites), key=score, reverse=True)
        sites = [
            max(site, *map(site.__xor__, islice(flips, bees)), key=score)
            for site, bees in zip(ranked, RECRUITS, strict=False)
        ]
    return max(sites, key=score)
