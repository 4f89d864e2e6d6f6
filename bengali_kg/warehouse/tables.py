"""The declared schema of every table that can be rebuilt."""

from dataclasses import replace

from bengali_kg.warehouse.schema import BOOLEAN, INTEGER, INTEGERS, JSON, REAL, REALS, TEXT, TEXTS, Column, Table, table

_SYNSET_ID = Column("synset_id", INTEGER, "The synset's id, the same in every language.")
_WORD = Column("word", TEXT, "A word.")
_RELATION = Column("relation", TEXT, "The relation, read from head to tail.")
_TRIPLE = [Column("head", TEXT, "The first word."), _RELATION, Column("tail", TEXT, "The second word.")]
EDGE = [Column("head_id", INTEGER, "The first synset."), _RELATION, Column("tail_id", INTEGER, "The second synset.")]
_ENDS = [EDGE[0].or_null(), EDGE[2].or_null()]
_REVIEWED = Column(
    "reviewed", BOOLEAN, "Whether reviewers added it, as an export of ours says. If so, it is never evaluated."
)
_WORDS_LINKED = Column("words_linked", BOOLEAN, "Whether training still links these words, by any relation or sense.")
_PLACE = [Column("file", TEXT, "The file within the release."), Column("line", INTEGER, "The line, counted from 1.")]
_LINE_TEXT = Column("text", TEXT, "The line as it is written.")
_PROTOCOL = Column(
    "protocol", TEXT, "What was held out: word triples (paper), synset pairs (leak_free) or words (new_words)."
)
_FOLD = Column("fold", INTEGER, "The fold: 1, 2 or 3.")
_METHOD = [
    Column(
        "model",
        TEXT,
        "distmult, complex, hole, ranker, ranker_no_ontology or word_ranker, or a baseline, such as popularity.",
    ),
    Column("recipe", TEXT, "The recipe with any changes to it; none for a baseline."),
    Column("engine", TEXT, "What trained the model; none for a baseline."),
]
EXPERIMENT = [_PROTOCOL, *_METHOD]
DATA = Column("data", TEXT, "The language, or sample for the small model-written wordnet.")
DEVICE = Column("device", TEXT, "Where the model was trained: cpu or cuda.")
SPLIT = [
    Column("split_seed", INTEGER, "The seed of the hash that picked what was held out."),
    Column("held_out", INTEGER, "The triples, edges or senses in a test set."),
]
MEASURES = {
    "mrr": "Mean reciprocal rank",
    "hits_at_1": "Share of ranks of 1",
    "hits_at_3": "Share of ranks of 3 or better",
    "hits_at_10": "Share of ranks of 10 or better",
}

SOURCE = table(
    "source",
    "Every line of the release for the warehouse's language and its parallel ones, as it is written.",
    _PLACE,
    _LINE_TEXT,
)
SYNSETS = table(
    "synsets",
    "The wordnet's concepts, each a set of synonyms.",
    [_SYNSET_ID],
    Column("pos", TEXT, "noun, verb, adjective or adverb."),
    Column("words", TEXTS, "The synonyms in the source's order: NFC, with _ for a space."),
    Column("gloss", TEXT, "The definition, if the source has one.", nullable=True),
    Column("examples", TEXTS, "Example sentences."),
)
SENSES = table("senses", "Which word belongs to which synset.", [_WORD, _SYNSET_ID])
SOURCE_IDS = table(
    "source_ids",
    "For a source in WN-LMF, what it calls each synset.",
    [_SYNSET_ID],
    Column("source_id", TEXT, "Its id there."),
    Column("ili", TEXT, "Its id in the Interlingual Index.", nullable=True),
)
PARALLEL_SYNSETS = table(
    "parallel_synsets",
    "The synsets of the parallel languages, which share their ids with ours.",
    [Column("language", TEXT, "The parallel language."), _SYNSET_ID],
    *SYNSETS.columns[1:],
)
_NODE_ID = Column("node_id", INTEGER, "A node of the release's ontology.")
ONTOLOGY = table("ontology", "Which synset is under which node of the ontology.", [_SYNSET_ID, _NODE_ID])
ONTOLOGY_NODES = table(
    "ontology_nodes",
    "The ontology's broad classes, such as those of persons, of plants and of verbs of motion.",
    [_NODE_ID],
    Column("name", TEXT, "Its name."),
    Column("description", TEXT, "Its code and some examples.", nullable=True),
)
EDGES = table(
    "edges",
    "The labelled, directed links whose two synsets both exist in this language.",
    EDGE,
    _REVIEWED,
)
FOREIGN_EDGES = table(
    "foreign_edges", "The release's links that have an end which this language lacks.", EDGE, _REVIEWED
)
# The ranker proposed many of the reviewers' edits, so those would flatter it. All training and evaluation reads these.
_BASE = "that are trained and evaluated on: those of the source or, if that is our export, of what it was made from."
BASE_SYNSETS = replace(SYNSETS, name="base_synsets", description=f"The synsets {_BASE}")
BASE_SENSES = replace(SENSES, name="base_senses", description=f"The senses {_BASE}")
BASE_EDGES = table("base_edges", f"The edges {_BASE}", EDGE)
REJECTED_ROWS = table(
    "rejected_rows",
    "The lines of the release, and the rows of the lexicons, that could not be read.",
    _PLACE,
    Column("reason", TEXT, "What is wrong with the line."),
    _LINE_TEXT,
)
CHANGES = table(
    "changes",
    "What the last update did to the wordnet, and which of our earlier suggestions it confirmed.",
    [
        Column("kind", TEXT, "synset, word, edge or suggestion."),
        Column("change", TEXT, "added, removed, edited (of a synset) or confirmed (of a suggestion)."),
        Column("synset_id", INTEGER, "The synset, or the one that gained or lost the word.", nullable=True),
        Column("word", TEXT, "The word, for that kind.", nullable=True),
        *(column.or_null() for column in EDGE),
    ],
    Column("detail", TEXT, "The change, in words."),
)
_ROW = [Column("file", TEXT, "The name of the file."), Column("line", INTEGER, "The row, counted from 1.")]
DICTIONARY = table(
    "dictionary",
    "The entries of the dictionaries.",
    _ROW,
    Column("word", TEXT, "The headword."),
    Column("homograph", INTEGER, "The number that tells it from another word of that spelling.", nullable=True),
    Column("sense", INTEGER, "The number of the sense.", nullable=True),
    Column("pos", TEXT, "noun, verb, adjective, adverb or other.", nullable=True),
    Column("meaning", TEXT, "A definition, or synonyms."),
)
THESAURUS = table("thesaurus", "The groups of the thesauri.", _ROW, Column("words", TEXTS, "The synonyms."))
WORD_LIST = table(
    "word_list", "The rows of the word lists.", _ROW, _WORD, Column("occurrences", REAL, "Its count.", nullable=True)
)
REJECTED_ENTRIES = table(
    "rejected_entries", "The rows of the lexicons that could not be read.", _ROW, *REJECTED_ROWS.columns[2:]
)
_FREQUENCY = Column("frequency", REAL, "How often the word is written, in a million words.")
FREQUENCIES = table("frequencies", "From the word lists that have counts, or else from wordfreq.", [_WORD], _FREQUENCY)
TRIPLES = table("triples", "Every edge spread over its words, plus synonymy within each synset.", _TRIPLE)
FOLDS = table(
    "folds",
    "Three disjoint sets of test triples. Each fold trains on every triple outside its own set.",
    [_PROTOCOL, _FOLD, *_TRIPLE],
)
VALIDATION = table("validation", "The triples to tune on, disjoint from all test sets.", [_PROTOCOL, *_TRIPLE])
EDGE_FOLDS = table(
    "edge_folds",
    "Three disjoint sets of test edges, each all the edges of 5% of the linked synset pairs.",
    [_PROTOCOL, _FOLD, *EDGE],
    _WORDS_LINKED,
)
EDGE_VALIDATION = table("edge_validation", "The edges to tune on: another 5% of the pairs.", [_PROTOCOL, *EDGE])
TRAINING_EDGES = table("training_edges", "All that a leak-free fold may learn from.", [_PROTOCOL, _FOLD, *EDGE])
WORD_FOLDS = table(
    "word_folds",
    "Three disjoint sets of test words, each 3% of the words, with all their senses and spellings.",
    [_PROTOCOL, _FOLD, _WORD, _SYNSET_ID],
)
WORD_VALIDATION = table("word_validation", "The words to tune on: another 3%.", [_PROTOCOL, _WORD, _SYNSET_ID])
LEAKAGE = table(
    "leakage",
    "How much each protocol's training data gives away about its test sets.",
    [_PROTOCOL, _FOLD],
    Column("held_out", INTEGER, "Test triples or edges."),
    Column("words_linked", REAL, "The share whose two words are linked in training."),
    Column("synsets_linked", REAL, "The share whose two synsets are linked in training."),
)
RANKS = table(
    "ranks",
    "Filtered ranks: of a test triple's head and tail among all words, or among all synsets of a test edge's tail or "
    "of a test word's synset.",
    [*EXPERIMENT, _FOLD, *_TRIPLE, *_ENDS, Column("side", TEXT, "Which end was asked for: head or tail.")],
    _WORDS_LINKED,
    Column("rank", REAL, "1 is best. A tie takes the mean of the ranks that it spans."),
)
METRICS = table(
    "metrics",
    "MRR and Hits@k for each model, fold and relation.",
    [*EXPERIMENT, _FOLD, _RELATION],
    Column("queries", INTEGER, "How many ranks: two for each test triple, one for each test edge or word."),
    *(Column(name, REAL, f"{meaning}.") for name, meaning in MEASURES.items()),
    Column("linked_queries", INTEGER, "How many of the queries have words that training still links."),
    Column("linked_mrr", REAL, "The MRR of those.", nullable=True),
    Column("unlinked_mrr", REAL, "The MRR of the others.", nullable=True),
)
EVALUATION_SUMMARY = table(
    "evaluation_summary",
    "Each model and baseline: the mean and the spread over the three folds.",
    EXPERIMENT,
    *(
        Column(name + suffix, REAL, f"{meaning}: {statistic} over the folds.")
        for name, meaning in MEASURES.items()
        for suffix, statistic in [("", "the mean"), ("_std", "the sample standard deviation")]
    ),
    Column("train_seconds", REAL, "Mean time to train one fold."),
    Column("rank_seconds", REAL, "Mean time to rank one fold."),
    DEVICE,
    DATA,
    Column("published_mrr", REAL, "The paper's MRR, for real Bengali data.", nullable=True),
    *SPLIT,
)
COMPARISONS = table(
    "comparisons",
    "How much higher each method's MRR is than each other's, on the same queries of all folds.",
    [*EXPERIMENT, *(Column(f"other_{column.name}", TEXT, f"The other method's {column.name}.") for column in _METHOD)],
    Column("difference", REAL, "The first one's MRR less the other's."),
    Column("low", REAL, "The lower end of its 95% interval, for other queries put to the same trainings."),
    Column("high", REAL, "The upper end."),
)
TRIALS = table(
    "trials",
    "The recipes that searches have tried, scored on the validation triples. One that diverged has no metrics.",
    _METHOD,
    Column("settings", JSON, "The whole recipe."),
    *(Column(name, REAL, f"{meaning}.", nullable=True) for name, meaning in MEASURES.items()),
    Column("train_seconds", REAL, "The time that training took."),
    DEVICE,
)
PREDICTED_TRIPLES = table(
    "predicted_triples",
    "The embedding models' raw output: their best triples between words that the wordnet does not link. Few are "
    "right. For additions, see suggestions and word_suggestions.",
    [*_METHOD, *_TRIPLE],
    Column("score", REAL, "The model's score, comparable within a model. It is not a probability."),
    _PROTOCOL,
    Column("fold", INTEGER, "The fold whose training made the prediction."),
    DATA,
)
CALIBRATION = table(
    "calibration",
    "How well the confidence in each query's top proposal holds on the test edges, among queries with and without "
    "a hidden link.",
    [_FOLD, _RELATION, Column("heads", TEXT, "all, or unlinked: those that lack the relation in training.")],
    Column("queries", INTEGER, "The heads that the figures stand for. Those without a hidden link are sampled."),
    Column("base_rate", REAL, "The share of top proposals that recover a hidden link."),
    Column("error", REAL, "The mean gap between confidence and that share, over ten equal-count bins."),
    Column("brier", REAL, "The mean squared error of the confidence."),
    Column("base_brier", REAL, "That of always answering with the base rate."),
    Column("precision_at_200", REAL, "The share that recover a hidden link, among the 200 most confident."),
    Column("bin_confidence", REALS, "The mean confidence in each bin, from the most confident down."),
    Column("bin_share", REALS, "The share of each bin that recovers a hidden link."),
)
SUGGESTIONS = table(
    "suggestions",
    "Links that the wordnet may lack and that no reviewer has decided.",
    EDGE,
    Column("rank", INTEGER, "Its place among the proposals for this head and relation."),
    Column("confidence", REAL, "The chance that such a proposal recovers a link that was hidden, not that it is true."),
    Column("evidence", TEXT, "Why it is proposed."),
)
RUNNERS_UP = table(
    "runners_up",
    "For each head and relation of the suggestions, the ranker's next choices. They are too weak to be proposed.",
    EDGE,
    Column("rank", INTEGER, "Its place among them."),
)
MOVES = table(
    "moves",
    "Stated hypernyms that the ranker would replace, and that no reviewer has decided.",
    EDGE,
    Column("new_tail_id", INTEGER, "The parent that it would choose."),
    Column("kind", TEXT, "nearer, if that is below the stated one; or doubtful, if the stated one looks wrong."),
    Column(
        "confidence", REAL, "The ranker's belief in the new parent, with the stated one hidden. It is not calibrated."
    ),
    Column("evidence", TEXT, "Why it is proposed."),
)
WORD_SUGGESTIONS = table(
    "word_suggestions",
    "Words that a synset may lack, and that no reviewer has decided.",
    [_WORD, _SYNSET_ID],
    Column("kind", TEXT, "new_word, new_sense, spelling (of a word that the synset has) or translation (it has none)."),
    Column("rank", INTEGER, "Its place among the proposals for this word."),
    Column("confidence", REAL, "The chance that a reviewer accepts it."),
    _FREQUENCY,
    Column("evidence", TEXT, "Why it is proposed."),
)
COMMON_WORDS = table(
    "common_words",
    "The 10,000 commonest words of `frequencies` that don't look like an inflected form.",
    [_WORD],
    Column("place", INTEGER, "1 for the commonest."),
    _FREQUENCY,
)
FINDINGS = table(
    "findings",
    "The wordnet's own faults.",
    [
        Column("kind", TEXT, "What is wrong, such as cycle, self_link, missing_hypernym or malformed_word."),
        Column("synset_ids", INTEGERS, "The synsets concerned."),
        # The edge concerned, as far as there is one. For a missing inverse, it is the repair.
        *(column.or_null() for column in EDGE),
    ],
    Column("detail", TEXT, "The fault, in words."),
    Column("word", TEXT, "The word concerned, if there is one.", nullable=True),
)

# Keep this last: it gathers the tables above.
TABLES = {declared.name: declared for declared in list(globals().values()) if isinstance(declared, Table)}
