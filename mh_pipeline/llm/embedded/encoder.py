"""Sentence embeddings from all-MiniLM-L6-v2, through ONNX Runtime."""

import os
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from .hub import fetch

MODEL = "Xenova/all-MiniLM-L6-v2"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_WINDOW = 126  # the model was trained on 128 tokens, two of them markers


# In memory only: an embedding reveals much of its text, so it has no place in a cache that studies share.
@lru_cache(maxsize=50_000)
def embed(sentence: str) -> NDArray[np.float32]:
    """Unit vectors: one row, or one for each window of a sentence that is too long for the model."""
    tokenizer, session = _load()
    first, *ids, last = tokenizer.encode(sentence.encode(errors="replace").decode()).ids
    rows = []
    # One at a time, because the model quantises over its whole input: in a batch, neighbours would change the result.
    for start in range(0, max(len(ids), 1), _WINDOW):
        window = np.array([[first, *ids[start : start + _WINDOW], last]], dtype=np.int64)
        inputs = {"input_ids": window, "attention_mask": np.ones_like(window), "token_type_ids": np.zeros_like(window)}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        rows.append(mean / np.linalg.norm(mean))
    return np.stack(rows)


def _runtime() -> Any:
    # It writes a device id and starts its uploader as it loads, unless this is set by then.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    return onnxruntime


@cache
def _load() -> tuple[Any, Any]:
    onnxruntime = _runtime()
    folder = fetch(MODEL, _FILES)
    tokenizer = Tokenizer.from_file(str(folder / _FILES[0]))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return tokenizer, onnxruntime.InferenceSession(folder / _FILES[1], options, providers=["CPUExecutionProvider"])
