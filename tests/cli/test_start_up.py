import os

SLOW = "dataclasses decimal difflib fractions inspect json logging numpy oxidd pathlib psutil rich"


def test_a_tiny_task_imports_nothing_slow(cli):
    code, _, err = cli("solve gate in", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = [line.rpartition("|")[2].strip() for line in err.splitlines()]
    assert code == 0
    assert set(imported[imported.index("regardless") :]) & set(SLOW.split()) == set()
