import io
import pickle

import joblib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from dasarian.core.errors import ArtifactError
from dasarian.store import shards

numeric = arrays.arrays(st.sampled_from(["<f8", ">f4", "<i2", "u1", "?"]), arrays.array_shapes(min_dims=0, min_side=0))
plain = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | numeric,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@given(plain)
def test_plain_values_survive_and_joblib_reads_the_same(content):
    data = shards.to_bytes(content)
    np.testing.assert_equal(shards.from_bytes(data), content)
    np.testing.assert_equal(joblib.load(io.BytesIO(data)), content)


def dumped(content):
    buffer = io.BytesIO()
    joblib.dump(content, buffer)
    return buffer.getvalue()


def test_a_doctored_shard_runs_no_code(tmp_path):
    class MakesAFile:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    for data in (pickle.dumps(MakesAFile()), dumped({"weights": np.array([MakesAFile()])})):
        with pytest.raises(ArtifactError, match=r"not a plain value"):
            shards.from_bytes(data)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "data",
    [dumped(np.array([1, "a"], dtype=object)), dumped(np.zeros(2, "i4,O")), dumped(np.ones(99))[:-400], b""],
    ids=["objects", "objects in records", "cut short", "empty"],
)
def test_anything_but_whole_numeric_arrays_is_refused(data):
    with pytest.raises(ArtifactError):
        shards.from_bytes(data)


@pytest.mark.parametrize("content", [{1, 2}, np.array(["text"]), object()])
def test_only_plain_values_are_written(content):
    with pytest.raises(TypeError):
        shards.to_bytes({"fit": content})
