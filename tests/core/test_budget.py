import pickle
import sys
import time
from math import inf, nan

import pytest

import regardless as rg
from regardless.core.budget import Budget
from regardless.core.memory import MB, available


@pytest.mark.parametrize("value", [-1, nan, "10", True, [1]])
@pytest.mark.parametrize("name", rg.Limits._fields)
def test_a_bad_limit_is_named(name, value):
    with pytest.raises(rg.BadProblem, match=name):
        rg.Limits(**{name: value})


def test_limits_may_be_any_number():
    limits = pickle.loads(pickle.dumps(rg.Limits(inf, 1e6, 10**400)))
    assert Budget(limits).most_states == 1_000_000
    with pytest.raises(rg.BadProblem, match="Limits"):
        Budget(10)


def test_slow_work_is_stopped_too():
    budget = Budget(rg.Limits(seconds=0.02))
    with pytest.raises(rg.GaveUp, match="time limit") as caught:
        for _ in range(20):
            time.sleep(0.005)
            budget.spend(1)
    assert caught.value.limit == "seconds"


def test_only_new_memory_counts():
    kept = [b"x" * (60 * MB)]
    budget = Budget(rg.Limits(memory_mb=50))
    time.sleep(0.005)
    budget.poll()
    kept.append(b"x" * (60 * MB))
    time.sleep(0.005)
    with pytest.raises(rg.GaveUp, match="memory limit of 50 MB"):
        budget.poll()


@pytest.mark.skipif(sys.platform != "linux", reason="control groups are Linux's")
@pytest.mark.parametrize(
    ("files", "left"),
    [
        ({}, 1024_000),
        (
            {
                "proc/self/cgroup": "0::/job/step\n",
                "sys/fs/cgroup/job/step/memory.max": "max\n",
                "sys/fs/cgroup/job/step/memory.current": "100\n",
                "sys/fs/cgroup/job/memory.max": "9000\n",
                "sys/fs/cgroup/job/memory.current": "5000\n",
                "sys/fs/cgroup/job/memory.stat": "anon 4700\ninactive_file 200\nactive_file 100\n",
            },
            4300,
        ),
        (
            {
                "proc/self/cgroup": "5:cpu:/\n4:memory:/outside/the/container\n",
                "sys/fs/cgroup/memory/memory.limit_in_bytes": "700\n",
                "sys/fs/cgroup/memory/memory.usage_in_bytes": "500\n",
                "sys/fs/cgroup/memory/memory.stat": "inactive_file 1\ntotal_inactive_file 50\n",
            },
            250,
        ),
    ],
)
def test_the_tightest_bound_on_memory_is_found(tmp_path, files, left):
    for name, text in {"proc/meminfo": "MemFree: 1 kB\nMemAvailable: 1000 kB\n", **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert available(str(tmp_path)) == left
