"""Word vectors in the format of word2vec."""

from itertools import compress
from pathlib import Path

from bengali_kg.embedding.model import Model
from bengali_kg.files import replacing


def write_word2vec(model: Model, path: Path) -> None:
    """The words that training met. Nine digits give a float back exactly."""
    words, vectors = compress(model.vocabulary.words, model.seen), model.word_vectors[model.seen].astype("<f4")
    binary, numbers = path.suffix.lower() == ".bin", b" ".join([b"%.9g"] * vectors.shape[1])
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(b"%d %d\n" % vectors.shape)
        for word, vector in zip(words, vectors, strict=True):
            file.write(b"%s %s\n" % (word.encode(), vector.tobytes() if binary else numbers % tuple(vector.tolist())))
