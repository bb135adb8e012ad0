import pytest

from topic_kernels.errors import InputError
from topic_kernels.study.config import PROJECT, read_yaml, resolve
from topic_kernels.study.plan import make_plan


def experiment(**run):
    return {
        "datasets": {"toy": {"loader": "planted"}},
        "experiments": {"one": {"runs": [{"dataset": "toy", "features": "raw"} | run]}},
    }


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"sede": 1}, "'sede'. Did you mean 'seed'"),
        ({"protocol": {"split": 3}}, "at protocol: 'split'. Did you mean 'splits'"),
        ({"protocol": {"splits": "ten"}}, "at protocol.splits: 'ten'"),
        ({"protocol": {"multiclass": "ova"}}, "'ova'.*ovo, ovr"),
        ({"features": {"lda6": {"options": {"sweep": 5}}}}, "'sweep'. Did you mean 'sweeps'"),
        ({"features": {"lda6": {"model": "ldaa"}}}, "Did you mean 'lda'"),
        ({"features": {"loop": {"blocks": {"raw": 1, "loop": 1}}}}, "earlier features.*'loop'"),
        ({"features": {"a/b": {"model": "lda"}}}, "file names"),
        ({"datasets": {"nuswide": {"options": {"perclass": 5}}}}, "Did you mean 'per_class'"),
        ({"datasets": {"x": {"path": "x", "options": {"shet": 1}}}}, "Did you mean 'sheet'"),
        ({"datasets": {"x": {"pth": "x"}}}, "Did you mean 'path'"),
        ({"report": {"introduction": "{split}"}}, "Did you mean 'splits'"),
        ({"tables": {"table1": {"titel": "x"}}}, "Did you mean 'title'"),
        ({"features": {"raw": {"model": "lda"}}}, "at features.raw: That name is taken"),
        ({"readings": {"closest": {}}}, "at readings.closest: That name is taken"),
        ({"features": {"lda6": {"context": True}}}, "at features.lda6: Only mc2"),
        ({"features": {"x": {"of": ["lda6", "hdp"], "take": "fisher"}}}, "x: `take` reads one"),
        (
            {"experiments": {"again": {"rereads": [{"where": {}, "under": "one-change"}]}}},
            "at experiments.again.rereads.0.where: Name the `experiment`",
        ),
        (experiment(kernel=["tmk"]), "runs.0: 'kernel'. Did you mean 'kernels'"),
        (experiment(kernels=["tmk+tfdif"]), "Did you mean 'tfidf'"),
        (experiment(dataset="tyo"), "Did you mean 'toy'"),
        (experiment(features="lda"), "features.*'lda'"),
    ],
)
def test_a_mistake_is_refused_by_name(config, message):
    with pytest.raises(InputError, match=message):
        resolve(config)


def test_the_papers_and_the_toy_run_have_the_same_main_experiments():
    papers = {job.run.experiment for job in make_plan(resolve({})).evaluations.values()}
    toy = resolve(read_yaml(PROJECT / "config" / "toy.yaml"))
    assert papers - set(toy.experiments) <= {"table4", "authors-split"}


def test_extras_add_jobs_and_change_none():
    plain, extended = make_plan(resolve({})), make_plan(resolve({"extras": True}))
    for stage in ("corpora", "topics", "evaluations"):
        jobs, more = getattr(plain, stage), getattr(extended, stage)
        assert jobs == {key: more[key] for key in jobs}
    assert len(extended.evaluations) > len(plain.evaluations)


def test_a_resolved_config_resolves_to_itself():
    config = resolve({})
    assert resolve(config.plain()).plain() == config.plain()


def test_two_runs_that_would_share_a_folder_are_refused():
    config = experiment()
    config["experiments"]["one"]["runs"] *= 2
    with pytest.raises(InputError, match="variant"):
        make_plan(resolve(config))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"where": {"experiment": "tabel1"}}, "'tabel1'. Did you mean 'table1'"),
        ({"b": {"kernel": "difusion"}}, "claims.mine.b.*'difusion'"),
        ({"b": {"kernel": "chi2"}}, "no run of table1 gives"),
        ({"b": {"kernal": "rbf"}}, "'kernal'. Did you mean 'kernel'"),
        ({"measure": "acuracy"}, "Did you mean 'accuracy'"),
        ({"test": "grater"}, "Did you mean 'greater'"),
    ],
)
def test_a_misspelt_name_in_a_claim_is_refused_before_anything_runs(change, message):
    claim = {"statement": "s", "where": {"experiment": "table1"}, "test": "greater"}
    claim |= {"a": {"kernel": "tmk"}, "b": {"kernel": "rbf"}}
    resolve({"claims": {"mine": claim}})
    with pytest.raises(InputError, match=message):
        resolve({"claims": {"mine": claim | change}})


def test_an_included_file_may_include_others_but_not_itself(tmp_path):
    (tmp_path / "a.yaml").write_text("{include: b.yaml, seed: 1}")
    (tmp_path / "b.yaml").write_text("{seed: 2, title: From b}")
    config = resolve(experiment() | {"include": "a.yaml"}, str(tmp_path))
    assert (config.seed, config.title) == (1, "From b")
    (tmp_path / "b.yaml").write_text("include: a.yaml")
    with pytest.raises(InputError, match="has no end"):
        resolve(experiment() | {"include": "a.yaml"}, str(tmp_path))


def test_a_users_included_table_must_name_an_experiment(tmp_path):
    (tmp_path / "tables.yaml").write_text("tables: {mine: {kind: scores, experiments: [two]}}")
    with pytest.raises(InputError, match=r"tables\.mine: 'two'"):
        resolve(experiment() | {"include": str(tmp_path / "tables.yaml")})
