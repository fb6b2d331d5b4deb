"""A result whose sites are a grid's cells, laid back on that grid after the CF conventions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.space.grid import Grid
from dasarian.core.space.network import coordinates
from dasarian.jobs.history import History

if TYPE_CHECKING:
    import xarray as xr

WGS84 = {
    "grid_mapping_name": "latitude_longitude",
    "semi_major_axis": 6378137.0,
    "inverse_flattening": 298.257223563,
    "crs_wkt": 'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],'
    'UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]]',
}


@dataclass(frozen=True)
class Cells:
    grid: Grid
    at: Mapping[str, tuple[int, int]]  # each site's row and column

    @classmethod
    def of(cls, history: History) -> "Cells | None":
        """None unless every site is a cell."""
        if (grid := history.grid) is None:
            return None
        if not (found := grid.cells(*coordinates(map(history.observations.site, history.selected)))):
            return None
        rows, columns = (each.tolist() for each in found)
        return cls(grid, dict(zip(history.selected, zip(rows, columns, strict=True), strict=True)))

    def axes(self) -> Iterator[tuple[str, Floats, dict[str, str]]]:
        north, east = self.grid.names
        yield north, self.grid.latitudes, {"standard_name": "latitude", "units": "degrees_north", "axis": "Y"}
        yield east, self.grid.longitudes, {"standard_name": "longitude", "units": "degrees_east", "axis": "X"}

    def write(self, target: Any, values: Mapping[str, Any]) -> None:
        """Some sites' values into a NetCDF variable that ends with the two axes, a row of the grid at a time."""
        for row, group in groupby(sorted(values, key=self.at.__getitem__), lambda name: self.at[name][0]):
            names = list(group)
            columns = np.array([self.at[name][1] for name in names])
            span = slice(columns[0], columns[-1] + 1)
            block = np.ma.filled(target[..., row, span], np.nan)
            block[..., columns - columns[0]] = np.moveaxis(np.array([values[name] for name in names]), 0, -1)
            target[..., row, span] = block

    def laid_out(self, dataset: "xr.Dataset") -> "xr.Dataset":
        """The grid's axes take the place of the dimension `site`."""
        rows, columns = zip(*(self.at[name] for name in dataset["site"].to_numpy().tolist()), strict=True)
        axes = list(self.axes())
        by_site = {name: ("site", axis[list(at)]) for (name, axis, _), at in zip(axes, (rows, columns), strict=True)}
        cells = dataset.drop_vars(["site", "latitude", "longitude"], errors="ignore").assign_coords(by_site)
        grid = cells.set_index(site=list(by_site)).unstack("site").reindex({name: axis for name, axis, _ in axes})
        for name, _, attributes in axes:
            grid[name].attrs, grid[name].encoding = attributes, {"_FillValue": None}
        for variable in grid.data_vars.values():
            variable.attrs["grid_mapping"] = "crs"
        return grid.assign(crs=((), 0, WGS84)).assign_attrs(Conventions="CF-1.8")
