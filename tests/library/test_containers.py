import heapq
from random import Random

import pytest

from regardless.core.heap import Heap
from regardless.core.values import ValueTable


@pytest.mark.parametrize("newest_first", [False, True])
def test_heap_agrees_with_heapq(newest_first):
    random, heap, model = Random(1), Heap(newest_first), []
    for item in range(20_000):
        key = float(item // 50 + random.choice([0, 0, 0, -3, 1]))
        heap.push(key, item)
        heapq.heappush(model, (key, -item if newest_first else item))
        while model and random.random() < 0.45:
            key, tie = heapq.heappop(model)
            assert (heap.least(), heap.pop(), heap.size) == (key, abs(tie), len(model))


def test_table_forgets_and_renumbers():
    random, table, model = Random(2), ValueTable(), []
    for _ in range(5000):
        value = random.choice([-1, -2, random.randrange(900) << 40, (random.randrange(900),)])
        if value not in model:
            model.append(value)
        assert table.number(value) == model.index(value)
        if random.random() < 0.01:
            del model[max(0, len(model) - 40) :]
            table.truncate(len(model))
