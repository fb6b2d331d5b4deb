"""How the database beside this file was made, from synthetic rain. Later releases must open it, so never remake it."""

import shutil
import tempfile
from pathlib import Path

import dasarian
from tests.routine.gauges import TRAINED_UNTIL, days, rain_between

with tempfile.TemporaryDirectory() as store:
    here, net = Path(__file__).parent, {"model": "net", "artifacts": store}
    dasarian.train(rain_between(None, TRAINED_UNTIL), name="net", families=["outlook"], artifacts=store)
    (here / "issued.json").write_text(dasarian.issue(**net, horizon=3).to_json(), "utf-8")
    january, north = rain_between("2021-01-01", "2021-01-31"), {"name": "north", "latitude": -8}
    dasarian.add(january, **net, source="january.csv", sites=[north])
    dasarian.add(**net, series=[days("north", "2021-01-05", [55.5])], source="a correction")
    dasarian.add(**net, series=[days("east", "2021-01-06", [99])], source="a mistake")
    dasarian.batches(**net, undo=3)
    shutil.copy(Path(store, "_database.sqlite"), here / "database.sqlite")
