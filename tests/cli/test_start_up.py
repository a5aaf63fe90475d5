import os

SLOW = "dataclasses decimal difflib fractions inspect json logging numpy oxidd pathlib psutil rich"
SLOW += " copy locale signal"
UNNEEDED = "engines.pond engines.best_effort transforms.base fond.strategies.explicit events"


def test_a_tiny_task_imports_nothing_slow(cli):
    code, _, err = cli("solve gate in", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = [line.rpartition("|")[2].strip() for line in err.splitlines()]
    assert code == 0
    ours = {name.removeprefix("regardless.") for name in imported[imported.index("regardless") :]}
    assert ours & {*SLOW.split(), *UNNEEDED.split()} == set()
