"""The seconds that `regular` thinks in one turn on the map, on 20 places and on 200.

python -m tests.benchmarks.campaign_speed
"""

import statistics
import time
from collections import defaultdict

from ai.strategy.wars import wage
from campaigns import rules
from campaigns.theatre.generator import Shape, generate

# Each map, its wars, and the most seconds that a turn should take.
MAPS = ((Shape(5, 4, 4, 10), 4, 0.5), (Shape(20, 10, 12, 10), 1, 5.0))


def main():
    for shape, wars, limit in MAPS:
        seconds, started = [], time.perf_counter()
        for seed in range(wars):
            clocks = [defaultdict(float), defaultdict(float)]
            campaign = generate(rules.get("metsasota"), seed, shape)
            wage(campaign, ("regular", "regular"), seed, thinking=clocks)
            seconds += [turn for clock in clocks for turn in clock.values()]
        print(
            f"{len(campaign.places)} places, {shape.forces} forces a side: median "
            f"{statistics.median(seconds):.3f} s, worst {max(seconds):.3f} s of {len(seconds)} "
            f"turns (limit {limit} s); {time.perf_counter() - started:.0f} s in all"
        )


if __name__ == "__main__":
    main()
