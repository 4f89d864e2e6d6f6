"""A sentence encoder's view of each synset's words and gloss."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.embedding.tasks import Progress
from bengali_kg.enrichment.sparse import Floats

WORDS, BATCH = 5, 1024  # of a synset, in its sentence; and sentences between two reports of progress


@dataclass(frozen=True)
class Encodings:
    model: str  # empty for none, whose vectors have no numbers
    sentences: list[str]
    vectors: Floats

    @classmethod
    def of(
        cls, model: str, synsets: pa.Table, device: str = "cpu", progress: Progress = lambda done: None
    ) -> Encodings:
        sentences = sorted(set(_sentences(synsets)), key=lambda text: (len(text), text)) if model else []
        return cls(
            model, sentences, _encode(model, sentences, device, progress) if model else np.zeros((0, 0), np.float32)
        )

    def save(self, folder: Path) -> None:
        (folder / "sentences.json").write_bytes(json.dumps([self.model, self.sentences]).encode())
        np.save(folder / "vectors.npy", self.vectors.astype(np.float16))

    @classmethod
    def load(cls, folder: Path) -> Encodings:
        model, sentences = json.loads((folder / "sentences.json").read_bytes())
        return cls(model, sentences, np.load(folder / "vectors.npy").astype(np.float32))

    def __call__(self, synsets: pa.Table) -> Floats:
        """A unit vector for each. The model is loaded only for a sentence that has not been met."""
        if not self.model:
            return np.zeros((len(synsets), 0), np.float32)
        wanted = _sentences(synsets)
        new = sorted(set(wanted) - set(self.sentences))
        vectors = np.vstack([self.vectors, _encode(self.model, new, "cpu", lambda done: None)]) if new else self.vectors
        places = {sentence: place for place, sentence in enumerate([*self.sentences, *new])}
        return vectors[[places[sentence] for sentence in wanted]]


def _sentences(synsets: pa.Table) -> list[str]:
    return [
        ", ".join(words[:WORDS]).replace("_", " ") + (f": {gloss}" if gloss else "")
        for words, gloss in zip(synsets["words"].to_pylist(), synsets["gloss"].to_pylist(), strict=True)
    ]


def _encode(model: str, sentences: list[str], device: str, progress: Progress) -> Floats:
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar
    except ImportError as error:
        raise UserError("An encoder needs the extra of that name: pip install 'bengali-kg[encoder]'") from error
    disable_progress_bar()
    try:
        encoder = SentenceTransformer(model, device=device)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise UserError(
            f"Can't load the encoder {model}: {cause} Give a sentence-transformers name or folder."
        ) from None
    parts = []
    for start in range(0, len(sentences), BATCH):
        parts.append(encoder.encode(sentences[start : start + BATCH], batch_size=64, normalize_embeddings=True))
        progress(start / len(sentences))
    return np.concatenate(parts, dtype=np.float32)
