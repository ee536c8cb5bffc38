"""Safetensors to an int8 CTranslate2 model. CTranslate2's own converter needs torch, which is ten times its size."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from filelock import FileLock
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ... import paths
from ...errors import MhError
from ...hashing import digest
from .hub import fetch

FORMAT = 1
_KEPT = ("config.json", "tokenizer.json", "tokenizer_config.json")
_WEIGHTS = "model.safetensors"

Weights = dict[str, NDArray[np.float32]]


def converted(model: str, *, encoder: bool = False) -> Path:
    """A folder with the model's configuration and tokenizer, and its converted weights under `int8`."""
    # Before the weights, so that an unsupported model costs no large download.
    config = json.loads((fetch(model, ["config.json"]) / "config.json").read_text(encoding="utf-8"))
    build = _bert if encoder else _builder(model, config)
    source = fetch(model, (*_KEPT, _WEIGHTS))
    stamps = [[(stat := (source / name).stat()).st_size, stat.st_mtime_ns] for name in (*_KEPT, _WEIGHTS)]
    target = paths.cache() / "models" / f"{Path(model).name}-{digest([FORMAT, str(source.resolve()), stamps])[:16]}"
    if target.is_dir():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not target.is_dir():
            draft = Path(f"{target}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            (draft / "int8").mkdir(parents=True)
            for name in _KEPT:
                shutil.copyfile(source / name, draft / name)
            (draft / "revision").write_text(source.name if source.parent.name == "snapshots" else "")
            tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
            tokens = [tokenizer.id_to_token(index) or f"<unused{index}>" for index in range(config["vocab_size"])]
            spec = build(config, _read(source / _WEIGHTS), tokens)
            spec.validate()
            spec.optimize(quantization="int8")
            spec.save(str(draft / "int8"))
            draft.rename(target)
    return target


def _builder(model: str, config: dict[str, Any]) -> Callable[[dict[str, Any], Weights, list[str]], Any]:
    kind = config.get("model_type")
    rope = config.get("rope_parameters") or {}
    unusual = any(config.get(key) for key in ("rope_scaling", "attention_bias", "mlp_bias", "quantization_config"))
    if kind == "llama" and not unusual and rope.get("rope_type", "default") == "default":
        return _llama
    if kind == "t5" and config.get("feed_forward_proj") == "gated-gelu":
        return _t5
    raise MhError(
        f"{model} ({kind}) cannot run embedded: only plain Llama models, such as SmolLM2, and flan-t5 can. "
        "Serve it with Ollama or vLLM, and use `api: openai` with that server's `base_url`."
    )


def _read(path: Path) -> Weights:
    """Read by hand, since numpy has no bfloat16 and the safetensors library therefore refuses it."""
    data = np.memmap(path, dtype=np.uint8, mode="r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8:start].tobytes())
    header.pop("__metadata__", None)
    weights = {}
    for name, entry in header.items():
        raw = np.asarray(data[start + entry["data_offsets"][0] : start + entry["data_offsets"][1]])
        if entry["dtype"] == "I64":  # a list of positions, and no weight
            continue
        if entry["dtype"] == "BF16":
            values = (raw.view("<u2").astype(np.uint32) << 16).view(np.float32)
        else:
            values = raw.view({"F32": "<f4", "F16": "<f2"}[entry["dtype"]]).astype(np.float32)
        weights[name] = values.reshape(entry["shape"])
        # A map's pages count as the process's memory for as long as it is open.
        data = np.memmap(path, dtype=np.uint8, mode="r")
    return weights


def _take(weights: Weights, prefix: str, *names: str) -> NDArray[np.float32]:
    """The named matrices, stacked. They leave `weights`, so that no second copy is held."""
    parts = [weights.pop(f"{prefix}{name}.weight") for name in names]
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _llama(config: dict[str, Any], weights: Weights, tokens: list[str]) -> Any:
    heads = config["num_attention_heads"]
    shared = config.get("num_key_value_heads", heads)
    spec = specs.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        heads,
        activation=specs.Activation.SWISH,
        pre_norm=True,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=(config.get("rope_parameters") or config).get("rope_theta", 10_000),
        num_heads_kv=None if shared == heads else shared,
    )
    decoder = spec.decoder
    decoder.scale_embeddings = False
    decoder.embeddings.weight = _take(weights, "model.", "embed_tokens")
    decoder.projection.weight = weights.pop("lm_head.weight", decoder.embeddings.weight)
    decoder.layer_norm.gamma = _take(weights, "model.", "norm")
    for index, layer in enumerate(decoder.layer):
        at = f"model.layers.{index}."
        layer.self_attention.layer_norm.gamma = _take(weights, at, "input_layernorm")
        layer.self_attention.linear[0].weight = _take(weights, f"{at}self_attn.", "q_proj", "k_proj", "v_proj")
        layer.self_attention.linear[1].weight = _take(weights, at, "self_attn.o_proj")
        layer.ffn.layer_norm.gamma = _take(weights, at, "post_attention_layernorm")
        layer.ffn.linear_0.weight = _take(weights, at, "mlp.gate_proj")
        layer.ffn.linear_0_noact.weight = _take(weights, at, "mlp.up_proj")
        layer.ffn.linear_1.weight = _take(weights, at, "mlp.down_proj")
    spec.register_vocabulary(tokens)
    spec.config.bos_token = spec.config.eos_token = spec.config.unk_token = tokens[0]  # each call names its end tokens
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    return spec


def _t5(config: dict[str, Any], weights: Weights, tokens: list[str]) -> Any:
    spec = specs.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=specs.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = _take(weights, "", "shared")
    spec.decoder.projection.weight = _take(weights, "", "lm_head")
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = False
        stack.layer_norm.gamma = _take(weights, side, ".final_layer_norm")
        bias = _take(weights, side, ".block.0.layer.0.SelfAttention.relative_attention_bias")
        for index, layer in enumerate(stack.layer):
            at = f"{side}.block.{index}.layer."
            own = layer.self_attention
            own.queries_scale = 1.0
            own.relative_attention_bias = bias
            own.relative_attention_max_distance = np.int32(config.get("relative_attention_max_distance", 128))
            own.layer_norm.gamma = _take(weights, at, "0.layer_norm")
            own.linear[0].weight = _take(weights, f"{at}0.SelfAttention.", "q", "k", "v")
            own.linear[1].weight = _take(weights, f"{at}0.SelfAttention.", "o")
            if side == "decoder":
                layer.attention.queries_scale = 1.0
                layer.attention.layer_norm.gamma = _take(weights, at, "1.layer_norm")
                for linear, names in zip(layer.attention.linear, ("q", "kv", "o"), strict=True):
                    linear.weight = _take(weights, f"{at}1.EncDecAttention.", *names)
            at += "2." if side == "decoder" else "1."
            layer.ffn.layer_norm.gamma = _take(weights, at, "layer_norm")
            layer.ffn.linear_0.weight = _take(weights, at, "DenseReluDense.wi_0")
            layer.ffn.linear_0_noact.weight = _take(weights, at, "DenseReluDense.wi_1")
            layer.ffn.linear_1.weight = _take(weights, at, "DenseReluDense.wo")
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.config.bos_token = spec.config.decoder_start_token = tokens[config["decoder_start_token_id"]]
    spec.config.eos_token = tokens[config["eos_token_id"]]
    spec.config.layer_norm_epsilon = config["layer_norm_epsilon"]
    return spec


def _bert(config: dict[str, Any], weights: Weights, tokens: list[str]) -> Any:
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )

    def linear(part: Any, prefix: str, *names: str) -> None:
        part.weight = _take(weights, prefix, *names)
        part.bias = np.concatenate([weights[f"{prefix}{name}.bias"] for name in names])

    def norm(part: Any, prefix: str) -> None:
        part.gamma, part.beta = weights[f"{prefix}LayerNorm.weight"], weights[f"{prefix}LayerNorm.bias"]

    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = _take(weights, "embeddings.", "word_embeddings")
    encoder.embeddings[1].weight = _take(weights, "embeddings.", "token_type_embeddings")
    encoder.position_encodings.encodings = _take(weights, "embeddings.", "position_embeddings")
    norm(encoder.layernorm_embedding, "embeddings.")
    for index, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{index}."
        linear(layer.self_attention.linear[0], f"{at}attention.self.", "query", "key", "value")
        linear(layer.self_attention.linear[1], at, "attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}attention.output.")
        linear(layer.ffn.linear_0, at, "intermediate.dense")
        linear(layer.ffn.linear_1, at, "output.dense")
        norm(layer.ffn.layer_norm, f"{at}output.")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(tokens)
    spec.config.unk_token = "<unk>"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec
