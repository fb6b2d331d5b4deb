"""A forecast answer as tables for people."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from dasarian.cli.printing import figure, percent, print_table, printable


def print_heading(answer: Mapping[str, Any]) -> None:
    """The model, family, start and index dates that any forecasting answer gives."""
    source = f"{answer['model']} version {answer['version']}" if answer["model"] else "the given history"
    print(f"{answer['family']} from {source}{' (synthetic data)' * answer['synthetic']}, starting {answer['start']}")
    if answer["indices"]:
        print("Ocean indices: " + ", ".join(f"{name} to {month[:7]}" for name, month in answer["indices"].items()))


def age_of(last_observation: str | None) -> str:
    if last_observation is None:
        return "Nothing was observed before the start."
    days = max((datetime.now() - datetime.fromisoformat(last_observation)).days, 0)
    age = f"{days / 365.25:.1f} years" if days > 730 else f"{days} day{'s' * (days != 1)}"
    return f"The last observed period began on {last_observation}, {age} ago."


def print_forecast(answer: Mapping[str, Any]) -> None:
    print_heading(answer)
    for entry in answer["forecasts"]:
        print(f"\n{printable(entry['site'])}: {entry['variable']} ({entry['unit']})")
        print(age_of(entry["last_observation"]))
        print(entry["skill"]["summary"] if entry["skill"] else "Its skill has not been measured.")
        levels = [f"{100 * float(level):g} %" for level in entry["quantiles"]]
        columns = zip(entry["dates"], entry["mean"], *entry["quantiles"].values(), strict=True)
        print_table(["period", "mean", *levels], ([date, *(figure(n, 1) for n in row)] for date, *row in columns))
        if totals := entry["totals"]:
            amounts: list[Any] = next((total["exceedance"] for total in totals if total["exceedance"]), [])
            header = [f"{totals[0]['statistic']} over", "mean", *levels, "below", "normal", "above"]
            header += [f"> {each['amount']:g}" for each in amounts]
            print()
            print_table(header, (_total_row(total, len(header)) for total in totals))


def _total_row(total: Mapping[str, Any], width: int) -> list[str]:
    name = f"year from {total['name']}" if total["kind"] == "year" else total["name"]
    if total["mean"] is None:
        return [name, *["-"] * (width - 1)]
    chances = [(total["terciles"] or {}).get(part) for part in ("below", "normal", "above")]
    chances += [each["probability"] for each in total["exceedance"]]
    return [name, *(figure(n, 1) for n in (total["mean"], *total["quantiles"].values())), *map(percent, chances)]
