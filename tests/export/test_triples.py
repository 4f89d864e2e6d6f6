"""Each export in the program that it is for."""

import numpy as np
import pytest

from bengali_kg import Warehouse
from bengali_kg.embedding.overlay import run_dglke
from tests.helpers import edit, query, read_word2vec, run_steps

PARTS = ("train", "valid", "test")
AWKWARD = ("null", "nan", '"quoted', "it's", "#1", "007")


@pytest.fixture
def exported(complete, command, sample_copy, tmp_path):
    edit(sample_copy / "synsets/all.bengali", "সত্তা\t", f"সত্তা,{','.join(AWKWARD)}\t")
    run_steps(complete, "source", "triples", "folds", "edge_folds", source=str(sample_copy))
    assert "model-written" in command("export", "tsv", tmp_path / "tsv")
    return tmp_path / "tsv"


def test_pykeen_reads_every_triple_and_disjoint_folds(complete, exported, tmp_path, monkeypatch):
    monkeypatch.setenv("PYSTOW_HOME", str(tmp_path))
    from pykeen.datasets import PathDataset
    from pykeen.triples import TriplesFactory

    def triples(factory):
        return set(map(tuple, factory.label_triples(factory.mapped_triples).tolist()))

    every = triples(TriplesFactory.from_path(exported / "triples.tsv"))
    assert every == set(query(complete, "FROM triples"))
    assert set(AWKWARD) <= {head for head, _, _ in every}
    fold = PathDataset(*(exported / f"paper/fold_2/{part}.tsv" for part in ("train", "test", "valid")))
    train, valid, test = map(triples, (fold.training, fold.validation, fold.testing))
    assert test == set(query(complete, "SELECT head, relation, tail FROM folds WHERE fold = 2"))
    assert train | valid | test == every
    assert len(train) + len(valid) + len(test) == len(every)


def test_a_leak_free_folds_files_share_no_pair(complete, exported):
    edges = [(exported / f"leak_free/fold_1/{part}.tsv").read_text().splitlines() for part in PARTS]
    pairs = [{frozenset(line.split("\t")[::2]) for line in lines} for lines in edges]
    assert sum(map(len, pairs)) == len(set().union(*pairs))
    assert [(sum(map(len, edges)),)] == query(complete, "SELECT count(*) FROM edges")


def test_dglke_trains_on_a_fold(dglke, complete, exported):
    options = "--data_path . --dataset bn --format raw_udd_hrt --data_files train.tsv valid.tsv test.tsv"
    sizes = "--model_name DistMult --hidden_dim 8 --batch_size 256 --neg_sample_size 16 --max_step 5 --save_path out"
    list(run_dglke(exported / "paper/fold_1", 0, f"{options} {sizes}".split()))
    [vectors] = exported.glob("paper/fold_1/out/*/*entity.npy")
    words = "SELECT count(DISTINCT word) FROM (SELECT unnest([head, tail]) AS word FROM triples)"
    assert [(len(np.load(vectors)),)] == query(complete, words)


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
def test_the_vectors_are_read_back_exactly(complete, command, tmp_path, name):
    command("export", "word2vec", tmp_path / name, "--model", "hole", "--fold", 2, "--protocol", "leak_free")
    model = Warehouse(complete).model("hole", fold=2, protocol="leak_free")
    read = read_word2vec(tmp_path / name)
    assert list(read) == np.array(model.vocabulary.words)[model.seen].tolist()
    assert np.array_equal(list(read.values()), model.word_vectors[model.seen])
