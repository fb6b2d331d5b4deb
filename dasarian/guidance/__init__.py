"""Takes from weather centres' forecasts what they add to `outlook`, and no more.

`targets` puts rows on the forecast's periods. `hindcasts` sets them beside outlook's own past forecasts and what came,
and `weights` learns from that. `hints` turns the latest issues into pushes, which `plume` gives to the ocean indices
and `steering` to a site. `backtest` scores the whole.
"""
