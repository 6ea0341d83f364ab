"""Other people's production tables, as they were saved, beside scikit-learn on the same split."""

import json

import numpy as np
import pandas as pd
import pytest

from conftest import SHARED
from sklearn_baselines import median_scores

TABLES = SHARED / "process"
MIX = ["Cement", "Slag", "Fly ash", "Water", "SP", "Coarse Aggr.", "Fine Aggr."]
STRENGTH = "Compressive Strength (28-day)(Mpa)"


def pharma():
    files = [TABLES / "pharma_Process.csv", TABLES / "pharma_Laboratory.csv"]
    process, laboratory = (pd.read_csv(file, sep=";", skipinitialspace=True) for file in files)
    table = process.merge(laboratory.drop(columns="code"), on="batch").astype({"code": str})
    keys = {"data": files, "join_on": "batch", "order_by": "start", "categorical": ["code"]}
    observed = ["code", "strength", "size", *laboratory.loc[:, "api_water":"starch_water"]]
    return table, keys, list(process.columns[2:-6]), observed, list(process.columns[-6:])


def steel():
    table = pd.read_csv(TABLES / "turning_aisi12l14.csv")
    keys = {"data": TABLES / "turning_aisi12l14.csv"}
    return table, keys, ["Vc", "f", "d"], list(table.columns[4:7]), ["Ra", "Rz", "Rq", "Rt", "Sm"]


def tool_steel():
    keys = {"data": TABLES / "turning_h13_Exp1.csv", "group_by": ["ap", "vc", "feed"]}
    return pd.read_csv(keys["data"]), keys, ["ap", "vc", "feed"], [], ["Ra", "Fx", "Fy", "Fz", "F"]


def lenses():
    table = pd.read_csv(TABLES / "moulding_lenses.csv", sep=";")
    keys = {"data": TABLES / "moulding_lenses.csv"}
    return table, keys, list(table.columns[:6]), list(table.columns[6:-1]), ["quality"]


def concrete():
    keys = {"data": TABLES / "slump_test.data"}
    return pd.read_csv(keys["data"]), keys, MIX, [], ["SLUMP(cm)", "FLOW(cm)", STRENGTH]


def write_process(folder, keys, controllable, observed, objectives):
    keys = keys | {"controllable": controllable, "observed": observed}
    lines = [f"{key} = {json.dumps(value, default=str, ensure_ascii=False)}" for key, value in keys.items()]
    for name in objectives:
        lines += [f'[objectives."{name}"]', "class = 3" if name == "quality" else 'goal = "maximize"']
    (folder / "process.toml").write_text("\n".join(lines))
    return folder / "process.toml"


@pytest.mark.parametrize("data", [pharma, steel, tool_steel, lenses, concrete])
def test_the_honest_score_is_that_of_scikit_learn_or_better(jounce, tmp_path, data):
    table, keys, controllable, observed, objectives = data()
    file = write_process(tmp_path, keys, controllable, observed, objectives)
    # The tablets get no advice: the product and its raw materials predict them as well as the settings do.
    trained = jounce("process", "train", file, "--out", tmp_path / "model", status=int(data is pharma))
    split = pd.read_csv(tmp_path / "model/split.csv")
    table = table.iloc[split.row - 1]
    inputs, classes = table[controllable + observed], objectives == ["quality"]
    theirs = median_scores(inputs, table[objectives], split.fold.to_numpy(), classes)
    ours = np.median([skill["score"] for skill in trained["objectives"].values()])
    print(f"{data.__name__}: {ours:.3f} against {np.round(theirs, 3)}")
    assert ours >= max(theirs) - 0.03


def test_advice_on_concrete_stays_among_the_mixes(jounce, tmp_path):
    table, keys, *_ = concrete()
    file = write_process(tmp_path, keys, MIX, [], [STRENGTH])
    jounce("process", "train", file, "--out", tmp_path / "model")
    summary = jounce("process", "advise", tmp_path / "model", keys["data"], "--out", tmp_path / "advice.csv")
    advice, mixes = pd.read_csv(tmp_path / "advice.csv"), table[MIX]
    assert summary["changed"] > 80
    assert advice[STRENGTH + "_after"].max() < table[STRENGTH].max() + 0.5
    real, new = (
        ((rows - mixes.min()) / (mixes.max() - mixes.min())).to_numpy() for rows in (mixes, advice[MIX])
    )
    assert new.min() >= 0 and new.max() <= 1

    def gaps(rows):
        return np.sort(np.linalg.norm(rows[:, None] - real, axis=2), axis=1)

    def mahalanobis(rows):
        offsets = rows - real.mean(0)
        return np.sum(offsets @ np.linalg.inv(np.cov(real.T)) * offsets, axis=1)

    assert gaps(new)[:, 0].max() <= np.quantile(gaps(real)[:, 1], 0.95)
    assert mahalanobis(new).max() <= mahalanobis(real).max() + 1e-6


@pytest.mark.parametrize("data", [tool_steel, concrete, lenses])
def test_shuffled_targets_give_no_advice(jounce, tmp_path, data):
    table, keys, controllable, observed, objectives = data()
    table[objectives] = table[objectives].sample(frac=1, random_state=1).to_numpy()
    table.to_csv(tmp_path / "shuffled.csv", index=False)
    file = write_process(tmp_path, keys | {"data": "shuffled.csv"}, controllable, observed, objectives)
    trained = jounce("process", "train", file, "--out", tmp_path / "model", status=1)
    assert "no advice" in trained["shortfall"]
