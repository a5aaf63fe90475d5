import pytest

from regardless import BadProblem
from regardless.bench.index import read_index, select

CLEAN = "family,domain,problem,guarantee\nf,d.pddl,p.pddl,strong\n"


def read(folder, content):
    path = folder / "index.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_index(path)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "My tasks\n\n" + CLEAN + ",,,\n# the end\n",
        CLEAN + CLEAN,
        "Problem,Notes,Domain,Family,Guarantee\np.pddl,hard,d.pddl,f,STRONG",
    ],
)
def test_an_index_may_be_saved_in_many_ways(tmp_path, text):
    (task,) = read(tmp_path, text)
    assert task[:7] == ("", "f", "d.pddl", "p.pddl", "strong", "", "")


def test_only_the_files_must_be_given(tmp_path):
    (task,) = read(tmp_path, "domain,problem\nmaze/d.pddl,maze/p.pddl\n")
    assert (task.family, task.guarantee) == ("maze", "strong-cyclic")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header row"),
        ("domain,problem\n", "lists no task"),
        (CLEAN.replace("strong", "weak"), "line 2: guarantee is 'weak'"),
        (CLEAN.replace("guarantee", "garantee"), "did you mean 'guarantee'"),
        (CLEAN.replace("family", "domain"), "twice"),
        (CLEAN.replace("p.pddl", ""), "line 2: no problem file"),
        (CLEAN.replace("f,", "f,g,"), "line 2: 5 cells"),
        (CLEAN.replace("f,", "\x1b[2Jf,"), "line 2: family has a control character"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_faulty_index_is_refused(tmp_path, content, message):
    with pytest.raises(BadProblem, match=message):
        read(tmp_path, content)


def test_selection(tmp_path):
    (tmp_path / "d").write_text("")
    for number in range(10):
        (tmp_path / str(number)).write_text("x" * (20 if number == 4 else number))
    rows = [f"one,a,d,{number}" for number in range(10)] + ["one,b,d,0", "two,a,d,1"]
    tasks = read(tmp_path, "\n".join(["set,family,domain,problem", *rows]))

    def chosen(**options):
        return " ".join(task.family + task.problem for task in select(tasks, **options))

    assert chosen(sample=2) == "a2 a7 b0 a1"
    assert chosen(largest=True) == "a4 b0 a1"
    assert chosen(sets=["one"], families=["a"], sample=2, largest=True) == "a2 a4 a7"
    assert chosen(sample=99) == chosen()
    with pytest.raises(BadProblem, match="no task has the family 'b'; there are a"):
        chosen(sets=["two"], families=["b"])
