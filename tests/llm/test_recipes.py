"""The recipes of docs/providers.md, through the real SDKs and the clouds' own libraries, all on loopback."""

import json
import os
import re
import socket
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml
from pydantic import ValidationError

from mh_pipeline.study.endpoints import Endpoint
from tests.support.calls import SCHEMA, many, run, statuses, study_with
from tests.support.provider import Call, FakeProvider, Raw

PAGE = (Path(__file__).parents[2] / "docs" / "providers.md").read_text()
BLOCKS = re.findall(r"```yaml\n(.*?)```", PAGE.partition("## Recipes")[2].partition("\n## ")[0], re.DOTALL)
RECIPES = {name: endpoint for block in BLOCKS for name, endpoint in yaml.safe_load(block)["endpoints"].items()}
# The paths under which the SDKs put a recipe that has no base_url.
ROOTS = {"bedrock": "/openai/v1", "bedrock-claude": "", "vertex-claude": "/v1"}
VERTEX = "/v1/projects/my-project/locations/global"
# Where each call must arrive, and what its credential must look like.
ARRIVALS = {
    "azure": ("/openai/v1/chat/completions", r"Bearer token-\d+"),
    "azure-claude": ("/anthropic/v1/messages", r"Bearer token-\d+"),
    "azure-key": ("/openai/deployments/my-deployment/chat/completions?api-version=2024-10-21", "azure-secret"),
    "bedrock": ("/openai/v1/chat/completions", r"AWS4-HMAC-SHA256 Credential=token-\d+/\d+/us-east-1/bedrock.*"),
    "bedrock-claude": ("/model/m/invoke", r"AWS4-HMAC-SHA256 Credential=token-\d+/\d+/us-east-1/bedrock/.*"),
    "vertex-claude": (f"{VERTEX}/publishers/anthropic/models/m:rawPredict", r"Bearer token-\d+"),
    "vertex-gemini": (f"{VERTEX}/endpoints/openapi/chat/completions", r"Bearer token-\d+"),
    "gemini": ("/v1beta/openai/chat/completions", "Bearer gemini-secret"),
    "vllm": ("/v1/chat/completions", ""),
    "ollama": ("/v1/chat/completions", ""),
}
SIGNED_IN = [name for name, (_, credential) in ARRIVALS.items() if "token" in credential]


class Cloud(FakeProvider):
    """Serves models at any path, and issues tokens as each cloud does."""

    def __init__(self):
        super().__init__()
        self.paths, self.issued, self.lifetime_s, self.refuses = set(), 0, 3600, False

    def _route(self, method, path, headers, data):
        if not path.startswith("/token"):
            self.paths.add(unquote(path))
            api = "openai" if "/chat/completions" in path else "anthropic"
            return self._answer(Call(api, {"model": "m", **json.loads(data)}, headers))
        if self.refuses:
            return Raw(400, {"error": "invalid_grant", "error_description": "The secret hunter2 has expired."})
        self.issued += 1
        token, ends = f"token-{self.issued}", time.time() + self.lifetime_s
        if path.startswith("/token/aws"):
            expiry = datetime.fromtimestamp(ends, UTC).isoformat()
            return Raw(200, {"AccessKeyId": token, "SecretAccessKey": "s", "Token": "t", "Expiration": expiry})
        lifetime = {"expires_in": self.lifetime_s, "expires_on": int(ends)}
        return Raw(200, {"access_token": token, "token_type": "Bearer", **lifetime})

    def recipe(self, name, **keys):
        address = re.sub(r"https?://[^/]+", "", RECIPES[name].get("base_url") or ROOTS[name])
        return RECIPES[name] | {"base_url": self.url + address, "concurrency": 1, **keys}

    def credentials(self):
        names = ("authorization", "api-key", "x-api-key")
        return [" ".join({call.headers[name] for name in names if name in call.headers}) for call in self.calls]


@pytest.fixture
def cloud(tmp_path, monkeypatch):
    """Each library has one source of credentials, which is this server. No other host can be reached."""
    look_up, elsewhere = socket.getaddrinfo, []

    def loopback_only(host, *arguments, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            elsewhere.append(host)
            raise socket.gaierror(f"{host} is not on loopback")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    for name in list(os.environ):
        if re.match(r"(?i)(OPENAI|ANTHROPIC|AWS|AZURE|GOOGLE|IDENTITY|MSI|IMDS)_|\w+_proxy$", name):
            monkeypatch.delenv(name)
    # The SDK keeps one AWS session for the life of the process.
    from anthropic._cloud_clients.aws._auth import _get_session

    _get_session.cache_clear()
    with Cloud() as server:
        (tmp_path / "subject").write_text("a-workload")
        account = {
            "type": "external_account",
            "audience": "a-pool",
            "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
            "token_url": f"{server.url}/token/google",
            "credential_source": {"file": str(tmp_path / "subject")},
        }
        (tmp_path / "google.json").write_text(json.dumps(account))
        variables = {
            "AZURE_TOKEN_CREDENTIALS": "ManagedIdentityCredential",
            "IDENTITY_ENDPOINT": f"{server.url}/token/azure",
            "IDENTITY_HEADER": "a-header",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_CONTAINER_CREDENTIALS_FULL_URI": f"{server.url}/token/aws",
            "GOOGLE_APPLICATION_CREDENTIALS": str(tmp_path / "google.json"),
            "NO_GCE_CHECK": "true",
            "AZURE_OPENAI_API_KEY": "azure-secret",
            "GEMINI_API_KEY": "gemini-secret",
            "OPENAI_API_KEY": "not-for-this-host",
            "ANTHROPIC_API_KEY": "not-for-this-host",
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        for library in ("azure.identity", "boto3", "google.auth"):
            pytest.importorskip(library, reason="needs the extras azure, bedrock and vertex")
        yield server
    assert elsewhere == []


def test_every_recipe_is_tested():
    assert set(RECIPES) == set(ARRIVALS)


@pytest.mark.parametrize("name", ARRIVALS)
def test_a_recipe_reaches_its_path_with_its_own_credential_alone(tmp_path, cloud, name):
    path, credential = ARRIVALS[name]
    replies, client = run(study_with(tmp_path, cloud.recipe(name, concurrency=3)), many(6, schema=SCHEMA))
    assert (statuses(replies), client.problems, cloud.paths) == ({"ok": 6}, [], {path})
    assert all(re.fullmatch(credential, sent) for sent in cloud.credentials()), cloud.credentials()
    # OpenAI's client for Bedrock signs in once for each connection.
    assert cloud.issued <= (3 if name == "bedrock" else 1) and all(call.schema == SCHEMA for call in cloud.calls)


@pytest.mark.parametrize("name", SIGNED_IN)
def test_a_token_that_is_about_to_expire_is_renewed_within_a_run(tmp_path, cloud, name):
    cloud.lifetime_s = 30
    replies, _ = run(study_with(tmp_path, cloud.recipe(name)), many(3))
    assert statuses(replies) == {"ok": 3}
    assert len({re.search(r"token-\d+", sent)[0] for sent in cloud.credentials()}) == 3


@pytest.mark.parametrize("name", ["azure-claude", "bedrock", "bedrock-claude"])
def test_a_key_takes_the_place_of_a_sign_in(tmp_path, cloud, name):
    run(study_with(tmp_path, cloud.recipe(name, key_env="AZURE_OPENAI_API_KEY")), many(1))
    assert (cloud.credentials(), cloud.issued) == (["Bearer " * ("bedrock" in name) + "azure-secret"], 0)


@pytest.mark.parametrize("name", ["azure", "vertex-claude", "vertex-gemini", "bedrock", "bedrock-claude"])
def test_a_failed_sign_in_says_how_to_sign_in_and_quotes_no_secret(tmp_path, cloud, name, hurry, monkeypatch):
    cloud.refuses = True
    monkeypatch.delenv("AWS_CONTAINER_CREDENTIALS_FULL_URI")
    [reply], client = run(study_with(tmp_path, cloud.recipe(name)), many(1))
    [problem] = client.problems
    assert (reply.status, cloud.calls) == ("error", [])
    assert "sign-in" in problem and " login`" in problem and "hunter2" not in problem


def test_a_missing_extra_is_named(tmp_path, cloud, monkeypatch):
    monkeypatch.setitem(sys.modules, "boto3", None)
    _, client = run(study_with(tmp_path, cloud.recipe("bedrock-claude")), many(1))
    assert "mh-pipeline[bedrock]" in client.problems[0]


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"cloud": "azure"}, "needs `base_url`"),
        ({"cloud": "vertex", "region": "global"}, "needs `project`"),
        ({"cloud": "bedrock", "region": "us-east-1", "batch": True}, "`batch` cannot be used"),
        ({"region": "us-east-1"}, "without `cloud`"),
        ({"cloud": "bedrock", "region": "example.org/"}, "region"),
    ],
)
def test_a_cloud_endpoint_with_the_wrong_keys_is_refused(keys, fault):
    with pytest.raises(ValidationError, match=fault):
        Endpoint(api="anthropic", **keys)
