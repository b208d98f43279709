import pytest

from sweep.spec.experiment import bundled_names, load_experiment
from wsd_core.errors import WsdError


@pytest.mark.parametrize(("name", "size"), [("p180", 180), ("p1800", 1800), ("p6700", 6700), ("p1m", 10**6)])
def test_grid_sizes(name, size):
    keys = load_experiment(name).settings.keys()
    assert len(keys) == len(set(keys.tolist())) == size


@pytest.mark.parametrize("name", bundled_names())
def test_bundled_experiments_load(name):
    assert load_experiment(name).name == name


def test_steps_land_on_their_marks():
    assert load_experiment("p1m").settings.levels["p3"].tolist() == [n / 100 for n in range(22, 71, 2)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "[grid]\np3 = [0.5, 1.4]",
            "grid.p3 has 1.4, but the greatest edge weight must be at least 0 and at most 1",
        ),
        ("[grid]\np1 = 1.5", "grid.p1 has 1.5, but .* a whole number"),
        ("[grid]\np1 = true", "grid.p1 has True"),
        ("[grid]\np3 = nan", "grid.p3 has nan"),
        ('[grid]\np1 = "2"', "grid.p1 has '2'"),
        ('[grid]\npos = ["n", "nx"]', "grid.pos has 'nx', but .* letters of nvar"),
        ('[grid]\npos = ""', "letters of nvar"),
        ("[grid]\np1 = []", "grid.p1 is empty"),
        ("[grid]\np8 = 1", "hyperlex has no parameter p8"),
        ("[grid]\np3 = {low = 0.1, high = 0.5}", "needs a step"),
        ("[grid]\np1 = {low = 1, high = 10000}\np2 = {low = 1, high = 100000}", "1,000,000,000 settings"),
        ("[grid]\np1 = [1, 2]\n[[exclude]]\np1 = [1, 2]", "leave no setting"),
        ("[grid]\np1 = [1, 2]\n[exclude]\np1 = 1", r"\[\[exclude\]\]"),
        ("[search]\np3 = {low = 0.9, high = 0.2}", "Swap low and high"),
        ("[search]\np7 = {low = 0, high = 0.1, log = true}", "low above 0"),
        ("[search]\np1 = {min = 1, high = 2}", "has the key min"),
        ("[search]\n[grid]", "both a search and a grid"),
        ("trials = 5", "is a grid"),
        ("grid = 3", "must be a table"),
        ("grid = 3\nseeds = [1]", "must be a table"),
        ("exclude = 3\nseeds = [1]", "list of tables"),
        ("seeds = [1, 2]", "no parameter seed"),
        ('objective = "recal"', "Did you mean recall"),
        ('sistem = "mfs"', "Did you mean system"),
        ("[grid]\np1 = [1,,]", "line 3"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(f'tune = "sample-tune"\n{text}\n')
    with pytest.raises(WsdError, match=f"mine.toml.*{message}"):
        load_experiment("mine.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows(tmp_path, encoding):
    text = '# Véronis’ défauts\r\ntune = "sample-tune"\r\n[grid]\r\np1 = [2, 1, 2]\r\n'
    (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
    assert load_experiment("mine.toml").settings.column("p1").tolist() == [1, 2]


def test_paths_are_relative_to_the_file(tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "tune.csv").touch()
    (tmp_path / "study" / "mine.toml").write_text('tune = "tune.csv:n"\ntest = "s3ls:n"')
    found = load_experiment("study/mine.toml")
    assert (found.tune, found.tests) == ("study/tune.csv:n", ["s3ls:n"])
