import pytest
import torch

from bengali_kg.embedding.graph import Answers
from bengali_kg.embedding.recipes import MODELS
from bengali_kg.embedding.scoring import SCORINGS
from bengali_kg.embedding.softmax.loss import gradient
from bengali_kg.embedding.softmax.sampling import Sampler
from tests.graphs import SMALL_RECIPE as RECIPE
from tests.graphs import random_split

VOCABULARY, TRIPLES, *_ = random_split()


def test_an_epoch_holds_every_answer_once_and_no_unseen_word():
    met = []
    for batch in Sampler(VOCABULARY, TRIPLES, RECIPE, "cpu").epoch():
        words, answers, negatives = batch.split(batch.rows)
        met += zip((words * VOCABULARY.slots + batch.slots)[batch.owners].tolist(), answers.tolist(), strict=True)
        assert batch.counts.max() <= RECIPE.answers
        assert len(set(negatives.tolist()) - {29}) == RECIPE.negatives
        false = {
            owner * RECIPE.negatives + negatives.tolist().index(answer)
            for owner, answer in zip(batch.owners.tolist(), answers.tolist(), strict=True)
            if answer in negatives
        }
        assert set(batch.false_negatives.tolist()) == false
    assert sorted(met) == list(zip(*Answers.of(VOCABULARY, TRIPLES), strict=True))


@pytest.mark.parametrize("name", MODELS)
def test_the_written_gradient_is_autograds(name):
    batch, scoring = next(Sampler(VOCABULARY, TRIPLES, RECIPE, "cpu").epoch()), SCORINGS[name]
    assert len(batch.false_negatives)
    generator = torch.Generator().manual_seed(0)
    rows, relations = (torch.randn(len(ids), RECIPE.dim, generator=generator) / 2 for ids in (batch.rows, batch.slots))
    written = gradient(scoring, RECIPE, batch, rows, relations)

    (words, answers, negatives), ids = batch.split(rows.requires_grad_()), batch.split(batch.rows)
    queries = scoring.query(words, relations.requires_grad_() * scoring.scale(RECIPE.dim))
    known = set(zip(*Answers.of(VOCABULARY, TRIPLES), strict=True))
    loss = penalty = 0
    for answer, i in zip(answers, batch.owners, strict=True):
        wrong = negatives[~torch.isin(ids[2], ids[1][batch.owners == i])]
        own_is_wrong = (int(ids[0][i] * VOCABULARY.slots + batch.slots[i]), int(ids[0][i])) not in known
        odds = (wrong @ queries[i]).exp().sum() + own_is_wrong * RECIPE.self_negative * (words[i] @ queries[i]).exp()
        loss += (1 + odds / (answer @ queries[i]).exp()).log()
        penalty += RECIPE.regularisation * (queries[i].square().sum() + answer.square().sum()) / 2
    (loss + penalty).backward()
    torch.testing.assert_close(tuple(written), (loss, rows.grad, relations.grad), atol=1e-4, rtol=1e-4)
