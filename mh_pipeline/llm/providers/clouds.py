"""Sign-ins to Azure, Bedrock and Vertex. The cloud's own library finds the credentials, and renews their token."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any

from ...errors import InputError
from ...study.endpoints import Endpoint

LIBRARIES = {"azure": "azure.identity", "bedrock": "boto3", "vertex": "google.auth.transport.requests"}
SIGN_IN = {
    "azure": "Sign in with `az login`, or give this machine an identity or the AZURE_* variables.",
    "bedrock": "Sign in with `aws sso login`, or give this machine a role, AWS_PROFILE or the AWS_* variables.",
    "vertex": "Sign in with `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS.",
}
AZURE_SCOPES = {"openai": "https://cognitiveservices.azure.com/.default", "anthropic": "https://ai.azure.com/.default"}


def require_library(endpoint: Endpoint) -> None:
    """A key needs no library."""
    if endpoint.cloud and not endpoint.key_env:
        try:
            import_module(LIBRARIES[endpoint.cloud])
        except ImportError:
            cloud = endpoint.cloud
            raise InputError(f"`cloud: {cloud}` needs an extra. Run `pip install 'mh-pipeline[{cloud}]'`") from None


def azure_tokens(endpoint: Endpoint) -> Callable[[], Awaitable[str]]:
    from azure.identity import DefaultAzureCredential, get_bearer_token_provider

    # It would print a page of warnings for each failed try.
    logging.getLogger("azure.identity").setLevel(logging.ERROR)
    token = get_bearer_token_provider(DefaultAzureCredential(), AZURE_SCOPES[endpoint.api])
    one_at_a_time = asyncio.Lock()

    async def current() -> str:
        async with one_at_a_time:
            return await asyncio.to_thread(token)

    return current


def google_credentials() -> Any:
    import google.auth
    from google.auth.exceptions import GoogleAuthError

    try:
        return google.auth.default(scopes=["https://www.googleapis.com/auth/cloud-platform"])[0]
    except GoogleAuthError as error:
        raise InputError(f"{not_signed_in('vertex', error)}. {SIGN_IN['vertex']}") from None


def not_signed_in(cloud: str, error: BaseException) -> str:
    """The error's own text could quote a credential."""
    return f"The sign-in to {cloud.title()} failed ({type(error).__name__})"
