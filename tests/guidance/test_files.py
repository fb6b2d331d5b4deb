"""The centres' layouts and the tidy table."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.guidance import day_label, guidance_of
from dasarian.core.series import Site
from dasarian.reading import File, Limits
from dasarian.reading.centres import read_guidance


def read(given, latitude=1.0, longitude=-3.0, **more):
    """Each row's mean, by its stream's source, variable and kind and then its three days."""
    found, _ = read_guidance([given], [Site("a", latitude, longitude)], **more)
    return {
        (stream.source, stream.variable, stream.kind, *map(day_label, days)): round(float(numbers[0]), 3)
        for stream, issues in guidance_of(found).items()
        for days, numbers in zip(issues.days, issues.numbers, strict=True)
    }


@pytest.mark.parametrize(
    ("file", "place", "row", "value"),
    [
        ("nmme-cfsv2.nc", (17.5, 78.5), "nmme-cfsv2 rain members 1982-09-01 1982-10-01 1982-12-31", 0.634 * 92),
        ("ecmwf-s2s.nc", (-6, 106.5), "ecmwf-s2s rain members 2014-10-31 2014-10-31 2014-11-06", 3.8),
        ("ecmwf-s2s.nc", (-6, 106.5), "ecmwf-s2s rain members 2014-10-31 2014-11-21 2014-11-27", 36.8),
        ("c3s-seas5.nc", (9, -75), "ecmf-5 temperature members 2015-01-01 2015-01-01 2015-01-31", 27.21),
        ("cpt-seas5.tsv", (55, 270), "cpt-seas5 rain members 1981-05-01 1981-06-01 1981-09-30", 343.3),
    ],
)
def test_the_centres_own_files(shared, file, place, row, value):
    assert read(shared / "data" / "forecasts" / file, *place)[tuple(row.split())] == pytest.approx(value, abs=0.06)


def grid(name, units, values, **axes):
    """`values` lie along the last of `axes`, and are ten times as large outside the site's cell."""
    cells = xr.DataArray([[10, 10], [1, 10]], {"lat": [3.0, 1.0], "lon": [357.0, 359.0]})
    lead = list(axes)[-1]
    dataset = xr.Dataset({name: xr.DataArray(values, dims=lead) * cells}, axes)
    dataset[name] = dataset[name].broadcast_like(dataset).assign_attrs(units=units)
    return dataset


def axis(name, values, units, **attrs):
    return {name: (name, values, {"units": units, **attrs})}


IRI = axis("S", [791.0], "months since 1960-01-01", calendar="360") | axis("L", [0.5, 2.5], "months", pointwidth=1.0)
TODAY = {"time": np.datetime64("2026-10-13", "ns")}


@pytest.mark.parametrize(
    ("dataset", "rows"),
    [
        (
            grid("prec", "mm/day", [2, 3], **IRI),
            {"2025-12-01 2025-12-01 2025-12-31": 62, "2025-12-01 2026-02-01 2026-02-28": 84},
        ),
        (
            grid("tprate", "m s**-1", [1e-7], **TODAY, **axis("forecastMonth", [2], "1")),
            {"2026-10-13 2026-11-01 2026-11-30": 259.2},
        ),
        (
            grid("tp", "m", [0.001, 0.004, 0.005, 0.01], **TODAY, **axis("step", [12, 24, 36, 48], "hours")),
            {"2026-10-13 2026-10-13 2026-10-13": 4, "2026-10-13 2026-10-14 2026-10-14": 6},
        ),
        (
            grid("tp", "mm", [30, 5], **axis("step", [168, 336], "hours since 2026-10-13")),
            {"2026-10-13 2026-10-13 2026-10-19": 30, "2026-10-13 2026-10-20 2026-10-26": 5},
        ),
        (
            grid("t2m", "K", [0, 300.15, 302.15], **TODAY, **axis("step", [0, 12, 24], "hours")),
            {"2026-10-13 2026-10-13 2026-10-13": 28},
        ),
    ],
)
def test_grids(dataset, rows, tmp_path):
    dataset.to_netcdf(tmp_path / "model_hcst_2026.nc")
    for given, source in ((tmp_path, "model"), (f"mine={tmp_path}/model_hcst_2026.nc", "mine"), (dataset, "xarray")):
        assert {(key[0], " ".join(key[3:])): value for key, value in read(given).items()} == {
            (source, days): value for days, value in rows.items()
        }


def test_a_grid_that_holds_no_site_says_where_it_lies():
    with pytest.raises(InputError, match="from latitude 1 to 3"):
        read(grid("prec", "mm/day", [2, 3], **IRI), latitude=-0.1)


CPT = "xmlns:cpt=x\ncpt:ncats=3\ncpt:field=prcp, cpt:C=1, cpt:clim_prob=0.3333, cpt:S=2026-11-01T00:00, "
CPT += "cpt:T=2026-12/2027-02, cpt:nrow=1, cpt:ncol=2, cpt:row=Y, cpt:col=X, cpt:units=%, cpt:missing=-1\n"
CPT += "\t-3\t-2\n1\t50\t-1\ncpt:C=2\n\t-3\t-2\n1\t30\t-1\ncpt:C=3\n\t-3\t-2\n1\t20\t-1\n"


def test_cpts_terciles():
    for text in (CPT, CPT.replace("2027-02", "02").replace("\n", "\r\n")):
        assert read(File("iri.tsv", text.encode())) == {
            ("iri", "rain", "terciles", "2026-11-01", "2026-12-01", "2027-02-28"): 0.5
        }
    with pytest.raises(InputError, match="cut short"):
        read(File("iri.tsv", CPT[:-6].encode()))


TABLE = """source,issued,site,variable,start,end,member,value
ecmwf,2026-10-13,a,rain,2026-10-13,2026-10-19,0,10.5
ecmwf,2026-10-13,a,rain,2026-10-13,2026-10-19,1,20.5
ecmwf,2026-10-13,a,rain,2026-10-13,2026-10-19,2,-999
iri,2026-10-15,a,rain,2026-11-01,2027-01-31,above,20
iri,2026-10-15,a,rain,2026-11-01,2027-01-31,below,50
iri,2026-10-15,a,rain,2026-11-01,2027-01-31,normal,30
iri,2026-10-15,a,temperature,2026-11-01,2027-01-31,anomaly,0.4
cpc,2026-10-01,ocean,nino34,2026-11-01,2026-11-30,1,1.2
"""
ROWS = {
    ("ecmwf", "rain", "members", "2026-10-13", "2026-10-13", "2026-10-19"): 15.5,
    ("iri", "rain", "terciles", "2026-10-15", "2026-11-01", "2027-01-31"): 0.5,
    ("iri", "temperature", "anomaly", "2026-10-15", "2026-11-01", "2027-01-31"): 0.4,
    ("cpc", "nino34", "members", "2026-10-01", "2026-11-01", "2026-11-30"): 1.2,
}


def test_a_table_reads_the_same_however_it_was_saved():
    frame, workbook = pd.read_csv(io.StringIO(TABLE), parse_dates=["issued", "start", "end"]), io.BytesIO()
    frame.to_excel(workbook, index=False)
    local = frame.rename(columns=str.title).to_csv(sep=";", decimal=",", date_format="%d/%m/%Y", index=False)
    saved = [TABLE.encode(), gzip.compress(TABLE.encode()), local.encode("utf-16"), workbook.getvalue()]
    for given in (frame, frame.set_index(["source", "site"]), *(File("table", each) for each in saved)):
        assert read(given) == ROWS


def test_a_table_may_give_units_and_months_and_leave_out_the_rest():
    text = "issued,variable,start,end,value,unit\n2026-01,rain,2026-02,2026-03,2,mm/day\n"
    assert read(File("cfs.csv", text.encode())) == {
        ("cfs", "rain", "members", "2026-01-01", "2026-02-01", "2026-03-31"): 118
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TABLE.replace("20.5", "2o.5"), "row 3: '2o.5' cannot be read in the column value"),
        (TABLE.replace("2026-11-30", "2026-11-31"), "row 9: '2026-11-31' cannot be read in the column end"),
        (TABLE.replace("20.5", "20,5"), "row 3.*more cells"),
        (TABLE.replace("normal", "below"), "one row each"),
        (TABLE.replace("cpc,2026", "cpc,2027"), "row 9: A forecast issued on 2027-10-01"),
        (TABLE.replace("temperature", "warmth"), "row 8.*'warmth'"),
        ("date,rain\n2026-01-01,3\n", "lacks the columns issued"),
        (TABLE.partition("\n")[0], "no forecast values"),
        ("GRIB....", "NetCDF"),
    ],
)
def test_a_bad_file_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(File("table.csv", text.encode()))


def test_a_packed_file_is_refused_once_it_passes_the_limit():
    with pytest.raises(TooLargeError):
        read(File("table.gz", gzip.compress(TABLE.encode())), limits=Limits(unpacked_size=100))
