"""Sentence embeddings that many languages share, through CTranslate2. The model has no ONNX weights of its own."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MOST_TOKENS = 128


# In memory only: an embedding reveals much of its text.
@lru_cache(maxsize=50_000)
def embed(passage: str) -> NDArray[np.float32]:
    """A unit vector. The caller cuts a text into passages, since what follows 128 tokens is not read."""
    tokenizer, network = _load()
    ids = tokenizer.encode(passage.encode(errors="replace").decode()).ids
    mean = np.array(network.forward_batch([ids]).last_hidden_state)[0].mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean), np.float32)


@cache
def _load() -> tuple[Any, Any]:
    import ctranslate2

    from .convert import converted

    folder = converted(MODEL, encoder=True)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(_MOST_TOKENS)
    tokenizer.no_padding()
    return tokenizer, ctranslate2.Encoder(str(folder / "int8"), compute_type="int8", intra_threads=1)
