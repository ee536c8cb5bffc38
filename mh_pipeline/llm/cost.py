"""Tokens and dollars: estimates for planning, and upper bounds for the budget."""

from collections.abc import Iterator, Mapping

from ..errors import InputError
from ..study.endpoints import ModelRef, Price
from ..study.model import Study
from .request import Reply, Request

# Anthropic's API needs a cap, so this one is sent where the study sets none.
ANTHROPIC_MAX_TOKENS = 4096
CAP_KEYS = ("max_output_tokens", "max_completion_tokens", "max_tokens")
BATCH_SHARE = 0.5
CACHE_WRITE_SHARE, CACHE_READ_SHARE = 1.25, 0.1
CHARACTERS_PER_TOKEN = 4
CLOSING_TOKENS = 4
# Room for what a provider adds to a prompt: its chat template, and its instructions for structured output and tools.
TEMPLATE_TOKENS, MESSAGE_TOKENS, SCHEMA_TOKENS, TOOL_TOKENS = 64, 16, 256, 1024


def token_cap(params: Mapping[str, object], api: str = "") -> int | None:
    """The most output tokens that a call with these parameters may use."""
    caps = [params.get(name) for name in CAP_KEYS]
    numbers = [int(cap) for cap in caps if isinstance(cap, int | float) and cap > 0]
    return max(numbers, default=ANTHROPIC_MAX_TOKENS if api == "anthropic" else None)


def input_tokens(request: Request) -> int:
    """An estimate, at four characters a token."""
    characters = sum(len(part) for message in request.messages for part in message.parts)
    characters += len(request.schema_text) + len(_tool_text(request))
    return characters // CHARACTERS_PER_TOKEN + 4 * len(request.messages)


def _tool_text(request: Request) -> str:
    offered = (f"{tool.name} {tool.description} {tool.parameters}" for tool in request.tools)
    return "".join((*offered, *(f"{reply.text} {reply.tool_calls}" for reply in request.rounds)))


def cost_usd(
    price: Price, tokens_in: float, tokens_out: float, *, batch: bool = False, read: float = 0, written: float = 0
) -> float:
    """`read` and `written` are those of the input tokens that came from a prompt cache, or went into it."""
    dollars = (tokens_in - read - written) * price.input + tokens_out * price.output
    dollars += read * (price.input if price.cache_read is None else price.cache_read)
    dollars += written * (price.input * CACHE_WRITE_SHARE if price.cache_write is None else price.cache_write)
    return dollars / 1e6 * (BATCH_SHARE if batch else 1)


def with_cache_prices(price: Price, api: str) -> Price:
    """Anthropic has one discount. Other providers' differ by model, so they count only where the study gives them."""
    if api != "anthropic" or price.cache_read is not None:
        return price
    return price.model_copy(update={"cache_read": price.input * CACHE_READ_SHARE})


def is_free(price: Price) -> bool:
    return price.input == 0 and price.output == 0


def worst_case_usd(request: Request, api: str, *, batch: bool = False) -> float | None:
    """The most that a call can cost, or None where nothing bounds it. No tokenizer makes two tokens of a byte."""
    price, cap = request.ref.price, token_cap(request.ref.params, api)
    if api == "embedded" or (price and is_free(price)):
        return 0.0
    if price is None or cap is None:
        return None
    tokens_in = TEMPLATE_TOKENS + sum(
        MESSAGE_TOKENS + len(message.content.encode(errors="replace")) for message in request.messages
    )
    if request.schema:
        tokens_in += SCHEMA_TOKENS + len(request.schema_text)
    if request.tools:
        # A round is sent back with its reasoning, which only its count of tokens measures.
        tokens_in += TOOL_TOKENS + len(_tool_text(request).encode(errors="replace"))
        tokens_in += sum(MESSAGE_TOKENS + (reply.output_tokens or cap) for reply in request.rounds)
    tokens_out = cap * _choices(request)
    written = tokens_in if api in ("openai", "anthropic") else 0
    return max(
        cost_usd(price, tokens_in, tokens_out, batch=batch),
        cost_usd(price, tokens_in, tokens_out, batch=batch, written=written),
    )


def over_cap(request: Request, reply: Reply, api: str) -> str | None:
    """Says so if the provider billed more output than the request allowed. Some count a closing token or two."""
    cap = token_cap(request.ref.params, api)
    if cap is None or api == "embedded" or (reply.output_tokens or 0) <= (cap + CLOSING_TOKENS) * _choices(request):
        return None
    return f"A reply was billed {reply.output_tokens:,} output tokens, though its cap was {cap:,}"


def _choices(request: Request) -> int:
    choices = request.ref.params.get("n")
    return choices if isinstance(choices, int) and choices > 1 else 1


def charge_usd(request: Request, reply: Reply, reserved: float, *, batch: bool = False) -> float | None:
    """What a reply cost. Where the provider gave no counts: what the budget held for it, or else an estimate."""
    if (price := request.ref.price) is None:
        return None
    if reply.input_tokens is None or reply.output_tokens is None:
        return reserved or cost_usd(price, input_tokens(request), len(reply.text) / CHARACTERS_PER_TOKEN, batch=batch)
    read = min(reply.cache_read_tokens, reply.input_tokens)
    written = min(reply.cache_write_tokens, reply.input_tokens - read)
    price = with_cache_prices(price, "anthropic" if reply.raw and reply.raw.shape == "messages" else "openai")
    return cost_usd(price, reply.input_tokens, reply.output_tokens, batch=batch, read=read, written=written)


def model_refs(study: Study, *, retired: bool = False) -> Iterator[tuple[str, ModelRef]]:
    """Every model of the study, with its place in study.yaml."""
    spec = study.spec
    helpers = {"writer": spec.writer, "patient": spec.patient, "failure_analysis": spec.failure_analysis}
    for place, helper in helpers.items():
        if helper:
            yield place, helper
    for alias, model in spec.models.items():
        yield f"models.{alias}", model
    for name, judge in spec.judges.items():
        if (ref := judge.ref) and (retired or not judge.retired):
            yield f"judges.{name}", ref


def check_budget(study: Study) -> None:
    """A ceiling can hold only if every call has a known worst case."""
    if study.spec.budget_usd is None:
        return
    faults = []
    for place, ref in model_refs(study):
        if study.spec.endpoints[ref.endpoint].api == "embedded":
            continue
        if ref.price is None:
            faults.append(f"{place} needs `price: {{input: ..., output: ...}}`, in USD per million tokens (0 if free)")
        elif not is_free(ref.price) and not _is_capped(study, place, ref):
            faults.append(f"{place} needs a token cap: `params: {{max_tokens: ...}}`, or max_completion_tokens")
    if faults:
        raise InputError(f"study.yaml sets budget_usd, so {'; '.join(faults)}.")


def _is_capped(study: Study, place: str, ref: ModelRef) -> bool:
    if token_cap(ref.params):
        return True
    section, _, alias = place.partition(".")
    asking = [suite for suite in study.suites.values() if suite.asks(alias)]
    return section == "models" and bool(asking) and all(token_cap({**s.spec.params, **ref.params}) for s in asking)
