from datetime import date
from pathlib import Path

import numpy as np

from dasarian.core import synthetic
from dasarian.core.messages import Message
from dasarian.store.extras import Extra
from dasarian.store.model import open_model
from dasarian.store.versions import Store
from training.run import train


def test_what_a_feature_keeps_comes_back_and_is_loaded_only_when_asked_for(tmp_path):
    panel = synthetic.station(date(2026, 1, 1), years=3)
    site, note = panel.series[0].site, Message("evaluate.zero")
    extra = Extra({"weights": np.arange(3.0)}, {site: [np.ones(2), note], "absent": 1}, summary=[note])
    model = train(panel, Store(tmp_path), "farm", families=["climatology"], extras={"mine": extra})
    assert model.extra("mine")["weights"].tolist() == [0, 1, 2]
    values, said = model.extra("mine", site)
    assert (values.tolist(), said.code, model.manifest["mine"][0].code) == ([1, 1], note.code, note.code)
    assert [model.extra("mine", "absent"), model.extra("other"), model.extra("other", site)] == [None] * 3
    again = open_model(Store(tmp_path).open("farm", 1))
    for file in again.version.folder.glob("extra-*"):
        file.unlink()
    assert again.fit("climatology", panel.keys[0])


def test_format_1_has_none():
    model = open_model(Store(Path(__file__).parent / "format-1").open("station", 1))
    assert model.extra("mine") is model.extra("mine", model.site_names[0]) is None
