"""Word vectors in the format of word2vec."""

from itertools import compress
from pathlib import Path

from bengali_kg.base.files import replacing
from bengali_kg.embedding.model import Model
from bengali_kg.wordnet.spelling import standard_spelling


def write_word2vec(model: Model, path: Path) -> None:
    """The words that training met, then their standard spellings. Nine digits give a float back exactly."""
    vectors = dict(compress(zip(model.vocabulary.words, model.word_vectors.astype("<f4"), strict=True), model.seen))
    for word in list(vectors):
        vectors.setdefault(standard_spelling(word), vectors[word])
    dim = model.word_vectors.shape[1]
    binary, numbers = path.suffix.lower() == ".bin", b" ".join([b"%.9g"] * dim)
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(b"%d %d\n" % (len(vectors), dim))
        for word, vector in vectors.items():
            file.write(b"%s %s\n" % (word.encode(), vector.tobytes() if binary else numbers % tuple(vector.tolist())))
