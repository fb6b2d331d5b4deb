import pytest

from training import run
from training.work import Task


@pytest.mark.parametrize(
    ("family", "tasks", "jobs", "expected"),
    [
        ("outlook", 5, -1, 1),
        ("outlook", 100, -1, 2),
        ("outlook", 1000, -1, 4),
        ("outlook", 1000, 12, 12),
        ("outlook", 10_000, -1, 16),
        ("svr", 5, -1, -1),
    ],
)
def test_a_large_machine_starts_only_the_processes_that_pay(monkeypatch, family, tasks, jobs, expected):
    monkeypatch.setattr(run, "cpu_count", lambda: 16)
    monkeypatch.setattr(run, "Parallel", lambda n_jobs, **_: lambda _: [n_jobs])
    assert list(run._run_here([Task([family], None, {})] * tasks, jobs)) == [expected]
