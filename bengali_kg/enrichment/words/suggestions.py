"""From the leads to the words that are proposed, in the light of the verdicts so far."""

import numpy as np
import pyarrow as pa

from bengali_kg.base.relational import query
from bengali_kg.enrichment.logistic import Reals, confidence, fit_logistic
from bengali_kg.enrichment.words.confidence import PRIOR
from bengali_kg.enrichment.words.leads import Leads

LEAST = 0.4  # the confidence that a proposal needs
MOST = 10  # proposals for a word
ENOUGH = 30  # verdicts, before any counts
PULL = 4  # towards the built-in coefficients. A few hundred verdicts outweigh it


def learned_coefficients(leads: Leads, verdicts: pa.Table) -> Reals:
    """`verdicts` has `word`, `synset_id`, `accepted`, and whether the release has since `adopted` the word."""
    judged = query(
        "SELECT place, accepted FROM leads JOIN verdicts USING (word, synset_id) ORDER BY ALL",
        leads=leads.rows.append_column("place", [np.arange(len(leads.rows))]),
        verdicts=verdicts,
    )
    if len(judged) < ENOUGH:
        return PRIOR
    accepted = judged["accepted"].to_numpy()
    # An adopted word is a lead no more. Its share of the rejections must go with it, or they would outweigh the rest.
    still_leads = (accepted.sum() + 1) / (accepted.sum() + verdicts["adopted"].to_numpy().sum() + 1)
    weights = np.where(accepted, 1, still_leads)
    return fit_logistic(leads.inputs[judged["place"].to_numpy()], accepted, weights, PRIOR, PULL)


def suggest_words(leads: Leads, coefficients: Reals) -> pa.Table:
    return query(
        """
        SELECT *, row_number() OVER (PARTITION BY word ORDER BY confidence DESC, synset_id) AS rank
        FROM leads WHERE confidence >= $least QUALIFY rank <= $most ORDER BY confidence DESC, word, rank
        """,
        {"least": LEAST, "most": MOST},
        leads=leads.rows.append_column("confidence", [confidence(coefficients, leads.inputs).round(4)]),
    )
