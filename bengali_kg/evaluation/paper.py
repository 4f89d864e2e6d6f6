"""What Bhattacharyya and Jana (2022) report."""

SIZES = {"synsets": 36_346, "connected": 36_039, "words": 45_497, "edges": 72_703, "relations": 30}

PUBLISHED = {
    "distmult": {"mrr": 0.438, "hits_at_1": 0.342, "hits_at_3": 0.472, "hits_at_10": 0.643},
    "complex": {"mrr": 0.492, "hits_at_1": 0.382, "hits_at_3": 0.558, "hits_at_10": 0.696},
    "hole": {"mrr": 0.504, "hits_at_1": 0.412, "hits_at_3": 0.538, "hits_at_10": 0.703},
}

WHY_HIGHER = (
    "Our higher scores come from the training, and not from the data: the paper's pairwise loss stops learning early, "
    "and a softmax over many negatives does not. The recipe 'paper' trains as the paper did."
)
