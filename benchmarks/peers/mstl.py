"""statsforecast's MSTL with default settings: timed jobs and a FastAPI app, for the peers' environment."""

import os
import sys
import time

import numpy as np
import pandas as pd
from fastapi import FastAPI
from pydantic import BaseModel
from statsforecast import StatsForecast
from statsforecast.models import MSTL

# One row a series, written by the benchmark.
HISTORIES = np.load(os.environ["HISTORIES"])


def fit_and_forecast(values):
    return MSTL(season_length=36).forecast(values, 36, level=[80])


def seconds_a_forecast():
    fit_and_forecast(HISTORIES[0])
    began = time.process_time()
    for values in HISTORIES:
        fit_and_forecast(values)
    return (time.process_time() - began) / len(HISTORIES)


def seconds_to_backtest(origins, stride):
    count, length = HISTORIES.shape
    table = pd.DataFrame(
        {
            "unique_id": np.repeat(np.arange(count), length),
            "ds": np.tile(np.arange(length), count),
            "y": HISTORIES.ravel(),
        }
    )
    began = time.perf_counter()
    peer = StatsForecast([MSTL(season_length=36)], freq=1, n_jobs=2)
    peer.cross_validation(h=36, df=table, n_windows=int(origins), step_size=int(stride), level=[80])
    return time.perf_counter() - began


class Series(BaseModel):
    site: str
    variable: str
    start: str
    values: list[float | None]


class Request(BaseModel):
    model: str
    series: list[Series]


app = FastAPI()


@app.post("/forecast")
async def forecast(request: Request):
    result = fit_and_forecast(np.append(HISTORIES[0], request.series[0].values))
    return {name: values.tolist() for name, values in result.items()}


@app.post("/empty")
async def empty(request: Request):
    return {}


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
